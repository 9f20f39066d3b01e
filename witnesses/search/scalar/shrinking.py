"""Move a counterexample to the plainest numbers that keep it one."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.search.scalar.chart import Chart
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.plain_numbers import difficulty, fraction_of, simple_fractions, snapped

_PASSES = 12
_JUDGED_PER_MOVE = 30
_EXACT_WHOLE = 1e15
_WORK = 60_000_000


@lru_cache(maxsize=8192)
def _cost(value: float, whole: bool) -> float:
    """A whole variable goes to the least value that fails, which says more than a round one does."""
    if whole:
        return math.log1p(abs(value)) + 0.3 * (value < 0) + (abs(value) > _EXACT_WHOLE) * _cost(value, False)
    return difficulty(fraction_of(value))


def _alternatives(value: float, whole: bool) -> list[float]:
    magnitude, sign = math.log10(abs(value) or 1), math.copysign(1, value)
    decades = [sign * 10.0 ** round(magnitude * share / 12) for share in range(13)]
    ways = (ROUND_FLOOR, ROUND_CEILING)
    # Rounding up may pass the largest float.
    shorter = [rounded(value, digits, way) for digits in range(1, 15) for way in ways if abs(value) < 1e308]
    if whole:
        closer = [value * share for share in (*np.linspace(0, 1, 17), *(1 - 0.5 ** np.arange(5, 20, 2)))]
        return list(np.rint([*range(-3, 13), *decades, *map(float, shorter), *closer, value - sign, -value]))
    convergents = [float(Fraction(value).limit_denominator(limit)) for limit in (2, 5, 10, 30, 100, 1000)]
    return [*map(float, simple_fractions()[:60]), *decades, *map(float, shorter), *convergents, -value]


def _joint_moves(chart: Chart, row: Array) -> Array:
    """Rounding all coordinates at once keeps ties between them, and so does rescaling."""
    free = np.arange(len(row)) < len(chart.free)
    scaled = [row, *(row / abs(value) for value in row[free] if value)]
    options: list[Any] = [
        *(snapped(option, tolerance) for option in scaled for tolerance in (0.3, 0.03, 1e-4)),
        *(
            [float(f"{value:.{digits}g}") for value in option]
            for option in scaled
            for digits in (1, 2, 3, 5, 8)
        ),
        *(np.full(len(row), value) for value in (0.0, 1.0, 2.0, 0.5)),
    ]
    return np.where(free, options, row)


def _single_moves(chart: Chart, row: Array, position: int) -> Array:
    values = _alternatives(float(row[position]), chart.free[position].whole)
    options = np.tile(row, (len(values), 1))
    options[:, position] = values
    return options


def shrunk(chart: Chart, row: Array, *, junk_allowed: bool) -> Array:
    limit = chart.work.spent + _WORK
    for _ in range(_PASSES if chart.free else 0):
        before = row
        row = _best(chart, row, _joint_moves(chart, row), junk_allowed)
        for position in range(len(chart.free)):
            if chart.work.spent < limit:
                row = _best(chart, row, _single_moves(chart, row, position), junk_allowed)
        if row is before or chart.work.spent > limit:
            break
    return row


def _best(chart: Chart, row: Array, options: Array, junk_allowed: bool) -> Array:
    whole = np.array([node.whole for node in chart.coordinates])

    def cost(option: Array) -> float:
        return sum(_cost(float(value), node.whole) for node, value in zip(chart.free, option, strict=False))

    options = np.unique(np.where(whole, np.rint(options), options) + 0.0, axis=0)
    screening = chart.screen(options[np.isfinite(options).all(axis=1)])
    hopeful = np.flatnonzero(screening.doubtful & (junk_allowed | ~screening.junk))
    current, judged = cost(row), 0
    for value, index in sorted((cost(screening.rows[index]), index) for index in hopeful):
        is_likely = screening.violated[index] and screening.certain[index]
        if value >= current:
            break
        if is_likely or judged < _JUDGED_PER_MOVE:
            judged += 1
            if chart.violates(screening.rows[index], is_likely, junk_allowed):
                return np.array(screening.rows[index])
    return row
