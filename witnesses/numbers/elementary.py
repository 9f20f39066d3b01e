"""The elementary functions on quantities, total as Mathlib's are."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import sympy
from flint import arb, fmpq

from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.quantity import MAX_EXACT_BITS, Number, Quantity, derived, monotone

_ZERO = fmpq(0)
_MAX_EXACT_ROOT = 64
_MAX_WRITTEN_POWER = 400
_MAX_FLOOR_BITS = 16_000
_MAX_EXACT_FACTORIAL = 4000
_SATURATED = 10


def pi() -> Quantity:
    return derived(_ZERO, arb.pi(), pi, lambda: sympy.pi)


def _known_sign(value: Quantity, purpose: str) -> int:
    sign = value.sign()
    if sign is None:
        raise Undecided(f"cannot tell the sign of {value!r} in {purpose}")
    return sign


def depending(result: Quantity, *operands: Quantity) -> Quantity:
    """The result, marked with all that the operands depend on."""
    for operand in operands:
        result = result.using(operand.origin)
    return result


def _exactly(value: int | fmpq, *operands: Quantity) -> Quantity:
    return depending(Quantity.of(value), *operands)


def _is_large(number: sympy.Expr) -> bool:
    return any(max(abs(part.p), part.q) > _MAX_WRITTEN_POWER for part in number.atoms(sympy.Rational))


def _held(name: str, argument: sympy.Expr) -> Any:
    """sympy would write exp(n log 2) out as 2ⁿ, however large n is."""
    is_power = name in ("exp", "sinh", "cosh", "tanh") and argument.has(sympy.log) and _is_large(argument)
    return (sympy.Function(f"{name}_of", real=True) if is_power else getattr(sympy, name))(argument)


def _smooth(
    name: str, at_zero: int, *, increasing: bool, shortfall: Callable[[arb], arb] | None = None
) -> Callable[[Quantity], Quantity]:
    """A function that Arb and sympy both know by this name, defined on all of ℝ.

    An odd one that tends to 1 gives its `shortfall` from 1, which far out is kept apart from that 1.
    """
    on_ball = getattr(arb, name)

    def function(value: Quantity) -> Quantity:
        if value.is_exact and not value.rational:
            return _exactly(at_zero, value)
        if shortfall is not None and abs(value.ball) > _SATURATED:
            limit = 1 if value.ball > 0 else -1
            rest = -limit * monotone(shortfall, abs(value.ball))
            return derived(fmpq(limit), rest, function, partial(_held, name), value)
        rest = monotone(on_ball, value.ball) if increasing else on_ball(value.ball)
        return derived(_ZERO, rest, function, partial(_held, name), value)

    return function


exp = _smooth("exp", 1, increasing=True)
sinh = _smooth("sinh", 0, increasing=True)
tanh = _smooth("tanh", 0, increasing=True, shortfall=lambda x: 2 * (-2 * x).exp() / (1 + (-2 * x).exp()))
asinh = _smooth("asinh", 0, increasing=True)
atan = _smooth("atan", 0, increasing=True)
erf = _smooth("erf", 0, increasing=True, shortfall=arb.erfc)
cosh = _smooth("cosh", 1, increasing=False)
sin = _smooth("sin", 0, increasing=False)
cos = _smooth("cos", 1, increasing=False)


def tan(value: Quantity) -> Quantity:
    return sin(value) / cos(value)


def asin(value: Quantity) -> Quantity:
    gap = _known_sign(abs(value) - 1, "arcsin")
    if gap >= 0:
        end = (pi() / 2 * _known_sign(value, "arcsin")).using(value.origin)
        return end.as_junk("arcsin is constant outside [−1, 1]") if gap else end
    if value.sign() == 0:
        return _exactly(0, value)
    return derived(_ZERO, monotone(arb.asin, value.ball), asin, sympy.asin, value)


def acos(value: Quantity) -> Quantity:
    return pi() / 2 - asin(value)


def log(value: Quantity) -> Quantity:
    sign = _known_sign(value, "a logarithm")
    if sign == 0:
        return _exactly(0, value).as_junk("log 0 = 0")
    if sign < 0:
        return log(-value).as_junk("log x = log |x|")
    if value.is_exact and value.rational == 1:
        return _exactly(0, value)
    if abs(float(value) - 1) < 1e-3:
        return derived(_ZERO, monotone(arb.log1p, (value - 1).ball), log, sympy.log, value)
    return derived(_ZERO, monotone(arb.log, value.away_from_zero()), log, sympy.log, value)


def logb(base: Quantity, value: Quantity) -> Quantity:
    return log(value) / log(base)


def sqrt(value: Quantity) -> Quantity:
    sign = value.sign()
    if sign is not None and sign <= 0:
        zero = _exactly(0, value)
        return zero.as_junk("√x = 0 for x < 0") if sign else zero
    return _root_power(value, Quantity.of(fmpq(1, 2)))


def rpow(base: Quantity, exponent: Quantity) -> Quantity:
    """Mathlib's real power, which is exp(y log x) cos(πy) for x < 0."""
    if exponent.is_exact and exponent.rational.q == 1:
        return (base ** int(exponent)).using(exponent.origin)
    sign = base.sign()
    if sign == 0:
        direction = _known_sign(exponent, "a power of 0")
        result = _exactly(int(direction == 0), base, exponent)
        return result if direction > 0 else result.as_junk("x/0 = 0" if direction else "0⁰ = 1")
    if sign == -1:
        result = rpow(-base, exponent) * cos(pi() * exponent)
        return result.as_junk("a real power of a negative number")
    if sign is None and not (exponent.is_exact and exponent.rational == fmpq(1, 2)):
        if exponent.sign() != 1:
            raise Undecided(f"cannot tell the sign of {base!r} in a power")
        bound = Quantity(_ZERO, base.ball.abs_upper(), base.origin)
        return _root_power(bound, exponent) * Quantity(_ZERO, arb(0, 1))
    return _root_power(base, exponent)


def _root_power(base: Quantity, exponent: Quantity) -> Quantity:
    """The power of the positive part of the base; exact when the root is rational."""
    if base.is_infinite:
        return base if _known_sign(exponent, "a power of ∞") > 0 else _exactly(0, base, exponent)
    if base.is_exact and base.rational == 1:
        return _exactly(1, base, exponent)
    if base.is_exact and exponent.is_exact and exponent.rational.q <= _MAX_EXACT_ROOT:
        degree = int(exponent.rational.q)
        root = fmpq(base.rational.p.root(degree), base.rational.q.root(degree))
        if root**degree == base.rational:
            return _exactly(root, base, exponent) ** int(exponent.rational.p)
    ball = base.away_from_zero() if base.sign() else base.ball
    rest = monotone(lambda end: end**exponent.ball if end > 0 else arb(0), ball)
    # sympy would square the root of a negative number back to that number.
    symbolic = _symbolic_power if base.sign() else sympy.Function("power_of_positive_part", real=True)
    return derived(_ZERO, rest, _root_power, symbolic, base, exponent)


def _symbolic_power(base: sympy.Expr, exponent: sympy.Expr) -> Any:
    """sympy factors the base of a root and writes out whole powers, so large ones stay opaque."""
    heavy = any(max(abs(part.p), part.q).bit_length() > 400 for part in base.atoms(sympy.Rational))
    if heavy or _is_large(exponent):
        return sympy.exp(exponent * sympy.Function("logarithm", real=True)(base))
    return base**exponent


def floor(value: Quantity) -> Quantity:
    if value.is_exact:
        return _exactly(fmpq(value.rational.floor()), value)
    if not value.ball.abs_upper() < arb(2) ** _MAX_FLOOR_BITS:
        raise Undecided("the floor of a number this large is out of reach")
    if not value.ball.rad() < 0.25:
        mantissa, exponent = value.ball.abs_upper().man_exp()
        value = value.recomputed(int(mantissa.bit_length() + exponent) + 256)
    if not value.ball.rad() < 0.25:
        raise Undecided(f"cannot take the floor of {value!r}")
    nearest = 0 if abs(value.ball) < 0.5 else round(value.fraction)
    return _exactly(nearest - (_known_sign(value - nearest, "a floor") < 0), value)


def ceiling(value: Quantity) -> Quantity:
    return -floor(-value)


def sign(value: Quantity) -> Quantity:
    return _exactly(_known_sign(value, "sign"), value)


def maximum(first: Number, second: Number) -> Quantity:
    first, second = Quantity.of(first), Quantity.of(second)
    if first.is_infinite or second.is_infinite:
        return first if first.is_infinite else second
    order = (first - second).sign()
    if order is None:
        return derived(_ZERO, first.ball.max(second.ball), maximum, sympy.Max, first, second)
    return first.using(second.origin) if order >= 0 else second.using(first.origin)


def minimum(first: Number, second: Number) -> Quantity:
    first, second = Quantity.of(first), Quantity.of(second)
    if first.is_infinite or second.is_infinite:
        return second if first.is_infinite else first
    return -maximum(-first, -second)


def factorial(value: Quantity) -> Quantity:
    if int(value) <= _MAX_EXACT_FACTORIAL:
        return _exactly(math.factorial(int(value)), value)
    return derived(_ZERO, (value.ball + 1).gamma(), factorial, sympy.Function("factorial_of"), value)


def binomial(total: Quantity, chosen: Quantity) -> Quantity:
    if min(int(chosen), int(total - chosen)) * int(total).bit_length() <= MAX_EXACT_BITS:
        return _exactly(math.comb(int(total), int(chosen)), total, chosen)
    return factorial(total) / (factorial(chosen) * factorial(total - chosen))
