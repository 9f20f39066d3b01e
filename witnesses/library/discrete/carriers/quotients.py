"""The ideals of a finite ring, the Sylow subgroups of a finite group, and quotients by either."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from lemmalab.statements.mathlib.discrete import groups as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import INTEGERS
from lemmalab.witnesses.library.carriers.products import Subtype
from lemmalab.witnesses.library.discrete.carriers.groups import Law, Subgroups
from lemmalab.witnesses.library.discrete.carriers.multiples import (
    CyclicSubgroups,
    WholeIdeals,
    is_infinite_cyclic,
)


@lru_cache(maxsize=128)
def subgroups(law: Law) -> Subgroups:
    return CyclicSubgroups(law) if is_infinite_cyclic(law) else Subgroups(law)


class Ideals(Subgroups):
    """Left ideals, as Mathlib's are."""

    def __init__(self, ring: Carrier) -> None:
        super().__init__(Law(ring, is_additive=True))
        self.name = f"Ideal ({ring.name})"

    def generated(self, generators: Iterable[Any]) -> dict[Hashable, Any]:
        ring = self.points
        multiples = (ring.multiply(factor, x) for x in generators for factor in ring.listed())
        return self.law.generated(Members.of(ring, multiples).values())

    def add(self, first: Members, second: Members) -> Members:
        return self.maximum(first, second)

    def multiply(self, first: Members, second: Members) -> Members:
        return self.closure(self.points.multiply(a, b) for a in first.values() for b in second.values())

    def of_number(self, number: Scalar) -> Members:
        return self.bottom() if number == 0 else self.top()


def _lifted(operation: str) -> Callable[..., Any]:
    return lambda self, *values: self.coset_of(getattr(self.whole, operation)(*values))


class Cosets(Carrier):
    """Each left coset is known by its first member."""

    size: int
    add, subtract, negate = _lifted("add"), _lifted("subtract"), _lifted("negate")
    multiply, of_number = _lifted("multiply"), _lifted("of_number")

    def __init__(self, law: Law, subgroup: Members) -> None:
        self.whole, self.law, self._firsts = law.carrier, law, dict[Hashable, Any]()
        self._elements, members = list[Any](), subgroup.values()
        for x in self.whole.listed():
            if self.whole.key(x) not in self._firsts:
                self._elements.append(x)
                self._firsts |= {self.whole.key(law.combine(x, member)): x for member in members}
        self.size, places = (
            len(self._elements),
            [i for i, x in enumerate(self.whole.listed()) if subgroup(x) is True],
        )
        self.name = f"{self.whole.name} ⧸ the values at {places}"

    def coset_of(self, value: Any) -> Any:
        return self._firsts[self.whole.key(value)]

    def elements(self) -> Sequence[Any]:
        return self._elements

    def key(self, value: Any) -> Hashable:
        return self.whole.key(value)

    def equal(self, first: Any, second: Any) -> Prop:
        return self.whole.equal(first, second)

    def inverse(self, value: Any) -> Any:
        if self.law.is_additive:
            raise self.lacks("⁻¹")
        return self.coset_of(self.whole.inverse(value))


@meaning(notions.Quotient)
def _quotient(whole: Carrier, part: Any, *, B: Carrier) -> Cosets:
    if not isinstance(B, Subgroups):
        raise whole.lacks(f"a quotient by a value of {B.name}")
    return Cosets(B.law, part)


@meaning(notions.Sylow)
def _sylow(base: Scalar, group: Carrier) -> Subtype:
    """The maximal ones among the subgroups whose order divides a power of the base."""
    lattice, p = subgroups(Law(group, is_additive=False)), scalars.whole(base)
    found = [H for H in lattice.listed() if pow(p, size := len(H.values()), size) == 0]
    keys = list(map(lattice.key, found))
    maximal = [key for key in keys if not any(key < other for other in keys)]
    return Subtype(lattice, lambda H: lattice.key(H) in maximal, lambda: found)


meaning(notions.Subgroup)(lambda group: subgroups(Law(group, is_additive=False)))
meaning(notions.AddSubgroup)(lambda group: subgroups(Law(group, is_additive=True)))
meaning(notions.Ideal)(
    lru_cache(maxsize=64)(lambda ring: WholeIdeals() if ring is INTEGERS else Ideals(ring))
)
meaning(notions.coset)(lambda value, cosets: cosets.coset_of(value))
meaning(notions.of_sylow)(lambda subgroup: subgroup)
