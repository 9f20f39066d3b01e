"""How a family draws an instance: through named knobs, which the search then turns.

Each knob has a position in [0, 1], and the same positions give the same instance. The search
picks them at random, nudges them towards a worse ratio, simplifies them once it has a
counterexample, and pushes every number and size past its range, towards both ends of what is allowed.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import Term, Var
from lemmalab.witnesses.domains.bounds import Bound, admissible_range
from lemmalab.witnesses.domains.instances import AlreadyRead, dimension_of, plain, read_instance
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible

_T = TypeVar("_T")
_AT_EACH_END = 0.12
_WITHOUT_SIGN = 0.3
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


class Span(NamedTuple):
    """Where the size of a knob stands, and the ends between which it can be pushed."""

    value: Fraction
    bottom: Fraction = Fraction(0)
    top: Fraction | float = math.inf
    is_whole: bool = False

    def pushed(self, decades: float) -> Fraction:
        factor = rounded(10 ** abs(decades))
        end = self.top if decades > 0 else self.bottom
        return end + (self.value - end) / factor if isinstance(end, Fraction) else self.value * factor


class Draw:
    """One instance in the making. A knob's `towards` says how far it is worth pushing."""

    def __init__(
        self,
        subject: Subject,
        obligations: Sequence[Obligation],
        knobs: Knobs,
        pick: Callable[[], float] | None = None,
    ) -> None:
        self._subject, self._obligations, self._knobs = subject, obligations, knobs
        self._pick = pick or random.Random(0).random
        self.positions: dict[str, float] = {}
        self.rays: dict[str, tuple[float, Sequence[float]]] = {}
        self.spans: dict[str, Span] = {}
        self.chosen: set[tuple[str, int]] = set()
        """The options that were taken, which tell one kind of instance from another."""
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
        """Whether the statement has this hypothesis. Where it has not, the family should go beyond it."""
        return any(hypothesis.name == name for o in self._obligations for hypothesis in o.hypotheses)

    def value(self, term: Term) -> Any:
        """A term's value on the keys given so far."""
        return self._scope().value(term)

    def choice(self, name: str, options: Sequence[_T]) -> _T:
        """List the simplest option first."""
        place = min(int(self._position(name) * len(options)), len(options) - 1)
        self.chosen.add(
            (name, next(at for at in range(place + 1) if str(options[at]) == str(options[place])))
        )
        return options[place]

    def chance(self, name: str, probability: float) -> bool:
        happens = self._position(name) > 1 - probability
        self.chosen.add((name, happens))
        return happens

    def uniform(self, name: str, low: float | Fraction, high: float | Fraction) -> Fraction:
        """Both ends are hit on purpose."""
        low, high = Fraction(str(low)), Fraction(str(high))
        return low + (high - low) * Fraction(
            round(self._share(name) * 10**self._knobs.digits), 10**self._knobs.digits
        )

    def scale(self, name: str, low: float, high: float, towards: Sequence[float] = ()) -> Fraction:
        """Positive, and uniform in its logarithm."""
        value = rounded(self._geometric(name, low, high), self._knobs.digits)
        return self._pushed(name, Span(value), towards)

    def signed(self, name: str, low: float, high: float, towards: Sequence[float] = ()) -> Fraction:
        """A `scale` of either sign."""
        return self.scale(name, low, high, towards) * self.choice(f"sign of {name}", (1, -1))

    def count(self, name: str, low: int, high: int, towards: Sequence[float] = ()) -> int:
        """A whole number, with small ones as likely as large ones."""
        shift = 1 - low
        drawn = round(self._geometric(name, 1, high + shift)) - shift
        # A push multiplies it, which would leave 0 where it is.
        value = round(
            self._pushed(name, Span(Fraction(max(drawn, 1)), Fraction(max(low, 1)), is_whole=True), towards)
        )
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

    def admissible(self, variable: Var, low: float, high: float, towards: Sequence[float] = ()) -> Fraction:
        """Give the variable a value that the hypotheses allow, in view of the keys given so far.

        Their bounds are reached. `low` and `high`, both positive, stand in where there is no bound
        or the bound is 0. A variable whose sign no hypothesis fixes is sometimes 0 or negative.
        """
        bottom, top = self.limits(variable, low, high)
        if self._goes_negative(variable, bottom, top):
            mirrored = [None if end is None else end._replace(value=-end.value) for end in (top, bottom)]
            value = -self._magnitude(variable, mirrored[0], mirrored[1], low, high, towards)
        else:
            value = self._magnitude(variable, bottom, top, low, high, towards)
        self.give(**{variable.name: value})
        return value

    def _goes_negative(self, variable: Var, bottom: Bound | None, top: Bound | None) -> bool:
        if variable.sort not in (REAL, INT) or (bottom is not None and bottom.value >= 0):
            return False
        return (top is not None and top.value <= 0) or self.chance(f"negative {variable.name}", _WITHOUT_SIGN)

    def _magnitude(
        self,
        variable: Var,
        bottom: Bound | None,
        top: Bound | None,
        low: float,
        high: float,
        towards: Sequence[float],
    ) -> Fraction:
        first, last = Fraction(str(low)), Fraction(str(high))
        span = min(last / first, Fraction(1000))
        if top is not None and top.value > 0:
            last = top.value * (1 - _NEAR_OPEN_END * top.strict)
            first = min(first, last / span)
        if bottom is not None and bottom.value > 0:
            first = bottom.value * (1 + _NEAR_OPEN_END * bottom.strict)
            last = max(last, first * span) if top is None else last
            if first > last and top is not None:
                first = last = (bottom.value + top.value) / 2
        value = rounded(self._geometric(variable.name, float(first), float(last)), self._knobs.digits)
        value = {0.0: first, 1.0: last}.get(self._share(variable.name), min(max(value, first), last))
        floor = Fraction(0) if bottom is None else max(bottom.value, Fraction(0))
        ceiling = top.value if top is not None and top.value > 0 else math.inf
        value = self._pushed(variable.name, Span(value, floor, ceiling, variable.sort in (NAT, INT)), towards)
        allows_zero = bottom is None or bottom.value < 0 or (bottom.value == 0 and not bottom.strict)
        is_zero = allows_zero and self.chance(f"zero {variable.name}", _AT_EACH_END / 2)
        if is_zero and variable.name not in self._knobs.pushes:
            return Fraction(0)
        if variable.sort in (NAT, INT):
            return Fraction(
                math.ceil(value) if top is None or math.ceil(value) <= last else math.floor(value)
            )
        return value

    def _scope(self) -> InstanceScope:
        values = read_instance(self.instance, self._subject.readers, self._already_read)
        variables = [variable for o in self._obligations for variable in o.variables]
        hypotheses = [hypothesis for o in self._obligations for hypothesis in o.hypotheses]
        existentials = [e.variable.name for o in self._obligations for e in o.existentials]
        return InstanceScope(
            self._subject.witness, Effort(SEARCH), values, variables, hypotheses, existentials, existentials
        )

    def _position(self, name: str) -> float:
        if name not in self.positions:
            self.positions[name] = (
                self._knobs.positions[name] if name in self._knobs.positions else self._pick()
            )
        return self.positions[name]

    def _share(self, name: str) -> float:
        return min(1.0, max(0.0, (self._position(name) - _AT_EACH_END) / (1 - 2 * _AT_EACH_END)))

    def _geometric(self, name: str, low: float, high: float) -> float:
        share = self._share(name)
        return float(low ** (1 - share) * high**share)

    def _pushed(self, name: str, span: Span, towards: Sequence[float]) -> Fraction:
        value = span.pushed(self._knobs.pushes[name]) if name in self._knobs.pushes else span.value
        self.spans[name] = span._replace(value=value)
        if towards:
            self.rays[name] = float(value), towards
        return value
