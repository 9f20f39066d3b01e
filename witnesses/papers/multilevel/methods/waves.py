"""Closed forms for a sum of cosines, one to a coordinate, along independent Ornstein–Uhlenbeck schemes.

Unlike a linear function it sees the bias of the step, which grows like √d, and it costs the same at any ε.
Means are power series in the contraction, and variances follow from Mehler's formula.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import sympy
from flint import acb, arb, ctx

from lemmalab.witnesses.numbers.effort import SEARCH, Effort, NoMethod
from lemmalab.witnesses.numbers.elementary import maximum
from lemmalab.witnesses.numbers.estimates import allowance
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.multilevel.averages import Average, Model
from lemmalab.witnesses.symbolic.formula import exact_value

WAVES = "closed forms for cosines of Gaussian schemes"
_TERMS, _STEEPEST = 24, 2
"""So many terms serve where the phase varies by no more than this over the law, and from the start."""
_NEGLIGIBLE = 1e-20
_ROUGHEST = 0.05
"""The relative error up to which a window counts as settled. A search takes any, as the bias may suffice."""


class Waves(NamedTuple):
    """dX = −rate·X dt + noise·dW in each coordinate, and f = Σ height·cos(frequency·xᵢ)."""

    dimension: int
    rate: Quantity
    noise: Quantity
    height: Quantity
    frequency: Quantity

    def contraction(self, step: arb) -> arb:
        factor = 1 - self.rate.ball * step
        if not (self.rate.ball > 0 and factor > 0):
            raise NoMethod("the closed form is for steps shorter than the relaxation time")
        return factor

    def spread(self, step: arb) -> arb:
        """The variance of the phase under the scheme's invariant law."""
        return (self.frequency.ball * self.noise.ball) ** 2 / (self.rate.ball * (1 + self.contraction(step)))


@lru_cache(maxsize=64)
def waves_of(model: Model) -> Waves | None:
    symbols, test = model.drift.symbols, model.test.expression
    if model.noise.shape or not model.noise.is_constant or not symbols or not test.has(sympy.cos):
        return None
    height, wave = test.as_independent(*symbols[1:], as_Add=True)[0].as_coeff_Mul()
    if not isinstance(wave, sympy.cos):
        return None
    rate, frequency = -model.drift.entries[0] / symbols[0], wave.args[0] / symbols[0]
    if not (rate.is_number and frequency.is_number) or list(model.drift.entries) != [
        -rate * x for x in symbols
    ]:
        return None
    if test != sympy.Add(*(height * sympy.cos(frequency * x) for x in symbols)):
        return None
    return Waves(len(symbols), *map(exact_value, (rate, model.noise.expression, height, frequency)))


def equilibrium(waves: Waves, step: Quantity | None) -> Quantity:
    spread = waves.spread(arb(0) if step is None else step.ball)
    return Quantity.enclosed(waves.dimension * waves.height.ball * (-spread / 2).exp(), WAVES)


def bias_bound(waves: Waves, step: Quantity) -> Quantity:
    """At least |π(f) − π^γ(f)|/[f]₁ at this step, and convex in it. It is attained as the step shrinks."""
    settled, widened = waves.spread(arb(0)), waves.spread(step.ball)
    gap = (-settled / 2).exp() * (widened - settled) / 2
    return Quantity.enclosed(arb(waves.dimension).sqrt() * gap / abs(waves.frequency.ball), WAVES)


def transient(waves: Waves, average: Average, effort: Effort) -> Quantity:
    """The mean of an uncorrected average, less π^γ(f)."""
    with ctx.workprec(_precision(average, effort)):
        cells, spread = average.window.cells(), waves.spread(average.step.ball)
        ratio = waves.contraction(average.step.ball) ** average.stride
        left, across, total, last = ratio**cells.first, ratio**cells.span, arb(0), arb(0)
        for start, times in Counter(average.start).items():
            phase = waves.frequency.ball * start.ball * left
            _require(cells.head > -1e-9 and abs(phase) < _STEEPEST and spread < _STEEPEST**2)
            # The Taylor series of exp(i·phase·u + spread·(left·u)²/2) in the further contraction u.
            before, term, power, end = acb(0), acb(1), arb(1), arb(1)
            for order in range(1, 2 * _TERMS + 1):
                before, term = term, (acb(0, phase) * term + spread * left**2 * before) / order
                power, end = power * ratio, end * across
                total += times * term.real * ((1 - end) / (1 - power) + cells.tail * end - cells.head)
                if abs(term) + abs(before) < _NEGLIGIBLE * left**2:
                    break
            last += times * (abs(term) + abs(before))
        scale = waves.height.ball * (-spread / 2).exp()
        return Quantity.enclosed(scale * total / cells.length, WAVES) + allowance(abs(scale) * last, WAVES)


def variance(waves: Waves, average: Average, effort: Effort) -> Quantity:
    """As if the schemes had settled and the window held whole cells. What that leaves out is its error."""
    with ctx.workprec(_precision(average, effort)):
        cells, cell, step = average.window.cells(), average.window.cell.ball, average.step.ball
        fine, spread = waves.contraction(step) ** average.stride, waves.spread(step)
        distance = max(abs(float(waves.frequency * start)) for start in set(average.start))
        _require(0 < spread < _STEEPEST**2 and cells.span > 0 and cells.head > -1e-9)
        unsettled = fine**cells.first * (1 + distance / spread.sqrt()) ** 2 / ((1 - fine) * cells.span)
        roughness = 2 * unsettled + 2 / arb(cells.span)
        _require(effort.level == SEARCH or roughness < _ROUGHEST / 10**effort.level)
        lags = _lags(fine, cells.span)
        total = _covariance(spread, spread, spread, lags, lags)
        if average.corrected:
            _require(average.stride == 2)
            coarse, wider = waves.contraction(cell), waves.spread(cell)
            shared = (waves.frequency.ball * waves.noise.ball) ** 2 * step * (1 + waves.contraction(step))
            longer = _lags(coarse, cells.span)
            total += _covariance(wider, wider, wider, longer, longer)
            total -= 2 * _covariance(spread, wider, shared / (1 - fine * coarse), lags, longer)
        found = Quantity.enclosed(waves.dimension * waves.height.ball**2 * total / cells.span**2, WAVES)
        return found * maximum(1 + allowance(roughness, WAVES), 0)


def _covariance(first: arb, second: arb, shared: arb, first_lags: list[arb], second_lags: list[arb]) -> arb:
    """Of the sums of cos over a window, for two settled phases with these variances."""
    total, weight = arb(0), arb(1)
    for order, one, other in zip(range(2, _TERMS + 1, 2), first_lags, second_lags, strict=True):
        weight *= shared**2 / (order * (order - 1))
        total += weight * (one + other)
    return total * (-(first + second) / 2).exp()


def _lags(ratio: arb, count: int) -> list[arb]:
    """For each even order, half the sum of ratio^(order·|j − k|) over the pairs of so many cells."""
    square, last = ratio**2, ratio ** (2 * count)
    sums, power, end = [], arb(1), arb(1)
    for _ in range(_TERMS // 2):
        power, end = power * square, end * last
        gap = 1 - power
        sums.append(arb(count) / 2 + power * (count - (1 - end) / gap) / gap)
    return sums


def _precision(average: Average, effort: Effort) -> int:
    """A correcting level is a difference of sums that are larger by a power of 1/γ."""
    return effort.precision + 6 * int(abs(float(average.window.cell.ball.log_base(2))))


def _require(condition: bool) -> None:
    if not condition:
        raise NoMethod("the closed form is for slow waves, and for long windows that open after the start")
