"""The mean of the estimator at one point, by direct quadrature of its definition.

Nothing here uses the closed form of m or the bias D, so it is what identities are checked against.
"""

import math

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import from_resolutions
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point
from lemmalab.witnesses.numerics.quadrature import normal_rule
from lemmalab.witnesses.papers.renyi.methods.clipping import arc_rule
from lemmalab.witnesses.papers.renyi.oracle import UNCLIPPED, Proposal
from lemmalab.witnesses.papers.renyi.potential import is_quadratic
from lemmalab.witnesses.papers.renyi.sampler import arc_estimates

_MAX_NUMBERS = 2**26
_BEYOND_THE_NODES = 1e-14
"""At least the chance that the noise passes 8 deviations."""


def _noise_rule(proposal: Proposal, fineness: int, *, clipped: bool) -> tuple[Floats, Floats]:
    dimension = proposal.potential.dimension
    if is_quadratic(proposal.potential) and not clipped:
        # Exact for polynomials of degree 3.
        axes = math.sqrt(dimension) * np.eye(dimension)
        return np.vstack([axes, -axes]), np.ones(2 * dimension)
    if dimension == 1:
        # Even spacing, since the integrand may have kinks.
        nodes = np.linspace(-8, 8, 8 * fineness)
        return nodes[:, None], np.exp(-(nodes**2) / 2)
    if dimension > 3 or clipped:
        raise NoMethod(
            "the mean of the estimator is integrated in at most 3 dimensions, unless f is quadratic"
        )
    return normal_rule(fineness // 2**dimension, dimension)


def arc_mean(proposal: Proposal, point: Point, effort: Effort, level: float = math.inf) -> Quantity:
    """E clip W(x), over the time and the noise."""
    if proposal.is_flat:
        return UNCLIPPED
    end = proposal.standardised(point) * proposal.deviation
    runs = [_quadrature(proposal, end, share << min(effort.level, 2), level) for share in (36, 48, 64)]
    estimates, errors = zip(*runs, strict=True)
    return from_resolutions(estimates, "quadrature of the estimator", errors[-1])


def _quadrature(proposal: Proposal, end: Floats, fineness: int, level: float) -> tuple[float, float]:
    """The mean, and the errors that a comparison of runs may miss."""
    noise, weights = _noise_rule(proposal, fineness, clipped=level < math.inf)
    angles, times = arc_rule(fineness)
    if noise.size * len(angles) > _MAX_NUMBERS:
        raise NoMethod("the dimension is too high for the quadrature of the estimator's mean")
    draws = noise * proposal.deviation
    values = np.array([arc_estimates(proposal.gradient_gap, end, sine, draws) for sine in np.sin(angles)])
    shares = np.outer(times[0], weights / weights.sum())
    centre, slope = proposal.in_doubles
    blur = 1e-12 + 1e-14 * np.abs(centre).max() / proposal.deviation
    rounding = blur * np.abs(values).mean() + 1e-15 * np.abs(end * slope).sum()
    kinks = _kink_error(values, shares, level) + _kink_error(values.T, shares.T, level)
    return (shares * np.clip(values, -level, level)).sum(), kinks + rounding + _BEYOND_THE_NODES * (
        1 + np.abs(values).max()
    )


def _kink_error(values: Floats, shares: Floats, level: float) -> float:
    """Where a row crosses ±level the rule errs erratically, and its runs may agree by chance."""
    crossings = np.diff(np.sign(values) * (np.abs(values) > level)) != 0
    return float((np.abs(np.diff(values)) * np.maximum(shares[:, 1:], shares[:, :-1]))[crossings].sum() / 8)
