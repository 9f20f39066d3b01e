"""Wasserstein and total variation distances between two computed densities."""

import numpy as np
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.meshes import cut
from lemmalab.witnesses.numerics.panels import interpolated
from lemmalab.witnesses.numerics.quadrature import panel_rule, tensor
from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.numerics.transport import w1_of_masses, w1_on_line
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity, Field, noise_frame

MAX_DIMENSION = 3
_MAX_CELLS = 1.5e6
_MAX_BINS = 4500
_NO_ACROSS = tensor([])


def _merged(first: AbstractDensity, second: AbstractDensity) -> list[Floats]:
    """Panels that resolve both. In s they keep every edge, and gain those of a Lyapunov weight's pieces."""
    (totals, other_totals), *across = zip(first.edges, second.edges, strict=True)
    totals = cut(np.union1d(totals, other_totals), (-1, 0))
    slivers = np.diff(totals, prepend=-np.inf) < 1e-9 * np.diff(totals).mean()
    return [totals[~slivers], *(_overlaid(*pair) for pair in across)]


def _overlaid(first: Floats, second: Floats) -> Floats:
    """Of two rows of even panels: the finer one, continued by the other where that reaches further."""
    fine, coarse = sorted((first, second), key=lambda edges: edges[1] - edges[0])
    margin = (fine[1] - fine[0]) / 2
    return np.union1d(fine, coarse[(coarse < fine[0] - margin) | (coarse > fine[-1] + margin)])


def _line_distance(first: AbstractDensity, second: AbstractDensity, weight: Field | None) -> float:
    """∫weight·|density difference|, or with no weight ∫|difference of distribution functions|."""

    def gap(totals: Floats) -> Floats:
        one, other = (law.on_grid(totals.ravel(), _NO_ACROSS) for law in (first, second))
        return (one - other).reshape(totals.shape) * (1 if weight is None else weight(totals[..., None]))

    difference = interpolated(gap, _merged(first, second)[0])
    return w1_on_line(difference) if weight is None else difference.absolute_integral


def _signed_masses(
    model: QueueModel, first: AbstractDensity, second: AbstractDensity, resolution: int
) -> tuple[Floats, Floats]:
    """States and the difference's masses on them, with one array axis for each axis of the frame."""
    count = 4 + 2 * resolution if model.dimension == 2 else 3 + resolution
    nodes, weights = zip(*(panel_rule(edges, count) for edges in _merged(first, second)), strict=True)
    shape = tuple(map(len, nodes))
    if np.prod(shape, dtype=float) > _MAX_CELLS:
        raise TooLarge("the two laws need too fine a grid")
    across = tensor(list(nodes[1:]))
    gap = first.on_grid(nodes[0], across) - second.on_grid(nodes[0], across)
    masses = gap * np.outer(weights[0], tensor(list(weights[1:])).prod(axis=1))
    return noise_frame(model).grid(nodes[0], across).reshape(*shape, -1), masses.reshape(shape)


def total_variation(
    model: QueueModel, first: AbstractDensity, second: AbstractDensity, weight: Field, resolution: int
) -> float:
    """∫weight·|density difference|."""
    if model.dimension == 1:
        return _line_distance(first, second, weight)
    states, masses = _signed_masses(model, first, second, resolution)
    return float((np.abs(masses) * weight(states)).sum())


def wasserstein(model: QueueModel, first: AbstractDensity, second: AbstractDensity, resolution: int) -> float:
    """W₁ depends on the difference alone: the cost of moving its positive part onto its negative."""
    if model.dimension == 1:
        return _line_distance(first, second, None)

    per_axis = 14 + 8 * resolution if model.dimension == 2 else 7 + 2 * resolution
    if per_axis**model.dimension > _MAX_BINS:
        raise TooLarge("the transport problem would be too large")
    states, masses = _signed_masses(model, first, second, resolution)
    bins = _bins(np.abs(masses), per_axis)
    (sources, supply), (sinks, demand) = (
        _gathered(states, (sign * masses).clip(min=0), bins) for sign in (1, -1)
    )
    return w1_of_masses(sources, supply, sinks, demand)


def _bins(sizes: Floats, per_axis: int) -> NDArray[np.intp]:
    """Each node's bin. Bins are narrow where the mass is, and the root keeps the tails from merging."""
    indices = []
    for axis in range(sizes.ndim):
        share = np.sqrt(np.moveaxis(sizes, axis, 0).reshape(sizes.shape[axis], -1).sum(axis=1))
        indices.append(((share.cumsum() - share / 2) / share.sum() * per_axis).astype(int))
    return np.asarray(np.ravel_multi_index(np.ix_(*indices), (per_axis,) * sizes.ndim, mode="clip")).ravel()


def _gathered(states: Floats, masses: Floats, bins: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Each bin's centre of mass, and its mass."""
    totals = np.bincount(bins, masses.ravel())
    moments = [np.bincount(bins, (masses * line).ravel()) for line in np.moveaxis(states, -1, 0)]
    kept = totals > 1e-9 * totals.sum()
    return np.transpose(moments)[kept] / totals[kept, None], totals[kept].astype(float)
