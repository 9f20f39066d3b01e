"""Search a family: draw at random, climb towards the worst ratio, and simplify what refutes."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import ctx

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.draws import Draw, Knobs
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Family
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.verdicts.evidence import severity
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_ATTEMPTS_PER_DRAW = 6
_CLIMBERS = 3
_SIMPLE_POSITIONS, _LESSER_PUSHES = (0.0, 0.5), (0.0, 0.25, 0.5)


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

    def build(self, knobs: Knobs) -> Draw | None:
        """None where the family gives up on these positions."""
        draw = Draw(self.inquiry.subject, self.obligations, knobs, self.random.random)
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
        """Instances that miss the hypotheses are cheap, so they do not use up the draws."""
        wanted = self.inquiry.scaled(self.family.draws)
        for _ in range(wanted * _ATTEMPTS_PER_DRAW):
            obligations = self.inquiry.unsettled(self.obligations)
            if wanted <= 0 or not obligations or self.inquiry.out_of_time:
                return
            trials = self._examine(Knobs(), obligations)
            wanted -= any(not trial.broken for trial in trials)

    def climb(self, obligation: Obligation) -> None:
        for step in range(self.inquiry.scaled(self.family.climbs)):
            leaders = self.leaders(obligation, _CLIMBERS)
            evidence = self.inquiry.evidence[obligation]
            if not leaders or evidence.is_settled or evidence.suspicion or self.inquiry.out_of_time:
                return
            self._examine(self._nudged(leaders[step % len(leaders)].draw.knobs), [obligation])

    def leaders(self, obligation: Obligation, count: int) -> list[Found]:
        """The worst instances so far. An exact tie, as at time 0, leads nowhere and is left out."""
        scored = [(severity(found.trial), found) for found in self.found[obligation]]
        useful = [(score, found) for score, found in scored if math.isfinite(score) and abs(score) > 1e-15]
        return [found for _, found in sorted(useful or scored, key=lambda pair: -pair[0])[:count]]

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
        for name in list(best.draw.positions)[: self.inquiry.scaled(self.family.draws) // 2]:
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

    def _examine(self, knobs: Knobs, obligations: Sequence[Obligation]) -> list[Trial]:
        draw = self.build(knobs)
        trials = [] if draw is None else self.inquiry.examine(draw.instance, obligations)
        for trial in trials:
            if draw is not None and trial.is_decided:
                self.found[trial.obligation].append(Found(draw, trial))
        return trials

    def _nudged(self, knobs: Knobs) -> Knobs:
        positions = dict(knobs.positions)
        count = min(len(positions), self.random.choice((1, 2, 2, 3, 5)))
        for name in self.random.sample(list(positions), count):
            moved = positions[name] + self.random.gauss(0, self.random.choice((0.03, 0.15, 0.5)))
            positions[name] = min(1.0, max(0.0, moved))
        return replace(knobs, positions=positions)
