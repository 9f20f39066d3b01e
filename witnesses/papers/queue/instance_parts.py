"""The parts that the queue's instances are drawn from: models, Lyapunov functions, points, test functions."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Inadmissible
from lemmalab.witnesses.papers.queue import lyapunov
from lemmalab.witnesses.papers.queue.exact import Exact, exact, fractions, inverse, rational
from lemmalab.witnesses.papers.queue.model import QueueModel, queue_model, service_matrix
from lemmalab.witnesses.papers.queue.piecewise import Piecewise, coordinates
from lemmalab.witnesses.papers.queue.positivity import maximiser


class Spread(NamedTuple):
    """How far from 1 the patience rate and the noise may be, and how far apart the phases' rates."""

    patience: float
    rates: float
    noise: float


WIDE, MODERATE, MILD = Spread(100, 100, 10), Spread(6, 10, 2), Spread(3, 3, 1.4)


def _shares(draw: Draw, name: str, count: int, skipped: int = -1) -> list[fmpq]:
    """Probabilities with small denominators, which are often 0."""
    weights = [
        0 if k == skipped else draw.choice(f"{name}[{k}]", (0, 1, 1, 2, 3, 0, 8)) for k in range(count)
    ]
    weights[-1] += not any(weights)
    return [fmpq(weight, sum(weights)) for weight in weights]


def model(draw: Draw, dimensions: Sequence[int], spread: Spread) -> QueueModel:
    """Any routing and rates, rescaled to a mean service time of 1."""
    size = draw.choice("d", dimensions)
    p = exact(_shares(draw, "p", size))
    P = exact(_shares(draw, f"P[{row}]", size + 1, row)[:-1] for row in range(size))
    v = exact(rational(rounded(draw.scale(f"v[{k}]", 1, spread.rates), 2)) for k in range(size))
    keys: dict[str, Any] = {"p": fractions(p), "P": fractions(P)}
    keys["alpha"] = draw.scale("alpha", 1 / spread.patience, spread.patience)
    keys["beta"] = draw.signed("beta", 0.1, spread.noise + 0.5) if draw.chance("slack", 0.6) else 0
    if draw.chance("the queue's own noise", 0.2):
        keys["ca2"] = draw.uniform("ca2", 0, 2 * spread.noise)
    else:
        keys["sigma"] = [[_noise(draw, row, column, spread) for column in range(size)] for row in range(size)]
    try:
        keys["v"] = fractions(v * (inverse(service_matrix(v, P)) @ p).sum())
        drawn = queue_model(**keys)
    except (InputError, ZeroDivisionError) as error:
        raise Inadmissible(str(error)) from None
    draw.give(**keys)
    return drawn


def _noise(draw: Draw, row: int, column: int, spread: Spread) -> Fraction:
    if row == column:
        return draw.scale(f"sigma[{row}]", 1 / spread.noise, spread.noise)
    return draw.uniform(f"sigma[{row},{column}]", -0.6, 0.6) if column < row else Fraction(0)


def lyapunov_function(draw: Draw, queue: QueueModel) -> Exact | None:
    """(A.4) or a quadratic form, with constants up to the best. Returns the point where they are tight."""
    has_room = draw.chance("room to spare", 0.5)
    shift = draw.scale("c2", 0.01, 10) if has_room else Fraction(0)
    build = _quadratic if draw.chance("quadratic", 0.5) else _with_cutoff
    function = build(draw, queue, shift)
    best = lyapunov.critical_rate(queue, function)
    if best <= 0:
        raise Inadmissible("the quadratic form does not decay in both regimes")
    rate = rounded(best * draw.uniform("c1", 0.1, 1))
    power = draw.choice("ell", (1, 1, 1, 1, 2, 3) if draw.assumes("ell_pos") else (0, 1, 2))
    slack = 1 + draw.scale("excess", 0.01, 1) if has_room and draw.chance("loose", 0.5) else 1
    first, last = (lyapunov.drift_constant(queue, function, rational(rate), ell) for ell in (1, power))
    if first is None or last is None:
        raise Inadmissible("no drift condition holds at this rate")
    draw.give(c1=rate * _beyond(draw, "lyapunov"), c1_breve=fractions(first) * slack, ell=power)
    if draw.uses("cl"):
        draw.give(cl=fractions(last) * slack / _beyond(draw, "generator"))
    return tight_point(queue, function, rational(rate), power)


def _beyond(draw: Draw, hypothesis: str) -> Fraction:
    """A factor by which to overstep a hypothesis that the statement does not have."""
    return Fraction(1) if draw.assumes(hypothesis) else draw.scale(f"beyond {hypothesis}", 1, 100, [1e8])


def tight_point(queue: QueueModel, function: Piecewise, rate: fmpq, power: int = 1) -> Exact | None:
    return maximiser(lyapunov.drift_excess(queue, function, rate, power if queue.dimension == 1 else 1))


def _with_cutoff(draw: Draw, queue: QueueModel, shift: Fraction) -> Piecewise:
    Q = lyapunov.common_form(queue)
    kappa = rounded(max(lyapunov.critical_weight(queue, Q), 0.2) * draw.scale("kappa", 1.1, 10))
    draw.give(Q=fractions(Q), kappa=kappa, c2=shift)
    return lyapunov.lyapunov_function(queue, Q, rational(kappa), rational(shift))


def _quadratic(draw: Draw, queue: QueueModel, shift: Fraction) -> Piecewise:
    Q, y = lyapunov.common_form(queue), coordinates(queue.dimension)
    terms = [
        f"{Q[i, j]}*" + (f"x{i + 1}**2" if i == j else f"x{i + 1}*x{j + 1}")
        for i, j in zip(*np.nonzero(Q != 0), strict=True)
    ]
    draw.give(V=" + ".join([*terms, str(shift)]))
    function: Piecewise = y @ Q @ y + rational(shift)
    return function


def point(
    draw: Draw, size: int, furthest: float, towards: Sequence[float] = (), tight: Exact | None = None
) -> list[Fraction]:
    """Gives `x`. Points drawn freely would miss the kink, the thin strip beside it, and the tight point."""
    if tight is not None and draw.chance("tight point", 0.5):
        x: list[Fraction] = [entry.limit_denominator(10**6) for entry in fractions(tight)]
    else:
        in_strip = draw.chance("in the strip", 0.3)
        length = draw.scale("|x|", 0.05, furthest, () if in_strip and size == 1 else towards)
        x = [length * entry for entry in draw.direction("x", size)]
        if in_strip:
            x[-1] -= sum(x) + draw.uniform("depth", 0, 1)
    draw.give(x=x)
    return x


def neighbour(draw: Draw, x: Sequence[Fraction], furthest: float, towards: Sequence[float] = ()) -> None:
    """Gives `y`, within `furthest` of x in each coordinate."""
    length = draw.scale("|y - x|", furthest / 300, furthest, towards)
    draw.give(y=[entry + length * step for entry, step in zip(x, draw.direction("y", len(x)), strict=True)])


def _ridge(draw: Draw, name: str, size: int) -> str:
    """A linear form of slope at most 1."""
    direction = draw.direction(name, size)
    length = abs(direction[0]) if size == 1 else rounded(1.01 * float(sum(w * w for w in direction)) ** 0.5)
    return "(" + " + ".join(f"({rounded(w / length)})*x{k + 1}" for k, w in enumerate(direction)) + ")"


def lipschitz_function(draw: Draw, size: int) -> None:
    """Gives `h`. Kinks and fast waves are drawn with one phase, where the solver resolves them."""
    u, shift = _ridge(draw, "h", size), draw.uniform("h shift", -3, 3)
    shapes = [u, f"sqrt(4 + ({u} - ({shift}))**2) - sqrt({4 + shift**2})"]
    if size == 1:
        width = draw.scale("h width", 0.2, 3)
        shapes += [
            f"Abs({u} - ({shift})) - {abs(shift)}",
            f"Max(-{width}, Min({u}, {width}))",
            f"{width}*tanh({u}/({width}))",
        ]
    shape, factor = draw.choice("h shape", shapes), _beyond(draw, "h_lipschitz")
    draw.give(h=shape if factor == 1 else f"{factor}*({shape})")


def bounded_function(draw: Draw, size: int, centre: Sequence[Fraction], width: float) -> None:
    """Gives `f` and `K`: a step, a ramp or a wave that passes within about `width` of `centre`."""
    slopes, height = draw.direction("f", size), draw.scale("K", 0.1, 10)
    u = " + ".join(f"({w})*(x{k + 1} - ({c}))" for k, (w, c) in enumerate(zip(slopes, centre, strict=True)))
    unit = rounded(width, 2)
    u = f"{draw.scale('f steepness', 0.3, 10) / unit}*({u} + ({unit * draw.uniform('f offset', -1, 1) ** 3}))"
    draw.give(f=f"{height}*{draw.choice('f shape', ('sign', 'sign', 'tanh', 'sin'))}({u})", K=height)
