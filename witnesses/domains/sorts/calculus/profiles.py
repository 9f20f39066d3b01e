"""Families of real functions of one variable, in unknown coefficients and knots."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.symbolic.nodes import ZERO, Node, apply, constant

SMOOTH = 1000
"""An order above any that a statement asks for."""
_ROOTS = (Fraction(1, 2), Fraction(3, 2), Fraction(-1, 2))
"""Not Lipschitz; 𝒞¹ but not 𝒞²; integrable but not bounded."""


@dataclass(frozen=True)
class Knobs:
    """The unknowns of one function. A `centred` one is level at 0, or has its kink there."""

    choices: Choices
    name: str
    is_centred: bool = False

    def __call__(self, word: str) -> Node:
        return constant(self.choices.real(f"{self.name} {word}"))

    def positive(self, word: str) -> Node:
        return constant(self.choices.positive(f"{self.name} {word}"))

    def knot(self, side: int = 1) -> Node:
        word = f"knot {side}"
        if not self.is_centred:
            return self(word)
        return constant(scalars.multiply(side, self.choices.nonnegative(f"{self.name} {word}")))

    @property
    def place(self) -> Node:
        return ZERO if self.is_centred else self("place")


Profile: TypeAlias = Callable[[Knobs, Node], Node]


class Family(NamedTuple):
    words: str
    profile: Profile
    """Without its constant term."""
    order: int = SMOOTH
    """The k for which its members are 𝒞ᵏ, and −1 if they jump."""
    can_bend: bool = False
    """Whether some members that no earlier family has are convex."""


def polynomial(degree: int) -> Profile:
    def profile(knobs: Knobs, x: Node) -> Node:
        return sum((knobs(f"x^{k}") * x**k for k in range(1 + knobs.is_centred, degree + 1)), ZERO)

    return profile


def _hinge(x: Node) -> Node:
    return apply("max", x, 0)


def _spline(degree: int, *sides: int) -> Profile:
    """Its highest derivative jumps at each knot. With two knots and degree 2, Huber's function is one."""

    def profile(knobs: Knobs, x: Node) -> Node:
        turns = (
            knobs(f"turn {side}") * _hinge(_beyond(x, knobs.knot(side), side)) ** degree for side in sides
        )
        return sum(turns, polynomial(degree)(knobs, x))

    return profile


def _beyond(x: Node, knot: Node, side: int) -> Node:
    return x - knot if side > 0 else knot - x


def _kinked(knobs: Knobs, x: Node) -> Node:
    return knobs("x^1") * x + knobs("x^2") * x**2 + knobs("kink") * apply("abs", x - knobs.place)


def _tent(knobs: Knobs, x: Node) -> Node:
    return knobs("height") * _hinge(knobs.positive("width") - apply("abs", x - knobs.place))


def _jumping(knobs: Knobs, x: Node) -> Node:
    relation = knobs.choices.option(f"{knobs.name} jumps", ("le", "lt"))
    return knobs("x^1") * x + apply("if", apply(relation, knobs.place, x), knobs("jump"), 0)


def _wave(knobs: Knobs, x: Node) -> Node:
    angle = knobs.positive("frequency") * x
    return knobs("sine") * apply("sin", angle) + knobs("cosine") * apply("cos", angle)


def _power(knobs: Knobs, x: Node) -> Node:
    exponent = knobs.choices.option(f"{knobs.name} power", _ROOTS)
    return knobs("height") * apply("abs", x - knobs.place) ** exponent


def _flicker(knobs: Knobs, x: Node) -> Node:
    """It has no limit at 0, or no derivative, or a derivative that is not continuous."""
    power = knobs.choices.option(f"{knobs.name} damping", (2, 1, 0))
    return knobs("height") * ((x**power if power else constant(1)) * apply("sin", 1 / x))


def _scaled(form: Callable[[Node], Node]) -> Profile:
    return lambda knobs, x: knobs("height") * form(x - knobs.place)


QUADRATIC = Family("quadratic", polynomial(2), can_bend=True)
FAMILIES = (
    QUADRATIC,
    Family("with a jump", _jumping, -1),
    Family("with a kink", _kinked, 0, can_bend=True),
    Family("piecewise quadratic", _spline(2, 1), 1, can_bend=True),
    Family("quartic", polynomial(4), can_bend=True),
    Family("periodic", _wave),
    Family("piecewise quadratic", _spline(2, 1, -1), 1, can_bend=True),
    Family("exponential", lambda knobs, x: knobs("height") * apply("exp", knobs("rate") * x), can_bend=True),
    Family("piecewise linear", _spline(1, 1, -1), 0, can_bend=True),
    Family("with a pole", _scaled(lambda x: 1 / x), -1),
    Family("a power", _power, 1, can_bend=True),
    Family("piecewise linear", _tent, 0),
    Family("bounded", _scaled(lambda x: 1 / (1 + x**2))),
    Family("bounded", _scaled(lambda x: apply("atan", x))),
    Family("piecewise cubic", _spline(3, 1), 2, can_bend=True),
    Family("periodic about a line", lambda knobs, x: knobs("x^1") * x + _wave(knobs, x)),
    Family("logarithmic", _scaled(lambda x: apply("log", 1 + x**2))),
    Family("oscillating ever faster", _flicker, 1),
    Family("oscillating ever faster", lambda knobs, x: knobs("height") * apply("sin", x**2)),
)
"""The plainest first."""
