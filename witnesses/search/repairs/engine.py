"""Try the remedies, the least change first. Each counterexample rules out edits before they are searched."""

from __future__ import annotations

import heapq
import math
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count
from typing import NamedTuple

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.claims.sites import sites_of
from lemmalab.statements.core.arithmetic import EQ
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.terms import bare
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.numbers.effort import SEARCH, Effort
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.search.repairs.conditions import side_conditions
from lemmalab.witnesses.search.repairs.constants import constants
from lemmalab.witnesses.search.repairs.edits import Edit, Remedy
from lemmalab.witnesses.search.repairs.slips import slips
from lemmalab.witnesses.search.repairs.substance import (
    is_tautology,
    new_hypotheses,
    pins_a_variable,
    trivialities,
)
from lemmalab.witnesses.verdicts.evidence import ENOUGH_INSTANCES
from lemmalab.witnesses.verdicts.results import Counterexample, Result
from lemmalab.witnesses.verdicts.settings import Settings

MOST_REPAIRS = 3
_RIVALRY = 1.0
"""A repair that costs this much more than the least is not worth offering beside it."""
_JUNK = 0.6
"""What it adds to the cost that a repair holds only through a junk value. A clean one may displace it."""
_SMALL = 1.2
"""The most that either of two edits may cost, where one is not enough."""
_GLANCE = 0.1
"""The share of the effort with which an edit is first searched."""
_NEAR = 12
"""The steps of a ladder that are tried one by one for an equation."""
_ALLOWANCE, _ALLOWANCE_FOR_PAIRS = 64, 32
_COST_OF_REFUTING, _COST_OF_GLANCE, _COST_OF_SEARCH, _COST_OF_TRIAL = 1, 2, 9, 1 / 40
"""Of that allowance. A search that finds a counterexample stops early, and so is cheap."""


def repairs(
    subject: Subject, result: Result, settings: Settings, as_written: Callable[[Edit], Edit] | None = None
) -> list[Edit]:
    """Each is `supported` by a search as long as the one that refuted the statement.

    `as_written` gives what an edit means once it is printed, where that may differ.
    """
    search = _Search(subject, result, settings, as_written or (lambda edit: edit))
    if found := search.least(subject.milestone):
        return found
    search.spent = _ALLOWANCE - _ALLOWANCE_FOR_PAIRS
    for first in search.not_enough[:]:
        for second in search.least(first.milestone, most=1, dearest=_SMALL):
            return [first.then(second)]
    return []


class _Standing(NamedTuple):
    cost: float
    edit: Edit
    topics: frozenset[object]
    needs_junk: bool


def _distinct(found: list[_Standing]) -> list[_Standing]:
    """The cheapest on each topic, in order."""
    kept: list[_Standing] = []
    for one in sorted(found, key=lambda one: one.cost):
        if all(one.topics.isdisjoint(other.topics) and one.edit.words != other.edit.words for other in kept):
            kept.append(one)
    return kept


class _Search:
    def __init__(
        self, subject: Subject, result: Result, settings: Settings, as_written: Callable[[Edit], Edit]
    ) -> None:
        self.subject, self.settings, self.as_written, self.spent = subject, settings, as_written, 0.0
        self.labels = [clause.label for clause in result.clauses if clause.verdict in ("refuted", "suspect")]
        self.known: list[Counterexample] = [c.counterexample for c in result.clauses if c.counterexample]
        self.first_known = self.known[:]
        self.not_enough: list[Edit] = []
        """Small edits that escape the statement's own counterexamples, and have others."""
        self.deadline = None if settings.budget is None else time.monotonic() + settings.budget

    def least(self, milestone: Milestone, most: int = MOST_REPAIRS, dearest: float = math.inf) -> list[Edit]:
        found, topics, order = list[_Standing](), set[object](), count()
        # A remedy is queued again once the counterexamples have shown how far it must go at least.
        pending: list[tuple[float, int, Remedy, range | None]] = [
            (remedy.cost, next(order), remedy, None) for remedy in self._remedies(milestone)
        ]
        heapq.heapify(pending)
        while pending and len(found) < most and not self._is_spent(has_found=bool(found)):
            cost, _, remedy, places = heapq.heappop(pending)
            if cost > dearest or not topics.isdisjoint(remedy.topics):
                continue
            with suppress(StatementError):
                if places is None and (places := self._surviving(remedy)):
                    heapq.heappush(pending, (remedy.cost_at(places[0]), next(order), remedy, places))
                elif places and (standing := self._first_standing(remedy, places)):
                    found = _distinct([*found, standing])
                    topics |= set() if standing.needs_junk else remedy.topics
                    dearest = min(dearest, standing.cost + _RIVALRY)
                elif remedy.steps and cost <= _SMALL and milestone is self.subject.milestone:
                    edit = self.as_written(remedy.steps[-1]())
                    self.not_enough += [edit] if self._survives(edit, self.first_known) else []
        return [one.edit for one in found if one.cost <= found[0].cost + _RIVALRY]

    def _remedies(self, milestone: Milestone) -> Iterator[Remedy]:
        sites = [site for site in sites_of(milestone) if site.label in (None, *self.labels)]
        yield from side_conditions(milestone, sites)
        for site in sites:
            with suppress(StatementError):
                yield from slips(site)
            with suppress(StatementError):
                yield from constants(site, self.first_known)

    def _is_spent(self, *, has_found: bool = False) -> bool:
        """The first repair is worth more work than a second."""
        is_late = self.deadline is not None and time.monotonic() > self.deadline
        return is_late or self.spent > _ALLOWANCE * (0.6 if has_found else 1)

    def _surviving(self, remedy: Remedy) -> range:
        """The steps that no known counterexample refutes. They are taken to be all from some one on."""
        places = range(len(remedy.steps))

        def survives(place: int) -> bool:
            return self._survives(self.as_written(remedy.steps[place]()), self.known)

        if places and survives(places[-1]):
            return places[bisect_left(places, True, key=survives, hi=places[-1]) :]
        is_equation = any(bare(o.claim).is_a(EQ) for o in self.subject.milestone.obligations)
        # An equation holds for just one value of a constant, which lies near.
        near = places[:-1][:_NEAR] if is_equation and remedy.further else range(0)
        return next((range(place, place + 1) for place in near if survives(place)), range(0))

    def _first_standing(self, remedy: Remedy, places: range) -> _Standing | None:
        @cache
        def edit_at(place: int) -> Edit:
            return self.as_written(remedy.steps[place]())

        def pins(place: int) -> bool:
            return pins_a_variable(self.subject.milestone, edit_at(place).milestone)

        @cache
        def stands(place: int) -> bool:
            return not self._is_spent() and self._stands_at_a_glance(edit_at(place))

        if pins(places[-1]):
            places = places[: bisect_left(places, True, key=pins, hi=len(places) - 1)]
        if not places or not (stands(places[0]) or stands(places[-1])):
            return None
        if not stands(places[0]):
            places = places[bisect_left(places, True, key=stands, hi=len(places) - 1) :]
        if self._is_trivial(edit_at(places[0])):
            return None
        # A glance can miss what the full search finds. Then one of the next steps may still do.
        for place in places[:3]:
            if (result := self._support_for(edit_at(place))) is not None:
                ratios = [float(c.worst_ratio or 0) for c in result.clauses if c.label in self.labels]
                sharper = remedy.sharpened(place, max(ratios)) if max(ratios, default=0) > 0 else ()
                best = next(filter(self._support_for, map(self.as_written, sharper)), edit_at(place))
                needs_junk = any(clause.junk for clause in result.clauses)
                return _Standing(remedy.cost_at(place) + _JUNK * needs_junk, best, remedy.topics, needs_junk)
        return None

    def _survives(self, edit: Edit, examples: list[Counterexample]) -> bool:
        subject = Subject(edit.milestone, self.subject.witness, self.subject.siblings)
        for known in reversed(examples):
            self.spent += _COST_OF_TRIAL
            obligations = [o for o in edit.milestone.obligations if o.label == known.clause]
            try:
                trials = subject.trials(known.instance, obligations, Effort(SEARCH))
            except InputError:
                continue
            # An edit that the witness cannot evaluate could never be `supported`.
            if any(trial.violates or (trial.failure and not trial.broken) for trial in trials):
                return False
        return True

    def _stands_at_a_glance(self, edit: Edit) -> bool:
        if not self._survives(edit, self.known):
            return False
        result = self._searched(edit.milestone, _GLANCE)
        self.known += [result.exhibit] if result.exhibit is not None else []
        # So short a search may end with too few instances to be conclusive.
        return not result.looks_false and result.instances > 0

    def _is_trivial(self, edit: Edit) -> bool:
        probes = trivialities(self.subject.milestone, edit.milestone)
        verdicts = (self._searched(probe, _GLANCE).verdict for probe in probes)
        return is_tautology(edit.milestone) or "supported" in verdicts

    def _support_for(self, edit: Edit) -> Result | None:
        if not self._survives(edit, self.known):
            return None
        result, original = self._searched(edit.milestone, 1), self.subject.milestone
        self.known += [result.exhibit] if result.exhibit is not None else []
        # A condition that leaves a few lone points has not kept the statement, unless equations did that.
        is_narrowed = bool(new_hypotheses(original, edit.milestone)) and not _has_equation(original)
        is_roomy = result.instances >= ENOUGH_INSTANCES or not is_narrowed
        return result if result.verdict == "supported" and result.complete and is_roomy else None

    def _searched(self, milestone: Milestone, share: float) -> Result:
        """A glance has a seed of its own, so that the full search does not repeat it."""
        left = None if self.deadline is None else max(self.deadline - time.monotonic(), 1e-3)
        settings = Settings(self.settings.seed + (share < 1), self.settings.effort * share, left)
        result = check(self._subject(milestone), settings, is_shown=False)
        self.spent += (
            _COST_OF_REFUTING if result.looks_false else _COST_OF_GLANCE if share < 1 else _COST_OF_SEARCH
        )
        return result

    def _subject(self, milestone: Milestone) -> Subject:
        """Clauses that stood, and that the edit leaves alone, need no second search."""
        old = {
            clause.label: [o.claim for o in clause.obligations] for clause in self.subject.milestone.clauses
        }
        labels = [c.label for c in milestone.clauses if [o.claim for o in c.obligations] != old.get(c.label)]
        is_partial = len(milestone.clauses) > 1
        return Subject(
            replace(milestone, only=[*self.labels, *labels]) if is_partial else milestone,
            self.subject.witness,
            self.subject.siblings,
        )


def _has_equation(milestone: Milestone) -> bool:
    return any(bare(hypothesis).is_a(EQ) for o in milestone.obligations for hypothesis in o.hypotheses)
