"""A function that an instance or a model gives as text in x1…xd."""

from __future__ import annotations

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import fmpq
from numpy.typing import NDArray

from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.syntax.lowering import lower
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.arithmetics.quantities import exact_form
from lemmalab.witnesses.symbolic.records import called_in

Array: TypeAlias = NDArray[Any]

_COORDINATE = re.compile(r"x_?([1-9][0-9]{0,5})")
_FORM = sympy.Dummy("form", real=True)
_DENSE_TERMS = 16
_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_RELATIONS |= {"==": operator.eq, "!=": operator.ne}
_ON_QUANTITIES: dict[Any, Callable[..., Any]] = {
    sympy.sign: elementary.sign,
    sympy.floor: elementary.floor,
    sympy.Abs: abs,
    sympy.Pow: elementary.rpow,
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Max: lambda *values: reduce(elementary.maximum, values),
    sympy.Min: lambda *values: reduce(elementary.minimum, values),
    sympy.Heaviside: lambda value, *_: (elementary.sign(value) + 1) / 2,
}
_ON_FLOATS: dict[Any, Callable[..., Any]] = {
    sympy.sign: np.sign,
    sympy.floor: np.floor,
    sympy.Abs: np.abs,
    sympy.Pow: operator.pow,
    sympy.Add: _ON_QUANTITIES[sympy.Add],
    sympy.Mul: _ON_QUANTITIES[sympy.Mul],
    sympy.Max: lambda *values: reduce(np.maximum, values),
    sympy.Min: lambda *values: reduce(np.minimum, values),
    sympy.Heaviside: lambda value, *_: np.heaviside(value, 0.5),
    sympy.And: lambda *values: reduce(np.logical_and, values),
    sympy.Or: lambda *values: reduce(np.logical_or, values),
    sympy.Not: np.logical_not,
}


@lru_cache(maxsize=64)
def coordinates(dimension: int) -> tuple[sympy.Symbol, ...]:
    return tuple(sympy.Symbol(f"x{index + 1}", real=True) for index in range(dimension))


@lru_cache(maxsize=4096)
def expression_of(source: str) -> sympy.Expr:
    """The text as ordinary sympy in the real symbols x1, x2, …"""
    term = parse(source)
    if not is_number(term.sort):
        raise InputError(f"{source!r} is a condition, where a function of x1…xd is expected")
    symbols = {}
    for name in term.free:
        if not (found := _COORDINATE.fullmatch(name)):
            raise InputError(f"unknown name {name!r}: functions are written in x1, x2, …")
        symbols[name] = sympy.Symbol(f"x{found[1]}", real=True)
    try:
        expression = lower(term, symbols)
    except StatementError as error:
        raise InputError(str(error)) from None
    if expression.has(sympy.zoo, sympy.nan, sympy.I, sympy.oo):
        raise InputError(f"{source!r} is not a real number: it divides by 0 or leaves a function's domain")
    return expression


@lru_cache(maxsize=4096)
def highest_coordinate(expression: sympy.Expr) -> int:
    return max((int(symbol.name[1:]) for symbol in expression.free_symbols), default=0)


def exact_value(expression: sympy.Expr, point: dict[sympy.Symbol, Quantity] | None = None) -> Quantity:
    """A sympy expression in ball arithmetic. Wide balls in the point give an enclosure of the range."""
    if expression.is_Rational:
        return Quantity(fmpq(expression.p, expression.q))
    if expression.is_Symbol and point is not None:
        return point[expression]
    if expression is sympy.pi or expression is sympy.E:
        return elementary.pi() if expression is sympy.pi else elementary.exp(Quantity.of(1))
    if isinstance(expression, sympy.Piecewise):
        return next(exact_value(value, point) for value, case in expression.args if _holds(case, point))
    if expression.func not in _ON_QUANTITIES:
        if (call := called_in(expression)) is not None:
            return exact_form(call[0])(exact_value(call[1], point))
        raise NoMethod(f"{expression.func.__name__} cannot be evaluated inside a function of x1…xd")
    value: Quantity = _ON_QUANTITIES[expression.func](*(exact_value(part, point) for part in expression.args))
    return value


def _holds(case: Any, point: dict[sympy.Symbol, Quantity] | None) -> bool:
    if case.is_Relational:
        return bool(_RELATIONS[case.rel_op](int(elementary.sign(exact_value(case.lhs - case.rhs, point))), 0))
    return bool(case.func(*(_holds(part, point) for part in case.args)) if case.args else case)


def float_value(expression: Any, point: dict[sympy.Symbol, Array]) -> Any:
    """A sympy expression on arrays of doubles. Walking it costs less than `lambdify` for one use."""
    if expression.is_Symbol:
        return point[expression]
    if not expression.args:
        return bool(expression) if expression.is_Boolean else _as_float(expression)
    if isinstance(expression, sympy.Piecewise):
        values, cases = zip(
            *([float_value(part, point) for part in pair] for pair in expression.args), strict=True
        )
        return np.select(np.broadcast_arrays(*cases), values)
    if expression.func is sympy.log and (softened := _softplus_argument(expression.args[0])) is not None:
        return np.logaddexp(0, float_value(softened, point))
    if expression.func is sympy.log and expression.args[0].func is sympy.cosh:
        inner = float_value(expression.args[0].args[0], point)
        return np.logaddexp(inner, -inner) - np.log(2)
    function = _RELATIONS[expression.rel_op] if expression.is_Relational else _ON_FLOATS.get(expression.func)
    if function is None:
        if (call := called_in(expression)) is not None:
            return call[0].required("floats")(float_value(call[1], point))
        raise NoMethod(f"{expression.func.__name__} cannot be evaluated inside a function of x1…xd")
    return function(*(float_value(part, point) for part in expression.args))


@lru_cache(maxsize=1024)
def _as_float(number: sympy.Expr) -> np.float64:
    """sympy goes through mpmath, which takes longer than an operation on a whole array."""
    return np.float64(number)


def _softplus_argument(argument: sympy.Expr) -> sympy.Expr | None:
    """The u of log(1 + exp(u)), which overflows if computed as written."""
    is_softplus = argument.is_Add and len(argument.args) == 2 and argument.args[0] == 1
    return argument.args[1].args[0] if is_softplus and argument.args[1].func is sympy.exp else None


def _is_linear(summand: sympy.Expr) -> bool:
    weight, rest = summand.as_coeff_Mul()
    return bool(rest.is_Symbol and weight.is_Rational and abs(weight.p) < weight.q << 1000)


def _tamed(derivative: sympy.Expr) -> sympy.Expr:
    """Write sinh/cosh as tanh, which neither overflows nor widens an interval."""
    for divisor in derivative.atoms(sympy.cosh):
        quotient = sympy.sinh(divisor.args[0]) / divisor
        derivative = derivative.subs(quotient, sympy.tanh(divisor.args[0]))
    return derivative


@lru_cache(maxsize=4096)
def _gradient(product: sympy.Expr) -> dict[sympy.Symbol, sympy.Expr]:
    """Of one summand. A function of a single affine form, as in a regression, is differentiated once."""
    if product.is_Symbol:
        return {product: sympy.S.One}
    symbols = product.free_symbols
    for form in product.atoms(sympy.Add) if len(symbols) > 2 else ():
        weights = {x: weight for x, weight in form.as_coefficients_dict().items() if x.free_symbols}
        if weights.keys() == symbols and (outer := product.xreplace({form: _FORM})).free_symbols == {_FORM}:
            slope = _gradient(outer)[_FORM].xreplace({_FORM: form})
            return {symbol: weight * slope for symbol, weight in weights.items()}
    # The pointwise derivative ignores a jump. Continuity is established apart.
    return {x: _tamed(product.diff(x).replace(sympy.DiracDelta, lambda *_: sympy.S.Zero)) for x in symbols}


class Formula:
    """A scalar, vector or matrix function on ℝᵈ. Equal formulas hash alike, so they can key a cache."""

    def __init__(self, entries: Any, dimension: int) -> None:
        self.entries: Array = np.array(entries, dtype=object)
        """Ordinary sympy expressions in `symbols`, in an array of shape (), (n,) or (n, m)."""
        self.dimension, self.symbols = dimension, coordinates(dimension)
        self._identity = (tuple(self.entries.flat), self.entries.shape, dimension)
        self._hash = hash(self._identity)

    @staticmethod
    def parse(source: Any, dimension: int) -> Formula:
        """From a text or an exact number, or from lists of them."""
        texts = np.array(source, object)
        entries = np.array([expression_of(str(text)) for text in texts.flat], object).reshape(texts.shape)
        highest = max(map(highest_coordinate, entries.flat), default=0)
        if highest > dimension:
            raise InputError(f"x{highest} is used, but the dimension is {dimension}")
        return _first_seen(Formula(entries, dimension))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self._identity == other._identity

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Formula({self.entries.tolist()})"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.entries.shape

    @property
    def expression(self) -> sympy.Expr:
        """The only entry of a scalar function, or of a vector one in dimension 1."""
        return self.entries.item()

    def _each(self, function: Callable[[sympy.Expr], Any]) -> Any:
        """The function of each entry: an array of the same shape, or one value for a scalar."""
        results = np.empty(self.entries.size, dtype=object)
        for index, entry in enumerate(self.entries.flat):
            results[index] = function(entry)
        return results.reshape(self.shape)[()]

    def __call__(self, point: Sequence[Quantity] | Array | Quantity) -> Any:
        """The exact or enclosed value at a vector of quantities, or on the line at one quantity."""
        values = dict(zip(self.symbols, [point] if isinstance(point, Quantity) else point, strict=True))
        return self._each(lambda entry: exact_value(entry, values))

    def symbolic(self, point: Sequence[sympy.Expr] | Array) -> Any:
        values = dict(zip(self.symbols, point, strict=True))
        return self._each(lambda entry: entry.xreplace(values))

    def floats(self, points: Array) -> Array:
        """At points of shape (…, d); the result has shape (…, *self.shape)."""
        batch = points.shape[:-1]
        values = {symbol: points[..., index] for index, symbol in enumerate(self.symbols)}
        results = np.empty((*batch, self.entries.size))
        matrix, others = self._dense_part
        with np.errstate(all="ignore"):
            for index, entry in enumerate(others):
                results[..., index] = float_value(entry, values)
            if matrix is not None:
                results += points @ matrix
        return results.reshape((*batch, *self.shape))

    @cached_property
    def _dense_part(self) -> tuple[Array | None, list[sympy.Expr]]:
        """The summands c·xⱼ as a matrix, if they fill a good part of one, and the entries without them."""
        split = [
            sympy.sift(sympy.Add.make_args(entry), _is_linear, binary=True) for entry in self.entries.flat
        ]
        if sum(len(linear) for linear, _ in split) < max(_DENSE_TERMS, self.dimension * len(split) / 16):
            return None, list(self.entries.flat)
        place = {symbol: index for index, symbol in enumerate(self.symbols)}
        matrix = np.zeros((self.dimension, len(split)))
        for column, (linear, _) in enumerate(split):
            for weight, symbol in (summand.as_coeff_Mul() for summand in linear):
                matrix[place[symbol], column] += weight.p / weight.q
        return matrix, [sympy.Add(*others) for _, others in split]

    @cached_property
    def derivative(self) -> Formula:
        """The gradient or Jacobian, with the direction as the last axis."""
        place = {symbol: index for index, symbol in enumerate(self.symbols)}
        rows = np.full((self.entries.size, self.dimension), sympy.S.Zero, dtype=object)
        for row, entry in zip(rows, self.entries.flat, strict=True):
            slopes = defaultdict(list)
            for summand in sympy.Add.make_args(entry):
                coefficient, product = summand.as_coeff_Mul()
                for symbol, slope in _gradient(product).items():
                    slopes[symbol].append(coefficient if slope is sympy.S.One else coefficient * slope)
            for symbol, terms in slopes.items():
                row[place[symbol]] = sympy.Add(*terms)
        return Formula(rows.reshape(*self.shape, self.dimension), self.dimension)

    @cached_property
    def is_constant(self) -> bool:
        return not any(entry.free_symbols for entry in self.entries.flat)

    @cached_property
    def is_affine(self) -> bool:
        summands = (summand for entry in self.entries.flat for summand in sympy.Add.make_args(entry))
        is_polynomial = all(_is_linear(part) or part.is_polynomial(*part.free_symbols) for part in summands)
        return is_polynomial and self.derivative.is_constant

    def affine_parts(self) -> tuple[Any, Any] | None:
        """(A, c) as quantities if the function is x ↦ Ax + c."""
        origin = [Quantity.of(0)] * self.dimension
        return (self.derivative(origin), self(origin)) if self.is_affine else None


@lru_cache(maxsize=256)
def _first_seen(formula: Formula) -> Formula:
    """An equal formula that may already hold its derivative."""
    return formula
