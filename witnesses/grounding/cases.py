"""Split an obligation into cases, each of which follows from it and has more of its parts as hypotheses.

A hypothesis can define a variable or shape it, where a premise inside the claim can only be tested. So each
direction of an ↔, or the bound in `IsGreatest {y | ∃ f, …} v`, is also searched as a statement of its own.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import islice
from typing import NamedTuple

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.definers import Pattern
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, structure_of, unfolded
from lemmalab.statements.core.rewriting import applied, as_lambda, fresh
from lemmalab.statements.core.sorts import INT, NAT, NNREAL, PROP, REAL, SetOf, is_number
from lemmalab.statements.core.terms import App, Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import bounds, functions as fn, linear, sets
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.grounding.meanings import expansion_of

CASE = "case number"
"""The key by which an instance says which case it breaks, counted from 1."""

_MAX_CASES, _MAX_BRANCHES = 12, 8
"""In all, and out of the alternatives in the premises of one."""

_WITH_JUNK_0 = (NAT, INT, REAL, NNREAL)
"""There the supremum of a set with no bound is 0."""


class _Case(NamedTuple):
    variables: tuple[Var, ...]
    premises: tuple[Term, ...] = ()
    claim: Term = logic.FALSE
    is_new: bool = False
    """Whether it shows the search something that the obligation as a whole hides."""

    def opening(self, quantified: Term) -> tuple[_Case, Term]:
        function = as_lambda(quantified.children[0])
        old = function.variable
        new = fresh(old, {variable.name for variable in self.variables})
        structure = structure_of(new.sort)
        premises = (*self.premises, *(structure.conditions_on(new) if structure else ()))
        is_new = self.is_new or not is_number(new.sort)
        return _Case((*self.variables, new), premises, self.claim, is_new), applied(function, new)


def cases_of(obligation: Obligation) -> Sequence[Obligation]:
    """A counterexample to any of them is one to the obligation."""
    # As in `goal_of`, the cache goes by identity.
    return () if obligation.existentials else _cases_of(obligation, id(obligation))


@lru_cache(maxsize=256)
def _cases_of(obligation: Obligation, _: int) -> list[Obligation]:
    splitter = _Splitter(_spelled_out(obligation))
    named = list(filter(splitter.hides_something, obligation.hypotheses))
    kept = [hypothesis for hypothesis in obligation.hypotheses if hypothesis not in named]
    starts = splitter.assuming_all(_Case(obligation.variables), named)
    found = (case for start in starts for case in splitter.breaking(start, obligation.claim))
    return [
        replace(
            obligation,
            variables=case.variables,
            hypotheses=(*kept, *(logic.assume("", premise) for premise in case.premises)),
            claim=case.claim,
        )
        for case in islice((case for case in found if case.is_new and case.premises), _MAX_CASES)
    ]


def _spelled_out(obligation: Obligation) -> dict[str, Term]:
    """The variables that one hypothesis defines outright, with their values."""
    values = {}
    for name, definer in goal_of(obligation, is_opened=False).definers.items():
        first, *others = definer.equations
        bound = [p.variable for p in first.patterns if p.variable is not None and p == Pattern(p.variable)]
        if not (others or definer.is_recursive or definer.is_optional or first.guards) and len(bound) == len(
            first.patterns
        ):
            values[name] = logic.lam(*bound, first.value)
    return values


class _Splitter:
    def __init__(self, values: Mapping[str, Term]) -> None:
        self.values = values

    def resolved(self, term: Term) -> Term:
        """With what a defined variable or a definition at its head stands for."""
        term = bare(term)
        if isinstance(term, Var) and term.name in self.values:
            return self.resolved(self.values[term.name])
        if isinstance(term, Apply):
            function = self.resolved(term.children[0])
            is_same = function is bare(term.children[0])
            return term if is_same else self.resolved(applied(function, term.children[1]))
        if isinstance(term, App) and isinstance(term.head, Definition) and not term.is_partial:
            return self.resolved(unfolded(term))
        if term.is_a(linear.first, linear.second) and (pair := self.resolved(term.children[0])).is_a(
            linear.pair
        ):
            return self.resolved(pair.children[term.is_a(linear.second)])
        return term

    def _plain(self, case: _Case, claim: Term) -> tuple[_Case, Term]:
        """In connectives and quantifiers at its top, as far as it can be."""
        plain = self.resolved(claim)
        case = case._replace(
            is_new=case.is_new or (isinstance(bare(claim), Var | Apply) and plain != bare(claim))
        )
        spelled = (
            _membership(plain.children[0], self.resolved(plain.children[1]))
            if plain.is_a(fn.member)
            else None
        )
        return (case, plain) if spelled is None else self._plain(case._replace(is_new=True), spelled)

    def hides_something(self, hypothesis: Term) -> bool:
        """Whether it is a defined predicate, or membership in a defined set."""
        claim = bare(hypothesis)
        if claim.is_a(fn.member):
            return self.resolved(claim.children[1]) is not bare(claim.children[1])
        return isinstance(claim, Var | Apply) and self.resolved(claim) is not claim

    def assuming_all(self, case: _Case, premises: Sequence[Term]) -> list[_Case]:
        def further(cases: list[_Case], premise: Term) -> list[_Case]:
            branches = [branch for case in cases for branch in self.assuming(case, premise)]
            if len(branches) <= _MAX_BRANCHES:
                return branches
            return [case._replace(premises=(*case.premises, premise)) for case in cases]

        return reduce(further, premises, [case])

    def assuming(self, case: _Case, premise: Term) -> list[_Case]:
        case, premise = self._plain(case, premise)
        if premise in (logic.TRUE, logic.FALSE):
            return [case] * (premise == logic.TRUE)
        if premise.is_a(logic.AND):
            return self.assuming_all(case, premise.children)
        if premise.is_a(logic.OR):
            return [branch for side in premise.children for branch in self.assuming(case, side)]
        if premise.is_a(logic.EXISTS) and not _is_idiom(premise):
            return self.assuming(*case.opening(premise))
        if premise.is_a(logic.NOT) and self.resolved(premise.children[0]).is_a(logic.FORALL):
            branches = islice(
                self.breaking(case._replace(claim=logic.FALSE), premise.children[0]), _MAX_BRANCHES
            )
            return [
                b._replace(premises=(*b.premises, logic.NOT(b.claim)), claim=case.claim) for b in branches
            ]
        return [case._replace(premises=(*case.premises, premise))]

    def breaking(self, case: _Case, claim: Term) -> Iterator[_Case]:
        case, claim = self._plain(case, claim)
        first, last = (claim.children[0], claim.children[-1]) if claim.children else (claim, claim)
        if claim.is_a(logic.AND):
            yield from self.breaking(case, first)
            yield from self.breaking(case, last)
        elif claim.is_a(logic.IMPLIES, logic.NOT):
            for branch in self.assuming_all(case, [first]):
                yield from self.breaking(branch, last if claim.is_a(logic.IMPLIES) else logic.FALSE)
        elif claim.is_a(logic.FORALL) and not _is_idiom(claim):
            yield from self.breaking(*case.opening(claim))
        elif (weaker := self._consequence(claim)) is not None:
            yield from self.breaking(case._replace(is_new=True), weaker)
        elif (
            isinstance(claim, App) and not _is_idiom(claim) and (expansion := expansion_of(claim)) is not None
        ):
            yield from self.breaking(case, expansion)
        elif claim != logic.TRUE:
            yield case._replace(claim=claim)

    def _consequence(self, claim: Term) -> Term | None:
        """Of an equivalence, a comparison of sets, or a statement of what a supremum is."""
        if claim.is_a(bounds.IsLUB, bounds.IsGLB):
            side = bounds.upperBounds if claim.is_a(bounds.IsLUB) else bounds.lowerBounds
            return fn.member(claim.children[1], side(claim.children[0]))
        if not claim.is_a(logic.IFF, ar.EQ, ar.LE, sets.subset):
            return None
        first, second = claim.children
        if first.sort == PROP and not claim.is_a(ar.LE):
            return logic.AND(logic.IMPLIES(first, second), logic.IMPLIES(second, first))
        if first.sort.is_a(SetOf) and any(self.resolved(side).is_a(fn.SET) for side in claim.children):
            point = fresh(Var("member", first.sort.children[0]), set(claim.free))
            relation = logic.IFF if claim.is_a(ar.EQ) else logic.IMPLIES
            return logic.forall(point, relation(fn.member(point, first), fn.member(point, second)))
        for extreme, value in ((first, second), (second, first)) if claim.is_a(ar.EQ) else ():
            if (found := self.resolved(extreme)).is_a(
                bounds.sSup, bounds.sInf
            ) and found.sort in _WITH_JUNK_0:
                side = bounds.upperBounds if found.is_a(bounds.sSup) else bounds.lowerBounds
                is_real = App(ar.NE, value, Num(0, value.sort))
                return logic.IMPLIES(is_real, fn.member(value, side(found.children[0])))
        return None


def _is_idiom(claim: Term) -> bool:
    """A quantifier that spells out a limit or a bound is better decided as that."""
    return (
        isinstance(claim, App) and claim.is_a(logic.FORALL, logic.EXISTS) and expansion_of(claim) is not None
    )


def _membership(point: Term, members: Term) -> Term | None:
    if members.is_a(bounds.upperBounds, bounds.lowerBounds):
        assert isinstance(members, App)
        members = expansion_of(members) or members
    if members.is_a(fn.SET):
        return applied(members.children[0], point)
    if members.is_a(sets.singleton):
        return App(ar.EQ, point, members.children[0])
    if members.is_a(sets.insert):
        return logic.OR(App(ar.EQ, point, members.children[0]), fn.member(point, members.children[1]))
    if members.is_a(sets.union, sets.intersection):
        connective = logic.OR if members.is_a(sets.union) else logic.AND
        return connective(*(fn.member(point, part) for part in members.children))
    if not members.is_a(sets.image, sets.values_of):
        return None
    function = members.children[0]
    source = fresh(as_lambda(function).variable, {*point.free, *members.free})
    is_value = App(ar.EQ, point, applied(function, source))
    inside = fn.member(source, members.children[1]) if members.is_a(sets.image) else logic.TRUE
    return logic.exists(source, logic.AND(inside, is_value))
