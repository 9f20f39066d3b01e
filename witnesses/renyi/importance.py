"""Averages for a quadratic potential with four or more blocks, by importance sampling.

Chernoff's bound (W − B)₊ ≤ exp(ξ(W − B))/(eξ), averaged over the noise, is a Gaussian function of
the point. Raised to the observable's order and summed over signs and times, it gives a Gaussian
mixture that dominates the integrand, so the weights are bounded however rare clipping is. Many
points get the cheap saddle-point value, and a few, drawn by weight, correct it by contour inversion.
The mean of D² has a deterministic formula, so a second moment leaves only a remainder to sample.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb

from lemmalab.witnesses.effort import REFINE, SEARCH, Effort, Undecided
from lemmalab.witnesses.quantity import Grade, Quantity
from lemmalab.witnesses.renyi.clipping import Local, Observable, tolerance
from lemmalab.witnesses.renyi.quadratic import Blocks, ContourMethod
from lemmalab.witnesses.renyi.transform import Exponent, Saddles, mean_square_bias
from lemmalab.witnesses.renyi.wide import Floats, Wide, ball_of

_BATCH = 2**13
"""Points times blocks in one pass, which keeps the arrays in the cache."""
_CONTOUR_WORK = 7e8
"""Pairs of nodes times blocks, which is some ten seconds."""
_DEFENSIVE_SHARE = 0.02
_LEAST_EFFECTIVE_POINTS = 100


class _Mixture(NamedTuple):
    """Gaussians with a diagonal precision: one to a column, one block to a row."""

    precisions: Floats
    centres: Floats
    shares: Floats

    def draw(self, blocks: Blocks, count: int, generator: np.random.Generator) -> Floats:
        chosen = generator.choice(len(self.shares), count, p=self.shares)
        noise = generator.standard_normal((len(blocks.sizes), count))
        wide = blocks.sizes[:, 0] > 1
        noise[wide] = np.sqrt(generator.chisquare(blocks.sizes[wide], noise[wide].shape))
        return self.centres[:, chosen] + noise / np.sqrt(self.precisions[:, chosen])

    def log_ratio(self, blocks: Blocks, points: Floats) -> Floats:
        """ln of the density with respect to q."""
        pulls = self.precisions * self.centres
        constant = (blocks.sizes * np.log(self.precisions) - pulls * self.centres).sum(axis=0) / 2
        logs = (points**2).T @ (1 - self.precisions) / 2 + points.T @ pulls + constant + np.log(self.shares)
        top = logs.max(axis=1)
        return top + np.log(np.exp(logs - top[:, None]).sum(axis=1))  # type: ignore[no-any-return]


class ImportanceMethod(ContourMethod):
    name = "importance sampling, with contour inversion at each point"

    def average(self, observable: Observable, effort: Effort) -> Quantity:
        count = 2 ** (9, 13, 16, 18, 20)[min(effort.level, 4)] // max(len(self.blocks.sizes) // 8, 1)
        leading = self._mean_square_bias(effort.level) if observable.square else None
        if leading is None:
            return self._sampled(observable, effort, max(count, 256))

        def remainder(at: Local) -> Wide:
            whole, exponent = observable.function(at), 2 * at.bias.exponent + at.mean
            unit = np.maximum(whole.exponent, exponent)
            square = Wide(observable.square * at.bias.mantissa**2, exponent)
            return Wide(whole.over_exp(unit) - square.over_exp(unit), unit)

        rest = self._sampled(observable._replace(function=remainder), effort, max(count // 8, 256))
        leading *= arb(1, tolerance(effort, 2)) * observable.square
        return rest + Quantity.enclosed(leading, "double contour integral", Grade.NUMERICAL)

    def _mean_square_bias(self, level: int) -> arb | None:
        """On finer and longer contours until two agree or the work is spent. None if they are far apart."""
        square, previous = None, None
        for rung in range(8 if level >= REFINE else 0):
            divisions, terms = (
                2 * round(self.arc_divisions(Effort(SEARCH)) / 2 * 1.35**rung),
                round(12 * 1.6**rung),
            )
            if len(self.blocks.sizes) * (2 * divisions * terms) ** 2 > _CONTOUR_WORK * 4 ** min(
                level - REFINE, 1
            ):
                break
            value = _square_on_contours(self, divisions, terms)
            square, previous = None if previous is None else value + arb(0, 1) * abs(value - previous), value
            if square is not None and square.rel_accuracy_bits() >= 8:
                break
        return square if square is not None and square.rel_accuracy_bits() >= 2 else None

    def _sampled(self, observable: Observable, effort: Effort, count: int) -> Quantity:
        generator = effort.generator(observable.order)
        with np.errstate(all="ignore"):
            mixture = self._mixture(observable, effort)
            points = mixture.draw(self.blocks, count, generator)
            rough, spread, unit = self._weighted(observable, mixture, points, replace(effort, level=SEARCH))
            sizes = np.abs(rough) + spread
            if not sizes.sum() ** 2 > _LEAST_EFFECTIVE_POINTS * (sizes**2).sum():
                raise Undecided("a few points carry all the weight of the importance sample")
            value, variance, bias = rough.mean(), rough.var() / count, spread.mean()
            if effort.level > SEARCH:
                chosen = generator.choice(count, max(count // 128, 128), p=sizes / sizes.sum())
                exact, spread, _ = self._weighted(observable, mixture, points[:, chosen], effort, unit)
                scale = sizes.mean() / sizes[chosen]
                corrections = (exact - rough[chosen]) * scale
                variance *= max(1 + corrections.mean() / value, 1) ** 2
                value, bias = value + corrections.mean(), (spread * scale).mean()
                variance += corrections.var() / len(chosen)
        ball = arb(value, effort.z * math.sqrt(variance) + bias) * ball_of(1, unit)
        return Quantity.enclosed(ball, self.name, Grade.STATISTICAL)

    def _weighted(
        self,
        observable: Observable,
        mixture: _Mixture,
        points: Floats,
        effort: Effort,
        unit: float | None = None,
    ) -> tuple[Floats, Floats, float]:
        """The observable and its error times the importance weight, in units of exp(unit)."""
        parts = []
        for batch in np.array_split(points, min(points.size // _BATCH + 1, points.shape[1]), axis=1):
            values, errors = self.clipping(batch, effort).observed(observable, self.level)
            log_weights = -mixture.log_ratio(self.blocks, batch)
            parts.append([*values.times_exp(log_weights), *errors.times_exp(log_weights)])
        rows = np.hstack(parts)
        values, errors = Wide(*rows[:2]), Wide(*rows[2:])
        unit = float(errors.log_size.max()) if unit is None else unit
        return values.over_exp(unit), errors.over_exp(unit), unit

    def _mixture(self, observable: Observable, effort: Effort) -> _Mixture:
        """One Gaussian for each sign and time, and two for the case that most draws are clipped."""
        mean = Exponent.of_mean(self.blocks)
        divisions = self.arc_divisions(replace(effort, level=SEARCH))
        saddles = Saddles.of(self.blocks, self.level, observable.order, divisions, mean.times(0))
        bounds = Exponent.of_transform(self.blocks, saddles.angles, saddles.xi).times(observable.order)
        shares = saddles.weights * np.exp((saddles.log_masses - saddles.log_masses.max()) / observable.order)
        tilts = Exponent(
            *map(np.hstack, zip(bounds, mean.times(0), mean.times(observable.growth), strict=True))
        )
        shares = np.append((1 - 2 * _DEFENSIVE_SHARE) * shares / shares.sum(), [_DEFENSIVE_SHARE] * 2)
        return _Mixture(tilts.precision, tilts.linear / tilts.precision, shares)


@lru_cache(maxsize=16)
def _square_on_contours(method: ImportanceMethod, divisions: int, terms: int) -> arb:
    with np.errstate(all="ignore"):
        return mean_square_bias(method.blocks, method.level, divisions, terms)
