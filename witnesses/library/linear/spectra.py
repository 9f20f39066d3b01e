"""Eigenvalues, singular values and definiteness of a table of real or complex entries."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement

from flint import arb_mat

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar, add, divide, multiply, operation, subtract
from lemmalab.witnesses.library.linear import elimination
from lemmalab.witnesses.library.linear.complexes import COMPLEXES, Complex, as_complex, in_field
from lemmalab.witnesses.library.linear.elimination import Rows
from lemmalab.witnesses.library.linear.rings import NUMBER_RINGS, inner_sum, star
from lemmalab.witnesses.library.linear.roots import enclosed, real_roots
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numerics.matrices import eigenvalues as enclosed_eigenvalues
from lemmalab.witnesses.symbolic.nodes import PI, Node


def decreasing(values: Sequence[Scalar]) -> list[Scalar]:
    """By exchanges of `max` and `min`, which unknowns can go through."""
    found = list(values)
    for first, second in combinations(range(len(found)), 2):
        pair = found[first], found[second]
        found[first], found[second] = scalars.maximum(*pair), scalars.minimum(*pair)
    return found


def is_hermitian(rows: Rows, ring: Carrier) -> Prop:
    pairs = combinations_with_replacement(range(len(rows)), 2)
    return all_of(ring.equal(star(ring, rows[j][i]), rows[i][j]) for i, j in pairs)


def _real_characteristic(rows: Rows, ring: Carrier) -> list[Scalar]:
    if ring not in NUMBER_RINGS:
        raise ring.lacks("the spectrum")
    return [as_complex(c, ring).re for c in elimination.characteristic(rows, ring)]


def is_definite(rows: Rows, ring: Carrier, *, is_strict: bool) -> Prop:
    """Real roots are all positive just when the coefficients alternate in sign."""
    hermitian = is_hermitian(rows, ring)
    if hermitian is False:
        return False
    compare = scalars.below if is_strict else scalars.at_most
    signed = (multiply((-1) ** place, c) for place, c in enumerate(_real_characteristic(rows, ring)))
    return both(hermitian, all_of(compare(0, c) for c in signed))


def is_triangular(rows: Rows, ring: Carrier) -> bool:
    pairs, zero = list(combinations(range(len(rows)), 2)), ring.numeral(0)
    return all(rows[i][j] == zero for i, j in pairs) or all(rows[j][i] == zero for i, j in pairs)


def hermitian_eigenvalues(rows: Rows, ring: Carrier) -> list[Scalar]:
    """The largest first. Whoever asks has the hypothesis that the matrix is Hermitian."""
    if is_hermitian(rows, ring) is False:
        raise NoMethod("a matrix that is not Hermitian has no list of real eigenvalues")
    table = [[as_complex(entry, ring) for entry in row] for row in rows]
    if is_triangular(rows, ring):
        return decreasing([row[place].re for place, row in enumerate(table)])
    if len(rows) == 2:
        (first, corner), last = table[0], table[1][1]
        middle, half = (divide(side(first.re, last.re), 2) for side in (add, subtract))
        reach = scalars.root(add(scalars.power(half, 2), COMPLEXES.inner(corner, corner)))
        return [add(middle, reach), subtract(middle, reach)]
    parts = [part for row in table for entry in row for part in entry if isinstance(part, Node)]
    if not parts:
        return real_roots(list(map(scalars.rational, reversed(_real_characteristic(rows, ring)))))
    if all(map(current().is_closed, parts)):
        return _enclosed(table)
    if len(rows) == 3:
        return _by_trisection(*_real_characteristic(rows, ring)[1:])
    raise NeedsValue(frozenset[str]().union(*(part.free for part in parts)))


def _enclosed(table: Sequence[Sequence[Complex]]) -> list[Scalar]:
    """X + iY has the eigenvalues of the real matrix [[X, −Y], [Y, X]], where each comes twice."""
    upper = [[z.re for z in row] + [scalars.negate(z.im) for z in row] for row in table]
    lower = [[z.im for z in row] + [z.re for z in row] for row in table]
    balls = arb_mat([[scalars.quantity(x).ball for x in row] for row in upper + lower])
    return [enclosed(ball, "enclosed eigenvalues") for ball in enclosed_eigenvalues(balls)[::-2]]


def _by_trisection(second: Scalar, first: Scalar, constant: Scalar) -> list[Scalar]:
    """The three real roots of a monic cubic, by Viète's formula."""
    centre = divide(second, -3)
    reach = operation("sqrt", subtract(scalars.power(centre, 2), divide(first, 3)))
    height = add(multiply(add(multiply(add(centre, second), centre), first), centre), constant)
    angle = operation("acos", divide(height, multiply(-2, scalars.power(reach, 3))))
    turns = (divide(subtract(angle, multiply(2 * turn, PI)), 3) for turn in range(3))
    return [add(centre, multiply(multiply(2, reach), operation("cos", turn))) for turn in turns]


def singular_values(rows: Rows, width: int, ring: Carrier) -> list[Scalar]:
    """The largest first, as many as the shorter side has entries."""
    lines = rows if len(rows) <= width else elimination.transposed(rows, width)
    starred = [[star(ring, x) for x in line] for line in lines]
    gram = [[inner_sum(ring, line, other) for other in starred] for line in lines]
    for place, line in enumerate(lines):
        gram[place][place] = in_field(Complex(scalars.total(ring.inner(x, x) for x in line)), ring)
        for earlier in range(place):
            gram[place][earlier] = star(ring, gram[earlier][place])
    return [scalars.root(square) for square in hermitian_eigenvalues(gram, ring)]
