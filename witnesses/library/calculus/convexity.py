"""Convex sets and convex functions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lemmalab.statements.mathlib.calculus import convexity as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either, implies
from lemmalab.witnesses.grounding.quantifiers import closed_over, for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.analysis.composition import is_built_convex
from lemmalab.witnesses.library.calculus.analysis.curves import span_of
from lemmalab.witnesses.library.calculus.analysis.expressions import Names, at, unknowns_in
from lemmalab.witnesses.library.calculus.analysis.signs import is_semidefinite
from lemmalab.witnesses.library.calculus.maps import (
    Map,
    every_pair,
    is_real_space,
    is_round,
    map_of,
    or_by_definition,
    region_of,
)
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Ends, Members, interval
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import TRUE, ZERO, Node, conjuncts

_MAX_VARYING_HESSIAN = 3
"""In more variables, neither its minors nor the definition of convexity can be decided in time."""


def _every_mixture(field: Carrier, holds: Callable[[Any, Any], Prop]) -> Prop:
    """Of two positive weights that add up to 1."""
    zero, one = field.numeral(0), field.numeral(1)

    def holds_for(weight: Any) -> Prop:
        is_between = both(field.below(zero, weight), field.below(weight, one))
        return is_between is False or implies(is_between, holds(weight, field.subtract(one, weight)))

    return for_all(field, holds_for)


def _mixed(space: Carrier, field: Carrier, weights: tuple[Any, Any], x: Any, y: Any) -> Any:
    return space.add(space.scale(weights[0], x, field), space.scale(weights[1], y, field))


@meaning(notions.Convex)
def is_convex_set(field: Carrier, members: Members) -> Prop:
    space = members.carrier

    def by_form() -> Prop | None:
        """Intervals, and the sets where convex functions are small."""
        if field is not REALS or not is_real_space(space):
            return None
        if members.candidates() is not None:
            return every_pair(space, members, space.equal)
        region = region_of(members)
        if len(region.variables) == 1 and span_of(region.domain, region.variables[0]) is not None:
            return True
        return is_cut_by_convex_functions(region) or None

    def holds_segment(x: Any, y: Any) -> Prop:
        return _every_mixture(field, lambda *weights: members(_mixed(space, field, weights, x, y)))

    return or_by_definition(by_form, lambda: every_pair(space, members, holds_segment))


def is_cut_by_convex_functions(region: Map) -> bool:
    """Whether its domain is written as the points where some convex functions are small."""
    parts = [part for part in conjuncts(region.domain) if not part.free.isdisjoint(region.names)]
    if not all(part.op in ("le", "lt", "eq") for part in parts):
        return False
    bounds = [_excess(part, region.names) for part in parts] + [part.gap for part in parts if part.op == "eq"]
    whole = replace(region, domain=TRUE)
    return all(is_convex_function(whole.with_entries(bound)) is True for bound in bounds)


def _excess(comparison: Node, names: Names) -> Node:
    """A function of which an inequality describes a sublevel set."""
    small, large = comparison.args
    is_rooted = comparison.op != "eq" and small.op == "sqrt" and large.free.isdisjoint(names)
    return small.args[0] if is_rooted else small - large


def is_convex_function(function: Map, *, strictly: bool = False) -> Prop | None:
    """On a convex domain, by its build or its second derivatives. None where they do not settle it."""
    if not strictly and is_built_convex(function.entries[0], function.names):
        return True
    if function.intervals is not None:
        return all_of(curve.is_convex(strictly=strictly) for curve in function.intervals)
    if function.domain is not TRUE or function.order < 2:
        return None
    rows = function.hessian()
    if all(bend.free.isdisjoint(function.names) for row in rows for bend in row):
        return is_semidefinite(rows, strictly=strictly)
    if strictly or len(rows) > _MAX_VARYING_HESSIAN:
        return None
    return for_all(
        function.source, lambda x: is_semidefinite([[at(b, function.point(x)) for b in row] for row in rows])
    )


def _is_bent(
    field: Carrier,
    members: Members,
    function: Function,
    target: Carrier,
    sign: int,
    *,
    strictly: bool = False,
    modulus: Scalar = 0,
) -> Prop:
    """Convex if the sign is 1, and concave if it is −1."""
    space = members.carrier
    if (is_domain_convex := is_convex_set(field, members)) is False:
        return False

    def lies_under_chord(x: Any, y: Any, weights: tuple[Any, Any]) -> Prop:
        value = function(_mixed(space, field, weights, x, y))
        chord = _mixed(target, field, weights, function(x), function(y))
        if modulus != 0:
            sag = scalars.product([sign, modulus, *weights, scalars.power(space.distance(x, y), 2)])
            chord = scalars.subtract(chord, scalars.divide(sag, 2))
        sides = (value, chord)[::sign]
        return either(space.equal(x, y), target.below(*sides)) if strictly else target.at_most(*sides)

    def definition() -> Prop:
        if (
            is_real_space(space)
            and len(space.kinds()) > _MAX_VARYING_HESSIAN
            and members.candidates() is None
        ):
            raise NoMethod("convexity in so many variables could not be decided")
        return every_pair(
            space, members, lambda x, y: _every_mixture(field, lambda *w: lies_under_chord(x, y, w))
        )

    def by_calculus() -> Prop | None:
        if not (field is target is REALS and is_real_space(space) and (modulus == 0 or is_round(space))):
            return None
        formulas = map_of(function, space, target, members)
        entry = formulas.entries[0] if sign > 0 else -formulas.entries[0]
        formulas = formulas.with_entries(entry - sum((x**2 for x in formulas.variables), ZERO) * modulus / 2)
        claim = is_convex_function(formulas, strictly=strictly)
        if claim is None and formulas.domain is not TRUE and members.candidates() is None:
            everywhere = is_convex_function(replace(formulas, domain=TRUE), strictly=strictly)
            if isinstance(everywhere, Node) and (names := unknowns_in([everywhere])):
                # The functions that are convex on the set alone are left to the search on the line.
                current().sketch(names)
                return everywhere
            return everywhere is True or either(everywhere or False, definition())
        return claim

    return both(is_domain_convex, or_by_definition(by_calculus, definition))


meaning(notions.ConvexOn)(lambda K, s, f, *, B: _is_bent(K, s, f, B, 1))
meaning(notions.ConcaveOn)(lambda K, s, f, *, B: _is_bent(K, s, f, B, -1))
meaning(notions.StrictConvexOn)(lambda K, s, f, *, B: _is_bent(K, s, f, B, 1, strictly=True))
meaning(notions.StrictConcaveOn)(lambda K, s, f, *, B: _is_bent(K, s, f, B, -1, strictly=True))
meaning(notions.StrongConvexOn)(lambda s, m, f: _is_bent(REALS, s, f, REALS, 1, modulus=m))
meaning(notions.StrongConcaveOn)(lambda s, m, f: _is_bent(REALS, s, f, REALS, -1, modulus=m))


@meaning(notions.open_segment)
def _open_segment(field: Carrier, x: Any, y: Any, *, A: Carrier) -> Members:
    if field is A is REALS:
        low, high = scalars.minimum(x, y), scalars.maximum(x, y)
        return Members(
            A, lambda z: either(both(A.below(low, z), A.below(z, high)), both(A.equal(x, y), A.equal(x, z)))
        )
    return Members(
        A, lambda z: deny(_every_mixture(field, lambda *w: deny(A.equal(_mixed(A, field, w, x, y), z))))
    )


@meaning(notions.segment)
def _segment(field: Carrier, x: Any, y: Any, *, A: Carrier) -> Members:
    if field is A is REALS:
        return interval(A, Ends(scalars.minimum(x, y), scalars.maximum(x, y)))
    inside = _open_segment(field, x, y, A=A)
    return Members(A, lambda z: either(A.equal(x, z), A.equal(y, z), inside(z)))


@meaning(notions.convex_hull)
def _convex_hull(field: Carrier, members: Members, *, A: Carrier) -> Members:
    if field is not REALS or not is_real_space(A):
        raise A.lacks("the convex hull")
    if is_convex_set(field, members) is True:
        return members

    def lies_between(point: Any) -> Prop:
        (place,) = A.coordinates(point)
        is_above = members.some(lambda x: scalars.at_most(A.coordinates(x)[0], place))
        return both(is_above, members.some(lambda x: scalars.at_most(place, A.coordinates(x)[0])))

    def is_mixture(point: Any) -> Prop:
        corners = members.values()
        weights = [current().fresh() for _ in corners]
        mixture = A.total(A.scale(weight, x, REALS) for weight, x in zip(weights, corners, strict=True))
        are_weights = both(
            *(scalars.at_most(0, w) for w in weights), scalars.equal(scalars.total(weights), 1)
        )
        return deny(closed_over(weights, deny(both(are_weights, A.equal(mixture, point)))))

    return Members(A, lies_between if len(A.kinds()) == 1 else is_mixture)
