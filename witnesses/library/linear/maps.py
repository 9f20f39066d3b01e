"""Linear maps. Any callable that is linear is one, and its matrix is read off the standard basis."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from lemmalab.statements.core.sorts import ContinuousLinearMap, LinearMap
from lemmalab.statements.mathlib import linear_maps as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Euclidean, Function, Functions
from lemmalab.witnesses.library.carriers.numbers import REALS, indices
from lemmalab.witnesses.library.carriers.products import Pairs
from lemmalab.witnesses.library.linear import spectra
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.elimination import Rows, transposed
from lemmalab.witnesses.library.linear.matrices import Matrices, conjugate_transpose, matrices
from lemmalab.witnesses.library.linear.rings import inner_sum, is_unit, is_zero, star
from lemmalab.witnesses.library.linear.spaces import Space, composite_space, space_of
from lemmalab.witnesses.library.linear.vectors import inner_in
from lemmalab.witnesses.symbolic.nodes import Kind, Node


class ByMatrix:
    """A map that keeps its matrix, with all that is known of that."""

    def __init__(self, carrier: LinearMaps, matrix: Function) -> None:
        self.matrix, rows = matrix, carrier.matrices.table(matrix)
        domain, codomain = carrier.domain, carrier.codomain

        def image(x: Any) -> Any:
            coordinates = domain.coordinates(x)
            current().spend(len(rows))
            return codomain.vector([inner_sum(carrier.field, row, coordinates) for row in rows])

        self._image = remembering(image)

    def __call__(self, x: Any) -> Any:
        return self._image(x)


class LinearMaps(Functions):
    """The product is composition, and the norm is the operator norm.

    Whatever needs a matrix needs finite dimensions, where every linear map is continuous.
    """

    def __init__(self, field: Carrier, source: Carrier, target: Carrier) -> None:
        super().__init__(source, target)
        self.field, self.name = field, f"({source.name}) →ₗ[{field.name}] {target.name}"

    @cached_property
    def domain(self) -> Space:
        return space_of(self.source, self.field)

    @cached_property
    def codomain(self) -> Space:
        return space_of(self.target, self.field)

    @cached_property
    def matrices(self) -> Matrices:
        return matrices(indices(self.codomain.dimension), indices(self.domain.dimension), self.field)

    def matrix(self, value: Function) -> Function:
        if isinstance(value, ByMatrix):
            return value.matrix
        columns = [self.codomain.coordinates(value(x)) for x in self.domain.basis]
        return self.matrices.of_rows(transposed(columns, self.codomain.dimension))

    def table(self, value: Function) -> Rows:
        return self.matrices.table(self.matrix(value))

    def of_matrix(self, matrix: Function) -> Function:
        return ByMatrix(self, matrix)

    @property
    def size(self) -> int | float | None:  # type: ignore[override]
        return self.matrices.size

    def elements(self) -> Sequence[Function] | None:
        found = None if self.field.elements() is None else self.matrices.elements()
        return None if found is None else list(map(self.of_matrix, found))

    def kinds(self) -> Sequence[Kind]:
        return self.matrices.kinds()

    def coordinates(self, value: Function) -> Sequence[Scalar]:
        return self.matrices.coordinates(self.matrix(value))

    def assembled(self, coordinates: Iterator[Scalar]) -> Function:
        return self.of_matrix(self.matrices.assembled(coordinates))

    def generic(self) -> tuple[Function, list[Node]]:
        matrix, variables = self.matrices.generic()
        return self.of_matrix(matrix), variables

    def admits(self, value: Function) -> Prop:
        return True

    def key(self, value: Function) -> Hashable:
        return self.matrices.key(self.matrix(value))

    def equal(self, first: Function, second: Function) -> Prop:
        return first is second or all_of(self.target.equal(first(x), second(x)) for x in self.domain.basis)

    def adopted(self, value: Function) -> Function:
        return value

    def of_number(self, number: Scalar) -> Function:
        if number == 0:
            return super().of_number(0)
        factor = self.field.of_number(number)
        return remembering(lambda x: x if number == 1 else self.target.scale(factor, x, self.field))

    def multiply(self, first: Function, second: Function) -> Function:
        return remembering(lambda x: first(second(x)))

    def power(self, base: Function, exponent: Any, exponents: Carrier) -> Function:
        return self.of_matrix(self.matrices.power(self.matrix(base), exponent, exponents))

    def inverse(self, value: Function) -> Function:
        return self.of_matrix(self.matrices.inverse(self.matrix(value)))

    def divide(self, first: Function, second: Function) -> Function:
        return self.multiply(first, self.inverse(second))

    def shifted(self, value: Function, by: Any) -> Function:
        """f − by · id."""
        return remembering(lambda x: self.target.subtract(value(x), self.target.scale(by, x, self.field)))

    def _orthonormal_matrix(self, value: Function) -> Function:
        if not (is_euclidean(self.source) and is_euclidean(self.target)):
            raise self.lacks("the adjoint")
        return self.matrix(value)

    def adjoint(self, value: Function) -> Function:
        backwards = linear_maps(self.field, self.target, self.source)
        return backwards.of_matrix(conjugate_transpose(self._orthonormal_matrix(value), self.field))

    def is_positive(self, value: Function) -> Prop:
        return self.matrices.is_definite(self._orthonormal_matrix(value), is_strict=False)

    def at_most(self, first: Function, second: Function) -> Prop:
        """Loewner's order."""
        return self.is_positive(self.subtract(second, first))

    def norm(self, value: Function) -> Scalar:
        basis, source, target = self.domain.basis, self.source, self.target
        if len(basis) <= 1:
            return scalars.largest(scalars.divide(target.norm(value(x)), source.norm(x)) for x in basis)
        if self.field is REALS and _is_cube(source):
            # A convex function is largest at a corner.
            current().spend(2 ** len(basis))
            corners = (self.domain.vector([1, *signs]) for signs in product((1, -1), repeat=len(basis) - 1))
            return scalars.largest(target.norm(value(corner)) for corner in corners)
        if is_euclidean(source) and is_euclidean(target):
            return self.matrices.spectral_norm(self.matrix(value))
        if is_euclidean(source) and self.field is REALS and _is_cube(target):
            lengths = (spectra.singular_values([row], len(row), REALS)[0] for row in self.table(value))
            return scalars.largest(lengths)
        raise self.lacks("the operator norm")

    def distance(self, first: Function, second: Function) -> Scalar:
        return self.norm(self.subtract(first, second))


linear_maps = lru_cache(maxsize=256)(LinearMaps)


def is_euclidean(carrier: Carrier) -> bool:
    """Whether its norm is the 2-norm of its coordinates."""
    if isinstance(carrier, LinearMaps):
        sides = carrier.source, carrier.target
        return carrier.field in sides and all(map(is_euclidean, sides))
    return carrier in (REALS, COMPLEXES) or (isinstance(carrier, Euclidean) and is_euclidean(carrier.target))


def _is_cube(carrier: Carrier) -> bool:
    """Whether its norm is the largest of its real coordinates."""
    if type(carrier) is Pairs:
        return all(map(_is_cube, carrier.parts))
    return carrier is REALS or (type(carrier) is Functions and _is_cube(carrier.target))


@composite_space.register
def _space_of_maps(carrier: LinearMaps, field: Carrier) -> Space:
    entries = space_of(carrier.matrices, field)
    return Space(
        carrier,
        field,
        entries.dimension,
        lambda value: entries.coordinates(carrier.matrix(value)),
        lambda coordinates: carrier.of_matrix(entries.assembled(coordinates)),
    )


@star.register
def _star(ring: LinearMaps, value: Function) -> Function:
    return ring.adjoint(value)


@is_unit.register
def _is_unit(ring: LinearMaps, value: Function) -> Prop:
    return is_unit(ring.matrices, ring.matrix(value))


meaning(LinearMap, ContinuousLinearMap)(lambda *carriers: linear_maps(*carriers))
meaning(notions.compose, notions.compose_continuous)(lambda g, f: remembering(lambda x: g(f(x))))
meaning(notions.identity, notions.continuous_identity)(lambda *_: lambda x: x)
meaning(notions.adjoint, notions.continuous_adjoint)(lambda f, *, sorts: sorts[0].adjoint(f))
meaning(notions.as_linear, notions.as_continuous)(lambda f: f)
meaning(notions.coordinate_map)(lambda _, index: lambda x: x(index))
meaning(notions.first_projection)(lambda *_: lambda pair: pair[0])
meaning(notions.second_projection)(lambda *_: lambda pair: pair[1])
meaning(notions.smul_right, notions.continuous_smul_right)(
    lambda f, y, *, B, K: remembering(lambda x: B.scale(f(x), y, K))
)
meaning(notions.line_through, notions.continuous_line_through)(
    lambda *given, A, K: remembering(lambda t: A.scale(t, given[-1], K))
)
meaning(notions.inner_with, notions.to_dual)(
    lambda *given, A, K: remembering(lambda y: inner_in(K, A, given[-1], y))
)
meaning(notions.rank_one)(lambda K, y, x, *, A, B: remembering(lambda z: B.scale(inner_in(K, A, x, z), y, K)))
meaning(notions.matrix_of_map)(lambda f, *, sorts, result: result.of_rows(sorts[0].table(f)))
meaning(notions.map_determinant)(lambda f, *, sorts: sorts[0].matrices.determinant(sorts[0].matrix(f)))
meaning(notions.map_charpoly)(lambda f, *, sorts, result: result.characteristic(sorts[0].table(f)))
meaning(notions.IsSymmetric)(lambda f, *, sorts: sorts[0].equal(sorts[0].adjoint(f), f))
meaning(notions.IsPositive, notions.IsPositiveOperator)(lambda f, *, sorts: sorts[0].is_positive(f))


@meaning(notions.map_of_matrix, notions.euclidean_map, notions.euclidean_operator)
def _map_of_matrix(matrix: Function, *, sorts: list[Matrices], result: LinearMaps) -> Function:
    is_same = sorts[0] is result.matrices
    return result.of_matrix(matrix if is_same else result.matrices.of_rows(sorts[0].table(matrix)))


@meaning(notions.map_trace)
def _trace(field: Carrier, space: Carrier, value: Function) -> Any:
    return field.total(row[i] for i, row in enumerate(linear_maps(field, space, space).table(value)))


@meaning(notions.HasEigenvector)
def _has_eigenvector(f: Function, factor: Any, x: Any, *, A: Carrier, K: Carrier) -> Prop:
    return both(A.equal(f(x), A.scale(factor, x, K)), deny(is_zero(A, x)))
