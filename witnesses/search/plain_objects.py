"""Vectors, matrices, functions and sequences for the plain family, in shapes that hypotheses ask for."""

from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.witnesses.domains.draws import Draw

_ZERO_VECTORS, _PARALLEL_VECTORS, _LEVEL_VECTORS, _POSITIVE_VECTORS = 0.05, 0.2, 0.1, 0.35
_SHAPES = ("{x}", "{x}**2", "sin({x})", "Abs({x})", "tanh({x})", "sqrt(1 + {x}**2)", "exp(-{x}**2)", "1")
_SEQUENCES = ("1/(x1 + 1)", "x1", "(1/2)**x1", "(-1)**x1", "1/sqrt(x1 + 1)", "x1/(x1 + 1)", "x1**2")


def vector(draw: Draw, name: str, size: int, scale: Fraction) -> list[Fraction]:
    """Now and then it is 0, or along a direction that others share, which makes a matrix singular."""
    if draw.chance(f"{name} is zero", _ZERO_VECTORS):
        return [Fraction(0)] * size
    if draw.chance(f"{name} is level", _LEVEL_VECTORS):
        return [scale] * size
    direction = "shared direction" if draw.chance(f"{name} is parallel", _PARALLEL_VECTORS) else name
    entries = [scale * entry for entry in draw.direction(direction, size)]
    return list(map(abs, entries)) if draw.chance(f"{name} is positive", _POSITIVE_VECTORS) else entries


def matrix(draw: Draw, name: str, size: int, scale: Fraction) -> Any:
    rows = np.array([vector(draw, f"{name}[{i}]", size, scale) for i in range(size)], object)
    kind = draw.choice(f"kind of {name}", ("any", "any", "symmetric", "Gram", "diagonal", "skew"))
    if kind == "any":
        return rows
    if kind == "Gram":
        return rows @ rows.T
    above = np.triu(rows, 1)
    return (
        above - above.T
        if kind == "skew"
        else np.diag(np.diag(rows)) + (above + above.T) * (kind != "diagonal")
    )


def formula(draw: Draw, name: str, size: int, scale: Fraction) -> str:
    shape, weights = draw.choice(f"shape of {name}", _SHAPES), vector(draw, name, size, scale)
    terms = [f"({weight})*" + shape.format(x=f"x{i}") for i, weight in enumerate(weights, 1)]
    return " + ".join(terms) + _offset(draw, name)


def sequence(draw: Draw, name: str, scale: Fraction) -> Any:
    """A list ends in zeros, so it alone would make every sequence converge."""
    if not draw.chance(f"{name} is endless", 0.5):
        return vector(draw, name, draw.count(f"length of {name}", 1, 12), scale)
    weight = scale * draw.choice(f"sign of {name}", (1, 1, -1))
    return f"({weight})*({draw.choice(f'shape of {name}', _SEQUENCES)})" + _offset(draw, name)


def _offset(draw: Draw, name: str) -> str:
    return draw.choice(f"offset of {name}", ("", "", " + 1", " - 1"))
