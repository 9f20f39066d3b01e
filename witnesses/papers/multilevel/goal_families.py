"""Families for Theorems 2.2 and 2.3, which assume a contractive drift and set their own schedule."""

import math
from collections.abc import Sequence
from fractions import Fraction

from lemmalab.statements.papers.convex_a1.goals import theorem_2_2, theorem_2_2_refined
from lemmalab.statements.papers.convex_a2.goals import theorem_2_3, theorem_2_3_refined
from lemmalab.statements.papers.langevin import symbols
from lemmalab.statements.papers.langevin.multilevel import gamma0
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.langevin import drifts
from lemmalab.witnesses.papers.multilevel import diffusions
from lemmalab.witnesses.papers.multilevel.diffusions import Drift
from lemmalab.witnesses.papers.multilevel.families import arithmetic_clauses

witness = Witness()

GOALS = (theorem_2_2, theorem_2_2_refined, theorem_2_3, theorem_2_3_refined)


def _size(draw: Draw, towards: Sequence[float], high: float) -> float:
    """σ√(d/α), which is how far the noise carries the scheme."""
    return float(draw.scale("sigma", 1 if draw.assumes("noise_bound") else 0.01, high, towards))


def _give_start(draw: Draw, drift: Drift, size: float, reach: float, room: Fraction) -> None:
    """`room` is α/L: within that share of the size, times √κ, the drift at the start is small enough."""
    limit = math.inf
    if draw.uses("kappa"):
        draw.give(kappa=(kappa := draw.choice("kappa", (1, 100, 0))))
        if draw.assumes("drift_bound") or draw.assumes("start_bound"):
            limit = 0.99 * size * math.sqrt(kappa) * room
    draw.give(x0=diffusions.start(draw, drift, size, reach, limit=limit))


def _give_rest(draw: Draw, drawn: drifts.Drift, size: float, reach: float) -> None:
    rate, floor = drawn.rate, draw.limits(symbols.L)[0]
    # L need not be the least Lipschitz constant. Only a closed form can afford the short steps that follow.
    slack = draw.scale("slack of L", 1, 1, [1e4]) if reach > 10 else 1
    draw.give(L=(steepness := max(drawn.steepness * slack, 0 if floor is None else floor.value)))
    if draw.uses(gamma0.name):
        ceiling = draw.limits(gamma0)[1]
        if ceiling is None or (reach > 10 and draw.chance("smaller gamma0", 0.3)):
            draw.admissible(gamma0, 1e-3, 4, towards=[1e-9])
        else:
            draw.give(gamma0=ceiling.value)
    draw.give(sigma=rounded(size * math.sqrt(rate / drawn.dimension) * 1.001, 4))
    _give_start(draw, Drift(draw.instance["b"]), size, reach, rate / steepness)


@witness.family(*GOALS, clauses=["error"], draws=18, climbs=36)
@witness.family(*GOALS, clauses=arithmetic_clauses(theorem_2_2), draws=30, climbs=10)
def affine(draw: Draw) -> None:
    drawn = drifts.affine(draw)
    draw.give(f=diffusions.linear_test(draw, Drift(draw.instance["b"])))
    _give_rest(draw, drawn, _size(draw, [1e6] if draw.assumes("noise_bound") else [1e6, 1e-6], 10), 100)
    if draw.chance("eps near its bound", 0.4):
        margin = draw.scale("1 - eps", 0.01, 0.5, towards=[1e-9])
        draw.give(eps=1 - margin if draw.assumes("eps_lt_one") else 4 * margin)
    else:
        draw.give(eps=draw.scale("eps", 1e-3, 0.5, towards=[1e-12]))


@witness.family(*GOALS, draws=60, climbs=0)
def powers_of_two(draw: Draw) -> None:
    """Here the ceiling in R and the condition on ε fall on their boundaries."""
    rate = draw.choice("alpha", (Fraction(1), Fraction(1, 4)))
    drift = diffusions.affine_drift(draw, rate, [[1]])
    test = "1" if draw.chance("constant f", 0.5) else diffusions.linear_test(draw, drift)
    draw.give(b=drift.rows, f=test, alpha=rate, L=draw.choice("L", (1, 2)))
    size = Fraction(2) ** draw.choice("size", range(3) if draw.assumes("noise_bound") else range(-4, 2))
    if draw.uses(gamma0.name):
        draw.give(gamma0=rate / 2 ** draw.choice("gamma0", (1, 3, 5)))
    draw.give(sigma=size * Fraction(math.sqrt(rate)), eps=Fraction(1, 2 ** draw.choice("eps", (1, 2, 3))))
    _give_start(draw, drift, float(size), 2, rate / 2)
    diffusions.keep_rays(draw, ["level of f"])


@witness.family(*GOALS, clauses=["error"], draws=4, climbs=0)
def biased(draw: Draw) -> None:
    """Every part of the bound matters here: the bias of the step too, at a small ε and a large d."""
    drawn, width = drifts.isotropic(draw), _size(draw, [1e4], 10)
    draw.give(f=diffusions.waves_test(draw, drawn.dimension, width))
    _give_rest(draw, drawn, width * math.sqrt(drawn.dimension), 1)
    draw.give(eps=draw.scale("eps", 1e-4, 1e-3, towards=[1e-7]))
    diffusions.keep_rays(draw, ["eps", "d", "sigma", "alpha"])


@witness.family(*GOALS, clauses=["error"], draws=3, climbs=0, rays=False)
def curved(draw: Draw) -> None:
    """A test function that sees the bias of the step. Beyond dimension 1 it takes the real estimator."""
    size = _size(draw, [], 1.2)
    drawn = (
        drifts.radial(draw) if draw.chance("radial", 0.5) else drifts.on_line(draw, Fraction(1), roughest=1)
    )
    draw.give(f=diffusions.curved_test(draw, Drift(draw.instance["b"]), size))
    _give_rest(draw, drawn, size, 0.3)
    draw.give(eps=draw.uniform("eps", 0.5, 0.95))
