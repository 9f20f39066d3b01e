"""Nodes in quantities, as text and in sympy."""

from fractions import Fraction

import pytest
import sympy

from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Var
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.arithmetics.quantities import quantity_of, truth_of
from lemmalab.witnesses.symbolic.nodes import TRUE, apply, constant, loop, undecided, variable
from lemmalab.witnesses.symbolic.printing import text_of
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy, symbol_of, sympy_of
from lemmalab.witnesses.symbolic.translation import NotScalar, node_of

pytestmark = pytest.mark.usefixtures("many_bits")

WHOLE = {"n": Var("n", NAT)}
POINT = {"x": Quantity.of(Fraction(1, 2)), "n": Quantity.of(3), "k_0": Quantity.of(10)}
X = variable("x")
VALUES = [
    ("Sum(Sum(x*i*j, (j, 1, i)), (i, 1, n))", Fraction(25, 2)),
    ("Product(k_0 + k, (k, 1, n)) + Sum(k, (k, 0, n))", 1722),
    ("Piecewise((1/x, And(x > 0, Or(n == 3, x != 1))), (0, True))", 2),
    ("Min(x, n) - Max(x, -n)**2 + Abs(-x)*sign(x) + floor(n/2)", Fraction(7, 4)),
    ("factorial(n) + binomial(n + 1, 2) + Gamma(n)", 14),
    ("round(x) + round(-x) + fract(-x) + ceiling(x) + sqrt(x**2)", 3),
    ("(-x)**n / x**(-2)", Fraction(-1, 32)),
]


def node(text, arithmetic="real"):
    return node_of(parse(text, WHOLE, arithmetic))


@pytest.mark.parametrize(("text", "value"), VALUES)
def test_a_node_keeps_its_exact_value_through_text_and_through_sympy(text, value):
    for form in (node(text), node(text_of(node(text))), node_of_sympy(sympy_of(node(text)))):
        found = quantity_of(form, POINT)
        assert (found.is_exact, found.fraction, found.origin.junk) == (True, value, frozenset())


def test_a_whole_argument_reads_back_as_whole():
    original = node("factorial(2**(n - 1)) + gcd(n, 10**20)", "lean")
    assert int(quantity_of(node(text_of(original)), POINT)) == 25


@pytest.mark.parametrize("text", ["1/(n - 3)", "Sum(x, (k, 4, n))", "Piecewise((1, log(-x) < 0), (2, True))"])
def test_a_junk_value_is_recorded(text):
    assert quantity_of(node(text), POINT).origin.junk


def test_what_is_not_needed_is_not_run():
    endless = node("Sum(k, (k, 1, 10**30))")
    positive = apply("lt", 0, endless)
    assert truth_of(apply("or", apply("lt", 0, X), positive), POINT).holds is True
    assert truth_of(apply("and", apply("lt", X, 0), positive), POINT).holds is False
    assert int(quantity_of(apply("if", apply("lt", X, 0), endless, 1), POINT)) == 1
    with pytest.raises(NoMethod, match="at most"):
        truth_of(positive, POINT)


def test_an_undecided_part_matters_only_where_the_rest_leaves_it_open():
    assert truth_of(apply("and", undecided("why"), TRUE), {}).holds is None
    assert truth_of(apply("or", undecided("why"), TRUE), {}).holds is True


def test_a_deep_graph_with_shared_nodes_is_run_once():
    deep = X
    for _ in range(5000):
        deep = (deep + deep) / 2 + 1
    assert quantity_of(deep, POINT).fraction == Fraction(10_001, 2)


def test_an_inner_loop_may_reuse_the_name_of_an_outer_index():
    k = variable("k", "int")
    nested = loop("sum", k, k * loop("sum", k, k, constant(1), constant(4)), constant(1), constant(3))
    assert int(quantity_of(nested, {})) == 6 * 10


def test_sympys_answers_come_back_as_nodes():
    x = symbol_of(X)
    assert node_of_sympy(sympy.integrate(sympy_of(node("exp(-x**2)")), x)) is node("1/2*sqrt(pi)*erf(x)")
    assert quantity_of(node_of_sympy(sympy_of(node("Gamma(x)")).diff(x)), POINT).ball.overlaps(
        quantity_of(node("Gamma(x)*digamma(x)"), POINT).ball
    )
    assert quantity_of(node_of_sympy(sympy.Heaviside(2 * x - 1)), POINT).fraction == Fraction(1, 2)
    assert node_of_sympy(sympy.sec(x) + sympy.E) is node("E + 1/cos(x)")


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        (sympy.zeta(symbol_of(X)), "zeta"),
        (sympy.oo, "oo"),
        (sympy.I, "I"),
        (sympy.polygamma(1, symbol_of(X)), "polygamma"),
    ],
)
def test_what_has_no_node_is_refused_by_name(expression, name):
    with pytest.raises(NotScalar, match=name):
        node_of_sympy(expression)


def test_what_sympy_lacks_is_refused_by_name():
    with pytest.raises(NotScalar, match="gcd"):
        sympy_of(node("gcd(n, 6)"))
