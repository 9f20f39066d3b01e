"""What every transfer operator needs: the kernel of a Gaussian step, and the law that a step keeps."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, gmres, splu

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod

_LARGEST_SQUARE = 500
"""Of a score. The floor that it sets keeps subnormal numbers, which are slow, out of the products."""
_KRYLOV_SIZE, _RESTARTS = 300, 3
_SHIFT, _INVERSE_ITERATIONS = 1e-9, 3


class TooLarge(NoMethod):
    """A grid would pass its size limit, or does not hold the law. Simulation may still do."""


def normal_density(gaps: Floats, deviation: float) -> Floats:
    exponent = np.minimum(np.square(gaps / deviation), _LARGEST_SQUARE)
    return np.asarray(np.exp(-0.5 * exponent - math.log(deviation * math.sqrt(math.tau))))


def plane_step(
    axes: Sequence[Floats], means: Floats, deviations: Sequence[float] | Floats
) -> Callable[[Floats], Floats]:
    """From masses that jump about these means to their density on the product of two axes.

    The two coordinates of the noise are independent, so on n × n points a step is one matrix product.
    """
    first, second = (
        normal_density(axis[:, None] - mean, deviation)
        for axis, mean, deviation in zip(axes, means.T, deviations, strict=True)
    )
    return lambda masses: first @ (second * masses).T


def fixed_masses(
    advance: Callable[[Floats], Floats],
    seed: Floats,
    tolerance: float,
    total: Callable[[Floats], float] = np.sum,
    band: sparse.csc_array | None = None,
) -> Floats:
    """The q of mass 1 with Kq = q. It solves (I − K + q₀1′)q = q₀, where the seed q₀ is any law.

    Short steps take many iterations. Where K is at hand as a `band`, inverse iteration gives the first guess.
    """
    system = LinearOperator((len(seed),) * 2, lambda q: q - advance(q) + seed * total(q), dtype=float)
    guess = None
    if band is not None:
        shifted = sparse.eye_array(len(seed), format="csc") * (1 + _SHIFT) - band
        guess, factors = seed, splu(shifted, permc_spec="NATURAL")
        for _ in range(_INVERSE_ITERATIONS):
            guess = (solved := factors.solve(guess)) / total(solved)
    masses, failed = gmres(system, seed, guess, rtol=tolerance, restart=_KRYLOV_SIZE, maxiter=_RESTARTS)
    if failed:
        raise TooLarge("the chain's transfer equation did not converge")
    return np.asarray(masses)


def fixed_masses_of_matrix(matrix: Floats, seed: Floats, total: Floats | float = 1.0) -> Floats:
    """The same equation by elimination. Columns are the sources, and `total` weighs q in place of 1′."""
    try:
        masses = np.linalg.solve(np.eye(len(seed)) - matrix + seed[:, None] * total, seed)
    except np.linalg.LinAlgError:
        raise NoMethod("the scheme has no single invariant law on a grid") from None
    return np.asarray(masses / masses.sum(), dtype=float)
