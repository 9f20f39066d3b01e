"""Draw rows of a chart inside the bounds that its hypotheses set, at all scales."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from flint import fmpz

from lemmalab.witnesses.search.scalar.chart import Chart
from lemmalab.witnesses.symbolic.algebra import linear_parts
from lemmalab.witnesses.symbolic.arithmetics.floats import Floats, Value
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import Node, conjuncts
from lemmalab.witnesses.symbolic.plain_numbers import familiar_irrationals, simple_fractions

_IMPLIED_PER_VARIABLE = 8
MANY_COORDINATES = 5
_PERIODIC = 0.25
"""Among many coordinates, this share of rows repeats its first values: symmetric claims are tight there."""
_DECADES = np.array([1, 1, 2, 3, 3, 6, 12, 20, 40, 300])
_SIMPLE, _MODEST, _ONE_SCALE, _ANY_SCALE, _LANDMARK, _NEAR_LANDMARK, _NEIGHBOUR = range(7)
_ROW_STYLES = np.array([_SIMPLE, _MODEST, _MODEST, _MODEST, _ONE_SCALE, _ONE_SCALE, _ANY_SCALE, _ANY_SCALE])


class _Bound(NamedTuple):
    """0 ≤ slope·x + offset, where both mention only earlier coordinates."""

    slope: Node
    offset: Node


def _bounds_of(chart: Chart) -> dict[Node, list[_Bound]]:
    """From the last coordinate back. Where x ≤ y ≤ 1 bounds y, it also hands x ≤ 1 down to x."""
    pending = [part.gap for part in conjuncts(chart.condition) if part.op in ("le", "lt")]
    bounds = {}
    for node in reversed(chart.coordinates):
        found = [linear_parts(gap, node) for gap in pending if node.name in gap.free]
        bounds[node] = [_Bound(*parts) for parts in found if parts is not None]
        steady = [(b.slope.number, b.offset) for b in bounds[node] if b.slope.number]
        implied = [low / up - high / down for up, low in steady for down, high in steady if down < 0 < up]
        pending = [gap for gap in pending if node.name not in gap.free] + implied[:_IMPLIED_PER_VARIABLE]
    return bounds


@cache
def _simple_values() -> Array:
    fractions = [float(number) for number in simple_fractions()]
    return np.array([*fractions[:40], *familiar_irrationals(), *fractions[40:]])


def _landmark_values(numbers: Iterable[float]) -> Array:
    """The statement's own numbers, their reciprocals and roots, and the divisors of the whole ones."""
    values = [0.0, 1.0]
    for number in numbers:
        values += [number, number - 1, number + 1, 1 / (number or 1), math.sqrt(abs(number))]
        if 6 <= number < 2**53 and number.is_integer():
            divisors = [1]
            for prime, power in fmpz(int(number)).factor():
                divisors = [d * int(prime) ** k for d in divisors for k in range(power + 1)][:200]
            values += divisors
    return np.unique(values)


class Sampler:
    def __init__(self, chart: Chart, numbers: Iterable[float], generator: np.random.Generator) -> None:
        self.chart, self.generator = chart, generator
        self.bounds = _bounds_of(chart)
        self.landmarks = _landmark_values(numbers)
        self.whole = np.array([node.whole for node in chart.coordinates], bool)

    def _range(self, node: Node, floats: Floats, *, fixed: bool = False) -> tuple[Array, Array]:
        low, high = np.full(floats.rows, -np.inf), np.full(floats.rows, np.inf)
        for bound in self.bounds[node]:
            if not (fixed and (bound.slope.free or bound.offset.free)):
                slope = floats.column(bound.slope)
                limit = -floats.column(bound.offset) / slope
                low = np.fmax(low, np.where(slope > 0, limit, -np.inf))
                high = np.fmin(high, np.where(slope < 0, limit, np.inf))
        low = np.fmax(low, 0) if node.kind == "nat" else low
        return (np.ceil(low - 1e-9), np.floor(high + 1e-9)) if node.whole else (low, high)

    def fixed_range(self, node: Node) -> tuple[float, float]:
        low, high = self._range(node, Floats({}, 1), fixed=True)
        return float(low[0]), float(high[0])

    def grid(self, count: int) -> Array:
        """The plainest points first. Each pivot starts from many places."""
        if not self.chart.coordinates:
            return np.zeros((1, 0))
        axes = [self._axis(node, count) for node in self.chart.coordinates]
        sizes = [1] * len(axes)
        for done, position in enumerate(np.argsort([len(axis) for axis in axes], kind="stable")):
            room = (count / math.prod(sizes)) ** (1 / (len(axes) - done))
            sizes[position] = min(len(axes[position]), max(1, int(room + 1e-9)))
        places = np.arange(math.prod(sizes))
        ranks = [places // math.prod(sizes[:position]) % size for position, size in enumerate(sizes)]
        order = np.argsort(np.maximum.reduce(ranks) + 0.1 * sum(ranks), kind="stable")
        return np.stack([axis[rank[order]] for axis, rank in zip(axes, ranks, strict=True)], axis=1)

    def _axis(self, node: Node, count: int) -> Array:
        low, high = self.fixed_range(node)
        if node.whole:
            distances = np.arange(2.0 * count)
            values = np.clip(0, low, high) + np.ceil(distances / 2) * np.where(distances % 2, 1, -1)
        else:
            simple = _simple_values()
            values = np.concatenate([simple[:2], [low, high], simple[2:12], [(low + high) / 2], simple[12:]])
            values = values[np.sort(np.unique(values, return_index=True)[1])]
        inside = values[(low <= values) & (values <= high) & np.isfinite(values)]
        return inside if len(inside) else np.ones(1)

    def draw(self, count: int) -> Array:
        """Most coordinates of a row share one style, or no row would be all simple or all of one scale."""
        random = self.generator
        rows, floats = np.zeros((count, len(self.whole))), Floats({}, count)
        decades = random.choice(_DECADES, count)
        scale, row_style = 10 ** (decades * random.uniform(-1, 1, count)), random.choice(_ROW_STYLES, count)
        mixing, unsigned = random.choice([0, 0.3, 1], count), random.random(count) < 0.4
        is_periodic = (random.random(count) < _PERIODIC) & (len(self.whole) >= MANY_COORDINATES)
        period, jitter = random.choice([1, 1, 2, 2, 3], count), random.choice([0, 0.01, 0.1], count)
        for position, node in enumerate(self.chart.coordinates):
            style = np.where(random.random(count) < mixing, random.integers(7, size=count), row_style)
            earlier = rows[np.arange(count), random.integers(position, size=count)] if position else scale
            values = self._styled(style, decades, scale, earlier, node.whole)
            values = np.where(unsigned | (style >= _LANDMARK), 1, random.choice([1, -1], count)) * values
            low, high = self._range(node, floats)
            values = self._inside(values, low, high, style, decades)
            repeats = np.flatnonzero(is_periodic & (period <= position))
            repeated = rows[repeats, position % period[repeats]] * random.normal(1, jitter[repeats])
            values[repeats] = np.clip(repeated, low[repeats], high[repeats])
            rows[:, position] = np.rint(values) if node.whole else values
            floats.values[node] = Value(rows[:, position], np.float64(0))
        self.chart.work.spent += floats.work + (80 * count + 60_000) * len(self.whole)
        return rows

    def _styled(self, style: Array, decades: Array, scale: Array, earlier: Array, whole: bool) -> Array:
        random, count = self.generator, len(style)
        modest, spread = abs(random.normal(size=count)), decades * random.uniform(-1, 1, count)
        simple = random.geometric(0.3, count) - 1 if whole else self._simple(count)
        landmark = random.choice(self.landmarks, count)
        nudge = random.normal(size=count) * 10 ** -np.minimum(abs(spread), 15)
        options = [
            abs(simple),
            modest * (12 if whole else 1.5),
            modest * (np.maximum(scale, 1 / scale) if whole else scale),
            10 ** (abs(spread) if whole else spread),
            landmark,
            landmark + nudge * np.maximum(abs(landmark), 1),
            earlier * (1 + nudge * (modest > 0.4)) + whole * np.rint(random.normal(size=count)),
        ]
        return np.choose(style, options)

    def _simple(self, count: int) -> Array:
        ranks = (120 ** self.generator.random(count)).astype(int) - 1
        return np.array(_simple_values()[ranks])

    def _inside(self, values: Array, low: Array, high: Array, style: Array, decades: Array) -> Array:
        """A value outside its bounds, and now and then one inside, becomes a distance from one of them."""
        random, count = self.generator, len(values)
        chance, share = random.random(count), random.random(count)
        from_low = np.isfinite(low) & (~np.isfinite(high) | (random.random(count) < 0.5))
        end, direction, width = np.where(from_low, low, high), np.where(from_low, 1, -1), high - low
        within = width * np.where(style == _MODEST, share, 10 ** -(decades * share))
        beyond = abs(values) * np.where(share < 0.5, 1, np.maximum(abs(end), 1))
        distance = np.where(np.isfinite(width), within, beyond) * (chance > 0.06)
        stays = ((low <= values) & (values <= high) & (chance > 0.25)) | ~np.isfinite(end)
        return np.where(stays, values, end + direction * distance)

    def clipped(self, rows: Array) -> Array:
        """In place."""
        floats = Floats({}, len(rows))
        for position, node in enumerate(self.chart.coordinates):
            if node.whole:
                rows[:, position] = np.rint(rows[:, position])
            if self.bounds[node]:
                rows[:, position] = np.clip(rows[:, position], *self._range(node, floats))
            floats.values[node] = Value(rows[:, position], np.float64(0))
        self.chart.work.spent += floats.work + (10 * len(rows) + 15_000) * len(self.whole)
        return rows
