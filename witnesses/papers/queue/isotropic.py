"""Closed forms for the model with g(x) = −βp − x and Σ = σ²I, at any step, time and number of phases.

A `Law` holds its start, step and time as doubles, so each value allows for their rounding.
"""

from typing import NamedTuple

from flint import arb, ctx

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.estimates import allowance
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.gaussians import CLOSED_FORM
from lemmalab.witnesses.papers.queue.exact import exact, identity
from lemmalab.witnesses.papers.queue.one_step import normal_mean
from lemmalab.witnesses.papers.queue.piecewise import Piecewise
from lemmalab.witnesses.papers.queue.solvers.laws import Law

_BITS = 512
"""A short time cancels three powers of itself."""
_ROUNDING = 1e-13


class _Normal(NamedTuple):
    """The law of centre + shift + N(0, settled·(1 − memory²)·I), with centre = −βp."""

    shift: list[arb]
    settled: arb
    memory: arb

    @property
    def variance(self) -> arb:
        return self.settled * (1 - self.memory**2)


def _normal(law: Law) -> _Normal:
    step = arb(law.step or 0)
    settled = arb(law.model.covariance[0, 0]) / (2 - step)
    if law.start is None:
        return _Normal([arb(0)] * law.model.dimension, settled, arb(0))
    memory = arb(-law.time).exp() if law.steps is None else (1 - step) ** law.steps
    return _Normal(
        [memory * (at - centre) for at, centre in zip(law.start, _centre(law), strict=True)], settled, memory
    )


def _centre(law: Law) -> list[arb]:
    return [arb(-law.model.beta * entry) for entry in law.model.p]


def _moment(shift: list[arb], variance: arb, power: int) -> arb:
    """E|shift + N(0, variance·I)|^power."""
    square, half = sum((entry * entry for entry in shift), arb(0)), arb(len(shift)) / 2
    if not variance > square * 2.0**-200:
        return (square.union(square + 2 * half * power * variance).nonnegative_part()) ** (arb(power) / 2)
    centred = (2 * variance) ** (arb(power) / 2) * (half + power / 2).gamma() / half.gamma()
    return centred * (-square / (2 * variance)).hypgeom_1f1(-power / 2, half)


def _found(value: arb, conditioning: float = 1) -> Quantity:
    return Quantity.enclosed(value, CLOSED_FORM) * (1 + allowance(_ROUNDING * conditioning, CLOSED_FORM))


def mean(law: Law, function: Piecewise) -> Quantity:
    with ctx.workprec(_BITS // 4):
        normal = _normal(law)
        # A start that has decayed further would only make the fractions long.
        middle = (
            (centre + shift + 1).mid().fmpq() - 1
            for centre, shift in zip(_centre(law), normal.shift, strict=True)
        )
        covariance = identity(law.model.dimension) * normal.variance.mid().fmpq()
    return _found(normal_mean(function, exact(middle), covariance).ball)


def norm_moment(law: Law, point: Floats, power: int) -> Quantity:
    """E|X − point|^power."""
    with ctx.workprec(_BITS):
        normal = _normal(law)
        shift = [
            centre + by - at
            for centre, by, at in zip(_centre(law), normal.shift, point.tolist(), strict=True)
        ]
        return _found(_moment(shift, normal.variance, power), 1 + power)


def local_error_moment(law: Law, power: int) -> Quantity:
    """Of −∫₀ᵗ (X_u − x) du, by which one Euler step misses the diffusion."""
    with ctx.workprec(_BITS):
        time, normal = arb(law.time), _normal(law)
        lost = 1 - normal.memory
        shift = [
            (time - lost) * (at - centre) for at, centre in zip(law.start or (), _centre(law), strict=True)
        ]
        return _found(_moment(shift, 2 * normal.settled * (time - lost - lost**2 / 2), power), 1 + power)


def wasserstein(first: Law, second: Law) -> Quantity:
    """To an invariant law. The map that shifts and scales is optimal on the line, and between equal means."""
    with ctx.workprec(_BITS):
        one, other = _normal(first), _normal(second)
        widening = arb(0) if first.step == second.step else one.settled - other.settled
        stretch = (widening - one.settled * one.memory**2) / (one.variance.sqrt() + other.variance.sqrt())
        cost = _moment(one.shift, stretch * stretch, 1)
        if first.model.dimension > 1 and first.start is not None:
            cost = cost.union(_moment(one.shift, arb(0), 1).max(_moment(other.shift, stretch * stretch, 1)))
        return _found(cost, 1 + first.time)
