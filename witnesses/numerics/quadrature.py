"""Fixed quadrature rules. `panels` adapts on the line, and `lattice` where values leave the doubles."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.polynomial import hermite_e, legendre

from lemmalab.witnesses.numbers.arrays import Floats

_LOG_STEP = 0.25
"""The integrand is analytic in a strip, so at this spacing the trapezoid rule is exact to rounding."""
_RATES = np.exp(np.arange(-72, 72, _LOG_STEP))


@lru_cache(maxsize=64)
def hermite_rule(order: int) -> tuple[Floats, Floats]:
    """Nodes and weights for the standard normal law."""
    nodes, weights = hermite_e.hermegauss(order)
    return nodes, weights / weights.sum()


@lru_cache(maxsize=64)
def legendre_rule(order: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


def fejer_rules(divisions: int) -> tuple[Floats, Floats]:
    """Fejér's second rule on [0, 1]: its nodes, and as rows its weights and those of its coarser half."""
    angles = np.pi * np.arange(1, divisions) / divisions
    weights = np.zeros((2, divisions - 1))
    for row, stride in enumerate((1, 2)):
        count, own = divisions // stride, angles[stride - 1 :: stride]
        odd = np.arange(1, count, 2)
        weights[row, stride - 1 :: stride] = (
            2 * np.sin(own) * (np.sin(np.outer(own, odd)) @ (1 / odd)) / count
        )
    return (1 - np.cos(angles)) / 2, weights


def panel_rule(edges: Floats, order: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre between each edge and the next."""
    nodes, weights = legendre_rule(order)
    widths = np.diff(edges)[:, None]
    return (edges[:-1, None] + widths * nodes).ravel(), (widths * weights).ravel()


def tensor(axes: Sequence[Floats]) -> Floats:
    """Every choice of one entry from each axis, one to a row. No axes give one empty row."""
    if not axes:
        return np.zeros((1, 0))
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


@lru_cache(maxsize=16)
def normal_rule(order: int, dimension: int) -> tuple[Floats, Floats]:
    """Gauss–Hermite along each axis, for the standard normal law: nodes in rows, and their weights."""
    nodes, weights = (tensor([axis] * dimension) for axis in hermite_rule(order))
    return nodes, weights.prod(axis=1)


def mean_square_root(exponent: Callable[[Floats], Floats], size: float) -> float:
    """E√Q, for a Q ≥ 0 of about this size. `exponent` gives −log E exp(−sQ) for a column of rates s.

    √q = ∫ (1 − exp(−sq)) s^(−3/2) ds / (2√π), by the trapezoid rule in log s.
    """
    rates = _RATES / size
    return float(-np.expm1(-exponent(rates[:, None])) @ rates**-0.5 * _LOG_STEP / (2 * np.sqrt(np.pi)))
