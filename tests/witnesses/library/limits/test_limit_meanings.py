from fractions import Fraction

import pytest
from grounded_values import value_of, verdict_of

from lemmalab import (
    ENNREAL,
    INT,
    NAT,
    REAL,
    And,
    Eq,
    Fn,
    If,
    Iff,
    Ne,
    Sum,
    Var,
    cast,
    exists,
    forall,
    lam,
    real,
    set_of,
    variables,
)
from lemmalab.statements.core.sorts import RAT
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.bounds import BddAbove, IsGreatest, IsLeast, IsLUB, iInf, iSup, sInf, sSup
from lemmalab.statements.mathlib.filters import Eventually, Frequently, atTop, nhds, nhdsWithin
from lemmalab.statements.mathlib.functions import exp, factorial, infinity, log, pi, sin, sqrt
from lemmalab.statements.mathlib.limits import (
    CauchySeq,
    HasSum,
    IsBigO,
    IsEquivalent,
    IsLittleO,
    Summable,
    SummableInOrder,
    Tendsto,
    TendstoUniformlyOn,
    liminf,
    limsup,
    tprod,
    tsum,
    tsum_in_order,
)
from lemmalab.witnesses.grounding.propositions import leaning

n, m, k, N = variables("n m k N", NAT)
x, y, r, L, C, eps = variables("x y r L C eps")
a, b = variables("a b", Fn(NAT, REAL))
z = Var("z", INT)
LATE, FAR = atTop(NAT), atTop(REAL)
HALF = real(1) / 2
PUNCTURED = nhdsWithin(real(0), set_of(x, Ne(x, 0)))


def tends(body, limit):
    return Tendsto(lam(n, body), LATE, nhds(real(limit)))


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        (tends((1 + 1 / real(n)) ** n, exp(1)), True),
        (tends(real(-1) ** n, 1), False),
        (tends(Sum(1 / real(n + k), (k, 1, n)), log(2)), True),
        (Tendsto(lam(x, sin(x) / x), nhds(real(0)), nhds(real(1))), False),
        (Tendsto(lam(x, sin(x) / x), PUNCTURED, nhds(real(1))), True),
        (Tendsto(lam(x, sin(1 / x)), PUNCTURED, nhds(real(0))), False),
        (Tendsto(lam(x, 1 / x), nhdsWithin(real(0), sets.Ioi(real(0))), FAR), True),
        (Tendsto(lam(x, sqrt(-x) + log(-x) / x), FAR, nhds(real(0))), True),
        (Eventually(lam(n, real(n) ** 100 < (1 + real(1) / 1000) ** n), LATE), True),
        (Eventually(lam(x, sin(x) <= 1), FAR), True),
        (Frequently(lam(x, sin(x) < -HALF), FAR), True),
        (IsBigO(LATE, lam(n, n * log(n)), lam(n, real(n))), False),
        (IsBigO(LATE, lam(n, real(1)), lam(n, real(n % 2))), False),
        (IsLittleO(FAR, lam(x, log(x) ** 3), lam(x, sqrt(x))), True),
        (IsEquivalent(LATE, lam(n, real(factorial(n))), lam(n, sqrt(2 * pi * n) * (n / exp(1)) ** n)), True),
        (CauchySeq(lam(n, Sum(1 / real(k), (k, 1, n)))), False),
        (CauchySeq(lam(n, Sum(real(-1) ** k / k, (k, 1, n)))), True),
        (Summable(lam(n, real(-1) ** n / n)), False),
        (Summable(lam(n, 1 / (n * log(n)))), False),
        (Summable(lam(n, 1 / (n * log(n) ** 2))), True),
        (HasSum(lam(n, 1 / real(n) ** 2), pi**2 / 6), True),
        (HasSum(lam(n, 1 / real(factorial(n))), exp(1) + HALF**40), False),
        (tsum(lam(n, 1 / real(n) ** 3)) < real(Fraction("1.2020569")), False),
        (Eq(tsum(lam(n, 1 / cast(n + 1, ENNREAL))), infinity), True),
        (tprod(lam(n, 1 + HALF**n)) < 4, False),
        (TendstoUniformlyOn(lam(n, x, x**n), lam(x, real(0)), LATE, sets.Ico(real(0), real(1))), False),
        (IsLUB(set_of(y, exists(x, And(0 < x, Eq(y, x / (x + 1))))), real(1)), True),
        (IsGreatest(set_of(y, exists(x, And(0 < x, Eq(y, x / (x + 1))))), real(1)), False),
        (IsLeast(set_of(y, exists(x, And(0 < x, Eq(y, x + 1 / x)))), real(2)), True),
        (BddAbove(sets.values_of(lam(n, log(log(n))))), False),
        (Eq(sSup(set_of(x, x**2 < 2)), sqrt(2)), True),
        (Eq(iSup(lam(x, x * exp(-x))), exp(-1)), True),
    ],
    ids=str,
)
def test_closed_claims_are_decided(claim, truth):
    assert value_of(claim) is truth


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (tsum(lam(n, n * HALF**n)), 2),
        (tsum(lam(n, (-HALF) ** n)), "2/3"),
        (tsum(lam(z, HALF ** abs(z))), 3),
        (tsum(lam(n, If(n < 20, real(n), 0))), 190),
        (tsum(lam(n, 1 / real(n + 1))), 0),
        (tsum(lam(n, real(-1) ** n / (n + 1))), 0),
        (sSup(sets.Ioi(real(3))), 0),
        (sInf(sets.Ioo(real(3), real(3))), 0),
        (sInf(set_of(n, 50 < n * n)), 8),
        (sSup(set_of(n, n * n < 50)), 7),
        (sSup(set_of(n, Eq(n % 2, 1))), 0),
        (iSup(lam(n, real(n) ** 2 / 2**n)), "9/8"),
        (iSup(lam(n, real(-1) ** n * n / (n + 1))), 1),
        (iInf(lam(x, If(And(1 <= x, x <= 2), x, 0))), 0),
        (sSup(set_of(r, exists(x, y, And(x**2 + y**2 <= 1, Eq(r, x * y))))), "1/2"),
        (limsup(lam(n, real(-1) ** n + 1 / real(n)), LATE), 1),
        (liminf(lam(x, sin(x)), FAR), -1),
        (limsup(lam(n, real(n)), LATE), 0),
    ],
    ids=str,
)
def test_values_are_mathlibs(term, value):
    assert value_of(term) == value


def test_extended_numbers_have_infinite_suprema():
    assert value_of(Eq(iSup(lam(n, cast(n, ENNREAL))), infinity)) is True
    assert value_of(Eq(limsup(lam(n, cast(n, ENNREAL)), LATE), infinity)) is True


def test_a_series_of_rationals_with_an_irrational_sum_is_not_called_summable():
    assert value_of(Summable(lam(n, 1 / cast(factorial(n), RAT)))) is not True


SMALL = forall(eps, 0 < eps, exists(N, forall(n, N <= n, abs(a(n)) < eps)))
STEP = forall(n, Eq(a(n + 1), r * a(n) + 1))


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ((r, abs(r) <= 1, tends(r**n, 0)), "refuted"),
        ((r, Iff(Summable(lam(n, 1 / real(n) ** r)), 1 < r)), "supported"),
        ((a, SMALL, Summable(a)), "refuted"),
        ((a, Summable(a), SMALL), "supported"),
        ((a, L, tends(a(n), L), forall(n, 0 < a(n)), 0 < L), "refuted"),
        ((a, L, tends(a(n), L), tends(Sum(a(k), (k, 1, n)) / n, L)), "supported"),
        ((a, n, a(n) <= iSup(a)), "refuted"),
        ((a, r, STEP, abs(r) < 1, tends(a(n), 1 / (1 - r))), "supported"),
        ((a, r, STEP, r < 1, tends(a(n), 1 / (1 - r))), "refuted"),
        (
            (a, forall(n, Eq(a(n + 2), (a(n + 1) + a(n)) / 2)), tends(a(n), (a(0) + 2 * a(1)) / 3)),
            "supported",
        ),
        ((a, forall(n, Eq(a(n + 2), (a(n + 1) + a(n)) / 2)), tends(a(n), (a(0) + a(1)) / 2)), "refuted"),
    ],
    ids=lambda value: str(value[-1]) if isinstance(value, tuple) else value,
)
def test_statements_get_their_verdicts(parts, verdict):
    assert verdict_of(*parts, effort=0.1) == verdict


def test_an_estimated_series_never_refutes():
    total = tsum(lam(n, exp(-sqrt(n)) / (n + 1) ** 3))
    assert (leaning(value_of(total < 2)), leaning(value_of(total < 1))) == (True, False)
    assert verdict_of(total < 1) == "inconclusive"


def test_a_series_may_converge_in_order_only():
    index = Var("n", NAT)
    alternating = lam(index, real(-1) ** index / (index + 1))
    assert value_of(Summable(alternating)) is False
    assert value_of(SummableInOrder(alternating)) is True
    assert value_of(SummableInOrder(lam(index, real(-1) ** index))) is False
    assert value_of(tsum_in_order(lam(index, real(Fraction(1, 3)) ** index))) == "3/2"
    assert value_of(tsum_in_order(lam(index, real(1)))) == 0
