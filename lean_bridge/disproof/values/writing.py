"""The values of an instance, as Lean terms for places whose types are known.

The written forms are those of docs/mathematics.md. A proof that a value needs is left as `?_`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from lemmalab.lean_bridge.disproof.values.models import sort_of_model
from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.line_breaks import render
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.statements.core import arithmetic as ar, sorts
from lemmalab.statements.core.datatypes import inductive_of
from lemmalab.statements.core.definitions import structure_of
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.rewriting import as_lambda, substitute
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import ARROW, App, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.syntax.parsing import parse

Raw: TypeAlias = Any
Writer: TypeAlias = Callable[["Values", Term, Raw], str]

_WRITERS: dict[str, Writer] = {}
RATIONAL = re.compile(r"-?\d+(/\d+)?")


class Unwritable(Exception):
    """A value has no Lean term here."""


@dataclass(frozen=True)
class Values:
    instance: Mapping[str, Raw]
    elements: Callable[[Term], Sequence[Raw] | None]
    """Of a finite type, in the order of a table on it."""
    has_mathlib: bool = True
    point: Sequence[tuple[str, Term]] = ()
    """The text and the sort of x1, x2, …, the coordinates that a formula may use."""
    depth: int = 0
    """How many functions lie around the value."""

    def of(self, variable: Var) -> str:
        if variable.name not in self.instance:
            raise Unwritable(f"the counterexample does not give {variable.name}")
        try:
            return self.term(self.concrete(variable.sort), self.instance[variable.name])
        except (InputError, StatementError, LookupError, TypeError, ValueError) as error:
            raise Unwritable(f"the value of {variable.name} has no Lean term here") from error

    def term(self, sort: Term, raw: Raw) -> str:
        sort = bare(sort)
        if sort == sorts.TYPE:
            return str(raw)
        if structure_of(sort):
            return _record(self, sort, raw)
        if inductive_of(sort):
            return _tree(self, sort, raw)
        key = "→" if sort.is_a(ARROW) else name_of(sort)
        return _WRITERS.get("Prop" if sort == sorts.PROP else key, numeral)(self, sort, raw)

    def listing(self, sort: Term) -> list[str]:
        if (elements := self.elements(sort)) is None:
            raise Unwritable(f"the elements of {sort} cannot be listed")
        return [self.term(sort, element) for element in elements]

    def type_text(self, sort: Term) -> str:
        return printed(self.concrete(sort), {name: atom(str(self.instance.get(name))) for name in sort.free})

    def argument(self, sort: Term, raw: Raw) -> str:
        return atom(self.term(sort, raw))

    def concrete(self, sort: Term) -> Term:
        """With the instance's types and sizes in the place of variables."""
        known: dict[str, Term] = {}
        for name, variable in sort.free.items():
            raw = self.instance.get(name)
            if variable.sort == NAT and isinstance(raw, int):
                known[name] = Num(raw, NAT)
            elif variable.sort == sorts.TYPE and (model := sort_of_model(str(raw))) is not None:
                known[name] = model
        return substitute(sort, known)

    def inside(self, source: Term) -> tuple[str, "Values"]:
        """The variable of a function on `source`, and the values in its body."""
        name = ("n" if source == NAT else "i" if source.is_a(sorts.Fin) else "x") + "'" * self.depth
        return name, replace(self, point=[*self.point, *_coordinates(source, name)], depth=self.depth + 1)

    def formula(self, source: str, sort: Term) -> str:
        """A formula's arithmetic is real, so one that has to be whole may need its floor."""
        is_whole = sort in (NAT, INT)
        variables = {
            f"x{place}": Var(f"x{place}", kind if is_whole else REAL)
            for place, (_, kind) in enumerate(self.point, 1)
        }
        term = parse(source, variables)
        if is_whole and term.sort not in (NAT, INT):
            term = fn.floor(term)
        if sort in (NAT, INT, REAL):
            term = fn.to_nat(term) if (sort, term.sort) == (NAT, INT) else ar.coerce(term, sort)
        coordinates = zip(variables.values(), self.point, strict=True)
        cast = "ℚ" if sort == sorts.RAT else "ℝ"
        texts = {
            x.name: atom(text) if x.sort == kind else f"({text} : {cast})" for x, (text, kind) in coordinates
        }
        return printed(term, {name: name for name in term.free} | texts)


def printed(term: Term, variables: Mapping[str, str]) -> str:
    """With its names in full, as the user's file may open no namespace."""
    context = _FullNames("", [term], lambda d, _: ("", f"{d.namespace or ''}.{d.name}"))
    context.bound |= variables
    text = " ".join(render(Printer(context).doc(term, expected=Expected.KNOWN)).split())
    # Core Lean has no notation for these.
    return re.sub(r"\b[ℕℤ]\b(?![+∞])", lambda found: {"ℕ": "Nat", "ℤ": "Int"}[found[0]], text)


class _FullNames(Context):
    def library_text(self, text: str) -> str:
        return text


def writes(*heads: str) -> Callable[[Writer], Writer]:
    def register(writer: Writer) -> Writer:
        _WRITERS.update(dict.fromkeys(heads, writer))
        return writer

    return register


def name_of(sort: Term) -> str:
    return sort.head.name if isinstance(sort, App) else ""


def atom(text: str) -> str:
    """In brackets, unless it is one word or one bracketed thing."""
    outside, depth = "", 0
    for character in text:
        depth += (character in "([{⟨") - (character in ")]}⟩")
        outside += character * (depth == 0)
    return f"({text})" if re.search(r"[ /↑-]", outside) else text


def listed(raw: Raw) -> list[Raw]:
    """With its runs of equal entries written out."""
    entries = raw if isinstance(raw, list | tuple) else [raw]
    runs = (e if isinstance(e, dict) and "times" in e else {"value": e, "times": 1} for e in entries)
    return [run["value"] for run in runs for _ in range(run["times"])]


def size_of(sort: Term) -> int | None:
    """Of `Fin n`, or of another type that is named by its size."""
    size = bare(sort.children[0]) if sort.children else None
    return int(size.value) if isinstance(size, Num) else None


def cases(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    return "".join(f"if {condition} then {value} else " for condition, value in branches) + otherwise


def _coordinates(sort: Term, text: str) -> list[tuple[str, Term]]:
    if sort in (NAT, INT, REAL, sorts.RAT, sorts.NNREAL):
        return [(text, sort)]
    if sort == sorts.PNAT:
        return [(f"{text}.val", NAT)]
    if sort == sorts.COMPLEX:
        return [(f"{text}.re", REAL), (f"{text}.im", REAL)]
    if sort.is_a(sorts.Pair):
        return [
            c for place, part in enumerate(sort.children, 1) for c in _coordinates(part, f"{text}.{place}")
        ]
    if sort.is_a(sorts.Subtype):
        return _coordinates(as_lambda(sort.children[0]).variable.sort, f"{text}.1")
    if sort.is_a(sorts.Vector):
        return [(f"{text} {i}", REAL) for i in range(size_of(sort) or 0)]
    if sort.is_a(ARROW) and sort.children[0].is_a(sorts.Fin):
        places = range(size_of(sort.children[0]) or 0)
        return [c for i in places for c in _coordinates(sort.children[1], f"({text} {i})")]
    return []


def numeral(values: Values, sort: Term, raw: Raw) -> str:
    """Also of a type that has no writer, whose values may well be numerals."""
    if isinstance(raw, bool):
        return str(raw).lower()
    if not isinstance(raw, int | str):
        raise Unwritable(f"a value of {sort} has no Lean term here")
    text = str(raw).removeprefix("#")
    return text.replace("/", " / ") if RATIONAL.fullmatch(text) else values.formula(text, sort)


def _tree(values: Values, sort: Term, raw: Raw) -> str:
    inductive = inductive_of(sort)
    assert inductive is not None
    name, entries = next(iter(raw.items())) if isinstance(raw, dict) else (raw, [])
    fields = inductive.variants[inductive.place_of(name)].fields_in(sort)
    parts = (values.argument(field.sort, entry) for field, entry in zip(fields, entries, strict=True))
    return " ".join([f".{identifier(name)}", *parts])


def _record(values: Values, sort: Term, raw: Raw) -> str:
    structure = structure_of(sort)
    assert structure is not None
    inner = replace(values, instance={**values.instance, **raw})
    parameters = structure.inferred(sort.children)
    given = [
        f"{identifier(f.lean or f.name)} := {inner.of(f.with_sort(substitute(f.sort, parameters)))}"
        for f in structure.fields
    ]
    holes = [f"{identifier(condition.binder or condition.name)} := ?_" for condition in structure.conditions]
    return "{ " + ", ".join([*given, *holes]) + " }"
