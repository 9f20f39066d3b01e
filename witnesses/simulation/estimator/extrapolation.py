"""Richardson's extrapolation of the levels left out, and the bias that remains after it."""

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats

FASTEST_DECAY, SLOWEST_DECAY = 1 / 3, 3 / 4
"""Of the remaining bias, from one level to the next. For smooth models it tends to 1/4."""


def level_weights(count: int) -> Floats:
    """Euler's bias halves with the step, so the levels left out add up to about the last one kept."""
    return np.array([1.0] * (count - 1) + [2.0])


def residual_bias(means: Floats, variances: Floats, doubt: float = 0.0) -> Floats:
    """From two or more corrections, a row for each. Measurements are first shrunk by `doubt` standard errors.

    Each level changes the extrapolated value, and the bias is the sum of the changes still to come.
    """
    noise = np.sqrt(4 * variances[1:] + variances[:-1])
    changes = np.maximum(np.abs(2 * means[1:] - means[:-1]) - doubt * noise, 0)
    # Corrections that fail to halve are of a lower order, as near a kink, and their changes fall as slowly.
    ratio = _ratio(means[-1], means[-2], np.sqrt(variances[-2]))
    last, decay = changes[-1], np.where(ratio > 1 / 2, ratio, 0.0)
    if len(changes) > 1:
        decay = np.maximum(decay, _ratio(last - noise[-1], changes[-2], noise[-2]))
        last = np.maximum(last, changes[-2] / 4)  # in case the last change is small by accident
    decay = decay.clip(FASTEST_DECAY, SLOWEST_DECAY)
    return np.asarray(last * decay / (1 - decay))


def _ratio(later: Floats, earlier: Floats, noise: Floats) -> Floats:
    """0 where the earlier value does not stand out of its noise."""
    return np.asarray(np.divide(later, earlier, out=np.zeros_like(later), where=np.abs(earlier) > 4 * noise))
