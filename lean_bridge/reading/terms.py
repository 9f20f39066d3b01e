"""Read the nodes of one exported table as terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from lemmalab.lean_bridge.reading import cases
from lemmalab.lean_bridge.reading.binders import CLOSED_TYPES, MEASURE_SPACE, SIGMA_ALGEBRA, Folding
from lemmalab.lean_bridge.reading.calls import Call, library_term
from lemmalab.lean_bridge.reading.conforming import conformed, is_opaque, mark, opaque
from lemmalab.lean_bridge.reading.exports import Node, bound_by, nodes_under
from lemmalab.lean_bridge.reading.operators import RULES
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.datatypes import DEPENDENT_CALL, PI, dependent_function, dependent_sort
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import applied
from lemmalab.statements.core.sorts import NAT, PROP, TYPE, Fn, Measure, Vector, ambient
from lemmalab.statements.core.terms import ARROW, App, Apply, Hypothesis, Lambda, Let, Local, Num, Term, Var
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.statements.mathlib.linear import as_tuple
from lemmalab.statements.syntax.tokens import plain_name

if TYPE_CHECKING:
    from lemmalab.lean_bridge.reading.library import Library

_VOLUME = "MeasureTheory.MeasureSpace.volume"


def _calls_a_field_of_rclike(call: Call) -> bool:
    """The types of `RCLike.re` and `RCLike.im` spell out an instance, which then looks like a user's."""
    is_spelled_out = all(call.node(argument)[2] == "AddZero.mk" for argument in call.foreign)
    return (
        call.key == "DFunLike.coe"
        and is_spelled_out
        and call.node(call.explicit[0])[1] in ("RCLike.re", "RCLike.im")
    )


class Reader:
    def __init__(self, nodes: Sequence[Node], library: Library, taken: Iterable[str] = ()) -> None:
        self.nodes, self.library = nodes, library
        self.folding = Folding(nodes, library.constant)
        self.values: dict[int, Term] = {}
        """What each node has been read as. A bound variable is here before anything mentions it."""
        self.names = set(taken)
        """Those of the variables in scope."""

    def term(self, index: int) -> Term:
        if index not in self.values:
            self.values[index] = self._read(index)
        return self.values[index]

    def _read(self, index: int) -> Term:
        node = self.nodes[index]
        match node:
            case ["app", "Exists", _, _] if self._existential(index):
                return self._exists(index)
            case ["app", key, arguments, sort]:
                return self._call(Call(self, key, arguments, sort))
            case ["sort", is_proposition]:
                return PROP if is_proposition else TYPE
            case ["nat", digits]:
                return Num(int(digits), NAT)
            case ["as", term, sort]:
                return conformed(self.term(term), self.term(sort))
            case ["apply", function, argument, sort]:
                return self._applied(function, argument, self.term(sort))
            case ["forall", variable, _]:
                return self._forall(index) if self._is_proposition(index) else self._arrow(variable, node[2])
            case ["fun", variable, body]:
                return self._function(variable, body)
            case ["let", variable, value, body]:
                with self.scope():
                    return Let(self.bind_value(variable, value), self.term(body))
            case ["cases", *_]:
                return cases.split(self, index)
            case ["instance", *_]:
                return self._instance(node)
            case ["unknown", name, _, _]:
                return self.unknown(index, name)
            case ["unreachable", sort]:
                return opaque("False.elim", [], self.term(sort))
        raise StatementError("a proof or an instance is used as a value")

    def _call(self, call: Call) -> Term:
        for attempt in (self.library.attached, self._known, self.library.defined):
            with suppress(StatementError):
                if (term := attempt(call)) is not None:
                    return conformed(term, call.sort)
        return call.as_opaque()

    def _known(self, call: Call) -> Term | None:
        """A user's constant is never the library's, whatever it is called."""
        if call.constant["is_own"]:
            return None
        # An explicit instance, such as either side of m ≤ m₀, is an operand like any other.
        if set(call.foreign) <= set(call.explicit) or _calls_a_field_of_rclike(call):
            if call.key == _VOLUME and call.sort in self.library.volumes:
                return self.library.volumes[call.sort]
            if call.key in RULES and (term := RULES[call.key](call)) is not None:
                return term
        return call.by_readings(readings_of(call.key))

    def _instance(self, node: Node) -> Term:
        _, class_name, culprit, variables, sort, value = node
        if class_name == SIGMA_ALGEBRA and self.folding.is_standard(node):
            return App(ambient, self.term(sort).children[0])
        if value is not None and value not in self.folding.folded and self.nodes[value][0] != "instance":
            return self.term(value)
        bound = [self.values[v] for v in variables if v in self.values and v not in self.folding.folded]
        kind = opaque(class_name, [], TYPE, constants=[]) if sort is None else self.term(sort)
        return opaque(culprit or class_name, bound, kind)

    def _applied(self, function_node: int, argument_node: int, sort: Term) -> Term:
        function = self.term(function_node)
        if self.nodes[argument_node][0] == "proof":
            return opaque("at a proof", [function], sort, constants=[])
        argument = self.term(argument_node)
        if function.is_a(as_tuple) and function.children and function.children[0].sort.is_a(Vector):
            return App(ar.COORDINATE, function.children[0], argument)
        if function.sort.is_a(PI):
            return conformed(self.at(function, argument_node), sort)
        if is_opaque(function.sort):
            return opaque("at", [function, argument], sort, constants=[])
        if not function.sort.is_a(ARROW):
            function = conformed(function, Fn(argument.sort, sort))
        return conformed(applied(function, conformed(argument, function.sort.children[0])), sort)

    def at(self, function: Term, argument: int) -> Term:
        if not function.sort.is_a(ARROW, PI):
            raise StatementError(f"{function.sort} is not known to be a type of functions")
        if function.sort.is_a(ARROW):
            return applied(function, conformed(self.term(argument), function.sort.children[0]))
        family = function.sort.children[0]
        point = conformed(self.term(argument), family.sort.children[0])
        return App(DEPENDENT_CALL, function, point, applied(family, point))

    def _arrow(self, binder: int, body: int) -> Term:
        if (premise := self.premise(binder)) is not None:
            return opaque("Π", [premise, self.term(body)], TYPE, constants=["a function of a proof"])
        with self.scope():
            variable, result = self.bind(binder), self.term(body)
        if variable.name in result.free:
            return dependent_sort(variable, result)
        return Fn(variable.sort, result)

    def _function(self, binder: int, body_node: int) -> Term:
        if (premise := self.premise(binder)) is not None:
            body = self.term(body_node)
            return opaque(
                "fun", [premise, body], opaque("Π", [premise, body.sort], TYPE, ["a function of a proof"]), []
            )
        with self.scope():
            variable, body = self.bind(binder), self.term(body_node)
        if variable.name in body.sort.free:
            return dependent_function(variable, body)
        if (
            isinstance(body, Apply)
            and body.children[1] == variable
            and variable.name not in body.children[0].free
        ):
            return body.children[0]
        return Lambda(variable, body)

    def after_proof(self, index: int) -> Term:
        """A term, or the value of a function whose argument is a proof."""
        node = self.nodes[index]
        if node[0] == "as":
            return self.after_proof(node[1]) if self._takes_proof(node[1]) else self.term(index)
        return self.term(node[2] if self._takes_proof(index) else index)

    def _takes_proof(self, index: int) -> bool:
        return self.nodes[index][0] == "fun" and self.is_proof(self.nodes[index][1])

    def _forall(self, index: int) -> Term:
        binders = []
        while self.nodes[index][0] == "forall":
            _, binder, index = self.nodes[index]
            binders.append(binder)
        with self.scope():
            bound, body = [term for _, term in self.bind_all(binders)], self.term(index)
        for term in reversed(bound):
            if isinstance(term, Hypothesis):
                body = logic.IMPLIES(term if term.binder else term.body, body)
            elif isinstance(term, Var):
                body = logic.FORALL(Lambda(term, body))
        return body

    def _existential(self, index: int) -> Node | None:
        """The `fun` under an ∃."""
        node = self.nodes[index]
        if node[:2] != ["app", "Exists"]:
            return None
        predicate = self.nodes[node[2][1]]
        predicate = self.nodes[predicate[1]] if predicate[0] == "as" else predicate
        return predicate if predicate[0] == "fun" else None

    def _exists(self, index: int) -> Term:
        binders = []
        while function := self._existential(index):
            _, binder, index = function
            binders.append(binder)
        with self.scope():
            bound = [term for _, term in self.bind_all(binders)]
            body = self.term(index)
        for term in reversed(bound):
            body = (
                logic.EXISTS(Lambda(term, body))
                if isinstance(term, Var)
                else logic.AND(term.children[0], body)
            )
        return body

    def _is_proposition(self, index: int) -> bool:
        """Whether a node is a proposition. It need not have been read."""
        node = self.nodes[index]
        if node[0] in ("forall", "let"):
            return self._is_proposition(node[-1])
        if node[0] in ("sort", "nat", "fun", "proof", "instance"):
            return False
        return bool(self.nodes[node[2] if node[0] == "var" else node[-1]] == ["sort", True])

    def is_proof(self, binder: int) -> bool:
        return self._is_proposition(self.nodes[binder][2])

    def premise(self, binder: int) -> Term | None:
        """What a binder is a proof of, if it is one."""
        return self.sort_of_variable(binder) if self.is_proof(binder) else None

    def sort_of_variable(self, binder: int) -> Term:
        return self.term(self.nodes[binder][2])

    def mentions(self, index: int, binders: Sequence[int]) -> bool:
        return bool(binders) and not nodes_under(self.nodes, index).isdisjoint(binders)

    def unknown(self, index: int, name: str) -> Term:
        """An opaque term for a whole node. It equals no other, and depends on the node's free variables."""
        parts = nodes_under(self.nodes, index)
        inner = {binder for part in parts for binder in bound_by(self.nodes[part])}
        free = sorted(part for part in parts - inner if self.nodes[part][0] == "var" and part in self.values)
        hidden = [mark(repr((self.nodes, index))), *(self.values[variable] for variable in free)]
        return opaque(name, [], self.term(self.nodes[index][-1]), hidden=hidden)

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = set(self.names)
        try:
            yield
        finally:
            self.names = outer

    def unused(self, wanted: str) -> str:
        """A name for a new variable, spelled as the key of an instance file is."""
        name = plain_name(wanted)
        while name in self.names:
            name += "'"
        self.names.add(name)
        return name

    def bind(self, binder: int) -> Var:
        _, written, sort_node, brackets, _ = self.nodes[binder]
        sort, written = self.term(sort_node), written if written not in ("", "_") else "x"
        name = self.unused(written)
        lean = written + name.removeprefix(plain_name(written))
        classes = [self._class_text(*entry) for entry in self.folding.classes.get(binder, ())]
        variable = Var(name, sort, lean if lean != name else None, implicit=brackets != "()", classes=classes)
        self.values[binder] = variable
        return variable

    def _class_text(self, constant: str, others: Sequence[int]) -> str:
        nodes = ((other, self.nodes[other]) for other in others)
        words = [
            CLOSED_TYPES[node[1]] if node[0] == "app" else str(self.term(other)) for other, node in nodes
        ]
        return " ".join([SIGMA_ALGEBRA if constant == MEASURE_SPACE else constant, *words])

    def bind_value(self, binder: int, value: int) -> Local:
        written = self.nodes[binder][1] or "this"
        term = conformed(self.term(value), self.sort_of_variable(binder))
        local = self.values[binder] = logic.let(self.unused(written), term, lean=written)
        return local

    def _finiteness(self, sort: int) -> Term | None:
        """What an instance of `Fintype α`, or of `∀ i, Fintype (α i)`, says."""
        match self.nodes[sort]:
            case ["app", "Fintype", [space], _]:
                return library_term("Finite", [self.term(space)], PROP)
            case ["forall", binder, body] if not self.is_proof(binder):
                with self.scope():
                    variable, claim = self.bind(binder), self._finiteness(body)
                return None if claim is None else logic.forall(variable, claim)
        return None

    def bind_all(self, binders: Sequence[int]) -> Iterator[tuple[int, Term]]:
        """The variables and premises that a run of binders becomes. A premise comes as a `Hypothesis`."""
        self.folding.fold(binders)
        for binder in self.folding.in_order(binders):
            _, _, sort, _, class_name = self.nodes[binder]
            if binder in self.folding.folded:
                if class_name == MEASURE_SPACE:
                    measures = Measure(self.term(self.nodes[sort][2][0]))
                    yield (
                        binder,
                        self.library.volumes.setdefault(measures, Var(self.unused("volume"), measures)),
                    )
            elif class_name == "Fintype" and (finite := self._finiteness(sort)) is not None:
                yield binder, logic.instance("", finite)
            elif class_name == "Invertible" and self.nodes[sort][0] == "app":
                # An inverse is unique, so the instance says no more than that there is one.
                self.folding.folded.add(binder)
                unit = library_term("IsUnit", [self.term(self.nodes[sort][2][-1])], PROP)
                yield binder, logic.assume("", unit)
            elif (premise := self.premise(binder)) is not None:
                is_instance = self.nodes[binder][3] == "[]"
                yield binder, logic.instance("", premise) if is_instance else logic.assume("", premise)
            else:
                yield binder, self.bind(binder)
