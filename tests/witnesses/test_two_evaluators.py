"""A witness's instances are evaluated in quantities, and any other is grounded. Both must mean the same."""

from fractions import Fraction
from itertools import product

import pytest

from lemmalab import (
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    REAL,
    Eq,
    Fin,
    Fn,
    InputError,
    Matrix,
    Milestone,
    Notion,
    Pair,
    Var,
    Vector,
    Witness,
    evaluate,
    first,
    norm,
    real,
    variables,
)
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import INNER_PRODUCT_SPACE, RAT, ZMod, space
from lemmalab.statements.core.terms import App, Num
from lemmalab.statements.mathlib import functions as fn, linear, sets
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.numbers.effort import Effort

VALUES = {
    NAT: [0, 1, 7],
    INT: [-7, 0, 2],
    REAL: ["-7/2", 0, 4],
    NNREAL: [0, "1/4", 4],
    ENNREAL: [0, "1/4", "oo"],
}
ON_ALL = [ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE, ar.MIN, ar.MAX]
x, y = variables("x y")
m, n = variables("m n", NAT)
u, v = variables("u v", Fn(Fin(2), REAL))
A, B = variables("A B", Matrix(2))
ARRAYS = {
    "u": [1, 2],
    "v": [3, -5],
    "A": [[1, 2], [3, 4]],
    "B": [[0, 1], [-1, 5]],
    "x": 3,
    "y": "1/2",
    "n": 5,
}


def operations():
    for sort in VALUES:
        a, b = variables("a b", sort)
        yield from (App(notion, a, b) for notion in ON_ALL)
        yield from (
            App(ar.POWER, a, Var("b", exponent))
            for exponent in [NAT, *[INT, REAL] * (sort not in (NAT, INT))]
        )
        yield from (a // b, a % b) if sort in (NAT, INT) else [App(ar.INVERSE, a)]
    yield from (
        notion(x) for notion in (fn.floor, fn.nat_floor, fn.nat_ceiling, fn.sign, fn.of_real, fn.to_nnreal)
    )
    yield from (fn.to_nat(Var("a", INT)), fn.to_real(Var("a", ENNREAL)), abs(x), -x)


def ruled(milestone):
    """With a family, instances are read for rules."""
    witness = Witness()
    witness.family(milestone)(lambda _: None)
    return witness


def both_trials(claim, instance):
    milestone = Milestone("toy", given=[*claim.free.values()], conclusion=claim)
    subject, [obligation] = Subject(milestone, ruled(milestone)), milestone.obligations
    instance = {name: instance[name] for name in claim.free}
    return subject.trial(instance, obligation, Effort(0)), subject.grounded(instance, obligation, Effort(0))


@pytest.mark.parametrize("term", list(operations()), ids=lambda term: f"{term}:{term.sort}")
def test_an_operation_on_numbers_has_one_value(term):
    for values in product(*(VALUES[variable.sort] for variable in term.free.values())):
        one, other = (
            trial.lhs for trial in both_trials(Eq(term, 0), dict(zip(term.free, values, strict=True)))
        )
        assert one.is_infinite == other.is_infinite, values
        assert one.is_infinite or abs(one.fraction - other.fraction) < Fraction(1, 10**30), values


i, j = variables("i j", Fin(3))
couple, square = Var("p", Pair(Fin(2), Fin(2))), Var("k", NAT)


@pytest.mark.parametrize(
    "claim",
    [
        App(ar.LE, u, u),
        App(ar.LE, u, u + u),
        Eq(first(linear.pair(x, y) + linear.pair(y, x)), x + y),
        Eq(fn.SUM_ALL(lam(couple, x)), 4 * x),
        Eq(App(fn.PRODUCT, lam(square, A), Num(0, NAT), Num(1, NAT)), A * A),
        Eq(A + App(ar.CAST, n, A.sort), A + 5),
        Eq(App(ar.CAST, n, ZMod(3)), Num(2, ZMod(3))),
        Eq(App(ar.CAST, n, RAT) / 2 * 2, 5),
        Eq(fn.SUM_ALL(lam(i, fn.SUM_ALL(lam(j, real(i) / real(j))))), Fraction(9, 2)),
        fn.member(y, sets.Icc(real(0), x)),
        ar.Ne(A * B, B * A),
    ],
    ids=str,
)
def test_an_operation_on_other_values_has_one_truth(claim):
    assert [trial.holds for trial in both_trials(claim, ARRAYS)] == [True, True]


def test_each_key_is_read_at_the_sizes_of_its_own_sort():
    M, w = Var("M", Matrix(m, n)), Var("w", Fn(Fin(n), REAL))
    f, point = Var("f", Fn(Vector(m), Vector(n + 1))), Var("point", Vector(m))
    measured, witness = Notion("measured", [point], REAL), Witness()
    witness.value(measured(point))(lambda m, n, d: 100 * m + 10 * n + d)
    image = linear.as_vector(linear.times_vector(M, w))
    claim = norm(image) ** 2 + norm(f(point)) ** 2 <= measured(point)
    milestone = Milestone("toy", given=[m, n, M, w, f, point], conclusion=claim)
    witness = Witness(witness, ruled(milestone))
    instance = {"M": [[1, 0, 0], [0, 0, 2]], "w": [1, 1, 1], "f": ["x1", "x2", 0, 1], "point": [3, 4]}
    [clause] = evaluate(milestone, instance, witness).clauses
    assert (float(clause.lhs.value), clause.rhs.value) == (pytest.approx(31), "232")
    for mistake in ({"w": [1, 1]}, {"f": ["x1", "x2", 0]}, {"m": 3}):
        with pytest.raises(InputError, match="the dimension"):
            evaluate(milestone, instance | mistake, witness)


def test_two_spaces_have_a_dimension_each():
    E, F = (space(name, INNER_PRODUCT_SPACE) for name in "EF")
    a, b = Var("a", E), Var("b", F)
    claim = real(linear.finrank(E)) + norm(a - Num(0, E)) <= norm(b - Num(0, F)) + real(linear.finrank(F))
    milestone = Milestone("toy", given=[E, F, a, b], conclusion=claim)
    for witness in (None, ruled(milestone)):
        [clause] = evaluate(milestone, {"a": [3, 4], "b": [1, 2, 2], "d": 2}, witness).clauses
        assert (clause.lhs.value, clause.rhs.value) == ("7", "6")
