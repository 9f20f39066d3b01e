"""Statements with inner quantifiers, thresholds, sequences and functions, checked with no witness."""

import pytest

from lemmalab import (
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    REAL,
    And,
    Continuous,
    Definition,
    Differentiable,
    Eq,
    Fin,
    Fn,
    LipschitzWith,
    Matrix,
    Milestone,
    Or,
    Sum,
    Var,
    Vector,
    check,
    cos,
    determinant,
    dot,
    evaluate,
    exists,
    exists_least,
    exists_unique,
    exp,
    forall,
    gradient,
    log,
    norm,
    real,
    recursion,
    sin,
    sqrt,
    times_vector,
    transpose,
    variables,
)

a, b, c, C, x, y, delta, eps = variables("a b c C x y delta eps")
n, k, m, d, N = variables("n k m d N", NAT)
i, z, K = Var("i", Fin(d)), Var("z", INT), Var("K", NNREAL)
u, f = Var("u", Fn(NAT, REAL)), Var("f", Fn(REAL, REAL))
w, A = Var("w", Fn(Fin(d), REAL)), Var("A", Matrix(d))
v, h = Var("v", Vector(d)), Var("h", Fn(Vector(d), REAL))
p, q, r = variables("p q r", ENNREAL)
half = real(1) / 2


def lemma(given, conclusion):
    return Milestone("paper.lemma", given=given, conclusion=conclusion)


def verdict_of(given, conclusion):
    """A counterexample must also replay."""
    milestone = lemma(given, conclusion)
    result = check(milestone, effort=0.4)
    if result.verdict == "refuted":
        replay = evaluate(milestone, result.counterexample.instance)
        assert (replay.admissible, replay.clauses[0].holds) == (True, False)
    return result.verdict


def small(*parts):
    return exists(delta, And(0 < delta, forall(*parts)))


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        ([a], exists(x, Eq(x**2, a)), "refuted"),
        ([a, abs(a) < 1], exists(x, Eq(x, a * cos(x))), "supported"),
        ([x, 1 <= x], exists(c, And(0 < c, x <= c**2, exp(c) <= x)), "refuted"),
        ([n], exists(k, m, Eq(n, k**2 + m**2)), "refuted"),
        ([n, 1 <= n], exists(k, And(2**k <= n, n < 2 ** (k + 1))), "supported"),
        ([n, 1 <= n], exists(k, And(2**k < n, n < 2 ** (k + 1))), "refuted"),
        ([n], Or(exists(k, Eq(n, 3 * k)), exists(k, Eq(n, 3 * k + 1))), "refuted"),
        ([a], exists_unique(x, Eq(x**3, a)), "supported"),
        ([a, abs(a) < 1], exists_unique(x, Eq(sin(x), a)), "refuted"),
        ([x], exists_unique(z, And(z <= x, x <= z + 1)), "refuted"),
    ],
)
def test_an_existence_claim_is_decided_on_each_instance(given, conclusion, verdict):
    assert verdict_of(given, conclusion) == verdict


semidefinite = [d, A, Eq(transpose(A), A), forall(w, 0 <= dot(w, times_vector(A, w)))]


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        ([a, b, forall(eps, 0 < eps, a <= b + eps)], a <= b, "supported"),
        ([a, b, forall(eps, 0 < eps, a < b + eps)], a < b, "refuted"),
        (semidefinite, 0 <= determinant(A), "supported"),
        (semidefinite, 0 < determinant(A), "refuted"),
        ([f, K, LipschitzWith(K, f), a], abs(f(a)) <= K * abs(a), "refuted"),
        ([d, h, Differentiable(h), v], norm(gradient(h, v)) <= norm(v), "refuted"),
        ([f, Continuous(f)], exists(C, forall(x, abs(f(x)) <= C)), "refuted"),
    ],
)
def test_a_quantified_hypothesis_is_established(given, conclusion, verdict):
    assert verdict_of(given, conclusion) == verdict


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        ([a, eps, 0 < eps], small(x, abs(x - a) < delta, abs(x**2 - a**2) < eps), "supported"),
        ([eps, 0 < eps], small(x, y, abs(x - y) < delta, abs(x**2 - y**2) < eps), "suspect"),
        ([], exists(N, forall(n, N <= n, sin(n) <= half)), "suspect"),
        ([], exists(N, forall(n, N <= n, log(n) ** 2 <= 100 * log(n))), "refuted"),
        ([eps, 0 < eps], exists(N, And(N <= 1 - log(eps), forall(n, N <= n, half**n <= eps))), "refuted"),
        ([a, 0 < a], exists(C, forall(x, 1 <= x, log(x) <= C * x**a)), "supported"),
        ([], exists(C, forall(x, abs(cos(x) - 1 + x**2 / 2) <= C * abs(x) ** 5)), "suspect"),
        ([], exists(c, C, And(0 < c, forall(x, 3 * x**2 - x**4 <= C - c * x**2))), "supported"),
        ([], exists(C, c, And(0 < c, c < 1, forall(n, 1 / (real(n) + 1) <= C * c**n))), "suspect"),
        ([], exists(c, And(0 < c, forall(x, 1 <= x, x <= 2, And(x <= c**2, c**3 <= 2 * x)))), "refuted"),
        ([], exists(C, And(0 < C, forall(x, C <= x, C * log(x) <= x))), "supported"),
        ([], exists(delta, N, forall(x, n, abs(x) < delta, N <= n, x + 1 / n < half)), "supported"),
        ([], exists_least(c, And(0 <= c, forall(x, abs(x) <= 1, x - x**2 <= c * x), c <= 5)), "supported"),
        ([], exists_least(c, And(0 <= c, forall(x, abs(x) <= 1, x - x**2 <= c * x), c <= half)), "refuted"),
    ],
)
def test_constants_and_thresholds_look_false_just_when_none_serves(given, conclusion, verdict):
    assert verdict_of(given, conclusion) == verdict


@pytest.mark.parametrize(
    ("conclusion", "verdict"),
    [
        (forall(d, Var("v", Vector(d + 1)), 0 <= norm(Var("v", Vector(d + 1))) - 1), "refuted"),
        (exists(x, forall(y, 6 * y - y**2 <= 6 * x - x**2)), "supported"),
        (exists(c, C, And(C <= c, forall(x, 0 <= x, x <= 1, And(c <= 1 + x, 1 + x <= C)))), "refuted"),
        (exists(C, forall(n, 3 <= n, Sum(1 / real(k), (k, 1, n)) <= C * log(log(n)))), "suspect"),
    ],
)
def test_minimisers_linked_constants_and_slow_growth_are_judged(conclusion, verdict):
    assert verdict_of([], conclusion) == verdict


@pytest.mark.parametrize(
    "conclusion",
    [
        exists(x, forall(y, exp(x) - 3 * x <= exp(y) - 3 * y)),
        exists(
            c,
            C,
            And(C <= c, forall(n, 1 <= n, And(c <= Sum(half**k, (k, 1, n)), Sum(half**k, (k, 1, n)) <= C))),
        ),
    ],
)
def test_what_the_search_cannot_judge_is_inconclusive(conclusion):
    assert verdict_of([], conclusion) == "inconclusive"


gronwall = [u, b, 0 <= b, forall(k, u(k + 1) <= u(k) / 2 + b), n]
heron = Definition("heron", [a, n], recursion(n, a, x, (x + a / x) / 2))


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        (gronwall, u(n) <= half**n * u(0) + 2 * b, "supported"),
        (gronwall, u(n) <= half**n * u(0) + b, "refuted"),
        ([a, 1 <= a, n], sqrt(a) <= heron(a, n), "supported"),
        ([d, w, forall(i, 0 < w(i)), Eq(Sum(w(i), i), 1)], -Sum(w(i) * log(w(i)), i) < log(d), "refuted"),
        ([p, q, r, p + r <= q + r], p <= q, "refuted"),
    ],
)
def test_recurrences_weights_and_infinity_are_drawn(given, conclusion, verdict):
    assert verdict_of(given, conclusion) == verdict


def test_a_limit_that_is_slightly_wrong_is_refuted():
    conclusion = exists(N, forall(n, N <= n, abs((1 + 1 / real(n)) ** n - real(2718) / 1000) < eps))
    assert verdict_of([eps, 0 < eps], conclusion) == "refuted"


def test_a_violation_that_slips_through_a_sampled_hypothesis_raises_no_suspicion():
    is_almost_positive = forall(eps, 0 < eps, exists(x, And(0 <= x, abs(x - a) < eps)))
    assert verdict_of([a, -real(1) / 10**9 <= a, a < 0, is_almost_positive], 0 <= a) == "inconclusive"


def test_a_sequence_is_a_list_a_formula_or_the_start_of_a_recurrence():
    fibonacci = lemma([u, forall(k, Eq(u(k + 2), u(k + 1) + u(k))), n], u(n) <= 100)
    found = [evaluate(fibonacci, {"u": given, "n": 10}) for given in ([0, 1, "..."], "x1**2", [0, 1])]
    assert [value.clauses[0].lhs.value for value in found] == ["55", "100", "0"]
    assert [value.admissible for value in found] == [True, False, False]
