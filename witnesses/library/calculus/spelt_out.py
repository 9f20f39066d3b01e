"""Inequalities for all points of the line, or all pairs of them, which calculus decides better."""

from contextlib import suppress
from typing import Any

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda, substitute
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import App, Lambda, Num, Term, bare
from lemmalab.statements.mathlib import linear
from lemmalab.statements.mathlib.calculus import topology
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.calculus.analysis.curves import Curve
from lemmalab.witnesses.library.calculus.analysis.smoothness import ANALYTIC
from lemmalab.witnesses.library.calculus.maps import map_of, or_by_definition
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.language import SHORTCUTS
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node, constant


def ends_of_distance(term: Term) -> tuple[Term, ...]:
    """The x and y of ‖x − y‖, however it is written, and else nothing."""
    term = bare(term)
    if term.is_a(linear.norm, ar.ABS) and (difference := bare(term.children[0])).is_a(ar.SUBTRACT):
        return tuple(map(bare, difference.children))
    return tuple(map(bare, term.children)) if term.is_a(topology.dist) else ()


def _lipschitz_condition(term: App, definition: Code) -> Code | None:
    """∀ x y : ℝ, |g x − g y| ≤ L·|x − y|, or the same with < for x < y or for x ≠ y."""
    outer = as_lambda(term.arguments[0])
    if not (term.is_a(logic.FORALL) and bare(outer.body).is_a(logic.FORALL)):
        return None
    inner = as_lambda(bare(outer.body).children[0])
    x, y, claim = outer.variable, inner.variable, bare(inner.body)
    if not x.sort == y.sort == REAL or x == y:
        return None
    guard = bare(claim.children[0]) if claim.is_a(logic.IMPLIES) else None
    are_apart = guard is not None and guard.is_a(ar.LT, ar.NE) and set(map(bare, guard.children)) == {x, y}
    claim = bare(claim.children[1]) if are_apart else claim
    if not (claim.is_a(ar.LE) or (are_apart and claim.is_a(ar.LT))):
        return None
    rise, large = ends_of_distance(claim.children[0]), bare(claim.children[1])
    limit, run = large.children if large.is_a(ar.MULTIPLY) else (Num(1, REAL), large)
    if set(ends_of_distance(run)) != {x, y} or not rise or rise[0].sort != REAL or limit.sort != REAL:
        return None
    at_x, at_y = rise if x.name in rise[0].free else rise[::-1]
    if {x.name, y.name} & limit.free.keys() or y.name in at_x.free or substitute(at_x, {x.name: y}) != at_y:
        return None
    function, steepness, is_strict = compiled(Lambda(x, at_x)), compiled(limit), claim.is_a(ar.LT)

    def by_slopes(bindings: Bindings) -> Prop:
        formulas, most = map_of(function(bindings), REALS, REALS), steepness(bindings)
        (formula,), (variable,) = formulas.entries, formulas.variables
        margins = (Curve(constant(most) * variable + sign * formula, variable) for sign in (1, -1))
        return both(scalars.at_most(0, most), all_of(margin.rises(strictly=is_strict) for margin in margins))

    def truth(bindings: Bindings) -> Any:
        return or_by_definition(lambda: by_slopes(bindings), lambda: definition(bindings))

    return truth


def _inequality_on_the_line(term: App, definition: Code) -> Code | None:
    """∀ x : ℝ, a ≤ b. Where real algebra gives up on a formula of many pieces, they are taken one by one."""
    function = as_lambda(term.arguments[0])
    x, claim = function.variable, bare(function.body)
    if not (term.is_a(logic.FORALL) and claim.is_a(ar.LE) and x.sort == claim.children[0].sort == REAL):
        return None
    small, large = map(bare, claim.children)
    sides = (small.children[0], -small.children[0]) if small.is_a(ar.ABS) else (small,)
    margins = [compiled(Lambda(x, large - side)) for side in sides]

    def by_pieces(bindings: Bindings) -> Prop | None:
        curves = [curve for m in margins for curve in map_of(m(bindings), REALS, REALS).curves or ()]
        has_pieces = any(curve.order < ANALYTIC for curve in curves)
        return all_of(curve.is_nonnegative() for curve in curves) if has_pieces else None

    def truth(bindings: Bindings) -> Any:
        found = definition(bindings)
        if isinstance(found, Node) and current().is_closed(found):
            with suppress(NeedsValue, NoMethod):
                if isinstance(decided := by_pieces(bindings), bool):
                    return decided
        return found

    return truth


SHORTCUTS += [_lipschitz_condition, _inequality_on_the_line]
