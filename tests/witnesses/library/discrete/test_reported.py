"""One statement of each kind that formalizers have reported as false."""

from fractions import Fraction

import networkx as nx
from grounded_values import verdict_of

from lemmalab import (
    NAT,
    REAL,
    And,
    Eq,
    Fin,
    Fn,
    Milestone,
    Ne,
    Sum,
    Var,
    assume,
    evaluate,
    exists,
    forall,
    lam,
)
from lemmalab.statements.core.arithmetic import cast
from lemmalab.statements.core.sorts import NNREAL, Finset, Matrix
from lemmalab.statements.mathlib import (
    filters,
    functions as fn,
    limits,
    linear,
    matrices,
    measures,
    probability,
    sets,
)
from lemmalab.statements.mathlib.discrete import graphs

n, m, k = (Var(name, NAT) for name in "nmk")
a, x = Var("a", Fn(NAT, REAL)), Var("x")


def test_the_limsup_of_an_unbounded_sequence_is_0():
    terms = lam(n, n * ((1 + a(n + 1)) / a(n) - 1))
    assert verdict_of(a, forall(n, a(n) > 0), limits.limsup(terms, filters.atTop(NAT)) >= 1) == "refuted"


def test_a_limit_that_is_wrong_at_one_point_leaves_no_sequence():
    def verdict(terms):
        converges = limits.Tendsto(lam(n, terms), filters.atTop(NAT), filters.nhds(1 / (1 - 2 * x - x**2)))
        near_0 = filters.Eventually(lam(x, converges), filters.nhds(cast(0)))
        return verdict_of(a, near_0, k, exists(m, Eq(a(k) ** 2 + a(k + 1) ** 2, a(m))))

    assert verdict(n * a(n) * x**n) == "vacuous"
    assert verdict(1 / (1 - 2 * x - x**2) + a(n) * x) != "vacuous"


def test_a_bound_on_sets_with_distinct_subset_sums_fails_where_it_divides_by_0():
    whole, one, other = (Var(name, Finset(NAT)) for name in "ABC")
    sums = Eq(Sum(n, (n, one)), Sum(n, (n, other)))
    distinct = forall(one, sets.subset(one, whole), other, sets.subset(other, whole), sums, Eq(one, other))
    claim = Sum(cast(n) ** -x, (n, whole)) < 1 / (1 - 2**-x)
    assert verdict_of(whole, x, distinct, x >= 0, claim) == "refuted"


def test_equal_sums_of_powers_may_both_be_empty():
    i, j, left, right = (
        Var("i", Fin(n)),
        Var("j", Fin(m)),
        Var("u", Fn(Fin(n), NAT)),
        Var("v", Fn(Fin(m), NAT)),
    )
    given = forall(i, left(i) > 0), forall(j, right(j) > 0), forall(i, j, Ne(left(i), right(j)))
    sums = Eq(fn.SUM_ALL(lam(i, left(i) ** k)), fn.SUM_ALL(lam(j, right(j) ** k)))
    assert verdict_of(k, n, m, left, right, *given, sums, k <= n + m) == "refuted"


def test_a_blown_up_pentagon_has_no_large_induced_forest():
    G, part, v = Var("G", graphs.SimpleGraph(Fin(20))), Var("s", Finset(Fin(20))), Var("v", Fin(20))
    size = fn.nat_ceiling(fn.sqrt(graphs.independence_number(G) * (1 + 20 % graphs.max_degree(G))))
    is_forest = graphs.IsAcyclic(graphs.induce(fn.set_of(v, sets.belongs(part, v)), G))
    claim = exists(part, And(Eq(sets.card(part), size), is_forest))
    milestone = Milestone("forest", given=[G, assume("connected", graphs.Connected(G))], conclusion=claim)
    blown_up = nx.lexicographic_product(nx.cycle_graph(5), nx.complete_graph(4))
    edges = [[f"#{u}", f"#{w}"] for u, w in nx.convert_node_labels_to_integers(blown_up).edges]
    found = evaluate(milestone, {"G": edges})
    assert (found.admissible, found.clauses[0].holds) == (True, False)


def test_a_primitive_matrix_whose_powers_have_trace_1_can_have_rank_2():
    M, i, j = Var("M", Matrix(n)), Var("i", Fin(n)), Var("j", Fin(n))
    given = (
        forall(i, j, linear.entry(M, i, j) >= 0),
        exists(k, forall(i, j, linear.entry(M ** (k + 1), i, j) > 0)),
        forall(k, k > 0, Eq(matrices.trace(M**k), 1)),
    )
    milestone = Milestone(
        "rank", given=[n, M, assume("traces", given[2])], conclusion=Eq(matrices.rank(M), 1)
    )
    rows = [[0, 0, "1/2"], ["1/2", "1/2", 0], ["1/2", "1/2", "1/2"]]
    assert evaluate(milestone, {"M": rows}).admissible
    assert evaluate(milestone, {"M": [["1/2", 0, 0], [0, "1/2", 0], [0, 0, 0]]}).admissible is False
    assert verdict_of(n, M, *given, Eq(matrices.rank(M), 1), effort=1) == "refuted"


def test_a_binomial_tail_is_not_bounded_through_the_normal_density():
    p, i = Var("p", NNREAL), Var("i", Fin(2 * k + 1))
    chance = cast(p)
    law = probability.to_measure(probability.pmf_binomial(p, 2 * k))
    spread = fn.sqrt(chance * (1 - chance))
    score = (Fraction(1, 2) - chance) * fn.sqrt(2 * k) / spread
    bound = 1 - fn.exp(-(score**2) / 2) / fn.sqrt(2 * fn.pi) + fn.binomial(2 * k, k) * spread ** (2 * k)
    tail = measures.real_mass(law, fn.set_of(i, k <= cast(i, NAT)))
    assert verdict_of(p, k, chance > 0, chance < Fraction(1, 2), k > 0, tail >= bound) == "refuted"
