"""Turn a family's knobs on behalf of one obligation: a step at a time, or along a ray."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.draws import Knobs
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.search.families import FamilySearch, Found
from lemmalab.witnesses.search.growth.courses import Course, Heading
from lemmalab.witnesses.search.growth.rays import Walk, need_of

SOLVER_REACH = 1.0
"""In powers of ten. A solver's work grows as the scales part."""
TRANSIENT = 2.4
"""A need may rise over so many powers of ten on its way to a limit, as a high moment does."""
SIZE_REACH = math.log10(64)
_BUILDING = 0.4
"""What it costs to build an instance that is then not evaluated."""

Moves = Mapping[str, float]
"""By how many powers of ten to push each of these knobs further."""


def is_named(start: Found, knob: str, way: float) -> bool:
    """Whether the family says how far it can go this way."""
    span = start.draw.spans[knob]
    return any((limit - span.drawn) * way > 0 for limit in span.towards)


def pushed_by(start: Found, knob: str) -> float:
    """What a push took beyond a bound that it reached does not count."""
    span = start.draw.spans[knob]
    is_at_bound = span.value in span.closed
    return math.log10(span.value / span.drawn) if is_at_bound else start.draw.knobs.pushes.get(knob, 0)


def moved_by(start: Found, knob: str) -> float:
    """As `pushed_by`, less what only brought it closer to an end that it cannot reach."""
    span = start.draw.spans[knob]
    return math.log10(span.value / span.drawn)


class Turner:
    """The allowance counts evaluations."""

    def __init__(self, search: FamilySearch, obligation: Obligation, allowance: float) -> None:
        self.search, self.obligation, self.inquiry = search, obligation, search.inquiry
        self.allowance = allowance
        self.idle = set[str]()
        """The knobs that move only keys of other clauses."""
        self.binding = set[str]()
        """Those whose numbers the constant may depend on."""
        self.inert = set[str]()
        """Those that changed the instance, and not its height."""
        used = {name for term in (obligation.claim, *obligation.hypotheses) for name in term.free}
        self._idle_keys = self.inquiry.subject.milestone.variables.keys() - used
        self._seen = {self._text_of(found.draw.instance): found for found in search.found[obligation]}

    @property
    def is_over(self) -> bool:
        is_settled = self.inquiry.evidence[self.obligation].is_settled
        return self.allowance <= 0 or is_settled or self.inquiry.looks_false or self.inquiry.out_of_time

    def afford(self, evaluations: int) -> None:
        self.allowance = max(self.allowance, evaluations)

    @contextmanager
    def granted(self, evaluations: float) -> Iterator[None]:
        """An allowance apart. Half of what is used of it comes out of the usual one."""
        usual, self.allowance = self.allowance, evaluations
        yield
        self.allowance = usual - (evaluations - self.allowance) / 2

    def reach(self, start: Found, knob: str, way: float) -> float:
        """How far from where it was drawn the knob is worth pushing this way."""
        span, reach = start.draw.spans[knob], self.search.family.work.reach
        if reach and is_named(start, knob, way):
            limits = (limit for limit in span.towards if limit > 0)
            return max(math.log10(limit / span.drawn) * math.copysign(1, way) for limit in limits)
        is_solved = self.search.family.method is None and start.trial.origin.grade > Grade.CERTIFIED
        return min(reach, SOLVER_REACH) if is_solved or span.is_whole else reach

    def placed(self, start: Found, knob: str, position: float) -> Found | None:
        knobs = start.draw.knobs
        return self._tried(start, replace(knobs, positions={**knobs.positions, knob: position}), [])

    def pushed(self, start: Found, moves: Moves) -> Found | None:
        """None also where a key changes that the constant may depend on."""
        knobs = start.draw.knobs
        pushes = {knob: round(pushed_by(start, knob) + move, 9) for knob, move in moves.items()}
        return self._tried(start, replace(knobs, pushes={**knobs.pushes, **pushes}), list(moves))

    def moved(self, start: Found, moves: Moves) -> Found | None:
        """As `pushed`, but a knob that turns back from an open end leaves it at once."""
        slack = {
            knob: moved_by(start, knob) - pushed_by(start, knob) if move * pushed_by(start, knob) < 0 else 0
            for knob, move in moves.items()
        }
        return self.pushed(start, {knob: move + slack[knob] for knob, move in moves.items()})

    def walk(self, start: Found, moves: Moves) -> None:
        """Judge the ray on which these moves are the first of two scouting steps."""
        longest = sorted(moves, key=lambda knob: -abs(moves[knob]))
        first = abs(moves[longest[0]])
        reach = min(self.reach(start, knob, move) for knob, move in moves.items())

        def trial_at(distance: float) -> Trial | None:
            if self.search.is_dear and distance > 1.01 * reach:
                return None
            found = self.pushed(start, {knob: move * distance / first for knob, move in moves.items()})
            return found and found.trial

        # A walk that ends early has met a hypothesis, or the end of what a solver is made for.
        are_named = all(is_named(start, knob, move) for knob, move in moves.items())
        telling = 0 if are_named else reach / 2 if reach > SOLVER_REACH else math.inf
        if self.search.family.method and not start.draw.spans[longest[0]].is_whole:
            telling = max(telling, TRANSIENT)
        headings = [_heading(start, knob, moves[knob]) for knob in longest]
        course = Course(headings, trial_at, first, 2 * first, telling, binding=max(telling, 1.98 * first))
        Walk(self.inquiry, self.obligation, start.trial, course, self._known_need(start)).run()

    def _known_need(self, start: Found) -> Quantity | None:
        """The greatest that the same constant must meet at the start and among the draws."""
        fixed, subject = start.trial.fixed_keys, self.inquiry.subject
        place = subject.values_at(fixed, start.draw.instance)
        drawn = self.search.drawn[self.obligation]
        trials = [found.trial for found in drawn if subject.values_at(fixed, found.draw.instance) == place]
        needs = (need for trial in (start.trial, *trials) if (need := need_of(trial)) is not None)
        return max(needs, key=lambda need: need.ball.mid(), default=None)

    def _tried(self, start: Found, knobs: Knobs, pushed: list[str]) -> Found | None:
        """The start itself where nothing that matters has changed."""
        draw = None if self.inquiry.out_of_time else self.search.build(knobs)
        self.allowance -= _BUILDING
        if draw is None:
            return None
        text = self._text_of(draw.instance)
        if text == self._text_of(start.draw.instance):
            self.idle.update(pushed if draw.instance != start.draw.instance else ())
            return start
        if pushed and not self._keeps_fixed_keys(start, draw.instance):
            self.binding.update(pushed if len(pushed) == 1 else ())
            self.allowance += _BUILDING
            return None
        if text not in self._seen:
            self.allowance -= 1 - _BUILDING
            if (found := self.search.tried(draw, self.obligation)) is None:
                return None
            self._seen[text] = found
        return Found(draw, self._seen[text].trial)

    def _keeps_fixed_keys(self, start: Found, instance: Mapping[str, object]) -> bool:
        subject, fixed = self.inquiry.subject, start.trial.fixed_keys
        try:
            return subject.values_at(fixed, instance) == subject.values_at(fixed, start.draw.instance)
        except InputError:
            return False

    def _text_of(self, instance: Mapping[str, object]) -> str:
        return str([(key, value) for key, value in instance.items() if key not in self._idle_keys])


def _heading(start: Found, knob: str, way: float) -> Heading:
    span = start.draw.spans[knob]
    return Heading(knob, Fraction(span.value), span.top if way > 0 else span.bottom)
