"""The mean and variance of time averages, each by the strongest method that reaches it."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers.effort import REFINE, SEARCH, Effort, NoMethod
from lemmalab.witnesses.numbers.methods import first_that_applies
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.papers.multilevel.averages import Average, Model
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift, affine_drift
from lemmalab.witnesses.papers.multilevel.methods import (
    closed_forms,
    extrapolation,
    gaussian_cells,
    recursion,
    simulation,
    waves,
)

_LARGEST_UNDIVIDED = 4
_SIMULATED_RELAXATIONS = 200
_SHORT_RUN = 3e4
"""Euler steps. Up to here the estimator is simulated as it is."""

_LevelMoment = Callable[[Model, Average, Effort], Quantity]


def _linear(model: Model) -> AffineDrift | None:
    return affine_drift(model.drift) if model.test.is_affine else None


def _gaussian(model: Model) -> AffineDrift | None:
    drift = affine_drift(model.drift)
    return drift if drift is not None and drift.is_centred and model.noise.is_constant else None


@lru_cache(maxsize=64)
def equilibrium(model: Model, step: Quantity | None, effort: Effort) -> Quantity:
    """π^γ(f), or π(f) if there is no step."""
    if model.test.is_constant:
        return model.at((ZERO,) * model.dimension)
    if (drift := _linear(model)) is not None and drift.is_centred:
        return model.at(drift.centre)
    if (found := waves.waves_of(model)) is not None:
        with suppress(NoMethod):
            return waves.equilibrium(found, step)
    if (drift := _gaussian(model)) is not None:
        return gaussian_cells.equilibrium(model, drift, step, effort)
    if model.dimension == 1:
        return recursion.equilibrium(model, step, effort)
    return model.settled_mean(step, effort)


def transient(model: Model, average: Average, effort: Effort) -> Quantity:
    """The mean of a level, less what it would be if its schemes started in equilibrium."""
    if model.test.is_constant:
        return ZERO
    if average.corrected:
        if (
            model.dimension > 1
            and _linear(model) is None
            and waves.waves_of(model) is None
            and _gaussian(model)
            and extrapolation.is_fine(model, average)
        ):
            return extrapolation.fading(model, average)
        fine, coarse = (replace(average, stride=stride, corrected=False) for stride in (average.stride, 1))
        return transient(model, fine, effort) - transient(model, coarse, effort)
    if (drift := _linear(model)) is not None:
        return closed_forms.transient(model, drift, average, effort)
    if (found := waves.waves_of(model)) is not None:
        with suppress(NoMethod):
            return waves.transient(found, average, effort)
    average.require_doubles()
    if model.dimension == 1:
        return recursion.transient(model, average, effort)
    if (drift := _gaussian(model)) is None:
        raise NoMethod("no formula gives the mean of this time average")
    return gaussian_cells.transient(model, drift, average, effort)


def lone_transient(model: Model, average: Average, effort: Effort) -> Quantity:
    """Of an uncorrected average that is no part of a sum, and so is worth a simulation of its own."""

    def simulated() -> Quantity:
        average.require_doubles()
        return simulation.transient(model, average, extrapolation.settling_time(model, average), effort)

    return first_that_applies(lambda: transient(model, average, effort), simulated)


def _limits(averages: Sequence[Average]) -> dict[Quantity, int]:
    """How often π^γ(f) counts in the sum of the levels, for each step γ. Most of them telescope."""
    counts = Counter(average.step for average in averages)
    counts.subtract(average.window.cell for average in averages if average.corrected)
    return {step: count for step, count in counts.items() if count}


def _sum_of_limits(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    if (drift := _linear(model)) is not None:
        return model.at(drift.centre) * sum(not average.corrected for average in averages)
    return sum((count * equilibrium(model, step, effort) for step, count in _limits(averages).items()), ZERO)


def _is_certain(model: Model, average: Average) -> bool:
    return model.test.is_constant or model.is_deterministic or average.window.is_first_cell


def _variance_by_formula(model: Model, average: Average, effort: Effort) -> Quantity:
    if _is_certain(model, average):
        return ZERO
    if (drift := _linear(model)) is not None and model.noise.is_affine:
        return closed_forms.variance(model, drift, average, effort)
    if (found := waves.waves_of(model)) is not None:
        with suppress(NoMethod):
            return waves.variance(found, average, effort)
    if model.dimension != 1:
        raise NoMethod("no formula gives the variance of this time average")
    average.require_doubles()
    return recursion.variance(model, average, effort)


def _effort_on(model: Model, average: Average, averages: Sequence[Average], effort: Effort) -> Effort:
    """The fine corrections are many, and a small part of a sum, so they get less."""
    if effort.level == SEARCH or _linear(model) is not None or waves.waves_of(model) is not None:
        return effort
    is_minor = average is not averages[0] and extrapolation.is_fine(model, average)
    return replace(effort, level=max(effort.level - REFINE, SEARCH)) if is_minor else effort


def _reached(
    moment: _LevelMoment, model: Model, averages: Sequence[Average], effort: Effort
) -> list[Quantity]:
    """The moments of the first levels, as far as a formula reaches."""
    found = []
    with suppress(NoMethod):
        for average in averages:
            found.append(moment(model, average, _effort_on(model, average, averages, effort)))
    return found


def mean(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """Of a sum of levels. Those that no formula reaches are simulated."""
    found = _reached(transient, model, averages, effort)
    total = sum(found, _sum_of_limits(model, averages[: len(found)], effort))
    return total + simulation.mean(model, averages[len(found) :], effort) if averages[len(found) :] else total


def bias(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """The mean less π(f). At a small ε, simulating each of the two would drown their difference."""
    limits = _limits(averages)
    has_formula = model.dimension <= 1 or _linear(model) or waves.waves_of(model) or _gaussian(model)

    def by_difference() -> Quantity:
        return mean(model, averages, effort) - equilibrium(model, None, effort)

    def by_extrapolation() -> Quantity:
        averages[-1].require_doubles()
        (finest,), start = limits, averages[0].start
        left = [extrapolation.fading(model, average) for average in averages]
        lasting = extrapolation.step_bias(
            lambda each: simulation.mean(model, [each], effort), model, start, finest, effort
        )
        return sum(left, lasting)

    if has_formula or list(limits.values()) != [1] or simulation.steps_of(averages) <= _SHORT_RUN:
        return by_difference()
    return first_that_applies(by_extrapolation, by_difference)


def variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """Of a sum of independent levels. Past the search, one that blurs the sum is simulated if it can be."""
    found = _reached(_variance_by_formula, model, averages, effort)
    total = sum(found, _simulated_variance(model, averages[len(found) :], effort))
    allowed = total.ball.abs_upper() / 8 / 4**effort.level
    sharp = list(takewhile(lambda part: part.grade < Grade.NUMERICAL or part.ball.rad() <= allowed, found))
    if effort.level > SEARCH and len(sharp) < len(found):
        with suppress(NoMethod):
            simulated = sum(sharp, _simulated_variance(model, averages[len(sharp) :], effort))
            return min(total, simulated, key=lambda each: each.ball.rad())
    return total


def _simulated_variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    uncertain = [average for average in averages if not _is_certain(model, average)]

    def of_level(average: Average) -> Quantity:
        average.require_doubles()
        own = _effort_on(model, average, averages, effort)
        relaxations = _SIMULATED_RELAXATIONS // (1 if own is effort else 4)

        def simulated(each: Average) -> Quantity:
            return simulation.variance(model, [each], own)

        if extrapolation.is_fine(model, average, own.level):
            return extrapolation.variance(simulated, model, average, relaxations, own)
        return extrapolation.over_any_length(simulated, model, average, relaxations)

    if uncertain and simulation.steps_of(averages) <= _SHORT_RUN / 10:
        return simulation.variance(model, averages, effort)
    return sum(map(of_level, uncertain), ZERO)


def undivided_variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """The same without adding up the levels' variances, for checking that they do add up."""
    if all(_is_certain(model, average) for average in averages):
        return ZERO
    drift = _linear(model)
    if drift is not None and model.noise.is_affine and model.dimension <= _LARGEST_UNDIVIDED:
        return closed_forms.joint_variance(model, drift, averages, effort)
    return simulation.variance(model, averages, effort)
