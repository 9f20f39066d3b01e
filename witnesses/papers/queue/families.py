"""The instances on which each milestone of the queue is searched, and the curves that its page plots.

Closed forms serve the isotropic model and whatever is a polynomial. One phase is solved on a fine grid, and
two or three on a coarse one.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_FLOOR
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import fmpq

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.papers.queue import chain, lyapunov as stated, stein
from lemmalab.statements.papers.queue.model import r
from lemmalab.statements.papers.queue.processes import eta, k
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.evaluation.witness import Instance, Method, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.queue import instance_parts as parts, lyapunov
from lemmalab.witnesses.papers.queue.exact import exact, fractions, rational
from lemmalab.witnesses.papers.queue.model import QueueModel, queue_model
from lemmalab.witnesses.papers.queue.stability import safe_step

witness = Witness()
_FARTHEST_POINT, _LONGEST_TIME, _SHORTEST_STEP = 300, 16, 0.02
"""How far the grid of one phase goes: in deviations, in relaxation times, and in shares of the safe step."""
Builder = Callable[[Draw, QueueModel], None]
Models = tuple[Callable[[Draw], QueueModel], Method]


def _phases(*counts: int) -> Callable[[Draw], QueueModel]:
    return partial(parts.model, dimensions=counts)


ISOTROPIC: Models = (lambda draw: parts.isotropic_model(draw, 1), "quadrature")
ISOTROPIC_OF_ANY_SIZE: Models = (
    lambda draw: parts.isotropic_model(draw, draw.count("d", 1, 1, [parts.MOST_PHASES])),
    "formula",
)
ANY: Models = (_phases(1, 2, 2, 3, 4), "quadrature")
SOLVED: list[Models] = [(_phases(1), "grid"), (_phases(2, 2, 2, 3), "simulation")]


def _on(
    models: Sequence[Models],
    *milestones: Milestone,
    clauses: Sequence[str] | None = None,
    draws: int | None = None,
) -> Callable[[Builder], Builder]:
    """One family for each kind of model."""

    def build(function: Builder, model: Callable[[Draw], QueueModel], draw: Draw) -> None:
        function(draw, model(draw))

    def register(function: Builder) -> Builder:
        for model, method in models:
            witness.family(*milestones, clauses=clauses, by=method, draws=draws)(
                partial(build, function, model)
            )
        return function

    return register


def _reach(queue: QueueModel, limit: float) -> list[float]:
    """A closed form needs no limit, and with several phases a solver stays near its draws."""
    return [limit] if queue.dimension == 1 and not queue.is_isotropic else []


@_on([ANY], stated.existence)
def explicit_functions(draw: Draw, queue: QueueModel) -> None:
    if draw.uses("Q"):
        draw.give(Q=np.diag([draw.scale(f"Q[{index}]") for index in range(queue.dimension)]))
    Q = lyapunov.common_form(queue)
    kappa = lyapunov.default_weight(queue, Q)
    if draw.uses("kappa"):
        kappa = rational(draw.admissible(stated.kappa, unit=fractions(kappa) / 4))
    function = lyapunov.lyapunov_function(queue, Q, kappa, fmpq(1))
    if draw.chance("slowest direction", 0.6):
        length = draw.scale("|x|")
        draw.give(x=[length * rounded(entry) for entry in lyapunov.slowest_direction(queue, function)])
    else:
        parts.point(
            draw, queue, [], parts.tight_point(queue, function, lyapunov.default_rate(queue, function))
        )


@_on([ISOTROPIC, ANY], stated.generator_bound, stated.moments, clauses=["generator"])
def powers(draw: Draw, queue: QueueModel) -> None:
    parts.point(draw, queue, [], parts.lyapunov_function(draw, queue))


# The constants may depend on the model, so only draws explore it.
@_on([ANY], chain.chain_drift, draws=36)
@_on([ISOTROPIC], chain.chain_drift)
def single_steps(draw: Draw, queue: QueueModel) -> None:
    powers(draw, queue)
    draw.admissible(eta, unit=fractions(safe_step(queue)) / 4, spread=3)


def _time(draw: Draw, queue: QueueModel) -> Fraction:
    if draw.chance("at the start", 0.15):
        return Fraction(0)
    return rounded(draw.scale("t", towards=_reach(queue, _LONGEST_TIME)) / queue.slowest_rate)


@_on([ISOTROPIC, *SOLVED], stated.moments, clauses=["moment_t", "moment_mu", "norm_moment"])
@_on([ISOTROPIC], stated.ergodicity, clauses=["wasserstein"])
@_on(SOLVED, stated.ergodicity)
def relaxation(draw: Draw, queue: QueueModel) -> None:
    parts.point(draw, queue, _reach(queue, _FARTHEST_POINT), parts.lyapunov_function(draw, queue))
    draw.give(t=_time(draw, queue))


@_on([ISOTROPIC], stated.ergodicity, chain.chain_ergodicity, clauses=["weighted_tv", "tv"])
def starts(draw: Draw, queue: QueueModel) -> None:
    """Total variation has a closed form only before the law has spread."""
    parts.point(draw, queue, [], parts.lyapunov_function(draw, queue) if draw.uses("V") else None)
    draw.give(**({"t": 0} if draw.uses("t") else {"k": 0, "eta": _step(draw, queue)}))


@_on([ISOTROPIC, ANY], chain.smoothing, clauses=["lipschitz", "strong_feller"])
def bounded_functions(draw: Draw, queue: QueueModel) -> None:
    """The two points are about a deviation of one step apart, or closer."""
    step, x = draw.admissible(eta), parts.point(draw, queue, [])
    width = float((abs(step) or 1) * queue.noise.diagonal().min()) ** 0.5
    parts.neighbour(draw, x, rounded(width * draw.fraction("|y - x|")))
    start = exact(map(rational, x))
    image = start + queue.exact_drift(start) * rational(step)
    parts.bounded_function(draw, queue.dimension, [rounded(float(entry), 12) for entry in image], width)


@_on(SOLVED, chain.smoothing, clauses=["irreducible"])
def balls(draw: Draw, queue: QueueModel) -> None:
    draw.admissible(eta, unit=fractions(safe_step(queue)) / 2)
    draw.admissible(k, 1, 6)
    parts.neighbour(draw, parts.point(draw, queue, []), draw.scale("|y - x|"))
    draw.admissible(r)


@_on([ISOTROPIC, *SOLVED], chain.one_step_error)
def short_times(draw: Draw, queue: QueueModel) -> None:
    parts.lyapunov_function(draw, queue)
    parts.point(draw, queue, _reach(queue, _FARTHEST_POINT))
    for variable in (chain.time, chain.short_step):
        draw.admissible(variable, towards=_reach(queue, _SHORTEST_STEP))


def _exponent(draw: Draw) -> None:
    """A bound that fails for some ς mostly fails near one of its ends, which the constant may depend on."""
    if draw.uses("varsigma"):
        draw.admissible(stein.varsigma, 0.02, 1)


@_on([ISOTROPIC, ANY], chain.chain_ergodicity, stein.theorem, clauses=["unique"])
def steps(draw: Draw, queue: QueueModel) -> None:
    _exponent(draw)
    draw.admissible(eta, unit=fractions(safe_step(queue)))


def _step(draw: Draw, queue: QueueModel) -> Fraction:
    """Within the witness's own threshold."""
    # The remainder has no closed form that would take its order over, so its grid is taken further.
    shortest = _SHORTEST_STEP / 20 if draw.uses("h") else _SHORTEST_STEP
    share = draw.fraction("share of the safe step", _reach(queue, shortest))
    draw.give(eta=(step := rounded(fractions(safe_step(queue)) * share, way=ROUND_FLOOR)))
    return step


@_on([ISOTROPIC_OF_ANY_SIZE], chain.chain_ergodicity, clauses=["wasserstein", "moments"])
@_on(SOLVED, chain.chain_ergodicity, clauses=["wasserstein", "tv", "moments"])
def long_runs(draw: Draw, queue: QueueModel) -> None:
    step = _step(draw, queue)
    parts.point(draw, queue, _reach(queue, _FARTHEST_POINT))
    draw.give(
        k=round(_time(draw, queue) / step), ell=draw.count("ell", 2 * draw.assumes("ell_ge_two"), 4, [5])
    )


@_on([(_phases(1), "quadrature"), (_phases(2), "simulation")], stein.regularity)
def stein_solutions(draw: Draw, queue: QueueModel) -> None:
    """Collocation on the line costs the same at every scale."""
    size = queue.dimension
    parts.lipschitz_function(draw, size)
    x = parts.point(draw, queue, [])
    length = draw.fraction("|y - x|") * draw.beyond("near") / size
    parts.neighbour(draw, x, rounded(length))
    draw.give(i=draw.choice("i", range(1, size + 1)), j=draw.choice("j", range(1, size + 1)))
    _exponent(draw)


@_on([ISOTROPIC_OF_ANY_SIZE, *SOLVED], stein.theorem, clauses=["wasserstein"])
@_on(SOLVED, stein.remainder)
def invariant_laws(draw: Draw, queue: QueueModel) -> None:
    if draw.uses("h"):
        parts.lipschitz_function(draw, queue.dimension)
    _step(draw, queue)
    _exponent(draw)


def _halving(phases: int, count: int, worst: Instance) -> Iterator[Instance]:
    """The worst instance's patience and slack, with Erlang service and Poisson arrivals, at ς near 0."""
    first, *routing = np.eye(phases + 1, phases, dtype=int).tolist()
    keys: dict[str, Any] = {"p": first, "v": [phases] * phases, "P": routing, "ca2": 1}
    keys |= {name: Fraction(worst[name]) for name in ("alpha", "beta")}
    largest = fractions(safe_step(queue_model(**keys)))
    for halvings in range(count):
        yield {**keys, "varsigma": Fraction(1, 100), "eta": largest / 2**halvings}


for _size, _count, _service in ((1, 6, "exponential"), (2, 5, "Erlang-2"), (3, 4, "Erlang-3")):
    _title = f"The error with {_service} service"
    _sweep = witness.sweep(stein.theorem, clause="wasserstein", key="eta", title=_title, fit=True)
    _sweep(partial(_halving, _size, _count))
