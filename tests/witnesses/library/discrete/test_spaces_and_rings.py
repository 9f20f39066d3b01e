from itertools import combinations, product
from pathlib import Path

import pytest
from grounded_values import value_of, verdict_of
from leans import needs_mathlib

from lemmalab import (
    INT,
    NAT,
    REAL,
    Eq,
    Fin,
    Fn,
    Structure,
    Var,
    ZMod,
    check,
    forall,
    lam,
    space,
    variables,
)
from lemmalab.inputs.lean_targets import LeanOptions
from lemmalab.inputs.targets import resolve
from lemmalab.statements.core.arithmetic import ADD, MULTIPLY
from lemmalab.statements.core.sorts import NNREAL, Pair, SetOf
from lemmalab.statements.core.terms import App, Num
from lemmalab.statements.mathlib import filters, functions as fn, limits, linear, sets
from lemmalab.statements.mathlib.calculus import derivatives, topology
from lemmalab.statements.mathlib.discrete import (
    divisibility,
    families,
    groups,
    maps,
    permutations,
    rings,
    spaces,
)
from lemmalab.statements.mathlib.discrete.whole_numbers import Irrational
from lemmalab.witnesses.domains.sorts.discrete.spaces import FINITE_SPACES

X, Y = space("X", ["TopologicalSpace"]), space("Y", ["TopologicalSpace"])
s, t, x, y = Var("s", SetOf(X)), Var("t", SetOf(X)), Var("x", X), Var("y", X)


@pytest.mark.parametrize("model", FINITE_SPACES, ids=lambda model: model.pattern)
def test_a_finite_space_has_the_classes_that_their_definitions_give(model):
    points, basis = set(range(model.carrier(0).size)), model.carrier(0).basis
    subsets = [set(part) for size in range(len(points) + 1) for part in combinations(points, size)]
    opens = [part for part in subsets if all(set(basis[point]) <= part for point in part)]
    closed = [points - part for part in opens]

    def are_apart(one, other):
        return any(one <= u and other <= v and not u & v for u, v in product(opens, opens))

    expected = {
        "T0Space": all(any((a in u) != (b in u) for u in opens) for a, b in combinations(points, 2)),
        "T2Space": all(are_apart({a}, {b}) for a, b in combinations(points, 2)),
        "RegularSpace": all(are_apart({a}, part) for part in closed for a in points - part),
        "NormalSpace": all(
            are_apart(one, other) for one, other in product(closed, closed) if not one & other
        ),
        "ConnectedSpace": sum(part in closed for part in opens) == 2,
    }
    assert {name: name in model.classes(0) for name in expected} == expected
    assert value_of(spaces.ConnectedSpace(X), X=model.carrier(0)) == expected["ConnectedSpace"]
    assert value_of(sets.ncard(fn.set_of(s, topology.IsOpen(s))), X=model.carrier(0)) == len(opens)


def test_what_needs_a_hausdorff_space_fails_without_one():
    u, f = Var("u", Fn(NAT, X)), Var("f", Fn(X, Y))
    tends = [limits.Tendsto(u, filters.atTop(NAT), filters.nhds(point)) for point in (x, y)]
    assert verdict_of(X, u, x, y, *tends, Eq(x, y)) == "refuted"
    assert verdict_of(X, s, topology.IsCompact(s), topology.IsClosed(s)) == "refuted"
    assert verdict_of(X, s, spaces.T2Space(X), topology.IsCompact(s), topology.IsClosed(s)) == "supported"
    assert (
        verdict_of(X, Y, f, linear.Continuous(f), maps.Bijective(f), spaces.IsOpenMap(f), effort=1)
        == "refuted"
    )


def test_a_metric_space_may_be_empty_or_discrete():
    M = space("M", ["MetricSpace", "CompleteSpace"])
    part, centre = Var("s", SetOf(M)), Var("c", M)
    assert verdict_of(M, part, topology.Dense(part), sets.Nonempty(part)) == "refuted"
    closed_ball = Eq(topology.closure(topology.ball(centre, 1)), topology.closed_ball(centre, 1))
    assert verdict_of(M, centre, closed_ball) == "refuted"


def test_sizes_of_sets_of_numbers():
    r = Var("r")
    assert value_of(families.Countable(fn.set_of(r, r**2 < 2))) is False
    assert value_of(sets.Finite(sets.Iic(Num(0, NNREAL)))) is True
    assert value_of(Irrational(fn.sqrt(2) + fn.sqrt(3))) is True


def test_a_bijection_onto_a_structure_reaches_all_of_it():
    three = Structure("Three", [], [Var("value", Fin(3))], [])()
    assert value_of(families.IsInhabited(permutations.Equiv(Fin(2), three))) is False
    assert value_of(families.IsInhabited(permutations.Equiv(Fin(3), three))) is True


def test_groups_are_infinite_or_of_the_order_that_is_asked_for():
    G = space("G", ["Group"])
    H = Var("H", groups.Subgroup(G))
    assert verdict_of(G, H, groups.index(H) > 0, effort=1) == "refuted"
    assert verdict_of(G, Eq(sets.type_card(G), 22), groups.IsCyclic(G)) == "refuted"
    assert verdict_of(G, Eq(sets.type_card(G), 15), groups.IsCyclic(G)) == "supported"
    simple = space("G", ["Group", "IsSimpleGroup"])
    assert verdict_of(simple, divisibility.Prime(sets.type_card(simple))) == "supported"
    assert verdict_of(simple, divisibility.Even(sets.type_card(simple))) == "refuted"
    kinds = [(groups.IsSolvable, 3), (groups.IsNilpotentGroup, 3), (groups.IsNilpotentGroup, 4)]
    assert [value_of(kind(groups.Dihedral(n))) for kind, n in kinds] == [True, False, True]


def test_a_semigroup_of_idempotents_need_not_commute():
    S = space("S", ["Semigroup"])
    a, b = Var("a", S), Var("b", S)
    assert verdict_of(S, forall(a, Eq(a * a, a)), forall(a, b, Eq(a * b, b * a))) == "refuted"


def test_ideals_and_subrings():
    def multiples(n, ring):
        return groups.ideal_span(sets.singleton(Num(n, ring), SetOf(ring)))

    assert value_of(App(ADD, multiples(4, INT), multiples(6, INT))) == {"multiples of": 2}
    assert sorted(value_of(rings.radical(multiples(4, ZMod(12))))) == [0, 2, 4, 6, 8, 10]
    assert value_of(sets.type_card(rings.Subring(Pair(ZMod(2), ZMod(2))))) == 2
    assert [value_of(rings.IsDomain(ZMod(n))) for n in (1, 5, 6)] == [False, True, False]


def test_primes_of_the_gaussian_integers():
    def number(a, b):
        return rings.quadratic(-1, a, b)

    irreducible = [
        value_of(divisibility.Irreducible(number(*z))) for z in ((2, 0), (3, 0), (5, 0), (2, 1), (0, 1))
    ]
    assert irreducible == [False, True, False, True, False]
    assert value_of(divisibility.divides(number(2, 1), number(5, 0))) is True
    assert value_of(divisibility.divides(number(2, 1), number(2, -1))) is False


def test_polynomials_in_two_variables():
    u, v = (rings.X(Num(i, Fin(2)), REAL) for i in (0, 1))
    square = App(MULTIPLY, App(ADD, u, v), App(ADD, u, v))
    assert value_of(rings.partial_derivative(Num(0, Fin(2)), square)) == [[[0, 1], 2], [[1, 0], 2]]
    assert [value_of(divisibility.divides(factor, square)) for factor in (App(ADD, u, v), u)] == [True, False]
    p, r, i = Var("p", u.sort), Var("r"), Var("i", Fin(2))
    vanishes = forall(r, Eq(rings.value_at(lam(i, r), p), 0))
    assert verdict_of(p, vanishes, Eq(rings.total_degree(p), 0), effort=0.5) == "refuted"


@needs_mathlib
def test_each_lean_statement_is_read_in_full_and_gets_its_verdict():
    targets = resolve([Path(__file__).with_name("Structures.lean")], lean=LeanOptions(timeout=900))
    assert [name for target in targets for name in target.lean.reading.unknown] == []
    verdicts = {target.milestone.id: check(target.milestone).verdict for target in targets}
    assert verdicts == {name: "supported" if name.endswith("true") else "refuted" for name in verdicts}


def test_what_every_model_has_is_not_called_supported():
    assert verdict_of(X, spaces.T2Space(X), spaces.SeparableSpace(X)) == "inconclusive"


def test_an_open_set_may_be_in_two_pieces():
    part, f, (a, b) = Var("s", SetOf(REAL)), Var("f", Fn(REAL, REAL)), variables("a b")
    is_flat = forall(a, fn.member(a, part), derivatives.HasDerivAt(f, 0, a))
    given = topology.IsOpen(part), is_flat, fn.member(a, part), fn.member(b, part)
    assert verdict_of(part, f, a, b, *given, Eq(f(a), f(b)), effort=0.5) == "refuted"
