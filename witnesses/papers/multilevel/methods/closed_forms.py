"""Moments of a linear test function on an affine model, by the quickest closed form that applies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from flint import arb, ctx

from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import from_resolutions
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.papers.multilevel.averages import Average, Model
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift, noise_parts
from lemmalab.witnesses.papers.multilevel.methods import modes, powers
from lemmalab.witnesses.papers.multilevel.methods.modes import Spectrum
from lemmalab.witnesses.papers.multilevel.methods.projection import projected_spectrum

GEOMETRIC = "geometric sums over the modes of the drift"
PROJECTED = "geometric sums over the modes in a Krylov subspace, at two orders"
POWERS = "powers of the moment matrix"
JOINT = "second moment of the whole sum, by matrix powers"
_LARGEST_POWERED = 16
_HIGHEST_LEVEL = 6

_OverModes = Callable[[Spectrum, Average], arb]
_Moment = Callable[[Average], arb]


def transient(model: Model, drift: AffineDrift, average: Average, effort: Effort) -> Quantity:
    """The mean of an uncorrected average, less f at the zero of the drift."""
    start = drift.centred(average.start)
    return _moment(
        lambda spectrum, each: modes.transient(spectrum, start, each),
        lambda each: powers.gaussian_moments(model, drift, each, noisy=False)[0],
        model,
        drift,
        average,
        effort,
    )


def variance(model: Model, drift: AffineDrift, average: Average, effort: Effort) -> Quantity:
    noise, slopes = noise_parts(model.noise, drift.centre)

    def over_modes(spectrum: Spectrum, each: Average) -> arb:
        if slopes is None:
            return modes.additive_variance(spectrum, noise, each)
        return modes.scalar_variance(spectrum, noise, slopes, drift.centred(each.start), each)

    def by_powers(each: Average) -> arb:
        if slopes is None:
            return powers.gaussian_moments(model, drift, each, noisy=True)[1]
        return powers.joint_variance(model, drift, [each])

    has_modes = slopes is None or model.dimension == 1
    return _moment(over_modes if has_modes else None, by_powers, model, drift, average, effort)


def joint_variance(model: Model, drift: AffineDrift, averages: Sequence[Average], effort: Effort) -> Quantity:
    """Of a sum of levels, without adding up their variances."""
    ball = _sharpened(lambda _: powers.joint_variance(model, drift, averages), averages[-1], effort)
    return Quantity.enclosed(ball, JOINT)


def _moment(
    over_modes: _OverModes | None,
    by_powers: _Moment,
    model: Model,
    drift: AffineDrift,
    average: Average,
    effort: Effort,
) -> Quantity:
    if over_modes is not None and drift.is_centred:

        def exactly(each: Average) -> arb:
            spectrum = modes.spectrum(drift, model.test)
            return arb.nan() if spectrum is None else over_modes(spectrum, each)

        if (found := _enclosed(exactly, GEOMETRIC, average, effort)) is not None:
            return found
        if model.dimension > _LARGEST_POWERED:
            return _projected(over_modes, model, drift, average, effort)
    if (found := _enclosed(by_powers, POWERS, average, effort)) is None:
        raise NoMethod("the moments left the range of ball arithmetic")
    return found


def _projected(
    over_modes: _OverModes, model: Model, drift: AffineDrift, average: Average, effort: Effort
) -> Quantity:
    level = min(effort.level, _HIGHEST_LEVEL)
    spectra = (projected_spectrum(drift, model.test, order) for order in (5 + 5 * level, 8 + 8 * level))
    rough, fine = (_enclosed(partial(over_modes, each), PROJECTED, average, Effort(0)) for each in spectra)
    if rough is None or fine is None:
        raise NoMethod("the moments left the range of ball arithmetic")
    return from_resolutions([rough.ball, fine.ball], PROJECTED, 1e-10 * abs(fine.ball))


def _enclosed(moment: _Moment, name: str, average: Average, effort: Effort) -> Quantity | None:
    """None if the ball is not finite. A window that is known only roughly is taken at its two extremes."""
    first, *others = (
        _sharpened(moment, replace(average, window=window), effort) for window in average.window.extremes()
    )
    if not first.is_finite():
        return None
    if others:
        return Quantity.enclosed(first.union(others[0]), name, Grade.NUMERICAL)
    return Quantity.enclosed(first, name)


def _sharpened(moment: _Moment, average: Average, effort: Effort) -> arb:
    """A level's variance is a difference of sums that are larger by a power of 1/γ, so bits are added."""
    sizes = average.window.cell.ball, 1 + average.window.closing.ball.abs_upper()
    scale, length = (abs(float(size.log_base(2))) for size in sizes)
    bits = 1 << (effort.precision + int(4 * scale + length) - 1).bit_length()
    for _ in range(3):
        with ctx.workprec(bits):
            ball = moment(average)
        if not ball.is_finite() or ball.rel_accuracy_bits() >= effort.precision // 2:
            break
        bits *= 2
    return ball
