"""Limits, upper and lower limits, orders of growth, and uniform convergence."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from lemmalab.statements.core.sorts import PROP, A, B, Fn
from lemmalab.statements.core.terms import Notion, Var
from lemmalab.statements.mathlib import limits as notions
from lemmalab.statements.mathlib.filters import Filter as FilterSort
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    any_of,
    both,
    certain,
    deny,
    either,
    implies,
    unknown,
)
from lemmalab.witnesses.grounding.quantifiers import exists
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import EXTENDED_REALS, Extended, ExtendedNumbers
from lemmalab.witnesses.library.carriers.filters import Filter, Function, Path, Paths, Principal
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, Numbers
from lemmalab.witnesses.library.limits import convergence
from lemmalab.witnesses.library.limits.convergence import as_extended, is_bounded, outer_limit, tends_to
from lemmalab.witnesses.library.limits.neighbourhoods import ByPaths, Infinity, at_end, near, product_of
from lemmalab.witnesses.library.limits.suprema import Family, bound, extreme, in_carrier
from lemmalab.witnesses.numbers.effort import NoMethod

_f, _l = Var("f", Fn(A, B)), Var("l", FilterSort(A))
CONVERGES = Notion("converges", [_f, _l], PROP)
LIMIT = Notion("limit", [_f, _l], B)
"""It means something only where the function converges."""
STAYS_WITHIN = Notion("stays_within", [_f, _l, Var("width")], PROP)
"""Far out, any two values are nearer than the width. At just the width it is not decided."""
_SAMPLED_POINTS = 6

meaning(notions.Tendsto)(lambda function, source, target: target.attracts(function, source))
meaning(CONVERGES)(lambda function, source, *, B: convergence.converges(function, source, B))
meaning(LIMIT)(lambda function, source, *, B: convergence.limit_if_any(function, source, B))


@meaning(notions.CauchySeq)
def _is_cauchy(function: Function, *, A: Carrier, B: Carrier) -> Prop:
    if isinstance(B, ExtendedNumbers):
        raise B.lacks("CauchySeq")
    return A.size != 0 and convergence.is_cauchy(function, at_end(A, 1), B)


@meaning(notions.limUnder)
def _limit_under(source: Filter, function: Function, *, B: Carrier) -> Any:
    if not certain(both(convergence.converges(function, source, B), source.frequently(lambda _: True))):
        raise NoMethod("limUnder of what has no single limit is a value that Lean leaves open")
    return convergence.limit_if_any(function, source, B)


@meaning(STAYS_WITHIN)
def _stays_within(function: Function, source: Filter, width: Scalar, *, B: Carrier) -> Prop:
    if (settles := convergence.is_cauchy(function, source, B)) is True:
        spread = Extended(0)
    elif settles is False or not current().is_closed(settles):
        high, low = (outer_limit(as_extended(function, B), source, side) for side in (1, -1))
        is_wild = deny(both(high.is_finite, low.is_finite))
        spread = Extended(scalars.subtract(high.finite, low.finite), is_wild)
    else:
        return both(scalars.below(0, width), settles)
    is_tie = both(EXTENDED_REALS.equal(spread, Extended(width)), unknown("terms differ by just the bound"))
    return either(EXTENDED_REALS.below(spread, Extended(width)), is_tie)


def _outer(side: int) -> Callable[..., Any]:
    """Mathlib's limsup is the infimum of the eventual upper bounds, with that infimum's junk values."""

    def is_eventual_bound(function: Function, source: Filter, carrier: Carrier, level: Any) -> Prop:
        return source.eventually(lambda x: carrier.at_most(*(function(x), level)[::side]))

    def value(function: Function, source: Filter, *, B: Carrier) -> Any:
        if isinstance(B, Sets) and not B.is_finite:
            often = source.frequently if side > 0 else source.eventually
            return Members(B.points, lambda point: often(lambda x: function(x)(point)))
        if not isinstance(B, Numbers | ExtendedNumbers) or B is RATIONALS:
            return bound(Family(Members(B, partial(is_eventual_bound, function, source, B)), None, B), -side)
        if (members := source.members()) is not None:
            return in_carrier(extreme(Family(members, function, B), side), B, "limsup or liminf")
        return in_carrier(outer_limit(as_extended(function, B), source, side), B, "limsup or liminf")

    return value


meaning(notions.limsup)(_outer(1))
meaning(notions.liminf)(_outer(-1))


@meaning(notions.MapClusterPt)
def _clusters(point: Any, source: Filter, function: Function, *, B: Carrier) -> Prop:
    values, failure = convergence.cluster_values(as_extended(function, B), source)
    goal = as_extended(lambda _: point, B)(None)
    found = any_of(both(counts, EXTENDED_REALS.equal(value, goal)) for value, counts in values)
    return either(found, unknown(failure)) if failure else found


@meaning(notions.IsBoundedUnder)
def _is_bounded_under(order: Function, source: Filter, function: Function, *, B: Carrier) -> Prop:
    if isinstance(B, Numbers):
        x, y = B.generic()[0], B.generic()[0]
        for side, sides in ((1, (x, y)), (-1, (y, x))):
            if order(x)(y) is B.at_most(*sides):
                return (side < 0 and B.lowest is not None) or is_bounded_along(function, source, B, side)
    return exists(B, lambda level: source.eventually(lambda x: order(function(x))(level)))


def is_bounded_along(measure: Function, source: Filter, carrier: Carrier, side: int) -> Prop:
    members = source.members()
    if members is None:
        return is_bounded(measure, source, [side])
    found = extreme(Family(members, measure, carrier), side)
    return deny(found.is_top if side > 0 else found.is_bottom)


def _comparison(is_little: bool) -> Callable[..., Prop]:
    """Where g vanishes f must too, and elsewhere their ratio tells."""

    def holds(source: Filter, f: Function, g: Function, *, B: Carrier, C: Carrier) -> Prop:
        def ratio(x: Any) -> Scalar:
            below = C.norm(g(x))
            return 0 if below == 0 else scalars.divide(B.norm(f(x)), below)

        follows = source.eventually(
            lambda x: implies(scalars.equal(C.norm(g(x)), 0), scalars.equal(B.norm(f(x)), 0))
        )
        if follows is False:
            return False
        if is_little:
            return both(follows, near(0, REALS).attracts(ratio, source))
        return both(follows, is_bounded_along(ratio, source, REALS, 1))

    return holds


meaning(notions.IsBigO)(_comparison(is_little=False))
meaning(notions.IsLittleO)(_comparison(is_little=True))


class _Wandering(ByPaths):
    """Some paths that stay in a set: its plain points, and those that run to them or to infinity."""

    def __init__(self, members: Members) -> None:
        super().__init__(members.carrier)
        self._members = members

    def paths(self) -> Paths:
        members, points = self._members, self.points
        ends = [end for end in (members.ends or ())[:2] if end is not None]
        marks = [*ends, *current().samples(points, _SAMPLED_POINTS)]
        found = [Path(None, lambda _, x=x: x) for x in marks]  # type: ignore[misc]
        if isinstance(points, Numbers):
            runs = [Infinity(points, 1, -1), *(near(x, points) for x in [*ends, 0])]
            found += [path for run in runs for path in run.paths().paths if path.kind]

        def inside(path: Path) -> Path:
            return path._replace(inside=lambda t: both(points.admits(path.point(t)), members(path.point(t))))

        return Paths(list(map(inside, found)), is_complete=False)


@meaning(notions.TendstoUniformlyOn)
def _tends_uniformly(
    family: Function, limit: Function, source: Filter, members: Members, *, B: Carrier
) -> Prop:
    """That is convergence along the product with the set, so one bad path refutes it."""

    def gap(point: tuple[Any, Any]) -> Extended:
        return Extended(B.distance(family(point[0])(point[1]), limit(point[1])))

    places = Principal(members) if members.candidates() is not None else _Wandering(members)
    return tends_to(gap, product_of(source, places), Extended(0))


@meaning(notions.TendstoUniformly)
def _tends_uniformly_everywhere(
    family: Function, limit: Function, source: Filter, *, B: Carrier, C: Carrier
) -> Prop:
    return _tends_uniformly(family, limit, source, Members(C, lambda _: True), B=B)
