"""Enclose the integral of a formula with no unknowns, by Arb's integrator and by bounds on its tails."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

import sympy
from flint import acb, arb, ctx

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.calculus.analysis.expressions import at
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, limited_sympy
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.analysis.tails import tail_enclosure
from lemmalab.witnesses.symbolic.nodes import COMPARISONS, Node, apply, schedule, variable
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy, symbol_of, sympy_of
from lemmalab.witnesses.symbolic.translation import NotScalar

_BITS, _GOAL_BITS, _EVALUATIONS = 224, 92, 8000
_STOPS = (1, 2**7, 2**12, 2**30, 2**60, 2**100, 2**190)
"""A tail is integrated up to one of these after another, until the bound on the rest is tiny."""
_DECAYS = (40, 8, 3, 2, Fraction(3, 2), Fraction(5, 4), Fraction(17, 16))
"""The powers 1/xᵖ that a tail is compared with."""
_WORK_OF_A_BOUND = 400
_NAN = acb("nan")
_FAR = variable("far")
_MEROMORPHIC: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    **{name: getattr(acb, name) for name in ("exp", "sin", "cos", "sinh", "cosh", "tanh", "erf", "gamma")},
}
_PIECEWISE: dict[str, Callable[..., Any]] = {
    "abs": acb.real_abs,
    "sign": acb.real_sgn,
    "floor": acb.real_floor,
    "max": acb.real_max,
    "min": acb.real_min,
    "log": lambda z, analytic: z.real_abs(analytic).log(analytic=analytic),
    "sqrt": lambda z, analytic: acb(0) if z.real < 0 else _positive_part(z, analytic).real_sqrt(analytic),
    "atan": lambda z, analytic: z.atan() if abs(z.imag) < 1 or abs(z.real) > 0 else _NAN,
    "asinh": lambda z, analytic: z.asinh() if abs(z.imag) < 1 or abs(z.real) > 0 else _NAN,
    "asin": lambda z, analytic: z.asin() if abs(z.real) < 1 else _NAN if analytic else acb(arb(0, 2)),
}
"""Each is told whether it must be analytic on its ball, and is then not finite unless it is."""


def _positive_part(z: acb, analytic: bool) -> acb:
    return z.real_max(acb(0), analytic)


class _Integrand:
    def __init__(self, formula: Node, x: Node) -> None:
        nodes = schedule([formula], lambda node: x.name not in node.free)
        self.formula, self.x, self.calls = formula, x, 0
        self.moving = [node for node in nodes if x.name in node.free and node is not x]
        self.fixed = {
            n: acb(scalars.quantity(n).ball) for n in nodes if x.name not in n.free and n.op not in _TESTS
        }
        known = {*_MEROMORPHIC, *_PIECEWISE, *_TESTS, "if", "pow"}
        if stranger := next((node.op for node in self.moving if node.op not in known), None):
            raise NoMethod(f"{stranger} cannot be integrated numerically")

    def __call__(self, z: acb, analytic: bool) -> acb:
        values: dict[Node, Any] = {**self.fixed, self.x: z}
        self.calls += 1
        for node in self.moving:
            values[node] = _operation(node, [values.get(part) for part in node.args], analytic)
        return values[self.formula]


_TESTS = (*COMPARISONS, "and", "or")


def _operation(node: Node, operands: list[Any], analytic: bool) -> Any:
    first, last = operands[0], operands[-1]
    if node.op in _MEROMORPHIC:
        return _MEROMORPHIC[node.op](*operands)
    if node.op in _PIECEWISE:
        return _PIECEWISE[node.op](*operands, analytic)
    if node.op == "pow":
        if (times := whole_exponent(node)) is not None:
            return first**times
        return first.pow(last, analytic=analytic) if first.real > 0 else _NAN
    if node.op in COMPARISONS:
        gap = (last - first).real
        return node.op != "eq" if gap > 0 else node.op == "ne" if gap < 0 else None
    if node.op == "if":
        return (
            (_NAN if analytic else operands[1].union(last))
            if first is None
            else operands[1]
            if first
            else last
        )
    decisive = node.op == "or"
    return decisive if decisive in operands else None if None in operands else not decisive


def proper_integral(formula: Node, x: Node, low: Node, high: Node, size: arb | None = None) -> arb:
    """It is not finite unless the formula is shown to be bounded. It may be part of a sum of this size."""
    with ctx.workprec(max(_BITS, ctx.prec)):
        integrand, goal = _Integrand(formula, x), arb(2) ** -_GOAL_BITS
        ends = (scalars.quantity(end).ball for end in (low, high))
        slack = goal * (goal if size is None else abs(size.mid()) + goal)
        found = acb.integral(
            integrand, *ends, rel_tol=goal, abs_tol=slack, eval_limit=_EVALUATIONS, use_heap=True
        )
    current().spend(integrand.calls * (len(integrand.moving) + 3) // 8)
    return found.real if found.is_finite() else arb("nan")


def tail_integral(formula: Node, x: Node) -> arb:
    """From 1 to ∞."""
    current().spend(5 * _WORK_OF_A_BOUND)
    try:
        with limited_sympy():
            # This cancels what a change of variable left, which would cost many digits.
            expression = sympy_of(at(formula, {x: _FAR}))
            plain = node_of_sympy(expression)
    except (NotScalar, *SYMPY_FAILURES):
        return arb("nan")
    stretched = at(plain, {_FAR: apply("exp", x)}) * apply("exp", x)
    total, best = arb(0), arb("nan")
    for start, stop in pairwise(_STOPS):
        total += proper_integral(stretched, x, apply("log", start), apply("log", stop), total)
        found = total + _tail_bound(expression, stop) * arb(0, 1)
        if not total.is_finite() or (best.is_finite() and not found.rad() < best.rad()):
            break
        best = found
        if not best.is_finite() and stop > _STOPS[2]:
            break
        if best.is_finite() and best.rad() < abs(best.mid()) * arb(2) ** (6 - _GOAL_BITS):
            break
    return best


def _tail_bound(expression: Any, start: int) -> arb:
    far, best = symbol_of(_FAR), arb.pos_inf()
    for decay in _DECAYS if expression.free_symbols <= {far} else ():
        current().spend(_WORK_OF_A_BOUND)
        power = sympy.Rational(decay.numerator, decay.denominator)
        with suppress(Undecided, NoMethod, *SYMPY_FAILURES), limited_sympy():
            size = abs(tail_enclosure(expression * far**power, far, start).ball).upper()
            excess = arb(decay.numerator) / decay.denominator - 1
            best = best.min((size * arb(start) ** -excess / excess).upper())
            if best < arb(2) ** -_GOAL_BITS:
                break
    return best
