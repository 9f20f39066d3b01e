"""Solve the scalar claim that one attempt leaves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.domains.choices import Root
from lemmalab.witnesses.domains.instances import ROOT_WORDS, number
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import deny, node_of_prop
from lemmalab.witnesses.grounding.relaxing import Relaxation
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.grounded.worst_cases import WorstCases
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
    schedule,
    steps,
    substituted,
    variables_in,
)
from lemmalab.witnesses.symbolic.proving import asked, proof_of
from lemmalab.witnesses.symbolic.subdivision import is_identity
from lemmalab.witnesses.symbolic.translation import NotScalar, Problem, node_of

Values: TypeAlias = Mapping[str, Scalar | Root]
Confirm: TypeAlias = Callable[[Values], bool]

_MAX_OPERATIONS, _MAX_UNKNOWNS = 6000, 90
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


def _completed(values: Values, formulas: Mapping[str, Node]) -> Values | None:
    """With those that follow from them. None if one would rest on a root with no closed form."""
    others = {name: values.get(name, 0) for formula in formulas.values() for name in formula.free}
    numbers = {name: constant(value) for name, value in others.items() if not isinstance(value, Root)}
    if len(numbers) < len(others):
        return None
    found = map(scalars.plain, substituted(formulas.values(), numbers))
    return {**others, **values, **dict(zip(formulas, found, strict=True))}


def _is_trivial(part: Node) -> bool:
    if part.op not in ("eq", "le") or len(steps(part)) > _FEW_OPERATIONS:
        return False
    return part.args[0] is part.args[1] or (part.op == "eq" and is_identity(part))


def _solved_unknown(condition: Node) -> dict[str, Node]:
    for equation in (part for part in conjuncts(condition) if part.op == "eq"):
        for unknown in _added_unknowns(equation):
            parts = None if unknown.whole else linear_parts(equation.gap, unknown)
            if parts is not None and parts[0].number:
                return {unknown.name: -parts[1] / parts[0]}
    return {}


def _added_unknowns(equation: Node) -> list[Node]:
    """Those that stand as a term of a sum or a multiple by a number, the last first."""

    def is_leaf(node: Node) -> bool:
        is_multiple = node.op in ("mul", "div") and not (node.args[0].free and node.args[1].free)
        return not (is_multiple or node.op in ("eq", "add", "sub", "neg"))

    return [node for node in reversed(schedule([equation], is_leaf)) if node.op == "var"]


class Solver:
    """`work` counts roughly microseconds."""

    def __init__(self, attempt: Attempt, generator: np.random.Generator, *, climbs: bool = False) -> None:
        self.generator, self.work = generator, 0
        self._climbs = climbs or bool(attempt.choices.noted)
        """Whether it looks for counterexamples as `WorstCases` does."""
        near = {name: constant(Fraction(float(value))) for name, value in attempt.run.enclosures.items()}
        noted = attempt.choices.noted
        self._noted = dict(zip(noted, substituted(map(constant, noted.values()), near), strict=True))
        originals = substituted([node_of_prop(attempt.premise), node_of_prop(deny(attempt.claim))], near)
        premise, breach = (Relaxation(node, is_hopeful=True) for node in originals)
        self.premise, self.breach = premise.formula, breach.formula
        self.is_exact = premise.is_exact and breach.is_exact and not (near or attempt.run.is_sketched)
        self.size = len(steps(self.premise, self.breach))
        self.work += 15 * self.size

    @property
    def is_affordable(self) -> bool:
        return self.size <= _MAX_OPERATIONS and len(variables_in(self.premise, self.breach)) <= _MAX_UNKNOWNS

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
        self.work += 10_000
        if effort >= 1:
            return isinstance(proof_of(problem), str)
        return is_identity(problem.claim) or asked([problem.condition, self.breach], 0.1).is_impossible

    def refutes(self, confirm: Confirm, allowance: int, *, is_alone: bool) -> bool:
        """`confirm` judges each candidate. A claim that `is_alone` gets the whole scalar search."""
        if FALSE in (self.breach, self.premise):
            return False
        reduced = Reduced(apply("and", self.premise, self.breach))
        is_small = is_alone or (len(reduced.unknowns) <= _FEW_UNKNOWNS and self.size <= _FEW_OPERATIONS)
        found = islice(
            self._points(reduced, allowance // (8 if is_alone else 1 + is_small), is_thorough=True),
            _CANDIDATES,
        )
        if any(map(confirm, found)):
            return True
        return is_small and not self._noted and self._by_charts(self.problem(), confirm, allowance / 600_000)

    def admissible(self, allowance: int, *, is_close: bool = False) -> Iterator[Values]:
        if self.premise is not FALSE:
            yield from self._points(Reduced(self.premise), allowance, is_thorough=False, is_close=is_close)

    def _points(
        self, reduced: Reduced, allowance: int, *, is_thorough: bool, is_close: bool = False
    ) -> Iterator[Values]:
        found = self._solutions(reduced, allowance, is_thorough, is_close) if reduced.unknowns else iter([{}])
        solved = (_completed(values, reduced.solved) for values in found)
        noted = (_completed(values, self._noted) for values in solved if values is not None)
        return (values for values in noted if values is not None)

    def _solutions(
        self, reduced: Reduced, allowance: int, is_thorough: bool, is_close: bool
    ) -> Iterator[Values]:
        climbs = self._climbs and is_thorough and not any(unknown.whole for unknown in reduced.unknowns)
        system = (WorstCases if climbs else System)(reduced.unknowns, reduced.condition, self.generator)
        seen, counted = list[Values](), 0
        for row in system.solutions(allowance):
            short = system.in_short_numbers(row, is_thorough=is_thorough, is_close=is_close)
            rest = {} if len(short) == len(reduced.unknowns) else self._irrationals(reduced, short)
            self.work, counted = self.work + system.work - counted, system.work
            if (
                rest is not None
                and (values := {**{x: scalars.plain(v) for x, v in short.items()}, **rest}) not in seen
            ):
                seen.append(values)
                yield values
            if system.work > 2 * allowance:
                break
        self.work += system.work - counted

    def _irrationals(self, reduced: Reduced, known: Mapping[str, Fraction]) -> Values | None:
        """The few values that are left, in closed form."""
        condition = substituted([reduced.condition], {name: constant(x) for name, x in known.items()})[0]
        unknowns, found = tuple(variables_in(condition)), list[Values]()

        def keep(values: Values) -> bool:
            found.append(values)
            return True

        if len(unknowns) <= _FEW_UNKNOWNS:
            parts = tuple(("", part) for part in conjuncts(condition) if part.free)
            self._by_charts(Problem(unknowns, (), parts, FALSE), keep, 0.02)
        return found[0] if found else None

    def _by_charts(self, problem: Problem, confirm: Confirm, effort: float) -> bool:
        def finding(instance: Instance, _: object) -> Finding:
            values = _values_of(instance)
            return Finding.CLEAN if values is not None and confirm(values) else Finding.NOTHING

        # The instances of a ∀ give more equations than a chart can solve in time.
        if effort < 1 and sum(part.op == "eq" for part in conjuncts(problem.condition)) > 2 * _FEW_UNKNOWNS:
            return False
        search = Search(problem, finding, self.generator, lambda: False)
        search.glance(min(1, 2 * effort))
        search.deepen(effort)
        self.work += 1000 * search.work.spent // MILLISECOND
        return search.finding is Finding.CLEAN


def _values_of(instance: Instance) -> Values | None:
    try:
        return {name: _value_of(str(raw)) for name, raw in instance.items()}
    except (InputError, NotScalar):
        return None


def _value_of(source: str) -> Scalar | Root:
    if not any(word in source for word in ROOT_WORDS):
        return scalars.plain(node_of(parse(source)))
    # This refuses a root that cannot be shown to exist.
    number(source)
    return Root(source)
