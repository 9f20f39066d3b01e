"""Lists, multisets, optional values and disjoint unions. Their values are tuples."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple, TypeAlias

from lemmalab.statements.core import sorts
from lemmalab.statements.mathlib.discrete import multisets, options
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, any_of, both, certain, deny, either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.members import Collections, Members
from lemmalab.witnesses.library.carriers.numbers import Indices, Numbers

Items: TypeAlias = tuple[Any, ...]
Relation: TypeAlias = Callable[[Any, Any], Prop]


def is_lexically_below(first: Items, second: Items, below: Relation, equal: Relation) -> Prop:
    holds: Prop = len(first) < len(second)
    for a, b in reversed(list(zip(first, second, strict=False))):
        holds = either(below(a, b), both(equal(a, b), holds))
    return holds


class Lists(Collections):
    """In the order of a dictionary, where the entries are in a linear order."""

    word = "List"

    def __init__(self, points: Carrier) -> None:
        self.points, self.name = points, f"{self.word} ({points.name})"
        self.size = 1 if points.size == 0 else None if points.size is None else math.inf

    def elements(self) -> Sequence[Items] | None:
        return [()] if self.points.size == 0 else None

    def adopted(self, value: Any) -> Items:
        if type(value) is not tuple:
            raise self.lacks("a value of another sort")
        return tuple(map(self.points.adopted, value))

    def admits(self, value: Items) -> Prop:
        return all_of(map(self.points.admits, value))

    def key(self, value: Items) -> Hashable:
        return tuple(map(self.points.key, value))

    def equal(self, first: Items, second: Items) -> Prop:
        return len(first) == len(second) and all_of(map(self.points.equal, first, second))

    def below(self, first: Items, second: Items) -> Prop:
        if not isinstance(self.points, Numbers | Indices):
            raise self.lacks("<")
        return is_lexically_below(first, second, self.points.below, self.points.equal)

    def at_most(self, first: Items, second: Items) -> Prop:
        return deny(self.below(second, first))

    def members(self, value: Items) -> Members:
        return Members.of(self.points, value)

    def has(self, items: Items, value: Any) -> Prop:
        current().spend(len(items) // 4)
        return any_of(self.points.equal(value, item) for item in items)

    def of(self, values: Iterable[Any]) -> Items:
        return tuple(values)

    def insert(self, value: Any, collection: Items) -> Items:
        return collection if certain(self.has(collection, value)) else (value, *collection)

    def union(self, first: Items, second: Items) -> Items:
        return reduce(lambda rest, value: self.insert(value, rest), reversed(first), second)

    def intersection(self, first: Items, second: Items) -> Items:
        return tuple(value for value in first if certain(self.has(second, value)))

    def without(self, first: Items, second: Items) -> Items:
        """Each entry of the second takes away its first occurrence."""
        rest = list(first)
        current().spend(len(first) * len(second) // 8)
        for value in second:
            place = next(
                (i for i, item in enumerate(rest) if certain(self.points.equal(item, value))), len(rest)
            )
            del rest[place : place + 1]
        return tuple(rest)

    def is_within(self, first: Items, second: Items) -> Prop:
        """As multisets."""
        current().spend(len(first) * len(second) // 4)

        def count(items: Items, value: Any) -> Scalar:
            return scalars.total(scalars.choose(self.points.equal(item, value), 1, 0) for item in items)

        return len(first) <= len(second) and all_of(
            scalars.at_most(count(first, x), count(second, x)) for x in first
        )


class Multisets(Lists):
    """Ordered by their counts. The order of a tuple means nothing."""

    word = "Multiset"

    def key(self, value: Items) -> Hashable:
        return frozenset(Counter(map(self.points.key, value)).items())

    def equal(self, first: Items, second: Items) -> Prop:
        return len(first) == len(second) and self.is_within(first, second)

    def at_most(self, first: Items, second: Items) -> Prop:
        return self.is_within(first, second)

    def below(self, first: Items, second: Items) -> Prop:
        return len(first) < len(second) and self.is_within(first, second)

    def of_number(self, number: Scalar) -> Items:
        if number != 0:
            raise self.lacks("a numeral other than 0")
        return ()

    def bottom(self) -> Items:
        return ()

    def add(self, first: Items, second: Items) -> Items:
        current().spend((len(first) + len(second)) // 8)
        return first + second

    def subtract(self, first: Items, second: Items) -> Items:
        return self.without(first, second)

    def maximum(self, first: Items, second: Items) -> Items:
        return self.without(first, second) + second

    def minimum(self, first: Items, second: Items) -> Items:
        return self.without(first, self.without(first, second))

    def insert(self, value: Any, collection: Items) -> Items:
        return value, *collection

    union, intersection = maximum, minimum


class Options(Lists):
    """Lists of at most one entry."""

    word = "Option"

    def __init__(self, points: Carrier) -> None:
        super().__init__(points)
        self.size = None if points.size is None else points.size + 1

    def elements(self) -> Sequence[Items] | None:
        values = self.points.elements()
        return None if values is None else [(), *((value,) for value in values)]


class Side(NamedTuple):
    is_right: bool
    value: Any


class Sums(Carrier):
    """No value on the left is comparable with one on the right."""

    def __init__(self, left: Carrier, right: Carrier) -> None:
        self.parts, self.name = (left, right), f"({left.name}) ⊕ ({right.name})"
        self.size = None if left.size is None or right.size is None else left.size + right.size

    def elements(self) -> Sequence[Side] | None:
        left, right = (part.elements() for part in self.parts)
        if left is None or right is None:
            return None
        return [*(Side(False, value) for value in left), *(Side(True, value) for value in right)]

    def admits(self, value: Side) -> Prop:
        return self.parts[value.is_right].admits(value.value)

    def key(self, value: Side) -> Hashable:
        return value.is_right, self.parts[value.is_right].key(value.value)

    def equal(self, first: Side, second: Side) -> Prop:
        return first.is_right == second.is_right and self.parts[first.is_right].equal(
            first.value, second.value
        )

    def at_most(self, first: Side, second: Side) -> Prop:
        return first.is_right == second.is_right and self.parts[first.is_right].at_most(
            first.value, second.value
        )


meaning(sorts.ListOf)(lru_cache(maxsize=256)(lambda points: Lists(points)))
meaning(sorts.Option)(lru_cache(maxsize=256)(lambda points: Options(points)))
meaning(multisets.Multiset)(lru_cache(maxsize=256)(lambda points: Multisets(points)))
meaning(options.Either)(lru_cache(maxsize=256)(lambda left, right: Sums(left, right)))
