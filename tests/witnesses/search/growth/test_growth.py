"""Constants that grow, and their twins that do not, with no witness."""

from fractions import Fraction

import pytest

from lemmalab import (
    NAT,
    REAL,
    And,
    Eq,
    Fin,
    Fn,
    Milestone,
    Some,
    Sum,
    Var,
    Vector,
    Witness,
    check,
    evaluate,
    exists,
    exp,
    forall,
    log,
    norm,
    real,
    sin,
    sqrt,
    variables,
)

a, C, x, y, eps = variables("a C x y eps")
n, k, d, N = variables("n k d N", NAT)
i, w, v, u = Var("i", Fin(d)), Var("w", Fn(Fin(d), REAL)), Var("v", Vector(d)), Var("u", Fn(NAT, REAL))
weights = [d, w, forall(i, 0 < w(i)), Eq(Sum(w(i), i), 1)]
harmonic = Sum(1 / real(k), (k, 1, n))
squares, energy = Sum(u(k) ** 2, (k, 1, n)), Sum((u(k) - u(k - 1)) ** 2, (k, 1, n))


def checked(*parts):
    return check(Milestone("lemma", given=parts[:-1], conclusion=parts[-1]), effort=0.4)


def recurrence(factor):
    return [u, Eq(u(0), 1), forall(k, Eq(u(k + 1), factor * u(k) + 1)), Some(C), n, u(n) <= C]


GROWING = {
    "log log": [Some(C), x, 3 <= x, log(log(x)) <= C],
    "to an open end": [Some(C), x, 0 < x, x < 1, -log(1 - x) <= C],
    "harmonic": [Some(C), n, harmonic <= C],
    "in a pair": [Some(C), x, y, 1 <= x, x <= y, y <= 2 * x, log(x) <= C],
    "with the dimension": [Some(C), d, v, Sum(abs(v(i)), i) <= C * norm(v)],
    "entropy": [Some(C), *weights, -Sum(w(i) * log(w(i)), i) <= C],
    "with a vector": [d, Some(C), v, log(1 + norm(v)) <= C],
    "a recurrence": recurrence(1),
    "some sequence": [
        u,
        forall(k, And(0 <= u(k), u(k) <= 1 / (real(k) + 1))),
        Some(C),
        n,
        Sum(u(k), (k, 0, n)) <= C,
    ],
    "along a smooth sequence": [Some(C), u, Eq(u(0), 0), n, squares <= C * n * energy],
    "nearly Euler's": [
        eps,
        0 < eps,
        exists(N, forall(n, N <= n, abs(harmonic - log(n) - Fraction(577, 1000)) < eps)),
    ],
}
BOUNDED = {
    "a slow geometric sum": [Some(C), n, Sum(real(Fraction(9999, 10000)) ** k, (k, 0, n)) <= C],
    "any geometric sum": [a, 0 < a, Some(C), n, Sum(exp(-a * k), (k, 0, n)) <= C],
    "a slow power": [Some(C), n, Sum(real(k) ** Fraction(-101, 100), (k, 1, n)) <= C],
    "a late turn": [Some(C), x, 1 <= x, log(x) <= C * x ** Fraction(1, 1000)],
    "a late threshold": [eps, 0 < eps, exists(N, forall(n, N <= n, 1 / log(n) < eps))],
    "after the dimension": [d, Some(C), v, Sum(abs(v(i)), i) <= C * norm(v)],
    "with its root": [Some(C), d, v, Sum(abs(v(i)), i) <= C * sqrt(d) * norm(v)],
    "Poincaré's": [Some(C), u, Eq(u(0), 0), n, squares <= C * real(n) ** 2 * energy],
    "a contraction": recurrence(Fraction(1, 2)),
}


@pytest.mark.parametrize("name", GROWING)
def test_a_constant_that_has_no_bound_is_found_out(name):
    assert checked(*GROWING[name]).looks_false


@pytest.mark.parametrize("name", BOUNDED)
def test_a_constant_that_has_a_bound_is_supported(name):
    assert checked(*BOUNDED[name]).verdict == "supported"


def test_a_walk_too_short_for_the_numbers_at_hand_raises_no_suspicion():
    assert not checked(*recurrence(Fraction(99999, 100000))).looks_false


def test_the_least_constant_is_reported():
    [clause] = checked(Some(C), n, Sum(1 / real(k) ** 2, (k, 1, n)) <= C).clauses
    assert float(clause.constant.least.value) == pytest.approx(1.644934, rel=1e-4)


def test_long_sums_count_as_work_and_so_end_the_walks():
    summed = checked(x, Some(C), n, abs(Sum(sin(k * x), (k, 1, n))) <= C)
    assert summed.verdict == "supported"
    assert summed.instances < 100


def test_a_family_that_misses_the_error_does_not_hide_it():
    milestone, witness = Milestone("lemma", given=[d, v], conclusion=norm(v) <= 100), Witness()
    witness.family(milestone)(lambda draw: draw.give(v=[draw.choice("entry", range(9)), 1]))
    result = check(milestone, witness)
    assert result.verdict == "refuted"
    assert evaluate(milestone, result.counterexample.instance, witness).clauses[0].holds is False
