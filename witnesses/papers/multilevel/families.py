"""Families for the statements that assume (H₁)–(H₄): the constants are the least that can be certified."""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.terms import Labelled, Var
from lemmalab.statements.papers.general import bounds, theorem
from lemmalab.statements.papers.general.setting import T0
from lemmalab.statements.papers.langevin import symbols
from lemmalab.statements.papers.langevin.multilevel import R, eps, gamma0, r0, scheduled_levels, t_frak, tau
from lemmalab.witnesses.domains.bounds import Bound
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Inadmissible
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.multilevel import diffusions, stability
from lemmalab.witnesses.papers.multilevel.averages import Model, model_of
from lemmalab.witnesses.papers.multilevel.diffusions import Diffusion

witness = Witness()

REMARKS = ("convex_a1.remark_4_1", "convex_a2.remark_4_1")
_GEOMETRIC = (bounds.proposition_3_2, bounds.proposition_3_3, bounds.proposition_3_1)
_ONE_WINDOW = (bounds.lemma_3_1, bounds.lemma_3_2)
_THEOREMS = (theorem.theorem_2_1_i, theorem.theorem_2_1_ii)
_MOST_LEVELS = 150


class Kind(NamedTuple):
    diffusion: Callable[[Draw, Fraction], Diffusion]
    coarse: bool = False
    """Few levels and the longest step."""
    rays: Container[str] | None = ()
    """The knobs to push far out, or None for all."""
    reach: float = 100
    """How many widths of the invariant law the start may be from its centre."""


_SCALAR = Kind(diffusions.scalar, rays=None)
_MOVING = Kind(diffusions.scalar_with_moving_noise, rays=("margin of stability", "alpha × T_R"))
_MATRIX = Kind(diffusions.matrix, rays=("d/2", "L/alpha"))
_MOVING_MATRIX = Kind(diffusions.matrix_with_moving_noise, coarse=True, reach=3)
_CURVED = Kind(diffusions.curved, coarse=True, rays=("sigma",), reach=3)
_WAVES = Kind(diffusions.with_waves, rays=("eps", "sigma"), reach=1)
_FEW_LEVELS = Kind(diffusions.scalar, coarse=True, rays=("level of f",), reach=3)
_CONSTANT_TEST = Kind(diffusions.with_constant_test, coarse=True, reach=3)
# From the centre the certified c₂ and c₄ are the least ones, so a universal constant is needed in full.
_CENTRED_MOVING = _MOVING._replace(coarse=True, rays=("margin of stability",), reach=0)


def _above(value: Quantity) -> Fraction:
    return rounded(float(value.ball.upper()) * 1.0011, 4)


def _slack(draw: Draw, name: str, hypothesis: str) -> Fraction:
    """Mostly none. Where the assumption is not made, its constant may be far too small."""
    if not draw.assumes(hypothesis):
        return draw.scale(f"slack of {name}", 1e-3, 1, towards=[1e-12])
    return draw.scale(f"slack of {name}", 1, 100) if draw.chance(f"loose {name}", 0.12) else Fraction(1)


def _give_rate(draw: Draw, model: Model, top: Fraction) -> Fraction:
    if not draw.assumes("h1"):
        return abs(draw.admissible(symbols.alpha, 0.1, 10)) or Fraction(1)
    system, noisy = stability.stability(model.drift, model.noise), not stability.is_linear(model)
    first, last = (float(system.gap(Quantity.of(end), noisy=noisy)) for end in (0, top))
    if last <= 0:
        raise Inadmissible("the scheme does not contract")
    best = min(first, -math.log1p(-min(last * top, 0.999)) / top) / 2
    rate = rounded(best, 4)
    if not stability.forgets_at(model, Quantity.of(rate), Quantity.of(top)):
        rate = rounded(best * 0.9989, 4)
    rate, ceiling = rate / _slack(draw, "alpha", "h1"), draw.limits(symbols.alpha)[1]
    draw.give(alpha=(rate := rate if ceiling is None else min(rate, ceiling.value)))
    settling = float(system.gap(Quantity.of(top), noisy=True))
    return min(rate, rounded(settling)) if draw.uses("c4") and settling > 0 else rate


def _give_orders(draw: Draw, model: Model) -> tuple[Fraction, Fraction]:
    """Noise that depends on the state allows only 𝔞 = 1, and then δ = 1/2 unless f has no bias."""
    whole = draw.choice("a", (1, 2, None, 1)) if model.noise.is_constant else 1
    order = 1 + draw.scale("a - 1", 0.01, 1, towards=[1e-6]) if whole is None else Fraction(whole)
    if not (draw.assumes("a_range") or draw.assumes("a_ge_one")) and draw.chance("a below 1", 0.5):
        order = draw.uniform("a below", 0, 1)
    lowest = (1 + order) / Fraction(4) + (order > 1) * Fraction(1, 10)
    weak = draw.choice("delta", (Fraction(1), Fraction(1), lowest, draw.uniform("delta between", lowest, 1)))
    weak = weak if model.noise.is_constant or stability.is_linear(model) else lowest
    # The remarks, which alone have a κ, state the range of δ apart. Elsewhere it is part of (H₃).
    is_free = not draw.assumes("delta_range" if draw.uses("kappa") else "h3")
    if is_free and draw.uses("delta") and draw.chance("delta out of range", 0.6):
        weak = draw.choice("side of delta", (lowest / 2, lowest / 10, Fraction(2), Fraction(0)))
    draw.give(**{name: value for name, value in (("a", order), ("delta", weak)) if draw.uses(name)})
    return order, weak


def _give_assumptions(
    draw: Draw, diffusion_of: Callable[[Draw, Fraction], Diffusion], reach: float
) -> Fraction:
    """The diffusion, f, the start and the constants of the assumptions. It returns the slowest rate."""
    top = draw.admissible(symbols.eta0, 0.01, 4, towards=[1e-8])
    if top <= 0:
        raise Inadmissible("no step is positive")
    drift, noise, test, width = diffusion_of(draw, top)
    draw.give(b=drift.rows, sigma=noise, f=test)
    model = model_of(*map(draw.value, (symbols.b, symbols.sigma, symbols.f)))
    rate, step = _give_rate(draw, model, top), Quantity.of(top)
    for name in filter(draw.uses, ("x", "x0")):
        draw.give(**{name: diffusions.start(draw, drift, width, reach, name)})
    size = len(drift.rows)
    squares = " + ".join(f"{drift.shifted(index)}**2" for index in range(size))
    height = _above(stability.least_height(model, (Quantity.of(drift.centre),) * size, step))
    cone = f"Abs({drift.shifted(0)})" if size == 1 else f"sqrt({squares})"
    draw.give(c1=f"{cone} + {height}" if height else cone)
    if draw.uses("c4"):
        _give_constants(draw, model, step)
    return rate


def _give_constants(draw: Draw, model: Model, step: Quantity) -> None:
    order, weak = map(Quantity.of, _give_orders(draw, model))
    start, cone = tuple(draw.value(symbols.x0)), stability.cone_of(draw.value(symbols.c1))
    least = {
        "c2": lambda: _above(stability.least_c2(model, start, step, order)),
        "c3": lambda: _above(stability.least_c3(model, step, weak)) or draw.scale("c3", 1e-6, 1),
        "c4": lambda: _above(stability.least_c4(model, start, step, cone)),
    }
    for name in filter(draw.uses, least):
        constant = least[name]() * _slack(draw, name, name.replace("c", "h"))
        draw.give(**{name: constant})
        if draw.uses("kappa"):
            factor = draw.choice("kappa", (1, 4, 100))
            draw.give(kappa=factor, **{f"{name}_tilde": constant / factor / _surplus(draw, name)})


def _surplus(draw: Draw, name: str) -> Fraction:
    if draw.assumes(f"{name}_surrogate"):
        return Fraction(1)
    return draw.scale(f"{name} over its surrogate", 1, 100, towards=[1e9])


def _give_step(draw: Draw, variable: Var, *, coarse: bool) -> None:
    """Mostly the largest allowed, for which the constants were made."""
    ceiling = draw.limits(variable)[1]
    if ceiling is not None and (coarse or not draw.chance(f"smaller {variable.name}", 0.3)):
        draw.give(**{variable.name: ceiling.value})
    else:
        draw.admissible(variable, 1e-3, 10, towards=[1e-9])


def _give_at_least(draw: Draw, variable: Var, low: float, high: float, towards: Sequence[float]) -> None:
    """Mostly at its lower bound. With no such bound, it is free to go towards 0."""
    floor = draw.limits(variable)[0]
    if floor is None or floor.value <= 0:
        draw.admissible(variable, low, high, towards)
    else:
        excess = (
            draw.scale(f"excess of {variable.name}", 1, 100, [1e6]) if draw.chance(variable.name, 0.3) else 1
        )
        draw.give(**{variable.name: floor.value * excess})


def _inside(ceiling: Bound) -> Fraction:
    return ceiling.value * (1 - Fraction(ceiling.strict, 1000))


def _give_warm_start(draw: Draw) -> bool:
    """Whether the hypotheses leave τ any value."""
    floor, ceiling = draw.limits(tau)
    if floor is not None and ceiling is not None and floor.value >= ceiling.value:
        draw.give(tau=floor.value)
        return floor.value == ceiling.value
    if ceiling is not None and draw.chance("latest warm start", 0.3):
        draw.give(tau=_inside(ceiling))
    else:
        draw.admissible(tau, 1e-3, 1e3)
    return True


def _one_window(draw: Draw, rate: Fraction, *, coarse: bool) -> None:
    for variable in (gamma0, symbols.gamma):
        if draw.uses(variable.name):
            _give_step(draw, variable, coarse=coarse)
    if draw.uses("m"):
        draw.give(m=draw.choice("m", (1, 2) if draw.assumes("m_range") else (1, 2, 3, 10)))
    draw.give(T=rounded(draw.scale("alpha × T", 0.1, 30 if coarse else 1e4) / rate))
    _give_warm_start(draw)


def _geometric(draw: Draw, rate: Fraction, *, coarse: bool) -> None:
    _give_step(draw, gamma0, coarse=coarse)
    count = draw.count("R", int(draw.assumes("R_ge_one")), 2 if coarse else 6, towards=[] if coarse else [60])
    last = draw.scale("alpha × T_R", 0.1, 1e4, towards=[] if coarse else [1e14, 1e-6]) / rate
    draw.give(R=count, T0=rounded(float(last) * 2 ** ((1 + float(draw.value(symbols.a))) / 2 * count)))
    _give_warm_start(draw)


def _scheduled(draw: Draw, rate: Fraction, *, coarse: bool) -> None:
    """Where the interval for τ is empty, ε is lowered until it is not."""
    _give_step(draw, gamma0, coarse=coarse)
    _give_at_least(draw, r0, 0.01, 100, towards=[1e-9])
    _give_at_least(draw, t_frak, 0.01, 100, towards=[1e-8])
    if draw.uses(theorem.warm_rate.name):
        floor = draw.limits(theorem.warm_rate)[0]
        draw.give(tau1=(0 if floor is None else floor.value) + rounded(draw.scale("tau1", 1e-3, 1) / rate))
    accuracy = _accuracy(draw, coarse=coarse)
    for _ in range(2 if coarse else 20):
        if int(draw.value(scheduled_levels)) > (3 if coarse else _MOST_LEVELS):
            break
        if _give_warm_start(draw):
            return
        draw.give(eps=(accuracy := rounded(min(float(accuracy) / 2, math.pow(accuracy, 1.5)), 1)))
    raise Inadmissible("no warm start fits")


def _accuracy(draw: Draw, *, coarse: bool) -> Fraction:
    """For few levels, ε is often as large as it may be, or a power of two, at which R jumps."""
    if coarse:
        ceiling = draw.limits(eps)[1]
        largest = Fraction(2) if ceiling is None else _inside(ceiling)
        accuracy = draw.choice(
            "kind of eps", (largest, Fraction(1, 2), largest * draw.uniform("eps", 0.2, 1))
        )
    else:
        # Short windows have no closed form for a test function that is not linear.
        top = 0.9 if draw.value(symbols.f).is_affine else 2e-3
        accuracy = draw.scale("eps", 1e-3, top, towards=[1e-12])
    draw.give(eps=accuracy)
    return accuracy


def _family(draw: Draw, kind: Kind, schedule: Callable[..., None]) -> None:
    schedule(draw, _give_assumptions(draw, kind.diffusion, kind.reach), coarse=kind.coarse)
    if kind.rays is not None:
        diffusions.keep_rays(draw, kind.rays)


def arithmetic_clauses(milestone: Milestone) -> list[str]:
    """The cost, and the facts about the schedule. They need no moments, so they get draws of their own."""
    return ["cost", *(fact.label for fact in milestone.properties if isinstance(fact, Labelled))]


def _register(
    milestones: Sequence[Milestone | str],
    clauses: Sequence[str],
    schedule: Callable[..., None],
    work: Mapping[Kind, tuple[int, int]],
) -> None:
    """One family for each kind, with its numbers of draws and of climbs."""
    for kind, (draws, climbs) in work.items():
        family = partial(_family, kind=kind, schedule=schedule)
        witness.family(*milestones, clauses=clauses, draws=draws, climbs=climbs)(family)


_register(
    _ONE_WINDOW,
    ["bias", "variance"],
    _one_window,
    {_SCALAR: (50, 50), _MOVING: (20, 50), _MATRIX: (10, 5), _MOVING_MATRIX: (4, 0), _CURVED: (8, 4)},
)
_register(
    _GEOMETRIC,
    ["integrable", "bias", "variance", "mse"],
    _geometric,
    {
        _SCALAR: (20, 25),
        _MOVING: (8, 5),
        _CENTRED_MOVING: (20, 60),
        _MATRIX: (6, 0),
        _MOVING_MATRIX: (3, 0),
        _CURVED: (5, 3),
    },
)
_register([bounds.proposition_3_1], ["cost"], _geometric, {_SCALAR: (10, 0)})
_register(
    (*_THEOREMS, *REMARKS),
    ["error"],
    _scheduled,
    {_SCALAR: (10, 6), _WAVES: (4, 0), _MATRIX: (3, 0), _FEW_LEVELS: (45, 15), _CONSTANT_TEST: (30, 0)},
)
_register(
    _THEOREMS,
    ["error"],
    _scheduled,
    {_MOVING: (8, 5), _CENTRED_MOVING: (15, 45), _MOVING_MATRIX: (2, 0), _CURVED: (4, 0)},
)
# Under a large κ the bias rises with σ for longer than a grid can follow it, which would look like growth.
_register(REMARKS, ["error"], _scheduled, {_CURVED._replace(rays=()): (4, 0)})
_register(
    (*_THEOREMS, *REMARKS),
    arithmetic_clauses(theorem.theorem_2_1_ii),
    _scheduled,
    {_SCALAR: (4, 0), _FEW_LEVELS: (8, 0)},
)


@witness.family(bounds.display_28, draws=30)
def costs(draw: Draw) -> None:
    draw.give(a=draw.choice("a", (1, 2, 1 + draw.scale("a - 1", 1e-6, 1), draw.uniform("any a", -1, 4))))
    draw.admissible(gamma0, 1e-3, 10)
    draw.admissible(T0, 1e-3, 1e6)
    draw.give(**{R.name: draw.count("R", 0, 60)})


def _any_windows(draw: Draw, diffusion_of: Callable[[Draw, Fraction], Diffusion]) -> None:
    """Reversed and empty windows and negative times are allowed, so they are drawn."""
    step = draw.scale("gamma0", 0.01, 2)
    drift, noise, test, width = diffusion_of(draw, step)
    draw.give(b=drift.rows, sigma=noise, f=test, x0=diffusions.start(draw, drift, width, 3), gamma0=step)
    opening = step * draw.uniform("tau", -2, 6)
    ends = [opening + step * draw.uniform(f"T{rank}", -2, 12) for rank in range(draw.count("levels", 1, 4))]
    draw.give(
        R=len(ends) - 1, tau=opening, horizons=[opening, *ends[1:]] if draw.chance("empty", 0.1) else ends
    )


for _kind, _draws in {_SCALAR: 15, _MOVING: 15, _MATRIX: 6, _MOVING_MATRIX: 4, _CURVED: 3}.items():
    witness.family(bounds.display_32, draws=_draws, climbs=0)(
        partial(_any_windows, diffusion_of=_kind.diffusion)
    )
