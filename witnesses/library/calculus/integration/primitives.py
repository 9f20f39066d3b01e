"""Antiderivatives of smooth formulas. Each is continuous up to any end where its formula is integrable."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

import sympy

from lemmalab.witnesses.library.calculus.analysis.expressions import branch, coefficients, compared
from lemmalab.witnesses.library.calculus.analysis.smoothness import ANALYTIC, order_of, slope
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, limited_sympy
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.balls import closed_value
from lemmalab.witnesses.symbolic.nodes import ONE, ZERO, Node, apply, constant, substituted, variable
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy, symbol_of, sympy_of
from lemmalab.witnesses.symbolic.translation import NotScalar

_OF_FUNCTIONS: dict[str, Callable[[Node], Node]] = {
    "exp": lambda u: apply("exp", u),
    "sin": lambda u: -apply("cos", u),
    "cos": lambda u: apply("sin", u),
    "sinh": lambda u: apply("cosh", u),
    "cosh": lambda u: apply("sinh", u),
    "log": lambda u: u * apply("log", u) - u,
}
_X = variable("t")
_CHECKED_AT = (Fraction(-7, 5), Fraction(2, 7), Fraction(13, 6))


def plain_primitive(kernel: Node, x: Node) -> Node | None:
    """Of a polynomial, or of an elementary function or a product of two waves in affine formulas."""
    if (terms := coefficients(kernel, x)) is not None:
        return sum((term / degree * x**degree for degree, term in enumerate(terms, 1)), ZERO)
    if (waves := _as_sum_of_waves(kernel)) is not None:
        first, second = (plain_primitive(wave, x) for wave in waves[1:])
        return None if first is None or second is None else (first + waves[0] * second) / 2
    base, exponent = _as_power(kernel)
    inner = kernel.args[0] if kernel.op in _OF_FUNCTIONS else base
    terms = coefficients(inner, x) or ()
    if len(terms) != 2 or x.name in exponent.free:
        return None
    if kernel.op in _OF_FUNCTIONS:
        outer = _OF_FUNCTIONS[kernel.op](inner)
    else:
        outer = branch(
            compared("eq", exponent, -1), apply("log", base), base ** (exponent + 1) / (exponent + 1)
        )
    level = substituted([kernel], {x.name: ZERO})[0]
    return branch(compared("eq", terms[1], 0), level * x, outer / terms[1])


def _as_sum_of_waves(kernel: Node) -> tuple[int, Node, Node] | None:
    """A product of two sines or cosines is half of the first wave plus this sign times the second."""
    factors = (
        kernel.args if kernel.op == "mul" else kernel.args[:1] * 2 if whole_exponent(kernel) == 2 else ()
    )
    if not factors or any(factor.op not in ("sin", "cos") for factor in factors):
        return None
    first, second = sorted(factors, key=lambda factor: factor.op == "cos")
    op, (u,), (v,) = "cos" if first.op == second.op else "sin", first.args, second.args
    return -1 if second.op == "sin" else 1, apply(op, u - v), apply(op, u + v)


def _as_power(kernel: Node) -> tuple[Node, Node]:
    """In a cell, what is under a root is positive."""
    if kernel.op == "div" and kernel.args[0] is ONE:
        base, exponent = _as_power(kernel.args[1])
        return base, -exponent
    if kernel.op == "sqrt":
        return kernel.args[0], constant(Fraction(1, 2))
    return (kernel.args[0], kernel.args[1]) if kernel.op == "pow" else (kernel, ONE)


def sympy_primitive(kernel: Node, x: Node) -> Node | None:
    """For a kernel with no unknowns, where both it and the result are analytic on the whole line."""
    if kernel.free != {x.name} or order_of(kernel, kernel.free) < ANALYTIC:
        return None
    found = _by_sympy(substituted([kernel], {x.name: _X})[0])
    return None if found is None else substituted([found], {_X.name: x})[0]


def _needs_special_functions(integrand: sympy.Expr, x: sympy.Symbol) -> bool:
    """As a wave or an exponential over a polynomial does. sympy takes seconds to find that out."""
    above, below = integrand.as_numer_denom()
    is_transcendental = any(part.has(x) for part in above.atoms(sympy.sin, sympy.cos, sympy.exp))
    return bool(is_transcendental and below.has(x) and below.is_polynomial(x))


@lru_cache(maxsize=512)
def _by_sympy(kernel: Node) -> Node | None:
    try:
        with limited_sympy():
            integrand, x = sympy_of(kernel), symbol_of(_X)
            if _needs_special_functions(integrand, x):
                return None
            found = node_of_sympy(sympy.integrate(integrand, x))
    except (NotScalar, *SYMPY_FAILURES):
        return None
    if order_of(found, kernel.free) < ANALYTIC:
        return None
    errors = (substituted([slope(found, _X) - kernel], {_X.name: constant(x)})[0] for x in _CHECKED_AT)
    return found if all(abs(closed_value(error)) < 1e-40 for error in errors) else None
