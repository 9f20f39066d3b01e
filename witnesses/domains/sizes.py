"""The sizes that a sort has, and how the lists of an instance show them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lemmalab.statements.core.definitions import structure_of
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import NAT, Fin, MatrixOf, Vector, is_point
from lemmalab.statements.core.terms import ARROW, Term, Var, bare, specialised

MAX_DIMENSION = 20_000
DIMENSION = Var("d", NAT)
"""An instance, or a rule, may call the first size of a statement so, whatever its own name is."""


def fields_of(variable: Var) -> Sequence[Var]:
    """The keys that give it a value: a structure's fields, or else the variable itself."""
    structure = structure_of(variable.sort)
    if structure is None:
        return [variable]
    arguments = structure.inferred(variable.sort.children)
    return [field.with_sort(specialised(field.sort, arguments)) for field in structure.fields]


def size_of(sort: Term) -> Term | None:
    """The n of `Fin n` or `Vector(n)`. A Euclidean type variable stands for its own dimension."""
    if sort.is_a(Fin, Vector):
        return bare(sort.children[0])
    return sort if is_point(sort) else None


def list_sizes(sort: Term) -> tuple[Term, ...]:
    """What gives the length of the list that a value is written as, and that of the lists inside it."""
    if sort.is_a(ARROW) and all(map(is_point, sort.children)):
        indices = [sort.children[1]]
    elif sort.is_a(ARROW, MatrixOf):
        indices = [*sort.children[:-1]] if all(part.is_a(Fin) for part in sort.children[:-1]) else []
    else:
        indices = [sort] if is_point(sort) else []
    return tuple(size for size in map(size_of, indices) if size is not None)


def size_variables(variables: Sequence[Var]) -> frozenset[str]:
    """The natural numbers that some variable's sort has as its size."""
    sizes: list[Term] = []
    for part in (part for variable in variables for part in variable.sort.subterms()):
        if part.is_a(Fin, Vector):
            sizes.append(part.children[0])
        elif structure := structure_of(part):
            inner = size_variables(structure.fields)
            given = zip(structure.parameters, part.children, strict=False)
            sizes += [argument for parameter, argument in given if parameter.name in inner]
    return frozenset(size.name for size in map(bare, sizes) if isinstance(size, Var) and size.sort == NAT)


def listed(raw: Any, length: int | None = None) -> list[Any]:
    """A bare entry may stand for the list of it, and {"value": v, "times": n} for a run of equal ones."""
    entries: list[Any] = []
    for entry in raw if isinstance(raw, list | tuple) else [raw]:
        if not (isinstance(entry, dict) and entry.keys() == {"value", "times"}):
            entries.append(entry)
        elif isinstance(entry["times"], int) and 0 <= entry["times"] <= MAX_DIMENSION:
            entries += [entry["value"]] * entry["times"]
        else:
            raise InputError(f"times must be a whole number from 0 to {MAX_DIMENSION}")
    if length is not None and len(entries) != length:
        raise InputError(f"expected a list of {length} (the dimension), but it has {len(entries)}")
    return entries


def written_out(raw: Any) -> Any:
    """An instance or a value, with each run of equal entries as those entries."""
    if isinstance(raw, Mapping):
        return {key: written_out(value) for key, value in raw.items()}
    return [written_out(entry) for entry in listed(raw)] if isinstance(raw, list) else raw


def lengths(raw: Any) -> Iterator[int]:
    """Of a list, of its first entry, and so on inwards."""
    while True:
        entries = listed(raw)
        yield len(entries)
        if not entries:
            return
        raw = entries[0]
