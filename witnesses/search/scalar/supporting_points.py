"""Admissible points for the evaluator to decide: the tightest that the search met, and a spread of others."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.search.scalar.chart import Chart, Screening
from lemmalab.witnesses.search.scalar.exact_instances import instance_at
from lemmalab.witnesses.symbolic.formula import Array

_KEPT_PER_BATCH = 40
_TIGHTEST = 3
_LOOKS = 400


class _Point(NamedTuple):
    chart: Chart
    row: Array
    merit: float


class SupportingPoints:
    def __init__(self) -> None:
        self._batches: list[list[_Point]] = []
        self._tightest: list[_Point] = []
        self._beyond_floats: list[_Point] = []
        self._unclear: list[_Point] = []

    @property
    def is_empty(self) -> bool:
        return not (self._batches or self._beyond_floats)

    def tightest(self) -> tuple[Chart, Array] | None:
        return max(self._tightest, key=lambda point: point.merit)[:2] if self._tightest else None

    def remember_judged(self, chart: Chart, row: Array) -> None:
        """A point that only balls can see to be admissible, as under x ≥ exp(20000)."""
        if (
            not chart.has_admissible
            and len(self._beyond_floats) < _LOOKS // 4
            and chart.judge(row).admissible
        ):
            self._beyond_floats.append(_Point(chart, row.copy(), -np.inf))

    def remember(self, chart: Chart, screening: Screening) -> None:
        def points(indices: Array) -> list[_Point]:
            return [_Point(chart, screening.rows[i].copy(), float(screening.merit[i])) for i in indices]

        admissible = np.flatnonzero(screening.admissible)
        if len(admissible):
            first = admissible[: 20 * _KEPT_PER_BATCH]
            distinct = np.unique(screening.rows[first].astype(np.float32), axis=0, return_index=True)[1]
            self._batches.append(points(first[np.sort(distinct)][:_KEPT_PER_BATCH]))
            self._tightest += points(admissible[[screening.merit[admissible].argmax()]])
        self._unclear += points(np.flatnonzero(screening.doubtful & ~screening.admissible)[:10])

    def instances(self) -> Iterator[Instance]:
        """Distinct ones. Those that balls could not decide come last, so that their cause gets reported."""
        seen, postponed = set[str](), list[tuple[Chart, Array]]()
        for chart, row in self._rows():
            judgement = chart.judge(row)
            if judgement.admissible and judgement.holds:
                instance = instance_at(chart, row)
                if instance is not None and (key := _key_of(instance)) not in seen:
                    seen.add(key)
                    yield instance
            elif judgement.admissible is not False and len(postponed) < (_TIGHTEST if len(row) else 1):
                postponed.append((chart, row))
        if not seen:
            yield from filter(
                lambda found: found is not None, (instance_at(chart, row) for chart, row in postponed)
            )

    def _rows(self) -> Iterator[tuple[Chart, Array]]:
        plain = [point for batch in self._batches[:2] for point in batch[:4]]
        tightest = sorted(self._tightest, key=lambda point: -point.merit)[:_TIGHTEST]
        spread = [point for turn in zip_longest(*self._batches[:12]) for point in turn if point is not None]
        others = [point for batch in self._batches[12:] for point in batch[:2]]
        yield from (point[:2] for point in plain)
        yield from ((point.chart, _with_fewest_digits(point)) for point in tightest)
        yield from (point[:2] for point in [*spread, *self._beyond_floats, *others, *self._unclear][:_LOOKS])


def _key_of(instance: Instance) -> str:
    """One root may be written with different equations."""
    return re.sub(r"nsolve\(.*?, t, ", "", str(instance))


def _with_fewest_digits(point: _Point) -> Array:
    """The same point with the fewest digits that keep it as tight."""
    options = np.array([[float(f"{value:.{digits}g}") for value in point.row] for digits in range(1, 18)])
    screening = point.chart.screen(options)
    keeps = screening.admissible & (screening.merit >= point.merit - 1e-10)
    return np.array(screening.rows[keeps.argmax()] if keeps.any() else point.row)
