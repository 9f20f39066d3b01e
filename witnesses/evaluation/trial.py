"""One obligation on one instance: are the hypotheses met, and does the claim hold?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flint import ctx

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import GE, GT
from lemmalab.statements.core.rewriting import match
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.core.terms import Hypothesis, Term, bare
from lemmalab.witnesses.domains.instances import dimension_of, read_instance, readers
from lemmalab.witnesses.evaluation.constants import (
    Need,
    Unserved,
    is_linear,
    is_multiplicative,
    least_constant,
)
from lemmalab.witnesses.evaluation.evaluator import NO_VALUE_FOUND, Missing, NoRule
from lemmalab.witnesses.evaluation.operations import ONE, is_inequality
from lemmalab.witnesses.evaluation.pointwise import joint_claim
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.thresholds import depth_inside
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import ARITHMETIC, Grade, Origin, Quantity
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.symbolic.records import adopt


@dataclass
class Trial:
    """What one instance showed. Open constants are 1 in `lhs` and `rhs`."""

    obligation: Obligation
    instance: Instance
    effort: Effort
    broken: list[str] = field(default_factory=list)
    """Hypotheses shown to fail."""
    sampled: list[str] = field(default_factory=list)
    """Hypotheses with evidence but not established."""
    unknown: list[str] = field(default_factory=list)
    lacking: tuple[str, ...] = ()
    failure: str = ""
    """Why the claim has no value here."""
    unwitnessed: bool = False
    unserved: bool = False
    """Whether no value was found for an ∃ variable, so that this may be a counterexample."""
    holds: bool | None = None
    lhs: Quantity | None = None
    rhs: Quantity | None = None
    origin: Origin = ARITHMETIC
    junk_in_hypotheses: frozenset[str] = frozenset()
    need: Need | None = None
    open_threshold: bool = False
    threshold_depth: float = 0.0
    """Of a violation: how far open thresholds must be tightened to shut it out, in octaves."""
    produced: Mapping[str, Any] = field(default_factory=dict)
    """The witness's own values for ∃ variables."""
    fixed_keys: frozenset[str] = frozenset()
    """The keys that the open constants may depend on."""

    @property
    def admissible(self) -> bool | None:
        return False if self.broken else None if self.sampled or self.unknown or self.lacking else True

    @property
    def counts(self) -> bool:
        """Whether it is evidence about the claim at all."""
        return not (self.broken or self.unknown or self.lacking)

    @property
    def is_decided(self) -> bool:
        """Whether it says that the claim holds or fails, or what an open constant must be."""
        return self.counts and (self.holds is not None or self.need is not None)

    @property
    def violates(self) -> bool:
        return self.counts and self.holds is False

    @property
    def refutes(self) -> bool:
        """A violation under a value that we chose for an ∃ variable does not refute: another may do."""
        given = self.instance.keys() & {*self.obligation.constants, *self.obligation.thresholds}
        chose = self.produced or self.open_threshold or given
        return self.violates and self.admissible is True and not chose

    @property
    def junk(self) -> frozenset[str]:
        return self.origin.junk | self.junk_in_hypotheses

    @property
    def ordered_sides(self) -> tuple[Quantity, Quantity] | None:
        """The side that should be the smaller, then the other, for an inequality."""
        claim = bare(self.obligation.claim)
        if self.lhs is None or self.rhs is None or not is_inequality(claim):
            return None
        return (self.rhs, self.lhs) if claim.is_a(GE, GT) else (self.lhs, self.rhs)

    @cached_property
    def ratio(self) -> Quantity | None:
        """Smaller side over larger side, when the larger is positive."""
        sides = self.ordered_sides
        if sides is None or sides[1].sign() != 1 or sides[1].is_infinite:
            return None
        try:
            return sides[0] / sides[1]
        except Undecided:
            return None


class Subject:
    """A milestone with its witness. `siblings` are the milestones whose keys its instances may also have."""

    def __init__(
        self, milestone: Milestone, witness: Witness | None = None, siblings: Iterable[Milestone] = ()
    ) -> None:
        self.milestone, self.witness = milestone, witness or Witness()
        adopt(self.witness.functions)
        self.readers = readers(milestone, self.witness, [*siblings, *milestone.lineage[1:]])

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
        producible = set(names) - left_open if replay else names
        return InstanceScope(
            self.witness, effort, values, variables, obligation.hypotheses, producible, names
        )

    def trials(
        self,
        instance: Instance,
        obligations: Iterable[Obligation],
        effort: Effort,
        *,
        replay: bool = False,
        overruled: Mapping[str, Any] | None = None,
    ) -> list[Trial]:
        """A search stops at a hypothesis that fails. A replay evaluates the claim all the same.

        `overruled` has values for keys that no text could give.
        """
        with ctx.workprec(effort.precision):
            values = {**read_instance(instance, self.readers), **(overruled or {})}
            scopes: dict[object, InstanceScope] = {}
            shared: dict[Term, Any] = {}
            trials = []
            for obligation in obligations:
                context = (
                    obligation.variables,
                    obligation.hypotheses,
                    obligation.existentials and obligation.claim,
                )
                if context not in scopes:
                    scopes[context] = self.scope(obligation, values, effort, replay=replay)
                    scopes[context].shared = shared
                trials.append(Trial(obligation, instance, effort))
                self._run(trials[-1], scopes[context], replay=replay)
            return trials

    def trial(
        self, instance: Instance, obligation: Obligation, effort: Effort, *, replay: bool = False
    ) -> Trial:
        return self.trials(instance, [obligation], effort, replay=replay)[0]

    def values_at(self, keys: Iterable[str], instance: Instance) -> str:
        """A text that is equal for instances that agree on the keys, the dimension being one of them."""
        completed = {"d": dimension_of(instance, self.readers), **instance}
        return str({key: completed.get(key) for key in sorted(keys)})

    def dropped_hypotheses(self) -> list[Hypothesis]:
        """Those that this variant dropped from its milestone."""
        kept, parent = self.milestone.hypotheses, self.milestone.parent
        return [h for name, h in (parent.hypotheses if parent else {}).items() if name not in kept]

    def breaks(self, hypotheses: Sequence[Hypothesis], trial: Trial) -> bool:
        """Whether the trial's instance is shown to break one of these hypotheses."""
        for hypothesis in hypotheses:
            with suppress(Missing, NoMethod, Undecided, Inadmissible), ctx.workprec(trial.effort.precision):
                values = read_instance(trial.instance, self.readers)
                scope = self.scope(trial.obligation, values, trial.effort, replay=False)
                if scope.truth(hypothesis).holds is False:
                    return True
        return False

    def needs_the_variant(self, instance: Instance) -> bool:
        """Whether the instance breaks an inequality that this variant dropped from its milestone."""
        inequalities = [hypothesis for hypothesis in self.dropped_hypotheses() if is_inequality(hypothesis)]
        if not inequalities:
            return False
        values = read_instance(instance, self.readers)
        scope = InstanceScope(self.witness, Effort(SEARCH), values, self.milestone.variables.values())
        try:
            return any(scope.truth(hypothesis).holds is False for hypothesis in inequalities)
        except (Missing, Inadmissible, NoMethod, Undecided):
            return False

    def admissibility(self, instance: Instance) -> set[bool | None]:
        """Whether the instance meets the hypotheses, for each obligation, with no claim evaluated."""
        effort, verdicts = Effort(SEARCH), set()
        with ctx.workprec(effort.precision):
            values = read_instance(instance, self.readers)
            for obligation in {o.hypotheses: o for o in self.milestone.obligations}.values():
                trial = Trial(obligation, instance, effort)
                _check_hypotheses(
                    trial, self.scope(obligation, values, effort, replay=False), stop_early=True
                )
                verdicts.add(trial.admissible)
        return verdicts

    def reason_unwitnessed(self, claim: Term) -> str | None:
        return next((why for pattern, why in self.witness.reasons if match(pattern, claim) is not None), None)

    def _run(self, trial: Trial, scope: InstanceScope, *, replay: bool) -> None:
        try:
            _check_hypotheses(trial, scope, stop_early=not replay)
            if reason := self.reason_unwitnessed(trial.obligation.claim):
                trial.unwitnessed, trial.failure = True, reason
            elif replay or not trial.broken:
                _check_claim(trial, scope, self.milestone.obligations, replay=replay)
            if trial.violates and trial.open_threshold:
                trial.threshold_depth = depth_inside(trial.obligation, scope)
        except Missing as missing:
            trial.lacking = missing.names
        except Inadmissible as error:
            trial.broken.append(str(error))
            trial.failure = str(error)
        except (NoMethod, Undecided) as error:
            trial.failure, trial.unserved = str(error), isinstance(error, Unserved)
            trial.unwitnessed = isinstance(error, NoRule) and not trial.obligation.is_comparison
        if trial.unwitnessed:
            trial.origin = Origin(Grade.NONE)


def _check_hypotheses(trial: Trial, scope: InstanceScope, *, stop_early: bool) -> None:
    obligation = trial.obligation
    # Plain comparisons go first: they are cheap, and they reject most instances that are rejected.
    for hypothesis in sorted(obligation.hypotheses, key=lambda h: not is_inequality(h)):
        try:
            truth = _truth_of_hypothesis(hypothesis, trial, scope)
        except Inadmissible:
            truth = Truth(False)
        except (NoMethod, Undecided):
            truth = Truth(None)
        trial.junk_in_hypotheses |= truth.origin.junk
        if truth.holds is None:
            (trial.sampled if truth.likely else trial.unknown).append(name_of(hypothesis))
        elif not truth.holds:
            trial.broken.append(name_of(hypothesis))
            if stop_early:
                return


def _truth_of_hypothesis(hypothesis: Hypothesis, trial: Trial, scope: InstanceScope) -> Truth:
    obligation = trial.obligation
    absent = {name for name in hypothesis.free if not scope.has(name)}
    if hypothesis in scope.by_construction:
        return Truth(True)
    if absent and absent <= obligation.thresholds.keys():
        trial.open_threshold = True
        trial.fixed_keys |= _keys_before(absent, obligation, scope)
        if scope.is_plain and absent & obligation.constants.keys():
            # What an instance needs of a constant says nothing if the same constant shuts it out.
            return Truth(scope.binding(dict.fromkeys(absent, ONE)).truth(hypothesis).holds)
        return Truth(True)
    try:
        return scope.truth(hypothesis)
    except Missing:
        return Truth(True if absent and not _bears_on_claim(hypothesis, obligation, scope) else None)


def _bears_on_claim(hypothesis: Hypothesis, obligation: Obligation, scope: InstanceScope) -> bool:
    """Whether it ties its variables without a value to one that the claim uses.

    It may do so directly, or through a chain of inequalities such as x ≤ y, y ≤ z and z ≤ 1.
    """
    tied = {name for name, variable in obligation.claim.free.items() if not variable.implicit}
    links = [hypothesis.free.keys() for hypothesis in obligation.hypotheses if is_inequality(hypothesis)]
    while joined := {name for link in links if tied & link for name in link if scope.has(name)} - tied:
        tied |= joined
    return any(name in tied and scope.has(name) for name in hypothesis.free)


def _keys_before(names: Iterable[str], obligation: Obligation, scope: InstanceScope) -> frozenset[str]:
    earlier = [v.name for e in obligation.existentials if e.variable.name in names for v in e.after]
    return frozenset().union(*map(scope.sources, earlier))


def _check_claim(trial: Trial, scope: InstanceScope, parts: Sequence[Obligation], *, replay: bool) -> None:
    obligation = trial.obligation
    left_open = [name for name in obligation.constants if not scope.has(name)]
    relevant = {**obligation.constants, **obligation.thresholds}
    trial.produced = {
        name: scope.lookup(name) for name in relevant if name not in scope.given and scope.has(name)
    }
    if unreadable := [name for name in left_open if not is_number(obligation.constants[name].variable.sort)]:
        raise Missing(*unreadable)
    if replay and (lacking := _lacking(obligation, scope)):
        raise Missing(*lacking)
    if left_open and _is_settled_pointwise(trial, scope, parts):
        return
    truth = scope.binding(dict.fromkeys(left_open, ONE)).truth(obligation.claim)
    trial.origin = truth.origin
    trial.lhs, trial.rhs = truth.sides or (None, None)
    if not left_open:
        trial.holds = True if truth.likely else truth.holds
        if trial.holds is None and NO_VALUE_FOUND in truth.origin.methods:
            raise Unserved("a quantifier in the claim could not be decided")
        _check_conditions(trial, scope)
        return
    trial.fixed_keys |= _keys_before(left_open, obligation, scope)
    trial.need = least_constant(obligation, scope, left_open, parts)
    trial.holds = False if trial.need.hopeless else None


def _is_settled_pointwise(trial: Trial, scope: InstanceScope, parts: Sequence[Obligation]) -> bool:
    """Where that fails, only one variable in a linear claim can still be treated as a constant."""
    obligation = trial.obligation
    is_open = scope.is_plain and not any(map(scope.has, obligation.constants))
    joint = joint_claim(obligation, parts) if is_open else None
    if joint is None:
        return False
    truth, names = scope.truth(joint), list(obligation.constants)
    if truth.holds is None and not (len(names) == 1 and is_linear(obligation.claim, names[0])):
        raise Unserved(f"a value of {', '.join(names)} could be neither found nor ruled out")
    trial.holds, trial.origin = truth.holds, truth.origin
    return truth.holds is not None


def _lacking(obligation: Obligation, scope: InstanceScope) -> list[str]:
    """All the keys that the claim lacks, where evaluation would stop at the first."""
    names: dict[str, None] = {}
    for name in obligation.claim.free.keys() - obligation.constants.keys():
        try:
            scope.lookup(name)
        except Missing as missing:
            names |= dict.fromkeys(missing.names)
    return sorted(names)


def _check_conditions(trial: Trial, scope: InstanceScope) -> None:
    """A value chosen for an ∃ variable has to meet that variable's own conditions, such as 0 < C."""
    for existential in trial.obligation.existentials:
        for condition in existential.conditions if existential.variable.name in trial.produced else ():
            if all(map(scope.has, condition.free)) and scope.truth(condition).holds is not True:
                trial.holds, trial.failure = None, f"the witness's value does not meet {condition}"
