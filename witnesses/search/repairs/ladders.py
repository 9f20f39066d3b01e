"""The short numbers that a constant may be replaced by, from the least change to the greatest."""

import math
from fractions import Fraction

_REACH = 8
"""A constant that is wrong by a larger factor is a different statement, not a slip."""
_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8)


def outwards(value: Fraction, *, is_whole: bool) -> tuple[list[Fraction], list[Fraction]]:
    """Those below the value, and those above it."""
    size = value or Fraction(1)
    low, high = (size / _REACH, size * _REACH) if value else (Fraction(0), Fraction(_REACH))
    options = {
        Fraction(p, q) for q in _DENOMINATORS for p in range(1, (8 if q == 1 else 4 if q == 2 else 2) * q)
    }
    options |= {Fraction(1, q) for q in (10, 12, 16)} | {size * factor for factor in (2, Fraction(1, 2))}
    # Numbers of one and two digits near it, and its own last digit turned by one.
    decade = Fraction(10) ** math.floor(math.log10(size.numerator) - math.log10(size.denominator))
    if not Fraction(1, 8) <= size < 8:
        options |= {decade * n * scale for n in range(1, 10) for scale in (Fraction(1, 10), 1, 10)}
        options |= {decade * n / 10 for n in range(10, 100) if abs(decade * n / 10 - size) < decade / 4}
    if size.numerator >= 10:
        options |= {size + Fraction(step, size.denominator) for step in (-2, -1, 1, 2)}
    kept = sorted(c for c in options if low <= c <= high and (c.denominator == 1 or not is_whole))
    return [c for c in reversed(kept) if c < value], [c for c in kept if c > value]


def bounds(is_upper: bool, *, is_whole: bool) -> list[Fraction]:
    """For a new bound on a variable. Each leaves it room: a whole one at least five values."""
    if is_whole:
        return list(map(Fraction, (1000, 100, 50, 20, 10, 8, 6, 5) if is_upper else range(2, 13)))
    small = [Fraction(1, q) for q in (10, 5, 4, 3, 2)]
    rising = [*small, *(Fraction(halves, 2) for halves in (2, 3, 4, 6, 8, 10, 20))]
    return rising[::-1] if is_upper else [Fraction(-1), *rising]
