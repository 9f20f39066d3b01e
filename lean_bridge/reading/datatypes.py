"""The fields and constructors of the user's structures, classes and inductive types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lemmalab.lean_bridge.reading.calls import Call
from lemmalab.lean_bridge.reading.conforming import conformed
from lemmalab.lean_bridge.reading.exports import Constant
from lemmalab.statements.core import logic
from lemmalab.statements.core.datatypes import Constructor, Variant, inductive_of
from lemmalab.statements.core.definitions import Projection, structure_of
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.terms import App, Hypothesis, Num, Term, Var

if TYPE_CHECKING:
    from lemmalab.lean_bridge.reading.terms import Reader


def fields_in(reader: Reader, binders: Sequence[int]) -> tuple[list[Var], list[Hypothesis]]:
    """The data, and the conditions on it. An instance of `Fintype` is a condition."""
    fields, conditions = [], []
    for binder in binders:
        written = reader.nodes[binder][1]
        for _, term in reader.bind_all([binder]):
            if isinstance(term, Hypothesis):
                conditions.append(logic.assume(written, term.body, lean=written))
            elif isinstance(term, Var):
                fields.append(term)
    return fields, conditions


def variants_in(reader: Reader, constant: Constant) -> list[Variant]:
    variants = []
    for key, binders in zip(constant["constructors"], constant["variants"], strict=True):
        fields, _ = fields_in(reader, binders)
        if len(fields) < len(binders) or any(f.name in other.sort.free for f in fields for other in fields):
            raise StatementError("a constructor takes a proof, or one of its fields depends on another")
        variants.append(Variant(key.rpartition(".")[2], tuple(fields)))
    return variants


def member(call: Call, owner: Constant) -> Term | None:
    """A constructor or a field of one of the user's types."""
    if call.key not in owner.get("constructors", ()):
        return _projection(call, owner) if "fields" in owner else None
    if "parameters" not in owner:
        return Num(owner["constructors"].index(call.key), call.sort)
    arguments = call.arguments[len(owner["parameters"]) :]
    if inductive := inductive_of(call.sort):
        place = owner["constructors"].index(call.key)
        return App(Constructor(inductive, place), *map(call.reader.term, arguments), call.sort)
    if structure := structure_of(call.sort):
        given = dict(zip((owner["nodes"][binder][1] for binder in owner["fields"]), arguments, strict=True))
        values = [call.reader.term(given[written]) for written in _written(structure.fields, list(given))]
        return App(Constructor(structure), *values, call.sort)
    return None


def _projection(call: Call, owner: Constant) -> Term | None:
    """The record of a class is its instance."""
    record, *later = call.arguments[len(owner["parameters"]) :]
    structure = structure_of((value := call.reader.term(record)).sort)
    if structure is None:
        return None
    names = _written(structure.fields, [owner["nodes"][binder][1] for binder in owner["fields"]])
    field = dict(zip(names, structure.fields, strict=True)).get(call.key.rpartition(".")[2])
    if field is None:
        return None
    term: Term = App(Projection(structure, field), value)
    for argument in later:
        term = call.reader.at(term, argument)
    return conformed(term, call.sort)


def _written(fields: Sequence[Var], known: Sequence[str]) -> list[str]:
    """Their names in Lean. A field has gained a prime if a type's variable had its name."""
    names: list[str] = []
    for field in fields:
        name = field.lean or field.name
        while name not in known or name in names:
            if not name.endswith("'"):
                raise StatementError(f"the field {name} is not known")
            name = name[:-1]
        names.append(name)
    return names
