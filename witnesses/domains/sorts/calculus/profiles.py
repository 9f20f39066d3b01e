"""Families of real functions of one variable, in unknown coefficients and knots."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.library.calculus.classes.traits import SMOOTH
from lemmalab.witnesses.symbolic.nodes import ZERO, Node, apply, constant

_ROOTS = (Fraction(1, 2), Fraction(3, 2), Fraction(-1, 2))
"""Not Lipschitz; 𝒞¹ but not 𝒞²; integrable but not bounded."""
_ROUNDING = Fraction(1, 100)
_PLAIN = {"level": 0, "place": 0, "knot 1": 1, "knot -1": -1, "rate": 1, "curvature 1": 0, "curvature -1": 0}


@dataclass(frozen=True)
class Knobs:
    """The unknowns of one function. A `centred` one is level at 0, or has its kink there."""

    choices: Choices
    name: str
    is_centred: bool = False
    curvatures: tuple[Node | None, Node | None] = (None, None)
    """The least and the greatest second derivative that it may have."""
    is_rounded: bool = False
    """Whether its arcs are joined so that it is 𝒞²."""
    height: int | None = None
    """With one, it has no unknowns: it lies at 0, on the scale of 1, and is multiplied by this."""

    def __call__(self, word: str) -> Node:
        if self.height is not None:
            return constant(_PLAIN.get(word, self.height))
        return constant(self.choices.real(f"{self.name} {word}"))

    def part(self, place: int) -> Knobs:
        return replace(self, name=f"{self.name}[{place}]")

    def positive(self, word: str) -> Node:
        return constant(1 if self.height else self.choices.positive(f"{self.name} {word}"))

    def arc(self, x: Node) -> Node:
        """The square of the hinge, or its mean over a short stretch."""
        if not self.is_rounded:
            return _hinge(x) ** 2
        return (_hinge(x + _ROUNDING) ** 3 - _hinge(x - _ROUNDING) ** 3) / (6 * _ROUNDING)

    def curvature(self, word: str) -> Node:
        """The ends of its range, where most methods have their worst cases, are easy to hit."""
        (low, high), free = self.curvatures, self(word)
        if low is not None and high is not None:
            return low + (high - low) * apply("min", apply("abs", free), 1)
        return (
            low + apply("abs", free)
            if low is not None
            else free
            if high is None
            else high - apply("abs", free)
        )

    def knot(self, side: int = 1) -> Node:
        word = f"knot {side}"
        if self.height or not self.is_centred:
            return self(word)
        return constant(scalars.multiply(side, self.choices.nonnegative(f"{self.name} {word}")))

    @property
    def place(self) -> Node:
        return ZERO if self.is_centred else self("place")


Profile: TypeAlias = Callable[[Knobs, Node], Node]


class Family(NamedTuple):
    profile: Profile
    """Without its constant term."""
    order: int = SMOOTH
    """The k for which its members are 𝒞ᵏ, and −1 if they jump."""
    can_bend: bool = False
    """Whether some members that no earlier family has are convex."""
    is_wild: bool = False
    """Whether the second derivative of each member that no earlier family has is unbounded."""
    has_arcs: bool = False
    """Whether it is made of arcs of parabolas, which can be rounded."""


def polynomial(degree: int) -> Profile:
    def profile(knobs: Knobs, x: Node) -> Node:
        return sum((knobs(f"x^{k}") * x**k for k in range(1 + knobs.is_centred, degree + 1)), ZERO)

    return profile


def _hinge(x: Node) -> Node:
    return apply("max", x, 0)


def _quadratic(knobs: Knobs, x: Node) -> Node:
    return polynomial(1)(knobs, x) + knobs.curvature("curvature") / 2 * x**2


def _huber(*sides: int) -> Profile:
    """Beyond each knot it has another curvature. Huber's function is one."""

    def profile(knobs: Knobs, x: Node) -> Node:
        total, inner = _quadratic(knobs, x), knobs.curvature("curvature")
        for side in sides:
            total += (knobs.curvature(f"curvature {side}") - inner) / 2 * knobs.arc(_beyond(knobs, x, side))
        if len(sides) > 1:
            knobs.choices.require(scalars.at_most(*(scalars.plain(knobs.knot(side)) for side in (-1, 1))))
        return total

    return profile


def _extreme(knobs: Knobs, x: Node) -> Node:
    """The greatest curvature up to a knot, and the least beyond it."""
    low, high = (ZERO if bound is None else bound for bound in knobs.curvatures)
    return polynomial(1)(knobs, x) + high / 2 * x**2 + (low - high) / 2 * knobs.arc(_beyond(knobs, x, 1))


def _spline(degree: int, *sides: int) -> Profile:
    """Its highest derivative jumps at each knot."""

    def profile(knobs: Knobs, x: Node) -> Node:
        turns = (knobs(f"turn {side}") * _hinge(_beyond(knobs, x, side)) ** degree for side in sides)
        return sum(turns, polynomial(degree)(knobs, x))

    return profile


def _beyond(knobs: Knobs, x: Node, side: int) -> Node:
    return x - knobs.knot(side) if side > 0 else knobs.knot(side) - x


def _kinked(knobs: Knobs, x: Node) -> Node:
    bowl = knobs("x^1") * x + knobs.curvature("curvature") / 2 * x**2
    return bowl + knobs("kink") * apply("abs", x - knobs.place)


def _tent(knobs: Knobs, x: Node) -> Node:
    return knobs("height") * _hinge(knobs.positive("width") - apply("abs", x - knobs.place))


def _smooth_step(knobs: Knobs, x: Node) -> Node:
    """From one level to another, by two arcs of parabolas."""
    width, y = knobs.positive("width"), x - knobs.place
    arcs = knobs.arc(y + width) - 2 * knobs.arc(y) + knobs.arc(y - width)
    return knobs("curvature") / 2 * (arcs - width**2)


def _jumping(knobs: Knobs, x: Node) -> Node:
    relation = knobs.choices.option(f"{knobs.name} jumps", ("le", "lt"))
    return knobs("x^1") * x + apply("if", apply(relation, knobs.place, x), knobs("jump"), 0)


def _wave(knobs: Knobs, x: Node) -> Node:
    angle = knobs.positive("frequency") * x
    return knobs("sine") * apply("sin", angle) + knobs("cosine") * apply("cos", angle)


def _exponential(knobs: Knobs, x: Node) -> Node:
    return knobs("height") * apply("exp", knobs("rate") * x)


def _power(knobs: Knobs, x: Node) -> Node:
    exponent = knobs.choices.option(f"{knobs.name} power", _ROOTS)
    return knobs("height") * apply("abs", x - knobs.place) ** exponent


def _flicker(knobs: Knobs, x: Node) -> Node:
    """It has no limit at 0, or no derivative, or a derivative that is not continuous."""
    power = knobs.choices.option(f"{knobs.name} damping", (2, 1, 0))
    return knobs("height") * ((x**power if power else constant(1)) * apply("sin", 1 / x))


def _scaled(form: Callable[[Node], Node]) -> Profile:
    return lambda knobs, x: knobs("height") * form(x - knobs.place)


QUADRATIC = Family(_quadratic, can_bend=True)
EXTREME = Family(_extreme, 1, has_arcs=True)
"""For a function whose curvature is bounded on both sides."""
FAMILIES = (
    QUADRATIC,
    Family(_jumping, -1),
    Family(_kinked, 0, can_bend=True),
    Family(_huber(1), 1, can_bend=True, has_arcs=True),
    Family(polynomial(4), can_bend=True, is_wild=True),
    Family(_wave),
    Family(_huber(1, -1), 1, can_bend=True),
    Family(_exponential, can_bend=True, is_wild=True),
    Family(_spline(1, 1, -1), 0, can_bend=True),
    Family(_scaled(lambda x: apply("sqrt", 1 + x**2)), can_bend=True),
    Family(_scaled(lambda x: 1 / x), -1),
    Family(_smooth_step, 1, has_arcs=True),
    Family(_power, 1, can_bend=True, is_wild=True),
    Family(_tent, 0),
    Family(_scaled(lambda x: 1 / (1 + x**2))),
    Family(_scaled(lambda x: apply("atan", x))),
    Family(_spline(3, 1), 2, can_bend=True, is_wild=True),
    Family(lambda knobs, x: knobs("x^1") * x + _wave(knobs, x)),
    Family(_scaled(lambda x: apply("log", 1 + x**2))),
    Family(_flicker, 1, is_wild=True),
    Family(lambda knobs, x: knobs("height") * apply("sin", x**2), is_wild=True),
    Family(lambda knobs, x: knobs("height") * (apply("sin", x**3) / (1 + x**2)), is_wild=True),
)
"""The plainest first."""
