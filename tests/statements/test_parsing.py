import pytest
import sympy
from hypothesis import given, settings, strategies as st

from lemmalab import INT, InputError, Var, lower, parse

WHOLE = {name: Var(name, INT) for name in "ab"}


def value(formula, arithmetic="real", **point):
    return lower(parse(formula, WHOLE, arithmetic), {name: sympy.Integer(v) for name, v in point.items()})


@given(st.integers(-9, 9), st.integers(-9, 9).filter(bool))
def test_quotient_and_remainder_are_pythons_on_paper_and_euclids_in_lean(a, b):
    assert (value("a // b", a=a, b=b), value("a % b", a=a, b=b), value("Mod(a, b)", a=a, b=b)) == (
        a // b,
        a % b,
        a % b,
    )
    assert value("a % b", "lean", a=a, b=b) == a % abs(b)
    assert value("b*(a // b) + a % b", "lean", a=a, b=b) == a


@given(st.integers(0, 6), st.integers(-2, 8))
def test_pascals_rule_holds_beyond_the_edges_of_the_triangle(a, b):
    assert value("binomial(a + 1, b) - binomial(a, b) - binomial(a, b - 1)", a=a, b=b) == 0


@pytest.mark.parametrize("length", [3, 41, 500])
def test_a_chain_of_any_length_has_the_value_that_sympy_gives_it(length):
    total = "1" + "".join(f" {'+-'[i % 3 == 0]} {i}*a" for i in range(length))
    product = "1" + "".join(f" {'*/'[i % 2]} (a + {i})" for i in range(length))
    for formula in (total, product):
        assert value(formula, a=3) == sympy.sympify(formula.replace("a", "3"))


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("α² ≤ ½·x₁⁻¹", "alpha**(2) <= (1/2)*x1**(-1)"),
        ("||x| − 1| < 1 ∨ ¬ y ≠ 0", "Or(Abs(Abs(x) - 1) < 1, Not(Ne(y, 0)))"),
    ],
)
def test_pasted_text_reads_as_typed_text(pasted, typed):
    assert parse(pasted) == parse(typed)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("sin(x, y)", "sin does not take 2"),
        ("Mod(x)", "Mod does not take 1"),
        ("sine(x)", "did you mean sin"),
        ("exp + 1", "exp is a function"),
        ("√x² >= 0", "how far the root reaches"),
        ("x!", "must be a whole number"),
        ("a" + " % 7" * 200, "150 operations deep"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, cause):
    with pytest.raises(InputError, match=cause):
        parse(formula, WHOLE)


@pytest.mark.parametrize("formula", ["cbrt(-8)", "root(-32, 5)", "root(-8, a)", "-root(16, a + 1)"])
def test_an_odd_root_of_a_negative_number_is_negative(formula):
    assert value(formula, a=3) == -2


@given(st.fractions(-3, 3, max_denominator=3), st.fractions(-3, 3, max_denominator=3), st.integers(1, 3))
@settings(max_examples=100, deadline=None, derandomize=True)
def test_a_multiple_of_a_variable_is_lowered_to_sympys_own_form(first, second, divisor):
    lowered = lower(parse(f"({first})*(({second})*x)/{divisor}"))
    x = sympy.Symbol("x", real=True)
    assert lowered == sympy.Rational(first * second / divisor) * x
    for wave in (sympy.cos, sympy.sin):
        assert lower(parse(f"({first})*{wave}(({second})*x)")) == sympy.Rational(first) * wave(second * x)
