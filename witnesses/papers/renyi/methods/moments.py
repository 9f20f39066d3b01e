"""Integrals under the clipped law q̂ and the ideal law π, free of cancellation.

π ∝ q·exp(m) has a known density and q̂ ∝ π·exp(−D). Each integrand here vanishes where D does, so
relative accuracy in D gives relative accuracy in the result, at any size.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import SEARCH, Effort
from lemmalab.witnesses.numbers.quantity import Quantity, monotone
from lemmalab.witnesses.numerics.wide import Wide, expm1, power_gap
from lemmalab.witnesses.papers.renyi.methods.clipping import (
    AbstractMethod,
    Leading,
    Local,
    Observable,
    tolerance,
)

_NEGLIGIBLE_MASS = 1e-8


def _ideal_mean(method: AbstractMethod, observable: Observable, effort: Effort) -> Quantity:
    weighted = observable._replace(function=lambda at: observable.function(at).times_exp(at.mean))
    return method.average(weighted, effort) * elementary.exp(-method.log_normalizer())


@lru_cache(maxsize=16)
def _lost_mass(method: AbstractMethod, effort: Effort) -> Quantity:
    """M = E_π exp(−D) − 1."""
    return _ideal_mean(
        method, Observable(lambda at: expm1(at.bias.times(-1)), Leading(1, True, 1), 1), effort
    )


@lru_cache(maxsize=16)
def clipped_normalizer(method: AbstractMethod, effort: Effort) -> Quantity:
    """Z = E_q exp(m_B)."""

    def above_tangent(at: Local) -> Wide:
        # The velocity along the arc is symmetric, so E_q m_B = 0.
        return Wide.of(np.expm1(at.clipped_mean) - at.clipped_mean)

    return 1 + method.average(Observable(above_tangent), effort)


def normalizer_through_ideal(method: AbstractMethod, effort: Effort) -> Quantity:
    """Z where π exists. If the two laws are close, only the small M needs a quadrature."""
    if float(method.log_normalizer()) >= min(method.level / 8, 0.1):
        return clipped_normalizer(method, effort)
    lost = _lost_mass(method, replace(effort, level=SEARCH))
    if lost.ball.rad() > _NEGLIGIBLE_MASS:
        lost = _lost_mass(method, effort)
    return (1 + lost) * elementary.exp(method.log_normalizer())


@lru_cache(maxsize=16)
def power_excess(method: AbstractMethod, alpha: Quantity, effort: Effort) -> Quantity:
    """∫(dq̂/dπ)ᵅ dπ − 1, which must be finite. The other direction, of order ℓ, has α = 1 − ℓ."""
    power = float(alpha)
    lost = _lost_mass(method, replace(effort, level=SEARCH))
    if not abs(lost.ball) * max(abs(power), 1) < 0.5:
        direct = Observable(lambda at: Wide(np.ones_like(at.mean), -power * at.bias.floats), growth=1 - power)
        log_mass = elementary.log(clipped_normalizer(method, effort)) - method.log_normalizer()
        return _ideal_mean(method, direct, effort) * elementary.exp(-alpha * log_mass) - 1
    gaps = Observable(lambda at: power_gap(at.bias.times(-1), power), Leading(2, True, 1), 1 - power)
    gap = _ideal_mean(method, gaps, effort)
    excess = _normalized(gap, lost, alpha)
    if excess.ball.rad() - gap.ball.rad() > tolerance(effort) / 4 * abs(excess.ball.mid()):
        return _normalized(gap, _lost_mass(method, effort), alpha)
    return excess


def _normalized(gap: Quantity, lost: Quantity, alpha: Quantity) -> Quantity:
    """(gap − φ)/(1 + M)ᵅ, where φ = (1 + M)ᵅ − 1 − αM is taken by Taylor's formula when M is tiny."""
    power, mass = alpha.ball, lost.ball
    if abs(mass * power) < 1e-9:
        own_gap = power * (power - 1) / 2 * mass * mass * (1 + mass.union(arb(0))) ** (power - 2)
    else:
        own_gap = monotone(lambda end: (1 + end) ** power - 1 - power * end, mass)
        own_gap = own_gap.union(arb(0)) if mass.contains(0) else own_gap
    ball = (gap.ball - own_gap) / monotone(lambda end: (1 + end) ** power, mass)
    return Quantity.enclosed(ball, "normalization free of cancellation").using(gap.origin)


@lru_cache(maxsize=16)
def growth(method: AbstractMethod, rate: float, effort: Effort, *, of_bias: bool, weighted: bool) -> Quantity:
    """E_q[exp(rate·S) − 1], where S is |D| or V, with or without the weight exp(m_B)."""

    def integrand(at: Local) -> Wide:
        size = Wide(np.abs(at.bias.mantissa), at.bias.exponent) if of_bias else at.excess
        return expm1(size.times(rate)).times_exp(at.clipped_mean if weighted else 0)

    return method.average(Observable(integrand, Leading(1, False, int(weighted))), effort)
