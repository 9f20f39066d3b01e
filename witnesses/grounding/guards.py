"""Find the finitely many values that a condition leaves to a bound variable, as in ∀ k < n or {x | x ∈ s ∧
…}.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, Lambda, Notion, Term, Var, bare
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.run import NeedsValue
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Node

Lister: TypeAlias = Callable[[Any, Carrier], Sequence[Any] | None]
"""From the value of a relation's other argument, and the variable's carrier: at least every value that fits.
"""

LISTERS: dict[tuple[Notion, int], Lister] = {(ar.EQ, place): lambda other, _: [other] for place in (0, 1)}
"""By a relation of two arguments, and the place of the variable in it."""
PROPERTY_LISTERS: dict[Notion, Callable[[Carrier], Sequence[Any] | None]] = {}
"""By a property of the variable alone: at least every value of the carrier that has it."""


class _Guard(NamedTuple):
    relation: Notion
    place: int
    other: Code
    is_absolute: bool


def candidates(
    function: Lambda, *, is_universal: bool
) -> Callable[[Bindings, Carrier], Sequence[Any] | None]:
    """Values outside these break a premise of a ∀, or a conjunct of an ∃. They may repeat."""
    conditions = _premises(function.body, set()) if is_universal else _conjuncts(function.body, set())
    guards = [guard for condition in conditions for guard in _guards(condition, function.variable)]

    def listed(bindings: Bindings, carrier: Carrier) -> Sequence[Any] | None:
        return _listed(guards, bindings, carrier) if guards else None

    return listed


def _premises(claim: Term, inner: set[str]) -> Iterator[Term]:
    claim = bare(claim)
    if claim.is_a(logic.IMPLIES):
        yield from _conjuncts(claim.children[0], inner)
        yield from _premises(claim.children[1], inner)
    elif claim.is_a(logic.FORALL):
        function = as_lambda(claim.children[0])
        yield from _premises(function.body, inner | {function.variable.name})


def _conjuncts(claim: Term, inner: set[str]) -> Iterator[Term]:
    claim = bare(claim)
    if claim.is_a(logic.AND):
        for part in claim.children:
            yield from _conjuncts(part, inner)
    elif claim.is_a(logic.EXISTS):
        function = as_lambda(claim.children[0])
        yield from _conjuncts(function.body, inner | {function.variable.name})
    elif inner.isdisjoint(claim.free):
        yield claim


def _guards(condition: Term, variable: Var) -> Iterator[_Guard]:
    if isinstance(condition, App) and condition.head in PROPERTY_LISTERS:
        if bare(condition.arguments[0]) == variable:
            yield _Guard(condition.head, 0, lambda _: None, False)
    elif isinstance(condition, App) and len(condition.arguments) == 2:
        for place, (side, other) in enumerate([condition.arguments, condition.arguments[::-1]]):
            side, is_order = bare(side), condition.is_a(ar.LE, ar.LT)
            is_absolute = is_order and place == 0 and side.is_a(ar.ABS)
            side = bare(side.children[0]) if is_absolute else side
            if side == variable and variable.name not in other.free:
                yield _Guard(condition.head, place, compiled(other), is_absolute)


def _listed(guards: Sequence[_Guard], bindings: Bindings, carrier: Carrier) -> Sequence[Any] | None:
    options: list[Sequence[Any]] = []
    lows, highs = [] if carrier.first_index is None else [carrier.first_index], list[int]()
    for relation, place, other, is_absolute in guards:
        try:
            if carrier.is_whole and relation in (ar.LE, ar.LT):
                bound = other(bindings)
                if not isinstance(bound, Node):
                    (lows if place else highs).append(scalars.whole(bound))
                    lows += [-scalars.whole(bound)] * is_absolute
            elif relation in PROPERTY_LISTERS:
                found = PROPERTY_LISTERS[relation](carrier)
                options += [] if found is None else [found]
            elif (relation, place) in LISTERS and not is_absolute:
                found = LISTERS[relation, place](other(bindings), carrier)
                options += [] if found is None else [found]
        except (NeedsValue, NoMethod, Undecided):
            continue
    if lows and highs and min(highs) - max(lows) < MAX_ELEMENTS and carrier.underlying() is carrier:
        options.append(range(max(lows), min(highs) + 1))
    return min(options, key=len, default=None)
