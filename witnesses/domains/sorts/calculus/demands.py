"""What the hypotheses ask of a function everywhere, so that its shapes can meet that by construction."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lemmalab.statements.core import logic
from lemmalab.statements.core.arithmetic import ABS, LE, MULTIPLY, SUBTRACT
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
_STRONG = convexity.StrongConvexOn, convexity.StrongConcaveOn
_BENDS = {
    **dict.fromkeys((convexity.ConvexOn, convexity.StrictConvexOn, convexity.StrongConvexOn), 1),
    **dict.fromkeys((convexity.ConcaveOn, convexity.StrictConcaveOn, convexity.StrongConcaveOn), -1),
}


class Demands(NamedTuple):
    order: int = -1
    """The k of 𝒞ᵏ."""
    bend: int = 0
    """1 if it is convex, and −1 if it is concave."""
    modulus: Term | None = None
    """Of strong convexity or concavity."""
    smoothness: Term | None = None
    """A Lipschitz constant of its gradient."""
    centre: Term | None = None
    """A point at which it is least or greatest."""


@lru_cache(maxsize=256)
def demands_on(name: str, goal: Goal | None) -> Demands:
    if goal is None:
        return Demands()
    # What rests on the function itself has no value yet when its shape is chosen.
    waiting = {name, *(other for other in goal.definers if _rests_on(other, name, goal))}

    def first(terms: Iterable[Term | None]) -> Term | None:
        return next((term for term in terms if term is not None and waiting.isdisjoint(term.free)), None)

    claims = [
        claim for _, part in goal.parts if isinstance(claim := bare(part), App) and name in _names(part, goal)
    ]
    everywhere = [
        claim
        for claim in claims
        if any(_is_variable(argument, name) for argument in claim.arguments)
        and any(bare(argument).is_a(sets.everything) for argument in claim.arguments)
    ]
    bend = next((_BENDS[claim.head] for claim in everywhere if claim.head in _BENDS), 0)
    extrema = (
        claim.arguments[-1] for claim in everywhere if claim.is_a(convexity.IsMinOn, convexity.IsMaxOn)
    )
    return Demands(
        max([abs(bend) - 1, *(_order(claim, name) for claim in claims)]),
        bend,
        first(claim.arguments[1] for claim in everywhere if claim.is_a(*_STRONG)),
        first(_smoothness(claim, name, goal) for claim in claims),
        first([*extrema, *(_spelt_out_extremum(claim, name) for claim in claims)]),
    )


def _names(term: Term, goal: Goal) -> set[str]:
    """Its variables, and those that they are defined by."""
    found, pending = set[str](), list(term.free)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            equations = goal.definers[name].equations if name in goal.definers else ()
            pending += [other for equation in equations for other in equation.part.free]
    return found


def _rests_on(other: str, name: str, goal: Goal) -> bool:
    return any(name in _names(equation.part, goal) for equation in goal.definers[other].equations)


def _is_slope(value: Term, name: str, goal: Goal) -> bool:
    """Whether it is the gradient of the function at some point, perhaps under another name."""
    value = bare(value)
    if isinstance(value, Apply) and isinstance(head := bare(value.children[0]), Var):
        equations = goal.definers[head.name].equations if head.name in goal.definers else []
        value = bare(equations[0].value) if equations else value
    return value.is_a(linear.gradient, derivatives.deriv) and _is_variable(value.children[0], name)


def _smoothness(claim: App, name: str, goal: Goal) -> Term | None:
    """The L of `LipschitzWith L ∇f`, or of ∀ x y, ‖∇f x − ∇f y‖ ≤ L·‖x − y‖."""
    if claim.is_a(linear.LipschitzWith):
        return claim.arguments[0] if _is_slope(as_lambda(bare(claim.arguments[1])).body, name, goal) else None
    body, bound = bare(claim), set[str]()
    while body.is_a(logic.FORALL):
        function = as_lambda(body.children[0])
        body, bound = bare(function.body), {*bound, function.variable.name}
    if len(bound) != 2 or not body.is_a(LE) or not (large := bare(body.children[1])).is_a(MULTIPLY):
        return None
    rise, run = _ends_of_distance(body.children[0]), _ends_of_distance(large.children[1])
    is_smooth = bool(rise and run) and all(_is_slope(end, name, goal) for end in rise)
    return large.children[0] if is_smooth and bound.isdisjoint(large.children[0].free) else None


def _ends_of_distance(term: Term) -> tuple[Term, ...]:
    term = bare(term)
    if term.is_a(linear.norm, ABS) and (difference := bare(term.children[0])).is_a(SUBTRACT):
        return difference.children
    return term.children if term.is_a(topology.dist) else ()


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
    point = points[points[0] == function.variable]
    return None if function.variable.name in point.free else point
