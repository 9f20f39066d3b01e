"""Stored numbers, which are text because they outrange a double, made ready to show and to plot."""

import math
import os
import sys

import mpmath
from markupsafe import Markup

from lemmalab.witnesses.verdicts.results import Counterexample, Measured

_FEWEST_DIGITS, _MOST_DIGITS = 7, 60


def parsed(text: str | None) -> mpmath.mpf:
    """NaN for what is not a number."""
    try:
        return mpmath.mpf(text or "nan")
    except (ValueError, ZeroDivisionError):
        return mpmath.nan


def log10(value: mpmath.mpf) -> float:
    """-∞ at 0 and below."""
    if sys.float_info.min < (near := float(value)) < math.inf and abs(near - 1) > 1e-3:
        return math.log10(near)  # twenty times as fast
    return -math.inf if value <= 0 else float(mpmath.log10(value))


def number(text: str | float | None, digits: int = 4) -> Markup:
    """Rounded, with a true minus and power of ten."""
    with mpmath.workdps(_MOST_DIGITS + 5):
        value = parsed(None if text is None else str(text))
        if not mpmath.isfinite(value):
            return Markup.escape("∞" if value > 0 else "–" if text is None else text)
        rounded = mpmath.nstr(value, digits, min_fixed=-4, max_fixed=max(digits, 6))
    mantissa, _, exponent = rounded.replace("-", "−").partition("e")
    mantissa = mantissa.removesuffix(".0")
    if not exponent:
        return Markup.escape(mantissa)
    factor = "" if mantissa == "1" else f"{mantissa} × "
    return Markup("{}10<sup>{}</sup>").format(factor, exponent.lstrip("+"))


def ratio(text: str | None, error: str | None = None) -> Markup:
    """With the digits that tell it from 1, as far as they are known."""
    with mpmath.workdps(_MOST_DIGITS):
        gap = log10(abs(parsed(text) - 1))
    digits = min(12, max(3, 2 - math.floor(gap))) if math.isfinite(gap) else 3
    return with_error(text, error, digits) if text and error else number(text, digits)


def digits_apart(first: Measured, second: Measured) -> int:
    """Enough digits for two sides to look different."""
    shared = os.path.commonprefix([first.value, second.value])  # noqa: RUF071  (digits, not paths)
    return min(_MOST_DIGITS, max(_FEWEST_DIGITS, len(shared) + 3))


def comparison(first: Measured, second: Measured) -> str:
    with mpmath.workdps(len(first.value) + len(second.value)):
        left, right = parsed(first.value), parsed(second.value)
        return ">" if left > right else "<" if left < right else "="


def known_digits(value: str | float, error: str | float, most: int) -> int | None:
    """The value's digits down to the error's second, or None if the error is lost under `most` digits."""
    size, doubt = abs(parsed(str(value))), parsed(str(error))
    if not (mpmath.isfinite(size) and size * 10 ** -(most + 1) < doubt < mpmath.inf):
        return None
    return max(1, math.floor(log10(size)) - math.floor(log10(doubt)) + 2) if size else 1


def with_error(value: str | float, error: str | float, digits: int = 4) -> Markup:
    known = known_digits(value, error, digits)
    if known is None:
        return number(value, digits)
    return Markup('{} <span class="error">± {}</span>').format(number(value, known), number(error, 2))


def why_it_fails(example: Counterexample) -> Markup:
    if example.lhs is None or example.rhs is None:
        return Markup("")
    if example.is_tie:
        return Markup("The two sides are equal, which a strict inequality or a ≠ does not allow.")
    with mpmath.workdps(len(example.lhs.value) + len(example.rhs.value) + _FEWEST_DIGITS):
        left, right = parsed(example.lhs.value), parsed(example.rhs.value)
        names = ("left", "right") if left > right else ("right", "left")
        small, large = sorted((left, right))
        if not mpmath.isfinite(large - small):
            return Markup("The {} side is larger than the {}.").format(*names)
        if small > 0 and large >= 2 * small:
            return Markup("The {1} side is {0} times the {2}.").format(number(str(large / small), 3), *names)
        is_share = small > 0 and large - small > small / 1000
        gap = number(str(100 * (large / small - 1)), 2) + "%" if is_share else number(str(large - small), 3)
    return Markup("The {1} side exceeds the {2} by {0}.").format(gap, *names)
