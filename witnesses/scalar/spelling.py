"""Write numbers as a person would: short fractions, radicals, multiples of π."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np
from flint import arb, fmpz, fmpz_mat, fmpz_poly

from lemmalab.witnesses.scalar.algebra import polynomial_in
from lemmalab.witnesses.scalar.balls import ball_of, closed_value
from lemmalab.witnesses.scalar.floats import Array
from lemmalab.witnesses.scalar.nodes import LOOPS, PI, Node, apply, constant, schedule, variable

RECOGNITION_BITS = 1024
"""The working precision at which to compute a ball for `recognised`."""
_RELATION_BITS = 400
_MAX_DEGREE = 9
_SHORT_DENOMINATOR = 10**5
_INFIX = {"add": (" + ", 1), "sub": (" - ", 1), "mul": ("*", 2), "div": ("/", 2), "pow": ("**", 4)}
_CALLS = {"abs": "Abs", **{op: op.capitalize() for op in ("min", "max", "le", "lt", "eq", "ne", "and", "or")}}


def fraction_of(value: float) -> Fraction:
    """The short decimal or short fraction that a float stands for."""
    decimal = Fraction(f"{value:.13g}")
    if float(decimal) == value:
        return Fraction(int(value)) if value.is_integer() and abs(value) < 2**53 else decimal
    short = Fraction(value).limit_denominator(_SHORT_DENOMINATOR)
    return short if abs(short - value) <= abs(value) * 3e-16 else Fraction(repr(float(value)))


def _decimal_parts(number: Fraction) -> tuple[int, int] | None:
    """The digits and the power of ten of a terminating decimal."""
    places = number.denominator.bit_length()
    digits, remainder = divmod(number.numerator * 10**places, number.denominator)
    if remainder or not digits:
        return None
    zeros = len(text := str(fmpz(digits))) - len(text.rstrip("0"))
    return digits // 10**zeros, zeros - places


def difficulty(number: Fraction) -> float:
    """How far from plain a number looks: 0, 1, 2, −1, 1/2, … and then by its digits."""
    plain = math.log(abs(number.numerator) + 1) + 1.1 * math.log(number.denominator) + 0.5 * (number < 0)
    parts = _decimal_parts(number) if plain > 2.5 else None
    return (
        plain if parts is None else min(plain, 1.5 + math.log(abs(parts[0]) + 1) + math.log1p(abs(parts[1])))
    )


@cache
def simple_fractions() -> tuple[Fraction, ...]:
    small = {Fraction(p, q) for p in range(-24, 25) for q in range(1, 25)}
    powers = {sign * Fraction(10) ** power for power in range(-6, 7) for sign in (1, -1)}
    return tuple(sorted(small | powers, key=lambda number: (difficulty(number), number)))


@cache
def familiar_irrationals() -> dict[float, Node]:
    """Where ties tend to lie, the commonest first."""
    angles = [PI * Fraction(p, q) for q in (1, 2, 4, 3, 6) for p in range(1, 2 * q + 1)]
    roots = [apply("sqrt", n) / q for q in (1, 2, 3) for n in (2, 3, 5, 6)]
    others = [apply("exp", 1), apply("exp", -1), apply("log", 2)]
    return {float(closed_value(node)): node for form in (*others, *angles, *roots) for node in (form, -form)}


@cache
def _plain_values() -> Array:
    return np.unique([*map(float, simple_fractions()), *familiar_irrationals()])


def snapped(values: Array, tolerance: float) -> Array:
    """Each value replaced by a simple or familiar number, if one is that close."""
    table = _plain_values()
    nearest = table[np.searchsorted((table[1:] + table[:-1]) / 2, values)]
    return np.where(
        abs(nearest - values) <= tolerance * np.where(nearest == 0, 1, abs(nearest)), nearest, values
    )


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


def _number_text(number: Fraction) -> tuple[str, int]:
    parts = _decimal_parts(number)
    parts = parts if parts is not None and abs(parts[0]) < 10**100 else None
    if parts is not None and (parts[1] > 6 or abs(number) < 1e-6):
        digits, power = parts
        text = (
            f"{fmpz(digits)}e{power}"
            if abs(power) < 300
            else f"{fmpz(digits)}*10**{power}".removeprefix("1*")
        )
        return text, 1 if number < 0 else 2
    if parts is not None and number.denominator > 100:
        return f"{Decimal(f'{parts[0]}e{parts[1]}'):f}", 1 if number < 0 else 5
    if number.denominator == 1:
        return str(fmpz(number.numerator)), 1 if number < 0 else 5
    return f"{fmpz(number.numerator)}/{fmpz(number.denominator)}", 1 if number < 0 else 2


def text_of(root: Node) -> str:
    """In the syntax of formulas. A variable's name may be any text that binds as a call does."""
    shown: dict[Node, tuple[str, int]] = {}

    def operand(node: Node, strength: int = 0) -> str:
        text, binds = shown[node]
        return text if binds >= strength else f"({text})"

    for node in schedule([root], into_loops=True):
        if node.number is not None:
            shown[node] = _number_text(node.number)
        elif node.op in _INFIX:
            sign, strength = _INFIX[node.op]
            is_signed_factor = strength == 2 and node.args[0].number is not None
            left = operand(node.args[0], 0 if is_signed_factor else strength + (node.op == "pow"))
            shown[node] = left + sign + operand(node.args[1], strength + 1), strength
        elif node.op == "neg":
            shown[node] = "-" + operand(node.args[0], 2), 1
        else:
            shown[node] = _call_text(node, [operand(arg) for arg in node.args]), 5
    return operand(root)


def _call_text(node: Node, operands: list[str]) -> str:
    name = node.name.replace("#", "k_")
    if node.op in LOOPS:
        return f"{node.op.capitalize()}({operands[0]}, ({name}, {operands[1]}, {operands[2]}))"
    if node.op == "if":
        return f"Piecewise(({operands[1]}, {operands[0]}), ({operands[2]}, True))"
    return f"{_CALLS.get(node.op, node.op)}({', '.join(operands)})" if operands else name or node.op
