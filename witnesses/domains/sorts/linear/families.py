"""Families of matrices that have a property by construction, whatever their unknowns are."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.linear.complexes import COMPLEXES, Complex, in_field
from lemmalab.witnesses.library.linear.elimination import Rows, transposed
from lemmalab.witnesses.library.linear.matrices import Diagonalised, Matrices
from lemmalab.witnesses.library.linear.rings import inner_sum, star

_LARGEST_FULLY_TURNED = 4
"""A larger basis is turned only in the planes of neighbouring axes, which keeps its entries short."""


class Request(NamedTuple):
    carrier: Matrices
    choices: Choices
    name: str
    is_turned: bool
    """Whether its bases are unknown too, or the standard ones. That is the plain form of a family."""

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.carrier.rows.listed()), len(self.carrier.columns.listed())

    def values(self, unknown: Callable[[str], Scalar], count: int | None = None) -> list[Scalar]:
        return [unknown(f"{self.name} value {i}") for i in range(min(self.sizes) if count is None else count)]

    def basis(self, side: str, size: int, count: int) -> Rows:
        """The first `count` columns of a rotation."""
        ring = self.carrier.entries
        rows = [[ring.numeral(int(i == j)) for j in range(count)] for i in range(size)]
        for i, j in reversed(list(combinations(range(size), 2))) if self.is_turned else ():
            if i < count and (j == i + 1 or size <= _LARGEST_FULLY_TURNED):
                turn = _plane_rotation(ring, self.choices, f"{self.name} {side} turn {i} {j}")
                rows[i], rows[j] = (
                    [inner_sum(ring, weights, pair) for pair in zip(rows[i], rows[j], strict=True)]
                    for weights in turn
                )
        return rows

    def hermitian(self, values: Sequence[Scalar]) -> Function:
        basis = self.basis("left", self.sizes[0], len(values))
        return Diagonalised(self.carrier, values, basis, basis)

    def singular(self, values: Sequence[Scalar]) -> Function:
        left, right = (
            self.basis(*side, len(values)) for side in zip(("left", "right"), self.sizes, strict=True)
        )
        return Diagonalised(self.carrier, values, left, right)


def _plane_rotation(ring: Carrier, choices: Choices, name: str) -> list[list[Any]]:
    """By Cayley's transform, so that rational unknowns give rational entries."""
    tilt = choices.real(name)
    twist, phase = (choices.real(f"{name} {part}") if ring is COMPLEXES else 0 for part in ("twist", "phase"))
    square = scalars.total(scalars.power(x, 2) for x in (tilt, twist, phase))
    parts = scalars.subtract(1, square), *(scalars.multiply(2, x) for x in (phase, tilt, twist))
    a, b, c, d = (scalars.divide(part, scalars.add(square, 1)) for part in parts)
    cosine, sine = in_field(Complex(a, b), ring), in_field(Complex(c, d), ring)
    return [[cosine, ring.negate(star(ring, sine))], [sine, star(ring, cosine)]]


def _hermitian(request: Request) -> Function:
    return request.hermitian(request.values(request.choices.real))


def _semidefinite(request: Request) -> Function:
    return request.hermitian(request.values(request.choices.nonnegative))


def _projection(request: Request) -> Function:
    size = request.sizes[0]
    rank = request.choices.option(f"{request.name} rank", [*range(1, size + 1), 0])
    return request.hermitian([int(place < rank) for place in range(size)])


def isometry(request: Request) -> Function:
    """Its rows or its columns are orthonormal, whichever are fewer."""
    height, width = request.sizes
    count = min(height, width)
    flips = request.choices.option(f"{request.name} reflections", range(count + 1))
    plain = request._replace(is_turned=False)
    left, right = (request, plain) if height >= width else (plain, request)
    signs = [-1 if place < flips else 1 for place in range(count)]
    return Diagonalised(
        request.carrier, signs, left.basis("left", height, count), right.basis("right", width, count)
    )


def _low_rank(request: Request) -> Function:
    rank = request.choices.option(f"{request.name} rank", [*range(1, min(request.sizes)), 0])
    return request.singular(request.values(request.choices.real, rank))


def _by_singular_values(request: Request) -> Function:
    return request.singular(request.values(request.choices.real))


def _weights(request: Request, name: str, length: int) -> list[Scalar]:
    if request.is_turned:
        return [request.choices.nonnegative(f"{name} {j}") for j in range(length)]
    first, gap = (request.choices.option(f"{name} {part}", range(length)) for part in ("place", "gap"))
    return [int(j in (first, (first + gap) % length)) for j in range(length)]


def _laws(request: Request, count: int, length: int) -> Rows:
    """Weights, divided by their sums. Periods and closed classes need the zeros of the plain form."""
    rows = []
    for i in range(count):
        weights = _weights(request, f"{request.name} weight {i}", length)
        total = scalars.total(weights)
        request.choices.require(scalars.below(0, total))
        rows.append([request.carrier.entries.of_number(scalars.divide(weight, total)) for weight in weights])
    return rows


def _stochastic_rows(request: Request) -> Function:
    return request.carrier.of_rows(_laws(request, *request.sizes))


def _stochastic_columns(request: Request) -> Function:
    height, width = request.sizes
    return request.carrier.of_rows(transposed(_laws(request, width, height), height))


def cycles(request: Request) -> Function:
    """A stochastic matrix that goes round one cycle or two, and may leave the last state by another way."""
    choices, name, size = request.choices, request.name, request.sizes[0]
    choices.shapes.add("stochastic matrices of cycles with a chord")
    split = size - choices.option(f"{name} second cycle", [0, *range(size // 2, 0, -1)])
    following = [*range(1, split), 0, *range(split + 1, size), split][:size]
    rows: list[list[Scalar]] = [[int(j == end) for j in range(size)] for end in following]
    chord = choices.option(f"{name} chord", [None, *(j for j in range(size) if j != following[-1])])
    if chord is not None:
        chance = choices.positive(f"{name} chance of the chord")
        choices.require(scalars.at_most(chance, 1))
        rows[-1][chord], rows[-1][following[-1]] = chance, scalars.subtract(1, chance)
    return request.carrier.of_rows([list(map(request.carrier.entries.of_number, row)) for row in rows])


class Family(NamedTuple):
    words: str
    build: Callable[[Request], Function]
    is_square: bool = False
    is_linear: bool = False
    """Whether the solver meets its conditions just as well entry by entry."""


SINGULAR_VALUES = Family("matrices by their singular values", _by_singular_values)
FAMILIES = (
    Family("Hermitian matrices by their eigenvalues", _hermitian, is_square=True),
    Family("semidefinite matrices by their eigenvalues", _semidefinite, is_square=True),
    Family("orthogonal matrices by their rotations", isometry),
    Family("matrices of low rank", _low_rank),
    Family("orthogonal projections", _projection, is_square=True),
    Family("stochastic matrices by their weights", _stochastic_rows, is_linear=True),
    Family("stochastic matrices by their weights", _stochastic_columns, is_linear=True),
)
"""The wider ones first."""
