"""The shape of a formula: its operations, with the variables and the numbers taken out.

Formulas of one shape share their machine code, whether they are the thousand coordinates of one drift
or the same drift with other coefficients.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import sympy

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.simulation.kernel import vector_math
from lemmalab.witnesses.simulation.kernel.machine import Value
from lemmalab.witnesses.symbolic.records import sympy_records

LARGEST_UNROLLED_POWER = 64


class Shape(NamedTuple):
    operation: str
    parts: tuple["Shape", ...] = ()
    halves: int = 0
    """Twice the exponent, for a power that products and one square root can reach."""


class Dissected(NamedTuple):
    """A formula's shape, with what stands at its leaves from left to right."""

    shape: Shape
    rows: tuple[int, ...]
    numbers: tuple[float, ...]


def _indicator(relation: str) -> Callable[[Value, Value], Value]:
    return lambda left, right: left.like(0.0).replace(left.compare(relation, right), 1.0)


def _extreme(relation: str) -> Callable[..., Value]:
    return lambda *values: reduce(lambda best, new: best.replace(new.compare(relation, best), new), values)


def _piecewise(*values_and_conditions: Value) -> Value:
    result = values_and_conditions[0].like(math.nan)
    for value, holds in zip(values_and_conditions[-2::-2], values_and_conditions[::-2], strict=True):
        result = result.replace(holds.compare("!=", 0.0), value)
    return result


def _heaviside(x: Value, at_zero: Value) -> Value:
    return at_zero.replace(x.compare(">", 0.0), 1.0).replace(x.compare("<", 0.0), 0.0)


def _from_c_library(name: str) -> Callable[..., Value]:
    return lambda first, *others: first.lane_by_lane(name, *others)


_C_NAMES = {
    **{head.__name__: record.c_name for head, record in sympy_records().items() if record.c_name},
    # No formula gives the rest, but a sympy expression from Python may.
    **{name: name for name in ("atan2", "acosh", "atanh", "erfc")},
    "loggamma": "lgamma",
    "Pow": "pow",
}
_RELATIONS = {
    "StrictLessThan": "<",
    "LessThan": "<=",
    "StrictGreaterThan": ">",
    "GreaterThan": ">=",
    "Equality": "==",
    "Unequality": "!=",
}
# Named as sympy's classes are. A condition is the number 0 or 1.
OPERATIONS: dict[str, Callable[..., Value]] = {
    "Add": lambda *terms: reduce(operator.add, terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Quotient": operator.truediv,
    "Abs": lambda x: x.intrinsic("fabs"),
    "floor": lambda x: x.intrinsic("floor"),
    "ceiling": lambda x: x.intrinsic("ceil"),
    "Mod": lambda x, modulus: x - (x / modulus).intrinsic("floor") * modulus,
    "sign": lambda x: x.replace(x.compare(">", 0.0), 1.0).replace(x.compare("<", 0.0), -1.0),
    "Heaviside": _heaviside,
    "Max": _extreme(">"),
    "Min": _extreme("<"),
    "Or": _extreme(">"),
    "And": _extreme("<"),
    "Not": lambda holds: holds.like(1.0) - holds,
    "Piecewise": _piecewise,
    "exp": vector_math.exp,
    "log": vector_math.log,
    "sin": vector_math.sin,
    "cos": vector_math.cos,
    "tan": lambda x: vector_math.sin(x) / vector_math.cos(x),
    "tanh": vector_math.tanh,
    "sinh": lambda x: vector_math.tanh(x) * vector_math.cosh(x),
    "cosh": vector_math.cosh,
    **{name: _indicator(relation) for name, relation in _RELATIONS.items()},
    **{name: _from_c_library(c_name) for name, c_name in _C_NAMES.items()},
}


def dissect(formula: sympy.Basic, rows: Mapping[sympy.Basic, int]) -> Dissected:
    """Take a formula apart. `rows` says where its variables, and parts already computed, are kept."""
    if formula in rows:
        return Dissected(Shape("row"), (rows[formula],), ())
    if formula.is_number or formula in (sympy.true, sympy.false):
        return Dissected(Shape("number"), (), (real_number(formula),))
    if formula.is_Mul or formula.is_Pow:
        return _dissect_product(formula, rows)
    name = type(formula).__name__
    if name not in OPERATIONS:
        raise InputError(f"{formula if formula.is_Symbol else name} cannot be computed in a simulation")
    is_piecewise = isinstance(formula, sympy.Piecewise)
    arguments = [part for pair in formula.args for part in pair] if is_piecewise else formula.args
    parts = [dissect(argument, rows) for argument in arguments]
    # Sympy puts x10 before x9, which would give like coordinates unlike shapes.
    return _joined(name, sorted(parts) if formula.is_Add else parts)


def real_number(constant: sympy.Basic) -> float:
    try:
        number = float(bool(constant) if constant in (sympy.true, sympy.false) else constant)
    except TypeError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{sympy.N(constant, 6)} is not a real number in the range of a double")
    return number


def _dissect_product(product: sympy.Expr, rows: Mapping[sympy.Basic, int]) -> Dissected:
    above: list[Dissected] = []
    below: list[Dissected] = []
    roots: list[Dissected] = []
    for factor in sympy.Mul.make_args(product):
        if not factor.is_Pow or factor.is_number or factor in rows:
            above.append(dissect(factor, rows))
        elif (halves := 2 * factor.exp).is_Integer and abs(halves) <= 2 * LARGEST_UNROLLED_POWER:
            base, halves = dissect(factor.base, rows), int(halves)
            if halves == -1 and _stays_off_zero(factor.base):
                # As √y/y, the root and the division run side by side.
                roots.append(_joined("power", [base], 1))
                halves -= 1
            (above if halves > 0 else below).append(_joined("power", [base], abs(halves)))
        else:
            above.append(_joined("Pow", [dissect(part, rows) for part in factor.args]))
    numerator = _joined("Mul", sorted(above) or [dissect(sympy.S.One, rows)])
    quotient = _joined("Quotient", [numerator, _joined("Mul", sorted(below))]) if below else numerator
    return _joined("Mul", [quotient, *sorted(roots)]) if roots else quotient


def _stays_off_zero(base: sympy.Expr) -> bool:
    """Whether it is a positive number plus squares. Sympy's own test is slow on long sums."""
    constant, terms = base.as_coeff_add()
    scaled = (term.as_coeff_Mul() for term in terms)
    return bool(constant > 0) and all(
        scale > 0 and rest.is_Pow and rest.exp.is_even for scale, rest in scaled
    )


def _joined(operation: str, parts: Sequence[Dissected], halves: int = 0) -> Dissected:
    return Dissected(
        Shape(operation, tuple(part.shape for part in parts), halves),
        tuple(row for part in parts for row in part.rows),
        tuple(number for part in parts for number in part.numbers),
    )


def compute(shape: Shape, rows: Iterator[Value], numbers: Iterator[Value]) -> Value:
    """Write the instructions of a shape, given the values of its leaves."""
    if shape.operation == "row":
        return next(rows)
    if shape.operation == "number":
        return next(numbers)
    parts = [compute(part, rows, numbers) for part in shape.parts]
    if shape.operation == "power":
        return _power(parts[0], shape.halves)
    return OPERATIONS[shape.operation](*parts)


def _power(base: Value, halves: int) -> Value:
    factors = [base.intrinsic("sqrt")] if halves % 2 else []
    for place in range(1, halves.bit_length()):
        if halves >> place & 1:
            factors.append(base)
        base = base * base
    return reduce(operator.mul, factors)
