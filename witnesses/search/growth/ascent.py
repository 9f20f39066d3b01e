"""Climb from a draw of a family to a worse instance, by turning one knob at a time and keeping each gain.

The height is the logarithm of the ratio, or of the constant needed. Against the logarithms of the numbers it
is close to piecewise linear, so long steps find a wrong exponent and short ones a wrong factor.
Under an ∃ constant, a long step that gains is followed as a ray.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from heapq import nlargest
from itertools import combinations

from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.search.families import Found
from lemmalab.witnesses.search.growth.depths import depth_inside
from lemmalab.witnesses.search.growth.knobs import (
    SIZE_REACH,
    SOLVER_REACH,
    TRANSIENT,
    Moves,
    Turner,
    is_named,
    pushed_by,
)
from lemmalab.witnesses.search.growth.ridges import Height, made_up_for
from lemmalab.witnesses.verdicts.evidence import log_ratio, severity

LONG, _FORCED, SHORT, _WHOLE_WAY, _FINE = 1 / 2, 3 / 8, 1 / 8, 1, 1 / 32
"""Steps, as shares of a knob's reach."""
_GAIN, _GAIN_OF_A_NEED, LARGE_GAIN, _STRIKING = 0.001, 0.03, 0.15, 1
"""In powers of ten."""
_FARTHEST = 4
"""In reaches, for a slope that promises a violation."""
_FURTHER_ROUNDS, _TOGETHER, _SHORT_STEPS = 3, 3, 3
_FOR_RIDGES = 7
"""Evaluations for each knob."""
_FAR_OUT, _WITHIN_A_SIZE = 2, SIZE_REACH
"""In powers of ten: of a push, and of a loss that a larger size could make up for."""
_NEARER_A_TIE, _KEEPS_PACE = 5, 0.6

Push = tuple[str, int]
"""A knob, and whether it goes up or down."""


def is_tie(trial: Trial) -> bool:
    return trial.need is None and abs(severity(trial)) < 1e-15


class Ascent:
    """A thorough one changes the options too. Any other does not, nor returns to a step that lost."""

    def __init__(
        self, turner: Turner, start: Found, height: Height, *, is_thorough: bool, seeks_ridges: bool
    ) -> None:
        self.turner, self.best, self.height, self.is_thorough = turner, start, height, is_thorough
        self.level = self.first_level = height(start.trial)
        self.is_open = start.trial.need is not None
        self.avoids_ties = not self.is_open and height is severity
        """A ratio that only closes in on 1 hides what the other knobs do, so such steps wait a round."""
        self.gains: dict[Push, float] = {}
        """Of the last long step of each push. NaN where it led to no instance."""
        worst = turner.inquiry.evidence[turner.obligation].worst
        self.record = -math.inf if worst is None or worst is start.trial else severity(worst)
        self.kept = defaultdict[str, float](float)
        """What each number has gained by long steps."""
        self.live = set[str]()
        """The numbers that were seen to move the height."""
        self.flat = set[Push]()
        """The forced steps of other numbers that did not."""
        self.seeks_ridges = seeks_ridges and not turner.search.is_dear

    def run(self) -> Found:
        if self.level == -math.inf:
            self._find_a_height()
        if self.level == -math.inf:
            return self.best
        start = self.best
        self._round(LONG, self._pushes())
        self._enlarge(start)
        self.avoids_ties = False
        if self.seeks_ridges:
            with self.turner.granted(self.turner.inquiry.scaled(_FOR_RIDGES * len(self.best.draw.spans))):
                # The level steps go first, so that the others start from well inside the plateau.
                self._follow_ridges(sorted(self._pushes(), key=self._loses))
            self.turner.inert = {knob for knob, way in self.flat if (knob, -way) in self.flat} - self.live
        # No option of a solver makes a need grow, so they are left to its draws.
        if self.is_thorough and not (self.is_open and self.turner.search.is_dear):
            self._change_options()
        self._refine(SHORT)
        for count in range(_FURTHER_ROUNDS):
            before, is_whole = self.level, self.is_thorough and not count
            pushes = [
                push
                for push in self._pushes()
                if self.gains.get(push, 0) > _GAIN or (is_whole and not self.seeks_ridges)
            ]
            if self._leads():
                pushes = [push for push in self._pushes() if push in pushes or not self._loses(push)]
                self.turner.afford(len(pushes))
            self._round(_WHOLE_WAY if is_whole else LONG, pushes)
            if not self.level - before > LARGE_GAIN:
                break
        if self.is_open:
            self._follow_together()
            self._enlarge(self.best)
        elif self.is_thorough:
            self._refine(_FINE)
        return self.best

    def _find_a_height(self) -> None:
        """By the first long step that gives one."""
        for knob, way in self._pushes():
            step = 0 if self.best.draw.spans[knob].is_whole else self._step(knob, way, LONG)
            if step and self._keep(self.turner.pushed(self.best, {knob: step})):
                return

    def _leads(self) -> bool:
        """Whether it has set a record for the need, in which case it goes on past the allowance."""
        is_record = self.level > self.record + LARGE_GAIN
        self.record = max(self.record, self.level)
        return self.is_open and is_record and not self.turner.search.is_dear

    def _pushes(self) -> list[Push]:
        """The allowance may not last, so what the family can follow far goes first."""
        knobs = [knob for knob, span in self.best.draw.spans.items() if self.is_thorough or not span.is_whole]
        pushes = [(knob, way) for knob in knobs for way in (1, -1)]
        self.turner.search.random.shuffle(pushes)
        return sorted(pushes, key=lambda push: not is_named(self.best, *push))

    def _round(self, share: float, pushes: Sequence[Push]) -> None:
        """Try each long step from one place, and then take those that gained, the best first."""
        inert = self._still_inert(share) if any(knob in self.turner.inert for knob, _ in pushes) else set()
        for push in pushes:
            if push[0] not in inert and (step := self._step(*push, share)):
                found = self.turner.pushed(self.best, {push[0]: step})
                self.gains[push] = math.nan if found is None else self._level_of(found) - self.level
                if abs(self.gains[push]) > LARGE_GAIN and not self.best.draw.spans[push[0]].is_whole:
                    self.live.add(push[0])
        gainers = [push for push in pushes if self.gains.get(push, 0) > self._least_gain]
        # What was worth trying is worth taking, even past the allowance.
        self.turner.allowance += len(gainers)
        for push in sorted(gainers, key=lambda push: -self.gains[push]):
            self._take(push[0], self._step(*push, share))
        self._slide(share)

    def _still_inert(self, share: float) -> set[str]:
        """Knobs that moved nothing elsewhere are tried all at once."""
        inert = self.turner.inert & self.best.draw.spans.keys()
        if len(inert) < 2:
            return set()
        for way in (1, -1):
            found = self.turner.pushed(self.best, {knob: self._step(knob, way, share) for knob in inert})
            if found is None or not abs(self._level_of(found) - self.level) < _GAIN_OF_A_NEED:
                return set()
        return inert

    def _follow_ridges(self, pushes: Sequence[Push], *, by_options: bool = False) -> None:
        """Force each knob out from the summit. A level step is kept, as others may gain only after it."""
        for knob, way in pushes:
            summit, span = self.best, self.best.draw.spans.get(knob)
            if span is None or span.is_whole or not (step := self._step(knob, way, _FORCED)):
                continue
            back = -pushed_by(summit, knob) if pushed_by(summit, knob) * way < 0 else 0
            if (found := self.turner.pushed(summit, {knob: back + step})) is None:
                continue
            new_options = [option for option in found.draw.others if option not in summit.draw.others]
            found = max([found, *self._options_of(found, new_options)], key=self._level_of)
            gain = self._level_of(found) - self.level
            self.live.update([knob] if abs(gain) > LARGE_GAIN else [])
            if abs(gain) < self._least_gain and knob not in self.live:
                self.flat.add((knob, way))
            if gain < -LARGE_GAIN and not self.turner.is_over:
                if gain > -_WITHIN_A_SIZE:
                    self._enlarge(found, least_gain=LARGE_GAIN)
                others = (
                    self._options_of(found, found.draw.others)
                    if by_options
                    else self._made_up_for(found, knob)
                )
                found = max([found, *others], key=self._level_of)
            if self._level_of(found) - self.level > LARGE_GAIN and self._keep(found):
                self._follow_line(self.turner.pushed(summit, {knob: back}) if back else summit)
            elif gain > -self._least_gain and self._is_one_sided(knob, way) and not self._is_shut(found):
                self.best, self.level = found, max(self.level, self._level_of(found))

    def _made_up_for(self, low: Found, forced: str) -> list[Found]:
        """The knobs that are far out go further together. A need of 0 has no slope, and the ratio has one."""
        others = [knob for knob in low.draw.spans if knob in self.live and knob != forced]
        far = {knob: math.copysign(1, by) for knob in others if abs(by := pushed_by(low, knob)) > _FAR_OUT}
        groups = [far, *({knob: 1.0} for knob in others if knob not in far)]
        if math.isfinite(self._level_of(low)):
            return made_up_for(self.turner, self.height, low, self.level, groups)
        is_covered = self.is_open and math.isfinite(log_ratio(low.trial))
        return made_up_for(self.turner, log_ratio, low, 0, groups) if is_covered else []

    def _is_one_sided(self, knob: str, way: int) -> bool:
        """Whether the other way loses or is barred, and this one has not been taken yet."""
        is_new = pushed_by(self.best, knob) * way <= 0 and self.best.draw.spans[knob].has_room(way, 1)
        return is_new and not self.gains.get((knob, -way), math.nan) > -_GAIN_OF_A_NEED

    def _loses(self, push: Push) -> bool:
        return self.gains.get(push, 0) < -_GAIN_OF_A_NEED

    def _options_of(self, start: Found, knobs: Iterable[str]) -> list[Found]:
        changed = (self.turner.placed(start, knob, at) for knob in knobs for at in start.draw.others[knob])
        return list(filter(None, changed))

    def _follow_line(self, start: Found | None) -> None:
        """From the start through the summit and beyond, with the summit's options."""
        if start is None or self.turner.inquiry.looks_false:
            return
        spans = self.best.draw.spans
        shared = [knob for knob in start.draw.spans if knob in spans and not spans[knob].is_whole]
        moves = {knob: by for knob in shared if (by := pushed_by(self.best, knob) - pushed_by(start, knob))}
        if self.is_open:
            self._follow_ray(moves)
        elif moves:
            self._keep(self.turner.pushed(self.best, moves))

    def _enlarge(self, start: Found, least_gain: float = -math.inf) -> None:
        """Large sizes are dear, so one is followed only while each factor 8 gains about as much as the last.

        A part of a need that grows with the size may only begin to show at a large one.
        """
        turner, leg = self.turner, SIZE_REACH / 2
        sizes = [knob for knob, span in start.draw.spans.items() if span.is_whole]
        for knob in sizes if self.is_open and self.is_thorough and not turner.search.is_dear else ():
            level, gain = self.height(start.trial), -math.inf
            for count in (1, 2) if pushed_by(start, knob) > 0 else (1, 2, 3):
                is_over = turner.inquiry.looks_false or knob in turner.binding
                if is_over or (found := turner.pushed(start, {knob: count * leg})) is None:
                    break
                level, gain, earlier = self.height(found.trial), self.height(found.trial) - level, gain
                if not gain >= (max(_KEEPS_PACE * earlier, _GAIN_OF_A_NEED / 3) if count > 1 else least_gain):
                    gain = 0
                    break
            if gain > LARGE_GAIN / 2 and not turner.inquiry.looks_false:
                turner.walk(start, {knob: leg})

    def _take(self, knob: str, step: float) -> None:
        if not step or (found := self.turner.pushed(self.best, {knob: step})) is None:
            return
        gain = self._level_of(found) - self.level
        # A large size makes every later evaluation dear.
        is_kept = (gain > LARGE_GAIN or not self.best.draw.spans[knob].is_whole) and self._keep(found)
        if not self.is_open:
            self._follow_slope(found, knob, step, gain)
        elif is_kept and not self.best.draw.spans[knob].is_whole:
            self.kept[knob] += gain
            self._follow_ray(self._pushed([knob]))

    def _refine(self, share: float) -> None:
        """Short steps, towards a hypothesis that stopped a long one or a summit that it passed over."""
        for push in self._pushes():
            gain = self.gains.get(push, 0)
            is_promising = math.isnan(gain) or (not self.is_open and gain < -self._least_gain)
            step = self._step(*push, share) if is_promising else 0
            for _ in range(_SHORT_STEPS if step else 0):
                if push[0] not in self.best.draw.spans or self.turner.inquiry.looks_false:
                    break
                if not self._keep(self.turner.pushed(self.best, {push[0]: step})):
                    break
        self._slide(share)

    def _slide(self, share: float) -> None:
        for knob in self.best.draw.sliders:
            at = self.best.draw.positions.get(knob, 0.5)
            for position in (1.0, 0.0) if share >= LONG else (min(at + share, 1), max(at - share, 0)):
                if not self.turner.is_over and self._keep(self.turner.placed(self.best, knob, position)):
                    break

    def _change_options(self) -> None:
        """An option that brings a number with it may only gain once that is pushed."""
        seen = set(self.best.draw.spans)
        for knob, positions in self.best.draw.others.items():
            for position in positions:
                if self.turner.is_over or knob not in self.best.draw.others:
                    continue
                found = self.turner.placed(self.best, knob, position)
                self._keep(found)
                if found and self.seeks_ridges and (new := [k for k in found.draw.spans if k not in seen]):
                    seen.update(new)
                    self._explore(found, new)

    def _explore(self, start: Found, knobs: Sequence[str]) -> None:
        if math.isfinite(self._level_of(start)):
            aside = Ascent(self.turner, start, self.height, is_thorough=False, seeks_ridges=True)
            aside._follow_ridges([(knob, way) for knob in knobs for way in (1, -1)], by_options=True)
            self._keep(aside.best)

    def _step(self, knob: str, way: int, share: float) -> float:
        """In powers of ten, and 0 where it is not worth an evaluation."""
        turner, span = self.turner, self.best.draw.spans.get(knob)
        if span is None or turner.is_over or knob in turner.idle | turner.binding:
            return 0
        if span.value == (span.top if way > 0 else span.bottom):
            return 0
        reach, pushed = turner.reach(self.best, knob, way), way * pushed_by(self.best, knob)
        if span.is_whole:
            most = SIZE_REACH / 2 if self.is_open else SIZE_REACH
            return way * max(0, min(share * SIZE_REACH, reach, most - pushed))
        if is_named(self.best, knob, way) or turner.search.is_dear or reach <= SOLVER_REACH:
            # A short ray says nothing of a constant.
            is_far = reach >= TRANSIENT or turner.search.family.method is None
            is_telling = (is_far and is_named(self.best, knob, way)) or not self.is_open
            return way * max(0, min(share * reach, reach - pushed)) * is_telling
        return way * share * reach

    def _follow_slope(self, start: Found, knob: str, step: float, gain: float) -> None:
        """Go on while, at twice the last gain, the ratio would pass 1 within reach."""
        end, way = self.turner.reach(start, knob, step), math.copysign(1, step)
        if start.draw.spans[knob].is_whole:
            end, gain, step = end + 0.99 * SIZE_REACH / 2, gain * SIZE_REACH / 2 / abs(step), SIZE_REACH / 2
        elif not self.turner.search.is_dear:
            end *= _FARTHEST
        while gain > _GAIN and not self.turner.inquiry.looks_false:
            level, left = self._level_of(start), end - way * pushed_by(start, knob)
            if left < abs(step) / 4 or level + 2 * gain * left / abs(step) < 0:
                return
            if (found := self.turner.pushed(start, {knob: way * min(abs(step), left)})) is None:
                return
            start, gain = found, self._level_of(found) - level

    def _pushed(self, knobs: Sequence[str]) -> Moves:
        return {knob: pushed_by(self.best, knob) for knob in knobs if knob in self.best.draw.spans}

    def _follow_ray(self, pushed: Moves) -> None:
        """From before these moves through the summit, with the other knobs left in place."""
        if self.turner.inquiry.looks_false or not pushed or not all(pushed.values()):
            return
        start = self.turner.pushed(self.best, {knob: -decades for knob, decades in pushed.items()})
        if start is None or start.trial.need is None or not pushed.keys() <= start.draw.spans.keys():
            return
        longest = max(pushed, key=lambda knob: abs(pushed[knob]))
        step = LONG * self.turner.reach(start, longest, pushed[longest])
        self.turner.walk(start, {knob: step * by / abs(pushed[longest]) for knob, by in pushed.items()})
        if self.turner.inquiry.evidence[self.turner.obligation].suspicion:
            self._seek_refutation()

    def _follow_together(self) -> None:
        """A need may level off along each of two knobs, and yet have no bound along both."""
        best = [
            knob
            for knob in nlargest(_TOGETHER, self.kept, self.kept.__getitem__)
            if self.kept[knob] > LARGE_GAIN
        ]
        for count in range(2, len(best) + 1):
            for knobs in combinations(best, count):
                self._follow_ray(self._pushed(knobs))
        if self.level > self.first_level + _STRIKING:
            numbers = [knob for knob, span in self.best.draw.spans.items() if not span.is_whole]
            self._follow_ray({knob: by for knob, by in self._pushed(numbers).items() if by})

    def _seek_refutation(self) -> None:
        """Where a constant has to grow, another option may leave it no value at all."""
        for knob, positions in self.best.draw.others.items():
            for position in positions:
                if not self.turner.inquiry.evidence[self.turner.obligation].refutation:
                    self.turner.placed(self.best, knob, position)

    def _level_of(self, found: Found) -> float:
        return self.level if found is self.best else self.height(found.trial)

    @property
    def _least_gain(self) -> float:
        return _GAIN_OF_A_NEED if self.is_open else _GAIN * min(1, abs(self.level))

    def _keep(self, found: Found | None) -> bool:
        if found is None:
            return False
        level = self._level_of(found)
        if not level - self.level > self._least_gain:
            return False
        if self.avoids_ties and abs(level) * _NEARER_A_TIE < abs(self.level) < LARGE_GAIN * _NEARER_A_TIE:
            return False
        if self._is_shut(found):
            return False
        self.best, self.level = found, level
        return True

    def _is_shut(self, found: Found) -> bool:
        """Whether nothing is to be learnt by going on from there."""
        return found.trial.violates or is_tie(found.trial) or self._leads_outwards(found.trial)

    def _leads_outwards(self, trial: Trial) -> bool:
        """What a constant must be outside every threshold is of no concern."""
        depth = partial(depth_inside, self.turner.inquiry.subject)
        return trial.open_threshold and depth(trial) < depth(self.best.trial) - 1
