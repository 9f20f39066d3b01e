"""Means under a normal law: exact ones of polynomials, and estimates at three resolutions of the rest."""

from collections.abc import Callable

import numpy as np
from flint import arb, fmpq, fmpq_mpoly

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numerics.panels import resolved
from lemmalab.witnesses.numerics.quadrature import tensor

_REACHES = (9.5, 19.0, 38.0)
"""In deviations. At the first the density is 1e-20, and at the last it underflows."""


def polynomial_mean(polynomial: fmpq_mpoly, variance: fmpq) -> fmpq:
    """Of a polynomial in its first variable, under N(0, variance)."""
    moments = [fmpq(1), fmpq(0)]
    for power in range(2, polynomial.total_degree() + 1):
        moments.append((power - 1) * variance * moments[-2])
    return sum((coefficient * moments[power] for (power, *_), coefficient in polynomial.terms()), fmpq(0))


def polynomial_tail_mean(polynomial: fmpq_mpoly, variance: fmpq, edge: fmpq, side: int) -> arb:
    """∫ from `edge` to side·∞ of the polynomial against N(0, variance)."""
    ratio = arb(edge) / arb(2 * variance).sqrt()
    boundary = (-ratio * ratio).exp() * (arb(variance) / (2 * arb.pi())).sqrt()
    moments = [side * (side * ratio).erfc() / 2, boundary]
    for power in range(2, polynomial.total_degree() + 1):
        moments.append(edge ** (power - 1) * boundary + (power - 1) * variance * moments[-2])
    return sum((coefficient * moments[power] for (power, *_), coefficient in polynomial.terms()), arb(0))


def mean_on_line(function: Callable[[Floats], Floats], effort: Effort) -> Floats:
    """Of a function of one score, on adaptive panels."""

    def weighted(scores: Floats) -> Floats:
        values: Floats = function(scores[..., None]) * np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi)
        return values

    tolerance = 1e-15 if effort.level else 1e-11
    for reach in _REACHES:
        coarse, fine = (resolved(weighted, np.linspace(-reach, reach, count), tolerance) for count in (5, 8))
        # A function that grows fast has mass beyond the ends, which neither resolution sees.
        beyond = float(np.abs(weighted(np.array([-reach, reach]))).sum())
        if beyond < tolerance * fine.mass_bound:
            break
    else:
        if beyond:
            raise NoMethod("the function grows too fast for its Gaussian mean to be found by quadrature")
    # An odd function integrates to 0 at both resolutions, however large its parts.
    return np.array([coarse.integral, fine.integral + tolerance * fine.mass_bound, fine.integral])


def mean_on_grids(function: Callable[[Floats], Floats], rank: int, effort: Effort) -> Floats:
    """Three grids, each turned and shifted its own way, so that no kink lines up with all of them."""
    generator, values = np.random.default_rng(0), []
    for share in (0.7, 0.85, 1.0):
        spacing = 15 / (share * (20_000 * 6 ** min(effort.level, 3)) ** (1 / rank))
        axis = np.arange(-7.5, 7.5, spacing) + spacing * generator.random()
        scores = tensor([axis] * rank)
        weights = np.exp(-np.square(scores).sum(axis=1) / 2)
        turn = np.linalg.qr(generator.standard_normal((rank, rank)))[0]
        values.append(function(scores @ turn) @ weights / weights.sum())
    return np.array([values[-1] + 1e-12 * np.abs(function(scores) @ weights / weights.sum()), *values])
