"""Decimal digits: rounding to a few, and quantities as text at any exponent."""

from decimal import ROUND_HALF_EVEN, Context
from fractions import Fraction
from functools import cache

from flint import arb, ctx, fmpz

from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.quantity import Quantity

DEFAULT_DIGITS = 17
_MAX_DIGITS = 2000


def rounded(value: float | Fraction, digits: int = 3, way: str = ROUND_HALF_EVEN) -> Fraction:
    """To significant decimal digits, exactly. `way` is one of the `decimal` module's roundings."""
    ratio = (value if isinstance(value, Fraction) else float(value)).as_integer_ratio()
    return Fraction(*_context(digits, way).divide(*ratio).as_integer_ratio())


_context = cache(Context)


def decimal(ball: arb, digits: int) -> str:
    """The centre of a ball, rounded to significant digits."""
    if not ball.mid().is_finite():
        return "inf"
    if ball.mid().is_zero():
        return "0"
    mantissa, _, exponent = ball.mid().str(digits, radius=False, more=True).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{fmpz(exponent.lstrip('+'))}" if exponent else mantissa


def value_and_error(quantity: Quantity, digits: int = DEFAULT_DIGITS) -> tuple[str, str]:
    """The value, and an error that also covers the rounding of that text."""
    if quantity.is_infinite:
        return "inf", "0"
    with ctx.workprec(4 * digits + 128):
        ball = quantity.recomputed(2 * ctx.prec).ball
        digits = max(3, min(digits, int(ball.rel_accuracy_bits() * 0.302) + 4))
        value = decimal(ball, digits)
        if quantity.is_exact and abs(int(value.partition("e")[2] or 0)) < _MAX_DIGITS:
            error = abs(quantity - Quantity.of(Fraction(value))).ball
        else:
            error = ball - arb(value)
        return value, decimal(error.abs_upper() * 1.06, 2)


def digits_to_separate(first: Quantity, second: Quantity) -> int:
    """Enough digits for the printed values to differ by more than their printed errors."""
    if first.is_infinite or second.is_infinite or not (gap := first - second).sign():
        return DEFAULT_DIGITS
    size = first.ball.abs_upper().max(second.ball.abs_upper())
    try:
        cancelled = float((size / abs(gap.away_from_zero()).mid()).log_base(10))
    except Undecided:
        # Only algebra tells them apart.
        return DEFAULT_DIGITS
    return int(min(_MAX_DIGITS, max(DEFAULT_DIGITS, cancelled + 5)))
