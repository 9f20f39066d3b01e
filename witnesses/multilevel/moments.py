"""The mean and variance of time averages, each by the strongest method that reaches it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from flint import arb, ctx

from lemmalab.witnesses.effort import SEARCH, Effort, NoMethod
from lemmalab.witnesses.formula import exact_value
from lemmalab.witnesses.langevin import model as additive
from lemmalab.witnesses.langevin.means import mean as additive_mean
from lemmalab.witnesses.langevin.shape import has_kink
from lemmalab.witnesses.langevin.states import Equilibrium
from lemmalab.witnesses.multilevel import gaussian_cells, modes, powers, recursion
from lemmalab.witnesses.multilevel.averages import Average, Model
from lemmalab.witnesses.multilevel.coefficients import AffineDrift, affine_drift, noise_parts
from lemmalab.witnesses.multilevel.grid import Resolution
from lemmalab.witnesses.operations import ZERO
from lemmalab.witnesses.quantity import Grade, Quantity

GEOMETRIC = "geometric sums over the modes of the drift"
POWERS = "powers of the moment matrix"
JOINT = "second moment of the whole sum, by matrix powers"
RECURSION = "backward recursion on two grids"
_POINTS = (26, 36, 48, 68, 96, 136, 192, 272, 384)
_PLANE_WORK = 4e8
"""Multiplications that the search may spend on one correcting level."""
_LARGEST_UNDIVIDED = 4
_UNDERFLOW = 1e-290


def _linear(model: Model) -> AffineDrift | None:
    return affine_drift(model.drift) if model.test.is_affine else None


def _gaussian(model: Model) -> AffineDrift | None:
    drift = affine_drift(model.drift)
    return drift if drift is not None and drift.is_centred and model.noise.is_constant else None


def _sharpened(compute: Callable[[], arb], average: Average, effort: Effort) -> arb:
    """A level's variance is a difference of sums that are larger by a power of 1/γ, so bits are added."""
    scale = average.window.cell.ball.log_base(2)
    bits = 1 << (effort.precision + 4 * int(abs(float(scale))) - 1).bit_length()
    for _ in range(3):
        with ctx.workprec(bits):
            ball = compute()
        if not ball.is_finite() or ball.rel_accuracy_bits() >= effort.precision // 2:
            break
        bits *= 2
    return ball


def _certified(average: Average, effort: Effort, *methods: tuple[str, Callable[[Average], arb]]) -> Quantity:
    """By the first method that gives a finite ball. A window known only roughly is taken at two extremes."""
    extremes = [replace(average, window=window) for window in average.window.extremes()]
    for name, compute in methods:
        first, *others = (_sharpened(lambda: compute(each), each, effort) for each in extremes)  # noqa: B023
        if first.is_finite():
            ball = first.union(others[0]) if others else first
            return Quantity.enclosed(ball, name, Grade.NUMERICAL if others else Grade.CERTIFIED)
    raise NoMethod("the moments left the range of ball arithmetic")


def _resolutions(rank: int) -> list[Resolution]:
    return [Resolution(points) for points in _POINTS[min(rank, len(_POINTS) - 2) :][:2]]


def _on_two_grids(compute: Callable[[Resolution], float], rank: int, floor: float = 0.0) -> Quantity:
    """Under a kink the variance converges only like the spacing, hence the factor on the difference."""
    coarse, fine = map(compute, _resolutions(rank))
    return Quantity.estimated(fine, 3 * abs(fine - coarse) + 1e-12 * abs(fine) + floor, RECURSION)


def _line_rank(effort: Effort) -> int:
    return 1 + 2 * effort.level


@lru_cache(maxsize=64)
def equilibrium(model: Model, step: Quantity | None, effort: Effort) -> Quantity:
    """π^γ(f), or π(f) if there is no step."""
    if model.test.is_constant:
        return model.at((ZERO,) * model.dimension)
    if (drift := _linear(model)) is not None and drift.is_centred:
        return model.at(drift.centre)
    if (drift := _gaussian(model)) is not None:
        return gaussian_cells.equilibrium(model, drift, step, effort)
    if model.dimension != 1:
        if model.noise.shape:
            raise NoMethod("beyond dimension 1, this invariant law is found for a scalar noise only")
        diffusion = additive.Model(model.drift, exact_value(model.noise.expression))
        return additive_mean(diffusion, Equilibrium(step), model.test, effort)
    floor = 1e-13 * recursion.size_of_test(model)
    if step is None:
        return _on_two_grids(
            lambda grid: recursion.diffusion_equilibrium(model, grid), _line_rank(effort), floor
        )
    floor *= max(1, 0.1 / float(step))
    return _on_two_grids(
        lambda grid: recursion.equilibrium(model, float(step), grid), _line_rank(effort), floor
    )


def transient(model: Model, average: Average, effort: Effort) -> Quantity:
    """The mean of an uncorrected average, less π^γ(f)."""
    if model.test.is_constant:
        return ZERO
    if (drift := _linear(model)) is not None:
        return _linear_transient(model, drift, average, effort)
    if model.dimension == 1:
        return _on_two_grids(
            lambda grid: recursion.transient(model, average, grid), _line_rank(effort), _UNDERFLOW
        )
    if (drift := _gaussian(model)) is None:
        raise NoMethod("no formula gives the mean of this time average")
    return gaussian_cells.transient(model, drift, average, effort)


def _linear_transient(model: Model, drift: AffineDrift, average: Average, effort: Effort) -> Quantity:
    start = drift.centred(average.start)

    def by_modes(average: Average) -> arb:
        spectrum = modes.spectrum(drift, model.test)
        return arb.nan() if spectrum is None else modes.transient(spectrum, start, average)

    def by_powers(average: Average) -> arb:
        return powers.gaussian_moments(model, drift, average, noisy=False)[0]

    return _certified(average, effort, (GEOMETRIC, by_modes), (POWERS, by_powers))


def _mean(model: Model, average: Average, effort: Effort) -> Quantity:
    if average.corrected:
        fine, coarse = (replace(average, stride=stride, corrected=False) for stride in (average.stride, 1))
        return _mean(model, fine, effort) - _mean(model, coarse, effort)
    drift = _linear(model)
    limit = equilibrium(model, average.step, effort) if drift is None else model.at(drift.centre)
    return limit + transient(model, average, effort)


def _is_certain(model: Model, average: Average) -> bool:
    return model.test.is_constant or model.is_deterministic or average.window.is_first_cell


def _variance(model: Model, average: Average, effort: Effort) -> Quantity:
    if _is_certain(model, average):
        return ZERO
    if (drift := _linear(model)) is not None and model.noise.is_affine:
        return _affine_variance(model, drift, average, effort)
    if model.dimension != 1:
        raise NoMethod("no formula gives the variance of this time average")
    return _variance_on_line(model, average, effort)


def _variance_on_line(model: Model, average: Average, effort: Effort) -> Quantity:
    work, rank = _PLANE_WORK * 8**effort.level, effort.level + (not average.corrected)
    found, finer = (
        _on_two_grids(lambda grid: recursion.variance(model, average, grid, work), rank),
        _resolutions(rank)[1],
    )
    # Two grids can stop at the same cell. And being wider than the gap between the two schemes
    # of a level, they err erratically at a kink.
    is_kinked = average.corrected and has_kink(model.test)
    return found * Quantity.estimated(1.0, 10 / finer.points if is_kinked else 5 * finer.settling, RECURSION)


def _affine_variance(model: Model, drift: AffineDrift, average: Average, effort: Effort) -> Quantity:
    noise, slopes = noise_parts(model.noise, drift.centre)

    def by_modes(average: Average) -> arb:
        spectrum = modes.spectrum(drift, model.test) if slopes is None or model.dimension == 1 else None
        if spectrum is None:
            return arb.nan()
        if slopes is None:
            return modes.additive_variance(spectrum, noise, average)
        return modes.scalar_variance(spectrum, noise, slopes, drift.centred(average.start), average)

    def by_powers(average: Average) -> arb:
        if slopes is None:
            return powers.gaussian_moments(model, drift, average, noisy=True)[1]
        return powers.joint_variance(model, drift, [average])

    return _certified(average, effort, (GEOMETRIC, by_modes), (POWERS, by_powers))


def _reached(
    moment: Callable[[Model, Average, Effort], Quantity],
    model: Model,
    averages: Sequence[Average],
    effort: Effort,
) -> list[Quantity]:
    """The moments of the first levels, as far as a formula reaches."""
    found = []
    with suppress(NoMethod):
        for average in averages:
            found.append(moment(model, average, effort))
    return found


def mean(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """Of a sum of levels. Those that no formula reaches are simulated."""
    found = _reached(_mean, model, averages, effort)
    if len(found) == len(averages):
        return sum(found, ZERO)
    from lemmalab.witnesses.multilevel import simulation

    return sum(
        found, simulation.mean_of(simulation.runs(model, tuple(averages[len(found) :]), effort), effort)
    )


def variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """Of a sum of independent levels. Past the search, one that blurs the sum is simulated if it can be."""
    found = _reached(_variance, model, averages, effort)
    allowed = sum(found, ZERO).ball.abs_upper() / 8 / 4**effort.level
    sharp = list(takewhile(lambda part: part.grade < Grade.NUMERICAL or part.ball.rad() <= allowed, found))
    if effort.level > SEARCH and len(sharp) < len(found):
        with suppress(NoMethod):
            return sum(sharp, _simulated_variance(model, averages[len(sharp) :], effort))
    return sum(found, _simulated_variance(model, averages[len(found) :], effort))


def _simulated_variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    if all(_is_certain(model, average) for average in averages):
        return ZERO
    from lemmalab.witnesses.multilevel import simulation

    return simulation.variance_of(simulation.runs(model, tuple(averages), effort), effort)


def undivided_variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    """The same without adding up the levels' variances, for checking that they do add up."""
    drift, is_small = _linear(model), model.dimension <= _LARGEST_UNDIVIDED
    if (
        drift is None
        or not (model.noise.is_affine and is_small)
        or all(_is_certain(model, a) for a in averages)
    ):
        return _simulated_variance(model, averages, effort)
    ball = _sharpened(lambda: powers.joint_variance(model, drift, averages), averages[-1], effort)
    return Quantity.enclosed(ball, JOINT)
