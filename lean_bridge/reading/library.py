"""The definitions and types under one theorem.

A definition is read once for each choice of its types. Its body then has the sorts of the call, so
that `/` rounds where Lean's does, and a notion of real numbers applies wherever they are real.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lemmalab.lean_bridge.reading.calls import Call, fitted
from lemmalab.lean_bridge.reading.conforming import conformed, opaque_in, sort_of
from lemmalab.lean_bridge.reading.datatypes import fields_in, member, variants_in
from lemmalab.lean_bridge.reading.exports import Constant, Constants, Node
from lemmalab.lean_bridge.reading.terms import Reader
from lemmalab.statements.core import logic
from lemmalab.statements.core.datatypes import ITSELF, Inductive
from lemmalab.statements.core.definitions import (
    FIXPOINT,
    LEAST_FIXPOINT,
    Declaration,
    Definition,
    LibraryDefinition,
    Structure,
)
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import NAT, TYPE, Fin, Fn
from lemmalab.statements.core.terms import ARROW, App, Apply, Notion, Num, Term, Var, specialised

_PLUMBING = frozenset(
    {"id", "flip", "Function.comp", "Function.const", "Function.curry", "Function.uncurry", "Fact", "NeZero"}
)
"""These are written out, as their names would tell a reader nothing."""


@dataclass
class _Opened:
    """A constant's own table, with its parameters bound for one call."""

    reader: Reader
    variables: dict[int, Var] = field(default_factory=dict)
    """By their places among the constant's arguments."""


@dataclass
class Library:
    constants: Constants
    notions: Mapping[str, Notion]
    """Those that a witness knows, by their Lean names, which may leave the namespace out."""
    equal: Mapping[str, Notion]
    """Those that say the same as the constant with that key."""
    consulted: set[str] = field(default_factory=set)
    volumes: dict[Term, Var] = field(default_factory=dict)
    """The variable that stands for `volume` on a space of the theorem's own, by its sort."""
    _declared: dict[tuple[object, ...], tuple[Declaration, dict[str, int]] | None] = field(
        default_factory=dict
    )
    _recurring: dict[str, tuple[Reader, Var, list[int]]] = field(default_factory=dict)
    _growing: dict[str, Reader] = field(default_factory=dict)
    """The inductive types whose constructors are being read."""

    def constant(self, key: str) -> Constant:
        self.consulted.add(key)
        return self.constants[key]

    def attached(self, call: Call) -> Term | None:
        name = call.constant["name"]
        notion = (
            self.equal.get(call.key)
            or self.notions.get(name)
            or (self.notions.get(name.rpartition(".")[2]) if call.constant["is_own"] else None)
        )
        if notion is None or call.foreign or call.key in self._recurring:
            return None
        values = dict(zip((parameter.name for parameter in notion.parameters), call.operands, strict=False))
        return fitted(notion, values, call.operands[len(values) :], call.sort)

    def defined(self, call: Call) -> Term | None:
        constant = call.constant
        if any(call.node(argument)[5] is None for argument in call.foreign):
            return None
        if call.key in self._growing:
            return ITSELF if call.reader is self._growing[call.key] else None
        if call.key in self._recurring:
            return self._recursive_call(call)
        if constant["is_own"] and constant["owner"]:
            return member(call, self.constant(constant["owner"]))
        if "constructors" in constant and "parameters" not in constant:
            return App(Fin, Num(len(constant["constructors"]), NAT))
        # A `sorry` for a proof leaves no node, and one for a value leaves the definition unfinished.
        if "parameters" not in constant or _calls_in(constant["nodes"], "sorryAx"):
            return None
        if "body" in constant and _ends_in_type(call.sort):
            # A synonym that is not reducible may have instances of its own.
            is_plain = constant["is_own"] or constant["is_reducible"]
            return self._inlined(call) if is_plain and not _calls_in(constant["nodes"], call.key) else None
        is_plumbing = constant["is_reducible"] or call.key in _PLUMBING
        if not constant["is_own"] and is_plumbing and not _calls_in(constant["nodes"], call.key):
            return self._inlined(call)
        return self._applied(call)

    def _opened(self, call: Call, *, is_inlined: bool) -> _Opened:
        """Types get their values. The other parameters stay variables, unless it `is_inlined`."""
        values = {p: call.reader.term(a) for p, a in enumerate(call.arguments) if _is_value(call, a)}
        fixed = {p: value for p, value in values.items() if is_inlined or _ends_in_type(value.sort)}
        taken = [name for term in (*fixed.values(), *self.volumes.values()) for name in term.free]
        opened = _Opened(Reader(call.constant["nodes"], self, taken))
        reader = opened.reader
        for place, binder in enumerate(call.constant["parameters"]):
            if place in fixed:
                reader.values[binder] = conformed(fixed[place], reader.sort_of_variable(binder))
            elif place in values:
                opened.variables[place] = reader.bind(binder)
            elif call.node(call.arguments[place])[0] == "instance":
                reader.folding.folded.add(binder)
        return opened

    def _inlined(self, call: Call) -> Term | None:
        reader = self._opened(call, is_inlined=True).reader
        given = list(reader.values.values())
        body = reader.term(call.constant["body"])
        return body if call.constant["is_own"] or _adds_nothing_opaque(body, given) else None

    def _applied(self, call: Call) -> Term | None:
        values = [call.reader.term(a) if _is_value(call, a) else None for a in call.arguments]
        key = call.key, *(v if v is None or _ends_in_type(v.sort) else "" for v in values)
        if key not in self._declared:
            self._declared[key] = None
            self._declared[key] = self._declaration(call)
        if (known := self._declared[key]) is None:
            return None
        declaration, places = known
        given = {name: value for name, place in places.items() if (value := values[place]) is not None}
        arguments = [
            conformed(given[p.name], specialised(p.sort, given)) if p.name in given else p
            for p in declaration.parameters
        ]
        return (
            sort_of(declaration, arguments)
            if isinstance(declaration, Structure | Inductive)
            else App(declaration, *arguments)
        )

    def _declaration(self, call: Call) -> tuple[Declaration, dict[str, int]] | None:
        """With the place of each parameter's argument. One that has none is a variable of the caller's."""
        constant, opened = call.constant, self._opened(call, is_inlined=False)
        places = {variable.name: place for place, variable in opened.variables.items()}
        namespace, _, name = constant["name"].rpartition(".")
        summary = constant["doc"].strip()
        if "fields" in constant:
            fields, conditions = fields_in(opened.reader, constant["fields"])
            contents = [logic.lam(*fields, logic.And(logic.TRUE, *conditions))]
            parameters = _parameters(constant, opened, contents, infers=False)
            return Structure(
                name, parameters, fields, conditions, namespace=namespace, summary=summary
            ), places
        if "variants" in constant:
            self._growing[call.key] = opened.reader
            try:
                variants = variants_in(opened.reader, constant)
            finally:
                del self._growing[call.key]
            contents = [logic.lam(ITSELF, *variant.fields, logic.TRUE) for variant in variants]
            parameters = _parameters(constant, opened, contents, infers=False)
            return Inductive(name, parameters, variants, namespace=namespace, summary=summary), places
        given = list(opened.reader.values.values())
        body = self._body(call, opened)
        parameters = _parameters(constant, opened, [body])
        if constant["is_own"]:
            return Definition(name, parameters, body, namespace=namespace, summary=summary), places
        if not _adds_nothing_opaque(body, given):
            return None
        explicit = [opened.variables.get(p) for p, a in enumerate(call.arguments) if a in call.explicit]
        is_written = explicit == parameters and not call.takes_proof
        return LibraryDefinition(constant["name"], parameters, body, is_written=is_written), places

    def _body(self, call: Call, opened: _Opened) -> Term:
        """That of a recursive definition is a fixed point in the parameters that its own calls change."""
        constant, reader = call.constant, opened.reader
        calls = _calls_in(reader.nodes, call.key)
        if not calls:
            return reader.term(constant["body"])
        changing = [
            place
            for place, binder in enumerate(constant["parameters"])
            if any(_changes(reader.nodes, arguments[place], binder) for arguments in calls)
        ]
        result = reader.term(constant["result"])
        variables = [opened.variables[place] for place in changing if place in opened.variables]
        sorts = [result, *(variable.sort for variable in opened.variables.values())]
        if (
            not variables
            or len(variables) < len(changing)
            or any(v.name in s.free for v in variables for s in sorts)
        ):
            raise StatementError("its types change as it recurs")
        itself = Var(
            reader.unused(constant["name"].rpartition(".")[2]), Fn(*(v.sort for v in variables), result)
        )
        self._recurring[call.key] = reader, itself, changing
        try:
            body = conformed(reader.term(constant["body"]), result)
        finally:
            del self._recurring[call.key]
        fixpoint = LEAST_FIXPOINT if constant["is_inductive"] else FIXPOINT
        return _at(App(fixpoint, logic.lam(itself, *variables, body)), variables)

    def _recursive_call(self, call: Call) -> Term | None:
        """None inside another definition, as in a mutual recursion."""
        reader, itself, changing = self._recurring[call.key]
        if call.reader is not reader or call.foreign:
            return None
        return _at(itself, [reader.term(call.arguments[place]) for place in changing])


def _calls_in(nodes: Sequence[Node], key: str) -> list[list[int]]:
    """The arguments of each."""
    return [node[2] for node in nodes if node[:2] == ["app", key]]


def _at(function: Term, arguments: Sequence[Term]) -> Term:
    for argument in arguments:
        function = Apply(function, conformed(argument, function.sort.children[0]))
    return function


def _is_value(call: Call, argument: int) -> bool:
    kind = call.node(argument)[0]
    return kind != "proof" and (kind != "instance" or argument in call.foreign)


def _ends_in_type(sort: Term) -> bool:
    """Whether its values are types, or families of types."""
    return _ends_in_type(sort.children[1]) if sort.is_a(ARROW) else sort == TYPE


def _changes(nodes: Sequence[Node], argument: int, binder: int) -> bool:
    if nodes[argument][0] == "as":
        return _changes(nodes, nodes[argument][1], binder)
    return argument != binder and nodes[argument][0] not in ("proof", "instance")


def _adds_nothing_opaque(body: Term, given: Sequence[Term]) -> bool:
    return set(opaque_in([body])) <= set(opaque_in(given))


def _parameters(
    constant: Constant, opened: _Opened, contents: Sequence[Term], *, infers: bool = True
) -> list[Var]:
    """An implicit parameter, or a variable of the caller's, is left out where the others' sorts give it."""
    own = opened.variables
    inferred = {name for variable in own.values() for name in variable.sort.free} if infers else set()
    used = {name: v for term in (*own.values(), *contents) for name, v in term.free.items()}
    callers = [v for name, v in used.items() if name not in inferred and v not in own.values()]
    kept = [v for place, v in own.items() if constant["binders"][place][1] or v.name not in inferred]
    return [*callers, *kept]
