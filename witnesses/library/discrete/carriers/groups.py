"""Small groups, the units of a monoid, and the subgroups of a finite group."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from lemmalab.statements.mathlib.discrete import groups as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import Numbers
from lemmalab.witnesses.library.carriers.products import Subtype
from lemmalab.witnesses.library.linear.rings import is_unit
from lemmalab.witnesses.numbers.effort import NoMethod

_LARGEST_WITH_SUBGROUPS = 60


class Law(NamedTuple):
    """The multiplication or the addition of a carrier."""

    carrier: Carrier
    is_additive: bool

    @property
    def neutral(self) -> Any:
        return self.carrier.numeral(int(not self.is_additive))

    def combine(self, first: Any, second: Any) -> Any:
        current().spend()
        return (self.carrier.add if self.is_additive else self.carrier.multiply)(first, second)

    def generated(self, generators: Iterable[Any]) -> dict[Hashable, Any]:
        """The submonoid, by key. In a finite group it is the subgroup."""
        if self.carrier.size in (None, math.inf):
            raise NoMethod(f"what a set generates in {self.carrier.name} cannot be listed")
        key, generators, reached = self.carrier.key, list(generators), [self.neutral]
        found = {key(reached[0]): reached[0]}
        for value in reached:
            for product in (self.combine(value, generator) for generator in generators):
                if key(product) not in found:
                    found[key(product)] = product
                    reached.append(product)
        return found


class Multiplicative(Carrier):
    """An additive structure, written as a product. It has the same values and order."""

    def __init__(self, additive: Carrier) -> None:
        self.additive, self.name, self.size = additive, f"Multiplicative ({additive.name})", additive.size
        shared = (
            "elements",
            "key",
            "equal",
            "choose",
            "admits",
            "generic",
            "kinds",
            "coordinates",
            "assembled",
        )
        for operation in (*shared, "at_most", "below", "maximum", "minimum", "top", "bottom"):
            setattr(self, operation, getattr(additive, operation))

    def of_number(self, number: Scalar) -> Any:
        if number != 1:
            raise self.lacks("a numeral other than 1")
        return self.additive.numeral(0)

    def multiply(self, first: Any, second: Any) -> Any:
        return self.additive.add(first, second)

    def inverse(self, value: Any) -> Any:
        return self.additive.negate(value)

    def divide(self, first: Any, second: Any) -> Any:
        return self.additive.subtract(first, second)

    def power(self, base: Any, exponent: Any, exponents: Carrier) -> Any:
        return self.additive.scale(exponent, base, exponents)


class Metacyclic(Carrier):
    """The pairs (f, i) for sᶠrⁱ, where r has order `turns`, rs = sr⁻¹ and s² = r^`square`."""

    size: int

    def __init__(self, name: str, turns: int, square: int) -> None:
        if not turns:
            raise NoMethod(f"{name} is infinite")
        self.name, self.size, self.turns, self.square = name, 2 * turns, turns, square

    def elements(self) -> Sequence[tuple[int, int]] | None:
        return (
            [(flip, turn) for flip in (0, 1) for turn in range(self.turns)]
            if self.size <= MAX_ELEMENTS
            else None
        )

    def key(self, value: tuple[int, int]) -> Hashable:
        return value

    def equal(self, first: tuple[int, int], second: tuple[int, int]) -> Prop:
        return first == second

    def of_number(self, number: Scalar) -> tuple[int, int]:
        if number != 1:
            raise self.lacks("a numeral other than 1")
        return 0, 0

    def multiply(self, first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
        turn = second[1] + (-first[1] if second[0] else first[1]) + first[0] * second[0] * self.square
        return first[0] ^ second[0], turn % self.turns

    def inverse(self, value: tuple[int, int]) -> tuple[int, int]:
        return value[0], (value[1] + self.square if value[0] else -value[1]) % self.turns


class Magma(Carrier):
    """A product on a few points, by the rows of its table. It need obey no law."""

    size: int

    def __init__(self, table: tuple[tuple[int, ...], ...]) -> None:
        self.table, self.size = table, len(table)
        self.name = f"Fin {self.size} with the table {' '.join(str(list(row)) for row in table)}"

    def elements(self) -> Sequence[int]:
        return range(self.size)

    def key(self, value: int) -> Hashable:
        return value

    def equal(self, first: int, second: int) -> Prop:
        return first == second

    def multiply(self, first: int, second: int) -> int:
        return self.table[first][second]


class Units(Subtype):
    def __init__(self, monoid: Carrier) -> None:
        whole = [1, -1][: 1 + (monoid.first_index is None)] if monoid.is_whole else None
        super().__init__(monoid, lambda value: is_unit(monoid, value), lambda: whole)
        self.name = f"({monoid.name})ˣ"

    def inverse(self, value: Any) -> Any:
        if isinstance(self.whole, Numbers):
            return scalars.divide(1, value)
        one = self.whole.numeral(1)
        return next(other for other in self.listed() if certain(self.equal(self.multiply(value, other), one)))

    def divide(self, first: Any, second: Any) -> Any:
        return self.multiply(first, self.inverse(second))

    def multiply(self, first: Any, second: Any) -> Any:
        return self.whole.multiply(first, second)


class Subgroups(Carrier):
    """Its values are `Members`, ordered by inclusion."""

    def __init__(self, law: Law) -> None:
        self.law, self.points = law, law.carrier
        self.name = f"{'Add' * law.is_additive}Subgroup ({self.points.name})"

    def generated(self, generators: Iterable[Any]) -> dict[Hashable, Any]:
        return self.law.generated(generators)

    def adopted(self, value: Any) -> Members:
        if not isinstance(value, Members):
            raise self.lacks("a value of another sort")
        return value

    def closure(self, generators: Iterable[Any]) -> Members:
        return Members.of(self.points, self.generated(generators).values())

    @cached_property
    def _generators(self) -> list[tuple[Any, ...]]:
        """Of each subgroup. Each arises from a smaller one and one more element."""
        found: dict[frozenset[Hashable], tuple[Any, ...]] = {frozenset(self.generated(())): ()}
        pending = list(found.items())
        for keys, generators in pending:
            for more in ((*generators, x) for x in self.points.listed() if self.points.key(x) not in keys):
                if (larger := frozenset(self.generated(more))) not in found:
                    found[larger] = more
                    pending.append((larger, more))
        return [found[keys] for keys in sorted(found, key=len)]

    def generating_sets(self) -> Sequence[tuple[Any, ...]] | None:
        is_small = self.points.size is not None and self.points.size <= _LARGEST_WITH_SUBGROUPS
        return self._generators if is_small else None

    def elements(self) -> Sequence[Members] | None:
        found = self.generating_sets()
        return None if found is None else list(map(self.closure, found))

    def admits(self, value: Members) -> Prop:
        return self.equal(value, self.closure(value.values()))

    def key(self, value: Members) -> frozenset[Hashable]:
        return frozenset(map(self.points.key, value.values()))

    def at_most(self, first: Members, second: Members) -> Prop:
        return first.every(second)

    def equal(self, first: Members, second: Members) -> Prop:
        return both(self.at_most(first, second), self.at_most(second, first))

    def minimum(self, first: Members, second: Members) -> Members:
        return first.where(second)

    def maximum(self, first: Members, second: Members) -> Members:
        return self.closure([*first.values(), *second.values()])

    def scale(self, factor: Any, value: Members, factors: Carrier) -> Members:
        """n • I may mean I + … + I, or the multiples of the members."""
        raise self.lacks("•")

    def top(self) -> Members:
        return Members(self.points, lambda _: True)

    def bottom(self) -> Members:
        return Members.of(self.points, [self.law.neutral])


multiplicative, units = lru_cache(maxsize=128)(Multiplicative), lru_cache(maxsize=128)(Units)


@lru_cache(maxsize=64)
def dihedral(corners: int) -> Carrier:
    return Metacyclic(f"DihedralGroup {corners}", corners, 0)


@lru_cache(maxsize=64)
def quaternions(quarter: int) -> Carrier:
    return Metacyclic(f"QuaternionGroup {quarter}", 2 * quarter, quarter)


meaning(notions.Multiplicative)(lambda additive: multiplicative(additive))
meaning(notions.Units)(lambda monoid: units(monoid))
meaning(notions.Dihedral)(lambda n: dihedral(scalars.whole(n)))
meaning(notions.Quaternions)(lambda n: quaternions(scalars.whole(n)))
