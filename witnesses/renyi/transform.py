"""The Laplace transform of the estimator of a quadratic potential, as a function of the point.

E exp(±ξW) over the noise is the exponential of a quadratic in the point u. So the average over u of
a product of such transforms is a Gaussian integral, whatever the number of distinct eigenvalues.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from lemmalab.witnesses.renyi.clipping import arc_rule
from lemmalab.witnesses.renyi.contour import principal_log
from lemmalab.witnesses.renyi.quadratic import Blocks
from lemmalab.witnesses.renyi.wide import Floats, ball_of

_NEGLIGIBLE_LOG = 14.0
_SPACING = 2.2
"""Of the nodes on a contour, in widths of its saddle. Cutting the contour short costs far more."""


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
    def of_transform(blocks: Blocks, angles: Floats | float, xi: NDArray[Any]) -> Exponent:
        """ln E exp(ξW). A negative ξ gives the lower tail."""
        curvatures, offsets, sizes = blocks
        sine, cosine, double = np.sin(angles), np.cos(angles), np.cos(2 * angles)
        pull = xi * np.pi / 2 * curvatures
        room = 1 - 2 * pull * sine * cosine
        gain = pull**2 / (2 * room)
        return Exponent(
            gain * double**2 - pull * sine * cosine,
            offsets * (pull * cosine + 2 * gain * sine * double),
            gain * (sine * offsets) ** 2 - sizes * np.log(room) / 2,
        )

    def plus(self, other: Exponent) -> Exponent:
        return Exponent(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def times(self, factor: float) -> Exponent:
        return Exponent(*(factor * part for part in self))

    def columns(self, chosen: list[int] | NDArray[Any]) -> Exponent:
        return Exponent(*(part.take(chosen, axis=1) for part in self))

    @property
    def precision(self) -> NDArray[Any]:
        """Of q tilted by this exponent."""
        return np.asarray(1 - 2 * self.square)

    def log_mean(self, blocks: Blocks) -> NDArray[Any]:
        """ln of the average of its exponential under q, or NaN where that diverges."""
        precision = self.precision
        terms = self.constant + (self.linear**2 / precision - blocks.sizes * principal_log(precision)) / 2
        return terms.sum(axis=0)  # type: ignore[no-any-return]


class Saddles(NamedTuple):
    """For each sign and time, the real ξ that minimises E_q[exp(m)·(E exp(ξW − |ξ|B)/ξ²)^order]."""

    angles: Floats
    weights: Floats
    """Of the rule in time."""
    xi: Floats
    widths: Floats
    log_masses: Floats

    @staticmethod
    def of(blocks: Blocks, level: float, order: int, divisions: int, tilt: Exponent) -> Saddles:
        angles, weights = arc_rule(divisions)
        fractions = 1 / (1 + np.exp(np.linspace(9, -10, 500)))
        rows = []
        for sign in (1, -1):
            for angle in angles:
                xi = sign * fractions / (blocks.unit * math.sin(2 * angle))
                exponent = Exponent.of_transform(blocks, angle, xi).times(order).plus(tilt)
                logs = exponent.log_mean(blocks) - order * (np.abs(xi) * level + np.log(xi**2))
                curvature = np.gradient(np.gradient(logs, xi), xi)
                best = np.nanargmin(logs + 0 * curvature)
                rows.append((xi[best], abs(curvature[best]) ** -0.5, logs[best]))
        return Saddles(np.tile(angles, 2), np.tile(weights[0], 2), *np.array(rows).T)


def mean_square_bias(blocks: Blocks, level: float, divisions: int, terms: int) -> arb:
    """E_q[exp(m)·D²], by the trapezoid rule on two vertical contours with 2·terms nodes each."""
    tilt = Exponent.of_mean(blocks)
    saddles = Saddles.of(blocks, level, 2, divisions, tilt)
    peak = float(saddles.log_masses.max())
    angles, weights, centres, widths, _ = (part[:, None] for part in saddles)
    spacing = np.minimum(widths, np.abs(centres) / 3) * _SPACING * (12 / terms) ** 0.1
    xi = centres + 1j * spacing * (np.arange(-terms, terms) + 0.5)
    signs = np.sign(centres)
    log_weights = (np.log(signs * weights * spacing / (2 * np.pi * xi**2)) - signs * xi * level).ravel()
    nodes = Exponent.of_transform(blocks, np.repeat(angles, 2 * terms), xi.ravel())
    real = Exponent.of_transform(blocks, saddles.angles, saddles.xi)
    scales = -np.abs(saddles.xi) * level - np.log(saddles.xi**2)
    total, places = 0.0, np.arange(xi.size).reshape(xi.shape)
    # Pairs of contours are taken in one order, and a node stands also for its mirror image.
    for contour, own in enumerate(places):
        masses = real.plus(real.columns([contour]).plus(tilt)).log_mean(blocks) + scales + scales[contour]
        later = places[contour:][masses[contour:] > peak - _NEGLIGIBLE_LOG].ravel()
        partners, counts = nodes.columns(later).plus(tilt), np.where(later > own[-1], 4, 2)
        for node in own[terms:] if len(later) else ():
            logs = partners.plus(nodes.columns([node])).log_mean(blocks) + log_weights[later]
            total += counts @ np.exp(logs + log_weights[node] - peak).real
    return ball_of(total, peak)
