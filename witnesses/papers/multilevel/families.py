"""Families for the statements that assume (H₁)–(H₄): the constants are the least that can be certified."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from lemmalab.statements.papers.general import bounds, theorem
from lemmalab.statements.papers.general.setting import T0
from lemmalab.statements.papers.langevin import symbols
from lemmalab.statements.papers.langevin.multilevel import (
    eps,
    gamma0,
    kappa,
    r0,
    scheduled_levels,
    t_frak,
    tau,
)
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.evaluation.witness import Method, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Inadmissible
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.langevin import drifts
from lemmalab.witnesses.papers.multilevel import diffusions, stability
from lemmalab.witnesses.papers.multilevel.averages import Model, model_of
from lemmalab.witnesses.papers.multilevel.diffusions import Diffusion

witness = Witness()

REMARKS = ("convex_a1.remark_4_1", "convex_a2.remark_4_1")
_THEOREMS = (theorem.theorem_2_1_i, theorem.theorem_2_1_ii)
_GEOMETRIC = (bounds.proposition_3_2, bounds.proposition_3_3, bounds.proposition_3_1)
_FINEST_ACCURACY, _MOST_LEVELS = 1e-12, 320
"""A level costs as much as any other in a closed form. A solver affords `_FEW_LEVELS`."""
_FEW_LEVELS = 3
_NEXT_TO_NOTHING = Fraction(1, 10**60)


class Kind(NamedTuple):
    diffusion: Callable[[Draw, Fraction], Diffusion]
    method: Method

    @property
    def has_few_levels(self) -> bool:
        return self.method in ("grid", "simulation")


def accuracy(draw: Draw) -> Fraction:
    """Gives `eps`. At a power of two the number of levels may jump."""
    value = draw.admissible(eps, towards=[_FINEST_ACCURACY])
    if value > 0 and draw.chance("eps a power of two", 0.15):
        value = Fraction(2) ** math.floor(math.log2(value))
    draw.give(eps=value)
    return value


def _above(value: Quantity) -> Fraction:
    return rounded(float(value.ball.upper()) * 1.0011, 4)


def _give_rate(draw: Draw, model: Model, top: Fraction) -> Fraction:
    """Gives `alpha`, and returns the slowest rate at which anything settles."""
    system, noisy = stability.stability(model.drift, model.noise), not stability.is_linear(model)
    first, last = (float(system.gap(Quantity.of(end), noisy=noisy)) for end in (0, top))
    if last <= 0:
        raise Inadmissible("the scheme does not contract")
    best = min(first, -math.log1p(-min(last * top, 0.999)) / top) / 2
    rate = rounded(best, 4)
    if not stability.forgets_at(model, Quantity.of(rate), Quantity.of(top)):
        rate = rounded(best * 0.9989, 4)
    rate, ceiling = rate * draw.beyond("h1"), draw.limits(symbols.alpha)[1]
    draw.give(alpha=(rate := rate if ceiling is None else min(rate, ceiling.value)))
    settling = float(system.gap(Quantity.of(top), noisy=True))
    return min(rate, rounded(settling)) if draw.uses("c4") and settling > 0 else rate


def _give_orders(draw: Draw, model: Model) -> tuple[Fraction, Fraction]:
    """Noise that depends on the state allows only 𝔞 = 1, and then δ = 1/2 unless f has no bias."""
    order = Fraction(draw.choice("a", (1, 2, 0)) if model.noise.is_constant else 1) or 1 + draw.fraction(
        "a - 1"
    )
    if not (draw.assumes("a_range") or draw.assumes("a_ge_one")):
        order /= draw.excess("a below its range")
    if not draw.uses("delta"):
        draw.give(a=order)
        return order, Fraction(1)
    lowest = (1 + order) / 4
    is_free = model.noise.is_constant or stability.is_linear(model)
    weak = Fraction(1)
    if not is_free or draw.chance("low delta", 0.3):
        weak = lowest + (1 - lowest) * (draw.fraction("delta") if order > 1 else 0)
    # The remarks, which alone have a κ, state the range of δ apart. Elsewhere it is part of (H₃).
    if not draw.assumes("delta_range" if draw.uses("kappa") else "h3") and draw.chance("any delta", 0.4):
        weak = draw.scale("delta out of range")
    draw.give(a=order, delta=weak)
    return order, weak


def _give_assumptions(draw: Draw, kind: Kind) -> Fraction:
    """The diffusion, f, the start and the constants of the assumptions. It returns the slowest rate."""
    top = draw.admissible(symbols.eta0)
    if top <= 0:
        raise Inadmissible("no step is positive")
    drift, noise, test, width = kind.diffusion(draw, top)
    draw.give(b=drift.rows, sigma=noise, f=test)
    model = model_of(*map(draw.value, (symbols.b, symbols.sigma, symbols.f)))
    rate, step = _give_rate(draw, model, top), Quantity.of(top)
    for name in filter(draw.uses, ("x", "x0")):
        # The closed form for waves is for a start near the centre.
        draw.give(**{name: [0] if "cos" in test else drifts.point(draw, name, drift, width)})
    squares = " + ".join(f"{drift.shifted(index)}**2" for index in range(drift.dimension))
    height = _above(stability.least_height(model, (Quantity.of(drift.centre),) * drift.dimension, step))
    cone = f"Abs({drift.shifted(0)})" if drift.dimension == 1 else f"sqrt({squares})"
    draw.give(c1=f"{cone} + {height}" if height else cone)
    if draw.uses("c4"):
        _give_constants(draw, model, step)
    return rate


def _give_constants(draw: Draw, model: Model, step: Quantity) -> None:
    """One of them may be far above its least value. Where c₃ could be 0, any positive one serves."""
    order, weak = map(Quantity.of, _give_orders(draw, model))
    start, cone = tuple(draw.value(symbols.x0)), stability.cone_of(draw.value(symbols.c1))
    least = {
        "c2": lambda: _above(stability.least_c2(model, start, step, order)),
        "c3": lambda: _above(stability.least_c3(model, step, weak)) or _NEXT_TO_NOTHING,
        "c4": lambda: _above(stability.least_c4(model, start, step, cone)),
    }
    factor = draw.admissible(kappa) if draw.uses("kappa") else 0
    for name in filter(draw.uses, least):
        constant = least[name]() / draw.beyond(name.replace("c", "h"))
        constant *= draw.excess(f"slack of {name}") if draw.chance(f"loose {name}", 0.1) else 1
        draw.give(**{name: constant})
        if factor:
            draw.give(**{f"{name}_tilde": constant / factor / draw.beyond(f"{name}_surrogate")})


def _give_warm_start(draw: Draw, rate: Fraction) -> bool:
    """Whether the hypotheses leave τ any value."""
    floor, ceiling = draw.limits(tau)
    if floor is not None and ceiling is not None and floor.value >= ceiling.value:
        draw.give(tau=floor.value)
        return floor.value == ceiling.value
    draw.admissible(tau, unit=1 / rate)
    return True


def _one_window(draw: Draw, kind: Kind) -> None:
    rate = _give_assumptions(draw, kind)
    for variable in (gamma0, symbols.gamma):
        if draw.uses(variable.name):
            draw.admissible(variable)
    if draw.uses("m"):
        draw.give(m=draw.choice("m", (1, 2)) if draw.assumes("m_range") else draw.count("m", 1, 8))
    draw.give(T=rounded(draw.scale("αT") / rate))
    _give_warm_start(draw, rate)


def _geometric(draw: Draw, kind: Kind) -> None:
    rate = _give_assumptions(draw, kind)
    draw.admissible(gamma0)
    fewest = int(draw.assumes("R_ge_one"))
    count = draw.count("R", fewest, _FEW_LEVELS - 1, [] if kind.has_few_levels else [_MOST_LEVELS / 8])
    shrinking = 2 ** ((1 + float(draw.value(symbols.a))) / 2 * count)
    draw.give(R=count, T0=rounded(draw.scale("αT") / rate * shrinking))
    _give_warm_start(draw, rate)


def _scheduled(draw: Draw, kind: Kind) -> None:
    """Where the interval for τ is empty, ε is lowered until it is not."""
    rate = _give_assumptions(draw, kind)
    for variable in (gamma0, r0, t_frak, theorem.warm_rate):
        if draw.uses(variable.name):
            draw.admissible(variable)
    value = accuracy(draw)
    for lowering in (1, 2, 10, 1000):
        draw.give(eps=value / lowering)
        if int(draw.value(scheduled_levels)) > (_FEW_LEVELS if kind.has_few_levels else _MOST_LEVELS):
            break
        if _give_warm_start(draw, rate):
            return
    raise Inadmissible("no warm start fits")


def _any_windows(draw: Draw, kind: Kind) -> None:
    """Reversed and empty windows and negative times are allowed, so they are drawn."""
    step = draw.scale("gamma0")
    drift, noise, test, width = kind.diffusion(draw, step)
    drifts.point(draw, "x0", drift, width)
    opening = step * draw.uniform("tau", -2, 6)
    ends = [opening + step * draw.uniform(f"T{rank}", -2, 12) for rank in range(draw.count("levels", 1, 4))]
    horizons = [opening, *ends[1:]] if draw.chance("empty", 0.1) else ends
    draw.give(b=drift.rows, sigma=noise, f=test, gamma0=step, R=len(ends) - 1, tau=opening, horizons=horizons)


for _kind in (
    Kind(diffusions.scalar, "formula"),
    Kind(diffusions.with_waves, "quadrature"),
    Kind(diffusions.with_moving_noise, "quadrature"),
    Kind(diffusions.matrix, "grid"),
    Kind(diffusions.curved, "grid"),
    Kind(diffusions.matrix_with_moving_noise, "simulation"),
):
    _is_additive = _kind.diffusion not in (diffusions.with_moving_noise, diffusions.matrix_with_moving_noise)
    for _schedule, _milestones in (
        (_one_window, [bounds.lemma_3_1, bounds.lemma_3_2]),
        (_geometric, _GEOMETRIC),
        (_scheduled, [*_THEOREMS, *(REMARKS if _is_additive else ())]),
        (_any_windows, [] if _kind.diffusion is diffusions.with_waves else [bounds.display_32]),
    ):
        witness.family(*_milestones, by=_kind.method)(partial(_schedule, kind=_kind))


@witness.family(bounds.display_28, by="formula")
def costs(draw: Draw) -> None:
    for variable in (symbols.a, gamma0, T0):
        draw.admissible(variable)
    draw.give(R=draw.count("R", 0, 8, [_MOST_LEVELS]))
