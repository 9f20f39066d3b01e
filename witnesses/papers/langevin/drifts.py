"""Contractive drifts with their constants α and L, drawn through knobs.

Each function gives `b`, `alpha` and `L`. The constants are the best ones, but for rounding L up,
unless the statement lacks the hypothesis that ties them to the drift.
"""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lemmalab.statements.papers.langevin.symbols import alpha
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.numbers.digits import rounded

_SMOOTH_BENDS = ("tanh({})", "log(1 + exp({}))", "atan({})", "({0} + sin({0}))/2")
_KINKED_BENDS = ("Max(-1, Min(1, {}))", "Max(0, {})")
"""Each increases with a slope between 0 and 1, and reaches both."""


class Drift(NamedTuple):
    """What a family needs in order to place a step and a start. The drift vanishes at or near 0."""

    dimension: int
    rate: Fraction
    """The size of α, and 1 if α is 0."""
    steepness: Fraction
    stable_step: float
    """Steps beyond this one make the scheme diverge, or may."""
    frequency: Fraction = Fraction(0)
    """The inverse width of the drift's bends."""


def _rate(draw: Draw, spread: float = 2) -> tuple[Fraction, Fraction]:
    """α as the hypotheses allow it, and a positive rate of its size. Solvers on a grid pay for a small αγ."""
    claimed = draw.admissible(alpha, 1 / spread, spread, towards=[1e-6])
    return claimed, abs(claimed) or Fraction(1)


def _give(draw: Draw, entries: Sequence[str], rate: Fraction, steepness: Fraction) -> Fraction:
    if not draw.assumes("lipschitz"):
        steepness = max(rate, steepness / draw.scale("understated L", 1, 30))
    if not draw.assumes("contraction"):
        steepness *= draw.scale("overstated α", 1, 30)
        draw.give(alpha=steepness)
    draw.give(b=list(entries), L=steepness)
    return steepness


def _rounded_up(value: float) -> Fraction:
    """A norm that is a short decimal but for the rounding of doubles stays that decimal."""
    return rounded(value * (1 - 1e-13), 4, ROUND_CEILING)


def combination(terms: Sequence[tuple[Fraction, str]]) -> str:
    """A weighted sum, as a person would type it."""
    text = ""
    for weight, term in terms:
        if weight:
            numerator = "" if abs(weight.numerator) == 1 else f"{abs(weight.numerator)}*"
            denominator = "" if weight.denominator == 1 else f"/{weight.denominator}"
            text += f" {'-' if weight < 0 else '+'} {numerator}{term}{denominator}"
    return "0" if not text else text[3:] if text[1] == "+" else "-" + text[3:]


def affine(draw: Draw, most_copies: int = 32) -> Drift:
    """Copies of a block −α(D + K), with D ⪰ I diagonal and K skew.

    In the plane with D = I, every pair of points meets both hypotheses on the drift with equality.
    That boundary gets as many draws as the interior, where the block may be stiff and not normal.
    """
    claimed, rate = _rate(draw, spread=100)
    kind = draw.choice("block", ("conformal", "scalar", "conformal", "general", "general"))
    size = draw.choice("block size", (2, 3)) if kind == "general" else 1 if kind == "scalar" else 2
    block = np.diag([-claimed] * size) + Fraction(0)
    if kind == "general":
        stiffness = draw.scale("stiffness", 0.1, 30, towards=[1e4])
        block -= np.diag([rate * stiffness * Fraction(index, size - 1) for index in range(size)])
    if kind == "conformal" or (kind == "general" and not draw.chance("gradient", 0.3)):
        swirl = rate * draw.scale("swirl", 0.5, 20, towards=[1e4]) * np.eye(size, k=1, dtype=int)
        block += swirl - swirl.T
    copies = draw.count("copies", 1, 2, towards=[most_copies])
    entries = [
        combination([(weight, f"x{copy * size + index + 1}") for index, weight in enumerate(row)])
        for copy in range(copies)
        for row in block
    ]
    floats = block.astype(float)
    steepness = _give(draw, entries, rate, _rounded_up(max(float(np.linalg.norm(floats, 2)), float(rate))))
    stable = min(
        (-2 / value).real if value.real < 0 else 1 / float(rate) for value in np.linalg.eigvals(floats)
    )
    return Drift(size * copies, rate, steepness, float(stable))


def isotropic(draw: Draw) -> Drift:
    """−αx, in any dimension."""
    (claimed, rate), dimension = _rate(draw, spread=10), draw.count("d", 1, 3, towards=[64])
    entries = [combination([(-claimed, f"x{index + 1}")]) for index in range(dimension)]
    return Drift(dimension, rate, _give(draw, entries, rate, rate), float(2 / rate))


def _bend(draw: Draw, argument: str) -> str:
    shapes = _SMOOTH_BENDS if draw.assumes("c2_bounded") else _SMOOTH_BENDS + _KINKED_BENDS
    return draw.choice("bend", shapes).format(argument)


def _strength(draw: Draw, rate: Fraction) -> Fraction:
    return rate * rounded(draw.scale("strength", 0.2, 2), 1)


def on_line(draw: Draw, sigma: Fraction, roughest: float = 10) -> Drift:
    """−αx − (c/k)·bend(kx − s). The roughness is k times the width σ/√α of the invariant law."""
    claimed, rate = _rate(draw)
    strength, roughness = _strength(draw, rate), draw.scale("roughness", 0.3, roughest, towards=[300])
    frequency = rounded(roughness * math.sqrt(rate) / (abs(sigma) or 1), 1)
    argument = combination([(frequency, "x1")]) + draw.choice("phase", ("", " - 1/2", " + 1", " - 3/2"))
    entry = combination([(-claimed, "x1"), (-strength / frequency, _bend(draw, argument))])
    steepness = _give(draw, [entry], rate, rate + strength)
    return Drift(1, rate, steepness, float(2 / steepness), frequency)


def _turning(
    draw: Draw, rate: Fraction, pulls: list[list[tuple[Fraction, str]]], strength: Fraction
) -> Drift:
    """Add a rotation of the plane to a drift −αx − (a field with a Jacobian between 0 and `strength`)."""
    swirl = (
        rate * draw.choice("swirl", (Fraction(0), Fraction(3, 4), Fraction(4, 3)))
        if len(pulls) == 2
        else Fraction(0)
    )
    turns = [[(swirl, "x2")], [(-swirl, "x1")], []]
    entries = [combination(pull + turn) for pull, turn in zip(pulls, turns, strict=False)]
    steepness = _give(draw, entries, rate, _rounded_up(math.hypot(rate, swirl)) + strength)
    return Drift(len(pulls), rate, steepness, float(2 * rate / steepness**2))


def radial(draw: Draw) -> Drift:
    """−αx − cx/√(1 + |x|²), which in the plane may also turn."""
    claimed, rate = _rate(draw)
    names = [f"x{index + 1}" for index in range(draw.choice("dimension", (2, 2, 3)))]
    strength, length = _strength(draw, rate), f"sqrt(1 + {' + '.join(f'{name}^2' for name in names)})"
    return _turning(
        draw, rate, [[(-claimed, name), (-strength, f"{name}/{length}")] for name in names], strength
    )


def ridge(draw: Draw) -> Drift:
    """In the plane, with a bend along one axis and a rotation that couples it to the other."""
    claimed, rate = _rate(draw)
    strength = _strength(draw, rate)
    return _turning(
        draw, rate, [[(-claimed, "x1")], [(-claimed, "x2"), (-strength, _bend(draw, "x2"))]], strength
    )
