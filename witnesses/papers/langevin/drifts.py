"""Contractive drifts, drawn through knobs, and the points and test functions that go with them."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lemmalab.statements.papers.langevin import symbols as s
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.numbers.digits import rounded

MOST_COPIES = 512
"""Of a block. A formula for each coordinate is what makes a large dimension dear."""
_SMOOTH_BENDS = ("tanh({})", "log(1 + exp({}))", "atan({})", "({0} + sin({0}))/2")
_KINKED_BENDS = ("Max(-1, Min(1, {}))", "Max(0, {})")
"""Each increases with a slope between 0 and 1, and reaches both."""


class Drift(NamedTuple):
    """It contracts at `rate`, and vanishes at or near the point whose coordinates are all `centre`."""

    rows: list[str]
    rate: Fraction
    steepness: Fraction
    stable_step: float
    """Steps beyond this one make the scheme diverge, or may."""
    centre: Fraction = Fraction(0)
    frequency: Fraction = Fraction(0)
    """The inverse width of its bends."""

    @property
    def dimension(self) -> int:
        return len(self.rows)

    def shifted(self, index: int) -> str:
        return _shifted(index, self.centre)


def _shifted(index: int, centre: Fraction) -> str:
    return f"(x{index + 1} - {centre})" if centre else f"x{index + 1}"


def combination(terms: Sequence[tuple[Fraction, str]]) -> str:
    """A weighted sum, as a person would type it."""
    text = ""
    for weight, term in terms:
        if weight:
            numerator = "" if abs(weight.numerator) == 1 else f"{abs(weight.numerator)}*"
            denominator = "" if weight.denominator == 1 else f"/{weight.denominator}"
            text += f" {'-' if weight < 0 else '+'} {numerator}{term}{denominator}"
    return "0" if not text else text[3:] if text[1] == "+" else "-" + text[3:]


def _rounded_up(value: float) -> Fraction:
    """A norm that is a short decimal but for the rounding of doubles stays that decimal."""
    return rounded(value * (1 - 1e-13), 4, ROUND_CEILING)


def block(draw: Draw) -> list[list[Fraction]]:
    """A matrix whose symmetric part is at least I: 1, a rotation, two rates, or a shear.

    Under a rotation, every pair of points meets both hypotheses on the drift with equality.
    """
    kind, one = draw.choice("block", ("scalar", "two rates", "rotation", "rotation", "shear")), Fraction(1)
    if kind == "scalar":
        return [[one]]
    size = draw.scale("conditioning")
    if kind == "rotation":
        return [[one, -size], [size, one]]
    return [[one, size * (kind == "shear")], [-size * (kind == "shear"), one + 3 * size]]


def affine(draw: Draw, rate: Fraction, matrix: Sequence[Sequence[Fraction]], copies: int = 1) -> Drift:
    """Copies of −rate·matrix down the diagonal."""
    centre, size = draw.scale("centre") if draw.chance("off centre", 0.2) else Fraction(0), len(matrix)
    rows = [
        combination([(-rate * entry, _shifted(first + index, centre)) for index, entry in enumerate(row)])
        for first in range(0, size * copies, size)
        for row in matrix
    ]
    floats, speed = np.array(matrix, float), abs(rate) or Fraction(1)
    stable = float((2 / np.linalg.eigvals(floats)).real.min() / speed)
    return Drift(rows, speed, speed * _rounded_up(float(np.linalg.norm(floats, 2))), stable, centre)


def isotropic(rate: Fraction, dimension: int) -> Drift:
    rows = [combination([(-rate, f"x{index + 1}")]) for index in range(dimension)]
    speed = abs(rate) or Fraction(1)
    return Drift(rows, speed, speed, float(2 / speed))


def _bend(draw: Draw, argument: str, *, is_smooth: bool) -> str:
    return draw.choice("bend", _SMOOTH_BENDS if is_smooth else _SMOOTH_BENDS + _KINKED_BENDS).format(argument)


def on_line(draw: Draw, rate: Fraction, width: float, *, is_smooth: bool) -> Drift:
    """−rate·x − (c/k)·bend(kx − s). The roughness is k times the width of the invariant law."""
    speed = abs(rate) or Fraction(1)
    strength, frequency = (
        speed * rounded(draw.scale("strength"), 1),
        rounded(draw.scale("roughness") / width, 2),
    )
    argument = combination([(frequency, "x1")]) + draw.choice("phase", ("", " - 1/2", " + 1"))
    row = combination([(-rate, "x1"), (-strength / frequency, _bend(draw, argument, is_smooth=is_smooth))])
    return Drift([row], speed, speed + strength, float(2 / (speed + strength)), frequency=frequency)


def coupled(draw: Draw, rate: Fraction, *, is_radial: bool) -> Drift:
    """In the plane: a rotation, and a further pull along the radius or along one axis."""
    speed = abs(rate) or Fraction(1)
    strength, swirl = (speed * rounded(draw.scale(name), 1) for name in ("strength", "swirl"))
    if is_radial:
        pulls = [[(-strength, f"{name}/sqrt(1 + x1^2 + x2^2)")] for name in ("x1", "x2")]
    else:
        pulls = [[], [(-strength, _bend(draw, "x2", is_smooth=draw.assumes("c2_bounded")))]]
    turns = [[(-rate, "x1"), (swirl, "x2")], [(-rate, "x2"), (-swirl, "x1")]]
    steepness = _rounded_up(math.hypot(speed, swirl)) + strength
    rows = [combination(turn + pull) for turn, pull in zip(turns, pulls, strict=True)]
    return Drift(rows, speed, steepness, float(2 * speed / steepness**2))


def true_rate(draw: Draw) -> Fraction:
    """Gives `alpha`, and returns the rate at which the drift is to contract."""
    return draw.admissible(s.alpha) / draw.beyond("contraction")


def give(draw: Draw, drift: Drift, *, with_slack: bool = False) -> None:
    """Gives `b` and `L`, which need not be the least Lipschitz constant."""
    least = max(drift.steepness / draw.beyond("lipschitz"), abs(Fraction(draw.instance["alpha"])))
    floor = draw.limits(s.L)[0]
    steepness = max(least, floor.value if floor else 0)
    draw.give(b=drift.rows, L=steepness * (draw.excess("slack of L") if with_slack else 1))


def width(draw: Draw, rate: Fraction) -> float:
    """Gives `sigma`, and returns the width of the invariant law in one coordinate."""
    unit = math.sqrt(abs(rate) or 1)
    return float(abs(draw.admissible(s.sigma, unit=unit)) or unit) / unit


def offset(draw: Draw, name: str, dimension: int, length: float | Fraction) -> list[Fraction]:
    """A vector of this length along one of the first axes."""
    axis, sign = draw.choice(f"heading of {name}", ((0, 1), (min(1, dimension - 1), 1), (0, -1)))
    return [sign * rounded(length, draw.knobs.digits) * (index == axis) for index in range(dimension)]


def point(draw: Draw, name: str, drift: Drift, unit: float, near: Sequence[Fraction] = ()) -> list[Fraction]:
    """Gives the point: at `near`, at the centre or at the origin, or some units from one of those."""
    centre = [drift.centre] * drift.dimension
    places = {"centre": centre, "near": list(near or centre), "origin": [Fraction(0)] * drift.dimension}
    first = {tuple(place): key for key, place in reversed(places.items())}
    found = places[draw.choice(f"place of {name}", [first[tuple(place)] for place in places.values()])]
    if draw.chance(f"{name} away", 0.65):
        moved = offset(draw, name, drift.dimension, unit * draw.scale(f"distance of {name}"))
        found = [at + by for at, by in zip(found, moved, strict=True)]
    draw.give(**{name: found})
    return found


def waves(dimension: int, unit: float, slope: Fraction = Fraction(1)) -> str:
    """A function with at most this slope, which sees the spread of the law in every coordinate."""
    frequency = rounded(1 / unit, 2)
    height = rounded(0.99 * slope / (frequency * math.sqrt(dimension)))
    return combination([(height, f"cos({frequency}*x{index + 1})") for index in range(dimension)])


def bent(draw: Draw, drift: Drift, unit: float) -> str:
    """A function of one coordinate whose mean depends on the spread of the law."""
    x, size = drift.shifted(0), rounded(unit, 2)
    shapes = [f"Abs({x})", f"sqrt({size**2} + {x}**2)", f"Max({x}, {size})"]
    return draw.choice("f", shapes if draw.assumes("f_lipschitz") else [*shapes, f"{x}**2"])
