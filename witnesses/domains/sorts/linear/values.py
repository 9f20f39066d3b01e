"""Complex numbers, polynomials and subspaces.

{"re": 1, "im": "1/2"}     a complex number; a real one may stand alone
{"coefficients": [1, 2]}   a polynomial, the constant coefficient first
{"span": [[1, 0, 2]]}      a subspace, by the coordinates of vectors that span it
"""

from __future__ import annotations

from lemmalab.statements.mathlib import polynomials as notions
from lemmalab.statements.mathlib.discrete.divisibility import Irreducible, IsCoprime, Squarefree
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import (
    Domain,
    Point,
    Raw,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.domains.sorts.linear.matrices import notions_of
from lemmalab.witnesses.grounding.propositions import deny
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear.complexes import Complex, Complexes
from lemmalab.witnesses.library.linear.geometry import Flat, Flats
from lemmalab.witnesses.library.linear.polynomials import Polynomial, Polynomials
from lemmalab.witnesses.library.linear.rings import NUMBER_RINGS, is_domain, is_zero
from lemmalab.witnesses.library.linear.subspaces import Subspace, Subspaces

_ON_ROOTS = {
    notions.roots,
    notions.roots_in,
    notions.root_set,
    notions.root_multiplicity,
    notions.Splits,
    Squarefree,
    IsCoprime,
}
_ON_COINCIDENCES = {*_ON_ROOTS, notions.degree, notions.without_leading, notions.euclidean_gcd, Irreducible}
"""They need concrete coefficients, and random ones would never cancel or share a root."""
_BY_ROOTS, _BY_COEFFICIENTS, _SMALL = "by roots", "by coefficients", "small"


@domain_for(Complexes)
class ComplexDomain(Domain[Complexes]):
    def shape(self, choices: Choices, name: str) -> Complex:
        return Complex(choices.real(f"{name}.re"), choices.real(f"{name}.im"))

    def write(self, value: Complex, point: Point) -> Raw:
        real, imaginary = (write(REALS, part, point) for part in value)
        return real if imaginary == 0 else {"re": real, "im": imaginary}

    def read(self, raw: Raw, point: Point) -> Complex:
        parts = table(raw, "re", "im") if isinstance(raw, dict) else [raw, 0]
        return Complex(*(read(REALS, part, point) for part in parts))


@domain_for(Polynomials)
class PolynomialDomain(Domain[Polynomials]):
    def shape(self, choices: Choices, name: str) -> Polynomial:
        """Each degree apart. Where roots matter, also by its roots."""
        ring, length = self.carrier.ring, choices.count(f"length of {name}")
        if not length:
            return Polynomial(())
        used = frozenset() if choices.goal is None else notions_of(choices.goal)
        forms = [_BY_ROOTS] * (length > 2 and is_domain(ring) and not used.isdisjoint(_ON_ROOTS))
        forms += [
            _BY_COEFFICIENTS,
            *[_SMALL] * (ring in NUMBER_RINGS and not used.isdisjoint(_ON_COINCIDENCES)),
        ]
        form, names = (
            choices.option("form of the polynomials", forms),
            [f"{name}[{n}]" for n in range(length)],
        )
        if form == _SMALL:
            choices.shapes.add("polynomials of small whole numbers")
            small = [choices.option(f"small {own}", (0, 1, -1, 2, -2)[own == names[-1] :]) for own in names]
            return Polynomial(tuple(map(ring.numeral, small)))
        *lower, leading = (shape(ring, choices, own) for own in names)
        choices.require(deny(is_zero(ring, leading)))
        return self.carrier.with_roots(leading, lower) if form == _BY_ROOTS else Polynomial((*lower, leading))

    def write(self, value: Polynomial, point: Point) -> Raw:
        return {"coefficients": [write(self.carrier.ring, entry, point) for entry in value.coefficients]}

    def read(self, raw: Raw, point: Point) -> Polynomial:
        return self.carrier.of(
            read(self.carrier.ring, x, point) for x in listed(table(raw, "coefficients")[0])
        )


@domain_for(Subspaces)
class SubspaceDomain(Domain[Subspaces]):
    def shape(self, choices: Choices, name: str) -> Subspace:
        """In echelon form, so that its dimension is the number of its rows."""
        space, rows = self.carrier.space, []
        choices.shapes.add("subspaces spanned by vectors of small whole numbers")
        places = range(space.dimension)
        leads = [place for place in places if choices.option(f"{name} leads at {place}", (False, True))]
        for lead in leads:
            free = (place for place in places if place > lead and place not in leads)
            row = {lead: 1} | {p: choices.option(f"{name}({lead})({p})", (0, 1, -1, 2)) for p in free}
            rows.append([space.field.of_number(row.get(place, 0)) for place in places])
        return Subspace(space, rows)

    def write(self, value: Subspace, point: Point) -> Raw:
        return {"span": [[write(value.space.field, x, point) for x in row] for row in value.generators]}

    def read(self, raw: Raw, point: Point) -> Subspace:
        space, rows = self.carrier.space, listed(table(raw, "span")[0])
        return Subspace(
            space, [[read(space.field, x, point) for x in listed(row, space.dimension)] for row in rows]
        )


@domain_for(Flats)
class FlatDomain(Domain[Flats]):
    def shape(self, choices: Choices, name: str) -> Flat:
        carrier = self.carrier
        direction = shape(carrier.directions, choices, f"{name} direction")
        if not direction.rows and choices.option(f"{name} is empty", (False, True)):
            return carrier.bottom()
        return Flat(shape(carrier.points, choices, f"{name} point"), direction)

    def write(self, value: Flat, point: Point) -> Raw:
        if value.point is None:
            return []
        return {
            "through": write(self.carrier.points, value.point, point),
            **write(self.carrier.directions, value.direction, point),
        }

    def read(self, raw: Raw, point: Point) -> Flat:
        if raw == []:
            return self.carrier.bottom()
        through, span = table(raw, "through", "span")
        return Flat(
            read(self.carrier.points, through, point), read(self.carrier.directions, {"span": span}, point)
        )
