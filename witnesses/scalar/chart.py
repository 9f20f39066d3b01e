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

from lemmalab.statements.errors import InputError
from lemmalab.witnesses import instances
from lemmalab.witnesses.effort import NoMethod, Undecided
from lemmalab.witnesses.instances import ROOT_WORDS
from lemmalab.witnesses.scalar.balls import MAX_TERMS, Balls, closed_value, whole_number
from lemmalab.witnesses.scalar.floats import ROUNDING, Array, Floats, Value, float_steps
from lemmalab.witnesses.scalar.newton import ball_root, float_roots
from lemmalab.witnesses.scalar.nodes import (
    Node,
    constant,
    substituted,
    variable,
    variables_in,
)
from lemmalab.witnesses.scalar.roots import real_roots
from lemmalab.witnesses.scalar.solving import Solution
from lemmalab.witnesses.scalar.spelling import (
    RECOGNITION_BITS,
    algebraic_forms,
    fraction_of,
    polynomial_root,
    recognised,
    snapped,
    text_of,
)
from lemmalab.witnesses.scalar.translation import Problem
from lemmalab.witnesses.witness import Instance
from lemmalab.witnesses.zero_test import SYMPY_FAILURES

COLD_STEPS, WARM_STEPS = 24, 5
_PRECISIONS = (192, 2048)
_SPELLING_COST = 100_000
_TIDY_LENGTH = 16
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
        exact = self._exact_part(row)
        for bits in _PRECISIONS:
            with ctx.workprec(bits):
                point = self._balls(row, exact)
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

    def _spelled(self, node: Node, value: float) -> Node:
        if node.whole:
            return constant(int(fraction_of(value)))
        return self.landmarks.get(value) or constant(fraction_of(value))

    def _exact_part(self, row: Array) -> dict[Node, Node]:
        """The free coordinates, and the pivots too where they are plain numbers."""
        plain = np.concatenate([row[: len(self.free)], snapped(row[len(self.free) :], 1e-5)])
        exact = {node: self._spelled(node, float(v)) for node, v in zip(self.coordinates, plain, strict=True)}
        if any(not pivot.whole for pivot in self.pivots):
            with ctx.workprec(_PRECISIONS[0]):
                balls = Balls({node: closed_value(value) for node, value in exact.items()})
                if any(balls.sign_of(balls.value(equation)) != 0 for equation in self.equations):
                    return {node: value for node, value in exact.items() if node.whole or node in self.free}
        return exact

    def _balls(self, row: Array, exact: Mapping[Node, Node]) -> dict[Node, arb] | None:
        point = {node: closed_value(value, ctx.prec) for node, value in exact.items()}
        start = {
            node: arb(float(v)) for node, v in zip(self.coordinates, row, strict=True) if node not in exact
        }
        if not start:
            return point
        root = ball_root(self._binding(list(start)), list(start), point, list(start.values()))
        return None if root is None else point | dict(zip(start, root, strict=True))

    def _binding(self, unknowns: Sequence[Node]) -> list[Node]:
        return [e for e in self.equations if any(unknown.name in e.free for unknown in unknowns)]

    def instance(self, row: Array, *, as_roots: bool = False) -> dict[str, int | str] | None:
        """As an instance file holds it. `as_roots` keeps pivots as roots, though they have a closed form."""
        exact = self._exact_part(row)
        if as_roots:
            exact = {node: value for node, value in exact.items() if node.whole or node in self.free}
        self.work.spent += _SPELLING_COST * (1 + 10 * len(self.pivots))
        with ctx.workprec(RECOGNITION_BITS):
            point = self._balls(row, exact)
            if point is None:
                return None
            balls = Balls(point)
            forms = {node.name: form for node, form in (exact | self._roots(point, exact, as_roots)).items()}
            values = [
                value if as_roots else _plainest(value, balls.value(formula), node.whole)
                for node, formula, value in zip(
                    self.problem.variables, self.values, substituted(self.values, forms), strict=True
                )
            ]
        return {
            node.name: _raw(value, node.whole)
            for node, value in zip(self.problem.variables, values, strict=True)
        }

    def _roots(
        self, point: Mapping[Node, arb], exact: Mapping[Node, Node], as_roots: bool
    ) -> dict[Node, Node]:
        """Closed forms for the pivots if all have one, and otherwise their equations."""
        unknowns = [node for node in self.pivots if node not in exact]
        forms = {node: form for node in unknowns if (form := recognised(point[node])) is not None}
        if len(forms) == len(unknowns) and not (as_roots and unknowns):
            return forms
        names = ["t"] if len(unknowns) == 1 else [f"t{n}" for n in range(1, len(unknowns) + 1)]
        renaming = {node.name: variable(name) for node, name in zip(unknowns, names, strict=True)}
        equations = substituted(
            self._binding(unknowns), {n.name: form for n, form in exact.items()} | renaming
        )
        roots = _root_forms(equations[: len(unknowns)], names, [point[node] for node in unknowns])
        return dict(zip(unknowns, roots, strict=True))


def _root_forms(equations: Sequence[Node], names: Sequence[str], root: Sequence[arb]) -> list[Node]:
    """Each is a variable whose name is its text, or a polynomial in one."""
    formulas, guesses = [text_of(e) for e in equations], [f"{float(part):.12g}" for part in root]
    if len(names) > 1:
        call = ", ".join(f"({', '.join(parts)})" for parts in (formulas, names, guesses))
        return algebraic_forms(root) or [variable(f"nsolve({call})[{place}]") for place in range(len(names))]
    for value, minimal in real_roots(equations[0]) or []:
        if value.overlaps(root[0]):
            return [polynomial_root([int(c) for c in minimal.numer().coeffs()], root[0])]
    return [variable(f"nsolve({formulas[0]}, {names[0]}, {guesses[0]})")]


def has_root(instance: Instance) -> bool:
    return any(word in str(value) for value in instance.values() for word in ROOT_WORDS)


def _plainest(value: Node, ball: arb, whole: bool) -> Node:
    if value.number is not None:
        return value
    if whole:
        number = whole_number(ball)
        return value if number is None else constant(number)
    form = recognised(ball)
    return form if form is not None and len(text_of(form)) <= len(text_of(value)) + 4 else value


def _raw(value: Node, whole: bool) -> int | str:
    number = value.number
    if number is not None and number.denominator == 1 and abs(number) < (10**40 if whole else 10**7):
        return int(number) if abs(number) < 2**53 else str(number)
    return _tidied(text_of(value)) if number is None else text_of(value)


def _tidied(text: str) -> str:
    """As sympy writes it, where that is shorter and can be read back."""
    if len(text) < _TIDY_LENGTH or any(word in text for word in ROOT_WORDS):
        return text
    try:
        shorter = min(text, str(instances.number(text).symbolic()), key=len)
        instances.number(shorter)
    except (InputError, Undecided, NoMethod, *SYMPY_FAILURES):
        return text
    return shorter


def _pivots(equations: Sequence[Node], candidates: Sequence[Node]) -> list[Node]:
    """One variable for each equation, a real one if it has any."""
    pivots: list[Node] = []
    for equation in sorted(equations, key=lambda equation: len(equation.free)):
        involved = [node for node in candidates if node.name in equation.free]
        options = [node for node in involved if not node.whole] or involved
        pivots.extend([node for node in options if node not in pivots][-1:])
    return pivots
