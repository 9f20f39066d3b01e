"""Admissible values of the variables that an ∃ constant may depend on, in as many shapes as can be had."""

import random
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.terms import Lambda, Term
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.instances import plain
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import leaning
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.grounded.picks import Breeder, Frontier
from lemmalab.witnesses.search.grounded.solving import Solver, Values
from lemmalab.witnesses.symbolic.arithmetics.intervals import Intervals
from lemmalab.witnesses.symbolic.nodes import Node, constant, substituted

_CALLS, _SOLVING = 30_000, 10_000
_PLAIN = [Fraction(tenths, 10) for tenths in (10, 5, 20, 1, 30, 9, -10, 50, 0, -5)]
_LEVEL_GUESSES, _GUESSES, _GUESSES_ALONE, _CHECKED = 4, 16, 200, 2


def goal_before(goal: Goal, names: Collection[str]) -> Goal:
    """These variables, with the hypotheses that speak of no others, and nothing to show."""
    hypotheses = tuple((h, parts) for h, parts in goal.hypotheses if h.free.keys() <= set(names))
    opened = goal.opened & {name for _, parts in hypotheses for part in parts for name in part.free}
    variables = tuple(variable for variable in goal.variables if variable.name in {*names, *opened})
    return Goal(variables, hypotheses, Eq(0, 0), opened)


def goal_after(goal: Goal, given: Instance) -> Goal:
    """With these values fixed, and without the hypotheses that only repeat that they are admissible."""
    settled = given.keys() - goal.definers.keys() - goal.opened
    hypotheses = tuple((h, parts) for h, parts in goal.hypotheses if not _is_settled(h, settled))
    return replace(goal, hypotheses=hypotheses, given=given)


def _is_settled(hypothesis: Term, names: Collection[str]) -> bool:
    """A plain comparison is kept, as it is cheap and may well fail."""
    has_binder = any(isinstance(term, Lambda) for term in hypothesis.subterms())
    return has_binder and hypothesis.free.keys() <= set(names)


class Starts:
    """Plain numbers are preferred, as a constant may be as large as any number that it depends on."""

    def __init__(self, goal: Goal, by_witness: object, seed: list[int]) -> None:
        self.goal, self._by_witness, self.work = goal, by_witness, 0
        self._random, self._generator = random.Random(str(seed)), np.random.default_rng(seed)
        self._breeder, self._counted = Breeder(self._random), set[str]()

    def found(self, allowance: float) -> Iterator[Instance]:
        """The smallest shapes and random ones take turns."""
        frontier, seen, turn = Frontier(), set[str](), 0
        while frontier and self.work < allowance:
            is_random = (turn := turn + 1) % 2 == 0
            attempt = self._attempt(self._breeder.fixed() if is_random else frontier.pop(), None, is_random)
            if attempt.needed:
                self._counted |= attempt.needed
                frontier = Frontier()
                continue
            if not is_random:
                frontier.extend(attempt.choices.picks.values())
            for instance in islice(self._instances(attempt), 1 if attempt.choices.picks else None):
                if str(instance) not in seen:
                    seen.add(str(instance))
                    yield instance

    def _attempt(self, fixed: Mapping[str, int], values: Values | None, is_random: bool = True) -> Attempt:
        choices = Choices(fixed, values, self._counted, self._random if is_random else None)
        attempt = Attempt(self.goal, choices, _CALLS, self._by_witness)
        self.work += attempt.work
        return attempt

    def _instances(self, shaped: Attempt) -> Iterator[Instance]:
        fixed = {pick.name: pick.index for pick in shaped.choices.picks.values()}
        for values in self._values(shaped) if shaped.is_grounded or shaped.run.is_deferred else ():
            whole = {name: int(x) for name, x in values.items() if isinstance(x, Fraction) and x % 1 == 0}
            attempt = self._attempt(fixed, {**values, **whole})
            if attempt.is_grounded and leaning(attempt.premise) and (found := attempt.instance()) is not None:
                self._breeder.remember(attempt.choices.picks.values())
                yield plain(found)

    def _values(self, shaped: Attempt) -> Iterator[Values]:
        """Guesses that the hypotheses do not plainly rule out, and then what the solver finds."""
        guesses = self._guesses(shaped)
        if not (shaped.choices.unknowns and shaped.is_grounded):
            yield from islice(guesses, _CHECKED)
            return
        with suppress(NoMethod, Undecided):
            solver = Solver(shaped, self._generator)
            likely = (values for values in guesses if _may_hold(solver.premise, values))
            yield from islice(likely, _CHECKED if shaped.choices.picks else None)
            found = list(islice(solver.admissible(_SOLVING), _CHECKED if solver.is_affordable else 0))
            self.work += solver.work
            yield from found

    def _guesses(self, shaped: Attempt) -> Iterator[dict[str, Fraction]]:
        """The first give all the unknowns one value."""
        unknowns, wholes = shaped.choices.unknowns, shaped.run.whole_unknowns
        for turn in range((_GUESSES if shaped.choices.picks else _GUESSES_ALONE) if unknowns else 1):
            pool = _PLAIN[turn : turn + 1] if turn < _LEVEL_GUESSES else _PLAIN
            whole = [value for value in pool if value.denominator == 1 and value >= 0] or _PLAIN[:1]
            yield {name: self._random.choice(whole if name in wholes else pool) for name in unknowns}


def _may_hold(condition: Node, values: Mapping[str, Fraction]) -> bool:
    [rest] = substituted([condition], {name: constant(value) for name, value in values.items()})
    return bool(rest.free) or Intervals({}).value(rest) is not False
