"""What Lean exports. `static/Export.lean` describes the nodes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NotRequired, TypeAlias, TypedDict

Node: TypeAlias = list[Any]
Position: TypeAlias = tuple[int, int]
"""As Lean counts: lines from 1, and characters from 0."""


class Table(TypedDict, total=False):
    nodes: list[Node]
    body: int
    failure: str
    """Why Lean gave no nodes."""


class Constant(Table):
    name: str
    """As the user writes it, where the key of a private one is longer."""
    binders: list[tuple[str, bool]]
    """The name of each, and whether it is explicit."""
    is_own: bool
    """False for Lean's and Mathlib's."""
    is_reducible: bool
    doc: str
    owner: str | None
    """The type whose field or constructor it is."""
    parameters: NotRequired[list[int]]
    result: NotRequired[int]
    is_inductive: NotRequired[bool]
    """Whether it is the least predicate that its body gives back."""
    fields: NotRequired[list[int]]
    """Of a structure."""
    variants: NotRequired[list[list[int]]]
    """Of any other inductive type with data: the fields of each constructor."""
    constructors: NotRequired[list[str]]


Constants: TypeAlias = Mapping[str, Constant]


class Theorem(Table):
    name: str
    doc: str
    has_sorry: bool
    position: Position
    """Of its name."""
    start: Position
    end: Position
    universes: list[str]
    uses: list[str]
    """The user's theorems that its proof cites."""


class Export(TypedDict):
    """Of one file or module."""

    theorems: list[Theorem]
    constants: Constants
    equal: NotRequired[Mapping[str, list[str]]]
    """For each of the user's constants, those of the reference that are definitionally equal to it."""


def children_of(node: Node) -> Iterator[int]:
    """The nodes that make up a term, without its type. Of an instance, only its variables."""
    match node:
        case ["app", _, arguments, _]:
            yield from arguments
        case ["forall" | "fun" | "let", *parts]:
            yield from parts
        case ["apply", function, argument, _]:
            yield from (function, argument)
        case ["as", term, _] | ["var", _, term, _, _]:
            yield term
        case ["unknown", _, variables, _] | ["instance", _, _, variables, _, _]:
            yield from variables
        case ["cases", _, subject, branches, _]:
            yield from (subject, *(branch[-1] for branch in branches))


def nodes_under(nodes: Sequence[Node], index: int) -> set[int]:
    reached, pending = {index}, [index]
    while pending:
        new = set(children_of(nodes[pending.pop()])) - reached
        reached |= new
        pending += new
    return reached


def bound_by(node: Node) -> list[int]:
    if node[0] == "cases":
        return [variable for _, fields, results, _ in node[3] for variable in (*fields, *results)]
    return [node[1]] if node[0] in ("forall", "fun", "let") else []
