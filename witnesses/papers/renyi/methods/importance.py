"""Averages for a quadratic potential by importance sampling, which any number of blocks allows.

Chernoff's bound (W − B)₊ ≤ exp(ξ(W − B))/(eξ), averaged over the noise, is a Gaussian function of
the point. Raised to the observable's order and summed over signs and times, it gives a Gaussian
mixture that dominates the integrand, so the weights are bounded however rare clipping is. Many
points get the cheap saddle-point value, and a few, drawn by weight, correct it by contour inversion.
The observable's leading term has a deterministic mean, which leaves only a remainder to sample.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, SEARCH, Effort, Undecided
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics.wide import Wide, ball_of
from lemmalab.witnesses.papers.renyi.methods.clipping import Leading, Observable
from lemmalab.witnesses.papers.renyi.methods.quadratic import Blocks, ContourMethod
from lemmalab.witnesses.papers.renyi.methods.transform import Exponent, Transform

_METHOD = "importance sampling, with contour inversion at each point"
_BATCH = 2**12
_DEFENSIVE_SHARE = 0.02
_LEAST_EFFECTIVE_POINTS = 100
_MOST_DOUBLINGS = 7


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


class _Sample(NamedTuple):
    """Points, as columns, with rows for the observable and its leading term, times the weight."""

    points: Floats
    terms: Wide

    @property
    def unit(self) -> float:
        return float(self.terms.log_size.max())

    @property
    def effective_points(self) -> float:
        sizes = np.abs(self.terms.over_exp(self.unit)[0])
        return float(sizes.sum() ** 2 / (sizes**2).sum())


class ImportanceMethod(ContourMethod):
    def average(self, observable: Observable, effort: Effort) -> Quantity:
        """A lattice does better with one block, and with two unless it has been tried and fell short."""
        has_been_tried = effort.level > REFINE and observable.leading is not None
        if len(self.blocks.sizes) <= (1 if has_been_tried else 2):
            return super().average(observable, effort)
        with np.errstate(all="ignore"):
            return Quantity.enclosed(self._sampled(observable, effort), _METHOD, Grade.STATISTICAL)

    def _sampled(self, observable: Observable, effort: Effort) -> arb:
        generator, mixture = effort.generator(), self._mixture(observable)
        known = _leading_mean(self, observable.leading)
        sample = self._rough_sample(observable, mixture, effort, generator)
        unit, count = sample.unit, sample.points.shape[1]
        whole, leading = sample.terms.over_exp(unit)
        slope = 0.0 if known is None else float(whole @ leading / (leading @ leading))
        rest = whole - slope * leading

        sizes = np.abs(rest) / (np.abs(rest).mean() or 1) + np.abs(whole) / np.abs(whole).mean()
        chosen = generator.choice(count, max(count // 64, 128), p=sizes / sizes.sum())
        terms, errors = self._weighted(observable, mixture, sample.points[:, chosen], effort)
        scale = sizes.mean() / sizes[chosen]
        corrections = ([1, -slope] @ terms.over_exp(unit) - rest[chosen]) * scale
        bias = (np.abs(errors.over_exp(unit)[0]) * scale).mean()

        variance = rest.var() / count + corrections.var() / len(chosen)
        remainder = arb(rest.mean() + corrections.mean(), effort.z * math.sqrt(variance) + bias)
        return remainder * ball_of(1, unit) + slope * (0 if known is None else known)

    def _rough_sample(
        self, observable: Observable, mixture: _Mixture, effort: Effort, generator: np.random.Generator
    ) -> _Sample:
        """With saddle-point values. It grows until enough points share the weight to show its variance."""
        count = max(2 ** min(9 + 2 * effort.level, 20) // max(len(self.blocks.sizes) // 8, 1), 256)
        parts = []
        for doubling in range(_MOST_DOUBLINGS):
            points = mixture.draw(self.blocks, count << max(doubling - 1, 0), generator)
            parts.append((points, *self._weighted(observable, mixture, points, Effort(SEARCH))[0]))
            points, *terms = map(np.hstack, zip(*parts, strict=True))
            if (sample := _Sample(points, Wide(*terms))).effective_points > _LEAST_EFFECTIVE_POINTS:
                return sample
        raise Undecided("a few points carry all the weight of the importance sample")

    def _weighted(
        self, observable: Observable, mixture: _Mixture, points: Floats, effort: Effort
    ) -> tuple[Wide, Wide]:
        """The observable and its leading term, as rows, times the importance weight; and their errors."""
        leading = observable.function if observable.leading is None else observable.leading.values
        parts = []
        for batch in np.array_split(points, points.shape[1] // _BATCH + 1, axis=1):
            clipping, log_weights = self.clipping(batch, effort), -mixture.log_ratio(self.blocks, batch)
            observed = (
                clipping.observed(function, self.level) for function in (observable.function, leading)
            )
            parts.append([[side.times_exp(log_weights) for side in pair] for pair in observed])
        values, errors = np.concatenate(parts, axis=-1).transpose(1, 2, 0, 3)
        return Wide(*values), Wide(*errors)

    def _mixture(self, observable: Observable) -> _Mixture:
        """One Gaussian for each sign and time, and two for the bulk, in case clipping is not rare."""
        mean = Exponent.of_mean(self.blocks)
        parts, shares = [mean.times(0), mean.times(observable.growth)], np.array([0.5, 0.5])
        if observable.leading is not None:
            order, transform = observable.leading.order, Transform(self.blocks, self.level, 0)
            angles, weights, xi = transform.saddles(order, self.arc_divisions(Effort(SEARCH)))
            logs = transform.log_bound(angles, xi, order)
            masses = weights * np.exp((logs - logs.max()) / order)
            parts.append(Exponent.of_transform(self.blocks, angles, xi).times(order))
            shares = np.append([_DEFENSIVE_SHARE] * 2, (1 - 2 * _DEFENSIVE_SHARE) * masses / masses.sum())
        tilts = Exponent(*map(np.hstack, zip(*parts, strict=True)))
        return _Mixture(tilts.precision, tilts.linear / tilts.precision, shares)


@lru_cache(maxsize=16)
def _leading_mean(method: ImportanceMethod, leading: Leading | None) -> arb | None:
    if leading is None or (leading.tilt * method.blocks.curvatures).min() <= -1:
        return None
    transform = Transform(method.blocks, method.level, leading.tilt)
    return transform.moment(leading, method.arc_divisions(Effort(SEARCH)))
