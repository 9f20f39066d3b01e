"""Error bars: the interval round a Monte Carlo mean, and an allowance for a bias or for rounding."""

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade, Quantity

SIMULATION = "simulation"


def allowance(size: float | arb, name: str) -> Quantity:
    """0 ± size, to be added to a value. It is never taken for an exact 0."""
    return Quantity.estimated(0.0, size + 1e-300, name)


@np.errstate(all="ignore")
def sample_mean(values: Floats, effort: Effort) -> Quantity:
    """The normal interval, plus Bernstein's second term, which widens it when a few draws dominate."""
    if not np.isfinite(values).all():
        raise NoMethod("a simulated path left the range of doubles")
    centre, count = float(values.mean()), len(values)
    extreme = float(np.abs(values - centre).max())
    error = effort.z * float(values.std()) / np.sqrt(count) + effort.z**2 * extreme / (2 * count)
    return Quantity.estimated(centre, error + 1e-300, SIMULATION, Grade.STATISTICAL)
