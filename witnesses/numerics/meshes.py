"""Meshes of the line for collocation and spectral elements, and piecewise polynomials on them."""

from collections.abc import Iterable

import numpy as np
from numpy.polynomial import chebyshev
from scipy.interpolate import PPoly

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numerics.panels import Curve
from lemmalab.witnesses.numerics.transfer import TooLarge

_MAX_PANELS = 4000
# The split is off centre, so that a kink at a round number is closed in on and its boundary layer resolved.
_SPLIT = 0.47


def spread(edges: Floats, unit_nodes: Floats) -> Floats:
    """The same nodes in every panel, one panel to a row."""
    return edges[:-1, None] + np.diff(edges)[:, None] * unit_nodes


def even_edges(low: float, high: float, width: float) -> Floats:
    return np.linspace(low, high, int(np.ceil((high - low) / width)) + 1)


def cut(edges: Floats, points: Iterable[float]) -> Floats:
    """The edges, and those of the points that fall between them."""
    return np.union1d(edges, [point for point in points if edges[0] < point < edges[-1]])


def refined(edges: Floats, function: Curve, count: int) -> Floats:
    """Splits panels until the function is a polynomial on each, to rounding."""
    nodes = chebyshev.chebpts2(count + 2)
    top = np.linalg.inv(chebyshev.chebvander(nodes, count + 1))[-2:]
    while len(edges) < _MAX_PANELS:
        values = function(spread(edges, (nodes + 1) / 2))
        if not np.isfinite(values).all():
            raise NoMethod("a function is not finite, in doubles, on the solver's grid")
        widths, sizes = np.diff(edges), 1 + np.abs(edges[1:])
        rough = (np.abs(values @ top.T).max(axis=1) > 1e-12 * sizes) & (widths > 1e-11 * sizes)
        if not rough.any():
            return edges
        edges = np.union1d(edges, (edges[:-1] + _SPLIT * widths)[rough])
    raise TooLarge("a function varies too fast for the solver's grid")


def interpolant(edges: Floats, unit_nodes: Floats, values: Floats) -> PPoly:
    """Through values indexed by panel, node and any further axes."""
    by_node = np.moveaxis(values, 1, 0)
    # Solving is backward stable, where a stored inverse of the Vandermonde matrix would not be.
    local = np.linalg.solve(np.vander(unit_nodes), by_node.reshape(len(unit_nodes), -1))
    scales = np.diff(edges) ** np.arange(len(unit_nodes))[::-1, None]
    return PPoly((local.reshape(by_node.shape).T / scales.T).T, edges)
