"""The numbers that a person would try first, and how far from plain another one looks."""

import math
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np
from flint import fmpz

from lemmalab.witnesses.symbolic.arithmetics.balls import closed_value
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import PI, Node, apply

_SHORT_DENOMINATOR = 10**5


@lru_cache(maxsize=4096)
def fraction_of(value: float) -> Fraction:
    """The short decimal or short fraction that a float stands for."""
    decimal = Fraction(f"{value:.13g}")
    if float(decimal) == value:
        return Fraction(int(value)) if value.is_integer() and abs(value) < 2**53 else decimal
    short = Fraction(value).limit_denominator(_SHORT_DENOMINATOR)
    return short if abs(short - value) <= abs(value) * 3e-16 else Fraction(repr(float(value)))


def decimal_parts(number: Fraction) -> tuple[int, int] | None:
    """The digits and the power of ten of a terminating decimal."""
    places = number.denominator.bit_length()
    digits, remainder = divmod(number.numerator * 10**places, number.denominator)
    if remainder or not digits:
        return None
    zeros = len(text := str(fmpz(digits))) - len(text.rstrip("0"))
    return digits // 10**zeros, zeros - places


def difficulty(number: Fraction) -> float:
    """How far from plain a number looks: 0, 1, 2, −1, 1/2, … and then by its digits."""
    plain = math.log(abs(number.numerator) + 1) + 1.1 * math.log(number.denominator) + 0.5 * (number < 0)
    parts = decimal_parts(number) if plain > 2.5 else None
    return (
        plain if parts is None else min(plain, 1.5 + math.log(abs(parts[0]) + 1) + math.log1p(abs(parts[1])))
    )


@cache
def simple_fractions() -> tuple[Fraction, ...]:
    small = {Fraction(p, q) for p in range(-24, 25) for q in range(1, 25)}
    powers = {sign * Fraction(10) ** power for power in range(-6, 7) for sign in (1, -1)}
    return tuple(sorted(small | powers, key=lambda number: (difficulty(number), number)))


@cache
def familiar_irrationals() -> dict[float, Node]:
    """Where ties tend to lie, the commonest first."""
    angles = [PI * Fraction(p, q) for q in (1, 2, 4, 3, 6) for p in range(1, 2 * q + 1)]
    roots = [apply("sqrt", n) / q for q in (1, 2, 3) for n in (2, 3, 5, 6)]
    others = [apply("exp", 1), apply("exp", -1), apply("log", 2)]
    return {float(closed_value(node)): node for form in (*others, *angles, *roots) for node in (form, -form)}


@cache
def _plain_values() -> Array:
    return np.unique([*map(float, simple_fractions()), *familiar_irrationals()])


def snapped(values: Array, tolerance: float) -> Array:
    """Each value replaced by a simple or familiar number, if one is that close."""
    table = _plain_values()
    nearest = table[np.searchsorted((table[1:] + table[:-1]) / 2, values)]
    return np.where(
        abs(nearest - values) <= tolerance * np.where(nearest == 0, 1, abs(nearest)), nearest, values
    )
