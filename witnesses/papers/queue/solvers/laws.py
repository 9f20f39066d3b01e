"""The laws that the statements speak of, and their densities at a given resolution."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.solvers import galerkin, nystrom
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk, stationary_bulk, transient_bulk
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity
from lemmalab.witnesses.papers.queue.solvers.galerkin import Galerkin, evolved


@dataclass(frozen=True)
class Law:
    """Of the diffusion, or of its Euler chain if there is a step. With no start, the invariant law."""

    model: QueueModel
    step: float | None = None
    start: tuple[float, ...] | None = None
    time: float = 0.0

    @property
    def steps(self) -> int | None:
        return None if self.start is None or self.step is None else round(self.time / self.step)

    @property
    def bulk(self) -> Bulk:
        if self.start is None:
            return stationary_bulk(self.model)
        return transient_bulk(self.model, self.start, self.time)

    @property
    def method(self) -> str:
        return galerkin.METHOD if self.step is None else nystrom.METHOD


def density(law: Law, resolution: int) -> AbstractDensity:
    found = _density_or_reason(law, resolution)
    if isinstance(found, str):
        raise TooLarge(found)
    return found


@lru_cache(maxsize=32)
def _density_or_reason(law: Law, resolution: int) -> AbstractDensity | str:
    """A solver may take seconds to fail, so failures are remembered too."""
    try:
        return _solved(law, resolution)
    except TooLarge as error:
        return str(error)


def _solved(law: Law, resolution: int) -> AbstractDensity:
    if law.step is not None:
        return nystrom.chain_density(law.bulk, law.step, law.steps, resolution)
    grid = Galerkin(law.bulk, resolution)
    if law.start is None:
        return grid.density(grid.pinned(law.bulk.mean.sum())[1])
    start = grid.point_mass(np.array(law.start))
    return grid.density(evolved(grid.generator, start, law.time, grid.time_steps()))


def local_error_moment(law: Law, power: int, resolution: int) -> float:
    """E|D|^power for D = ∫₀ᵗ (g(X_u) − g(x)) du, by which one Euler step misses the diffusion.

    The k-th moments of a component D_i, as measures in X_t, solve m_k′ = m_k𝒜 + k·m_{k−1}G_i.
    """
    model, start = law.model, np.array(law.start)
    if model.dimension > (2 if power == 2 else 1):
        raise TooLarge("moments of the local error are solved for one phase, and its mean square for two")
    grid = Galerkin(law.bulk, resolution)
    central, linear = grid.drift_terms
    central = central - model.drift(start)
    unit = law.time * np.abs(central).max()
    first = grid.point_mass(start)
    transport = sparse.kron(sparse.eye_array(power + 1), grid.generator)
    raising = sparse.diags_array(np.arange(1.0, power + 1), offsets=1)
    total = 0.0
    for along, across in zip(central.T, linear, strict=True):
        rate = sparse.kronsum(np.tensordot(across, grid.basis.positions, 1), sparse.diags_array(along)) / unit
        system = sparse.csc_array(transport + sparse.kron(raising, rate))
        moments = evolved(system, np.pad(first, (0, power * len(first))), law.time, grid.time_steps())
        total += grid.frame.total_mass(moments[-len(first) :])
    return float(total * unit**power)
