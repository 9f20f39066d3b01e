"""Arrays of real numbers with a separate exponent, for values far outside the range of a double."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers.arrays import Floats

_SERIES_RADIUS = 0.1
_SERIES_ORDERS = np.arange(2, 12)
_FACTORIALS = np.array([math.factorial(order) for order in _SERIES_ORDERS], dtype=float)


class Wide(NamedTuple):
    """mantissa · exp(exponent), entry by entry."""

    mantissa: Floats
    exponent: Floats

    @staticmethod
    def of(values: Floats) -> Wide:
        return Wide(values, np.zeros_like(values))

    @property
    def floats(self) -> Floats:
        return self.mantissa * np.exp(self.exponent)

    @property
    def log_size(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.abs(self.mantissa)) + self.exponent

    def times(self, factor: float) -> Wide:
        return Wide(self.mantissa * factor, self.exponent)

    def times_exp(self, exponent: Floats | float) -> Wide:
        return Wide(self.mantissa, self.exponent + exponent)

    def over_exp(self, exponent: Floats | float) -> Floats:
        """As doubles, in units of exp(exponent)."""
        return np.sign(self.mantissa) * np.exp(self.log_size - exponent)


def ball_of(mantissa: float, exponent: float) -> arb:
    return arb(mantissa) * arb(exponent).exp() if mantissa else arb(0)


def expm1(x: Wide) -> Wide:
    """eˣ − 1."""
    value = x.floats
    tiny, top = np.abs(value) < 1e-17, np.maximum(value, 0)
    mantissa = -np.sign(value) * np.expm1(-np.abs(value))
    return Wide(np.where(tiny, x.mantissa, mantissa), np.where(tiny, x.exponent, top))


def power_gap(x: Wide, alpha: float) -> Wide:
    """yᵅ − 1 − α(y − 1) at y = eˣ: the height of a power above its tangent at 1."""
    value = x.floats
    near = np.abs(value) * max(abs(alpha), 1) < _SERIES_RADIUS
    coefficients = (alpha**_SERIES_ORDERS - alpha) / _FACTORIALS
    series = np.polyval(coefficients[::-1], np.where(near, value, 0))
    top = np.maximum(np.maximum(alpha * value, value), 0)
    direct = np.exp(alpha * value - top) + (alpha - 1) * np.exp(-top) - alpha * np.exp(value - top)
    return Wide(np.where(near, series * x.mantissa**2, direct), np.where(near, 2 * x.exponent, top))
