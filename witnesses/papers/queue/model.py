"""A many-server queue with phase-type service and abandonment, and the drift of its diffusion limit.

The state x counts the customers of each phase, centred and divided by √n. Its total s = e′x is
the queue length when positive and minus the number of idle servers when negative.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import arb, fmpq

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.papers.queue.exact import (
    Exact,
    exact,
    identity,
    inverse,
    is_positive_definite,
    nearest_rational,
)

Real: TypeAlias = "int | Fraction | sympy.Expr"
MAX_PHASES = 64
_IRRATIONAL_SLACK = fmpq(1, 10**50)
_DECADES = 9


class OutOfRange(InputError):
    """The model is valid, but too large or too badly scaled for floating point."""


@dataclass(frozen=True, eq=False)
class QueueModel:
    """dX = g(X) dt + σ dB with g(x) = −βp − Rx + (R − αI)p (e′x)⁺. Build one with `queue_model`."""

    alpha: fmpq
    beta: fmpq
    p: Exact
    v: Exact
    P: Exact
    covariance: Exact
    """Σ = σσ′, all that the law of the process needs of σ."""
    is_exact: bool = True
    """False if an irrational parameter was rounded, so that nothing can be certified."""

    @cached_property
    def _key(self) -> tuple[fmpq, ...]:
        return (self.alpha, self.beta, *self.p, *self.v, *self.P.flat, *self.covariance.flat)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, QueueModel) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self._key)

    @property
    def dimension(self) -> int:
        return len(self.p)

    @cached_property
    def R(self) -> Exact:
        return service_matrix(self.v, self.P)

    @cached_property
    def occupancy(self) -> Exact:
        """γ = R⁻¹p: the share of the servers that each phase keeps busy."""
        shares: Exact = inverse(self.R) @ self.p
        return shares

    @cached_property
    def regimes(self) -> tuple[Exact, Exact]:
        """J₀ and J₁: g(x) = −βp − J₀x with idle servers, and −βp − J₁x with a queue."""
        return self.R, self.R - (self.R @ self.p - self.p * self.alpha)[:, None]

    @cached_property
    def is_isotropic(self) -> bool:
        """Whether g(x) = −βp − x and Σ is a multiple of I, so that every law is a round Gaussian."""
        unit = identity(self.dimension)
        is_round = (self.covariance == unit * self.covariance[0, 0]).all()
        return bool(self.alpha == 1 and is_round and (self.R == unit).all())

    @cached_property
    def jacobians(self) -> Floats:
        """`regimes` in floating point."""
        return np.array(self.regimes).astype(float)

    @cached_property
    def offset(self) -> Floats:
        """g(0) = −βp."""
        offset: Floats = (self.p * -self.beta).astype(float)
        return offset

    @cached_property
    def noise(self) -> Floats:
        """Σ in floating point."""
        return self.covariance.astype(float)

    @cached_property
    def sigma(self) -> Floats:
        """The Cholesky factor of Σ."""
        return np.linalg.cholesky(self.noise).astype(float)

    @cached_property
    def fastest_rate(self) -> fmpq:
        return max(self.alpha, *self.v)

    @cached_property
    def slowest_rate(self) -> float:
        """The slowest exponential decay in either regime."""
        return float(np.linalg.eigvals(self.jacobians).real.min())

    def drift(self, points: Floats) -> Floats:
        """g at points whose last axis is the state."""
        idle, busy = self.jacobians
        queue = np.maximum(points @ np.ones(self.dimension), 0)[..., None]
        drift: Floats = self.offset - points @ idle.T + queue * (idle - busy)[:, 0]
        return drift

    def exact_drift(self, point: Exact) -> Exact:
        drift: Exact = self.p * -self.beta - self.regimes[point.sum() > 0] @ point
        return drift


def service_matrix(v: Exact, P: Exact) -> Exact:
    """R = (I − P′) diag(v)."""
    matrix: Exact = (identity(len(v)) - P.T) * v
    return matrix


def arrival_covariance(p: Exact, v: Exact, P: Exact, ca2: fmpq) -> Exact:
    """Σ = RΓ + ΓR′ + (ca2 − 1)pp′: the noise of arrivals, first phases, routing and completions."""
    R = service_matrix(v, P)
    flows = R * (inverse(R) @ p)
    covariance: Exact = flows + flows.T + np.outer(p, p) * (ca2 - 1)
    return covariance


def queue_model(
    *,
    p: Sequence[Real],
    v: Sequence[Real],
    P: Sequence[Sequence[Real]],
    alpha: Real,
    beta: Real,
    sigma: "Real | Sequence[Sequence[Real]] | None" = None,
    ca2: "Real | None" = None,
) -> QueueModel:
    """A checked model, or an InputError that names the failed condition and its remedy.

    The noise is `sigma`, a matrix or a multiple of the identity, or else the queue's own, from the
    squared coefficient of variation `ca2` of the times between arrivals.
    """
    size = len(p)
    if not 1 <= size <= MAX_PHASES:
        error = OutOfRange if size else InputError
        raise error(f"p: has {size} entries; give one for each phase, from 1 to {MAX_PHASES} phases")
    if (sigma is None) == (ca2 is None):
        raise InputError("sigma, ca2: give exactly one of them; ca2 = 1 describes Poisson arrivals")
    reader = _Reader(size)
    first, rates, routing = reader.array("p", p, 1), reader.array("v", v, 1), reader.array("P", P, 2)
    patience, slack = reader.number("alpha", alpha), reader.number("beta", beta)
    if patience <= 0:
        raise InputError(f"alpha: the patience rate is {_shown(patience)}; give 1/(mean patience), above 0")
    _check_first_phase(first, reader.slack)
    _check_routing(routing, reader.slack)
    _check_rates(first, rates, routing, reader.slack)
    if ca2 is None:
        covariance = _given_covariance(reader, sigma)
    else:
        covariance = _own_covariance(first, rates, routing, reader.number("ca2", ca2))
    noise_key = "sigma" if ca2 is None else "ca2"
    _check_scales(alpha=[patience], beta=[max(abs(slack), 1)], v=rates, **{noise_key: covariance.diagonal()})
    return QueueModel(patience, slack, first, rates, routing, covariance, is_exact=not reader.slack)


class _Reader:
    """Turns entries into rationals, and remembers whether one had to be rounded."""

    def __init__(self, size: int) -> None:
        self.size, self.slack = size, fmpq(0)

    def number(self, key: str, entry: Real) -> fmpq:
        value = limited(sympy.expand, entry) if isinstance(entry, sympy.Expr) else sympy.Rational(entry)
        if not (value.is_number and value.is_real):
            raise InputError(f"{key}: {value} is not a real number")
        if not value.is_Rational:
            self.slack = _IRRATIONAL_SLACK
        return nearest_rational(value)

    def shaped(self, key: str, entries: Any, rank: int) -> Exact:
        array = np.array(entries, dtype=object)
        if array.shape != (self.size,) * rank:
            wanted = f"{self.size} numbers" if rank == 1 else f"{self.size} rows of {self.size} numbers"
            raise InputError(f"{key}: give {wanted}, one for each entry of p")
        return array

    def array(self, key: str, entries: Any, rank: int) -> Exact:
        array = self.shaped(key, entries, rank)
        return exact(self.number(key, entry) for entry in array.flat).reshape(array.shape)


def _shown(value: fmpq) -> str:
    return str(value) if value.height_bits() < 64 else arb(value).str(15, radius=False)


def _check_scales(**sizes: Iterable[fmpq]) -> None:
    for key, values in sizes.items():
        if not all(fmpq(1, 10**_DECADES) <= value <= 10**_DECADES for value in values):
            raise OutOfRange(f"{key}: rates, slack and variances must stay within a factor 1e{_DECADES} of 1")


def _check_first_phase(p: Exact, slack: fmpq) -> None:
    if min(p) < 0:
        raise InputError(
            f"p: entry {p.argmin() + 1} is negative; give the probability of starting in each phase"
        )
    if abs(p.sum() - 1) > slack:
        raise InputError(
            f"p: the first-phase probabilities sum to {_shown(p.sum())}, not 1; divide them by their sum"
            ' (fractions such as "1/3" are exact)'
        )


def _check_routing(P: Exact, slack: fmpq) -> None:
    for index, row in enumerate(P):
        if min(row) < 0:
            raise InputError(f"P: row {index + 1} has a negative entry; give probabilities, not rates")
        if row.sum() > 1 + slack:
            raise InputError(
                f"P: row {index + 1} sums to {_shown(row.sum())}, above 1; lower its entries so that"
                " they sum to at most 1, the rest being the probability that service ends"
            )
        if row[index]:
            raise InputError(
                f"P: the diagonal entry of row {index + 1} is not 0; set it to 0, divide the rest of the row"
                f" by {_shown(1 - row[index])} and multiply that phase's rate in v by the same number"
                if row[index] < 1
                else f"P: phase {index + 1} leads only to itself; set the diagonal entry to 0"
            )


def _check_rates(p: Exact, v: Exact, P: Exact, slack: fmpq) -> None:
    if min(v) <= 0:
        raise InputError(f"v: the rate of phase {v.argmin() + 1} is not positive; give 1/(mean time in it)")
    try:
        mean = (inverse(service_matrix(v, P)) @ p).sum()
    except ZeroDivisionError:
        raise InputError(
            "P: I − P is singular, so service can go on for ever; give each closed group of phases"
            " a row that sums to less than 1"
        ) from None
    if abs(mean - 1) > slack:
        rescaled = ", ".join(f'"{_shown(rate)}"' for rate in v * mean)
        raise InputError(
            f"v: the mean service time is {_shown(mean)}, not 1; measure time in mean service times:"
            f" set v = [{rescaled}] and multiply alpha by {_shown(mean)}"
        )


def _given_covariance(reader: _Reader, sigma: Any) -> Exact:
    if not isinstance(sigma, Sequence | np.ndarray):
        sigma = np.eye(reader.size, dtype=object) * sigma
    factor = reader.shaped("sigma", sigma, 2)
    covariance = reader.array("sigma", factor @ factor.T, 2)
    if not is_positive_definite(covariance - identity(reader.size) * reader.slack):
        raise InputError(
            "sigma: is singular, and σσ′ must be positive definite; give a matrix of full rank,"
            " or give ca2 in its place"
        )
    return covariance


def _own_covariance(p: Exact, v: Exact, P: Exact, ca2: fmpq) -> Exact:
    if ca2 < 0:
        raise InputError("ca2: is negative; give variance/mean² of the times between arrivals (Poisson: 1)")
    occupancy = inverse(service_matrix(v, P)) @ p
    if not min(occupancy):
        raise InputError(
            f"p, P: no customer reaches phase {occupancy.argmin() + 1}, so σ is singular; remove that phase"
        )
    return arrival_covariance(p, v, P, ca2)
