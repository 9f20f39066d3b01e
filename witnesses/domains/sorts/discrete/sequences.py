"""Lists, multisets and optional values as lists; a value of A ⊕ B as {"left": a} or {"right": b}."""

import sys

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, listed, read, shape, write
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.numbers import INTEGERS
from lemmalab.witnesses.library.discrete.carriers.adjoined import Adjoined
from lemmalab.witnesses.library.discrete.carriers.residues import Residues
from lemmalab.witnesses.library.discrete.carriers.sequences import Items, Lists, Options, Side, Sums
from lemmalab.witnesses.library.discrete.carriers.sparse import Sparse, Table

_SIDES = ("left", "right")


@domain_for(Lists)
class ListDomain(Domain[Lists]):
    def shape(self, choices: Choices, name: str) -> Items:
        if isinstance(self.carrier, Options):
            length = choices.option(f"{name} is some", (0, 1))
        else:
            choices.shapes.add("short lists")
            length = choices.count(f"length of {name}")
        return tuple(shape(self.carrier.points, choices, f"{name}[{place}]") for place in range(length))

    def write(self, value: Items, point: Point) -> Raw:
        return [write(self.carrier.points, item, point) for item in value]

    def read(self, raw: Raw, point: Point) -> Items:
        items = tuple(read(self.carrier.points, item, point) for item in listed(raw))
        if isinstance(self.carrier, Options) and len(items) > 1:
            raise InputError(f"expected [] for none, or a list of one value, not {raw}")
        return items


@domain_for(Sums)
class SumDomain(Domain[Sums]):
    def shape(self, choices: Choices, name: str) -> Side:
        is_right = choices.option(f"{name} is on the right", (False, True))
        return Side(is_right, shape(self.carrier.parts[is_right], choices, f"{name} {_SIDES[is_right]}"))

    def write(self, value: Side, point: Point) -> Raw:
        return {_SIDES[value.is_right]: write(self.carrier.parts[value.is_right], value.value, point)}

    def read(self, raw: Raw, point: Point) -> Side:
        if not isinstance(raw, dict) or len(raw) != 1 or not raw.keys() <= set(_SIDES):
            raise InputError("expected a table with one key, left or right")
        is_right = "right" in raw
        return Side(is_right, read(self.carrier.parts[is_right], raw[_SIDES[is_right]], point))


@domain_for(Sparse)
class SparseDomain(Domain[Sparse]):
    """[[x, y], …], and 0 elsewhere."""

    def shape(self, choices: Choices, name: str) -> Table:
        source, target = self.carrier.source, self.carrier.target
        choices.shapes.add("functions of small support")
        arguments = [
            shape(source, choices, f"{name} at {i}") for i in range(choices.count(f"support of {name}"))
        ]
        choices.require(self.carrier.admits(tuple((x, None) for x in arguments)))
        return tuple((x, shape(target, choices, f"{name}({i})")) for i, x in enumerate(arguments))

    def write(self, value: Table, point: Point) -> Raw:
        return [
            [write(self.carrier.source, x, point), write(self.carrier.target, y, point)] for x, y in value
        ]

    def read(self, raw: Raw, point: Point) -> Table:
        pairs = (listed(pair, 2) for pair in listed(raw))
        return tuple(
            (read(self.carrier.source, x, point), read(self.carrier.target, y, point)) for x, y in pairs
        )


@domain_for(Residues)
class ResidueDomain(Domain[Residues]):
    """Any whole number stands for its residue."""

    def shape(self, choices: Choices, name: str) -> int:
        return choices.option(name, range(min(self.carrier.size, sys.maxsize)))

    def write(self, value: int, point: Point) -> Raw:
        return value if value < 2**53 else str(value)

    def read(self, raw: Raw, point: Point) -> int:
        return self.carrier.of_number(read(INTEGERS, raw, point))


@domain_for(Adjoined)
class AdjoinedDomain(Domain[Adjoined]):
    """The new end is "⊤" or "⊥"."""

    @property
    def _end(self) -> str:
        return "⊤" if self.carrier.is_top else "⊥"

    def shape(self, choices: Choices, name: str) -> Extended:
        if choices.option(f"{name} is {self._end}", (False, True)):
            return self.carrier.end
        return Extended(shape(self.carrier.points, choices, f"{name} inside"))

    def write(self, value: Extended, point: Point) -> Raw:
        if not value.is_finite:
            return self._end
        inside = write(self.carrier.points, value.finite, point)
        if inside == self._end:
            raise self.carrier.lacks("telling its two ends apart")
        return inside

    def read(self, raw: Raw, point: Point) -> Extended:
        return self.carrier.end if raw == self._end else Extended(read(self.carrier.points, raw, point))
