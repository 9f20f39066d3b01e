"""Interval, set and improper integrals, with Mathlib's 0 for what is not integrable."""

import math

import pytest
import scipy
from flint import ctx
from hypothesis import given, settings, strategies as st

from lemmalab import REAL, If, Var, integral, interval_integral, lam, mass, real
from lemmalab.statements.mathlib.calculus.derivatives import deriv
from lemmalab.statements.mathlib.calculus.integrals import IntervalIntegrable, volume
from lemmalab.statements.mathlib.functions import cos, exp, floor, log, pi, set_of, sin, sqrt
from lemmalab.statements.mathlib.measures import restrict
from lemmalab.statements.mathlib.sets import Icc, Iic, Ioi
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run
from tests.support.grounded_values import value_of

x, t = Var("x"), Var("t")
zero, one, LEBESGUE = real(0), real(1), volume(REAL)


def beyond(start, body):
    return integral(x, body, restrict(LEBESGUE, Ioi(real(start))))


def enclosure(term):
    with Run().active(), ctx.workprec(128):
        return scalars.quantity(evaluated(term)).ball


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (interval_integral(x, x**2, 0, 3), 9),
        (interval_integral(x, abs(x), 2, -2), -4),
        (interval_integral(x, real(floor(x)), 0, 4), 6),
        (interval_integral(x, 1 / sqrt(x), 0, 4), 4),
        (interval_integral(x, 1 / sqrt(x), -4, 0), 0),
        (interval_integral(x, log(x), 0, 1), -1),
        (interval_integral(x, interval_integral(t, t * x, 0, x), 0, 2), 2),
        (integral(x, x, restrict(LEBESGUE, Icc(one, zero))), 0),
        (integral(x, exp(-abs(x)), LEBESGUE), 2),
        (beyond(1, 1 / x**2), 1),
        (mass(LEBESGUE, set_of(x, x**2 < 4)), 4),
        (mass(LEBESGUE, Iic(zero)), "oo"),
        (deriv(lam(x, interval_integral(t, t * exp(t), 0, x)), zero), 0),
    ],
    ids=str,
)
def test_a_closed_form_is_exact(term, value):
    assert value_of(term) == value


@pytest.mark.parametrize(
    "term",
    [
        interval_integral(x, 1 / x, 0, 1),
        interval_integral(x, 1 / x**2, -1, 1),
        interval_integral(x, exp(x) / (x - 1), 0, 2),
        beyond(1, 1 / x),
        beyond(0, sin(x) / x),
        beyond(2, 1 / (x * log(x))),
        integral(x, x / (1 + x**2) + exp(-(x**2)), LEBESGUE),
        integral(x, one, LEBESGUE),
    ],
    ids=str,
)
def test_what_is_not_integrable_has_integral_zero(term):
    assert value_of(term) == 0


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (integral(x, exp(-(x**2)), LEBESGUE), math.sqrt(math.pi)),
        (integral(x, 1 / (1 + x**2), LEBESGUE), math.pi),
        (beyond(0, x**3 / (exp(x) - 1)), math.pi**4 / 15),
        (beyond(0, exp(-x) / sqrt(x)), math.sqrt(math.pi)),
        (interval_integral(x, sqrt(1 - x**2), -2, 2), math.pi / 2),
        (interval_integral(x, abs(sin(x)) * x, 0, 2 * pi), 4 * math.pi),
        (interval_integral(x, sin(x) / x, 0, 1), scipy.special.sici(1)[0]),
        (interval_integral(x, log(x) / (1 + x), 0, 1), -(math.pi**2) / 12),
    ],
    ids=str,
)
def test_other_integrals_are_enclosed_tightly(term, value):
    ball = enclosure(term)
    assert ball.rad() < 1e-20
    assert float(ball) == pytest.approx(value, rel=1e-13)


@pytest.mark.parametrize("first", [sin, cos])
@pytest.mark.parametrize("second", [sin, cos])
@pytest.mark.parametrize("rate", [1, 3])
def test_a_product_of_waves_agrees_with_scipy(first, second, rate):
    in_floats = {sin: math.sin, cos: math.cos}
    expected = scipy.integrate.quad(lambda y: in_floats[first](y + 1) * in_floats[second](rate * y), 0, 2)[0]
    term = interval_integral(x, first(x + 1) * second(rate * x), 0, 2)
    assert float(enclosure(term)) == pytest.approx(expected)


def test_integrability_turns_on_the_ends():
    assert value_of(IntervalIntegrable(lam(x, 1 / x), LEBESGUE, real(2), one)) is True
    assert value_of(IntervalIntegrable(lam(x, 1 / x), LEBESGUE, one, zero)) is False


small = st.integers(-3, 3)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(rate=small, knot=small, low=small, high=small)
def test_an_integral_agrees_with_scipy(rate, knot, low, high):
    def integrand(y):
        return math.exp(rate * y) if y < knot else abs(y - 1) * math.cos(y)

    body = If(x < knot, exp(rate * x), abs(x - 1) * cos(x))
    expected = scipy.integrate.quad(integrand, low, high, points=[knot, 1])[0]
    assert float(enclosure(interval_integral(x, body, low, high))) == pytest.approx(expected, abs=1e-7)
