"""Each arithmetic, exact or screening, against an independent reference in mpmath."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from formulas import DIGITS, formulas, fractions, number, reference
from hypothesis import assume, given, settings, strategies as st

from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.digits import value_and_error
from lemmalab.witnesses.numbers.effort import Effort, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls, ball_of
from lemmalab.witnesses.symbolic.arithmetics.floats import ROUNDING, Floats, Value
from lemmalab.witnesses.symbolic.arithmetics.intervals import Intervals, span
from lemmalab.witnesses.symbolic.nodes import apply, constant, variable
from lemmalab.witnesses.symbolic.printing import text_of
from lemmalab.witnesses.symbolic.smt import ask
from lemmalab.witnesses.symbolic.translation import node_of

points = st.fixed_dictionaries({"x": fractions, "y": fractions})
reaches = st.sampled_from([0, Fraction(1, 100), Fraction(1, 2), 3, None])
quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def exactly(text, point):
    """The evaluator's value, which is the one that confirms counterexamples."""
    values = {name: Quantity.of(value) for name, value in point.items()}
    try:
        with ctx.workprec(256):
            return Scope(Witness(), Effort()).binding(values).value(parse(text))
    except Undecided:
        assume(False)


def around(value):
    assume(value is not None)
    centre = arb(mpmath.nstr(value, DIGITS))
    return centre + arb(0, 1e-35) * (1 + abs(centre))


@quick
@given(formulas(), points)
def test_the_evaluator_encloses_the_true_value_and_so_does_its_print(formula, point):
    with ctx.workprec(256):
        truth, found = around(reference(formula, point)), exactly(formula.text, point)
        value, error = value_and_error(found)
        assert found.ball.overlaps(truth)
        assert arb(value, error).overlaps(truth)


@quick
@given(formulas(leaves=4), formulas(leaves=4), points)
def test_a_sign_that_the_evaluator_gives_is_the_true_one(first, second, point):
    values = reference(first, point), reference(second, point)
    assume(None not in values)
    with ctx.workprec(256), mpmath.workdps(DIGITS):
        gap, sign = values[0] - values[1], exactly(f"{first.text} - {second.text}", point).sign()
        assert abs(gap) < 1e-50 or sign == mpmath.sign(gap)


@quick
@given(formulas(leaves=4), points, st.sampled_from([60, 400, 6000]))
def test_a_difference_beyond_every_precision_is_never_taken_for_a_tie(formula, point, digits):
    with ctx.workprec(256):
        value = exactly(formula.text, point)
        assert (exactly(f"{formula.text} + sin(10**(-{digits}))", point) - value).sign() in (1, None)


@quick
@given(formulas(), points)
def test_balls_floats_and_printed_nodes_agree_with_the_evaluator(formula, point):
    node = node_of(parse(formula.text))
    with ctx.workprec(256), np.errstate(all="ignore"):
        truth = exactly(formula.text, point).ball
        assume(abs(truth) < 1e100)
        balls = Balls({variable(name): ball_of(value) for name, value in point.items()})
        assert balls.value(node).overlaps(truth) or balls.tied
        assert exactly(text_of(node), point).ball.overlaps(truth)
        columns = {variable(name): np.array([float(value)]) for name, value in point.items()}
        floats = Floats({name: Value(column, ROUNDING * abs(column)) for name, column in columns.items()}, 1)
        value, error = (float(np.ravel(part)[0]) for part in floats.value(node))
        assert floats.shaky[0] or not abs(value - float(truth)) > 4 * error + 1e-14 * abs(value)


@quick
@given(formulas(), points, reaches, reaches)
def test_an_interval_holds_the_value_at_each_point_of_its_box(formula, point, below, above):
    box = {
        variable(name): span(None if below is None else at - below, None if above is None else at + above)
        for name, at in point.items()
    }
    low, high = Intervals(box).value(node_of(parse(formula.text)))
    with ctx.workprec(256):
        truth = exactly(formula.text, point).ball
        assert low <= high
        assert not truth < low and not truth > high


@quick
@given(formulas(), points)
def test_a_derivative_is_right_wherever_the_formula_is_called_smooth(formula, point):
    node, step = node_of(parse(formula.text)), Fraction(1, 10**30)
    ends = [reference(formula, point | {"x": point["x"] + shift}) for shift in (-step, step)]
    assume(None not in ends)
    if Intervals({variable(name): span(at, at) for name, at in point.items()}).is_smooth(node, "x"):
        with mpmath.workdps(DIGITS):
            quotient = float((ends[1] - ends[0]) / number(2 * step))
        assert np.isclose(float(exactly(text_of(derivative(node, "x")), point)), quotient, rtol=1e-9)


@settings(quick, max_examples=60)
@given(formulas(), points)
def test_the_facts_given_to_the_solver_allow_the_true_value(formula, point):
    node, value = node_of(parse(formula.text)), exactly(formula.text, point)
    assume(abs(value.ball) < 1e20)
    nearby = value.fraction.limit_denominator(10**12)
    pinned = [apply("eq", variable(name), constant(at)) for name, at in point.items()]
    close = apply("le", apply("abs", node - nearby), Fraction(1, 10**9))
    assert not ask([*pinned, close], 20_000).is_impossible


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("floor(5 + exp(-x))", 5),
        ("ceiling(tanh(x))", 1),
        ("floor(tanh(-x))", -1),
        ("sign(tanh(x) - tanh(2*x))", -1),
    ],
)
def test_a_part_far_below_the_precision_still_decides_a_floor_or_a_sign(text, value):
    assert int(exactly(text, {"x": 10**30})) == value


@settings(quick, max_examples=60)
@given(formulas(), fractions, st.integers(-300, 300), st.sampled_from(["Sum", "Product"]))
def test_the_bounds_on_a_long_loop_hold_its_value(formula, y, low, loop):
    node = node_of(parse(f"{loop}({formula.text}, (x, {low}, {low + 420}))"))
    with ctx.workprec(128):
        point = {variable("y"): ball_of(y)}
        added, bounded = Balls(point), Balls(point, terms=400, splits=10)
        assert bounded.value(node).overlaps(added.value(node)) or added.tied


def test_an_endless_sum_is_bounded_closely():
    total = exactly("Sum(1/k**2, (k, 1, 10**30))", {}).ball
    assert total.contains(arb.pi() ** 2 / 6) and total.rad() < 1e-7
