"""Drifts under which one coordinate is a Markov process: the line, and the radius of a radial drift."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numerics.matrices import Point, as_floats
from lemmalab.witnesses.numerics.panels import Panels, gibbs_density
from lemmalab.witnesses.numerics.transfer import normal_density
from lemmalab.witnesses.symbolic.formula import Formula

_TAIL_DROP = 48.0
_LADDER = 1.06 ** np.arange(-360, 361)


@dataclass(frozen=True)
class Line:
    """A drift of one variable with its noise level."""

    drift: Formula
    sigma: float

    @property
    def floor(self) -> float:
        return -np.inf

    def position(self, point: Point) -> float:
        return float(point[0])

    def velocity(self, points: Floats) -> Floats:
        return self.drift.floats(points[..., None])[..., 0]

    def image(self, points: Floats, step: float) -> Floats:
        """Where a step without noise leads."""
        return points + step * self.velocity(points)

    def landing(self, images: Floats, deviation: float) -> Floats:
        """About where a step with noise lands."""
        return images

    def kernel(self, targets: Floats, images: Floats, deviation: float) -> Floats:
        return normal_density(targets - images, deviation)

    def log_volume(self, points: Floats) -> Floats:
        return np.zeros_like(points)

    def _ladder(self) -> Floats:
        """Points at every scale on both sides of a zero of the drift, in increasing order."""
        points = np.concatenate([-(_LADDER[::-8] ** 2), _LADDER[::8] ** 2])
        for _ in range(9):
            velocities = self.velocity(points)
            turns = np.flatnonzero((velocities[:-1] > 0) & (velocities[1:] <= 0))
            if not turns.size:
                raise NoMethod("the drift does not point back towards a centre")
            turn = turns[np.abs(points[turns]).argmin()]
            points = np.linspace(points[turn], points[turn + 1], 33)
        ladder: Floats = points[0] + self.sigma * np.concatenate([-_LADDER[::-1], _LADDER])
        return ladder

    @cached_property
    def bulk(self) -> tuple[float, float]:
        """Outside this interval the invariant density of the diffusion is under e⁻⁴⁸ of its peak."""
        points = self._ladder()
        slopes = np.nan_to_num(
            self.velocity((points[1:] + points[:-1]) / 2), nan=0, posinf=1e100, neginf=-1e100
        )
        rises, middle = slopes * np.diff(points) * 2 / self.sigma**2, len(points) // 2
        # Summed outwards, since the far rises would swamp the near ones.
        before, after = -np.cumsum(rises[:middle][::-1])[::-1], np.cumsum(rises[middle:])
        height = np.concatenate([before, [0], after]) + self.log_volume(points)
        inside = np.flatnonzero(height > height.max() - _TAIL_DROP)
        if inside[-1] == len(points) - 1 or (inside[0] == 0 and self.floor < 0):
            raise NoMethod("the drift is too weak to hold an invariant law within reach")
        return float(points[inside[0] - 1]) if inside[0] else self.floor, float(points[inside[-1] + 1])

    def gibbs(self, panels: int, tolerance: float) -> Panels:
        """The invariant density of the diffusion, ∝ volume × exp(2∫b/σ²)."""
        edges = np.linspace(*self.bulk, panels + 1)
        return gibbs_density(
            lambda x: 2 * self.velocity(x) / self.sigma**2, self.log_volume, edges, tolerance
        )


@dataclass(frozen=True)
class Radius(Line):
    """The distance to the centre. Its drift has two entries: the outward and the turning velocity."""

    centre: tuple[float, ...]

    @property
    def dimension(self) -> int:
        return len(self.centre)

    @property
    def floor(self) -> float:
        return 0.0

    def position(self, point: Point) -> float:
        return math.dist(as_floats(point), self.centre)

    def image(self, points: Floats, step: float) -> Floats:
        outward, turning = np.moveaxis(self.drift.floats(points[..., None]), -1, 0)
        lengths: Floats = np.hypot(points + step * outward, step * turning)
        return lengths

    def landing(self, images: Floats, deviation: float) -> Floats:
        return np.hypot(images, deviation * math.sqrt(self.dimension - 1))

    def kernel(self, targets: Floats, images: Floats, deviation: float) -> Floats:
        """The non-central chi density, which is Rice's in the plane."""
        order, far, near = self.dimension / 2 - 1, targets / deviation, np.maximum(images / deviation, 1e-9)
        bessel = special.ive(order, far * near) * (far / near) ** order if order else special.i0e(far * near)
        density: Floats = far * bessel * np.exp(-0.5 * np.square(far - near)) / deviation
        return density

    def log_volume(self, points: Floats) -> Floats:
        return (self.dimension - 1) * np.log(np.maximum(points, 1e-300))

    def _ladder(self) -> Floats:
        return self.sigma * _LADDER
