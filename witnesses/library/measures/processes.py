"""Conditional expectations, and processes along a filtration."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeAlias

from lemmalab.statements.mathlib import processes as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, implies, unknown
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import EXTENDED_NATURALS, TOP, Extended
from lemmalab.witnesses.library.carriers.members import Ends, Members, interval
from lemmalab.witnesses.library.carriers.numbers import NATURALS, PROPOSITIONS, REALS
from lemmalab.witnesses.library.discrete.carriers.adjoined import adjoined
from lemmalab.witnesses.library.measures.algebras import (
    Algebra,
    Ambient,
    Revealed,
    algebras,
    check_discrete,
    joined,
    observed,
)
from lemmalab.witnesses.library.measures.atomic import agree
from lemmalab.witnesses.library.measures.draws import Draws
from lemmalab.witnesses.library.measures.measure import Function, Measure, integrable, integral
from lemmalab.witnesses.library.measures.paths import Path, Paths
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

Filtration: TypeAlias = Callable[[Any], Algebra]
Process: TypeAlias = Callable[[Any], Function]
_INDEFINITE = "a conditional expectation has no definite value on an event of probability 0"


def _is_finite(measure: Measure) -> bool:
    """Only then is it σ-finite on each σ-algebra that can be written here."""
    if certain(measure.total().is_finite):
        return True
    measure.atoms()
    return False


@meaning(notions.conditional_expectation)
def conditional_mean(algebra: Algebra, measure: Measure, function: Function, *, B: Carrier) -> Function:
    if not (_is_finite(measure) and certain(integrable(measure, function, B))):
        current().junk("the conditional expectation of a function that is not integrable = 0")
        zero = B.numeral(0)
        return lambda _: zero
    if isinstance(measure, Draws) and isinstance(algebra, Revealed):
        return remembering(partial(_given_draws, algebra, measure, function, B))
    if algebra.makes_measurable(function, B) is True:
        return function
    check_discrete(measure)

    def on_cell(point: Any) -> Any:
        part = measure.restricted(algebra.cell(point))
        if (total := part.total().real) == 0:
            raise NoMethod(_INDEFINITE)
        sums = B.coordinates(integral(part, function, B))
        return B.assembled(iter([scalars.divide(value, total) for value in sums]))

    return remembering(on_cell)


def _given_draws(algebra: Revealed, measure: Draws, function: Function, values: Carrier, outcome: Any) -> Any:
    if not ((isinstance(outcome, Path) and outcome.law == measure.rows) or measure.has_full_support()):
        raise NoMethod(_INDEFINITE)
    return integral(measure.given((algebra.knows, outcome)), function, values)


@meaning(notions.conditional_variance)
def _conditional_variance(algebra: Algebra, function: Function, measure: Measure) -> Function:
    mean = conditional_mean(algebra, measure, function, B=REALS)
    return conditional_mean(
        algebra, measure, lambda x: scalars.power(scalars.subtract(function(x), mean(x)), 2), B=REALS
    )


class Filtrations(Carrier):
    def __init__(self, times: Carrier, points: Carrier) -> None:
        self.times, self.points, self.name = times, points, f"Filtration ({times.name}) ({points.name})"

    def at_most(self, first: Filtration, second: Filtration) -> Prop:
        return for_all(self.times, lambda i: algebras(self.points).at_most(first(i), second(i)))

    def equal(self, first: Filtration, second: Filtration) -> Prop:
        return first is second or both(self.at_most(first, second), self.at_most(second, first))


class Unfolding:
    """The filtration that at time t has seen, in each of the first `rows`, the draws before t + `ahead`."""

    def __init__(self, carrier: Filtrations, rows: int, ahead: int) -> None:
        assert isinstance(carrier.points, Paths)
        self.times, self.points, self.rows, self.ahead = carrier.times, carrier.points, rows, ahead

    def __call__(self, time: Any) -> Revealed:
        end = scalars.add(scalars.operation("floor", self.times.number(time)), self.ahead)
        return Revealed(self.points, (), dict.fromkeys(range(self.rows), end))


filtrations = lru_cache(maxsize=64)(Filtrations)
meaning(notions.Filtration)(lambda times, points: filtrations(times, points))
meaning(notions.filtration_of)(lambda algebras: algebras)
meaning(notions.trimmed)(lambda _, mu: mu)
meaning(notions.SigmaFiniteIn)(lambda _, mu: _is_finite(mu))
meaning(notions.at_time)(lambda filtration, time: filtration(time))
meaning(notions.SigmaFiniteFiltration)(lambda mu, _, *, C: C.size == 0 or _is_finite(mu))


@meaning(notions.natural_filtration)
def _natural(process: Process, *, A: Carrier, B: Carrier, C: Carrier) -> Filtration:
    def shown(time: Any) -> Algebra:
        return observed(A, process(time), Ambient(B))

    if isinstance(A, Paths) and C is NATURALS and (row := _row_shown(shown)) is not None:
        return lambda time: Revealed(A, (), {row: scalars.add(time, 1)})
    return remembering(lambda time: joined(A, map(shown, interval(C, Ends(None, time)).values())))


def _row_shown(shown: Filtration) -> int | None:
    """The row whose draw at each time is just what the process shows then."""
    start, rows = current().horizon, set[int]()
    for time in (*range(start), scalars.add(current().fresh("nat"), start)):
        try:
            seen = shown(time)
        except NeedsValue:
            return None
        if not isinstance(seen, Revealed) or [at for _, at in seen.draws] != [time]:
            return None
        rows.add(seen.draws[0][0])
    return rows.pop() if len(rows) == 1 else None


@meaning(notions.Adapted, notions.StronglyAdapted)
def _is_adapted(filtration: Filtration, process: Process, *, B: Carrier, C: Carrier) -> Prop:
    return for_all(C, lambda time: filtration(time).makes_measurable(process(time), B))


@meaning(notions.IsPredictable)
def _is_predictable(filtration: Filtration, process: Process, *, B: Carrier) -> Prop:
    later = _is_adapted(filtration, lambda time: process(scalars.add(time, 1)), B=B, C=NATURALS)
    return both(filtration(0).makes_measurable(process(0), B), later)


def _is_martingale(
    process: Process, filtration: Filtration, measure: Measure, *, B: Carrier, C: Carrier, drift: int
) -> Prop:
    """On ℕ and under a finite measure, single steps imply all others."""

    def keeps(first: Any, second: Any) -> Prop:
        now, later = process(first), conditional_mean(filtration(first), measure, process(second), B=B)
        if drift:
            low, high = (now, later)[::drift]
            return measure.almost_everywhere(lambda x: B.at_most(low(x), high(x)))
        return measure.almost_everywhere(
            lambda x: all_of(map(agree, B.coordinates(now(x)), B.coordinates(later(x))))
        )

    def from_time(time: Any) -> Prop:
        is_fit = both(
            filtration(time).makes_measurable(process(time), B), integrable(measure, process(time), B)
        )
        if is_fit is False or (C is NATURALS and _is_finite(measure)):
            return is_fit is not False and both(is_fit, keeps(time, scalars.add(time, 1)))
        return both(is_fit, for_all(C, lambda later: implies(C.at_most(time, later), keeps(time, later))))

    def as_far_as_known(time: Any) -> Prop:
        try:
            return from_time(time)
        except NoMethod as error:
            return unknown(str(error))

    return for_all(C, as_far_as_known)


for _notion, _drift in ((notions.Martingale, 0), (notions.Submartingale, 1), (notions.Supermartingale, -1)):
    meaning(_notion)(partial(_is_martingale, drift=_drift))


@meaning(notions.predictable_part)
def _predictable_part(process: Process, filtration: Filtration, measure: Measure, *, B: Carrier) -> Process:
    def step(time: int) -> Function:
        now, later = process(time), process(time + 1)
        return conditional_mean(filtration(time), measure, lambda x: B.subtract(later(x), now(x)), B=B)

    steps = remembering(step)
    return lambda time: lambda x: B.total(steps(earlier)(x) for earlier in range(scalars.whole(time)))


@meaning(notions.martingale_part)
def _martingale_part(process: Process, filtration: Filtration, measure: Measure, *, B: Carrier) -> Process:
    trend = _predictable_part(process, filtration, measure, B=B)
    return lambda time: lambda x: B.subtract(process(time)(x), trend(time)(x))


@meaning(notions.IsStoppingTime)
def _is_stopping_time(filtration: Filtration, stop: Callable[[Any], Extended], *, C: Carrier) -> Prop:
    def has_stopped(time: Any) -> Function:
        return lambda x: adjoined(C, is_top=True).at_most(stop(x), Extended(time))

    return _is_adapted(filtration, has_stopped, B=PROPOSITIONS, C=C)


def _finite(time: Extended) -> Any:
    if not certain(time.is_finite):
        raise NoMethod("a process has no definite value at the time ⊤")
    return time.finite


class _Stopped(Algebra):
    """What is known when a stopping time comes."""

    def __init__(self, filtration: Filtration, stop: Callable[[Any], Extended], *, A: Carrier) -> None:
        super().__init__(A)
        self.filtration, self.stop = filtration, stop

    def same(self, first: Any, second: Any) -> Prop:
        return self.filtration(_finite(self.stop(first))).same(first, second)


meaning(notions.stopped_algebra)(_Stopped)


@meaning(notions.stopped_value)
def _stopped_value(process: Process, stop: Callable[[Any], Extended]) -> Function:
    """At ⊤ Mathlib takes some time that it does not name."""
    return remembering(lambda x: process(_finite(stop(x)))(x))


@meaning(notions.stopped_process)
def _stopped_process(process: Process, stop: Callable[[Any], Extended], *, C: Carrier) -> Process:
    def at(time: Any) -> Function:
        return lambda x: process(time if certain(stop(x).is_top) else C.minimum(time, stop(x).finite))(x)

    return remembering(at)


def _first_hit(hits: Callable[[int], Prop], times: range, otherwise: Callable[[], Extended]) -> Extended:
    if not times:
        return otherwise()
    current().spend()
    if (is_hit := hits(times[0])) is True:
        return Extended(times[0])
    return EXTENDED_NATURALS.choose(is_hit, Extended(times[0]), _first_hit(hits, times[1:], otherwise))


@meaning(notions.hitting_between)
def _hitting_between(process: Process, target: Members, first: Scalar, last: Scalar) -> Function:
    times = range(scalars.whole(first), scalars.whole(last))
    return remembering(
        lambda x: _first_hit(lambda t: target(process(t)(x)), times, lambda: Extended(last)).finite
    )


@meaning(notions.hitting_after)
def _hitting_after(process: Process, target: Members, first: Scalar) -> Function:
    start = max(scalars.whole(first), current().horizon)

    def never(x: Any) -> Extended:
        step = current().fresh("nat")
        try:
            later = target(process(scalars.add(step, start))(x))
        except NeedsValue as need:
            if step.name not in need.names:
                raise
            later = step
        if isinstance(later, Node) and step.name in later.free:
            raise NoMethod("cannot tell whether a process ever reaches a set")
        return TOP

    times = range(scalars.whole(first), start + 1)
    return remembering(lambda x: _first_hit(lambda t: target(process(t)(x)), times, lambda: never(x)))
