"""The test of growth for a statement that has no family.

What the ∃ variables may depend on is fixed at one start after another. From each, the later variables
are challenged with generous values, and then followed to the ends of their ranges.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, takewhile

import numpy as np

from lemmalab.statements.claims.clauses import Existential, Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import INT, NAT, NNREAL, RAT, REAL
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.instances import described, is_modest, number, plain
from lemmalab.witnesses.evaluation.constants import is_linear
from lemmalab.witnesses.evaluation.grounded_scope import by_rules
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.numbers.digits import decimal, rounded
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, NoMethod, Undecided
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.grounded.coverage import Coverage
from lemmalab.witnesses.search.growth.challenges import (
    GENEROSITIES,
    Challenge,
    Ladder,
    has_loops,
    problem_of_challenge,
)
from lemmalab.witnesses.search.growth.keys import courses_from, with_other_tails
from lemmalab.witnesses.search.growth.rays import Walk, need_of
from lemmalab.witnesses.search.growth.starts import Starts, goal_before
from lemmalab.witnesses.verdicts.evidence import severity
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_WORK = 3_000_000
_MOST_CHOSEN = 3
_STARTS, _SHARP_STARTS, _SHAPED_STARTS = 4, 16, 40
_TINY = Fraction(1, 10**6)
_TELLING = 2
"""So many degrees of generosity that fail are more than a constant that happens to be large."""
_SEEDS, _ESCALATIONS, _COURSES = 2, 2, 24
_CALLS, _CALLS_ON_A_RAY = 20_000, 40_000


def has_growth(part: Obligation) -> bool:
    """Whether some ∃ number must serve all the values of a later variable."""
    return bool(_chosen(_tested(part)))


def is_beyond_algebra(parts: Sequence[Obligation]) -> bool:
    """Whether each is a scalar claim with a sum of any length, on which only this test is worth its cost."""
    problems = [problem_of_challenge(_tested(part), _chosen(_tested(part))) for part in parts]
    return all(map(has_growth, parts)) and all(problem and has_loops(problem) for problem in problems)


def judge_growth(inquiry: Inquiry, parts: Sequence[Obligation], coverage: Coverage | None) -> None:
    """Of the parts under one ∃, after the search that took them as one claim has left this coverage.

    That search can only sample a ∀ that it cannot decide, and a sample is always bounded. So it stands as
    support where it showed each ∃, and otherwise this test has the last word.
    """
    evidences, tested = [inquiry.evidence[part] for part in parts], list(filter(has_growth, parts))
    doubts = [evidence.doubt for evidence in evidences]
    for evidence in evidences:
        evidence.doubt = "" if coverage is None else coverage.doubt
    allowance = _WORK * inquiry.settings.effort / len(tested)
    with np.errstate(all="ignore"):
        outcomes = [_Test(inquiry, part, allowance).run() for part in tested]
    is_served = all(outcomes) and not _is_linked(parts)
    names = ", ".join(dict.fromkeys(e.variable.name for part in tested for e in _chosen(_tested(part))))
    for evidence, doubt in zip(evidences, doubts, strict=True):
        if is_served:
            evidence.serve(f"{names} followed to the ends of the later variables' ranges")
        elif coverage is None or coverage.leaned:
            evidence.doubt = evidence.doubt or doubt or f"it could not be tested whether one {names} serves"
        else:
            evidence.doubt = evidence.doubt or doubt


def _tested(part: Obligation) -> Obligation:
    """An ∃ with no ∀ after it is left in the claim, to be decided on each instance."""
    return next((e.whole for e in part.existentials if e.after == part.variables and e.whole), part)


def _chosen(obligation: Obligation) -> list[Existential]:
    return list({**obligation.thresholds, **obligation.constants}.values())


def _is_linked(parts: Sequence[Obligation]) -> bool:
    """A part such as N ≤ C/ε ties ∃ variables together, which this test takes one at a time."""
    for part in parts:
        # Two ∃ may be written alike, so they are told apart by identity.
        deeper = [o for o in parts if len(o.variables) > len(part.variables)]
        used = {id(e) for o in deeper for e in _chosen(o)}
        limits = {id(e) for o in deeper for e in o.thresholds.values()}
        for name, e in part.constants.items():
            is_simple = len(part.constants) == 1 and (id(e) not in limits or is_linear(part.claim, name))
            if id(e) in used and not is_simple:
                return True
        names = {e.variable.name for e in part.existentials}
        if any(
            len(names & condition.free.keys()) > 1 for e in part.existentials for condition in e.conditions
        ):
            return True
    return False


class _Test:
    def __init__(self, inquiry: Inquiry, part: Obligation, allowance: float) -> None:
        self.inquiry, self.part, self.obligation, self.allowance = inquiry, part, _tested(part), allowance
        self.evidence, self.chosen = inquiry.evidence[part], _chosen(self.obligation)
        self.challenge = Challenge(inquiry, self.obligation, self.chosen)
        self.rules, self.goal = by_rules(inquiry.subject.witness, Effort(SEARCH)), goal_of(self.obligation)
        before = max((e.after for e in self.chosen), key=len)
        self.before = goal_before(self.goal, {variable.name for variable in before})
        taken = {
            v.name for v in (*self.before.variables, *(e.variable for e in self.obligation.existentials))
        }
        self.later = [variable for variable in self.goal.variables if variable.name not in taken]

    @property
    def is_over(self) -> bool:
        return bool(self.evidence.is_settled or self.evidence.suspicion or self.inquiry.out_of_time)

    def run(self) -> bool:
        if len(self.chosen) > _MOST_CHOSEN or any(
            e.variable.sort not in (REAL, NNREAL, RAT, INT, NAT) for e in self.chosen
        ):
            return False
        served: list[bool] = []
        for start in self._starts():
            is_served = False
            with suppress(NoMethod, Undecided, InputError):
                is_served = self._is_served(start, is_brief=len(served) >= _STARTS)
            served.append(is_served)
            if self.is_over:
                break
        return 2 * sum(served) > len(served) and bool(self.challenge.corners)

    def _starts(self) -> Iterator[Instance]:
        """A limit that is only slightly wrong shows at a tiny ε, so the first start always gets that."""
        found = Starts(self.before, self.rules, [self.inquiry.settings.seed % 2**64]).found(self.allowance)
        first = list(islice(found, 1))
        reals = [
            v.name for v in self.before.variables if v.sort in (REAL, NNREAL) and self.obligation.thresholds
        ]
        tiny = [{**start, name: plain(_TINY)} for start in first for name in reals]
        # Under a bound such as N ≤ 1/ε it is a sharp inequality, which may fail at few values.
        is_sharp = any(self.obligation.thresholds.keys() & o.constants.keys() for o in self.inquiry.evidence)
        count = _SHAPED_STARTS if self.challenge.problem is None else _SHARP_STARTS if is_sharp else _STARTS
        further = takewhile(lambda _: self._has_work_left(), found)
        return chain(
            first,
            islice(further, _STARTS - 1),
            filter(self._is_admissible, tiny),
            islice(further, count - _STARTS),
        )

    def _has_work_left(self) -> bool:
        return self.challenge.work <= self.allowance

    def _is_admissible(self, start: Instance) -> bool:
        return Attempt(replace(self.before, given=start), Choices({}, {}), _CALLS, self.rules).premise is True

    def _is_served(self, start: Instance, *, is_brief: bool) -> bool:
        """The later starts are many and brief, as it may take a rare shape to make the constant grow."""
        ladders = (self.challenge.ladder(start, corner) for corner in list(self.challenge.corners))
        ladder = next(filter(None, ladders), None)
        if ladder is None:
            return False
        seeds = self._seeds(start, ladder, 0 if is_brief else _ESCALATIONS)[: 1 if is_brief else _SEEDS]
        for seed in seeds:
            self._follow(seed)
        for instance in with_other_tails(seeds[0].instance, self.later) if seeds and not is_brief else ():
            if self.is_over or not self._has_work_left():
                break
            if other := self._opened(instance):
                self._follow(other)
        if len(ladder.violations) >= _TELLING and not self.is_over:
            self._judge_ladder(start, ladder.violations, seeds)
        return bool(seeds or ladder.admissible or self._is_shut_out(ladder))

    def _is_shut_out(self, ladder: Ladder) -> bool:
        """A threshold may leave no instance at all."""
        return bool(self.obligation.thresholds) and not (ladder.violations or self.challenge.is_hard)

    def _seeds(self, start: Instance, ladder: Ladder, escalations: int) -> list[Trial]:
        """The instances that ask the most, with their ∃ variables left open."""
        if self.obligation.constants.keys() & self.obligation.thresholds.keys():
            return []
        instances = [*(trial.instance for trial in ladder.violations[:1]), *ladder.admissible]
        if not instances:
            instances = self.challenge.search(self.challenge.plainest(start))[1]
        seeds = sorted(filter(None, map(self._opened, instances)), key=severity, reverse=True)
        for _ in range(escalations if seeds and not (ladder.violations or self.obligation.thresholds) else 0):
            if self.is_over or (needier := self._needier(start, seeds[0])) is None:
                break
            seeds.insert(0, needier)
        plainest = sorted(seeds, key=lambda seed: (not is_modest(seed.instance), -severity(seed)))
        return list({id(seed): seed for seed in [*plainest[:1], *seeds]}.values())

    def _needier(self, start: Instance, seed: Trial) -> Trial | None:
        """An instance that needs half as much again."""
        least = need_of(seed)
        if least is None or seed.need is None or not abs(least.ball) < GENEROSITIES[-1]:
            return None
        more = rounded(float(least) + abs(float(least)) / 2, 2) or Fraction(1, GENEROSITIES[0])
        value = 1 / more if seed.need.name.startswith("1/") else -more if seed.need.name[0] == "-" else more
        values = {
            e.variable.name: -(-value // 1) if e.variable.sort in (NAT, INT) else value for e in self.chosen
        }
        violation, _ = self.challenge.search({**start, **plain(values)})
        return violation and self._opened(violation.instance)

    def _opened(self, instance: Instance) -> Trial | None:
        """The decided trial of an instance with no values for the ∃ variables, which counts as evidence."""
        instance = {key: value for key, value in instance.items() if key not in self.challenge.names}
        trial = self.challenge.trial(instance, _CALLS_ON_A_RAY)
        if trial is None or not trial.is_decided or (trial.need is not None and trial.need.least is None):
            return None
        if self.obligation is self.part and not trial.violates:
            self.evidence.record(trial)
            if trial.admissible:
                self.inquiry.weigh(trial)
        return trial

    def _follow(self, seed: Trial) -> None:
        for course in courses_from(self.inquiry.subject, seed, self.later, self._opened)[:_COURSES]:
            if not self.is_over:
                Walk(self.inquiry, self.part, seed, course, None).run()

    def _judge_ladder(self, start: Instance, violations: Sequence[Trial], seeds: Sequence[Trial]) -> None:
        """A late miss says little where it takes a long sum, or several variables that move together."""
        last, where = violations[-1], f" at {described(start)}" if start else ""
        values = (
            f"{name} = {decimal(number(last.instance[name]).ball, 12)}" for name in self.challenge.names
        )
        reason = f"each value tried fails{where}, as far as {', '.join(values)}"
        is_total, is_plain = len(violations) == len(GENEROSITIES), is_modest(start)
        if len(self.later) == 1 and self.obligation.thresholds and self._passes(seeds):
            return
        if is_total and is_plain:
            # The first is the easiest to read.
            self.inquiry.suspect(replace(violations[0], obligation=self.part), reason)
        elif is_total or (is_plain and (len(self.later) > 1 or self.challenge.is_hard)):
            self.evidence.doubt = self.evidence.doubt or reason

    def _passes(self, seeds: Sequence[Trial]) -> bool:
        """Whether the claim holds at the very end, as 1/log n < ε does long after the last value tried."""
        subject, seed = self.inquiry.subject, next(iter(seeds), None)
        courses = [] if seed is None else courses_from(subject, seed, self.later, self._opened)
        walks = (Walk(self.inquiry, self.part, seed, course, None) for course in courses if seed)
        ends = [walk.course.is_unbounded() for walk in walks if walk.goes_inwards()]
        return bool(ends) and all(end is False for end in ends)
