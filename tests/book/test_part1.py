"""The checks of chapters 1 to 3 can fail: false derivations and wrong trees are rejected."""

import json
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import pytest

from rtree import simulate, workbench
from rtree.ledger import recall
from rtree.proof import StepError, derive

BOOK = Path(__file__).parents[2] / "book"
PARTITION, TREE, FOREST = "01-partition.ipynb", "02-random-tree.ipynb", "03-random-forest.ipynb"

MUTATIONS = [
    (PARTITION, "(1 - 2 * Y)", "(2 * Y - 1)", "Price of a disagreement", 1),
    (PARTITION, "eta)), label_law)", "eta)))", "Price of a disagreement", 3),
    (PARTITION, "2 * E(Abs(eta_hat - eta))", "E(Abs(eta_hat - eta))", "Bias and noise", 2),
    (PARTITION, "2 * noise + 2 * bias", "2 * noise - 2 * bias", "Bias and noise", 3),
    (PARTITION, "at_most(half**2,", "at_most(half**3,", "A fair coin varies most", 2),
    (PARTITION, "if_empty + otherwise", "otherwise", "Squared noise in one cell", 1),
    (PARTITION, "** 2 + spread", "** 2 - spread", "Jensen's inequality", 1),
    (PARTITION, '1 / sqrt(n + 1), "either', '1 / sqrt(n + 2), "either', "The noise", 4),
    (PARTITION, "eps / 8 + indicator(D > reach)", "eps / 8", "The bias", 2),
    (PARTITION, "16 / eps**2", "eps**2 / 16", "Thresholds for a partition", 2),
    (PARTITION, ", P(D > reach) <= eps / 8", "", "Thresholds for a partition", 2),
    (PARTITION, "[cells_shrink, voters_multiply]", "[cells_shrink]", "Partition rules are", 1),
    (TREE, "(k + 1) * (n + 1) / (m + 1)", "k * (n + 1) / (m + 1)", "Few voters are unlikely", 2),
    (TREE, "(k + 1) * (n + 1) / (m + 1)", "(k + 1) * n / (m + 1)", "Few voters are unlikely", 2),
    (TREE, "equals(log(k + 1)", "equals(log(k)", "The mean depth is at least log k", 3),
    (TREE, "at_least(Sum(log(1 + 1 / i)", "equals(Sum(log(1 + 1 / i)", "The mean depth is", 2),
    (TREE, "(1 - 1 / k) / k", "(1 + 1 / k) / k", "Variance of the depth", 3),
    (TREE, "at_most(Var(Z) / a**2", "at_most(Var(Z) / a", "Chebyshev's inequality", 2),
    (TREE, "steady),\n    assuming=[k >= 2]", "steady),\n    assuming=[]", "Shallow cells", 1),
    (TREE, "equals(Rational(3, 4))", "equals(Rational(1, 4))", "The longer part", 2),
    (TREE, "at_most(Rational(3, 4) ** s)", "at_most(Rational(1, 4) ** s)", "Many cuts", 3),
    (TREE, "shrink(s), (s, 0, T[k])", "shrink(s), (s, 1, T[k])", "The mean side", 4),
    (TREE, "E((1 - 1 / (4 * d)) ** T[k])", "E((1 - 3 / (4 * d)) ** T[k])", "The mean side", 5),
    (TREE, "at_most(Sum(E(L), (j, 1, d)),", "at_most(Sum(E(L) ** 2, (j, 1, d)),", "The squared", 2),
    (TREE, "    (k + 1) / (m + 1) <= eps / (4 * (n + 1)),\n", "", "Thresholds for the random", 1),
    (TREE, "assuming=growth[1:]", "assuming=growth[:1]", "The voters multiply", 1),
    (TREE, "assuming=growth[:1]", "assuming=growth[1:]", "The cells shrink", 1),
    (FOREST, "indicator(wrong >= M / 2),", "indicator(wrong > M / 2),", "A wrong vote", 1),
    (FOREST, "at_most(indicator(wrong >= M / 2)", "equals(indicator(wrong >= M / 2)", "A wrong", 1),
    (FOREST, "margin * 2 * wrong", "margin * wrong", "A vote costs", 3),
    (FOREST, "equals(2 * excess(f), alike)", "equals(2 * excess(f))", "A forest is at most", 2),
    (FOREST, "assuming=ch2.thresholds", "assuming=ch2.thresholds[:2]", "Thresholds for the", 2),
    (FOREST, "assuming=ch2.growth", "assuming=ch2.growth[:1]", "The random forest is", 1),
]


@pytest.mark.parametrize(("notebook", "old", "new", "name", "step"), MUTATIONS)
def test_a_mutated_derivation_is_rejected_at_that_step(run_cell, notebook, old, new, name, step):
    with pytest.raises(StepError, match=f'^"{name}') as caught:
        run_cell(notebook, old, new, derive=partial(derive, timeout=600))
    assert caught.value.step == step
    assert "time limit" not in str(caught.value)


def exact_checks(run_cell, sample_cells):
    """Chapter 2's two exact confirmations, not yet run, on another sampler."""

    @cache
    def cells(k, d):
        return sample_cells(k, d, 20_000, seed=k + d)

    names = run_cell(
        TREE,
        "display(*check_exact_values(cells))",
        "checks = check_exact_values(cells)",
        cells=cells,
        exact_side=recall(BOOK / "04-exact-laws.ipynb").uniform_side,
        mean=simulate.mean,
        confirm=simulate.confirm,
    )
    return names["checks"]


def test_leaves_chosen_by_volume_contradict_the_mean_depth(run_cell):
    def by_volume(k, d, n, seed):
        return workbench.sample_cells(workbench.by_volume, k, d, n, seed=seed)

    with pytest.raises(simulate.ConfirmationError, match='"Mean depth" at k = 10 is contradicted'):
        next(exact_checks(run_cell, by_volume))


def test_midpoint_cuts_pass_the_depth_but_contradict_the_mean_side(run_cell):
    def midpoint(k, d, n, seed):
        # Midpoint cuts leave the law of the depth alone, and whole trees cannot reach k = 10**6.
        if k > 10:
            return simulate.sample_cells(k, d, 10 * n, seed=seed)
        return workbench.sample_cells(workbench.midpoint, k, d, n, seed=seed)

    checks = exact_checks(run_cell, midpoint)
    next(checks)
    with pytest.raises(simulate.ConfirmationError, match="Mean side.* is contradicted"):
        next(checks)


def test_a_weakened_lemma_brings_down_the_final_theorem(tmp_path):
    for name in PARTITION, TREE, FOREST:
        notebook = json.loads((BOOK / name).read_text(encoding="utf-8"))
        notebook["cells"] = [
            cell for cell in notebook["cells"] if "proof" in cell["metadata"].get("tags", [])
        ]
        text = json.dumps(notebook)
        if name == TREE:
            # Still true, but no longer enough for the theorem's threshold on k / m.
            bound = "at_most((k + 1) * (n + 1) / (m + 1)"
            assert bound in text
            text = text.replace(bound, "at_most((k + 1) ** 2 * (n + 1) / (m + 1)")
        (tmp_path / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "rtree", "verify", "--json", TREE, FOREST]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 1
    stands = {
        each["name"]: each["status"] == "stands" for each in json.loads(run.stdout)["results"]
    }
    assert stands["Few voters are unlikely"] and stands["Large cells are unlikely"]
    assert not stands["The random tree is consistent"]
    assert not stands["The random forest is consistent"]
