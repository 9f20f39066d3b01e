"""What the hypotheses ask of the measures and random variables, so that shapes can meet it by construction.

Nothing here has to be right: each hypothesis is still evaluated on the shapes that come of it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, Projection, notions_in, unfolded
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import NAT, SetOf, SigmaAlgebra
from lemmalab.statements.core.terms import ARROW, App, Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import measures, probability, processes, sets
from lemmalab.statements.mathlib.calculus.integrals import volume
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.meanings import expansion_of
from lemmalab.witnesses.library.measures.restating import Call, equated_functions, is_zero, sample_spaces

_MUTUAL = (probability.iIndepFun, probability.iIndepSet, probability.iIndep)
_PAIRWISE = (probability.IndepFun, probability.IndepSet, probability.Indep)
_MARTINGALES = (processes.Martingale, processes.Submartingale, processes.Supermartingale)
_MEASURABLE = (
    processes.MeasurableIn,
    processes.StronglyMeasurableIn,
    processes.AEStronglyMeasurableIn,
    processes.MeasurableSetIn,
)
_REGULAR = (
    measures.Measurable,
    measures.StronglyMeasurable,
    measures.AEMeasurable,
    measures.AEStronglyMeasurable,
    measures.MeasurableSet,
    measures.NullMeasurableSet,
    measures.Integrable,
    measures.MemLp,
)
_FINITE = (measures.IsFiniteMeasure, measures.SigmaFinite, processes.IsFiniteKernel)


class Prescribed(NamedTuple):
    """A term that may mention the index of a family."""

    term: Term
    counter: str | None

    def at(self, index: Any) -> Any:
        return evaluated(self.term, {} if self.counter is None else {self.counter: index})


@dataclass
class Wanted:
    """Of one random variable, event or σ-algebra, or of a family of them."""

    name: str
    space: Space
    indices: Sequence[Term]
    """The sorts of the arguments that come before the outcome."""
    twin: str
    """The first variable that is to have the same law."""
    is_independent: bool = False
    is_mutual: bool = False
    partner: str | None = None
    """An earlier variable that is independent of the same others, but need not be of this one."""
    is_identical: bool = False
    law: Prescribed | None = None
    mean: Prescribed | None = None
    algebra: Term | None = None
    lag: int | None = None
    """At time n it is measurable for the filtration at n + lag."""
    is_measurable: bool = False
    is_difference: bool = False
    is_martingale: bool = False
    is_stopping_time: bool = False

    @property
    def is_pairwise(self) -> bool:
        return self.is_independent and not self.is_mutual

    @property
    def is_source(self) -> bool:
        """Whether it has a row of draws to itself."""
        return self.is_independent or self.is_identical or self.law is not None


@dataclass
class Space:
    sort: Term
    measure: Term | None = None
    """The one that the hypotheses speak of."""
    has_filtration: bool = False
    variables: list[Wanted] = field(default_factory=list)

    @property
    def sources(self) -> list[Wanted]:
        return [wanted for wanted in self.variables if wanted.is_source]

    @property
    def needs_draws(self) -> bool:
        return self.has_filtration or bool(self.sources)


def _facts(claim: Term, bound: tuple[Var, ...] = ()) -> Iterator[tuple[Term, tuple[Var, ...]]]:
    """What it asserts, perhaps under conditions, each with the variables that are bound there."""
    claim = bare(claim)
    yield claim, bound
    if claim.is_a(logic.FORALL):
        function = as_lambda(claim.children[0])
        yield from _facts(function.body, (*bound, function.variable))
    elif claim.is_a(logic.AND, logic.IMPLIES):
        for part in claim.children[claim.is_a(logic.IMPLIES) :]:
            yield from _facts(part, bound)
    elif isinstance(claim, App) and not claim.is_partial:
        inner = unfolded(claim) if isinstance(claim.head, Definition) else expansion_of(claim)
        yield from () if inner is None else _facts(inner, bound)


def _premises(claim: Term) -> Iterator[Term]:
    claim = bare(claim)
    if claim.is_a(logic.IMPLIES):
        yield claim.children[0]
    for part in claim.children[claim.is_a(logic.IMPLIES) :] if claim.is_a(logic.IMPLIES, logic.AND) else ():
        yield from _premises(part)


def _offset(index: Term) -> int:
    """The k of n + k or of n - k."""
    index = bare(index)
    if index.is_a(ar.ADD, ar.SUBTRACT) and isinstance(step := bare(index.children[1]), Num):
        return _offset(index.children[0]) + int(step.value) * (1 if index.is_a(ar.ADD) else -1)
    return 0


def _without_atoms(fact: Term, bound: Sequence[Var]) -> Term | None:
    """The measure of which it says that each point is null, or that it has a density."""
    parts = [bare(part) for part in fact.children]
    if fact.is_a(measures.AbsolutelyContinuous) and volume in notions_in(parts[1]):
        return parts[0]
    if fact.is_a(ar.EQ) and parts[0].is_a(measures.mass, measures.real_mass) and is_zero(parts[1]):
        measure, members = map(bare, parts[0].children)
        return measure if members.is_a(sets.singleton) and bare(members.children[0]) in bound else None
    return None


def _name_of(measure: Term) -> str | None:
    """As its shape is named, if it is a variable, a field, or a member of either."""
    if isinstance(measure := bare(measure), Apply):
        return _name_of(measure.children[0])
    if isinstance(measure, App) and isinstance(measure.head, Projection):
        record = _name_of(measure.children[0])
        return record and f"{record}.{measure.head.field.name}"
    return measure.name if isinstance(measure, Var) else None


def _names_in(measure: Term) -> Iterable[str]:
    return [name] if (name := _name_of(measure)) else measure.free


class Demands:
    def __init__(self, goal: Goal) -> None:
        self.spaces = {sort: Space(sort) for sort in sample_spaces(goal)}
        self.wanted: dict[str, Wanted] = {}
        self.probabilities, self.finite, self.atomless = set[str](), set[str](), set[str]()
        self._defined = goal.definers.keys()
        self._apart: set[frozenset[str]] = set()
        for variable in goal.variables:
            self._declare(variable)
        defining = {equation.part for definer in goal.definers.values() for equation in definer.equations}
        for part in [*(part for _, part in goal.parts if part not in defining), *_premises(goal.claim)]:
            for fact, bound in _facts(part):
                self._note(fact, bound)
        self._find_partners()
        has_process = any(NAT in w.indices and w.space.needs_draws for w in self.wanted.values())
        has_process |= measures.infinite_product in goal.notions
        self.times = [
            v.name for v in goal.variables if has_process and v.sort == NAT and v.name not in self._defined
        ]
        """The variables that may be the time of a process. A late one cannot be evaluated."""

    def _declare(self, variable: Var) -> None:
        sort, indices = variable.sort, list[Term]()
        if sort.is_a(processes.Filtration):
            self.spaces.setdefault(sort.children[1], Space(sort.children[1])).has_filtration = True
        while sort.is_a(ARROW, SetOf, SigmaAlgebra) and variable.name not in self._defined:
            if (space := self.spaces.get(sort.children[0])) is not None:
                self.wanted[variable.name] = Wanted(variable.name, space, indices, variable.name)
                space.variables.append(self.wanted[variable.name])
                return
            if not sort.is_a(ARROW):
                return
            indices.append(sort.children[0])
            sort = sort.children[-1]

    def _find_partners(self) -> None:
        """Two variables that are each independent of a third may still depend on each other."""
        for space in self.spaces.values():
            single = [wanted for wanted in space.sources if wanted.is_pairwise and not wanted.indices]
            for earlier, later in combinations(single, 2):
                if later.partner is None and frozenset((earlier.name, later.name)) not in self._apart:
                    later.partner = earlier.name

    def _inside(self, term: Term) -> list[Wanted]:
        return [self.wanted[name] for name in term.free if name in self.wanted]

    def _subject(self, term: Term) -> tuple[Wanted, Term | None] | None:
        """The variable that the term is, with its index."""
        call = Call.of(term)
        if call is None or call.variable.name not in self.wanted:
            return None
        return self.wanted[call.variable.name], next(iter(call.arguments), None)

    def _note(self, fact: Term, bound: Sequence[Var]) -> None:
        parts = [bare(part) for part in fact.children]
        if fact.is_a(measures.IsProbabilityMeasure, processes.IsMarkovKernel):
            self.probabilities.update(_names_in(parts[0]))
        elif (measure := _without_atoms(fact, bound)) is not None:
            self.atomless.add(_name_of(measure) or "")
        elif fact.is_a(*_REGULAR):
            if subject := self._subject(parts[0]):
                subject[0].is_measurable = True
        elif fact.is_a(*_FINITE):
            self.finite.update(_names_in(parts[0]))
        elif fact.is_a(*_MUTUAL, *_PAIRWISE):
            self._independent(parts[:-1], parts[-1], is_mutual=fact.is_a(*_MUTUAL))
        elif fact.is_a(probability.IdentDistrib):
            self._identical(*parts[:2])
        elif fact.is_a(probability.HasSubgaussianMGF):
            self._prescribe("mean", parts[0], Num(0, fact.children[0].sort.children[1]), bound)
        elif fact.is_a(*_MEASURABLE):
            self._measurable(parts[0], parts[1], bound)
        elif fact.is_a(*_MARTINGALES):
            self._adapted(parts[0], 0, is_martingale=fact.is_a(processes.Martingale))
        elif fact.is_a(processes.Adapted, processes.StronglyAdapted, processes.IsPredictable):
            self._adapted(parts[1], -fact.is_a(processes.IsPredictable))
        elif fact.is_a(processes.IsStoppingTime):
            for wanted in self._inside(parts[1]):
                wanted.is_stopping_time = True
        elif fact.is_a(ar.EQ) and not parts[0].sort.is_a(ARROW):
            self._equation(parts[0], parts[1], bound)
            self._equation(parts[1], parts[0], bound)
        for mean, target in equated_functions(fact):
            if mean.is_a(processes.conditional_expectation):
                self._conditioned(bare(mean.children[0]), mean.children[2], target)

    def _independent(self, sides: Sequence[Term], measure: Term, *, is_mutual: bool) -> None:
        self.probabilities.update(measure.free)
        groups = [self._inside(side) for side in sides]
        self._apart.update(frozenset((one.name, other.name)) for one in groups[0] for other in groups[-1])
        for side, group, others in zip(sides, groups, sides[::-1], strict=True):
            for wanted in group:
                wanted.space.measure = measure
                if not wanted.is_independent and wanted is not group[0]:
                    wanted.partner = group[0].name
                wanted.is_independent = True
                wanted.is_mutual |= is_mutual
            if others.is_a(processes.at_time) and side.is_a(processes.comap):
                self._conditioned(others, side.children[0], None)

    def _identical(self, first: Term, second: Term) -> None:
        found = [subject[0] for subject in map(self._subject, (first, second)) if subject]
        twins = {wanted.twin for wanted in found}
        alike = [wanted for wanted in self.wanted.values() if wanted.twin in twins]
        for wanted in alike:
            wanted.is_identical, wanted.twin = True, alike[0].twin

    def _equation(self, side: Term, other: Term, bound: Sequence[Var]) -> None:
        if side.is_a(measures.push_forward) and other.is_a(measures.push_forward):
            self._identical(side.children[1], other.children[1])
        elif side.is_a(measures.push_forward):
            self._prescribe("law", side.children[1], other, bound)
        elif side.is_a(measures.INTEGRAL):
            self._prescribe("mean", side.children[0], other, bound)
        elif side.is_a(measures.mass) and isinstance(other, Num) and other.value == 1:
            self.probabilities.update(
                side.children[0].free if bare(side.children[1]).is_a(sets.everything) else ()
            )

    def _prescribe(self, aspect: str, function: Term, value: Term, bound: Sequence[Var]) -> None:
        if (subject := self._subject(function)) is None or self._inside(value):
            return
        wanted, index = subject
        name = index.name if isinstance(index, Var) and index in bound else None
        if all(variable.name == name or variable.name not in value.free for variable in bound):
            setattr(wanted, aspect, Prescribed(value, name))

    def _measurable(self, algebra: Term, function: Term, bound: Sequence[Var]) -> None:
        if (subject := self._subject(function)) is None:
            return
        wanted, index = subject
        if algebra.is_a(processes.at_time) and index is not None and index.free:
            wanted.lag = _offset(algebra.children[1]) - _offset(index)
        elif all(v.name not in algebra.free for v in bound) and wanted.name not in algebra.free:
            wanted.algebra = algebra

    def _adapted(self, process: Term, lag: int, *, is_martingale: bool = False) -> None:
        if (subject := self._subject(process)) is not None:
            subject[0].lag = lag
            subject[0].is_martingale |= is_martingale

    def _conditioned(self, algebra: Term, function: Term, target: Term | None) -> None:
        """With no target, the function is independent of the σ-algebra."""
        subject = self._subject(function)
        earlier = None if target is None else self._subject(target)
        if subject is None or subject[1] is None or not algebra.is_a(processes.at_time):
            return
        wanted = subject[0]
        if wanted.lag is None:
            wanted.lag = _offset(algebra.children[1]) - _offset(subject[1]) + 1
        wanted.is_difference |= target is not None and is_zero(target)
        wanted.is_martingale |= bool(earlier and earlier[0] is wanted)


demands_of = lru_cache(maxsize=256)(Demands)
