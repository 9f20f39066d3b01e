"""A carrier as a vector space over a field: its dimension, and the coordinates of its values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, singledispatch
from typing import Any

from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.numbers import REALS, Blocks
from lemmalab.witnesses.library.carriers.products import Pairs
from lemmalab.witnesses.library.linear.complexes import COMPLEXES


@dataclass(frozen=True, eq=False)
class Space:
    """The coordinates are those in the standard basis, which is orthonormal in a Euclidean space."""

    carrier: Carrier
    field: Carrier
    dimension: int
    coordinates: Callable[[Any], Sequence[Any]]
    assembled: Callable[[Iterator[Any]], Any]

    def vector(self, coordinates: Sequence[Any]) -> Any:
        return self.assembled(iter(coordinates))

    @cached_property
    def identity(self) -> list[list[Any]]:
        places = range(self.dimension)
        return [[self.field.numeral(int(i == j)) for j in places] for i in places]

    @cached_property
    def basis(self) -> list[Any]:
        return list(map(self.vector, self.identity))


@lru_cache(maxsize=256)
def space_of(carrier: Carrier, field: Carrier) -> Space:
    if isinstance(field, Functions):
        # Coordinates would have to know on which side a matrix multiplies.
        raise field.lacks("a space with these scalars")
    if carrier is field:
        return Space(carrier, field, 1, lambda value: [value], next)
    return composite_space(carrier, field)


@singledispatch
def composite_space(carrier: Carrier, field: Carrier) -> Space:
    if carrier is COMPLEXES and field is REALS:
        return Space(carrier, field, 2, carrier.coordinates, carrier.assembled)
    raise carrier.lacks(f"a finite basis over {field.name}")


@composite_space.register
def _of_functions(carrier: Functions, field: Carrier) -> Space:
    points = carrier.source.elements()
    if points is None or isinstance(carrier.source, Blocks):
        raise carrier.lacks("a finite basis")
    target = space_of(carrier.target, field)
    return Space(
        carrier,
        field,
        len(points) * target.dimension,
        lambda value: [x for entry in carrier.values(value) for x in target.coordinates(entry)],
        lambda coordinates: carrier.tabulated(carrier.values(lambda _: target.assembled(coordinates))),
    )


@composite_space.register
def _of_pairs(carrier: Pairs, field: Carrier) -> Space:
    first, second = (space_of(part, field) for part in carrier.parts)
    return Space(
        carrier,
        field,
        first.dimension + second.dimension,
        lambda value: [*first.coordinates(value[0]), *second.coordinates(value[1])],
        lambda coordinates: (first.assembled(coordinates), second.assembled(coordinates)),
    )
