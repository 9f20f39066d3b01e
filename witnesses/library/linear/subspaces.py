"""Subspaces of a space of finite dimension over a field."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, Term, bare
from lemmalab.statements.mathlib import linear, linear_maps as notions, sets
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.meanings import form, meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.members import Members, key_if_concrete
from lemmalab.witnesses.library.carriers.numbers import (
    INTEGERS,
    RATIONALS,
    REALS,
    Blocks,
    indices,
    multiplicity,
)
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.elimination import Rows, echelon, null_space, rank, transposed
from lemmalab.witnesses.library.linear.maps import LinearMaps, is_euclidean
from lemmalab.witnesses.library.linear.matrices import matrices
from lemmalab.witnesses.library.linear.polynomials import Polynomials
from lemmalab.witnesses.library.linear.rings import inner_sum, is_field, is_zero, star
from lemmalab.witnesses.library.linear.spaces import Space, space_of
from lemmalab.witnesses.library.linear.vectors import inner_in

_LARGEST_LISTED_SPACE = 9


class Subspace(Members):
    """The span of some rows of coordinates or, if it `is_kernel`, the solutions of them as equations.

    Going from one form to the other needs concrete numbers, so each question uses the one that is there.
    """

    def __init__(self, space: Space, rows: Rows, *, is_kernel: bool = False) -> None:
        super().__init__(space.carrier, lambda x: self.holds([space.coordinates(x)]))
        self.space, self.rows, self.is_kernel = space, rows, is_kernel

    @cached_property
    def _dual(self) -> Rows:
        return null_space(self.rows, self.space.dimension, self.space.field)

    @property
    def generators(self) -> Rows:
        return self._dual if self.is_kernel else self.rows

    @property
    def equations(self) -> Rows:
        return self.rows if self.is_kernel else self._dual

    @cached_property
    def dimension(self) -> Scalar:
        found = rank(self.rows, self.space.field)
        return scalars.subtract(self.space.dimension, found) if self.is_kernel else found

    @property
    def basis(self) -> Rows:
        return list(echelon(self.generators, self.space.field).values())

    def holds(self, vectors: Rows) -> Prop:
        field = self.space.field
        if self.is_kernel or self._is_concrete:
            return all_of(is_zero(field, inner_sum(field, row, x)) for row in self.equations for x in vectors)
        return scalars.at_most(rank([*self.rows, *vectors], field), self.dimension)

    @cached_property
    def _is_concrete(self) -> bool:
        field = self.space.field
        return all(key_if_concrete(field, x) is not None for row in self.rows for x in row)


class Subspaces(Carrier):
    """Ordered by inclusion. Their sum is their supremum."""

    def __init__(self, field: Carrier, vectors: Carrier) -> None:
        if not is_field(field):
            raise field.lacks("a submodule")
        self.space, self.name = space_of(vectors, field), f"Submodule {field.name} ({vectors.name})"

    def spanned(self, vectors: Sequence[Any]) -> Subspace:
        return Subspace(self.space, list(map(self.space.coordinates, vectors)))

    def elements(self) -> Sequence[Subspace] | None:
        """Over a finite field: each is the span of a smaller one and one more vector."""
        vectors = self.space.carrier.elements()
        if vectors is None or len(vectors) > _LARGEST_LISTED_SPACE:
            return None
        found = {self.key(self.bottom()): self.bottom()}
        for row in map(self.space.coordinates, vectors):
            larger = [Subspace(self.space, [*known.basis, row]) for known in found.values()]
            found |= {self.key(subspace): subspace for subspace in larger}
        return list(found.values())

    def adopted(self, value: Any) -> Subspace:
        if not isinstance(value, Subspace):
            raise self.lacks("an ideal")
        return value

    def members(self, value: Subspace) -> Members:
        return value

    def key(self, value: Subspace) -> Hashable:
        return tuple(tuple(map(self.space.field.key, row)) for row in value.basis)

    def at_most(self, first: Subspace, second: Subspace) -> Prop:
        if first.is_kernel and (second.is_kernel or not second.rows):
            return Subspace(self.space, first.rows).holds(second.equations)
        return second.holds(first.generators)

    def equal(self, first: Subspace, second: Subspace) -> Prop:
        small, large = (second, first) if first.is_kernel else (first, second)
        return both(self.at_most(small, large), scalars.equal(small.dimension, large.dimension))

    def maximum(self, first: Subspace, second: Subspace) -> Subspace:
        return Subspace(self.space, [*first.generators, *second.generators])

    add = maximum

    def minimum(self, first: Subspace, second: Subspace) -> Subspace:
        return Subspace(self.space, [*first.equations, *second.equations], is_kernel=True)

    def top(self) -> Subspace:
        return Subspace(self.space, [], is_kernel=True)

    def bottom(self) -> Subspace:
        return Subspace(self.space, [])

    def of_number(self, number: Scalar) -> Subspace:
        if number != 0:
            raise self.lacks("a numeral")
        return self.bottom()


subspaces = lru_cache(maxsize=128)(Subspaces)
meaning(notions.HasOrthogonalProjection)(lambda _: True)
meaning(notions.Submodule)(lambda field, vectors: subspaces(field, vectors))


def _kernel(f: Function, maps: LinearMaps) -> Subspace:
    return Subspace(maps.domain, maps.table(f), is_kernel=True)


meaning(notions.kernel)(lambda f, *, sorts: _kernel(f, sorts[0]))
meaning(notions.eigenspace)(lambda f, c, *, sorts: _kernel(sorts[0].shifted(f, c), sorts[0]))
meaning(notions.range_of)(lambda f, *, sorts, result: result.spanned(list(map(f, sorts[0].domain.basis))))
meaning(notions.subspace_image)(
    lambda f, W, *, result: result.spanned([f(W.space.vector(row)) for row in W.generators])
)


@meaning(notions.subspace_preimage)
def _preimage(f: Function, subspace: Subspace, *, sorts: list[LinearMaps]) -> Subspace:
    maps = sorts[0]
    columns = transposed(maps.table(f), maps.domain.dimension)
    rows = [[inner_sum(maps.field, row, column) for column in columns] for row in subspace.equations]
    return Subspace(maps.domain, rows, is_kernel=True)


@meaning(notions.span)
def _span(field: Carrier, vectors: Members, *, result: Subspaces) -> Subspace:
    if isinstance(vectors, Subspace) and vectors.space.field is field:
        return vectors
    # An entry that does not count is a repeat or a non-member, and 0 in its place adds nothing.
    zero = vectors.carrier.numeral(0)
    return result.spanned(
        [x if counts is True else vectors.carrier.choose(counts, x, zero) for x, counts in vectors.listed()]
    )


def _conjugated(rows: Rows, space: Space) -> Rows:
    if not is_euclidean(space.carrier):
        raise space.carrier.lacks("an orthonormal basis")
    return [[star(space.field, x) for x in row] for row in rows]


@meaning(notions.orthogonal_complement)
def _complement(subspace: Subspace) -> Subspace:
    return Subspace(
        subspace.space, _conjugated(subspace.rows, subspace.space), is_kernel=not subspace.is_kernel
    )


@meaning(notions.projection_onto)
def projection(subspace: Subspace, *, result: LinearMaps) -> Function:
    """B (Bᴴ B)⁻¹ Bᴴ, where the columns of B are a basis."""
    space, basis = subspace.space, subspace.basis
    tall = matrices(indices(space.dimension), indices(len(basis)), space.field)
    wide, square = (matrices(tall.columns, across, space.field) for across in (tall.rows, tall.columns))
    columns, starred = (
        tall.of_rows(transposed(basis, space.dimension)),
        wide.of_rows(_conjugated(basis, space)),
    )
    return result.of_matrix(
        tall.times(tall.times(columns, square.inverse(wide.times(starred, columns))), starred)
    )


@meaning(notions.LinearIndependent)
def _is_independent(field: Carrier, family: Function, *, A: Carrier, B: Carrier) -> Prop:
    space = space_of(A, field)
    if B.size == math.inf and is_field(field):
        return False
    if isinstance(B, Blocks):
        raise B.lacks("linear independence")
    rows = [space.coordinates(family(i)) for i in B.listed()]
    return scalars.at_most(len(rows), rank(rows, field))


@meaning(notions.Orthonormal)
def _is_orthonormal(field: Carrier, family: Function, *, A: Carrier, B: Carrier) -> Prop:
    def is_right(i: Any, j: Any) -> Prop:
        wanted = field.choose(B.equal(i, j), field.numeral(1), field.numeral(0))
        return field.equal(inner_in(field, A, family(i), family(j)), wanted)

    return for_all(B, lambda i: for_all(B, lambda j: is_right(i, j)))


def _subspace_in(sort: Term) -> Term | None:
    """W, where the sort is Lean's ↥W."""
    if not bare(sort).is_a(sorts.Subtype):
        return None
    predicate = as_lambda(bare(sort).children[0])
    body = bare(predicate.body)
    is_membership = body.is_a(sets.belongs) and body.children[1] == predicate.variable
    return body.children[0] if is_membership and body.children[0].sort.is_a(notions.Submodule) else None


def _dimension(carrier: Carrier, field: Carrier) -> Scalar | None:
    """None if it is infinite."""
    if isinstance(carrier, Functions) and not isinstance(carrier, LinearMaps):
        each = _dimension(carrier.target, field)
        if carrier.source.size == 0 or each == 0:
            return 0
        if each is None or carrier.source.size == math.inf:
            return None
        return scalars.multiply(scalars.total(map(multiplicity, carrier.source.listed())), each)
    is_polynomial = isinstance(carrier, Polynomials) and carrier.size == math.inf
    if is_polynomial or (field is RATIONALS and carrier in (REALS, COMPLEXES)):
        return None
    return space_of(carrier, field).dimension


@form(linear.finrank, linear.finrank_over, notions.FiniteDimensional)
def _finrank(term: App) -> Code:
    *given, sort = term.arguments
    subspace, field_code = _subspace_in(sort), compiled(given[0] if given else sorts.REAL)
    code, is_question = compiled(sort if subspace is None else subspace), term.is_a(notions.FiniteDimensional)

    def value(bindings: Bindings) -> Scalar | Prop:
        field, measured = field_code(bindings), code(bindings)
        if not (is_field(field) or field is INTEGERS):
            raise field.lacks("a dimension")
        if subspace is not None and measured.space.field is not field:
            raise field.lacks("the dimension of a subspace over another field")
        found = _dimension(measured, field) if subspace is None else measured.dimension
        if is_question:
            return found is not None
        if found is None:
            current().junk("a space of infinite dimension has finrank 0")
        return 0 if found is None else found

    return value
