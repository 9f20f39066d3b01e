"""Families for the convex collections: a drift, then a step, points, a time and a test function.

Lengths are drawn in widths of the invariant law and times in 1/α, so that α and σ only change the units.
"""

import math
from fractions import Fraction

import numpy as np

from lemmalab.statements.papers.langevin import symbols as s
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Inadmissible
from lemmalab.witnesses.papers.langevin import drifts
from lemmalab.witnesses.papers.langevin.drifts import Drift
from lemmalab.witnesses.symbolic.analysis.structure import has_kink
from lemmalab.witnesses.symbolic.formula import Formula

witness = Witness()

ONE_STEP = ("convex_a1.lemma_5_2_i", "convex_a2.lemma_5_2_ii")
MANY_STEPS = (
    *(f"convex_a1.{name}" for name in ("lemma_5_1_i", "lemma_5_1_ii", "lemma_5_1_iii", "prop_2_1")),
    *(f"convex_a1.{name}" for name in ("prop_5_1_i", "prop_5_1_iii", "prop_5_2")),
    *(f"convex_a2.{name}" for name in ("lemma_5_1_i", "lemma_5_1_iii", "prop_2_2")),
    *(f"convex_a2.{name}" for name in ("prop_5_1_ii", "prop_5_1_iii", "prop_5_2")),
)
_AT_EQUILIBRIUM = ("stationary_moment", "unique_invariant", "w2_dirac", "bias", "w1", "h3")
_ALONG_PATHS = ("moment", "l2_contraction", "strong_error", "h2")
_LONGEST_STEP = 100
"""In units of 1/L. The largest drift along one step is found on a grid in time."""
_POINTS = ("xstar", "x0", "y", "x")


def _step(draw: Draw, drift: Drift) -> Fraction:
    """Where the hypotheses let it, the step closes in on the edge at which the invariant law ceases to be."""
    variable = s.eta0 if draw.uses("eta0") else s.gamma
    limit = draw.limits(variable)[1]
    if (limit is None or limit.value > drift.stable_step) and draw.chance("near instability", 0.6):
        share = draw.fraction("share of the stable step")
        length = rounded(drift.stable_step * share, 2 - math.floor(math.log10(1 - share)))
    else:
        length = draw.admissible(variable, unit=drift.stable_step)
    length = abs(length) if variable is s.eta0 else length
    draw.give(**{variable.name: length, "gamma": length})
    return length


def _points(draw: Draw, drift: Drift, width: float) -> None:
    previous: list[Fraction] = []
    for name in filter(draw.uses, _POINTS):
        previous = drifts.point(draw, name, drift, width, previous)


def _time(draw: Draw, steps: int, length: Fraction) -> None:
    if draw.uses("n"):
        draw.give(n=steps)
    if draw.uses("t"):
        short = Fraction(1, 2) if steps and draw.chance("off the grid", 0.3) else Fraction(0)
        draw.give(t=(steps - short) * (abs(length) or 1))


def _give_test(draw: Draw, shape: str) -> None:
    """The shape is 1-Lipschitz. Where the statement asks for that, a steeper one is rejected."""
    slope = draw.scale("slope of f") if draw.chance("scaled f", 0.25) else 1
    draw.give(f=shape if slope == 1 else f"{slope}*({shape})")


def _over_time(draw: Draw, drift: Drift, width: float) -> None:
    length = _step(draw, drift)
    _points(draw, drift, width)
    if draw.uses("n") or draw.uses("t"):
        times = 0 if draw.chance("at the start", 0.1) else draw.scale("αt")
        _time(draw, math.ceil(rounded(times / (drift.rate * length))) if length > 0 else 1, length)


def _affine(draw: Draw) -> tuple[Drift, float]:
    rate = drifts.true_rate(draw)
    drift = drifts.affine(draw, rate, drifts.block(draw), draw.count("copies", 1, 1, [drifts.MOST_COPIES]))
    drifts.give(draw, drift, with_slack=True)
    return drift, drifts.width(draw, rate)


@witness.family(*MANY_STEPS, by="formula")
def affine_drifts(draw: Draw) -> None:
    drift, width = _affine(draw)
    _over_time(draw, drift, width)
    if draw.uses("f"):
        waves = drifts.waves(drift.dimension, width)
        _give_test(draw, draw.choice("f", ["x1", f"(x1 + {waves})/2", f"Abs({drift.shifted(0)})"]))


def _near_equilibrium(draw: Draw, drift: Drift, width: float, most_steps: int) -> None:
    """A solver follows the scheme a step at a time."""
    drifts.give(draw, drift)
    length = _step(draw, drift)
    _points(draw, drift, width)
    _time(draw, draw.count("steps", 0, most_steps), length)
    if draw.uses("f"):
        _give_test(draw, drifts.bent(draw, drift, width) if draw.chance("bent f") else "x1")


def _on_line(draw: Draw) -> tuple[Drift, float]:
    rate = drifts.true_rate(draw)
    width = drifts.width(draw, rate)
    return drifts.on_line(draw, rate, width, is_smooth=draw.assumes("c2_bounded")), width


@witness.family(*MANY_STEPS, by="grid")
def drifts_on_the_line(draw: Draw) -> None:
    _near_equilibrium(draw, *_on_line(draw), most_steps=12)


@witness.family(*MANY_STEPS, clauses=_AT_EQUILIBRIUM, by="simulation")
def radial_drifts(draw: Draw) -> None:
    rate = drifts.true_rate(draw)
    _near_equilibrium(draw, drifts.coupled(draw, rate, is_radial=True), drifts.width(draw, rate), 0)


@witness.family(*MANY_STEPS, clauses=_ALONG_PATHS, by="simulation")
def ridged_drifts(draw: Draw) -> None:
    rate = drifts.true_rate(draw)
    _near_equilibrium(draw, drifts.coupled(draw, rate, is_radial=False), drifts.width(draw, rate), 2)


@witness.family(*MANY_STEPS, *ONE_STEP, draws=2, climbs=0)
def dimension_zero(draw: Draw) -> None:
    """ℝ⁰ is a point, and the published statements include it unless they say otherwise."""
    if draw.assumes("d_pos"):
        raise Inadmissible("d_pos")
    draw.give(d=0, b=[], alpha=1, L=1, sigma=1)
    _time(draw, 1, _step(draw, drifts.isotropic(Fraction(1), 0)))
    draw.give(**{name: [] for name in _POINTS if draw.uses(name)}, **({"f": "1"} if draw.uses("f") else {}))


def _one_step(draw: Draw, drift: Drift, length: Fraction, width: float) -> None:
    """The diffusion starts anywhere, or the scheme lags it as it does in the long run.

    That is by its local error γ²𝓛b/2, summed over the 1/(αγ) steps that it remembers.
    """
    y = drifts.point(draw, "y", drift, width)
    if not draw.chance("lagging", 0.6):
        drifts.point(draw, "x", drift, width, y)
        return
    lag, sigma = draw.scale("lag") * length / (2 * drift.rate), float(Fraction(draw.instance["sigma"]))
    bias = _generator_of(Formula.parse(drift.rows, drift.dimension), np.array(y, float), sigma)
    draw.give(x=[at + rounded(lag * entry, draw.knobs.digits) for at, entry in zip(y, bias, strict=True)])


def _generator_of(drift: Formula, point: np.ndarray, sigma: float) -> np.ndarray:
    """𝓛b = (Db)b + σ²Δb/2, by the derivatives that a kink leaves defined."""
    transported: np.ndarray = drift.derivative.floats(point) @ drift.floats(point)
    if drift.is_affine or has_kink(drift):
        return transported
    laplacian: np.ndarray = np.trace(drift.derivative.derivative.floats(point), axis1=1, axis2=2)
    return np.asarray(transported + sigma**2 / 2 * laplacian)


@witness.family(*ONE_STEP, by="formula")
def one_affine_step(draw: Draw) -> None:
    drift, width = _affine(draw)
    unit = float(1 / drift.steepness)
    _one_step(draw, drift, draw.admissible(s.gamma, towards=[_LONGEST_STEP * unit], unit=unit), width)


@witness.family(*ONE_STEP, by="quadrature", draws=24)
def one_step_on_the_line(draw: Draw) -> None:
    """The quadrature is for a step in which neither the drift nor the noise crosses many bends."""
    drift, width = _on_line(draw)
    drifts.give(draw, drift)
    pace = drift.steepness + (Fraction(draw.instance["sigma"]) * drift.frequency) ** 2
    draw.give(gamma=(length := rounded(draw.fraction("γ × pace") / pace / 10, draw.knobs.digits)))
    _one_step(draw, drift, length, min(width, float(1 / drift.frequency)))
