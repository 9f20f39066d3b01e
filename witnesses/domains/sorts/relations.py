"""Relations on an infinite type whose values have coordinates: the orders and equivalences they give."""

from collections.abc import Sequence
from typing import Any

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import coordinate_kinds
from lemmalab.witnesses.domains.sorts.functions import SHAPERS
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.numbers import Truths


def _lexicographic(first: Sequence[Scalar], second: Sequence[Scalar]) -> Prop:
    if len(first) == 1:
        return scalars.at_most(first[0], second[0])
    is_tied = both(scalars.equal(first[0], second[0]), _lexicographic(first[1:], second[1:]))
    return either(scalars.below(first[0], second[0]), is_tied)


_RELATIONS = (
    _lexicographic,
    lambda first, second: deny(_lexicographic(second, first)),
    lambda first, second: all_of(map(scalars.at_most, first, second)),
    lambda first, second: scalars.equal(first[0], second[0]),
)


def _by_coordinates(carrier: Functions, choices: Choices, name: str) -> Function | None:
    points, row = carrier.source, carrier.target
    is_relation = type(row) is Functions and row.source is points and isinstance(row.target, Truths)
    if not is_relation or not coordinate_kinds(points):
        return None
    relation = choices.option(f"{name} by coordinates", (None, *_RELATIONS))
    if relation is None:
        return None
    choices.shapes.add("relations that compare coordinates")

    def related_to(first: Any) -> Function:
        return lambda second: relation(points.coordinates(first), points.coordinates(second))

    return related_to


SHAPERS.insert(0, _by_coordinates)
