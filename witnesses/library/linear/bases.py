"""Bases, and the linear maps that are invertible or keep the norm."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache, partial
from typing import Any

from lemmalab.statements.mathlib import bases as notions
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, certain
from lemmalab.witnesses.library.carriers.functions import Function, euclidean, functions
from lemmalab.witnesses.library.linear.maps import LinearMaps, linear_maps
from lemmalab.witnesses.library.linear.matrices import matrix
from lemmalab.witnesses.library.linear.rings import is_unit
from lemmalab.witnesses.library.linear.subspaces import Subspace, projection


class SpecialMaps(LinearMaps):
    def __init__(
        self, field: Carrier, source: Carrier, target: Carrier, *, is_invertible: bool, is_isometric: bool
    ) -> None:
        super().__init__(field, source, target)
        self.is_invertible, self.is_isometric = is_invertible, is_isometric
        arrow = ("≃ₗ" if is_invertible else "→ₗ") + "ᵢ" * is_isometric
        self.name = f"({source.name}) {arrow}[{field.name}] {target.name}"

    size = None

    def elements(self) -> Sequence[Function] | None:
        found = super().elements()
        return None if found is None else [value for value in found if certain(self.admits(value))]

    def admits(self, value: Function) -> Prop:
        if self.is_invertible and self.domain.dimension != self.codomain.dimension:
            return False
        if not self.is_isometric:
            return is_unit(self.matrices, self.matrix(value))
        own = linear_maps(self.field, self.source, self.source)
        return own.equal(own.multiply(self.adjoint(value), value), own.numeral(1))

    def inverted(self, value: Function) -> Function:
        if self.is_isometric:
            return self.adjoint(value)
        backwards = linear_maps(self.field, self.target, self.source)
        return backwards.of_matrix(self.matrices.inverse(self.matrix(value)))


special_maps = lru_cache(maxsize=128)(SpecialMaps)


class Bases(Carrier):
    """A basis is the invertible map that takes coordinates to the vector that has them."""

    def __init__(self, places: Carrier, field: Carrier, vectors: Carrier, *, is_orthonormal: bool) -> None:
        self.tuples = (euclidean if is_orthonormal else functions)(places, field)
        self.maps = special_maps(field, self.tuples, vectors, is_invertible=True, is_isometric=is_orthonormal)
        self.name = f"{'OrthonormalBasis' if is_orthonormal else 'Basis'} ({places.name}) ({vectors.name})"

    def call(self, value: Function, argument: Any) -> Any:
        return value(self.tuples.tabulated(self.maps.domain.identity[self._place(argument)]))

    def _place(self, index: Any) -> int:
        places = self.tuples.source
        return list(map(places.key, places.listed())).index(places.key(index))

    def admits(self, value: Function) -> Prop:
        return self.maps.admits(value)

    def key(self, value: Function) -> Hashable:
        return self.maps.key(value)

    def equal(self, first: Function, second: Function) -> Prop:
        return self.maps.equal(first, second)

    def coordinates_of(self, basis: Function, vector: Any) -> Function:
        found: Function = self.maps.inverted(basis)(vector)
        return found


bases = lru_cache(maxsize=128)(Bases)

for _sorts, _is_invertible, _is_isometric in (
    ((notions.LinearEquiv, notions.ContinuousLinearEquiv), True, False),
    ((notions.LinearIsometry,), False, True),
    ((notions.LinearIsometryEquiv,), True, True),
):
    _carrier = partial(special_maps, is_invertible=_is_invertible, is_isometric=_is_isometric)
    meaning(*_sorts)(lambda field, source, target, of=_carrier: of(field, source, target))
meaning(notions.Basis)(lambda *carriers: bases(*carriers, is_orthonormal=False))
meaning(notions.OrthonormalBasis)(lambda *carriers: bases(*carriers, is_orthonormal=True))
meaning(notions.inverse_map, notions.continuous_inverse_map, notions.isometric_inverse_map)(
    lambda f, *, sorts: sorts[0].inverted(f)
)
meaning(notions.then, notions.continuously_then, notions.isometrically_then)(
    lambda f, g: remembering(lambda x: g(f(x)))
)
meaning(
    *(notions.map_of_equivalence, notions.operator_of_equivalence, notions.equivalence_of_continuous),
    *(notions.map_of_isometry, notions.operator_of_isometry, notions.equivalence_of_isometric),
    *(notions.continuous_of_isometric, notions.isometry_of_isometric, notions.as_basis),
)(lambda value: value)
meaning(notions.entries_of, notions.standard_basis, notions.standard_frame)(lambda *_: lambda x: x)
meaning(notions.orthonormal_coordinates)(lambda basis, x, *, sorts: sorts[0].coordinates_of(basis, x))


@meaning(notions.coordinates)
def _coordinates(basis: Function, vector: Any, *, sorts: list[Bases]) -> tuple[tuple[Any, Any], ...]:
    found = sorts[0].coordinates_of(basis, vector)
    return tuple((place, found(place)) for place in sorts[0].tuples.source.listed())


@meaning(notions.matrix_in)
def _matrix_in(before: Function, after: Function, f: Function, *, sorts: list[Bases]) -> Function:
    columns = remembering(lambda j: sorts[1].coordinates_of(after, f(sorts[0].call(before, j))))
    return matrix(lambda i, j: columns(j)(i))


@meaning(notions.reflection)
def _reflection(subspace: Subspace, *, result: SpecialMaps) -> Function:
    onto = projection(subspace, result=result)
    return result.subtract(result.add(onto, onto), result.numeral(1))
