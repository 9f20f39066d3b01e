"""Find the trait that a hypothesis states, whether it names it or spells it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import applied, as_lambda, fresh, substitute
from lemmalab.statements.core.sorts import NAT, REAL
from lemmalab.statements.core.terms import ARROW, App, Apply, Lambda, Num, Term, Var, bare
from lemmalab.statements.mathlib import bounds, functions as fn, linear, sets
from lemmalab.statements.mathlib.calculus import convexity, derivatives, topology
from lemmalab.witnesses.library.calculus.classes.inequalities import trait_of_inequality
from lemmalab.witnesses.library.calculus.classes.traits import FLAT, HAS_TRAIT, SMOOTH, Trait, curving

DERIVATIVES = linear.gradient, derivatives.deriv, derivatives.fderiv
_ORDERS = {
    **dict.fromkeys((linear.Continuous, topology.ContinuousAt, topology.ContinuousOn), 0),
    **dict.fromkeys((linear.Differentiable, derivatives.DifferentiableOver), 1),
    **dict.fromkeys((derivatives.DifferentiableAt, derivatives.DifferentiableOn), 1),
    linear.TwiceSmooth: 2,
}
_BENDS = {
    **dict.fromkeys((convexity.ConvexOn, convexity.StrictConvexOn, convexity.StrongConvexOn), 1),
    **dict.fromkeys((convexity.ConcaveOn, convexity.StrictConcaveOn, convexity.StrongConcaveOn), -1),
}
_TRENDS = {
    **dict.fromkeys((convexity.Monotone, convexity.MonotoneOn), 1),
    **dict.fromkeys((convexity.StrictMono, convexity.StrictMonoOn), 1),
    **dict.fromkeys((convexity.Antitone, convexity.AntitoneOn), -1),
    **dict.fromkeys((convexity.StrictAnti, convexity.StrictAntiOn), -1),
}


@lru_cache(maxsize=1024)
def trait_of(hypothesis: Term) -> Trait | None:
    claim = bare(hypothesis)
    if claim.is_a(HAS_TRAIT):
        return trait_of(claim.children[0])
    return _at_all_points(claim) or _at_each_step(claim)


def _at_each_step(claim: Term) -> Trait | None:
    """∀ k, …, where only the proviso rests on k, as with the subgradients along a sequence."""
    if not claim.is_a(logic.FORALL) or (step := as_lambda(claim.children[0])).variable.sort != NAT:
        return None
    body = bare(step.body)
    guards, rest = (body.children[:1], body.children[1]) if body.is_a(logic.IMPLIES) else ((), body)
    found = trait_of(rest)
    if found is None or any(step.variable.name in term.free for term in (*found.terms, found.function)):
        return None
    return replace(found, proviso=logic.forall(step.variable, *guards, found.proviso), is_local=True)


def _at_all_points(claim: Term) -> Trait | None:
    bound, guards, core = _opened(claim)
    if (
        not isinstance(core, App)
        or core.is_partial
        or len({v.name for v in bound} - claim.free.keys()) < len(bound)
    ):
        return None
    for function in (v for v in core.free.values() if v.sort.is_a(ARROW) and v not in bound):
        if core.is_a(ar.LE):
            found = _spelt_out(function, bound, guards, core)
        else:
            found = _named(function, core, [] if guards else bound)
        if found is not None and all(
            set(bound).isdisjoint(t.free.values()) for t in (*found.terms, found.proviso)
        ):
            return replace(found, is_local=True) if guards and not core.is_a(ar.LE) else found
    return None


def _opened(claim: Term) -> tuple[list[Var], list[Term], Term]:
    """The variables of ∀ …, guards → core. To lie in the whole space is no guard."""
    bound, guards = list[Var](), list[Term]()
    while (claim := bare(claim)).is_a(logic.FORALL, logic.IMPLIES):
        if claim.is_a(logic.IMPLIES):
            guards += map(bare, logic.conjuncts(bare(claim.children[0])))
            claim = claim.children[1]
        else:
            function = as_lambda(claim.children[0])
            bound.append(function.variable)
            claim = function.body
    guards = [guard for guard in guards if not (guard.is_a(fn.member) and _is_everything(guard.children[1]))]
    return bound, guards, claim


def _is_everything(members: Term) -> bool:
    return bare(members).is_a(sets.everything)


def _is_it(term: Term, function: Var) -> bool:
    """Also as x ↦ f x."""
    term = bare(term)
    if isinstance(term, Lambda) and term.variable.sort == function.sort.children[0]:
        return term.variable.name != function.name and bare(term.body) == Apply(function, term.variable)
    return term == function


def _is_its_derivative(term: Term, function: Var) -> bool:
    if not term.sort.is_a(ARROW):
        return False
    slope = as_lambda(bare(term))
    body = bare(slope.body)
    is_derivative = body.is_a(*DERIVATIVES) and len(body.children) > 1
    return is_derivative and bare(body.children[-1]) == slope.variable and _is_it(body.children[-2], function)


def _named(function: Var, claim: App, bound: Sequence[Var]) -> Trait | None:
    """`bound` are the variables for all values of which it is claimed."""
    if not claim.arguments:
        return None
    first, last = bare(claim.arguments[0]), bare(claim.arguments[-1])
    if claim.is_a(convexity.IsMinOn, convexity.IsMaxOn):
        return _extreme(function, claim)
    if claim.is_a(bounds.BddBelow, bounds.BddAbove) and first.is_a(sets.values_of):
        is_real = _is_it(first.children[0], function) and function.sort.children[1] == REAL
        return Trait(function, side=1 if claim.is_a(bounds.BddBelow) else -1) if is_real else None
    if claim.is_a(linear.LipschitzWith, topology.LipschitzOnWith):
        limit, is_local = ar.cast(first), not (claim.is_a(linear.LipschitzWith) or _is_everything(last))
        if _is_its_derivative(claim.arguments[1], function):
            return Trait(function, 1, -limit, limit, is_local=is_local)
        is_own = _is_it(claim.arguments[1], function)
        return Trait(function, 0, steepness=limit, is_local=is_local) if is_own else None
    place = next((i for i, argument in enumerate(claim.arguments) if _is_it(argument, function)), None)
    if place is None:
        return None
    if side := _BENDS.get(claim.head):
        return _bent(function, claim, side)
    is_local = place < len(claim.arguments) - 1 and not (_is_everything(last) or last in bound)
    if claim.is_a(derivatives.ContDiff):
        times = bare(claim.arguments[1])
        if isinstance(times, Num):
            return Trait(function, int(times.value))
        is_top = any(part.is_a(sets.top) for part in times.subterms()) and not times.free
        return Trait(function, SMOOTH) if is_top else Trait(function, 0, proviso=claim)
    if claim.is_a(topology.UniformContinuous):
        return Trait(function, 0, proviso=claim)
    if claim.head in _TRENDS:
        return Trait(function, trend=_TRENDS[claim.head], is_local=is_local)
    return Trait(function, _ORDERS[claim.head], is_local=is_local) if claim.head in _ORDERS else None


def _bent(function: Var, claim: App, side: int) -> Trait:
    is_strong = claim.is_a(convexity.StrongConvexOn, convexity.StrongConcaveOn)
    members, modulus = claim.arguments[:2] if is_strong else (claim.arguments[1], FLAT)
    found = curving(function, side, modulus if side > 0 or not is_strong else -modulus, is_bent=True)
    if claim.is_a(convexity.StrictConvexOn, convexity.StrictConcaveOn):
        # No bound on the curvature is enough for that.
        return replace(found, proviso=claim, is_local=not _is_everything(members))
    if _is_everything(members):
        return found
    return replace(found, proviso=convexity.Convex(REAL, members), is_local=True)


def _extreme(function: Var, claim: App) -> Trait | None:
    objective, members, point = claim.arguments
    if objective.sort.children != (function.sort.children[0], REAL):
        return None
    other = fresh(Var("y", point.sort), set(claim.free))
    sides = applied(bare(objective), point), applied(bare(objective), other)
    guards = [] if _is_everything(members) else [fn.member(other, members)]
    return _at_one_point(
        function, other, guards, App(ar.LE, *sides[:: 1 if claim.is_a(convexity.IsMinOn) else -1])
    )


def _spelt_out(function: Var, bound: Sequence[Var], guards: Sequence[Term], claim: Term) -> Trait | None:
    if not bound or claim.children[0].sort != REAL:
        return None
    found = _at_one_point(function, bound[0], guards, claim) if len(bound) == 1 else None
    found = found or trait_of_inequality(function, bound, guards, claim)
    return found and replace(found, is_spelt_out=True)


def _at_one_point(function: Var, point: Var, guards: Sequence[Term], claim: Term) -> Trait | None:
    """∀ y, guards → a ≤ b, where f y is one of the terms that are added up."""
    if function.sort.children != (point.sort, REAL):
        return None
    value, terms = Apply(function, point), [*_signed(claim.children[1], 1), *_signed(claim.children[0], -1)]
    sides = [sign for sign, term in terms if term == value]
    rest = sum((term if sign > 0 else -term for sign, term in terms if term != value), start=ar.real(0))
    anchors = {
        bare(t.children[1]) for t in rest.subterms() if isinstance(t, Apply) and t.children[0] == function
    }
    if len(sides) != 1 or any(
        not anchor.free.keys() <= rest.free.keys() - {point.name} for anchor in anchors
    ):
        return None
    [side] = sides
    if point.name not in rest.free and not (guards and anchors):
        centre = next((x for x in anchors if _is_only(terms, value, Apply(function, x))), None)
        return Trait(
            function, side=side, level=-rest if side > 0 else rest, centre=centre, is_local=bool(guards)
        )
    return _by_tangent(function, point, guards, rest, side, anchors.pop()) if len(anchors) == 1 else None


def _is_only(terms: Sequence[tuple[int, Term]], value: Term, other: Term) -> bool:
    """Whether the inequality just compares these two."""
    return {term for _, term in terms} == {value, other} and [sign for sign, _ in terms] == [1, -1]


def _by_tangent(
    function: Var, point: Var, guards: Sequence[Term], rest: Term, side: int, anchor: Term
) -> Trait:
    """A convex function lies above its tangent at the anchor, so it is enough that this meets the claim.

    Subgradients, proximal points and minima on a set are stated so.
    """
    step = App(ar.SUBTRACT, point, anchor)
    tangent = Apply(function, anchor) + linear.inner(linear.gradient(function, anchor), step)
    gap = rest + tangent if side > 0 else rest - tangent
    members = fn.set_of(point, logic.And(*guards)) if guards else sets.everything(point.sort)
    is_least = convexity.IsMinOn(Lambda(point, gap), members, anchor)
    proviso = logic.And(0 <= substitute(gap, {point.name: anchor}), is_least)
    return replace(curving(function, side, FLAT, is_bent=True), proviso=proviso, is_local=True)


def _signed(term: Term, sign: int) -> Iterator[tuple[int, Term]]:
    term = bare(term)
    if term.is_a(ar.ADD, ar.SUBTRACT):
        yield from _signed(term.children[0], sign)
        yield from _signed(term.children[1], sign if term.is_a(ar.ADD) else -sign)
    elif not (isinstance(term, Num) and term.value == 0):
        yield sign, term
