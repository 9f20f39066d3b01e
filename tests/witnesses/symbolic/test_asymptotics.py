from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given, settings, strategies as st

from lemmalab.witnesses.grounding.closed_forms import iterated
from lemmalab.witnesses.grounding.run import Run
from lemmalab.witnesses.symbolic.arithmetics.quantities import quantity_of
from lemmalab.witnesses.symbolic.asymptotics.limits import along, limit, limit_of, sums
from lemmalab.witnesses.symbolic.asymptotics.maxima import is_ever_met, least_upper_bound
from lemmalab.witnesses.symbolic.asymptotics.orbits import attractor
from lemmalab.witnesses.symbolic.asymptotics.sparse import is_square
from lemmalab.witnesses.symbolic.nodes import ONE, apply, constant, loop, variable
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy

X, N, R = variable("x"), variable("n", "nat"), variable("r")
x = sympy.Symbol("x", positive=True)
SEEDED = settings(max_examples=30, deadline=None, derandomize=True, database=None)

small = st.sampled_from([-2, -1, 1, 2, 3])
pieces = st.sampled_from(
    [
        x,
        1 / x,
        sympy.sqrt(x + 1),
        sympy.log(x + 2),
        sympy.exp(-x),
        (1 + 1 / x) ** x,
        sympy.atan(x),
        x / (x + 1),
    ]
)
combinations = st.builds(lambda a, f, b, g: a * f + b * g, small, pieces, small, pieces)


def number(node, enclosures=None):
    return float(quantity_of(node, enclosures or {}))


@SEEDED
@given(combinations, pieces)
def test_limits_agree_with_sympy(top, bottom):
    found, expected = limit_of(node_of_sympy(top / bottom), X), sympy.limit(top / bottom, x, sympy.oo)
    if expected.is_infinite:
        assert found.direction == sympy.sign(expected)
    else:
        assert number(found.value) == pytest.approx(float(expected), abs=1e-12)


@SEEDED
@given(
    st.integers(-2, 3), st.fractions(Fraction(-3, 4), Fraction(3, 4), max_denominator=4), st.integers(0, 5)
)
def test_series_agree_with_their_partial_sums(power, ratio, kink):
    [case] = sums(N, apply("abs", N - kink) * (N + 1) ** constant(power) * constant(ratio) ** N)
    expected = sum(abs(k - kink) * (k + 1) ** power * float(ratio) ** k for k in range(400))
    assert number(case.answer.value, case.enclosures) == pytest.approx(expected, rel=1e-9)


@SEEDED
@given(small, small, small)
def test_suprema_agree_with_a_fine_grid(a, b, c):
    value = (a * X + apply("abs", X - b)) / (X**2 + c**2)
    found = least_upper_bound(value, apply("le", X**2, 9), X)
    grid = max((a * t + abs(t - b)) / (t**2 + c**2) for t in (k / 500 for k in range(-1500, 1501)))
    assert grid - 1e-12 <= number(found.value) <= grid + 1e-4


def test_a_parameter_splits_a_limit_at_its_boundary():
    found = along(N, R**N, limit, facts=[apply("lt", 0, R)])
    limits = {case.assumed[R - 1]: case.answer.answers for case in found}
    assert limits == {1: ((1, None),), 0: ((0, ONE),), -1: ((0, constant(0)),)}


@pytest.mark.parametrize("node", [apply("sin", X), X - apply("floor", X), X * apply("cos", X)])
def test_what_oscillates_has_no_limit(node):
    assert limit_of(node, X) is None


def test_a_tail_bound_encloses_the_sum():
    [case] = sums(N, 1 / (N**2 + apply("sqrt", N + 1)))
    ball = quantity_of(case.answer.value, case.enclosures).ball
    expected = mpmath.nsum(
        lambda k: 1 / (k**2 + mpmath.sqrt(k + 1)), [0, mpmath.inf], method="euler-maclaurin"
    )
    assert ball.contains(float(expected))
    assert ball.rad() < 1e-6


def test_a_claim_about_every_index_is_decided_early_and_far_out():
    halves = constant(Fraction(1, 2)) ** N
    assert is_ever_met(apply("lt", halves, halves / 2), N) is False
    assert is_ever_met(apply("lt", N * halves, halves * 3), N) is True
    assert is_ever_met(apply("lt", 10, apply("log", apply("log", N))), N) is True


def test_an_iteration_has_an_attractor_only_where_it_contracts():
    assert number(attractor((X + 2 / X) / 2, X, constant(-5)).point) == pytest.approx(-(2**0.5))
    assert attractor(X - X**2, X, constant(Fraction(1, 2))) is None


@SEEDED
@given(st.lists(st.integers(-2, 2), min_size=4, max_size=4), st.integers(-1, 2))
def test_iterated_linear_maps_agree_with_their_closed_forms(entries, shift):
    matrix = sympy.Matrix([[*entries[:2], shift], [*entries[2:], 0], [0, 0, 1]])

    def state(k):
        return [int(entry) for entry in matrix**k * sympy.Matrix([1, 2, 1])]

    with Run().active():
        skipped, formulas = iterated(state)
        found = [number(formula(constant(7))) for formula in formulas]
    assert found == pytest.approx(state(skipped + 7), abs=1e-6)


def limits_along_naturals(node):
    [case] = along(N, node, limit)
    return {
        answer.direction * float("inf") if answer.direction else number(answer.value)
        for answer in case.answer.answers
    }, bool(case.answer.failure)


def test_spikes_at_squares_are_followed_on_and_off_them():
    def spike(index):
        return apply("if", is_square(index + 1), 1, 0)

    index = variable("#k", "int")
    count = loop("sum", index, spike(index), constant(0), N)
    assert limits_along_naturals(spike(N) - 2 * spike(N + 1)) == ({0, 1, -2}, False)
    assert limits_along_naturals(count / apply("sqrt", N)) == ({1}, False)
    [case] = sums(N, spike(N) / (N + 1))
    assert number(case.answer.value, case.enclosures) == pytest.approx(float(mpmath.zeta(2)))
    assert sums(N, spike(N) / apply("sqrt", N + 1))[0].answer.converges is False


def test_whole_numbers_come_near_every_phase_of_a_slow_wave_only():
    def wave(index):
        return apply("sin", apply("sqrt", index))

    assert limits_along_naturals(wave(N)) == ({0, 1, -1}, True)
    assert limits_along_naturals(wave(N + 1) - wave(N)) == ({0}, False)
    # Near a phase is not at it: the miss is as large as one step.
    assert limits_along_naturals(N * wave(N) ** 2) == ({float("inf")}, True)
    assert limits_along_naturals(apply("sin", N)) == (set(), True)
    assert sums(N, wave(N) / (N + 1))[0].answer.converges is None
