from fractions import Fraction

import pytest
from grounded_values import value_of, verdict_of
from hypothesis import given, settings, strategies as st

from lemmalab import (
    INT,
    NAT,
    RAT,
    REAL,
    And,
    Eq,
    Fin,
    Finset,
    Fn,
    Iff,
    Or,
    Pair,
    Product,
    SetOf,
    StatementError,
    Sum,
    Var,
    cast,
    coerce,
    exists,
    first,
    forall,
    lam,
    latex,
    second,
    set_of,
    space,
    variables,
)
from lemmalab.statements.mathlib import functions as fn, sets
from lemmalab.statements.mathlib.discrete import families, finsets, maps, whole_numbers
from lemmalab.witnesses.grounding.propositions import leaning

n, k = variables("n k", NAT)
S, T = variables("S T", Finset(NAT))


def finset(values):
    term = sets.empty(Finset(NAT))
    for value in values:
        term = sets.insert(coerce(value, NAT), term)
    return term


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sets(st.integers(0, 9), min_size=1, max_size=5), st.sets(st.integers(0, 9), max_size=4))
def test_finite_sets_agree_with_pythons(first, second):
    s, t = finset(first), finset(second)
    assert set(value_of(families.symmetric_difference(s, t))) == first ^ second
    assert set(value_of(s + t)) == {a + b for a in first for b in second}
    assert value_of(maps.Disjoint(s, t)) == first.isdisjoint(second)
    assert value_of(finsets.largest(s)) == max(first)
    assert value_of(finsets.sup(t, lam(k, k * k))) == max(second, default=0) ** 2
    assert value_of(sets.card(finsets.subsets_of_size(2, s))) == len(first) * (len(first) - 1) // 2
    assert set(value_of(finsets.union_over(s, lam(k, sets.below(k))))) == set(range(max(first)))


def test_a_sum_runs_over_a_finite_set():
    assert value_of(Sum(k * k, (k, finset([1, 2, 3])))) == 14
    assert value_of(Product(k, (k, finset([])))) == 1
    assert latex(Sum(k, (k, S))) == r"\sum_{k \in S} k"
    assert verdict_of(S, T, Eq(Sum(k, (k, sets.union(S, T))), Sum(k, (k, S)) + Sum(k, (k, T)))) == "refuted"
    with pytest.raises(StatementError, match="Finset of ℕ"):
        Sum(k, (k, Var("U", SetOf(NAT))))


def test_pythons_operators_work_on_fractions_and_indices():
    q, i, two = Var("q", RAT), Var("i", Fin(3)), coerce(2, Fin(3))
    assert [term.sort for term in (2 * q + n, q / 2 + Fraction(1, 2), -(abs(q) ** 2), q + Var("x"))] == [
        RAT
    ] * 3 + [REAL]
    assert (value_of(two + 2), value_of(-two), value_of(cast(two, NAT) + 2)) == ("#1", "#1", 4)
    assert verdict_of(i, i < i + 1) == "refuted"
    assert verdict_of(q, q <= q**2 + Fraction(1, 4)) == "supported"


def test_an_injection_of_a_finite_type_is_onto_only_itself():
    X, Y = space("X", ["Fintype"]), space("Y", ["Fintype"])
    f, g = Var("f", Fn(X, X)), Var("g", Fn(X, Y))
    assert verdict_of(X, f, maps.Injective(f), maps.Surjective(f)) == "supported"
    assert verdict_of(X, Y, g, maps.Injective(g), maps.Surjective(g)) == "refuted"


def test_the_size_of_a_set_of_whole_numbers_is_decided_where_it_can_be():
    assert leaning(value_of(families.Infinite(set_of(k, Eq(k % 2, 0))))) is True
    assert value_of(sets.Finite(set_of(k, 3 * k < 50))) is True


def test_a_set_is_listed_from_the_conditions_on_its_members():
    a, b, d = variables("a b d", INT)
    p, s = Var("p", Pair(NAT, NAT)), finset([1, 4, 6])
    gaps = exists(n, And(sets.belongs(s, n), exists(k, And(sets.belongs(s, k), Eq(cast(n, INT) - k, d)))))
    assert sorted(value_of(set_of(d, gaps))) == [-5, -3, -2, 0, 2, 3, 5]
    assert sorted(value_of(set_of(a, exists(b, Eq(a**2 + b * b, 25))))) == [-5, -4, -3, 0, 3, 4, 5]
    assert value_of(set_of(k, Or(Eq(k, 9), 2**k + 1 <= 9))) == [9, 0, 1, 2, 3]
    assert value_of(set_of(p, Eq(first(p) + 2 * second(p), 4))) == [[0, 2], [2, 1], [4, 0]]
    assert value_of(exists(a, b, Eq(a**2 - b**2, 201))) is not False


def test_a_hypothesis_that_describes_a_set_gives_it():
    sevens = forall(k, Iff(sets.belongs(S, k), And(k < 500, Eq(k % 7, 0))))
    assert [verdict_of(S, sevens, Eq(sets.card(S), size)) for size in (71, 72)] == ["refuted", "supported"]


def test_a_missing_solution_of_an_equation_is_sought_as_a_variable():
    solutions = set_of(k, Eq(whole_numbers.sigma(1, k), 2 * k + 16))
    assert verdict_of(Eq(solutions, sets.empty(SetOf(NAT))), effort=0.5) == "refuted"


def test_a_sequence_that_is_met_at_a_few_places_is_free_there():
    u = Var("u", Fn(NAT, NAT))
    wanted = [exists(u, And(u(0) > 90, u(1) > u(0), Eq(u(0) + u(1), total))) for total in (182, 183)]
    assert list(map(value_of, wanted)) == [False, True]


def test_a_largest_antichain_is_grown():
    points = Finset(Fin(4))
    family, (a, b) = Var("F", Finset(points)), variables("a b", points)
    antichain = forall(a, sets.belongs(family, a), b, sets.belongs(family, b), sets.subset(a, b), Eq(a, b))
    assert verdict_of(family, antichain, sets.card(family) <= 5, effort=0.5) == "refuted"


def test_sets_that_no_part_of_their_condition_bounds_are_counted():
    r, z = Var("r"), Var("z", INT)
    conditions = [
        (r, Eq(r**3, 2 * r)),
        (r, Eq(abs(r - 1), 2)),
        (z, z * z - 3 * z < 10),
        (r, r**2 < 1),
        (z, z * z > 3),
    ]
    assert [value_of(sets.ncard(fn.set_of(*condition))) for condition in conditions] == [3, 2, 6, 0, 0]


def test_a_whole_number_is_solved_for_in_an_equation_of_reals():
    z = Var("z", INT)
    turns = [exists(z, Eq(share * fn.pi / 4, fn.pi / 4 + z * fn.pi)) for share in (-7, 2, 9)]
    assert list(map(value_of, turns)) == [True, False, True]
    r = Var("r")
    assert value_of(exists(z, And(Eq(r * z, 0), z > 5)), r=0) is True


def test_no_function_meets_what_contradicts_itself_at_a_few_points():
    f, r, m = Var("f", Fn(REAL, REAL)), Var("r"), Var("m", NAT)
    assert value_of(exists(f, forall(r, Eq(f(r) - f(-r), 1)))) is False
    # Only functions that no shape gives have these properties.
    assert value_of(exists(f, forall(r, Eq(f(f(r)), -r)))) is not False
    assert value_of(exists(f, forall(m, Eq(f(m + 1), f(m) ** 2 + m + 1)))) is not False
