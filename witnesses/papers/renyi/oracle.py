"""One call of the oracle, and the choice of a method from the form of its potential."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from flint import arb, ctx

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade, Quantity, method
from lemmalab.witnesses.numerics.matrices import Point, as_floats
from lemmalab.witnesses.numerics.wide import ball_of
from lemmalab.witnesses.papers.renyi.methods.arcs import ArcMethod
from lemmalab.witnesses.papers.renyi.methods.clipping import AbstractMethod
from lemmalab.witnesses.papers.renyi.methods.importance import ImportanceMethod
from lemmalab.witnesses.papers.renyi.methods.quadratic import Blocks, ContourMethod
from lemmalab.witnesses.papers.renyi.potential import (
    gradient_blocks,
    gradient_of,
    gradient_on_rows,
    hessian,
    is_confined,
    is_quadratic,
)
from lemmalab.witnesses.papers.renyi.sampler import Sampler
from lemmalab.witnesses.symbolic.analysis.structure import renumbered
from lemmalab.witnesses.symbolic.formula import Array, Formula

UNCLIPPED = ZERO.using(method("affine f: the estimator vanishes"))
_FARTHEST = 1e10
"""In standard deviations of the proposal."""
_LEAST_SIGNAL = 1e-9
"""Of the clipping level against the size of f, below which doubles lose the difference of two values."""


@dataclass(frozen=True)
class Proposal:
    """The potential f, the step η, the oracle's centre x₀ and the reference point x₊."""

    potential: Formula
    step: Quantity
    start: Point
    reference: Point

    @cached_property
    def slope(self) -> Array:
        """∇f(x₊)."""
        slope: Array = gradient_of(self.potential)(self.reference)
        return slope

    @cached_property
    def centre(self) -> Point:
        """h."""
        return tuple(start - self.step * slope for start, slope in zip(self.start, self.slope, strict=True))

    @cached_property
    def deviation(self) -> float:
        if self.step.sign() != 1 or not 1e-150 < float(self.step) < 1e150:
            raise NoMethod("eta: the estimator is evaluated for steps between 1e-150 and 1e150")
        return math.sqrt(float(self.step))

    @cached_property
    def is_flat(self) -> bool:
        return all(block.is_constant for block in gradient_blocks(self.potential))

    def has_moment(self, growth: Quantity) -> bool:
        """Whether exp(growth·m) is integrable under the proposal."""
        return is_confined(self.potential, growth * self.step)

    def standardised(self, point: Point) -> Floats:
        scores = as_floats(tuple(map(operator.sub, point, self.centre))) / self.deviation
        if not (np.abs(scores) < _FARTHEST).all():
            raise NoMethod(
                f"a point lies over {_FARTHEST:.0e} standard deviations from the proposal's centre"
            )
        return scores

    def gradient_gap(self, displacements: Floats) -> Floats:
        """∇f(h + y) − ∇f(x₊) at the rows y."""
        centre, slope = self.in_doubles
        return gradient_on_rows(self.potential)(centre + displacements) - slope

    @cached_property
    def in_doubles(self) -> tuple[Floats, Floats]:
        """h and ∇f(x₊)."""
        centre, slope = as_floats(self.centre), as_floats(tuple(self.slope))
        if not len(centre):
            raise NoMethod("x0: give at least one coordinate")
        if not (np.abs(centre).max() < _FARTHEST * self.deviation and np.isfinite(slope).all()):
            raise NoMethod("x0: doubles cannot resolve a step this small so far out; move the origin nearer")
        return centre, slope

    def spectrum(self, *points: Point) -> Floats:
        """For a quadratic f, rows: the eigenvalues of η·Hess f, then the points in the eigenbasis."""
        vectors, columns = np.array([self.standardised(point) for point in points]), []
        for block, places in gradient_blocks(self.potential).items():
            values, basis = np.linalg.eigh(hessian(block) * float(self.step))
            turned = (vectors[:, np.array(places)] @ basis).reshape(len(points), -1)
            columns.append(np.vstack([np.tile(values, len(places)), turned]))
        return np.hstack(columns)


@dataclass(frozen=True)
class Oracle:
    """A proposal with its clipping level B."""

    proposal: Proposal
    level: Quantity

    @cached_property
    def _level(self) -> float:
        if self.level.sign() != 1 or not 1e-150 < float(self.level) < 1e150:
            raise NoMethod("B: the estimator is evaluated for clipping levels between 1e-150 and 1e150")
        return float(self.level)

    @cached_property
    def sampler(self) -> Sampler:
        proposal = self.proposal
        return Sampler(proposal.gradient_gap, proposal.in_doubles[0], proposal.deviation, self._level)

    @property
    def is_unclipped(self) -> bool:
        return self.proposal.is_flat and self.level.sign() == 1

    @cached_property
    def method(self) -> AbstractMethod:
        if self.proposal.is_flat:
            raise NoMethod("an affine f is evaluated for a positive B only")
        if not is_quadratic(self.proposal.potential):
            return self._arc_method()
        blocks = Blocks.of(*self.proposal.spectrum(self.proposal.reference))
        return ImportanceMethod(blocks, self._level)

    @cached_property
    def _curved_axes(self) -> tuple[int, ...]:
        parts = gradient_blocks(self.proposal.potential).items()
        axes = [int(axis) for block, places in parts if not block.is_constant for axis in np.ravel(places)]
        if len(axes) > 2:
            raise NoMethod(
                "no method reaches a potential that is not quadratic and curves in more than two coordinates"
            )
        return tuple(sorted(axes))

    def _arc_method(self) -> ArcMethod:
        potential, axes, deviation = self.proposal.potential, self._curved_axes, self.proposal.deviation
        others = {symbol: 0 for axis, symbol in enumerate(potential.symbols) if axis not in axes}
        curved = renumbered(potential, potential.expression.subs(others), axes)
        centre, tangent = (vector[list(axes)] for vector in self.proposal.in_doubles)
        base, gradient = float(curved.floats(centre)), gradient_on_rows(curved)
        if not (abs(base) + np.abs(centre * tangent).sum()) * _LEAST_SIGNAL < min(self._level, 1):
            raise NoMethod("f is too large at h for doubles: move the origin nearer to x0")

        def height(u: Floats) -> Floats:
            return np.asarray(curved.floats(centre + deviation * u.T) - base - deviation * u.T @ tangent)

        def slope(u: Floats) -> Floats:
            rows = centre + deviation * u.reshape(len(axes), -1).T
            return (deviation * (gradient(rows) - tangent)).T.reshape(u.shape)

        return ArcMethod(height, slope, self._level, len(axes))

    def means(self, points: Floats) -> Floats:
        """m at the rows, in closed form."""
        potential, (centre, slope) = self.proposal.potential, self.proposal.in_doubles
        heights = potential.floats(points) - potential.floats(centre) - (points - centre) @ slope
        return self.method.mean_at_centre - heights  # type: ignore[no-any-return]

    def rounding_of_means(self, points: Floats) -> float:
        """About the largest error of `means` at the rows.

        Terms may cancel inside f, where its size does not show them, so its error is measured.
        """
        potential, (centre, slope) = self.proposal.potential, self.proposal.in_doubles
        rows = np.vstack([centre, points])
        values = potential.floats(rows)
        precise = [float(potential([Quantity.of(Fraction(entry)) for entry in row])) for row in rows]
        sizes = np.abs(values) + np.abs(rows) @ np.abs(slope) + abs(self.method.mean_at_centre)
        return 2 * float((np.abs(values - precise) + np.spacing(sizes)).max())

    def bias_and_excess(self, point: Point, effort: Effort) -> tuple[Quantity, Quantity]:
        """D and V at one point. That is cheap, so it is always done finely."""
        if self.is_unclipped:
            return UNCLIPPED, UNCLIPPED
        local: AbstractMethod = self.method
        if isinstance(local, ContourMethod):
            spectrum = self.proposal.spectrum(self.proposal.reference, point)
            curvatures, offsets, u = spectrum[:, spectrum[0] != 0, None]
            local = ContourMethod(Blocks(curvatures, offsets, np.ones_like(u)), self._level)
        else:
            u = self.proposal.standardised(point)[list(self._curved_axes), None]
        with np.errstate(all="ignore"):
            clipping = local.clipping(u, Effort(effort.level + REFINE))
        _, log_excess, balance, error = (float(row[0]) for row in clipping)
        if log_excess == -math.inf:
            raise NoMethod("the excess at this point is too small for the quadrature to find")
        bias, excess = (arb(share, 2 * error) * ball_of(1, log_excess) for share in (balance, 1))
        return (
            Quantity.enclosed(bias, local.name, Grade.NUMERICAL),
            Quantity.enclosed(excess, local.name, Grade.NUMERICAL),
        )


def proposal_of(f: Formula, eta: Quantity, x0: Array, xp: Array) -> Proposal:
    return _remembered(Proposal(f, eta, tuple(x0), tuple(xp)), ctx.prec)  # type: ignore[return-value]


def oracle_of(f: Formula, eta: Quantity, level: Quantity, x0: Array, xp: Array) -> Oracle:
    return _remembered(Oracle(proposal_of(f, eta, x0, xp), level), ctx.prec)  # type: ignore[return-value]


@lru_cache(maxsize=64)
def _remembered(problem: Proposal | Oracle, _precision: int) -> Proposal | Oracle:
    """The first equal object, so that the clauses of one instance share its quadrature nodes."""
    return problem
