import math

import pytest
import sympy
from grounded_values import value_of, verdict_of
from hypothesis import given, settings, strategies as st

from lemmalab import (
    NAT,
    RAT,
    Eq,
    Fn,
    Var,
    ZMod,
    check,
    claim,
    coerce,
    forall,
    inverse,
    lam,
    log,
    sqrt,
    variables,
)
from lemmalab.statements.mathlib.discrete import divisibility as dv, multisets, whole_numbers as wn
from lemmalab.statements.mathlib.discrete.permutations import at

n, p, a = variables("n p a", NAT)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 5000), st.integers(2, 12))
def test_arithmetic_functions_agree_with_their_definitions(number, base):
    divisors = [d for d in range(1, number + 1) if number % d == 0]
    assert value_of(wn.divisors(number)) == divisors
    assert value_of(dv.Prime(number)) == (len(divisors) == 2)
    assert value_of(wn.totient(number)) == sum(math.gcd(k, number) == 1 for k in range(number))
    assert value_of(wn.moebius(number)) == sympy.mobius(number)
    assert value_of(wn.sigma(2, number)) == sum(d * d for d in divisors)
    assert value_of(wn.of_digits(base, wn.digits(base, number))) == number
    assert base ** value_of(wn.nat_log(base, number)) <= number <= base ** value_of(wn.nat_clog(base, number))
    assert value_of(wn.valuation(base, number)) == sympy.multiplicity(base, number)
    assert value_of(number * dv.gcd_a(number, base) + base * dv.gcd_b(number, base)) == math.gcd(number, base)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (wn.divisors(0), []),
        (wn.totient(0), 0),
        (wn.least_factor(0), 2),
        (wn.least_factor(1), 1),
        (wn.digits(0, 5), [5]),
        (wn.digits(1, 3), [1, 1, 1]),
        (wn.valuation(1, 8), 0),
        (wn.valuation(2, 0), 0),
        (at(multisets.factorization(16), 4), 0),
        (wn.nat_log(1, 9), 0),
        (dv.multiplicity(2, 0), 1),
        (dv.divides(0, 0), True),
        (dv.ModEq(7, 2 ** (2 ** coerce(100, NAT)), 2), True),
        (dv.ModEq(0, 3, 5), False),
        (dv.IsCoprime(2, 3), False),
        (dv.PrimeElement(-7), True),
        (wn.truncated_quotient(-7, 2), -3),
        (wn.floor_remainder(7, -2), -1),
        (inverse(coerce(-5, ZMod(0))), -1),
        (inverse(coerce(2, ZMod(6))), 1),
        (wn.nth(lam(n, dv.Prime(n)), 4), 11),
    ],
    ids=str,
)
def test_the_edge_cases_are_mathlibs(term, expected):
    assert value_of(term) == expected


def test_fermats_little_theorem_needs_its_prime_and_has_no_converse():
    assert verdict_of(p, a, dv.Prime(p), dv.ModEq(p, a**p, a)) == "supported"
    assert verdict_of(n, n > 1, dv.divides(n, 2**n - 2), dv.Prime(n), effort=1) == "refuted"


def test_the_ring_of_residues_is_the_integers_at_zero():
    x = Var("x", ZMod(n))
    assert verdict_of(n, x, wn.residue_value(x) < n) == "refuted"
    assert verdict_of(n, x, n > 0, wn.residue_value(x) < n) == "supported"


def test_fractions_and_surds_are_searched_where_a_statement_asks_for_them():
    (q, r), (x, y) = variables("q r", RAT), variables("x y")
    assert (
        verdict_of(q, r, Eq(wn.denominator(q + r), dv.lcm(wn.denominator(q), wn.denominator(r)))) == "refuted"
    )
    assert verdict_of(x, y, wn.Irrational(x), wn.Irrational(y), wn.Irrational(x * y)) == "refuted"


def test_a_formula_can_speak_of_primes():
    euler = check(claim("isprime(n^2 + n + 41)", nat=["n"]))
    assert euler.counterexample.instance == {"n": 40}
    assert (
        check(claim("divides(totient(m), totient(lcm(m, n)))", nat=["m", "n"]), effort=0.1).verdict
        == "supported"
    )


def test_a_recurrence_may_halve_its_index():
    T = Var("T", Fn(NAT, NAT))
    merges = Eq(T(1), 0), forall(a, a >= 2, Eq(T(a), T(a // 2) + T(a - a // 2) + a))
    assert verdict_of(T, n, *merges, n >= 1, T(n) <= n * wn.nat_log(2, n)) == "refuted"
    assert verdict_of(T, n, *merges, n >= 1, T(n) <= n * wn.nat_clog(2, n)) == "supported"
    assert verdict_of(T, n, forall(a, Eq(T(a), T(a // 2) + 1)), T(n) < 1) != "refuted"


def test_a_fraction_in_disguise_is_never_called_irrational():
    assert value_of(wn.Irrational(1 + sqrt(2))) is True
    for disguised in (sqrt(8) * sqrt(2), sqrt(3 + 2 * sqrt(2)) - sqrt(2), log(8) / log(2)):
        assert value_of(wn.Irrational(disguised)) is not True
