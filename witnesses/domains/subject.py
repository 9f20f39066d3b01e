"""A milestone with its witness: it reads instances, and tries them by whichever evaluator suits them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

from flint import ctx

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import notions_in, with_contents
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.rewriting import match
from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.domains.instances import named_sizes, read_instance, readers
from lemmalab.witnesses.domains.sizes import fields_of
from lemmalab.witnesses.domains.sources import Written, valuation_of
from lemmalab.witnesses.evaluation.constants import (
    Unserved,
    is_multiplicative,
)
from lemmalab.witnesses.evaluation.evaluator import Missing, NoRule
from lemmalab.witnesses.evaluation.grounded_scope import GroundedScope
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.trial import Trial, check_claim, check_hypotheses, check_left_out
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.grounding.cases import CASE, cases_of
from lemmalab.witnesses.grounding.compiler import has_meaning
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Grade, Origin
from lemmalab.witnesses.symbolic.records import adopt
from lemmalab.witnesses.symbolic.translation import NotScalar, problem_of


@lru_cache(maxsize=1024)
def keys_of(obligation: Obligation) -> frozenset[str]:
    cases = cases_of(obligation)
    variables = (variable for own in (obligation, *cases) for variable in goal_of(own).variables)
    keys = frozenset(key.name for variable in variables for key in (variable, *fields_of(variable)))
    return keys | {CASE} if cases else keys


@lru_cache(maxsize=1024)
def is_scalar(obligation: Obligation) -> bool:
    """With its ∃ constants taken for variables."""
    variables = (*obligation.variables, *(existential.variable for existential in obligation.existentials))
    try:
        problem_of(replace(obligation, variables=variables, existentials=()))
    except NotScalar:
        return False
    return True


class _Shared:
    """What the trials of one instance have in common."""

    def __init__(self, subject: Subject, instance: Instance, effort: Effort) -> None:
        if not instance.keys() <= subject.readers.keys():
            reject_unknown_keys(instance, subject.keys)
        self.subject, self.instance, self.effort = subject, instance, effort
        self._scopes: dict[object, InstanceScope] = {}
        self._truths: dict[Term, Any] = {}

    @cached_property
    def values(self) -> dict[str, Any]:
        return read_instance(self.instance, self.subject.readers)

    def scope(self, obligation: Obligation, *, replay: bool) -> InstanceScope:
        context = obligation.variables, obligation.hypotheses, obligation.existentials and obligation.claim
        if context not in self._scopes:
            self._scopes[context] = self.subject.scope(obligation, self.values, self.effort, replay=replay)
            self._scopes[context].shared = self._truths
        return self._scopes[context]


class Subject:
    """A milestone with its witness. `siblings` are the milestones whose keys its instances may also have."""

    def __init__(
        self, milestone: Milestone, witness: Witness | None = None, siblings: Iterable[Milestone] = ()
    ) -> None:
        self.milestone, self.witness = milestone, witness or Witness()
        adopt(self.witness.functions)
        self.siblings = list(siblings)
        self.has_family = bool(self.witness.families_of(milestone))
        self.readers = readers(milestone, self.witness, [*self.siblings, *milestone.lineage[1:]])

    @cached_property
    def keys(self) -> frozenset[str]:
        """Every key that an instance may have."""
        wholes = [e.whole for o in self.milestone.obligations for e in o.existentials[:1] if e.whole]
        return frozenset(self.readers).union(*map(keys_of, [*self.milestone.obligations, *wholes]))

    def scope(
        self, obligation: Obligation, values: Mapping[str, Any], effort: Effort, *, replay: bool
    ) -> InstanceScope:
        """In a replay, multiplicative constants and thresholds are the user's to give, not the witness's."""
        adopt(self.witness.functions)
        names = [existential.variable.name for existential in obligation.existentials]
        left_open = {
            name for name in names if name in obligation.thresholds or is_multiplicative(name, obligation)
        }
        variables = [
            *obligation.variables,
            *(existential.variable for existential in obligation.existentials),
        ]
        before = {existential.variable.name: existential.after for existential in obligation.existentials}
        producible = {name: before[name] for name in names if not (replay and name in left_open)}
        return InstanceScope(
            self.witness, effort, values, variables, obligation.hypotheses, producible, names
        )

    def scope_of(self, trial: Trial) -> InstanceScope:
        """For further questions about a trial's instance."""
        obligation, instance, effort = trial.obligation, trial.instance, trial.effort
        if self.has_family or is_scalar(obligation):
            with suppress(InputError):
                return self.scope(obligation, read_instance(instance, self.readers), effort, replay=False)
        goal = goal_of(obligation)
        valuation = valuation_of(goal, Written(goal, instance), effort.calls)
        return GroundedScope(self.witness, effort, instance, obligation, valuation)

    def trials(
        self,
        instance: Instance,
        obligations: Iterable[Obligation],
        effort: Effort,
        *,
        replay: bool = False,
    ) -> list[Trial]:
        """A search stops at a hypothesis that fails. A replay evaluates the claim all the same."""
        with ctx.workprec(effort.precision):
            shared = _Shared(self, instance, effort)
            return [self._trial(shared, obligation, replay=replay) for obligation in obligations]

    def _trial(self, shared: _Shared, obligation: Obligation, *, replay: bool) -> Trial:
        """An ∃ with no ∀ after it, or none that the instance speaks of, is a question of its own."""
        first = obligation.existentials[0] if obligation.existentials else None
        if first is None or first.whole is None or not self._is_left_to_us(obligation, shared.instance):
            return self._by_either(shared, obligation, replay=replay)
        whole = replace(self._by_either(shared, first.whole, replay=replay), obligation=obligation)
        is_pointwise = first.after == obligation.variables
        if whole.holds is not None or whole.broken or not (is_pointwise or replay):
            return whole
        return self._by_either(shared, obligation, replay=replay) if is_pointwise or whole.lacking else whole

    def _is_left_to_us(self, obligation: Obligation, instance: Instance) -> bool:
        first, names = obligation.existentials[0], {e.variable.name for e in obligation.existentials}
        later = {variable.name for variable in obligation.variables[len(first.after) :]}
        is_produced = any(map(self.witness.tables.productions.get, names))
        is_ruled = self.has_family and first.whole is not None and self.witness.bears_on(first.whole.claim)
        is_for_witness = (is_produced or is_ruled) and not (self.has_family and self._is_foreign(instance))
        return not (is_for_witness or (names | later) & instance.keys())

    def _is_foreign(self, instance: Instance) -> bool:
        """Whether it has a key that the witness cannot read, as one from the search without it may."""
        return not instance.keys() <= self.readers.keys()

    def _by_either(self, shared: _Shared, obligation: Obligation, *, replay: bool) -> Trial:
        """A witness's own instances and scalar ones are evaluated in quantities, and others are grounded."""
        instance, effort = shared.instance, shared.effort
        can_ground = partial(self._can_ground, obligation, instance)
        is_for_rules = self.has_family or is_scalar(obligation) or not can_ground()
        if not is_for_rules:
            trial = self.grounded(instance, obligation, effort, replay=replay)
            if not (trial.lacking and (self.witness.tables.defaults or self.witness.tables.choices)):
                return trial
        trial = Trial(obligation, instance, effort)
        try:
            self._run(trial, shared.scope(obligation, replay=replay), replay=replay)
        except InputError:
            # It may be in the library's forms. If not, the witness's reader has the better message.
            with suppress(InputError):
                if can_ground():
                    trial = self.grounded(instance, obligation, effort, replay=replay)
                    if trial.broken or trial.holds is not None:
                        return trial
            raise
        is_open = not trial.broken and (
            trial.admissible is None or (trial.holds is None and trial.need is None)
        )
        if is_open and effort.level > SEARCH and can_ground() and self.is_in_library(obligation):
            grounded = self.grounded(instance, obligation, effort, replay=replay)
            return grounded if grounded.admissible and grounded.holds is not None else trial
        return trial

    def _can_ground(self, obligation: Obligation, instance: Instance) -> bool:
        """Whether each key is a variable of some statement, as a witness's own keys are not."""
        own = keys_of(obligation)
        return all(key in own or (key in self.keys and key not in self.witness.readers) for key in instance)

    def is_in_library(self, obligation: Obligation) -> bool:
        """Whether every notion in it has a meaning without the witness."""
        terms = [obligation.claim, *obligation.hypotheses, *obligation.variables]
        terms = with_contents(*terms)
        return all(has_meaning(n) for term in terms for n in notions_in(term) if n.result is not None)

    def grounded(
        self, instance: Instance, obligation: Obligation, effort: Effort, *, replay: bool = False
    ) -> Trial:
        """Variables that the search opened are hints: if they refute, the statement itself is refuted."""
        for number, case in enumerate(cases_of(obligation) if CASE in instance else (), 1):
            if number == instance[CASE]:
                with suppress(InputError):
                    trial = self.grounded({k: v for k, v in instance.items() if k != CASE}, case, effort)
                    if trial.refutes:
                        return replace(trial, obligation=obligation, instance=instance, lhs=None, rhs=None)
        goal = goal_of(obligation)
        if goal.opened and not goal.opened <= Written(goal, instance).instance.keys() | goal.definers.keys():
            goal = goal_of(obligation, is_opened=False)
        valuation = valuation_of(goal, Written(goal, instance), effort.calls)
        trial = Trial(obligation, instance, effort)
        scope = GroundedScope(self.witness, effort, instance, obligation, valuation)
        with ctx.workprec(effort.precision):
            self._run(trial, scope, replay=replay)
        return trial

    def trial(
        self, instance: Instance, obligation: Obligation, effort: Effort, *, replay: bool = False
    ) -> Trial:
        return self.trials(instance, [obligation], effort, replay=replay)[0]

    def values_at(self, keys: Iterable[str], instance: Instance) -> str:
        """A text that is equal for instances that agree on the keys, the sizes being among them."""
        completed = {**(named_sizes(instance, self.readers) if self.has_family else {}), **instance}
        return str({key: completed.get(key) for key in sorted(keys)})

    def admissibility(self, instance: Instance) -> set[bool | None]:
        """Whether the instance meets the hypotheses, for each obligation, with no claim evaluated."""
        effort, verdicts = Effort(SEARCH), set()
        with ctx.workprec(effort.precision):
            values = read_instance(instance, self.readers)
            for obligation in {o.hypotheses: o for o in self.milestone.obligations}.values():
                trial = Trial(obligation, instance, effort)
                check_hypotheses(trial, self.scope(obligation, values, effort, replay=False), stop_early=True)
                verdicts.add(trial.admissible)
        return verdicts

    def reason_unwitnessed(self, claim: Term) -> str | None:
        return next((why for pattern, why in self.witness.reasons if match(pattern, claim) is not None), None)

    def _run(self, trial: Trial, scope: InstanceScope, *, replay: bool) -> None:
        try:
            check_hypotheses(trial, scope, stop_early=not replay)
            if reason := self.reason_unwitnessed(trial.obligation.claim):
                trial.unwitnessed, trial.failure = True, reason
            elif replay or not trial.broken:
                check_claim(trial, scope, self.milestone.obligations, replay=replay)
            if trial.violates:
                check_left_out(trial, scope)
        except Missing as missing:
            trial.lacking = missing.names
        except Inadmissible as error:
            trial.broken.append(str(error))
            trial.failure = str(error)
        except (NoMethod, Undecided) as error:
            trial.failure, trial.unserved = str(error), isinstance(error, Unserved)
            trial.unwitnessed = isinstance(error, NoRule) and not trial.obligation.is_comparison
        trial.work = scope.work
        if trial.unwitnessed:
            trial.origin = Origin(Grade.NONE)
