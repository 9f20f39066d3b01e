"""The limit of an iteration x ↦ g(x), shown by following it into a stretch where g contracts."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb, ctx

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls, ball_of
from lemmalab.witnesses.symbolic.arithmetics.intervals import Interval, Intervals, absolute
from lemmalab.witnesses.symbolic.asymptotics.maxima import root_near
from lemmalab.witnesses.symbolic.nodes import Node

_BITS, _STEPS = 1024, 600
_RADIUS, _STILL = 2.0**-20, 2.0**-120


class Attractor(NamedTuple):
    point: Node | Quantity
    rate: Fraction
    """Below 1. In the end the nth term is within its nth power of the point."""


@lru_cache(maxsize=256)
def attractor(step: Node, unknown: Node, first: Node) -> Attractor | None:
    """None where no contraction is reached, as near a fixed point with slope ±1."""
    with ctx.workprec(_BITS), suppress(NoMethod, Undecided):
        value = move = _exactly(first, {})
        for _ in range(_STEPS):
            following = _exactly(step, {unknown: value})
            value, move = following, abs(following - value)
            if move < _STILL:
                break
        return _contracted(step, unknown, value) if abs(value) < 1 / _RADIUS else None
    return None


def _exactly(node: Node, point: dict[Node, arb]) -> arb:
    balls = Balls(point)
    value: arb = balls.value(node)
    if balls.tied or not value.is_finite() or not value.rad() < _RADIUS:
        raise Undecided("an orbit cannot be followed")
    return value


def _contracted(step: Node, unknown: Node, value: arb) -> Attractor | None:
    """By Banach's theorem, on the stretch around a term."""
    low, high = float(value) - 2 * _RADIUS, float(value) + 2 * _RADIUS
    inside = Intervals({unknown: Interval(low, high)})
    if not inside.is_smooth(step, unknown.name):
        return None
    slope = absolute(inside.value(derivative(step, unknown.name))).high
    if not slope < 1:
        return None
    reach = abs(_exactly(step, {unknown: value}) - value) / (1 - ball_of(Fraction(slope)))
    if not reach + value.rad() < _RADIUS:
        return None
    rate = Fraction(int(1000 * slope) + 2, 1000) if slope < 0.99 else (1 + Fraction(slope)) / 2
    exact = root_near(step - unknown, unknown, low + _RADIUS / 2, high - _RADIUS / 2)
    return Attractor(exact or Quantity.enclosed(value + arb(0, 1) * reach, "a contraction"), rate)
