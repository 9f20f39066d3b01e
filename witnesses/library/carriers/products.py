"""Pairs, subtypes and the user's structures."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, product
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.statements.core.definitions import Structure
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, Var
from lemmalab.statements.mathlib import linear
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.compiler import STRUCTURES, Bindings, Code, compiled, evaluated
from lemmalab.witnesses.grounding.guards import candidates
from lemmalab.witnesses.grounding.meanings import form, meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Kind, Node

Couple = tuple[Any, Any]


def _by_component(operation: str) -> Callable[..., Couple]:
    def method(self: Pairs, *values: Couple) -> Couple:
        first, second = (
            getattr(part, operation)(*parts) for part, *parts in zip(self.parts, *values, strict=True)
        )
        return first, second

    return method


class Pairs(Carrier):
    """Operations go by component, and the norm is the larger of the two."""

    add, subtract, negate = _by_component("add"), _by_component("subtract"), _by_component("negate")
    multiply, divide, inverse = _by_component("multiply"), _by_component("divide"), _by_component("inverse")
    maximum, minimum = _by_component("maximum"), _by_component("minimum")
    top, bottom = _by_component("top"), _by_component("bottom")

    def __init__(self, first: Carrier, second: Carrier) -> None:
        self.parts, self.name = (first, second), f"({first.name}) × ({second.name})"
        sizes = [part.size for part in self.parts]
        self.size = (
            0
            if 0 in sizes
            else None
            if first.size is None or second.size is None
            else first.size * second.size
        )

    def elements(self) -> Sequence[Couple] | None:
        first, second = (part.elements() for part in self.parts)
        if first is None or second is None or len(first) * len(second) > MAX_ELEMENTS:
            return [] if self.size == 0 else None
        return list(product(first, second))

    def kinds(self) -> Sequence[Kind]:
        return [kind for part in self.parts for kind in part.kinds()]

    def coordinates(self, value: Couple) -> Sequence[Scalar]:
        return [*self.parts[0].coordinates(value[0]), *self.parts[1].coordinates(value[1])]

    def assembled(self, coordinates: Iterator[Scalar]) -> Couple:
        return self.parts[0].assembled(coordinates), self.parts[1].assembled(coordinates)

    def generic(self) -> tuple[Couple, list[Node]]:
        (first, some), (second, others) = (part.generic() for part in self.parts)
        return (first, second), [*some, *others]

    def admits(self, value: Couple) -> Prop:
        return both(self.parts[0].admits(value[0]), self.parts[1].admits(value[1]))

    def key(self, value: Couple) -> Hashable:
        return self.parts[0].key(value[0]), self.parts[1].key(value[1])

    def equal(self, first: Couple, second: Couple) -> Prop:
        return all_of(part.equal(a, b) for part, a, b in zip(self.parts, first, second, strict=True))

    def at_most(self, first: Couple, second: Couple) -> Prop:
        return all_of(part.at_most(a, b) for part, a, b in zip(self.parts, first, second, strict=True))

    def choose(self, condition: Prop, then: Couple, otherwise: Couple) -> Couple:
        first, second = (
            part.choose(condition, a, b) for part, a, b in zip(self.parts, then, otherwise, strict=True)
        )
        return first, second

    def adopted(self, value: Couple) -> Couple:
        return self.parts[0].adopted(value[0]), self.parts[1].adopted(value[1])

    def of_number(self, number: Scalar) -> Couple:
        return self.parts[0].of_number(number), self.parts[1].of_number(number)

    def power(self, base: Couple, exponent: Any, exponents: Carrier) -> Couple:
        return self.parts[0].power(base[0], exponent, exponents), self.parts[1].power(
            base[1], exponent, exponents
        )

    def scale(self, factor: Any, value: Couple, factors: Carrier) -> Couple:
        if isinstance(factors, Pairs):
            raise self.lacks("• by a pair")
        return self.parts[0].scale(factor, value[0], factors), self.parts[1].scale(factor, value[1], factors)

    def norm(self, value: Couple) -> Scalar:
        return scalars.maximum(self.parts[0].norm(value[0]), self.parts[1].norm(value[1]))

    def distance(self, first: Couple, second: Couple) -> Scalar:
        return scalars.maximum(
            *(part.distance(a, b) for part, a, b in zip(self.parts, first, second, strict=True))
        )


class Subtype(Carrier):
    """Its values are those of the `whole` type that are `inside`.

    It inherits order and distance, and the arithmetic that stays inside, as that of a subgroup does.
    """

    def __init__(
        self, whole: Carrier, inside: Callable[[Any], Prop], candidates: Callable[[], Sequence[Any] | None]
    ) -> None:
        self.whole, self.inside, self._candidates = whole, inside, candidates
        self.name = f"a subtype of {whole.name}"
        for operation in ("key", "equal", "choose", "number", "at_most", "below", "distance", "adopted"):
            setattr(self, operation, getattr(whole, operation))
        for operation in ("kinds", "coordinates", "assembled", "generic", "maximum", "minimum"):
            setattr(self, operation, getattr(whole, operation))

    def _staying(self, value: Any) -> Any:
        """Where it does not, as with a difference in {x // 0 ≤ x}, Lean's operation is another."""
        if not certain(self.inside(value)):
            raise NoMethod(f"an operation leaves {self.name}")
        return value

    def of_number(self, number: Scalar) -> Any:
        return self._staying(self.whole.of_number(number))

    def add(self, first: Any, second: Any) -> Any:
        return self._staying(self.whole.add(first, second))

    def multiply(self, first: Any, second: Any) -> Any:
        return self._staying(self.whole.multiply(first, second))

    def negate(self, value: Any) -> Any:
        return self._staying(self.whole.negate(value))

    def subtract(self, first: Any, second: Any) -> Any:
        return self._staying(self.whole.subtract(first, second))

    def inverse(self, value: Any) -> Any:
        return self._staying(self.whole.inverse(value))

    def divide(self, first: Any, second: Any) -> Any:
        return self._staying(self.whole.divide(first, second))

    @cached_property
    def _elements(self) -> Sequence[Any] | None:
        candidates = self._candidates()
        candidates = self.whole.elements() if candidates is None else candidates
        if candidates is None:
            return None
        return list({self.whole.key(x): x for x in candidates if certain(self.inside(x))}.values())

    def elements(self) -> Sequence[Any] | None:
        return self._elements

    @property
    def size(self) -> int | None:  # type: ignore[override]
        return None if self._elements is None else len(self._elements)

    def admits(self, value: Any) -> Prop:
        return both(self.whole.admits(value), self.inside(value))

    def underlying(self) -> Carrier:
        return self.whole.underlying()

    def cast(self, value: Any, source: Carrier) -> Any:
        return self.whole.adopted(value)


class Record(dict[str, Any]):
    """The value of a structure. It is told apart by identity, as functions are."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]


class Records(Carrier):
    def __init__(self, structure: Structure, parameters: Mapping[str, Any]) -> None:
        self.structure, self.parameters, self.name = structure, parameters, structure.name

    def carrier_of(self, field: Var, earlier: Mapping[str, Any]) -> Carrier:
        carrier: Carrier = evaluated(field.sort, {**self.parameters, **earlier})
        return carrier

    def built(self, value_of: Callable[[Var, Carrier], Any]) -> Record:
        record = Record()
        for field in self.structure.fields:
            record[field.name] = value_of(field, self.carrier_of(field, record))
        return record

    def made(self, _: int, values: Sequence[Any]) -> Record:
        return Record(zip((field.name for field in self.structure.fields), values, strict=True))

    def _parts(self) -> list[Carrier]:
        if any(map(self.structure.earlier_in, self.structure.fields)):
            raise self.lacks("taking the fields one by one")
        return [self.carrier_of(field, {}) for field in self.structure.fields]

    @cached_property
    def _elements(self) -> Sequence[Record] | None:
        records = [Record()]
        for field in self.structure.fields:
            longer = []
            for record in records:
                values = self.carrier_of(field, record).elements()
                if values is None or len(records) * len(values) > MAX_ELEMENTS:
                    return None
                longer += [Record({**record, field.name: value}) for value in values]
            records = longer
        current().spend(len(records))
        return [record for record in records if certain(self.admits(record))]

    def elements(self) -> Sequence[Record] | None:
        return self._elements

    def generic(self) -> tuple[Record, list[Node]]:
        entries = [part.generic() for part in self._parts()]
        return self.made(0, [value for value, _ in entries]), [x for _, some in entries for x in some]

    def admits(self, value: Record) -> Prop:
        conditions = (evaluated(claim, {**self.parameters, **value}) for claim in self.structure.conditions)
        return all_of(chain([self.admits_fields(value)], conditions))

    def admits_fields(self, value: Record) -> Prop:
        """Each as a value of its own sort, whatever the structure's conditions say."""
        fields = self.structure.fields
        return all_of(self.carrier_of(field, value).admits(value[field.name]) for field in fields)

    def choose(self, condition: Prop, then: Record, otherwise: Record) -> Record:
        if any(map(self.structure.earlier_in, self.structure.fields)):
            return then if certain(condition) else otherwise
        return self.built(lambda field, part: part.choose(condition, then[field.name], otherwise[field.name]))

    def key(self, value: Record) -> Hashable:
        return tuple(self.carrier_of(field, value).key(value[field.name]) for field in self.structure.fields)

    def equal(self, first: Record, second: Record) -> Prop:
        fields = self.structure.fields
        return all_of(
            self.carrier_of(field, first).equal(first[field.name], second[field.name]) for field in fields
        )


pairs = lru_cache(maxsize=256)(Pairs)
meaning(sorts.Pair)(lambda first, second: pairs(first, second))
meaning(linear.pair)(lambda first, second: (first, second))
meaning(linear.first)(lambda pair: pair[0])
meaning(linear.second)(lambda pair: pair[1])


@form(sorts.Subtype)
def _subtype(term: App) -> Code:
    predicate = as_lambda(term.arguments[0])
    whole, inside = compiled(predicate.variable.sort), compiled(predicate)
    listed = candidates(predicate, is_universal=False)

    def carrier(bindings: Bindings) -> Subtype:
        found = whole(bindings)
        return Subtype(found, inside(bindings), lambda: listed(bindings, found))

    return carrier


@form(STRUCTURES)
def _structure(term: App) -> Code:
    structure = term.head
    assert isinstance(structure, Structure)
    parameters = {name: compiled(value) for name, value in structure.inferred(term.arguments).items()}
    return lambda bindings: Records(structure, {name: value(bindings) for name, value in parameters.items()})
