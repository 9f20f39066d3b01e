"""The parts that the queue's instances are drawn from: models, Lyapunov functions, points, test functions."""

from collections.abc import Sequence
from decimal import ROUND_FLOOR
from fractions import Fraction
from typing import Any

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

MOST_PHASES = 8
"""For a size that the search pushes. The model itself stops at eight times that."""


def _shares(draw: Draw, name: str, count: int, skipped: int = -1) -> list[fmpq]:
    """Probabilities with small denominators, which are often 0."""
    weights = [
        0 if k == skipped else draw.choice(f"{name}[{k}]", (0, 1, 1, 2, 3, 0, 8)) for k in range(count)
    ]
    weights[-1] += not any(weights)
    return [fmpq(weight, sum(weights)) for weight in weights]


def model(draw: Draw, dimensions: Sequence[int]) -> QueueModel:
    """Any routing and rates, rescaled to a mean service time of 1."""
    size = draw.choice("d", dimensions)
    p = exact(_shares(draw, "p", size))
    P = exact(_shares(draw, f"P[{row}]", size + 1, row)[:-1] for row in range(size))
    v = exact(rational(rounded(draw.scale(f"v[{k}]", 1), 2) if k else Fraction(1)) for k in range(size))
    # With one phase, a solver follows the patience and the noise far from 1.
    far = [1e-3, 1e3] if size == 1 else []
    keys: dict[str, Any] = {"p": fractions(p), "P": fractions(P), "alpha": draw.scale("alpha", towards=far)}
    keys["beta"] = draw.signed("beta") if draw.chance("slack") else 0
    if draw.chance("the queue's own noise", 0.2):
        keys["ca2"] = draw.scale("ca2")
    else:
        level = draw.scale("sigma", towards=far)
        keys["sigma"] = [
            [level * _mixing(draw, row, column) for column in range(size)] for row in range(size)
        ]
        keys["beta"] *= level
    try:
        keys["v"] = fractions(v * (inverse(service_matrix(v, P)) @ p).sum())
        drawn = queue_model(**keys)
    except (InputError, ZeroDivisionError) as error:
        raise Inadmissible(str(error)) from None
    draw.give(**keys)
    return drawn


def _mixing(draw: Draw, row: int, column: int) -> Fraction:
    if row == column:
        return rounded(draw.scale(f"sigma[{row}]"), 2) if row else Fraction(1)
    return draw.choice(f"sigma[{row},{column}]", (0, 1, -1)) * Fraction(column < row, 2)


def isotropic_model(draw: Draw, size: int) -> QueueModel:
    """Every rate is 1, so that each coordinate is an Ornstein–Uhlenbeck process."""
    unit, level = np.eye(size, dtype=int), draw.scale("sigma")
    keys: dict[str, Any] = {"p": unit[0].tolist(), "v": [1] * size, "P": (0 * unit).tolist(), "alpha": 1}
    keys["beta"] = level * draw.signed("beta") if draw.chance("slack", 0.3) else 0
    keys["sigma"] = [[level * entry for entry in row] for row in unit.tolist()]
    draw.give(**keys)
    return queue_model(**keys)


def lyapunov_function(draw: Draw, queue: QueueModel) -> Exact | None:
    """(A.4) or a quadratic form, with constants up to the best. Returns the point where they are tight."""
    shift = draw.scale("c2") if draw.chance("shifted") else Fraction(0)
    build = _with_cutoff if draw.chance("cutoff") else _quadratic
    function = build(draw, queue, shift)
    best = lyapunov.critical_rate(queue, function)
    if best <= 0:
        raise Inadmissible("the quadratic form does not decay in both regimes")
    rate = rounded(best / draw.excess("slack of c1"), way=ROUND_FLOOR)
    least = int(draw.assumes("ell_pos"))
    # Only closed forms afford a high power.
    power = (
        draw.count("ell", least, 3, [5]) if queue.is_isotropic else least + draw.choice("ell", (0, 1, 1, 2))
    )
    first, last = (lyapunov.drift_constant(queue, function, rational(rate), ell) for ell in (1, power))
    if first is None or last is None:
        raise Inadmissible("no drift condition holds at this rate")
    draw.give(c1=rate * draw.beyond("lyapunov"), c1_breve=fractions(first), ell=power)
    if draw.uses("cl"):
        draw.give(cl=fractions(last) / draw.beyond("generator"))
    return tight_point(queue, function, rational(rate), power)


def tight_point(queue: QueueModel, function: Piecewise, rate: fmpq, power: int = 1) -> Exact | None:
    return maximiser(lyapunov.drift_excess(queue, function, rate, power if queue.dimension == 1 else 1))


def _with_cutoff(draw: Draw, queue: QueueModel, shift: Fraction) -> Piecewise:
    Q = lyapunov.common_form(queue)
    kappa = rounded(max(lyapunov.critical_weight(queue, Q), 0.2) * (1 + draw.scale("kappa")))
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
    draw: Draw, queue: QueueModel, towards: Sequence[float], tight: Exact | None = None
) -> list[Fraction]:
    """Gives `x`. Points drawn freely would miss the kink, the thin strip beside it, and the tight point."""
    place = draw.choice(
        "place of x", ("origin", "strip", "away", "away", "away" if tight is None else "tight")
    )
    x = [Fraction(0)] * queue.dimension
    if tight is not None and place == "tight":
        x = [entry.limit_denominator(10**6) for entry in fractions(tight)]
    elif place != "origin" and (place == "away" or queue.dimension > 1):
        length = rounded(draw.scale("|x|", towards=towards) * float(queue.noise.max()) ** 0.5)
        x = [length * entry for entry in _heading(draw, "x", queue.dimension)]
    if place == "strip":
        x[-1] -= sum(x) + draw.uniform("depth", 0, 1)
    draw.give(x=x)
    return x


def _heading(draw: Draw, name: str, size: int) -> list[Fraction]:
    return [Fraction(draw.choice(f"sign of {name}", (1, -1)))] if size == 1 else draw.direction(name, size)


def neighbour(draw: Draw, x: Sequence[Fraction], length: Fraction) -> None:
    """Gives `y`, within `length` of x in each coordinate."""
    draw.give(y=[entry + length * step for entry, step in zip(x, _heading(draw, "y", len(x)), strict=True)])


def _ridge(draw: Draw, name: str, size: int) -> str:
    """A linear form of slope at most 1."""
    direction = _heading(draw, name, size)
    length = abs(direction[0]) if size == 1 else rounded(1.01 * float(sum(w * w for w in direction)) ** 0.5)
    return "(" + " + ".join(f"({rounded(w / length)})*x{k + 1}" for k, w in enumerate(direction)) + ")"


def lipschitz_function(draw: Draw, size: int) -> None:
    """Gives `h`. Kinks and fast waves are drawn with one phase, where the solver resolves them."""
    u, shift = _ridge(draw, "h", size), draw.choice("h shift", (0, 1, -1))
    shapes = [u, f"sqrt(4 + ({u} - ({shift}))**2) - sqrt({4 + shift**2})"]
    if size == 1:
        width = draw.scale("h width")
        shapes += [
            f"Abs({u} - ({shift})) - {abs(shift)}",
            f"Max(-{width}, Min({u}, {width}))",
            f"{width}*tanh({u}/({width}))",
        ]
    shape, factor = draw.choice("h shape", shapes), draw.beyond("h_lipschitz")
    draw.give(h=shape if factor == 1 else f"{factor}*({shape})")


def bounded_function(draw: Draw, size: int, centre: Sequence[Fraction], width: float) -> None:
    """Gives `f` and `K`: a step, a ramp or a wave that passes within about `width` of `centre`."""
    slopes, height = _heading(draw, "f", size), draw.scale("K")
    u = " + ".join(f"({w})*(x{k + 1} - ({c}))" for k, (w, c) in enumerate(zip(slopes, centre, strict=True)))
    unit = rounded(width, 2)
    u = f"{draw.scale('f steepness') / unit}*({u} + ({unit * draw.choice('f offset', (0, 0, 1))}))"
    draw.give(
        f=f"{height}*{draw.choice('f shape', ('sign', 'sign', 'tanh', 'sin'))}({u})",
        K=height / draw.beyond("f_bound"),
    )
