"""The values of an instance, as Lean terms for places whose types are known.

The written forms are those of docs/mathematics.md. A proof that a value needs is left as `?_`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any, TypeAlias

from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.line_breaks import render
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.statements.core import arithmetic as ar, sorts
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
_RATIONAL = re.compile(r"-?\d+(/\d+)?")
_LONGEST_LIST = 16
_NUMBER_TYPES = {str(sort): sort for sort in (NAT, INT, sorts.RAT, REAL, sorts.COMPLEX, sorts.NNREAL)}


class Unwritable(Exception):
    """A value has no Lean term here."""


@dataclass(frozen=True)
class Values:
    instance: Mapping[str, Raw]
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
        key = "→" if sort.is_a(ARROW) else sort.head.name if isinstance(sort, App) else ""
        return _WRITERS.get("Prop" if sort == sorts.PROP else key, _numeral)(self, sort, raw)

    def argument(self, sort: Term, raw: Raw) -> str:
        return atom(self.term(sort, raw))

    def concrete(self, sort: Term) -> Term:
        """With the instance's types and sizes in the place of variables."""
        known: dict[str, Term] = {}
        for name, variable in sort.free.items():
            raw = self.instance.get(name)
            if variable.sort == NAT and isinstance(raw, int):
                known[name] = Num(raw, NAT)
            elif variable.sort == sorts.TYPE and (model := _model(str(raw))) is not None:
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
        context = Context("", [term], lambda declaration, _: ("", declaration.name))
        for (name, variable), (text, kind) in zip(variables.items(), self.point, strict=True):
            context.bound[name] = atom(text) if kind == variable.sort else f"({text} : {_cast(sort)})"
        return " ".join(render(Printer(context).doc(term, expected=Expected.KNOWN)).split())


def writes(*heads: str) -> Callable[[Writer], Writer]:
    def register(writer: Writer) -> Writer:
        _WRITERS.update(dict.fromkeys(heads, writer))
        return writer

    return register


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


def elements(sort: Term) -> list[str]:
    """Of a finite type, in the order of a table on it."""
    if sort.is_a(sorts.Pair):
        return [f"({x}, {y})" for x, y in product(*map(elements, sort.children))]
    if sort == sorts.BOOL:
        return ["false", "true"]
    if sort.is_a(sorts.Fin) and (size := size_of(sort)) is not None:
        return list(map(str, range(size)))
    raise Unwritable(f"the elements of {sort} cannot be listed")


def cases(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    return "".join(f"if {condition} then {value} else " for condition, value in branches) + otherwise


def _model(text: str) -> Term | None:
    if found := re.fullmatch(r"Fin (\d+)|EuclideanSpace ℝ \(Fin (\d+)\)", text):
        return sorts.Fin(int(found[1])) if found[1] else sorts.Vector(int(found[2]))
    return _NUMBER_TYPES.get(text)


def _cast(sort: Term) -> str:
    return "ℚ" if sort == sorts.RAT else "ℝ"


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


# Numbers


def _numeral(values: Values, sort: Term, raw: Raw) -> str:
    """Also of a type that has no writer, whose values may well be numerals."""
    if isinstance(raw, bool):
        return str(raw).lower()
    if not isinstance(raw, int | str):
        raise Unwritable(f"a value of {sort} has no Lean term here")
    text = str(raw).removeprefix("#")
    return text.replace("/", " / ") if _RATIONAL.fullmatch(text) else values.formula(text, sort)


@writes("ℝ≥0", "ℝ≥0∞", "ℕ∞", "EReal")
def _extended(values: Values, sort: Term, raw: Raw) -> str:
    if raw in ("oo", "-oo"):
        return "⊤" if raw == "oo" else "⊥"
    if isinstance(raw, int) or (sort != sorts.EREAL and _RATIONAL.fullmatch(raw)):
        return _numeral(values, sort, raw)
    if sort == sorts.ENAT:
        return f"(({values.formula(raw, NAT)} : ℕ) : ℕ∞)"
    lift = {sorts.NNREAL: "Real.toNNReal", sorts.ENNREAL: "ENNReal.ofReal", sorts.EREAL: "Real.toEReal"}[sort]
    return f"{lift} {atom(values.formula(raw, REAL))}"


@writes("ℕ+")
def _positive(values: Values, _: Term, raw: Raw) -> str:
    return str(raw) if isinstance(raw, int) else f"Nat.toPNat' {atom(values.formula(raw, NAT))}"


@writes("Prop")
def _proposition(values: Values, sort: Term, raw: Raw) -> str:
    return str(raw) if isinstance(raw, bool) else values.formula(raw, sort)


# Pairs, subtypes and structures


@writes("Prod")
def _pair(values: Values, sort: Term, raw: Raw) -> str:
    return f"({', '.join(values.term(*part) for part in zip(sort.children, listed(raw), strict=True))})"


@writes("Subtype")
def _in_subtype(values: Values, sort: Term, raw: Raw) -> str:
    return f"⟨{values.term(as_lambda(sort.children[0]).variable.sort, raw)}, ?_⟩"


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


# Functions


@writes("→")
def _function(values: Values, sort: Term, raw: Raw) -> str:
    source, target = map(bare, sort.children)
    x, inner = values.inside(source)
    if isinstance(raw, dict) and "otherwise" in raw:
        at = [(f"{x} = {values.term(source, p)}", values.term(target, y)) for p, y in raw.get("at", ())]
        return lambda_of(x, cases(at, inner.term(target, raw["otherwise"])))
    if (isinstance(raw, dict) and "first" in raw) or (source == NAT and isinstance(raw, list)):
        first, then = (raw["first"], inner.term(target, raw["then"])) if isinstance(raw, dict) else (raw, "0")
        start = 1 if source == sorts.PNAT else 0
        terms = [(f"{x} = {n}", values.term(target, y)) for n, y in enumerate(listed(first), start)]
        return lambda_of(x, cases(terms, then))
    if isinstance(raw, list) and len(inner.point) == len(values.point):
        return table(values, source, [values.term(target, entry) for entry in listed(raw)])
    return lambda_of(x, inner.term(target, raw))


def lambda_of(variable: str, body: str) -> str:
    is_used = re.search(rf"(?<![\w.]){variable}(?![\w'])", body)
    return f"fun {variable if is_used else '_'} => {body}"


def table(values: Values, source: Term, entries: Sequence[str]) -> str:
    """The function on a finite type that has these values."""
    x, _ = values.inside(source)
    if not source.is_a(sorts.Fin):
        points = zip(elements(source), entries, strict=True)
        return lambda_of(x, cases([(f"{x} = {point}", y) for point, y in points][:-1], entries[-1]))
    if values.has_mathlib and len(entries) <= _LONGEST_LIST:
        return f"![{', '.join(entries)}]"
    if not entries:
        return "Fin.elim0"
    ends, end = [], 0
    for entry, run in groupby(entries):
        end += len(list(run))
        ends.append((f"{x}.val < {end}", entry))
    return lambda_of(x, cases(ends[:-1], entries[-1]))


# Sets and lists


@writes("List")
def _list(values: Values, sort: Term, raw: Raw) -> str:
    return f"[{', '.join(values.term(sort.children[0], entry) for entry in listed(raw))}]"


@writes("Set", "Finset", "Multiset")
def _set(values: Values, sort: Term, raw: Raw) -> str:
    points = bare(sort.children[0])
    if isinstance(raw, list):
        members = ", ".join(values.term(points, member) for member in listed(raw))
        return "{" + members + "}" if members else "∅"
    if raw == "everything":
        return "Set.univ"
    if isinstance(raw, dict):
        low = "c" if "from" in raw else "o" if "above" in raw else "i"
        high = "c" if "to" in raw else "o" if "below" in raw else "i"
        ends = (values.argument(points, raw[key]) for key in ("from", "above", "to", "below") if key in raw)
        return f"Set.I{low}{high} {' '.join(ends)}"
    x, inner = values.inside(points)
    return f"{{{x} | {inner.formula(raw, sorts.PROP)}}}"


# Vectors and matrices


@writes("EuclideanSpace")
def _vector(values: Values, sort: Term, raw: Raw) -> str:
    field, index = (REAL, sorts.Fin(sort.children[0])) if sort.is_a(sorts.Vector) else sort.children
    entries = table(values, index, [values.term(field, entry) for entry in listed(raw)])
    return f"!₂{entries[1:]}" if entries.startswith("![") else f"WithLp.toLp 2 {atom(entries)}"


@writes("Matrix")
def _matrix(values: Values, sort: Term, raw: Raw) -> str:
    rows, columns, entries = map(bare, sort.children)
    grid = [listed(row) for row in listed(raw)]
    sizes = [len(grid), *map(len, grid)]
    if rows.is_a(sorts.Fin) and columns.is_a(sorts.Fin) and 0 < min(sizes) <= max(sizes) <= _LONGEST_LIST:
        return f"!![{'; '.join(', '.join(values.term(entries, x) for x in row) for row in grid)}]"
    return f"Matrix.of {values.argument(sorts.Fn(rows, columns, entries), grid)}"
