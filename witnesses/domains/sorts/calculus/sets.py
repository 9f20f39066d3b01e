"""Sets in ℝᵈ: boxes, balls, half-spaces and some that are not convex, closed or open."""

from collections.abc import Callable
from typing import Any

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import shape
from lemmalab.witnesses.domains.sorts.members import SET_SHAPES, SetShape
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.maps import is_real_space
from lemmalab.witnesses.library.carriers.members import Ends, Members, interval
from lemmalab.witnesses.library.carriers.numbers import REALS


def _order(choices: Choices, name: str) -> Callable[[Scalar, Scalar], Prop]:
    return choices.option(f"{name} is open", (scalars.at_most, scalars.below))


def _box(points: Carrier, choices: Choices, name: str) -> Members:
    is_under = _order(choices, name)
    low, high = (points.coordinates(shape(points, choices, f"{name} {end}")) for end in ("low", "high"))

    def contains(x: Any) -> Prop:
        sides = zip(low, points.coordinates(x), high, strict=True)
        return all_of(both(is_under(a, b), is_under(b, c)) for a, b, c in sides)

    return Members(points, contains)


def _ball(points: Carrier, choices: Choices, name: str) -> Members:
    is_under, square = _order(choices, name), choices.positive(f"{name} square of radius")
    centre = points.coordinates(shape(points, choices, f"{name} centre"))

    def contains(x: Any) -> Prop:
        steps = map(scalars.subtract, points.coordinates(x), centre)
        return is_under(scalars.total(scalars.power(step, 2) for step in steps), square)

    return Members(points, contains)


def _half_space(points: Carrier, choices: Choices, name: str) -> Members:
    is_under, level = _order(choices, name), choices.real(f"{name} level")
    return Members(points, lambda x: is_under(level, points.coordinates(x)[0]))


def _outside_box(points: Carrier, choices: Choices, name: str) -> Members:
    box = _box(points, choices, name)
    return Members(points, lambda x: deny(box(x)))


def _two_boxes(points: Carrier, choices: Choices, name: str) -> Members:
    first, second = (_box(points, choices, f"{name} part {place}") for place in (1, 2))
    return Members(points, lambda x: either(first(x), second(x)))


def _half_open(points: Carrier, choices: Choices, name: str) -> Members:
    has_low = choices.option(f"{name} has its low end", (True, False))
    return interval(
        points, Ends(choices.real(f"{name} low"), choices.real(f"{name} high"), has_low, not has_low)
    )


def _shapes_in(points: Carrier) -> list[SetShape]:
    dimension = len(points.kinds()) if is_real_space(points) else 0
    if points is REALS or not dimension:
        # Its open and closed intervals are offered already.
        return [_outside_box, _two_boxes, _half_open] * dimension
    return [_box, *[_ball] * (dimension > 1), _half_space, _outside_box, _two_boxes]


SET_SHAPES.append(_shapes_in)
