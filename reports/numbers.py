"""Stored numbers, which are text because they outrange a double, made ready to show and to plot."""

import math
import os
import re
import sys
from decimal import Context, Decimal

import mpmath
from markupsafe import Markup

from lemmalab.witnesses.verdicts.results import Measured

_FEWEST_DIGITS, _MOST_DIGITS = 7, 60
_LONGEST_VALUE = 400
_LOWERED, _RAISED = (str.maketrans("0123456789", digits) for digits in ("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
_FRACTION = re.compile(r"(-?\d{1,20})/([1-9]\d{1,19})")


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


def ratio(text: str | None) -> Markup:
    """With the digits that tell it from 1."""
    with mpmath.workdps(_MOST_DIGITS):
        gap = log10(abs(parsed(text) - 1))
    return number(text, min(12, max(3, 2 - math.floor(gap))) if math.isfinite(gap) else 3)


def digits_apart(first: Measured, second: Measured) -> int:
    """Enough digits for two sides to look different."""
    shared = os.path.commonprefix([first.value, second.value])  # noqa: RUF071  (digits, not paths)
    return min(_MOST_DIGITS, max(_FEWEST_DIGITS, len(shared) + 3))


def comparison(first: Measured, second: Measured) -> str:
    with mpmath.workdps(len(first.value) + len(second.value)):
        left, right = parsed(first.value), parsed(second.value)
        return ">" if left > right else "<" if left < right else "="


def instance_value(value: object) -> str:
    """A value of an instance file, to read. It stays exact: 3/8 stays, and 21/1000 becomes 0.021."""
    if isinstance(value, list):
        entries = ", ".join(map(instance_value, value))
        text = entries if len(value) == 1 else f"({entries})"
    elif (fraction := _FRACTION.fullmatch(text := str(value))) and 10**20 % int(fraction[2]) == 0:
        text = format(Context(prec=_MOST_DIGITS).divide(*map(Decimal, fraction.groups())), "f")
    text = re.sub(r"\bx(\d+)\b", lambda name: "x" + name[1].translate(_LOWERED), text.replace("**", "^"))
    text = re.sub(r"\^(\d+)(?![\d.^e])", lambda power: power[1].translate(_RAISED), text)
    text = text.replace("*", "·").replace("-", "−").replace("sqrt(", "√(")
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
