"""Turn a split by constructors into tests and projections."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from lemmalab.lean_bridge.reading.calls import library_term
from lemmalab.lean_bridge.reading.conforming import conformed
from lemmalab.lean_bridge.reading.exports import Node
from lemmalab.lean_bridge.reading.operators import cast, choice
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.datatypes import CONSTRUCTOR_INDEX, inductive_of
from lemmalab.statements.core.definitions import RECURSION, structure_of
from lemmalab.statements.core.sorts import BOOL, INT, NAT, Fin
from lemmalab.statements.core.terms import App, Lambda, Num, Term

if TYPE_CHECKING:
    from lemmalab.lean_bridge.reading.terms import Reader

_PROJECTIONS = {
    "Prod.mk": ("Prod.fst", "Prod.snd"),
    "List.cons": ("List.head", "List.tail"),
    "Option.some": ("Option.get",),
    "Sum.inl": ("Sum.getLeft",),
    "Sum.inr": ("Sum.getRight",),
    "Complex.mk": ("Complex.re", "Complex.im"),
}
_WITHOUT_FIELDS = ("List.nil", "Option.none", "Bool.false")


def split(reader: Reader, index: int) -> Term:
    _, inductive, subject_node, branches, type_node = reader.nodes[index]
    subject, sort = reader.term(subject_node), reader.term(type_node)
    unknown = partial(reader.unknown, index, f"{reader.library.constant(inductive)['name']}.rec")
    if inductive == "Nat" and reader.mentions(branches[1][3], branches[1][2]):
        return _recursion(reader, subject, branches, sort)
    options: list[tuple[Term | None, Term]] = []
    for place, (constructor, fields, results, body) in enumerate(branches):
        data = [field for field in fields if _is_data(reader, field)]
        values = _fields(reader, constructor, subject, data)
        if values is None or reader.mentions(body, results):
            return unknown()
        reader.values.update(zip(data, values, strict=False))
        if not _is_unreachable(reader.nodes, body):
            options.append(
                (_test(reader, inductive, constructor, place, subject), conformed(reader.term(body), sort))
            )
    if not options:
        return unknown()
    *earlier, (_, term) = options
    for test, value in reversed(earlier):
        if test is None:
            return unknown()
        term = choice(test, value, term)
    return term


def _is_data(reader: Reader, field: int) -> bool:
    return not reader.is_proof(field) and reader.nodes[field][4] not in ("Decidable", "Fintype")


def _is_unreachable(nodes: Sequence[Node], index: int) -> bool:
    """Lean has shown that no value gets there."""
    match nodes[index]:
        case ["as", term, _]:
            return _is_unreachable(nodes, term)
        case ["cases", _, _, branches, _]:
            return all(_is_unreachable(nodes, branch[-1]) for branch in branches)
    return bool(nodes[index][0] == "unreachable")


def _recursion(reader: Reader, subject: Term, branches: Sequence[Node], sort: Term) -> Term:
    (*_, zero), (_, [count], [previous], step) = branches
    first = conformed(reader.term(zero), sort)
    with reader.scope():
        index, earlier = reader.bind(count), reader.bind(previous)
        following = Lambda(index, Lambda(earlier, conformed(reader.term(step), sort)))
    return App(RECURSION, first, following, subject)


def _test(reader: Reader, inductive: str, constructor: str, place: int, subject: Term) -> Term | None:
    """That the subject was made by this constructor, given that no earlier one made it."""
    if inductive_of(subject.sort):
        return App(ar.EQ, App(CONSTRUCTOR_INDEX, subject), Num(place, NAT))
    if reader.library.constant(inductive)["is_own"]:
        return App(ar.EQ, subject, Num(place, subject.sort)) if subject.sort.is_a(Fin) else None
    if constructor in _WITHOUT_FIELDS:
        return App(
            ar.EQ, subject, library_term(constructor, [], BOOL if inductive == "Bool" else subject.sort)
        )
    if constructor == "Sum.inl":
        return App(ar.EQ, library_term("Sum.isLeft", [subject], BOOL), library_term("Bool.true", [], BOOL))
    if constructor == "Nat.zero":
        return App(ar.EQ, subject, Num(0, NAT))
    if constructor == "Int.ofNat":
        return App(ar.LE, Num(0, INT), subject)
    return logic.NOT(subject) if constructor == "Decidable.isFalse" else None


def _fields(reader: Reader, constructor: str, subject: Term, fields: Sequence[int]) -> Sequence[Term] | None:
    """Their values, in terms of the subject."""
    if not fields:
        return []
    if structure := structure_of(subject.sort):
        return structure.fields_of(subject) if len(structure.fields) == len(fields) else None
    if inductive := inductive_of(subject.sort):
        return inductive.fields_of(subject, constructor.rpartition(".")[2])
    if reader.library.constant(constructor)["is_own"]:
        return None
    if constructor == "Nat.succ":
        return [_predecessor(subject)]
    if constructor == "Int.ofNat":
        return [library_term("Int.toNat", [subject], NAT)]
    if constructor == "Int.negSucc":
        return [library_term("Int.toNat", [App(ar.SUBTRACT, App(ar.NEGATE, subject), Num(1, INT))], NAT)]
    if constructor in ("Fin.mk", "Subtype.mk"):
        return [cast(subject, reader.sort_of_variable(fields[0]))]
    if constructor in _PROJECTIONS:
        parts = zip(_PROJECTIONS[constructor], fields, strict=True)
        return [library_term(name, [subject], reader.sort_of_variable(field)) for name, field in parts]
    return None


def _predecessor(count: Term) -> Term:
    if count.is_a(ar.SUBTRACT) and isinstance(taken := count.children[1], Num):
        return App(ar.SUBTRACT, count.children[0], Num(taken.value + 1, NAT))
    return App(ar.SUBTRACT, count, Num(1, NAT))
