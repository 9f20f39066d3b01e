"""Wasserstein distances between computed laws. Those between Gaussian laws are in `gaussians`.

W₁ depends on the difference of the two laws alone, so it is resolved however small that is.
"""

from collections.abc import Iterable

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics.panels import Panels, resolved
from lemmalab.witnesses.numerics.quadrature import mean_square_root
from lemmalab.witnesses.numerics.transfer import TooLarge

LAST_QUANTILE = 6.4
"""As a normal score. Beyond it a distribution function in doubles is mostly rounding."""
_MOST_PIVOTS = 10**8


def w1_on_line(difference: Panels) -> float:
    """From the difference of the densities: the area between the distribution functions."""
    return difference.primitive.absolute_integral


def w1_of_masses(sources: Floats, supply: Floats, sinks: Floats, demand: Floats) -> float:
    """The least cost of moving the positive part of a difference onto its negative part."""
    import ot  # slow to import, and the line does without it

    costs = cdist(sources, sinks)
    cost, log = ot.emd2(
        supply / supply.sum(), demand / demand.sum(), costs, numItermax=_MOST_PIVOTS, log=True
    )
    if log["warning"]:
        raise TooLarge("optimal transport on the grid did not converge")
    return float(cost * (supply.sum() + demand.sum()) / 2)


def coupling_bracket(gaps: Iterable[Quantity], cost: Quantity, name: str) -> Quantity:
    """A distance lies above each test function's gap in mean, and below the cost of any coupling."""
    lower = max(abs(gap).ball.lower() for gap in gaps).nonnegative_part()
    return Quantity.enclosed(lower.union(cost.ball).nonnegative_part(), name, Grade.STATISTICAL)


def mean_length(squares: Floats, weights: Floats, copies: Floats) -> float:
    """E√(Σ Yᵢ²), where row i holds the values of Yᵢ², which has so many independent copies."""

    def exponent(rates: Floats) -> Floats:
        losses = np.array([-np.expm1(-rates * row) @ weights for row in squares])
        total: Floats = copies @ -np.log1p(-np.minimum(losses, 1 - 1e-16))
        return total

    return mean_square_root(exponent, float(copies @ squares @ weights) + 1e-300)


def fisher_energy(excess: Panels, base: Panels) -> float:
    """∫ G²/q, with G the gap between distribution functions and q the base density."""
    low, high = quantiles(base, np.array([-LAST_QUANTILE, LAST_QUANTILE]))
    edges = np.linspace(low, high, 9)
    return resolved(lambda points: excess.primitive(points) ** 2 / base(points), edges, 1e-9).integral


def quantiles(density: Panels, scores: Floats) -> Floats:
    """The points where the distribution function is Φ(scores), by Newton's method from a table."""
    levels = ndtr(scores) * density.integral
    table = np.linspace(density.edges[0], density.edges[-1], 600)
    points: Floats = np.interp(levels, np.maximum.accumulate(density.primitive(table)), table)
    spacing = table[1] - table[0]
    for _ in range(3):
        move = (density.primitive(points) - levels) / np.maximum(density(points), 1e-300)
        points = points - np.clip(move, -spacing, spacing)
    return points
