"""What a sort evaluates to: its values' equality, arithmetic, order and norm."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any, Self

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, deny
from lemmalab.witnesses.grounding.run import NoMeaning, current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Kind, Node

MAX_ELEMENTS = 70_000
"""A finite type with more is sampled, as an infinite one is."""


class Carrier:
    """Each operation is that of Mathlib's standard instance. One that a subclass lacks is refused by name."""

    name = "a type"
    """For messages only: two types may share one. `is_same` and `involves` tell them apart."""
    size: int | float | None = None
    """The number of its values, `math.inf` if it is infinite, and None if that is not known."""
    first_index: int | None = None
    """Of ℕ and its like, whose values count up from this one."""
    is_real_line = False

    _arguments: tuple[Any, ...]

    def __new__(cls, *arguments: Any, **named: Any) -> Self:
        carrier = super().__new__(cls)
        carrier._arguments = arguments, named
        return carrier

    def is_same(self, other: Carrier) -> bool:
        """Whether both are built alike from the same parts. Where they are not, they may still be equal."""
        return self is other or (type(self) is type(other) and _are_same(self._arguments, other._arguments))

    def involves(self, part: Carrier | type[Carrier]) -> bool:
        """Whether it is that carrier or of that class, or is built from one, as ℕ → ℚ × ℝ is from ℚ."""
        is_it = isinstance(self, part) if isinstance(part, type) else self.is_same(part)
        return is_it or any(inner.involves(part) for inner in self._inner_carriers)

    @cached_property
    def _inner_carriers(self) -> list[Carrier]:
        return [*_carriers_in(self._arguments)]

    def lacks(self, operation: str) -> NoMeaning:
        return NoMeaning(f"{operation} has no meaning here on {self.name}")

    # Its values

    def elements(self) -> Sequence[Any] | None:
        """Each value once, or None if they cannot be listed."""
        return None

    def listed(self) -> Sequence[Any]:
        elements = self.elements()
        if elements is None:
            raise NoMethod(f"the values of {self.name} cannot be listed")
        return elements

    def kinds(self) -> Sequence[Kind]:
        """Those of the scalars that make up a value, where a fixed number of them does."""
        raise self.lacks("writing a value in scalars")

    def coordinates(self, value: Any) -> Sequence[Scalar]:
        raise self.lacks("writing a value in scalars")

    def assembled(self, coordinates: Iterator[Scalar]) -> Any:
        """The value made of the next few scalars."""
        raise self.lacks("writing a value in scalars")

    def generic(self) -> tuple[Any, list[Node]]:
        """A value in new variables, which stands for any value as long as `admits` holds of it."""
        variables = [current().fresh(kind) for kind in self.kinds()]
        return self.assembled(iter(variables)), variables

    def every(self, predicate: Callable[[Any], Prop]) -> Prop | None:
        """Whether all values satisfy it, for a carrier that has its own way to go through them."""
        return None

    def admits(self, value: Any) -> Prop:
        """What the sort asks of a value beyond its form, such as 0 ≤ x in ℝ≥0."""
        return True

    def key(self, value: Any) -> Hashable:
        """Equal exactly for equal values. It needs them to be concrete."""
        return tuple(map(scalars.rational, self.coordinates(value)))

    def equal(self, first: Any, second: Any) -> Prop:
        return all_of(map(scalars.equal, self.coordinates(first), self.coordinates(second)))

    def choose(self, condition: Prop, then: Any, otherwise: Any) -> Any:
        return then if certain(condition) else otherwise

    def adopted(self, value: Any) -> Any:
        """A value of a sort that unfolds to the same type, such as a predicate where a set is wanted."""
        return value

    def call(self, value: Any, argument: Any) -> Any:
        """For a sort of bundled functions."""
        return value(argument)

    def members(self, value: Any) -> Any:
        """For a sort of collections other than sets: the `Members` that ∈ speaks of."""
        raise self.lacks("∈")

    # Conversions

    def number(self, value: Any) -> Scalar:
        """The value as the real number that its coercion gives."""
        raise self.lacks("the coercion to a number")

    def of_number(self, number: Scalar) -> Any:
        raise self.lacks("a numeral")

    def numeral(self, number: Rational) -> Any:
        return self.of_number(number)

    def cast(self, value: Any, source: Carrier) -> Any:
        """The canonical coercion into this carrier."""
        return self.of_number(source.number(value))

    def underlying(self) -> Carrier:
        """Of a subtype, the type that it lies in."""
        return self

    # Arithmetic

    def add(self, first: Any, second: Any) -> Any:
        raise self.lacks("+")

    def negate(self, value: Any) -> Any:
        raise self.lacks("negation")

    def subtract(self, first: Any, second: Any) -> Any:
        return self.add(first, self.negate(second))

    def multiply(self, first: Any, second: Any) -> Any:
        raise self.lacks("*")

    def inverse(self, value: Any) -> Any:
        raise self.lacks("⁻¹")

    def divide(self, first: Any, second: Any) -> Any:
        return self.multiply(first, self.inverse(second))

    def remainder(self, first: Any, second: Any) -> Any:
        raise self.lacks("%")

    def power(self, base: Any, exponent: Any, exponents: Carrier) -> Any:
        """Natural and integer powers, by repeated squaring."""
        if not exponents.is_whole:
            raise self.lacks(f"a power in {exponents.name}")
        times = scalars.whole(exponents.number(exponent))
        result = _repeated(self.multiply, base, abs(times)) if times else self.numeral(1)
        return self.inverse(result) if times < 0 else result

    def scale(self, factor: Any, value: Any, factors: Carrier) -> Any:
        """`factor • value`. Any additive monoid has it for whole factors, and a ring for its own."""
        if factors.is_same(self):
            return self.multiply(factor, value)
        if not factors.is_whole:
            raise self.lacks(f"• by {factors.name}")
        times = scalars.whole(factors.number(factor))
        result = _repeated(self.add, value, abs(times)) if times else self.numeral(0)
        return self.negate(result) if times < 0 else result

    @property
    def is_whole(self) -> bool:
        """Whether it is ℕ, ℤ or a part of them."""
        return False

    def total(self, values: Iterable[Any]) -> Any:
        return reduce(self.add, values, self.numeral(0))

    def product(self, values: Iterable[Any]) -> Any:
        return reduce(self.multiply, values, self.numeral(1))

    # Order

    def at_most(self, first: Any, second: Any) -> Prop:
        raise self.lacks("≤")

    def below(self, first: Any, second: Any) -> Prop:
        return both(self.at_most(first, second), deny(self.at_most(second, first)))

    def maximum(self, first: Any, second: Any) -> Any:
        raise self.lacks("max")

    def minimum(self, first: Any, second: Any) -> Any:
        raise self.lacks("min")

    def absolute(self, value: Any) -> Any:
        return self.maximum(value, self.negate(value))

    def top(self) -> Any:
        raise self.lacks("⊤")

    def bottom(self) -> Any:
        raise self.lacks("⊥")

    # Geometry

    def norm(self, value: Any) -> Scalar:
        raise self.lacks("the norm")

    def distance(self, first: Any, second: Any) -> Scalar:
        return self.norm(self.subtract(first, second))

    def inner(self, first: Any, second: Any) -> Scalar:
        """The real inner product."""
        raise self.lacks("the inner product")


def _are_same(first: Any, second: Any) -> bool:
    if isinstance(first, Carrier) and isinstance(second, Carrier):
        return first.is_same(second)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return first.keys() == second.keys() and all(_are_same(first[name], second[name]) for name in first)
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_are_same, first, second))
    return bool(first == second)


def _carriers_in(value: Any) -> Iterator[Carrier]:
    if isinstance(value, Carrier):
        yield value
    elif isinstance(value, Mapping | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _carriers_in(part)


def _repeated(operation: Callable[[Any, Any], Any], value: Any, times: int) -> Any:
    if times == 1:
        return value
    current().spend()
    half = _repeated(operation, value, times // 2)
    return operation(operation(half, half), value) if times % 2 else operation(half, half)


def remembering(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Far cheaper to set up than `functools.cache`, which matters as one is made for each function value."""
    known: dict[Any, Any] = {}

    def remembered(argument: Any) -> Any:
        if argument not in known:
            known[argument] = function(argument)
        return known[argument]

    return remembered
