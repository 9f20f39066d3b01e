"""The records of Mathlib's real functions. `symbolic/records.py` says what each field claims.

A function that `statements/mathlib/functions.py` declares as a formula in others needs no entry here.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import scipy
from flint import arb

from lemmalab.statements.core.arithmetic import Eq, Min, Ne
from lemmalab.statements.core.logic import And, Iff, Implies, Or
from lemmalab.statements.core.terms import Notion, Term
from lemmalab.statements.mathlib import functions as fn
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.arithmetics import intervals
from lemmalab.witnesses.symbolic.arithmetics.balls import NAN, Balls
from lemmalab.witnesses.symbolic.arithmetics.floats import (
    UNDERFLOW,
    Floats,
    Value,
    by_differences,
    with_rounding,
)
from lemmalab.witnesses.symbolic.arithmetics.intervals import INF
from lemmalab.witnesses.symbolic.arithmetics.quantities import from_ball
from lemmalab.witnesses.symbolic.nodes import rational_power
from lemmalab.witnesses.symbolic.records import ScalarFunction, by_body

_ZERO_AT_ZERO, _ONE_AT_ZERO = {0: 0}.get, {0: 1}.get
_RIGHT_ANGLE = math.nextafter(math.pi / 2, INF)
_MAX_EXACT_GAMMA = 1000
"""Γ at a larger whole number is a ball, not a factorial written out."""
_BESIDE_LEAST_GAMMA = Fraction("1.4616321449"), Fraction("1.4616321450")
"""Γ falls until a point between these two, and then rises."""


def _below_tangent(x: Term, y: Term) -> list[Term]:
    """y has the sign of x and is smaller, as tanh x is."""
    return [Implies(x > 0, And(0 < y, y < x)), Implies(x < 0, And(x < y, y < 0)), Iff(Eq(x, 0), Eq(y, 0))]


def _exp_in_floats(_: Floats, x: Value) -> Value:
    value = np.exp(x.value)
    return with_rounding(value, value * x.error * (1 + x.error) + UNDERFLOW)


def _log_in_balls(balls: Balls, x: arb) -> arb:
    sign = balls.sign_of(x)
    return x.log() if sign in (1, None) else balls.as_junk((-x).log() if sign else arb(0))


def _log_in_floats(floats: Floats, x: Value) -> Value:
    zero, size = floats.is_zero(x), abs(x.value)
    floats.junk |= zero | (x.value < 0)
    return floats.patched(with_rounding(np.log(size), x.error / (size - x.error)), zero)


def _sqrt_in_balls(balls: Balls, x: arb) -> arb:
    sign = balls.sign_of(x)
    return x.sqrt() if sign in (1, None) else balls.as_junk(arb(0)) if sign else arb(0)


def _sqrt_in_floats(floats: Floats, x: Value) -> Value:
    zero, value, negative = floats.is_zero(x), np.sqrt(abs(x.value)), x.value < -x.error
    floats.junk |= negative
    return floats.patched(with_rounding(value, x.error / value), zero | negative)


def _asin_in_balls(balls: Balls, x: arb) -> arb:
    excess = balls.sign_of(abs(x) - 1)
    if excess is None or excess < 0:
        return x.asin()
    end = arb.pi() / 2 * x.sgn()
    return balls.as_junk(end) if excess else end


def _asin_in_floats(floats: Floats, x: Value) -> Value:
    floats.junk |= abs(x.value) > 1 + x.error
    room = np.sqrt(np.maximum(abs(1 - x.value**2), x.error + UNDERFLOW))
    return with_rounding(np.arcsin(np.clip(x.value, -1, 1)), 2 * x.error / room)


def _with_gamma_poles(
    notion: Notion, ball: Callable[[arb], arb], floats: Callable[[Any], Any], **fields: Any
) -> ScalarFunction:
    """A function with poles at 0, −1, −2, …, where Mathlib gives it the value 0."""
    record = partial(ScalarFunction, notion, ball=ball, floats=floats, junk_zeros=(0, -1), **fields)

    def exact(x: Quantity) -> Quantity:
        side = 1 if x.ball > 0 else (x - min(round(x.fraction), 0)).sign()
        if side is None:
            raise Undecided(f"cannot tell whether {x!r} is a pole of {notion}")
        if side == 0:
            return elementary.depending(Quantity.of(0), x).as_junk(f"{notion} is 0 at its poles")
        return from_ball(whole_record)(x)

    def in_balls(balls: Balls, x: arb) -> arb:
        side = 1 if x > 0 else balls.sign_of(x - (x.mid() + 0.5).floor().min(arb(0)))
        return NAN if side is None else ball(x) if side else balls.as_junk(arb(0))

    def in_floats(batch: Floats, x: Value) -> Value:
        pole = batch.is_zero(Value(x.value - np.minimum(np.rint(x.value), 0), x.error))
        batch.junk |= pole
        return batch.patched(by_differences(floats, x), pole)

    whole_record = record(
        exact=exact, in_balls=in_balls, in_floats=in_floats, breaks=lambda x: [x - Min(fn.nearest(x), 0)]
    )
    return whole_record


def _rational_gamma(x: Fraction) -> int | None:
    return math.factorial(int(x) - 1) if x.denominator == 1 and 0 < x <= _MAX_EXACT_GAMMA else None


def _neg_mul_log(x: Quantity) -> Quantity:
    """Its 0 at 0 is its limit there, and so no junk value."""
    return x if x.sign() == 0 else -x * elementary.log(x)


RECORDS = (
    ScalarFunction(
        fn.exp,
        exact=elementary.exp,
        rational=_ONE_AT_ZERO,
        ball=arb.exp,
        floats=np.exp,
        in_floats=_exp_in_floats,
        derivative=fn.exp,
        inverse=lambda y: [fn.log(y)],
        increasing=True,
        bounds=(0, None),
        facts=lambda y, x: [
            y > 0,
            Implies(Eq(x, 0), Eq(y, 1)),
            Or(Eq(x, 0), And(y > 1 + x, y * (1 - x) < 1)),
        ],
    ),
    ScalarFunction(
        fn.log,
        exact=elementary.log,
        rational={1: 0}.get,
        in_balls=_log_in_balls,
        floats=np.log,
        in_floats=_log_in_floats,
        in_intervals=intervals.log_of_size,
        derivative=lambda x: 1 / x,
        breaks=lambda x: [x],
        inverse=lambda y: [fn.exp(y), -fn.exp(y)],
        junk_zeros=(0,),
        undoes=fn.exp,
        increasing=(0, None),
        facts=lambda y, x: [
            Implies(Or(Eq(x, 0), Eq(x, 1)), Eq(y, 0)),
            Implies(And(x > 0, Ne(x, 1)), And(y < x - 1, x * y > x - 1)),
        ],
        chords=lambda y, x, v, u: [
            Implies(And(x > 0, u > 0), And(u * (y - v) <= x - u, x - u <= x * (y - v)))
        ],
    ),
    ScalarFunction(
        fn.sqrt,
        exact=elementary.sqrt,
        rational=lambda x: rational_power(x, Fraction(1, 2)),
        in_balls=_sqrt_in_balls,
        in_floats=_sqrt_in_floats,
        in_intervals=lambda x: intervals.increasing(arb.sqrt, 0.0)(intervals.clamped(x, 0.0, INF)),
        derivative=lambda x: 1 / (2 * fn.sqrt(x)),
        breaks=lambda x: [x],
        inverse=lambda y: [y**2],
        junk_zeros=(-1,),
        bounds=(0, None),
        facts=lambda y, x: [y >= 0, Implies(x >= 0, Eq(y * y, x)), Implies(x < 0, Eq(y, 0))],
        facts_define=True,
        is_cheap=True,
    ),
    ScalarFunction(
        fn.sin,
        exact=elementary.sin,
        rational=_ZERO_AT_ZERO,
        ball=arb.sin,
        floats=np.sin,
        steepness=lambda x, y: 1,
        in_intervals=intervals.wave(arb.sin, arb.cos),
        derivative=fn.cos,
        inverse=lambda y: [fn.asin(y), fn.pi - fn.asin(y)],
        period=2 * fn.pi,
        bounds=(-1, 1),
        facts=lambda y, x: [-1 <= y, y <= 1, Implies(Eq(x, 0), Eq(y, 0)), Or(Eq(x, 0), abs(y) < abs(x))],
    ),
    ScalarFunction(
        fn.cos,
        exact=elementary.cos,
        rational=_ONE_AT_ZERO,
        ball=arb.cos,
        floats=np.cos,
        steepness=lambda x, y: 1,
        in_intervals=intervals.wave(arb.cos, lambda x: -x.sin()),
        derivative=lambda x: -fn.sin(x),
        inverse=lambda y: [fn.acos(y), -fn.acos(y)],
        period=2 * fn.pi,
        bounds=(-1, 1),
        facts=lambda y, x: [-1 <= y, y <= 1, 2 * y >= 2 - x * x],
        identities={fn.sin: lambda cosine, sine: Eq(cosine * cosine + sine * sine, 1)},
    ),
    ScalarFunction(
        fn.sinh,
        exact=elementary.sinh,
        rational=_ZERO_AT_ZERO,
        ball=arb.sinh,
        floats=np.sinh,
        steepness=lambda x, y: abs(y) + 1,
        derivative=fn.cosh,
        inverse=lambda y: [fn.asinh(y)],
        increasing=True,
        facts=lambda y, x: _below_tangent(y, x),
    ),
    ScalarFunction(
        fn.cosh,
        exact=elementary.cosh,
        rational=_ONE_AT_ZERO,
        ball=arb.cosh,
        floats=np.cosh,
        steepness=lambda x, y: y,
        in_intervals=lambda x: intervals.increasing(arb.cosh, 1.0)(intervals.absolute(x)),
        derivative=fn.sinh,
        inverse=lambda y: [fn.acosh(y), -fn.acosh(y)],
        bounds=(1, None),
        facts=lambda y, x: [2 * y >= 2 + x * x],
        identities={fn.sinh: lambda cosh, sinh: Eq(cosh * cosh - sinh * sinh, 1)},
    ),
    ScalarFunction(
        fn.tanh,
        exact=elementary.tanh,
        rational=_ZERO_AT_ZERO,
        ball=arb.tanh,
        floats=np.tanh,
        steepness=lambda x, y: 1 - y * y,
        derivative=lambda x: 1 - fn.tanh(x) ** 2,
        inverse=lambda y: [fn.log((1 + y) / (1 - y)) / 2],
        increasing=True,
        bounds=(-1, 1),
        facts=lambda y, x: [-1 < y, y < 1, *_below_tangent(x, y)],
        for_large=lambda x: 1 - 2 * fn.exp(-2 * x) / (1 + fn.exp(-2 * x)),
    ),
    ScalarFunction(
        fn.asin,
        exact=elementary.asin,
        rational=_ZERO_AT_ZERO,
        in_balls=_asin_in_balls,
        floats=np.arcsin,
        in_floats=_asin_in_floats,
        in_intervals=lambda x: intervals.increasing(arb.asin, -_RIGHT_ANGLE, _RIGHT_ANGLE)(
            intervals.clamped(x, -1.0, 1.0)
        ),
        derivative=lambda x: 1 / fn.sqrt(1 - x**2),
        breaks=lambda x: [x - 1, x + 1],
        inverse=lambda y: [fn.sin(y)],
        bounds=(-fn.pi / 2, fn.pi / 2),
        c_name="asin",
    ),
    ScalarFunction(
        fn.atan,
        exact=elementary.atan,
        rational=_ZERO_AT_ZERO,
        ball=arb.atan,
        floats=np.arctan,
        steepness=lambda x, y: 1 / (1 + x * x),
        derivative=lambda x: 1 / (1 + x**2),
        inverse=lambda y: [fn.tan(y)],
        increasing=True,
        bounds=(-fn.pi / 2, fn.pi / 2),
        facts=lambda y, x: _below_tangent(x, y),
        for_large=lambda x: fn.pi / 2 - fn.atan(1 / x),
        c_name="atan",
    ),
    ScalarFunction(
        fn.asinh,
        exact=elementary.asinh,
        rational=_ZERO_AT_ZERO,
        ball=arb.asinh,
        floats=np.arcsinh,
        steepness=lambda x, y: 1 / np.hypot(1, x),
        derivative=lambda x: 1 / fn.sqrt(1 + x**2),
        inverse=lambda y: [fn.sinh(y)],
        increasing=True,
        facts=lambda y, x: _below_tangent(x, y),
        for_large=lambda x: fn.log(x + fn.sqrt(x**2 + 1)),
        c_name="asinh",
    ),
    ScalarFunction(
        fn.erf,
        exact=elementary.erf,
        rational=_ZERO_AT_ZERO,
        ball=arb.erf,
        # scipy loads `special` when it is first asked for, which most searches never do.
        floats=lambda x: scipy.special.erf(x),
        derivative=lambda x: 2 / fn.sqrt(fn.pi) * fn.exp(-(x**2)),
        increasing=True,
        bounds=(-1, 1),
        # Its steepest slope is 2/√π, which is just under 8/7.
        facts=lambda y, x: [-1 < y, y < 1, *_below_tangent(8 * x, 7 * y)],
        c_name="erf",
    ),
    _with_gamma_poles(
        fn.Gamma,
        arb.gamma,
        lambda x: scipy.special.gamma(x),
        rational=_rational_gamma,
        derivative=lambda x: fn.Gamma(x) * fn.digamma(x),
        decreasing=(0, _BESIDE_LEAST_GAMMA[0]),
        increasing=(_BESIDE_LEAST_GAMMA[1], None),
        # Its least value on the positive numbers is 0.885603…
        facts=lambda y, x: [Implies(x > 0, And(10_000 * y > 8856, 10_000 * x * y > 8856))],
        c_name="tgamma",
    ),
    _with_gamma_poles(fn.digamma, arb.digamma, lambda x: scipy.special.digamma(x), increasing=(0, None)),
    by_body(fn.tan, exact=elementary.tan, floats=np.tan),
    by_body(fn.acos, exact=elementary.acos, floats=np.arccos, c_name="acos"),
    by_body(fn.logb, exact=elementary.logb),
    by_body(fn.ceiling, exact=elementary.ceiling, floats=np.ceil),
    by_body(fn.neg_mul_log, exact=_neg_mul_log),
    by_body(fn.binary_entropy, exact=lambda p: _neg_mul_log(p) + _neg_mul_log(1 - p)),
)
