import operator
import re
from fractions import Fraction

import math_core
import pytest
import sympy
from hypothesis import given, settings, strategies as st

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq, Max, Min, cast, inverse, real
from lemmalab.statements.core.definitions import Definition, Structure, recursion
from lemmalab.statements.core.logic import (
    And,
    If,
    Implies,
    Not,
    Or,
    Some,
    assume,
    clause,
    exists,
    forall,
    let,
)
from lemmalab.statements.core.sorts import (
    INNER_PRODUCT_SPACE,
    NAT,
    NNREAL,
    REAL,
    Fn,
    Matrix,
    Measure,
    Vector,
    space,
    variables,
)
from lemmalab.statements.core.terms import Num, Var
from lemmalab.statements.mathlib.functions import Sum, exp, log, of_real, sqrt
from lemmalab.statements.mathlib.linear import LipschitzWith, finrank, gradient, norm, transpose
from lemmalab.statements.mathlib.measures import integral
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.statements.syntax.latex import Printer, latex
from lemmalab.statements.syntax.latex_names import escaped, symbol
from lemmalab.statements.syntax.typesetting import (
    Item,
    Row,
    block,
    declaration_latex,
    milestone_latex,
    pointwise_block,
)

a, b, c, alpha, C = variables("a b c alpha C")
n, k, d = variables("n k d", NAT)
x, f, M = Var("x", Vector(d)), Var("f", Fn(Vector(d), REAL)), Var("M", Matrix(d))
Omega = space("Omega", silent=True)
omega, P = Var("omega", Omega), Var("P", Measure(Omega))
X, T, K = Var("X", Fn(REAL, Omega, REAL)), Var("T", Fn(NAT, REAL)), Var("K", NNREAL)
strictly_typeset = math_core.LatexToMathML(allow_unreliable_rendering=True).convert_with_local_state


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (b + a - c, "b + a - c"),
        (a - (b - c), r"a - \left(b - c\right)"),
        (a - -b, r"a - \left(-b\right)"),
        (-(a + b), r"-\left(a + b\right)"),
        (-alpha * a * b, r"-\alpha a b"),
        (c + -a * b, r"c + \left(-a b\right)"),
        (c * (-a * b), r"c \, \left(-a b\right)"),
        ((a + b) * c, r"\left(a + b\right) \, c"),
        (a * 2, r"a \cdot 2"),
        (2 * (real(1) / 3), r"2 \cdot \frac{1}{3}"),
        (a / a, r"\frac{a}{a}"),
        ((a / b) ** 2, r"\left(\frac{a}{b}\right)^{2}"),
        ((a**2) ** n, r"\left(a^{2}\right)^{n}"),
        ((-a) ** 2, r"\left(-a\right)^{2}"),
        (-(a**2), "-a^{2}"),
        (a ** Fraction(3, 2), "a^{3/2}"),
        (a ** (b / (2 * c)), r"a^{b/\left(2 c\right)}"),
        (a ** (b / 2 * c), r"a^{\left(b/2\right) \, c}"),
        (sqrt(a) ** 2, r"\left(\sqrt{a}\right)^{2}"),
        (inverse(a * b), r"\left(a b\right)^{-1}"),
        (exp(-a * b / 2), "e^{-a b/2}"),
        (exp(-(3 * a / 4) * b), r"e^{-\left(3 a/4\right) \, b}"),
        (-Sum(T(k), (k, 1, n)) * a, r"-\left(\sum_{k = 1}^{n} T_{k}\right) \, a"),
        (exp(a) ** 2, r"\left(e^{a}\right)^{2}"),
        (n - 1, r"n \mathbin{\dot{-}} 1"),
        (k + (n - 1), r"k + \left(n \mathbin{\dot{-}} 1\right)"),
        (a + (b - c), "a + b - c"),
        (cast(n + 1) * a, r"\left(n + 1\right) \, a"),
        (of_real(a + b) * of_real(c), r"\left(a + b\right) \, c"),
        (n % 2 * k, r"\left(n \bmod 2\right) \, k"),
        (Num(Fraction(1, 10**9), REAL), "10^{-9}"),
        (Min(a, b, Max(b, c)), r"\min\left(a, b, \max\left(b, c\right)\right)"),
        (a * Sum(T(k), (k, 1, n)), r"a \sum_{k = 1}^{n} T_{k}"),
        (Sum(T(k), (k, 1, n)) * a, r"\left(\sum_{k = 1}^{n} T_{k}\right) \, a"),
        (Sum(T(k) + 1, (k, 1, n)), r"\sum_{k = 1}^{n} \left(T_{k} + 1\right)"),
        (1 - transpose(M), r"I - M^{\top}"),
        (gradient(f), r"\nabla f"),
        (norm(x) ** 2, r"\left\|x\right\|^{2}"),
        (integral(omega, X(a, omega) ** 2, P), r"\mathbb{E}\left[X_{a}^{2}\right]"),
        (If(a < 1, a + b, 0), r"\left(a + b\right) \, \mathbf{1}_{\{a < 1\}}"),
        (And(0 < a, a <= 1), r"0 < a \le 1"),
        (And(0 < a, b <= 1), r"0 < a \text{ and } b \le 1"),
        (And(Or(a < 0, b < 0), c < 0), r"\left(a < 0 \text{ or } b < 0\right) \text{ and } c < 0"),
        (Not(Eq(a, b)), r"\neg \left(a = b\right)"),
        (Implies(Implies(a < b, b < c), a < c), r"\left(a < b \Rightarrow b < c\right) \Rightarrow a < c"),
        (forall(a, b, n, a < b), r"\forall\, a, b \in \mathbb{R}, n \in \mathbb{N},\ a < b"),
        (exists(K, LipschitzWith(K, f)), r"f \text{ is Lipschitz}"),
    ],
)
def test_a_term_prints_as_written(term, expected):
    assert latex(term) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gamma0", r"\gamma_{0}"),
        ("x_star", r"x_{\star}"),
        ("c1_breve", r"\breve{c}_{1}"),
        ("x_max", r"x_{\mathrm{max}}"),
        ("α₁", r"\alpha_{1}"),
        ("y'", "y'"),
        ("rate", r"\mathrm{rate}"),
        ("step_size", r"\text{step\_size}"),
    ],
)
def test_a_name_becomes_its_symbol(name, expected):
    assert symbol(name) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(alphabet="ab1_'\\{}$%&#^~<> α", min_size=1))
def test_any_name_is_typeset_as_text(name):
    strictly_typeset(latex(Var(name) ** 2), displaystyle=False)


def test_prose_cannot_run_a_command():
    assert escaped(r"\input{x} 50%") == r"\textbackslash{}input\{x\} 50\%"


def terms(inner):
    pairs = st.tuples(inner, inner)
    binary = [lambda u, v: u + v, lambda u, v: u - v, lambda u, v: u / v, lambda u, v: u**v]
    return st.one_of(
        *(pairs.map(lambda pair, join=join: join(*pair)) for join in binary),
        *(inner.map(function) for function in (exp, log, sqrt, abs, inverse, lambda u: u * T(n))),
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.recursive(st.sampled_from([a, Var("x0"), Var("y'"), Var("z", latex=r"z^\star")]), terms, max_leaves=8)
)
def test_any_arithmetic_is_valid_latex(term):
    strictly_typeset(latex(term), displaystyle=True)


def read(text):
    """The value that a reader gives it: juxtaposition binds tighter than a slash."""
    tokens = re.findall(r"\\frac|[-+/^(){}abc]|\d+", re.sub(r"\\(left|right|cdot|,)", " ", text))

    def take(*signs):
        return tokens.pop(0) if tokens and tokens[0] in signs else None

    def atom():
        token = tokens.pop(0)
        if token in "({":
            value, _ = total(), tokens.pop(0)
        else:
            value = atom() / atom() if token == r"\frac" else sympy.sympify(token)
        return value ** atom() if take("^") else value

    def product():
        value = atom()
        while tokens and tokens[0] not in "+-/)}":
            value *= atom()
        return value / product() if take("/") else value

    def total():
        value = -product() if take("-") else product()
        while sign := take("+", "-"):
            value += product() if sign == "+" else -product()
        return value

    return total()


OPERATIONS = (
    operator.add,
    operator.sub,
    operator.mul,
    operator.truediv,
    lambda u, v: -u * v,
    lambda u, v: u**2 * v,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(
        st.sampled_from([(a, sympy.Symbol("a")), (b, sympy.Symbol("b")), (real(3), sympy.Integer(3))]),
        lambda inner: st.builds(
            lambda op, u, v: (op(u[0], v[0]), op(u[1], v[1])), st.sampled_from(OPERATIONS), inner, inner
        ),
        max_leaves=6,
    ),
    st.booleans(),
)
def test_arithmetic_reads_back_as_what_it_is(pair, in_exponent):
    term, meaning = pair
    point = {"a": sympy.Rational(7, 11), "b": sympy.Rational(13, 5)}
    assert read(Printer(script=in_exponent).text(term)).subs(point) == meaning.subs(point)


def test_only_the_symbol_of_a_definition_is_its_link():
    beta = Definition("beta", [a], a + 1, latex=r"\beta_1\left(#a\right)")
    assert Printer({beta: "here"}).text(beta(beta(b))) == (
        r"\href{here}{\beta_1}\left(\href{here}{\beta_1}\left(b\right)\right)"
    )


def test_an_exponent_stands_above_the_index_of_a_link():
    size = let("c1", a)
    assert Printer({size: "here"}).text(size**2) == r"\href{here}{c}_{1}^{2}"


def test_variables_are_gathered_but_never_across_an_existential():
    statement = forall(a, assume("pos", 0 < a), b, Some(C), And(0 < C, forall(c, a + b <= C * c)))
    assert block(statement, Printer()).rows == [
        Row("forall", [Item(r"a, b \in \mathbb{R}")]),
        Row("assume", [Item("0 < a", "pos")]),
        Row("exists", [Item(r"C \in \mathbb{R}"), Item("0 < C")]),
        Row("forall", [Item(r"c \in \mathbb{R}")]),
    ]


def test_a_variable_is_not_moved_over_a_hypothesis_on_its_namesake():
    rows = block(forall(a, 0 < a, a, a <= 1), Printer()).rows
    assert [row.kind for row in rows] == ["forall", "assume", "forall"]


def test_a_clause_shows_an_existential_only_if_it_is_chosen_for_each_instance():
    a, root = variables("a r")
    for binders, kinds in (([a, Some(root)], ["exists"]), ([Some(root), a], [])):
        milestone = Milestone("m", given=binders, conclusion=a <= root**2)
        shown = pointwise_block(milestone.obligations[0], milestone, Printer())
        assert [row.kind for row in shown.rows] == kinds


def test_a_recursion_is_two_equations():
    previous = Var("previous")
    walk = Definition("walk", [a, n], recursion(n, a, previous, 2 * previous), latex="w_{#n}")
    assert declaration_latex(walk) == r"\[ w_{0} := a,\qquad w_{n + 1} := 2 w_{n} \]"


def test_a_structure_lists_its_fields_and_conditions():
    shown = declaration_latex(Structure("Rates", [], [a], [assume("a_pos", 0 < a)]))
    assert r"the data $a \in \mathbb{R}$" in shown and r"$0 < a$~({\texttt{a\_pos}})" in shown


def test_a_milestone_shows_its_hypotheses_names_and_clauses():
    bound = let("K", 40 * a)
    milestone = Milestone(
        "m",
        given=[a, assume("a_pos", 0 < a), bound],
        conclusion=And(clause("up", a <= bound), clause("low", 0 <= a)),
    )
    shown = milestone_latex(milestone)
    assert all(part in shown for part in (r"a\_pos", "$K := 40 a$", r"\texttt{up}", r"\[ a \le K \]"))
    assert "$K := 41 a$" in milestone_latex(milestone.variant("v", replacing={real(40): 41}))


@pytest.mark.parametrize("name", COLLECTION_NAMES)
def test_every_statement_of_the_catalogue_is_valid_latex(name):
    for milestone in collection(name).milestones:
        for term in (milestone.statement, *(obligation.claim for obligation in milestone.obligations)):
            strictly_typeset(latex(term), displaystyle=True)


def test_a_name_of_two_letters_is_not_set_like_a_product():
    assert latex(Var("ab") * c) == r"\mathrm{ab} \, c"
    assert latex(a * b * c) == "a b c"


@pytest.mark.parametrize("names", ["eps epsilon", "x1 x_1", "lam λ", "alpha α"])
def test_two_names_in_one_statement_never_share_a_symbol(names):
    first, second = variables(names)
    left, right = block(forall(first, second, first <= second), Printer()).claim.split(r" \le ")
    assert left != right


def test_a_dimension_is_called_d_only_where_the_statement_introduces_it():
    E, F = (space(name, INNER_PRODUCT_SPACE) for name in "EF")
    alone = block(forall(E, 0 < finrank(E)), Printer())
    assert (alone.rows[0].items[0].latex, alone.claim) == (r"E \text{ Euclidean of dimension } d", "0 < d")
    assert block(forall(E, F, finrank(E) <= finrank(F)), Printer()).claim.count(r"\dim") == 2
    assert block(forall(E, d, d <= finrank(E)), Printer()).claim == r"d \le \dim\left(E\right)"


def test_an_argument_that_a_notation_hides_is_shown_where_two_uses_differ_in_it():
    bound = Definition("bound", [alpha, a], a / alpha, latex=r"K\left(#a\right)")
    shown = block(forall(alpha, a, bound(alpha, a) <= bound(alpha / 2, a)), Printer()).claim
    assert shown == r"K\left(a\right) \le K\left(a\right)\left[\alpha \leftarrow \alpha/2\right]"
    assert "leftarrow" not in block(forall(b, a, bound(b, a) <= bound(b, 2 * a)), Printer()).claim
