"""Between the evaluator's quantities and the queue's own rationals, floats and polynomials."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.evaluation.evaluator import as_formula
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Inadmissible, NoMethod
from lemmalab.witnesses.numbers.estimates import allowance
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.papers.queue.exact import Exact, exact, nearest_rational
from lemmalab.witnesses.papers.queue.model import OutOfRange, QueueModel, queue_model
from lemmalab.witnesses.papers.queue.piecewise import Piecewise, coordinates
from lemmalab.witnesses.papers.queue.solvers.density import Field
from lemmalab.witnesses.symbolic.formula import Array, Formula

_LARGEST = 1e15
_LARGEST_RATIONAL = 1e100
_MAX_POWER = 40
_MAX_TERMS = 300_000
_ROUNDED = "rational approximation of irrational inputs"
_FIELDS = ("alpha", "beta", "p", "v", "P", "sigma")


def model_of(record: Any) -> QueueModel:
    """The value of `M`, as the solvers take it."""
    return _model(tuple(_nested(getattr(record, name)) for name in _FIELDS))


def _nested(value: Any) -> Any:
    return value if isinstance(value, Quantity) else tuple(map(_nested, value))


def _symbolic(value: Any) -> Any:
    return value.symbolic() if isinstance(value, Quantity) else list(map(_symbolic, value))


@lru_cache(maxsize=256)
def _model(fields: tuple[Any, ...]) -> QueueModel:
    try:
        return queue_model(**dict(zip(_FIELDS, map(_symbolic, fields), strict=True)))
    except OutOfRange as error:
        raise NoMethod(str(error)) from None
    except InputError as error:
        raise Inadmissible(str(error)) from None


def rationals(values: Any) -> Any:
    """A quantity or an array of them. One that is irrational is rounded: see `all_exact`."""
    if isinstance(values, Quantity):
        if not abs(values.ball) < _LARGEST_RATIONAL:
            raise NoMethod(f"the queue's methods take numbers below {_LARGEST_RATIONAL:g}")
        return values.rational if values.is_exact else nearest_rational(values.symbolic())
    return exact(map(rationals, values))


def quantities(values: Exact) -> Array:
    return np.array([*map(Quantity.of, values.flat)]).reshape(values.shape)


def all_exact(*inputs: Any) -> bool:
    return all(entry.is_exact for value in inputs for entry in np.ravel(np.array(value, object)))


def allowing_for_rounding(value: Quantity, *inputs: Any) -> Quantity:
    """A result from `rationals(inputs)`, which moved each irrational input by about 1e-60 of itself."""
    if all_exact(*inputs):
        return value
    return value + allowance(1e-25 * (1 + abs(value.ball).upper()), _ROUNDED)


def grade_of(*inputs: Any) -> Grade:
    return Grade.CERTIFIED if all_exact(*inputs) else Grade.NUMERICAL


def floats(values: Array) -> Floats:
    numbers = values.astype(float)
    if not np.abs(numbers).max() < _LARGEST:
        raise NoMethod(f"the queue's solvers take numbers below {_LARGEST:g}")
    return numbers


def positive_float(value: Quantity, name: str) -> float:
    if not 1 / _LARGEST < float(value) < _LARGEST:
        raise NoMethod(f"the queue's solvers take a {name} between {1 / _LARGEST:g} and {_LARGEST:g}")
    return float(value)


def small_power(exponent: Quantity) -> int:
    if int(exponent) > _MAX_POWER:
        raise NoMethod(f"powers may be at most {_MAX_POWER}")
    return int(exponent)


@dataclass(frozen=True)
class Power:
    """V^exponent for a piecewise polynomial V: the value of a Lyapunov function, or of a power of one."""

    base: Piecewise
    exponent: int = 1
    is_exact: bool = True

    def __call__(self, point: Array) -> Quantity:
        return self.derivative(point, ())

    def derivative(self, point: Array, axes: tuple[int, ...]) -> Quantity:
        """Along at most two axes, by the chain rule."""
        y, n = rationals(point), self.exponent
        height = self.base.at(y)
        outer = [height**n, n * height ** max(n - 1, 0), n * (n - 1) * height ** max(n - 2, 0)]
        slopes = [self.base.gradient[axis].at(y) for axis in axes]
        value = outer[len(axes)] * np.prod([fmpq(1), *slopes])
        if len(axes) == 2:
            value += outer[1] * self.base.gradient[axes[0]].gradient[axes[1]].at(y)
        return allowing_for_rounding(Quantity.of(value), point, self)

    def expanded(self) -> Piecewise:
        size, exponent = self.base.dimension, self.exponent
        if 8 * exponent * comb(2 * exponent + size - 1, size - 1) > _MAX_TERMS:
            raise NoMethod(f"the power {exponent} of V has too many terms in dimension {size}")
        return self.base if exponent == 1 else self.base**exponent

    def floats(self, points: Floats) -> Floats:
        return self.base(points) ** self.exponent


def polynomial_of(function: Any) -> Power | None:
    """None unless the function is (A.4), a power of it, or a formula that is a rational polynomial."""
    if isinstance(function, Formula):
        return _polynomial_formula(function)
    return function if isinstance(function, Power) else None


@lru_cache(maxsize=256)
def _polynomial_formula(function: Formula) -> Power | None:
    degrees = [node.exp for node in function.expression.atoms(sympy.Pow)]
    if not function.expression.is_polynomial(*function.symbols) or any(abs(n) > 8 for n in degrees):
        return None
    terms = limited(sympy.Poly, function.expression, *function.symbols).terms()
    if not all(factor.is_Rational for _, factor in terms):
        return None
    y = coordinates(function.dimension)
    monomials = (
        np.prod(y ** np.array(powers, object)) * nearest_rational(factor) for powers, factor in terms
    )
    return Power(sum(monomials, y[0] * 0))


def field_of(function: Any, dimension: int) -> Field:
    """Any function of the state, on arrays of floats."""
    return function.floats if isinstance(function, Power) else as_formula(function, dimension).floats
