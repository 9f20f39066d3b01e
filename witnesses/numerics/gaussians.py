"""Gaussian laws in ball arithmetic, and the Wasserstein distances between two of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np
from flint import arb, arb_mat

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import (
    eigenvalues,
    entries,
    from_entries,
    identity,
    norm_bound,
    normalised,
    root,
    square_norm,
    to_floats,
)
from lemmalab.witnesses.numerics.quadrature import mean_square_root

CLOSED_FORM = "Gaussian closed form"
LAPLACE = "Laplace transform of a Gaussian norm"
LAPLACE_ACCURACY = 2e-14
_DAMPINGS = (0.05, 0.15, 0.4, 1, 4)
"""The powers that `_best_seminorm` tries."""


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


def mean_norm(factors: Sequence[Gaussian]) -> Quantity:
    """E|Y| for independent groups of coordinates.

    It is a confluent hypergeometric function if the law is isotropic, and else a Laplace integral.
    """
    size = sum(factor.mean.nrows() for factor in factors)
    offset = sum((square_norm(factor.mean) for factor in factors), arb(0))
    variance = sum((factor.covariance.trace() for factor in factors), arb(0)) / size
    if not variance > 0:
        return Quantity.enclosed(root(offset).union(root(offset + size * variance)), CLOSED_FORM)
    misfits = (norm_bound(factor.covariance - identity(factor.mean.nrows()) * variance) for factor in factors)
    if (anisotropy := sum(misfits, arb(0))) < variance * 1e-20:
        half = arb(size) / 2
        centred = (2 * variance).sqrt() * ((half + 0.5).lgamma() - half.lgamma()).exp()
        value = centred * (-offset / (2 * variance)).hypgeom_1f1(-0.5, half)
        if value.rel_accuracy_bits() > 50:
            return Quantity.enclosed(value + arb(0, 1) * anisotropy / variance.sqrt(), CLOSED_FORM)
    scale = (offset + size * variance).sqrt().mid()
    unit = mean_root(
        [(to_floats(each.mean / scale)[:, 0], to_floats(each.covariance / scale**2)) for each in factors]
    )
    return Quantity.estimated(scale * unit, scale * LAPLACE_ACCURACY * size**0.5, LAPLACE)


def mean_root(factors: Sequence[tuple[Floats, Floats]], floor: float = 0.0) -> float:
    """E √(floor + |Y|²), from the means and covariances of Y's independent parts."""
    spectra = [(mean, *np.linalg.eigh(covariance)) for mean, covariance in factors]
    variances = np.maximum(np.concatenate([values for _, values, _ in spectra]), 0)
    offsets = np.concatenate([(mean @ axes) ** 2 for mean, _, axes in spectra])
    size = floor + variances.sum() + offsets.sum()
    if size == 0:
        return 0.0

    def exponent(rates: Floats) -> Floats:
        stretch = 2 * rates * variances
        parts = np.log1p(stretch) / 2 + rates * offsets / (1 + stretch)
        total: Floats = parts.sum(axis=1) + rates[:, 0] * floor
        return total

    return mean_square_root(exponent, size)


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
        stretch, misfit = self.transport
        covariance = self.base.covariance
        cost = (stretch * covariance * stretch).trace()
        undone = (identity(stretch.nrows()) + stretch).solve(stretch)
        dual = (undone * (self.spread - stretch * covariance)).trace()
        shape = dual.lower().union((root(cost) + misfit).upper() ** 2).nonnegative_part()
        return Quantity.enclosed(square_norm(self.shift) + shape, CLOSED_FORM)

    @cached_property
    def transport(self) -> tuple[arb_mat, arb]:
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
        stretch = from_entries((guess + guess.T) / 2) * (size / unit).mid()
        if not eigenvalues(stretch)[0] > -1:
            raise NoMethod("the Gaussian laws are too ill-conditioned for a transport map")
        pushed = stretch * self.base.covariance
        residual = self.spread - pushed - pushed.transpose() - pushed * stretch
        return stretch, (norm_bound(residual) / least.sqrt()).upper()


def centred_w1(pairs: Sequence[GaussianPair]) -> Quantity:
    """W₁ between two products of laws with equal means: between a test function and a map's cost.

    The map is the W₂-optimal one and the test function a seminorm. They meet when the covariances
    are proportional.
    """
    if all(square_norm(pair.spread).is_zero() for pair in pairs):
        return Quantity.enclosed(arb(0), CLOSED_FORM)
    moved = mean_norm(
        [Gaussian(pair.shift, pair.base.covariance).mapped(pair.transport[0]) for pair in pairs]
    )
    upper = moved + Quantity.enclosed(sum((pair.transport[1] for pair in pairs), arb(0)), CLOSED_FORM)
    lower = _seminorm_gap(pairs, [identity(pair.shift.nrows()) for pair in pairs])
    if not lower.ball > upper.ball * (1 - 1e-9):
        lower = max(lower, _seminorm_gap(pairs, _best_seminorm(pairs)), key=lambda test: test.ball.lower())
    return Quantity.between(lower, upper, "W₁ between a test function and a transport map")


def _seminorm_gap(pairs: Sequence[GaussianPair], contractions: Sequence[arb_mat]) -> Quantity:
    wide, narrow = (
        mean_norm(
            [
                Gaussian(pair.shift, side(pair).covariance).mapped(c)
                for pair, c in zip(pairs, contractions, strict=True)
            ]
        )
        for side in (attrgetter("law"), attrgetter("base"))
    )
    return abs(wide - narrow)


def _best_seminorm(pairs: Sequence[GaussianPair]) -> list[arb_mat]:
    """Contractions that damp each axis of the transport map by a power of how little it stretches."""
    unit = max(norm_bound(pair.base.covariance) for pair in pairs)
    bases, laws = (
        [to_floats(side(pair).covariance / unit) for pair in pairs]
        for side in map(attrgetter, ("base", "law"))
    )
    moves = [normalised(pair.transport[0]) for pair in pairs]
    top = max(scale for scale, _ in moves)
    spectra = [np.linalg.eigh(move * float(scale / top)) for scale, move in moves]
    largest = max(np.abs(values).max() for values, _ in spectra)

    def damped(power: float) -> list[Floats]:
        return [(axes * (np.abs(values) / largest) ** power).T for values, axes in spectra]

    def gap(power: float) -> float:
        wide, narrow = (
            mean_root(
                [(np.zeros(len(c)), c @ matrix @ c.T) for c, matrix in zip(damped(power), side, strict=True)]
            )
            for side in (laws, bases)
        )
        return abs(wide - narrow)

    contractions = [from_entries(linear) for linear in damped(max(_DAMPINGS, key=gap))]
    excess = max(root(eigenvalues(linear * linear.transpose())[-1]).upper() for linear in contractions)
    return [linear / excess for linear in contractions]
