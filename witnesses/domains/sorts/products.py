"""Pairs, subtypes and structures."""

from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Var
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import (
    Domain,
    Point,
    Raw,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.run import NeedsValue
from lemmalab.witnesses.library.carriers.products import Couple, Pairs, Record, Records, Subtype


@domain_for(Pairs)
class PairDomain(Domain[Pairs]):
    def shape(self, choices: Choices, name: str) -> Couple:
        first, second = self.carrier.parts
        return shape(first, choices, f"{name}.1"), shape(second, choices, f"{name}.2")

    def write(self, value: Couple, point: Point) -> Raw:
        return [write(part, entry, point) for part, entry in zip(self.carrier.parts, value, strict=True)]

    def read(self, raw: Raw, point: Point) -> Couple:
        first, second = listed(raw, 2)
        return read(self.carrier.parts[0], first, point), read(self.carrier.parts[1], second, point)


@domain_for(Subtype)
class SubtypeDomain(Domain[Subtype]):
    def shape(self, choices: Choices, name: str) -> Any:
        try:
            elements = self.carrier.elements()
        except NeedsValue:
            elements = None
        if elements is not None:
            return choices.option(f"{name} in the subtype", elements)
        value = shape(self.carrier.whole, choices, name)
        choices.require(self.carrier.inside(value))
        return value

    def write(self, value: Any, point: Point) -> Raw:
        return write(self.carrier.whole, value, point)

    def read(self, raw: Raw, point: Point) -> Any:
        value = read(self.carrier.whole, raw, point)
        if self.carrier.inside(value) is not True:
            raise InputError(f"{raw} is not shown to lie in the subtype")
        return value


@domain_for(Records)
class RecordDomain(Domain[Records]):
    def shape(self, choices: Choices, name: str) -> Record:
        structure = self.carrier.structure
        sizes = {
            size for field in structure.fields for size in structure.earlier_in(field) if size.sort == NAT
        }

        def value_of(field: Var, carrier: Carrier) -> Any:
            label = f"{name}.{field.name}"
            return choices.count(label) if field in sizes else shape(carrier, choices, label)

        record = self.carrier.built(value_of)
        choices.require(self.carrier.admits(record))
        return record

    def write(self, value: Record, point: Point) -> Raw:
        fields = self.carrier.structure.fields
        return {f.name: write(self.carrier.carrier_of(f, value), value[f.name], point) for f in fields}

    def read(self, raw: Raw, point: Point) -> Record:
        table(raw, *(field.name for field in self.carrier.structure.fields))
        record = self.carrier.built(lambda field, carrier: read(carrier, raw[field.name], point))
        if point and self.carrier.admits(record) is not True:
            raise InputError(f"the conditions of {self.carrier.name} are not shown to hold")
        return record
