"""Filters. Each kind of filter is a subclass that knows what holds eventually along it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from lemmalab.statements.mathlib import filters as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, implies
from lemmalab.witnesses.library.carriers.members import Members, sets
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Kind

Function: TypeAlias = Callable[[Any], Any]
Predicate: TypeAlias = Callable[[Any], Prop]


class Path(NamedTuple):
    """Points at a real or whole time that tends to ∞, while they are `inside`. With no `kind` it rests."""

    kind: Kind | None
    point: Function
    inside: Predicate = lambda _: True
    """Of the time."""


class Paths(NamedTuple):
    """Each path runs along the filter. If they are complete, the filter is no more than their union."""

    paths: Sequence[Path]
    is_complete: bool = True


class Filter:
    def __init__(self, points: Carrier) -> None:
        self.points = points

    def eventually(self, predicate: Predicate) -> Prop:
        raise NotImplementedError

    def frequently(self, predicate: Predicate) -> Prop:
        return deny(self.eventually(lambda x: deny(predicate(x))))

    def paths(self) -> Paths:
        raise NoMethod(f"no limit can be taken along this filter on {self.points.name}")

    def attracts(self, function: Function, source: Filter) -> Prop:
        """Whether the function tends to this filter along the source."""
        raise NoMethod(f"cannot tell what tends to this filter on {self.points.name}")

    def members(self) -> Members | None:
        """The set, if it is a principal filter."""
        return None


class Principal(Filter):
    def __init__(self, members: Members) -> None:
        super().__init__(members.carrier)
        self._members = members

    def members(self) -> Members:
        return self._members

    def eventually(self, predicate: Predicate) -> Prop:
        return self._members.every(predicate)

    def paths(self) -> Paths:
        return Paths([_resting(*entry) for entry in self._members.listed()])

    def attracts(self, function: Function, source: Filter) -> Prop:
        return source.eventually(lambda x: self._members(function(x)))


def _resting(point: Any, counts: Prop) -> Path:
    return Path(None, lambda _: point, lambda _: counts)


class Join(Filter):
    def __init__(self, *parts: Filter) -> None:
        super().__init__(parts[0].points)
        self.parts = parts

    def eventually(self, predicate: Predicate) -> Prop:
        return all_of(part.eventually(predicate) for part in self.parts)

    def paths(self) -> Paths:
        found = [part.paths() for part in self.parts]
        return Paths([path for some in found for path in some.paths], all(some.is_complete for some in found))


class Meet(Filter):
    """As a source, its second part must be principal."""

    def __init__(self, first: Filter, second: Filter) -> None:
        super().__init__(first.points)
        self.first, self.second = (second, first) if second.members() is None else (first, second)

    def _inside(self) -> Members:
        members = self.second.members()
        if members is None:
            raise NoMethod("nothing can be followed along the meet of two filters")
        return members

    def eventually(self, predicate: Predicate) -> Prop:
        inside = self._inside()
        return self.first.eventually(lambda x: inside(x) is False or implies(inside(x), predicate(x)))

    def paths(self) -> Paths:
        inside, found = self._inside(), self.first.paths()

        def narrowed(path: Path) -> Path:
            return path._replace(inside=lambda time: both(path.inside(time), inside(path.point(time))))

        return found._replace(paths=list(map(narrowed, found.paths)))

    def attracts(self, function: Function, source: Filter) -> Prop:
        return all_of(part.attracts(function, source) for part in (self.first, self.second))


class Image(Filter):
    def __init__(self, function: Function, source: Filter, points: Carrier) -> None:
        super().__init__(points)
        self.function, self.source = function, source

    def eventually(self, predicate: Predicate) -> Prop:
        return self.source.eventually(lambda x: predicate(self.function(x)))

    def paths(self) -> Paths:
        def moved(path: Path) -> Path:
            return path._replace(point=lambda time: self.function(path.point(time)))

        found = self.source.paths()
        return found._replace(paths=list(map(moved, found.paths)))


class Preimage(Filter):
    def __init__(self, function: Function, target: Filter, points: Carrier) -> None:
        super().__init__(points)
        self.function, self.target = function, target

    def eventually(self, predicate: Predicate) -> Prop:
        raise NoMethod("nothing can be followed along the preimage of this filter")

    def attracts(self, function: Function, source: Filter) -> Prop:
        return self.target.attracts(lambda x: self.function(function(x)), source)


class Filters(Carrier):
    """The finer filter is the smaller."""

    def __init__(self, points: Carrier) -> None:
        self.points, self.name = points, f"Filter ({points.name})"

    def members(self, value: Filter) -> Members:
        return Members(sets(self.points, is_finite=False), value.eventually)

    def at_most(self, first: Filter, second: Filter) -> Prop:
        return first is second or second.attracts(lambda x: x, first)

    def equal(self, first: Filter, second: Filter) -> Prop:
        return all_of(self.at_most(*pair) for pair in ((first, second), (second, first)))

    def maximum(self, first: Filter, second: Filter) -> Filter:
        one, other = first.members(), second.members()
        if one is None or other is None:
            return Join(first, second)
        return Principal(sets(self.points, is_finite=False).maximum(one, other))

    def minimum(self, first: Filter, second: Filter) -> Filter:
        one, other = first.members(), second.members()
        if one is None or other is None:
            return Meet(first, second)
        return Principal(sets(self.points, is_finite=False).minimum(one, other))

    def top(self) -> Filter:
        return Principal(sets(self.points, is_finite=False).top())

    def bottom(self) -> Filter:
        return Principal(Members.of(self.points, ()))


filters = lru_cache(maxsize=64)(Filters)
meaning(notions.Filter)(lambda points: filters(points))
meaning(notions.Eventually)(lambda predicate, along: along.eventually(predicate))
meaning(notions.Frequently)(lambda predicate, along: along.frequently(predicate))
meaning(notions.EventuallyEq)(lambda along, f, g, *, B: along.eventually(lambda x: B.equal(f(x), g(x))))
meaning(notions.EventuallyLE)(lambda along, f, g, *, B: along.eventually(lambda x: B.at_most(f(x), g(x))))
meaning(notions.principal)(lambda members: Principal(members))
meaning(notions.pure)(lambda point, *, A: Principal(Members.of(A, [point])))


@meaning(notions.image_filter)
def _image(function: Function, source: Filter, *, B: Carrier) -> Filter:
    members = source.members()
    if members is None:
        return Image(function, source, B)
    return Principal(sets(B, is_finite=False).image(function, members))


@meaning(notions.preimage_filter)
def _preimage(function: Function, target: Filter, *, A: Carrier) -> Filter:
    members = target.members()
    return (
        Preimage(function, target, A)
        if members is None
        else Principal(Members(A, lambda x: members(function(x))))
    )
