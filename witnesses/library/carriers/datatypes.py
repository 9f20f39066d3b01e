"""Inductive types and predicates, dependent functions, types as values, and choice."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from lemmalab.statements.core import datatypes
from lemmalab.statements.core.datatypes import ITSELF, Accessor, Constructor, Inductive
from lemmalab.statements.core.definitions import LEAST_FIXPOINT
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import TYPE, App
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier, remembering
from lemmalab.witnesses.grounding.compiler import (
    ACCESSORS,
    CONSTRUCTORS,
    INDUCTIVES,
    Bindings,
    Code,
    compiled,
    evaluated,
)
from lemmalab.witnesses.grounding.guards import candidates
from lemmalab.witnesses.grounding.meanings import form, meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, certain, unknown
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

_LONGEST_DERIVATION = 64
"""Of an inductive predicate on an infinite type. What needs more steps stays unknown."""


class Tree(NamedTuple):
    """A value of an inductive type."""

    place: int
    """Of its constructor."""
    fields: tuple[Any, ...]


class Trees(Carrier):
    def __init__(self, inductive: Inductive, parameters: Mapping[str, Any]) -> None:
        self.variants, self.parameters, self.name = inductive.variants, parameters, inductive.name

    def parts(self, place: int) -> list[Carrier]:
        bindings = {**self.parameters, ITSELF.name: self}
        return [evaluated(field.sort, bindings) for field in self.variants[place].fields]

    def made(self, place: int, values: Iterable[Any]) -> Tree:
        return Tree(place, tuple(values))

    def elements(self) -> Sequence[Tree] | None:
        if any(variant.is_recursive for variant in self.variants):
            return None
        found: list[Tree] = []
        for place in range(len(self.variants)):
            if (tuples := _tuples(self.parts(place))) is None:
                return None
            found += [Tree(place, fields) for fields in tuples]
        return found

    def admits(self, value: Tree) -> Prop:
        return all_of(part.admits(x) for part, x in zip(self.parts(value.place), value.fields, strict=True))

    def key(self, value: Tree) -> Hashable:
        return value.place, *(p.key(x) for p, x in zip(self.parts(value.place), value.fields, strict=True))

    def equal(self, first: Tree, second: Tree) -> Prop:
        if first.place != second.place:
            return False
        triples = zip(self.parts(first.place), first.fields, second.fields, strict=True)
        return all_of(part.equal(a, b) for part, a, b in triples)


class DependentFunctions(Carrier):
    def __init__(self, source: Carrier, family: Callable[[Any], Carrier]) -> None:
        self.source, self.family, self.name = source, family, f"dependent functions on {source.name}"

    @cached_property
    def points(self) -> Sequence[Any]:
        if (points := self.source.elements()) is None:
            raise self.lacks("listing the values of a function")
        return points

    def tabulated(self, values: Iterable[Any]) -> Function:
        table = dict(zip(map(self.source.key, self.points), values, strict=True))
        return lambda x: table[self.source.key(x)]

    def elements(self) -> Sequence[Function] | None:
        tuples = None if self.source.elements() is None else _tuples([*map(self.family, self.points)])
        return None if tuples is None else [*map(self.tabulated, tuples)]

    def generic(self) -> tuple[Function, list[Node]]:
        entries = [self.family(x).generic() for x in self.points]
        return self.tabulated(entry for entry, _ in entries), [x for _, some in entries for x in some]

    def admits(self, value: Function) -> Prop:
        return all_of(self.family(x).admits(value(x)) for x in self.points)

    def key(self, value: Function) -> Hashable:
        return tuple(self.family(x).key(value(x)) for x in self.points)

    def equal(self, first: Function, second: Function) -> Prop:
        return for_all(self.source, lambda x: self.family(x).equal(first(x), second(x)))

    def choose(self, condition: Prop, then: Function, otherwise: Function) -> Function:
        return remembering(lambda x: self.family(x).choose(condition, then(x), otherwise(x)))


class Types(Carrier):
    """For a type that is a field or a function's value. A type variable has its models instead."""

    name = "Type"


def _tuples(parts: Sequence[Carrier]) -> list[tuple[Any, ...]] | None:
    options = [values for part in parts if (values := part.elements()) is not None]
    if len(options) < len(parts) or (count := math.prod(map(len, options))) > MAX_ELEMENTS:
        return None
    current().spend(count)
    return list(product(*options))


TYPES = Types()
meaning(TYPE)(lambda: TYPES)
meaning(datatypes.PI)(lambda family, *, A: DependentFunctions(A, family))
meaning(datatypes.DEPENDENT_CALL)(lambda function, argument, _: function(argument))
meaning(datatypes.DEPENDENT_FUNCTION)(lambda function, _: function)
meaning(datatypes.ERASED)(lambda value: value)
meaning(datatypes.ANY)(Carrier)
meaning(datatypes.CONSTRUCTOR_INDEX)(lambda tree: tree.place)


@form(INDUCTIVES)
def _inductive(term: App) -> Code:
    inductive = term.head
    assert isinstance(inductive, Inductive)
    parameters = {name: compiled(value) for name, value in inductive.inferred(term.arguments).items()}
    return lambda bindings: Trees(inductive, {name: value(bindings) for name, value in parameters.items()})


@form(CONSTRUCTORS)
def _constructor(term: App) -> Code:
    assert isinstance(term.head, Constructor)
    place, (*fields, sort) = term.head.place, map(compiled, term.arguments)
    return lambda bindings: sort(bindings).made(place, [field(bindings) for field in fields])


@form(ACCESSORS)
def _accessor(term: App) -> Code:
    accessor, (tree, *_), trees = term.head, map(compiled, term.arguments), compiled(term.arguments[0].sort)
    assert isinstance(accessor, Accessor)

    def value(bindings: Bindings) -> Any:
        found = tree(bindings)
        if trees(bindings).variants[found.place].name != accessor.constructor:
            raise NoMethod(f"the value was not made by {accessor.constructor}")
        return found.fields[accessor.place]

    return value


@form(datatypes.CHOSEN)
def _chosen(term: App) -> Code:
    """Only where one value has the property, as any other choice could differ from Lean's."""
    predicate = as_lambda(term.arguments[0])
    holds, sort, listed = compiled(predicate), compiled(term.sort), candidates(predicate, is_universal=False)

    def value(bindings: Bindings) -> Any:
        carrier, test = sort(bindings), holds(bindings)
        values = listed(bindings, carrier)
        fitting = [x for x in (carrier.listed() if values is None else values) if certain(test(x))]
        if not fitting or not all(certain(carrier.equal(fitting[0], other)) for other in fitting[1:]):
            raise NoMethod("Lean does not say which value it chooses")
        return fitting[0]

    return value


@meaning(LEAST_FIXPOINT)
def _least_fixpoint(step: Callable[[Any], Any], *, A: Carrier) -> Any:
    """On finitely many points, a derivation needs no more steps than there are points."""
    sources = []
    while isinstance(A, Functions):
        sources.append(A.source)
        A = A.target
    lists = [source.elements() for source in sources]
    is_finite = None not in lists
    steps = math.prod(len(points or ()) for points in lists) if is_finite else _LONGEST_DERIVATION
    current().spend(steps)
    predicate: Any = False if is_finite else unknown("an inductive predicate needs too many steps")
    for _ in sources:
        predicate = _constantly(predicate)
    for _ in range(steps):
        predicate = step(predicate) if is_finite else _at_numbers(step(predicate))
    return predicate


def _constantly(value: Any) -> Function:
    return lambda _: value


def _at_numbers(predicate: Any) -> Any:
    """Unrolled at an unknown, it would give a formula that grows with every step."""

    def guarded(argument: Any) -> Any:
        if isinstance(argument, Node) and not current().is_closed(argument):
            raise NeedsValue(argument.free)
        return _at_numbers(predicate(argument))

    return guarded if callable(predicate) else predicate
