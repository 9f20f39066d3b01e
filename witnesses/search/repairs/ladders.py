"""The short numbers that a constant may be replaced by, from the least change to the greatest."""

import math
from fractions import Fraction

_REACH = 8
"""A constant that is wrong by a larger factor is a different statement, not a slip."""
_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8)
_LONGEST, _AGREEMENT = 2000, 1e-7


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


def recognised(value: float) -> Fraction | None:
    """The short fraction that it is. Long ones lie so close together that some would fit by chance."""
    if not math.isfinite(value):
        return None
    near = Fraction(value).limit_denominator(_LONGEST // max(1, math.ceil(abs(value))) or 1)
    is_short = near.denominator == 1 or abs(near.numerator) * near.denominator <= _LONGEST
    return near if is_short and math.isclose(near, value, rel_tol=_AGREEMENT) else None
