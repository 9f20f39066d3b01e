"""Points, lines and angles, where the points are the vectors themselves."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib import geometry as notions
from lemmalab.statements.mathlib.functions import acos
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, Blocks
from lemmalab.witnesses.library.linear.elimination import rank
from lemmalab.witnesses.library.linear.spaces import space_of
from lemmalab.witnesses.library.linear.subspaces import Subspace, subspaces

_ARCCOS = acos(Var("cosine"))


@meaning(notions.displacement)
def _displacement(end: Any, start: Any, vectors: Carrier, *, A: Carrier) -> Any:
    if vectors is not A or isinstance(end, Members):
        raise A.lacks("-ᵥ")
    return A.subtract(end, start)


@meaning(notions.moved)
def _moved(vector: Any, point: Any, *, A: Carrier, B: Carrier) -> Any:
    if B is not A:
        raise A.lacks(f"+ᵥ by {B.name}")
    return A.add(vector, point)


@meaning(notions.point_between)
def _point_between(start: Any, end: Any, share: Any, *, A: Carrier, K: Carrier) -> Any:
    return A.add(start, A.scale(share, A.subtract(end, start), K))


@meaning(notions.midpoint)
def _midpoint(field: Carrier, start: Any, end: Any, *, A: Carrier) -> Any:
    return _point_between(start, end, field.numeral(Fraction(1, 2)), A=A, K=field)


@meaning(notions.vector_angle)
def _vector_angle(first: Any, second: Any, *, A: Carrier) -> Scalar:
    lengths = scalars.root(scalars.multiply(A.inner(first, first), A.inner(second, second)))
    arccos: Scalar = evaluated(_ARCCOS, {"cosine": scalars.divide(A.inner(first, second), lengths)})
    return arccos


@meaning(notions.angle)
def _angle(first: Any, vertex: Any, second: Any, *, A: Carrier) -> Scalar:
    return _vector_angle(A.subtract(first, vertex), A.subtract(second, vertex), A=A)


def _affine_rank(points: Sequence[Any], carrier: Carrier, field: Carrier) -> Scalar:
    space = space_of(carrier, field)
    return rank([space.coordinates(carrier.subtract(x, points[0])) for x in points[1:]], field)


def _points_of(members: Members) -> list[Any]:
    """The first stands in for one that does not count, such as a repeat."""
    entries = members.listed()
    if not entries or entries[0][1] is not True:
        return members.values()
    first = entries[0][0]
    return [x if counts is True else members.carrier.choose(counts, x, first) for x, counts in entries]


meaning(notions.Collinear)(lambda K, s: scalars.at_most(_affine_rank(_points_of(s), s.carrier, K), 1))
meaning(notions.Coplanar)(lambda K, s: scalars.at_most(_affine_rank(_points_of(s), s.carrier, K), 2))


@meaning(notions.AffineIndependent)
def _is_independent(field: Carrier, family: Function, *, A: Carrier, B: Carrier) -> Prop:
    if isinstance(B, Blocks):
        raise B.lacks("affine independence")
    points = list(map(family, B.listed()))
    return scalars.at_most(len(points) - 1, _affine_rank(points, A, field))


@meaning(notions.Between)
def _is_between(field: Carrier, start: Any, middle: Any, end: Any, *, A: Carrier) -> Prop:
    """The two steps are parallel, and do not point against each other."""
    if field not in (REALS, RATIONALS):
        raise field.lacks("betweenness")
    space = space_of(A, field)
    steps = [space.coordinates(A.subtract(b, a)) for a, b in ((start, middle), (middle, end))]
    agreement = scalars.total(map(scalars.multiply, *steps))
    return both(scalars.at_most(rank(steps, field), 1), scalars.at_most(0, agreement))


class Flat(Members):
    """An affine subspace. The empty one has no `point`, and its direction is 0."""

    def __init__(self, point: Any | None, direction: Subspace) -> None:
        vectors = direction.carrier
        super().__init__(vectors, lambda x: point is not None and direction(vectors.subtract(x, point)))
        self.point, self.direction = point, direction


class Flats(Carrier):
    def __init__(self, field: Carrier, points: Carrier) -> None:
        self.points, self.directions = points, subspaces(field, points)
        self.name = f"AffineSubspace ({field.name}) ({points.name})"

    def members(self, value: Flat) -> Members:
        return value

    def at_most(self, first: Flat, second: Flat) -> Prop:
        return first.point is None or both(
            second(first.point), self.directions.at_most(first.direction, second.direction)
        )

    def equal(self, first: Flat, second: Flat) -> Prop:
        return first is second or both(self.at_most(first, second), self.at_most(second, first))

    def top(self) -> Flat:
        return Flat(self.points.numeral(0), self.directions.top())

    def bottom(self) -> Flat:
        return Flat(None, self.directions.bottom())


flats = lru_cache(maxsize=64)(Flats)
meaning(notions.AffineSubspace)(lambda field, points: flats(field, points))
meaning(notions.direction)(lambda flat: flat.direction)


@meaning(notions.affine_span)
def _affine_span(_: Carrier, members: Members, *, result: Flats) -> Flat:
    if not (points := _points_of(members)):
        return result.bottom()
    return Flat(
        points[0], result.directions.spanned([result.points.subtract(x, points[0]) for x in points[1:]])
    )
