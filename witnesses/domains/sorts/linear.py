"""Complex numbers, matrices, linear maps and subspaces.

{"re": 1, "im": "1/2"}     a complex number; a real one may stand alone
[[1, 2], [3, 4]]           a matrix by rows, or a linear map by its matrix in the standard bases
{"span": [[1, 0, 2]]}      a subspace, by the coordinates of vectors that span it
"""

from __future__ import annotations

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
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear.complexes import Complex, Complexes
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.library.linear.subspaces import Subspace, Subspaces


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


@domain_for(LinearMaps)
class LinearMapDomain(Domain[LinearMaps]):
    def shape(self, choices: Choices, name: str) -> Function:
        return self.carrier.of_matrix(shape(self.carrier.matrices, choices, name))

    def write(self, value: Function, point: Point) -> Raw:
        return write(self.carrier.matrices, self.carrier.matrix(value), point)

    def read(self, raw: Raw, point: Point) -> Function:
        return self.carrier.of_matrix(read(self.carrier.matrices, raw, point))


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
