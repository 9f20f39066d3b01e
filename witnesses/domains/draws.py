"""How a family draws an instance: through named knobs, which the search then turns.

Each knob has a position in [0, 1], and the same positions give the same instance. The search picks them
at random, and then changes the options and pushes the numbers towards both ends of what is allowed.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import Hypothesis, Term, Var
from lemmalab.witnesses.domains.bounds import Bound, admissible_range
from lemmalab.witnesses.domains.instances import AlreadyRead, dimension_of, plain, read_instance
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.witness import WORK
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible

_T = TypeVar("_T")
_AT_EACH_END, _AT_A_BOUND = 0.12, 0.35
_WITHOUT_SIGN = 0.35
_NEAR_OPEN_END = Fraction(1, 1000)
_MOST_COUNT = 8
"""A count may be a size, so it is never pushed past this multiple of the farthest that the family names."""


@dataclass(frozen=True)
class Knobs:
    """`digits` is how finely values are rounded."""

    positions: Mapping[str, float] = field(default_factory=dict)
    pushes: Mapping[str, float] = field(default_factory=dict)
    """By how many powers of ten a value is moved up or down from its position, or closer to a bound."""
    digits: int = 3
    plainness: float = 0
    """The chance that an option which has no position yet is the first."""
    is_typical: bool = False
    """Whether such an option is the middle one."""


class Span(NamedTuple):
    """Where the size of a knob stands, and the ends between which it can be pushed."""

    value: Fraction
    bottom: Fraction = Fraction(0)
    top: Fraction | float = math.inf
    closed: Collection[Fraction] = ()
    """The ends that it may reach."""
    is_whole: bool = False
    towards: Sequence[float] = ()
    drawn: Fraction = Fraction(1)
    """The value before any push."""

    def has_room(self, way: float, decades: float) -> bool:
        """Whether it can go so many powers of ten up, or down for a negative way."""
        return self.value * 10**decades < self.top if way > 0 else self.value > self.bottom * 10**decades

    def pushed(self, decades: float) -> Fraction:
        factor = rounded(10 ** abs(decades))
        if decades < 0 and self.bottom in self.closed:
            return max(self.value / factor, self.bottom)
        if decades < 0:
            return self.bottom + (self.value - self.bottom) / factor
        if not isinstance(self.top, Fraction):
            return self.value * factor
        gap = 0 if self.top in self.closed else (self.top - self.value) / factor
        return min(self.value * factor, self.top - gap)


@lru_cache(maxsize=64)
def changed_hypotheses(milestone: Milestone) -> dict[str, Hypothesis]:
    """Those of the original milestone that this variant of it has dropped or altered."""
    original = milestone.lineage[-1].hypotheses
    return {name: was for name, was in original.items() if milestone.hypotheses.get(name) != was}


class Draw:
    """One instance in the making.

    A number with no range is drawn within the factor `spread` of its unit. Its `towards` says how far the
    evaluator can follow it, where that is not as far as the family's other numbers.
    """

    def __init__(
        self,
        subject: Subject,
        obligations: Sequence[Obligation],
        knobs: Knobs,
        pick: Callable[[], float] | None = None,
        spread: float = WORK[None].spread,
    ) -> None:
        self._subject, self._obligations, self._knobs = subject, obligations, knobs
        self._pick, self._spread = pick or random.Random(0).random, spread
        self.positions: dict[str, float] = {}
        self.spans: dict[str, Span] = {}
        self.chosen: set[tuple[str, int]] = set()
        """The options that were taken, which tell one kind of instance from another."""
        self.others: dict[str, list[float]] = {}
        """The positions of those that were not."""
        self.sliders: list[str] = []
        """The knobs that never leave their range."""
        self.instance: dict[str, Any] = {}
        self._already_read: AlreadyRead = {}

    @property
    def knobs(self) -> Knobs:
        return Knobs(self.positions, self._knobs.pushes, self._knobs.digits)

    @property
    def dimension(self) -> int:
        """Of the keys given so far."""
        return dimension_of(self.instance, self._subject.readers) or 1

    def give(self, **values: Any) -> None:
        """Set keys: whole numbers, fractions, texts, sympy expressions, or lists of them."""
        self.instance |= plain(values)

    def uses(self, name: str) -> bool:
        """Whether the clauses being searched have this variable."""
        return any(variable.name == name for o in self._obligations for variable in o.variables)

    def assumes(self, name: str) -> bool:
        """Whether the statement has this hypothesis, and no variant has changed it."""
        is_there = any(hypothesis.name == name for o in self._obligations for hypothesis in o.hypotheses)
        return is_there and name not in changed_hypotheses(self._subject.milestone)

    def value(self, term: Term) -> Any:
        """A term's value on the keys given so far."""
        return self._scope().value(term)

    def choice(self, name: str, options: Sequence[_T]) -> _T:
        """List the simplest option first."""
        texts = list(map(str, options))
        place = texts.index(texts[min(int(self._option(name) * len(texts)), len(texts) - 1)])
        self.chosen.add((name, place))
        self.others[name] = [(at + 0.5) / len(texts) for at in sorted({*map(texts.index, texts)} - {place})]
        return options[place]

    def chance(self, name: str, probability: float = 0.5) -> bool:
        happens = self._option(name) > 1 - probability
        self.chosen.add((name, happens))
        self.others[name] = [float(not happens)]
        return happens

    def uniform(self, name: str, low: float | Fraction, high: float | Fraction) -> Fraction:
        """Both ends are hit on purpose."""
        self.sliders.append(name)
        low, high, unit = Fraction(str(low)), Fraction(str(high)), 10**self._knobs.digits
        return low + (high - low) * Fraction(round(self._share(name) * unit), unit)

    def scale(
        self, name: str, low: float | None = None, high: float | None = None, towards: Sequence[float] = ()
    ) -> Fraction:
        """Positive, and uniform in its logarithm."""
        value = _geometric(self._share(name), low or 1 / self._spread, high or self._spread)
        return self._pushed(name, Span(rounded(value, self._knobs.digits), towards=towards))

    def signed(
        self, name: str, low: float | None = None, high: float | None = None, towards: Sequence[float] = ()
    ) -> Fraction:
        """A `scale` of either sign."""
        return self.scale(name, low, high, towards) * self.choice(f"sign of {name}", (1, -1))

    def fraction(self, name: str, towards: Sequence[float] = ()) -> Fraction:
        """Strictly between 0 and 1."""
        odds = _geometric(self._share(name), 1 / self._spread, self._spread)
        value = min(rounded(odds / (1 + odds), self._knobs.digits), 1 - _NEAR_OPEN_END)
        return self._pushed(name, Span(value, top=Fraction(1), towards=towards))

    def excess(self, name: str, towards: Sequence[float] = ()) -> Fraction:
        """A factor of at least 1, and often just 1."""
        value = rounded(_geometric(self._share(name, below=0.5), 1, self._spread), self._knobs.digits)
        return self._pushed(name, Span(value, Fraction(1), closed=[Fraction(1)], towards=towards))

    def beyond(self, hypothesis: str) -> Fraction:
        """The factor by which to overstep a hypothesis: 1 if the statement `assumes` it.

        Where a variant has only changed it, the factor is often 1, and the search finds the new boundary.
        """
        name = f"beyond {hypothesis}"
        if hypothesis not in self._subject.milestone.hypotheses:
            return self.scale(name, 1, self._spread**3)
        return Fraction(1) if self.assumes(hypothesis) else self.excess(name)

    def count(self, name: str, low: int, high: int, towards: Sequence[float] = ()) -> int:
        """A whole number, with small ones as likely as large ones."""
        shift = 1 - low
        drawn = round(_geometric(self._share(name), 1, high + shift)) - shift
        # A push multiplies it, which would leave 0 where it is.
        least = Fraction(max(low, 1))
        span = Span(Fraction(max(drawn, 1)), least, closed=[least], is_whole=True, towards=towards)
        value = round(self._pushed(name, span))
        if value > _MOST_COUNT * max([high, 1, *towards]):
            raise Inadmissible(f"{name} is too large")
        return value if self._knobs.pushes.get(name) else drawn

    def direction(self, name: str, dimension: int) -> list[Fraction]:
        """A vector with entries in [−1, 1], not 0. Beyond six coordinates the entries repeat."""
        entries = [self.uniform(f"{name}[{index}]", -1, 1) for index in range(min(dimension, 6))]
        entries = entries if any(entries) else [Fraction(1)] * len(entries)
        return [entries[index % 6] for index in range(dimension)]

    def limits(self, variable: Var, low: float = 1, high: float = 1) -> tuple[Bound | None, Bound | None]:
        """The lower and upper bounds that the hypotheses set, in view of the keys given so far."""
        hypotheses = [hypothesis for o in self._obligations for hypothesis in o.hypotheses]
        return admissible_range(variable, hypotheses, self._scope(), low, high)

    def admissible(
        self,
        variable: Var,
        low: float | None = None,
        high: float | None = None,
        towards: Sequence[float] = (),
        *,
        unit: float | Fraction = 1,
        spread: float | None = None,
    ) -> Fraction:
        """Give the variable a value that the hypotheses allow, in view of the keys given so far.

        Their bounds are reached. `low` and `high`, both positive, stand in where there is no bound
        or the bound is 0. A variable whose sign no hypothesis fixes is sometimes 0 or negative.
        """
        spread = spread or self._spread
        first = rounded(unit / spread, 2) if low is None else Fraction(str(low))
        last = rounded(unit * spread, 2) if high is None else Fraction(str(high))
        bottom, top = self.limits(variable, float(first), float(last))
        sign = -1 if self._goes_negative(variable, bottom, top) else 1
        if sign == -1:
            bottom, top = (end and end._replace(value=-end.value) for end in (top, bottom))
        allows_zero = bottom is None or bottom.value < 0 or (bottom.value == 0 and not bottom.strict)
        if allows_zero and self.chance(f"zero {variable.name}", _AT_EACH_END / 2):
            value = Fraction(0)
        else:
            bottom, top = (end if end and end.value > 0 else None for end in (bottom, top))
            first, last = _within(bottom, top, first, last, is_given=low is not None)
            value = sign * self._magnitude(variable, bottom, top, first, last, towards)
        self.give(**{variable.name: value})
        return value

    def _goes_negative(self, variable: Var, bottom: Bound | None, top: Bound | None) -> bool:
        if variable.sort not in (REAL, INT) or (bottom is not None and bottom.value >= 0):
            return False
        # Where a variant has just freed the sign, the typical instance makes use of that.
        changed = changed_hypotheses(self._subject.milestone).values()
        is_freed = any(was.free.keys() == {variable.name} for was in changed)
        share = 1 - _WITHOUT_SIGN if is_freed else _WITHOUT_SIGN
        return (top is not None and top.value <= 0) or self.chance(f"negative {variable.name}", share)

    def _magnitude(
        self,
        variable: Var,
        bottom: Bound | None,
        top: Bound | None,
        first: Fraction,
        last: Fraction,
        towards: Sequence[float],
    ) -> Fraction:
        # The middle position lies on a lone bound that may be reached.
        lone = 0.5 if (bottom is None) != (top is None) else _AT_A_BOUND
        chances = (
            _AT_EACH_END if end is None else _AT_A_BOUND if end.strict else lone for end in (bottom, top)
        )
        share = self._share(variable.name, *chances)
        value = rounded(_geometric(share, float(first), float(last)), self._knobs.digits)
        span = Span(
            {0.0: first, 1.0: last}.get(share, min(max(value, first), last)),
            bottom.value if bottom else Fraction(0),
            top.value if top else math.inf,
            [end.value for end in (bottom, top) if end and not end.strict],
            variable.sort in (NAT, INT),
            towards,
        )
        value = self._pushed(variable.name, span)
        if span.is_whole:
            return Fraction(
                math.ceil(value) if top is None or math.ceil(value) <= last else math.floor(value)
            )
        return value

    def _scope(self) -> InstanceScope:
        values = read_instance(self.instance, self._subject.readers, self._already_read)
        variables = [variable for o in self._obligations for variable in o.variables]
        hypotheses = [hypothesis for o in self._obligations for hypothesis in o.hypotheses]
        existentials = {e.variable.name: e.after for o in self._obligations for e in o.existentials}
        return InstanceScope(
            self._subject.witness, Effort(SEARCH), values, variables, hypotheses, existentials, existentials
        )

    def _position(self, name: str) -> float:
        if name not in self.positions:
            self.positions[name] = (
                self._knobs.positions[name] if name in self._knobs.positions else self._pick()
            )
        return self.positions[name]

    def _option(self, name: str) -> float:
        is_new = name not in self.positions and name not in self._knobs.positions
        if is_new and self._knobs.is_typical:
            self.positions[name] = 0.5
        elif is_new and self._knobs.plainness and self._pick() < self._knobs.plainness:
            self.positions[name] = 0.0
        return self._position(name)

    def _share(self, name: str, below: float = _AT_EACH_END, above: float = _AT_EACH_END) -> float:
        """It is 0 and 1 with these chances."""
        return min(1.0, max(0.0, (self._position(name) - below) / (1 - below - above)))

    def _pushed(self, name: str, span: Span) -> Fraction:
        value = span.pushed(self._knobs.pushes[name]) if name in self._knobs.pushes else span.value
        self.spans[name] = span._replace(value=value, drawn=span.value)
        return value


def _geometric(share: float, low: float, high: float) -> float:
    return float(low ** (1 - share) * high**share)


def _within(
    bottom: Bound | None, top: Bound | None, first: Fraction, last: Fraction, *, is_given: bool
) -> tuple[Fraction, Fraction]:
    """The range moved against these positive bounds. One that the family gave is kept where it can be."""
    width = min(last / first, Fraction(1000))
    if top is not None:
        last = top.value * (1 - _NEAR_OPEN_END * top.strict)
        first = min(first, last / width) if is_given else rounded(last / width, 2)
    if bottom is not None:
        first = bottom.value * (1 + _NEAR_OPEN_END * bottom.strict)
        if top is None:
            last = max(last, first * width) if is_given else rounded(first * width, 2)
        elif first > last:
            first = last = (bottom.value + top.value) / 2
    return first, last
