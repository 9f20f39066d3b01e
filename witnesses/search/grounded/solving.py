"""Solve the scalar claim that one attempt leaves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.domains.instances import ROOT_WORDS
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import deny, node_of_prop
from lemmalab.witnesses.grounding.relaxing import Relaxation
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.scalar.counterexamples import MILLISECOND, Finding, Search
from lemmalab.witnesses.search.scalar.least_squares import System
from lemmalab.witnesses.symbolic.algebra import linear_parts
from lemmalab.witnesses.symbolic.nodes import (
    FALSE,
    Node,
    apply,
    conjunction,
    conjuncts,
    constant,
    negation,
    steps,
    substituted,
    variables_in,
)
from lemmalab.witnesses.symbolic.proving import asked, proof_of
from lemmalab.witnesses.symbolic.subdivision import is_identity
from lemmalab.witnesses.symbolic.translation import NotScalar, Problem, node_of

Values: TypeAlias = Mapping[str, Scalar]
Confirm: TypeAlias = Callable[[Values], bool]

MAX_OPERATIONS = 6000
_FEW_UNKNOWNS, _FEW_OPERATIONS = 4, 200
"""Up to here, charts and thin sets are affordable."""
_PROVABLE_UNKNOWNS, _PROVABLE_OPERATIONS = 6, 100
_CANDIDATES = 3


class Reduced:
    """A condition on unknowns, with the equations solved that give one of them outright."""

    def __init__(self, condition: Node) -> None:
        self.solved: dict[str, Node] = {}
        while found := _solved_unknown(condition):
            condition, *others = substituted([condition, *self.solved.values()], found)
            self.solved = dict(zip(self.solved, others, strict=True)) | found
        parts = [part for part in conjuncts(condition) if not _is_trivial(part)]
        self.unknowns = variables_in(*parts)
        self.condition = conjunction([*(apply("le", 0, x) for x in self.unknowns if x.kind == "nat"), *parts])

    def completed(self, values: Values) -> Values:
        others = {
            name: constant(values.get(name, 0)) for value in self.solved.values() for name in value.free
        }
        return {
            **values,
            **dict(
                zip(self.solved, map(scalars.plain, substituted(self.solved.values(), others)), strict=True)
            ),
        }


def _is_trivial(part: Node) -> bool:
    if part.op not in ("eq", "le") or len(steps(part)) > _FEW_OPERATIONS:
        return False
    return part.args[0] is part.args[1] or (part.op == "eq" and is_identity(part))


def _solved_unknown(condition: Node) -> dict[str, Node]:
    for equation in (part for part in conjuncts(condition) if part.op == "eq"):
        for unknown in reversed(variables_in(equation)):
            parts = None if unknown.whole else linear_parts(equation.gap, unknown)
            if parts is not None and parts[0].number:
                return {unknown.name: -parts[1] / parts[0]}
    return {}


class Solver:
    """`work` counts roughly microseconds."""

    def __init__(self, attempt: Attempt, generator: np.random.Generator) -> None:
        self.generator, self.work = generator, 0
        near = {name: constant(Fraction(float(value))) for name, value in attempt.run.enclosures.items()}
        originals = substituted([node_of_prop(attempt.premise), node_of_prop(deny(attempt.claim))], near)
        premise, breach = (Relaxation(node, is_hopeful=True) for node in originals)
        self.premise, self.breach = premise.formula, breach.formula
        self.is_exact = premise.is_exact and breach.is_exact and not near
        self.size = len(steps(self.premise, self.breach))
        self.work += 25 * self.size

    def problem(self) -> Problem:
        unknowns = variables_in(self.premise, self.breach)
        domain = tuple(apply("le", 0, x) for x in unknowns if x.kind == "nat")
        return Problem(
            tuple(unknowns),
            domain,
            tuple(("", part) for part in conjuncts(self.premise)),
            negation(self.breach),
        )

    def is_shown(self, effort: float) -> bool:
        """Whether no values break the claim."""
        if FALSE in (self.breach, self.premise):
            return self.is_exact
        problem = self.problem()
        is_small = len(problem.variables) <= _PROVABLE_UNKNOWNS and self.size <= _PROVABLE_OPERATIONS
        if not (self.is_exact and (is_small or effort >= 1)):
            return False
        self.work += 15_000
        if effort >= 1:
            return isinstance(proof_of(problem), str)
        return is_identity(problem.claim) or asked([problem.condition, self.breach], 0.1).is_impossible

    def refutes(self, confirm: Confirm, allowance: int) -> bool:
        """`confirm` judges each candidate."""
        if FALSE in (self.breach, self.premise):
            return False
        reduced = Reduced(apply("and", self.premise, self.breach))
        is_small = len(reduced.unknowns) <= _FEW_UNKNOWNS and self.size <= _FEW_OPERATIONS
        found = islice(self._points(reduced, allowance // (1 + is_small), is_thorough=True), _CANDIDATES)
        if any(map(confirm, found)):
            return True
        return is_small and self._by_charts(self.problem(), confirm, allowance / 600_000)

    def admissible(self, allowance: int) -> Iterator[Values]:
        if self.premise is not FALSE:
            yield from self._points(Reduced(self.premise), allowance, is_thorough=False)

    def _points(self, reduced: Reduced, allowance: int, *, is_thorough: bool) -> Iterator[Values]:
        if not reduced.unknowns:
            yield reduced.completed({})
            return
        system, seen, counted = System(reduced.unknowns, reduced.condition, self.generator), set(), 0
        for row in system.solutions(allowance):
            values: Values | None = system.in_short_numbers(row, is_thorough=is_thorough)
            if values is not None and len(values) < len(reduced.unknowns):
                values = self._with_irrationals(reduced, values)
            self.work, counted = self.work + system.work - counted, system.work
            if (
                values is not None
                and (key := tuple(sorted(values.items(), key=lambda item: item[0]))) not in seen
            ):
                seen.add(key)
                yield reduced.completed({name: scalars.plain(value) for name, value in values.items()})
            if system.work > 4 * allowance:
                break
        self.work += system.work - counted

    def _with_irrationals(self, reduced: Reduced, known: Values) -> Values | None:
        """The few values that are left, in closed form."""
        condition = substituted(
            [reduced.condition], {name: constant(value) for name, value in known.items()}
        )[0]
        parts = tuple(("", part) for part in conjuncts(condition) if part.free)
        found: list[Values] = []
        if len(unknowns := variables_in(condition)) <= _FEW_UNKNOWNS:
            self._by_charts(
                Problem(tuple(unknowns), (), parts, FALSE), lambda values: not found.append(values), 0.02
            )  # type: ignore[func-returns-value]
        return {**known, **found[0]} if found else None

    def _by_charts(self, problem: Problem, confirm: Confirm, effort: float) -> bool:
        def finding(instance: Instance, _: object) -> Finding:
            values = _values_of(instance)
            return Finding.CLEAN if values is not None and confirm(values) else Finding.NOTHING

        search = Search(problem, finding, self.generator, lambda: False)
        search.glance(min(1, 2 * effort))
        search.deepen(effort)
        self.work += 1000 * search.work.spent // MILLISECOND
        return search.finding is Finding.CLEAN


def _values_of(instance: Instance) -> Values | None:
    """None for a root with no closed form, which a shape cannot be written in."""
    if any(word in str(raw) for raw in instance.values() for word in ROOT_WORDS):
        return None
    try:
        return {name: scalars.plain(node_of(parse(str(raw)))) for name, raw in instance.items()}
    except (InputError, NotScalar):
        return None
