"""Decide ∃ and ∀ over numbers and short vectors, on one instance.

Both ask whether some point meets a condition. Yes is shown by such a point, or by a change of sign
that proves a root. No is shown by real algebra or by interval subdivision.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

import numpy as np

from lemmalab.statements.core.logic import FORALL
from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.evaluation.evaluator import NO_VALUE_FOUND, Scope
from lemmalab.witnesses.evaluation.quantified import Question
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.symbolic.floats import Floats, Value
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.intervals import Interval, Intervals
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
from lemmalab.witnesses.symbolic.translation import NotScalar

_ROWS = 2000
_CHECKED = 3
_NARROWINGS = 5
_SOLVER_EFFORT, _INTERVAL_WORK = 0.1, 600
_SIZES = np.concatenate([np.arange(65), 2.0 ** np.arange(-120, 121, 0.5), 2.0 ** np.arange(-900, 901, 60)])


def decided(claim: Term, scope: Scope) -> Truth | None:
    """The truth of a claim that begins with ∃ or ∀, or None if it speaks of more than nodes can."""
    question, is_existence = Question(scope), not claim.is_a(FORALL)
    try:
        condition = question.sought(claim, is_existence, {})
    except (NotScalar, NoMethod, Undecided):
        return None
    with np.errstate(all="ignore"):
        is_met = _can_be_met(condition)
    if is_met is not None:
        return Truth(is_met == is_existence, question.origin)
    # No screening meets an equation, so there it is no evidence that nothing was found.
    if is_existence or any(part.op == "eq" for part in conjuncts(condition)):
        return Truth.shown(None, NO_VALUE_FOUND)
    return Truth.sampled("∀, screened in floats")


@lru_cache(maxsize=1024)
def _can_be_met(condition: Node) -> bool | None:
    unknowns = variables_in(condition)
    if not unknowns:
        return _truth_at(condition, [], [])
    columns = _candidates(condition, unknowns)
    holds = np.broadcast_to(_floats(unknowns, columns).value(condition).holds, len(columns[0]))
    points = np.transpose(columns)[holds]
    plainest = points[np.argsort(abs(np.log(abs(points) + (points == 0))).sum(axis=1))[:_CHECKED]]
    if any(_truth_at(condition, unknowns, point) for point in plainest):
        return True
    if len(unknowns) == 1 and not unknowns[0].whole and _has_root(condition, unknowns[0], columns[0]):
        return True
    answer = asked([condition], _SOLVER_EFFORT)
    if answer.is_impossible or answer.is_solution:
        return answer.is_solution
    if answer.point and _truth_at(condition, unknowns, [answer.point.get(x.name, 0.0) for x in unknowns]):
        return True
    return False if is_shown(condition, FALSE, _INTERVAL_WORK) else None


def _floats(unknowns: Sequence[Node], columns: Sequence[Array]) -> Floats:
    return Floats(
        {x: Value(column, 0.0) for x, column in zip(unknowns, columns, strict=True)}, len(columns[0])
    )


def _truth_at(condition: Node, unknowns: Sequence[Node], point: Sequence[float] | Array) -> bool | None:
    if not np.isfinite(point).all():
        return None
    values = {x.name: constant(Fraction(value)) for x, value in zip(unknowns, point, strict=True)}
    truth: bool | None = Intervals({}).value(substituted([condition], values)[0])
    return truth


def _candidates(condition: Node, unknowns: Sequence[Node]) -> list[Array]:
    """All scales, and the stretches between the numbers in the condition. One unknown gets them in order."""
    closed = [node for node in steps(condition) if node.number is not None][:16]
    marks = np.unique([0.0, *(Floats({}, 1).column(node)[0] for node in closed)])
    between = [np.linspace(low, high, 9) for low, high in pairwise(marks)]
    pool = np.unique(np.concatenate([_SIZES, -_SIZES, marks, *between]))
    pool = pool[np.isfinite(pool)]
    if len(unknowns) == 1:
        return [np.unique(np.rint(pool)) if unknowns[0].whole else pool]
    generator, shape = np.random.default_rng(0), (len(unknowns), _ROWS)
    modest = np.rint(generator.normal(size=shape) * generator.choice([2, 8, 64], _ROWS))
    columns = np.hstack([modest, modest / 16, modest / 1024, generator.choice(pool, shape)])
    return [np.rint(column) if x.whole else column for x, column in zip(unknowns, columns, strict=True)]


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
