"""The interval round a Monte Carlo mean."""

import numpy as np

from lemmalab.witnesses.effort import Effort, NoMethod
from lemmalab.witnesses.langevin.states import Floats
from lemmalab.witnesses.quantity import Grade, Quantity

SIMULATION = "simulation"


def sample_mean(values: Floats, effort: Effort) -> Quantity:
    """The normal interval, plus Bernstein's second term, which widens it when a few draws dominate."""
    if not np.isfinite(values).all():
        raise NoMethod("a simulated path left the range of doubles")
    centre, count = float(values.mean()), len(values)
    extreme = float(np.abs(values - centre).max())
    error = effort.z * float(values.std()) / np.sqrt(count) + effort.z**2 * extreme / (2 * count)
    return Quantity.estimated(centre, error + 1e-300, SIMULATION, Grade.STATISTICAL)
