"""An obligation as the search takes it: with as many quantifiers as can be opened made variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.statements.claims.definers import Definer, definers_of
from lemmalab.statements.core import arithmetic as ar, logic, sorts
from lemmalab.statements.core.datatypes import PI, Inductive
from lemmalab.statements.core.definitions import Definition, Projection, notions_in, unfolded, with_contents
from lemmalab.statements.core.rewriting import as_lambda, fresh, substitute
from lemmalab.statements.core.sorts import INT, NAT, PNAT, PROP, TYPE, Fin, Pair, SetOf, Subtype
from lemmalab.statements.core.terms import ARROW, App, Hypothesis, Lambda, Notion, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, sets
from lemmalab.witnesses.grounding.meanings import expansion_of, import_all

_MAX_OPENED = 24
_NEVER_EMPTY = {
    *sorts.NUMBERS,
    sorts.RAT,
    sorts.COMPLEX,
    PNAT,
    sorts.ENAT,
    sorts.EREAL,
    sorts.BOOL,
    PROP,
    TYPE,
}
_NEVER_EMPTY_OF_ANYTHING = (
    *(SetOf, sorts.Finset, sorts.ListOf, sorts.Option, sorts.SigmaAlgebra, sorts.Measure, sorts.ZMod),
    *(sorts.Vector, sorts.PolynomialOf, sorts.LinearMap, sorts.ContinuousLinearMap),
)


@dataclass(frozen=True, eq=False)
class Goal:
    """Values that meet every part of every hypothesis and break the claim are a counterexample."""

    variables: tuple[Var, ...]
    hypotheses: tuple[tuple[Hypothesis, tuple[Term, ...]], ...]
    """Each with its conjuncts."""
    claim: Term
    opened: frozenset[str] = frozenset()
    """The variables that stand for an ∃ in a hypothesis, or a ∀ in the claim."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """Values, as an instance writes them, that the search must leave as they are."""

    @cached_property
    def parts(self) -> list[tuple[str, Term]]:
        return [(name_of(hypothesis), part) for hypothesis, parts in self.hypotheses for part in parts]

    @cached_property
    def notions(self) -> frozenset[Notion]:
        """All that it speaks of, also inside definitions."""
        terms = [self.claim, *(part for _, part in self.parts)]
        terms = with_contents(*terms)
        return frozenset(notion for term in terms for notion in notions_in(term))

    @cached_property
    def definers(self) -> dict[str, Definer]:
        return definers_of([part for _, part in self.parts], self.variables)


RESTATEMENTS: list[Callable[[Goal], Goal]] = []
"""Each gives a goal that is easier to search, and whose counterexamples also refute the one that it gets."""


def goal_of(obligation: Obligation, *, is_opened: bool = True) -> Goal:
    """Its ∃ constants are variables too. To open a quantifier is sound for a counterexample only."""
    # Variables are equal whatever their classes, so the cache goes by identity, and keeps the object alive.
    return _goal_of(obligation, id(obligation), is_opened)


@lru_cache(maxsize=256)
def _goal_of(obligation: Obligation, _: int, is_opened: bool) -> Goal:
    variables = (*obligation.variables, *(e.variable for e in obligation.existentials))
    opener = _Opener({variable.name for variable in variables}, _MAX_OPENED if is_opened else 0)
    hypotheses = tuple((h, tuple(conjuncts_of(opener.opened(h, True)))) for h in obligation.hypotheses)
    claim = opener.opened(obligation.claim, False)
    names = frozenset(variable.name for variable in opener.variables)
    goal = Goal((*variables, *opener.variables), hypotheses, claim, names)
    import_all("lemmalab.witnesses.library")
    for restate in RESTATEMENTS if is_opened else ():
        goal = restate(goal)
    return goal


def conjuncts_of(claim: Term) -> list[Term]:
    """Also those under a ∀ or inside a definition, where one of them may define a variable."""
    claim = bare(claim)
    if claim.is_a(logic.AND):
        return [part for side in claim.children for part in conjuncts_of(side)]
    if _is_defined(claim) and len(parts := conjuncts_of(_expanded(claim))) > 1:
        return parts
    if claim.is_a(logic.FORALL):
        function = as_lambda(claim.children[0])
        parts = conjuncts_of(function.body)
        return [logic.forall(function.variable, part) for part in parts] if len(parts) > 1 else [claim]
    if claim.is_a(logic.IMPLIES) and len(parts := conjuncts_of(claim.children[1])) > 1:
        return [logic.IMPLIES(claim.children[0], part) for part in parts]
    return [claim]


def _is_defined(claim: Term) -> bool:
    if not isinstance(claim, App) or claim.sort != PROP:
        return False
    return isinstance(claim.head, Definition) or expansion_of(claim) is not None


def _expanded(claim: Term) -> Term:
    assert isinstance(claim, App)
    expansion = unfolded(claim) if isinstance(claim.head, Definition) else expansion_of(claim)
    return claim if expansion is None else expansion


class _Opener:
    def __init__(self, taken: set[str], limit: int) -> None:
        self.taken, self.limit = taken, limit
        self.variables: list[Var] = []

    def opened(self, original: Term, wanted: bool, *, is_needed: bool = True) -> Term:
        """A claim with the truth `wanted` only if the original has it. Unchanged if nothing opens.

        It `is_needed` if every counterexample gives it that truth.
        """
        claim, before = bare(original), len(self.variables)
        if not isinstance(claim, App) or claim.is_partial or before >= self.limit:
            return original
        changed = self._inside(claim, wanted, is_needed)
        return changed if len(self.variables) > before else original

    def _inside(self, claim: App, wanted: bool, is_needed: bool) -> Term:
        first, last = (claim.children[0], claim.children[-1]) if claim.children else (claim, claim)
        if claim.is_a(logic.AND, logic.OR, logic.IMPLIES):
            part = partial(self.opened, is_needed=is_needed and claim.is_a(logic.AND) == wanted)
            return App(claim.head, part(first, wanted != claim.is_a(logic.IMPLIES)), part(last, wanted))
        opened = partial(self.opened, is_needed=is_needed)
        if claim.is_a(logic.NOT):
            return logic.NOT(opened(first, not wanted))
        if not wanted and (claim.is_a(logic.IFF) or (claim.is_a(ar.EQ) and first.sort == PROP)):
            return opened(logic.AND(logic.IMPLIES(first, last), logic.IMPLIES(last, first)), wanted)
        if not wanted and (pointwise := _by_members(claim)) is not None:
            return opened(pointwise, wanted)
        if _is_defined(claim):
            return opened(_expanded(claim), wanted)
        if claim.is_a(logic.EXISTS if wanted else logic.FORALL):
            function = as_lambda(first)
            sort = function.variable.sort
            # An opened variable must have a value even where the counterexample does not use it.
            if _is_worth_opening(sort) and (is_needed or is_inhabited(sort)):
                return opened(self._body(function), wanted)
        return claim

    def _body(self, function: Lambda) -> Term:
        old = function.variable
        variable = fresh(old, self.taken) if old.name in self.taken else old
        self.taken.add(variable.name)
        self.variables.append(variable)
        return substitute(function.body, {old.name: variable})


def _by_members(claim: App) -> Term | None:
    """An equation or inclusion of sets of whole numbers, of which one is given by a condition, as a ∀."""
    sort = claim.children[0].sort if claim.is_a(ar.EQ, ar.LE, sets.subset) else PROP
    if not sort.is_a(SetOf) or not any(bare(side).is_a(fn.SET) for side in claim.children):
        return None
    if not all(part in (NAT, INT, PNAT) or part.is_a(Pair) for part in sort.children[0].subterms()):
        return None
    point = fresh(Var("member", sort.children[0]), set(claim.free))
    relation = logic.IFF if claim.is_a(ar.EQ) else logic.IMPLIES
    return logic.forall(point, relation(*(fn.member(point, side) for side in claim.children)))


def _is_worth_opening(sort: Term) -> bool:
    """The other sorts are mostly small, and their values are gone through one by one."""
    if sort.is_a(ARROW):
        return _is_worth_opening(sort.children[1]) or sort.children[0] == sort.children[1]
    if sort.is_a(Pair):
        return all(map(_is_worth_opening, sort.children))
    if not isinstance(sort, App) or isinstance(sort.head, Projection | Inductive):
        return False
    return not sort.is_a(Fin, Subtype, PI)


def is_inhabited(sort: Term) -> bool:
    """Whether it is known to have a value, whatever its variables stand for."""
    if sort.is_a(ARROW):
        return is_inhabited(sort.children[1]) or sort.children[0] == sort.children[1]
    if sort.is_a(Pair):
        return all(map(is_inhabited, sort.children))
    if sort.is_a(sorts.MatrixOf):
        return is_inhabited(sort.children[2])
    return sort in _NEVER_EMPTY or sort.is_a(*_NEVER_EMPTY_OF_ANYTHING)
