"""Substitutions that turn a formula of one variable into rational functions with the same range."""

from itertools import pairwise
from typing import NamedTuple

import sympy

from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.symbolic.analysis.structure import KINKS, is_affine

PARAMETER = sympy.Dummy("t", real=True)

_MAX_HARMONIC = 24
_HYPERBOLIC = {
    sympy.exp: lambda power: power,
    sympy.tanh: lambda power: (power - 1) / (power + 1),
    sympy.sinh: lambda power: (power - 1 / power) / 2,
    sympy.cosh: lambda power: (power + 1 / power) / 2,
}


class Piece(NamedTuple):
    """A function of PARAMETER between two ends, None being an infinite one."""

    function: sympy.Expr
    start: sympy.Expr | None = None
    stop: sympy.Expr | None = None
    is_squared: bool = False
    """The function is the square of an odd one, whose range is wanted."""


def rational_pieces(expression: sympy.Expr) -> list[Piece]:
    """Candidates only: a piece that still holds anything but PARAMETER and rationals is of no use."""
    if not expression.free_symbols:
        return [Piece(expression)]
    (variable,) = expression.free_symbols
    calls = {call for call in expression.atoms(sympy.Function) if call.free_symbols}
    roots = {
        power for power in expression.atoms(sympy.Pow) if power.free_symbols and not power.exp.is_Integer
    }
    if expression.has(*KINKS):
        sides = smooth_sides(expression, variable)
        return [Piece(side.xreplace({variable: PARAMETER}), start, stop) for side, start, stop in sides]
    if not calls:
        return _by_root(expression, roots) if roots else [Piece(expression.xreplace({variable: PARAMETER}))]
    if all(call.func in _HYPERBOLIC for call in calls):
        orders = _harmonics({call: call.args[0] * (2 if call.func is sympy.tanh else 1) for call in calls})
        powers = {call: _HYPERBOLIC[call.func](PARAMETER**order) for call, order in orders.items()}
        return [Piece(expression.xreplace(powers), sympy.S.Zero)]
    if all(call.func in (sympy.sin, sympy.cos) for call in calls):
        orders = _harmonics({call: call.args[0] for call in calls})
        return [
            Piece(
                expression.xreplace({call: _half_angle(call.func, order) for call, order in orders.items()})
            )
        ]
    return []


def _harmonics(angles: dict[sympy.Expr, sympy.Expr]) -> dict[sympy.Expr, int]:
    """Each affine angle as a whole multiple of a common one, or nothing."""
    first = next(iter(angles.values()))
    ratios = [
        sympy.S.One if angle == first else limited(sympy.cancel, angle / first) for angle in angles.values()
    ]
    if not (is_affine(first) and all(ratio.is_Rational for ratio in ratios)):
        return {}
    unit = sympy.gcd_list(ratios)
    orders = {call: int(ratio / unit) for call, ratio in zip(angles, ratios, strict=True)}
    return orders if max(map(abs, orders.values())) <= _MAX_HARMONIC else {}


def _half_angle(head: sympy.FunctionClass, order: int) -> sympy.Expr:
    """sin or cos of order·θ, in t = tan(θ/2)."""
    cosine, sine = (1 - PARAMETER**2) / (1 + PARAMETER**2), 2 * PARAMETER / (1 + PARAMETER**2)
    if head is sympy.cos:
        return sympy.chebyshevt(abs(order), cosine)
    return sympy.sign(order) * sine * sympy.chebyshevu(abs(order) - 1, cosine)


def _by_root(expression: sympy.Expr, roots: set[sympy.Expr]) -> list[Piece]:
    """In t = √(a(x − c)² + m), for a function that is even or odd about c."""
    (variable,) = expression.free_symbols
    base = next(iter(roots)).base
    polynomial = limited(base.as_poly, variable)
    if polynomial is None or polynomial.degree() != 2 or any(root.base != base for root in roots):
        return []
    weight, slope, constant = polynomial.all_coeffs()
    centre, floor = -slope / (2 * weight), constant - slope**2 / (4 * weight)
    if not (weight > 0 and floor >= 0):
        return []
    square = sympy.Dummy(positive=True)
    in_root = expression.xreplace({root: PARAMETER ** (2 * root.exp) for root in roots})
    centred = limited(sympy.expand, in_root.xreplace({variable: centre + sympy.sqrt(square)}))
    is_odd = not centred.is_rational_function(square)
    even = limited(sympy.expand, centred**2) if is_odd else centred
    return [Piece(even.xreplace({square: (PARAMETER**2 - floor) / weight}), sympy.sqrt(floor), None, is_odd)]


def smooth_sides(
    expression: sympy.Expr, variable: sympy.Symbol
) -> list[tuple[sympy.Expr, sympy.Expr | None, sympy.Expr | None]]:
    """The formula between its kinks, from left to right. Empty if a kink is not where a line crosses 0."""
    return _sides(expression, variable, None, None) or []


def _sides(
    expression: sympy.Expr, variable: sympy.Symbol, start: sympy.Expr | None, stop: sympy.Expr | None
) -> list[tuple[sympy.Expr, sympy.Expr | None, sympy.Expr | None]] | None:
    kink = next((node for node in sympy.postorder_traversal(expression) if isinstance(node, KINKS)), None)
    if kink is None:
        return [(expression, start, stop)]
    switches = [switch for switch in _switches(kink) if switch.has(variable)]
    if not all(map(is_affine, switches)):
        return None
    crossings = {-switch.xreplace({variable: 0}) / switch.diff(variable) for switch in switches}
    inner = [at for at in crossings if (start is None or at > start) and (stop is None or at < stop)]
    found = []
    for left, right in pairwise([start, *sorted(inner), stop]):
        sample = right - 1 if left is None and right is not None else _inside(left, right)
        sides = _sides(expression.xreplace({kink: _branch(kink, {variable: sample})}), variable, left, right)
        if sides is None:
            return None
        found += sides
    return found


def _inside(left: sympy.Expr | None, right: sympy.Expr | None) -> sympy.Expr:
    return sympy.S.Zero if left is None else left + 1 if right is None else (left + right) / 2


def _switches(kink: sympy.Expr) -> list[sympy.Expr]:
    """Functions whose signs choose the branch."""
    if isinstance(kink, sympy.Piecewise):
        relations = set().union(*(case.atoms(sympy.Rel) for _, case in kink.args))
        return [relation.lhs - relation.rhs for relation in relations]
    if isinstance(kink, sympy.Max | sympy.Min):
        return [first - second for index, first in enumerate(kink.args) for second in kink.args[:index]]
    return [kink.args[0]]


def _branch(kink: sympy.Expr, point: dict[sympy.Symbol, sympy.Expr]) -> sympy.Expr:
    if isinstance(kink, sympy.Piecewise):
        return next(value for value, case in kink.args if case.xreplace(point))
    if isinstance(kink, sympy.Max | sympy.Min):
        choose = max if isinstance(kink, sympy.Max) else min
        return choose(kink.args, key=lambda part: part.xreplace(point))
    if isinstance(kink, sympy.Abs):
        return kink.args[0] * sympy.sign(kink.args[0].xreplace(point))
    return kink.xreplace(point)
