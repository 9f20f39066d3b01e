"""Push a family's numbers and sizes to both ends of their ranges, alone and in pairs.

Under an ∃ constant or threshold each push is a ray. Under explicit constants it follows the slope of the
log ratio, since a bound that is loose by 10⁵ can still have the wrong exponent.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.evaluation.operations import is_inequality
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.search.families import FamilySearch, Found
from lemmalab.witnesses.search.growth.courses import Course, Heading
from lemmalab.witnesses.search.growth.depths import depth_inside
from lemmalab.witnesses.search.growth.rays import Walk, need_of
from lemmalab.witnesses.search.growth.slopes import ascend
from lemmalab.witnesses.verdicts.evidence import severity

_REACH, _SOLVER_REACH = 6.0, 1.0
"""In powers of ten, where the family names none. A solver's work grows as the scales part."""
_SHORTEST_RAY = 0.5
_VIOLATIONS, _STARTS, _PAIRS = 4, 20, 3
_BUILDING, _SOLVING = 0.25, 2
"""What it costs to build an instance, and to evaluate it by a solver, in evaluations of a closed form."""
_KINDS = 3
"""Of instances, from each of which the named rays are followed."""
_PUSHES_PER_DRAW, _FEWEST_DRAWS = 0.6, 10
"""A family with fewer draws is too dear for more pushes than it names."""
_GAIN, _LARGE_GAIN = 0.02, 0.15
"""In the log ratio. A push that gains less is not worth pairing."""


class Push(NamedTuple):
    knob: str
    way: int
    reach: float
    is_named: bool
    """Whether the family said how far to go."""


def push_knobs(search: FamilySearch, obligation: Obligation) -> None:
    """An equality has no slope to follow."""
    if obligation.existentials or (search.inquiry.is_main(obligation) and is_inequality(obligation.claim)):
        _Pusher(search, obligation).run()


def _pushes_from(start: Found) -> list[Push]:
    """Those that the family names come first."""
    grade, pushes = start.trial.origin.grade, list[Push]()
    for knob, span in start.draw.spans.items():
        value, limits = start.draw.rays.get(knob, (0.0, ()))
        for way, end in ((1, span.top), (-1, span.bottom)):
            far = [way * math.log10(limit / value) for limit in limits if limit > 0 < value]
            if end == span.value or not span.value:
                continue
            if max(far, default=0) >= _SHORTEST_RAY:
                pushes.append(Push(knob, way, max(far), is_named=True))
            elif max(far, default=0) <= 0 and grade <= Grade.NUMERICAL:
                is_cheap = grade <= Grade.CERTIFIED and not span.is_whole
                pushes.append(Push(knob, way, _REACH if is_cheap else _SOLVER_REACH, is_named=False))
    return sorted(pushes, key=lambda push: not push.is_named)


def _needs_nothing(found: Found) -> bool:
    return (need := need_of(found.trial)) is None or need.sign() == 0


def _diverse(leaders: Sequence[Found]) -> Iterator[Found]:
    """The worst instance, and then each time the one with the most options that none before it took.

    In another kind of instance, a different part of the bound may be the largest.
    """
    rest, seen = list(leaders), set[tuple[str, int]]()
    while rest:
        place = max(range(len(rest)), key=lambda at: len(rest[at].draw.chosen - seen)) if seen else 0
        seen |= rest[place].draw.chosen
        yield rest.pop(place)


class _Pusher:
    """The allowance counts evaluations, in proportion to the family's draws, which reflect their cost."""

    def __init__(self, search: FamilySearch, obligation: Obligation) -> None:
        self.search, self.obligation, self.inquiry = search, obligation, search.inquiry
        self.evidence = self.inquiry.evidence[obligation]
        draws = search.family.draws
        self.allowance = self.inquiry.scaled(draws) * _PUSHES_PER_DRAW if draws >= _FEWEST_DRAWS else 0
        self._gains: dict[tuple[int, Push], float] = {}
        self._paired: set[tuple[int, tuple[Push, Push]]] = set()

    @property
    def is_over(self) -> bool:
        return bool(self.evidence.is_settled or self.evidence.suspicion or self.inquiry.out_of_time)

    def run(self) -> None:
        found = self.search.found[self.obligation]
        broken = [each for each in found if each.trial.violates and each.trial.open_threshold]
        # A violation deep inside the threshold is the likeliest to last, and each needs rays of its own.
        broken.sort(key=lambda each: -depth_inside(self.inquiry.subject, each.trial))
        for start in broken[:_VIOLATIONS]:
            self._follow_named([start])
        leaders = [
            each for each in self.search.leaders(self.obligation, len(found)) if not each.trial.violates
        ]
        # A side condition such as 0 < C·k needs nothing of C anywhere, so it has no ray to follow.
        if not self.inquiry.is_main(self.obligation) and all(map(_needs_nothing, leaders)):
            return
        starts = list(islice(_diverse(leaders[: 1 + 3 * len(leaders) // 4]), _STARTS))
        is_open = any(each.trial.need or each.trial.open_threshold for each in leaders)
        is_cheap = self.allowance > 0 and all(
            each.trial.origin.grade <= Grade.CERTIFIED for each in starts[:1]
        )
        if (is_open or is_cheap) and not broken:
            self._follow_named(leaders)
        for start in starts[1 : self.inquiry.scaled(_KINDS)] if is_open and self.allowance > 0 else ():
            if not self.inquiry.looks_false:
                self._follow_named([start])
        for start in starts:
            if self.is_over or self.inquiry.looks_false or self.allowance <= 0:
                return
            self._explore(start)

    def _follow_named(self, starts: Sequence[Found]) -> None:
        """Each ray that the family names, from the first start that has it, whatever the allowance."""
        followed, allowance = set[tuple[str, int]](), self.allowance
        for start in starts:
            named = [push for push in _pushes_from(start) if push.is_named and push[:2] not in followed]
            followed.update(push[:2] for push in named)
            gains = {push: self._gain(start, push) for push in named if not self.is_over}
            if start.trial.origin.grade <= Grade.CERTIFIED:
                self._follow_pairs(start, gains, _PAIRS)
                self._follow_after(start, gains)
        self.allowance = allowance

    def _explore(self, start: Found) -> None:
        """Each push alone, and then together those that gained the most."""
        reserve, gains = min(self.allowance / 4, 2 * _PAIRS), dict[Push, float]()
        for push in sorted(_pushes_from(start), key=lambda p: (not p.is_named, self.search.random.random())):
            if not self.is_over and self.allowance > reserve:
                gains[push] = self._gain(start, push)
        self._follow_pairs(start, gains, math.ceil(reserve / 2))

    def _gain(self, start: Found, push: Push) -> float:
        if (id(start), push) not in self._gains:
            self._gains[id(start), push] = self._follow(start, [push]) - severity(start.trial)
        return self._gains[id(start), push]

    def _follow_pairs(self, start: Found, gains: Mapping[Push, float], count: int) -> None:
        """A need may level off along each of two knobs, and yet have no bound along both."""
        best = sorted((push for push in gains if gains[push] > _GAIN), key=lambda push: -gains[push])
        pairs = (pair for pair in combinations(best[:_PAIRS], 2) if pair[0].knob != pair[1].knob)
        for pair in islice(pairs, count):
            if not self.is_over and (id(start), pair) not in self._paired:
                self._paired.add((id(start), pair))
                self._follow(start, pair)

    def _follow_after(self, start: Found, gains: Mapping[Push, float]) -> None:
        """A push that gains nothing by itself may lift the level at which the best one ended."""
        best = max(gains, key=lambda push: gains[push], default=None)
        if best is None or gains[best] < _LARGE_GAIN or self.is_over:
            return
        moves = {best.knob: best.way * best.reach}
        level = self._trial(start, moves)
        for push in gains if level is not None else ():
            if push.knob != best.knob and gains[push] <= _GAIN and not self.is_over:
                trial = self._trial(start, {**moves, push.knob: push.way * push.reach / 4})
                if trial and level and severity(trial) > severity(level) + _LARGE_GAIN:
                    self._follow(start, [best, push])

    def _follow(self, start: Found, pushes: Sequence[Push]) -> float:
        """The greatest severity on the way."""
        reach, is_named = max(push.reach for push in pushes), all(push.is_named for push in pushes)
        seen = [start.trial]

        def trial_at(distance: float) -> Trial | None:
            trial = self._trial(start, {p.knob: p.way * distance * p.reach / reach for p in pushes})
            seen.extend([] if trial is None else [trial])
            return trial

        ordered = sorted(pushes, key=lambda push: -push.reach)
        headings = [_heading(start, push) for push in ordered]
        # A walk that ends early has met a hypothesis, or the end of what a solver is made for.
        is_exact = start.trial.origin.grade <= Grade.CERTIFIED
        telling = 0 if is_named else _REACH / 2 if is_exact else math.inf
        course = Course(headings, trial_at, reach / 2, reach, telling, binding=max(telling, 0.99 * reach))
        if start.trial.need is None and not start.trial.open_threshold:
            ascend(start.trial, course)
        else:
            known = None if start.trial.fixed_keys else need_of(self.evidence.worst)
            Walk(self.inquiry, self.obligation, start.trial, course, known).run()
        return max(map(severity, seen))

    def _trial(self, start: Found, moves: dict[str, float]) -> Trial | None:
        """None also where a key changes that the constant may depend on."""
        subject, knobs, fixed = self.inquiry.subject, start.draw.knobs, start.trial.fixed_keys
        pushes = {**knobs.pushes, **{knob: knobs.pushes.get(knob, 0) + move for knob, move in moves.items()}}
        draw = self.search.build(replace(knobs, pushes=pushes))
        self.allowance -= _BUILDING
        if draw is None or draw.instance == start.draw.instance:
            return None
        try:
            if subject.values_at(fixed, draw.instance) != subject.values_at(fixed, start.draw.instance):
                return None
            self.allowance -= (1 if start.trial.origin.grade <= Grade.CERTIFIED else _SOLVING) - _BUILDING
            trial = subject.trial(draw.instance, self.obligation, self.inquiry.next_effort())
            # What is undecided this far out is left so: it says nothing of the family's own instances.
            trial = self.inquiry.sharpened(trial) if trial.violates else trial
        except (ArithmeticError, InputError):
            return None
        if not trial.is_decided:
            return None
        self.evidence.record(trial)
        self.inquiry.weigh(trial)
        self.search.found[self.obligation].append(Found(draw, trial))
        return trial


def _heading(start: Found, push: Push) -> Heading:
    span = start.draw.spans[push.knob]
    return Heading(push.knob, Fraction(span.value), span.top if push.way > 0 else span.bottom)
