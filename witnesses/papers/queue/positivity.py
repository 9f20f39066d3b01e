"""Exact proofs that a piecewise polynomial is nonnegative on the whole space.

A function that is quadratic in w for each s is (w, 1)′H(s)(w, 1). It is nonnegative exactly when
H(s) is semidefinite, and fraction-free elimination turns that into polynomials in s alone.
"""

from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpq_mpoly, fmpq_poly

from lemmalab.witnesses.papers.queue.exact import Exact, exact, just_above, rational
from lemmalab.witnesses.papers.queue.piecewise import PIECES, Piecewise

Interval = tuple[int | None, int | None]
Form = list[list[fmpq_poly]]


def is_nonnegative(function: Piecewise) -> bool | None:
    """None if the function is more than quadratic across the lines of constant s."""
    forms = [_form(piece) for piece in function.pieces]
    if any(form is None for form in forms):
        return None
    return all(_is_semidefinite(form, piece) for form, piece in zip(forms, PIECES, strict=True) if form)


@lru_cache(maxsize=64)
def maximiser(function: Piecewise) -> Exact | None:
    """A rational point at or next to the highest stationary point, if the function is concave in w."""
    points = []
    for piece, interval in zip((-function).pieces, PIECES, strict=True):
        form = _form(piece)
        if form is None:
            return None
        points += [_best_across(form, total) for total in _stationary_totals(form, interval)]
    return max(points, key=function.at)


def upper_bound(function: Piecewise) -> fmpq | None:
    """A proved positive bound: the supremum if that is a short rational, and else just above it."""
    point = maximiser(function)
    if point is None:
        return None
    highest = function.at(point)
    candidates = [highest] if highest > 0 and highest.height_bits() < 40 else []
    candidates.append(just_above(highest, digits=5) if highest > 0 else fmpq(1))
    return next((bound for bound in candidates if is_nonnegative(bound - function)), None)


def _form(polynomial: fmpq_mpoly) -> Form | None:
    size = polynomial.context().nvars()
    form = [[fmpq_poly() for _ in range(size)] for _ in range(size)]
    for exponents, coefficient in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
        if (place := _place_of(exponents[1:])) is None:
            return None
        row, column = place
        form[row][column][int(exponents[0])] = coefficient if row == column else coefficient / 2
        form[column][row] = form[row][column]
    return form


@cache
def _place_of(across: tuple[int, ...]) -> tuple[int, int] | None:
    """The row and the column of a monomial in w, if it is at most quadratic."""
    indices = [index for index, count in enumerate(across) for _ in range(count)]
    row, column, *_ = *indices, len(across), len(across)
    return (row, column) if len(indices) <= 2 else None


def _minors(form: Form) -> list[fmpq_poly] | None:
    """Leading minors by Bareiss's rule, less the zero rows. None if a zero pivot has a nonzero row."""
    minors = [fmpq_poly([1])]
    while form:
        (pivot, *edge), *rest = form
        if pivot.is_zero():
            if not all(entry.is_zero() for entry in edge):
                return None
            form = [row[1:] for row in rest]
            if not form:
                minors.append(pivot)
            continue
        form = [
            [(pivot * entry - first * top) // minors[-1] for entry, top in zip(row, edge, strict=True)]
            for first, *row in rest
        ]
        minors.append(pivot)
    return minors


def _is_semidefinite(form: Form, interval: Interval) -> bool:
    minors = _minors(form)
    return minors is not None and all(_stays_nonnegative(minor, interval) for minor in minors)


def _stays_nonnegative(polynomial: fmpq_poly, interval: Interval) -> bool:
    if polynomial.is_zero():
        return True
    constant, factors = polynomial.factor_squarefree()
    crossing = fmpq_poly([constant])
    for factor, multiplicity in factors:
        crossing *= factor ** (multiplicity % 2)
    low, high = interval
    inside = fmpq(-2) if low is None else fmpq(1) if high is None else fmpq(low + high, 2)
    return (
        crossing(inside) > 0 and _sign_changes(crossing, interval) % 2 == 0 and not _roots(crossing, interval)
    )


def _sign_changes(polynomial: fmpq_poly, interval: Interval) -> int:
    """By Descartes' rule, the open interval has so many roots, or an even number fewer."""
    low, high = interval
    if low is None or high is None:
        moved = polynomial(fmpq_poly([high, -1] if low is None else [low, 1]))
    else:
        moved = fmpq_poly(polynomial(fmpq_poly([low, high - low])).coeffs()[::-1])(fmpq_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in moved.coeffs() if coefficient]
    return sum(first != second for first, second in pairwise(signs))


def _roots(polynomial: fmpq_poly, interval: Interval) -> list[arb]:
    """Balls round the real roots that may lie in the open interval."""
    low, high = interval
    for end in interval:
        while end is not None and polynomial.degree() > 0 and polynomial(end) == 0:
            polynomial //= fmpq_poly([-end, 1])
    if polynomial.degree() < 1 or not _sign_changes(polynomial, interval):
        return []
    real = [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]
    return [x for x in real if not (low is not None and x < low) and not (high is not None and x > high)]


def _stationary_totals(form: Form, interval: Interval) -> list[fmpq]:
    """The ends, and the stationary points of the profile min over w, a ratio of two minors."""
    totals = [fmpq(end) for end in interval if end is not None]
    minors = _minors(form)
    if minors is not None:
        *_, below, above = minors
        slope = above.derivative() * below - above * below.derivative()
        roots = _roots(slope, interval)
        totals += [rational(Fraction(float(root)).limit_denominator(10**6)) for root in roots]
    return totals


def _best_across(form: Form, total: fmpq) -> Exact:
    matrix = exact([entry(total) for entry in row] for row in form)
    size = len(form) - 1
    across = [fmpq(0)] * size
    if size and (quadratic := fmpq_mat(matrix[:size, :size].tolist())).det():
        across = quadratic.solve(fmpq_mat((-matrix[:size, size:]).tolist())).entries()
    return np.array([*across, total - sum(across)])
