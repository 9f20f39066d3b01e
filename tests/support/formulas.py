"""Random scalar formulas, each as text and as an independent function in mpmath with Lean's junk values."""

from fractions import Fraction
from typing import NamedTuple

import mpmath
from hypothesis import strategies as st

DIGITS = 120
_NOISE = mpmath.mpf(10) ** -80


class Unclear(Exception):
    """Too near a jump, or too large, for the reference to say."""


class Formula(NamedTuple):
    text: str
    value: object


def number(fraction):
    return mpmath.mpf(fraction.numerator) / fraction.denominator


def _clear(x):
    """A value that rounding may have moved off 0, or onto it, is not one to branch on."""
    if abs(x) < _NOISE:
        raise Unclear
    return x


def _modest(x):
    if abs(x) > 200:
        raise Unclear
    return x


def _floor(x):
    return mpmath.floor(mpmath.nint(x) + _clear(x - mpmath.nint(x)))


def _real_power(x, y):
    size = mpmath.exp(_modest(y * mpmath.log(abs(_clear(x)))))
    return size if x > 0 else size * mpmath.cospi(y)


UNARY = {
    "exp({})": lambda x: mpmath.exp(_modest(x)),
    "log({})": lambda x: mpmath.log(abs(_clear(x))),
    "sqrt({})": lambda x: mpmath.sqrt(max(_clear(x), 0)),
    "sin({})": lambda x: mpmath.sin(_modest(x)),
    "cos({})": lambda x: mpmath.cos(_modest(x)),
    "tan({})": lambda x: mpmath.sin(_modest(x)) / _clear(mpmath.cos(x)),
    "sinh({})": lambda x: mpmath.sinh(_modest(x)),
    "cosh({})": lambda x: mpmath.cosh(_modest(x)),
    "tanh({})": mpmath.tanh,
    "atan({})": mpmath.atan,
    "asinh({})": mpmath.asinh,
    "asin({})": lambda x: mpmath.asin(x) if _clear(abs(x) - 1) < 0 else mpmath.sign(x) * mpmath.pi / 2,
    "Abs({})": abs,
    "sign({})": lambda x: mpmath.sign(_clear(x)),
    "floor({})": _floor,
    "ceiling({})": lambda x: -_floor(-x),
    "(-{})": lambda x: -x,
    "({}**2)": lambda x: x**2,
    "({}**3)": lambda x: x**3,
    "({}**(-2))": lambda x: _clear(x) ** -2,
    "({}**(1/3))": lambda x: _real_power(x, mpmath.mpf(1) / 3),
}
BINARY = {
    "({} + {})": lambda x, y: x + y,
    "({} - {})": lambda x, y: x - y,
    "({}*{})": lambda x, y: x * y,
    "({}/{})": lambda x, y: x / _clear(y),
    "({}**{})": _real_power,
    "Min({}, {})": min,
    "Max({}, {})": max,
}
fractions = st.fractions(-6, 6, max_denominator=8)


def _applied(template, function, *operands):
    def value(point):
        result = function(*(operand.value(point) for operand in operands))
        if abs(result) > 1e30:
            raise Unclear
        return result

    return Formula(template.format(*(operand.text for operand in operands)), value)


def formulas(names="xy", leaves=6):
    constants = fractions.map(lambda q: Formula(f"({q})", lambda _: number(q)))
    variables = st.sampled_from(
        [Formula(name, lambda point, name=name: number(point[name])) for name in names]
    )
    return st.recursive(
        st.one_of(variables, variables, constants, st.just(Formula("pi", lambda _: +mpmath.pi))),
        lambda inner: st.one_of(
            st.builds(lambda op, x: _applied(*op, x), st.sampled_from(list(UNARY.items())), inner),
            st.builds(
                lambda op, x, y: _applied(*op, x, y), st.sampled_from(list(BINARY.items())), inner, inner
            ),
        ),
        max_leaves=leaves,
    )


def reference(formula, point: dict[str, Fraction]):
    """None where it cannot say."""
    try:
        with mpmath.workdps(DIGITS):
            return formula.value(point)
    except Unclear:
        return None
