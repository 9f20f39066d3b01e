"""Keep an estimate within the values that f takes.

Corrections, extrapolation and control variates are signed, so noise can make a small probability negative.
The mean lies in the range of f, and moving an estimate into that range only brings it nearer.
"""

from dataclasses import replace

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.estimator.results import Estimate
from lemmalab.witnesses.simulation.paths import evaluator

PROBES = 512
FARTHEST_MOVE = 6.0
"""In errors. An estimate farther outside the values probed shows that the probes missed some."""


def within_range(result: Estimate, model: Diffusion, cloud: Floats) -> Estimate:
    """The range is that of f at points of the law, and at those points thrown up to 10⁶ times as far."""
    centre, rng = cloud.mean(axis=0), np.random.default_rng(0)
    throws = np.geomspace(0.1, 1e6, PROBES)[:, None] * rng.standard_normal((PROBES, len(centre)))
    probes = np.vstack([cloud, np.zeros_like(centre), centre + throws * cloud.std(axis=0)])
    probed = evaluator(model.observables, model.dimension)(probes)
    low, high = np.fmin.reduce(probed), np.fmax.reduce(probed)
    # What is 0 or 1 at every probe is taken for the indicator of an event that they missed.
    is_flat, is_event = low == high, (low == high) & np.isin(low, (0, 1))
    low = np.where(is_event, 0.0, np.where(is_flat, -np.inf, low))
    high = np.where(is_event & (high == 1), 1.0, np.where(is_flat, np.inf, high))
    values = np.array(result.values)
    moved = values.clip(low, high)
    is_noise = np.abs(moved - values) <= FARTHEST_MOVE * np.array(result.errors)
    return replace(result, values=np.where(is_noise, moved, values).tolist())
