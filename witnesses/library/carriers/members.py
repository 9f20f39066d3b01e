"""Sets and finite sets."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, combinations, product
from typing import Any, NamedTuple, TypeAlias

from lemmalab.statements.core import sorts
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    any_of,
    both,
    certain,
    deny,
    either,
    implies,
)
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.carriers.numbers import PROPOSITIONS, Block, Numbers
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided

Entry: TypeAlias = tuple[Any, Prop]
"""A value, and the condition under which it counts."""
Candidates: TypeAlias = Callable[[], Iterable[Any] | None]


class Ends(NamedTuple):
    """Of an interval. None is no bound. Among whole numbers, both are always included."""

    low: Any
    high: Any
    has_low: bool = True
    has_high: bool = True


class Members:
    """A set: a test, and where one is known, a way to list candidates that include every member."""

    def __init__(
        self,
        carrier: Carrier,
        contains: Callable[[Any], Prop],
        candidates: Candidates = lambda: None,
        *,
        ends: Ends | None = None,
        are_all_members: bool = False,
    ) -> None:
        self.carrier, self.contains, self.ends = carrier, remembering(contains), ends
        self._candidates, self._are_all_members = candidates, are_all_members

    def __call__(self, value: Any) -> Prop:
        holds: Prop = self.contains(value)
        return holds

    @staticmethod
    def of(carrier: Carrier, values: Iterable[Any]) -> Members:
        return Members.guarded(carrier, [(value, True) for value in values])

    @staticmethod
    def guarded(carrier: Carrier, entries: Iterable[Entry]) -> Members:
        """The entries may repeat."""
        distinct, by_key = _distinct(carrier, entries)

        def contains(value: Any) -> Prop:
            key = None if by_key is None else key_if_concrete(carrier, value)
            if by_key is not None and key is not None:
                return by_key.get(key, (value, False))[1]
            current().spend(len(distinct))
            return any_of(both(counts, carrier.equal(value, other)) for other, counts in distinct)

        members = Members(carrier, contains)
        members.entries = distinct
        return members

    @cached_property
    def entries(self) -> Sequence[Entry] | None:
        """Each member counts exactly once. None if they cannot be listed."""
        candidates = self._candidates()
        are_members = self._are_all_members and candidates is not None
        is_distinct = candidates is None or isinstance(candidates, range)
        candidates = self.carrier.elements() if candidates is None else candidates
        if candidates is None:
            return None
        entries = [(value, are_members or self.contains(value)) for value in candidates]
        current().spend(len(entries))
        return (
            [e for e in entries if e[1] is not False] if is_distinct else _distinct(self.carrier, entries)[0]
        )

    def listed(self) -> Sequence[Entry]:
        if self.entries is None:
            raise NoMethod(f"the members of a set in {self.carrier.name} cannot be listed")
        return self.entries

    def values(self) -> list[Any]:
        """The members themselves, for a meaning that must know which they are."""
        return [value for value, counts in self.listed() if certain(counts)]

    def candidates(self) -> Sequence[Any] | None:
        """None also where listing them would need the value of an unknown."""
        try:
            return None if self.entries is None else [value for value, _ in self.entries]
        except NeedsValue:
            return None

    def every(self, predicate: Callable[[Any], Prop]) -> Prop:
        if self.candidates() is None:
            return for_all(self.carrier, lambda x: _given(self.contains(x), predicate, x))
        return all_of(implies(counts, predicate(value)) for value, counts in self.listed())

    def some(self, predicate: Callable[[Any], Prop]) -> Prop:
        return deny(self.every(lambda value: deny(predicate(value))))

    def where(self, predicate: Callable[[Any], Prop]) -> Members:
        return Members(
            self.carrier,
            lambda x: deny(_given(self.contains(x), lambda y: deny(predicate(y)), x)),
            self._listed_values,
        )

    def _listed_values(self) -> Sequence[Any] | None:
        return None if self.entries is None else [value for value, _ in self.entries]


def _given(premise: Prop, predicate: Callable[[Any], Prop], value: Any) -> Prop:
    return premise is False or implies(premise, predicate(value))


def key_if_concrete(carrier: Carrier, value: Any) -> Hashable | None:
    try:
        return value if isinstance(value, Block) else carrier.key(value)
    except (NeedsValue, NoMethod, Undecided):
        return None


def _distinct(carrier: Carrier, entries: Iterable[Entry]) -> tuple[list[Entry], dict[Hashable, Entry] | None]:
    """With a table by key, if every value is concrete."""
    entries = [entry for entry in entries if entry[1] is not False]
    current().spend(len(entries))
    by_key: dict[Hashable, Entry] = {}
    for value, counts in entries:
        key = key_if_concrete(carrier, value)
        if key is None:
            return _first_occurrences(carrier, entries), None
        by_key[key] = value, either(by_key[key][1], counts) if key in by_key else counts
    return list(by_key.values()), by_key


def _first_occurrences(carrier: Carrier, entries: Sequence[Entry]) -> list[Entry]:
    current().spend(len(entries) ** 2)
    found = []
    for place, (value, counts) in enumerate(entries):
        is_repeat = any_of(both(earlier, carrier.equal(value, other)) for other, earlier in entries[:place])
        found.append((value, both(counts, deny(is_repeat))))
    return [entry for entry in found if entry[1] is not False]


def interval(carrier: Carrier, ends: Ends) -> Members:
    low, high = ends.low, ends.high
    is_counted = isinstance(carrier, Numbers) and carrier.is_whole
    if is_counted:
        low = carrier.first_index if low is None else scalars.add(low, int(not ends.has_low))
        high = None if high is None else scalars.subtract(high, int(not ends.has_high))
        ends = Ends(low, high)

    def contains(x: Any) -> Prop:
        above = low is None or (carrier.at_most if ends.has_low else carrier.below)(low, x)
        return both(above, high is None or (carrier.at_most if ends.has_high else carrier.below)(x, high))

    def candidates() -> range | None:
        if not is_counted or low is None or high is None:
            return None
        first, last = scalars.whole(low), scalars.whole(high)
        return range(first, last + 1) if last - first < 3 * MAX_ELEMENTS else None

    return Members(carrier, contains, candidates, ends=ends, are_all_members=True)


class Collections(Carrier):
    """A sort that has Lean's notations of sets. A subclass gives those that it has."""

    points: Carrier

    def of(self, values: Iterable[Any]) -> Any:
        raise self.lacks("{…}")

    def insert(self, value: Any, collection: Any) -> Any:
        raise self.lacks("insert")

    def union(self, first: Any, second: Any) -> Any:
        return self.maximum(first, second)

    def intersection(self, first: Any, second: Any) -> Any:
        return self.minimum(first, second)

    def difference(self, first: Any, second: Any) -> Any:
        raise self.lacks("\\")


class Sets(Collections):
    """Ordered by inclusion. Their arithmetic is pointwise, as in `open Pointwise`."""

    def __init__(self, points: Carrier, *, is_finite: bool) -> None:
        self.points, self.is_finite = points, is_finite
        self.name = f"{'Finset' if is_finite else 'Set'} ({points.name})"

    @property
    def size(self) -> int | float | None:  # type: ignore[override]
        count = self.points.size
        return count if count is None or count == math.inf else scalars.whole(scalars.power(2, int(count)))

    def elements(self) -> Sequence[Members] | None:
        points = self.points.elements()
        return None if points is None else self.subsets_of(points)

    def subsets_of(self, points: Sequence[Any]) -> Sequence[Members] | None:
        """The smallest first, or None if they are too many."""
        if len(points) > math.log2(MAX_ELEMENTS):
            return None
        parts = chain.from_iterable(combinations(points, size) for size in range(len(points) + 1))
        return [Members.of(self.points, part) for part in parts]

    def key(self, value: Members) -> Hashable:
        return frozenset(map(self.points.key, value.values()))

    def at_most(self, first: Members, second: Members) -> Prop:
        return first is second or first.every(second.contains)

    def equal(self, first: Members, second: Members) -> Prop:
        inside = self.at_most(first, second)
        return inside is not False and both(inside, self.at_most(second, first))

    def choose(self, condition: Prop, then: Members, otherwise: Members) -> Members:
        either_one = self.maximum(then, otherwise)
        return either_one.where(lambda x: PROPOSITIONS.choose(condition, then(x), otherwise(x)))

    def adopted(self, value: Any) -> Members:
        return value if isinstance(value, Members) else Members(self.points, value)

    def cast(self, value: Any, source: Carrier) -> Members:
        members: Members = value if isinstance(value, Members) else source.members(value)
        return members

    def maximum(self, first: Members, second: Members) -> Members:
        def candidates() -> list[Any] | None:
            parts = first.entries, second.entries
            return None if parts[0] is None or parts[1] is None else [x for x, _ in (*parts[0], *parts[1])]

        return Members(self.points, lambda x: either(first(x), second(x)), candidates)

    def minimum(self, first: Members, second: Members) -> Members:
        return (
            second.where(first) if first.candidates() is None and not self.is_finite else first.where(second)
        )

    def top(self) -> Members:
        if isinstance(self.points, Numbers):
            return interval(self.points, Ends(None, None))
        return Members(self.points, lambda _: True)

    def bottom(self) -> Members:
        return Members.of(self.points, ())

    def of(self, values: Iterable[Any]) -> Members:
        return Members.of(self.points, values)

    def insert(self, value: Any, collection: Members) -> Members:
        return self.maximum(self.of([value]), collection)

    def difference(self, first: Members, second: Members) -> Members:
        return first.where(lambda x: deny(second(x)))

    def of_number(self, number: scalars.Scalar) -> Members:
        return self.of([self.points.of_number(number)])

    def add(self, first: Members, second: Members) -> Members:
        return self.image2(self.points.add, first, second)

    def subtract(self, first: Members, second: Members) -> Members:
        return self.image2(self.points.subtract, first, second)

    def multiply(self, first: Members, second: Members) -> Members:
        return self.image2(self.points.multiply, first, second)

    def divide(self, first: Members, second: Members) -> Members:
        return self.image2(self.points.divide, first, second)

    def negate(self, value: Members) -> Members:
        return self._reflected(self.points.negate, value)

    def inverse(self, value: Members) -> Members:
        return self._reflected(self.points.inverse, value)

    def _reflected(self, involution: Callable[[Any], Any], members: Members) -> Members:
        if members.candidates() is None and not self.is_finite:
            return Members(self.points, lambda x: members(involution(x)))
        return self.image(involution, members)

    def scale(self, factor: Any, value: Members, factors: Carrier) -> Members:
        if isinstance(factors, Sets):
            return self.image2(lambda a, x: self.points.scale(a, x, factors.points), factor, value)
        if factors.is_whole:
            raise NoMethod("n • s may mean s + … + s, or the multiples of the members")
        return self.image(lambda x: self.points.scale(factor, x, factors), value)

    def image2(self, function: Callable[[Any, Any], Any], first: Members, second: Members) -> Members:
        if self.is_finite or (first.candidates() is not None and second.candidates() is not None):
            couples = product(first.listed(), second.listed())
            current().spend(len(first.listed()) * len(second.listed()))
            return Members.guarded(self.points, [(function(a, b), both(p, q)) for (a, p), (b, q) in couples])
        equal = self.points.equal
        return Members(
            self.points, lambda z: first.some(lambda a: second.some(lambda b: equal(function(a, b), z)))
        )

    def image(self, function: Callable[[Any], Any], members: Members) -> Members:
        """Of a set in any carrier, under a function into this one's points."""
        if members.candidates() is not None or self.is_finite:
            return Members.guarded(self.points, [(function(x), counts) for x, counts in members.listed()])
        return Members(self.points, lambda y: members.some(lambda x: self.points.equal(function(x), y)))


sets = lru_cache(maxsize=256)(Sets)
meaning(sorts.SetOf)(lambda points: sets(points, is_finite=False))
meaning(sorts.Finset)(lambda points: sets(points, is_finite=True))
