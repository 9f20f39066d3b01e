"""Unordered pairs, simple graphs and walks."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, compress, pairwise, product
from typing import Any, TypeAlias

from lemmalab.statements.mathlib.discrete import graphs as notions
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, deny, either, implies
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.carriers.members import Collections, Members
from lemmalab.witnesses.library.carriers.products import Couple

Vertices: TypeAlias = tuple[Any, ...]


class UnorderedPairs(Carrier):
    def __init__(self, points: Carrier) -> None:
        self.points, self.name, count = points, f"Sym2 ({points.name})", points.size
        self.size = count if count is None or count == math.inf else int(count) * (int(count) + 1) // 2

    def elements(self) -> Sequence[Couple] | None:
        points = self.points.elements()
        if points is None or len(points) ** 2 > 2 * MAX_ELEMENTS:
            return None
        return list(combinations_with_replacement(points, 2))

    def key(self, value: Couple) -> Hashable:
        return frozenset(map(self.points.key, value))

    def equal(self, first: Couple, second: Couple) -> Prop:
        return either(*(all_of(map(self.points.equal, first, order)) for order in (second, second[::-1])))

    def members(self, value: Couple) -> Members:
        return Members.of(self.points, value)


unordered_pairs = lru_cache(maxsize=128)(UnorderedPairs)


class Graph:
    """`is_edge` is symmetric, and is asked only of distinct vertices."""

    def __init__(self, points: Carrier, is_edge: Callable[[Any, Any], Prop]) -> None:
        self.points, self._is_edge = points, is_edge

    @staticmethod
    def of(points: Carrier, edges: Iterable[Couple]) -> Graph:
        pairs = unordered_pairs(points)
        keys = set(map(pairs.key, edges))
        return Graph(points, lambda u, v: pairs.key((u, v)) in keys)

    def adjacent(self, first: Any, second: Any) -> Prop:
        is_loop = self.points.equal(first, second)
        return is_loop is not True and both(deny(is_loop), self._is_edge(first, second))

    @cached_property
    def places(self) -> dict[Hashable, int]:
        return {self.points.key(x): place for place, x in enumerate(self.points.listed())}

    def place(self, vertex: Any) -> int:
        return self.places[self.points.key(vertex)]

    @cached_property
    def edges(self) -> list[Couple]:
        points = self.points.listed()
        current().spend(len(points) ** 2 // 4)
        return [pair for pair in combinations(points, 2) if certain(self._is_edge(*pair))]

    @cached_property
    def plain(self) -> tuple[int, tuple[tuple[int, int], ...]]:
        """The number of vertices, and the edges by the places of their ends."""
        return len(self.places), tuple((self.place(u), self.place(v)) for u, v in self.edges)


class Graphs(Collections):
    """Ordered by their edges."""

    def __init__(self, points: Carrier) -> None:
        self.points, self.name, count = points, f"SimpleGraph ({points.name})", points.size
        self.size = 2 ** math.comb(count, 2) if isinstance(count, int) and count <= 100 else None

    def elements(self) -> Sequence[Graph] | None:
        if self.size is None or self.size > MAX_ELEMENTS:
            return None
        pairs = list(combinations(self.points.listed(), 2))
        current().spend(int(self.size))
        return [Graph.of(self.points, compress(pairs, kept)) for kept in product((0, 1), repeat=len(pairs))]

    def key(self, value: Graph) -> Hashable:
        return value.plain

    def at_most(self, first: Graph, second: Graph) -> Prop:
        points = self.points
        return for_all(
            points, lambda u: for_all(points, lambda v: implies(first.adjacent(u, v), second.adjacent(u, v)))
        )

    def equal(self, first: Graph, second: Graph) -> Prop:
        return both(self.at_most(first, second), self.at_most(second, first))

    def maximum(self, first: Graph, second: Graph) -> Graph:
        return Graph(self.points, lambda u, v: either(first.adjacent(u, v), second.adjacent(u, v)))

    def minimum(self, first: Graph, second: Graph) -> Graph:
        return Graph(self.points, lambda u, v: both(first.adjacent(u, v), second.adjacent(u, v)))

    def difference(self, first: Graph, second: Graph) -> Graph:
        return Graph(self.points, lambda u, v: both(first.adjacent(u, v), deny(second.adjacent(u, v))))

    def top(self) -> Graph:
        return Graph(self.points, lambda *_: True)

    def bottom(self) -> Graph:
        return Graph(self.points, lambda *_: False)


class Walks(Carrier):
    """Each is the tuple of its vertices."""

    name = "a walk"

    def __init__(self, graph: Graph, start: Any, end: Any) -> None:
        self.graph, self.start, self.end = graph, start, end
        self.points, self.pairs = graph.points, unordered_pairs(graph.points)

    def next_to(self, vertex: Any) -> list[Any]:
        return [other for other in self.points.listed() if certain(self.graph.adjacent(vertex, other))]

    def trails(self, *, may_revisit: bool) -> Iterator[Vertices]:
        """Those that repeat no edge. If they may not revisit, only the last vertex can repeat one."""
        key = self.points.key
        pending: list[tuple[Vertices, frozenset[Hashable]]] = [((self.start,), frozenset())]
        while pending:
            walk, used = pending.pop()
            current().spend(len(walk))
            if key(walk[-1]) == key(self.end):
                yield walk
            if may_revisit or len(set(map(key, walk))) == len(walk):
                steps = ((other, self.pairs.key((walk[-1], other))) for other in self.next_to(walk[-1]))
                pending += [((*walk, other), used | {edge}) for other, edge in steps if edge not in used]

    def elements(self) -> Sequence[Vertices] | None:
        """They are endless, unless there is none or the start has no neighbour."""
        if self.points.elements() is None:
            return None
        first = next(self.trails(may_revisit=False), None)
        return [] if first is None else None if self.next_to(self.start) else [first]

    def admits(self, value: Vertices) -> Prop:
        steps = all_of(self.graph.adjacent(*step) for step in pairwise(value))
        return bool(value) and both(
            self.points.equal(value[0], self.start), self.points.equal(value[-1], self.end), steps
        )

    def key(self, value: Vertices) -> Hashable:
        return tuple(map(self.points.key, value))

    def equal(self, first: Vertices, second: Vertices) -> Prop:
        return self.key(first) == self.key(second)


graphs = lru_cache(maxsize=128)(Graphs)
meaning(notions.Sym2)(lambda points: unordered_pairs(points))
meaning(notions.SimpleGraph)(lambda points: graphs(points))
meaning(notions.Walk)(lambda graph, start, end: Walks(graph, start, end))
