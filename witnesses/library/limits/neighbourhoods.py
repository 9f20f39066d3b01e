"""The filters at infinity and at a point, and products of filters."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import Any

from lemmalab.statements.mathlib import filters as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    both,
    certain,
    implies,
    leaning,
    node_of_prop,
)
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import BOTTOM, TOP, Extended, ExtendedNumbers
from lemmalab.witnesses.library.carriers.filters import (
    Filter,
    Function,
    Path,
    Paths,
    Predicate,
    Principal,
    filters,
)
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import (
    NATURALS,
    NONNEGATIVE_REALS,
    RATIONALS,
    Indices,
    Numbers,
)
from lemmalab.witnesses.library.carriers.products import Pairs, Subtype, pairs
from lemmalab.witnesses.library.discrete.carriers.spaces import FiniteSpace, around, is_alexandrov
from lemmalab.witnesses.library.limits.convergence import approaches, on_all_paths, tends_to
from lemmalab.witnesses.library.limits.following import always, first_regular_index, followed
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.asymptotics import limits

_LATE_STARTS = (0, 40)
_MAX_DIRECTIONS = 12
_PACES = ((1, 1), (2, 1), (1, 2), (0, 1), (1, 0))
"""How fast each of two times runs, where 0 stands for squaring."""


class ByPaths(Filter):
    def eventually(self, predicate: Predicate) -> Prop:
        return on_all_paths(self, lambda path: _eventually_on(path, predicate))


def _eventually_on(path: Path, predicate: Predicate) -> Prop:
    def holds(time: Scalar) -> Prop:
        inside = path.inside(time)
        return inside is False or implies(inside, predicate(path.point(time)))

    def holds_after(start: int, delay: Scalar) -> Prop:
        return holds(scalars.add(delay, start))

    def from_some_start() -> Prop | None:
        """Induction and real algebra reach some claims that have no expansion."""
        delays = NATURALS if path.kind == "nat" else NONNEGATIVE_REALS
        for start in _LATE_STARTS:
            found = for_all(delays, partial(holds_after, first_regular_index() + start))
            if leaning(found):
                return found
        return None

    if path.kind is None:
        return holds(0)
    outcomes = followed(
        path._replace(point=lambda t: t, inside=lambda _: True),
        lambda t: node_of_prop(holds(t)),
        limits.truth,
    )
    return always(outcomes, bool, from_some_start)


def _real_times(points: Carrier) -> None:
    if points.involves(RATIONALS):
        raise NoMethod("no limit can be taken through the rationals")


class Infinity(ByPaths):
    """Of the numbers, on one side or on both."""

    def __init__(self, points: Numbers, *sides: int) -> None:
        super().__init__(points)
        self.sides = sides

    def paths(self) -> Paths:
        _real_times(self.points)
        kind = "nat" if self.points.is_whole else "real"
        return Paths([Path(kind, (lambda t: t) if side > 0 else scalars.negate) for side in self.sides])  # type: ignore[arg-type]

    def attracts(self, function: Function, source: Filter) -> Prop:
        if (members := source.members()) is not None:
            return members.every(lambda _: False)
        if len(self.sides) > 1:
            return tends_to(lambda x: Extended(scalars.absolute(function(x))), source, TOP)
        return tends_to(lambda x: Extended(function(x)), source, TOP if self.sides[0] > 0 else BOTTOM)


def _directions(count: int) -> Iterator[tuple[int, ...]]:
    """The axes, and then diagonals."""
    for place, side in product(range(count), (1, -1)):
        yield tuple(side * (other == place) for other in range(count))
    yield from (way for way in product((1, -1), repeat=min(count, 4)) if count in (2, 3, 4))


def _rays(points: Carrier, centre: Any, reach: Function) -> Paths:
    """Complete on a line. In a plane there are also the two parabolas that touch the axes."""
    _real_times(points)
    kinds, origin = points.kinds(), points.coordinates(centre)
    if set(kinds) - {"real"}:
        raise points.lacks("a path")

    def path(offsets: Function) -> Path:
        def point(time: Scalar) -> Any:
            return points.assembled(map(scalars.add, origin, offsets(reach(time))))

        return Path("real", point, lambda time: points.admits(point(time)))

    ways = islice(_directions(len(kinds)), _MAX_DIRECTIONS)
    found = [path(lambda r, way=way: [scalars.multiply(k, r) for k in way]) for way in ways]  # type: ignore[misc]
    if len(kinds) == 2:
        found += [path(lambda r: [r, scalars.power(r, 2)]), path(lambda r: [scalars.power(r, 2), r])]
    return Paths(found, len(kinds) <= 1)


class Remote(ByPaths):
    """Away from every bounded set of a space of finite dimension."""

    def paths(self) -> Paths:
        return _rays(self.points, self.points.numeral(0), lambda time: time)

    def attracts(self, function: Function, source: Filter) -> Prop:
        def size(x: Any) -> Extended:
            return Extended(scalars.total(map(scalars.absolute, self.points.coordinates(function(x)))))

        return tends_to(size, source, TOP)


class Near(ByPaths):
    def __init__(self, points: Carrier, centre: Any) -> None:
        super().__init__(points)
        self.centre = centre

    def paths(self) -> Paths:
        points, resting = self.points, Path(None, lambda _: self.centre)
        if not isinstance(points, ExtendedNumbers):
            rays = _rays(points, self.centre, lambda time: scalars.divide(1, time))
            return rays._replace(paths=[resting, *rays.paths])
        if certain(self.centre.is_finite):
            finite = near(self.centre.finite, points.finite).paths().paths
        else:
            finite = Infinity(points.finite, 1 if certain(self.centre.is_top) else -1).paths().paths
        return Paths([resting, *(p._replace(point=lambda t, p=p: Extended(p.point(t))) for p in finite)])  # type: ignore[misc]

    def attracts(self, function: Function, source: Filter) -> Prop:
        points = self.points
        if (members := source.members()) is not None:
            return members.every(lambda x: points.equal(function(x), self.centre))
        if type(points) is Functions and points.source.elements() is None:
            target = points.target
            return for_all(
                points.source,
                lambda i: near(self.centre(i), target).attracts(lambda x: function(x)(i), source),
            )
        return approaches(function, source, points, self.centre)


def near(point: Any, points: Carrier) -> Filter:
    if is_alexandrov(points):
        return Principal(Members.of(points, around(points, point)))
    if points.involves(FiniteSpace):
        raise points.lacks("a neighbourhood")
    return Near(points, point)


class Product(ByPaths):
    """Its paths pair those of the factors, at a few relative speeds."""

    def __init__(self, first: Filter, second: Filter) -> None:
        super().__init__(pairs(first.points, second.points))
        self.factors = first, second

    def paths(self) -> Paths:
        first, second = (factor.paths() for factor in self.factors)
        couples = list(product(first.paths, second.paths))
        is_complete = (
            first.is_complete and second.is_complete and not any(a.kind and b.kind for a, b in couples)
        )
        return Paths([path for couple in couples for path in _paired(*couple)], is_complete)

    def attracts(self, function: Function, source: Filter) -> Prop:
        return all_of(
            factor.attracts(lambda x, place=place: function(x)[place], source)  # type: ignore[misc]
            for place, factor in enumerate(self.factors)
        )


def _paired(first: Path, second: Path) -> Iterator[Path]:
    def sped(time: Scalar, pace: int | Fraction) -> Scalar:
        return scalars.multiply(pace, time) if pace else scalars.power(time, 2)

    def path(one: int, other: int) -> Path:
        return Path(
            "nat" if "nat" in (first.kind, second.kind) else first.kind or second.kind,
            lambda t: (first.point(sped(t, one)), second.point(sped(t, other))),
            lambda t: both(first.inside(sped(t, one)), second.inside(sped(t, other))),
        )

    return (path(*paces) for paces in (_PACES if first.kind and second.kind else _PACES[:1]))


@meaning(notions.product_filter)
def product_of(first: Filter, second: Filter) -> Filter:
    one, other = first.members(), second.members()
    if one is None or other is None:
        return Product(first, second)
    return Principal(Members(pairs(first.points, second.points), lambda x: both(one(x[0]), other(x[1]))))


def at_end(points: Carrier, side: int) -> Filter:
    """`atTop`, or for the side −1 `atBot`."""
    if isinstance(points, Pairs):
        return product_of(*(at_end(part, side) for part in points.parts))
    if isinstance(points, Numbers) and (side > 0 or points.lowest is None):
        return Infinity(points, side)
    if points.size == 0:
        return filters(points).top()
    return Principal(Members.of(points, [points.top() if side > 0 else points.bottom()]))


@meaning(notions.cocompact, notions.cobounded)
def _far_away(points: Carrier) -> Filter:
    if isinstance(points, Numbers) and points is not RATIONALS:
        return Infinity(points, *((1, -1) if points.lowest is None else (1,)))
    if isinstance(points, Indices):
        return filters(points).bottom()
    if points.involves(Subtype) or points.involves(RATIONALS):
        raise points.lacks("the filter of what is far away")
    return Remote(points)


@meaning(notions.cofinite)
def cofinite(points: Carrier) -> Filter:
    if points.elements() is not None:
        return filters(points).bottom()
    if not (isinstance(points, Numbers) and points.is_whole):
        raise points.lacks("the cofinite filter")
    return _far_away(points)


meaning(notions.atTop)(lambda points: at_end(points, 1))
meaning(notions.atBot)(lambda points: at_end(points, -1))
meaning(notions.nhds)(lambda point, *, A: near(point, A))
meaning(notions.nhdsWithin)(
    lambda point, members, *, A: filters(A).minimum(near(point, A), Principal(members))
)
