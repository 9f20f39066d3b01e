"""Functions that come with laws: embeddings, bijections and homomorphisms."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import permutations, product
from typing import Any

from lemmalab.statements.core.terms import Notion
from lemmalab.statements.mathlib.discrete import groups, permutations as notions
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, functions
from lemmalab.witnesses.library.carriers.members import Entry, Members
from lemmalab.witnesses.library.discrete.carriers.groups import Law
from lemmalab.witnesses.numbers.effort import NoMethod

_MAX_TRIED = 3000
"""Ways to send the generators somewhere, among which the homomorphisms are sought."""


class Bundle:
    """`backward` is given for a bijection that has no table. `swaps` is set if it is a product of those."""

    def __init__(
        self,
        forward: Function,
        backward: Function | None = None,
        swaps: Sequence[tuple[Any, Any]] | None = None,
    ) -> None:
        self.forward, self.backward, self.swaps = remembering(forward), backward, swaps

    def __call__(self, argument: Any) -> Any:
        return self.forward(argument)


def swapping(points: Carrier, swaps: Sequence[tuple[Any, Any]]) -> Bundle:
    """The first swap is applied first."""

    def through(order: Sequence[tuple[Any, Any]], x: Any) -> Any:
        for a, b in order:
            x = points.choose(points.equal(x, a), b, points.choose(points.equal(x, b), a, x))
        return x

    return Bundle(lambda x: through(swaps, x), lambda x: through(swaps[::-1], x), swaps)


def _count(carrier: Carrier) -> int | float | None:
    """A structure or an inductive type does not know its size until its values are listed."""
    values = carrier.elements() if carrier.size is None else None
    return carrier.size if values is None else len(values)


class Bundles(Carrier):
    """`laws` holds True if they keep sums, and False if they keep products."""

    def __init__(
        self,
        source: Carrier,
        target: Carrier,
        word: str,
        *,
        laws: tuple[bool, ...],
        is_injective: bool,
        is_onto: bool,
    ) -> None:
        self.source, self.target, self.name = source, target, f"{word} ({source.name}) ({target.name})"
        self.laws, self.is_injective, self.is_onto = laws, is_injective, is_onto
        self.functions = functions(source, target)

    @property
    def is_impossible(self) -> bool:
        """By the sizes alone."""
        few, many = _count(self.source), _count(self.target)
        if few is None or many is None:
            return False
        return (self.is_injective and few > many) or (self.is_onto and few < many)

    @property
    def size(self) -> int | None:  # type: ignore[override]
        few, many = _count(self.source), _count(self.target)
        if self.is_impossible:
            return 0
        if self.laws:
            return None if self._tables is None else len(self._tables)
        is_counted = isinstance(few, int) and isinstance(many, int) and few <= MAX_ELEMENTS
        return math.perm(int(many or 0), int(few or 0)) if is_counted else None

    def tabulated(self, values: Sequence[Any]) -> Bundle:
        return Bundle(self.functions.tabulated(values))

    def elements(self) -> Sequence[Bundle] | None:
        if self.is_impossible:
            return []
        if self.laws:
            return None if self._tables is None else list(map(self.tabulated, self._tables))
        points, values, count = self.source.elements(), self.target.elements(), self.size
        if points is None or values is None or count is None or count > MAX_ELEMENTS:
            return None
        current().spend(count)
        return list(map(self.tabulated, permutations(values, len(points))))

    @cached_property
    def _tables(self) -> list[list[Any]] | None:
        """Of the homomorphisms. Each follows from its values at generators for the first law."""
        points, values = self.source.elements(), self.target.elements()
        if points is None or values is None:
            return None
        law, generators = Law(self.source, self.laws[0]), list[Any]()
        for x in points:
            generators += [] if self.source.key(x) in law.generated(generators) else [x]
        if len(values) ** len(generators) > _MAX_TRIED:
            return None
        tables = (self._extended(generators, images) for images in product(values, repeat=len(generators)))
        return [
            table for table in tables if table is not None and certain(self.admits(self.tabulated(table)))
        ]

    def _extended(self, generators: Sequence[Any], images: Sequence[Any]) -> list[Any] | None:
        here, there, key = Law(self.source, self.laws[0]), Law(self.target, self.laws[0]), self.source.key
        reached = [(here.neutral, there.neutral)]
        table = {key(here.neutral): there.neutral}
        for x, y in reached:
            for generator, image in zip(generators, images, strict=True):
                further, value = here.combine(x, generator), there.combine(y, image)
                if key(further) not in table:
                    table[key(further)] = value
                    reached.append((further, value))
                elif not certain(self.target.equal(table[key(further)], value)):
                    return None
        return [table[key(x)] for x in self.source.listed()]

    def _keeps(self, value: Bundle, is_additive: bool) -> Prop:
        here, there, equal = Law(self.source, is_additive), Law(self.target, is_additive), self.target.equal

        def keeps_at(x: Any) -> Prop:
            return for_all(
                self.source, lambda y: equal(value(here.combine(x, y)), there.combine(value(x), value(y)))
            )

        return both(equal(value(here.neutral), there.neutral), for_all(self.source, keeps_at))

    def admits(self, value: Bundle) -> Prop:
        """On an infinite source, whatever made it has seen to its laws."""
        if self.source.elements() is None:
            return True
        images = self.functions.values(value)
        is_apart = not self.is_injective or all_of(counts for _, counts in self._distinct(images))
        if self.is_onto and _count(self.target) is None:
            raise NoMethod(f"cannot tell whether a map onto {self.target.name} reaches all of it")
        is_onto = not self.is_onto or len(images) == _count(self.target)
        return both(is_apart, is_onto, all_of(self._keeps(value, law) for law in self.laws))

    def _distinct(self, images: Sequence[Any]) -> Sequence[Entry]:
        """Each with the condition that no earlier one equals it."""
        entries = Members.of(self.target, images).listed()
        return entries if len(entries) == len(images) else [(None, False)]

    def key(self, value: Bundle) -> Hashable:
        return self.functions.key(value)

    def equal(self, first: Bundle, second: Bundle) -> Prop:
        if first.swaps is not None and second.swaps is not None:
            moved = (x for swap in (*first.swaps, *second.swaps) for x in swap)
            return all_of(self.target.equal(first(x), second(x)) for x in moved)
        return self.functions.equal(first, second)

    def reversed(self, value: Bundle) -> Bundle:
        if value.backward is not None:
            return Bundle(value.backward, value, None if value.swaps is None else value.swaps[::-1])
        sources = {self.target.key(value(x)): x for x in self.source.listed()}
        return Bundle(lambda y: sources[self.target.key(y)], value)

    def _as_group(self) -> None:
        """Only automorphisms have one product that every spelling of their sort agrees on."""
        if not self.is_onto or self.source is not self.target or self.laws == (True,):
            raise self.lacks("a product")

    def of_number(self, number: Scalar) -> Bundle:
        self._as_group()
        if number != 1:
            raise self.lacks("a numeral other than 1")
        return swapping(self.source, ())

    def multiply(self, first: Bundle, second: Bundle) -> Bundle:
        self._as_group()
        return composed(first, second, self.source)

    def inverse(self, value: Bundle) -> Bundle:
        self._as_group()
        return self.reversed(value)


def composed(outer: Bundle, inner: Bundle, source: Carrier) -> Bundle:
    if (points := source.elements()) is not None:
        # A table keeps long products from nesting.
        current().spend(len(points) // 2)
        return Bundle(functions(source, source).tabulated([outer(inner(x)) for x in points]))
    undo_outer, undo_inner = outer.backward, inner.backward
    return Bundle(
        lambda x: outer(inner(x)),
        (lambda y: undo_inner(undo_outer(y))) if undo_outer and undo_inner else None,
        None if outer.swaps is None or inner.swaps is None else [*inner.swaps, *outer.swaps],
    )


_KINDS = {
    notions.Embedding: ((), True, False),
    notions.Equiv: ((), True, True),
    groups.MonoidHom: ((False,), False, False),
    groups.AddMonoidHom: ((True,), False, False),
    groups.RingHom: ((True, False), False, False),
    groups.MulEquiv: ((False,), True, True),
    groups.AddEquiv: ((True,), True, True),
    groups.RingEquiv: ((True, False), True, True),
}


@lru_cache(maxsize=512)
def bundles(sort: Notion, source: Carrier, target: Carrier) -> Bundles:
    laws, is_injective, is_onto = _KINDS[sort]
    return Bundles(source, target, sort.name, laws=laws, is_injective=is_injective, is_onto=is_onto)


for _sort in _KINDS:
    meaning(_sort)(lambda source, target, sort=_sort: bundles(sort, source, target))
