"""Distances, and the open, closed, bounded and compact sets of real spaces."""

from typing import Any

from lemmalab.statements.mathlib.calculus import topology as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either, implies, unknown
from lemmalab.witnesses.grounding.quantifiers import exists, for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.calculus.analysis.cells import layout_of
from lemmalab.witnesses.library.calculus.analysis.curves import Curve
from lemmalab.witnesses.library.calculus.analysis.expressions import Names, at, holds_at, unknowns_in
from lemmalab.witnesses.library.calculus.analysis.singular import far_answers, no_limit
from lemmalab.witnesses.library.calculus.analysis.smoothness import order_of
from lemmalab.witnesses.library.calculus.convexity import is_convex_set, is_cut_by_convex_functions
from lemmalab.witnesses.library.calculus.maps import is_real_space, or_by_definition, region_of
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.carriers.products import Subtype
from lemmalab.witnesses.library.discrete.carriers import spaces
from lemmalab.witnesses.library.sets import is_finite
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.nodes import Node, apply, conjunction, conjuncts, constant, schedule

meaning(notions.dist, notions.nndist)(lambda x, y, *, A: A.distance(x, y))
meaning(notions.edist)(lambda x, y, *, A: Extended(A.distance(x, y)))


def _outside(members: Members) -> Members:
    return Members(members.carrier, lambda x: deny(members(x)))


def _on_the_line(members: Members) -> Curve | None:
    curves = region_of(members).curves
    return curves[0] if curves and len(curves) == 1 else None


def _has_closed_form(members: Members) -> bool:
    """Whether it is finite, or weak inequalities between continuous functions describe it."""
    if is_real_space(members.carrier) and members.candidates() is not None:
        return True
    region = region_of(members)
    return all(_is_weak(part, region.names) for part in schedule([region.domain], _is_atom) if _is_atom(part))


def _is_atom(claim: Node) -> bool:
    return claim.op not in ("and", "or")


def _is_weak(claim: Node, names: Names) -> bool:
    return claim.free.isdisjoint(names) or (claim.op in ("le", "eq") and order_of(claim.gap, names) >= 0)


def _convex_body(members: Members, relation: str) -> Members | None:
    """With all its inequalities strict or all weak: its interior or its closure, if they are convex."""
    if (
        not is_real_space(members.carrier)
        or len(members.carrier.kinds()) < 2
        or members.candidates() is not None
    ):
        return None
    region = region_of(members)
    parts = conjuncts(region.domain)
    if not all(part.op in ("le", "lt") and not part.free.isdisjoint(region.names) for part in parts):
        return None
    if not is_cut_by_convex_functions(region):
        return None

    def with_relation(op: str) -> Members:
        claim = conjunction(apply(op, *part.args) for part in parts)
        return Members(members.carrier, lambda x: holds_at(claim, region.point(x)))

    if names := unknowns_in(parts) - region.names:
        current().sketch(names)
    elif with_relation("lt").some(lambda _: True) is not True:
        return None
    return with_relation(relation)


@meaning(notions.closure)
def _closure(members: Members) -> Members:
    space = members.carrier
    if spaces.is_alexandrov(space):
        return spaces.closure(members)
    if isinstance(space, Subtype):
        return Members(space, _closure(spaces.in_whole(members)))
    if _has_closed_form(members):
        return members
    if (body := _convex_body(members, "le")) is not None:
        return body

    def by_sides(point: Any) -> Prop | None:
        curve = _on_the_line(members)
        if curve is None:
            return None
        return either(members(point), curve.is_approached(constant(space.coordinates(point)[0])))

    def by_distances(point: Any) -> Prop:
        def is_reached(radius: Any) -> Prop:
            is_near = members.some(
                lambda y: scalars.below(scalars.power(space.distance(point, y), 2), radius)
            )
            return implies(scalars.below(0, radius), is_near)

        return members(point) is True or either(members(point), for_all(REALS, is_reached))

    return Members(space, lambda x: or_by_definition(lambda: by_sides(x), lambda: by_distances(x)))


@meaning(notions.interior)
def _interior(members: Members) -> Members:
    return _convex_body(members, "lt") or _outside(_closure(_outside(members)))


meaning(notions.frontier)(lambda s: _closure(s).where(_outside(_interior(s))))


@meaning(notions.IsClosed)
def _is_closed(members: Members) -> Prop:
    if spaces.is_alexandrov(members.carrier) or isinstance(members.carrier, Subtype):
        return (closure := _closure(members)) is members or closure.every(members)

    def by_breaks() -> Prop | None:
        if (curve := _on_the_line(members)) is None:
            return None
        ends = layout_of(curve.domain, curve.x).breaks
        return all_of(implies(curve.is_approached(end), curve.has(end)) for end in ends)

    return _has_closed_form(members) or or_by_definition(by_breaks, lambda: _closure(members).every(members))


meaning(notions.IsOpen)(lambda s: _is_closed(_outside(s)))


@meaning(notions.IsBounded)
def _is_bounded(members: Members) -> Prop:
    space = members.carrier
    if members.candidates() is not None:
        return True

    def by_far_ends() -> Prop | None:
        if (curve := _on_the_line(members)) is None:
            return None
        claims = []
        for ray in (curve.domain, at(curve.domain, {curve.x: -curve.x})):
            for guard, (answers, failure) in far_answers(ray, curve.x, limits.truth):
                if failure and not any(answers):
                    raise no_limit(ray, curve.x)
                claims.append(implies(guard, not any(answers)))
        return all_of(claims)

    def is_within(radius: Any) -> Prop:
        origin = space.numeral(0)
        return members.every(lambda x: scalars.at_most(scalars.power(space.distance(x, origin), 2), radius))

    return or_by_definition(by_far_ends, lambda: exists(REALS, is_within))


@meaning(notions.IsCompact)
def _is_compact(members: Members) -> Prop:
    if members.candidates() is not None:
        return True
    if spaces.is_alexandrov(members.carrier):
        return is_finite(members)
    if isinstance(members.carrier, Subtype):
        return _is_compact(spaces.in_whole(members))
    is_closed = _is_closed(members)
    return is_closed is not False and both(is_closed, _is_bounded(members))


@meaning(notions.IsPreconnected)
def is_preconnected(members: Members) -> Prop:
    space = members.carrier
    if spaces.is_alexandrov(space):
        return spaces.is_preconnected(members)
    if isinstance(space, Subtype):
        return is_preconnected(spaces.in_whole(members))
    if not is_real_space(space):
        raise space.lacks("connectedness")
    is_convex = is_convex_set(REALS, members)
    if len(space.kinds()) <= 1 or members.candidates() is not None:
        return is_convex
    return either(is_convex, unknown("cannot tell whether a set that is not convex is connected"))
