"""Search a family: draw at random, evaluate what the ascent proposes, and simplify what refutes."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flint import ctx

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import is_number
from lemmalab.witnesses.domains.draws import Draw, Knobs, changed_hypotheses
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Family, Instance
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.verdicts.dropped import breaks, breaks_a_comparison
from lemmalab.witnesses.verdicts.evidence import ENOUGH_INSTANCES
from lemmalab.witnesses.verdicts.inquiry import Inquiry, leans_false

_ATTEMPTS_PER_DRAW, _STARTS_OF_FREED_VALUES = 6, 3
_SIMPLE_POSITIONS, _LESSER_PUSHES = (0.0, 0.5), (0.0, 0.25, 0.5)


def _middle() -> float:
    return 0.5


class Found(NamedTuple):
    draw: Draw
    trial: Trial


class FamilySearch:
    def __init__(self, inquiry: Inquiry, family: Family, index: int) -> None:
        self.inquiry, self.family = inquiry, family
        self.obligations = [
            o for o in inquiry.evidence if family.clauses is None or o.label in family.clauses
        ]
        self.random = random.Random(f"{inquiry.settings.seed} {inquiry.stream} {index}")
        self.found: dict[Obligation, list[Found]] = {obligation: [] for obligation in self.obligations}
        self.drawn: dict[Obligation, list[Found]] = {obligation: [] for obligation in self.obligations}
        """Those of them that were drawn at random."""
        self.typical: Draw | None = None
        """An instance with the middle options. Its numbers are in the middle too, if that is admissible."""
        self.is_dear = family.method in ("grid", "simulation")
        self._known: dict[object, Draw | None] = {}
        """The clauses' ascents, and the rays of one, go over the same ground."""

    def build(self, knobs: Knobs, pick: Callable[[], float] | None = None) -> Draw | None:
        """None where the family gives up on these positions. New knobs are in the middle of their ranges."""
        if pick is not None:
            return self._built(knobs, pick)
        pushes = frozenset(push for push in knobs.pushes.items() if push[1])
        key = frozenset(knobs.positions.items()), pushes, knobs.digits, knobs.is_typical
        if key not in self._known:
            self._known[key] = self._built(knobs, _middle)
        return self._known[key]

    def _built(self, knobs: Knobs, pick: Callable[[], float]) -> Draw | None:
        draw = Draw(self.inquiry.subject, self.obligations, knobs, pick, self.family.work.spread)
        try:
            with ctx.workprec(Effort(SEARCH).precision):
                self.family.build(draw)
        except (Inadmissible, NoMethod, Undecided):
            return None
        except (ArithmeticError, InputError, LookupError, ValueError):
            # A family need not foresee values outside the ranges that it gave.
            if knobs.pushes:
                return None
            raise
        return draw

    def sample(self) -> None:
        """Instances that miss the hypotheses are cheap, so they do not use up the draws.

        The first is the typical one. The next have the simplest options, among which a bound is often tight.
        """
        wanted = self._draws_wanted()
        plain_ones = wanted // 3 if self.family.method and not self.is_dear else 0
        plainnesses = (1 - place / plain_ones for place in range(plain_ones))
        tries_at_typical = 0 if self.family.method in (None, "simulation") else _ATTEMPTS_PER_DRAW
        for attempt in range(wanted * _ATTEMPTS_PER_DRAW):
            obligations = [o for o in self.inquiry.unsettled(self.obligations) if self._is_worth_a_draw(o)]
            if wanted <= 0 or not obligations or self.inquiry.out_of_time:
                return
            is_typical = self.typical is None and attempt < tries_at_typical
            if is_typical:
                draw = self.build(Knobs(is_typical=True), self.random.random if attempt else None)
            else:
                draw = self.build(Knobs(plainness=next(plainnesses, 0)), self.random.random)
            trials = [] if draw is None else self.inquiry.examine(draw.instance, obligations)
            self.typical = draw if is_typical and any(trial.is_decided for trial in trials) else self.typical
            for trial in trials:
                if draw is not None and trial.is_decided:
                    self.found[trial.obligation].append(Found(draw, trial))
                    self.drawn[trial.obligation].append(Found(draw, trial))
            wanted -= any(not trial.broken for trial in trials)

    def try_freed_values(self) -> None:
        """A family need not foresee that a variant lets a number be 0, 1 or negative."""
        changed = changed_hypotheses(self.inquiry.subject.milestone).values()
        numbers = {name for was in changed for name, variable in was.free.items() if is_number(variable.sort)}
        for obligation in self.obligations:
            for draw, _ in self.drawn[obligation][:_STARTS_OF_FREED_VALUES]:
                for name in sorted(numbers & draw.instance.keys()):
                    for value in (0, 1, -1):
                        self._try_beyond({**draw.instance, name: value}, obligation)

    def _try_beyond(self, instance: Instance, obligation: Obligation) -> None:
        inquiry = self.inquiry
        is_open = not (inquiry.looks_false or inquiry.out_of_time)
        if is_open and breaks_a_comparison(inquiry.subject, inquiry.dropped, instance):
            with suppress(ArithmeticError, InputError):
                trial = inquiry.subject.trial(instance, obligation, inquiry.next_effort())
                if trial.violates:
                    inquiry.tally(trial)

    def _draws_wanted(self) -> int:
        """Enough for a verdict at any effort, and more where a variant has eased a hypothesis."""
        method, draws = self.family.method, self.family.work.draws
        if method in (None, "simulation"):
            return self.inquiry.scaled(draws)
        is_wider = not self.is_dear and changed_hypotheses(self.inquiry.subject.milestone)
        return max(self.inquiry.scaled(draws * (2 if is_wider else 1)), min(draws, ENOUGH_INSTANCES + 1))

    def _is_worth_a_draw(self, obligation: Obligation) -> bool:
        """Dear instances are spared once they can no longer change the milestone's verdict."""
        evidence = self.inquiry.evidence[obligation]
        is_moot = self.inquiry.looks_false or evidence.proof
        return not (self.is_dear and is_moot and (evidence.decided >= ENOUGH_INSTANCES or evidence.suspicion))

    def tried(self, draw: Draw, obligation: Obligation) -> Found | None:
        """What is undecided far from the draws is left so, unless a solver's error may hide a violation."""
        try:
            trial = self.inquiry.subject.trial(draw.instance, obligation, self.inquiry.next_effort())
            may_hide = trial.origin.grade == Grade.NUMERICAL and not self.is_dear and leans_false(trial)
            trial = self.inquiry.sharpened(trial) if trial.violates or may_hide else trial
        except (ArithmeticError, InputError):
            return None
        if not trial.is_decided:
            return None
        self.inquiry.evidence[obligation].record(trial)
        self.inquiry.weigh(trial)
        if not self.inquiry.broke_dropped:
            self.inquiry.broke_dropped = breaks(self.inquiry.subject, self.inquiry.dropped, trial)
        self.found[obligation].append(Found(draw, trial))
        return self.found[obligation][-1]

    def shrink(self, obligation: Obligation) -> None:
        """Round the numbers, send one knob after another to a plain position, and round again."""
        refutation = self.inquiry.evidence[obligation].refutation
        best = next((found for found in self.found[obligation] if found.trial is refutation), None)
        if best is None:
            return
        for name, decades in best.draw.knobs.pushes.items():
            knobs = best.draw.knobs
            options = [
                replace(knobs, pushes={**knobs.pushes, name: decades * part}) for part in _LESSER_PUSHES
            ]
            best = self._first_refuting(options, best)
        best = self._with_fewer_digits(best)
        for name in list(best.draw.positions)[: self.inquiry.scaled(self.family.work.climbs) // 6]:
            knobs = best.draw.knobs
            options = [replace(knobs, positions={**knobs.positions, name: at}) for at in _SIMPLE_POSITIONS]
            best = self._first_refuting(options, best)
        self._with_fewer_digits(best)

    def _with_fewer_digits(self, best: Found) -> Found:
        knobs = best.draw.knobs
        return self._first_refuting(
            [replace(knobs, digits=digits) for digits in range(1, knobs.digits)], best
        )

    def _first_refuting(self, options: Sequence[Knobs], best: Found) -> Found:
        """The first that gives a counterexample no longer than the best, and else the best."""
        for knobs in options:
            draw = None if self.inquiry.out_of_time else self.build(knobs)
            if draw is None or draw.instance == best.draw.instance:
                continue
            is_short = len(str(draw.instance)) <= len(str(best.draw.instance))
            if is_short and (trial := self.inquiry.replacement(best.trial, draw.instance)):
                return Found(draw, trial)
        return best
