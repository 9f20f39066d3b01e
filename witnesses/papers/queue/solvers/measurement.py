"""Means and distances of the queue's laws, each by the strongest method that reaches it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.estimates import allowance
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.papers.queue.solvers import distances, laws
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity, Field, at_resolutions
from lemmalab.witnesses.papers.queue.solvers.laws import Law, density

_GOOD_BITS, _REFINED_BITS = 4, 7
_NEGLIGIBLE = 1e-5


def _simulation() -> ModuleType:
    """Imported late: it brings the compiler, and most instances never need it."""
    from lemmalab.witnesses.papers.queue.solvers import simulation

    return simulation


def at_highest_level(solve: Callable[[int], Quantity], effort: Effort) -> Quantity:
    """At the effort's level, or at the highest one below it whose grids fit."""
    for level in range(effort.level, 0, -1):
        with suppress(TooLarge):
            return solve(level)
    return solve(0)


def _best(
    solve: Callable[[int], Quantity],
    otherwise: Callable[[], Quantity],
    effort: Effort,
    bits: int = _GOOD_BITS,
) -> Quantity:
    """Falls back if there is no solution or a poor one, and keeps the narrower."""
    try:
        solved = at_highest_level(solve, effort)
    except TooLarge:
        return otherwise()
    if solved.ball.rel_accuracy_bits() < bits and solved.ball.rad() > _NEGLIGIBLE:
        with suppress(NoMethod):
            return min(solved, otherwise(), key=lambda value: float(value.ball.rad()))
    return solved


def mean(law: Law, function: Field, effort: Effort, cuts: Sequence[float] = ()) -> Quantity:
    """`cuts` are totals, other than −1 and 0, at which the function is not smooth."""

    def solve(level: int) -> Quantity:
        sizes = []
        if law.model.dimension >= 4 and law.start is not None and level >= REFINE:
            level -= 1  # Following such a law in time is slow, and the coarser grid usually does.

        def integral(resolution: int) -> float:
            states, weights = density(law, resolution).quadrature((-1, 0, *cuts))
            terms = function(states) * weights
            sizes.append(np.abs(terms).sum())
            return float(terms.sum())

        value = at_resolutions(integral, level, law.method, runs=2 if law.model.dimension == 1 else 3)
        return value + allowance(1e-11 * max(sizes), law.method)

    bits = _REFINED_BITS if effort.level > REFINE else _GOOD_BITS
    return _best(solve, lambda: _simulation().mean(law, function, effort), effort, bits)


def local_error_moment(law: Law, power: int, effort: Effort) -> Quantity:
    # With two phases the coarsest grids are exact to many digits already, and finer ones are slow.
    def solve(level: int) -> Quantity:
        level = level if law.model.dimension == 1 else max(level - REFINE, 0)
        return at_resolutions(
            lambda resolution: laws.local_error_moment(law, power, resolution), level, law.method
        )

    return _best(solve, lambda: _simulation().local_error_moment(law, power, effort), effort)


def _distance(
    first: Law,
    second: Law,
    between: Callable[[AbstractDensity, AbstractDensity, int], float],
    size: float,
    otherwise: Callable[[], Quantity],
    effort: Effort,
) -> Quantity:
    def solve(level: int) -> Quantity:
        return at_resolutions(
            lambda resolution: between(density(first, resolution), density(second, resolution), resolution),
            level,
            first.method if first.step is not None else second.method,
            size=size,
            runs=2 if first.model.dimension == 1 else 3,
        )

    value = (
        _best(solve, otherwise, effort) if first.model.dimension <= distances.MAX_DIMENSION else otherwise()
    )
    if effort.level < REFINE and value.sign() is None and value.ball.rad() < _NEGLIGIBLE * size:
        # A factor exp(ct) would make evidence of what is only rounding.
        raise Undecided("the distance is below the solver's error")
    return value


def wasserstein(first: Law, second: Law, effort: Effort) -> Quantity:
    """`second` is an invariant law, and `first` is of the chain if either is."""
    model = first.model
    return _distance(
        first,
        second,
        lambda one, other, resolution: distances.wasserstein(model, one, other, resolution),
        second.bulk.deviation,
        lambda: _simulation().wasserstein(first, second, effort),
        effort,
    )


def total_variation(first: Law, second: Law, weight: Field | None, effort: Effort) -> Quantity:
    """∫weight·|difference|, with the weight 1 if there is none. `second` is an invariant law."""
    model, field = first.model, weight or _one

    def bracket() -> Quantity:
        if weight is None and first.step is not None:
            coupled: Quantity = _simulation().chain_total_variation(first, second, effort)
            return coupled
        one, other = (mean(law, field, effort) for law in (first, second))
        return Quantity.between(abs(one - other), one + other, "the means of the weight")

    def between(one: AbstractDensity, other: AbstractDensity, resolution: int) -> float:
        return distances.total_variation(model, one, other, field, resolution)

    reach = second.bulk.mean + second.bulk.deviation
    return _distance(first, second, between, float(field(reach[None])[0]), bracket, effort)


def _one(points: Floats) -> Floats:
    return np.ones(points.shape[:-1])
