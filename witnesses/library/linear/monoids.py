"""The stochastic, unitary, irreducible and nilpotent matrices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lemmalab.statements.mathlib import matrices as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain
from lemmalab.witnesses.grounding.quantifiers import exists, for_all
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import NATURALS, Numbers
from lemmalab.witnesses.library.linear.complexes import Complexes
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.library.linear.matrices import Matrices, matrices, matrix
from lemmalab.witnesses.library.linear.rings import is_domain, is_zero, star
from lemmalab.witnesses.library.networks import nx


class Submonoids(Carrier):
    """Only the named ones have values. None is searched for."""

    def __init__(self, monoid: Carrier) -> None:
        self.name = f"Submonoid ({monoid.name})"

    def members(self, value: Members) -> Members:
        return value


def _has_stochastic_rows(square: Matrices, value: Function) -> Prop:
    ring = square.entries
    zero, one = ring.numeral(0), ring.numeral(1)

    def is_law(row: Function) -> Prop:
        is_signed = for_all(square.columns, lambda j: ring.at_most(zero, row(j)))
        return is_signed is not False and both(is_signed, ring.equal(square.row.summed(row, ring), one))

    return for_all(square.rows, lambda i: is_law(value(i)))


def _has_stochastic_columns(square: Matrices, value: Function) -> Prop:
    return _has_stochastic_rows(square, matrix(lambda i, j: value(j)(i)))


def _is_unitary(ring: Carrier, value: Any) -> Prop:
    """A square matrix with an inverse on one side has it on both."""
    starred, one = star(ring, value), ring.numeral(1)
    is_square = isinstance(ring, Matrices) and is_domain(ring.entries)
    return both(
        ring.equal(ring.multiply(starred, value), one),
        is_square or ring.equal(ring.multiply(value, starred), one),
    )


def _has_volume_one(square: Matrices, value: Function) -> Prop:
    return square.entries.equal(square.determinant(value), square.entries.numeral(1))


def _those_with(places: Carrier, entries: Carrier, *tests: Callable[[Matrices, Function], Prop]) -> Members:
    square = matrices(places, places, entries)
    return Members(square, lambda value: all_of(test(square, value) for test in tests))


meaning(notions.Submonoid)(lambda monoid: Submonoids(monoid))
meaning(notions.row_stochastic)(lambda ring, places: _those_with(places, ring, _has_stochastic_rows))
meaning(notions.column_stochastic)(lambda ring, places: _those_with(places, ring, _has_stochastic_columns))
meaning(notions.doubly_stochastic)(
    lambda ring, places: _those_with(places, ring, _has_stochastic_rows, _has_stochastic_columns)
)
meaning(notions.unitary)(lambda ring: Members(ring, lambda value: _is_unitary(ring, value)))
meaning(notions.unitary_group)(lambda places, ring: _those_with(places, ring, _is_unitary))
meaning(notions.special_unitary_group)(
    lambda places, ring: _those_with(places, ring, _is_unitary, _has_volume_one)
)


def _positive_entries(square: Matrices, value: Function) -> nx.DiGraph[int] | None:
    """None if some entry is negative."""
    ring, graph = square.entries, nx.DiGraph()
    for i, row in enumerate(square.table(value)):
        graph.add_node(i)
        for j, entry in enumerate(row):
            if not certain(ring.at_most(ring.numeral(0), entry)):
                return None
            graph.add_edges_from([] if certain(is_zero(ring, entry)) else [(i, j)])
    return graph


@meaning(notions.IsIrreducible)
def _is_irreducible(value: Function, *, sorts: list[Matrices]) -> bool:
    """The paths must have steps, so that the 1 × 1 matrix 0 is not."""
    graph = _positive_entries(sorts[0], value)
    return graph is not None and (not graph or (bool(graph.edges) and nx.is_strongly_connected(graph)))


@meaning(notions.IsPrimitive)
def _is_primitive(value: Function, *, sorts: list[Matrices]) -> bool:
    graph = _positive_entries(sorts[0], value)
    return _is_irreducible(value, sorts=sorts) and (not graph or nx.is_aperiodic(graph))


@meaning(notions.IsNilpotent)
def _is_nilpotent(value: Any, *, A: Carrier) -> Prop:
    """If any power vanishes, that of the dimension does, or in a finite ring that of the size."""
    if isinstance(A, LinearMaps):
        return _is_nilpotent(A.matrix(value), A=A.matrices)
    if isinstance(A, Matrices) and is_domain(A.entries):
        return is_zero(A, A.power(value, len(A.table(value)), NATURALS))
    if isinstance(A, Numbers | Complexes):
        return is_zero(A, value)
    if (elements := A.elements()) is not None:
        return is_zero(A, A.power(value, len(elements), NATURALS))
    return exists(NATURALS, lambda n: is_zero(A, A.power(value, n, NATURALS)))
