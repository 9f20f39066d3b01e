"""The error of a value that no bound encloses: from a solver's resolutions, or a sample's spread."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade, Quantity

SIMULATION = "simulation"
_TINY = 1e-300
"""Added to every error, so that a result which underflowed is never taken for an exact 0."""


class Convergence(IntEnum):
    """How a method's error falls from one resolution to the next. The value is its safety factor.

    An error that falls by the ratio r leaves r/(1 − r) times the last difference still to come.
    """

    FAST = 3
    """By a known power of the resolution or faster, as for spectral elements and extrapolation."""
    STEADY = 4
    """Fast on smooth data, and no slower than 4/5 at a kink."""
    SLOW = 6
    """As for a uniform grid at a kink."""
    ERRATIC = 10
    """With changes of sign, as for a Gauss rule at a kink: two resolutions may agree by chance."""
    CRAWLING = 15
    """As for a uniform grid that must also reach along a heavy tail."""


def resolution_error(values: Sequence[Any] | Floats, convergence: Convergence = Convergence.STEADY) -> Any:
    """Of the finest of two or more results, which are floats or balls: a multiple of their spread."""
    if isinstance(values[0], arb):
        return int(convergence) * max(abs(one - other).upper() for one in values for other in values)
    return int(convergence) * float(np.ptp(values))


def from_resolutions(
    values: Sequence[Any] | Floats,
    name: str,
    floor: float | arb = 0.0,
    convergence: Convergence = Convergence.STEADY,
) -> Quantity:
    """The last value, which is the finest. `floor` is the error that they may share, such as rounding."""
    error = resolution_error(values, convergence) + floor
    # A ball cannot underflow, and may be far smaller than any double.
    return Quantity.estimated(values[-1], error if isinstance(error, arb) else error + _TINY, name)


def allowance(size: float | arb, name: str) -> Quantity:
    """0 ± size, to be added to a value for a bias or for rounding."""
    return Quantity.estimated(0.0, size + _TINY, name)


@np.errstate(all="ignore")
def sample_mean(values: NDArray[Any], effort: Effort, name: str = SIMULATION, bias: float = 0.0) -> Quantity:
    """The normal interval, plus Bernstein's second term, which widens it when a few draws dominate."""
    if not np.isfinite(values).all():
        raise NoMethod("a simulated path left the range of doubles")
    centre, count = float(values.mean()), len(values)
    extreme = float(np.abs(values - centre).max())
    error = effort.z * float(values.std()) / np.sqrt(count) + effort.z**2 * extreme / (2 * count)
    return Quantity.estimated(centre, error + bias + _TINY, name, Grade.STATISTICAL)
