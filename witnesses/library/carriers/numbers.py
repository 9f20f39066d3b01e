"""ℕ, ℕ+, ℤ, ℚ, ℝ, ℝ≥0, `Fin n` and the truth values."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.witnesses.grounding import propositions, scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, deny, either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Kind, Node


class Numbers(Carrier):
    """A part of the real line, with the arithmetic that it has in Lean."""

    size = math.inf
    add = staticmethod(scalars.add)
    multiply = staticmethod(scalars.multiply)
    negate = staticmethod(scalars.negate)
    at_most = staticmethod(scalars.at_most)
    below = staticmethod(scalars.below)
    equal = staticmethod(scalars.equal)
    maximum = staticmethod(scalars.maximum)
    minimum = staticmethod(scalars.minimum)
    absolute = staticmethod(scalars.absolute)
    norm = staticmethod(scalars.absolute)
    inner = staticmethod(scalars.multiply)
    choose = staticmethod(scalars.choose)

    def __init__(self, name: str, kind: Kind, lowest: int | None = None) -> None:
        self.name, self.kind, self.lowest = name, kind, lowest
        self.first_index = lowest if kind == "nat" else None

    @property
    def is_whole(self) -> bool:
        return self.kind != "real"

    def kinds(self) -> Sequence[Kind]:
        return [self.kind]

    def coordinates(self, value: Scalar) -> Sequence[Scalar]:
        return [value]

    def assembled(self, coordinates: Iterator[Scalar]) -> Scalar:
        return next(coordinates)

    def generic(self) -> tuple[Scalar, list[Node]]:
        if self is RATIONALS:
            # A solver would take real values for it.
            top, bottom = current().fresh("int"), current().fresh("nat")
            return top / (bottom + 1), [top, bottom]
        variable = current().fresh(self.kind)
        return variable, [variable]

    def admits(self, value: Scalar) -> Prop:
        return self.lowest is None or scalars.at_most(self.lowest, value)

    def key(self, value: Scalar) -> Hashable:
        return scalars.rational(value)

    def number(self, value: Scalar) -> Scalar:
        return value

    def of_number(self, number: Scalar) -> Scalar:
        return number

    def numeral(self, number: Rational) -> Scalar:
        return number

    def subtract(self, first: Scalar, second: Scalar) -> Scalar:
        difference = scalars.subtract(first, second)
        return difference if self.lowest is None else scalars.maximum(difference, self.lowest)

    def distance(self, first: Scalar, second: Scalar) -> Scalar:
        return scalars.absolute(scalars.subtract(first, second))

    def divide(self, first: Scalar, second: Scalar) -> Scalar:
        return scalars.quotient(first, second) if self.is_whole else scalars.divide(first, second)

    def inverse(self, value: Scalar) -> Scalar:
        return scalars.divide(1, value)

    def remainder(self, first: Scalar, second: Scalar) -> Scalar:
        if not self.is_whole:
            raise self.lacks("%")
        return scalars.remainder(first, second)

    def power(self, base: Scalar, exponent: Any, exponents: Carrier) -> Scalar:
        return scalars.power(base, exponents.number(exponent))

    def scale(self, factor: Any, value: Scalar, factors: Carrier) -> Scalar:
        return scalars.multiply(factors.number(factor), value)

    def bottom(self) -> Scalar:
        if self.lowest is None:
            raise self.lacks("⊥")
        return self.lowest


NATURALS, POSITIVE_NATURALS = Numbers("ℕ", "nat", 0), Numbers("ℕ+", "nat", 1)
INTEGERS, RATIONALS = Numbers("ℤ", "int"), Numbers("ℚ", "real")
REALS, NONNEGATIVE_REALS = Numbers("ℝ", "real"), Numbers("ℝ≥0", "real", 0)
REALS.is_real_line = True


_MAX_BITS_OF_A_SIZE = 10_000
"""Python does not print much longer numbers."""


class Indices(Carrier):
    """`Fin n`, whose arithmetic wraps round. It also stands for any finite type."""

    size: int

    def __init__(self, size: int) -> None:
        if size.bit_length() > _MAX_BITS_OF_A_SIZE:
            raise NoMethod("a finite type is too large")
        self.name, self.size = f"Fin {size}", size

    def elements(self) -> Sequence[int] | None:
        return range(self.size) if self.size <= MAX_ELEMENTS else None

    def key(self, value: int) -> Hashable:
        return value

    def equal(self, first: int, second: int) -> Prop:
        return first == second

    def number(self, value: int) -> Scalar:
        return value

    def of_number(self, number: Scalar) -> int:
        if not self.size:
            raise NoMethod("Fin 0 has no values")
        return scalars.whole(number) % self.size

    def adopted(self, value: Scalar) -> int:
        return scalars.whole(value)

    def add(self, first: int, second: int) -> int:
        return (first + second) % self.size

    def negate(self, value: int) -> int:
        return -value % self.size

    def multiply(self, first: int, second: int) -> int:
        return first * second % self.size

    def divide(self, first: int, second: int) -> int:
        return first // second if second else 0

    def remainder(self, first: int, second: int) -> int:
        return first % second if second else first

    def at_most(self, first: int, second: int) -> Prop:
        return first <= second

    def maximum(self, first: int, second: int) -> int:
        return max(first, second)

    def minimum(self, first: int, second: int) -> int:
        return min(first, second)

    def top(self) -> int:
        return self.size - 1

    def bottom(self) -> int:
        return 0


@dataclass(frozen=True)
class Block:
    """Stands for a run of indices at which every vector has one value."""

    place: int
    length: Scalar

    def __int__(self) -> int:
        raise NoMethod("a block stands for no one index")


class Blocks(Carrier):
    """A long `Fin n` as a few blocks. It serves the search, for as long as no two indices are compared."""

    name = "a long Fin n"

    def __init__(self, lengths: Sequence[Scalar]) -> None:
        self.blocks = [Block(*pair) for pair in enumerate(lengths)]

    def elements(self) -> Sequence[Block]:
        return self.blocks


def multiplicity(index: Any) -> Scalar:
    """How many indices it stands for in a sum."""
    return index.length if isinstance(index, Block) else 1


class Truths(Carrier):
    """`Prop` and `Bool`."""

    size = 2
    equal = staticmethod(propositions.iff)

    def __init__(self, name: str) -> None:
        self.name = name

    def elements(self) -> Sequence[bool]:
        return False, True

    def key(self, value: Prop) -> Hashable:
        return certain(value)

    def choose(self, condition: Prop, then: Prop, otherwise: Prop) -> Prop:
        return then if then is otherwise else either(both(condition, then), both(deny(condition), otherwise))

    def at_most(self, first: Prop, second: Prop) -> Prop:
        return propositions.implies(first, second)

    def maximum(self, first: Prop, second: Prop) -> Prop:
        return either(first, second)

    def minimum(self, first: Prop, second: Prop) -> Prop:
        return both(first, second)

    def top(self) -> Prop:
        return True

    def bottom(self) -> Prop:
        return False


PROPOSITIONS, BOOLEANS = Truths("Prop"), Truths("Bool")
indices = lru_cache(maxsize=256)(Indices)

for _sort, _carrier in {
    sorts.NAT: NATURALS,
    sorts.PNAT: POSITIVE_NATURALS,
    sorts.INT: INTEGERS,
    sorts.RAT: RATIONALS,
    sorts.REAL: REALS,
    sorts.NNREAL: NONNEGATIVE_REALS,
    sorts.PROP: PROPOSITIONS,
    sorts.BOOL: BOOLEANS,
}.items():
    meaning(_sort)(lambda carrier=_carrier: carrier)


@meaning(sorts.Fin)
def finite(size: Scalar) -> Carrier:
    lengths = current().blocks.get(size) if isinstance(size, Node) else None
    return indices(scalars.whole(size)) if lengths is None else Blocks(lengths)
