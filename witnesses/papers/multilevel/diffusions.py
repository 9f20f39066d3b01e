"""Diffusions with a test function, for the statements that assume (H₁)–(H₄) up to a longest step."""

import math
from fractions import Fraction
from typing import NamedTuple

from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.langevin import drifts
from lemmalab.witnesses.papers.langevin.drifts import Drift

_LINE = [[Fraction(1)]]


class Diffusion(NamedTuple):
    drift: Drift
    noise: object
    test: str
    width: float
    """About how far the noise carries the scheme."""


def linear_test(draw: Draw, drift: Drift) -> str:
    """If it is constant then [f]₁ = 0, and any error at all defeats every constant."""
    if draw.chance("constant f", 0.15):
        return "1"
    coordinate = draw.choice("coordinate of f", ("x1", "x2")[: drift.dimension])
    return f"{drifts.combination([(draw.scale('slope of f'), coordinate)])} + {draw.scale('level of f')}"


def _rate(draw: Draw, top: Fraction, stable_step: float = 2) -> Fraction:
    """Up to the rate at which the scheme stops contracting. `stable_step` is for the rate 1."""
    share = draw.fraction("share of the stable step")
    return rounded(stable_step * share / top, 2 - math.floor(math.log10(1 - share)))


def _with_noise(draw: Draw, drift: Drift) -> Diffusion:
    width = float(draw.scale("width"))
    return Diffusion(drift, rounded(width * math.sqrt(drift.rate), 2), "x1", width)


def scalar(draw: Draw, top: Fraction) -> Diffusion:
    """An Ornstein–Uhlenbeck process."""
    plain = _with_noise(draw, drifts.affine(draw, _rate(draw, top), _LINE))
    return plain._replace(test=linear_test(draw, plain.drift))


def with_waves(draw: Draw, top: Fraction) -> Diffusion:
    """The same with a test function that sees the bias of the step. At short steps it attains c₃."""
    plain = _with_noise(draw, drifts.isotropic(_rate(draw, top, 1 / 8), 1))
    return plain._replace(test=drifts.waves(1, plain.width, draw.scale("slope of f")))


def with_moving_noise(draw: Draw, top: Fraction) -> Diffusion:
    """Up to the slope of the noise at which the scheme loses its second moment."""
    additive = _with_noise(draw, drifts.affine(draw, _rate(draw, top), _LINE))
    share, rate = draw.fraction("share of the stable noise"), additive.drift.rate
    slope = rounded(math.sqrt(share * rate * (2 - rate * top)), 3 - math.floor(math.log10(1 - share)))
    return additive._replace(noise=f"{additive.noise} + {slope}*{additive.drift.shifted(0)}")


def matrix(draw: Draw, top: Fraction) -> Diffusion:
    block = drifts.block(draw)
    rate = _rate(draw, top, 2 / float(sum(entry**2 for row in block for entry in row)))
    plain = _with_noise(draw, drifts.affine(draw, rate, block, draw.count("copies", 1, 1, [8])))
    return plain._replace(test=linear_test(draw, plain.drift))


def matrix_with_moving_noise(draw: Draw, top: Fraction) -> Diffusion:
    block = [[Fraction(1), draw.uniform("shear", -1, 1)], [Fraction(0), Fraction(2)]]
    additive = _with_noise(draw, drifts.affine(draw, _rate(draw, top, 1 / 4), block))
    noise = Fraction(str(additive.noise))
    moving = f"{noise} + {rounded(noise / additive.width / 2, 1)}*{additive.drift.shifted(1)}"
    return additive._replace(noise=[[moving, 0], [noise * draw.uniform("mixing", -1, 1), noise]])


def curved(draw: Draw, top: Fraction) -> Diffusion:
    """A test function with no closed form, and perhaps a drift and a noise with none."""
    is_linear = not draw.chance("curved drift", 0.4)
    drift, noise, _, width = _with_noise(draw, drifts.isotropic(_rate(draw, top, 1 if is_linear else 0.5), 1))
    if not is_linear:
        drift = drifts.on_line(draw, drift.rate, width, is_smooth=True)
        # The two remarks, which alone have a κ, take a constant noise.
        if not draw.uses("kappa") and draw.chance("moving noise"):
            noise = f"{noise} + {noise}*sin(x1/{rounded(width, 2)})/4"
    return Diffusion(drift, noise, drifts.bent(draw, drift, width), width)
