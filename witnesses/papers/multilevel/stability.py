"""Constants for (H₁)–(H₄) that hold at every step up to η₀ and at every time, by contraction.

Two schemes on one path come closer in mean square by the factor 1 − γ·gap(γ) at each step. The gap
is the least of functions that fall linearly with γ, so it is concave and decreasing. That is why
each bound here is checked at γ → 0 and γ = η₀ only.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np
import sympy
from flint import arb, arb_poly, fmpq_poly

from lemmalab.witnesses.evaluation.operations import ONE, ZERO, norm
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.elementary import exp, pi, rpow, sqrt
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point
from lemmalab.witnesses.papers.langevin.states import square_distance
from lemmalab.witnesses.papers.multilevel.averages import Model
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift, affine_drift, noise_parts
from lemmalab.witnesses.papers.multilevel.methods import waves
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.analysis.algebraic import gram, largest, least, operator_norm, top_eigenvalue
from lemmalab.witnesses.symbolic.analysis.ranges import value_range
from lemmalab.witnesses.symbolic.analysis.structure import approximate_zero
from lemmalab.witnesses.symbolic.analysis.suprema import OPERATOR_NORM, supremum
from lemmalab.witnesses.symbolic.formula import Array, Formula, exact_value


class Cone(NamedTuple):
    """The function x ↦ slope·|x − apex| + height, which is what c₁ is in practice."""

    slope: Quantity
    apex: Point
    height: Quantity


@lru_cache(maxsize=64)
def cone_of(function: Formula) -> Cone:
    height, moving = function.expression.as_independent(*function.symbols, as_Add=True)
    factor, root = moving.as_independent(*function.symbols, as_Add=False)
    if root.func is sympy.Abs or (root.is_Pow and root.exp == sympy.S.Half):
        square = Formula(root.args[0] ** 2 if root.func is sympy.Abs else root.base, function.dimension)
        if (parts := square.derivative.affine_parts()) is not None and _is_scalar(parts[0]):
            curvature = parts[0][0, 0]
            apex = tuple(-pull / curvature for pull in parts[1])
            if curvature.sign() == 1 and square(apex).sign() == 0:
                return Cone(exact_value(factor) * sqrt(curvature / 2), apex, exact_value(height))
    raise NoMethod("c₁ is certified only in the form k·|x − p| + s")


def _is_scalar(matrix: Array) -> bool:
    return all((entry - matrix[0, 0] * int(i == j)).sign() == 0 for (i, j), entry in np.ndenumerate(matrix))


def _larger_root(square: Quantity, linear: Quantity, constant: Quantity) -> Quantity:
    """A value from which on square·c² ≥ linear·c + constant."""
    return (linear + sqrt(largest([linear**2 + 4 * square * constant, ZERO]))) / (2 * square)


@dataclass(frozen=True, eq=False)
class Stability:
    """What the formulas of b and σ certify. Matrices of noise are measured in the Frobenius norm."""

    drift: Formula
    noise: Formula

    @cached_property
    def affine(self) -> AffineDrift | None:
        return affine_drift(self.drift)

    @cached_property
    def is_affine(self) -> bool:
        return self.affine is not None and self.noise.is_affine

    @cached_property
    def steepness(self) -> Quantity:
        if self.affine is None:
            return regularity.lipschitz_bound(self.drift)
        return operator_norm(self.affine.matrix)

    @cached_property
    def _copies(self) -> Quantity:
        """The norm of the identity that a scalar noise multiplies."""
        return ONE if self.noise.shape else sqrt(Quantity.of(self.noise.dimension))

    @cached_property
    def noise_slope(self) -> Quantity:
        if self.noise.is_constant:
            return ZERO
        entries = Formula(list(self.noise.entries.flat), self.noise.dimension)
        bound = supremum(entries.derivative, OPERATOR_NORM).upper
        if bound is None or not is_lipschitz_matrix(self.noise):
            raise NoMethod("no Lipschitz constant could be certified from the formula of the noise")
        return bound * self._copies

    @cached_property
    def noise_ceiling(self) -> Quantity | None:
        spans = [value_range(entry) for entry in self.noise.entries.flat if entry != 0]
        sizes = [largest([-low, high]) for low, high, _ in spans if low is not None and high is not None]
        return norm(np.array(sizes, object)) * self._copies if len(sizes) == len(spans) else None

    @cached_property
    def _anchor(self) -> tuple[Point, Quantity]:
        """A point, and a bound on its distance from the zero of the drift."""
        if self.affine is not None:
            return self.affine.centre, ZERO
        point = (ZERO,) * self.drift.dimension
        if norm(self.drift(point)).sign() != 0:
            found = approximate_zero(self.drift)
            point = tuple(Quantity.of(Fraction(each).limit_denominator(10**6)) for each in found)
        return point, 2 * norm(self.drift(point)) / self.contracting_gap(ZERO, noisy=False)

    def distance(self, point: Point) -> Quantity:
        """At least the distance to the zero of the drift."""
        anchor, slack = self._anchor
        return sqrt(square_distance(point, anchor)) + slack

    @cached_property
    def central_noise(self) -> Quantity:
        anchor, slack = self._anchor
        return norm(self.noise(anchor)) * self._copies + self.noise_slope * slack

    def gap(self, step: Quantity, *, noisy: bool) -> Quantity:
        return _gap(self, step, noisy and not self.noise.is_constant)

    def contracting_gap(self, step: Quantity, *, noisy: bool = True) -> Quantity:
        gap = self.gap(step, noisy=noisy)
        if gap.sign() != 1:
            raise NoMethod("the scheme is not shown to contract at every step up to η₀")
        return gap

    def spread(self, step: Quantity, offset: Quantity = ZERO) -> Quantity:
        """A level that ‖Xₙ − x°‖₂ does not cross upwards, from a start at distance `offset` from x°."""
        bounds, level, slope = [], self.central_noise, self.noise_slope
        if self.noise_ceiling is not None:
            bounds.append(self.noise_ceiling / sqrt(self.contracting_gap(step, noisy=False)))
        if not self.noise.is_constant and (not bounds or self.gap(step, noisy=True).sign() == 1):
            gap = self.contracting_gap(step)
            bounds.append(_larger_root(gap, 2 * level * slope, level**2))
            if self.is_affine:
                bounds.append(sqrt(level * (level + 2 * slope * offset) / gap))
        return least(bounds)

    def wander(self, step: Quantity, start: Point, point: Point) -> Quantity:
        """At least ‖X_t − point‖₂, between the grid times too."""
        offset, apart = self.distance(start), self.distance(point)
        bound = largest([offset, self.spread(step, offset)]) + apart
        if self.affine is None or not self.is_affine:
            return bound
        mean = offset + apart
        if _is_scalar(self.affine.matrix) and (1 + step * self.affine.matrix[0, 0]).sign() != -1:
            # The mean runs straight from the start to x°.
            mean = largest([apart, sqrt(square_distance(start, point))])
        variance = (self.central_noise + self.noise_slope * offset) ** 2 / self.contracting_gap(step)
        return least([bound, sqrt(mean**2 + variance)])

    def confluence(self, step: Quantity, offset: Quantity, order: Quantity) -> Quantity:
        """A c₂ for (H₂), from a start at distance `offset` from x°."""
        gap, steep, slope = self.contracting_gap(step), self.steepness, self.noise_slope
        if offset.sign() == 0 and (settled := self._settled_confluence(step, order)) is not None:
            return settled
        moment = largest([offset, self.spread(step / 2, offset)])
        noise = self.central_noise + slope * moment
        noise = noise if self.noise_ceiling is None else least([noise, self.noise_ceiling])
        # γ·jump is at least the mean square of half a step of the finer scheme.
        jump, bounds = step * (steep * moment) ** 2 / 4 + noise**2 / 2, []
        rough = (order - 1).sign() in (-1, 0)
        if rough:
            pull = steep + slope**2
            ends = [(self.contracting_gap(ZERO), ZERO), (gap, step)]
            roots = [_larger_root(each, pull, slope**2 / 2 - end * steep**2 / 4) for each, end in ends]
            bounds.append(largest([*roots, step * steep / 2]) * sqrt(jump) * rpow(step, (1 - order) / 2))
        bend = self._bend()
        if bend is not None and (rough or (self.noise.is_constant and (order - 2).sign() in (-1, 0))):
            # The extra half step is a martingale difference but for a part of order γ².
            drag = steep * ((steep + slope**2) * moment + slope * noise) + bend
            shock = (step * steep**2 / 4 + slope**2 / 2) * jump * rpow(step, 1 - order)
            bounds.append(_larger_root(gap, drag * rpow(step, 1 - order / 2) / 2, shock))
        if not bounds:
            raise NoMethod("an order above 1 is certified only for a smooth drift and constant noise")
        return least(bounds)

    def _settled_confluence(self, step: Quantity, order: Quantity) -> Quantity | None:
        """The least c₂ from the start x°, for a rational affine model in dimension 1.

        From there the mean square gap rises to its limit, which is a rational function of γ.
        """
        power = 2 if self.noise.is_constant and (order - 1).sign() == 1 else 1
        if self.affine is None or not self.is_affine or self.drift.dimension > 1:
            return None
        rate, slope = -self.affine.matrix[0, 0], self.noise_slope
        if not (rate.is_exact and slope.is_exact and step.is_exact) or (order - power).sign() not in (-1, 0):
            return None
        gamma, calm = fmpq_poly([0, 1]), self.contracting_gap(ZERO).rational
        half = 1 - gamma * rate.rational / 2
        coarse, fine = (calm - gamma * rate.rational**2 / halving for halving in (1, 2))
        both = (1 - half**2 * (2 * half - 1)) // gamma - half * slope.rational**2
        above, below = (
            ((coarse + fine) * both - (1 + half) * coarse * fine) // gamma**power,
            coarse * fine * both,
        )
        turns = [
            root.real for root, _ in (above.derivative() * below - above * below.derivative()).complex_roots()
        ]
        places = [arb(0), step.ball, *(turn for turn in turns if not (turn < 0 or turn > step.ball))]
        peak = reduce(arb.max, (arb_poly(above)(place) / arb_poly(below)(place) for place in places))
        return self.central_noise * sqrt(
            Quantity.enclosed(peak, "stationary moments") * rpow(step, power - order)
        )

    def _bend(self) -> Quantity | None:
        """At least σ²|Δb|/2, where the second-order argument applies."""
        if self.is_affine:
            return ZERO
        isotropic = self.noise.is_constant and self.noise.entries.size == 1
        if not (isotropic and regularity.is_c2_bounded(self.drift)):
            return None
        return exact_value(self.noise.expression) ** 2 * sqrt(regularity.laplacian_square(self.drift)) / 2

    def bias(self, step: Quantity, order: Quantity) -> Quantity:
        """A c with W₁(π, π^γ) ≤ c·γ^order."""
        normal = self.affine is not None and self.noise.is_constant and self.drift.dimension == 1
        if normal and (order - 1).sign() in (-1, 0):
            # The gap between the two deviations is convex in γ.
            return sqrt(2 / pi()) * (self.spread(step) - self.spread(ZERO)) / rpow(step, order)
        # W₂ between the laws at γ and γ/2, summed over the halvings.
        half = largest([order, ONE / 2])
        return self.confluence(step, ZERO, 2 * half) * rpow(step, half - order) / (1 - rpow(ONE / 2, half))


@lru_cache(maxsize=64)
def stability(drift: Formula, noise: Formula) -> Stability:
    return Stability(drift, noise)


@lru_cache(maxsize=256)
def _gap(system: Stability, step: Quantity, noisy: bool) -> Quantity:
    if system.affine is not None and (system.is_affine or not noisy):
        matrix = system.affine.matrix
        form = matrix + matrix.T + gram(matrix.T) * step
        if noisy and (slopes := noise_parts(system.noise, system.affine.centre)[1]) is not None:
            stacked = slopes.reshape(-1, len(matrix))
            form = form + gram(stacked.T)
        return -top_eigenvalue(form)
    if noisy:
        return system.gap(step, noisy=False) - system.noise_slope**2
    if step.sign() == 0:
        return 2 * regularity.contraction_rate(system.drift)
    return (1 - regularity.step_factor(system.drift, step) ** 2) / step


def is_lipschitz_matrix(noise: Formula) -> bool:
    entries = (Formula(entry, noise.dimension) for entry in set(noise.entries.flat))
    return noise.is_affine or all(regularity.is_lipschitz(entry) for entry in entries)


def is_linear(model: Model) -> bool:
    """Whether E f(Xₙ) follows the drift alone, so that every π^γ gives f the value f(x°)."""
    return model.test.is_affine and model.drift.is_affine


def forgets_at(model: Model, rate: Quantity, step: Quantity) -> bool:
    """Whether the scheme is shown to forget its start at this rate, which is half of (H₁).

    The gap is concave in γ and (1 − exp(−2αγ))/γ is convex, so the two ends decide.
    """
    system, noisy = stability(model.drift, model.noise), not is_linear(model)
    first, last = (system.gap(end, noisy=noisy) for end in (ZERO, step))
    margins = (first - 2 * rate, exp(-2 * rate * step) - 1 + step * last)
    return last.sign() == 1 and all(margin.sign() in (0, 1) for margin in margins)


def least_height(model: Model, apex: Point, step: Quantity) -> Quantity:
    """An s such that c₁ = |x − apex| + s serves in (H₁), which is the other half."""
    system = stability(model.drift, model.noise)
    return system.distance(apex) + (ZERO if is_linear(model) else system.spread(step))


def least_c2(model: Model, start: Point, step: Quantity, order: Quantity) -> Quantity:
    system = stability(model.drift, model.noise)
    return system.confluence(step, system.distance(start), order)


def least_c3(model: Model, step: Quantity, order: Quantity) -> Quantity:
    system = stability(model.drift, model.noise)
    if model.test.is_constant or (is_linear(model) and system.gap(step, noisy=False).sign() == 1):
        return ZERO
    found = waves.waves_of(model)
    if found is not None and (order - 1).sign() in (-1, 0) and (1 - found.rate * step).sign() == 1:
        return waves.bias_bound(found, step) / rpow(step, order)
    return system.bias(step, order)


def least_c4(model: Model, start: Point, step: Quantity, cone: Cone) -> Quantity:
    system = stability(model.drift, model.noise)
    reach = abs(cone.slope) * system.wander(step, start, cone.apex) + abs(cone.height)
    return system.wander(step, start, start) + reach
