"""The spectrum of a number, a matrix or a linear map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lemmalab.statements.core.rewriting import as_lambda, rewrite
from lemmalab.statements.core.terms import Lambda, Term, Var, bare
from lemmalab.statements.mathlib import bounds, linear_maps, matrices as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.goals import RESTATEMENTS, Goal
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, deny
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.carriers.products import Subtype
from lemmalab.witnesses.library.linear import spectra
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.elimination import Rows
from lemmalab.witnesses.library.linear.factoring import roots
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.library.linear.matrices import Matrices, known_eigenvalues
from lemmalab.witnesses.library.linear.polynomials import polynomials
from lemmalab.witnesses.library.linear.rings import is_field, is_unit
from lemmalab.witnesses.numbers.effort import NoMethod


@meaning(notions.spectrum)
def spectrum(field: Carrier, value: Any, *, A: Carrier) -> Members:
    if isinstance(A, LinearMaps):
        return spectrum(field, A.matrix(value), A=A.matrices)

    def contains(x: Any) -> Prop:
        return deny(is_unit(A, A.subtract(A.scale(x, A.numeral(1), field), value)))

    if not isinstance(A, Matrices) or not is_field(field):
        return Members(field, contains)
    if (known := known_eigenvalues(value)) is not None and field in (REALS, COMPLEXES):
        return Members.of(field, map(field.of_number, known))

    def candidates() -> Sequence[Any] | None:
        try:
            return _eigenvalues(A.table(value), A.entries, field)
        except NoMethod:
            return None

    return Members(field, contains, candidates, are_all_members=True)


def _eigenvalues(rows: Rows, ring: Carrier, field: Carrier) -> Sequence[Any] | None:
    if (
        ring in (REALS, COMPLEXES)
        and field in (REALS, COMPLEXES)
        and spectra.is_hermitian(rows, ring) is True
    ):
        return list(map(field.of_number, spectra.hermitian_eigenvalues(rows, ring)))
    if ring is not field:
        return None
    if spectra.is_triangular(rows, ring):
        return [row[place] for place, row in enumerate(rows)]
    return roots(polynomials(ring).characteristic(rows), A=ring)


@meaning(notions.spectral_radius)
def _spectral_radius(field: Carrier, value: Any, *, A: Carrier) -> Extended:
    entries = spectrum(field, value, A=A).listed()
    return Extended(scalars.largest(scalars.choose(counts, field.norm(x), 0) for x, counts in entries))


@meaning(linear_maps.HasEigenvalue)
def _has_eigenvalue(f: Function, factor: Any, *, K: Carrier, sorts: list[Carrier]) -> Prop:
    if not is_field(K):
        raise K.lacks("an eigenvalue")
    return spectrum(K, f, A=sorts[0])(factor)


@meaning(linear_maps.Eigenvalues)
def _type_of_eigenvalues(f: Function, *, K: Carrier, sorts: list[Carrier]) -> Carrier:
    if not is_field(K):
        raise K.lacks("an eigenvalue")
    members = spectrum(K, f, A=sorts[0])
    return Subtype(K, members, members.values)


meaning(linear_maps.eigenvalue_of)(lambda _, value: value)


def _over_eigenvalues(term: Term) -> Term | None:
    """`⨆ c, eigenspace f c` over the eigenvalues alone, since the other eigenspaces are 0."""
    if not term.is_a(bounds.iSup) or not (space := bare((family := as_lambda(term.children[0])).body)).is_a(
        linear_maps.eigenspace
    ):
        return None
    f, factor = space.children
    if bare(factor) != family.variable or family.variable.name in f.free:
        return None
    value = Var(family.variable.name, linear_maps.Eigenvalues(f))
    return bounds.iSup(Lambda(value, linear_maps.eigenspace(f, linear_maps.eigenvalue_of(f, value))))


def _with_finite_joins(goal: Goal) -> Goal:
    if not {bounds.iSup, linear_maps.eigenspace} <= goal.notions:
        return goal
    hypotheses = tuple(
        (h, tuple(rewrite(part, _over_eigenvalues) for part in parts)) for h, parts in goal.hypotheses
    )
    return replace(goal, hypotheses=hypotheses, claim=rewrite(goal.claim, _over_eigenvalues))


RESTATEMENTS.append(_with_finite_joins)
