"""Quadrature rules written out in the unknowns. They guide the search, and no verdict rests on them."""

import math
from collections.abc import Iterable
from fractions import Fraction

from lemmalab.witnesses.library.calculus.analysis.expressions import at
from lemmalab.witnesses.numerics.quadrature import legendre_rule
from lemmalab.witnesses.symbolic.nodes import ONE, ZERO, Node, combined

_POINTS = 12
_STEP, _STEPS = 1 / 6, range(-18, 19)


def sketched_integral(formula: Node, x: Node, low: Node | None, high: Node | None) -> Node:
    if low is not None and high is not None:
        return _by_rule(formula, x, low, high - low, zip(*legendre_rule(_POINTS), strict=True)) * (high - low)
    if low is not None:
        return _by_rule(formula, x, low, ONE, _ray_rule())
    if high is not None:
        return _by_rule(formula, x, high, -ONE, _ray_rule())
    return sketched_integral(formula, x, None, ZERO) + sketched_integral(formula, x, ZERO, None)


def _ray_rule() -> Iterable[tuple[float, float]]:
    """The trapezoidal rule in t, for the distance exp(sinh t) from the end."""
    for t in (_STEP * step for step in _STEPS):
        distance = math.exp(math.sinh(t))
        yield distance, _STEP * math.cosh(t) * distance


def _by_rule(formula: Node, x: Node, start: Node, scale: Node, rule: Iterable[tuple[float, float]]) -> Node:
    terms = (Fraction(weight) * at(formula, {x: start + scale * Fraction(place)}) for place, weight in rule)
    return combined("add", terms, ZERO)
