"""The shape of a function that a statement meets at finitely many points.

While the search solves, the function has an unknown value and gradient at each point where it is asked, under
the interpolation conditions of its class. Once those are numbers, it is an actual function through them.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import count, takewhile
from typing import Any

from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.sorts.calculus.demands import Demands
from lemmalab.witnesses.domains.sorts.calculus.splines import broken_line, spline
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.library.calculus.analysis.expressions import compared, unknowns_in
from lemmalab.witnesses.library.calculus.classes.envelopes import Coordinates, Sample, is_compatible, square
from lemmalab.witnesses.library.calculus.classes.interpolants import (
    MOST_POINTS,
    Curved,
    Interpolant,
    Lipschitz,
    Reader,
    are_close,
    is_euclidean_map,
)
from lemmalab.witnesses.library.calculus.classes.traits import Trait
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

INTERPOLATED = "functions through unknown values, under the interpolation conditions of their class"
_STIFF = 1000
"""How far its curvature or slope may go where no hypothesis bounds it."""
_ROOM_TO_SMOOTH = Fraction(199, 200)
"""The share of its range of curvature that a function may use, if it is to be 𝒞²."""
_DIGITS, _NO_GRID = 10**6, 10**4


def can_interpolate(carrier: Functions, demands: Demands) -> bool:
    if not is_euclidean_map(carrier):
        return False
    is_on_the_line = len(carrier.source.kinds()) == 1
    if _is_curved(demands):
        return carrier.target is REALS and demands.order <= 1 + is_on_the_line
    return demands.steepness is not None or (is_on_the_line and carrier.target is REALS)


def _is_curved(demands: Demands) -> bool:
    return demands.order > 0 or demands.floor is not None or demands.ceiling is not None


def interpolating(carrier: Functions, choices: Choices, name: str, demands: Demands) -> Function:
    choices.shapes.add(INTERPOLATED)
    choices.is_extra = True
    table = (_CurvedTable if _is_curved(demands) else _Table)(carrier, choices, name, demands)
    if choices.values is not None:
        return table.extended()
    current().is_sketched = True
    table.start()
    return table


def _value(term: Term | None) -> Scalar | None:
    value: Scalar | None = None if term is None else evaluated(term)
    return value


def _rounded(number: Scalar) -> Rational:
    """An irrational point gives way to one nearby, which leaves the function in its class."""
    if not isinstance(number, Node):
        return number
    return Fraction(float(scalars.quantity(number))).limit_denominator(_DIGITS)


def _pinned(pairs: Sequence[tuple[Scalar | None, int]]) -> list[Prop]:
    """Only what is a bare unknown."""
    return [scalars.equal(x, number) for x, number in pairs if isinstance(x, Node) and x.op == "var"]


class _Table(Interpolant):
    """Of a function that is Lipschitz, monotone or bounded. Its values stand where gradients would."""

    def __init__(self, carrier: Functions, choices: Choices, name: str, demands: Demands) -> None:
        super().__init__(carrier)
        self.carrier, self.choices, self.name, self.demands = carrier, choices, name, demands
        self.steepness, self.is_on_the_line = _value(demands.steepness), len(self.source.kinds()) == 1
        self.samples: list[Sample] = []
        self.is_normalised = choices.option("the scale of interpolation is fixed", (True, False))
        """Most statements are the same at every place and scale, which are then best fixed."""

    # While the search solves

    def start(self) -> None:
        if self.demands.centre is not None:
            self._sample(evaluated(self.demands.centre))

    def __call__(self, argument: Any) -> Any:
        return self.target.assembled(iter(self._sample(argument).gradient))

    def has(self, trait: Trait, read: Reader) -> Prop:
        return True

    def _sample(self, argument: Any) -> Sample:
        point = tuple(self.source.coordinates(argument))
        if current().can_supply(names := unknowns_in(point)):
            raise NeedsValue(names)
        for known in self.samples:
            if all(compared("eq", *pair) is True for pair in zip(point, known.point, strict=True)):
                return known
        if len(self.samples) == MOST_POINTS:
            raise NoMethod("a function is met at too many points to interpolate it")
        current().spend(20 * len(point) * len(self.samples))
        place = len(self.samples)
        for axis, x in enumerate(point):
            self.choices.note(self._label(place, "at", axis), x)
        sample = self._unknown_sample(place, point)
        for condition in (*self._conditions(sample), *(self._gauges(sample) if self.is_normalised else ())):
            self.choices.require(condition)
        self.samples.append(sample)
        return sample

    def _gauges(self, new: Sample) -> list[Prop]:
        """The first point lies at 0 with the value 0, and the next gradient is the first unit vector."""
        if not self.samples:
            return _pinned([*((x, 0) for x in new.point), (new.value, 0), (self.steepness, 1)])
        return _pinned(
            [(x, int(not axis)) for axis, x in enumerate(new.gradient)] if len(self.samples) == 1 else []
        )

    def _label(self, place: int, word: str, axis: int) -> str:
        return f"{self.name} point {place} {word} {axis}"

    def _unknowns(self, place: int, word: str, size: int) -> Coordinates:
        return tuple(self.choices.real(self._label(place, word, axis)) for axis in range(size))

    def _unknown_sample(self, place: int, point: Coordinates) -> Sample:
        values = self._unknowns(place, "value", len(self.target.kinds()))
        return Sample(point, values[0], values)

    def _conditions(self, new: Sample) -> list[Prop]:
        limit = _STIFF if self.steepness is None else self.steepness
        found = [are_close((new.point, new.gradient), (s.point, s.gradient), limit) for s in self.samples]
        for old in self.samples if self.demands.trend and self.is_on_the_line else ():
            run, rise = scalars.subtract(new.point[0], old.point[0]), scalars.subtract(new.value, old.value)
            found.append(scalars.at_most(0, scalars.product([self.demands.trend, run, rise])))
        return found + self._within_bounds(new)

    def _within_bounds(self, new: Sample) -> list[Prop]:
        found = []
        for bound in self.demands.bounds:
            is_centre = bound.centre is not None
            level = [*self.samples, new][0].value if is_centre else _value(bound.level)
            if level is not None and (not is_centre or bound.centre == self.demands.centre):
                found.append(scalars.at_most(*(level, new.value)[:: bound.side]))
        return found

    # Once the unknowns are numbers

    def _known_samples(self) -> list[Sample]:
        later = takewhile(lambda place: self.choices.has_value(self._label(place, "at", 0)), count(1))
        samples = []
        for place in (0, *later):
            point = tuple(map(_rounded, self._unknowns(place, "at", len(self.source.kinds()))))
            _, value, gradient = self._unknown_sample(place, point)
            samples.append(Sample(point, _rounded(value), tuple(map(_rounded, gradient))))
        return list({sample.point: sample for sample in reversed(samples)}.values())[::-1]

    def extended(self) -> Function:
        samples = self._known_samples()
        if self.is_on_the_line:
            return broken_line(self.carrier, [(s.point[0], s.gradient) for s in samples])
        limit = scalars.rational(self.steepness or 0)
        return _checked(
            limit > 0 and Lipschitz(self.carrier, [(s.point, s.gradient) for s in samples], limit)
        )


class _CurvedTable(_Table):
    def __init__(self, carrier: Functions, choices: Choices, name: str, demands: Demands) -> None:
        super().__init__(carrier, choices, name, demands)
        floor, ceiling, bend = _value(demands.floor), _value(demands.ceiling), demands.bend
        if not bend and (demands.trend or self.steepness is not None):
            # Of the functions whose slopes are bounded too, only the convex ones are interpolated.
            floor, bend = 0, 1
        self.low_side = demands.bounds[0].side if demands.bounds else 0
        """That of the bound on its values, which the first point takes."""
        self.side = bend or -self.low_side or 1
        """It is the least function through its samples, or for the side −1 the greatest."""
        self.floor, self.ceiling = self._range(floor, ceiling)

    def _range(self, floor: Scalar | None, ceiling: Scalar | None) -> tuple[Scalar, Scalar | None]:
        """Of the curvature of its side times the function."""
        if self.side < 0:
            floor, ceiling = (None if end is None else scalars.negate(end) for end in (ceiling, floor))
        floor = -_STIFF if floor is None else floor
        if ceiling is None and not (self.is_on_the_line and self.demands.order <= 0):
            ceiling = scalars.add(floor, 2 * _STIFF if floor == -_STIFF else _STIFF)
        self.choices.require(ceiling is None or scalars.below(floor, ceiling))
        return floor, ceiling

    def start(self) -> None:
        if self.demands.centre is None and self.low_side:
            self._sample(self.source.assembled(iter(self._unknowns(0, "lies at", len(self.source.kinds())))))
        self.choices.note(f"{self.name} grid", _NO_GRID)
        super().start()

    def _gauges(self, new: Sample) -> list[Prop]:
        largest = self.ceiling if self.side > 0 else scalars.negate(self.floor)
        return super()._gauges(new) + _pinned([] if self.samples else [(largest, 1)])

    def __call__(self, argument: Any) -> Scalar:
        return self._sample(argument).value

    def gradient(self, argument: Any) -> Coordinates:
        return self._sample(argument).gradient

    def _unknown_sample(self, place: int, point: Coordinates) -> Sample:
        is_level = self.low_side and not place
        gradient = (0,) * len(point) if is_level else self._unknowns(place, "gradient", len(point))
        return Sample(point, self._unknowns(place, "value", 1)[0], gradient)

    def _conditions(self, new: Sample) -> list[Prop]:
        ceiling, own = self.ceiling, new.times(self.side)
        if ceiling is not None and self.demands.order > 1:
            width = scalars.subtract(ceiling, self.floor)
            ceiling = scalars.add(self.floor, scalars.multiply(_ROOM_TO_SMOOTH, width))
        others = [sample.times(self.side) for sample in self.samples]
        found = [is_compatible(*pair, self.floor, ceiling) for s in others for pair in ((own, s), (s, own))]
        if self.steepness is not None:
            found.append(scalars.at_most(square(new.gradient), scalars.power(self.steepness, 2)))
        if self.demands.trend:
            found.append(scalars.at_most(0, scalars.multiply(self.demands.trend, new.gradient[0])))
        if self.side == -self.low_side and others:
            # No parabola that the function is made of may pass the bound.
            drop = scalars.subtract(own.value, others[0].value)
            found.append(scalars.at_most(square(own.gradient), scalars.product([2, self.floor, drop])))
        return found + self._within_bounds(new)

    def extended(self) -> Function:
        samples, floor = self._known_samples(), scalars.rational(self.floor)
        ceiling = None if self.ceiling is None else scalars.rational(self.ceiling)
        if self.is_on_the_line:
            is_rounded, grid = self.demands.order > 1, self._grid()
            return spline(self.carrier, samples, floor, ceiling, self.side, is_rounded=is_rounded, grid=grid)
        assert ceiling is not None
        ends: Sequence[Rational] = (floor, ceiling) if self.side > 0 else (-ceiling, -floor)
        return _checked(Curved(self.carrier, samples, ends[0], ends[1], self.side))

    def _grid(self) -> int | None:
        """It passes for an unknown, so that shrinking a counterexample makes its knots short."""
        name = f"{self.name} grid"
        grid = scalars.whole(self.choices.real(name)) if self.choices.has_value(name) else _NO_GRID
        if grid <= 0:
            raise Impossible
        return None if grid == _NO_GRID else grid


def _checked(function: Curved | Lipschitz | bool) -> Function:
    if isinstance(function, bool) or not function.is_through_its_samples():
        raise Impossible
    return function
