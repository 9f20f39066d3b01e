"""A chart: the points of a problem that lie on some equations, by their free coordinates.

A row of floats gives the free variables and a first guess for each *pivot*, which Newton's method
then finds. Every other variable has a closed form. Each row also stands for an exact instance.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import arb, ctx

from lemmalab.witnesses.symbolic.arithmetics.balls import MAX_TERMS, Balls, closed_value
from lemmalab.witnesses.symbolic.arithmetics.floats import ROUNDING, Floats, Value, float_steps
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.newton import ball_root, float_roots
from lemmalab.witnesses.symbolic.nodes import (
    LOOPS,
    Node,
    constant,
    substituted,
    variable,
    variables_in,
)
from lemmalab.witnesses.symbolic.plain_numbers import fraction_of, snapped
from lemmalab.witnesses.symbolic.solving import Solution
from lemmalab.witnesses.symbolic.translation import Problem

COLD_STEPS, WARM_STEPS = 24, 5
_PRECISIONS = (192, 2048)
_FEW_TERMS = 300
_BALL_COST = 600
"""What one operation on balls costs, in rows of floats."""


class Work:
    """Work is counted, in operations on one row of floats, so that a seed reproduces a search."""

    def __init__(self) -> None:
        self.spent = self.points = 0


class Screening(NamedTuple):
    """What floats say of each row. `merit` rises towards a violation, or else towards being admissible."""

    rows: Array
    admissible: Array
    violated: Array
    doubtful: Array
    """It may be a counterexample, for all that floats can tell."""
    certain: Array
    junk: Array
    merit: Array


class Judgement(NamedTuple):
    """What balls say of one row. None is "out of reach"."""

    admissible: bool | None
    holds: bool | None
    junk: bool = False


class Chart:
    def __init__(
        self, problem: Problem, solution: Solution, landmarks: Mapping[float, Node], work: Work
    ) -> None:
        self.problem, self.landmarks, self.work = problem, landmarks, work
        self.definitions, self.equations = solution
        self.condition, self.claim = substituted([problem.condition, problem.claim], self.definitions)
        self.values = substituted(problem.variables, self.definitions)
        self.coordinates = variables_in(*self.values, *self.equations)
        self.pivots = _pivots(self.equations, [c for c in self.coordinates if c in problem.variables])
        self.free = [node for node in self.coordinates if node not in self.pivots]
        self.coordinates = [*self.free, *self.pivots]
        self.has_admissible = False
        self._judged: dict[tuple[bytes, int], Judgement] = {}

    @property
    def is_solved(self) -> bool:
        return bool(self.definitions or self.pivots)

    @cached_property
    def size(self) -> int:
        """Roughly the operations that one row takes."""
        solving = (
            WARM_STEPS * (1 + len(self.pivots)) * len(float_steps(*self.equations)) if self.pivots else 0
        )
        return len(float_steps(self.condition, self.claim)) + solving

    def screen(self, rows: Array, gauge: Array | int = 0, newton_steps: int = COLD_STEPS) -> Screening:
        errors = np.where(rows == np.rint(rows), ROUNDING * (abs(rows) > 2**53), ROUNDING) * abs(rows)
        if self.pivots:
            rows = rows.copy()
            self._solve(rows, errors, newton_steps)
        columns = zip(self.coordinates, rows.T.copy(), errors.T.copy(), strict=True)
        floats = Floats({node: Value(value, error) for node, value, error in columns}, len(rows), gauge)
        condition, claim = floats.value(self.condition), floats.value(self.claim)
        self.work.spent += floats.work + (10 + 6 * len(self.coordinates)) * len(rows) + 30_000
        self.work.points += len(rows)
        steady, finite = ~floats.shaky, np.isfinite(rows).all(axis=1)
        admissible = condition.holds & finite
        self.has_admissible |= bool(admissible.any())
        excluded, settled = ~condition.holds & condition.sure & steady, claim.holds & claim.sure & steady
        merit = np.where(admissible, -claim.margin, condition.margin)
        return Screening(
            rows=rows,
            admissible=admissible,
            violated=admissible & ~claim.holds & ~np.isnan(claim.margin),
            doubtful=~excluded & ~settled & finite,
            certain=claim.sure & steady,
            junk=floats.junk,
            merit=np.where(np.isnan(merit) | ~steady, -np.inf, merit),
        )

    def _solve(self, rows: Array, errors: Array, steps: int) -> None:
        """A whole pivot is solved for as a real one, and rounded."""
        relaxed = {pivot.name: variable(pivot.name) for pivot in self.pivots}
        given, first = dict(zip(self.free, rows.T, strict=False)), len(self.free)
        equations = substituted(self.equations, relaxed)
        roots, root_errors, work = float_roots(
            equations, list(relaxed.values()), given, rows[:, first:], steps
        )
        whole = np.array([pivot.whole for pivot in self.pivots])
        rows[:, first:] = np.where(whole, np.rint(roots), np.where(abs(roots) < root_errors, 0, roots))
        errors[:, first:] = np.where(whole, 0, root_errors)
        self.work.spent += work

    def plainest_first(self, rows: Array) -> Array:
        """An order of the rows that puts those with plain pivots in front."""
        pivots = rows[:, len(self.free) :] * (1 + 1e-12)
        unfamiliar = (snapped(pivots, 1e-9) == pivots).sum(axis=1)
        size = (abs(pivots) + (pivots < 0)).sum(axis=1) * (not self.free)
        return np.lexsort([size, unfamiliar])

    def judge(self, row: Array, terms: int = MAX_TERMS) -> Judgement:
        key = row.tobytes(), terms
        if key not in self._judged:
            self._judged[key] = self._judgement(row, terms)
        return self._judged[key]

    def _judgement(self, row: Array, terms: int) -> Judgement:
        """With more bits as long as a tie, or an overflow, may hide a violation."""
        exact = self.exact_part(row)
        for bits in _PRECISIONS:
            with ctx.workprec(bits):
                point = self.in_balls(row, exact)
                if point is None:
                    return Judgement(False, None)
                balls = Balls(point, terms)
                holds = balls.value(self.claim)
                is_clear = holds is True and not balls.tied
                admissible = balls.value(self.condition)
            self.work.spent += _BALL_COST * (balls.work + 20) * (1 + 20 * len(self.pivots))
            if is_clear or (not balls.tied and (admissible is False or None not in (holds, admissible))):
                break
        return Judgement(admissible, holds, balls.junk)

    def violates(self, row: Array, is_likely: bool, junk_allowed: bool) -> bool:
        """Where floats saw a clear violation, a long sum is not worth running in balls as well."""
        admissible, holds, junk = self.judge(row, _FEW_TERMS if is_likely else MAX_TERMS)
        if is_likely:
            return admissible is not False and holds is not True and (junk_allowed or not junk)
        return admissible is True and holds is False and (junk_allowed or not junk)

    def rows_at(self, wholes: Sequence[int]) -> Array:
        """Of a chart with one coordinate. They stand for these very numbers, though floats round them."""
        self.landmarks = {**self.landmarks, **{float(whole): constant(whole) for whole in wholes}}
        return np.array(wholes, float)[:, None]

    def is_open_far_out(self, row: Array) -> bool:
        """Whether the row is admissible, its long sums have rough bounds, and those allow a violation."""
        with ctx.workprec(_PRECISIONS[0]):
            balls = Balls(self.in_balls(row, self.exact_part(row)) or {}, splits=0)
            is_admissible, holds = balls.value(self.condition), balls.value(self.claim)
        self.work.spent += _BALL_COST * balls.work
        is_bounded = all(value.is_finite() for node, value in balls.values.items() if node.op in LOOPS)
        return bool(is_admissible) and is_bounded and holds is not True

    def _spelled(self, node: Node, value: float) -> Node:
        landmark = self.landmarks.get(value)
        if landmark is not None and (landmark.whole or not node.whole):
            return landmark
        return constant(int(fraction_of(value)) if node.whole else fraction_of(value))

    def exact_part(self, row: Array) -> dict[Node, Node]:
        """The free coordinates, and the pivots too where they are plain numbers."""
        plain = np.concatenate([row[: len(self.free)], snapped(row[len(self.free) :], 1e-5)])
        exact = {node: self._spelled(node, float(v)) for node, v in zip(self.coordinates, plain, strict=True)}
        if any(not pivot.whole for pivot in self.pivots):
            with ctx.workprec(_PRECISIONS[0]):
                balls = Balls({node: closed_value(value) for node, value in exact.items()})
                if any(balls.sign_of(balls.value(equation)) != 0 for equation in self.equations):
                    return {node: value for node, value in exact.items() if node.whole or node in self.free}
        return exact

    def in_balls(self, row: Array, exact: Mapping[Node, Node]) -> dict[Node, arb] | None:
        point = {node: closed_value(value, ctx.prec) for node, value in exact.items()}
        start = {
            node: arb(float(v)) for node, v in zip(self.coordinates, row, strict=True) if node not in exact
        }
        if not start:
            return point
        root = ball_root(self.equations_on(list(start)), list(start), point, list(start.values()))
        return None if root is None else point | dict(zip(start, root, strict=True))

    def equations_on(self, unknowns: Sequence[Node]) -> list[Node]:
        return [e for e in self.equations if any(unknown.name in e.free for unknown in unknowns)]


def _pivots(equations: Sequence[Node], candidates: Sequence[Node]) -> list[Node]:
    """One variable for each equation, a real one if it has any."""
    pivots: list[Node] = []
    for equation in sorted(equations, key=lambda equation: len(equation.free)):
        involved = [node for node in candidates if node.name in equation.free]
        options = [node for node in involved if not node.whole] or involved
        pivots.extend([node for node in options if node not in pivots][-1:])
    return pivots
