"""Drifts, noises, test functions and starts for the families, as the keys of an instance."""

import math
from collections.abc import Container, Sequence
from fractions import Fraction
from typing import NamedTuple

from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.langevin.drifts import combination


class Drift(NamedTuple):
    """b, about the point whose coordinates are all `centre`."""

    rows: list[str]
    centre: Fraction = Fraction(0)

    def shifted(self, index: int) -> str:
        return f"(x{index + 1} - {self.centre})" if self.centre else f"x{index + 1}"


def affine_drift(
    draw: Draw, rate: Fraction, block: Sequence[Sequence[Fraction | int]], copies: int = 1
) -> Drift:
    """Copies of −rate·block down the diagonal."""
    drift, size = Drift([], draw.choice("centre", (Fraction(0), Fraction(0), Fraction(1)))), len(block)
    for first in range(0, size * copies, size):
        terms = [drift.shifted(first + index) for index in range(size)]
        drift.rows.extend(
            combination([(-rate * entry, term) for entry, term in zip(row, terms, strict=True)])
            for row in block
        )
    return drift


def _plane_block(draw: Draw) -> list[list[Fraction]]:
    """A 2×2 matrix whose symmetric part is at least I: a rotation, two rates, or a shear."""
    size, one, zero = draw.scale("L/alpha", 0.1, 10, towards=[1e3]), Fraction(1), Fraction(0)
    blocks = (
        [[one, -size], [size, one]],
        [[one, zero], [zero, 1 + size]],
        # Equal rates would leave the shear no modes, and matrix powers are far slower.
        [[1 + size, size], [zero, 1 + size / 2]],
    )
    return draw.choice("block", blocks)


def _curved_drift(draw: Draw, rate: Fraction, width: float) -> Drift:
    """In dimension 1, with a slope between −rate and −2·rate that changes over the given width."""
    size, sharpness = draw.uniform("bend", 0.1, 1) * rate, rounded(draw.scale("sharpness", 0.3, 1) / width, 2)
    shapes = (
        f"-{rate}*x1 - {size / sharpness}*tanh({sharpness}*x1)",
        f"-{rate + size / 2}*x1 + {size / sharpness / 2}*sin({sharpness}*x1)",
    )
    return Drift([draw.choice("shape", shapes)])


def linear_test(draw: Draw, drift: Drift) -> str:
    """It reads the first few coordinates."""
    slopes = draw.direction("slope", min(len(drift.rows), 4)) if len(drift.rows) > 1 else [Fraction(1)]
    level = draw.signed("level of f", 1, 100, towards=[1e8])
    linear = combination([(slope, f"x{index + 1}") for index, slope in enumerate(slopes)])
    return f"{linear} {'-' if level < 0 else '+'} {abs(level)}"


def curved_test(draw: Draw, drift: Drift, width: float) -> str:
    """Its mean depends on the spread of the law, so it sees the bias of the step."""
    point, unit = drift.shifted(0), rounded(width, 2)
    if not draw.assumes("f_lipschitz") and draw.chance("unbounded slope", 0.5):
        return f"{point}**2"
    return draw.choice("f", (f"Abs({point})", f"sqrt({unit**2} + {point}**2)", f"Max({point}, {unit})"))


def waves_test(draw: Draw, dimension: int, width: float) -> str:
    """It sees the bias of the step in every coordinate. `width` is the law's in one of them."""
    frequency = rounded(draw.uniform("frequency", 0.5, 1.5) / Fraction(width), 2)
    return " + ".join(f"cos({frequency}*x{index + 1})" for index in range(dimension))


def start(
    draw: Draw, drift: Drift, unit: float, reach: float, name: str = "x0", limit: float = math.inf
) -> list[Fraction]:
    """Often at the centre, and else up to `reach` units from it, but within the limit."""
    size = len(drift.rows)
    if not reach or draw.chance(f"{name} at the centre", 0.4):
        return [drift.centre] * size
    distance = min(unit * float(draw.scale(f"|{name}|", 0.1, reach, towards=[1e8])), limit)
    heading = draw.direction(name, size)
    length = math.hypot(*heading) * 1.01
    return [drift.centre + rounded(distance * float(entry) / length) for entry in heading]


def keep_rays(draw: Draw, knobs: Container[str]) -> None:
    """A ray that another family follows more cheaply is left to it."""
    draw.rays = {name: ray for name, ray in draw.rays.items() if name in knobs}


class Diffusion(NamedTuple):
    drift: Drift
    noise: object
    test: str
    width: float
    """About how far the noise carries the scheme."""


def _noise_and_width(draw: Draw, rate: Fraction) -> tuple[Fraction, float]:
    width = float(draw.scale("sigma", 0.1, 30, towards=[1e6]))
    return rounded(width * math.sqrt(rate), 2), width


def _line(draw: Draw, top: Fraction) -> tuple[Diffusion, Fraction]:
    rate = rounded(draw.scale("rate × step", 1e-3, 1.9, towards=[1e-9]) / top)
    drift, (noise, width) = affine_drift(draw, rate, [[1]]), _noise_and_width(draw, rate)
    return Diffusion(drift, noise, linear_test(draw, drift), width), rate


def scalar(draw: Draw, top: Fraction) -> Diffusion:
    """An Ornstein–Uhlenbeck process, up to the step at which its scheme stops contracting."""
    return _line(draw, top)[0]


def with_waves(draw: Draw, top: Fraction) -> Diffusion:
    """A test function that sees the bias of the step, and that has closed forms at any ε."""
    rate = rounded(draw.scale("rate × step", 0.1, 0.5) / top, 2)
    noise, width = _noise_and_width(draw, rate)
    return Diffusion(Drift([combination([(-rate, "x1")])]), noise, waves_test(draw, 1, width), width)


def with_constant_test(draw: Draw, top: Fraction) -> Diffusion:
    """Then [f]₁ = 0, and any error at all defeats every universal constant."""
    return scalar(draw, top)._replace(test="1")


def scalar_with_moving_noise(draw: Draw, top: Fraction) -> Diffusion:
    """Up to the slope of the noise at which the scheme loses its second moment."""
    additive, rate = _line(draw, top)
    # Halving the step widens the margin by about rate × step, which is therefore its unit.
    margin = min(float(draw.scale("margin of stability", 1e-3, 100, towards=[1e-8]) * rate * top), 0.99)
    slope = rounded(math.sqrt((1 - margin) * rate * (2 - rate * top)), 3 - int(math.log10(margin)))
    return additive._replace(noise=f"{additive.noise} + {slope}*{additive.drift.shifted(0)}")


def matrix(draw: Draw, top: Fraction, most_copies: int = 2) -> Diffusion:
    block, copies = _plane_block(draw), draw.count("d/2", 1, most_copies, towards=[8])
    stiffness = sum(entry**2 for row in block for entry in row)
    rate = rounded(draw.scale("rate × step", 1e-2, 1) / top / stiffness, 2)
    drift, (noise, width) = affine_drift(draw, rate, block, copies), _noise_and_width(draw, rate)
    return Diffusion(drift, noise, linear_test(draw, drift), width)


def matrix_with_moving_noise(draw: Draw, top: Fraction) -> Diffusion:
    additive = matrix(draw, top, most_copies=1)
    noise = Fraction(str(additive.noise))
    moving = f"{noise} + {rounded(noise / additive.width / 2, 1)}*{additive.drift.shifted(1)}"
    return additive._replace(noise=[[moving, 0], [noise * draw.uniform("mixing", -1, 1), noise]])


def curved(draw: Draw, top: Fraction) -> Diffusion:
    """A test function that sees the bias of the step, at steps that a grid can follow."""
    rate = rounded(draw.scale("rate × step", 0.2, 0.5) / top, 2)
    noise, width = _noise_and_width(draw, rate)
    if not draw.chance("curved drift", 0.4):
        drift = affine_drift(draw, rate, [[1]])
        return Diffusion(drift, noise, curved_test(draw, drift, width), width)
    drift = _curved_drift(draw, rate, width)
    # The two remarks, which alone have a κ, take a constant noise.
    waves = not draw.uses("kappa") and draw.chance("multiplicative", 0.5)
    moving = f"{noise} + {noise / 4}*sin(x1/{rounded(width, 2)})" if waves else noise
    return Diffusion(drift, moving, curved_test(draw, drift, width), width)
