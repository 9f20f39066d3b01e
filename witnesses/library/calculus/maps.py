"""A function between real spaces as formulas in the coordinates of its argument."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop, all_of, leaning, node_of_prop
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.calculus.analysis.curves import Curve
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    Names,
    at,
    by_variable,
    holds_at,
    out_of_reach,
)
from lemmalab.witnesses.library.calculus.analysis.smoothness import order_of, slope
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import NONNEGATIVE_REALS, REALS, Blocks, Numbers
from lemmalab.witnesses.library.carriers.products import Pairs
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.maps import LinearMaps, is_euclidean
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import TRUE, Node, constant

Point = dict[Node, Node]


def is_real_space(carrier: Carrier) -> bool:
    """Whether its coordinates make it ℝᵈ, with the same sums and the same open sets."""
    if isinstance(carrier, Pairs):
        return all(map(is_real_space, carrier.parts))
    if isinstance(carrier, LinearMaps):
        return carrier.field is REALS and is_real_space(carrier.source) and is_real_space(carrier.target)
    if isinstance(carrier, Functions):
        is_listed = not isinstance(carrier.source, Blocks) and carrier.source.elements() is not None
        return is_listed and is_real_space(carrier.target)
    return carrier in (REALS, COMPLEXES)


def is_line(carrier: Carrier) -> bool:
    return carrier is REALS or carrier is NONNEGATIVE_REALS


def has_formulas(source: Carrier, target: Carrier) -> bool:
    return (is_line(source) or is_real_space(source)) and (
        isinstance(target, Numbers) or is_real_space(target)
    )


def is_round(carrier: Carrier) -> bool:
    """Of a real space: whether the distance is the root of the sum of the squares of the coordinates."""
    return is_euclidean(carrier) or len(carrier.kinds()) <= 1


def require_real(field: Carrier) -> None:
    if field is not REALS:
        raise field.lacks("differentiation")


@dataclass(frozen=True)
class Map:
    source: Carrier
    variables: tuple[Node, ...]
    entries: tuple[Node, ...]
    domain: Node = TRUE
    """The condition on the variables within which every question is asked."""

    @cached_property
    def names(self) -> Names:
        return frozenset(x.name for x in self.variables)

    @cached_property
    def order(self) -> float:
        return min((order_of(entry, self.names) for entry in self.entries), default=float("inf"))

    def point(self, value: Any) -> Point:
        return dict(zip(self.variables, map(constant, self.source.coordinates(value)), strict=True))

    def has(self, point: Point) -> Prop:
        return holds_at(self.domain, point)

    def with_entries(self, *entries: Node) -> Map:
        return replace(self, entries=entries)

    @cached_property
    def curves(self) -> list[Curve] | None:
        """If each entry is a sum of functions of one variable each: those, up to constants."""
        if len(self.variables) != 1 and self.domain is not TRUE:
            return None
        found = []
        for entry in self.entries:
            if (parts := by_variable(entry, self.variables)) is None:
                return None
            found += [Curve(part, x, self.domain) for x, part in parts.items()]
        return found

    @cached_property
    def intervals(self) -> list[Curve] | None:
        """The `curves`, if the domain is an interval or everything."""
        return None if self.curves is None or any(c.span is None for c in self.curves) else self.curves

    def jacobian(self) -> list[list[Node]]:
        return [[slope(entry, x) for x in self.variables] for entry in self.entries]

    def hessian(self) -> list[list[Node]]:
        """Of its only entry."""
        return self.with_entries(*self.jacobian()[0]).jacobian()

    def lines_through(self, point: Point) -> Iterator[tuple[Sequence[int], list[Curve]]]:
        """Along the axes and the diagonals, with the point at 0."""
        places, t = range(len(self.variables)), current().fresh()
        directions = [[int(k == i) for k in places] for i in places]
        directions += [
            [(k == i) + sign * (k == j) for k in places]
            for i, j in combinations(places, 2)
            for sign in (1, -1)
        ]
        for direction in directions:
            moved = {x: point[x] + step * t for x, step in zip(self.variables, direction, strict=True)}
            yield direction, [Curve(at(entry, moved), t, at(self.domain, moved)) for entry in self.entries]

    def every_curve(self, holds: Callable[[Curve], Prop]) -> Prop:
        return all_of(map(holds, self.curves or ()))


def map_of(function: Function, source: Carrier, target: Carrier, within: Members | None = None) -> Map:
    if not has_formulas(source, target):
        raise source.lacks(f"calculus with values in {target.name}")
    memory, key = current().memory, (Map, function, source, within)
    if key not in memory:
        value, variables = source.generic()
        try:
            entries = tuple(map(constant, target.coordinates(function(value))))
            domain = all_of([source.admits(value), within is None or within(value)])
        except NeedsValue as need:
            rest = need.names.difference(x.name for x in variables)
            raise NeedsValue(rest) if rest else out_of_reach("a function has no formula", [], []) from None
        memory[key] = Map(source, tuple(variables), entries, node_of_prop(domain))
    found: Map = memory[key]
    return found


def region_of(members: Members) -> Map:
    """A set, as the domain of the function 0."""
    return map_of(_zero, members.carrier, REALS, members)


def _zero(_: Any) -> int:
    return 0


def every_point(source: Carrier, within: Members | None, holds: Callable[[Any], Prop]) -> Prop:
    return for_all(source, holds) if within is None else within.every(holds)


def every_pair(source: Carrier, within: Members | None, holds: Callable[[Any, Any], Prop]) -> Prop:
    return every_point(source, within, lambda x: every_point(source, within, lambda y: holds(x, y)))


def or_by_definition(by_calculus: Callable[[], Prop | None], definition: Callable[[], Prop]) -> Prop:
    """Calculus gives the shorter claim, where it applies."""
    try:
        claim = by_calculus()
    except (NeedsValue, NoMethod):
        claim = None
    is_stuck = isinstance(claim, Node) and current().is_closed(claim) and leaning(claim) is None
    return definition() if claim is None or is_stuck else claim
