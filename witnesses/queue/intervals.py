"""A row of intervals, and piecewise polynomials on it."""

from collections.abc import Iterable

import numpy as np
from scipy.interpolate import PPoly

from lemmalab.witnesses.arrays import Floats


def spread(edges: Floats, unit_nodes: Floats) -> Floats:
    """The same nodes in every panel, one panel to a row."""
    return edges[:-1, None] + np.diff(edges)[:, None] * unit_nodes


def even_edges(low: float, high: float, width: float) -> Floats:
    return np.linspace(low, high, int(np.ceil((high - low) / width)) + 1)


def cut(edges: Floats, points: Iterable[float]) -> Floats:
    """The edges, and those of the points that fall between them."""
    return np.union1d(edges, [point for point in points if edges[0] < point < edges[-1]])


def interpolant(edges: Floats, unit_nodes: Floats, values: Floats) -> PPoly:
    """Through values indexed by panel, node and any further axes."""
    by_node = np.moveaxis(values, 1, 0)
    # Solving is backward stable, where a stored inverse of the Vandermonde matrix would not be.
    local = np.linalg.solve(np.vander(unit_nodes), by_node.reshape(len(unit_nodes), -1))
    scales = np.diff(edges) ** np.arange(len(unit_nodes))[::-1, None]
    return PPoly((local.reshape(by_node.shape).T / scales.T).T, edges)


def absolute_integral(function: PPoly) -> float:
    """∫|f|, split where f changes sign."""
    roots = function.roots(extrapolate=False)
    return float(np.abs(np.diff(function.antiderivative()(cut(function.x, roots)))).sum())
