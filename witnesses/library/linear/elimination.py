"""Determinants, ranks and kernels of a table of entries, over any commutative ring.

FLINT does those of rational numbers. With unknowns in them they are polynomials, found without dividing.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import any_of, certain, deny
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, RATIONALS, Numbers
from lemmalab.witnesses.library.linear.complexes import Complex
from lemmalab.witnesses.library.linear.rings import inner_sum, is_domain, is_field, is_zero
from lemmalab.witnesses.symbolic.nodes import Node

Rows: TypeAlias = Sequence[Sequence[Any]]
_Places: TypeAlias = tuple[int, ...]

_LARGEST_EXPANDED = 5
"""Up to this size, expanding by minors gives the shortest formula. Beyond it, none is short enough."""
_MOST_MINORS = 130


def to_flint(value: Rational) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def from_flint(value: fmpq) -> Scalar:
    return scalars.plain(Fraction(int(value.p), int(value.q)))


def _exact(rows: Rows, ring: Carrier) -> fmpq_mat | None:
    entries = [entry for row in rows for entry in row]
    if not entries or not isinstance(ring, Numbers) or any(isinstance(entry, Node) for entry in entries):
        return None
    current().spend(len(entries) * (1 + len(rows) // 10))
    return fmpq_mat(len(rows), len(rows[0]), list(map(to_flint, entries)))


def _wait_if_large(rows: Rows) -> None:
    """The search then tries concrete matrices of this size, and spends nothing on a formula."""
    if len(rows) > _LARGEST_EXPANDED:
        entries = (
            x for row in rows for entry in row for x in (entry if isinstance(entry, Complex) else [entry])
        )
        unknowns = [x.free for x in entries if isinstance(x, Node) and not current().is_closed(x)]
        if len(unknowns) > 2 * len(rows):
            raise NeedsValue(frozenset[str]().union(*unknowns))


def transposed(rows: Rows, width: int) -> Rows:
    return [[row[place] for row in rows] for place in range(width)]


def _minors(rows: Rows, ring: Carrier) -> Callable[[_Places, _Places], Any]:
    zero = ring.numeral(0)

    @cache
    def minor(down: _Places, across: _Places) -> Any:
        total = zero if down else ring.numeral(1)
        current().spend(len(across))
        for place, column in enumerate(across):
            if (entry := rows[down[0]][column]) != zero:
                term = ring.multiply(entry, minor(down[1:], across[:place] + across[place + 1 :]))
                total = (ring.subtract if place % 2 else ring.add)(total, term)
        return total

    return minor


def characteristic(rows: Rows, ring: Carrier) -> list[Any]:
    """The coefficients of det (X − M), the leading one first, by Berkowitz's recursion."""
    if (exact := _exact(rows, ring)) is not None:
        return list(map(from_flint, reversed(exact.charpoly().coeffs())))
    _wait_if_large(rows)
    found = [ring.numeral(1)]
    for size, row in enumerate(rows):
        current().spend(size**3 + 1)
        column = [above[size] for above in rows[:size]]
        weights = [ring.numeral(1), ring.negate(row[size])]
        for _ in range(size):
            weights.append(ring.negate(inner_sum(ring, row, column)))
            column = [inner_sum(ring, above, column) for above in rows[:size]]
        found = [inner_sum(ring, weights[place::-1], found) for place in range(size + 2)]
    return found


def simple_rational_spectrum(rows: Rows) -> list[Scalar] | None:
    """The roots of the minimal polynomial of a rational matrix, if they are all rational and simple."""
    exact = _exact(rows, RATIONALS)
    if exact is None:
        return None
    minimal = exact.minpoly()
    roots = [from_flint(root) for root, _ in minimal.roots()]
    return roots if len(roots) == minimal.degree() else None


def determinant(rows: Rows, ring: Carrier) -> Any:
    if (exact := _exact(rows, ring)) is not None:
        return from_flint(exact.det())
    if len(rows) <= _LARGEST_EXPANDED:
        places = tuple(range(len(rows)))
        return _minors(rows, ring)(places, places)
    last = characteristic(rows, ring)[-1]
    return ring.negate(last) if len(rows) % 2 else last


def adjugate(rows: Rows, ring: Carrier) -> Rows:
    if (exact := _exact(rows, ring)) is not None and (volume := exact.det()):
        return [list(map(from_flint, row)) for row in (exact.inv() * volume).tolist()]
    _wait_if_large(rows)
    places, minor = tuple(range(len(rows))), _minors(rows, ring)

    def cofactor(i: int, j: int) -> Any:
        value = minor(places[:i] + places[i + 1 :], places[:j] + places[j + 1 :])
        return ring.negate(value) if (i + j) % 2 else value

    return [[cofactor(j, i) for j in places] for i in places]


def rank(rows: Rows, ring: Carrier) -> Scalar:
    if not is_domain(ring):
        raise ring.lacks("the rank")
    if (exact := _exact(rows, ring)) is not None:
        return int(exact.rank())
    height, width = len(rows), len(rows[0]) if rows else 0
    try:
        return len(echelon(rows, RATIONALS if ring is INTEGERS else ring))
    except NeedsValue:
        if comb(height + width, width) > _MOST_MINORS:
            raise
    minor = _minors(rows, ring)
    return scalars.total(
        scalars.choose(
            any_of(
                deny(is_zero(ring, minor(down, across)))
                for down in combinations(range(height), size)
                for across in combinations(range(width), size)
            ),
            1,
            0,
        )
        for size in range(1, min(height, width) + 1)
    )


def echelon(rows: Rows, field: Carrier) -> dict[int, list[Any]]:
    """The reduced rows that span the same space, by the places of their leading 1s."""
    if not is_field(field):
        raise field.lacks("elimination")
    found: dict[int, list[Any]] = {}

    def cleared(row: Sequence[Any], place: int, by: Sequence[Any]) -> list[Any]:
        current().spend(len(row))
        return [field.subtract(a, field.multiply(row[place], b)) for a, b in zip(row, by, strict=True)]

    for row in rows:
        for place, known in found.items():
            row = cleared(row, place, known)
        lead = next((place for place, x in enumerate(row) if not certain(is_zero(field, x))), None)
        if lead is not None:
            new = [field.divide(x, row[lead]) for x in row]
            new[lead] = field.numeral(1)
            found = {place: cleared(known, lead, new) for place, known in found.items()} | {lead: new}
    return dict(sorted(found.items()))


def null_space(rows: Rows, width: int, field: Carrier) -> Rows:
    """A basis of the solutions of rows · x = 0."""
    reduced = echelon(rows, field)
    return [
        [
            field.negate(reduced[place][free]) if place in reduced else field.numeral(int(place == free))
            for place in range(width)
        ]
        for free in range(width)
        if free not in reduced
    ]
