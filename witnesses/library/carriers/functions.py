"""Functions, with their pointwise operations, and the Euclidean vectors that are made of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, TypeAlias

from lemmalab.statements.core import sorts
from lemmalab.statements.core.terms import ARROW
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, NoMeaning, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import NATURALS, REALS, Blocks, Indices, finite, multiplicity
from lemmalab.witnesses.symbolic.nodes import Kind, Node

Function: TypeAlias = Callable[[Any], Any]


def _pointwise(operation: str) -> Callable[..., Function]:
    def method(self: Functions, *functions: Function) -> Function:
        at_a_point = getattr(self.target, operation)
        return remembering(lambda x: at_a_point(*[function(x) for function in functions]))

    return method


class Functions(Carrier):
    """On a finite `source`, the norm is the largest of the values' norms."""

    add, subtract, negate = _pointwise("add"), _pointwise("subtract"), _pointwise("negate")
    multiply, divide, inverse = _pointwise("multiply"), _pointwise("divide"), _pointwise("inverse")
    maximum, minimum, absolute = _pointwise("maximum"), _pointwise("minimum"), _pointwise("absolute")
    top, bottom = _pointwise("top"), _pointwise("bottom")

    def __init__(self, source: Carrier, target: Carrier) -> None:
        self.source, self.target, self.name = source, target, f"({source.name}) → {target.name}"

    @property
    def size(self) -> int | float | None:  # type: ignore[override]
        places, values = self.source.size, self.target.size
        if places is None or values is None:
            return None
        if math.inf in (places, values):
            return 1 if places == 0 or values == 1 else 0 if values == 0 else math.inf
        count: int = scalars.whole(scalars.power(int(values), int(places)))
        return count

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {self.source.key(x): place for place, x in enumerate(self.source.listed())}

    def tabulated(self, values: Iterable[Any]) -> Function:
        """From its values, in the order of the source's elements."""
        table = tuple(values)
        if isinstance(self.source, Indices):
            return table.__getitem__
        if isinstance(self.source, Blocks):
            return lambda block: table[block.place]
        places, key = self._places, self.source.key
        return lambda x: table[places[key(x)]]

    def values(self, function: Function) -> list[Any]:
        points = self.source.elements()
        if points is None:
            raise self.lacks("listing the values of a function")
        current().spend(len(points))
        return [function(x) for x in points]

    def elements(self) -> Sequence[Function] | None:
        points, values = self.source.elements(), self.target.elements()
        if points is not None and not points:
            return [self.tabulated(())]
        if (
            points is None
            or values is None
            or len(points) * math.log(len(values) or 1) > math.log(MAX_ELEMENTS)
        ):
            return None
        current().spend(len(values) ** len(points))
        return [self.tabulated(table) for table in product(values, repeat=len(points))]

    def kinds(self) -> Sequence[Kind]:
        return [kind for _ in self.values(lambda x: x) for kind in self.target.kinds()]

    def coordinates(self, value: Function) -> Sequence[Scalar]:
        return [scalar for entry in self.values(value) for scalar in self.target.coordinates(entry)]

    def assembled(self, coordinates: Iterator[Scalar]) -> Function:
        return self.tabulated(self.values(lambda _: self.target.assembled(coordinates)))

    def generic(self) -> tuple[Function, list[Node]]:
        entries = self.values(lambda _: self.target.generic())
        return self.tabulated(entry for entry, _ in entries), [x for _, some in entries for x in some]

    def admits(self, value: Function) -> Prop:
        """On an infinite source, whatever made the function has seen to it."""
        return self.source.elements() is None or all_of(map(self.target.admits, self.values(value)))

    def key(self, value: Function) -> Hashable:
        return tuple(map(self.target.key, self.values(value)))

    def equal(self, first: Function, second: Function) -> Prop:
        return first is second or for_all(self.source, lambda x: self.target.equal(first(x), second(x)))

    def at_most(self, first: Function, second: Function) -> Prop:
        return first is second or for_all(self.source, lambda x: self.target.at_most(first(x), second(x)))

    def choose(self, condition: Prop, then: Function, otherwise: Function) -> Function:
        return remembering(lambda x: self.target.choose(condition, then(x), otherwise(x)))

    def adopted(self, value: Function) -> Function:
        return remembering(lambda x: self.target.adopted(value(x)))

    def of_number(self, number: Scalar) -> Function:
        value = self.target.of_number(number)
        return lambda _: value

    def cast(self, value: Any, source: Carrier) -> Function:
        """Of a number, or of a bundled function."""
        try:
            return self.of_number(source.number(value))
        except NoMeaning:
            return remembering(lambda x: source.call(value, x))

    def power(self, base: Function, exponent: Any, exponents: Carrier) -> Function:
        if isinstance(exponents, Functions):
            raise self.lacks("a power by a function")
        return remembering(lambda x: self.target.power(base(x), exponent, exponents))

    def scale(self, factor: Any, value: Function, factors: Carrier) -> Function:
        if type(factors) is Functions and type(self) is Functions:
            if not factors.source.is_same(self.source) or isinstance(self.target, Functions):
                raise self.lacks(f"• by {factors.name}")
            return remembering(lambda x: self.target.scale(factor(x), value(x), factors.target))
        if isinstance(factors, Functions):
            raise self.lacks(f"• by {factors.name}")
        return remembering(lambda x: self.target.scale(factor, value(x), factors))

    def norm(self, value: Function) -> Scalar:
        return scalars.largest(map(self.target.norm, self.values(value)))

    def distance(self, first: Function, second: Function) -> Scalar:
        return scalars.largest(map(self.target.distance, self.values(first), self.values(second)))

    def summed(self, term: Callable[[Any], Any], carrier: Carrier) -> Any:
        """Over the source, each index counted as often as it stands for."""
        return carrier.total(self.values(lambda x: times(multiplicity(x), term(x), carrier)))


class Prefixed:
    """A sequence: its `first` terms, and from there on a formula in the index."""

    def __init__(self, carrier: Functions, first: Sequence[Any], then: Function) -> None:
        self.first, self.then, self.target = first, remembering(then), carrier.target
        self.start = carrier.source.first_index or 0
        run = current()
        run.horizon = max(run.horizon, self.start + len(first) if first else 0)

    def __call__(self, index: Scalar) -> Any:
        if not isinstance(index, Node):
            place = scalars.whole(index) - self.start
            return self.first[place] if place < len(self.first) else self.then(index)
        if not index.free.isdisjoint(current().whole_unknowns):
            raise NeedsValue(index.free)
        value = self.then(index)
        for place, term in enumerate(self.first, self.start):
            is_here = scalars.equal(index, place)
            value = value if is_here is False else self.target.choose(is_here, term, value)
        return value


class Patched:
    """A function with single values of its own. The first that fits counts."""

    def __init__(self, carrier: Functions, values: Sequence[tuple[Any, Any]], otherwise: Function) -> None:
        self.carrier, self.values, self.otherwise = carrier, values, otherwise

    def __call__(self, argument: Any) -> Any:
        result = self.otherwise(argument)
        for place, value in reversed(self.values):
            is_here = self.carrier.source.equal(argument, place)
            result = result if is_here is False else self.carrier.target.choose(is_here, value, result)
        return result


def times(count: Scalar, value: Any, carrier: Carrier) -> Any:
    return value if count == 1 else carrier.scale(count, value, NATURALS)


class Euclidean(Functions):
    """`EuclideanSpace`."""

    def __init__(self, source: Carrier, target: Carrier) -> None:
        super().__init__(source, target)
        self.name = f"EuclideanSpace {target.name} ({source.name})"

    def inner(self, first: Function, second: Function) -> Scalar:
        total: Scalar = self.summed(lambda i: self.target.inner(first(i), second(i)), REALS)
        return total

    def norm(self, value: Function) -> Scalar:
        if self.source.size == 1:
            return self.target.norm(self.values(value)[0])
        return scalars.root(self.inner(value, value))

    def distance(self, first: Function, second: Function) -> Scalar:
        return self.norm(self.subtract(first, second))


functions, euclidean = lru_cache(maxsize=512)(Functions), lru_cache(maxsize=256)(Euclidean)
meaning(ARROW)(lambda source, target: functions(source, target))
meaning(sorts.Vector)(lambda size: euclidean(finite(size), REALS))
meaning(sorts.Euclidean)(lambda entries, indices: euclidean(indices, entries))
