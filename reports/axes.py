"""Scales for the plots. They work in logarithms where a double would underflow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import mpmath

from lemmalab.reports.numbers import log10

_WIDE_RANGE = 1.5
"""Decades beyond which a linear scale hides the small values."""
_PADDING = 0.06
_MOST_TICKS = 6
_FINEST = 1e5
"""A range narrower than its ends by this factor counts as one value, as its ticks would be too long."""


class Tick(NamedTuple):
    position: float
    text: str
    exponent: str = ""


@dataclass(frozen=True)
class Axis:
    """It maps [low, high], in logarithms if `is_log`, to the pixels from `start` to `stop`."""

    is_log: bool
    low: float
    high: float
    start: float
    stop: float

    @classmethod
    def fitting(
        cls, values: Sequence[mpmath.mpf], start: float, stop: float, *, log: bool | None = None
    ) -> "Axis":
        """With no choice given, it is logarithmic if the values are positive and far apart or extreme."""
        decades = [log10(value) for value in values if value > 0]
        is_wide = bool(decades) and (
            max(decades) - min(decades) > _WIDE_RANGE or max(map(abs, decades)) > 200
        )
        is_log = bool(decades) and (is_wide and min(values) >= 0 if log is None else log)
        spots = decades if is_log else [float(value) for value in values]
        low, high = (max(-1e300, min(1e300, end(spots))) for end in (min, max))
        if high - low <= max(abs(low), abs(high)) / _FINEST + 1e-300:
            half = max(0.3, abs(low) / _FINEST) if is_log else max(abs(low) / 2, 1e-200) if low else 1
            low, high = low - half, high + half
        margin = _PADDING * (high - low)
        return cls(is_log, low - margin, high + margin, start, stop)

    def shows(self, value: mpmath.mpf) -> bool:
        return bool(mpmath.isfinite(value) and (value > 0 or not self.is_log))

    def position(self, value: mpmath.mpf) -> float:
        """What lies outside is put at the edge."""
        return self._pixel(log10(value) if self.is_log else float(value))

    def _pixel(self, spot: float) -> float:
        share = min(1.0, max(0.0, (spot - self.low) / (self.high - self.low)))
        return round(self.start + share * (self.stop - self.start), 1)

    @property
    def ticks(self) -> list[Tick]:
        if not self.is_log:
            return [Tick(self._pixel(spot), *_label(spot)) for spot in _round_numbers(self.low, self.high)]
        powers = _round_numbers(self.low, self.high, least_step=1)
        if len(powers) >= 3 or self.high - self.low > 3:
            return [Tick(self._pixel(power), *_label(1, int(power))) for power in powers]
        base = math.floor(self.low)
        low, high = 10 ** (self.low - base), 10 ** (self.high - base)
        leads = (1, 3) if high / low > 40 else (1, 2, 5)
        factors = [lead * 10**k for k in range(4) for lead in leads if low <= lead * 10**k <= high]
        return [
            Tick(self._pixel(base + math.log10(factor)), *_label(factor, base))
            for factor in (factors if len(factors) > 2 else _round_numbers(low, high))
        ]


def _round_numbers(low: float, high: float, least_step: float = 0) -> list[float]:
    rough = max((high - low) / (_MOST_TICKS - 1), least_step)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= rough)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _label(factor: float, power: int = 0) -> tuple[str, str]:
    """The text of factor × 10^power, and its exponent if it needs one."""
    mantissa, _, shift = f"{factor:.12e}".partition("e")
    exponent = power + int(shift)
    if factor == 0 or -4 < exponent < 4:
        return f"{factor * 10.0**power:.12g}".replace("-", "−"), ""
    lead = "" if float(mantissa) == 1 else f"{float(mantissa):.12g}·"
    return f"{lead}10".replace("-", "−"), str(exponent).replace("-", "−")
