"""One obligation on one instance: are the hypotheses met, and does the claim hold?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.statements.core.arithmetic import GE, GT
from lemmalab.statements.core.logic import And, exists
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.core.terms import Hypothesis, Var, bare
from lemmalab.witnesses.evaluation.constants import (
    Need,
    Unserved,
    least_constant,
)
from lemmalab.witnesses.evaluation.conversions import causes
from lemmalab.witnesses.evaluation.evaluator import NO_VALUE_FOUND, Missing
from lemmalab.witnesses.evaluation.operations import ONE, is_inequality
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.effort import Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import ARITHMETIC, Grade, Origin, Quantity
from lemmalab.witnesses.numbers.truth import Truth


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
    causes: list[str] = field(default_factory=list)
    """Why those could not be decided."""
    waived: list[Hypothesis] = field(default_factory=list)
    """Those about variables that the instance leaves out and the claim does not use."""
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
    grade_of_hypotheses: Grade = Grade.CERTIFIED
    need: Need | None = None
    open_threshold: bool = False
    produced: Mapping[str, Any] = field(default_factory=dict)
    """The witness's own values for ∃ variables."""
    fixed_keys: frozenset[str] = frozenset()
    """The keys that the open constants may depend on."""
    work: int = 0
    """Roughly the microseconds that its sums, recursions and grounding took."""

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
    def grade(self) -> Grade:
        """The weakest among the claim and the hypotheses that were established."""
        return max(self.origin.grade, self.grade_of_hypotheses)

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


def check_hypotheses(trial: Trial, scope: InstanceScope, *, stop_early: bool) -> None:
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
            trial.causes += causes(truth)
        elif truth.holds:
            trial.grade_of_hypotheses = max(trial.grade_of_hypotheses, truth.origin.grade)
        else:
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
        if scope.is_plain(hypothesis) and absent & obligation.constants.keys():
            # What an instance needs of a constant says nothing if the same constant shuts it out.
            return Truth(scope.binding(dict.fromkeys(absent, ONE)).truth(hypothesis).holds)
        return Truth(True)
    try:
        return scope.truth(hypothesis)
    except Missing:
        if not absent or _bears_on_claim(hypothesis, obligation, scope):
            return Truth(None)
        trial.waived.append(hypothesis)
        return Truth(True)


def _bears_on_claim(hypothesis: Hypothesis, obligation: Obligation, scope: InstanceScope) -> bool:
    """Whether it ties its variables without a value to one that the claim uses.

    It may do so directly, or through a chain of inequalities such as x ≤ y, y ≤ z and z ≤ 1.
    """
    tied = {name for name, variable in obligation.claim.free.items() if not variable.implicit}
    links = [hypothesis.free.keys() for hypothesis in obligation.hypotheses if is_inequality(hypothesis)]
    while joined := {name for link in links if tied & link for name in link if scope.has(name)} - tied:
        tied |= joined
    return any(name in tied and scope.has(name) for name in hypothesis.free)


def check_left_out(trial: Trial, scope: InstanceScope) -> None:
    """A violation refutes only if the variables that the instance leaves out can be given values."""
    constants = {existential.variable.name for existential in trial.obligation.existentials}
    try:
        trial.lacking = tuple(
            name
            for name, variable in scope.variables.items()
            if name not in constants and scope.may_be_empty(variable.sort) and not scope.has(name)
        )
        trial.unknown += map(name_of, _not_shown_to_be_met(trial.waived, scope))
    except (Missing, NoMethod, Undecided) as error:
        trial.lacking = (str(error),)


def _not_shown_to_be_met(waived: Sequence[Hypothesis], scope: InstanceScope) -> list[Hypothesis]:
    """Of those that only numbers are missing from. A witness vouches for the others."""

    def absent_from(hypothesis: Hypothesis) -> list[Var]:
        return [variable for name, variable in hypothesis.free.items() if not scope.has(name)]

    plain = [h for h in waived if scope.is_plain(h) and all(is_number(v.sort) for v in absent_from(h))]
    absent = dict.fromkeys(variable for hypothesis in plain for variable in absent_from(hypothesis))
    return plain if plain and scope.truth(exists(*absent, And(*plain))).holds is not True else []


def _keys_before(names: Iterable[str], obligation: Obligation, scope: InstanceScope) -> frozenset[str]:
    earlier = [v.name for e in obligation.existentials if e.variable.name in names for v in e.after]
    return frozenset().union(*map(scope.sources, earlier))


def check_claim(trial: Trial, scope: InstanceScope, parts: Sequence[Obligation], *, replay: bool) -> None:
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
    truth = scope.binding(dict.fromkeys(left_open, ONE)).truth(obligation.claim)
    trial.origin = truth.origin
    trial.lhs, trial.rhs = truth.sides or (None, None)
    if not left_open:
        trial.holds = True if truth.likely else truth.holds
        trial.failure = min(causes(truth), default="") if trial.holds is None else ""
        if trial.holds is None and NO_VALUE_FOUND in truth.origin.methods:
            raise Unserved("a quantifier in the claim could not be decided")
        _check_conditions(trial, scope)
        return
    trial.fixed_keys |= _keys_before(left_open, obligation, scope)
    trial.need = least_constant(obligation, scope, left_open, parts)
    trial.holds = False if trial.need.hopeless else None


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
