"""Search one goal over its shapes. Whatever is found, the evaluator confirms on the written instance."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, product, takewhile

import numpy as np

from lemmalab.statements.core.definitions import with_contents
from lemmalab.statements.core.terms import Num
from lemmalab.witnesses.domains.choices import Choices, Pick, Root
from lemmalab.witnesses.domains.sequences import IRREGULAR, has_sequence, speaks_of_limits, tails_first
from lemmalab.witnesses.domains.sorts.calculus.interpolation import INTERPOLATED
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import leaning
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.grounded.coverage import Coverage, is_modest
from lemmalab.witnesses.search.grounded.picks import Breeder, Climber, Frontier, Plainest
from lemmalab.witnesses.search.grounded.solving import Solver, Values
from lemmalab.witnesses.symbolic.nodes import Node

WORK = 3_000_000
"""Of one goal at the default effort, in rough microseconds."""
_CALLS = 60_000
"""Of one attempt. The first may take the whole allowance, as a closed statement has no other.

One from far away gets less, and is dropped if that is too little.
"""
_SOLVING, _SOLVING_ALONE = 30_000, 700_000
"""The work for one set of picks, and for a goal that has no picks at all."""
_RANDOM_SHARE, _CLIMBING_SHARE, _INTERPOLATING_SHARE = 0.25, 0.75, 0.5
_SECOND_LOOK, _LOOKED_AT_AGAIN = 0.6, 4
"""The share of the work up to which a finished search goes on, and on how many claims."""
_SUPPORTING = 12
"""Instances that go through the evaluator. Each further set of sizes adds a few."""
_SUPPORT_SHARE = 1 / 3
"""Of the work, beyond which instances that are dear to evaluate give way to further shapes."""
_POINTS_WHEN_DEFERRED = 10
_GLANCE, _KEPT, _POINTS_AT_A_GLANCE = 0.6, 0.7, (20, 4)
"""Its share of the work, of numbers kept, and its tries before and after the hypotheses were first met."""
_TRIAL = 3000
_STUCK = 30
"""Sets of picks that broke a hypothesis, for each that did not, from which on the search climbs."""
_FRUITLESS = 3
"""Instances in a row with no value, after which one set of picks gets no more."""
_HOPELESS = 16
"""Instances in a row with no value, after which a search that has decided none gives up."""

Judge = Callable[[Instance], Trial | None]


class ShapeSearch:
    """`judge` tries an instance and keeps it as evidence.

    The search ends at one that it is satisfied with.
    """

    def __init__(
        self, goal: Goal, judge: Judge, by_witness: object, seed: list[int], is_over: Callable[[], bool]
    ) -> None:
        self.goal, self._judge, self._by_witness, self._is_over = goal, judge, by_witness, is_over
        self.coverage, self.work = Coverage(), 0
        self.refutation: Trial | None = None
        self._random, self._generator = random.Random(str(seed)), np.random.default_rng(seed)
        self._breeder, self._counted = Breeder(self._random), set[str]()
        self._climber = Climber(self._random)
        self._seen: set[object] = set()
        self._unsolved_wholes: set[str] = set()
        self._has_overrun = self._has_interpolant = False
        self._judged: Counter[object] = Counter()
        self._failures_in_a_row = self._work_on_support = 0
        self._unsettled: list[Mapping[str, int]] = []
        terms = with_contents(goal.claim, *(part for _, part in goal.parts))
        numerals = {int(part.value) for term in terms for part in term.subterms() if isinstance(part, Num)}
        self._landmarks = sorted(number for number in numerals if number > 3)

    def run(self, allowance: float) -> None:
        self._allowance = allowance
        if speaks_of_limits(self.goal) and has_sequence(self.goal):
            self._glance(allowance * _GLANCE)
            allowance += self.work / 2
        (plain, interpolated), spent = self._frontiers(), Counter[Frontier | None]()
        while (
            (plain or self._may_interpolate(interpolated)) and self.work < allowance and not self._has_ended()
        ):
            before, later_work = self.work, self.work - allowance / 10
            is_due = not plain or spent[interpolated] < _INTERPOLATING_SHARE * later_work
            frontier: Frontier | None = (
                interpolated if self._may_interpolate(interpolated) and is_due else plain
            )
            share = _CLIMBING_SHARE if self._is_stuck() else _RANDOM_SHARE
            if frontier is plain and spent[None] < share * (later_work - spent[interpolated]):
                frontier = None
            needed = self._take_turn(frontier)
            spent[frontier] += self.work - before
            if frontier is None:
                # One draw that turns out dear ends the drawing, and must not starve the small shapes too.
                self.work = min(self.work, before + round(allowance / 10))
            if not plain or self.work > allowance / 2:
                # Floats pass over the one whole number at which a claim fails, and counting does not.
                needed |= self._unsolved_wholes - self._counted
            if needed:
                self._counted |= needed
                (plain, interpolated), self._unsettled = self._frontiers(), []
        self.coverage.is_exhausted = not plain and self.refutation is None
        self._look_again(allowance * _SECOND_LOOK)
        if self.refutation is not None:
            self._shrink()

    @staticmethod
    def _frontiers() -> tuple[Frontier, Frontier]:
        """Interpolation has a share of its own. It starts later, as the families give plainer functions."""
        return Frontier({INTERPOLATED: 0}), Frontier({INTERPOLATED: 1})

    def _may_interpolate(self, frontier: Frontier) -> bool:
        return self._has_interpolant and bool(frontier)

    def _is_stuck(self) -> bool:
        """Whether picks alone keep breaking the hypotheses."""
        coverage = self.coverage
        return not coverage.telling and coverage.broken.total() > _STUCK * (
            1 + coverage.problems + coverage.decided
        )

    def _take_turn(self, frontier: Frontier | None) -> frozenset[str]:
        """With its next picks, or random ones. It gives the whole unknowns that have to be counted."""
        is_random = frontier is None
        drawing = self._climber if self._is_stuck() else self._breeder
        fixed = {**drawing.fixed(), INTERPOLATED: 0} if frontier is None else frontier.pop()
        attempt = self._attempt(fixed, None, is_random=is_random)
        if is_random and drawing is self._climber:
            met = None if attempt.broke is None else len(attempt.hypotheses)
            self._climber.note(attempt.choices.picks.values(), met, attempt.older_picks)
        self._has_interpolant |= INTERPOLATED in attempt.choices.picks
        if not attempt.needed:
            if frontier is not None:
                frontier.extend(attempt.choices.picks.values())
            if not (is_random and attempt.run.work_left < 0):
                self._follow(attempt)
        return attempt.needed

    def _glance(self, limit: float) -> None:
        """A limit turns on the kinds of tail more than on numbers, so many are tried before any is solved."""
        frontier, admissible = Frontier({INTERPOLATED: 0}), list[Values]()
        while frontier and self.work < limit and not self._has_ended():
            fixed, asked = Plainest(frontier.pop()), list[Pick]()
            for _ in range(_POINTS_AT_A_GLANCE[bool(admissible)]):
                # Most numbers come from an instance that met the hypotheses, and the rest are drawn.
                known = self._random.choice(admissible) if admissible else {}
                values = {name: x for name, x in known.items() if self._random.random() < _KEPT}
                attempt = self._attempt(fixed, values, is_random=True)
                asked = max(asked, list(attempt.choices.picks.values()), key=len)
                if attempt.is_grounded:
                    self._take(attempt)
                    admissible += [attempt.choices.unknowns] * (leaning(attempt.premise) is True)
                if attempt.broke is None or not attempt.choices.unknowns:
                    break
            frontier.extend(tails_first(asked))

    def _look_again(self, limit: float) -> None:
        """With few sets of picks, the work that is left goes to the small ones, by either method."""
        for climbs, fixed in product((True, False), self._unsettled[:_LOOKED_AT_AGAIN]):
            if self.work < limit and not self._has_ended():
                solver = Solver(self._attempt(fixed, None), self._generator, climbs=climbs)
                with np.errstate(all="ignore"), suppress(NoMethod, Undecided):
                    solver.refutes(partial(self._at, fixed), 3 * _SOLVING, is_alone=False)
                self.work += solver.work

    def _has_ended(self) -> bool:
        is_hopeless = self._failures_in_a_row >= _HOPELESS and not self.coverage.decided
        return is_hopeless or self._is_over() or self.refutation is not None

    def _attempt(
        self, fixed: Mapping[str, int], values: Values | None, *, is_random: bool = False
    ) -> Attempt:
        choices = Choices(fixed, values, self._counted, self._random if is_random else None, self._landmarks)
        is_far = is_random if values is None else self._has_overrun
        calls = 10 * _CALLS if not self.work else _CALLS // 8 if is_far else _CALLS
        attempt = Attempt(self.goal, choices, calls, self._by_witness)
        self.work += attempt.work
        self._has_overrun |= values is not None and attempt.run.work_left < 0
        # Sizes and shapes leave values out, so that to try them all settles nothing.
        self.coverage.is_complete &= not (choices.shapes or any(p.is_size for p in choices.picks.values()))
        return attempt

    def _follow(self, attempt: Attempt) -> None:
        fixed = {pick.name: pick.index for pick in attempt.choices.picks.values()}
        if attempt.choices.is_extra and (attempt.run.is_deferred or _has_no_value(attempt)):
            self.coverage.is_complete = False
            if attempt.run.is_deferred:
                self._at(fixed, {}, is_random=True)
        elif attempt.failure and attempt.run.is_deferred:
            self.coverage.is_complete = False
            for _ in range(_POINTS_WHEN_DEFERRED):
                self._at(fixed, {}, is_random=True)
        elif not attempt.is_grounded:
            self._note_stop(attempt)
        elif not attempt.has_unknowns:
            self._take(attempt)
        elif (
            key := (attempt.premise, attempt.claim, _sizes(attempt), attempt.run.is_deferred and str(fixed))
        ) not in self._seen:
            self._seen.add(key)
            try:
                with np.errstate(all="ignore"):
                    self._solve(attempt, fixed)
            except (NoMethod, Undecided) as error:
                self.coverage.fail(str(error))

    def _note_stop(self, attempt: Attempt) -> None:
        if attempt.broke:
            self.coverage.broken[attempt.broke] += 1
        elif attempt.failure and not attempt.run.blocks and not attempt.choices.is_extra:
            # Blocks are an extra, which many notions have no meaning for.
            self.coverage.fail(attempt.failure)
            self._failures_in_a_row += 1

    def _solve(self, attempt: Attempt, fixed: Mapping[str, int]) -> None:
        solver = Solver(attempt, self._generator)
        is_alone = not attempt.choices.picks
        scale = self._allowance / WORK
        allowance = round(
            _SOLVING_ALONE * scale if is_alone else _SOLVING * min(3, max(1, solver.size / 200))
        )
        try:
            if not solver.is_affordable:
                self.coverage.is_complete = False
                return
            is_shown = not is_alone and solver.is_shown(0)
            if not is_shown and solver.refutes(
                lambda values: self._at(fixed, values), allowance, is_alone=is_alone
            ):
                return
            is_shown = is_shown or (is_alone and solver.is_shown(1))
            self._unsettled += [] if is_shown or is_alone else [fixed]
            is_whole = (
                attempt.choices.unknowns.keys() <= attempt.run.whole_unknowns and not attempt.run.blocks
            )
            self._unsolved_wholes |= attempt.run.whole_unknowns if is_whole and not is_shown else set()
            self.coverage.solved(attempt, is_shown=is_shown)
            self.coverage.problem = solver.problem() if is_alone and solver.is_exact else None
            wanted = (
                _POINTS_WHEN_DEFERRED * (1 + 9 * is_alone)
                if attempt.run.is_deferred
                else self._wanted(attempt)
            )
            before = self.work
            is_close = bool(self.coverage.decided) and not self.coverage.telling
            for values in islice(solver.admissible(allowance // 3, is_close=is_close), wanted):
                # Unknowns that no condition holds take random values, or all would be 0.
                for _ in range(1 + (wanted - 1) * (len(values) == 0)):
                    if self._at(fixed, values, is_random=True):
                        return
                if self._failures_in_a_row >= _FRUITLESS and not is_alone:
                    break
            self._work_on_support += self.work - before
        finally:
            self.work += solver.work

    def _wanted(self, attempt: Attempt) -> int:
        if not attempt.choices.picks:
            return 3 * _SUPPORTING
        if INTERPOLATED in attempt.choices.shapes and self.coverage.telling >= _SUPPORTING:
            return 0
        if (
            self.coverage.telling
            and self._work_on_support > _SUPPORT_SHARE * self.work > self._allowance / 30
        ):
            return 0
        # Instances of size 0 or 1 never count as telling, so a few of them will do.
        is_tiny = bool(sizes := _sizes(attempt)) and all(size in (0, 1) for size in sizes)
        if is_tiny:
            return int(self._judged[sizes] < 3)
        return 3 if self.coverage.telling < _SUPPORTING else int(self._judged[_sizes(attempt)] < 1)

    def _at(self, fixed: Mapping[str, int], values: Values, *, is_random: bool = False) -> bool:
        """Whether these values refute."""
        if not self._has_ended():
            attempt = self._attempt(fixed, values, is_random=is_random)
            (self._take if attempt.is_grounded else self._note_stop)(attempt)
        return self.refutation is not None

    def _take(self, attempt: Attempt) -> None:
        """Of an attempt with no unknowns."""
        is_admissible, holds = leaning(attempt.premise), leaning(attempt.claim)
        if is_admissible is False:
            self.coverage.is_complete = False
            self.coverage.broken[
                next((name for name, h in attempt.hypotheses if leaning(h) is False), "")
            ] += 1
            return
        if (attempt.choices.is_extra and None in (is_admissible, holds)) or _is_idle_doubt(attempt):
            self.coverage.is_complete = False
            return
        self._breeder.remember(attempt.choices.picks.values())
        is_decided = bool(is_admissible) and holds is not None and (holds or attempt.claim is False)
        self._failures_in_a_row = 0 if is_decided else self._failures_in_a_row + 1
        self.coverage.met(attempt, is_decided=is_decided)
        kind = _sizes(attempt) if is_decided and holds else (attempt.premise is True, attempt.claim is False)
        is_wanted = (
            self.coverage.telling < _SUPPORTING and self._judged[kind] < _SUPPORTING
            if is_decided
            else self._judged[kind] < 3
        )
        is_refuting = attempt.premise is True and attempt.claim is False
        if (
            (is_refuting and self._judged[kind] < 2 * _SUPPORTING)
            or self._judged[kind] < 1
            or (is_wanted and holds is not False)
        ):
            self._submit(attempt, kind)

    def _submit(self, attempt: Attempt, kind: object) -> None:
        instance = attempt.instance()
        if instance is None:
            self._judged[kind] += 1
            self.coverage.fail(attempt.failure, is_violation=attempt.claim is False)
        elif str(instance) not in self._seen:
            self._seen.add(str(instance))
            self._judged[kind] += 1
            self.work += _TRIAL + attempt.work
            trial = self._judge(instance)
            self.coverage.judged(attempt, trial)
            if trial is not None and trial.refutes:
                self.refutation, self._refuting = trial, attempt

    def _shrink(self) -> None:
        """Lower one pick after another, and then send each number to 0 or 1."""
        limit = self.work + WORK // 8
        for name in [*self._refuting.choices.picks, *self._refuting.choices.unknowns]:
            while self.work < limit and self._is_plainer(name):
                pass

    def _is_plainer(self, name: str) -> bool:
        known = self._refuting
        fixed = {pick.name: pick.index for pick in known.choices.picks.values()}
        values = {**known.choices.unknowns, **(known.choices.values or {})}
        if name in fixed:
            index = fixed[name]
            lower = sorted({0, 1, index // 2, index * 3 // 4, index * 9 // 10, index - 1} & set(range(index)))
            options = [({**fixed, name: value}, values) for value in lower]
        else:
            options = [(fixed, {**values, name: value}) for value in _plainer(values.get(name, 0))]
        for option in options:
            attempt = self._attempt(*option)
            is_clean = known.run.origin.junk >= attempt.run.origin.junk
            if attempt.is_grounded and attempt.premise is True and attempt.claim is False and is_clean:
                self._submit(attempt, None)
                return self._refuting is attempt
        return False


def _is_idle_doubt(attempt: Attempt) -> bool:
    """A violation that is not established means little at wild numbers, or in a shape hard to judge."""
    if leaning(attempt.claim) is not False or (attempt.premise is True and attempt.claim is False):
        return False
    is_wild = attempt.premise is not True and not is_modest(attempt.choices.unknowns.values())
    return is_wild or not attempt.choices.shapes.isdisjoint((INTERPOLATED, IRREGULAR))


def _has_no_value(attempt: Attempt) -> bool:
    """Whether a hypothesis or the claim is unknown whatever the unknowns are."""
    parts = [attempt.claim, *(truth for _, truth in attempt.hypotheses)]
    return any(isinstance(part, Node) and not part.free and leaning(part) is None for part in parts)


def _plainer(value: Scalar | Root) -> list[Scalar]:
    """0, 1, and then the numbers of one digit that lie between 1 and this one."""
    if isinstance(value, Node | Root):
        return [0, 1]
    size = abs(Fraction(value))
    reach = max(size, 1 / size) if size else 0
    ladder = takewhile(lambda n: n < reach, (digit * 10**power for power in range(12) for digit in (1, 2, 5)))
    steps = [scalars.plain(Fraction(n if value > 0 else -n) ** (1 if size > 1 else -1)) for n in ladder]
    return [] if not value else [0] if value == 1 else [0, 1, *steps]


def _sizes(attempt: Attempt) -> tuple[object, ...]:
    return tuple(min(size, 4) if isinstance(size, int) else "blocks" for size in attempt.choices.sizes)
