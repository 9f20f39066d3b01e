"""Subgraphs, and the matchings among them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from lemmalab.statements.mathlib.discrete import graphs as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.guards import PROPERTY_LISTERS
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.products import Couple
from lemmalab.witnesses.library.discrete.carriers.graphs import Graph, graphs


class Subgraph(NamedTuple):
    vertices: Members
    graph: Graph
    """Its edges, on all the vertices of the whole graph."""


class Subgraphs(Carrier):
    name = "a subgraph"

    def __init__(self, whole: Graph) -> None:
        self.whole, self.points = whole, whole.points

    def of(self, edges: Sequence[Couple], further: Sequence[Any] = ()) -> Subgraph:
        ends = [*further, *(end for edge in edges for end in edge)]
        return Subgraph(Members.of(self.points, ends), Graph.of(self.points, edges))

    def admits(self, value: Subgraph) -> Prop:
        return all_of(self.whole.adjacent(*edge) for edge in value.graph.edges)

    def key(self, value: Subgraph) -> Hashable:
        return frozenset(map(self.points.key, value.vertices.values())), value.graph.plain

    def at_most(self, first: Subgraph, second: Subgraph) -> Prop:
        return both(
            first.vertices.every(second.vertices), graphs(self.points).at_most(first.graph, second.graph)
        )

    def equal(self, first: Subgraph, second: Subgraph) -> Prop:
        return self.key(first) == self.key(second)

    def top(self) -> Subgraph:
        return self.of(self.whole.edges, self.points.listed())

    def bottom(self) -> Subgraph:
        return self.of(())


def _matchings(carrier: Carrier) -> list[Subgraph] | None:
    def extended(kept: list[Couple], rest: Sequence[Couple]) -> Iterator[list[Couple]]:
        current().spend(3 + len(rest))
        yield kept
        for place, edge in enumerate(rest):
            apart = [other for other in rest[place + 1 :] if set(map(key, edge)).isdisjoint(map(key, other))]
            yield from extended([*kept, edge], apart)

    if not isinstance(carrier, Subgraphs):
        return None
    key = carrier.points.key
    return list(map(carrier.of, extended([], carrier.whole.edges)))


@meaning(notions.IsMatching)
def _is_matching(part: Subgraph) -> bool:
    degrees = Counter(part.graph.place(end) for edge in part.graph.edges for end in edge)
    return all(degrees[part.graph.place(vertex)] == 1 for vertex in part.vertices.values())


@meaning(notions.IsPerfectMatching)
def _is_perfect_matching(part: Subgraph) -> bool:
    return len(part.vertices.values()) == len(part.graph.places) and _is_matching(part)


meaning(notions.Subgraph)(lambda whole: Subgraphs(whole))
meaning(notions.subgraph_vertices)(lambda part: part.vertices)
meaning(notions.spanning)(lambda part: part.graph)
PROPERTY_LISTERS.update(dict.fromkeys([notions.IsMatching, notions.IsPerfectMatching], _matchings))
