"""Gaussian quadrature rules, as nodes and weights."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.polynomial import hermite_e, legendre

from lemmalab.witnesses.arrays import Floats


@lru_cache(maxsize=64)
def hermite_rule(order: int) -> tuple[Floats, Floats]:
    """For the standard normal law."""
    nodes, weights = hermite_e.hermegauss(order)
    return nodes, weights / weights.sum()


@lru_cache(maxsize=64)
def legendre_rule(order: int) -> tuple[Floats, Floats]:
    """On [0, 1]."""
    nodes, weights = legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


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
