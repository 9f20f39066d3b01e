"""Gaussian laws in ball arithmetic, and the Wasserstein distances between two of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat

from lemmalab.witnesses.effort import NoMethod
from lemmalab.witnesses.langevin.matrices import (
    eigenvalues,
    entries,
    from_entries,
    from_floats,
    identity,
    norm_bound,
    normalised,
    root,
    square_norm,
    to_floats,
)
from lemmalab.witnesses.langevin.states import Floats
from lemmalab.witnesses.quantity import Quantity

CLOSED_FORM = "Gaussian closed form"
LAPLACE = "Laplace transform of a Gaussian norm"
LAPLACE_ACCURACY = 2e-14
_LOG_STEP = 0.25
_RATES = np.exp(np.arange(-72, 72, _LOG_STEP))[:, None]


@dataclass(frozen=True)
class Gaussian:
    mean: arb_mat
    covariance: arb_mat

    @staticmethod
    def at(point: arb_mat) -> Gaussian:
        return Gaussian(point, arb_mat(point.nrows(), point.nrows()))

    @staticmethod
    def product(blocks: Sequence[tuple[tuple[int, ...], Gaussian]]) -> Gaussian:
        """Independent laws, each on its own coordinates."""
        if len(blocks) == 1:
            return blocks[0][1]
        size = sum(len(coordinates) for coordinates, _ in blocks)
        mean, covariance = np.zeros((size, 1), dtype=object), np.zeros((size, size), dtype=object)
        for coordinates, law in blocks:
            mean[list(coordinates)] = entries(law.mean)
            covariance[np.ix_(coordinates, coordinates)] = entries(law.covariance)
        return Gaussian(from_entries(mean), from_entries(covariance))

    def mapped(self, linear: arb_mat) -> Gaussian:
        return Gaussian(linear * self.mean, linear * self.covariance * linear.transpose())

    def second_moment(self) -> arb:
        return square_norm(self.mean) + self.covariance.trace()

    def mean_norm(self) -> Quantity:
        """E|Y|: a confluent hypergeometric function if the law is isotropic, else a Laplace integral."""
        size = self.mean.nrows()
        variance = self.covariance.trace() / size
        if not variance > 0:
            bracket = root(square_norm(self.mean)).union(root(self.second_moment()))
            return Quantity.enclosed(bracket, CLOSED_FORM)
        anisotropy = norm_bound(self.covariance - identity(size) * variance)
        if anisotropy < variance * 1e-20:
            half = arb(size) / 2
            centred = (2 * variance).sqrt() * ((half + 0.5).lgamma() - half.lgamma()).exp()
            value = centred * (-square_norm(self.mean) / (2 * variance)).hypgeom_1f1(-0.5, half)
            if value.rel_accuracy_bits() > 50:
                return Quantity.enclosed(value + arb(0, 1) * anisotropy / variance.sqrt(), CLOSED_FORM)
        scale = self.second_moment().sqrt().mid()
        unit = mean_root(to_floats(self.mean / scale)[:, 0], to_floats(self.covariance / scale**2))
        return Quantity.estimated(scale * unit, scale * LAPLACE_ACCURACY * size, LAPLACE)


def mean_root(mean: Floats, covariance: Floats, floor: float = 0.0) -> float:
    """E √(floor + |Y|²), from √q = ∫ (1 − exp(−sq)) s^(−3/2) ds / (2√π) by the trapezoid rule in log s."""
    variances, axes = np.linalg.eigh(covariance)
    variances, offsets = np.maximum(variances, 0), (mean @ axes) ** 2
    size = floor + variances.sum() + offsets.sum()
    if size == 0:
        return 0.0
    rates = _RATES / size
    stretch = 2 * rates * variances
    exponent = (np.log1p(stretch) / 2 + rates * offsets / (1 + stretch)).sum(axis=1) + rates[:, 0] * floor
    return float(-np.expm1(-exponent) @ rates[:, 0] ** -0.5 * _LOG_STEP / (2 * np.sqrt(np.pi)))


@dataclass(frozen=True)
class GaussianPair:
    """Two laws, with the differences of their means and covariances free of cancellation."""

    law: Gaussian
    base: Gaussian
    shift: arb_mat
    spread: arb_mat

    @staticmethod
    def product(blocks: Sequence[tuple[tuple[int, ...], GaussianPair]]) -> GaussianPair:
        gap = Gaussian.product([(where, Gaussian(pair.shift, pair.spread)) for where, pair in blocks])
        law = Gaussian.product([(where, pair.law) for where, pair in blocks])
        base = Gaussian.product([(where, pair.base) for where, pair in blocks])
        return GaussianPair(law, base, gap.mean, gap.covariance)

    def square_w2(self) -> Quantity:
        """Between Kantorovich's dual bound and the cost of a map, both taken at the same approximate map."""
        if square_norm(self.spread).is_zero():
            return Quantity.enclosed(square_norm(self.shift), CLOSED_FORM)
        stretch, misfit = self._transport()
        covariance = self.base.covariance
        cost = (stretch * covariance * stretch).trace()
        undone = (identity(stretch.nrows()) + stretch).solve(stretch)
        dual = (undone * (self.spread - stretch * covariance)).trace()
        shape = dual.lower().union((root(cost) + misfit).upper() ** 2).nonnegative_part()
        return Quantity.enclosed(square_norm(self.shift) + shape, CLOSED_FORM)

    def w1(self) -> Quantity:
        """Between the best of a few test functions and the cost of the W₂-optimal map.

        The two meet when the laws share their mean and have proportional covariances.
        """
        if square_norm(self.spread).is_zero():
            return Quantity.enclosed(root(square_norm(self.shift)), CLOSED_FORM)
        stretch, misfit = self._transport()
        moved = Gaussian(self.shift, stretch * self.base.covariance * stretch).mean_norm()
        upper = moved + Quantity.enclosed(misfit, CLOSED_FORM)
        lower = self._norm_gap(identity(stretch.nrows()))
        if not lower.ball > upper.ball * (1 - 1e-9):
            tests = [self._norm_gap(self._best_seminorm())]
            tests.append(Quantity.enclosed(root(square_norm(self.shift)), CLOSED_FORM))
            lower = max(lower, *tests, key=lambda test: test.ball.lower())
        return Quantity.between(lower, upper, "W₁ between a test function and a transport map")

    def _transport(self) -> tuple[arb_mat, arb]:
        """X such that I + X nearly carries `base` onto `law`, and a bound on the W₂ that is left."""
        least = eigenvalues(self.law.covariance)[0]
        if not (least > 0 and eigenvalues(self.base.covariance)[0] > 0):
            raise NoMethod("the distance between Gaussian laws needs both to be non-degenerate")
        unit, base = normalised(self.base.covariance)
        size, spread = normalised(self.spread)
        variances, axes = np.linalg.eigh(base)
        deviations = np.outer(np.sqrt(variances), np.sqrt(variances))
        squares, turn = np.linalg.eigh(deviations * (axes.T @ to_floats(self.law.covariance / unit) @ axes))
        # With D² = base and R = (D·law·D)^½, the matrix Y = DXD solves R Y + Y D² = D·spread·D.
        source = turn.T @ (deviations * (axes.T @ spread @ axes))
        solved = turn @ (source / np.add.outer(np.sqrt(np.abs(squares)), variances))
        guess = axes @ (solved / deviations) @ axes.T
        stretch = from_floats((guess + guess.T) / 2) * (size / unit).mid()
        if not eigenvalues(stretch)[0] > -1:
            raise NoMethod("the Gaussian laws are too ill-conditioned for a transport map")
        pushed = stretch * self.base.covariance
        residual = self.spread - pushed - pushed.transpose() - pushed * stretch
        return stretch, (norm_bound(residual) / least.sqrt()).upper()

    def _norm_gap(self, linear: arb_mat) -> Quantity:
        """|E f(law) − E f(base)| for f(y) = |linear·(y − the base's mean)|, with ‖linear‖ ≤ 1."""
        origin = arb_mat(self.shift.nrows(), 1)
        far = Gaussian(self.shift, self.law.covariance).mapped(linear).mean_norm()
        return abs(far - Gaussian(origin, self.base.covariance).mapped(linear).mean_norm())

    def _best_seminorm(self) -> arb_mat:
        """A contraction that damps the base's axes where the two laws differ least."""
        unit, base = normalised(self.base.covariance)
        law = to_floats(self.law.covariance / unit)
        axes = np.linalg.eigh(normalised(self.spread)[1])[1]
        origin, size = np.zeros(len(base)), len(base)

        def gap(weights: Floats) -> float:
            linear = (axes * weights).T
            return abs(
                mean_root(origin, linear @ law @ linear.T) - mean_root(origin, linear @ base @ linear.T)
            )

        ranks = np.argsort(np.argsort(-np.abs(np.einsum("ij,ik,kj->j", axes, law - base, axes))))
        kept = np.unique(np.geomspace(1, size, 6).round())
        weights = max(
            (np.where(ranks < count, 1.0, rest) for count in kept for rest in (0, 0.5, 0.8)), key=gap
        )
        linear = from_floats((axes * weights).T)
        return linear / root(eigenvalues(linear * linear.transpose())[-1]).upper()
