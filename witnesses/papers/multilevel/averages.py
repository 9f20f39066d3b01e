"""What is averaged, and over which cells of time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from flint import arb, ctx

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point, sharp
from lemmalab.witnesses.papers.langevin import model as additive
from lemmalab.witnesses.papers.langevin.means import mean as additive_mean
from lemmalab.witnesses.papers.langevin.states import Equilibrium, require_doubles
from lemmalab.witnesses.symbolic.analysis.structure import block_around, renumbered, used_coordinates
from lemmalab.witnesses.symbolic.formula import Formula, exact_value


@dataclass(frozen=True)
class Model:
    """The diffusion dX = b dt + σ dW with a test function. A scalar `noise` is a constant times I."""

    drift: Formula
    noise: Formula
    test: Formula

    @property
    def dimension(self) -> int:
        return self.drift.dimension

    @property
    def is_deterministic(self) -> bool:
        return all(entry == 0 for entry in self.noise.entries.flat)

    def settled_mean(self, step: Quantity | None, effort: Effort) -> Quantity:
        """π^γ(f) or π(f), by the methods for a constant scalar noise."""
        if not (self.noise.is_constant and self.noise.entries.size == 1):
            raise NoMethod("beyond dimension 1, this invariant law is found for a scalar noise only")
        diffusion = additive.Model(self.drift, exact_value(self.noise.expression))
        return additive_mean(diffusion, Equilibrium(step), self.test, effort)

    def at(self, point: Point) -> Quantity:
        value: Quantity = self.test(point)
        return value


@lru_cache(maxsize=64)
def model_of(drift: Formula, noise: Formula | Quantity, test: Formula | None = None) -> Model:
    """A constant multiple of the identity becomes a scalar."""
    size = drift.dimension
    if isinstance(noise, Quantity):
        noise = Formula(noise.symbolic(), size)
    elif size and noise.is_constant and (noise.entries == np.diag([noise.entries.flat[0]] * size)).all():
        noise = Formula(noise.entries.flat[0], size)
    return Model(drift, noise, test or Formula(sympy.S.Zero, size))


def seen_part(model: Model, start: Point) -> tuple[Model, Point]:
    """Without the coordinates that evolve apart from those that f reads."""
    read = used_coordinates(model.test.expression)
    if model.dimension < 2 or model.noise.shape or not read:
        return model, start
    kept, drift = block_around(model.drift, read)
    part = Model(
        drift, Formula(model.noise.expression, len(kept)), renumbered(model.test, model.test.entries, kept)
    )
    return part, tuple(start[index] for index in kept)


class Cells(NamedTuple):
    """A window in units of its cells: it runs from `first + head` to `first + span + tail`.

    Cell k has weight 1 for first ≤ k < first + span. Then `head` is taken off the first cell's
    weight and `tail` is given to the next after those. Both are negative for negative times,
    which read cell 0.
    """

    first: int
    span: int
    head: arb
    tail: arb

    @property
    def length(self) -> arb:
        return self.span + self.tail - self.head

    def weight(self, index: int) -> arb:
        """In the average, of the cell that many after the first."""
        return ((1 if index < self.span else self.tail) - (self.head if index == 0 else 0)) / self.length

    def weights(self) -> Iterator[tuple[int, float]]:
        """From the last cell back to cell 0: runs of cells, and the weight of each in the average."""
        yield 1, float(self.weight(self.span))
        if self.span:
            yield self.span - 1, 1 / float(self.length)
            yield 1, float(self.weight(0))
        yield self.first, 0.0


@dataclass(frozen=True)
class Window:
    """The times from `opening` to `closing`, which is later, cut into cells of length `cell`."""

    cell: Quantity
    opening: Quantity
    closing: Quantity
    _cells: dict[int, Cells] = field(default_factory=dict, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.cell.sign() != 1:
            raise NoMethod("time averages are evaluated for positive steps only")

    def cells(self) -> Cells:
        """At the working precision."""
        if ctx.prec not in self._cells:
            (first, head), (last, tail) = (_position(end, self.cell) for end in (self.opening, self.closing))
            self._cells[ctx.prec] = Cells(first, last - first, head, tail)
        return self._cells[ctx.prec]

    def extremes(self) -> list["Window"]:
        """Itself if its ends are closed forms. Otherwise the longest and the shortest that it may be."""
        if all(value.is_closed_form for value in (self.opening, self.closing)):
            return [self]
        (early, late), (soon, last) = (
            [Quantity.of(end.fmpq()) for end in (value.ball.lower(), value.ball.upper())]
            for value in (self.opening, self.closing)
        )
        return [Window(self.cell, early, last), Window(self.cell, late, soon)]

    @property
    def is_first_cell(self) -> bool:
        """Whether it ends before any noise has been read."""
        return (self.closing - self.cell).sign() in (-1, 0)

    @property
    def size(self) -> float:
        """About how many cells lie between time 0 and the end."""
        return max(float(self.closing.ball / self.cell.ball), 1.0)


@dataclass(frozen=True)
class Average:
    """The time average of f along a scheme from `start`, read at the start of each cell.

    The scheme takes `stride` steps in a cell. If `corrected`, the average along the scheme with
    one step in a cell, on the same Brownian path, is taken off: that is a correcting level.
    """

    start: Point
    window: Window
    stride: int = 1
    corrected: bool = False

    @property
    def step(self) -> Quantity:
        return self.window.cell / self.stride

    def require_doubles(self) -> None:
        require_doubles(*self.start, self.window.cell, self.window.opening, self.window.closing)


def _position(time: Quantity, cell: Quantity) -> tuple[int, arb]:
    ball = sharp(time) / sharp(cell)
    whole = ball.floor().unique_fmpz()
    index = max(int(elementary.floor((time / cell).recomputed(ctx.prec + 1)) if whole is None else whole), 0)
    return index, ball - index
