"""Drifts, noises, test functions and starts for the families, as the keys of an instance."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from lemmalab.witnesses.draws import Draw, rounded


class Drift(NamedTuple):
    """b, about the point whose coordinates are all `centre`."""

    rows: list[str]
    centre: Fraction = Fraction(0)

    def shifted(self, index: int) -> str:
        return f"(x{index + 1} - {self.centre})" if self.centre else f"x{index + 1}"


def _sum(weights: Sequence[Fraction | int], terms: Sequence[str]) -> str:
    parts = [f"{weight}*{term}" for weight, term in zip(weights, terms, strict=False) if weight]
    return " + ".join(parts).replace("+ -", "- ") or "0"


def affine_drift(
    draw: Draw, rate: Fraction, block: Sequence[Sequence[Fraction | int]], copies: int = 1
) -> Drift:
    """Copies of −rate·block down the diagonal."""
    drift, size = Drift([], draw.choice("centre", (Fraction(0), Fraction(0), Fraction(1)))), len(block)
    for first in range(0, size * copies, size):
        terms = [drift.shifted(first + index) for index in range(size)]
        drift.rows.extend(_sum([-rate * entry for entry in row], terms) for row in block)
    return drift


def plane_block(draw: Draw, towards: Sequence[float] = ()) -> list[list[Fraction]]:
    """A 2×2 matrix whose symmetric part is at least I: a rotation, two rates, or a shear."""
    size, one, zero = draw.scale("L/alpha", 0.1, 10, towards), Fraction(1), Fraction(0)
    blocks = (
        [[one, -size], [size, one]],
        [[one, zero], [zero, 1 + size]],
        [[1 + size, size], [zero, 1 + size]],
    )
    return draw.choice("block", blocks)


def curved_drift(draw: Draw, rate: Fraction, width: float) -> Drift:
    """In dimension 1, with a slope between −rate and −2·rate that changes over the given width."""
    size, sharpness = draw.uniform("bend", 0.1, 1) * rate, rounded(draw.scale("sharpness", 0.3, 1) / width, 2)
    shapes = (
        f"-{rate}*x1 - {size / sharpness}*tanh({sharpness}*x1)",
        f"-{rate + size / 2}*x1 + {size / sharpness / 2}*sin({sharpness}*x1)",
    )
    return Drift([draw.choice("shape", shapes)])


def linear_test(draw: Draw, drift: Drift) -> str:
    """It reads the first few coordinates, and may be constant."""
    slopes = draw.direction("slope", min(len(drift.rows), 4)) if len(drift.rows) > 1 else [Fraction(1)]
    level = draw.signed("level of f", 1, 100, towards=[1e8])
    if draw.chance("constant f", 0.1):
        return str(level)
    return f"{level} + {_sum(slopes, [f'x{index + 1}' for index in range(len(slopes))])}".replace("+ -", "- ")


def curved_test(draw: Draw, drift: Drift, width: float) -> str:
    """Its mean depends on the spread of the law, so it sees the bias of the step."""
    point, unit = drift.shifted(0), rounded(width, 2)
    return draw.choice("f", (f"Abs({point})", f"sqrt({unit**2} + {point}**2)", f"Max({point}, {unit})"))


def start(draw: Draw, drift: Drift, distance: Fraction | float, name: str = "x0") -> list[Fraction]:
    """At most this far from the centre, and often at it."""
    size = len(drift.rows)
    if draw.chance(f"{name} at the centre", 0.3):
        return [drift.centre] * size
    heading = draw.direction(name, size)
    length = math.hypot(*heading) * 1.01
    return [drift.centre + rounded(float(distance) * float(entry) / length) for entry in heading]
