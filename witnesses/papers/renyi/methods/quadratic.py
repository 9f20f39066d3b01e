"""Clipping for a quadratic potential, in any dimension.

In the eigenbasis of the Hessian the estimator is a Gaussian quadratic form in the auxiliary draw,
so its excess is one contour integral for each point and time. Coordinates that share an eigenvalue
and have no offset enter only through their norm: they form one block. With one or two blocks the
average over the point is a deterministic quadrature.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.papers.renyi.methods import contour
from lemmalab.witnesses.papers.renyi.methods.clipping import (
    AbstractMethod,
    Clipping,
    arc_rule,
    half_line,
    polar,
    whole_line,
)

MAX_DEPTH = 3e4
"""The largest clipping level, in units of the estimator. The left sides are near exp(−depth)."""
_BATCH = 2**13
"""Points times blocks times angles in one pass, which keeps the arrays in the cache."""
_SAME = 1e-11
_NEGLIGIBLE_LOGS = 14.0
"""Times this far below the peak keep their saddle-point value, whose error no longer shows."""


class Blocks(NamedTuple):
    """Columns with one entry to a block. A block with an offset has size 1."""

    curvatures: Floats
    """Eigenvalues of η·Hess f."""
    offsets: Floats
    """Of (x₊ − h)/√η."""
    sizes: Floats

    @staticmethod
    def of(curvatures: Floats, offsets: Floats) -> Blocks:
        """Turns each eigenspace so that its offset lies on one axis, and drops the flat directions."""
        order = np.argsort(curvatures)
        blur = _SAME * np.abs(curvatures).max()
        rows: list[tuple[float, float, int]] = []
        for space in np.split(order, np.flatnonzero(np.diff(curvatures[order]) > blur) + 1):
            curvature, offset = float(curvatures[space].mean()), float(np.linalg.norm(offsets[space]))
            shifted = int(offset > _SAME * np.linalg.norm(offsets))
            if abs(curvature) > blur:
                rows += [(curvature, offset, shifted), (curvature, 0.0, len(space) - shifted)]
        return Blocks(*np.array([row for row in rows if row[2]]).T[:, :, None])

    @property
    def unit(self) -> float:
        """The size of the estimator at points of size 1."""
        return float(np.pi / 2 * np.abs(self.curvatures).max())

    def mean(self, points: Floats) -> Floats:
        """m, at columns that hold each block's coordinate or norm."""
        terms = self.curvatures * ((self.sizes - points**2) / 2 + self.offsets * points)
        return terms.sum(axis=0)  # type: ignore[no-any-return]

    def log_moment(self, alpha: float) -> Quantity:
        """ln E_q exp(αm), which must be finite."""
        tilt = alpha * self.curvatures
        terms = self.sizes * (tilt - np.log1p(tilt)) + (tilt * self.offsets) ** 2 / (1 + tilt)
        conditioning = (self.sizes * np.abs(tilt) + terms) / np.minimum(1 + tilt, 1)
        ball = arb(float(terms.sum() / 2), float(10 * _SAME * conditioning.sum()))
        return Quantity.enclosed(ball, "Gaussian closed form", Grade.NUMERICAL)


class ContourMethod(AbstractMethod):
    name = "contour inversion of a Gaussian quadratic form"

    def __init__(self, blocks: Blocks, level: float) -> None:
        super().__init__(level)
        self.blocks = blocks
        self.depth = level / self.blocks.unit
        if self.depth > MAX_DEPTH:
            raise NoMethod(
                f"B/(η·‖Hess f‖) is above {MAX_DEPTH * np.pi / 2:.0f}, the reach of the quadrature"
            )
        self.divisions = (48,) if len(blocks.sizes) == 1 else (16, 12)
        self._scale = float(np.sqrt(blocks.sizes.sum() + 2 * self.depth))

    @property
    def mean_at_centre(self) -> float:
        return float(self.blocks.mean(np.zeros_like(self.blocks.sizes))[0])

    def log_normalizer(self) -> Quantity:
        return self.blocks.log_moment(1)

    def chart(self, cube: Floats) -> tuple[Floats, Floats]:
        """Polar coordinates, since the mass lies near a sphere."""
        _, offsets, sizes = self.blocks
        if len(sizes) == 1 and offsets.any():
            u, log_density = whole_line(cube[:, 0], self._scale)
            return u[None], log_density
        if len(sizes) == 1:
            radius, jacobian = half_line(cube[:, 0], self._scale)
            columns = radius[None]
        else:
            # The angle spans a quadrant, doubled for each block that has a sign.
            first, second = (int(offset > 0) for offset in offsets[:, 0])
            columns, jacobian = polar(
                cube, self._scale, -np.pi / 2 * second, np.pi / 2 * 2 ** (first + second)
            )
        return columns, np.log(jacobian) + self._log_density(columns)

    def _log_density(self, points: Floats) -> Floats:
        """A Gaussian density for a block with an offset, and a chi density for the others."""
        _, offsets, sizes = self.blocks
        constant = sum((size / 2 - 1) * math.log(2) + math.lgamma(size / 2) for size in sizes[:, 0])
        logs = (sizes - 1) * np.log(np.abs(points) + 1e-300) - points**2 / 2
        return logs.sum(axis=0) - constant - math.log(2) * np.count_nonzero(offsets)  # type: ignore[no-any-return]

    def arc_divisions(self, effort: Effort) -> int:
        """The integrand has peaks in time of width about 1/√(ln(1/V))."""
        rarity = self.depth**2 / (self.depth + self.blocks.sizes.sum() / 2)
        density = (0.7, 1.5)[effort.level] if effort.level < 2 else 2.5 * 1.5 ** min(effort.level - 2, 4)
        return 4 * math.ceil(density * (4 + math.sqrt(rarity)))

    def clipping(self, points: Floats, effort: Effort) -> Clipping:
        size = max(_BATCH // (len(points) * self.arc_divisions(effort)), 4)
        batches = (points[:, start : start + size] for start in range(0, points.shape[1], size))
        return Clipping(
            *map(np.hstack, zip(*(self._clipping(batch, effort) for batch in batches), strict=True))
        )

    def _clipping(self, points: Floats, effort: Effort) -> Clipping:
        angles, weights = arc_rule(self.arc_divisions(effort))
        forms = self._forms(points, angles)
        can_clip = forms.can_be_positive()
        forms, live = forms.only(can_clip), np.flatnonzero(can_clip)
        logs = np.full((2, points.shape[1], len(angles)), -np.inf)
        saddles = contour.saddle_points(forms)
        logs.flat[live] = contour.log_saddle_value(forms, saddles)
        peaks = logs.max(axis=(0, 2))[:, None]
        if effort.level > SEARCH:
            heavy = (logs > peaks - _NEGLIGIBLE_LOGS).flat[live]
            logs.flat[live[heavy]] = contour.log_contour_value(forms.only(heavy), saddles[heavy])
        sums = np.log(np.exp(logs - peaks) @ weights.T) + peaks + math.log(self.blocks.unit)
        error = contour.CONTOUR_ERROR if effort.level > SEARCH else contour.SADDLE_ERROR
        return Clipping.of(self.blocks.mean(points), sums[..., 0], sums[..., 1], error)

    def _forms(self, points: Floats, angles: Floats) -> contour.Forms:
        """(±W − B)/unit for each sign, point and angle, in that order."""
        curvatures, offsets, sizes = (column[:, :, None] for column in self.blocks)
        u, slope = points[:, :, None], np.pi / 2 * curvatures / self.blocks.unit
        sine, cosine = np.sin(angles), np.cos(angles)
        linear = ((slope * (u * np.cos(2 * angles) + sine * offsets)) ** 2).reshape(len(u), -1)
        square = np.broadcast_to(slope * sine * cosine, (len(u), u.shape[1], len(angles))).reshape(len(u), -1)
        constant = (slope * cosine * u * (offsets - sine * u)).sum(axis=0).ravel()
        shift = np.concatenate([constant, -constant]) - self.depth
        return contour.Forms(np.hstack([square, -square]), np.hstack([linear, linear]), shift, sizes[:, 0])
