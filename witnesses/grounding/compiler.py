"""Turn a term into a Python closure, once, since a search evaluates it thousands of times."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

from lemmalab.statements.core.datatypes import Accessor, Constructor, Inductive
from lemmalab.statements.core.definitions import Definition, Projection, Structure
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import PROP, TYPE, MatrixOf, is_number, is_point, is_tuple
from lemmalab.statements.core.terms import App, Apply, Lambda, Notion, Num, Term, Var, bare
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.meanings import Meaning, expansion_of, has_expansion, meaning_of
from lemmalab.witnesses.grounding.propositions import reasons, unknown
from lemmalab.witnesses.grounding.run import NeedsValue, NoMeaning, current
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import constant
from lemmalab.witnesses.symbolic.translation import KINDS, node_operation

DEFERRED = "it needs the values of the unknowns"
STRUCTURES = Notion("structure", [], PROP)
INDUCTIVES, CONSTRUCTORS, ACCESSORS = (Notion(n, [], PROP) for n in ("inductive", "constructor", "accessor"))
_STAND_INS = {Structure: STRUCTURES, Inductive: INDUCTIVES, Constructor: CONSTRUCTORS, Accessor: ACCESSORS}
"""Each stands for all the notions of its class in the register of meanings."""


COSTLY: set[Notion] = set()
"""Their values are remembered, so that a quantifier around them does not work them out again."""


class Bindings(dict[str, Any]):
    """The values of bound variables. Any other name is a variable of the statement."""

    def __missing__(self, name: str) -> Any:
        return current().lookup(name)

    def with_value(self, name: str, value: Any) -> Bindings:
        inner = Bindings(self)
        inner[name] = value
        return inner


Code: TypeAlias = Callable[[Bindings], Any]


def evaluated(term: Term, bindings: Mapping[str, Any] | None = None) -> Any:
    return compiled(term)(Bindings(bindings or {}))


def compiled(term: Term) -> Code:
    term = bare(term)
    if isinstance(term, Var):
        name = term.name
        return lambda bindings: bindings[name]
    return _compiled_before(id(term), term)


@lru_cache(maxsize=20_000)
def _compiled_before(_: int, term: Term) -> Code:
    """By identity, as to compare a term with an equal one takes as long as to evaluate it."""
    # A meaning may look at the classes of a type variable, which equal terms need not share.
    return _compiled(term, *[variable.classes for variable in term.free.values() if variable.classes])


@lru_cache(maxsize=20_000)
def _compiled(term: Term, *_: tuple[str, ...]) -> Code:
    if isinstance(term, Num):
        return _numeral(term)
    if isinstance(term, Apply):
        function, argument = map(compiled, term.children)
        return lambda bindings: function(bindings)(argument(bindings))
    if isinstance(term, Lambda) or (isinstance(term, App) and term.is_partial):
        return _function(as_lambda(term))
    assert isinstance(term, App)
    code = _application(term)
    if term.sort == PROP:
        code = _as_proposition(code)
    is_costly = any(isinstance(bare(part), Lambda) for part in term.arguments) or term.sort.sort is term.sort
    return _shared(term, code) if is_costly or term.head in COSTLY or not term.free else code


def _numeral(term: Num) -> Code:
    number = scalars.plain(term.value)
    if term.sort in KINDS:
        return lambda _: number
    carrier = compiled(term.sort)
    return lambda bindings: carrier(bindings).numeral(number)


def _function(term: Lambda) -> Code:
    name, body = term.variable.name, compiled(term.body)

    def close(bindings: Bindings) -> Callable[[Any], Any]:
        known: dict[Any, Any] = {}

        def function(argument: Any) -> Any:
            if argument not in known:
                current().spend()
                inner = Bindings(bindings)
                inner[name] = argument
                known[argument] = body(inner)
            return known[argument]

        return function

    return close


def _shared(term: Term, code: Code) -> Code:
    """A term is worked out once for each set of values of the bound variables that it mentions."""
    names, token = tuple(term.free), object()

    def remembered(bindings: Bindings) -> Any:
        memory, key = current().memory, (token, *map(bindings.get, names))
        if key not in memory:
            memory[key] = code(bindings)
        return memory[key]

    return remembered


def _as_proposition(code: Code) -> Code:
    """What has no value leaves the nearest proposition unknown, and the others go on."""

    def guarded(bindings: Bindings) -> Any:
        try:
            return code(bindings)
        except NeedsValue as need:
            run = current()
            if run.can_supply(need.names):
                raise
            run.is_deferred = True
            return unknown(DEFERRED)
        except (NoMethod, Undecided) as error:
            return unknown(str(error))

    return guarded


def _application(term: App) -> Code:
    head = term.head
    if isinstance(head, Projection):
        record, field = compiled(term.arguments[0]), head.field.name
        return lambda bindings: record(bindings)[field]
    known = meaning_of(_STAND_INS.get(type(head), head))
    if known is not None:
        code: Code = known.function(term) if known.is_form else _call(term, known)
        return code
    if (expansion := expansion_of(term)) is not None:
        return compiled(expansion)
    if isinstance(head, Definition) and node_operation(head) is None:
        code = _unfolded(term, head)
        return _by_rule_first(term, code) if _is_all_numbers(term) else code
    return _scalar_function(term)


def _call(term: App, known: Meaning) -> Code:
    function, arguments = known.function, [compiled(argument) for argument in term.arguments]
    if not known.carriers:
        return lambda bindings: function(*[argument(bindings) for argument in arguments])
    inferred, sorts = term.head.inferred(term.arguments), [compiled(a.sort) for a in term.arguments]
    carriers: dict[str, Code] = {
        name: (lambda bindings: [sort(bindings) for sort in sorts])
        if name == "sorts"
        else compiled(term.sort if name == "result" else inferred[name])
        for name in known.carriers
    }
    return lambda bindings: function(
        *[argument(bindings) for argument in arguments],
        **{name: carrier(bindings) for name, carrier in carriers.items()},
    )


def _unfolded(term: App, definition: Definition) -> Code:
    arguments = {name: compiled(value) for name, value in definition.inferred(term.arguments).items()}
    body = compiled(definition.body)

    def call(bindings: Bindings) -> Any:
        inner = Bindings({name: argument(bindings) for name, argument in arguments.items()})
        run = current()
        key = (body, *inner.items())
        if key not in run.memory:
            run.spend()
            run.memory[key] = body(inner)
        return run.memory[key]

    return call


def _is_all_numbers(term: App) -> bool:
    """Whether its arguments and value look the same to every rule. A measure, say, has no one form."""
    sorts = [term.sort, *(part.sort for part in (*term.arguments, *term.free.values()))]
    return all(
        sort == PROP or is_number(sort) or is_point(sort) or is_tuple(sort) or sort.is_a(MatrixOf)
        for sort in sorts
        if sort != TYPE
    )


def _by_rule_first(term: App, unfolded: Code) -> Code:
    """A rule takes numbers only. With unknowns the body serves, or else they are given values."""

    def call(bindings: Bindings) -> Any:
        run = current()
        if term.head not in run.by_witness.heads:
            return unfolded(bindings)
        try:
            return run.by_witness.value(term, bindings)
        except NoMethod:
            return unfolded(bindings)
        except NeedsValue:
            with suppress(NoMethod):
                if not reasons(value := unfolded(bindings)):
                    return value
            raise

    return call


def _scalar_function(term: App) -> Code:
    """By its record, or else by the witness. A user's record comes and goes, so it is looked up each time."""
    arguments = [compiled(argument) for argument in term.arguments]

    def call(bindings: Bindings) -> Any:
        operation = node_operation(term.head)
        if operation is None:
            return current().by_witness.value(term, bindings)
        if term.sort not in KINDS:
            raise NoMeaning(f"{term.head} has no meaning here in {term.sort}")
        return scalars.settled(operation(*[constant(argument(bindings)) for argument in arguments]))

    return call


def has_meaning(notion: Notion) -> bool:
    is_declared = isinstance(notion, Definition | Projection) or type(notion) in _STAND_INS
    return (
        is_declared
        or has_expansion(notion)
        or meaning_of(notion) is not None
        or node_operation(notion) is not None
    )
