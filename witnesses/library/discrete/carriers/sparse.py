"""The functions of finite support."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from lemmalab.statements.mathlib.discrete import multisets
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, certain, deny
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.members import Members

Table: TypeAlias = tuple[tuple[Any, Any], ...]
"""Distinct arguments with their values, some of which may be 0."""


def _pointwise(operation: str) -> Callable[..., Table]:
    def method(self: Sparse, *tables: Table) -> Table:
        at_a_point = getattr(self.target, operation)
        return tuple((x, at_a_point(*(self.call(t, x) for t in tables))) for x in self._places(*tables))

    return method


class Sparse(Carrier):
    add, subtract, negate = _pointwise("add"), _pointwise("subtract"), _pointwise("negate")
    maximum, minimum = _pointwise("maximum"), _pointwise("minimum")

    def __init__(self, source: Carrier, target: Carrier) -> None:
        self.source, self.target, self.name = source, target, f"({source.name}) →₀ {target.name}"

    def _places(self, *tables: Table) -> Iterable[Any]:
        return {self.source.key(x): x for table in tables for x, _ in table}.values()

    def call(self, value: Table, argument: Any) -> Any:
        found = (y for x, y in value if certain(self.source.equal(x, argument)))
        return next(found, self.target.numeral(0))

    def support(self, value: Table) -> Members:
        zero = self.target.numeral(0)
        return Members.guarded(self.source, [(x, deny(self.target.equal(y, zero))) for x, y in value])

    def admits(self, value: Table) -> Prop:
        return len(value) == len([*self._places(value)])

    def key(self, value: Table) -> Hashable:
        arguments = self.support(value).values()
        return frozenset((self.source.key(x), self.target.key(self.call(value, x))) for x in arguments)

    def _everywhere(self, relation: Callable[[Any, Any], Prop], first: Table, second: Table) -> Prop:
        return all_of(
            relation(self.call(first, x), self.call(second, x)) for x in self._places(first, second)
        )

    def equal(self, first: Table, second: Table) -> Prop:
        return self._everywhere(self.target.equal, first, second)

    def at_most(self, first: Table, second: Table) -> Prop:
        return self._everywhere(self.target.at_most, first, second)

    def of_number(self, number: Scalar) -> Table:
        if number != 0:
            raise self.lacks("a numeral other than 0")
        return ()

    def scale(self, factor: Any, value: Table, factors: Carrier) -> Table:
        return tuple((x, self.target.scale(factor, y, factors)) for x, y in value)


meaning(multisets.Finsupp)(lru_cache(maxsize=256)(lambda source, target: Sparse(source, target)))
