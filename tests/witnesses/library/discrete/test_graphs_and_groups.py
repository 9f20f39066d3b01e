from itertools import combinations, product

import pytest
from grounded_values import value_of, verdict_of
from hypothesis import given, settings, strategies as st

from lemmalab import NAT, Eq, Fin, InputError, Milestone, Var, ZMod, evaluate, exists, lam, space, variables
from lemmalab.statements.core.sorts import Subtype
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.discrete import graphs, groups, permutations
from lemmalab.witnesses.library.carriers.numbers import indices
from lemmalab.witnesses.library.discrete.carriers.graphs import Graph
from lemmalab.witnesses.library.discrete.carriers.groups import dihedral, quaternions

G = Var("G", graphs.SimpleGraph(Fin(5)))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.sets(st.sampled_from(list(combinations(range(5), 2)))))
def test_the_invariants_of_a_graph_agree_with_their_definitions(edges):
    def of_graph(term):
        return value_of(term, G=Graph.of(indices(5), edges))

    colourings = (c for c in product(range(5), repeat=5) if all(c[u] != c[v] for u, v in edges))
    parts = (part for size in range(6) for part in combinations(range(5), size))
    assert of_graph(graphs.chromatic_number(G)) == min(len(set(c)) for c in colourings)
    assert of_graph(graphs.clique_number(G)) == max(len(s) for s in parts if set(combinations(s, 2)) <= edges)
    assert of_graph(sets.card(graphs.edge_finset(G))) == len(edges)
    v = Var("v", Fin(5))
    walk = Var("p", graphs.Walk(G, v, v))
    assert of_graph(exists(v, walk, graphs.IsCycle(walk))) != of_graph(graphs.IsAcyclic(G))


def test_mantels_bound_stands_and_a_linear_one_falls():
    V = space("V", ["Fintype"])
    H = Var("H", graphs.SimpleGraph(V))
    edges, size = sets.card(graphs.edge_finset(H)), sets.type_card(V)
    assert verdict_of(V, H, graphs.CliqueFree(H, 3), 4 * edges <= size**2) == "supported"
    assert verdict_of(V, H, graphs.CliqueFree(H, 3), edges <= size, effort=0.5) == "refuted"


@pytest.mark.parametrize(
    "group", [dihedral(3), dihedral(4), quaternions(2), quaternions(3)], ids=lambda g: g.name
)
def test_the_small_groups_are_groups(group):
    times, elements = group.multiply, group.elements()
    assert all(times(times(a, b), c) == times(a, times(b, c)) for a, b, c in product(elements, repeat=3))
    assert {times(a, group.inverse(a)) for a in elements} == {group.numeral(1)}


def test_subgroups_and_homomorphisms_are_all_found():
    square, quaternion = groups.Dihedral(4), groups.Quaternions(2)
    assert [value_of(sets.type_card(groups.Subgroup(group))) for group in (square, quaternion)] == [10, 6]
    assert [value_of(sets.type_card(groups.MulEquiv(g, g))) for g in (square, quaternion)] == [8, 24]


def test_a_law_is_tried_on_the_models_that_have_the_classes():
    for classes, verdict in (("Group", "refuted"), ("CommGroup", "supported"), ("Ring", "refuted")):
        M = space("M", [classes])
        a, b = variables("a b", M)
        assert verdict_of(M, a, b, Eq((a * b) ** 2, a**2 * b**2)) == verdict


def test_hypotheses_that_no_small_model_meets_are_not_called_vacuous():
    M = space("M", ["Group", "Fintype"])
    assert verdict_of(M, Eq(sets.type_card(M), 10007), groups.IsCyclic(M)) == "inconclusive"


def test_the_order_of_a_permutation_can_exceed_the_number_of_points():
    n = Var("n", NAT)
    sigma = Var("sigma", permutations.Perm(Fin(n)))
    assert verdict_of(n, sigma, n > 0, groups.order_of(sigma) <= n, effort=0.5) == "refuted"


@pytest.mark.parametrize(
    ("sort", "raw"),
    [
        (permutations.Perm(Fin(3)), ["#0", "#0", "#1"]),
        (graphs.SimpleGraph(Fin(3)), [["#1", "#1"]]),
        (groups.Subgroup(groups.Dihedral(3)), ["r 0", "r 1"]),
        (groups.Dihedral(3), "a 1"),
    ],
    ids=str,
)
def test_a_value_that_breaks_the_laws_of_its_sort_is_refused(sort, raw):
    x = Var("x", sort)
    with pytest.raises(InputError):
        evaluate(Milestone("trial", given=[x], conclusion=Eq(x, x)), {"x": raw})


def test_quotients_ideals_and_sylow_subgroups_are_counted():
    four = permutations.Perm(Fin(4))
    assert [value_of(sets.type_card(groups.Sylow(p, four))) for p in (2, 3, 5)] == [3, 4, 1]
    assert value_of(sets.type_card(groups.Ideal(ZMod(12)))) == 6
    square = groups.Dihedral(4)
    assert value_of(groups.exponent(groups.Quotient(square, groups.center(square)))) == 2
    assert value_of(groups.index(groups.commutator(square))) == 4


def test_a_connected_graph_of_even_order_need_have_no_perfect_matching():
    H = Var("H", graphs.SimpleGraph(Fin(4)))
    M = Var("M", graphs.Subgraph(H))
    is_matched = exists(M, graphs.IsPerfectMatching(M))
    assert verdict_of(H, graphs.Connected(H), is_matched) == "refuted"
    assert verdict_of(H, graphs.min_degree(H) >= 2, is_matched) == "supported"
    assert verdict_of(H, M, graphs.IsMatching(M), sets.ncard(graphs.subgraph_vertices(M)) <= 2) == "refuted"


def test_two_subtypes_of_one_type_have_no_identity_between_them():
    n = Var("n", NAT)
    everything, nothing = Subtype(lam(n, 0 <= n)), Subtype(lam(n, n < 0))
    assert verdict_of(Var("e", permutations.Equiv(everything, nothing)), n, n < 0) != "refuted"
