"""An explicit Lyapunov function for any phase-type model, and proofs of its constants.

Floating point proposes each constant. Exact arithmetic then proves the inequality that it serves.
"""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import fmpq

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.papers.queue.exact import (
    Exact,
    exact,
    identity,
    inverse,
    is_positive_definite,
    just_above,
    just_below,
)
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.piecewise import Piecewise, coordinates, cutoff, generator
from lemmalab.witnesses.papers.queue.positivity import is_nonnegative, upper_bound

_cached = lru_cache(maxsize=256)
_DOUBLINGS = 60


def _across(dimension: int) -> Exact:
    """Columns that span the states of total 0."""
    basis: Exact = identity(dimension)[:, :-1] - identity(dimension)[:, -1:]
    return basis


def _dissipations(model: QueueModel, Q: Exact) -> tuple[Exact, Exact]:
    """QR + R′Q, and QΠR + R′Π′Q on the states of total 0, where Π = I − pe′."""
    basis = _across(model.dimension)
    idle = Q @ model.R
    busy = basis.T @ Q @ (identity(model.dimension) - model.p[:, None]) @ model.R @ basis
    return idle + idle.T, busy + busy.T


def is_common_form(model: QueueModel, Q: Exact) -> bool:
    """Whether a symmetric Q is definite, and decays with idle servers and across a queue."""
    return all(map(is_positive_definite, (Q, *_dissipations(model, Q))))


@_cached
def common_form(model: QueueModel) -> Exact:
    """Q with QR + R′Q ≻ 0 and QΠR + R′Π′Q ⪰ 0: diag(1/γ), scaled to entries of absolute sum 1.

    Phases that nobody reaches have γ = 0. They get a diagonal Lyapunov matrix of their own block,
    made heavy enough, and ones beside it, which keep Qγ a multiple of e.
    """
    unreached = model.occupancy == 0
    Q = exact((unreached[:, None] != unreached).astype(int).tolist())
    Q[~unreached, ~unreached] = 1 / model.occupancy[~unreached]
    if unreached.any():
        sojourn = inverse(model.R[np.ix_(unreached, unreached)])
        Q[unreached, unreached] = sojourn.sum(axis=0) / sojourn.sum(axis=1)
        while not is_common_form(model, Q):
            Q[unreached, unreached] *= 2
    normalised: Exact = Q / Q.sum()
    return normalised


def _relative_eigenvalues(form: Floats, metric: Floats) -> Floats:
    return np.linalg.eigvals(np.linalg.solve(metric, form)).real


def critical_weight(model: QueueModel, Q: Exact) -> float:
    """κ*: the function (A.4) decays along every ray exactly when κ is above it."""
    idle, busy = (matrix.astype(float) for matrix in _dissipations(model, Q))
    exits = model.jacobians[0].sum(axis=0)
    underload = _relative_eigenvalues(-np.add.outer(exits, exits), idle).max()
    spread = exits[:-1] - exits[-1]
    overload = spread @ np.linalg.solve(busy, spread) / (2 * float(model.alpha))
    return float(max(0.0, underload, overload))


def default_weight(model: QueueModel, Q: Exact) -> fmpq:
    doubled = 2 * critical_weight(model, Q)
    return just_above(doubled) if doubled > 1 + 1e-9 else fmpq(1)


def lyapunov_function(model: QueueModel, Q: Exact, kappa: fmpq, shift: fmpq) -> Piecewise:
    """(A.4)."""
    y = coordinates(model.dimension)
    z = y - np.array([cutoff(model.dimension)]) * model.p
    function: Piecewise = y.sum() ** 2 + (z @ Q @ z) * kappa + shift
    return function


def far_forms(function: Piecewise) -> tuple[Exact, Exact]:
    """The Hessians of a Lyapunov function with many idle servers and with a long queue."""
    size = function.dimension
    hessian = [first.gradient for first in function.gradient]
    idle, busy = (
        exact([entry.at(identity(size)[0] * total) for entry in row] for row in hessian) for total in (-2, 1)
    )
    return idle, busy


@_cached
def _slowest(model: QueueModel, function: Piecewise) -> tuple[float, Floats]:
    forms = np.array(far_forms(function)).astype(float)
    if np.linalg.eigvalsh(forms).min() <= 0:
        return 0.0, np.ones(model.dimension)
    decay = forms @ model.jacobians
    rates, directions = (part.real for part in np.linalg.eig(np.linalg.solve(forms, decay + decay.mT)))
    regime, index = np.unravel_index(rates.argmin(), rates.shape)
    direction = directions[regime, :, index]
    return float(rates.min()), direction if (direction.sum() > 0) == regime else -direction


def critical_rate(model: QueueModel, function: Piecewise) -> float:
    """c*: no drift condition holds with a rate above it."""
    return _slowest(model, function)[0]


def slowest_direction(model: QueueModel, function: Piecewise) -> Floats:
    """The ray along which the function decays at only the rate c*."""
    return _slowest(model, function)[1]


def default_rate(model: QueueModel, function: Piecewise) -> fmpq:
    """Half of c*. Where no rate serves, a token one lets the search show that."""
    best = critical_rate(model, function)
    return just_below(best / 2) if best > 0 else fmpq(1, 1000)


@_cached
def drift_excess(model: QueueModel, function: Piecewise, rate: fmpq, power: int = 1) -> Piecewise:
    """𝒜V^ℓ + c₁V^ℓ."""
    powered = function**power
    excess: Piecewise = generator(model, powered) + powered * rate
    return excess


@_cached
def drift_constant(model: QueueModel, function: Piecewise, rate: fmpq, power: int = 1) -> fmpq | None:
    """A proved bound on 𝒜V^ℓ + c₁V^ℓ, or None if there is none. It is sharp if ℓ = 1 or d = 1."""
    if power <= 1 or model.dimension == 1:
        return upper_bound(drift_excess(model, function, rate, power))
    first = drift_constant(model, function, rate)
    noise = _least_multiple(function.gradient @ model.covariance @ function.gradient, function)
    if first is None or noise is None or rate <= 0:
        return None
    # 𝒜V^ℓ + c₁V^ℓ ≤ ℓbV^(ℓ−1) − (ℓ − 1)c₁V^ℓ, which is largest at V = b/c₁.
    b = first + (power - 1) * noise / 2
    return just_above(rate * (b / rate) ** power, digits=5)


def _least_multiple(lower: Piecewise, upper: Piecewise) -> fmpq | None:
    """The least power of 2, from 1 up, with lower ≤ K·upper everywhere. One of the two is nonnegative."""
    exponents = range(_DOUBLINGS + 1)
    least = bisect_left(exponents, True, key=lambda k: bool(is_nonnegative(upper * 2**k - lower)))
    return fmpq(2**least) if least in exponents else None


class Growth(NamedTuple):
    """lower·|y|² ≤ V ≤ upper·(|y|² + 1) and |∇V| ≤ gradient·(1 + |y|), where such constants exist."""

    lower: fmpq | None
    upper: fmpq | None
    gradient: fmpq | None


@_cached
def growth(function: Piecewise) -> Growth:
    y = coordinates(function.dimension)
    square = y @ y
    inverse_lower = _least_multiple(square, function)
    slope_squared = _least_multiple(function.gradient @ function.gradient, square + 1)
    return Growth(
        None if inverse_lower is None else 1 / inverse_lower,
        _least_multiple(function, square + 1),
        None if slope_squared is None else just_above(float(slope_squared) ** 0.5),
    )
