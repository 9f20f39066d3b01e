"""Levels too long or too fine to follow, from shorter and coarser ones that stand in for them.

Once a contractive scheme has settled, a level's variance falls like 1/length, and variances and
biases are smooth in the step. So a few affordable windows and steps give them at any ε.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb

from lemmalab.witnesses.evaluation.operations import ONE, ZERO
from lemmalab.witnesses.numbers.effort import REFINE, SEARCH, Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.elementary import exp
from lemmalab.witnesses.numbers.estimates import Convergence, allowance, resolution_error
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point
from lemmalab.witnesses.papers.multilevel.averages import Average, Model, Window
from lemmalab.witnesses.papers.multilevel.stability import stability
from lemmalab.witnesses.symbolic.analysis.regularity import lipschitz_constant
from lemmalab.witnesses.symbolic.analysis.structure import has_kink

IN_STEP = "extrapolation in the step"
IN_LENGTH = "extrapolation in the length of the window"
FADING = "the rate at which the start is forgotten"
_SETTLING = 40
"""Relaxation times after which no start matters."""
_FEW_CELLS = 512

Moment = Callable[[Average], Quantity]


class Pace(NamedTuple):
    """How fast a model moves: `step` is short against its fastest motion, and `rate` is its slowest."""

    step: Quantity
    rate: float

    def relaxations(self, count: float) -> Quantity:
        return Quantity.of(_power_of_two_below(2 * count / self.rate))


def _power_of_two_below(value: float) -> Fraction:
    return Fraction(2) ** math.floor(math.log2(value))


@lru_cache(maxsize=64)
def pace_of(model: Model) -> Pace | None:
    """None unless the scheme is shown to contract in mean square."""
    system = stability(model.drift, model.noise)
    try:
        # A rotation shortens the step by L/α, as it does in the hypotheses.
        steepness, calm = float(system.steepness), float(system.contracting_gap(ZERO))
        step = Quantity.of(_power_of_two_below(min(1 / (8 * steepness), calm / (4 * steepness**2))))
        return Pace(step, float(system.contracting_gap(step)) / 2)
    except (NoMethod, Undecided):
        return None


def is_fine(model: Model, average: Average, level: int = SEARCH) -> bool:
    """Whether longer steps should stand in for its own. A higher level of effort follows shorter steps."""
    if average.window.size <= _FEW_CELLS or (pace := pace_of(model)) is None:
        return False
    return float(average.window.cell) < float(pace.step) / 2 / math.pow(3, level)


def _required_pace(model: Model) -> Pace:
    if (pace := pace_of(model)) is None:
        raise NoMethod("the scheme is not shown to contract, so no shorter run can stand in for it")
    return pace


def extrapolated(
    value_at: Callable[[Quantity], Quantity], longest: Quantity, step: Quantity, effort: Effort
) -> Quantity:
    """By a polynomial through a few halvings of `longest`. Its last term gives the error."""
    nodes = [longest / 2**halvings for halvings in range(3 if effort.level >= REFINE else 2)]
    values = [value_at(node) for node in nodes]

    def through(first: int) -> Quantity:
        total = ZERO
        for node, value in zip(nodes[first:], values[first:], strict=True):
            factors = ((step - other) / (node - other) for other in nodes[first:] if other is not node)
            total += value * math.prod(factors, start=ONE)
        return total

    best = through(0)
    return best + allowance(
        resolution_error([through(1).ball.mid(), best.ball.mid()], Convergence.FAST), IN_STEP
    )


def _at_step(average: Average, cell: Quantity) -> Average:
    return replace(average, window=replace(average.window, cell=cell))


def over_any_length(variance_of: Moment, model: Model, average: Average, relaxations: int) -> Quantity:
    """A variance, from a window of at most about so many relaxation times."""
    pace, window = pace_of(model), average.window
    if pace is None:
        return variance_of(average)
    if (window.cell - pace.step).sign() == 1:
        gap = stability(model.drift, model.noise).gap(window.cell, noisy=True)
        pace = pace._replace(rate=min(pace.rate, float(gap) / 2))
    length = window.closing - window.opening
    if not pace.rate * float(length) > 2 * relaxations:
        return variance_of(average)
    kept = pace.relaxations(relaxations)
    opening = Quantity.of(Fraction(min(float(window.opening), _SETTLING / pace.rate)))
    found = variance_of(replace(average, window=Window(window.cell, opening, opening + kept)))
    # The two ends of a window change the variance of its sum by about a relaxation time's worth.
    return found * kept / length * (1 + allowance(2 / (pace.rate * float(kept)), IN_LENGTH))


def variance(
    variance_of: Moment, model: Model, average: Average, relaxations: int, effort: Effort
) -> Quantity:
    """Of a fine level. A correction's is of order γ² under constant noise, and else of order γ."""
    power = average.corrected * (2 if model.noise.is_constant else 1)
    window, natural = average.window, _required_pace(model).step
    early = Quantity.of(_power_of_two_below(float(window.closing) / 32))
    longest = min(natural, early, key=float) / 2 ** max(effort.level - REFINE, 0)

    def scaled(cell: Quantity) -> Quantity:
        return over_any_length(variance_of, model, _at_step(average, cell), relaxations) / cell**power

    # The partial cells at the window's ends are not smooth in the step, and neither is a kink.
    roughness = float(longest / natural) / 16 * min(1, float(longest / (window.closing - window.opening)))
    if average.corrected and (has_kink(model.drift) or has_kink(model.noise)):
        roughness += 0.5
    found = extrapolated(scaled, longest, window.cell, effort) * window.cell**power
    return found * (1 + allowance(roughness, IN_STEP))


def transient(transient_of: Moment, longest: Quantity, average: Average, effort: Effort) -> Quantity:
    return extrapolated(
        lambda cell: transient_of(_at_step(average, cell)), longest, average.window.cell, effort
    )


def step_bias(mean_of: Moment, model: Model, start: Point, step: Quantity, effort: Effort) -> Quantity:
    """π^γ(f) − π(f), from the means of settled correcting levels.

    If the bias is g₀γ + g₁γ², a level with cells of length h has the mean −(g₀ + 3g₁h/2)·h/2.
    """
    pace = _required_pace(model)
    opening = pace.relaxations(_SETTLING)

    def slope(cell: Quantity) -> Quantity:
        return -2 * mean_of(Average(start, Window(cell, opening, 3 * opening), 2, corrected=True)) / cell

    return step * extrapolated(slope, pace.step, 2 * step / 3, effort)


def settling_time(model: Model, average: Average) -> float:
    """After it, the scheme is a millionth of its spread away from a settled one."""
    system = stability(model.drift, model.noise)
    spread, distance = float(system.spread(average.step)), float(system.distance(average.start))
    return math.log(1e6 * (1 + distance / (spread or 1))) / float(system.contracting_gap(average.step) / 2)


def fading(model: Model, average: Average) -> Quantity:
    """What the start may add to a level's mean, as 0 with an error.

    It is a bound for one scheme. The two of a correcting level differ by a share of order γ of that.
    """
    system, window = stability(model.drift, model.noise), average.window
    rate = system.contracting_gap(window.cell) / 2
    if window.opening.sign() not in (0, 1):
        raise NoMethod("the window opens before time 0")
    reach = (system.distance(average.start) + system.spread(window.cell)) * lipschitz_constant(model.test)
    if reach.origin.junk:
        raise NoMethod("the test function is not Lipschitz")
    share = min(ONE, 1 / (rate * (window.closing - window.opening)), key=float)
    size = (reach * share * exp(rate * (window.cell - window.opening))).ball.abs_upper()
    if average.corrected:
        lag = 2 * window.cell * system.steepness * (1 + system.steepness * window.opening)
        size *= lag.ball.min(arb(2))
    return allowance(size, FADING)
