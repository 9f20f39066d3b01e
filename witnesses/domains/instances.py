"""Read the values of an instance: exact numbers, vectors, matrices and formulas."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import structure_of
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.sorts import (
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    REAL,
    Fin,
    MatrixOf,
    is_number,
    is_point,
    is_tuple,
)
from lemmalab.statements.core.terms import ARROW, Term, Var
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.effort import Effort, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.formula import Formula

MAX_DIMENSION = 20_000
INFINITY = "oo"
ROOT_WORDS = ("nsolve", "CRootOf")
_PLAIN_FRACTION = re.compile(r"-?[0-9]{1,100}/[1-9][0-9]{0,100}")


@dataclass(frozen=True)
class Reader:
    """How a key is read, given the dimension. `spans` says that its list has one entry per coordinate."""

    read: Callable[[Any, int], Any]
    spans: bool = False


def number(raw: Any) -> Quantity:
    if isinstance(raw, bool) or not isinstance(raw, int | Fraction | float | str):
        raise InputError(f"expected a number, not {_described(raw)}")
    return Quantity.of(raw) if isinstance(raw, int | Fraction) else _number_from_text(str(raw))


def _number_from_text(source: str) -> Quantity:
    if not source.strip():
        raise InputError("expected a number, but the value is empty")
    if _PLAIN_FRACTION.fullmatch(source):
        return Quantity.of(Fraction(source))
    formula, roots = source, dict[str, Quantity]()
    if any(word in source for word in ROOT_WORDS):
        # Roots are found by the scalar search, which itself reads instances.
        from lemmalab.witnesses.domains.root_values import with_roots_named

        formula, roots = with_roots_named(source)
    term = _parsed_number(formula, frozenset(roots))
    try:
        value: Quantity = Scope(Witness(), Effort()).binding(roots).value(term)
    except Undecided as error:
        raise InputError(f"cannot evaluate {source!r}: {error}") from None
    if value.origin.junk:
        raise InputError(f"{source!r} is undefined on paper ({', '.join(sorted(value.origin.junk))})")
    return value


@lru_cache(maxsize=4096)
def _parsed_number(source: str, names: frozenset[str]) -> Term:
    term = parse(source)
    if term.free.keys() - names or not is_number(term.sort):
        raise InputError(f"expected a number, not {source!r}")
    return term


def _described(raw: Any) -> str:
    return {list: "a list", dict: "a table", type(None): "null"}.get(type(raw), repr(raw))


@cache
def _number_in(sort: Term) -> Reader:
    def read(raw: Any, _: int) -> Quantity:
        if sort == ENNREAL and raw == INFINITY:
            return Quantity.infinity("arithmetic")
        value = number(raw)
        if sort in (NAT, INT) and not (value.is_exact and value.rational.q == 1):
            raise InputError(f"expected a whole number, not {raw}")
        if sort in (NAT, NNREAL, ENNREAL) and value.sign() == -1:
            raise InputError(f"cannot be negative, but is {raw}")
        return value

    return Reader(read)


def _listed(raw: Any, length: int | None) -> list[Any]:
    """In dimension 1, a bare entry may stand for the list of it."""
    entries = list(raw) if isinstance(raw, list | tuple) else [raw]
    if length is not None and len(entries) != length:
        raise InputError(f"expected a list of {length} (the dimension), but it has {len(entries)}")
    return entries


def _numbers(raw: Any, length: int | None) -> Any:
    return np.array([number(entry) for entry in _listed(raw, length)], dtype=object)


def _matrix(raw: Any, dimension: int) -> Any:
    return np.array([_numbers(row, dimension) for row in _listed(raw, dimension)], object).reshape(
        dimension, dimension
    )


def _index(raw: Any, dimension: int) -> int:
    position = int(INTEGER.read(raw, dimension))
    if not 1 <= position <= dimension:
        raise InputError(f"expected an index from 1 to {dimension}, not {raw}")
    return position - 1


def _formula_text(raw: Any) -> str:
    if isinstance(raw, bool) or not isinstance(raw, int | Fraction | float | str):
        raise InputError(f"expected a formula, not {_described(raw)}")
    return str(raw)


def _matrix_function(raw: Any, dimension: int) -> Formula:
    """A single entry stands for that multiple of the identity."""
    if not isinstance(raw, list | tuple):
        raw = [[raw if row == column else 0 for column in range(dimension)] for row in range(dimension)]
    rows = [[_formula_text(entry) for entry in _listed(row, dimension)] for row in _listed(raw, dimension)]
    return Formula.parse(np.array(rows, object).reshape(dimension, dimension), dimension)


def _sequence(raw: Any, _: int) -> Any:
    if isinstance(raw, str) and "x1" in raw:
        return FUNCTION.read(raw, 1)
    return _numbers(raw, None)


NUMBER, INTEGER, NATURAL = _number_in(REAL), _number_in(INT), _number_in(NAT)
LIST = Reader(lambda raw, _: _numbers(raw, None))
SEQUENCE = Reader(_sequence)
VECTOR = Reader(_numbers, spans=True)
MATRIX = Reader(_matrix, spans=True)
INDEX = Reader(_index)
FUNCTION = Reader(lambda raw, d: Formula.parse(_formula_text(raw), d))
REAL_FUNCTION = Reader(lambda raw, _: FUNCTION.read(raw, 1))
VECTOR_FUNCTION = Reader(
    lambda raw, d: Formula.parse([_formula_text(e) for e in _listed(raw, d)], d), spans=True
)
MATRIX_FUNCTION = Reader(_matrix_function)


def _reader_for(sort: Term) -> Reader | None:
    if is_number(sort):
        return _number_in(sort)
    if is_point(sort) or is_tuple(sort):
        return VECTOR
    if sort.is_a(MatrixOf, Fin):
        return MATRIX if sort.is_a(MatrixOf) else INDEX
    if not sort.is_a(ARROW):
        return None
    domain, target = sort.children
    if domain == NAT and target == REAL:
        return SEQUENCE
    if domain == target == REAL:
        return REAL_FUNCTION
    if is_point(domain) and (target == REAL or is_point(target)):
        return FUNCTION if target == REAL else VECTOR_FUNCTION
    return None


def fields_of(variable: Var) -> Sequence[Var]:
    """The keys that give it a value: a structure's fields, or else the variable itself."""
    structure = structure_of(variable.sort)
    return structure.fields if structure else [variable]


def _readers_by_sort(milestone: Milestone) -> dict[str, Reader]:
    fields = (field for variable in milestone.variables.values() for field in fields_of(variable))
    return {field.name: reader for field in fields if (reader := _reader_for(field.sort))}


def readers(milestone: Milestone, witness: Witness, siblings: Iterable[Milestone] = ()) -> dict[str, Reader]:
    """Every key that an instance may have. A variable of the milestone itself has the last word."""
    found: dict[str, Reader] = {}
    for table in (*map(_readers_by_sort, siblings), witness.readers, _readers_by_sort(milestone)):
        found |= table
    return {"d": NATURAL, **found} if any(reader.spans for reader in found.values()) else found


def dimension_of(instance: Instance, known: Mapping[str, Reader]) -> int | None:
    """The key `d`, or else the length of a list with one entry per coordinate."""
    if "d" in instance and known["d"] is not NUMBER and any(r.spans or r is INDEX for r in known.values()):
        return int(_read("d", instance["d"], NATURAL, 0))
    return next((len(_listed(raw, None)) for key, raw in instance.items() if known[key].spans), None)


AlreadyRead = dict[str, tuple[tuple[Any, int], Any]]
"""By key: what was written and in which dimension, and the value read from it."""


def read_instance(
    instance: Instance, known: Mapping[str, Reader], earlier: AlreadyRead | None = None
) -> dict[str, Any]:
    """The values of the keys, with the dimension `d` added where a list shows it."""
    reject_unknown_keys(instance, known)
    found = dimension_of(instance, known)
    dimension = 1 if found is None else found
    if dimension > MAX_DIMENSION:
        raise InputError(f"d: the dimension may be at most {MAX_DIMENSION}")
    earlier = {} if earlier is None else earlier
    for key, raw in instance.items():
        if key not in earlier or earlier[key][0] != (raw, dimension):
            earlier[key] = (raw, dimension), _read(key, raw, known[key], dimension)
    values = {key: earlier[key][1] for key in instance}
    return values if found is None else {"d": Quantity.of(dimension), **values}


def _read(key: str, raw: Any, reader: Reader, dimension: int) -> Any:
    try:
        return reader.read(raw, dimension)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def is_modest(instance: Instance) -> bool:
    """Whether each number written in it is 0, or within a factor of 100 of 1."""
    sizes = map(Fraction, re.findall(r"[0-9]+(?:/[1-9][0-9]*)?", str(list(plain(instance).values()))))
    return all(not size or Fraction(1, 100) <= size <= 100 for size in sizes)


def described(instance: Instance) -> str:
    return ", ".join(f"{name} = {value}" for name, value in plain(instance).items()) or "the only instance"


def plain(raw: Any) -> Any:
    """An instance or one of its values as JSON holds it: fractions and huge numbers become text."""
    if isinstance(raw, Mapping):
        return {key: plain(value) for key, value in raw.items()}
    if isinstance(raw, bool):
        return raw
    if isinstance(raw, list | tuple | np.ndarray):
        return [plain(entry) for entry in raw]
    if isinstance(raw, int | Fraction) and raw.denominator == 1 and abs(raw.numerator) < 2**53:
        return int(raw)
    return str(raw)
