"""Laws of the Euler chain, on a box that grows until it holds them."""

import math

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.transfer import TooLarge, fixed_masses
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity
from lemmalab.witnesses.papers.queue.solvers.hermite_transfer import HermiteTransfer
from lemmalab.witnesses.papers.queue.solvers.plane_transfer import PlaneTransfer
from lemmalab.witnesses.papers.queue.solvers.transfer import AbstractTransfer

METHOD = "Nyström solution of the chain's transfer equation"
_SHORT_STEP = 0.5
_MAX_WORK = 1e11
_REACH_GROWTH = 1.3
_MOST_BOXES = 8
_POLISHING_STEPS = 16


def chain_density(bulk: Bulk, step: float, steps: int | None, resolution: int) -> AbstractDensity:
    """The law after `steps` ≥ 1 steps from the start of the bulk's path, or the invariant law."""
    if bulk.model.dimension != 2:
        return solved(HermiteTransfer, bulk, step, steps, resolution)
    # A grid across needs no likeness to a Gaussian, but grows as the step shrinks.
    kinds: list[type[AbstractTransfer]] = [PlaneTransfer, HermiteTransfer]
    if steps is None and step * float(bulk.model.fastest_rate) < _SHORT_STEP:
        kinds.reverse()
    try:
        return solved(kinds[0], bulk, step, steps, resolution)
    except TooLarge:
        return solved(kinds[1], bulk, step, steps, resolution)


def solved(
    kind: type[AbstractTransfer], bulk: Bulk, step: float, steps: int | None, resolution: int
) -> AbstractDensity:
    """By one kind of transfer."""
    digits = (9 if bulk.model.dimension == 1 else 6) + min(resolution, 3)
    # The reach grows with every resolution, so that a mean which lies in the tails shows its error.
    reach = math.sqrt(2 * math.log(10) * (digits + max(resolution - 3, 0))) + 0.7
    start = bulk.path[0]
    for growth in _REACH_GROWTH ** np.arange(_MOST_BOXES):
        transfer = kind(bulk, step, reach * growth, resolution)
        if steps is None:
            masses: Floats | None = _fixed_point(transfer, transfer.first(start))
        else:
            masses = _iterated(transfer, start, steps - 1)
        density, leak = transfer.density(start, masses)
        if leak < 10.0**-digits:
            return density
    raise TooLarge("no box holds the chain's law")


def _iterated(transfer: AbstractTransfer, start: Floats, steps: int) -> Floats | None:
    if not steps:
        return None
    if steps * transfer.work > _MAX_WORK:
        raise TooLarge("too many steps for the chain's grid")
    advance, masses = transfer.stepper(), transfer.first(start)
    for _ in range(steps - 1):
        masses = advance(masses)
    return masses


def _fixed_point(transfer: AbstractTransfer, seed: Floats) -> Floats:
    advance = transfer.stepper()
    tolerance = 1e-14 if transfer.model.dimension == 1 else 10.0 ** -min(transfer.count, 12)
    masses = fixed_masses(advance, seed, tolerance, transfer.total, transfer.band())
    # The residual is small in sum, but not against the tails, which high moments weigh.
    for _ in range(_POLISHING_STEPS):
        masses = advance(masses)
    return np.asarray(masses)
