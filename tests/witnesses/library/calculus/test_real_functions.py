"""Mathlib's predicates and derivatives on explicit functions."""

import pytest
from hypothesis import given, settings, strategies as st

from lemmalab import (
    COMPLEX,
    NAT,
    NNREAL,
    REAL,
    Continuous,
    Differentiable,
    Eq,
    If,
    LipschitzWith,
    Max,
    Or,
    Pair,
    Var,
    Vector,
    forall,
    gradient,
    lam,
    norm,
    real,
    substitute,
)
from lemmalab.statements.core.terms import Num
from lemmalab.statements.mathlib import complex_numbers as cn
from lemmalab.statements.mathlib.calculus import convexity as cv, derivatives as dv, topology as tp
from lemmalab.statements.mathlib.functions import Gamma, atan, exp, floor, log, pi, set_of, sin, sqrt, tan
from lemmalab.statements.mathlib.linear import first, second
from lemmalab.statements.mathlib.sets import Icc, Ici, Ioc, Ioi, Ioo, everything, top
from tests.support.grounded_values import value_of

x, n, p, v = Var("x"), Var("n", NAT), Var("p", Pair(REAL, REAL)), Var("v", Vector(2))
a, b = first(p), second(p)
zero, one, two = real(0), real(1), real(2)
LINE, UNIT, POSITIVE = everything(REAL), Icc(zero, one), Ioi(zero)
step = If(x < 0, zero, one)


def f(body):
    return lam(x, body)


def of_class(times, body):
    order = top(dv.Smoothness) if times is None else Num(times, dv.Smoothness)
    return dv.ContDiff(REAL, order, f(body))


def lipschitz(limit, function):
    return LipschitzWith(Num(limit, NNREAL), function)


HOLD = [
    Continuous(f(abs(x))),
    Continuous(f(x * log(x))),
    Continuous(f(x * sin(1 / x))),
    Continuous(f(If(x < 1, x**2, 2 * x - 1))),
    Continuous(f(1 / (x**2 + x + 1))),
    Continuous(lam(n, 1 / real(n))),
    Continuous(lam(v, norm(v))),
    tp.ContinuousOn(f(1 / x), POSITIVE),
    tp.ContinuousOn(f(step), UNIT),
    tp.ContinuousOn(f(tan(x)), Ioo(-pi / 2, pi / 2)),
    tp.ContinuousOn(f(Gamma(x)), POSITIVE),
    tp.ContinuousAt(f(real(floor(x))), one / 2),
    tp.ContinuousWithinAt(f(real(floor(x))), Ici(one), one),
    tp.UniformContinuous(f(sqrt(x))),
    tp.UniformContinuousOn(f(x**2), Ioo(zero, one)),
    Differentiable(f(x * abs(x))),
    Differentiable(f(x**2 * sin(1 / x))),
    Differentiable(f(If(Eq(x, 0), zero, x))),
    dv.DifferentiableOn(REAL, f(abs(x)), UNIT),
    of_class(1, x * abs(x)),
    of_class(2, abs(x) ** 3),
    of_class(None, exp(sin(x))),
    lipschitz(1, f(abs(x))),
    lipschitz(1, f(sin(x))),
    lipschitz(2, lam(v, gradient(lam(v, norm(v) ** 2), v))),
    tp.LipschitzOnWith(Num(2, NNREAL), f(x**2), UNIT),
    cv.ConvexOn(REAL, LINE, f(Max(x, x**2))),
    cv.ConvexOn(REAL, UNIT, f(If(Eq(x, 0), one, x))),
    cv.ConvexOn(REAL, Ici(zero), f(x * log(x))),
    cv.ConvexOn(REAL, everything(p.sort), lam(p, (a - b) ** 2)),
    cv.ConvexOn(REAL, everything(v.sort), lam(v, norm(v) ** 3 + log(exp(v(0)) + exp(v(1))))),
    cv.ConcaveOn(REAL, Ici(zero), f(sqrt(x))),
    cv.StrictConvexOn(REAL, LINE, f(x**4)),
    cv.StrongConvexOn(LINE, two, f(x**2 + abs(x))),
    cv.Convex(REAL, set_of(v, norm(v) < 1)),
    cv.Monotone(f(step + x)),
    cv.Monotone(lam(n, n**2)),
    cv.StrictMono(f(x**3)),
    cv.StrictAntiOn(f(1 / x), POSITIVE),
    cv.IsMinOn(f(abs(x - 1)), LINE, one),
    cv.IsMinOn(f(x), UNIT, -one),
    cv.IsLocalMin(f(x**2 - x**3), zero),
    cv.IsLocalMax(f(step), zero),
    dv.HasDerivWithinAt(f(abs(x)), one, UNIT, zero),
    dv.HasDerivWithinAt(f(x), real(7), Icc(zero, zero), zero),
    tp.IsOpen(set_of(x, x**2 < 2)),
    tp.IsClosed(set_of(x, Or(x < 1, Eq(x, 1)))),
    tp.IsCompact(UNIT),
    tp.IsCompact(set_of(v, norm(v) <= 1)),
    Eq(tp.closure(Ioo(zero, one)), UNIT),
    Eq(tp.interior(UNIT), Ioo(zero, one)),
]
FAIL = [
    Continuous(f(1 / x)),
    Continuous(f(log(x))),
    Continuous(f(sin(1 / x))),
    Continuous(f(real(floor(x)))),
    Continuous(f(atan(1 / x))),
    Continuous(lam(p, a * b / (a**2 + b**2))),
    tp.ContinuousOn(f(1 / x), UNIT),
    tp.ContinuousOn(f(step), Icc(-one, zero)),
    tp.ContinuousAt(f(x / x), zero),
    tp.UniformContinuous(f(x**2)),
    tp.UniformContinuousOn(f(1 / x), Ioo(zero, one)),
    Differentiable(f(abs(x))),
    Differentiable(f(x * sin(1 / x))),
    Differentiable(lam(v, norm(v))),
    dv.DifferentiableOn(REAL, f(sqrt(x)), UNIT),
    of_class(1, x**2 * sin(1 / x)),
    of_class(2, x * abs(x)),
    of_class(None, abs(x) ** 3),
    lipschitz(100, f(x**2)),
    lipschitz(100, f(step)),
    tp.LipschitzOnWith(Num(100, NNREAL), f(sqrt(x)), UNIT),
    cv.ConvexOn(REAL, LINE, f(-abs(x))),
    cv.ConvexOn(REAL, Ici(zero), f(1 / x)),
    cv.ConvexOn(REAL, set_of(x, 1 <= x**2), f(x**2)),
    cv.ConvexOn(REAL, everything(p.sort), lam(p, a * b)),
    cv.ConvexOn(REAL, everything(v.sort), lam(v, v(0) - norm(v))),
    cv.ConcaveOn(REAL, LINE, f(sqrt(x))),
    cv.ConcaveOn(REAL, Ici(zero), f(log(x))),
    cv.StrictConvexOn(REAL, LINE, f(Max(x, x**2))),
    cv.StrongConvexOn(LINE, one, f(x**4)),
    cv.Monotone(f(log(x))),
    cv.StrictMono(f(sqrt(x))),
    cv.Antitone(f(1 / x)),
    cv.AntitoneOn(f(1 / x), Ici(zero)),
    cv.IsMinOn(f(x**2 - x**3), LINE, zero),
    cv.IsLocalMin(f(x**3), zero),
    cv.IsLocalMin(f(step), zero),
    dv.HasDerivAt(f(abs(x)), zero, zero),
    tp.IsOpen(Ioc(zero, one)),
    tp.IsClosed(Ioc(zero, one)),
    tp.IsCompact(Ici(zero)),
    tp.IsBounded(set_of(x, 1 / x < 1)),
    tp.IsPreconnected(set_of(x, 1 <= x**2)),
]


@pytest.mark.parametrize("claim", HOLD, ids=str)
def test_what_holds_is_established(claim):
    assert value_of(claim) is True


@pytest.mark.parametrize("claim", FAIL, ids=str)
def test_what_fails_is_established(claim):
    assert value_of(claim) is False


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (dv.deriv(f(abs(x) + x), zero), 0),
        (dv.deriv(f(If(Eq(x, 0), zero, x)), zero), 1),
        (dv.deriv(f(If(Eq(x, 0), one, x)), zero), 0),
        (dv.deriv(f(x + sqrt(x)), zero), 0),
        (dv.deriv(f(x + x**2 * sin(1 / x)), zero), 1),
        (dv.deriv(f(log(x)), -two), "-1/2"),
        (dv.deriv(f(x + floor(x)), one), 0),
        (dv.deriv_within(f(abs(x)), Icc(-one, zero), zero), -1),
        (dv.deriv_within(f(x), UNIT, two), 0),
        (dv.iterated_deriv(2, f(x * abs(x)), zero), 0),
        (dv.iterated_deriv(2, f(x * abs(x)), -one), -2),
        (dv.iterated_deriv_within(2, f(x * abs(x)), UNIT, zero), 2),
        (dv.deriv(f(dv.deriv(f(x**2 + abs(x) ** 3), x)), zero), 2),
        (gradient(f(x**2), real(3)), 6),
    ],
    ids=str,
)
def test_a_derivative_is_mathlibs_at_a_break_too(term, value):
    assert value_of(term) == value


@pytest.mark.parametrize(
    ("body", "point", "value"),
    [
        (norm(v) ** 2, (1, 2), [2, 4]),
        (norm(v), (3, 4), ["3/5", "4/5"]),
        (norm(v) + v(0), (0, 0), [0, 0]),
        (abs(v(0)) + v(1), (0, 1), [0, 0]),
        (v(0) * abs(v(0)) + v(1), (0, 1), [0, 1]),
    ],
    ids=str,
)
def test_the_gradient_is_zero_where_there_is_none(body, point, value):
    assert value_of(gradient(lam(v, body), v), v=point.__getitem__) == value


@pytest.mark.parametrize(
    ("body", "limit", "weakly", "strictly"),
    [
        (sqrt(1 + x**2), 1, True, True),
        (abs(x), 1, True, False),
        (x**2, 9, False, False),
        (x, -1, False, False),
    ],
    ids=str,
)
def test_a_lipschitz_condition_that_is_spelt_out_is_decided(body, limit, weakly, strictly):
    y = Var("y")
    rise, bound = abs(body - substitute(body, {"x": y})), limit * abs(x - y)
    assert value_of(forall(x, y, rise <= bound)) is weakly
    assert value_of(forall(x, y, x < y, rise < bound)) is strictly


small = st.integers(-3, 3)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(left=st.tuples(small, small, small), right=st.tuples(small, small, small), knot=small)
def test_two_parabolas_join_as_their_coefficients_say(left, right, knot):
    def parabola(terms):
        return real(terms[0]) + terms[1] * (x - knot) + terms[2] * (x - knot) ** 2

    joined = f(If(x < knot, parabola(left), parabola(right)))
    assert value_of(Continuous(joined)) is (left[0] == right[0])
    assert value_of(Differentiable(joined)) is (left[:2] == right[:2])
    assert value_of(dv.deriv(joined, real(knot))) == (left[1] if left[:2] == right[:2] else 0)
    is_convex = left[0] == right[0] and left[1] <= right[1] and min(left[2], right[2]) >= 0
    assert value_of(cv.ConvexOn(REAL, LINE, joined)) is is_convex
    rises = left[0] <= right[0] and min(left[1], right[1], -left[2], right[2]) >= 0
    assert value_of(cv.Monotone(joined)) is rises


def test_a_function_whose_steps_grow_is_not_uniformly_continuous():
    assert value_of(tp.UniformContinuous(f(x * sin(x)))) is False
    assert value_of(tp.UniformContinuous(f(sin(x**3) / (1 + x**2)))) is True


def test_complex_functions_are_holomorphic_away_from_their_poles():
    z, origin = Var("z", COMPLEX), Num(0, COMPLEX)
    inverse, mirrored = lam(z, 1 / z), lam(z, cn.complex_of(cn.re(z), -cn.im(z)))
    right, disc = set_of(z, 0 < cn.re(z)), tp.ball(origin, 1)
    assert value_of(dv.DifferentiableOn(COMPLEX, inverse, right)) is True
    assert value_of(dv.DifferentiableOn(COMPLEX, inverse, disc)) is False
    assert value_of(dv.DifferentiableOn(COMPLEX, mirrored, disc)) is False
    assert value_of(dv.AnalyticAt(COMPLEX, inverse, cn.I)) is True
    assert value_of(Eq(dv.iterated_deriv(2, inverse, cn.I), 2 * cn.I)) is True
    # On the real axis the mirror image is the identity, so it is differentiable within that.
    assert value_of(dv.DifferentiableOn(COMPLEX, mirrored, set_of(z, Eq(cn.im(z), 0)))) is not False
