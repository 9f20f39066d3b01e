"""The values that measures take: finite ones, ones with a density in closed form, and the oracle's laws."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from flint import arb, arb_mat

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.evaluation.evaluator import apply_value, as_formula
from lemmalab.witnesses.evaluation.operations import ONE, ZERO, squared_norm
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics import lattice
from lemmalab.witnesses.numerics.gaussians import Gaussian
from lemmalab.witnesses.numerics.matrices import column, identity
from lemmalab.witnesses.numerics.wide import Wide
from lemmalab.witnesses.papers.measures import MeasureValue
from lemmalab.witnesses.papers.renyi.oracle import Oracle
from lemmalab.witnesses.papers.renyi.potential import gradient_blocks, is_confined
from lemmalab.witnesses.symbolic.analysis.gaussian_means import gaussian_mean
from lemmalab.witnesses.symbolic.analysis.structure import renumbered
from lemmalab.witnesses.symbolic.formula import Array, Formula, coordinates

_NOT_INTEGRABLE = "the integral of a function that is not integrable is 0"
_NORMAL_SCORES = np.array([0, 1, -2, Fraction(7, 2)], object)


def real_integral(value: Quantity) -> Quantity:
    """Lean's reading of an integral that may diverge."""
    return ZERO.using(value.origin).as_junk(_NOT_INTEGRABLE) if value.is_infinite else value


def value_at(function: Any, point: int) -> Any:
    if isinstance(function, Formula):
        raise InputError("D: on a finite space, give a list with one value for each weight")
    return apply_value(function, point)


@dataclass(frozen=True)
class Finite(MeasureValue):
    """Weights on the points 0, 1, …"""

    weights: tuple[Quantity, ...]

    @property
    def mass(self) -> Quantity:
        return sum(self.weights, ZERO)

    @property
    def support(self) -> list[int]:
        return [point for point, weight in enumerate(self.weights) if weight.sign() != 0]

    def weight(self, point: int) -> Quantity:
        return self.weights[point] if point < len(self.weights) else ZERO

    def mean(self, function: Any, effort: Effort) -> Quantity:
        terms = (self.weights[point] * value_at(function, point) for point in self.support)
        return sum(terms, ZERO.using(self.mass.origin))


NO_MASS = Finite(
    (ZERO.as_junk("a tilt by a function whose exponential is not integrable is the zero measure"),)
)


@dataclass(frozen=True)
class Dirac(MeasureValue):
    """A Gaussian whose variance is not positive: Lean's root of it is 0."""

    point: tuple[Quantity, ...]

    @property
    def mass(self) -> Quantity:
        return ONE.as_junk("√ of a negative number is 0")


@dataclass(frozen=True)
class MassOnly(MeasureValue):
    """A measure of which only the total mass is used."""

    total: Quantity

    @property
    def mass(self) -> Quantity:
        return self.total


@dataclass(frozen=True)
class Gibbs(MeasureValue):
    """The measure factor·exp(exponent(x)) dx."""

    exponent: Formula
    factor: Quantity = ONE
    is_normalized: bool = False

    @cached_property
    def _energy(self) -> Formula:
        return Formula(-self.exponent.expression, self.exponent.dimension)

    @property
    def is_finite(self) -> bool:
        return is_confined(self._energy, ONE, stiffness=0)

    @cached_property
    def mass(self) -> Quantity:
        if self.is_normalized:
            return ONE
        if not self.is_finite:
            return Quantity.infinity("curvature of the exponent")
        origin = [ZERO] * self.exponent.dimension
        logs = [
            _log_block_integral(self._energy, block, place)
            for block, places in gradient_blocks(self._energy).items()
            for place in places
        ]
        return self.factor * elementary.exp(sum(logs, self.exponent(origin)))

    def times_exp(self, function: Formula) -> Gibbs:
        return Gibbs(Formula(self.exponent.expression + function.expression, function.dimension), self.factor)

    def log_weight(self, point: Array) -> Quantity:
        value: Quantity = self.exponent(point)
        return value


def _log_block_integral(energy: Formula, gradient: Formula, place: tuple[int, ...]) -> Quantity:
    """ln ∫exp(energy(0) − energy) over the coordinates of one block, with the others at 0."""
    size = gradient.dimension
    if (parts := gradient.affine_parts()) is not None:
        matrix, slope = (arb_mat(size, part.size // size, [q.ball for q in part.flat]) for part in parts)
        square = (slope.transpose() * matrix.solve(slope))[0, 0]
        return Quantity.enclosed(
            (square + size * (2 * arb.pi()).log() - matrix.det().log()) / 2, "Gaussian integral"
        )
    if size > 1:
        raise NoMethod(
            "an exponential is integrated only where f is quadratic or a sum of functions of one coordinate"
        )
    from scipy.optimize import minimize_scalar

    others = {symbol: 0 for index, symbol in enumerate(energy.symbols) if index not in place}
    curve = renumbered(energy, energy.expression.subs(others), place)
    mode = minimize_scalar(lambda point: float(curve.floats(np.array([point])))).x
    offsets = 2.0 ** np.arange(-60, 60)
    width = offsets[np.argmax(curve.floats(mode + offsets[:, None]) > curve.floats(np.array([mode])) + 4)]

    def integrand(cube: Floats) -> tuple[Wide, Wide]:
        slope = np.tan(np.pi * (cube - 0.5))
        logs = -curve.floats(mode + width * slope)
        values = Wide(np.pi * width * (1 + slope[:, 0] ** 2), logs)
        return values, values.times_exp(np.log(1e-14 * (1 + np.abs(logs))))

    with np.errstate(all="ignore"):
        ball = lattice.integrate(integrand, (128,), 1e-9)
    at_origin: Quantity = curve([ZERO])
    return elementary.log(Quantity.enclosed(ball, "trapezoid rule", Grade.NUMERICAL)) + at_origin


@dataclass(frozen=True)
class Normal(MeasureValue):
    centre: tuple[Quantity, ...]
    variance: Quantity

    def mean(self, function: Any, effort: Effort) -> Quantity:
        size = len(self.centre)
        law = Gaussian(column(self.centre), identity(size) * self.variance.ball)
        return gaussian_mean(law, as_formula(function, size), effort)

    @cached_property
    def gibbs(self) -> Gibbs:
        size = len(self.centre)
        gaps = (
            symbol - entry.symbolic() for symbol, entry in zip(coordinates(size), self.centre, strict=True)
        )
        exponent = sympy.Add(*(-(gap**2) / (2 * self.variance.symbolic()) for gap in gaps))
        factor = elementary.sqrt(2 * elementary.pi() * self.variance) ** -size
        return Gibbs(Formula(exponent, size), factor, is_normalized=True)

    @property
    def probes(self) -> list[Array]:
        """A few points in and beyond the bulk, in different directions."""
        deviation = Fraction(f"{math.sqrt(float(self.variance)):.1e}")
        scores = [np.resize(np.roll(_NORMAL_SCORES, shift), len(self.centre)) for shift in range(4)]
        return [np.array(self.centre, object) + score * deviation for score in scores]

    def log_weight(self, point: Array) -> Quantity:
        return -squared_norm(point - np.array(self.centre, object)) / (2 * self.variance)


@dataclass(frozen=True)
class Tilt(MeasureValue):
    """A probability whose density against `base` is proportional to exp(function)."""

    base: Normal | Tilt
    function: Callable[[Any], Quantity]

    @property
    def probes(self) -> list[Array]:
        return self.base.probes

    def log_weight(self, point: Array) -> Quantity:
        return self.base.log_weight(point) + self.function(point)


@dataclass(frozen=True)
class Ideal(Tilt):
    """π."""

    potential: Formula


@dataclass(frozen=True)
class Clipped(Tilt):
    """q̂."""

    oracle: Oracle

    def approximates(self, ideal: Ideal) -> bool:
        proposal = self.oracle.proposal
        return (ideal.potential, ideal.base) == (proposal.potential, Normal(proposal.start, proposal.step))
