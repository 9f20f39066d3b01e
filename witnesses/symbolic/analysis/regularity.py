"""What the hypotheses ask of a drift or a test function, established from its formula."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
import sympy

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import ZERO, Quantity
from lemmalab.witnesses.symbolic.analysis import algebraic
from lemmalab.witnesses.symbolic.analysis.quadratics import root_of_quadratic
from lemmalab.witnesses.symbolic.analysis.ranges import value_range
from lemmalab.witnesses.symbolic.analysis.structure import (
    SQUARE,
    along_radius,
    blocks,
    radial_drift,
    radial_function,
)
from lemmalab.witnesses.symbolic.analysis.substitutions import smooth_sides
from lemmalab.witnesses.symbolic.analysis.suprema import (
    GROWTH_RATE,
    OPERATOR_NORM,
    Gauge,
    Supremum,
    box_of,
    supremum,
)
from lemmalab.witnesses.symbolic.formula import Formula, coordinates, exact_value
from lemmalab.witnesses.symbolic.records import called_in

_KINKED = {sympy.Abs, sympy.Max, sympy.Min}
_MAX_DERIVATIVE_SIZE = 500_000
"""Occurrences of coordinates in a Jacobian, about: sympy takes seconds to write that many."""
_RADIUS = coordinates(1)[0]


def _every(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return False if False in seen else None if None in seen else True


@lru_cache(maxsize=64)
def _distinct_blocks(drift: Formula) -> tuple[Formula, ...]:
    return tuple(dict.fromkeys(block for _, block in blocks(drift)))


def _is_positive(expression: sympy.Expr, *, strictly: bool) -> bool:
    if expression.is_positive or (not strictly and expression.is_nonnegative):
        return True
    low = value_range(expression).low
    return low is not None and low.sign() in ((1,) if strictly else (0, 1))


@lru_cache(maxsize=4096)
def _is_regular(expression: sympy.Expr, *, smooth: bool) -> bool:
    """Shown to be smooth on all of ℝᵈ, or else continuous and smooth between kinks."""
    if not expression.free_symbols or expression.is_Symbol:
        return True
    if expression.has(sympy.Piecewise, sympy.sign):
        return not smooth and _joins_up(expression)
    head, parts = expression.func, expression.args
    if not all(_is_regular(part, smooth=smooth) for part in parts):
        return False
    if expression.is_Pow and expression.exp.is_Integer:
        return expression.exp > 0 or any(_is_positive(side * parts[0], strictly=True) for side in (1, -1))
    if expression.is_Pow or head is sympy.log:
        return _is_positive(parts[0], strictly=smooth or head is sympy.log or not parts[1].is_positive)
    if (call := called_in(expression)) is not None:
        return call[0].is_smooth_everywhere
    return expression.is_Add or expression.is_Mul or (not smooth and head in _KINKED)


def _joins_up(expression: sympy.Expr) -> bool:
    if len(expression.free_symbols) != 1:
        return False
    (variable,) = expression.free_symbols
    sides = smooth_sides(expression, variable)
    return (
        bool(sides)
        and all(_is_regular(side, smooth=True) for side, _, _ in sides)
        and all(
            exact_value((side - expression).xreplace({variable: join})).sign() == 0
            for (left, _, join), (right, _, _) in pairwise(sides)
            for side in (left, right)
        )
    )


def is_continuous(function: Formula) -> bool:
    return function.is_affine or all(_is_regular(entry, smooth=False) for entry in function.entries.flat)


def _on_radius(rows: list[list[sympy.Expr]]) -> Formula:
    return Formula([[along_radius(sympy.sympify(entry)) for entry in row] for row in rows], 1)


@lru_cache(maxsize=512)
def _jacobian(block: Formula) -> Formula:
    """A radial drift looks the same along every ray, and is steepest in the plane of the ray and its turn."""
    if block.is_affine or (radial := radial_drift(block)) is None:
        summands = (summand for entry in block.entries for summand in sympy.Add.make_args(entry))
        if sum(len(summand.free_symbols) ** 2 for summand in summands) > _MAX_DERIVATIVE_SIZE:
            raise NoMethod("the formula couples too many coordinates for its derivatives to be bounded")
        return block.derivative
    outward, turning = (factor + 2 * SQUARE * factor.diff(SQUARE) for factor in (radial.pull, radial.swirl))
    return _on_radius([[outward, -radial.swirl], [turning, radial.pull]])


def _suprema(drift: Formula, gauge: Gauge) -> list[Supremum]:
    return [supremum(_jacobian(block), gauge) for block in _distinct_blocks(drift)]


def _stays_under(drift: Formula, gauge: Gauge, limit: Quantity) -> bool | None:
    answer = _every(bound.at_most(limit) for bound in _suprema(drift, gauge))
    return None if answer and not all(map(is_continuous, _distinct_blocks(drift))) else answer


def is_lipschitz_with(drift: Formula, constant: Quantity) -> bool | None:
    """Whether |b(x) − b(y)| ≤ constant·|x − y| for all x, y. None: neither shown nor refuted."""
    return _stays_under(drift, OPERATOR_NORM, constant)


def contracts_at(drift: Formula, rate: Quantity) -> bool | None:
    """Whether ⟨b(y) − b(x), y − x⟩ ≤ −rate·|x − y|² for all x, y."""
    return _stays_under(drift, GROWTH_RATE, -rate)


def _certified(drift: Formula, gauge: Gauge, name: str) -> Quantity:
    found = [bound.upper for bound in _suprema(drift, gauge)]
    bounds = [bound for bound in found if bound is not None]
    if not bounds or len(bounds) < len(found) or not all(map(is_continuous, _distinct_blocks(drift))):
        raise NoMethod(f"no {name} could be certified from the formula")
    bound = algebraic.largest(bounds)
    # An enclosure could not be told from itself when the hypothesis is checked against it.
    return bound if bound.is_closed_form else algebraic.decimal_above(bound)


def lipschitz_bound(drift: Formula) -> Quantity:
    """A valid L, and the best one for an affine drift and for the usual drifts of one variable."""
    return _certified(drift, OPERATOR_NORM, "Lipschitz constant")


def contraction_rate(drift: Formula) -> Quantity:
    """A valid α, likewise. It is not positive if the drift is not shown to contract."""
    return -_certified(drift, GROWTH_RATE, "contraction rate")


def step_factor(drift: Formula, step: Quantity) -> Quantity:
    """A Lipschitz constant of x ↦ x + step·b(x): two schemes on one path come that much closer."""
    rate, steepness = contraction_rate(drift), lipschitz_bound(drift)
    if all(_is_symmetric(_jacobian(block)) for block in _distinct_blocks(drift)):
        return algebraic.largest([1 - step * rate, step * steepness - 1])
    return elementary.sqrt(1 - 2 * step * rate + (step * steepness) ** 2)


def _is_symmetric(matrix: Formula) -> bool:
    return bool((matrix.entries == matrix.entries.T).all())


def _row(entries: Iterable[sympy.Expr], dimension: int) -> Formula:
    return Formula([[entry for entry in entries if entry != 0] or [sympy.S.Zero]], dimension)


@lru_cache(maxsize=512)
def _second_derivatives(block: Formula) -> tuple[Formula, Formula]:
    """Functions that are bounded just when the second derivatives are, and the vector Laplacian."""
    size = block.dimension
    if (radial := radial_drift(block)) is None:
        hessians = block.derivative.derivative.entries
        return _row(set(hessians.flat), size), _row(np.trace(hessians, axis1=1, axis2=2), size)
    pairs = [
        (_RADIUS * factor.diff(SQUARE), _RADIUS * SQUARE * factor.diff(SQUARE, 2))
        for factor in (radial.pull, radial.swirl)
    ]
    laplacian = [(2 * size + 4) * slope + 4 * bend for slope, bend in pairs]
    return _on_radius([[*pairs[0], *pairs[1]]]), _on_radius([laplacian])


def _is_bounded(field: Formula) -> bool | None:
    return box_of(field).is_bounded


def _block_is_c2_bounded(block: Formula) -> bool | None:
    if block.is_affine:
        return True
    if all(_is_regular(entry, smooth=True) for entry in block.entries):
        return _every([_is_bounded(_jacobian(block)), _is_bounded(_second_derivatives(block)[0])])
    if block.dimension > 1:
        return None
    sides = smooth_sides(block.expression, _RADIUS)
    jumps = (
        exact_value((left - right).diff(_RADIUS, order).xreplace({_RADIUS: join})).sign()
        for (left, _, join), (right, _, _) in pairwise(sides)
        for order in range(3)
    )
    return False if any(jumps) else None


def is_c2_bounded(drift: Formula) -> bool | None:
    """Whether b is 𝒞² with bounded first and second derivatives."""
    return _every(map(_block_is_c2_bounded, _distinct_blocks(drift)))


def _square_sum(fields: Iterable[Formula]) -> Quantity:
    return sum((supremum(field, OPERATOR_NORM).value ** 2 for field in fields), ZERO)


@lru_cache(maxsize=512)
def _frobenius_row(block: Formula) -> Formula:
    jacobian, radial = _jacobian(block), None if block.is_affine else radial_drift(block)
    factors = () if radial is None else (radial.pull, radial.swirl)
    across = [sympy.sqrt(block.dimension - 2) * along_radius(factor) for factor in factors]
    return _row([*jacobian.entries.flat, *across], jacobian.dimension)


def gradient_norm(drift: Formula) -> Quantity:
    """The supremum of the Frobenius norm of the Jacobian."""
    return elementary.sqrt(_square_sum(_frobenius_row(block) for _, block in blocks(drift)))


def laplacian_square(drift: Formula) -> Quantity:
    """The supremum of |Δb|²."""
    curved = [block for _, block in blocks(drift) if not block.is_affine]
    if any(_block_is_c2_bounded(block) is False for block in curved):
        raise NoMethod("the Laplacian of a drift that is not 𝒞² with bounded derivatives is not evaluated")
    return _square_sum(_second_derivatives(block)[1] for block in curved)


@lru_cache(maxsize=512)
def steepness(function: Formula) -> Supremum:
    """The supremum of |∇f|."""
    if not function.is_affine and function.dimension > 1:
        if (radial := radial_function(function)) is not None:
            slope = along_radius(radial.profile).diff(_RADIUS)
            return supremum(Formula([[slope]], 1), OPERATOR_NORM)
        if (root := root_of_quadratic(function)) is not None:
            return supremum(root.slope, OPERATOR_NORM)
    return supremum(_row(function.derivative.entries, function.dimension), OPERATOR_NORM)


def lipschitz_constant(function: Formula) -> Quantity:
    """[f]₁, the least Lipschitz constant of a scalar function."""
    if not is_continuous(function):
        raise NoMethod("the function is not shown to be continuous")
    if steepness(function).upper is None and _is_bounded(steepness(function).field) is False:
        return ZERO.as_junk("the infimum of no Lipschitz constant is 0")
    return steepness(function).value


def is_lipschitz(function: Formula, constant: Quantity | None = None) -> bool | None:
    """Whether a scalar function or a drift is Lipschitz: with this constant, or with some."""
    bounds = _suprema(function, OPERATOR_NORM) if function.shape else [steepness(function)]
    answer = _every(
        _is_bounded(bound.field) if constant is None else bound.at_most(constant) for bound in bounds
    )
    return None if answer and not is_continuous(function) else answer
