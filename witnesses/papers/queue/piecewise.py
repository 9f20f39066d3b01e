"""Functions that are rational polynomials on each side of the strip −1 < e′y < 0 and inside it.

The drift, the Lyapunov function, their powers and their generators all are. Polynomials are held
in the coordinates s = e′y and w = (y₁, …, y_{d−1}), so that each piece is an interval of s.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.papers.queue.exact import Exact
from lemmalab.witnesses.papers.queue.model import QueueModel

PIECES = ((None, -1), (-1, 0), (0, None))
MAX_DIMENSION = 24


@dataclass(frozen=True, eq=False)
class Piecewise:
    pieces: tuple[fmpq_mpoly, ...]
    """One polynomial for each interval of `PIECES`."""

    @cached_property
    def _text(self) -> str:
        return f"{self.dimension}{self.pieces}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Piecewise) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    @property
    def dimension(self) -> int:
        return int(self.pieces[0].context().nvars())

    def _combined(self, other: Any, combine: Callable[[Any, Any], Any]) -> Piecewise:
        others = other.pieces if isinstance(other, Piecewise) else (other,) * len(PIECES)
        return Piecewise(tuple(map(combine, self.pieces, others)))

    def __add__(self, other: Piecewise | fmpq | int) -> Piecewise:
        return self._combined(other, operator.add)

    def __sub__(self, other: Piecewise | fmpq | int) -> Piecewise:
        return self._combined(other, operator.sub)

    def __mul__(self, other: Piecewise | fmpq | int) -> Piecewise:
        return self._combined(other, operator.mul)

    def __pow__(self, exponent: int) -> Piecewise:
        return self._combined(exponent, operator.pow)

    def __neg__(self) -> Piecewise:
        return self * -1

    def __rsub__(self, other: fmpq | int) -> Piecewise:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__

    def partial(self, index: int) -> Piecewise:
        """∂/∂y at a 0-based index."""
        along_total = Piecewise(tuple(piece.derivative(0) for piece in self.pieces))
        if index == self.dimension - 1:
            return along_total
        return along_total + Piecewise(tuple(piece.derivative(index + 1) for piece in self.pieces))

    @cached_property
    def gradient(self) -> Exact:
        return np.array([self.partial(index) for index in range(self.dimension)])

    def is_smooth(self, order: int) -> bool:
        """Whether neighbouring pieces agree, up to that derivative, where they meet."""
        for left, right, (_, joint) in zip(self.pieces, self.pieces[1:], PIECES, strict=False):
            jump = left - right
            for _ in range(order + 1):
                if not jump.subs({"s": joint}).is_zero():
                    return False
                jump = jump.derivative(0)
        return True

    def at(self, point: Exact) -> fmpq:
        total = point.sum()
        return self.pieces[(total > -1) + (total > 0)](total, *point[:-1])

    @cached_property
    def _terms(self) -> list[list[tuple[tuple[int, ...], float]]]:
        return [
            [(tuple(map(int, key)), float(value)) for key, value in piece.terms()] for piece in self.pieces
        ]

    def __call__(self, points: Floats) -> Floats:
        """Values in floating point, at points whose last axis is the state."""
        total = points.sum(axis=-1)
        values = np.zeros(total.shape)
        which = np.searchsorted([-1, 0], total)
        for index, terms in enumerate(self._terms):
            inside = which == index
            variables = [total[inside], *points[inside].T[:-1]]
            values[inside] = sum(_term(variables, powers, factor) for powers, factor in terms)
        return values


def _term(variables: list[Floats], powers: tuple[int, ...], factor: Any) -> Any:
    for variable, power in zip(variables, powers, strict=True):
        for _ in range(power):
            factor = factor * variable
    return factor


def coordinates(dimension: int) -> Exact:
    """y₁, …, y_d."""
    if dimension > MAX_DIMENSION:
        raise NoMethod(f"Lyapunov functions are handled for up to {MAX_DIMENSION} phases")
    total, *across = fmpq_mpoly_ctx.get(("s", *(f"w{index}" for index in range(1, dimension)))).gens()
    return np.array([Piecewise((y,) * len(PIECES)) for y in (*across, total - sum(across))])


def cutoff(dimension: int) -> Piecewise:
    """φ(e′y)."""
    s = coordinates(dimension).sum().pieces[0]
    return Piecewise((0 * s - fmpq(1, 2), s - s**3 - s**4 / 2, s))


def drift(model: QueueModel) -> Exact:
    y = coordinates(model.dimension)
    s = y.sum().pieces[0]
    queue = np.array([Piecewise((0 * s, 0 * s, s))])
    idle, busy = model.regimes
    components: Exact = queue * (idle - busy)[:, 0] - idle @ y - model.p * model.beta
    return components


def generator(model: QueueModel, function: Piecewise) -> Piecewise:
    """𝒜f = ∇f·g + ½ Σᵢⱼ Σᵢⱼ ∂ᵢⱼf, for f of class C²."""
    flux = model.covariance @ function.gradient
    diffusion = sum(component.partial(index) for index, component in enumerate(flux))
    result: Piecewise = function.gradient @ drift(model) + diffusion * fmpq(1, 2)
    return result
