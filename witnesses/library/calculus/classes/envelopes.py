"""The least function through given values and gradients whose curvature lies between μ and L.

Taylor, Hendrickx and Glineur (2017) show when there is one. It is μ‖x‖²/2 plus the Moreau envelope, with
parameter s = 1/(L − μ), of a maximum of affine functions, one for each point. So it has that curvature
whatever the data are, and the interpolation conditions say only that it passes through them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar

Coordinates: TypeAlias = tuple[Scalar, ...]


class Sample(NamedTuple):
    point: Coordinates
    value: Scalar
    gradient: Coordinates

    def times(self, factor: int) -> Sample:
        return Sample(self.point, scalars.multiply(factor, self.value), scaled(factor, self.gradient))


def dot(first: Coordinates, second: Coordinates) -> Scalar:
    return scalars.total(map(scalars.multiply, first, second))


def scaled(factor: Scalar, vector: Coordinates) -> Coordinates:
    return tuple(scalars.multiply(factor, x) for x in vector)


def minus(first: Coordinates, second: Coordinates) -> Coordinates:
    return tuple(map(scalars.subtract, first, second))


def square(vector: Coordinates) -> Scalar:
    return dot(vector, vector)


def is_compatible(one: Sample, other: Sample, floor: Scalar, ceiling: Scalar | None) -> Prop:
    """The interpolation condition of an ordered pair. With no ceiling, the function may have kinks."""
    step = minus(one.point, other.point)
    parabola = [
        other.value,
        dot(other.gradient, step),
        scalars.divide(scalars.multiply(floor, square(step)), 2),
    ]
    excess = scalars.subtract(one.value, scalars.total(parabola))
    if ceiling is None:
        return scalars.at_most(0, excess)
    turn = minus(minus(one.gradient, other.gradient), scaled(floor, step))
    return scalars.at_most(square(turn), scalars.product([2, scalars.subtract(ceiling, floor), excess]))


class Plane(NamedTuple):
    slope: Coordinates
    height: Scalar

    def at(self, point: Coordinates) -> Scalar:
        return scalars.add(dot(self.slope, point), self.height)


class Envelope:
    """Its data are rational."""

    def __init__(self, samples: Sequence[Sample], floor: Rational, ceiling: Rational | None) -> None:
        self.floor = floor
        self.softness = 0 if ceiling is None else Fraction(1) / (ceiling - floor)
        heights: dict[Coordinates, Rational] = {}
        for point, value, gradient in samples:
            slope = minus(gradient, scaled(floor, point))
            height = scalars.rational(
                scalars.total([value, -dot(gradient, point), Fraction(floor, 2) * square(point)])
            ) + scalars.rational(self.softness * square(slope)) / Fraction(2)
            heights[slope] = max(height, heights.get(slope, height))
        self.planes = [Plane(*pair) for pair in heights.items()]

    def at(self, point: Coordinates) -> Sample:
        """Exactly, by finding the planes that meet at the proximal point. It needs a ceiling."""
        for face in self._faces(len(point)):
            if (slope := self._slope_on(face, point)) is None:
                continue
            foot = minus(point, scaled(self.softness, slope))
            level = face[0].at(foot)
            if certain(all_of(scalars.at_most(p.at(foot), level) for p in self.planes if p not in face)):
                bowls = dot((self.softness, self.floor), (square(slope), square(point)))
                gradient = tuple(map(scalars.add, slope, scaled(self.floor, point)))
                return Sample(point, scalars.add(level, scalars.divide(bowls, 2)), gradient)
        raise AssertionError("every point has a proximal point")

    def _faces(self, dimension: int) -> Iterator[Sequence[Plane]]:
        for size in range(1, dimension + 2):
            yield from combinations(self.planes, size)

    def _slope_on(self, face: Sequence[Plane], point: Coordinates) -> Coordinates | None:
        """The mixture of their slopes that leads from the point to where they meet, if there is one."""
        base, *others = face
        current().spend(3 * len(face) ** 2)
        if not others:
            return base.slope
        edges = [minus(plane.slope, base.slope) for plane in others]
        gram = fmpq_mat([[_fmpq(self.softness * dot(a, b)) for b in edges] for a in edges])
        if not gram.det():
            return None
        start = minus(point, scaled(self.softness, base.slope))
        gaps = tuple(scalars.subtract(plane.at(start), base.at(start)) for plane in others)
        weights = [dot(tuple(Fraction(int(x.p), int(x.q)) for x in row), gaps) for row in gram.inv().tolist()]
        weights.insert(0, scalars.subtract(1, scalars.total(weights)))
        if not certain(all_of(scalars.at_most(0, weight) for weight in weights)):
            return None
        return tuple(dot(tuple(weights), column) for column in zip(*(p.slope for p in face), strict=True))

    def corners(self) -> tuple[Plane, list[tuple[Fraction, Rational, Rational]]]:
        """On the line: the plane that is highest far left, and each later kink with the slopes beside it."""
        hull: list[Plane] = []
        for plane in sorted(self.planes):
            while len(hull) > 1 and _crossing(hull[-1], plane) <= _crossing(hull[-2], hull[-1]):
                hull.pop()
            hull.append(plane)
        slopes = [scalars.rational(plane.slope[0]) for plane in hull]
        return hull[0], [
            (_crossing(*pair), *ends) for pair, ends in zip(pairwise(hull), pairwise(slopes), strict=True)
        ]


def _crossing(left: Plane, right: Plane) -> Fraction:
    return Fraction(
        scalars.rational(left.height - right.height), scalars.rational(right.slope[0] - left.slope[0])
    )


def _fmpq(number: Scalar) -> fmpq:
    return fmpq(*scalars.rational(number).as_integer_ratio())
