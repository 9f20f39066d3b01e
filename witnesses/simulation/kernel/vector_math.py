"""exp, log, tanh, sin and cos without branches, so that they run on whole vectors.

The C library takes one number at a time. Each function here reduces its argument and sums a Taylor series
up to the last term that a double can see; the results are good to a few units in the last place.
"""

import math
from collections.abc import Sequence

from lemmalab.witnesses.simulation.kernel.machine import Value

ROUNDER = 1.5 * 2.0**52
"""Adding this rounds a double to a whole number, which then fills the low bits."""
ONE_BITS = 1023 << 52
EXP_SERIES = [1 / math.factorial(n) for n in range(14)]
PI = (3.1415926218032837, 3.1786509424591713e-08, 1.2246467991473532e-16)
"""π as a sum, with leading parts so short that their whole multiples are exact."""


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    """Estrin's scheme: a single path waits on the depth of this tree, which Horner's rule maximises."""
    terms = [x.like(coefficient) for coefficient in coefficients]
    while len(terms) > 1:
        pairs = [high * x + low for low, high in zip(terms[::2], terms[1::2], strict=False)]
        terms, x = pairs + terms[2 * len(pairs) :], x * x
    return terms[0]


def _exp_parts(x: Value) -> tuple[Value, Value]:
    """2^k and r, where x = k log 2 + r. The rounding of log 2 does less harm than that of x."""
    rounded = x * (1 / math.log(2)) + ROUNDER
    return ((rounded.reinterpret() << 52) + ONE_BITS).reinterpret(), x - (rounded - ROUNDER) * math.log(2)


def exp(x: Value) -> Value:
    """Results under 1e-307 become 0, and those over 1e307 infinite."""
    scale, rest = _exp_parts(x)
    far, limit = x.intrinsic("fabs").compare(">", 707.0), x.like(0.0).replace(x.compare(">", 0.0), math.inf)
    return scale.replace_rarely(far, limit) * polynomial(rest.replace_rarely(far, 0.0), EXP_SERIES)


def cosh(x: Value) -> Value:
    growing = exp(x.intrinsic("fabs"))
    return growing * 0.5 + x.like(0.5) / growing


def tanh(x: Value) -> Value:
    size = x.intrinsic("fabs")
    scale, rest = _exp_parts(size + size)
    excess = scale * rest * polynomial(rest, EXP_SERIES[1:])
    ratio = (excess + (scale - 1.0)) / (excess + (scale + 1.0))
    return ratio.replace(size.compare(">", 20.0), 1.0).intrinsic("copysign", x)


def log_of_normal_number(x: Value) -> Value:
    """log x, for a positive x that is neither subnormal nor infinite."""
    root_half_bits = 0x3FE6A09E667F3BCD
    exponent = (x.reinterpret() + (ONE_BITS - root_half_bits)) >> 52
    mantissa = (x.reinterpret() - (exponent << 52) + ONE_BITS).reinterpret()  # in [√½, √2)
    power = (exponent | x.like(ROUNDER).reinterpret()).reinterpret() - (ROUNDER + 1023)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    return power * math.log(2) + ratio * polynomial(ratio * ratio, [2 / n for n in range(1, 23, 2)])


def log(x: Value) -> Value:
    """Subnormal arguments count as 0."""
    result = x.replace(x.compare("<", math.inf), log_of_normal_number(x))
    return result.replace(x.compare("<", 2.0**-1022), -math.inf).replace(x.compare("<", 0.0), math.nan)


def sine_near_zero(x: Value) -> Value:
    """sin x for |x| ≤ π/2."""
    return x * polynomial(x * x, [(-1) ** n / math.factorial(2 * n + 1) for n in range(11)])


def cosine_near_zero(x: Value) -> Value:
    """cos x for |x| ≤ π/2."""
    return polynomial(x * x, [(-1) ** n / math.factorial(2 * n) for n in range(11)])


def _shifted_sine(x: Value, half_turns: float) -> Value:
    rounded = x * (1 / math.pi) + half_turns + ROUNDER
    rest, multiple = x, rounded - ROUNDER - half_turns
    for part in PI:
        rest = rest - multiple * part
    sine = sine_near_zero(rest)
    signed = (sine.reinterpret() ^ (rounded.reinterpret() << 63)).reinterpret()
    # So far out, doubles are too sparse to tell the phase.
    return signed.replace(x.intrinsic("fabs").compare(">", 2.0**50), math.nan)


def sin(x: Value) -> Value:
    return _shifted_sine(x, 0.0)


def cos(x: Value) -> Value:
    return _shifted_sine(x, 0.5)
