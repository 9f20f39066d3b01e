"""Real numbers that carry their error, their grade and what they depended on.

A quantity is an exact rational plus an optional Arb ball. The two parts stay apart under
addition, so that 1 + 1e-800 can be compared with 1 + 1e-700 at any precision. A closed form
also remembers how it was made: when its ball cannot tell its sign, it is recomputed with more
bits or handed to sympy, which is how ties such as γ = α/(2L²) with L = √5 are decided.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import sympy
from flint import arb, ctx, fmpq, fmpz

from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, limited_sympy
from lemmalab.witnesses.numbers.zero_test import is_exactly_zero, sign_after_cancelling

MAX_EXACT_BITS = 60_000
MAX_RECIPE_STEPS = 600
_RECOMPUTE_BITS = (1024, 16_384)
_ZERO = fmpq(0)
_EXACT = (int, fmpq, fmpz, Fraction)
_HUGE = arb(2) ** MAX_EXACT_BITS
_RESOLVED = arb(2) ** (_RECOMPUTE_BITS[-1] // 2)


def as_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class Grade(IntEnum):
    """From the strongest evidence to the weakest."""

    SYMBOLIC = 0
    CERTIFIED = 1
    NUMERICAL = 2
    STATISTICAL = 3
    NONE = 4

    def __str__(self) -> str:
        return self.name.lower()


class Origin(NamedTuple):
    """The weakest grade, the methods and the junk values that a result depends on."""

    grade: Grade = Grade.CERTIFIED
    methods: frozenset[str] = frozenset()
    junk: frozenset[str] = frozenset()

    def merged(self, other: Origin) -> Origin:
        if other is ARITHMETIC or other is self:
            return self
        if self is ARITHMETIC:
            return other
        if other.grade <= self.grade and other.methods <= self.methods and other.junk <= self.junk:
            return self
        return Origin(max(self.grade, other.grade), self.methods | other.methods, self.junk | other.junk)


ARITHMETIC = Origin()


def method(name: str, grade: Grade = Grade.CERTIFIED) -> Origin:
    return Origin(grade, frozenset([name]))


class Recipe(NamedTuple):
    """The last step of a closed form."""

    numeric: Callable[..., Quantity]
    symbolic: Callable[..., Any]
    operands: tuple[Quantity, ...]
    steps: int


Number: TypeAlias = "Quantity | int | Fraction | fmpq | fmpz"


class Quantity:
    """An enclosure of one real number, or the ∞ of ℝ≥0∞, which has no negative. As in Lean, x/0 = 0."""

    __slots__ = ("_replay", "_sign", "origin", "rational", "recipe", "rest")

    def __init__(
        self,
        rational: fmpq,
        rest: arb | None = None,
        origin: Origin = ARITHMETIC,
        recipe: Recipe | None = None,
    ) -> None:
        if rational.height_bits() > MAX_EXACT_BITS:
            rational, rest = _ZERO, arb(rational) + (0 if rest is None else rest)
        self.rational, self.rest, self.origin, self.recipe = rational, rest, origin, recipe
        self._sign: int | None = None
        self._replay: tuple[int, Quantity] | None = None

    @staticmethod
    def of(value: Number) -> Quantity:
        """An exact number. Floats are refused: they have an error, which `estimated` takes."""
        if isinstance(value, Quantity):
            return value
        if isinstance(value, (int, fmpq)):
            return Quantity(fmpq(value))
        if isinstance(value, Fraction):
            return Quantity(fmpq(*value.as_integer_ratio()))
        return Quantity(fmpq(operator.index(value)))

    @staticmethod
    def enclosed(ball: arb, name: str, grade: Grade = Grade.CERTIFIED) -> Quantity:
        """A ball that the method called `name` computed."""
        if not ball.is_finite():
            raise Undecided(f"{name} gave no finite value")
        return Quantity(_ZERO, ball, method(name, grade))

    @staticmethod
    def estimated(
        value: float | arb, error: float | arb, name: str, grade: Grade = Grade.NUMERICAL
    ) -> Quantity:
        """value ± error. Pass balls for numbers beyond the range of a double."""
        ball = arb(value)
        if ball.is_zero() and not error:
            raise Undecided(f"{name} gave 0 with no error, which may be an underflow")
        return Quantity.enclosed(ball + arb(0, 1) * (abs(arb(error)) + abs(ball) / 2**52), name, grade)

    @staticmethod
    def between(lower: Number, upper: Number, name: str) -> Quantity:
        """A value known only to lie between two others."""
        lower, upper = Quantity.of(lower), Quantity.of(upper)
        origin = lower.origin.merged(upper.origin).merged(method(name))
        return Quantity(_ZERO, lower.ball.union(upper.ball), origin)

    @staticmethod
    def infinity(name: str) -> Quantity:
        return Quantity(_ZERO, arb.pos_inf(), method(name))

    def using(self, origin: Origin) -> Quantity:
        """The same value, marked as also depending on `origin`."""
        merged = self.origin.merged(origin)
        return self if merged is self.origin else Quantity(self.rational, self.rest, merged, self.recipe)

    def as_junk(self, reason: str) -> Quantity:
        return self.using(Origin(junk=frozenset([reason])))

    @property
    def ball(self) -> arb:
        if self.rest is None:
            return arb(self.rational)
        return self.rest + self.rational if self.rational else self.rest

    @property
    def grade(self) -> Grade:
        return self.origin.grade

    @property
    def is_exact(self) -> bool:
        return self.rest is None

    @property
    def is_closed_form(self) -> bool:
        return self.rest is None or self.recipe is not None

    @property
    def is_infinite(self) -> bool:
        return self.rest is not None and not self.rest.is_finite() and not self.rest.mid().is_finite()

    @property
    def outranges_precision(self) -> bool:
        """Whether it was made from a number so large or small that no recomputation resolves it beside 1."""
        sizes = [abs(arb(self.rational)), *([] if self.rest is None else [self.rest.abs_upper()])]
        if any(size > _RESOLVED or 0 < size * _RESOLVED < 1 for size in sizes):
            return True
        return self.recipe is not None and any(part.outranges_precision for part in self.recipe.operands)

    @property
    def fraction(self) -> Fraction:
        """The value if it is exact, and otherwise the centre of its ball."""
        centre = self.rational
        # Arb ends the process when asked to write out a number such as exp(−10³⁰).
        if self.rest is not None and not abs(middle := self.rest.mid()) * _HUGE < 1:
            if not abs(middle) < _HUGE:
                raise Undecided(f"{self!r} is too large to write as a fraction")
            centre += middle.fmpq()
        return as_fraction(centre)

    def __float__(self) -> float:
        return float(self.ball)

    def __int__(self) -> int:
        if self.rest is not None or self.rational.q != 1:
            raise Undecided(f"{self!r} is not known to be a whole number")
        return int(self.rational.p)

    def __repr__(self) -> str:
        return f"Quantity({self.rational if self.rest is None else self.ball.str(12)})"

    def __eq__(self, other: object) -> bool:
        """Sameness of representation, so that quantities can key a cache. Compare by `sign`."""
        if not isinstance(other, Quantity):
            return NotImplemented
        if self.rational != other.rational or self.origin != other.origin:
            return False
        if self.recipe is not None:
            return self.recipe == other.recipe
        return other.recipe is None and self.rest is other.rest

    def __hash__(self) -> int:
        return hash((self.rational.p, self.rational.q, self.rest is None))

    def __bool__(self) -> bool:
        raise TypeError("a quantity has no truth value: ask for its sign()")

    def sign(self) -> int | None:
        """-1, 0 or 1, or None when the error hides it."""
        if self.rest is None:
            return 1 if self.rational > _ZERO else -1 if self.rational else 0
        if self._sign is None:
            self._sign = _ball_sign(self.ball)
            if self._sign is None and self.recipe is not None:
                self._sign = self._closed_form_sign()
        return self._sign

    def _closed_form_sign(self) -> int | None:
        modest, generous = _RECOMPUTE_BITS
        sign = _ball_sign(self.recomputed(modest).ball)
        if sign is not None:
            return sign
        with suppress(*SYMPY_FAILURES):
            if is_exactly_zero(self.symbolic()):
                return 0
        sign = _ball_sign(self.recomputed(generous).ball)
        if sign is None and self.outranges_precision:
            with suppress(*SYMPY_FAILURES):
                return sign_after_cancelling(self.symbolic())
        return sign

    def recomputed(self, bits: int) -> Quantity:
        """A closed form at more bits; any other value as it is."""
        if self.recipe is None or bits <= ctx.prec:
            return self
        # Without its exact cancellations, a part may overflow.
        with ctx.workprec(bits), suppress(Undecided):
            return Quantity(_ZERO, self._replayed().ball, self.origin, self.recipe)
        return self

    def _replayed(self) -> Quantity:
        if self.recipe is None:
            return self
        # Closed forms share their parts, as the horizons of all the levels do.
        if self._replay is None or self._replay[0] != ctx.prec:
            operands = (operand._replayed() for operand in self.recipe.operands)
            self._replay = ctx.prec, self.recipe.numeric(*operands)
        return self._replay[1]

    def symbolic(self) -> sympy.Expr:
        """A closed form as an ordinary sympy number."""
        if self.rest is None:
            return sympy.Rational(int(self.rational.p), int(self.rational.q))
        if self.recipe is None:
            raise Undecided(f"{self!r} has no closed form")
        with limited_sympy():
            return self.recipe.symbolic(*(operand.symbolic() for operand in self.recipe.operands))

    def __neg__(self) -> Quantity:
        if self.rest is None:
            return Quantity(-self.rational, None, self.origin)
        return derived(-self.rational, -self.rest, operator.neg, operator.neg, self)

    def __add__(self, other: Number) -> Quantity:
        if not isinstance(other, Quantity):
            return self + Quantity.of(other) if isinstance(other, _EXACT) else NotImplemented
        if self.rest is None and other.rest is None:
            return Quantity(self.rational + other.rational, None, self.origin.merged(other.origin))
        rest = (
            other.rest if self.rest is None else self.rest if other.rest is None else self.rest + other.rest
        )
        return derived(self.rational + other.rational, rest, operator.add, operator.add, self, other)

    def __sub__(self, other: Number) -> Quantity:
        if not isinstance(other, Quantity):
            return self - Quantity.of(other) if isinstance(other, _EXACT) else NotImplemented
        if self.rest is None and other.rest is None:
            return Quantity(self.rational - other.rational, None, self.origin.merged(other.origin))
        return self + -other

    def __rsub__(self, other: Number) -> Quantity:
        return -self + other

    def __mul__(self, other: Number) -> Quantity:
        if not isinstance(other, Quantity):
            return self * Quantity.of(other) if isinstance(other, _EXACT) else NotImplemented
        loose, factor = (other, self) if self.rest is None else (self, other)
        if loose.rest is None or (factor.rest is None and not factor.rational):
            return Quantity(self.rational * other.rational, None, self.origin.merged(other.origin))
        if self.is_infinite or other.is_infinite:
            rational, rest = _ZERO, _infinite_product(self, other)
        elif factor.rest is None:
            rational, rest = loose.rational * factor.rational, loose.rest * factor.rational
        else:
            rational, rest = _ZERO, _ball_product(self.ball, other.ball)
        return derived(rational, rest, operator.mul, operator.mul, self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def inverse(self) -> Quantity:
        sign = self.sign()
        if sign is None:
            raise Undecided(f"cannot tell whether the divisor {self!r} is 0")
        if sign == 0:
            return Quantity(_ZERO, None, self.origin).as_junk("x/0 = 0")
        if self.rest is None or self.is_infinite:
            return Quantity(_ZERO if self.is_infinite else 1 / self.rational, None, self.origin)
        rest = monotone(lambda ball: 1 / ball, self.away_from_zero())
        return derived(_ZERO, rest, Quantity.inverse, lambda value: 1 / value, self)

    def away_from_zero(self) -> arb:
        """The ball of a value of known sign, with as many bits as it takes to exclude 0."""
        for bits in (0, *_RECOMPUTE_BITS):
            ball = self.recomputed(bits).ball
            if _ball_sign(ball):
                return ball
        raise Undecided(f"cannot separate {self!r} from 0")

    def __truediv__(self, other: Number) -> Quantity:
        return (
            self * Quantity.of(other).inverse() if isinstance(other, (Quantity, *_EXACT)) else NotImplemented
        )

    def __rtruediv__(self, other: Number) -> Quantity:
        return self.inverse() * other

    def __abs__(self) -> Quantity:
        sign = _ball_sign(self.ball)
        if sign is not None:
            return -self if sign < 0 else self
        return derived(_ZERO, arb(0).union(self.ball.abs_upper()), abs, sympy.Abs, self)

    def __pow__(self, exponent: int) -> Quantity:
        """A whole power. `elementary.rpow` takes real exponents."""
        exponent = operator.index(exponent)
        if exponent < 0:
            return (self**-exponent).inverse()
        if exponent == 0:
            one = Quantity(fmpq(1), None, self.origin)
            return one.as_junk("0⁰ = 1") if self.sign() == 0 else one
        if self.is_infinite:
            return self
        if self.rest is None and self.rational.q == 1 and abs(self.rational) <= 1:
            return self if exponent % 2 else abs(self)
        if self.rest is None and self.rational.height_bits() * exponent <= MAX_EXACT_BITS:
            return Quantity(self.rational**exponent, None, self.origin)
        with ctx.extraprec(min(exponent.bit_length(), 4096)):
            rest = _ball_power(self.ball, exponent)
        return derived(_ZERO, rest, _whole_power, _held_power, self, Quantity.of(exponent))


def derived(
    rational: fmpq,
    rest: arb,
    numeric: Callable[..., Quantity],
    symbolic: Callable[..., Any],
    *operands: Quantity,
) -> Quantity:
    """The inexact result of one operation, with its operands' origins and, if they all have one, a recipe."""
    if not rest.is_finite() and not (rest > 0 and any(operand.is_infinite for operand in operands)):
        raise Undecided("a value left the range of ball arithmetic")
    origin, steps = ARITHMETIC, 1
    for operand in operands:
        if operand.origin is not origin:
            origin = origin.merged(operand.origin)
        if operand.rest is not None:
            steps += operand.recipe.steps if operand.recipe else MAX_RECIPE_STEPS
    recipe = Recipe(numeric, symbolic, operands, steps) if steps <= MAX_RECIPE_STEPS else None
    return Quantity(rational, rest, origin, recipe)


def monotone(function: Callable[[arb], arb], ball: arb) -> arb:
    """A monotone function of a ball. A wide one goes by its ends, where Arb would overshoot."""
    if ball.rel_accuracy_bits() > 20 or ball.is_exact():
        return function(ball)
    return function(ball.lower()).union(function(ball.upper()))


def _whole_power(base: Quantity, exponent: Quantity) -> Quantity:
    return base ** int(exponent)


def _held_power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """sympy would write out a huge power digit by digit, so it gets an opaque one."""
    return base**exponent if exponent <= 200 else sympy.Function("power")(base, exponent)


def _ball_sign(ball: arb) -> int | None:
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def _ball_product(first: arb, second: arb) -> arb:
    if max(first.rel_accuracy_bits(), second.rel_accuracy_bits()) > 20:
        return first * second
    return (first.lower() * second).union(first.upper() * second)


def _ball_power(ball: arb, exponent: int) -> arb:
    ends = monotone(lambda end: end ** fmpz(exponent), ball)
    return ends.union(arb(0)) if ball.contains(0) else ends


def _infinite_product(first: Quantity, second: Quantity) -> arb:
    if first.sign() != 1 or second.sign() != 1:
        raise Undecided("∞ times a value that is not known to be positive")
    return arb.pos_inf()


ZERO, ONE = Quantity.of(0), Quantity.of(1)
