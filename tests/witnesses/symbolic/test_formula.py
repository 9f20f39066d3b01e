import numpy as np
import pytest
import sympy

from lemmalab.witnesses.symbolic.formula import Formula

DIMENSION = 5
FORM = "x1 - 2*x2 + x3/3 + 5*x4 - x5 + 1"
POINTS = np.random.default_rng(0).normal(size=(7, DIMENSION))


def by_sympy(entries, symbols):
    function = sympy.lambdify(symbols, list(entries))
    return np.array([function(*point) for point in POINTS], float)


@pytest.mark.parametrize(
    "text",
    [
        f"3*log(1 + exp({FORM})) + x1",
        f"x2*sin({FORM})",
        f"({FORM})**2/7",
        f"Abs({FORM})",
        f"({FORM})*(x1 + x2)",
    ],
)
def test_a_gradient_is_the_one_that_sympy_finds(text):
    formula = Formula.parse(text, DIMENSION)
    expected = by_sympy((formula.expression.diff(x) for x in formula.symbols), formula.symbols)
    assert np.allclose(formula.derivative.floats(POINTS), expected)


def test_a_dense_linear_part_adds_to_the_rest():
    formula = Formula.parse([f"{row}*({FORM}) + tanh(x{row}) + pi*x1" for row in range(1, 6)], DIMENSION)
    assert np.allclose(formula.floats(POINTS), by_sympy(formula.entries, formula.symbols))


def test_a_lone_kink_has_a_second_derivative_away_from_it():
    assert Formula.parse("Max(x1, 0)", 1).derivative.derivative.entries.item() == 0
