"""Window averages of a linear test function as geometric sums, one for each mode of the drift.

A mode with rate λ is multiplied by ρ = (1 − λ·step)^stride in each cell, and a martingale difference
is added to it. The time taken does not depend on the horizon. A coincidence between two factors
gives a ball that is not finite, and the caller then turns to matrix powers.
"""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from flint import acb, acb_mat, arb, arb_mat, ctx, fmpq_mat, fmpq_poly, fmpz

from lemmalab.witnesses.numerics.matrices import ball_matrix, balls, rational_matrix, sharp
from lemmalab.witnesses.papers.multilevel.averages import Average, Cells
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift
from lemmalab.witnesses.symbolic.formula import Array, Formula

Ball: TypeAlias = Any
"""An arb or an acb."""


class Spectrum(NamedTuple):
    """f(centre + y) − f(centre) is the sum of the entries of rows·y, and entry i decays at rates[i]."""

    rates: list[Ball]
    rows: Ball


class Factor(NamedTuple):
    """A factor ρ per cell, with its powers at the window's start and across it."""

    value: Ball
    before: Ball
    across: Ball

    @staticmethod
    def over(cells: Cells, value: Ball) -> "Factor":
        return Factor(value, value ** fmpz(cells.first), value ** fmpz(cells.span))

    def times(self, other: "Factor") -> "Factor":
        return Factor(self.value * other.value, self.before * other.before, self.across * other.across)


class Response(NamedTuple):
    """What a unit shock adds to the window's sum.

    From the window's first cell it adds `whole`, and from j cells before the last, `steady − late·ρʲ`.
    """

    factor: Factor
    steady: Ball
    late: Ball
    whole: Ball

    @staticmethod
    def over(cells: Cells, value: Ball) -> "Response":
        factor, steady = Factor.over(cells, value), 1 / (1 - value)
        late = steady - cells.tail
        return Response(factor, steady, late, steady - cells.head - factor.across * late)


_MAX_MODES = 24
_ONE = Factor(arb(1), arb(1), arb(1))


def spectrum(drift: AffineDrift, test: Formula) -> Spectrum | None:
    """The modes that the test function sees, if they are few and distinct. None of them may have rate 0."""
    return _spectrum(drift, test, ctx.prec)


@lru_cache(maxsize=64)
def _spectrum(drift: AffineDrift, test: Formula, _precision: int) -> Spectrum | None:
    gradient = test.derivative(drift.centre)
    if len(gradient) == 1:
        return Spectrum([-sharp(drift.matrix[0, 0])], ball_matrix(gradient))
    if (krylov := _krylov(drift, test)) is None:
        return None
    polynomial, basis = krylov
    roots = [root for root, _ in polynomial.complex_roots()]
    # Row i is the Lagrange polynomial of root i, at the matrix, applied to the gradient.
    powers = acb_mat([[root**power for root in roots] for power in range(len(roots))])
    return Spectrum([-root for root in roots], powers.solve(acb_mat(arb_mat(basis)), nonstop=True))


@lru_cache(maxsize=64)
def _krylov(drift: AffineDrift, test: Formula) -> tuple[fmpq_poly, fmpq_mat] | None:
    """The least polynomial p with v·p(A) = 0 for the gradient v, and the rows v, vA, … below its degree.

    Equal rates merge here, so b = −x has one mode in any dimension.
    """
    matrix, gradient = rational_matrix(drift.matrix), rational_matrix(test.derivative(drift.centre))
    if matrix is None or gradient is None or not any(gradient.entries()):
        return None
    rows = [gradient.transpose()]
    while True:
        for _ in range(min(len(rows), min(matrix.nrows(), _MAX_MODES) + 1 - len(rows))):
            rows.append(rows[-1] * matrix)
        echelon, rank = fmpq_mat([row.entries() for row in rows]).transpose().rref()
        if rank < len(rows):
            break
        if rank > _MAX_MODES:
            return None
    polynomial = fmpq_poly([*(-echelon[index, rank] for index in range(rank)), 1])
    if polynomial.gcd(polynomial.derivative()).degree() > 0:
        return None
    return polynomial, fmpq_mat([row.entries() for row in rows[:rank]])


def transient(modes: Spectrum, start: Array, average: Average) -> arb:
    """The mean of an uncorrected average, less f(centre). `start` is taken from the centre."""
    cells, step = average.window.cells(), sharp(average.step)
    total = acb(0)
    for rate, amplitude in zip(modes.rates, (modes.rows * ball_matrix(start)).entries(), strict=True):
        response = Response.over(cells, (1 - rate * step) ** average.stride)
        total += amplitude * response.factor.before * response.whole
    return total.real / cells.length


def additive_variance(modes: Spectrum, noise: Array, average: Average) -> arb:
    """The variance of a level under a constant noise matrix."""
    cells, step = average.window.cells(), sharp(average.window.cell)
    loadings = modes.rows * ball_matrix(noise)
    shocks = (loadings * loadings.transpose()).tolist()
    halves = [1 - rate * step / 2 for rate in modes.rates]
    coarse = [Response.over(cells, 1 - rate * step) for rate in modes.rates]
    fine = [Response.over(cells, half**2) for half in halves if average.corrected]
    total = acb(0)
    for i, row in enumerate(shocks):
        for j, shock in enumerate(row):
            term = _covariance(cells, coarse[i], coarse[j], _ONE)
            if average.corrected:
                term += (1 + halves[i] * halves[j]) / 2 * _covariance(cells, fine[i], fine[j], _ONE)
                term -= (1 + halves[i]) * _covariance(cells, fine[i], coarse[j], _ONE)
            total += shock * term
    return total.real * step / cells.length**2


def scalar_variance(modes: Spectrum, noise: Array, slopes: Array, start: Array, average: Average) -> arb:
    """The variance of a level in dimension 1, under the noise s₀ + s₁y.

    The mean of each product of two chains obeys M ← κM + Σ βμʲ, so it is a sum of geometric terms,
    and so is the covariance of their martingale differences.
    """
    cells, step = average.window.cells(), sharp(average.window.cell)
    level, slope, start = (balls(part).item() for part in (noise, slopes, start))
    h, p, cross = step / 2, 1 - modes.rates[0] * step / 2, level * slope * start
    coarse, fine = Response.over(cells, 2 * p - 1), Response.over(cells, p**2)

    def covariance(first: Response, second: Response, kappa: arb, *forcing: tuple[arb, Factor]) -> Ball:
        terms = [(size / (mode.value - kappa), mode) for size, mode in forcing if not size.is_zero()]
        terms.append((start**2 - sum(size for size, _ in terms), Factor.over(cells, kappa)))
        product = first.factor.value * second.factor.value
        return sum(
            size * (mode.value - product) * _covariance(cells, first, second, mode) for size, mode in terms
        )

    kappa = coarse.factor.value**2 + step * slope**2
    total = covariance(coarse, coarse, kappa, (step * level**2, _ONE), (2 * step * cross, coarse.factor))
    if average.corrected:
        kappa = p**2 + h * slope**2
        forcing = (h * level**2 * (1 + kappa), _ONE), (step * cross * (kappa + p), fine.factor)
        total += covariance(fine, fine, kappa**2, *forcing)
        kappa = fine.factor.value * coarse.factor.value + step * p * slope**2
        forcing = (h * level**2 * (1 + p), _ONE), (step * p * cross, fine.factor)
        total -= 2 * covariance(fine, coarse, kappa, *forcing, (h * (1 + p) * cross, coarse.factor))
    return total * (modes.rows[0, 0] / cells.length) ** 2


def _covariance(cells: Cells, first: Response, second: Response, mode: Factor) -> Ball:
    """Of two window sums, when their shocks in cell j have covariance modeʲ."""
    both = first.factor.times(second.factor)

    def across(factor: Factor) -> Ball:
        """Σ factor^(count − 1 − j) modeʲ over the window."""
        if factor is mode:
            return cells.span * mode.value ** fmpz(max(cells.span - 1, 0))
        return (factor.across - mode.across) / (factor.value - mode.value)

    inside = first.steady * (second.steady * across(_ONE) - second.late * across(second.factor))
    inside += first.late * (second.late * across(both) - second.steady * across(first.factor))
    before = (both.before - mode.before) / (both.value - mode.value)
    return first.whole * second.whole * before + mode.before * inside
