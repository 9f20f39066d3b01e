"""The search for a counterexample to one scalar problem.

Floats screen, balls take a second look, and only the caller's exact evaluation confirms. The plain
points come first and the thin sets later, so a false claim usually costs a few milliseconds.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.search.scalar.chart import Chart, Screening, Work
from lemmalab.witnesses.search.scalar.climbing import best_starts, climb
from lemmalab.witnesses.search.scalar.descent import descend
from lemmalab.witnesses.search.scalar.exact_instances import has_root, instance_at
from lemmalab.witnesses.search.scalar.near_whole import near_whole_values
from lemmalab.witnesses.search.scalar.sampling import MANY_COORDINATES, Sampler
from lemmalab.witnesses.search.scalar.shrinking import shrunk
from lemmalab.witnesses.search.scalar.supporting_points import SupportingPoints
from lemmalab.witnesses.search.scalar.thin_sets import Charts
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import LOOPS, steps
from lemmalab.witnesses.symbolic.plain_numbers import snapped
from lemmalab.witnesses.symbolic.translation import Problem

if TYPE_CHECKING:
    from lemmalab.witnesses.symbolic.smt import Answer

MILLISECOND = 300_000
"""Roughly the work that a millisecond does."""
_DISAPPOINTMENTS = 3
_EXTREME = np.log(1000)
_CONFIRMING = 3
_GLIMPSE = 10_000
"""The work of looking at a row, though its judgement is remembered."""
_LIKELY_PER_BATCH = 4
_POLISHING = 40
_PLAIN_LENGTH = 3
_FEW_DENOMINATORS = 8
"""So few, and the slope is rational."""
_DESCENT_ROWS = 400
_ENDLESS = (1e9, 1e30)


class Finding(IntEnum):
    """Kinds of counterexample. The search goes on until it has one of the best kind."""

    NOTHING = auto()
    JUNK = auto()
    """It relies on a junk value."""
    ROOTED = auto()
    """It has a value with no closed form."""
    CLEAN = auto()


Confirm: TypeAlias = Callable[[Instance, Chart], Finding]


class Search:
    def __init__(
        self,
        problem: Problem,
        confirm: Confirm,
        generator: np.random.Generator,
        out_of_time: Callable[[], bool],
    ) -> None:
        self.work, self.generator = Work(), generator
        self.charts = Charts(problem, self.work, generator)
        self.support = SupportingPoints()
        self.finding = Finding.NOTHING
        self.has_loops = any(node.op in LOOPS for node in self.charts.nodes)
        self._confirm, self._out_of_time = confirm, out_of_time
        self._tried: set[tuple[str, bool]] = set()
        self._disappointments: Counter[tuple[Chart, bool, bool]] = Counter()
        self._length = 0
        self._main = [self._sampler(chart) for chart in self.charts.main or [self.charts.plain]]

    def _sampler(self, chart: Chart) -> Sampler:
        return Sampler(chart, self.charts.numbers, self.generator)

    def _is_over(self, limit: float = np.inf) -> bool:
        return self.work.spent > limit or self.finding is Finding.CLEAN or self._out_of_time()

    def glance(self, effort: float) -> None:
        """The main charts, briefly. With equalities the unsolved one goes first, for its plain points."""
        if self.charts.main:
            self._survey(self._sampler(self.charts.plain), 8 * effort, climbing=False)
        for sampler in self._main:
            self._survey(sampler, 60 * effort / len(self._main))

    def deepen(self, effort: float) -> None:
        """The thin sets, and then the main charts at length."""
        limit = self.work.spent + 240 * effort * MILLISECOND
        for chart in self.charts.special(limit) if not self._is_over() else ():
            self._survey(self._sampler(chart), 12 * effort)
            if self._is_over():
                return
        turned = self.charts.turned(self.work.spent + 60 * effort * MILLISECOND)
        others = [self._sampler(chart) for chart in turned]
        for sampler in others:
            self._survey(sampler, 30 * effort / len(others))
        share = 200 * effort + max(0, limit - self.work.spent) / MILLISECOND / 4
        samplers = self._main
        if _suits_descent(samplers[0].chart):
            self._descend(samplers[0], share)
            share /= 2
        if self.charts.main and any(node.whole for node in self.charts.plain.free):
            # Any of the whole variables may be the small one, so each is counted through in turn.
            samplers, share = [*samplers, *others, self._sampler(self.charts.plain)], 2 * share
        weights = [1 if sampler.chart.has_admissible else 0.15 for sampler in samplers]
        for sampler, weight in zip(samplers, weights, strict=True):
            self._survey(sampler, share * weight / sum(weights))
        self._lengthen_sums()

    def _lengthen_sums(self) -> None:
        """A slowly growing sum can pass its bound long after the last term that can be added up."""
        tightest = self.support.tightest() if self.has_loops else None
        if tightest is None or tightest[0].is_solved:
            return
        chart, row = tightest
        ends = {name for node in self.charts.nodes if node.op in LOOPS for name in node.args[2].free}
        is_end = np.array([node.name in ends for node in chart.coordinates], bool)
        for length in _ENDLESS if is_end.any() else ():
            far = np.where(is_end, length, row)
            if not self._is_over() and chart.is_open_far_out(far) and (instance := instance_at(chart, far)):
                self._submit(instance, chart)

    def polish(self) -> None:
        """A narrow counterexample cannot shrink one coordinate at a time, but may be plain on a thin set."""
        limit = self.work.spent + _POLISHING * MILLISECOND
        plain = _PLAIN_LENGTH * len(self.charts.problem.variables)
        charts = self.charts.special(limit)
        while self.finding is Finding.CLEAN and self._length > plain and (chart := next(charts, None)):
            screening = chart.screen(self._sampler(chart).grid(300))
            for row in screening.rows[screening.violated & screening.certain & ~screening.junk][:1]:
                instance = instance_at(chart, row) if chart.violates(row, True, False) else None
                if instance is not None and _length(instance) < self._length - 1 and not has_root(instance):
                    self._submit(instance, chart)

    def offer(self, answer: Answer) -> None:
        """A solver's model: first in floats, from where it can be shrunk, and then exactly."""
        if answer.point is None or self._is_over():
            return
        for chart in (*self.charts.main, self.charts.plain):
            row = np.array([[answer.point.get(node.name, 0.0) for node in chart.coordinates]])
            self._follow_up(chart, chart.screen(row), MILLISECOND)
        for chart in self.charts.charts_on(answer.equations):
            self._survey(self._sampler(chart), 3)

    def _survey(self, sampler: Sampler, milliseconds: float, *, climbing: bool = True) -> None:
        """Plain points, random ones, and climbs from the best of those."""
        chart, budget = sampler.chart, milliseconds * MILLISECOND
        if self._is_over():
            return
        limit, (plain_count, random_count) = self.work.spent + budget, _row_counts(chart, budget)
        grid = chart.screen(sampler.grid(plain_count))
        self._follow_up(chart, grid, budget / 6)
        if not chart.coordinates or self._is_over():
            return
        pool = chart.screen(sampler.draw(random_count))
        self._follow_up(chart, pool, budget / 6)
        is_counted = len(chart.free) == 1 and chart.free[0].whole
        is_futile = self.finding is Finding.ROOTED and chart.pivots
        if climbing and chart.free and not is_futile and not self._is_over():
            self._climb(sampler, pool, max(limit, self.work.spent + budget / 3))
        if is_counted:
            limit = max(limit, self.work.spent + budget / 3)
        if any(node.whole for node in chart.free):
            self._look_again(chart, grid, np.flatnonzero(grid.doubtful), limit)
        if is_counted and not chart.pivots:
            self._try_near_whole(chart)

    def _try_near_whole(self, chart: Chart) -> None:
        wholes = near_whole_values(chart.free[0], steps(chart.condition, chart.claim))
        if len(wholes) > _FEW_DENOMINATORS and not self._is_over():
            screening = chart.screen(chart.rows_at(wholes))
            self._look_again(chart, screening, np.flatnonzero(screening.doubtful), np.inf)
            self.support.remember(chart, screening)

    def _climb(self, sampler: Sampler, pool: Screening, limit: float) -> None:
        chart, budget = sampler.chart, limit - self.work.spent
        rounds = 16 + 14 * len(chart.free) if budget > 10 * MILLISECOND else 8
        per_climber = 16 * (1.5 * chart.size + 40 * len(chart.coordinates))
        climbers = int(np.clip(budget / rounds / per_climber / 1.5, 9, 64 * len(chart.free)))
        for screening in climb(sampler, pool, climbers, rounds, limit):
            is_last = len(screening.rows) == climbers
            self._follow_up(chart, screening, budget / 20 * is_last, remember=is_last)
            if self._is_over():
                return
        # A tie that the climbers only approached may lie at a plain point.
        nearby = [snapped(screening.rows, tolerance) for tolerance in (1e-2, 1e-5)]
        self._follow_up(chart, chart.screen(sampler.clipped(np.vstack(nearby))), budget / 20)

    def _descend(self, sampler: Sampler, milliseconds: float) -> None:
        chart, limit = sampler.chart, self.work.spent + milliseconds * MILLISECOND
        count = int(np.clip(_DESCENT_ROWS // len(chart.free), 2, 24))
        while not self._is_over(limit):
            starts = best_starts(sampler, chart.screen(sampler.draw(_DESCENT_ROWS)), count)
            for screening in descend(sampler, starts * self.generator.normal(1, 0.05, starts.shape), limit):
                self._follow_up(chart, screening, 0, remember=False)
                if self._is_over():
                    return
            self.support.remember(chart, screening)

    def _follow_up(self, chart: Chart, screening: Screening, budget: float, *, remember: bool = True) -> None:
        """Take up what looks like a violation, then what floats left in doubt while the budget lasts."""
        if remember:
            self.support.remember(chart, screening)
        junk_allowed = self.finding is Finding.NOTHING
        wanted = screening.doubtful & (junk_allowed | ~screening.junk)
        likely = np.flatnonzero(wanted & screening.violated & screening.certain)
        likely = likely[chart.plainest_first(screening.rows[likely])]
        for index in likely[np.argsort(screening.junk[likely], kind="stable")][:_LIKELY_PER_BATCH]:
            self._take_up(chart, screening.rows[index], is_likely=True)
        wanted &= ~(screening.violated & screening.certain)
        turns = self._in_turns(wanted & screening.violated, wanted & ~screening.violated)
        self._look_again(chart, screening, turns if budget else (), self.work.spent + budget)

    def _look_again(self, chart: Chart, screening: Screening, indices: Iterable[int], limit: float) -> None:
        for index in indices:
            if self._is_over(limit):
                return
            self._take_up(chart, screening.rows[index], is_likely=False)
            self.support.remember_judged(chart, screening.rows[index])
            self.work.spent += _GLIMPSE

    def _in_turns(self, *groups: Array) -> Iterator[int]:
        """From each group in turn, and from each the next in order and then one at random."""
        orders = [np.flatnonzero(group) for group in groups]
        orders += [self.generator.permutation(order)[:2000] for order in orders]
        seen = set()
        for place in range(max(map(len, orders))):
            for order in orders:
                if place < len(order) and order[place] not in seen:
                    seen.add(order[place])
                    yield order[place]

    def _take_up(self, chart: Chart, row: Array, *, is_likely: bool) -> None:
        """Far out, tanh x looks like 1 even in balls, so each kind of candidate gets only a few chances."""
        is_extreme = not is_likely and bool((abs(np.log(abs(row[row != 0]))) > _EXTREME).any())
        kind, junk_allowed = (chart, is_likely, is_extreme), self.finding is Finding.NOTHING
        if self._is_over() or self._disappointments[kind] >= _DISAPPOINTMENTS:
            return
        if chart.violates(row, is_likely, junk_allowed) and not self._is_confirmed(chart, row, junk_allowed):
            self._disappointments[kind] += 1

    def _is_confirmed(self, chart: Chart, row: Array, junk_allowed: bool) -> bool:
        if self.finding is Finding.ROOTED and has_root(instance_at(chart, row) or {}):
            return False
        is_junk = junk_allowed and chart.screen(row[None]).junk[0]
        for option in (shrunk(chart, row, junk_allowed=is_junk), row):
            instance = instance_at(chart, option)
            if instance is None or (self.finding is Finding.ROOTED and has_root(instance)):
                continue
            if self._submit(instance, chart):
                return True
        # Algebra may fail to see that a closed form meets the equalities.
        if instance is None or self.finding >= Finding.ROOTED or not chart.is_solved:
            return False
        rooted = self.charts.as_roots(instance)
        return rooted is not None and self._submit(rooted, chart)

    def _submit(self, instance: Instance, chart: Chart) -> bool:
        if (attempt := (str(instance), chart.is_solved)) in self._tried:
            return False
        self._tried.add(attempt)
        finding = self._confirm(instance, chart)
        is_better = finding > self.finding or finding is Finding.CLEAN
        if is_better:
            self.finding, self._length = finding, _length(instance)
        self.work.spent += _CONFIRMING * MILLISECOND
        return is_better


def _row_counts(chart: Chart, budget: float) -> tuple[int, int]:
    """How many plain rows and how many random ones the budget affords."""
    per_row = 2 * chart.size * (3 if chart.pivots else 1) + 20
    count = int(
        np.clip(budget / 8 / (per_row + 80 * len(chart.coordinates)), 64, 30_000 if chart.free else 300)
    )
    if not any(node.whole for node in chart.free):
        return count, count
    # Where a whole number is solved for, nothing leads from one solution to the next: counting is all.
    solves_whole = any(node.whole and node.name in chart.definitions for node in chart.problem.variables)
    return int(np.clip((0.9 if solves_whole else 0.3) * budget / per_row, 64, 500_000)), count


def _suits_descent(chart: Chart) -> bool:
    is_real = not chart.pivots and not any(node.whole for node in chart.free)
    return is_real and len(chart.free) >= MANY_COORDINATES and chart.has_admissible


def _length(instance: Instance) -> int:
    return sum(len(str(value)) for value in instance.values())
