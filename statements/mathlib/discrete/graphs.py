"""Simple graphs, their edges and their walks."""

from lemmalab.statements.core.arithmetic import Eq, Ne, cast
from lemmalab.statements.core.logic import And, Iff, Or, exists, forall, lam
from lemmalab.statements.core.sorts import (
    ENAT,
    NAT,
    PROP,
    TYPE,
    A,
    B,
    Fin,
    Finset,
    Fn,
    ListOf,
    MatrixOf,
    Pair,
    SetOf,
    Subtype,
)
from lemmalab.statements.core.terms import ATOM, Notation, Term, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete import families, finsets, maps, options
from lemmalab.statements.mathlib.discrete.permutations import Equiv, at
from lemmalab.statements.mathlib.functions import member, set_of
from lemmalab.statements.mathlib.linear import first, second


def _from(module: str) -> From:
    return From(f"Combinatorics.SimpleGraph.{module}")


_basic, _finite, _cliques, _trees = _from("Basic"), _from("Finite"), _from("Clique"), _from("Acyclic")
_metric, _colours, _pairs = _from("Diam"), _from("Bipartite"), From("Data.Sym.Sym2")

Sym2 = _pairs("Sym2", [A], TYPE, r"\operatorname{Sym}^2\left(#A\right)")
SimpleGraph = _basic("SimpleGraph", [A], TYPE, r"\operatorname{Graphs}\left(#A\right)")
_G, _H, _u, _v, _w = Var("G", SimpleGraph(A)), Var("H", SimpleGraph(B)), Var("u", A), Var("v", A), Var("w", A)
_n, _k, _r, _e = Var("n", NAT), Var("k", NAT), Var("r", Fn(A, A, PROP)), Var("e", Sym2(A))
_s, _finset, _edges = Var("s", SetOf(A)), Var("s", Finset(A)), Var("s", SetOf(Sym2(A)))

unordered = _pairs("Sym2.mk", [_u, _v], Sym2(A), Notation(r"\left\{#u, #v\right\}", ATOM))
IsLoop = _pairs("Sym2.IsDiag", [_e], PROP)
Adj = _basic("SimpleGraph.Adj", [_G, _u, _v], PROP, relation(r"#{u:51} \sim_{#G} #{v:51}"))
from_relation = _basic(
    "SimpleGraph.fromRel", [_r], SimpleGraph(A), reads=["SimpleGraph.fromRel #r", "SimpleGraph.mk #r"]
)


def _graph(u: Var, v: Var, is_edge: Term) -> Term:
    return from_relation(lam(u, v, is_edge))


from_edges = _basic.defined(
    "SimpleGraph.fromEdgeSet", [_edges], _graph(_u, _v, member(unordered(_u, _v), _edges))
)
single_edge = _from("Operations").defined(
    "SimpleGraph.edge", [_u, _v], from_edges(sets.singleton(unordered(_u, _v), _edges.sort))
)
delete_edges = _from("DeleteEdges").defined(
    "SimpleGraph.deleteEdges", [_G, _edges], sets.difference(_G, from_edges(_edges))
)
_f, _inside = Var("f", Fn(A, B)), Subtype(lam(Var("x", A), member(Var("x", A), _s)))
comap = _from("Maps").defined("SimpleGraph.comap", [_f, _H], _graph(_u, _v, Adj(_H, _f(_u), _f(_v))))
induce = _from("Maps")("SimpleGraph.induce", [_s, _G], SimpleGraph(_inside))
_i, _j = Var("i", Fin(_n)), Var("j", Fin(_n))
_at_i, _at_j = cast(_i, NAT), cast(_j, NAT)
path_graph = _from("Hasse").defined(
    "SimpleGraph.pathGraph", [_n], _graph(_i, _j, Eq(_at_i + 1, _at_j)), "P_{#n}"
)
cycle_graph = _from("Circulant").defined(
    "SimpleGraph.cycleGraph", [_n], _graph(_i, _j, Eq((_at_i + 1) % _n, _at_j)), "C_{#n}"
)
turan_graph = _from("Extremal.Turan").defined(
    "SimpleGraph.turanGraph", [_n, _k], _graph(_i, _j, Ne(_at_i % _k, _at_j % _k))
)
_a, _b = Var("a", options.Either(A, B)), Var("b", options.Either(A, B))
complete_bipartite = _basic.defined(
    "completeBipartiteGraph",
    [A, B],
    _graph(_a, _b, Ne(options.is_left(_a), options.is_left(_b))),
    "K_{#A, #B}",
)
_p, _q = Var("p", Pair(A, B)), Var("q", Pair(A, B))
_along_first = And(Adj(_G, first(_p), first(_q)), Eq(second(_p), second(_q)))
_along_second = And(Adj(_H, second(_p), second(_q)), Eq(first(_p), first(_q)))
box_product = _from("Prod").defined(
    "SimpleGraph.boxProd",
    [_G, _H],
    _graph(_p, _q, Or(_along_first, _along_second)),
    Notation(r"#{G:71} \square #{H:71}", 70),
)

edge_set = _basic("SimpleGraph.edgeSet", [_G], SetOf(Sym2(A)), r"E\left(#G\right)")
edge_finset = _finite.defined(
    "SimpleGraph.edgeFinset", [_G], families.to_finset(edge_set(_G)), edge_set.latex
)
neighbours = _basic.defined(
    "SimpleGraph.neighborSet", [_G, _v], set_of(_w, Adj(_G, _v, _w)), r"N_{#G}\left(#v\right)"
)
neighbour_finset = _finite.defined(
    "SimpleGraph.neighborFinset", [_G, _v], families.to_finset(neighbours(_G, _v)), neighbours.latex
)
degree = _finite.defined(
    "SimpleGraph.degree", [_G, _v], sets.ncard(neighbours(_G, _v)), r"\deg_{#G}\left(#v\right)"
)
max_degree = _finite("SimpleGraph.maxDegree", [_G], NAT, r"\Delta\left(#G\right)")
min_degree = _finite("SimpleGraph.minDegree", [_G], NAT, r"\delta\left(#G\right)")
IsRegular = _finite.defined("SimpleGraph.IsRegularOfDegree", [_G, _n], forall(_v, Eq(degree(_G, _v), _n)))
support = _basic.defined("SimpleGraph.support", [_G], set_of(_v, exists(_w, Adj(_G, _v, _w))))
adjacency_matrix = _from("AdjMatrix")("SimpleGraph.adjMatrix", [B, _G], MatrixOf(A, A, B), "A_{#G}")

IsClique = _cliques.defined("SimpleGraph.IsClique", [_G, _s], maps.PairwiseOn(_s, Adj(_G)))
IsIndependent = _cliques.defined("SimpleGraph.IsIndepSet", [_G, _s], IsClique(sets.complement(_G), _s))
clique_number = _cliques("SimpleGraph.cliqueNum", [_G], NAT, r"\omega\left(#G\right)")
independence_number = _cliques.defined(
    "SimpleGraph.indepNum", [_G], clique_number(sets.complement(_G)), r"\alpha\left(#G\right)"
)
CliqueFree = _cliques.defined("SimpleGraph.CliqueFree", [_G, _n], clique_number(_G) < _n)
IsNClique = _cliques.defined(
    "SimpleGraph.IsNClique",
    [_G, _n, _finset],
    And(Eq(sets.card(_finset), _n), IsClique(_G, set_of(_v, sets.belongs(_finset, _v)))),
)
cliques = _cliques.defined(
    "SimpleGraph.cliqueFinset",
    [_G, _n],
    sets.filtered(IsNClique(_G, _n), finsets.subsets_of_size(_n, sets.all_elements(A))),
)
cover_number = _from("VertexCover")("SimpleGraph.vertexCoverNum", [_G], ENAT, r"\tau\left(#G\right)")
chromatic_number = _colours("SimpleGraph.chromaticNumber", [_G], ENAT, r"\chi\left(#G\right)")
Colorable = _colours("SimpleGraph.Colorable", [_G, _n], PROP, relation(r"\chi\left(#G\right) \le #{n:51}"))
Coloring = _colours.defined(
    "SimpleGraph.Coloring", [_G, B], Subtype(lam(_f, forall(_u, _v, Adj(_G, _u, _v), Ne(_f(_u), _f(_v)))))
)
Hom = _from("Maps").defined(
    "SimpleGraph.Hom", [_G, _H], Subtype(lam(_f, forall(_u, _v, Adj(_G, _u, _v), Adj(_H, _f(_u), _f(_v)))))
)
_g = Var("g", Equiv(A, B))
Iso = _from("Maps").defined(
    "SimpleGraph.Iso",
    [_G, _H],
    Subtype(lam(_g, forall(_u, _v, Iff(Adj(_G, _u, _v), Adj(_H, at(_g, _u), at(_g, _v)))))),
)

extended_distance = _metric("SimpleGraph.edist", [_G, _u, _v], ENAT, r"d_{#G}\left(#u, #v\right)")
distance = _metric("SimpleGraph.dist", [_G, _u, _v], NAT, extended_distance.latex)
eccentricity = _metric("SimpleGraph.eccent", [_G, _v], ENAT)
extended_diameter, radius = (_metric(f"SimpleGraph.{name}", [_G], ENAT) for name in ("ediam", "radius"))
diameter = _metric("SimpleGraph.diam", [_G], NAT, r"\operatorname{diam}\left(#G\right)")
extended_girth, girth = (
    _from("Girth")("SimpleGraph.egirth", [_G], ENAT),
    _from("Girth")("SimpleGraph.girth", [_G], NAT),
)
Reachable = _trees("SimpleGraph.Reachable", [_G, _u, _v], PROP)
Preconnected = _trees.defined("SimpleGraph.Preconnected", [_G], forall(_u, _v, Reachable(_G, _u, _v)))
Connected = _trees.defined(
    "SimpleGraph.Connected",
    [_G],
    And(families.IsInhabited(A), Preconnected(_G)),
    relation(r"#{G:51} \text{ is connected}"),
)
IsAcyclic = _trees("SimpleGraph.IsAcyclic", [_G], PROP, relation(r"#{G:51} \text{ has no cycle}"))
IsTree = _trees.defined(
    "SimpleGraph.IsTree", [_G], And(Connected(_G), IsAcyclic(_G)), relation(r"#{G:51} \text{ is a tree}")
)
IsBridge = _trees("SimpleGraph.IsBridge", [_G, _e], PROP)
IsHamiltonian = _from("Hamiltonian")("SimpleGraph.IsHamiltonian", [_G], PROP)
Components = _trees("SimpleGraph.ConnectedComponent", [_G], TYPE)
component = _trees("SimpleGraph.connectedComponentMk", [_G, _v], Components(_G))
component_vertices = _trees("SimpleGraph.ConnectedComponent.supp", [Var("c", Components(_G))], SetOf(A))

Walk = _trees("SimpleGraph.Walk", [_G, _u, _v], TYPE)
_walk, _onward = Var("p", Walk(_G, _u, _v)), Var("q", Walk(_G, _v, _w))
walk_vertices = _trees("SimpleGraph.Walk.support", [_walk], ListOf(A))
walk_edges = _trees("SimpleGraph.Walk.edges", [_walk], ListOf(Sym2(A)))
walk_length = _trees("SimpleGraph.Walk.length", [_walk], NAT, Notation(r"\left|#p\right|", ATOM))
walk_vertex = _trees("SimpleGraph.Walk.getVert", [_walk, _n], A)
walk_reverse = _trees("SimpleGraph.Walk.reverse", [_walk], Walk(_G, _v, _u))
walk_append = _trees("SimpleGraph.Walk.append", [_walk, _onward], Walk(_G, _u, _w))
walk_nil = _trees(
    "SimpleGraph.Walk.nil",
    [_G, _u],
    Walk(_G, _u, _u),
    lean="(SimpleGraph.Walk.nil : SimpleGraph.Walk #G #u #u)",
    reads=["SimpleGraph.Walk.nil G:=#G u:=#u"],
)
walk_cons = _trees(
    "SimpleGraph.Walk.cons",
    [_u, _onward],
    Walk(_G, _u, _w),
    lean=f"SimpleGraph.Walk.cons (u := #u) {finsets.BY_HYPOTHESIS} #q",
    reads=["SimpleGraph.Walk.cons u:=#u #q"],
)
IsNil, IsPath, IsTrail, IsCircuit, IsCycle = (
    _trees(f"SimpleGraph.Walk.{name}", [_walk], PROP)
    for name in ("Nil", "IsPath", "IsTrail", "IsCircuit", "IsCycle")
)
IsEulerian = _from("Trails")("SimpleGraph.Walk.IsEulerian", [_walk], PROP)
IsHamiltonianPath, IsHamiltonianCycle = (
    _from("Hamiltonian")(f"SimpleGraph.Walk.{name}", [_walk], PROP)
    for name in ("IsHamiltonian", "IsHamiltonianCycle")
)

_matchings = _from("Matching")
Subgraph = _matchings("SimpleGraph.Subgraph", [_G], TYPE)
_M = Var("M", Subgraph(_G))
subgraph_vertices = _matchings("SimpleGraph.Subgraph.verts", [_M], SetOf(A), r"V\left(#M\right)")
spanning = _matchings("SimpleGraph.Subgraph.spanningCoe", [_M], SimpleGraph(A), "#M")
SubgraphAdj = _matchings.defined("SimpleGraph.Subgraph.Adj", [_M, _u, _v], Adj(spanning(_M), _u, _v))
subgraph_edges = _matchings.defined(
    "SimpleGraph.Subgraph.edgeSet", [_M], edge_set(spanning(_M)), r"E\left(#M\right)"
)
IsMatching, IsPerfectMatching = (
    _matchings(f"SimpleGraph.Subgraph.Is{kind}Matching", [_M], PROP) for kind in ("", "Perfect")
)
