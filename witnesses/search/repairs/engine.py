"""Try the remedies, the least change first. Each counterexample rules out edits before they are searched."""

from __future__ import annotations

import heapq
import time
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import EQ
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.terms import bare
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.numbers.effort import SEARCH, Effort
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.search.repairs.edits import Edit, Remedy, remedies
from lemmalab.witnesses.verdicts.evidence import ENOUGH_INSTANCES
from lemmalab.witnesses.verdicts.results import Counterexample, Result
from lemmalab.witnesses.verdicts.settings import Settings

MOST_REPAIRS = 3
_GLANCE = 0.1
"""The share of the effort with which an edit is first searched."""
_NEAR = 12
"""The steps of a ladder that are tried one by one for an equation."""
_ALLOWANCE = 64
_COST_OF_REFUTING, _COST_OF_GLANCE, _COST_OF_SEARCH, _COST_OF_TRIAL = 1, 2, 9, 1 / 40
"""Of that allowance. A search that finds a counterexample stops early, and so is cheap."""


def repairs(subject: Subject, result: Result, settings: Settings) -> list[Edit]:
    """Each is `supported` by a search as long as the one that refuted the statement."""
    search = _Search(subject, result, settings)
    found, topics, order = dict[str, tuple[float, Edit]](), set[object](), count()
    # A remedy is queued again once the counterexamples have shown how far it must go at least.
    pending: list[tuple[float, int, Remedy, range | None]] = [
        (remedy.cost, next(order), remedy, None) for remedy in remedies(subject.milestone, search.labels)
    ]
    while pending and len(found) < MOST_REPAIRS and not search.is_spent(has_found=bool(found)):
        _, _, remedy, places = heapq.heappop(pending)
        with suppress(StatementError):
            if not topics.isdisjoint(remedy.topics):
                continue
            if places is None:
                if places := search.surviving(remedy):
                    heapq.heappush(pending, (remedy.cost_at(places[0]), next(order), remedy, places))
            elif (place := search.first_standing(remedy, places)) is not None:
                edit = remedy.steps[place]()
                found.setdefault(edit.change, (remedy.cost_at(place), edit))
                topics |= remedy.topics
    return [edit for _, edit in sorted(found.values(), key=lambda pair: pair[0])]


class _Search:
    def __init__(self, subject: Subject, result: Result, settings: Settings) -> None:
        self.subject, self.settings, self.spent = subject, settings, 0.0
        self.labels = [clause.label for clause in result.clauses if clause.verdict in ("refuted", "suspect")]
        self.known: list[Counterexample] = [c.counterexample for c in result.clauses if c.counterexample]
        self.deadline = None if settings.budget is None else time.monotonic() + settings.budget

    def is_spent(self, *, has_found: bool = False) -> bool:
        """The first repair is worth more work than a second."""
        is_late = self.deadline is not None and time.monotonic() > self.deadline
        return is_late or self.spent > _ALLOWANCE * (0.6 if has_found else 1)

    def surviving(self, remedy: Remedy) -> range:
        """The steps that no known counterexample refutes. They are taken to be all from some one on."""
        places = range(len(remedy.steps))

        def survives(place: int) -> bool:
            return self._survives(remedy.steps[place]())

        if places and survives(places[-1]):
            return places[bisect_left(places, True, key=survives, hi=places[-1]) :]
        is_equation = any(bare(o.claim).is_a(EQ) for o in self.subject.milestone.obligations)
        # An equation holds for just one value of a constant, which lies near.
        near = places[:-1][:_NEAR] if is_equation else range(0)
        return next((range(place, place + 1) for place in near if survives(place)), range(0))

    def first_standing(self, remedy: Remedy, places: range) -> int | None:
        @cache
        def stands(place: int) -> bool:
            edit = remedy.steps[place]()
            return self._survives(edit) and not self.is_spent() and self._is_supported(edit, _GLANCE)

        if not stands(places[0]):
            if not stands(places[-1]):
                return None
            places = places[bisect_left(places, True, key=stands, hi=len(places) - 1) :]
        # A glance can miss what the full search finds. Then one of the next steps may still do.
        for place in places[:3]:
            if self._survives(edit := remedy.steps[place]()) and self._is_supported(edit, 1):
                return place
        return None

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

    def _survives(self, edit: Edit) -> bool:
        subject = Subject(edit.milestone, self.subject.witness, self.subject.siblings)
        for known in reversed(self.known):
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

    def _is_supported(self, edit: Edit, share: float) -> bool:
        left = None if self.deadline is None else max(self.deadline - time.monotonic(), 1e-3)
        settings = Settings(self.settings.seed, self.settings.effort * share, left)
        result = check(self._subject(edit.milestone), settings)
        self.known += [result.exhibit] if result.exhibit is not None else []
        self.spent += (
            _COST_OF_REFUTING if result.looks_false else _COST_OF_GLANCE if share < 1 else _COST_OF_SEARCH
        )
        if share < 1:
            # So short a search may end with too few instances to be conclusive.
            return not result.looks_false and result.instances > 0
        # A condition that leaves a few lone points has not kept the statement.
        is_narrowed = edit.milestone.given != self.subject.milestone.given
        is_roomy = (
            result.instances >= ENOUGH_INSTANCES or not is_narrowed or _has_equation(self.subject.milestone)
        )
        return result.verdict == "supported" and result.complete and is_roomy


def _has_equation(milestone: Milestone) -> bool:
    return any(bare(hypothesis).is_a(EQ) for o in milestone.obligations for hypothesis in o.hypotheses)
