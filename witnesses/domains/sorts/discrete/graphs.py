"""A graph as the list of its edges, and a walk as that of its vertices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import (
    Domain,
    Point,
    Raw,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.domains.sorts.discrete.subsets import grown
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.carriers.products import Couple
from lemmalab.witnesses.library.discrete.carriers.graphs import (
    Graph,
    Graphs,
    UnorderedPairs,
    Vertices,
    Walks,
    graphs,
    unordered_pairs,
)
from lemmalab.witnesses.library.discrete.subgraphs import Subgraph, Subgraphs
from lemmalab.witnesses.library.networks import nx

_EDGE_BY_EDGE, _IN_ATLAS, _LARGEST_FREE, _LARGEST = 3, 7, 12, 300
"""Up to so many vertices: edges are only picked one by one, the atlas has every graph, and so on."""


@cache
def _atlas() -> dict[int, list[list[tuple[int, int]]]]:
    """One graph of each isomorphism class, by its number of vertices. Sparse and dense ones alternate."""
    by_size: dict[int, list[list[tuple[int, int]]]] = {}
    for network in nx.graph_atlas_g():
        by_size.setdefault(len(network), []).append(list(network.edges))
    return {
        size: [found[-(i + 1) // 2 if i % 2 else i // 2] for i in range(len(found))]
        for size, found in by_size.items()
    }


def _family(choices: Choices, name: str, size: int) -> nx.Graph:
    def part() -> int:
        return choices.option(f"{name} part", range(1, size))

    families: Sequence[Callable[[], nx.Graph]] = (
        lambda: nx.turan_graph(size, part()),
        lambda: nx.circulant_graph(size, {1, part()}),
        lambda: nx.path_graph(size),
        lambda: nx.complete_bipartite_graph(part(), size - part()),
        lambda: nx.wheel_graph(size),
        lambda: nx.lollipop_graph(part() + 1, size - part() - 1),
        lambda: nx.petersen_graph() if size == 10 else nx.complete_graph(size),
    )
    network = choices.option(f"family of {name}", families)()
    return nx.complement(network) if choices.option(f"{name} is complemented", (False, True)) else network


@domain_for(UnorderedPairs)
class UnorderedPairDomain(Domain[UnorderedPairs]):
    def shape(self, choices: Choices, name: str) -> Couple:
        return shape(self.carrier.points, choices, f"{name}.1"), shape(
            self.carrier.points, choices, f"{name}.2"
        )

    def write(self, value: Couple, point: Point) -> Raw:
        return [write(self.carrier.points, end, point) for end in value]

    def read(self, raw: Raw, point: Point) -> Couple:
        first, second = (read(self.carrier.points, end, point) for end in listed(raw, 2))
        return first, second


@domain_for(Graphs)
class GraphDomain(Domain[Graphs]):
    def shape(self, choices: Choices, name: str) -> Graph:
        points = self.carrier.points.elements()
        if points is None or len(points) > _LARGEST or current().blocks:
            choices.give_up("graphs with so many vertices are not searched")
        size = len(points)
        couples = list(combinations(points, 2)) if _IN_ATLAS < size <= _LARGEST_FREE else []
        if (maximal := grown(couples, partial(Graph.of, self.carrier.points), choices, name)) is not None:
            return Graph.of(self.carrier.points, maximal)
        fits = {
            "atlas": _EDGE_BY_EDGE < size <= _IN_ATLAS,
            "family": size > _IN_ATLAS,
            "free": size <= _LARGEST_FREE,
        }
        kind = choices.option(f"kind of {name}", [kind for kind, does in fits.items() if does])
        if not fits["free"]:
            choices.shapes.add("graphs of known families")
        if kind == "free":
            pairs = combinations(range(size), 2)
            edges = [(i, j) for i, j in pairs if choices.option(f"{name} joins {i} {j}", (False, True))]
        elif kind == "atlas":
            edges = choices.option(f"{name} in the atlas", _atlas()[size])
        else:
            edges = list(_family(choices, name, size).edges)
        return Graph.of(self.carrier.points, [(points[i], points[j]) for i, j in edges])

    def write(self, value: Graph, point: Point) -> Raw:
        return [write(unordered_pairs(value.points), edge, point) for edge in value.edges]

    def read(self, raw: Raw, point: Point) -> Graph:
        points = self.carrier.points
        edges = [read(unordered_pairs(points), edge, point) for edge in listed(raw)]
        if any(points.equal(*edge) is not False for edge in edges):
            raise InputError("an edge must join two different vertices")
        return Graph.of(points, edges)


@domain_for(Walks)
class WalkDomain(Domain[Walks]):
    def shape(self, choices: Choices, name: str) -> Vertices:
        walks, walk = self.carrier, [self.carrier.start]
        choices.shapes.add("short walks")
        for step in range(choices.count(f"length of {name}")):
            walk.append(choices.option(f"{name} step {step}", walks.next_to(walk[-1])))
        choices.require(walks.points.equal(walk[-1], walks.end))
        return tuple(walk)

    def write(self, value: Vertices, point: Point) -> Raw:
        return [write(self.carrier.points, vertex, point) for vertex in value]

    def read(self, raw: Raw, point: Point) -> Vertices:
        return tuple(read(self.carrier.points, vertex, point) for vertex in listed(raw))


@domain_for(Subgraphs)
class SubgraphDomain(Domain[Subgraphs]):
    """{"edges": […], "vertices": […]}. The ends of its edges need not be listed."""

    def shape(self, choices: Choices, name: str) -> Subgraph:
        def chosen(word: str, parts: Sequence[Any]) -> list[Any]:
            return [x for i, x in enumerate(parts) if choices.option(f"{word} {i} in {name}", (False, True))]

        return self.carrier.of(
            chosen("edge", self.carrier.whole.edges), chosen("vertex", self.carrier.points.listed())
        )

    def write(self, value: Subgraph, point: Point) -> Raw:
        points = self.carrier.points
        vertices = [write(points, vertex, point) for vertex in value.vertices.values()]
        return {"edges": write(graphs(points), value.graph, point), "vertices": vertices}

    def read(self, raw: Raw, point: Point) -> Subgraph:
        points, (edges, vertices) = self.carrier.points, table(raw, "edges", "vertices")
        further = [read(points, vertex, point) for vertex in listed(vertices)]
        return self.carrier.of(read(graphs(points), edges, point).edges, further)
