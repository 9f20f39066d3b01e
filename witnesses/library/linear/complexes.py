"""ℂ, as pairs of scalars."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lemmalab.statements.core import sorts
from lemmalab.statements.mathlib import complex_numbers as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, leaning
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import (
    Scalar,
    add,
    choose,
    divide,
    multiply,
    negate,
    operation,
    subtract,
)
from lemmalab.witnesses.library.carriers.numbers import INTEGERS
from lemmalab.witnesses.symbolic.nodes import PI, Kind, Node, constant, steps

_WORK_OF_A_WAVE = 400
"""A tie goes to sympy, which takes milliseconds over each sine of a root of unity."""


class Complex(NamedTuple):
    re: Scalar
    im: Scalar = 0


def _is_known(value: Scalar) -> bool:
    return not isinstance(value, Node) or current().is_closed(value)


def _tied(first: Scalar, second: Scalar, other_part: Scalar) -> Prop:
    """The error of a part that vanishes is weighed against the whole number."""
    if Node in (type(first), type(second)) and _is_known(first) and _is_known(second):
        waves = (node for node in steps(constant(first), constant(second)) if node.op in ("sin", "cos"))
        current().spend(_WORK_OF_A_WAVE * len(list(waves)))
    found = scalars.equal(first, second)
    if isinstance(found, Node) and all(map(_is_known, (found, other_part))) and leaning(found) is None:
        return scalars.equal(add(first, other_part), add(second, other_part))
    return found


class Complexes(Carrier):
    """Its order is that of `open scoped ComplexOrder`."""

    name, size = "ℂ", math.inf

    def kinds(self) -> Sequence[Kind]:
        return ["real", "real"]

    def coordinates(self, value: Complex) -> Sequence[Scalar]:
        return value

    def assembled(self, coordinates: Iterator[Scalar]) -> Complex:
        return Complex(next(coordinates), next(coordinates))

    def equal(self, first: Complex, second: Complex) -> Prop:
        is_same_real = _tied(first.re, second.re, first.im)
        return is_same_real is not False and both(is_same_real, _tied(first.im, second.im, first.re))

    def choose(self, condition: Prop, then: Complex, otherwise: Complex) -> Complex:
        return Complex(*(choose(condition, a, b) for a, b in zip(then, otherwise, strict=True)))

    def of_number(self, number: Scalar) -> Complex:
        return Complex(number)

    def add(self, first: Complex, second: Complex) -> Complex:
        return Complex(*map(add, first, second))

    def subtract(self, first: Complex, second: Complex) -> Complex:
        return Complex(*map(subtract, first, second))

    def negate(self, value: Complex) -> Complex:
        return Complex(*map(negate, value))

    def multiply(self, first: Complex, second: Complex) -> Complex:
        (a, b), (c, d) = first, second
        is_norm = a == c and b == negate(d)
        imaginary = 0 if is_norm else add(multiply(a, d), multiply(b, c))
        return Complex(subtract(multiply(a, c), multiply(b, d)), imaginary)

    def inverse(self, value: Complex) -> Complex:
        return self.divide(Complex(1), value)

    def divide(self, first: Complex, second: Complex) -> Complex:
        if second.im == 0:
            return Complex(divide(first.re, second.re), divide(first.im, second.re))
        return self.divide(self.multiply(first, conjugate(second)), Complex(self.inner(second, second)))

    def power(self, base: Complex, exponent: Any, exponents: Carrier) -> Complex:
        if exponents is self:
            return cpow(base, exponent)
        if exponents.is_whole and base.im == 0:
            return Complex(scalars.power(base.re, exponents.number(exponent)))
        result: Complex = super().power(base, exponent, exponents)
        return result

    def scale(self, factor: Any, value: Complex, factors: Carrier) -> Complex:
        return self.multiply(factor if factors is self else Complex(factors.number(factor)), value)

    def at_most(self, first: Complex, second: Complex) -> Prop:
        return both(scalars.equal(first.im, second.im), scalars.at_most(first.re, second.re))

    def below(self, first: Complex, second: Complex) -> Prop:
        return both(scalars.equal(first.im, second.im), scalars.below(first.re, second.re))

    def inner(self, first: Complex, second: Complex) -> Scalar:
        return add(*map(multiply, first, second))

    def norm(self, value: Complex) -> Scalar:
        if 0 in value:
            return scalars.absolute(add(*value))
        return scalars.root(self.inner(value, value))


COMPLEXES = Complexes()


def conjugate(value: Complex) -> Complex:
    return Complex(value.re, negate(value.im))


def as_complex(value: Any, field: Carrier) -> Complex:
    """A value of ℂ, or of a part of the real line."""
    found: Complex = value if field is COMPLEXES else Complex(field.number(value))
    return found


def in_field(value: Complex, field: Carrier) -> Any:
    """In ℝ, only its real part is kept."""
    return value if field is COMPLEXES else field.of_number(value.re)


def _is_zero(value: Complex) -> Prop:
    return COMPLEXES.equal(value, Complex(0))


@meaning(notions.arg)
def argument(value: Complex) -> Scalar:
    """In (−π, π], and 0 at 0."""
    is_right = scalars.at_most(0, value.re)
    if value.im == 0:
        if value.re == 0:
            current().junk("arg 0 = 0")
        return choose(is_right, 0, PI)
    rise = operation("asin", divide(value.im, COMPLEXES.norm(value)))
    if is_right is True:
        return rise
    return choose(is_right, rise, subtract(choose(scalars.at_most(0, value.im), PI, negate(PI)), rise))


@meaning(notions.complex_exp)
def exponential(value: Complex) -> Complex:
    size = operation("exp", value.re)
    return Complex(multiply(size, operation("cos", value.im)), multiply(size, operation("sin", value.im)))


@meaning(notions.complex_log)
def logarithm(value: Complex) -> Complex:
    return Complex(operation("log", COMPLEXES.norm(value)), argument(value))


def cpow(base: Complex, exponent: Complex) -> Complex:
    if exponent.im == 0 and isinstance(exponent.re, int):
        return COMPLEXES.power(base, exponent.re, INTEGERS)
    if exponent == (Fraction(1, 2), 0):
        return square_root(base)
    at_zero, is_zero = Complex(choose(_is_zero(exponent), 1, 0)), _is_zero(base)
    if is_zero is True:
        return at_zero
    elsewhere = exponential(COMPLEXES.multiply(logarithm(base), exponent))
    return COMPLEXES.choose(is_zero, at_zero, elsewhere)


@meaning(notions.complex_sqrt)
def square_root(value: Complex) -> Complex:
    """The principal one."""
    size = COMPLEXES.norm(value)
    across, up = (scalars.root(divide(side(size, value.re), 2)) for side in (add, subtract))
    return Complex(across, choose(scalars.at_most(0, value.im), up, negate(up)))


def _wave(value: Complex, real: tuple[str, str], imaginary: tuple[str, str]) -> Complex:
    """Each part is a function of the real part times a function of the imaginary part."""
    return Complex(*(multiply(*map(operation, names, value)) for names in (real, imaginary)))


@meaning(notions.complex_sin)
def _sin(value: Complex) -> Complex:
    return _wave(value, ("sin", "cosh"), ("cos", "sinh"))


@meaning(notions.complex_cos)
def _cos(value: Complex) -> Complex:
    return conjugate(_wave(value, ("cos", "cosh"), ("sin", "sinh")))


@meaning(notions.complex_sinh)
def _sinh(value: Complex) -> Complex:
    return _wave(value, ("sinh", "cos"), ("cosh", "sin"))


@meaning(notions.complex_cosh)
def _cosh(value: Complex) -> Complex:
    return _wave(value, ("cosh", "cos"), ("sinh", "sin"))


meaning(notions.complex_tan)(lambda z: COMPLEXES.divide(_sin(z), _cos(z)))
meaning(notions.complex_tanh)(lambda z: COMPLEXES.divide(_sinh(z), _cosh(z)))
meaning(sorts.COMPLEX)(lambda: COMPLEXES)
meaning(notions.I)(lambda: Complex(0, 1))
meaning(notions.like_I)(lambda field: in_field(Complex(0, 1), field))
meaning(notions.complex_of)(lambda real, imaginary: Complex(real, imaginary))
meaning(notions.re, notions.real_part)(lambda z, *, sorts: as_complex(z, sorts[0]).re)
meaning(notions.im, notions.imaginary_part)(lambda z, *, sorts: as_complex(z, sorts[0]).im)
meaning(notions.norm_squared, notions.like_norm_squared)(lambda z, *, sorts: sorts[0].inner(z, z))
