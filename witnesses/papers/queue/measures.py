"""The values of the statements' measures, and their integrals and distances."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat

from lemmalab.witnesses.evaluation.evaluator import as_formula
from lemmalab.witnesses.evaluation.operations import norm, squared_norm
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import allowance
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.gaussians import Gaussian
from lemmalab.witnesses.numerics.meshes import refined
from lemmalab.witnesses.papers.measures import MeasureValue
from lemmalab.witnesses.papers.queue import isotropic, lyapunov
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.one_step import step_mean
from lemmalab.witnesses.papers.queue.solvers import laws, measurement
from lemmalab.witnesses.papers.queue.values import (
    Power,
    allowing_for_rounding,
    field_of,
    floats,
    polynomial_of,
    positive_float,
    rationals,
)
from lemmalab.witnesses.symbolic.analysis.gaussian_means import gaussian_mean
from lemmalab.witnesses.symbolic.formula import Array, Formula

_OUTSIDE_THE_GRID = 1e-9


@dataclass(frozen=True, eq=False)
class PointMass(MeasureValue):
    point: Array

    def mean(self, function: Any, effort: Effort, *, positive_part: bool = False) -> Quantity:
        value: Quantity = function(self.point)
        return (value + abs(value)) / 2 if positive_part and value.sign() != 1 else value


@dataclass(frozen=True, eq=False)
class OneStep(MeasureValue):
    """The Gaussian law of one Euler step, with its inputs kept exact."""

    model: QueueModel
    step: Quantity
    start: Array

    @property
    def gaussian(self) -> Gaussian:
        start, step = rationals(self.start), rationals(self.step)
        mean = start + self.model.exact_drift(start) * step
        return Gaussian(arb_mat(mean[:, None].tolist()), arb_mat((self.model.covariance * step).tolist()))

    def mean(self, function: Any, effort: Effort, *, positive_part: bool = False) -> Quantity:
        if (polynomial := _as_polynomial(function, positive_part)) is not None:
            value = step_mean(self.model, polynomial.expanded(), rationals(self.start), rationals(self.step))
            return allowing_for_rounding(value, self.model, polynomial, self.start, self.step)
        if positive_part:
            return chain_law(self.model, self.step, self.start, 1).mean(function, effort, positive_part=True)
        return gaussian_mean(self.gaussian, as_formula(function, self.model.dimension), effort)


class Law(laws.Law, MeasureValue):
    """A law that the solvers or a simulation reach."""

    def mean(self, function: Any, effort: Effort, *, positive_part: bool = False) -> Quantity:
        polynomial = _as_polynomial(function, positive_part)
        if self.model.is_isotropic and polynomial is not None:
            return isotropic.mean(self, polynomial.expanded())
        field = field_of(function, self.model.dimension)
        integrand = (lambda points: field(points).clip(min=0)) if positive_part else field
        return measurement.mean(self, integrand, effort, _kinks(self, function))


Measure: TypeAlias = PointMass | OneStep | Law


def _as_polynomial(function: Any, positive_part: bool) -> Power | None:
    """The positive part is a polynomial only if nothing is cut off."""
    polynomial = polynomial_of(function)
    is_cut = polynomial is not None and positive_part and lyapunov.growth(polynomial.base).lower is None
    return None if is_cut else polynomial


def diffusion_law(model: QueueModel, start: Array, time: Quantity) -> PointMass | Law:
    if time.sign() == 0:
        return PointMass(start)
    return Law(model, None, tuple(floats(start)), positive_float(time, "time"))


def chain_law(model: QueueModel, step: Quantity, start: Array, steps: int) -> PointMass | Law:
    if not steps:
        return PointMass(start)
    length = positive_float(step, "step")
    return Law(model, length, tuple(floats(start)), positive_float(step * steps, "time"))


def _kinks(law: Law, function: Any) -> list[float]:
    """With one phase, edges that close in on wherever a formula is not smooth."""
    if law.model.dimension > 1 or not isinstance(function, Formula) or polynomial_of(function):
        return []
    edges = np.linspace(*law.bulk.extent(10), 8)
    return list(refined(edges, lambda totals: function.floats(totals[..., None]), 10))


def norm_moment(measure: PointMass | Law, centre: Array, power: int, effort: Effort) -> Quantity:
    """E|X − centre|^power."""
    if isinstance(measure, PointMass):
        gap = measure.point - centre
        return norm(gap) ** power if power % 2 else squared_norm(gap) ** (power // 2)
    point = floats(centre)
    if measure.model.is_isotropic:
        return isotropic.norm_moment(measure, point, power)
    return measurement.mean(
        measure, lambda points: np.linalg.norm(points - point, axis=-1) ** power, effort, [point.sum()]
    )


def ball_probability(law: Law, centre: Array, radius: Quantity, effort: Effort) -> Quantity:
    """With one phase the ball is an interval, whose ends the grid can take as edges."""
    point, size = floats(centre), float(radius)

    def inside(points: Floats) -> Floats:
        hits: Floats = (np.linalg.norm(points - point, axis=-1) <= size).astype(float)
        return hits

    if law.model.dimension > 1:
        from lemmalab.witnesses.papers.queue.solvers import simulation

        return simulation.probability(law, inside, effort)
    value = measurement.mean(law, inside, effort, [point[0] - size, point[0] + size])
    return value + allowance(_OUTSIDE_THE_GRID, law.method)


def least_ball_probability(law: Law, centre: Array, radius: Quantity) -> arb:
    """A lower bound, by paths that enter a cube inside the ball at the first step and stay in it."""
    model, step, steps = law.model, float(law.step or 0), law.steps or 0
    if radius.sign() != 1:
        raise NoMethod("the ball's radius is not positive")
    point, start, reach = floats(centre), np.array(law.start), min(float(radius), 1.0)
    lipschitz = np.linalg.norm(model.jacobians)
    first = np.linalg.norm(start + step * model.drift(start) - point) + reach
    later = step * np.linalg.norm(model.drift(point)) + (2 + step * lipschitz) * reach
    variances = step * np.linalg.eigvalsh(model.noise)
    volume = arb(float(np.prod(2 * reach / np.sqrt(2 * np.pi * model.dimension * variances))))
    exponent = (arb(float(first)) ** 2 + (steps - 1) * arb(float(later)) ** 2) / (2 * float(variances[0]))
    return (volume**steps * (-exponent).exp()).lower()
