"""Read the values of an instance: exact numbers, vectors, matrices and formulas."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from flint import fmpq

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.sorts import (
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    REAL,
    TYPE,
    MatrixOf,
    is_number,
    is_point,
    is_tuple,
)
from lemmalab.statements.core.terms import ARROW, Term, Var
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.domains.sizes import (
    DIMENSION,
    MAX_DIMENSION,
    fields_of,
    lengths,
    list_sizes,
    listed,
    size_of,
)
from lemmalab.witnesses.evaluation.evaluator import Scope, Space
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.effort import Effort, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.formula import Formula

INFINITY = "oo"
ROOT_WORDS = ("nsolve", "CRootOf")
_PLAIN_FRACTION = re.compile(r"-?[0-9]{1,100}/[1-9][0-9]{0,100}")


@dataclass(frozen=True)
class Reader:
    """How a key is read, given the values of its `sizes`. One that has none is given the dimension."""

    read: Callable[..., Any]
    sizes: tuple[Term, ...] = ()
    spans: int = 0
    """How many of the first sizes are the lengths of its list, and of the lists inside that."""

    def sized(self, *sizes: Term) -> Reader:
        return replace(self, sizes=sizes)


def number(raw: Any) -> Quantity:
    if isinstance(raw, str) and _PLAIN_FRACTION.fullmatch(raw):
        return Quantity(fmpq(*map(int, raw.split("/"))))
    if isinstance(raw, bool) or not isinstance(raw, int | Fraction | float | str):
        raise InputError(f"expected a number, not {_described(raw)}")
    return Quantity.of(raw) if isinstance(raw, int | Fraction) else _number_from_text(str(raw))


def _number_from_text(source: str) -> Quantity:
    if not source.strip():
        raise InputError("expected a number, but the value is empty")
    formula, roots = source, dict[str, Quantity]()
    if any(word in source for word in ROOT_WORDS):
        # Roots are found by the scalar search, which itself reads instances.
        from lemmalab.witnesses.domains.root_values import with_roots_named

        formula, roots = with_roots_named(source)
    term = _parsed_number(formula, frozenset(roots))
    try:
        value = _closed_value(term, roots)
    except Undecided as error:
        raise InputError(f"cannot evaluate {source!r}: {error}") from None
    if value.origin.junk:
        raise InputError(f"{source!r} is undefined on paper ({', '.join(sorted(value.origin.junk))})")
    return value


def _closed_value(term: Term, values: Mapping[str, Quantity]) -> Quantity:
    value: Quantity = Scope(Witness(), Effort()).binding(values).value(term)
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


def _numbers(raw: Any, length: int | None) -> Any:
    return np.array([number(entry) for entry in listed(raw, length)], dtype=object)


def _matrix(raw: Any, rows: int, columns: int | None = None, *, entry: Term = REAL) -> Any:
    columns, read = rows if columns is None else columns, _number_in(entry).read
    entries = [read(value, 1) for row in listed(raw, rows) for value in listed(row, columns)]
    return np.array(entries, object).reshape(rows, columns)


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
    rows = [[_formula_text(entry) for entry in listed(row, dimension)] for row in listed(raw, dimension)]
    return Formula.parse(np.array(rows, object).reshape(dimension, dimension), dimension)


def _sequence(raw: Any, _: int) -> Any:
    if isinstance(raw, str) and "x1" in raw:
        return FUNCTION.read(raw, 1)
    return _numbers(raw, None)


def _vector_function(raw: Any, length: int, dimension: int | None = None) -> Formula:
    entries = [_formula_text(entry) for entry in listed(raw, length)]
    return Formula.parse(entries, length if dimension is None else dimension)


NUMBER, INTEGER, NATURAL = _number_in(REAL), _number_in(INT), _number_in(NAT)
LIST = Reader(lambda raw, _: _numbers(raw, None))
SEQUENCE = Reader(_sequence)
VECTOR = Reader(_numbers, (DIMENSION,), spans=1)
MATRIX = Reader(_matrix, (DIMENSION, DIMENSION), spans=2)
INDEX = Reader(_index, (DIMENSION,))
FUNCTION = Reader(lambda raw, d: Formula.parse(_formula_text(raw), d), (DIMENSION,))
REAL_FUNCTION = Reader(lambda raw, _: FUNCTION.read(raw, 1))
VECTOR_FUNCTION = Reader(_vector_function, (DIMENSION, DIMENSION), spans=1)
MATRIX_FUNCTION = Reader(_matrix_function, (DIMENSION,))


def _reader_for(sort: Term) -> Reader | None:
    if is_number(sort):
        return _number_in(sort)
    if is_point(sort) or is_tuple(sort):
        return VECTOR.sized(*list_sizes(sort))
    if sort.is_a(MatrixOf) and list_sizes(sort) and is_number(entry := sort.children[2]):
        return replace(MATRIX, read=partial(_matrix, entry=entry), sizes=list_sizes(sort))
    if (count := size_of(sort)) is not None:
        return INDEX.sized(count)
    if not sort.is_a(ARROW):
        return None
    domain, target = sort.children
    if domain == NAT and target == REAL:
        return SEQUENCE
    if domain == target == REAL:
        return REAL_FUNCTION
    if not is_point(domain) or (dimension := size_of(domain)) is None:
        return None
    if is_point(target):
        return VECTOR_FUNCTION.sized(*list_sizes(target), dimension)
    return FUNCTION.sized(dimension) if target == REAL else None


@lru_cache(maxsize=256)
def _readers_by_sort(milestone: Milestone) -> dict[str, Reader]:
    fields = (field for variable in milestone.variables.values() for field in fields_of(variable))
    return {field.name: reader for field in fields if (reader := _reader_for(field.sort))}


class Readers(dict[str, Reader]):
    """Every key that an instance may have."""

    dimension: Term | None = None
    """The first size among the sorts. A key that a witness declares has no sort, and takes this one."""
    is_called_d = False
    """Whether `d` is free to stand for it."""


def readers(milestone: Milestone, witness: Witness, siblings: Iterable[Milestone] = ()) -> Readers:
    """A variable of the milestone itself has the last word."""
    own, others = _readers_by_sort(milestone), [*map(_readers_by_sort, siblings)]
    tables = (own, *others, witness.readers)
    sizes = (size for table in tables for reader in table.values() for size in reader.sizes)
    found, dimension = Readers(), next(sizes, None)
    declared = {
        key: reader.sized(*(dimension if size is DIMENSION and dimension else size for size in reader.sizes))
        if reader.sizes
        else reader
        for key, reader in witness.readers.items()
    }
    for table in (*others, declared, own):
        found.update(table)
    if dimension is not None:
        found.dimension = dimension
        found.is_called_d = "d" not in own or dimension.sort == TYPE
        found.setdefault("d", NATURAL)
    return found


def _sizes_in(instance: Instance, known: Readers) -> dict[Term, int]:
    """Each is what the instance says, or else the length of the first list that has that size."""
    if known.dimension is None:
        return {}
    sized = [(known[key], raw) for key, raw in instance.items() if key in known and known[key].sizes]
    wanted = {size for reader, _ in sized for size in reader.sizes} | {known.dimension}
    found: dict[Term, int] = {}
    for variable in {v for size in wanted for v in size.free.values()}:
        if variable.name in instance and known.get(variable.name) is NATURAL:
            found[variable] = int(_read(variable.name, instance[variable.name], NATURAL, 1))
    if known.is_called_d and "d" in instance and known["d"] is NATURAL:
        found.setdefault(known.dimension, int(_read("d", instance["d"], NATURAL, 1)))
    for reader, raw in () if wanted <= found.keys() else sized:
        for size, length in zip(reader.sizes[: reader.spans], lengths(raw), strict=False):
            found.setdefault(size, length)
    for size in wanted:
        # One such as n + 1 follows from its variables, wherever they are known.
        if not isinstance(size, Var) and found.keys() >= set(size.free.values()):
            found[size] = int(
                _closed_value(size, {v.name: Quantity.of(found[v]) for v in size.free.values()})
            )
        if found.get(size, 0) > MAX_DIMENSION:
            raise InputError(f"{size}: the dimension may be at most {MAX_DIMENSION}")
    return found


def _by_name(sizes: Mapping[Term, int], known: Readers) -> dict[Var, int]:
    named = {size: count for size, count in sizes.items() if isinstance(size, Var)}
    if known.is_called_d and known.dimension is not None and known.dimension in sizes:
        named.setdefault(DIMENSION, sizes[known.dimension])
    return named


def named_sizes(instance: Instance, known: Readers) -> dict[str, int]:
    return {size.name: count for size, count in _by_name(_sizes_in(instance, known), known).items()}


def dimension_of(instance: Instance, known: Readers) -> int | None:
    return None if known.dimension is None else _sizes_in(instance, known).get(known.dimension)


AlreadyRead = dict[str, tuple[tuple[Any, ...], Any]]
"""By key: what was written and at which sizes, and the value read from it."""


def read_instance(instance: Instance, known: Readers, earlier: AlreadyRead | None = None) -> dict[str, Any]:
    """The values of the keys, and of the sizes that their lists show. A size that nothing shows is 1."""
    reject_unknown_keys(instance, known)
    sizes, earlier = _sizes_in(instance, known), {} if earlier is None else earlier
    dimension = [1 if known.dimension is None else sizes.get(known.dimension, 1)]
    values = {
        size.name: Space(count) if size.sort == TYPE else Quantity.of(count)
        for size, count in _by_name(sizes, known).items()
    }
    for key, raw in instance.items():
        reader = known[key]
        counts = [sizes.get(size, 1) for size in reader.sizes] or dimension
        if key not in earlier or earlier[key][0] != (raw, counts):
            earlier[key] = (raw, counts), _read(key, raw, reader, *counts)
        values[key] = earlier[key][1]
    return values


def _read(key: str, raw: Any, reader: Reader, *sizes: int) -> Any:
    try:
        return reader.read(raw, *sizes)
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
