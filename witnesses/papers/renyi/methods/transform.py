"""The first two moments of the clipping of a quadratic potential, with the point integrated out.

E exp(±ξW) over the noise is the exponential of a quadratic in the point u. So the average over u of
a product of such transforms is a Gaussian integral, whatever the number of distinct eigenvalues.
Laplace inversion, along one vertical contour for each factor, turns it into a moment of D or V.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.estimates import Convergence, resolution_error
from lemmalab.witnesses.numerics.wide import ball_of
from lemmalab.witnesses.papers.renyi.methods.clipping import Leading, arc_rule
from lemmalab.witnesses.papers.renyi.methods.contour import principal_log
from lemmalab.witnesses.papers.renyi.methods.quadratic import Blocks

_NEGLIGIBLE_LOG = 12.0
_NUDGE = 1e-6
"""The relative step of a difference quotient."""
_MAX_STEPS = 100
_NEAR = 3.5
"""Widths between a contour and its saddle."""
_CLEARANCE = 2.0
"""By which a contour stays short of its saddle, in units of 1/B: a pole just beyond would slow the decay."""
_TOLERANCE = 4e-3
_MAX_WORK = 2e8
"""Nodes times blocks, which is some ten seconds."""
_BATCH = 2**13
_DIRECTIONS = {1: np.array([[1]]), 2: np.array([[1, 1], [1, -1]])}
"""Where clipping is rare, the integrand is far narrower in the sum of two contours than in their gap."""


class Exponent(NamedTuple):
    """Σ over the blocks, which are the rows, of square·u² + linear·u + constant."""

    square: NDArray[Any]
    linear: NDArray[Any]
    constant: NDArray[Any]

    @staticmethod
    def of_mean(blocks: Blocks) -> Exponent:
        curvatures, offsets, sizes = blocks
        return Exponent(-curvatures / 2, curvatures * offsets, sizes * curvatures / 2)

    @staticmethod
    def of_transform(blocks: Blocks, angles: Floats, xi: NDArray[Any]) -> Exponent:
        """ln E exp(ξW). A negative ξ gives the lower tail."""
        curvatures, offsets, sizes = blocks
        sine, cosine, double = np.sin(angles), np.cos(angles), np.cos(2 * angles)
        pull = xi * (np.pi / 2 * curvatures)
        bend = pull * (sine * cosine)
        room = 1 - 2 * bend
        gain = pull * pull / room
        return Exponent(
            gain * (double**2 / 2) - bend,
            offsets * (pull * cosine + gain * (sine * double)),
            gain * ((sine * offsets) ** 2 / 2) - sizes / 2 * principal_log(room),
        )

    def plus(self, other: Exponent) -> Exponent:
        return Exponent(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def times(self, factor: float) -> Exponent:
        return Exponent(*(factor * part for part in self))

    @property
    def precision(self) -> NDArray[Any]:
        """Of q tilted by this exponent."""
        return np.asarray(1 - 2 * self.square)

    def log_mean(self, blocks: Blocks) -> NDArray[Any]:
        """ln of the average of its exponential under q, or NaN where that diverges."""
        precision = self.precision
        terms = self.constant + (self.linear**2 / precision - blocks.sizes * principal_log(precision)) / 2
        return terms.sum(axis=0)  # type: ignore[no-any-return]


class Tails(NamedTuple):
    """Both signs of W at each node of a rule in time, and a real ξ of that sign for each."""

    angles: Floats
    weights: Floats
    xi: Floats


class Transform(NamedTuple):
    """Under the measure exp(tilt·m)·q."""

    blocks: Blocks
    level: float
    tilt: float

    def log_integrand(self, angles: Iterable[Floats], xi: NDArray[Any]) -> NDArray[Any]:
        """ln E Π exp(ξ(W ∓ B))/ξ², with a row of times and of ξ for each factor."""
        factors = (Exponent.of_transform(self.blocks, *factor) for factor in zip(angles, xi, strict=True))
        exponent = reduce(Exponent.plus, factors, Exponent.of_mean(self.blocks).times(self.tilt))
        sizes = xi * np.sign(xi.real)
        return np.asarray(
            exponent.log_mean(self.blocks) - (sizes * self.level + 2 * principal_log(sizes)).sum(0)
        )

    def log_bound(self, angles: Floats, xi: Floats, order: int) -> Floats:
        """Chernoff's, on the moment of that order of the excess at one time."""
        return self.log_integrand([angles] * order, np.array([xi] * order))

    def saddles(self, order: int, divisions: int) -> Tails:
        """Each ξ minimises the bound, which is convex in it."""
        angles, weights = arc_rule(divisions)
        angles, signs = np.tile(angles, 2), np.repeat([1, -1], len(angles))
        high = 4 * (1 + self.blocks.unit) / (self.blocks.unit * np.sin(2 * angles))
        low = high * 1e-15
        for _ in range(28):
            size = np.sqrt(low * high)
            here, nudged = (self.log_bound(angles, signs * size * each, order) for each in (1, 1 + _NUDGE))
            low, high = np.where(nudged < here, size, low), np.where(nudged < here, high, size)
        return Tails(angles, np.tile(weights[0], 2), signs * low)

    def moment(self, term: Leading, divisions: int) -> arb | None:
        """On longer and finer contours until two agree or the work is spent. None if they are far apart."""
        mean, previous = None, None
        for rung in range(8):
            contours = _Contours.of(self, term, round(divisions * 1.2**rung))
            terms = round((100, 8)[term.order - 1] * 1.7**rung)
            if len(contours.weights) * len(self.blocks.sizes) * (2 * terms) ** term.order > _MAX_WORK:
                break
            value = contours.integral(terms, 0.9 * 0.85**rung)
            if previous is not None:
                mean = value * arb(1, _TOLERANCE / 4) + arb(0, 2) * abs(value.mid() - previous)
                if mean.rad() < _TOLERANCE * abs(mean.mid()):
                    break
            previous = value.mid()
        return mean if mean is not None and mean.rel_accuracy_bits() >= 2 else None


class _Contours(NamedTuple):
    """The terms of a moment's sum over signs and times: one to a column, with a row for each factor."""

    transform: Transform
    angles: Floats
    centres: Floats
    weights: Floats

    @staticmethod
    def of(transform: Transform, moment: Leading, divisions: int) -> _Contours:
        angles, weights, xi = transform.saddles(moment.order, divisions)
        xi = xi * np.maximum(1 - _CLEARANCE / (moment.order * transform.level * np.abs(xi)), 0.8)
        bounds = transform.log_bound(angles, xi, moment.order)
        heavy = np.flatnonzero(bounds > bounds.max() - moment.order * _NEGLIGIBLE_LOG)
        chosen = np.array(list(itertools.combinations_with_replacement(heavy, moment.order))).T
        # Two different tails are taken in one order, and stand for both.
        weights = (weights * np.sign(xi) ** moment.signed)[chosen].prod(axis=0) * (
            1 + (chosen[0] != chosen[-1])
        )
        return _Contours(transform, angles[chosen], xi[chosen], weights)._centred()

    def _logs(self, shift: Floats | float = 0) -> Floats:
        return self.transform.log_integrand(self.angles, self.centres + shift)

    def _axes(self) -> tuple[Floats, Floats]:
        """By direction: the integrand's width, as a step in each ξ, and its logarithm's rise over that."""
        nudge = _NUDGE * np.abs(self.centres).min(axis=0)
        steps = _DIRECTIONS[len(self.centres)][:, :, None] * np.sign(self.centres) * nudge
        left, right = (np.array([self._logs(side * step) for step in steps]) for side in (-1, 1))
        widths = (left - 2 * self._logs() + right) ** -0.5
        return steps * widths[:, None], (right - left) / 2 * widths

    def _centred(self) -> _Contours:
        """Far from its own saddle a term oscillates. Damped Newton steps bring it near or show it is nil."""
        contours = self
        for _ in range(_MAX_STEPS):
            logs = contours._logs() + np.log(np.abs(contours.weights))
            kept = logs > logs.max() - _NEGLIGIBLE_LOG
            contours = _Contours(self.transform, *(part.compress(kept, axis=-1) for part in contours[1:]))
            axes, rises = contours._axes()
            distances = np.linalg.norm(rises, axis=0)
            if (distances < _NEAR).all():
                return contours
            steps = (axes * rises[:, None]).sum(axis=0) / (1 + 2 * distances)
            contours = contours._replace(centres=contours.centres - steps * (distances >= _NEAR))
        raise Undecided("a saddle point was not found")

    def integral(self, terms: int, spacing: float) -> arb:
        """By the trapezoid rule, with that many nodes on each side. The radius is for what lies beyond."""
        axes, peak = self._axes()[0], float(self._logs().max())
        nodes, node_weights = _tapered_rule(len(axes), terms, spacing)
        weights = self.weights * np.abs(np.linalg.det(axes.T)) / (2 * np.pi) ** len(axes)
        count, batch = len(weights) * nodes.shape[1], max(_BATCH // len(self.transform.blocks.sizes), 16)
        totals = np.zeros(2)
        for start in range(0, count, batch):
            term, node = np.divmod(np.arange(start, min(start + batch, count)), nodes.shape[1])
            xi = self.centres[:, term] + 1j * (axes[:, :, term] * nodes[:, None, node]).sum(axis=0)
            logs = self.transform.log_integrand(self.angles[:, term], xi) - peak
            totals += node_weights[:, node] @ (weights[term] * np.exp(logs).real)
        return arb(totals[0], resolution_error(totals, Convergence.FAST)) * ball_of(1, peak)


def _tapered_rule(order: int, terms: int, spacing: float) -> tuple[Floats, Floats]:
    """Nodes, as columns, on half of the space, which the other half mirrors; and two rows of weights.

    The integrand may oscillate for ever. Weights that fade smoothly sum such a tail, and a cut would not.
    The second row fades sooner.
    """
    line = np.arange(-terms, terms) + 0.5
    fading = np.vectorize(math.erfc)((np.abs(line) / terms - [[0.68], [0.55]]) / 0.14) / 2
    places = np.array(list(itertools.product(range(terms, 2 * terms), *[range(2 * terms)] * (order - 1)))).T
    return spacing * line[places], 2 * (spacing * fading[:, places]).prod(axis=1)
