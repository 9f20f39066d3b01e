"""A Lean constant at its arguments, and how the index reads it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from lemmalab.lean_bridge.reading.conforming import (
    conformed,
    is_alike,
    mark,
    opaque,
    opaque_in,
    sort_of,
    spelled_out,
)
from lemmalab.lean_bridge.reading.exports import Constant, Node
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import applied
from lemmalab.statements.core.sorts import NAT, TYPE, Fn, Vector
from lemmalab.statements.core.terms import ARROW, App, Notion, Num, Term, Var, specialised
from lemmalab.statements.mathlib.index import Reading, readings_of

if TYPE_CHECKING:
    from lemmalab.lean_bridge.reading.terms import Reader


@dataclass
class Call:
    """Arguments are known by the positions of their nodes."""

    reader: Reader
    key: str
    arguments: Sequence[int]
    type: int

    @cached_property
    def constant(self) -> Constant:
        return self.reader.library.constant(self.key)

    @cached_property
    def sort(self) -> Term:
        return self.reader.term(self.type)

    def node(self, argument: int) -> Node:
        return self.reader.nodes[argument]

    @cached_property
    def explicit(self) -> list[int]:
        """Without the proofs."""
        kinds = zip(self.arguments, self.constant["binders"], strict=True)
        return [
            argument
            for argument, (_, is_explicit) in kinds
            if is_explicit and self.node(argument)[0] != "proof"
        ]

    @property
    def takes_proof(self) -> bool:
        return len(self.explicit) < sum(is_explicit for _, is_explicit in self.constant["binders"])

    @cached_property
    def operands(self) -> list[Term]:
        return [self.reader.term(argument) for argument in self.explicit]

    @cached_property
    def foreign(self) -> list[int]:
        """The instances that are not standard."""
        instances = (argument for argument in self.arguments if self.node(argument)[0] == "instance")
        return [
            argument for argument in instances if not self.reader.folding.is_standard(self.node(argument))
        ]

    def implicit(self, name: str) -> int | None:
        """The argument with this binder's name, or for `[Class]` the first instance of that class."""
        for argument, (binder, is_explicit) in zip(self.arguments, self.constant["binders"], strict=True):
            node = self.node(argument)
            if name == binder or (not is_explicit and node[0] == "instance" and name == f"[{node[1]}]"):
                return argument
        return None

    def by_readings(
        self, readings: Iterable[Reading], further: Sequence[int] = (), sort: Term | None = None
    ) -> Term | None:
        """By the first that fits. A bundled function takes `further` arguments, and then has that `sort`."""
        for reading in readings:
            if not further or len(reading.explicit) > len(self.explicit):
                with suppress(StatementError):
                    return self._by(reading, [*self.explicit, *further], self.sort if sort is None else sort)
        return None

    def _by(self, reading: Reading, explicit: Sequence[int], sort: Term) -> Term:
        pairs = list(zip(reading.explicit, explicit, strict=False))
        for name, word in reading.named.items():
            if (argument := self.implicit(name)) is None:
                raise StatementError(f"{self.key} has no argument {name}")
            pairs.append((word, argument))
        if not all(word[0] == "#" or word == "_" or self._is(argument, word) for word, argument in pairs):
            raise StatementError("a fixed argument differs")
        taken = [argument for word, argument in pairs if word != "_"]
        if any(self.foreign.count(argument) > taken.count(argument) for argument in self.foreign):
            raise StatementError("an instance is not standard")
        values = {word[1:]: self.reader.term(argument) for word, argument in pairs if word[0] == "#"}
        later = [self.reader.term(argument) for argument in explicit[len(reading.explicit) :]]
        return fitted(reading.notion, values, later, sort)

    def _is(self, argument: int, word: str) -> bool:
        term = self.reader.term(argument)
        if isinstance(term, Num):
            return str(term.value) == word
        is_named = isinstance(term, App) and not term.arguments and term.head.name == word
        node = self.node(argument)
        return is_named or (self.node(node[1]) if node[0] == "as" else node)[:2] == ["app", word]

    def as_opaque(self) -> Term:
        """Two calls are the same term only if Lean's hidden arguments agree too."""
        name, reader = self.constant["name"], self.reader
        implicit = [a for a in self.arguments if a not in self.explicit and self.node(a)[0] != "proof"]
        hidden = [reader.term(a) for a in implicit if self.node(a)[0] != "instance" or a in self.foreign]
        # Private constants of two modules may share their name.
        hidden += [mark(self.key)] if self.key != name and self.constant["is_own"] else []
        # An instance that is itself unknown takes the blame.
        is_excused = bool(opaque_in(reader.term(argument) for argument in self.foreign))
        term = opaque(name, self.operands, self.sort, [] if is_excused else [name], hidden)
        term.args[0].is_written = not (self.constant["is_own"] or self.foreign or self.takes_proof)
        return term


def library_term(constant: str, operands: Sequence[Term], sort: Term) -> Term:
    """A constant that the Lean text only implies, as a pattern implies the head of a list."""
    for reading in readings_of(constant):
        with suppress(StatementError):
            values = {word[1:]: term for word, term in zip(reading.explicit, operands, strict=False)}
            return fitted(reading.notion, values, operands[len(reading.explicit) :], sort)
    return opaque(constant, operands, sort)


def fitted(notion: Notion, values: Mapping[str, Term], later: Sequence[Term], sort: Term) -> Term:
    """The notion at its parameters' values and then at `later` ones. It must come out in Lean's `sort`."""
    given = [parameter for parameter in notion.parameters if parameter.name in values]
    found = dict(values)
    for parameter in given:
        _bind(parameter.sort, values[parameter.name].sort, found)
    missing = [p for p in notion.parameters if p.name not in values and p.sort != TYPE]
    _bind(Fn(*(p.sort for p in missing), notion.result), Fn(*(term.sort for term in later), sort), found)
    arguments = []
    for parameter in notion.parameters:
        if parameter in missing or parameter.name not in found:
            break
        arguments.append(_in_sort(found[parameter.name], specialised(parameter.sort, found)))
    if any(parameter.name in values for parameter in notion.parameters[len(arguments) :]):
        raise StatementError(f"{notion.name} lacks an argument")
    term = sort_of(notion, arguments) if notion.result == TYPE else App(notion, *arguments)
    if type(notion).__call__ is not Notion.__call__:
        # Such a notion refuses some arguments that its sorts allow.
        notion(*arguments)
    for argument in later:
        if not term.sort.is_a(ARROW):
            raise StatementError(f"{notion.name} takes fewer arguments")
        term = applied(term, _in_sort(argument, term.sort.children[0]))
    return _in_sort(term, sort)


def _in_sort(term: Term, sort: Term) -> Term:
    if not is_alike(term.sort, sort):
        raise StatementError("the sorts differ")
    return conformed(term, sort)


def _bind(pattern: Term, actual: Term, found: dict[str, Term]) -> None:
    """Give the pattern's variables their first values. Whether the rest agrees is checked afterwards."""
    if isinstance(pattern, Var):
        found.setdefault(pattern.name, actual)
        if pattern.sort.free:
            _bind(pattern.sort, actual.sort, found)
    elif pattern.is_a(ar.ADD) and isinstance(step := pattern.children[1], Num) and isinstance(actual, Num):
        if actual.value < step.value:
            raise StatementError("the size is too small")
        _bind(pattern.children[0], Num(actual.value - step.value, NAT), found)
    elif isinstance(pattern, App) and pattern.free.keys() - found.keys():
        actual = actual if pattern.is_a(Vector) else spelled_out(actual)
        if not actual.is_a(pattern.head):
            raise StatementError("the sorts differ")
        for pair in zip(pattern.children, actual.children, strict=False):
            _bind(*pair, found)
