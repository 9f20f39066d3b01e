"""Formulas that are quadratic, or the root of a quadratic: their Gaussian means are known."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import sympy

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.symbolic.analysis.algebraic import top_eigenvalue
from lemmalab.witnesses.symbolic.formula import Formula, exact_value, float_value


def is_quadratic(expression: sympy.Expr) -> bool:
    return _degree(expression) <= 2


def _degree(expression: sympy.Expr) -> float:
    if not expression.free_symbols:
        return 0
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return int(expression.exp) * _degree(expression.base)
    if expression.is_Add or expression.is_Mul:
        degrees = [_degree(part) for part in expression.args]
        return max(degrees) if expression.is_Add else sum(degrees)
    return 1 if expression.is_Symbol else np.inf


@dataclass(frozen=True, eq=False)
class RootOfQuadratic:
    """factor·√(floor + |linear·(x − centre)|²) + a constant."""

    factor: float
    floor: float
    linear: Floats
    centre: Floats
    constant: float
    slope: Formula
    """The Lipschitz constant, as a constant matrix of one entry."""


@lru_cache(maxsize=256)
def root_of_quadratic(function: Formula) -> RootOfQuadratic | None:
    constant, moving = function.expression.as_independent(*function.symbols, as_Add=True)
    factor, root = moving.as_independent(*function.symbols, as_Add=False)
    if not (root.is_Pow and root.exp == sympy.S.Half and is_quadratic(root.base)):
        return None
    gradient = Formula(root.base, function.dimension).derivative
    origin = dict.fromkeys(function.symbols, sympy.S.Zero)
    form = gradient.derivative.entries / 2
    exact = np.vectorize(exact_value, otypes=[object])(form)
    if top_eigenvalue(-exact).sign() not in (-1, 0):
        return None
    squares, axes = np.linalg.eigh(form.astype(float))
    pull = np.array([float(entry.xreplace(origin)) for entry in gradient.entries])
    centre = -np.linalg.pinv(form.astype(float), hermitian=True) @ pull / 2
    floor = float(float_value(root.base, dict(zip(function.symbols, centre, strict=True))))
    top = top_eigenvalue(exact)
    if floor < -1e-12 or not np.allclose(2 * form.astype(float) @ centre, -pull) or not top.is_closed_form:
        return None
    linear = (axes * np.sqrt(np.maximum(squares, 0))).T
    slope = Formula([[factor * sympy.sqrt(top.symbolic())]], 1)
    return RootOfQuadratic(float(factor), max(floor, 0.0), linear, centre, float(constant), slope)
