"""The spectrum of a number, a matrix or a linear map."""

from typing import Any

from lemmalab.statements.mathlib import linear_maps, matrices as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, deny
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear import spectra
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.library.linear.matrices import Matrices, known_eigenvalues
from lemmalab.witnesses.library.linear.rings import is_field, is_unit


@meaning(notions.spectrum)
def spectrum(field: Carrier, value: Any, *, A: Carrier) -> Members:
    if isinstance(A, LinearMaps):
        return spectrum(field, A.matrix(value), A=A.matrices)

    def contains(x: Any) -> Prop:
        return deny(is_unit(A, A.subtract(A.scale(x, A.numeral(1), field), value)))

    if not isinstance(A, Matrices) or field not in (REALS, COMPLEXES):
        return Members(field, contains)
    if (known := known_eigenvalues(value)) is not None:
        return Members.of(field, map(field.of_number, known))

    def candidates() -> list[Any] | None:
        found = spectra.all_eigenvalues(A.table(value), A.entries)
        if found is None or field is COMPLEXES:
            return found
        are_real = [scalars.equal(z.im, 0) for z in found]
        if not all(isinstance(is_real, bool) for is_real in are_real):
            return None
        return [z.re for z, is_real in zip(found, are_real, strict=True) if is_real]

    return Members(field, contains, candidates, are_all_members=True)


@meaning(linear_maps.HasEigenvalue)
def _has_eigenvalue(f: Function, factor: Any, *, K: Carrier, sorts: list[Carrier]) -> Prop:
    if not is_field(K):
        raise K.lacks("an eigenvalue")
    return spectrum(K, f, A=sorts[0])(factor)
