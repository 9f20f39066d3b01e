"""Whether some point meets a condition on scalars.

Yes is shown by such a point, or by a change of sign that proves a root. No is shown by real algebra or
by interval subdivision.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.symbolic.arithmetics.floats import Floats, Value, closed_float
from lemmalab.witnesses.symbolic.arithmetics.intervals import Interval, Intervals
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import (
    FALSE,
    Node,
    conjunction,
    conjuncts,
    constant,
    steps,
    substituted,
    variables_in,
)
from lemmalab.witnesses.symbolic.proving import asked
from lemmalab.witnesses.symbolic.subdivision import is_shown

_ROWS = 2000
_CHECKED = 3
_NARROWINGS = 5
_SOLVER_EFFORT, _INTERVAL_WORK = 0.5, 600
_SIZES = np.concatenate([np.arange(65), 2.0 ** np.arange(-120, 121, 0.5), 2.0 ** np.arange(-900, 901, 60)])


class Satisfaction(NamedTuple):
    is_met: bool | None
    points: Sequence[Mapping[str, Node]] = ()
    """Some that meet the condition. There may be none to show, as for a root with no closed form."""


@lru_cache(maxsize=4096)
def satisfaction(condition: Node) -> Satisfaction:
    with np.errstate(all="ignore"):
        unknowns = variables_in(condition)
        if not unknowns:
            return Satisfaction(_truth_at(condition, {}), [{}])
        columns = _candidates(condition, unknowns)
        holds = np.broadcast_to(_floats(unknowns, columns).value(condition).holds, len(columns[0]))
        rows = np.transpose(columns)[holds]
        plainest = rows[np.argsort(abs(np.log(abs(rows) + (rows == 0))).sum(axis=1))[:_CHECKED]]
        points = [point for row in plainest if _truth_at(condition, point := _point(unknowns, row))]
        return Satisfaction(True, points) if points else _solved(condition, unknowns, columns[0])


def _solved(condition: Node, unknowns: Sequence[Node], first_column: Array) -> Satisfaction:
    if len(unknowns) == 1 and not unknowns[0].whole and _has_root(condition, unknowns[0], first_column):
        return Satisfaction(True)
    answer = asked([condition], _SOLVER_EFFORT)
    row = [] if answer.point is None else [answer.point.get(x.name, 0.0) for x in unknowns]
    if row and np.isfinite(row).all() and _truth_at(condition, point := _point(unknowns, row)):
        return Satisfaction(True, [point])
    if answer.is_impossible or answer.is_solution:
        return Satisfaction(answer.is_solution)
    return Satisfaction(False if is_shown(condition, FALSE, _INTERVAL_WORK) else None)


def _point(unknowns: Sequence[Node], row: Sequence[float] | Array) -> dict[str, Node]:
    return {x.name: constant(Fraction(value)) for x, value in zip(unknowns, row, strict=True)}


def _floats(unknowns: Sequence[Node], columns: Sequence[Array]) -> Floats:
    return Floats(
        {x: Value(column, 0.0) for x, column in zip(unknowns, columns, strict=True)}, len(columns[0])
    )


def _truth_at(condition: Node, point: Mapping[str, Node]) -> bool | None:
    truth: bool | None = Intervals({}).value(substituted([condition], point)[0])
    return truth


def _candidates(condition: Node, unknowns: Sequence[Node]) -> list[Array]:
    """All scales, and the stretches between the numbers in the condition. One unknown gets them in order."""
    numbers = [node for node in steps(condition) if node.number is not None][:16]
    marks = np.unique([0.0, *(closed_float(node).value for node in numbers)])
    between = marks[:-1, None] + np.arange(1, 8) * (np.diff(marks) / 8)[:, None]
    pool = np.unique(np.concatenate([_SIZES, -_SIZES, marks, between.ravel()]))
    pool = pool[np.isfinite(pool)]
    if len(unknowns) == 1:
        return [np.unique(np.rint(pool)) if unknowns[0].whole else pool]
    draws = map(_draws, range(len(unknowns)))
    columns = [np.append(modest, pool[(shares * len(pool)).astype(int)]) for modest, shares in draws]
    return [np.rint(column) if x.whole else column for x, column in zip(unknowns, columns, strict=True)]


@lru_cache(maxsize=128)
def _draws(place: int) -> tuple[Array, Array]:
    """For the unknown at this place: modest numbers, and shares of the way through a pool."""
    generator = np.random.default_rng(place)
    modest = np.rint(generator.normal(size=_ROWS) * np.resize([2, 8, 64], _ROWS))
    return np.concatenate([modest, modest / 16, modest / 1024]), generator.random(_ROWS)


def _has_root(condition: Node, unknown: Node, points: Array) -> bool:
    """By the intermediate value theorem, on a stretch where all but one equation holds throughout."""
    parts = conjuncts(condition)
    equation = next((part for part in parts if part.op == "eq" and part.free), None)
    if equation is None:
        return False
    others = conjunction(part for part in parts if part is not equation)

    def crossings(grid: Array) -> list[tuple[float, float]]:
        floats = _floats([unknown], [grid])
        value, error = floats.value(equation.gap)
        is_clear = np.broadcast_to(abs(value) > error, grid.shape)
        signs = np.broadcast_to(np.sign(value), grid.shape)[is_clear]
        allowed = np.broadcast_to(floats.value(others).holds, grid.shape)[is_clear]
        places = np.flatnonzero((signs[:-1] != signs[1:]) & (allowed[:-1] | allowed[1:]))
        return sorted((tuple(grid[is_clear][at : at + 2]) for at in places), key=lambda ends: abs(ends[0]))

    for stretch in crossings(points)[:_CHECKED]:
        for _ in range(_NARROWINGS):
            if _encloses_root(equation.gap, others, unknown, *stretch):
                return True
            stretch = next(iter(crossings(np.linspace(*stretch, 200))), stretch)
    return False


def _encloses_root(gap: Node, others: Node, unknown: Node, low: float, high: float) -> bool:
    inside = Intervals({unknown: Interval(float(low), float(high))})
    if inside.value(others) is not True or not inside.is_smooth(gap, unknown.name):
        return False
    ends = (substituted([gap], {unknown.name: constant(Fraction(end))})[0] for end in (low, high))
    below, above = sorted(map(Intervals({}).value, ends))
    return bool(below.high <= 0 <= above.low)
