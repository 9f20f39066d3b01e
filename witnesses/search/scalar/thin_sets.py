"""The charts worth searching: the hypotheses' equalities, and the thin sets where statements break.

Those are the boundaries of the hypotheses, the ties of the claim, the zeros of divisors, the kinks,
the diagonals and the stationary points. Random points never fall on them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, pairwise

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.search.scalar.chart import Chart, Work
from lemmalab.witnesses.search.scalar.exact_instances import instance_at
from lemmalab.witnesses.symbolic.algebra import derivative, whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.balls import closed_value
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    PROPOSITIONS,
    Node,
    apply,
    conjuncts,
    constant,
    negation,
    steps,
    variable,
)
from lemmalab.witnesses.symbolic.plain_numbers import familiar_irrationals, fraction_of
from lemmalab.witnesses.symbolic.records import MissingField, record_named
from lemmalab.witnesses.symbolic.solving import Solution, solutions
from lemmalab.witnesses.symbolic.translation import Problem, nodes_at

OFFSET = variable("~offset")
_MAIN_BRANCHES = 32
_BRANCHES, _INTERSECTION_BRANCHES = 6, 2
_MAX_SURFACES = 40
_MAX_LANDMARKS = 60
_SOLVING_COST = 4000
"""Per node of the equations, in rows of floats."""


class Charts:
    def __init__(self, problem: Problem, work: Work, generator: np.random.Generator) -> None:
        self.problem, self.work, self.generator = problem, work, generator
        self.nodes = steps(problem.condition, problem.claim)
        self.numbers = _numbers_in(self.nodes)
        self.landmarks = familiar_irrationals() | self.numbers
        self.equalities = [part.gap for part in conjuncts(problem.condition) if part.op == "eq"]
        self.plain = self._chart(Solution({}, ()))
        self._seen: set[object] = {((), ())}  # The plain chart has no definition and no equation.
        self.main = list(self.charts_on([], _MAIN_BRANCHES)) if self.equalities else []

    def _chart(self, solution: Solution) -> Chart:
        return Chart(self.problem, solution, self.landmarks, self.work)

    def charts_on(
        self, surfaces: Sequence[Node], branches: int = _BRANCHES, turn: int = 0
    ) -> Iterator[Chart]:
        """Each `turn` prefers to solve for another variable."""
        equations = [*surfaces, *self.equalities]
        self.work.spent += _SOLVING_COST * len(steps(*equations)) * len(equations)
        unknowns = self.problem.variables[turn:] + self.problem.variables[:turn]
        for solution in islice(solutions(equations, unknowns), branches):
            key = tuple(sorted(solution.definitions.items(), key=lambda pair: pair[0])), solution.rest
            if key not in self._seen:
                self._seen.add(key)
                self.work.spent += _SOLVING_COST * len(self.nodes)
                yield self._chart(solution)

    def as_roots(self, instance: Instance) -> Instance | None:
        """The same point as a root of the equalities themselves, which then hold by construction."""
        chart = self._chart(Solution({}, tuple(self.equalities)))
        try:
            row = np.array([float(number(instance[node.name])) for node in chart.coordinates])
        except InputError:
            return None
        return instance_at(chart, row, as_roots=True) if chart.pivots and np.isfinite(row).all() else None

    def turned(self, limit: float) -> Iterator[Chart]:
        """The equalities solved for other variables, which then have plain values in their turn."""
        for turn in range(1, min(4, len(self.problem.variables))):
            if self.work.spent <= limit:
                yield from self.charts_on([], turn=turn)

    def special(self, limit: float) -> Iterator[Chart]:
        """On the thin sets, until the work spent passes the limit."""
        for surfaces, branches in self._thin_sets():
            if self.work.spent > limit:
                return
            yield from self.charts_on(surfaces, branches)

    def _thin_sets(self) -> Iterator[tuple[Sequence[Node], int]]:
        """The likeliest first, each with the number of its branches to search."""
        boundaries = self._boundaries(self.problem.condition)
        ties, singularities = self._boundaries(self.problem.claim), self._singularities()
        diagonals = [a - b for a, b in combinations(self.problem.variables[:6], 2)]
        level = [a - b for a, b in pairwise(self.problem.variables)]
        denied = [part.gap for part in conjuncts(negation(self.problem.claim)) if part.op == "eq"]
        limits = [comparison.gap for comparison in boundaries]
        surfaces = [*limits, *singularities, *(comparison.gap for comparison in ties), *diagonals]
        groups = chain(
            [denied, *([surface] for surface in surfaces), level, limits],
            self._stationary(),
            self._far(),
            *(_beside(*comparison.args) for comparison in boundaries),
            ([singularity - OFFSET] for singularity in singularities),
        )
        yield from ((group, _BRANCHES) for group in groups if group)
        yield from ((group, _INTERSECTION_BRANCHES) for group in self._intersections(surfaces, level))

    def _boundaries(self, claim: Node) -> list[Node]:
        excluded = [part for part in conjuncts(self.problem.condition) if part.op in ("eq", "ne")]
        found = [node for node in steps(claim) if node.op in COMPARISONS and node.free]
        return [node for node in found if node not in (*excluded, *self.problem.domain)][:_MAX_SURFACES]

    def _singularities(self) -> list[Node]:
        found = [
            surface for node in self.nodes if node.free for surface in _singular_sets(node) if surface.free
        ]
        return list(dict.fromkeys(found))[:_MAX_SURFACES]

    def _stationary(self) -> Iterator[list[Node]]:
        """Where the claim's margin is least, however narrow the dip."""
        for chart in (self.main or [self.plain])[:4]:
            reals = [node for node in chart.free if not node.whole]
            if chart.claim.op in ("le", "lt", "ne") and not chart.pivots and len(reals) <= 5:
                try:
                    slopes = [derivative(chart.claim.gap, node.name) for node in reals]
                except MissingField:
                    continue
                yield from (slopes, slopes[1:], *([slope] for slope in slopes))

    def _far(self) -> Iterator[list[Node]]:
        """Beyond the range of floats, one variable at a time."""
        for node in self.problem.variables[:4] if not self.equalities else ():
            yield [node - constant(10) ** variable(OFFSET.name, "nat" if node.whole else "int")]

    def _intersections(self, surfaces: Sequence[Node], level: Sequence[Node]) -> Iterator[list[Node]]:
        room = len(self.problem.variables) - len(self.equalities)
        if room < 2:
            return
        yield from ([*level, surface] for surface in surfaces[:8])
        for _ in range(min(200, len(surfaces) ** 2)):
            size = min(room, len(surfaces), 1 + int(self.generator.geometric(0.6)))
            chosen = sorted(self.generator.choice(len(surfaces), size, replace=False))
            yield [surfaces[index] for index in chosen]


def _beside(lhs: Node, rhs: Node) -> Iterator[list[Node]]:
    """At all distances from a boundary, even those that floats cannot add to it."""
    yield [rhs - lhs - OFFSET]
    if any(side.number is None or abs(side.number) > 1e100 for side in (lhs, rhs) if not side.free):
        yield [rhs - lhs * apply("exp", OFFSET)]


def _singular_sets(node: Node) -> list[Node]:
    """Where the operation takes a junk value, jumps or has a kink."""
    if (record := record_named(node.op)) is not None:
        return [] if record.breaks is None else list(nodes_at(record, "breaks", *node.args))
    if node.op in ("abs", "sign") or (node.op == "pow" and (whole_exponent(node) or 0) < 1):
        return [node.args[0]]
    if node.op == "div":
        return [node.args[1]]
    if node.op in ("min", "max"):
        return [node.args[0] - node.args[1]]
    if node.op == "floor":
        return [node.args[0] - variable("~whole", "int")]
    return []


def _numbers_in(nodes: Sequence[Node]) -> dict[float, Node]:
    closed = [node for node in nodes if not node.free and node.op not in PROPOSITIONS][:_MAX_LANDMARKS]
    numbers = [*closed, *(-node for node in closed)]
    values = {float(closed_value(node)): node for node in reversed(numbers)}
    # A float that is a plain number keeps that meaning, though 1 + 1e-30 rounds to it as well.
    return {
        value: constant(fraction_of(value)) if float(f"{value:.9g}") == value else node
        for value, node in values.items()
        if math.isfinite(value)
    }
