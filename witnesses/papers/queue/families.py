"""The instances on which each milestone of the queue is searched, and the curves that its page plots.

One phase is solved fastest, so it gets most draws and the rays. Fewer draws go to two phases and more.
"""

from collections.abc import Callable, Iterator, Sequence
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
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.queue import instance_parts as parts, lyapunov
from lemmalab.witnesses.papers.queue.exact import exact, fractions, rational
from lemmalab.witnesses.papers.queue.instance_parts import MILD, MODERATE, WIDE, Spread
from lemmalab.witnesses.papers.queue.model import QueueModel, queue_model
from lemmalab.witnesses.papers.queue.stability import safe_step

witness = Witness()
ANY_DIMENSION = (1, 2, 2, 3, 3, 4, 6)
Builder = Callable[[Draw, QueueModel], None]


def _by_dimension(
    milestone: Milestone, draws: tuple[int, int, int], clauses: Sequence[str] | None = None
) -> Callable[[Builder], Builder]:
    """Three families from one function, with these numbers of draws for one, two and three phases."""

    def build(function: Builder, size: int, spread: Spread, draw: Draw) -> None:
        function(draw, parts.model(draw, [size], spread))

    def register(function: Builder) -> Builder:
        for size, count in enumerate(draws, start=1):
            climbs, spread = (count // 2, MODERATE) if size == 1 else (0, MILD)
            family = witness.family(milestone, clauses=clauses, draws=count, climbs=climbs, rays=size == 1)
            family(partial(build, function, size, spread))
        return function

    return register


@witness.family(
    stated.existence,
    clauses=["q_posdef", "q_normalised", "cqlf_strict", "cqlf_weak", "smooth"],
    draws=20,
    climbs=0,
)
def models(draw: Draw) -> None:
    size = parts.model(draw, ANY_DIMENSION, WIDE).dimension
    _perhaps_kappa(draw)
    if draw.uses("Q"):
        draw.give(Q=np.diag([draw.scale(f"Q[{index}]", 0.3, 3) for index in range(size)]))


def _perhaps_kappa(draw: Draw) -> None:
    if draw.uses("kappa"):
        draw.admissible(stated.kappa, 0.01, 100)


@witness.family(
    stated.existence, clauses=["nonneg", "lower", "upper", "gradient", "drift"], draws=30, climbs=10
)
def points_of_the_explicit_function(draw: Draw) -> None:
    queue = parts.model(draw, ANY_DIMENSION, WIDE)
    _perhaps_kappa(draw)
    Q = lyapunov.common_form(queue)
    kappa = fmpq(draw.instance["kappa"]) if "kappa" in draw.instance else lyapunov.default_weight(queue, Q)
    function = lyapunov.lyapunov_function(queue, Q, kappa, fmpq(1))
    if draw.chance("slowest direction", 0.4):
        length = draw.scale("|x|", 1, 1e4, towards=[1e9])
        draw.give(x=[length * rounded(entry) for entry in lyapunov.slowest_direction(queue, function)])
    else:
        tight = parts.tight_point(queue, function, lyapunov.default_rate(queue, function))
        parts.point(draw, queue.dimension, 1e4, [1e9], tight)


@witness.family(stated.generator_bound, stated.moments, clauses=["generator"], draws=40, climbs=15)
def powers(draw: Draw) -> None:
    queue = parts.model(draw, ANY_DIMENSION[:-1], WIDE)
    parts.point(draw, queue.dimension, 1e3, [1e9], parts.lyapunov_function(draw, queue))


def _time(draw: Draw, queue: QueueModel, longest: float, towards: Sequence[float] = ()) -> Fraction:
    """In relaxation times."""
    if draw.chance("at the start", 0.08):
        return Fraction(0)
    return rounded(draw.scale("t", 0.02, longest, towards) / queue.slowest_rate)


@_by_dimension(stated.moments, (30, 8, 3), ["moment_t", "moment_mu", "norm_moment"])
def moments(draw: Draw, queue: QueueModel) -> None:
    tight = parts.lyapunov_function(draw, queue)
    parts.point(draw, queue.dimension, 10 if queue.dimension == 1 else 2, tight=tight)
    draw.give(t=_time(draw, queue, 5))


@_by_dimension(stated.ergodicity, (20, 5, 1))
def relaxation(draw: Draw, queue: QueueModel) -> None:
    parts.lyapunov_function(draw, queue)
    parts.point(draw, queue.dimension, 5 if queue.dimension == 1 else 2, [100])
    draw.give(t=_time(draw, queue, 2, [16]))


@witness.family(chain.smoothing, clauses=["lipschitz", "strong_feller"], draws=40, climbs=40)
def bounded_functions(draw: Draw) -> None:
    queue = parts.model(draw, (1, 1, 2, 3, 5), WIDE)
    step = draw.admissible(eta, 1e-4, 10)
    x = parts.point(draw, queue.dimension, 10)
    width = float(abs(step) or 1) ** 0.5
    parts.neighbour(draw, x, 3 * width)
    start = exact(map(rational, x))
    image = start + queue.exact_drift(start) * rational(step)
    parts.bounded_function(draw, queue.dimension, [rounded(float(entry), 12) for entry in image], width)
    if not draw.assumes("f_bound"):
        draw.admissible(chain.K, 0.1, 10)


@_by_dimension(chain.smoothing, (12, 4, 2), ["irreducible"])
def balls(draw: Draw, queue: QueueModel) -> None:
    draw.admissible(eta, 0.02, 0.3)
    draw.admissible(k, 1, 6)
    parts.neighbour(draw, parts.point(draw, queue.dimension, 3), 100)
    draw.admissible(r, 0.01, 3)


@_by_dimension(chain.one_step_error, (20, 4, 2))
def short_times(draw: Draw, queue: QueueModel) -> None:
    parts.lyapunov_function(draw, queue)
    parts.point(draw, queue.dimension, 5, [300])
    draw.admissible(chain.time, 1e-3, 1, towards=[1e-7])
    draw.admissible(chain.short_step, 1e-3, 1, towards=[1e-7])


def _single_steps(draw: Draw, dimensions: Sequence[int], spread: Spread) -> None:
    queue = parts.model(draw, dimensions, spread)
    # With no threshold on the step, it is far out that a long one may outrun the drift.
    furthest, far = (30, 1e6) if draw.assumes("small_step") else (1e5, 1e10)
    parts.point(draw, queue.dimension, furthest, [far], parts.lyapunov_function(draw, queue))
    draw.admissible(eta, 1e-3, 0.36, towards=[1e-9])


witness.family(chain.chain_drift, clauses=["drift"], draws=220, climbs=20)(
    partial(_single_steps, dimensions=[1], spread=MODERATE)
)
witness.family(chain.chain_drift, draws=40, climbs=10)(
    partial(_single_steps, dimensions=[1, 2, 2, 3, 4], spread=WIDE)
)


@witness.family(chain.chain_ergodicity, stein.theorem, clauses=["unique"], draws=60, climbs=0)
def steps(draw: Draw) -> None:
    parts.model(draw, ANY_DIMENSION, WIDE)
    _exponent(draw)
    draw.admissible(eta, 1e-2, 0.25)


def _exponent(draw: Draw) -> None:
    if draw.assumes("varsigma_pos"):
        draw.admissible(stein.varsigma, 1e-3, 1)
    elif draw.uses("varsigma"):
        draw.give(varsigma=-draw.uniform("varsigma", 0, 1))


def _step(draw: Draw, queue: QueueModel) -> Fraction:
    """A grid grows as the step shrinks, so the step stays within a few octaves of the witness's threshold."""
    largest = fractions(safe_step(queue))
    share = draw.scale("eta share", 1 / 4 if queue.dimension == 1 else 1 / 2, 1, towards=[1 / 40])
    step: Fraction = min(largest, rounded(largest * share))
    draw.give(eta=step)
    return step


@_by_dimension(chain.chain_ergodicity, (20, 5, 3), ["wasserstein", "tv", "moments"])
def long_runs(draw: Draw, queue: QueueModel) -> None:
    step = _step(draw, queue)
    parts.point(draw, queue.dimension, 5 if queue.dimension == 1 else 2, [100])
    draw.give(
        k=round(_time(draw, queue, 2, [16]) / step),
        ell=draw.count("ell", 2 if draw.assumes("ell_ge_two") else 0, 8),
    )


def _indices(draw: Draw, size: int) -> None:
    draw.give(i=draw.choice("i", range(1, size + 1)), j=draw.choice("j", range(1, size + 1)))


@_by_dimension(stein.regularity, (30, 6, 2))
def stein_solutions(draw: Draw, queue: QueueModel) -> None:
    size = queue.dimension
    parts.lipschitz_function(draw, size)
    x = parts.point(draw, size, 5 if size == 1 else 1, [1e5])
    parts.neighbour(draw, x, 0.99 / size**0.5 if draw.assumes("near") else 30, [1e-5])
    _indices(draw, size)
    _exponent(draw)


@_by_dimension(stein.remainder, (16, 3, 1))
def remainders(draw: Draw, queue: QueueModel) -> None:
    parts.lipschitz_function(draw, queue.dimension)
    _step(draw, queue)
    _exponent(draw)


@_by_dimension(stein.theorem, (24, 6, 2), ["wasserstein"])
def invariant_laws(draw: Draw, queue: QueueModel) -> None:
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


for _phases, _count, _service in ((1, 6, "exponential"), (2, 5, "Erlang-2"), (3, 4, "Erlang-3")):
    _title = f"The error with {_service} service"
    _sweep = witness.sweep(stein.theorem, clause="wasserstein", key="eta", title=_title, fit=True)
    _sweep(partial(_halving, _phases, _count))
