"""Ground a goal once, under one set of picks."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from lemmalab.statements.core.terms import Lambda, Term
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.sources import Shapes, valuation_of
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import Prop, all_of
from lemmalab.witnesses.grounding.run import (
    MICROSECONDS_PER_CALL,
    MICROSECONDS_PER_EXACT_CALL,
    MICROSECONDS_PER_OPEN_QUESTION,
    NeedsValue,
    OutOfWork,
)
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Node

_MICROSECONDS_TO_START = 150


@lru_cache(maxsize=256)
def _in_order(goal: Goal) -> list[tuple[str, Term]]:
    """The cheapest hypotheses first. One that fails early rules out every way of going on."""

    def cost(part: tuple[str, Term]) -> tuple[int, int]:
        return sum(isinstance(term, Lambda) for term in part[1].subterms()), len(part[1].free)

    return sorted(goal.parts, key=cost)


class Attempt:
    """`premise` and `claim` are set if nothing `broke` and there was no `failure`."""

    def __init__(self, goal: Goal, choices: Choices, work: int, by_witness: Any) -> None:
        self.choices, self._shapes = choices, Shapes(goal, choices)
        self.valuation = valuation_of(goal, self._shapes, work)
        self.run = self.valuation.run
        self.run.by_witness = by_witness
        self.premise: Prop = False
        self.claim: Prop = True
        self.hypotheses: list[tuple[str, Prop]] = []
        self.broke: str | None = None
        """The hypothesis that failed, or "" if the picks gave no values."""
        self.older_picks = 0
        """How many were made before the last hypothesis that was tried."""
        self.failure = ""
        self.needed: frozenset[str] = frozenset()
        """Whole unknowns that have to be counted through."""
        try:
            with self.run.active():
                self._ground(goal)
        except Impossible:
            self.broke = ""
        except NeedsValue as need:
            self.needed = need.names & self.run.whole_unknowns
            self.run.is_deferred, self.failure = not self.needed, "it needs the values of the unknowns"
        except (OutOfWork, RecursionError):
            self.failure = "the evaluation is too long"
        except (NoMethod, Undecided) as error:
            self.failure = str(error)
        per_call = MICROSECONDS_PER_CALL if choices.unknowns else MICROSECONDS_PER_EXACT_CALL
        self.work = _MICROSECONDS_TO_START + per_call * (
            work - max(self.run.work_left, 0) + len(goal.parts) + 5 * len(choices.picks)
        )
        self.work += MICROSECONDS_PER_OPEN_QUESTION * self.run.open_questions

    def _ground(self, goal: Goal) -> None:
        for name, part in _in_order(goal):
            self.older_picks = len(self.choices.picks)
            truth = self.valuation.truth(part)
            if truth is False:
                self.broke = name
                return
            self.hypotheses.append((name, truth))
            self.run.facts += [truth] if isinstance(truth, Node) else []
        for name in goal.claim.free:
            self.valuation.lookup(name)
        self.claim = evaluated(goal.claim)
        for variable in goal.variables:
            self.valuation.lookup(variable.name)
        self.premise = all_of([*self.choices.conditions, *(truth for _, truth in self.hypotheses)])

    @property
    def is_grounded(self) -> bool:
        return self.broke is None and not self.failure

    @property
    def has_unknowns(self) -> bool:
        return any(
            isinstance(value, Node) and not self.run.is_closed(value)
            for value in self.choices.unknowns.values()
        )

    def instance(self) -> Instance | None:
        """None if some value cannot be written."""
        self.run.work_left += 10**6
        try:
            with self.run.active():
                return self._shapes.instance(self.valuation)
        except (Impossible, NeedsValue, NoMethod, Undecided, OutOfWork) as error:
            self.failure = str(error)
            return None
