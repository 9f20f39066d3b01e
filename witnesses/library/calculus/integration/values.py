"""The value of an integral on the line, wherever the formula is integrable."""

from collections.abc import Callable

from flint import arb

from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.calculus.analysis.cells import Stretch, layout_of
from lemmalab.witnesses.library.calculus.analysis.expressions import at, branch, linear_terms, unknowns_in
from lemmalab.witnesses.library.calculus.analysis.germs import Side
from lemmalab.witnesses.library.calculus.analysis.singular import limit_at_infinity
from lemmalab.witnesses.library.calculus.analysis.smoothness import is_off_breaks
from lemmalab.witnesses.library.calculus.integration.convergence import is_locally_bounded, turned_outwards
from lemmalab.witnesses.library.calculus.integration.enclosures import proper_integral, tail_integral
from lemmalab.witnesses.library.calculus.integration.primitives import plain_primitive, sympy_primitive
from lemmalab.witnesses.library.calculus.integration.sketches import sketched_integral
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.nodes import ZERO, Node, variable

_METHOD = "Arb's integrator"
_ANY = variable("~integrand")


def integral_over(formula: Node, x: Node, stretch: Stretch) -> Node:
    try:
        cells = layout_of(formula, x, stretch).cells
    except (NeedsValue, NoMethod):
        low, high = stretch.low, stretch.high
        if low is None or high is None:
            raise
        # Arb finds the kinks by itself.
        return branch(stretch.is_inhabited, _without_primitive(formula, x, low, high, proper_integral), ZERO)
    parts = (
        branch(part.is_inhabited, integral_between(f, x, part.low, part.high), ZERO) for part, f in cells
    )
    return sum(parts, ZERO)


def integral_between(formula: Node, x: Node, low: Node | None, high: Node | None) -> Node:
    """Of a formula that is smooth between the ends. An analytic one may have them in either order."""
    names = frozenset([x.name])
    needs_formula = current().can_supply(unknowns_in([formula, low, high]) - names)
    primitive = rest = ZERO
    for kernel, factor in linear_terms(formula, names).items():
        own = plain_primitive(kernel, x) or (sympy_primitive(kernel, x) if needs_formula else None)
        primitive, rest = (
            (primitive, rest + factor * kernel) if own is None else (primitive + factor * own, rest)
        )
    if rest is ZERO:
        return _at_end(primitive, x, high, 1) - _at_end(primitive, x, low, -1)
    if low is None or high is None or not is_locally_bounded(formula, x):
        # The parts may diverge though their sum does not.
        return _without_primitive(formula, x, low, high)
    return at(primitive, {x: high}) - at(primitive, {x: low}) + _without_primitive(rest, x, low, high)


def _at_end(primitive: Node, x: Node, end: Node | None, side: int) -> Node:
    if end is None:
        return ZERO if primitive is ZERO else limit_at_infinity(at(primitive, {x: side * x}), x).value
    is_singular = is_off_breaks(primitive, {x: end}, is_branch=True) is False
    return Side(x, end, -side).limit(primitive).value if is_singular else at(primitive, {x: end})


def _without_primitive(
    formula: Node, x: Node, low: Node | None, high: Node | None, enclose: Callable[..., arb] | None = None
) -> Node:
    run = current()
    if names := unknowns_in([formula, low, high]) - {x.name}:
        run.sketch(names)
        return sketched_integral(formula, x, low, high)
    key = _METHOD, at(formula, {x: _ANY}), low, high
    if key not in run.memory:
        run.memory[key] = run.enclosing(
            Quantity.enclosed((enclose or _enclosure)(formula, x, low, high), _METHOD)
        )
    found: Node = run.memory[key]
    return found


def _enclosure(formula: Node, x: Node, low: Node | None, high: Node | None) -> arb:
    if low is not None and high is not None:
        if not (_is_singular(formula, x, low) or _is_singular(formula, x, high)):
            return proper_integral(formula, x, low, high)
        middle = (low + high) / 2
    else:
        middle = low + 1 if low is not None else ZERO if high is None else high - 1
    return _to_end(formula, x, middle, low, -1) + _to_end(formula, x, middle, high, 1)


def _is_singular(formula: Node, x: Node, end: Node) -> bool:
    return is_off_breaks(formula, {x: end}, is_branch=True) is not True


def _to_end(formula: Node, x: Node, middle: Node, end: Node | None, side: int) -> arb:
    if end is None:
        return tail_integral(at(formula, {x: middle + side * (x - 1)}), x)
    if _is_singular(formula, x, end):
        return tail_integral(turned_outwards(formula, Side(x, end, -side), side * (end - middle)), x)
    return proper_integral(formula, x, *(middle, end)[::side])
