"""Guess the closed form of a number from its digits: a fraction, a radical, a multiple of π."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from flint import arb, fmpz, fmpz_mat, fmpz_poly

from lemmalab.witnesses.symbolic.algebra import polynomial_in
from lemmalab.witnesses.symbolic.arithmetics.balls import ball_of
from lemmalab.witnesses.symbolic.nodes import PI, Node, apply, constant, variable
from lemmalab.witnesses.symbolic.printing import text_of

RECOGNITION_BITS = 1024
"""The working precision at which to compute a ball for `recognised`."""
_RELATION_BITS = 400
_MAX_DEGREE = 9


def _relation(*numbers: arb) -> list[int] | None:
    """Small whole coefficients under which the numbers add up to 0."""
    scaled = [(number * 2**_RELATION_BITS).mid().floor().unique_fmpz() for number in numbers]
    lattice = [
        [*row, last] for row, last in zip(np.eye(len(numbers), dtype=int).tolist(), scaled, strict=True)
    ]
    found = [int(entry) for entry in fmpz_mat(lattice).lll().tolist()[0][:-1]]
    total = sum((coefficient * number for coefficient, number in zip(found, numbers, strict=True)), arb(0))
    return found if max(map(abs, found)) < 2 ** min(40, 300 // len(found)) and total.contains(0) else None


def _rational(ball: arb) -> Fraction | None:
    found = _relation(ball, arb(1)) if abs(ball) < 1e15 else None
    return Fraction(-found[1], found[0]) if found and found[0] else None


def _quadratic(ball: arb) -> Node | None:
    found = _relation(ball * ball, ball, arb(1))
    if not found or not found[0]:
        return None
    a, b, c = found
    centre, square = Fraction(-b, 2 * a), b * b - 4 * a * c
    outside = math.prod(int(p) ** (int(power) // 2) for p, power in fmpz(square).factor())
    spread = Fraction(outside, 2 * abs(a))
    denominator = math.lcm(centre.denominator, spread.denominator)
    radical = spread * denominator * apply("sqrt", square // outside**2)
    if ball < ball_of(centre):
        return (centre * denominator - radical) / denominator
    return (radical + centre * denominator if centre > 0 else radical - -centre * denominator) / denominator


def _algebraic(ball: arb) -> Node | None:
    """A fraction, or the root of a quadratic."""
    if not 1e-9 < abs(ball) < 1e9:
        return None
    rational = _rational(ball)
    return constant(rational) if rational else _quadratic(ball)


def recognised(ball: arb) -> Node | None:
    """A closed form that agrees with a narrow ball. Whoever uses it must still check it."""
    if not (ball.rad() < 2.0**-_RELATION_BITS and abs(ball) < 1e9):
        return None
    if abs(ball) < 1e-9:
        return constant(0) if ball.contains(0) else None
    return next((form for form in _closed_forms(ball) if form is not None), None)


def _closed_forms(ball: arb) -> Iterator[Node | None]:
    sign = 1 if ball > 0 else -1
    yield _algebraic(ball)
    if share := _rational(ball / arb.pi()):
        yield share.numerator * PI / share.denominator
    for degree in (3, 4, 5, 6):
        if power := _rational(abs(ball) ** degree):
            yield sign * constant(power) ** Fraction(1, degree)
    if exponent := _rational(abs(ball).log()):
        yield sign * apply("exp", exponent)
    if argument := _algebraic(ball.exp()):
        yield apply("log", argument)
    turns = round(float(ball / arb.pi()))
    if tangent := _rational(ball.tan()):
        yield apply("atan", tangent) + turns * PI
    if sine := _algebraic((ball - turns * arb.pi()).sin()):
        yield apply("asin", sine) + turns * PI


def algebraic_forms(balls: Sequence[arb]) -> list[Node] | None:
    """All of them as polynomials in one root of a polynomial, where the degrees and digits are few."""
    if not all(1e-6 < abs(ball) < 1e6 for ball in balls):
        return None
    for generator in (*balls, sum((weight * ball for weight, ball in enumerate(balls, 1)), arb(0))):
        powers = [generator**power for power in range(_MAX_DEGREE + 1)]
        minimal = next(filter(None, (_relation(*powers[:count]) for count in range(3, len(powers) + 1))), [])
        relations = (
            [_relation(*powers[: len(minimal) - 1], ball) or [0] for ball in balls] if minimal else [[0]]
        )
        if all(relation[-1] for relation in relations):
            root = polynomial_root(minimal, generator)
            return [
                polynomial_in(root, [-c * last // abs(last) for c in rest]) / abs(last)
                for *rest, last in relations
            ]
    return None


def polynomial_root(coefficients: Sequence[int], ball: arb) -> Node:
    """The root in the ball, as a variable whose name is its text."""
    sign = 1 if coefficients[-1] > 0 else -1
    roots = fmpz_poly(list(coefficients)).complex_roots()
    index = sum(root.imag.is_zero() and root.real < ball for root, _ in roots)
    return variable(
        f"CRootOf({text_of(polynomial_in(variable('t'), [sign * c for c in coefficients]))}, {index})"
    )
