"""Hypotheses are established from a typed formula, ties included."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings, strategies as st

from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.analysis.bisection import tight_range
from lemmalab.witnesses.symbolic.formula import Formula, coordinates, expression_of, float_value

LENGTH = "sqrt(1 + x1^2 + x2^2 + x3^2)"
HAIR = Fraction(1, 10**30)


def drift(*entries):
    return Formula.parse(list(entries), len(entries))


@pytest.mark.parametrize(
    ("entries", "alpha", "L"),
    [
        (["-x1 - tanh(x1)/2"], 1, "3/2"),
        (["-3*x1/2 + sin(7*x1 - 1)/14 + 1/2"], 1, 2),
        (["-x1 - log(1 + exp(2*x1))/2"], 1, 2),
        (["-x1 - x1/sqrt(2 + x1^2)"], 1, "1 + 1/sqrt(2)"),
        (["-x1 - sqrt(2)*atan(x1)"], 1, "1 + sqrt(2)"),
        (["-x1 - Max(-1, Min(1, x1))"], 1, 2),
        (["-x1 - x1/(1 + Abs(x1))"], 1, 2),
        (["-3*x1 + sin(x1) + sin(2*x1)/2"], 1, "33/8"),
        (["-2*x1 + exp(-x1^2/2)"], "2 - exp(-1/2)", "2 + exp(-1/2)"),
        (["-x1 + 2*x2", "-2*x1 - x2"], 1, "sqrt(5)"),
        (["-x1 + x2", "-x2"], "1/2", "(1 + sqrt(5))/2"),
        (["-2*x1 + x2", "x1 - 2*x2 + x3", "x2 - 2*x3"], "2 - sqrt(2)", "2 + sqrt(2)"),
        (["-x1 - tanh(x1 + x2)", "-x2 - tanh(x1 + x2)"], 1, 3),
        ([f"-x{i} - x{i}/{LENGTH}" for i in (1, 2, 3)], 1, 2),
    ],
)
def test_the_best_constants_are_accepted_and_none_better(entries, alpha, L):
    b, alpha, L = drift(*entries), number(alpha), number(L)
    assert (regularity.contracts_at(b, alpha), regularity.is_lipschitz_with(b, L)) == (True, True)
    assert True not in (regularity.contracts_at(b, alpha + HAIR), regularity.is_lipschitz_with(b, L - HAIR))
    assert (regularity.contracts_at(b, alpha * 2), regularity.is_lipschitz_with(b, L / 2)) == (False, False)


@pytest.mark.parametrize(
    "text",
    [
        "x1*tanh(x1)",
        "x1*tanh(x1/30 - 2)",
        "x1/(1 + exp(-x1))",
        "x1*atan(x1)",
        "sin(x1)/(1 + x1^2)",
        "cos(x1)*exp(-x1^2)",
        "log(cosh(x1))*tanh(x1)",
        "tanh(x1) + atan(2*x1)",
    ],
)
def test_a_slope_that_no_substitution_reaches_is_bounded_closely(text):
    slope = Formula.parse(text, 1).derivative
    values = slope.floats(np.sinh(np.linspace(-6, 6, 200_001))[:, None])
    low, high = map(float, tight_range(slope.expression).finite_ends)
    assert values.min() - 1e-4 < low <= values.min() + 1e-12
    assert values.max() - 1e-12 <= high < values.max() + 1e-4


@pytest.mark.parametrize("text", ["x1*sin(x1)", "x1^2*tanh(x1)", "x1*asinh(x1)", "tanh(x1) + exp(x1/1000)"])
def test_a_slope_that_grows_far_out_gets_no_bound(text):
    assert not tight_range(Formula.parse(text, 1).derivative.expression).is_bounded


def test_many_sparse_couplings_are_bounded_together():
    ring = drift(*(f"-2*x{i} + tanh(x{i % 20 + 1})/2" for i in range(1, 21)))
    assert float(regularity.contraction_rate(ring)) == pytest.approx(1.5)
    assert float(regularity.lipschitz_bound(ring)) == pytest.approx(2.5)


def test_a_softmax_is_lipschitz_and_a_huge_one_is_refused():
    def softmax(size):
        total = sympy.Add(*map(sympy.exp, coordinates(size)))
        return Formula([sympy.exp(x) / total for x in coordinates(size)], size)

    assert 0.5 <= float(regularity.lipschitz_bound(softmax(3))) <= 3
    with pytest.raises(NoMethod, match="too many coordinates"):
        regularity.lipschitz_bound(softmax(100))


def test_a_radial_field_is_bounded_past_the_limit_on_other_jacobians():
    length = sympy.sqrt(1 + sympy.Add(*(x**2 for x in coordinates(80))))
    assert float(regularity.lipschitz_bound(Formula([x / length for x in coordinates(80)], 80))) == 1


def test_a_sum_of_many_convex_ridges_keeps_its_exact_rate():
    ridges = [f"tanh(x1 + {k}*x2)" for k in range(8)]
    b = drift("-x1 - " + " - ".join(ridges), "-x2" + "".join(f" - {k}*{r}" for k, r in enumerate(ridges)))
    top = np.linalg.eigvalsh(np.eye(2) + sum(np.outer([1, k], [1, k]) for k in range(8)))[-1]
    assert regularity.contracts_at(b, number(1)) is True
    assert float(regularity.lipschitz_bound(b)) == pytest.approx(top)


@pytest.mark.parametrize("entry", ["-x1 - sign(x1)", "-x1 + atan(1/x1)", "-x1 - floor(x1)", "-x1 - x1^3"])
def test_a_jump_or_an_unbounded_slope_is_never_called_lipschitz(entry):
    assert regularity.is_lipschitz_with(drift(entry), number(100)) is not True


@pytest.mark.parametrize(
    ("entry", "answer"),
    [("-x1 - tanh(64*x1)/64", True), ("-x1 - Max(0, x1)", False), ("-x1 - x1^3", False)],
)
def test_smoothness_is_decided(entry, answer):
    assert regularity.is_c2_bounded(drift(entry)) is answer


@pytest.mark.parametrize(
    ("entries", "gradient", "laplacian"),
    [
        (["-x1 - (2/5)*tanh(5*x1 - 1)"], 3, Fraction(16 * 4 * 25, 27)),
        (["-x1 - log(1 + exp(3*x1))/3"], 2, Fraction(9, 16)),
        (["-2*x1 - sin(x1)", "-2*x2 - sin(2*x2)/2"], "sqrt(18)", 5),
        (["-x1 + 2*x2", "-2*x1 - x2"], "sqrt(10)", 0),
    ],
)
def test_the_derivative_norms_are_exact(entries, gradient, laplacian):
    b = drift(*entries)
    assert (regularity.gradient_norm(b) - number(gradient)).sign() == 0
    assert (regularity.laplacian_square(b) - number(laplacian)).sign() == 0


def test_the_radial_reduction_agrees_with_the_full_derivatives():
    b = drift(*(f"-x{i} - x{i}/{LENGTH}" for i in (1, 2, 3)))
    points = np.linspace(0, 3, 3001)[:, None] * np.array([2, -1, 2]) / 3
    laplacians = np.trace(b.derivative.derivative.floats(points), axis1=2, axis2=3)
    assert float(regularity.laplacian_square(b)) == pytest.approx((laplacians**2).sum(axis=1).max(), rel=1e-5)
    assert float(regularity.gradient_norm(b)) == pytest.approx(12**0.5)


@pytest.mark.parametrize(
    ("text", "dimension", "constant"),
    [
        ("sqrt(1 + x1^2)", 1, 1),
        ("3*x1 + 4*x2", 2, 5),
        ("sqrt((x1 - 1)^2 + x2^2)", 2, 1),
        ("sqrt(1 + x1^2 + 4*x2^2)", 3, 2),
        ("Max(x1, x2)", 2, 1),
        ("Abs(x1) + Abs(x2)", 2, 2**0.5),
        ("x1*tanh(x1)", 1, 1.1996786403),
    ],
)
def test_the_least_lipschitz_constant_is_enclosed(text, dimension, constant):
    found = regularity.lipschitz_constant(Formula.parse(text, dimension))
    assert abs(float(found) - constant) <= float(found.ball.rad()) + 1e-10 < 1e-5


def test_a_function_with_no_lipschitz_constant_gets_lean_s_junk_value():
    found = regularity.lipschitz_constant(Formula.parse("x1^2", 1))
    assert found.sign() == 0 and found.origin.junk


PARTS = [
    "tanh({})",
    "sin({})",
    "cos({})^2",
    "1/(1 + exp({}))",
    "({0})/sqrt(3 + ({0})^2)",
    "Min(1, Abs({}))",
    "exp(-({})^2)",
]
SMALL = st.integers(-3, 3).filter(bool)
TERMS = st.builds(
    lambda c, part, k, s: f"({c})*{part.format(f'{k}*x1 + {s}')}", SMALL, st.sampled_from(PARTS), SMALL, SMALL
)


@settings(max_examples=40)
@given(st.lists(TERMS, min_size=1, max_size=3), st.sampled_from("+*"))
def test_a_range_holds_every_value_and_an_exact_one_is_reached(terms, operation):
    expression = expression_of(operation.join(terms))
    low, high, exact = tight_range(expression)
    points = np.concatenate([np.linspace(-12, 12, 14_401), [-1e4, 1e4]])
    with np.errstate(over="ignore"):
        values = np.asarray(float_value(expression, {coordinates(1)[0]: points}))
    assert float(low) - 1e-9 <= values.min() and values.max() <= float(high) + 1e-9
    if exact:
        assert (values.min(), values.max()) == pytest.approx((float(low), float(high)), abs=2e-3)
