"""The formulas of functions on the line that pass through given points."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import remembering
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.library.calculus.analysis.expressions import at
from lemmalab.witnesses.library.calculus.classes.envelopes import Coordinates, Envelope, Sample
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.symbolic.algebra import polynomial_in
from lemmalab.witnesses.symbolic.nodes import Node, apply, variable

_X = variable("~argument")


def _function(carrier: Functions, formulas: Sequence[Node]) -> Function:
    def value(argument: object) -> object:
        point = {_X: carrier.source.coordinates(argument)[0]}
        return carrier.target.assembled(scalars.plain(at(formula, point)) for formula in formulas)

    return remembering(value)


def _with_hinges(polynomial: Sequence[Rational], turns: Mapping[Rational, Rational], degree: int) -> Node:
    """From each knot on, a multiple of this power of the distance is added."""
    total = polynomial_in(_X, polynomial)
    for knot, turn in sorted(turns.items()):
        hinge = abs(Fraction(turn)) * apply("max", polynomial_in(_X, [-knot, 1]), 0) ** degree
        total = total + hinge if turn > 0 else total - hinge
    return total


def _added(turns: Sequence[tuple[Rational, Rational]]) -> dict[Rational, Rational]:
    totals: dict[Rational, Rational] = {}
    for knot, turn in turns:
        totals[knot] = totals.get(knot, 0) + turn
    return totals


def broken_line(carrier: Functions, pairs: Sequence[tuple[Scalar, Coordinates]]) -> Function:
    """It is level beyond its ends, so it is as monotone, Lipschitz and bounded as its corners are."""
    corners = sorted((scalars.rational(x), [*map(scalars.rational, value)]) for x, value in pairs)

    def entry(place: int) -> Node:
        turns: list[tuple[Rational, Rational]] = []
        for (start, low), (stop, high) in pairwise(corners):
            slope = Fraction(high[place] - low[place], stop - start)
            turns += [(start, slope), (stop, -slope)]
        return _with_hinges([corners[0][1][place]], _added(turns), 1)

    return _function(carrier, [entry(place) for place in range(len(carrier.target.kinds()))])


def spline(
    carrier: Functions,
    samples: Sequence[Sample],
    floor: Rational,
    ceiling: Rational | None,
    side: int,
    *,
    is_rounded: bool,
    grid: int | None = None,
) -> Function:
    """The side times an `Envelope`. If it `is_rounded`, its second derivative is continuous.

    With a `grid`, its knots move to the nearest multiples of 1/grid. That keeps its curvature, and it is
    tilted so as to stay as it was at the first sample.
    """
    envelope = Envelope([sample.times(side) for sample in samples], floor, ceiling)
    (first, kinks), softness = envelope.corners(), envelope.softness
    slope = scalars.rational(first.slope[0])
    bowl = [scalars.rational(first.height) - Fraction(softness * slope**2, 2), slope, Fraction(floor, 2)]
    turns: list[tuple[Rational, Rational]]
    if ceiling is None:
        turns, degree = [(place, right - left) for place, left, right in kinks], 1
    else:
        bend, degree = Fraction(ceiling - floor, 2), 2
        turns = [(place + softness * left, bend) for place, left, _ in kinks]
        turns += [(place + softness * right, -bend) for place, _, right in kinks]
    if grid is not None:
        moved: list[tuple[Rational, Rational]] = [
            (Fraction(round(knot * grid), grid), turn) for knot, turn in turns
        ]
        anchor = scalars.rational(samples[0].point[0])
        rise, tilt = (
            a - b for a, b in zip(_jet(turns, anchor, degree), _jet(moved, anchor, degree), strict=True)
        )
        bowl, turns = [bowl[0] + rise - tilt * anchor, bowl[1] + tilt, bowl[2]], moved
    if is_rounded and turns:
        turns, degree = _rounded(_added(turns), [scalars.rational(sample.point[0]) for sample in samples]), 3
    signed = _added([(knot, side * turn) for knot, turn in turns])
    return _function(carrier, [_with_hinges([side * term for term in bowl], signed, degree)])


def _jet(turns: Sequence[tuple[Rational, Rational]], x: Rational, degree: int) -> tuple[Fraction, Fraction]:
    """The value of the hinges at this point, and their slope to its left."""
    passed = [(Fraction(x - knot), turn) for knot, turn in turns if knot < x]
    value = sum((turn * distance**degree for distance, turn in passed), Fraction(0))
    return value, sum((degree * turn * distance ** (degree - 1) for distance, turn in passed), Fraction(0))


def _rounded(
    turns: Mapping[Rational, Rational], points: Sequence[Rational]
) -> list[tuple[Rational, Rational]]:
    """The mean over a short stretch keeps the bounds on the curvature and, away from knots, the slopes."""
    room = min((abs(Fraction(x - knot)) for x in points for knot in turns if x != knot), default=Fraction(1))
    width = Fraction(1)
    while width > room:
        width /= 10
    return [(knot - way * width, way * turn / (6 * width)) for knot, turn in turns.items() for way in (1, -1)]
