"""Find the finitely many values that a condition leaves to a bound variable.

It may be bounded, as in k < n or a² + b² = n, lie in a set, or be the image of one, as in {f x | x ∈ s}.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda, rewrite
from lemmalab.statements.core.sorts import INT, NAT, REAL, TYPE, Finset, Pair
from lemmalab.statements.core.terms import App, Lambda, Notion, Term, Var, bare, operands_of
from lemmalab.statements.mathlib import linear
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.isolating import whole_root
from lemmalab.witnesses.grounding.reaches import Reach, reach_of
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Node

Lister: TypeAlias = Callable[[Any, Carrier], Sequence[Any] | None]
"""From the value of a relation's other argument, and the variable's carrier: at least every value that fits.
"""

LISTERS: dict[tuple[Notion, int], Lister] = {(ar.EQ, place): lambda other, _: [other] for place in (0, 1)}
"""By a relation of two arguments, and the place of the variable in it."""
PROPERTY_LISTERS: dict[Notion, Callable[[Carrier], Sequence[Any] | None]] = {}
"""By a property of the variable alone: at least every value of the carrier that has it."""


OPERAND_LISTERS: dict[Notion, Lister] = {}
"""By an operation, for an equation with the variable as one of its operands, such as x * y = 36."""
SORT_NARROWERS: list[Callable[[Carrier], Carrier | None]] = []
"""Each may give a carrier a `generic` value that serves a quantifier of the statement itself."""
NARROWERS: dict[Notion, Callable[[Any, int], Carrier]] = {}
"""By a notion of size: the same carrier, but with a `generic` value that covers those of that size."""
Listing: TypeAlias = Callable[[Bindings, Carrier], Sequence[Any] | None]
_Condition: TypeAlias = tuple[Term, frozenset[str]]
"""With the names in it that have no value yet."""
_NEAR = 8
"""Samples that start at 0 soon pass a smaller bound."""
_FAILURES = NeedsValue, NoMethod, Undecided


class _Guard(NamedTuple):
    relation: Notion
    place: int
    other: Code
    reach: Reach | None = None


def candidates(
    function: Lambda, *, is_universal: bool, hidden: frozenset[str] = frozenset(), insists: bool = False
) -> Listing:
    """Values outside these break a premise of a ∀, or a conjunct of an ∃. They may repeat.

    If it `insists`, it asks for the values of the whole unknowns that keep it from listing them.
    """
    variable = function.variable
    found = (_premises if is_universal else _conjuncts)(function.body, hidden - {variable.name})
    conditions = [(claim, inner) for claim, inner in found if variable.name in claim.free.keys() - inner]
    guards = [guard for claim, inner in conditions for guard in _guards(claim, variable, inner)]

    @cache
    def composites() -> list[Listing]:
        parts = (_composite(claim, variable, inner) for claim, inner in conditions)
        return [*filter(None, parts), *_by_components(variable, conditions)]

    def listed(bindings: Bindings, carrier: Carrier) -> Sequence[Any] | None:
        needed: set[str] = set()
        values = _listed(guards, bindings, carrier, needed) if guards else None
        for composite in composites() if values is None and carrier.size == math.inf else ():
            with suppress(*_FAILURES):
                if (values := composite(bindings, carrier)) is not None:
                    break
        needed &= current().whole_unknowns
        if values is None and needed and (insists or variable.sort.is_a(Finset)) and carrier.size == math.inf:
            raise NeedsValue(frozenset(needed))
        return values

    return listed


def narrowing(function: Lambda, *, is_universal: bool) -> Callable[[Bindings, Carrier], Carrier]:
    """The carrier to quantify over, where a condition fixes a size or gives a lower bound."""
    variable = function.variable
    conditions = list((_premises if is_universal else _conjuncts)(function.body, frozenset()))
    for claim, inner in conditions:
        measure, size = map(bare, claim.children) if claim.is_a(ar.EQ) else (claim, claim)
        is_size = isinstance(measure, App) and measure.head in NARROWERS and variable.name not in size.free
        if is_size and bare(measure.children[0]) == variable and inner.isdisjoint(claim.free):
            of_size, count = NARROWERS[measure.args[0]], compiled(size)
            return lambda bindings, carrier: of_size(carrier, scalars.whole(count(bindings)))
    guards = (
        g
        for claim, inner in conditions
        if variable.name not in inner
        for g in _guards(claim, variable, inner)
    )
    lows = [g.other for g in guards if variable.sort == NAT and g.relation in (ar.LE, ar.LT) and g.place]

    def narrowed(bindings: Bindings, carrier: Carrier) -> Carrier:
        for low in lows:
            with suppress(*_FAILURES):
                if isinstance(first := low(bindings), int) and first > _NEAR:
                    carrier = copy(carrier)
                    carrier.first_index = max(first, carrier.first_index or 0)
        return next(filter(None, (narrower(carrier) for narrower in SORT_NARROWERS)), carrier)

    return narrowed


def _premises(claim: Term, inner: frozenset[str]) -> Iterator[_Condition]:
    claim = bare(claim)
    if claim.is_a(logic.IMPLIES):
        yield from _conjuncts(claim.children[0], inner)
        yield from _premises(claim.children[1], inner)
    elif claim.is_a(logic.IFF):
        yield App(logic.OR, *claim.children), inner
    elif claim.is_a(logic.NOT):
        yield from _conjuncts(claim.children[0], inner)
    elif claim.is_a(logic.OR):
        for side in claim.children:
            yield from _premises(side, inner)
    elif claim.is_a(logic.FORALL):
        function = as_lambda(claim.children[0])
        yield from _premises(function.body, inner | {function.variable.name})


def _conjuncts(claim: Term, inner: frozenset[str]) -> Iterator[_Condition]:
    claim = bare(claim)
    if claim.is_a(logic.AND):
        for part in claim.children:
            yield from _conjuncts(part, inner)
        return
    yield claim, inner
    if claim.is_a(logic.EXISTS):
        function = as_lambda(claim.children[0])
        found = _conjuncts(function.body, inner | {function.variable.name})
        yield from (condition for condition in found if not condition[0].is_a(logic.EXISTS))


def _guards(condition: Term, variable: Var, inner: frozenset[str]) -> Iterator[_Guard]:
    if isinstance(condition, App) and condition.head in PROPERTY_LISTERS:
        if bare(condition.arguments[0]) == variable:
            yield _Guard(condition.head, 0, lambda _: None)
    elif isinstance(condition, App) and len(condition.arguments) == 2:
        for place, (side, other) in enumerate([condition.arguments, condition.arguments[::-1]]):
            is_bounded = condition.is_a(ar.EQ) or (condition.is_a(ar.LE, ar.LT) and place == 0)
            if variable.name in other.free or not inner.isdisjoint(other.free):
                continue
            if bare(side) == variable:
                yield _Guard(condition.head, place, compiled(other))
            elif condition.is_a(ar.EQ) and (head := _operation_on(side, variable)):
                yield _Guard(head, 0, compiled(other))
            elif condition.is_a(ar.EQ) and inner.isdisjoint(side.free):
                root = whole_root(variable, side, other)
                yield from [] if root is None else [_Guard(ar.EQ, 0, root)]
            if (
                bare(side) != variable
                and is_bounded
                and side.sort in (NAT, INT, REAL)
                and (reach := reach_of(side, variable))
            ):
                yield _Guard(ar.LE, 0, compiled(other), reach)


def _operation_on(term: Term, variable: Var) -> Notion | None:
    term = bare(term)
    if not isinstance(term, App) or term.head not in OPERAND_LISTERS:
        return None
    return term.head if variable in map(bare, operands_of(term, term.head)) else None


def _listed(
    guards: Sequence[_Guard], bindings: Bindings, carrier: Carrier, needed: set[str]
) -> Sequence[Any] | None:
    options: list[Sequence[Any] | None] = []
    lows, highs = [] if carrier.first_index is None else [carrier.first_index], list[int]()
    for relation, place, other, reach in guards:
        try:
            if carrier.is_whole and relation in (ar.LE, ar.LT):
                if isinstance(bound := other(bindings), Node):
                    needed |= set() if place else bound.free
                else:
                    limit = scalars.whole(bound) if reach is None else reach(max(0, math.ceil(bound)))
                    (lows if place else highs).append(limit)
                    lows += [] if reach is None else [-limit]
            elif relation in OPERAND_LISTERS:
                options.append(OPERAND_LISTERS[relation](other(bindings), carrier))
            elif relation in PROPERTY_LISTERS:
                options.append(PROPERTY_LISTERS[relation](carrier))
            elif (relation, place) in LISTERS and reach is None:
                options.append(LISTERS[relation, place](other(bindings), carrier))
        except NeedsValue as need:
            needed |= need.names
        except (NoMethod, Undecided):
            continue
    if lows and highs and min(highs) - max(lows) < MAX_ELEMENTS and carrier.underlying() is carrier:
        options.append(range(max(lows), min(highs) + 1))
    return min((found for found in options if found is not None), key=len, default=None)


def _composite(claim: Term, variable: Var, inner: frozenset[str]) -> Listing | None:
    """Those of each side of an ∨, or those for each value of the variable of an ∃."""
    if claim.is_a(logic.OR):
        sides = [
            candidates(Lambda(variable, side), is_universal=False, hidden=inner) for side in claim.children
        ]
        return lambda bindings, carrier: _joined(side(bindings, carrier) for side in sides)
    if not claim.is_a(logic.EXISTS):
        return None
    function, unknown = as_lambda(claim.children[0]), inner | {variable.name}
    name, sort = function.variable.name, function.variable.sort
    if name in unknown or sort == TYPE or not unknown.isdisjoint(sort.free):
        return None
    witnesses = candidates(function, is_universal=False, hidden=unknown)
    for_each = candidates(Lambda(variable, function.body), is_universal=False, hidden=inner)

    def listed(bindings: Bindings, carrier: Carrier) -> Sequence[Any] | None:
        source = compiled(sort)(bindings)
        values = witnesses(bindings, source)
        values = source.elements() if values is None else values
        if values is None:
            return None
        return _joined(for_each(bindings.with_value(name, value), carrier) for value in values)

    return listed


def _joined(parts: Iterable[Sequence[Any] | None]) -> list[Any] | None:
    values: list[Any] = []
    for part in parts:
        if part is None or len(values) + len(part) > MAX_ELEMENTS:
            return None
        current().spend(1 + len(part) // 4)
        values += part
    return values


def _by_components(variable: Var, conditions: Sequence[_Condition]) -> Iterator[Listing]:
    """A pair is ∃ a b with p = (a, b), where the conditions speak of a and b."""
    claims = [claim for claim, inner in conditions if inner.isdisjoint(claim.free)]
    is_split = any(f"{variable.name}.0" in claim.free for claim, _ in conditions)
    if variable.sort.is_a(Pair) and claims and not is_split:
        a, b = (Var(f"{variable.name}.{place}", sort) for place, sort in enumerate(variable.sort.children))
        parts = {linear.first(variable): a, linear.second(variable): b}
        split = [rewrite(claim, parts.get) for claim in claims if not _rebinds(claim, variable)]
        whole = logic.exists(a, b, logic.And(App(ar.EQ, variable, linear.pair(a, b)), *split))
        yield from filter(None, [_composite(whole, variable, frozenset())])


def _rebinds(claim: Term, variable: Var) -> bool:
    return any(isinstance(part, Lambda) and part.variable.name == variable.name for part in claim.subterms())
