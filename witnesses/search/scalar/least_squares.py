"""Meet many conditions on many unknowns at once, by Levenberg and Marquardt's method from several starts.

Random points almost never meet twenty inequalities, let alone a few equations. Here each condition has
a shortfall, which is scaled by its gradient to a distance, and the squares of those are driven to 0.
A strict inequality must hold by a margin, so that a tie does not pass for a counterexample.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from lemmalab.witnesses.symbolic.arithmetics.batches import Batch
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import Node, apply, conjuncts, schedule, variable

_MARGIN, _IS_RELATIVE = variable("~margin"), variable("~relative")
_MARGINS = (1e-1, 1e-2, 1e-3, 1e-5)
_LEAST_MARGIN = 1e-7
_TOLERANCE = 1e-11
_STARTS = 12
_DAMPINGS = np.array([1e-9, 1e-3, 3e-2, 0.5, 8.0])
_OVERSHOOT = 1.2
"""A step aims a little beyond an inequality's boundary, or it would only ever approach it."""
_PATIENCE = 4
"""Steps without progress, after which a start is given up."""
_SHORT_VALUES = np.array([0, 1, -1, 0, 1, 2, 0.5, -2, 3, -0.5, 0.25, 10])
_DENOMINATORS = (1, 2, 4, 10, 100, 10**3, 10**4, 10**6, 10**9)


def _shortfall(claim: Node) -> Node:
    """Not positive where the claim holds.

    That of an equation has a sign, unless it is inside another claim.
    """
    found: dict[Node, Node] = {}
    for node in schedule([claim], lambda part: part.op not in ("and", "or")):
        if node.op in ("and", "or"):
            found[node] = apply("max" if node.op == "and" else "min", *(found[part] for part in node.args))
        elif node.op in ("le", "eq"):
            found[node] = -node.gap if node.op == "le" or node is claim else apply("abs", node.gap)
        else:
            found[node] = _strict_shortfall(node)
    return found[claim]


def _strict_shortfall(claim: Node) -> Node:
    small, large = claim.args
    gap = claim.gap if claim.op == "lt" else apply("abs", claim.gap)
    if small.whole and large.whole:
        return 1 - gap
    size = apply("abs", small) + apply("abs", large)
    if not (small.free and large.free):
        return _MARGIN * apply("max", apply("abs", large if small.free else small), Fraction(1, 10)) - gap
    # Against the size of the sides, nothing is gained by shrinking both to 0.
    relative = _MARGIN - gap / (size + Fraction(1, 10**30))
    return apply("if", apply("lt", 0, _IS_RELATIVE), relative, _MARGIN * (size + Fraction(1, 1000)) - gap)


class System:
    """Use it with numpy's warnings off. `work` counts roughly microseconds."""

    def __init__(self, unknowns: Sequence[Node], condition: Node, generator: np.random.Generator) -> None:
        self.unknowns, self.random, parts = list(unknowns), generator, conjuncts(condition)
        self.is_equation = np.array([part.op == "eq" for part in parts])
        self.is_whole = np.array([unknown.whole for unknown in unknowns], bool)
        self.is_signed = np.array([not _is_bounded_below(unknown, parts) for unknown in unknowns], bool)
        self._batch = Batch([*unknowns, _MARGIN, _IS_RELATIVE], [_shortfall(part) for part in parts])
        self.work = 10 * self._batch.cost
        self._nudges = np.where(self.is_whole, 1e-4, 1e-7)
        self._probes = np.eye(len(unknowns) + 1, len(unknowns), -1) * self._nudges
        self._floors = np.where(self.is_equation, -np.inf, 0)
        self._aims = np.where(self.is_equation, 1, _OVERSHOOT)

    def _shortfalls(self, rows: Array, margins: Array | float, gauges: Array | float = 1.0) -> Array:
        points = np.empty((len(rows), len(self.unknowns) + 2), order="F")
        points[:, :-2], points[:, -2], points[:, -1] = rows, margins, gauges
        self.work += int(self._batch.cost * (1 + len(rows) / 500)) + 60
        found = self._batch(points)
        return (
            found if np.isfinite(found).all() else np.nan_to_num(found, nan=1e30, posinf=1e30, neginf=-1e30)
        )

    def _excess(self, shortfalls: Array) -> Array:
        return np.asarray(np.maximum(shortfalls, self._floors))

    def meets(self, rows: Array) -> Array:
        is_tame = (abs(rows) < 1e12).all(axis=1) & ((rows == np.rint(rows)) | ~self.is_whole).all(axis=1)
        return np.asarray(
            is_tame & (abs(self._excess(self._shortfalls(rows, _LEAST_MARGIN))) <= _TOLERANCE).all(axis=1)
        )

    def draws(self, count: int) -> Array:
        """Rows of short numbers, of one scale and of many."""
        random, shape = self.random, (count, len(self.unknowns))
        style = random.integers(5, size=(count, 1))
        reach = random.choice([3, 5, len(_SHORT_VALUES)], size=(count, 1))
        short = _SHORT_VALUES[(random.random(shape) * reach).astype(int)]
        spread = np.where(style == 4, 2.0, 0.5) * random.uniform(-1, 1, shape) * (style >= 3)
        scale = np.where(random.random((count, 1)) < 0.25, 10 ** random.uniform(-3, 3, (count, 1)), 1)
        rows = np.where(style < 2, short, random.normal(size=shape) * scale * 10**spread)
        rows = np.where(self.is_signed & (random.random((count, 1)) < 0.75), rows, abs(rows))
        self.work += rows.size // 10 + 200
        return np.where(self.is_whole, np.rint(rows * np.where(style < 2, 1, 4)), rows)

    def solutions(self, limit: float) -> Iterator[Array]:
        """Rows that meet every condition, until the work passes the limit."""
        pool = self.draws(1000)
        yield from pool[self.meets(pool)][:_STARTS]
        distances = np.tanh(abs(self._excess(self._shortfalls(pool, 1e-2)))).sum(axis=1)
        rounds = 0
        while not rounds or self.work < limit:
            # The best of groups of several sizes: good starts, and yet far apart.
            groups = self.random.integers(len(pool), size=(_STARTS, 64))
            is_entered = np.arange(64) < np.resize([1, 4, 64, 16], _STARTS)[:, None]
            starts = pool[
                groups[np.arange(_STARTS), np.where(is_entered, distances[groups], np.inf).argmin(axis=1)]
            ]
            starts = starts + 0.05 * self.random.normal(size=starts.shape) * (abs(starts) + 0.1)
            margins = np.resize(np.repeat(np.roll(_MARGINS, rounds), 3), _STARTS)
            rows = self.descended(starts, margins, np.ones(starts.shape, bool), 40, limit)
            if self.is_whole.any():
                rows = np.where(self.is_whole, np.rint(rows), rows)
                rows = self.descended(
                    rows, margins / 10, np.broadcast_to(~self.is_whole, rows.shape), 10, np.inf
                )
            yield from rows[self.meets(rows)]
            rounds += 1

    def descended(self, rows: Array, margins: Array, is_free: Array, steps: int, limit: float) -> Array:
        """It stops as soon as one row meets the conditions, unless some coordinates are held."""
        rows, margins, count = rows.copy(), margins.copy(), len(rows)
        gauges, stalled, everyone = np.arange(count) % 3 != 2, np.zeros(count, int), np.arange(count)
        for step in range(steps):
            live = everyone[stalled < _PATIENCE]
            if not len(live) or not is_free.any() or (self.work > limit and step > steps // 3):
                break
            rows[live], gain = self._step(rows[live], margins[live], gauges[live], is_free[live])
            stalled[live] = np.where(gain == 0, _PATIENCE, np.where(gain > 0.8, stalled[live] + 1, 0))
            # Where a wide margin cannot be had, a narrow one may.
            eased = live[(stalled[live] >= _PATIENCE - 1) & (margins[live] > 1e-4) & (gain > 0)]
            margins[eased], stalled[eased] = margins[eased] / 30, 1
            if is_free.all() and (gain == 0).any():
                break
        return rows

    def _step(self, rows: Array, margins: Array, gauges: Array, is_free: Array) -> tuple[Array, Array]:
        """The rows after one step, and for each the share of its distance that is left.

        That is 0 once it is there.
        """
        count, width = rows.shape

        def at(points: Array) -> Array:
            repeats = points.shape[1]
            flat = self._shortfalls(
                points.reshape(-1, width), margins.repeat(repeats), gauges.repeat(repeats)
            )
            return flat.reshape(count, repeats, -1)

        sizes = abs(rows)
        scales = (sizes + 0.1 * _medians(sizes) + 1e-3) * is_free
        values = at(rows[:, None] + self._probes * scales[:, None])
        slopes = _within((values[:, 1:] - values[:, :1]) / self._nudges[:, None], 1e100)
        excess = self._excess(values[:, 0])
        misses = abs(excess)
        weights = 1 / (np.sqrt(np.einsum("ijk,ijk->ik", slopes, slopes)) + 1e-3 * misses + 1e-300)
        slopes *= (weights * (excess > self._floors))[:, None]
        now = weights * excess
        tried = rows[:, None] - _within(_damped_solutions(slopes, now * self._aims), 30) * scales[:, None]
        left = self._excess(at(tried)) * weights[:, None]
        distances, before = np.fmin(np.vecdot(left, left), np.inf), np.vecdot(now, now)
        best = np.arange(count), distances.argmin(axis=1)
        after, is_there = distances[best], misses.max(axis=1) <= _TOLERANCE / 10
        self.work += 300 + count * (slopes[0].size // 40 + min(slopes.shape[1:]) ** 3 // 1500)
        is_better = (after < before) & ~is_there
        gain = np.where(is_there, 0, np.where(is_better, np.maximum(after / before, 1e-12), 1))
        return np.where(is_better[:, None], tried[best], rows), gain

    def in_short_numbers(
        self, row: Array, *, is_thorough: bool, is_close: bool = False
    ) -> dict[str, Fraction]:
        """A solution near this one. A value that only an irrational number can take is left out.

        One that `is_close` tries tenths first, where 0 and 1 would often make the instance degenerate.
        """
        exact: dict[int, Fraction] = {}
        rounded = np.array([np.rint(row * q) / q for q in _DENOMINATORS])
        fits = self.meets(rounded)
        fits[: _DENOMINATORS.index(10) if is_close else 0] = False
        if fits[0] or (fits.any() and not is_thorough):
            q = _DENOMINATORS[fits.argmax()]
            exact = {place: Fraction(int(np.rint(x * q)), q) for place, x in enumerate(row)}
        is_free = np.array([place not in exact for place in range(len(row))])
        for place in np.argsort(~self.is_whole, kind="stable") if not exact else ():
            tenths = [Fraction(round(10 * row[place]), 10)] if is_close and not self.is_whole[place] else []
            options = list(dict.fromkeys([*tenths, *_short_options(row[place], bool(self.is_whole[place]))]))
            trials = np.repeat(row[None], len(options), axis=0)
            trials[:, place], is_free[place] = [float(option) for option in options], False
            if not self.meets(trials)[0]:
                mask = np.broadcast_to(is_free & ~self.is_whole, trials.shape)
                trials = self.descended(trials, np.full(len(options), 10 * _LEAST_MARGIN), mask, 12, np.inf)
            if (fits := self.meets(trials)).any():
                row, exact[int(place)] = trials[fits.argmax()], options[fits.argmax()]
            else:
                is_free[place] = True
        return {self.unknowns[place].name: value for place, value in exact.items()}


def _within(values: Array, limit: float) -> Array:
    """In place. `np.clip` takes several times as long on small arrays."""
    return np.asarray(np.minimum(np.maximum(values, -limit, out=values), limit, out=values))


@cache
def _dampers(size: int) -> Array:
    return np.asarray(_DAMPINGS[:, None, None] * np.eye(size))


def _medians(rows: Array) -> Array:
    """As a column. On such small arrays `np.median` takes ten times as long."""
    ordered, width = np.sort(rows), rows.shape[1]
    return np.asarray((ordered[:, (width - 1) // 2] + ordered[:, width // 2]) / 2)[:, None]


def _damped_solutions(slopes: Array, targets: Array) -> Array:
    """For each start and each damping, by the smaller of the two systems of normal equations."""
    is_wide = slopes.shape[1] > slopes.shape[2]
    gram, right = (
        (slopes.mT @ slopes, targets[..., None])
        if is_wide
        else (slopes @ slopes.mT, slopes @ targets[..., None])
    )
    normal = gram[:, None] + _dampers(gram.shape[1])
    try:
        solved = np.linalg.solve(normal, right[:, None])
    except np.linalg.LinAlgError:
        # Rounding swallowed the damping. No step is taken, and these starts are given up.
        solved = np.zeros((*normal.shape[:3], 1))
    return np.asarray((slopes[:, None] @ solved if is_wide else solved)[..., 0])


def _short_options(value: float, is_whole: bool) -> Iterator[Fraction]:
    """The shortest first."""
    yield from (Fraction(0), Fraction(1 if value > 0 else -1))
    yield from (Fraction(float(f"{value:.0e}")).limit_denominator(10**12),) if abs(value) > 10 else ()
    for q in _DENOMINATORS[: 1 if is_whole else 5]:
        yield Fraction(round(value * q), q)
    if not is_whole:
        yield from (Fraction(f"{value:.{digits}e}") for digits in (0, 1, 3))
        # One that the equations fix may be any fraction.
        if abs((nearest := Fraction(value).limit_denominator(10**5)) - value) < 1e-10 * abs(value):
            yield nearest


def _is_bounded_below(unknown: Node, parts: Sequence[Node]) -> bool:
    return unknown.kind == "nat" or any(
        part.op in ("le", "lt") and part.args[1] is unknown and part.args[0].number is not None
        for part in parts
    )
