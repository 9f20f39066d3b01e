"""Limits of functions along filters, in any carrier that is made of real numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    any_of,
    both,
    certain,
    deny,
    implies,
    likely,
    unknown,
)
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import (
    BOTTOM,
    EXTENDED_REALS,
    TOP,
    Extended,
    ExtendedNumbers,
)
from lemmalab.witnesses.library.carriers.filters import Filter, Function, Path
from lemmalab.witnesses.library.carriers.numbers import RATIONALS
from lemmalab.witnesses.library.limits.following import Measure, Outcome, always, far_values, numbers_along
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.asymptotics.limits import Limit
from lemmalab.witnesses.symbolic.nodes import Node

_NEGLIGIBLE, _SHRINKING, _SETTLED = 1e-9, 0.85, 0.1
"""Far terms suggest the limit 0 if they are negligible, or shrink like a power towards next to nothing."""
_SOME_PATHS = "a limit was taken along some paths only"


def on_all_paths(source: Filter, claim: Callable[[Path], Prop]) -> Prop:
    paths, is_complete = source.paths()
    return both(all_of(map(claim, paths)), is_complete or likely(_SOME_PATHS))


def value_of(limit: Limit) -> Extended:
    if limit.direction:
        return TOP if limit.direction > 0 else BOTTOM
    if limit.value is None:
        raise NoMethod("a limit exists, but its value is out of reach")
    for name in limit.value.free & current().enclosures.keys():
        current().note(current().enclosures[name].origin)
    return Extended(scalars.plain(limit.value))


def as_extended(function: Function, carrier: Carrier) -> Callable[[Any], Extended]:
    return (
        function if isinstance(carrier, ExtendedNumbers) else lambda x: Extended(carrier.number(function(x)))
    )


def _timed(path: Path, value: Callable[[Any], Extended]) -> tuple[Path, Measure]:
    """With numbers that run off to infinity in place of ⊤ and ⊥."""

    def measure(time: Scalar) -> Scalar:
        found = value(path.point(time))
        finite = (
            found.finite if found.is_bottom is False else scalars.choose(found.is_bottom, -time, found.finite)
        )
        return scalars.choose(found.is_top, time, finite)

    return path._replace(point=lambda time: time), measure


def tends_to(value: Callable[[Any], Extended], source: Filter, goal: Extended) -> Prop:
    def agrees(limit: Limit) -> Prop:
        if limit.value is None and not limit.direction:
            return both(goal.is_finite, unknown("a limit exists, but its value is out of reach"))
        return EXTENDED_REALS.equal(value_of(limit), goal)

    def on_path(path: Path) -> Prop:
        path, measure = _timed(path, value)
        question = limits.limit if goal.is_finite is not False else _infinity
        return always(
            numbers_along(path, measure, question), agrees, lambda: _seems_to_tend(path, measure, goal)
        )

    return on_all_paths(source, on_path)


def _infinity(germs: Any, node: Node) -> Limit:
    return Limit(limits.direction(germs, node))


def _seems_to_tend(path: Path, measure: Measure, goal: Extended) -> Prop | None:
    if certain(goal.is_finite):
        gaps = far_values(path, lambda x: scalars.absolute(scalars.subtract(measure(x), goal.finite)))
        is_likely = _seem_to_vanish([high for _, high in gaps])
    else:
        side = 1 if certain(goal.is_top) else -1
        lows = [low for low, _ in far_values(path, lambda x: scalars.multiply(side, measure(x)))]
        rises = [later - earlier for earlier, later in pairwise(lows)]
        is_likely = bool(rises) and all(0 < earlier <= later for earlier, later in pairwise(rises))
    return likely("a limit was estimated from far terms") if is_likely else None


def _seem_to_vanish(sizes: Sequence[float]) -> bool:
    if not sizes or sizes[-1] <= _NEGLIGIBLE:
        return bool(sizes)
    first, second, third = sizes[-3:]
    if not (third < _SHRINKING * second and second < _SHRINKING * first):
        return False
    # Aitken's estimate of where they are heading.
    bend = first - 2 * second + third
    return bend > 0 and abs(third - (second - third) ** 2 / bend) <= _SETTLED * third


def is_bounded(measure: Measure, source: Filter, sides: Sequence[int] = (1, -1)) -> Prop:
    """Eventually, and on these sides."""

    def seems_so(path: Path) -> Prop | None:
        sizes = [max(side * x for side in sides for x in ends) for ends in far_values(path, measure)]
        rises = [max(0.0, later - earlier) for earlier, later in pairwise(sizes)]
        is_likely = all(map(math.isfinite, sizes)) and bool(sizes) and _seem_to_vanish(rises)
        return likely("a bound was estimated from far terms") if is_likely else None

    def on_path(path: Path) -> Prop:
        outcomes = numbers_along(path, measure, limits.direction)
        return always(outcomes, lambda side: side not in sides, lambda: seems_so(path))

    return on_all_paths(source, on_path)


def _outcomes(value: Callable[[Any], Extended], source: Filter, question: Any) -> Iterator[Outcome[Limit]]:
    paths, is_complete = source.paths()
    for path in paths:
        yield from numbers_along(*_timed(path, value), question)
    if not is_complete:
        yield Outcome(True, (), _SOME_PATHS)


def cluster_values(
    value: Callable[[Any], Extended], source: Filter
) -> tuple[list[tuple[Extended, Prop]], str]:
    """The limits of subsequences, each with the condition for it, and why there may be others."""
    outcomes = list(_outcomes(value, source, limits.limit))
    values = [(value_of(limit), outcome.condition) for outcome in outcomes for limit in outcome.answers]
    return values, next((outcome.failure for outcome in outcomes if outcome.failure), "")


def outer_limit(value: Callable[[Any], Extended], source: Filter, side: int) -> Extended:
    """The upper limit in EReal, or for the side −1 the lower one."""
    values, failure = cluster_values(value, source)
    pick, start = (EXTENDED_REALS.maximum, BOTTOM) if side > 0 else (EXTENDED_REALS.minimum, TOP)
    found = reduce(pick, (EXTENDED_REALS.choose(counts, x, start) for x, counts in values), start)

    def is_beyond(other: Extended) -> Prop:
        return EXTENDED_REALS.below(*(found, other)[::side])

    if failure and source.frequently(lambda x: is_beyond(value(x))) is not False:
        raise NoMethod(failure)
    return found


def _components(function: Function, carrier: Carrier) -> list[Callable[[Any], Extended]]:
    if isinstance(carrier, ExtendedNumbers):
        return [function]
    return [
        lambda x, place=place: Extended(carrier.coordinates(function(x))[place])  # type: ignore[misc]
        for place in range(len(carrier.kinds()))
    ]


def approaches(function: Function, source: Filter, carrier: Carrier, point: Any) -> Prop:
    """Whether it tends to the point."""
    pairs = zip(_components(function, carrier), _components(lambda _: point, carrier), strict=True)
    return all_of(tends_to(value, source, goal(None)) for value, goal in pairs)


def has_limit(value: Callable[[Any], Extended], source: Filter, *, may_be_infinite: bool = False) -> Prop:
    outcomes = list(_outcomes(value, source, limits.bare_limit))
    found = [(limit, outcome.condition) for outcome in outcomes for limit in outcome.answers]
    if not may_be_infinite and (runs_off := any_of(c for limit, c in found if limit.direction)) is True:
        return False
    is_single = len(source.paths().paths) == 1 and all(len(outcome.answers) <= 1 for outcome in outcomes)
    values = [] if is_single or len({limit for limit, _ in found}) <= 1 else cluster_values(value, source)[0]
    agree = all_of(
        implies(both(one, other), EXTENDED_REALS.equal(x, y))
        for place, (x, one) in enumerate(values)
        for y, other in values[:place]
    )
    failure = next((outcome.failure for outcome in outcomes if outcome.failure), "")
    rest = not failure or agree is False or _seems_to_settle(value, source, failure)
    return both(may_be_infinite or deny(runs_off), agree, rest)


def _seems_to_settle(value: Callable[[Any], Extended], source: Filter, failure: str) -> Prop:
    paths = source.paths().paths
    spans = far_values(*_timed(paths[0], value)) if len(paths) == 1 else []
    moves = [max(*earlier, *later) - min(*earlier, *later) for earlier, later in pairwise(spans)]
    is_likely = failure == _SOME_PATHS or (len(moves) >= 3 and _seem_to_vanish(moves))
    return likely("convergence was judged by far terms") if is_likely else unknown(failure)


def is_cauchy(function: Function, source: Filter, carrier: Carrier) -> Prop:
    may_be_infinite = isinstance(carrier, ExtendedNumbers)
    return all_of(
        has_limit(v, source, may_be_infinite=may_be_infinite) for v in _components(function, carrier)
    )


def converges(function: Function, source: Filter, carrier: Carrier) -> Prop:
    """A carrier with gaps, such as ℚ or an open interval, must also hold the limit."""
    settles = is_cauchy(function, source, carrier)
    if settles is False or (carrier.underlying() is carrier and not carrier.involves(RATIONALS)):
        return settles
    point = limit_if_any(function, source, carrier)
    if carrier.involves(RATIONALS):
        carrier.key(point)
    return both(settles, carrier.admits(point))


def limit_if_any(function: Function, source: Filter, carrier: Carrier) -> Any:
    """The limit where there is one. Elsewhere it is some value, which means nothing."""

    def limit(value: Callable[[Any], Extended]) -> Extended:
        values, failure = cluster_values(value, source)
        if not values:
            raise NoMethod(failure or "a limit along the trivial filter is not unique")
        return reduce(lambda rest, case: EXTENDED_REALS.choose(case[1], case[0], rest), values, values[0][0])

    parts = [limit(value) for value in _components(function, carrier)]
    return (
        parts[0] if isinstance(carrier, ExtendedNumbers) else carrier.assembled(part.finite for part in parts)
    )
