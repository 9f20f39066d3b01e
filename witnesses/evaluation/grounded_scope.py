"""The scope of an instance whose values are the library's, and the ways between the two evaluators."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.arithmetic import COMPARISONS
from lemmalab.statements.core.sorts import RAT, TYPE, is_number
from lemmalab.statements.core.terms import Term, bare
from lemmalab.witnesses.evaluation.conversions import as_truth, for_library, for_witness
from lemmalab.witnesses.evaluation.evaluator import Missing, Scope, library_run
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.witness import Instance, Witness, head_of
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import is_inhabited
from lemmalab.witnesses.grounding.propositions import all_of
from lemmalab.witnesses.grounding.run import (
    MICROSECONDS_PER_EXACT_CALL,
    NeedsValue,
    NoMeaning,
    Rules,
)
from lemmalab.witnesses.grounding.valuation import Valuation
from lemmalab.witnesses.numbers.effort import Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import ARITHMETIC


class WitnessRules(Rules):
    """For `Run.by_witness`: it gives the library the value that a rule has for a term."""

    def __init__(self, witness: Witness, effort: Effort) -> None:
        self.witness, self.effort = witness, effort
        self.heads = {head for head, rules in witness.tables.values.items() if rules}

    def value(self, term: Term, bindings: Mapping[str, Any]) -> Any:
        if head_of(term) not in self.heads:
            return super().value(term, bindings)
        known = {
            name: for_witness(bindings[name], variable.sort, evaluated(variable.sort, bindings))
            for name, variable in term.free.items()
        }
        scope = Scope(self.witness, self.effort, {name: (lambda x=x: x) for name, x in known.items()})
        try:
            found = scope.value(term)
        except Missing as missing:
            raise NoMeaning(str(missing)) from None
        return for_library(found, term.sort, evaluated(term.sort, bindings))


def by_rules(witness: Witness, effort: Effort) -> Rules:
    return WitnessRules(witness, effort)


class GroundedScope(InstanceScope):
    def __init__(
        self,
        witness: Witness,
        effort: Effort,
        instance: Instance,
        obligation: Obligation,
        valuation: Valuation,
    ) -> None:
        super().__init__(witness, effort, instance, valuation.goal.variables)
        self.valuation, self.claim = valuation, obligation.claim
        self.parts: dict[Term, tuple[Term, ...]] = dict(valuation.goal.hypotheses)
        valuation.run.by_witness = by_rules(witness, effort)

    @property
    def work(self) -> int:
        run = self.valuation.run
        return MICROSECONDS_PER_EXACT_CALL * (self.effort.calls - max(run.work_left, run.unspent))

    def is_plain(self, _: Term) -> bool:
        return True

    def has(self, name: str) -> bool:
        try:
            with library_run(self.valuation.run):
                self.valuation.lookup(name)
        except Missing:
            return False
        return True

    def may_be_empty(self, sort: Term) -> bool:
        return not is_inhabited(sort)

    def sources(self, name: str) -> frozenset[str]:
        return frozenset([name]) & self.given.keys()

    def lookup(self, name: str) -> Any:
        if self.variables[name].sort == TYPE:
            with library_run(self.valuation.run):
                return self.valuation.lookup(name)
        return self.value(self.variables[name])

    def value(self, term: Term) -> Any:
        return Scope.value(self, term)

    def preferred_value(self, term: Term, scope: Scope) -> Any:
        run = self.valuation.run
        with library_run(run):
            # What earlier terms relied on is forgotten with them, so that each truth has its own origin.
            run.origin, run.memory = ARITHMETIC, {}
            if scope is self and term in self.parts:
                return as_truth(all_of(map(self.valuation.truth, self.parts[term])))
            bound = {name: v for name, v in term.free.items() if scope.binds(name)}
            bindings = {
                name: for_library(scope.lookup(name), v.sort, evaluated(v.sort)) for name, v in bound.items()
            }
            term = self.valuation.goal.claim if term is self.claim else term
            value = for_witness(evaluated(term, bindings), term.sort, evaluated(term.sort, bindings))
            return value._replace(sides=_sides(term, bindings)) if _has_sides(term) else value


def _has_sides(claim: Term) -> bool:
    claim = bare(claim)
    return claim.is_a(*COMPARISONS) and (is_number(claim.children[0].sort) or claim.children[0].sort == RAT)


def _sides(claim: Term, bindings: Mapping[str, Any]) -> Any:
    try:
        return tuple(
            for_witness(evaluated(side, bindings), side.sort, evaluated(side.sort))
            for side in bare(claim).children
        )
    except (NoMethod, Undecided, NeedsValue):
        return None
