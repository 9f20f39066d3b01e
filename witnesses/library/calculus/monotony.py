"""Monotone functions, and the points where a function is least or greatest."""

from dataclasses import replace
from functools import partial
from typing import Any

from lemmalab.statements.mathlib.calculus import convexity as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either, implies, unknown
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.library.calculus.analysis.expressions import at, compared
from lemmalab.witnesses.library.calculus.analysis.signs import is_semidefinite
from lemmalab.witnesses.library.calculus.convexity import is_convex_function, is_convex_set
from lemmalab.witnesses.library.calculus.maps import (
    Map,
    Point,
    every_pair,
    has_formulas,
    is_line,
    map_of,
    or_by_definition,
)
from lemmalab.witnesses.library.calculus.regularity import is_discrete
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS, Numbers
from lemmalab.witnesses.symbolic.nodes import TRUE


def _signed(function: Function, source: Carrier, target: Carrier, within: Members | None, sign: int) -> Map:
    if not isinstance(target, Numbers):
        raise target.lacks("comparing by calculus")
    formulas = map_of(function, source, target, within)
    return formulas if sign > 0 else formulas.with_entries(-formulas.entries[0])


def _is_monotone(
    function: Function,
    within: Members | None = None,
    *,
    A: Carrier,
    B: Carrier,
    sign: int = 1,
    strictly: bool = False,
) -> Prop:
    def follows(x: Any, y: Any) -> Prop:
        return (B.below if strictly else B.at_most)(*(function(x), function(y))[::sign])

    def keeps_order(x: Any, y: Any) -> Prop:
        is_before = A.below(x, y) if strictly or isinstance(A, Numbers) else A.at_most(x, y)
        return is_before is False or implies(is_before, follows(x, y))

    def by_slopes() -> Prop | None:
        curves = _signed(function, A, B, within, sign).intervals if is_line(A) else None
        return None if curves is None else curves[0].rises(strictly=strictly)

    if isinstance(A, Numbers) and A.is_whole and (within is None or within.ends is not None):

        def steps_on(n: Any) -> Prop:
            is_inside = within is None or within(scalars.add(n, 1))
            return is_inside is False or implies(is_inside, follows(n, scalars.add(n, 1)))

        return for_all(A, steps_on) if within is None else within.every(steps_on)
    return or_by_definition(by_slopes, lambda: every_pair(A, within, keeps_order))


for _notions, _sign, _is_strict in (
    ((notions.Monotone, notions.MonotoneOn), 1, False),
    ((notions.Antitone, notions.AntitoneOn), -1, False),
    ((notions.StrictMono, notions.StrictMonoOn), 1, True),
    ((notions.StrictAnti, notions.StrictAntiOn), -1, True),
):
    meaning(*_notions)(partial(_is_monotone, sign=_sign, strictly=_is_strict))


def _is_extreme(
    function: Function, within: Members, point: Any, *, A: Carrier, B: Carrier, sign: int = 1
) -> Prop:
    """The point need not lie in the set."""

    def definition() -> Prop:
        return within.every(lambda x: B.at_most(*(function(point), function(x))[::sign]))

    def by_calculus() -> Prop | None:
        if not has_formulas(A, B) or within.candidates() is not None:
            return None
        formulas = _signed(function, A, B, within, sign)
        place = formulas.point(point)
        if formulas.intervals is not None:
            return all_of(curve.is_least_at(place[curve.x]) for curve in formulas.intervals)
        if formulas.domain is not TRUE or formulas.order < 1:
            return None
        is_convex = is_convex_function(formulas) or False
        is_settled = is_convex is True or _is_quadratic(formulas)
        return both(
            _is_stationary(formulas, place), is_convex if is_settled else either(is_convex, definition())
        )

    return or_by_definition(by_calculus, definition)


def _is_stationary(function: Map, point: Point) -> Prop:
    return all_of(compared("eq", at(rate, point), 0) for rate in function.jacobian()[0])


def _is_quadratic(function: Map) -> bool:
    return function.order >= 2 and all(
        b.free.isdisjoint(function.names) for row in function.hessian() for b in row
    )


def _is_locally_extreme(
    function: Function, within: Members | None, point: Any, *spaces: Carrier, sign: int
) -> Prop:
    formulas = None if is_discrete(spaces[0]) else _signed(function, spaces[0], spaces[1], within, sign)
    if formulas is None or (within is not None and within.candidates() is not None):
        return True
    place = formulas.point(point)
    if formulas.curves is not None:
        return formulas.every_curve(lambda curve: curve.is_locally_least_at(place[curve.x]))
    if within is not None and formulas.domain is not TRUE:
        # On a convex set, a convex function has no local minimum but the global one.
        is_convex = both(
            within(point),
            is_convex_set(REALS, within),
            is_convex_function(replace(formulas, domain=TRUE)) or False,
        )
        is_global = _is_extreme(function, within, point, A=spaces[0], B=spaces[1], sign=sign)
        return either(
            is_global, both(deny(is_convex), unknown("cannot tell whether a point is a local extremum"))
        )
    if formulas.order < 2:
        return unknown("cannot tell whether a point is a local extremum")
    rows = [[at(bend, place) for bend in row] for row in formulas.hessian()]
    is_bowl = _is_quadratic(formulas) or either(
        is_semidefinite(rows, strictly=True), unknown("a Hessian is singular")
    )
    return both(_is_stationary(formulas, place), is_semidefinite(rows), is_bowl)


meaning(notions.IsMinOn)(_is_extreme)
meaning(notions.IsMaxOn)(partial(_is_extreme, sign=-1))
meaning(notions.IsLocalMin)(lambda f, x, *, A, B: _is_locally_extreme(f, None, x, A, B, sign=1))
meaning(notions.IsLocalMax)(lambda f, x, *, A, B: _is_locally_extreme(f, None, x, A, B, sign=-1))
meaning(notions.IsLocalMinOn)(lambda f, s, x, *, A, B: _is_locally_extreme(f, s, x, A, B, sign=1))
meaning(notions.IsLocalMaxOn)(lambda f, s, x, *, A, B: _is_locally_extreme(f, s, x, A, B, sign=-1))
