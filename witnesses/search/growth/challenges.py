"""Give the ∃ constants and thresholds ever more generous values, and search the variables after them again.

Rays see a need that grows along a straight course. This sees what they miss: failures that oscillate, or
that need several variables to move together, as when continuity is not uniform.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, product

import numpy as np

from lemmalab.statements.claims.clauses import Existential, Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import INT, NAT
from lemmalab.witnesses.domains.instances import number, plain
from lemmalab.witnesses.evaluation.constants import allowed_to
from lemmalab.witnesses.evaluation.grounded_scope import by_rules
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.numbers.allowed_ranges import Room
from lemmalab.witnesses.numbers.effort import DEFAULT_WORK, SEARCH, Effort
from lemmalab.witnesses.search.grounded.shapes import Judge, ShapeSearch
from lemmalab.witnesses.search.growth.starts import goal_after
from lemmalab.witnesses.search.scalar.counterexamples import MILLISECOND, Finding, Search
from lemmalab.witnesses.symbolic.nodes import LOOPS, negation, steps
from lemmalab.witnesses.symbolic.proving import asked
from lemmalab.witnesses.symbolic.translation import NotScalar, Problem, problem_of
from lemmalab.witnesses.verdicts.inquiry import Inquiry

GENEROSITIES = (10**3, 10**9, 10**27, 10**81)
_EFFORT = 0.5
_SHAPES = 120_000
"""The work of one search over shapes."""
_TRIAL = 2000
_SCREENED = 6

Corner = tuple[int, ...]
"""For each ∃ variable, whether large or small values are the generous ones."""


@dataclass
class Ladder:
    """What came of ever more generous values."""

    violations: list[Trial] = field(default_factory=list)
    """One for each degree of generosity, for as long as they are found."""
    admissible: list[Instance] = field(default_factory=list)
    """Instances on which the first values that stood were tried."""


class Challenge:
    """`work` counts roughly microseconds."""

    def __init__(self, inquiry: Inquiry, obligation: Obligation, chosen: Sequence[Existential]) -> None:
        self.inquiry, self.obligation, self.chosen, self.work = inquiry, obligation, chosen, 0
        self.names = [existential.variable.name for existential in chosen]
        self.corners: list[Corner] = list(product((1, -1), repeat=len(chosen)))
        """Those that are not yet shown to be wrong."""
        self.problem = problem_of_challenge(obligation, chosen)
        self._seed = [inquiry.settings.seed % 2**64, inquiry.stream]

    @property
    def is_hard(self) -> bool:
        """Whether the search may miss a violation far out even along one variable."""
        return self.problem is None or has_loops(self.problem)

    def ladder(self, earlier: Instance, corner: Corner) -> Ladder | None:
        """None if other values do better than this corner's, which then drops out."""
        rooms, ladder = self._rooms(earlier), Ladder()
        for generosity in GENEROSITIES:
            values = self._values(rooms, corner, generosity)
            trial, ladder.admissible = self.search({**earlier, **values}, is_thorough=bool(ladder.violations))
            if trial is None:
                break
            if not self._is_best_choice(trial, rooms, generosity):
                self.corners.remove(corner)
                return None
            ladder.violations.append(trial)
        return ladder

    def plainest(self, earlier: Instance) -> Instance:
        """With values for the ∃ variables that are not generous at all."""
        return {**earlier, **self._values(self._rooms(earlier), self.corners[0], 1)}

    def _values(self, rooms: Sequence[Room], corner: Corner, generosity: int) -> Instance:
        return {
            e.variable.name: plain(_towards(room, side, generosity, e))
            for room, side, e in zip(rooms, corner, self.chosen, strict=True)
        }

    def _rooms(self, earlier: Instance) -> list[Room]:
        subject = self.inquiry.subject
        scope = subject.scope_of(Trial(self.obligation, earlier, self.inquiry.next_effort()))
        return [allowed_to(e, self.obligation, subject.milestone.obligations, scope) for e in self.chosen]

    def search(self, given: Instance, *, is_thorough: bool = False) -> tuple[Trial | None, list[Instance]]:
        """A violation that has these values, or else some admissible instances that have them."""
        trials: list[Trial] = []

        def judge(instance: Instance) -> Trial | None:
            trial = self.trial({**given, **instance})
            trials.extend([trial] if trial is not None and trial.is_decided else [])
            return trial

        if self.problem is not None and all(number(value).is_exact for value in given.values()):
            problem = self.problem.given({name: number(value).fraction for name, value in given.items()})
            screened = self._search_scalars(problem, judge, is_thorough)
        else:
            screened = self._search_shapes(given, judge)
        violation = next((trial for trial in reversed(trials) if _is_violation(trial)), None)
        return violation, [*(trial.instance for trial in trials), *({**given, **row} for row in screened)]

    def _search_scalars(self, problem: Problem, judge: Judge, is_thorough: bool) -> list[Instance]:
        def confirm(instance: Instance, _: object) -> Finding:
            return Finding.CLEAN if _is_violation(judge(instance)) else Finding.NOTHING

        effort, generator = _EFFORT * self.inquiry.settings.effort, np.random.default_rng(self._seed)
        search = Search(problem, confirm, generator, lambda: self.inquiry.out_of_time)
        search.glance(effort)
        if search.finding is Finding.NOTHING and (is_thorough or search.has_loops or search.support.is_empty):
            answer = asked([problem.condition, negation(problem.claim)], effort)
            search.offer(answer)
            search.deepen(0 if answer.is_impossible else effort / 2)
        self.work += 1000 * search.work.spent // MILLISECOND
        return list(islice(search.support.instances(), _SCREENED))

    def _search_shapes(self, given: Instance, judge: Judge) -> list[Instance]:
        def as_refutation(instance: Instance) -> Trial | None:
            """With their values given, the ∃ variables are variables like any other."""
            trial = judge(instance)
            return trial and replace(trial, obligation=replace(self.obligation, existentials=()))

        rules = by_rules(self.inquiry.subject.witness, Effort(SEARCH))
        goal = goal_after(goal_of(self.obligation), given)
        search = ShapeSearch(goal, as_refutation, rules, self._seed, lambda: self.inquiry.out_of_time)
        search.run(_SHAPES * self.inquiry.settings.effort)
        self.work += search.work
        return []

    def trial(self, instance: Instance, calls: int = DEFAULT_WORK) -> Trial | None:
        self.work += _TRIAL
        effort = replace(self.inquiry.next_effort(), calls=calls)
        try:
            trial = self.inquiry.subject.trial(instance, self.obligation, effort)
        except InputError:
            return None
        self.work += trial.work
        return trial

    def _is_best_choice(self, trial: Trial, rooms: Sequence[Room], generosity: int) -> bool:
        """Whether no other value of a variable, over its whole range, does better on this instance."""
        shares = (1, 2, 3, 10, 100, math.isqrt(generosity), generosity)
        for room, e in zip(rooms, self.chosen, strict=True):
            others = {_towards(room, side, share, e) for side in (1, -1) for share in shares}
            for value in sorted(others | {Fraction(0)} if room == Room() else others, key=abs):
                rival = self.trial({**trial.instance, e.variable.name: plain(value)})
                if rival is None or not rival.violates or _is_closer(rival, trial):
                    return False
        return True


def problem_of_challenge(obligation: Obligation, chosen: Sequence[Existential]) -> Problem | None:
    """With the chosen ∃ variables as variables like any other, if it is then scalar."""
    variables = (*obligation.variables, *(existential.variable for existential in chosen))
    try:
        return problem_of(replace(obligation, variables=variables, existentials=()))
    except NotScalar:
        return None


def has_loops(problem: Problem) -> bool:
    return any(node.op in LOOPS for node in steps(problem.claim))


def _is_violation(trial: Trial | None) -> bool:
    return trial is not None and trial.violates and bool(trial.admissible)


def _is_closer(rival: Trial, trial: Trial) -> bool:
    """A claim that is no inequality has no measure of how near it is to holding."""
    sides = rival.ordered_sides, trial.ordered_sides
    if sides[0] is None or sides[1] is None:
        return any(rival.instance[name] != trial.instance[name] for name in trial.obligation.constants)
    (small, large), (known_small, known_large) = sides[0], sides[1]
    return (large - small - (known_large - known_small)).sign() == 1


def _towards(room: Room, side: int, generosity: int, existential: Existential) -> Fraction:
    """A value near one end of the room: within 1/generosity of its width, or that far out."""
    is_whole = existential.variable.sort in (NAT, INT)
    room = room.in_whole_numbers() if is_whole else room
    end, other = (room.ceiling, room.floor) if side == 1 else (room.floor, room.ceiling)
    start = Fraction(0) if other is None else other.value.fraction
    if end is None:
        value = start + side * generosity
    else:
        width = 1 if other is None else abs(end.value.fraction - start)
        is_reached = generosity >= GENEROSITIES[0] and not end.strict
        value = end.value.fraction - (0 if is_reached else side * width / Fraction(generosity + 1))
    return Fraction(round(value)) if is_whole else value
