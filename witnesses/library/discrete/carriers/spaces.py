"""Spaces in which each point has a smallest open set around it, such as the finite and the discrete ones."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Any

from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop, all_of, any_of, certain, implies
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import ExtendedNumbers
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import BOOLEANS, PROPOSITIONS, Indices, Numbers
from lemmalab.witnesses.library.carriers.products import Pairs, Subtype
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.networks import nx
from lemmalab.witnesses.symbolic.nodes import Kind


class FiniteSpace(Carrier):
    """`basis` holds the smallest open set around each point. It is no `Indices`, as those are discrete."""

    size: int

    def __init__(self, basis: tuple[tuple[int, ...], ...]) -> None:
        self.basis, self.size = basis, len(basis)
        self.name = f"Fin {self.size} with the basis {' '.join(str(list(u)) for u in dict.fromkeys(basis))}"

    def elements(self) -> Sequence[int]:
        return range(self.size)

    def key(self, value: int) -> Hashable:
        return value

    def equal(self, first: int, second: int) -> Prop:
        return first == second


class SpacedIndices(Indices):
    """`Fin n` as a metric space, which Mathlib does not make it."""

    PATTERN = "Fin {} with the distance |i - j|"

    def __init__(self, size: int) -> None:
        self.name, self.size = self.PATTERN.format(size), size

    def distance(self, first: int, second: int) -> int:
        return abs(first - second)

    def kinds(self) -> Sequence[Kind]:
        return ["nat"]

    def coordinates(self, value: int) -> Sequence[Scalar]:
        return [value]

    def assembled(self, coordinates: Iterator[Scalar]) -> int:
        return self.of_number(next(coordinates))


def _parts(space: Carrier) -> Sequence[Carrier] | None:
    """The spaces whose product it lies in, if there are finitely many factors."""
    if isinstance(space, Subtype):
        return [space.whole]
    if isinstance(space, Functions) and space.source.elements() is not None:
        return [space.target]
    return space.parts if isinstance(space, Pairs) else None


def is_alexandrov(space: Carrier) -> bool:
    if (parts := _parts(space)) is not None:
        return all(map(is_alexandrov, parts))
    return space.is_whole or isinstance(space, FiniteSpace | Indices) or space in (BOOLEANS, PROPOSITIONS)


def is_separable_and_metrizable(space: Carrier) -> bool:
    """False also where that is not known."""
    if (parts := _parts(space)) is not None:
        return all(map(is_separable_and_metrizable, parts))
    return isinstance(space, Numbers | ExtendedNumbers | Indices) or space in (BOOLEANS, COMPLEXES)


def is_beside(space: Carrier, other: Any, point: Any) -> Prop:
    """Whether every open set around the point holds the other one."""
    if isinstance(space, FiniteSpace):
        return other in space.basis[point]
    if space is PROPOSITIONS:
        return implies(point, other)
    if isinstance(space, Subtype):
        return is_beside(space.whole, other, point)
    if isinstance(space, Pairs):
        return all_of(map(is_beside, space.parts, other, point))
    if isinstance(space, Functions):
        return for_all(space.source, lambda i: is_beside(space.target, other(i), point(i)))
    if not is_separable_and_metrizable(space):
        raise space.lacks("the topology")
    return space.equal(other, point)


def around(space: Carrier, point: Any) -> Sequence[Any]:
    """The smallest open set that holds the point, in a space that `is_alexandrov`."""
    current().spend()
    if is_separable_and_metrizable(space):
        return [point]
    if isinstance(space, FiniteSpace):
        return space.basis[point]
    if isinstance(space, Pairs):
        return list(product(*map(around, space.parts, point)))
    if isinstance(space, Subtype):
        return [other for other in around(space.whole, point) if certain(space.inside(other))]
    return [other for other in space.listed() if certain(is_beside(space, other, point))]


def closure(members: Members) -> Members:
    space = members.carrier
    if is_separable_and_metrizable(space):
        return members
    return Members(space, lambda point: any_of(map(members, around(space, point))))


def is_preconnected(members: Members) -> Prop:
    space = members.carrier
    if is_separable_and_metrizable(space):
        return members.every(lambda x: members.every(lambda y: space.equal(x, y)))
    links = nx.Graph({space.key(x): [] for x in members.values()})
    for point in members.values():
        links.add_edges_from(
            (space.key(point), space.key(x)) for x in around(space, point) if certain(members(x))
        )
    return not links or bool(nx.is_connected(links))


def is_continuous(function: Function, target: Carrier, within: Members, *point: Any) -> Prop:
    """At the point if there is one, and else at every point of the set."""

    def is_so_at(x: Any) -> Prop:
        others = around(within.carrier, x)
        return all_of(implies(within(y), is_beside(target, function(y), function(x))) for y in others)

    if is_separable_and_metrizable(within.carrier):
        return True
    return is_so_at(point[0]) if point else within.every(is_so_at)


def in_whole(members: Members) -> Members:
    """A set in a subspace, as one in the space around that."""
    space = members.carrier
    assert isinstance(space, Subtype)
    return Members(space.whole, space.inside, members.candidates).where(members)
