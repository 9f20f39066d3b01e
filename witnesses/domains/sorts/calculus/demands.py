"""What the hypotheses ask of a function everywhere, so that no shape is tried that cannot meet them."""

from functools import lru_cache
from typing import NamedTuple

from lemmalab.statements.core import logic
from lemmalab.statements.core.arithmetic import LE
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import linear, sets
from lemmalab.statements.mathlib.calculus import convexity, derivatives, topology
from lemmalab.witnesses.grounding.goals import Goal

_ORDERS = {
    **dict.fromkeys((linear.Continuous, linear.LipschitzWith, topology.UniformContinuous), 0),
    **dict.fromkeys((linear.Differentiable, derivatives.DifferentiableOver), 1),
    **dict.fromkeys((linear.TwiceSmooth, derivatives.ContDiff), 2),
}
_BENDS = (
    *(convexity.ConvexOn, convexity.StrictConvexOn, convexity.StrongConvexOn),
    *(convexity.ConcaveOn, convexity.StrictConcaveOn, convexity.StrongConcaveOn),
)


class Demands(NamedTuple):
    order: int = -1
    """The k of 𝒞ᵏ."""
    is_bent: bool = False
    """Convex or concave."""
    centre: str | None = None
    """A variable at which it is least or greatest."""


@lru_cache(maxsize=256)
def demands_on(name: str, goal: Goal | None) -> Demands:
    order, is_bent, centre = -1, False, None
    for _, part in goal.parts if goal is not None else ():
        claim = bare(part)
        if not isinstance(claim, App) or goal is None:
            continue
        is_subject = any(_is_variable(argument, name) for argument in claim.arguments)
        is_everywhere = any(bare(argument).is_a(sets.everything) for argument in claim.arguments)
        order = max(order, _order(claim, name))
        is_bent |= is_subject and is_everywhere and claim.is_a(*_BENDS)
        is_extreme = is_subject and is_everywhere and claim.is_a(convexity.IsMinOn, convexity.IsMaxOn)
        point = bare(claim.arguments[-1]) if is_extreme else _spelt_out_extremum(claim, name)
        if isinstance(point, Var) and point.name not in goal.definers:
            centre = centre or point.name
    return Demands(max(order, is_bent - 1), is_bent, centre)


def _is_variable(term: Term, name: str) -> bool:
    return isinstance(variable := bare(term), Var) and variable.name == name


def _order(claim: App, name: str) -> int:
    if claim.is_a(logic.FORALL):
        function = as_lambda(claim.arguments[0])
        body = bare(function.body)
        is_local = body.is_a(derivatives.DifferentiableAt) and bare(body.children[2]) == function.variable
        return 1 if is_local and _is_variable(body.children[1], name) else -1
    if claim.head not in _ORDERS or not _is_variable(claim.arguments[-1], name):
        return -1
    if claim.is_a(derivatives.ContDiff):
        times = bare(claim.arguments[1])
        return int(times.value) if isinstance(times, Num) else 0
    return _ORDERS[claim.head]


def _spelt_out_extremum(claim: App, name: str) -> Term | None:
    """The a of ∀ x, f a ≤ f x, or of its reverse."""
    if not claim.is_a(logic.FORALL):
        return None
    function = as_lambda(claim.arguments[0])
    sides = [bare(side) for side in bare(function.body).children] if bare(function.body).is_a(LE) else []
    points = [
        bare(s.children[1]) for s in sides if isinstance(s, Apply) and _is_variable(s.children[0], name)
    ]
    if len(points) != 2 or points.count(function.variable) != 1:
        return None
    return points[points[0] == function.variable]
