"""Walk a course, and judge whether the need for a constant, or a violation inside a threshold, lasts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.witnesses.domains.instances import plain
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.search.growth.courses import Course
from lemmalab.witnesses.search.growth.depths import depth_inside
from lemmalab.witnesses.search.growth.trends import RISES, Trend, has_levelled_off, trend_of
from lemmalab.witnesses.symbolic.arithmetics.balls import ball_of
from lemmalab.witnesses.verdicts.evidence import measured
from lemmalab.witnesses.verdicts.inquiry import Inquiry
from lemmalab.witnesses.verdicts.results import Point, Ray

_STRETCH = 4
"""Stops in a stretch. Growth must last over a second, as a need can rise for decades and then level off."""
_STRETCHES = 4
_MARKED_GROWTH, _PAST_THE_REST = 3, 2
"""Over the need at the ray's start, and over the greatest that was known before."""
_EASES = 0.99
_RETREATS, _FALLEN = 2, 100


def need_of(trial: Trial | None) -> Quantity | None:
    least = None if trial is None or trial.need is None else trial.need.least
    return None if least is None or least.is_infinite else least


class Walk:
    """`known` is the greatest need seen elsewhere. What is found goes to the evidence of `part`."""

    def __init__(
        self, inquiry: Inquiry, part: Obligation, start: Trial, course: Course, known: Quantity | None
    ) -> None:
        self.inquiry, self.part, self.start, self.course, self.known = inquiry, part, start, course, known
        self.evidence = inquiry.evidence[part]
        self.stops: dict[float, Trial | None] = {0: start}
        self._is_unbounded: bool | None = None

    def at(self, distance: float) -> Trial | None:
        distance = round(distance, 9)
        if distance not in self.stops:
            trial = None if self.inquiry.out_of_time else self.course.trial_at(distance)
            self.stops[distance] = None if _is_swamped(need_of(trial), need_of(self.start)) else trial
        return self.stops[distance]

    @property
    def walked(self) -> list[tuple[float, Trial]]:
        return [(distance, trial) for distance in sorted(self.stops) if (trial := self.stops[distance])]

    def run(self) -> None:
        self._is_unbounded = self.course.is_unbounded()
        if self._is_unbounded is False:
            # Where the end is known, one look at it gives the least constant.
            for share in (1, 2) if need_of(self.start) is not None else ():
                self.at(self.course.reach / share)
            self._keep(grows=False)
            return
        reached = self._scout()
        if not reached or self.evidence.is_settled or self.evidence.suspicion:
            return
        if self.start.open_threshold and (self.walked[-1][1].violates or self.start.need is None):
            self._judge_violations(reached)
        elif need_of(self.start) is not None:
            self._judge_needs(reached)

    def goes_inwards(self) -> bool:
        """Whether it leads deeper into the open thresholds."""
        trials = [trial for times in (1, 2, 4) if (trial := self.at(self.course.first * times))]
        return len(trials) > 1 and self._leads_inwards(trials)

    def _scout(self) -> float:
        """How far instances are decided. It stops early where the need has fallen far."""
        distance = self.course.first
        for _ in range(_RETREATS):
            distance /= 1 if self.at(distance) else 2
        if self.at(distance) is None:
            return 0
        while 2 * distance <= self.course.reach * 1.001 and not self._has_fallen():
            if self.at(2 * distance) is None:
                return 1.5 * distance if self.at(1.5 * distance) else distance
            distance *= 2
        return distance

    def _has_fallen(self) -> bool:
        distance, trial = self.walked[-1]
        first, last = need_of(self.start), need_of(trial)
        is_far = distance >= self.course.reach / 2
        return is_far and first is not None and last is not None and 0 < _FALLEN * last.ball < first.ball

    def _judge_needs(self, reached: float) -> None:
        *_, before, last = (need_of(trial) for _, trial in self.walked)
        is_rising = before is not None and last is not None and _rises(before, last)
        trend = self._follow(reached / _STRETCH) if is_rising else Trend.LEVELS
        distance, farthest = [stop for stop in self.walked if need_of(stop[1]) is not None][-1]
        if not (self._is_unbounded or trend is not Trend.LEVELS) or self._leads_outwards():
            self._keep(grows=False)
            return
        assert self.start.need is not None
        is_clear = trend is Trend.GROWS and self._is_marked() and distance >= self.course.telling
        grows = bool(self._is_unbounded) or is_clear
        self._keep(grows=grows)
        needs, name = self._needs(), self.start.need.name
        lowest = min(need.ball.mid() for need in needs)
        span = f"from {decimal(lowest, 3)} to {decimal(needs[-1].ball, 3)} as {self.course}"
        if grows:
            self._suspect(farthest, f"the least {name} keeps growing: {span}")
        elif distance >= self.course.binding and self._is_past_the_rest():
            self.evidence.doubt = self.evidence.doubt or f"the least {name} is still rising, {span}"

    def _follow(self, step: float) -> Trend:
        """Go on in equal steps for as long as the need rises, and does not yet stand out."""
        needs: list[Quantity] = []
        for count in range(1, _STRETCH * _STRETCHES + 1):
            if (need := need_of(self.at(count * step))) is None:
                break
            needs.append(need)
            rises = _last_rises(needs)
            has_levelled = not rises or (count > _STRETCH and rises >= RISES and has_levelled_off(needs))
            is_plain = count >= 2 * _STRETCH and rises >= RISES and self._is_marked()
            if count >= _STRETCH and (has_levelled or is_plain):
                break
        if 0 < (rises := _last_rises(needs)) < RISES:
            # The walk ended soon after a dip, so the last rises are measured in shorter steps.
            ends = (step * (len(needs) - rises * back / _STRETCH) for back in range(RISES, -1, -1))
            needs = [need for end in ends if (need := need_of(self.at(end))) is not None]
        return trend_of(needs)

    def _needs(self) -> list[Quantity]:
        return [need for _, trial in self.walked if (need := need_of(trial)) is not None]

    def _is_marked(self) -> bool:
        needs = self._needs()
        highest = max(need.ball.lower() for need in needs[-RISES:])
        return bool(highest > _MARKED_GROWTH * abs(needs[0].ball)) and self._is_past_the_rest()

    def _is_past_the_rest(self) -> bool:
        highest = max(need.ball.lower() for need in self._needs()[-RISES:])
        return self.known is None or bool(highest > _PAST_THE_REST * self.known.ball.mid())

    def _keep(self, *, grows: bool) -> None:
        heading = self.course.headings[0]
        points = [
            Point(x=decimal(ball_of(heading.distance_at(distance)), 4), lhs=measured(need, 6))
            for distance, trial in self.walked
            if (need := need_of(trial)) is not None
        ]
        knob = heading.axis + "".join(f", with {other}" for other in self.course.headings[1:])
        if len(points) >= RISES:
            self.evidence.keep_ray(
                Ray(knob=knob, points=points, grows=grows, farthest=plain(self.walked[-1][1].instance))
            )

    def _judge_violations(self, reached: float) -> None:
        """A violation that eases, or that comes and goes, leaves a doubt."""
        if self._is_unbounded and self.goes_inwards():
            self._suspect(self.walked[-1][1], f"violated in the limit {self.course}, so no threshold serves")
        if self._is_unbounded or not self.walked[-1][1].violates:
            return
        trials = [self.at(reached * count / _STRETCH) for count in range(1, _STRETCH + 1)]
        broken = [trial for trial in trials if trial is not None and trial.violates]
        if len(broken) < 2 or not self._leads_inwards(broken):
            return
        if len(broken) == _STRETCH and not _eases(*broken[-2:]) and reached >= self.course.telling:
            self._suspect(broken[-1], f"violated all along {self.course}, so the threshold keeps shrinking")
        elif reached >= self.course.binding:
            self.evidence.doubt = self.evidence.doubt or f"still violated as {self.course}"

    def _leads_inwards(self, trials: Sequence[Trial]) -> bool:
        """Whether to its end the ray goes deeper into the threshold."""
        first, before, last = (depth_inside(self.inquiry.subject, trials[place]) for place in (0, -2, -1))
        return last - before > max(0, last - first) / (4 * len(trials))

    def _leads_outwards(self) -> bool:
        """What a constant must be outside every threshold is of no concern."""
        if not self.start.open_threshold:
            return False
        first, last = (depth_inside(self.inquiry.subject, self.walked[place][1]) for place in (0, -1))
        return last < first - 1

    def _suspect(self, trial: Trial, reason: str) -> None:
        if trial.sampled and not self.inquiry.subject.witness.tables.values:
            self.evidence.doubt = f"{reason}, but {', '.join(trial.sampled)} could only be sampled"
        else:
            self.inquiry.suspect(replace(trial, obligation=self.part), reason)


def _is_swamped(need: Quantity | None, first: Quantity | None) -> bool:
    """Whether its error leaves open if it has risen at all."""
    if need is None or first is None:
        return False
    is_wide = 2 * need.ball.rad() > abs(need.ball.mid())
    return bool(is_wide and need.ball.upper() > first.ball.upper() and not need.ball > 2 * abs(first.ball))


def _rises(earlier: Quantity, later: Quantity) -> bool:
    return bool(later.ball.mid() - earlier.ball.mid() > abs(earlier.ball.mid()) / 1000)


def _last_rises(needs: Sequence[Quantity]) -> int:
    """How many times running it has risen at the end."""
    steps = reversed(list(pairwise(needs)))
    return sum(1 for _ in takewhile(lambda pair: _rises(*pair), steps))


def _eases(earlier: Trial, later: Trial) -> bool:
    """Whether the ratio of the two sides falls."""
    if earlier.ratio is None or later.ratio is None:
        return False
    return bool(later.ratio.ball < _EASES * earlier.ratio.ball)
