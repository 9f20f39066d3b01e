"""What each plot shows, and where on its canvas. The template `plot.html` draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import mpmath

from lemmalab.reports.axes import Axis
from lemmalab.reports.numbers import parsed
from lemmalab.witnesses.verdicts.results import ClauseResult, Measured, Order, Plot, Ray

_LEFT, _RIGHT, _TOP = 52, 352, 6
_FULL_HEIGHT, _RAY_HEIGHT, _SMALL_HEIGHT = 200, 140, 80
_DOT_SIZE = 4
_FEWEST_RATIOS, _SPREAD_POINTS = 5, 50
_TAIL = 5
"""How many times further below the worst ratio than the median the spread is drawn."""
_FITTED_POINTS = 4


class Sample(NamedTuple):
    x: mpmath.mpf
    y: mpmath.mpf
    error: mpmath.mpf = mpmath.mpf(0)


class Dot(NamedTuple):
    """In pixels. `low` and `high` are the ends of its error bar."""

    x: float
    y: float
    low: float
    high: float

    @property
    def has_bar(self) -> bool:
        return self.low - self.high > _DOT_SIZE


@dataclass
class Figure:
    across: Axis
    up: Axis
    series: dict[str, list[Dot]] = field(default_factory=dict)
    """By style: `lhs`, `rhs`, `fit` or `spread`."""
    rule: float | None = None
    """Where a vertical line stands: at the crossing, or at the ratio 1."""
    crossing: str | None = None

    @property
    def has_error_bars(self) -> bool:
        return any(dot.has_bar for dots in self.series.values() for dot in dots)

    def draw(self, style: str, samples: Sequence[Sample]) -> None:
        self.series[style] = [
            Dot(self.across.position(x), *(self.up.position(y + sign * error) for sign in (0, -1, 1)))
            for x, y, error in samples
            if self.across.shows(x) and self.up.shows(y)
        ]


def _samples(pairs: Sequence[tuple[str, Measured | None]]) -> list[Sample]:
    samples = [Sample(parsed(x), parsed(y.value), parsed(y.error)) for x, y in pairs if y is not None]
    return sorted(sample for sample in samples if all(map(mpmath.isfinite, sample)))


def _figure(samples: Sequence[Sample], height: int, log_x: bool, log_y: bool | None) -> Figure:
    heights = [sample.y for sample in samples]
    ends = [s.y + sign * s.error for s in samples for sign in (-1, 1) if s.error < abs(s.y)]
    return Figure(
        Axis.fitting([sample.x for sample in samples], _LEFT, _RIGHT, log=log_x),
        Axis.fitting(heights + ends, height, _TOP, log=log_y),
    )


def sides_figure(plot: Plot, is_refuted: bool) -> Figure | None:
    """Only for a refuted clause is a crossing marked: under an open constant it means nothing."""
    lhs = _samples([(point.x, point.lhs) for point in plot.points])
    rhs = _samples([(point.x, point.rhs) for point in plot.points])
    if not lhs:
        return None
    figure = _figure(lhs + rhs, _FULL_HEIGHT, plot.log_x, True if plot.order else None)
    figure.draw("rhs", rhs)
    if plot.order is not None:
        figure.draw("fit", _fitted_line(plot, plot.order))
    figure.draw("lhs", lhs)
    bounds = {sample.x: sample.y + sample.error for sample in rhs}
    over = [s.x for s in lhs if is_refuted and s.y - s.error > bounds.get(s.x, mpmath.inf)]
    if over and len(over) < len(lhs):
        edge = over[-1] if over[0] == lhs[0].x else over[0]
        figure.rule, figure.crossing = figure.across.position(edge), mpmath.nstr(edge, 8)
    return figure


def _fitted_line(plot: Plot, order: Order) -> list[Sample]:
    """The fitted slope, through the centre of the points that it was fitted to."""
    fitted = _samples([(point.x, point.lhs) for point in plot.points[-_FITTED_POINTS:]])
    if not fitted or any(sample.x <= 0 or sample.y <= 0 for sample in fitted):
        return []
    level = mpmath.root(mpmath.fprod(s.y / s.x**order.fitted for s in fitted), len(fitted))
    return [Sample(sample.x, level * sample.x**order.fitted) for sample in (fitted[0], fitted[-1])]


def ray_figure(ray: Ray) -> Figure | None:
    """On a linear scale it starts from 0, so that a level need does not look like a rising one."""
    needs = _samples([(point.x, point.lhs) for point in ray.points])
    if not needs:
        return None
    figure = _figure(needs, _RAY_HEIGHT, True, None)
    if not figure.up.is_log:
        figure = _figure([*needs, Sample(needs[0].x, mpmath.mpf(0))], _RAY_HEIGHT, True, False)
    figure.draw("lhs", needs)
    return figure


def spread_figure(clause: ClauseResult, is_small: bool) -> Figure | None:
    """The share of instances under each ratio. A long tail of tiny ratios runs off the left edge."""
    ranked = sorted(filter(math.isfinite, clause.log_ratios))
    if len(ranked) < _FEWEST_RATIOS or ranked[-1] - ranked[0] < 1e-3:
        return None
    cutoff = ranked[-1] - max(2, _TAIL * (ranked[-1] - ranked[len(ranked) // 2]))
    ranks = sorted({round(step * (len(ranked) - 1) / _SPREAD_POINTS) for step in range(_SPREAD_POINTS + 1)})
    shares = [
        Sample(mpmath.power(10, max(ranked[rank], cutoff)), mpmath.mpf(100 * (rank + 1) / len(ranked)))
        for rank, following in pairwise([*ranks, ranks[-1]])
        if ranked[following] >= cutoff
    ]
    has_limit = clause.constant is None
    corner = Sample(mpmath.mpf(1) if has_limit else shares[0].x, mpmath.mpf(0))
    figure = _figure([*shares, corner], _SMALL_HEIGHT if is_small else _FULL_HEIGHT, True, False)
    figure.draw("spread", shares)
    figure.rule = figure.across.position(corner.x) if has_limit else None
    return figure
