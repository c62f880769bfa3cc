import pickle

import numpy as np
import pytest

from rtree import problems
from rtree.simulate import mean, probability

BUILT_IN = [
    problems.ramp(2),
    problems.skewed_ramp(2),
    problems.wave(1, frequency=3),
    problems.wave(3),
    problems.checkerboard(),
    problems.checkerboard(3, n_squares=3, noise=0),
    problems.curved_boundary(),
    problems.with_irrelevant_features(problems.skewed_ramp(1), 2),
]
each_problem = pytest.mark.parametrize("problem", BUILT_IN, ids=repr)


@each_problem
def test_the_bayes_rule_has_the_bayes_risk(problem):
    X, y = pickle.loads(pickle.dumps(problem)).sample(200_000, seed=0)
    eta = problem.eta(X)
    assert problem.bayes_risk in probability(problem.bayes_rule(X) != y)
    assert problem.bayes_risk in mean(np.minimum(eta, 1 - eta), within=(0, 0.5))
    assert problem.bayes_risk_error == 0


@each_problem
def test_cell_mass_and_mean_agree_with_samples(problem):
    X, _ = problem.sample(200_000, seed=1)
    for start, side in [(0, 1), (0.1, 0.45), (0.3, 0.7), (0.4, 0.3)]:
        low = np.full((1, problem.dim), start)
        sides = side * np.linspace(1, 0.8, problem.dim)[None]
        inside = ((low <= X) & (low + sides >= X)).all(axis=1)
        assert problem.cell_mass(low, sides)[0] in probability(inside)
        assert problem.cell_mean(low, sides)[0] in mean(problem.eta(X[inside]), within=(0, 1))


@each_problem
@pytest.mark.parametrize("side", [1e-12, 1e-16, 1e-60])
def test_a_tiny_cell_has_the_eta_of_its_point(problem, side):
    X, _ = problem.sample(1000, seed=2)
    assert problem.cell_mean(X, np.full(X.shape, side)) == pytest.approx(problem.eta(X), abs=1e-10)


@pytest.mark.parametrize("problem", [p for p in BUILT_IN if p.lipschitz], ids=repr)
def test_the_lipschitz_constant_is_the_steepest_slope(problem):
    X = np.random.default_rng(3).uniform(0, 1 - 1e-6, (5000, problem.dim))
    gradient = [(problem.eta(X + h) - problem.eta(X)) / 1e-6 for h in 1e-6 * np.eye(problem.dim)]
    assert np.linalg.norm(gradient, axis=0).max() == pytest.approx(problem.lipschitz, rel=0.01)


def test_a_custom_bayes_risk_is_within_its_stated_error():
    squares = problems.custom(lambda X: X[:, 0] ** 2, dim=2)
    assert abs(squares.bayes_risk - (2 - np.sqrt(2)) / 3) < squares.bayes_risk_error < 1e-3


def test_a_custom_law_of_points():
    atoms = problems.custom(
        lambda X: X[:, 0] / 2, 1, sample_points=lambda n, rng: rng.integers(2, size=(n, 1))
    )
    assert set(atoms.sample(100, seed=0)[0].ravel()) == {0, 1}
    assert abs(atoms.bayes_risk - 1 / 4) < atoms.bayes_risk_error


def first(X):
    return X[:, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: problems.ramp(0), "dim must be at least 1"),
        (lambda: problems.curved_boundary(1), "dim must be at least 2"),
        (lambda: problems.wave(1, 0.5), "frequency must be a whole"),
        (lambda: problems.checkerboard(noise=0.6), "noise must lie"),
        (lambda: problems.with_irrelevant_features(problems.ramp, 1), "problem must be"),
        (lambda: problems.ramp(2).eta([[0.5, 1.5]]), "X must lie in the unit cube"),
        (lambda: problems.ramp(2).eta([[0.5, np.nan]]), "X must be finite"),
        (lambda: problems.ramp(2).eta([0.5, 0.5]), r"X must have shape \(n, 2\)"),
        (lambda: problems.ramp(2).sample(-1), "n must be at least 0"),
        (lambda: problems.ramp(2).sample(10**15), "size n .* limit"),
        (lambda: problems.ramp(1).cell_mass([[0.5]], [[0.6]]), r"low \+ sides"),
        (lambda: problems.custom(0.5, 1), "eta must be a function"),
        (lambda: problems.custom(lambda X: X[0], 2), "one probability per row"),
        (lambda: problems.custom(lambda X: X[:, 0] + 1, 1), r"probabilities in \[0, 1\]"),
        (lambda: problems.custom(lambda X: X[:, 0] * np.nan, 1), r"eta\(X\) must be finite"),
        (lambda: problems.custom(first, 1, sample_points=lambda n, r: r.random(n)), "shape"),
        (lambda: problems.custom(first, 1, bayes_risk=0.7), "bayes_risk must lie"),
        (lambda: problems.custom(first, 1).cell_mean([[0]], [[1]]), "does not know"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((ValueError, TypeError, MemoryError), match=message):
        call()


def thirds(X):
    return np.column_stack([X[:, 0] / 2, X[:, 0] / 2, 1 - X[:, 0]])


THREE_ATOMS = ([0, 0.31, 0.62], [0.3, 0.2, 0.5], [[0.52, 0.48, 0], [0, 0.5, 0.5], [0, 0, 1]])


@pytest.mark.parametrize(
    ("problem", "bayes_risk", "shares"),
    [
        (problems.ramp(2, n_classes=4), 1 / 4, [1 / 6, 1 / 3, 1 / 3, 1 / 6]),
        (problems.atoms(*THREE_ATOMS), 0.244, [0.156, 0.244, 0.6]),
        (problems.atoms([[1, 0], [0, 1]], [0.25, 0.75], [0.4, 0.8]), 0.25, [0.3, 0.7]),
        (problems.atoms([1, 0], [0.25, 0.75], [[0.6, 0.4], [0.2, 0.8]]), 0.25, [0.3, 0.7]),
        (problems.custom(thirds, 1, n_classes=3), 5 / 12, [1 / 4, 1 / 4, 1 / 2]),
        (
            problems.with_irrelevant_features(problems.ramp(1, n_classes=3), 2),
            1 / 4,
            [1 / 4, 1 / 2, 1 / 4],
        ),
    ],
    ids=str,
)
def test_classes_and_atoms_have_their_shares_and_bayes_risk(problem, bayes_risk, shares):
    assert abs(problem.bayes_risk - bayes_risk) < problem.bayes_risk_error + 1e-15 < 1e-3
    X, y = problem.sample(200_000, seed=4)
    assert bayes_risk in probability(problem.bayes_rule(X) != y)
    assert problem.n_classes == len(shares)
    assert all(share in probability(y == label) for label, share in enumerate(shares))


def test_atoms_keep_their_own_copy_and_know_zero_of_either_sign():
    eta = np.array([0.1, 0.9])
    problem = problems.atoms([1, 0], [0.5, 0.5], eta)
    eta[:] = 0
    assert problem.eta([[-0.0], [1]]).tolist() == [0.9, 0.1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: problems.ramp(1, n_classes=1), "n_classes must be at least 2"),
        (lambda: problems.custom(thirds, 1), "n_classes=2, eta must return one probability"),
        (lambda: problems.custom(first, 1, n_classes=3), "3 probabilities per row"),
        (lambda: problems.custom(lambda X: thirds(X) / 2, 1, n_classes=3), "add up to 1"),
        (lambda: problems.atoms([], [], []), "points must have shape"),
        (lambda: problems.atoms([0, 0], [0.5, 0.5], [0, 1]), "distinct"),
        (lambda: problems.atoms([0, 1], [1], [0, 1]), "chances must have shape"),
        (lambda: problems.atoms([0, 1], [0.5, 0.6], [0, 1]), "chances .* add up to 1"),
        (lambda: problems.atoms([0, 1], [0.5, 0.5], [0, 2]), r"eta .* in \[0, 1\]"),
        (lambda: problems.atoms([0, 1], [0.5, 0.5], [[1], [1]]), "eta must have shape"),
        (lambda: problems.atoms(*THREE_ATOMS).eta([[0.9]]), "only the problem's points"),
    ],
)
def test_bad_classes_and_atoms_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
