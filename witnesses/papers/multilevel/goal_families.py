"""Families for Theorems 2.2 and 2.3, which assume a contractive drift and set their own schedule."""

import math
from fractions import Fraction

from lemmalab.statements.papers.convex_a1.goals import theorem_2_2, theorem_2_2_refined
from lemmalab.statements.papers.convex_a2.goals import theorem_2_3, theorem_2_3_refined
from lemmalab.statements.papers.langevin.multilevel import eps, gamma0, kappa
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.langevin import drifts
from lemmalab.witnesses.papers.langevin.drifts import Drift
from lemmalab.witnesses.papers.multilevel.diffusions import linear_test
from lemmalab.witnesses.papers.multilevel.families import accuracy

witness = Witness()

GOALS = (theorem_2_2, theorem_2_2_refined, theorem_2_3, theorem_2_3_refined)


def _give_tuning(draw: Draw) -> None:
    for variable in (gamma0, kappa):
        if draw.uses(variable.name):
            draw.admissible(variable)


def _give_start(draw: Draw, drift: Drift, width: float) -> None:
    """The refined theorems keep the drift at the start within √κ times its size in equilibrium."""
    if not (draw.assumes("drift_bound") or draw.assumes("start_bound")):
        drifts.point(draw, "x0", drift, width)
        return
    room = (
        width * math.sqrt(max(float(draw.value(kappa)), 0) * drift.dimension) * drift.rate / drift.steepness
    )
    length = room * draw.fraction("distance of x0")
    draw.give(x0=[drift.centre + entry for entry in drifts.offset(draw, "x0", drift.dimension, length)])


@witness.family(*GOALS, by="formula")
def affine(draw: Draw) -> None:
    """A linear function has no bias from the step. It tests the horizons and the warm start."""
    rate = drifts.true_rate(draw)
    drift = drifts.affine(draw, rate, drifts.block(draw), draw.count("copies", 1, 1, [drifts.MOST_COPIES]))
    drifts.give(draw, drift, with_slack=True)
    _give_tuning(draw)
    _give_start(draw, drift, drifts.width(draw, rate))
    draw.give(f=linear_test(draw, drift))
    accuracy(draw)


@witness.family(*GOALS, clauses=["error"], by="quadrature")
def biased(draw: Draw) -> None:
    """Waves see the bias of the step in every coordinate, and so test the number of levels."""
    rate = drifts.true_rate(draw)
    drift = drifts.isotropic(rate, draw.count("d", 1, 1, [drifts.MOST_COPIES]))
    drifts.give(draw, drift)
    _give_tuning(draw)
    draw.give(f=drifts.waves(drift.dimension, drifts.width(draw, rate)), x0=[0] * drift.dimension)
    accuracy(draw)


@witness.family(*GOALS, by="quadrature", draws=6, climbs=30)
def powers_of_two(draw: Draw) -> None:
    """Here the ceiling in R falls on its boundary, and the warm start may just meet a horizon."""
    octaves = draw.choice("sigma", range(7)) * (1 if draw.assumes("noise_bound") else -1)
    draw.give(
        b=["-x1"], alpha=1, L=1, sigma=Fraction(2) ** octaves, x0=[0], f=draw.choice("f", ("1", "x1 + 1"))
    )
    draw.give(eps=Fraction(1, 2 ** draw.choice("eps", (1, 2, 3))))
    draw.give(**{name: Fraction(1, 2) for name in (gamma0.name, kappa.name) if draw.uses(name)})


@witness.family(*GOALS, clauses=["error"], by="simulation")
def curved(draw: Draw) -> None:
    """With few levels. Beyond dimension 1 it takes the real estimator."""
    rate = drifts.true_rate(draw)
    if draw.chance("radial"):
        drift = drifts.coupled(draw, rate, is_radial=True)
    else:
        drift = drifts.on_line(draw, rate, 1, is_smooth=draw.assumes("c2_bounded"))
    drifts.give(draw, drift)
    _give_tuning(draw)
    draw.give(f=drifts.bent(draw, drift, drifts.width(draw, rate)), x0=[0] * drift.dimension)
    draw.admissible(eps)
