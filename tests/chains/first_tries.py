"""Thirty standard results from first courses, typed as on a board.

They are model-written, from the documentation alone, and were not run while being written. So do
not reword one to make it pass: the share that is accepted as typed is the measurement.
"""

import sympy as sp
from sympy import Abs, Eq, Limit, Max, Min, Product, Sum, exp, log, oo, sqrt

from rtree.proof import (
    E,
    P,
    Var,
    at_least,
    at_most,
    define,
    derive,
    equals,
    for_every,
    iid,
    independent,
    indicator,
    maximum,
    random_variable,
    some,
)

i, j, n, m, M = sp.symbols("i j n m M", integer=True, positive=True)
a, t, eps, delta = sp.symbols("a t epsilon delta", positive=True)
b, c, mu = sp.symbols("b c mu", real=True)
sigma = sp.Symbol("sigma", nonnegative=True)
half = sp.Rational(1, 2)

X, Y = random_variable("X", -1, 1), random_variable("Y", -1, 1)
Z = random_variable("Z", 0, 10)
Xs = random_variable("X", 0, 1, index=i)
mean = define(r"\bar X", Sum(Xs[i], (i, 1, n)) / n)
common_mean = for_every(i, Eq(E(Xs[i]), mu))
common_variance = for_every(i, Eq(Var(Xs[i]), sigma**2))


def covariance(first, second):
    return E((first - E(first)) * (second - E(second)))


def variance_shortcut():
    return derive(
        "The shortcut for a variance",
        Var(X),
        equals(E(X**2 - 2 * X * E(X) + E(X) ** 2), "expand the square"),
        equals(E(X**2) - E(X) ** 2, "linearity"),
    )


def variance_of_a_sum():
    return derive(
        "The variance of a linear combination",
        Var(b * X + c * Y + 1),
        equals(E((b * (X - E(X)) + c * (Y - E(Y))) ** 2), "definition"),
        equals(b**2 * Var(X) + c**2 * Var(Y) + 2 * b * c * covariance(X, Y), "expand"),
    )


def independent_variables_are_uncorrelated():
    return derive(
        "Independent variables are uncorrelated",
        covariance(X, Y),
        equals(E(X * Y) - E(X) * E(Y), "expand"),
        equals(0, "independence"),
        assuming=[independent(X, Y)],
    )


def variance_of_an_independent_product():
    return derive(
        "The variance of a product",
        Var(X * Y),
        equals(E(X**2 * Y**2) - E(X * Y) ** 2, "the shortcut"),
        equals(E(X**2) * E(Y**2) - E(X) ** 2 * E(Y) ** 2, "independence"),
        equals(Var(X) * Var(Y) + Var(X) * E(Y) ** 2 + Var(Y) * E(X) ** 2, "the shortcut again"),
        assuming=[independent(X, Y)],
    )


def variance_in_the_unit_interval():
    U = random_variable("U", 0, 1)
    return derive(
        "A variable in [0, 1] has variance at most 1/4",
        Var(U),
        equals(E(U**2) - E(U) ** 2),
        at_most(E(U) * (1 - E(U)), "U^2 <= U"),
        at_most(sp.Rational(1, 4)),
    )


def sample_mean_is_unbiased():
    return derive(
        "The sample mean is unbiased",
        E(mean),
        equals(Sum(E(Xs[i]), (i, 1, n)) / n, "linearity"),
        equals(E(Xs[1]), "all have the same law"),
        assuming=[iid(Xs)],
    )


def variance_of_the_sample_mean():
    return derive(
        "The variance of the sample mean",
        Var(mean),
        equals(Var(Sum(Xs[i], (i, 1, n))) / n**2, "scaling"),
        equals(Sum(Var(Xs[i]), (i, 1, n)) / n**2, "independence"),
        equals(sigma**2 / n),
        assuming=[independent(Xs), common_variance],
    )


def sample_variance_is_unbiased():
    return derive(
        "The sample variance is unbiased",
        E(Sum((Xs[i] - mean) ** 2, (i, 1, n)) / (n - 1)),
        equals((Sum(E(Xs[i] ** 2), (i, 1, n)) - n * E(mean**2)) / (n - 1), "expand the square"),
        equals((n * (sigma**2 + mu**2) - n * (Var(mean) + mu**2)) / (n - 1), "second moments"),
        equals(sigma**2, variance_of_the_sample_mean()),
        assuming=[n >= 2, independent(Xs), common_mean, common_variance],
    )


def total_variance():
    return derive(
        "The law of total variance",
        Var(Y),
        equals(E(E(Y**2, given=X)) - E(E(Y, given=X)) ** 2, "the tower rule"),
        equals(E(Var(Y, given=X) + E(Y, given=X) ** 2) - E(E(Y, given=X)) ** 2),
        equals(E(Var(Y, given=X)) + Var(E(Y, given=X))),
    )


def total_expectation_over_two_cases():
    return derive(
        "Total expectation",
        E(Y),
        equals(E(Y * indicator(X > 0)) + E(Y * indicator(X <= 0)), "split into cases"),
        equals(E(Y, given=X > 0) * P(X > 0) + E(Y, given=X <= 0) * P(X <= 0), "definition"),
        assuming=[P(X > 0) > 0, P(X <= 0) > 0],
    )


def bayes_rule():
    A, B = X > 0, Y > 0
    return derive(
        "Bayes' rule",
        P(A, given=B),
        equals(P(A & B) / P(B), "definition"),
        equals(P(B, given=A) * P(A) / P(B), "the product rule"),
        equals(
            P(B, given=A) * P(A) / (P(B, given=A) * P(A) + P(B, given=~A) * P(~A)),
            "total probability",
        ),
        assuming=[P(A) > 0, P(A) < 1, P(B) > 0],
    )


def maximum_of_a_sample():
    return derive(
        "The law of the largest observation",
        P(maximum(Xs[i], (i, 1, n)) <= t),
        equals(E(Product(indicator(Xs[i] <= t), (i, 1, n))), "all must be at most t"),
        equals(Product(P(Xs[i] <= t), (i, 1, n)), "independence"),
        equals(P(Xs[1] <= t) ** n, "identical laws"),
        assuming=[iid(Xs)],
    )


def markov():
    return derive(
        "Markov's inequality",
        E(Z),
        at_least(E(Z * indicator(Z >= a)), "Z is nonnegative"),
        at_least(a * P(Z >= a)),
    )


def chebyshev():
    return derive(
        "Chebyshev's inequality",
        P(Abs(X - E(X)) >= a),
        equals(P((X - E(X)) ** 2 >= a**2), "square both sides"),
        at_most(Var(X) / a**2, markov().at({Z: (X - E(X)) ** 2, a: a**2})),
    )


def chernoff_for_a_sum():
    total = Sum(Xs[i], (i, 1, n))
    return derive(
        "Chernoff's bound",
        P(total >= a),
        at_most(exp(-t * a) * E(exp(t * total)), "Markov's inequality for the exponential"),
        equals(exp(-t * a) * Product(E(exp(t * Xs[i])), (i, 1, n)), "independence"),
        equals(exp(-t * a) * E(exp(t * Xs[1])) ** n, "identical laws"),
        assuming=[iid(Xs)],
    )


def binomial_generating_function():
    B, p = random_variable("B", 0, 1, integer=True, index=i), sp.Symbol("p", positive=True)
    return derive(
        "A bound on the binomial's generating function",
        E(exp(t * Sum(B[i], (i, 1, n)))),
        equals(Product(E(exp(t * B[i])), (i, 1, n)), "independence"),
        equals((1 - p + p * exp(t)) ** n, "each is 0 or 1"),
        at_most(exp(n * p * (exp(t) - 1)), "1 + x <= exp(x)"),
        assuming=[p <= 1, independent(B), for_every(i, Eq(E(B[i]), p))],
    )


def union_bound():
    return derive(
        "The union bound",
        P(some(Xs[i] > t, (i, 1, n))),
        at_most(Sum(P(Xs[i] > t), (i, 1, n)), "the union bound"),
        at_most(n * delta),
        assuming=[for_every(i, P(Xs[i] > t) <= delta)],
    )


def inclusion_and_exclusion():
    A, B = X > 0, Y > 0
    return derive(
        "The union of independent events",
        P(A | B),
        equals(P(A) + P(B) - P(A & B), "inclusion and exclusion"),
        equals(1 - (1 - P(A)) * (1 - P(B)), "independence"),
        assuming=[independent(X, Y)],
    )


def divergence_is_nonnegative():
    ratio = random_variable("R", sp.Rational(1, 10), 10)
    return derive(
        "Gibbs' inequality",
        E(-log(ratio)),
        at_least(-log(E(ratio)), "Jensen"),
        equals(0, "a likelihood ratio has mean 1"),
        assuming=[Eq(E(ratio), 1)],
    )


def mean_deviation_is_at_most_standard_deviation():
    return derive(
        "Mean deviation and standard deviation",
        E(Abs(X - E(X))),
        equals(E(sqrt((X - E(X)) ** 2))),
        at_most(sqrt(Var(X)), "Jensen: the square root is concave"),
    )


def cauchy_schwarz():
    slope = define(r"\lambda", E(X * Y) / E(Y**2))
    return derive(
        "Cauchy-Schwarz",
        E(X * Y) ** 2,
        at_most(E(X * Y) ** 2 + E(Y**2) * E((X - slope * Y) ** 2), "a square is nonnegative"),
        equals(E(X**2) * E(Y**2), "expand"),
        assuming=[E(Y**2) > 0],
    )


def weak_law():
    hypotheses = [independent(Xs), common_mean, common_variance]
    tail = derive(
        "Chebyshev for the sample mean",
        P(Abs(mean - mu) >= eps),
        at_most(E((mean - mu) ** 2) / eps**2, "Markov"),
        equals(Var(mean) / eps**2, "the sample mean is unbiased"),
        equals(sigma**2 / (n * eps**2), variance_of_the_sample_mean()),
        assuming=hypotheses,
    )
    return derive(
        "The weak law of large numbers",
        Limit(P(Abs(mean - mu) >= eps), n, oo),
        equals(0, tail, "squeeze"),
        assuming=hypotheses,
    )


def rate_tends_to_zero():
    k = sp.Function("k", positive=True)
    return derive(
        "Variance and bias both vanish",
        Limit(sigma**2 / k(n) + a * (k(n) / n) ** 2, n, oo),
        equals(sigma**2 * Limit(1 / k(n), n, oo) + a * Limit(k(n) / n, n, oo) ** 2),
        equals(0),
        assuming=[Eq(Limit(k(n), n, oo), oo), Eq(Limit(k(n) / n, n, oo), 0)],
    )


def bias_variance_and_noise():
    estimate, noise = random_variable(r"\hat f", -1, 1), random_variable(r"\xi", -1, 1)
    return derive(
        "Bias, variance and noise",
        E((c + noise - estimate) ** 2),
        equals(E((c - estimate) ** 2) + 2 * E(noise * (c - estimate)) + E(noise**2), "expand"),
        equals(E((c - estimate) ** 2) + Var(noise), "the noise is independent and centred"),
        equals((E(estimate) - c) ** 2 + Var(estimate) + Var(noise)),
        assuming=[independent(estimate, noise), Eq(E(noise), 0)],
    )


def best_predictor():
    regression, guess = define("m", E(Y, given=X)), b * X + c
    return derive(
        "No line predicts better than the conditional mean",
        E((Y - guess) ** 2),
        equals(
            E((Y - regression) ** 2)
            + 2 * E((Y - regression) * (regression - guess))
            + E((regression - guess) ** 2),
            "add and subtract m",
        ),
        equals(E((Y - regression) ** 2) + E((regression - guess) ** 2), "the tower rule"),
        at_least(E((Y - regression) ** 2)),
    )


def bayes_classifier():
    label = random_variable("Y", 0, 1, integer=True)
    eta, rule = define(r"\eta", E(label, given=X)), indicator(X > c)
    return derive(
        "No threshold beats the Bayes classifier",
        P(sp.Ne(rule, label)),
        equals(E(rule * (1 - label) + (1 - rule) * label), "the two kinds of error"),
        equals(E(rule * (1 - eta) + (1 - rule) * eta), "condition on X"),
        at_least(E(Min(eta, 1 - eta))),
        equals(half - E(Abs(2 * eta - 1)) / 2),
    )


def empirical_risk_minimisation():
    risk = sp.Function("R", real=True)
    empirical = random_variable(r"\hat R", 0, 1, index=j)
    chosen, best = sp.symbols("h g", integer=True, positive=True)
    gap = maximum(Abs(empirical[j] - risk(j)), (j, 1, M))
    return derive(
        "The excess risk of the empirical minimiser",
        risk(chosen) - risk(best),
        at_most(
            risk(chosen) - empirical[chosen] + empirical[best] - risk(best),
            "h minimises the empirical risk",
        ),
        at_most(2 * gap, "each difference is at most the largest"),
        assuming=[chosen <= M, best <= M, empirical[chosen] <= empirical[best]],
    )


def realisable_pac_bound():
    mistake = random_variable("L", 0, 1, integer=True, index=i)
    return derive(
        "A bad hypothesis rarely fits the sample",
        P(Eq(Sum(mistake[i], (i, 1, m)), 0)),
        equals(E(Product(1 - mistake[i], (i, 1, m))), "no example is a mistake"),
        equals((1 - E(mistake[1])) ** m, "the examples are i.i.d."),
        at_most((1 - eps) ** m, "its risk is at least epsilon"),
        at_most(exp(-eps * m), "1 - x <= exp(-x)"),
        assuming=[iid(mistake), eps < 1, E(mistake[1]) >= eps],
    )


def finite_class_sample_size():
    gap = random_variable("D", -1, 1, index=j)
    hoeffding = for_every(j, P(Abs(gap[j]) > eps) <= 2 * exp(-2 * m * eps**2))
    return derive(
        "Uniform convergence over a finite class",
        P(maximum(Abs(gap[j]), (j, 1, M)) > eps),
        at_most(Sum(P(Abs(gap[j]) > eps), (j, 1, M)), "the union bound"),
        at_most(2 * M * exp(-2 * m * eps**2), "Hoeffding's inequality"),
        at_most(delta, "the sample is large enough"),
        assuming=[hoeffding, m >= log(2 * M / delta) / (2 * eps**2)],
    )


def hinge_loss_bounds_the_error():
    margin = X * Y
    return derive(
        "The hinge loss bounds the error",
        P(margin <= 0),
        at_most(E(Max(0, 1 - margin)), "the hinge lies above the step"),
        at_most(sqrt(E((1 - margin) ** 2)), "Jensen"),
    )


TRIES = {
    attempt.__name__: attempt
    for attempt in (
        variance_shortcut,
        variance_of_a_sum,
        independent_variables_are_uncorrelated,
        variance_of_an_independent_product,
        variance_in_the_unit_interval,
        sample_mean_is_unbiased,
        variance_of_the_sample_mean,
        sample_variance_is_unbiased,
        total_variance,
        total_expectation_over_two_cases,
        bayes_rule,
        maximum_of_a_sample,
        markov,
        chebyshev,
        chernoff_for_a_sum,
        binomial_generating_function,
        union_bound,
        inclusion_and_exclusion,
        divergence_is_nonnegative,
        mean_deviation_is_at_most_standard_deviation,
        cauchy_schwarz,
        weak_law,
        rate_tends_to_zero,
        bias_variance_and_noise,
        best_predictor,
        bayes_classifier,
        empirical_risk_minimisation,
        realisable_pac_bound,
        finite_class_sample_size,
        hinge_loss_bounds_the_error,
    )
}
