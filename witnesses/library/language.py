"""The connectives, quantifiers, operators and recursions of the language itself."""

from collections.abc import Callable
from typing import Any

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import FIXPOINT, RECURSION
from lemmalab.statements.core.rewriting import applied, as_lambda, fresh
from lemmalab.statements.core.sorts import NAT, TYPE
from lemmalab.statements.core.terms import App, Notion, Term
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.guards import candidates, narrowing
from lemmalab.witnesses.grounding.meanings import expands, expansion_of, form, meaning
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    both,
    certain,
    deny,
    either,
    iff,
    leaning,
    reasons,
)
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.recurrences import Recurrence, far_power
from lemmalab.witnesses.grounding.run import NeedsValue, NoMeaning, current
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.symbolic.nodes import Node
from lemmalab.witnesses.symbolic.translation import KINDS

SHORTCUTS: list[Callable[[App, Code], Code | None]] = []
"""Each may know a better way to the truth of some quantified claims. It is given the plain way too."""
_MAX_OPEN_BRANCHES = 14
"""Nested `if`s on unknowns. More is taken for a recursion that will not end until they have values."""

meaning(logic.TRUE)(lambda: True)
meaning(logic.FALSE)(lambda: False)
meaning(logic.NOT)(deny)
meaning(logic.IFF)(iff)
meaning(ar.COORDINATE)(lambda vector, index: vector(index))
meaning(ar.QUOTIENT)(scalars.quotient)
meaning(ar.AS)(lambda value, sort: sort.adopted(value))
expands(ar.NE)(lambda first, second: logic.NOT(App(ar.EQ, first, second)))
expands(ar.GE)(lambda first, second: App(ar.LE, second, first))
expands(ar.GT)(lambda first, second: App(ar.LT, second, first))
expands(logic.EXISTS_LEAST)(logic.EXISTS)


@form(logic.AND, logic.OR, logic.IMPLIES)
def _connective(term: App) -> Code:
    """The second part is left alone if the first settles it, as it may have no value there."""
    first, second = map(compiled, term.arguments)
    is_conjunction, is_implication = term.is_a(logic.AND), term.is_a(logic.IMPLIES)

    def truth(bindings: Bindings) -> Prop:
        left: Prop = deny(first(bindings)) if is_implication else first(bindings)
        if left is not is_conjunction and not isinstance(left, Node):
            return left
        return (both if is_conjunction else either)(left, second(bindings))

    return truth


@form(logic.IF)
def _if(term: App) -> Code:
    test, then, otherwise, sort = map(compiled, (*term.arguments, term.sort))

    def value(bindings: Bindings) -> Any:
        condition, run = test(bindings), current()
        if not isinstance(condition, Node) or run.is_closed(condition):
            return then(bindings) if certain(condition) else otherwise(bindings)
        if run.open_branches >= _MAX_OPEN_BRANCHES:
            raise NeedsValue(condition.free)
        run.open_branches += 1
        try:
            return sort(bindings).choose(condition, then(bindings), otherwise(bindings))
        finally:
            run.open_branches -= 1

    return value


@form(logic.FORALL, logic.EXISTS)
def _quantifier(term: App) -> Code:
    function, is_universal = as_lambda(term.arguments[0]), term.is_a(logic.FORALL)
    if function.variable.sort == TYPE:
        return _over_types
    predicate, sort = compiled(function), compiled(function.variable.sort)
    listed, names = candidates(function, is_universal=is_universal), tuple(term.free)
    narrowed = narrowing(function, is_universal=is_universal)
    bounded = candidates(function, is_universal=is_universal, insists=True)

    def truth(bindings: Bindings) -> Prop:
        # Sequences set the horizon as they get their values.
        for name in names:
            bindings[name]
        holds, carrier = predicate(bindings), sort(bindings)
        test = holds if is_universal else lambda value: deny(holds(value))
        values = listed(bindings, carrier)
        found = for_all(narrowed(bindings, carrier), test) if values is None else all_of(map(test, values))
        if values is None and function.variable.sort == NAT and current().whole_unknowns and reasons(found):
            # Samples leave out most of a range such as k ≤ n, so the search had better count through n.
            bounded(bindings, carrier)
        return found if is_universal else deny(found)

    if (idiom := expansion_of(term)) is not None:
        return _first_decided(compiled(idiom), truth)
    return next(filter(None, (shortcut(term, truth) for shortcut in SHORTCUTS)), truth)


def _first_decided(preferred: Code, other: Code) -> Code:
    """For a quantifier that spells out a notion, such as ∃ N, ∀ n ≥ N, …."""

    def truth(bindings: Bindings) -> Prop:
        found: Prop = preferred(bindings)
        is_stuck = isinstance(found, Node) and current().is_closed(found) and leaning(found) is None
        return other(bindings) if is_stuck else found

    return truth


def _over_types(_: Bindings) -> Prop:
    raise NoMeaning("a quantifier over types has no meaning inside a proposition")


@expands(logic.EXISTS_UNIQUE)
def _exists_unique(predicate: Term) -> Term:
    one = fresh(as_lambda(predicate).variable, set(predicate.free))
    other = fresh(one, {one.name, *predicate.free})
    same = logic.forall(
        one, applied(predicate, one), other, applied(predicate, other), App(ar.EQ, one, other)
    )
    return logic.And(logic.EXISTS(predicate), same)


_METHODS: dict[Notion, str] = {
    **{n: n.name for n in (ar.ADD, ar.SUBTRACT, ar.DIVIDE, ar.REMAINDER, ar.NEGATE, ar.INVERSE)},
    ar.MULTIPLY: "multiply",
    ar.MIN: "minimum",
    ar.MAX: "maximum",
    ar.ABS: "absolute",
    ar.LE: "at_most",
    ar.LT: "below",
    ar.EQ: "equal",
}


@form(*_METHODS)
def _operator(term: App) -> Code:
    method, sort = _METHODS[term.head], compiled(term.arguments[0].sort)
    first, second = compiled(term.arguments[0]), compiled(term.arguments[-1])
    if len(term.arguments) == 1:
        return lambda bindings: getattr(sort(bindings), method)(first(bindings))
    if term.arguments[0].sort not in KINDS:
        return lambda bindings: getattr(sort(bindings), method)(first(bindings), second(bindings))
    operations: list[Callable[[Any, Any], Any]] = []

    def value(bindings: Bindings) -> Any:
        # Most of any statement is arithmetic on numbers, which is worth looking up only once.
        if not operations:
            operations.append(getattr(sort(bindings), method))
        return operations[0](first(bindings), second(bindings))

    return value


@meaning(ar.POWER)
def _power(base: Any, exponent: Any, *, A: Carrier, B: Carrier) -> Any:
    try:
        return A.power(base, exponent, B)
    except NeedsValue:
        if not (current().is_far and B is NATURALS and isinstance(exponent, Node)):
            raise
        return far_power(A, lambda times: A.power(base, times, B), exponent)


@meaning(ar.SCALE)
def _scale(factor: Any, value: Any, *, A: Carrier, B: Carrier) -> Any:
    return B.scale(factor, value, A)


@meaning(ar.CAST)
def _cast(value: Any, target: Carrier, *, A: Carrier) -> Any:
    source = A.underlying()
    return value if source.is_same(target) else target.cast(value, source)


@meaning(ar.CALL)
def _call(function: Any, argument: Any, _: Carrier, *, A: Carrier) -> Any:
    return A.call(function, argument)


@meaning(RECURSION)
def _recursion(zero: Any, step: Callable[[Any], Any], count: Any, *, A: Carrier) -> Any:
    if isinstance(count, Node):
        return _as_recurrence(zero, step, A)(count)
    value = zero
    for index in range(scalars.whole(count)):
        value = step(index)(value)
    return value


def _as_recurrence(zero: Any, step: Callable[[Any], Any], carrier: Carrier) -> Callable[[Any], Any]:
    def term(index: Any) -> Any:
        if not isinstance(index, Node):
            return _recursion(zero, step, index, A=carrier)
        if (assumed := recurrence.assumed(index)) is not None:
            return assumed
        return step(before := scalars.subtract(index, 1))(recurrence.term(before))

    recurrence = Recurrence(remembering(term), carrier)
    found: Callable[[Any], Any] = current().memory.setdefault((RECURSION, zero, step), recurrence.term)
    return found


@meaning(FIXPOINT)
def _fixpoint(step: Callable[[Any], Any], *, A: Carrier) -> Any:
    def itself(argument: Any) -> Any:
        return unrolled(argument)

    unrolled = step(itself)
    if not (isinstance(A, Functions) and A.source is NATURALS and not isinstance(A.target, Functions)):
        return unrolled
    by_equations = unrolled

    def term(index: Any) -> Any:
        is_taken = isinstance(index, Node) and recurrence.takes(index)
        assumed = recurrence.assumed(index) if is_taken else None
        return recurrence.kept(by_equations(index)) if assumed is None else assumed

    unrolled = remembering(term)
    recurrence = Recurrence(unrolled, A.target)
    return unrolled
