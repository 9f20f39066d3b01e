"""Push a family's numbers and sizes to both ends of their ranges, alone and in pairs.

Under an ∃ constant or threshold each push is a ray. Under explicit constants it follows the slope of the
log ratio, since a bound that is loose by 10⁵ can still have the wrong exponent.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.errors import InputError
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
_VIOLATIONS, _LEADERS, _PAIRS = 4, 20, 3
_PUSHES_PER_DRAW, _FEWEST_DRAWS = 0.6, 10
"""A family with fewer draws is too dear for more pushes than it names."""
_GAIN = 0.02
"""In the log ratio. A push that gains less is not worth pairing."""


class Push(NamedTuple):
    knob: str
    way: int
    reach: float
    is_named: bool
    """Whether the family said how far to go."""


def push_knobs(search: FamilySearch, obligation: Obligation) -> None:
    if (search.inquiry.is_main(obligation) and obligation.is_comparison) or obligation.existentials:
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


class _Pusher:
    """The allowance counts evaluations, in proportion to the family's draws, which reflect their cost."""

    def __init__(self, search: FamilySearch, obligation: Obligation) -> None:
        self.search, self.obligation, self.inquiry = search, obligation, search.inquiry
        self.evidence = self.inquiry.evidence[obligation]
        draws = search.family.draws
        self.allowance = self.inquiry.scaled(draws) * _PUSHES_PER_DRAW if draws >= _FEWEST_DRAWS else 0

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
        if not self.inquiry.is_main(self.obligation) and not any(need_of(each.trial) for each in leaders):
            return
        is_open = [each for each in leaders if each.trial.need or each.trial.open_threshold]
        followed = set() if broken else self._follow_named(is_open)
        for start in self._starts(leaders):
            if self.is_over or self.inquiry.looks_false or self.allowance <= 0:
                return
            self._explore(
                start, [p for p in _pushes_from(start) if (id(start), p.knob, p.way) not in followed]
            )

    def _starts(self, leaders: Sequence[Found]) -> Iterator[Found]:
        """The worst instance, and then others, in which a different part of the bound may be the largest."""
        yield from leaders[:1]
        others = list(leaders[1 : 1 + 3 * len(leaders) // 4])
        self.search.random.shuffle(others)
        yield from others[:_LEADERS]

    def _follow_named(self, starts: Sequence[Found]) -> set[tuple[int, str, int]]:
        """Each ray that the family names, from the first start that has it, whatever the allowance."""
        followed: dict[tuple[str, int], int] = {}
        allowance = self.allowance
        for start in starts:
            for push in _pushes_from(start):
                if push.is_named and push[:2] not in followed and not self.is_over:
                    followed[push.knob, push.way] = id(start)
                    self._follow(start, [push])
        self.allowance = allowance
        return {(start, *push) for push, start in followed.items()}

    def _explore(self, start: Found, pushes: Sequence[Push]) -> None:
        """Each push alone, and then together those that gained the most."""
        reserve, gains = min(self.allowance / 4, 2 * _PAIRS), dict[Push, float]()
        ordered = sorted(pushes, key=lambda push: (not push.is_named, self.search.random.random()))
        for push in ordered:
            if not self.is_over and self.allowance > reserve:
                gains[push] = self._follow(start, [push]) - severity(start.trial)
        best = sorted((push for push in gains if gains[push] > _GAIN), key=lambda push: -gains[push])
        pairs = (pair for pair in combinations(best[:_PAIRS], 2) if pair[0].knob != pair[1].knob)
        for pair in islice(pairs, _PAIRS):
            if not self.is_over and self.allowance > -reserve:
                self._follow(start, pair)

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
        telling = 0 if is_named else _REACH / 2
        course = Course(headings, trial_at, reach / 2, reach, telling, is_binding=reach > telling)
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
        if draw is None or draw.instance == start.draw.instance:
            return None
        try:
            if subject.values_at(fixed, draw.instance) != subject.values_at(fixed, start.draw.instance):
                return None
            self.allowance -= 1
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
