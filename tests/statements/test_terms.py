import copy
import operator
import pickle
from fractions import Fraction
from functools import reduce

import pytest
import sympy
from hypothesis import given, strategies as st

from lemmalab import (
    ENNREAL,
    NAT,
    REAL,
    And,
    Definition,
    Eq,
    Fin,
    Fn,
    Max,
    StatementError,
    Structure,
    Sum,
    Var,
    Vector,
    cast,
    exp,
    forall,
    integral,
    lam,
    let,
    lower,
    norm,
    of_real,
    parse,
    recursion,
    variables,
)
from lemmalab.statements.core.rewriting import match, substitute
from lemmalab.statements.core.sorts import Measure

a, b, x, y = variables("a b x y")
n, k = variables("n k", NAT)
d = Var("d", NAT, implicit=True)
u, v = variables("u v", Vector(d))
row = Var("row", Fn(Fin(2), REAL))
negative = -a

real_terms = st.recursive(
    st.sampled_from([a, b, x]),
    lambda inner: st.one_of(
        st.builds(
            lambda s, t, build: build(s, t),
            inner,
            inner | st.integers(0, 9),
            st.sampled_from([lambda s, t: s + t, lambda s, t: t - s, lambda s, t: s * t, lambda s, t: t / s]),
        ),
        st.builds(lambda s: -s, inner),
        st.builds(lambda s: s**2, inner),
        st.builds(exp, inner),
    ),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("term", "shown"), [(x / x, "x/x"), (b + a, "b + a"), (-negative, "-(-a)"), (a * (1 / b), "a*(1/b)")]
)
def test_a_term_keeps_what_was_written(term, shown):
    for survivor in (term, pickle.loads(pickle.dumps(term)), copy.deepcopy(term), term.func(*term.args)):
        assert (str(survivor), survivor) == (shown, term)


@given(real_terms)
def test_printed_text_reads_back_as_the_same_term(term):
    assert parse(str(term)) == term


@given(real_terms, real_terms)
def test_substitution_commutes_with_lowering(term, value):
    point = {
        sympy.Symbol(name, real=True): sympy.Rational(p, 11) for name, p in (("a", 2), ("b", 3), ("x", 5))
    }
    direct = lower(substitute(term, {"x": value})).xreplace(point)
    assert (
        direct == lower(term, {"x": lower(value).xreplace(point)}).xreplace(point) or not direct.is_Rational
    )


def test_a_cast_goes_to_the_leaves_unless_it_is_explicit():
    assert (n - 1).sort == NAT
    assert ((n - 1) * x).children[0].sort == REAL
    assert lower((n - 1) * x, {"n": sympy.S.Zero, "x": sympy.S.One}) == -1
    assert lower(cast(n - 1) * x, {"n": sympy.S.Zero, "x": sympy.S.One}) == 0


def test_slash_never_rounds():
    assert lower(n / 2, {"n": sympy.Integer(3)}) == Fraction(3, 2)
    assert lower(n // 2, {"n": sympy.Integer(3)}) == 1


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: x + 0.5, "Fraction"),
        (lambda: x + u, "cannot stand"),
        (lambda: u * v, "inner"),
        (lambda: u <= v, "takes numbers"),
        (lambda: 0 < x < 1, "And"),
        (lambda: exp(u), "takes x"),
        (lambda: of_real(x) <= x, "cannot combine"),
        (lambda: forall(x, x == x), "Eq|proposition"),
        (lambda: x + sympy.exp(1), "lemmalab's functions"),
        (lambda: Definition("f", [x], x + y), "uses y"),
        (lambda: Sum(Var("k") * k, (k, 1, n)), "k is used both as ℝ and as ℕ"),
        (lambda: reduce(operator.sub, [x] * 200), "150 operations deep"),
        (lambda: norm(row), "supremum norm"),
        (lambda: row(2), "cannot stand where Fin"),
        (lambda: u(n), "cannot stand where Fin"),
        (lambda: Var("m", int), "the sort of m"),
        (lambda: Var("m", x), "the sort of m"),
        (lambda: lam(x, let("k", x + 1) * 2), "would change"),
    ],
)
def test_an_ill_typed_term_fails_where_it_is_written(write, cause):
    with pytest.raises(StatementError, match=cause):
        write()


def test_thousands_of_operands_make_a_shallow_term():
    total, largest = sum(i * x for i in range(3000)), Max(*range(3000))
    assert max(total.height, largest.height, And(*(i <= x for i in range(3000))).height) < 60
    assert lower(total, {"x": sympy.S.One}) == sum(range(3000))
    assert str(total).replace("(", "").replace(")", "") == " + ".join(["0", *(f"{i}*x" for i in range(3000))])


def test_a_definition_is_not_printed_as_the_operator_of_its_name():
    assert str(Definition("power", [x, n], x * n)(y, 2)) == "power(y, 2)"


def test_two_structures_of_one_name_are_different_sorts():
    assert Structure("S", [], [x], [])() != Structure("S", [], [y], [])()


def test_a_recursion_starts_from_a_plain_number_and_is_lowered_step_by_step():
    halves = Definition("halves", [n], recursion(n, 1, x, x / 2 + n))
    assert lower(halves(3)) == Fraction(21, 8)


def test_a_numeral_takes_the_sort_beside_it():
    assert (of_real(x) * Fraction(1, 2)).sort == ENNREAL
    assert Eq(u, 0).children[1].sort == u.sort


def test_substitution_captures_no_index():
    total = substitute(Sum(k * n, (k, 1, 3)), {"n": k})
    assert lower(total).doit() == 6 * lower(k)


def test_a_pattern_fits_any_integrand_and_any_bound_name():
    f, mu = Var("f", Fn(Vector(d), REAL)), Var("mu", Measure(Vector(d)))
    holes = match(integral(u, f(u), mu), integral(v, norm(v) ** 2, mu))
    assert holes["f"](u) == norm(u) ** 2
    assert match(integral(u, a, mu), integral(v, norm(v), mu)) is None
    assert match(a + a, x + y) is None
