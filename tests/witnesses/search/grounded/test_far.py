"""Failures that show only at infinity are found, and those that no shape can show earn no support."""

from fractions import Fraction as Q

import pytest

from lemmalab import (
    NAT,
    REAL,
    And,
    Continuous,
    Differentiable,
    Eq,
    Fin,
    Fn,
    Integrable,
    Sum,
    Var,
    cast,
    deriv,
    exists,
    forall,
    lam,
    norm,
    real,
    space,
    variables,
)
from lemmalab.statements.mathlib.calculus.convexity import Antitone, ConvexOn
from lemmalab.statements.mathlib.calculus.integrals import volume
from lemmalab.statements.mathlib.calculus.topology import IsCompact, UniformContinuous, closed_ball
from lemmalab.statements.mathlib.filters import atTop, nhds
from lemmalab.statements.mathlib.limits import CauchySeq, Summable, Tendsto
from lemmalab.statements.mathlib.sets import SUM_OVER, below, everything
from tests.support.grounded_values import verdict_of

d, j, k, n = variables("d j k n", NAT)
c, x, y = variables("c x y")
u, f, v, i = Var("u", Fn(NAT, REAL)), Var("f", Fn(REAL, REAL)), Var("v", Fn(Fin(d), REAL)), Var("i", Fin(d))
positive = u, forall(k, 0 <= u(k))


def up_to(stop, index, term):
    return SUM_OVER(below(stop), lam(index, term))


def vanishes(index, term):
    return Tendsto(lam(index, term), atTop(index.sort), nhds(real(0)))


def hardy(constant):
    means = up_to(n, k, (up_to(k + 1, j, u(j)) / (k + 1)) ** 2)
    return [*positive, n, means <= constant * up_to(n, k, u(k) ** 2)]


TWINS = {
    "spikes in a series": (lambda h: [*positive, *h, Summable(u), vanishes(n, n * u(n))], [Antitone(u)], []),
    "spikes in a mean": (
        lambda h: [*positive, *h, vanishes(n, up_to(n, k, u(k)) / n), vanishes(n, u(n))],
        [Antitone(u)],
        [],
    ),
    "a slow wave": (
        lambda h: [u, forall(k, abs(u(k)) <= 1), h, CauchySeq(u)],
        Summable(lam(n, u(n + 1) - u(n))),
        vanishes(n, u(n + 1) - u(n)),
    ),
    "a long vector": (
        lambda power: [
            d,
            v,
            forall(i, abs(v(i)) <= 1 / (real(cast(i, NAT)) + 1)),
            Sum(v(i) ** power, i) <= 4,
        ],
        2,
        1,
    ),
    "an infimum at infinity": (
        lambda h: [f, Continuous(f), forall(x, h < f(x)), exists(c, And(0 < c, forall(x, c <= f(x))))],
        x**2 + 1,
        0,
    ),
    "ripples at infinity": (
        lambda h: [f, Differentiable(f), *h, vanishes(x, f(x)), vanishes(x, deriv(f, x))],
        [ConvexOn(REAL, everything(REAL), f)],
        [],
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_failure_at_infinity_is_refuted_and_its_twin_stands(name):
    statement, right, wrong = TWINS[name]
    assert verdict_of(*statement(wrong), effort=1) == "refuted"
    assert verdict_of(*statement(right), effort=0.3) == "supported"


def test_a_failure_at_an_index_beyond_reach_is_suspect():
    assert verdict_of(*hardy(Q(39, 10)), effort=1) == "suspect"
    assert verdict_of(*hardy(4), effort=0.3) == "supported"


def test_an_integrable_function_may_have_spikes():
    given = f, Continuous(f), Integrable(f, volume(REAL))
    assert verdict_of(*given, vanishes(x, f(x))) == "inconclusive"
    assert verdict_of(*given, UniformContinuous(f), vanishes(x, f(x))) == "supported"


def test_an_additive_function_may_be_wild():
    given = f, forall(x, y, Eq(f(x + y), f(x) + f(y)))
    assert verdict_of(*given, x, Eq(f(x), x * f(1))) == "inconclusive"
    assert verdict_of(*given, Continuous(f), x, Eq(f(x), x * f(1))) == "supported"
    assert verdict_of(*given, x, Eq(f(3 * x), 3 * f(x))) == "supported"


def test_a_space_may_be_incomplete_or_of_infinite_dimension():
    def verdicts(*classes):
        E = space("E", ("NormedAddCommGroup", "NormedSpace ℝ", *classes))
        point, terms = Var("p", E), Var("u", Fn(NAT, E))
        converges = exists(point, Tendsto(terms, atTop(NAT), nhds(point)))
        return (
            verdict_of(E, terms, CauchySeq(terms), converges),
            verdict_of(E, point, norm(point) <= 1, IsCompact(closed_ball(point, 1))),
        )

    assert verdicts() == ("inconclusive", "inconclusive")
    assert verdicts("CompleteSpace") == ("supported", "inconclusive")
    assert verdicts("FiniteDimensional ℝ") == ("supported", "supported")
