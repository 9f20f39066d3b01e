"""Every record against itself, and its value against Mathlib's definition written out in mpmath."""

import itertools
import math
from fractions import Fraction
from itertools import pairwise, product

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb
from formulas import number

from lemmalab.statements.core.arithmetic import term_of
from lemmalab.statements.core.sorts import NAT, REAL
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.statements.mathlib.spellings import LIBRARY_SPELLINGS
from lemmalab.statements.syntax.latex import latex
from lemmalab.statements.syntax.lowering import lower
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls, ball_of
from lemmalab.witnesses.symbolic.arithmetics.floats import ROUNDING, Floats, Value
from lemmalab.witnesses.symbolic.arithmetics.intervals import Intervals, span
from lemmalab.witnesses.symbolic.arithmetics.quantities import exact_form, quantity_of, truth_of
from lemmalab.witnesses.symbolic.nodes import apply, constant, variable
from lemmalab.witnesses.symbolic.printing import text_of
from lemmalab.witnesses.symbolic.records import library_records, record_of
from lemmalab.witnesses.symbolic.smt import ask
from lemmalab.witnesses.symbolic.translation import KINDS, instantiated, node_of, node_operation, nodes_at

pytestmark = pytest.mark.usefixtures("many_bits")

_SIZES = [Fraction(text) for text in ["1/1000", "1/3", "1/2", "9/10", "1", "7/5", "3/2", "2", "13/4", "30"]]
REALS = sorted([Fraction(0), *_SIZES, *(-size for size in _SIZES)])
WHOLES = [Fraction(n) for n in (-12, -1, 0, 1, 2, 5, 18)]
X = variable("x")


def _over(a, b):
    return a / b if b else 0


def _log(x):
    return mpmath.log(abs(x)) if x else 0


def _sqrt(x):
    return mpmath.sqrt(max(x, 0))


def _arcsin(x):
    return mpmath.asin(min(max(x, -1), 1))


def _is_pole(x):
    return x <= 0 and x == int(x)


def _never(*_):
    return False


# For each notion: its value, and where that is a junk value.
MATHLIB = {
    **{getattr(fn, name): (getattr(mpmath, name), _never) for name in ["exp", "sin", "cos", "tan", "atan"]},
    **{getattr(fn, name): (getattr(mpmath, name), _never) for name in ["sinh", "cosh", "tanh", "asinh"]},
    fn.log: (_log, lambda x: x <= 0),
    fn.sqrt: (_sqrt, lambda x: x < 0),
    fn.logb: (lambda base, x: _over(_log(x), _log(base)), lambda base, x: min(base, x) <= 0 or base == 1),
    fn.cot: (lambda x: _over(mpmath.cos(x), mpmath.sin(x)), lambda x: x == 0),
    fn.asin: (_arcsin, lambda x: abs(x) > 1),
    fn.acos: (lambda x: mpmath.pi / 2 - _arcsin(x), lambda x: abs(x) > 1),
    fn.acosh: (lambda x: _log(x + _sqrt(x**2 - 1)), lambda x: x < 1),
    fn.atanh: (lambda x: mpmath.atanh(x) if abs(x) < 1 else 0, lambda x: abs(x) >= 1),
    fn.sinc: (mpmath.sinc, _never),
    fn.sigmoid: (mpmath.sigmoid, _never),
    fn.neg_mul_log: (lambda x: -x * _log(x), lambda x: x < 0),
    fn.binary_entropy: (lambda p: -p * _log(p) - (1 - p) * _log(1 - p), lambda p: not 0 <= p <= 1),
    fn.erf: (mpmath.erf, _never),
    fn.Gamma: (lambda x: 0 if _is_pole(x) else mpmath.gamma(x), _is_pole),
    fn.digamma: (lambda x: 0 if _is_pole(x) else mpmath.digamma(x), _is_pole),
    fn.ceiling: (mpmath.ceil, _never),
    fn.fract: (mpmath.frac, _never),
    fn.nearest: (lambda x: mpmath.floor(x) if 2 * mpmath.frac(x) < 1 else mpmath.ceil(x), _never),
    fn.factorial: (mpmath.factorial, _never),
    fn.binomial: (mpmath.binomial, _never),
    fn.gcd: (lambda a, b: math.gcd(int(a), int(b)), _never),
}


def every_record(*fields):
    """Those that have one of the fields, if any is named."""
    records = [r for r in library_records() if not fields or any(getattr(r, name) for name in fields)]
    return pytest.mark.parametrize("record", records, ids=lambda record: record.notion.name)


def points_of(record):
    sorts = [parameter.sort for parameter in record.notion.parameters]
    pools = (REALS if sort == REAL else [n for n in WHOLES if n >= 0 or sort != NAT] for sort in sorts)
    return list(product(*pools))[:: 1 if len(sorts) == 1 else 5]


def call_of(record):
    unknowns = [variable(parameter.name, KINDS[parameter.sort]) for parameter in record.notion.parameters]
    return node_operation(record.notion)(*unknowns), unknowns


def exactly(record, *point):
    return exact_form(record)(*map(Quantity.of, point))


def test_every_function_of_a_formula_has_a_record_or_is_an_operation_of_nodes():
    assert {notion for notion in LIBRARY_SPELLINGS if record_of(notion) is None} == {fn.floor, fn.sign}


def test_lean_constants_are_read_as_these_functions_but_a_users_own_erf_is_not():
    assert [readings_of(name)[0].notion for name in ("Real.Gamma", "round")] == [fn.Gamma, fn.nearest]
    assert not readings_of("erf") and not readings_of("digamma")


@every_record()
def test_its_value_and_its_junk_values_are_mathlibs(record):
    value, is_junk = MATHLIB[record.notion]
    for point in points_of(record):
        with mpmath.workdps(70):
            truth = arb(mpmath.nstr(mpmath.mpf(value(*map(number, point))), 70))
        found = exactly(record, *point)
        assert abs(found.ball - truth) < 1e-50 * (1 + abs(truth)), point
        assert bool(found.origin.junk) == is_junk(*point), point


@every_record()
def test_balls_floats_folding_and_quantities_give_that_value(record):
    node, unknowns = call_of(record)
    for point in points_of(record):
        truth, at = exactly(record, *point), dict(zip(unknowns, point, strict=True))
        balls = Balls({x: ball_of(value) for x, value in at.items()})
        assert abs(balls.value(node) - truth.ball) < 1e-50 * (1 + abs(truth.ball)), point
        found = quantity_of(node, {x.name: Quantity.of(value) for x, value in at.items()})
        folded = quantity_of(node_operation(record.notion)(*map(constant, point)), {})
        assert found.ball.overlaps(truth.ball) and folded.ball.overlaps(truth.ball), point
        rounding = {x: 0 if x.whole else ROUNDING * abs(value) for x, value in at.items()}
        floats = Floats({x: Value(np.array([float(at[x])]), np.array([rounding[x] + 0.0])) for x in at}, 1)
        with np.errstate(all="ignore"):
            value, error = (float(np.ravel(part)[0]) for part in floats.value(node))
        assert abs(value - float(truth)) <= 2 * error < 1e-6 * (1 + abs(value)), point
        if truth.origin.junk:
            assert balls.junk and floats.junk[0] and found.origin.junk and folded.origin.junk, point


@every_record()
def test_an_interval_holds_its_value_and_so_do_its_bounds(record):
    node, unknowns = call_of(record)
    reaches = [0, Fraction(1, 20), 2, None]
    for point in points_of(record):
        truth = exactly(record, *point).ball
        for below, above in product(reaches, reaches):
            ends = [
                (None if below is None else x - below, None if above is None else x + above) for x in point
            ]
            low, high = Intervals({x: span(*pair) for x, pair in zip(unknowns, ends, strict=True)}).value(
                node
            )
            assert low <= high and not truth < low and not truth > high, (point, below, above)
        for end, side in zip(record.bounds, (1, -1), strict=True):
            assert end is None or not side * (truth - quantity_of(node_of(term_of(end)), {}).ball) < 0


@every_record("derivative", "formula")
def test_its_derivative_is_right_wherever_it_is_called_smooth(record):
    node, unknowns = call_of(record)
    step, name = Fraction(1, 10**20), unknowns[-1].name
    for *others, x in points_of(record):
        at = dict(zip(unknowns, (*others, x), strict=True))
        if Intervals({unknown: span(value, value) for unknown, value in at.items()}).is_smooth(node, name):
            quotient = (exactly(record, *others, x + step) - exactly(record, *others, x - step)) / (2 * step)
            slope = quantity_of(derivative(node, name), {u.name: Quantity.of(v) for u, v in at.items()})
            assert abs(slope.ball - quotient.ball) < 1e-20 * (1 + abs(slope.ball)), x
        else:
            assert not record.is_smooth_everywhere


@every_record("inverse")
def test_its_inverse_and_period_lead_back_to_the_argument(record):
    for x in (x for x in REALS if not exactly(record, x).origin.junk):
        values = {"x": exactly(record, x)}
        misses = [quantity_of(root, values).ball - ball_of(x) for root in nodes_at(record, "inverse", X)]
        if record.period is not None:
            period = quantity_of(node_of(record.period), {})
            assert exact_form(record)(period + x).ball.overlaps(values["x"].ball)
            misses = [(miss / period.ball).sin_pi() for miss in misses]
        assert any(abs(miss) < 1e-30 for miss in misses), x


@every_record("increasing", "decreasing")
def test_it_is_strictly_monotone_where_it_says(record):
    for sign, (low, high) in record.stretches:
        inside = [x for x in REALS if (low is None or low < x) and (high is None or x < high)]
        inside += [
            end + side * Fraction(n, 10**13) for end, side in ((low, 1), (high, -1)) if end for n in (1, 2)
        ]
        for x, later in pairwise(sorted(inside)):
            assert (exactly(record, later) - exactly(record, x)).sign() == sign, x


@every_record("facts")
def test_its_facts_hold(record):
    unknowns = [variable("y"), *call_of(record)[1]]
    for point in points_of(record):
        values = [exactly(record, *point), *map(Quantity.of, point)]
        named = {unknown.name: value for unknown, value in zip(unknowns, values, strict=True)}
        assert all(truth_of(fact, named).holds for fact in nodes_at(record, "facts", *unknowns)), point


@every_record("chords")
def test_its_chords_hold(record):
    unknowns = [variable(name) for name in "yxvu"]
    for x, u in itertools.permutations(REALS, 2):
        values = [exactly(record, x), Quantity.of(x), exactly(record, u), Quantity.of(u)]
        named = dict(zip("yxvu", values, strict=True))
        assert all(truth_of(fact, named).holds for fact in instantiated(record.chords, *unknowns)), (x, u)


@every_record("identities", "undoes", "for_large", "junk_zeros")
def test_its_relations_to_other_functions_hold(record):
    for x in REALS:
        value = exactly(record, x)
        for other, identity in record.identities.items():
            [equation] = instantiated(identity, X, variable("y"))
            assert quantity_of(equation.gap, {"x": value, "y": exactly(record_of(other), x)}).ball.contains(0)
        if record.undoes is not None:
            assert exact_form(record)(exactly(record_of(record.undoes), x)).ball.overlaps(ball_of(x))
        if record.for_large is not None and x > 0:
            [form] = nodes_at(record, "for_large", X)
            assert quantity_of(form, {"x": Quantity.of(x)}).ball.overlaps(value.ball)
            assert (value + exactly(record, -x)).ball.contains(0)
    assert all(exactly(record, x).sign() == 0 and exactly(record, x).origin.junk for x in record.junk_zeros)


@every_record()
def test_the_solver_allows_its_true_values_at_two_points(record):
    points = points_of(record)
    for pair in zip(points[::4], points[::-3], strict=False):
        claims = []
        for side, point in enumerate(pair):
            unknowns = [variable(f"{x.name}{side}", x.kind) for x in call_of(record)[1]]
            nearby = exactly(record, *point).fraction.limit_denominator(10**12)
            gap = apply("abs", node_operation(record.notion)(*unknowns) - nearby)
            claims += [apply("eq", x, value) for x, value in zip(unknowns, point, strict=True)]
            claims.append(apply("le", gap, Fraction(1, 10**9)))
        assert not ask(claims, 20_000).is_impossible, pair


@every_record()
def test_it_reads_prints_and_lowers_under_its_names(record):
    parameters = {parameter.name: parameter for parameter in record.notion.parameters}
    term, node = record.notion(*parameters.values()), call_of(record)[0]
    assert all(
        parse(f"{name}({', '.join(parameters)})", parameters) == term for name in record.spelling.names
    )
    assert node_of(parse(text_of(node), parameters)) is node
    assert "#" not in latex(term)
    for point in points_of(record) if record.notion is not fn.gcd else ():
        truth = exactly(record, *point)
        # sympy has no value for 0·log 0, which is met at 0 and at 1.
        if not truth.origin.junk and not {0, 1} & set(point):
            lowered = lower(term, dict(zip(parameters, map(sympy.Rational, point), strict=True)))
            assert float(lowered) == pytest.approx(float(truth), rel=1e-12), point
