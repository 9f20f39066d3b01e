"""What is established about a potential from its formula: its gradient and its curvature."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import sympy

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.analysis.regularity import contraction_rate, is_continuous
from lemmalab.witnesses.symbolic.analysis.structure import blocks
from lemmalab.witnesses.symbolic.formula import Formula, float_value


@lru_cache(maxsize=256)
def gradient_of(potential: Formula) -> Formula:
    """Equal formulas share one gradient, and with it all that was worked out about it."""
    return potential.derivative


@lru_cache(maxsize=256)
def gradient_blocks(potential: Formula) -> dict[Formula, list[tuple[int, ...]]]:
    """The distinct parts into which the gradient separates, each with the coordinates where it acts."""
    places = defaultdict(list)
    for coordinates, block in blocks(gradient_of(potential)):
        places[block].append(coordinates)
    return dict(places)


def is_quadratic(potential: Formula) -> bool:
    return all(block.is_affine for block in gradient_blocks(potential))


def is_differentiable(potential: Formula) -> bool | None:
    """True if it is continuous and its gradient is too, across any kinks. None if that is not shown."""
    terms = Formula(sympy.Add.make_args(potential.expression), potential.dimension)
    return (is_continuous(terms) and all(map(is_continuous, gradient_blocks(potential)))) or None


def hessian(block: Formula) -> Floats:
    """Of an affine part of a gradient."""
    return block.derivative.floats(np.zeros(block.dimension))


def is_confined(potential: Formula, weight: Quantity, stiffness: int = 1) -> bool:
    """Whether exp(−weight·f(x) − stiffness·‖x‖²/2 + ⟨c, x⟩) is integrable for every c."""
    if weight.sign() == 0:
        return stiffness > 0
    doubt = False
    for block in gradient_blocks(potential):
        pulling = Formula(-block.entries, block.dimension) if weight.sign() == 1 else block
        try:
            margin = (stiffness + abs(weight) * contraction_rate(pulling)).sign()
        except NoMethod:
            margin = None
        if margin in (-1, 0) and block.is_affine:
            return False
        doubt |= margin != 1
    if doubt:
        raise Undecided("the bounds on the curvature of f do not show whether an integral is finite")
    return True


@lru_cache(maxsize=64)
def gradient_on_rows(potential: Formula) -> Callable[[Floats], Floats]:
    """The gradient in doubles. Like parts are evaluated together, and shared subterms once."""
    parts = [(_on_last_axis(block), np.array(places)) for block, places in gradient_blocks(potential).items()]

    def gradient(points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            if len(parts) == 1 and 1 in parts[0][1].shape:
                return parts[0][0](points.reshape(-1, parts[0][1].shape[1])).reshape(points.shape)
            values = np.empty_like(points)
            for function, places in parts:
                values[:, places] = function(points[:, places])
            return values

    return gradient


def _on_last_axis(block: Formula) -> Callable[[Floats], Floats]:
    if block.is_affine:
        matrix, constant = hessian(block), block.floats(np.zeros(block.dimension))
        return lambda points: (points * matrix[0] if block.dimension == 1 else points @ matrix) + constant
    shared, entries = sympy.cse(list(block.entries), order="none")

    def function(points: Floats) -> Floats:
        known = dict(zip(block.symbols, np.moveaxis(points, -1, 0).copy(), strict=True))
        for symbol, expression in shared:
            known[symbol] = float_value(expression, known)
        return np.stack(np.broadcast_arrays(*(float_value(entry, known) for entry in entries)), axis=-1)

    return function
