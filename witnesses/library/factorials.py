"""The records of the functions of whole numbers: the factorial, binomial coefficients and the gcd."""

import math
from functools import cache
from typing import Any

import numpy as np
from flint import arb, fmpz

from lemmalab.statements.mathlib import functions as fn
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.arithmetics.balls import NAN, whole_number
from lemmalab.witnesses.symbolic.arithmetics.floats import ROUNDING, Floats, Value, with_rounding
from lemmalab.witnesses.symbolic.arithmetics.intervals import INF, Interval
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.records import ScalarFunction

_LARGEST_IN_FLOATS = 170
"""171! overflows."""
_MAX_EXACT = 3000
"""Beyond it, Arb's Γ is quicker than the whole number."""
_FEW_FACTORS = 20
"""Up to this many, a product loses fewer digits than a quotient of factorials."""


def _ball_factorial(n: arb) -> arb:
    is_small = n.is_integer() and 0 <= n < _MAX_EXACT
    return +arb(fmpz.fac_ui(int(n.unique_fmpz()))) if is_small else (n + 1).gamma()


def _ball_binomial(total: arb, chosen: arb) -> arb:
    if chosen > total:
        return arb(0)
    if total.is_integer() and chosen.is_integer() and 0 <= chosen <= total:
        if total < _MAX_EXACT:
            return +arb(fmpz.bin_uiui(int(total.unique_fmpz()), int(chosen.unique_fmpz())))
        if chosen < _FEW_FACTORS:
            return (total - chosen + 1).rising(chosen) / _ball_factorial(chosen)
    return _ball_factorial(total) / (_ball_factorial(chosen) * _ball_factorial(total - chosen))


def _ball_gcd(first: arb, second: arb) -> arb:
    wholes = [whole_number(first), whole_number(second)]
    return NAN if None in wholes else arb(math.gcd(*filter(None, wholes)))


@cache
def _factorials() -> Array:
    return np.array([*(float(math.factorial(n)) for n in range(_LARGEST_IN_FLOATS + 1)), np.nan])


def _float_factorial(n: Array) -> Any:
    return _factorials()[np.where((n >= 0) & (n <= _LARGEST_IN_FLOATS), n, -1).astype(int)]


def _float_binomial(_: Floats, total: Value, chosen: Value) -> Value:
    above, below, rest = map(_float_factorial, (total.value, chosen.value, total.value - chosen.value))
    value = np.where(chosen.value > total.value, 0.0, above / below / rest)
    return Value(value, 4 * ROUNDING * value)


def _float_gcd(_: Floats, a: Value, b: Value) -> Value:
    known = (a.error + b.error == 0) & (abs(a.value) + abs(b.value) < 2**53)
    first, second = (np.where(known, n.value, 0).astype(np.int64) for n in (a, b))
    return Value(np.where(known, np.gcd(first, second), np.nan), 0.0)


def _exact_gcd(first: Quantity, second: Quantity) -> Quantity:
    return elementary.depending(Quantity.of(math.gcd(int(first), int(second))), first, second)


def _not_negative(*_: Interval) -> Interval:
    return Interval(0.0, INF)


RECORDS = (
    ScalarFunction(
        fn.factorial,
        exact=elementary.factorial,
        ball=_ball_factorial,
        in_floats=lambda _, n: with_rounding(_float_factorial(n.value), 0.0),
        in_intervals=_not_negative,
        facts=lambda y, n: [y >= 1, y >= n],
    ),
    ScalarFunction(
        fn.binomial,
        exact=elementary.binomial,
        ball=_ball_binomial,
        in_floats=_float_binomial,
        in_intervals=_not_negative,
    ),
    ScalarFunction(
        fn.gcd,
        exact=_exact_gcd,
        ball=_ball_gcd,
        in_floats=_float_gcd,
        in_intervals=_not_negative,
        is_cheap=True,
    ),
)
