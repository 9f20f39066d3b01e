"""Whether a formula is integrable on an interval, by how it behaves at its breaks and far out."""

from collections.abc import Iterator

from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, implies, node_of_prop
from lemmalab.witnesses.library.calculus.analysis.cells import Stretch, layout_of
from lemmalab.witnesses.library.calculus.analysis.expressions import at, coefficients, compared, moving_parts
from lemmalab.witnesses.library.calculus.analysis.germs import Side
from lemmalab.witnesses.library.calculus.analysis.singular import far_answers, no_limit
from lemmalab.witnesses.library.calculus.analysis.smoothness import (
    SWITCHES,
    gaps,
    is_never_zero,
    is_off_breaks,
)
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.nodes import ONE, Node

_BOUNDED_ON_BOUNDED_SETS = (*SWITCHES, "floor", "sqrt", "asin")


def is_locally_bounded(formula: Node, x: Node) -> bool:
    names = frozenset([x.name])
    return all(
        node.op in _BOUNDED_ON_BOUNDED_SETS
        or (node.op == "pow" and (node.args[1].number or 0) > 0)
        or all(map(is_never_zero, gaps(node, names)))
        for node in moving_parts(formula, names)
    )


def is_integrable_on(formula: Node, x: Node, stretch: Stretch) -> Prop:
    if stretch.is_inhabited is False:
        return True
    rays = ((-1, stretch.low), (1, stretch.high))
    far_out = all_of(_decays(at(formula, {x: side * x}), x) for side, end in rays if end is None)
    near = far_out is False or is_locally_bounded(formula, x) or all_of(_at_breaks(formula, x, stretch))
    return implies(stretch.is_inhabited, both(far_out, near))


def _at_breaks(formula: Node, x: Node, stretch: Stretch) -> Iterator[Prop]:
    inside = node_of_prop(stretch.has(x))
    for point in layout_of(formula, x, stretch).breaks:
        for side in (Side(x, point, -1), Side(x, point, 1)):
            if (is_reached := side.holds(inside)) is not False:
                germ = side.germ(formula)
                if is_off_breaks(germ, {x: point}, is_branch=True) is not True:
                    yield implies(is_reached, _decays(turned_outwards(germ, side), x))


def turned_outwards(formula: Node, side: Side, reach: Node = ONE) -> Node:
    """The integrand on [1, ∞) whose integral is that of the formula within this reach of the point."""
    return at(formula, {side.x: side.point + side.direction * reach / side.x}) * reach / side.x**2


def _decays(formula: Node, x: Node) -> Prop:
    """Whether it is integrable towards +∞."""
    if (terms := coefficients(formula, x)) is not None:
        return all_of(compared("eq", term, 0) for term in terms)
    claims = []
    for guard, (answers, failure) in far_answers(_amplitude(formula, x), x, limits.summability):
        if failure:
            raise no_limit(formula, x)
        claims.append(implies(guard, all(answers)))
    return all_of(claims)


def _amplitude(formula: Node, x: Node) -> Node:
    """Without a factor that is one steady wave, which changes nothing for an amplitude that settles down."""
    if _is_wave(formula, x):
        return ONE
    if formula.op in ("neg", "mul", "div"):
        for place, factor in enumerate(formula.args[: 1 + (formula.op == "mul")]):
            if (plainer := _amplitude(factor, x)) is not factor:
                return formula.rebuilt([*formula.args[:place], plainer, *formula.args[place + 1 :]])
    return formula


def _is_wave(factor: Node, x: Node) -> bool:
    if factor.op == "abs" or (whole_exponent(factor) or 0) > 0:
        return _is_wave(factor.args[0], x)
    terms = coefficients(factor.args[0], x) if factor.op in ("sin", "cos") else None
    return terms is not None and len(terms) == 2 and is_never_zero(terms[1])
