"""Families of instances for the convex collections: a drift, then a step, points, a time and a test function.

One recipe serves every milestone. It gives the keys that the clauses use, within whatever bounds
their hypotheses set.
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
_POINTS = ("x", "y", "x0", "xstar")
_ON_LINE = ("x1", "Abs(x1)", "sqrt(1 + x1^2)", "sin(x1)")


def _plain(bound: float) -> float:
    """The ends of a range are drawn as they are, and may end up in a counterexample."""
    return float(rounded(bound, 2))


def noise(draw: Draw) -> Fraction:
    return draw.admissible(s.sigma, 1e-3, 30, towards=[1e-7, 1e6])


def step(draw: Draw, drift: Drift, span: float = 1000) -> Fraction:
    """From the longest step allowed down to `span` times less.

    Where the hypotheses let it, the step also closes in on the edge of stability, which is where
    the invariant law ceases to exist.
    """
    top, variable = float(drift.rate / (2 * drift.steepness**2)), s.eta0 if draw.uses("eta0") else s.gamma
    limit = draw.limits(variable)[1]
    is_free = limit is None or limit.value > drift.stable_step
    if is_free and draw.chance("near instability", 0.5):
        margin = draw.scale("margin of stability", 1e-4, 0.3)
        length = rounded(drift.stable_step * (1 - margin), 2 - math.floor(math.log10(margin)))
    else:
        shortest = top if draw.chance("long step", 0.3) else top / span
        longest = 2 * drift.stable_step if is_free else top
        length = draw.admissible(
            variable, _plain(shortest), _plain(longest), towards=[top * 1e-8] if span >= 1000 else []
        )
    if draw.uses("eta0"):
        length = abs(length)
        draw.give(eta0=length)
    draw.give(gamma=length)
    return length


def _points(draw: Draw, drift: Drift, unit: float, reach: float) -> None:
    """Each point is at the zero of the drift, on the point before it, or up to `reach` units away."""
    previous = [Fraction(0)] * drift.dimension
    for name in filter(draw.uses, _POINTS):
        places = ("away", "away", "away", "zero") if name == "x" else ("zero", "away", "previous")
        place = draw.choice(f"place of {name}", places)
        point = previous if place == "previous" else [Fraction(0)] * drift.dimension
        if place == "away":
            distance = unit * draw.scale(
                f"size of {name}", 1 / reach, reach, towards=[1e6] if reach > 10 else []
            )
            point = [
                rounded(distance * entry, draw.knobs.digits)
                for entry in draw.direction(name, drift.dimension)
            ]
        draw.give(**{name: point})
        previous = point


def _time(draw: Draw, steps: int, length: Fraction) -> None:
    if draw.uses("n"):
        draw.give(n=steps)
    if draw.uses("t"):
        partial = draw.uniform("partial step", 0, Fraction(9, 10)) if draw.chance("off the grid", 0.5) else 0
        draw.give(t=(steps + partial) * (abs(length) or 1))


def _any_horizon(draw: Draw, drift: Drift, length: Fraction, regimes: tuple[str, ...]) -> int:
    """A few steps, a few relaxation times, or so many that only the rate of decay matters."""
    regime = draw.choice("horizon", regimes)
    if regime == "steps" or length <= 0:
        return draw.count("steps", 0, 10)
    times = draw.scale("αt", 0.1, 20) if regime == "relaxation" else draw.scale("long αt", 20, 1e6)
    return math.ceil(rounded(times / (drift.rate * length), draw.knobs.digits))


def observable(draw: Draw, dimension: int) -> None:
    """1-Lipschitz, or at times much steeper, for the statements that put no bound on the slope."""
    if draw.uses("f"):
        length = f"sqrt({' + '.join(f'x{index + 1}^2' for index in range(min(dimension, 4)))})"
        text = draw.choice(
            "f", _ON_LINE if dimension == 1 else (*_ON_LINE, length, length, "(3*x1 + 4*x2)/5")
        )
        draw.give(f=f"1000*{text}" if draw.chance("steep f", 0.15) else text)


def _width(drift: Drift, sigma: Fraction) -> float:
    """Of the invariant law."""
    return float(abs(sigma) or 1) / math.sqrt(drift.rate)


def _near_equilibrium(draw: Draw, drift: Drift, sigma: Fraction, most_steps: int) -> None:
    length = step(draw, drift, span=8)
    _points(draw, drift, _width(drift, sigma), reach=6)
    _time(draw, draw.count("steps", 0, most_steps), length)
    observable(draw, drift.dimension)


def _anywhere(draw: Draw, horizons: tuple[str, ...]) -> Drift:
    """Closed forms reach any scale, so nothing is tied to the width of the law."""
    drift = drifts.affine(draw)
    noise(draw)
    length = step(draw, drift)
    _points(draw, drift, unit=1, reach=100)
    _time(draw, _any_horizon(draw, drift, length, horizons), length)
    return drift


@witness.family(*MANY_STEPS, draws=80, climbs=24)
def affine_drifts(draw: Draw) -> None:
    observable(draw, _anywhere(draw, ("steps", "relaxation", "long")).dimension)


@witness.family(*MANY_STEPS, clauses=["h1"], draws=60, climbs=12)
def slowest_mode(draw: Draw) -> None:
    """A constant shows early and a rate late, both in a linear function, which sees the slowest mode."""
    drift = _anywhere(draw, ("steps", "long", "long"))
    far = _plain(1000 * _width(drift, Fraction(draw.instance["sigma"])))
    if draw.chance("far start", 0.5):
        draw.give(x=[Fraction(str(far)), *[0] * (drift.dimension - 1)])
    draw.give(f="x1")


@witness.family(*MANY_STEPS, draws=10, climbs=2)
def drifts_on_the_line(draw: Draw) -> None:
    sigma = draw.admissible(s.sigma, 1e-3, 30)
    _near_equilibrium(draw, drifts.on_line(draw, sigma), sigma, most_steps=30)


@witness.family(*MANY_STEPS, clauses=_AT_EQUILIBRIUM, draws=3, climbs=0, rays=False)
def radial_drifts(draw: Draw) -> None:
    drift = drifts.radial(draw)
    _near_equilibrium(draw, drift, draw.admissible(s.sigma, 0.3, 3), 0)


@witness.family(*MANY_STEPS, clauses=_ALONG_PATHS, draws=4, climbs=0, rays=False)
def coupled_drifts(draw: Draw) -> None:
    drift = drifts.ridge(draw)
    _near_equilibrium(draw, drift, draw.admissible(s.sigma, 0.3, 3), 2)


@witness.family(*MANY_STEPS, *ONE_STEP, draws=2, climbs=0, rays=False)
def dimension_zero(draw: Draw) -> None:
    """ℝ⁰ is a point, and the published statements include it unless they say otherwise."""
    if draw.assumes("d_pos"):
        raise Inadmissible("d_pos")
    draw.give(d=0, b=[], alpha=1, L=1, sigma=1)
    _time(draw, 1, step(draw, Drift(0, Fraction(1), Fraction(1), 2.0)))
    draw.give(**{name: [] for name in _POINTS if draw.uses(name)}, **({"f": "1"} if draw.uses("f") else {}))


def _one_step(draw: Draw, drift: Drift, sigma: Fraction, width: float, longest: float) -> None:
    """The step ranges over the drift's time scales.

    The two starts coincide, or are anywhere, or the scheme lags the diffusion as it does in the
    long run: by its local error γ²𝓛b/2, summed over the 1/(Lγ) steps that it remembers.
    """
    pace = float(drift.steepness + (sigma * drift.frequency) ** 2)
    length = draw.admissible(s.gamma, _plain(1e-3 / pace), _plain(longest / pace))
    _points(draw, drift, width, reach=10)
    if draw.chance("independent starts", 0.2):
        return
    y = [Fraction(entry) for entry in draw.instance["y"]]
    lag = draw.scale("lag", 0.05, 1.5) * length / drift.steepness if draw.chance("lagging", 0.75) else 0
    bias = _generator_of(Formula.parse(draw.instance["b"], drift.dimension), np.array(y, float), float(sigma))
    draw.give(x=[at + rounded(lag * entry, draw.knobs.digits) for at, entry in zip(y, bias, strict=True)])


def _generator_of(drift: Formula, point: np.ndarray, sigma: float) -> np.ndarray:
    """𝓛b = (Db)b + σ²Δb/2, by the derivatives that a kink leaves defined."""
    transported: np.ndarray = drift.derivative.floats(point) @ drift.floats(point)
    if drift.is_affine or has_kink(drift):
        return transported
    laplacian: np.ndarray = np.trace(drift.derivative.derivative.floats(point), axis1=1, axis2=2)
    return np.asarray(transported + sigma**2 / 2 * laplacian)


@witness.family(*ONE_STEP, draws=60, climbs=10)
def one_affine_step(draw: Draw) -> None:
    drift, sigma = drifts.affine(draw), noise(draw)
    _one_step(draw, drift, sigma, _width(drift, sigma), longest=20)


@witness.family(*ONE_STEP, draws=50, climbs=4)
def one_step_on_the_line(draw: Draw) -> None:
    sigma = noise(draw)
    drift = drifts.on_line(draw, sigma, roughest=1e4)
    _one_step(draw, drift, sigma, min(_width(drift, sigma), float(1 / drift.frequency)), longest=1)
