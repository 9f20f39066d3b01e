"""The trapezoid rule on the open unit cube, for integrands that span thousands of orders of magnitude.

The mass sits in narrow peaks whose place is not known beforehand, but the logarithm of the
integrand is tame. So the lattice starts coarse, forgets the nodes that cannot be near a peak, and
halves its spacing along the axes that are not resolved yet. The error of a trapezoid sum is the
Fourier transform of the integrand at one cycle per node; it is bounded here by the transform
near half a cycle per node, which is the error of the rule with twice the spacing.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numerics.wide import Wide, ball_of

Nodes = NDArray[np.int64]
Integrand = Callable[[Floats], tuple[Wide, Wide]]
"""From points of the cube, one a row, to the values there and the errors of those values."""

MAX_NODES = 60_000
_MAX_DIVISIONS = 2**26
# The error is read at several frequencies, since a symmetric integrand can vanish at one of them by accident.
_FREQUENCIES = np.pi * np.array([0.8, 0.9, 1.0])
_SPARE_LOGS = 7.0
"""A node is kept unless it is this many powers of e below the tolerance."""
_ROUGHLY = 0.2
"""The relative error beyond which a sum counts as unresolved."""


class _Lattice(NamedTuple):
    """Some of the points nodes / divisions."""

    nodes: Nodes
    divisions: Nodes

    def keys(self, nodes: Nodes) -> Nodes:
        return np.asarray(np.ravel_multi_index(tuple(nodes.T), tuple(self.divisions + 1)))

    def drops(self, logs: Floats) -> Floats:
        """How far the logarithm falls from each node to its lower neighbour, summed over the axes."""
        keys, total = self.keys(self.nodes), np.zeros_like(logs)
        for step in np.eye(len(self.divisions), dtype=np.int64):
            drop = np.zeros_like(logs)
            for wanted in (self.keys(self.nodes + step), self.keys(self.nodes - step)):
                place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
                known = (keys[place] == wanted) & np.isfinite(logs[place])
                drop[known] = np.maximum(drop[known], logs[known] - logs[place[known]])
            total += drop
        return total

    def refined(self, keep: NDArray[np.bool_], halve: NDArray[np.bool_]) -> _Lattice:
        """The nodes within one old spacing of a kept one, with the chosen spacings halved."""
        factor = 1 + halve.astype(np.int64)
        finer = _Lattice(self.nodes[keep] * factor, self.divisions * factor)
        offsets = np.array(list(itertools.product(*(range(-reach, reach + 1) for reach in factor))))
        nodes = (finer.nodes[:, None, :] + offsets).reshape(-1, len(factor))
        nodes = nodes[np.all((nodes > 0) & (nodes < finer.divisions), axis=1)]
        return _Lattice(nodes[np.unique(finer.keys(nodes), return_index=True)[1]], finer.divisions)

    def aliasing(self, values: Floats) -> Floats:
        """The error along each axis. The alternating sum catches a ridge along a diagonal."""
        errors = []
        for index in self.nodes.T:
            across = 1 - 2 * ((self.nodes.sum(axis=1) - index) % 2)
            waves = np.exp(1j * np.outer(_FREQUENCIES, index))
            errors.append(np.abs(waves @ np.column_stack([values, values * across])).max())
        return np.array(errors)


def integrate(
    integrand: Integrand, divisions: Sequence[int], tolerance: float, max_nodes: int = MAX_NODES
) -> arb:
    """A ball round the integral, of relative radius about `tolerance` plus the values' own errors."""
    interior = np.array(list(itertools.product(*(range(1, count) for count in divisions))))
    lattice = _Lattice(interior, np.array(divisions))
    while True:
        values, errors = integrand(lattice.nodes / lattice.divisions)
        logs = np.maximum(values.log_size, errors.log_size)
        failed = np.isnan(logs) | np.isposinf(logs)
        logs[failed] = -np.inf
        peak = float(logs.max())
        if peak == -np.inf:
            raise Undecided("the integrand is 0 or undefined at every node")
        scaled = np.where(failed, 0, values.over_exp(peak))
        doubts = np.where(failed, 0, np.abs(errors.over_exp(peak)))
        noise = doubts.sum()
        size = np.abs(scaled).sum() + noise
        # Below the errors of the values themselves, a finer lattice would only chase noise.
        allowed = max(tolerance * size, noise / 8)
        # The errors have to be resolved too, if only roughly: they may hide a peak.
        aliasing = np.maximum(lattice.aliasing(scaled), lattice.aliasing(doubts) * allowed / size / _ROUGHLY)
        keep = logs + lattice.drops(logs) / 2 > peak + math.log(tolerance) - _SPARE_LOGS
        finer = lattice.refined(keep, aliasing > allowed / len(divisions))
        too_fine = len(finer.nodes) > max_nodes or finer.divisions.max() > _MAX_DIVISIONS
        if aliasing.sum() <= allowed or too_fine:
            break
        lattice = finer
    _check_resolved(lattice, logs > peak + math.log(tolerance), failed, aliasing.sum() / size)
    radius = max(aliasing.sum(), allowed) + noise
    return arb(scaled.sum(), radius) * ball_of(1 / float(np.prod(lattice.divisions)), peak)


def _check_resolved(
    lattice: _Lattice, heavy: NDArray[np.bool_], failed: NDArray[np.bool_], relative_error: float
) -> None:
    if relative_error > _ROUGHLY:
        raise Undecided("the integrand has peaks too narrow for the largest lattice")
    nearby = lattice.refined(heavy, np.zeros(len(lattice.divisions), dtype=bool)).nodes
    if np.isin(lattice.keys(lattice.nodes[failed]), lattice.keys(nearby)).any():
        raise Undecided("the integrand overflows or is undefined where its mass lies")
