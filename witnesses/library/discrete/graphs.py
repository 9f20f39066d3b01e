"""The invariants of finite graphs, by networkx, and the properties of walks."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

from lemmalab.statements.core.terms import Notion
from lemmalab.statements.mathlib.discrete import graphs as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import COSTLY
from lemmalab.witnesses.grounding.guards import PROPERTY_LISTERS
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar, whole
from lemmalab.witnesses.library.carriers.extended import TOP, Extended
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import Indices
from lemmalab.witnesses.library.carriers.products import Couple
from lemmalab.witnesses.library.discrete.carriers.graphs import Graph, Vertices, Walks
from lemmalab.witnesses.library.networks import nx
from lemmalab.witnesses.numbers.effort import NoMethod

_LARGEST_FOR_CLIQUES = 64


@lru_cache(maxsize=512)
def _built(size: int, edges: Sequence[tuple[int, int]]) -> nx.Graph:
    network = nx.empty_graph(size)
    network.add_edges_from(edges)
    return network


def _network(graph: Graph) -> nx.Graph:
    current().spend(2 * len(graph.places))
    return _built(*graph.plain)


def _distances(graph: Graph, vertex: Any) -> list[float]:
    """To each vertex, by its place."""
    memory, key = current().memory, (_distances, graph, graph.place(vertex))
    if key not in memory:
        found = nx.single_source_shortest_path_length(_network(graph), graph.place(vertex))
        memory[key] = [found.get(place, math.inf) for place in range(len(graph.places))]
    distances: list[float] = memory[key]
    return distances


def _distance(graph: Graph, start: Any, end: Any) -> float:
    return _distances(graph, start)[graph.place(end)]


def _eccentricities(graph: Graph) -> list[float]:
    return [max(_distances(graph, vertex)) for vertex in graph.points.listed()]


def _extended(length: float) -> Extended:
    return TOP if length == math.inf else Extended(int(length))


def _natural(length: float) -> int:
    if length == math.inf:
        current().junk("an infinite length counts as 0")
    return 0 if length == math.inf else int(length)


def _degrees(graph: Graph) -> list[int]:
    return [degree for _, degree in _network(graph).degree]


def _largest_clique(network: nx.Graph) -> int:
    if len(network) > _LARGEST_FOR_CLIQUES:
        raise NoMethod("a graph is too large for its cliques to be sought")
    current().spend(len(network) ** 2)
    return int(nx.max_weight_clique(network, weight=None)[1])


@meaning(notions.Colorable)
def _is_colourable(graph: Graph, count: Scalar) -> bool:
    """networkx has only greedy colourings. Each vertex in turn takes a colour in use, or the next one."""
    network, limit = _network(graph), whole(count)
    order = sorted(network, key=network.degree, reverse=True)

    def extends(colours: dict[int, int]) -> bool:
        current().spend()
        if len(colours) == len(order):
            return True
        vertex = order[len(colours)]
        free = set(range(min(limit, len(set(colours.values())) + 1))) - set(map(colours.get, network[vertex]))
        return any(extends({**colours, vertex: colour}) for colour in free)

    return extends({})


@meaning(notions.chromatic_number)
def _chromatic_number(graph: Graph) -> Extended:
    return Extended(next(n for n in range(len(graph.places) + 1) if _is_colourable(graph, n)))


@meaning(notions.IsBridge)
def _is_bridge(graph: Graph, edge: Couple) -> bool:
    """Mathlib does not ask that it be an edge."""
    ends = tuple(map(graph.place, edge))
    return not nx.has_path(nx.restricted_view(_network(graph), (), [ends]), *ends)


@meaning(notions.IsHamiltonian)
def _is_hamiltonian(graph: Graph) -> bool:
    size, points = len(graph.places), graph.points.listed()
    if size < 3:
        return size == 1
    tours = Walks(graph, points[0], points[0]).trails(may_revisit=False)
    return any(len(tour) == size + 1 for tour in tours)


class _Components(Indices):
    """They are counted in the order of their first vertices."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.parts = graph, sorted(nx.connected_components(_network(graph)), key=min)
        super().__init__(len(self.parts))

    def around(self, vertex: Any) -> int:
        return next(index for index, part in enumerate(self.parts) if self.graph.place(vertex) in part)


meaning(notions.Components)(lambda graph: _Components(graph))
meaning(notions.component)(lambda _, vertex, *, result: result.around(vertex))
meaning(notions.component_vertices)(lambda c, *, A, sorts: Members(A, lambda v: sorts[0].around(v) == c))


@meaning(notions.edge_set)
def _edge_set(graph: Graph, *, result: Sets) -> Members:
    return Members(result.points, lambda edge: graph.adjacent(*edge))


@meaning(notions.adjacency_matrix)
def _adjacency_matrix(entries: Carrier, graph: Graph) -> Callable[[Any], Callable[[Any], Any]]:
    return lambda u: lambda v: entries.choose(graph.adjacent(u, v), entries.numeral(1), entries.numeral(0))


meaning(notions.unordered)(lambda first, second: (first, second))
meaning(notions.IsLoop)(lambda edge, *, A: A.equal(*edge))
meaning(notions.Adj)(Graph.adjacent)
meaning(notions.from_relation)(lambda r, *, A: Graph(A, lambda u, v: either(r(u)(v), r(v)(u))))
meaning(notions.induce)(lambda _, graph, *, result: Graph(result.points, graph.adjacent))
meaning(notions.max_degree)(lambda graph: max(_degrees(graph), default=0))
meaning(notions.min_degree)(lambda graph: min(_degrees(graph), default=0))
meaning(notions.clique_number)(lambda graph: _largest_clique(_network(graph)))
meaning(notions.cover_number)(lambda g: Extended(len(g.places) - _largest_clique(nx.complement(_network(g)))))
meaning(notions.Reachable)(lambda graph, u, v: _distance(graph, u, v) < math.inf)
meaning(notions.extended_distance)(lambda graph, u, v: _extended(_distance(graph, u, v)))
meaning(notions.distance)(lambda graph, u, v: _natural(_distance(graph, u, v)))
meaning(notions.eccentricity)(lambda graph, v: _extended(max(_distances(graph, v))))
meaning(notions.extended_diameter)(lambda graph: _extended(max(_eccentricities(graph), default=0)))
meaning(notions.diameter)(lambda graph: _natural(max(_eccentricities(graph), default=0)))
meaning(notions.radius)(lambda graph: _extended(min(_eccentricities(graph), default=math.inf)))
meaning(notions.extended_girth)(lambda graph: _extended(nx.girth(_network(graph))))
meaning(notions.girth)(lambda graph: _natural(nx.girth(_network(graph))))
meaning(notions.IsAcyclic)(
    lambda graph: not graph.edges or (len(graph.edges) < len(graph.places) and nx.is_forest(_network(graph)))
)

meaning(notions.walk_vertices)(lambda walk: walk)
meaning(notions.walk_edges)(lambda walk: tuple(pairwise(walk)))
meaning(notions.walk_length)(lambda walk: len(walk) - 1)
meaning(notions.walk_vertex)(lambda walk, n: walk[min(whole(n), len(walk) - 1)])
meaning(notions.walk_reverse)(lambda walk: walk[::-1])
meaning(notions.walk_append)(lambda first, second: first + second[1:])
meaning(notions.walk_nil)(lambda _, vertex: (vertex,))
meaning(notions.walk_cons)(lambda vertex, walk: (vertex, *walk))
meaning(notions.IsNil)(lambda walk: len(walk) == 1)


def _is_path(walk: Vertices, walks: Walks) -> bool:
    return len(set(map(walks.points.key, walk))) == len(walk)


def _is_trail(walk: Vertices, walks: Walks) -> bool:
    return len(set(map(walks.pairs.key, pairwise(walk)))) == len(walk) - 1


def _is_cycle(walk: Vertices, walks: Walks) -> bool:
    return len(walk) > 3 and _is_path(walk[1:], walks)


def _trails(walks: Carrier, *, may_revisit: bool) -> list[Vertices] | None:
    return list(walks.trails(may_revisit=may_revisit)) if isinstance(walks, Walks) else None


_PROPERTIES: dict[Notion, tuple[Callable[[Vertices, Walks], bool], bool]] = {
    notions.IsPath: (_is_path, False),
    notions.IsCycle: (_is_cycle, False),
    notions.IsHamiltonianPath: (lambda p, w: _is_path(p, w) and len(p) == len(w.graph.places), False),
    notions.IsHamiltonianCycle: (lambda p, w: _is_cycle(p, w) and len(p) == len(w.graph.places) + 1, False),
    notions.IsTrail: (_is_trail, True),
    notions.IsCircuit: (lambda p, w: _is_trail(p, w) and len(p) > 1, True),
    notions.IsEulerian: (lambda p, w: _is_trail(p, w) and len(p) == len(w.graph.edges) + 1, True),
}
"""With whether a walk that has it may come to a vertex again before its end."""
for _notion, (_holds, _may_revisit) in _PROPERTIES.items():
    meaning(_notion)(lambda walk, *, sorts, holds=_holds: holds(walk, sorts[0]))
    PROPERTY_LISTERS[_notion] = partial(_trails, may_revisit=_may_revisit)

COSTLY.update([notions.clique_number, notions.independence_number, notions.chromatic_number])
COSTLY.update([notions.cover_number, notions.max_degree, notions.min_degree, notions.diameter, notions.girth])
