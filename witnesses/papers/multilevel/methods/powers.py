"""Window averages on any affine model by powers of a matrix, in time logarithmic in the horizon.

The state holds the scheme, the scheme that corrects it, and the running sum. Nothing is
diagonalised or divided by, so no instance is a special case.
"""

from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat, ctx

from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numerics.gaussians import Gaussian
from lemmalab.witnesses.numerics.matrices import balls, entries, from_entries, identity, sharp
from lemmalab.witnesses.papers.langevin.methods.affine import Transition
from lemmalab.witnesses.papers.multilevel.averages import Average, Model
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift, noise_parts
from lemmalab.witnesses.symbolic.formula import Array

MAX_GAUSSIAN_DIMENSION = 40
MAX_MOMENT_DIMENSION = 8


class _Layout:
    """The linear maps on z = (1, one block for each scheme, sum) that make up a cell."""

    def __init__(self, model: Model, drift: AffineDrift, average: Average) -> None:
        self.drift, self.average, self.noise = drift, average, model.noise
        size = model.dimension
        self.blocks = [slice(1 + k * size, 1 + (k + 1) * size) for k in range(1 + average.corrected)]
        self.order = 2 + size * len(self.blocks)
        reading = self._zeros()
        for block, sign in zip(self.blocks, (1, -1), strict=False):
            reading[-1, block] = sign * balls(model.test.derivative(drift.centre))
        self.reading = from_entries(reading)

    def _zeros(self) -> Array:
        return np.zeros((self.order, self.order), dtype=object)

    def _on(self, block: slice, constant: Array, linear: Array | None) -> arb_mat:
        matrix = self._zeros()
        matrix[block, 0] = balls(constant)
        if linear is not None:
            matrix[block, block] = balls(linear)
        return from_entries(matrix)

    def start(self) -> arb_mat:
        point = balls(self.drift.centred(self.average.start)).tolist()
        return arb_mat(self.order, 1, [1, *point * len(self.blocks), 0])

    def adding(self, weight: arb) -> arb_mat:
        return identity(self.order) + self.reading * weight

    def mean_map(self) -> arb_mat:
        fine, coarse = self._drifts()
        return fine**self.average.stride + coarse

    def _drifts(self) -> tuple[arb_mat, arb_mat]:
        """One step of the scheme, and the correcting scheme's displacement in a cell."""
        first, *others = (self._on(block, self.drift.offset, self.drift.matrix) for block in self.blocks)
        coarse = others[0] * sharp(self.average.window.cell) if others else first * 0
        return identity(self.order) + first * sharp(self.average.step), coarse

    def shocks(self) -> list[arb_mat]:
        """With these L and the mean map L₀, a cell turns E zzᵀ into Σ L (E zzᵀ) Lᵀ."""
        level, slopes = noise_parts(self.noise, self.drift.centre)
        scale = sharp(self.average.step).sqrt()
        fine, *others = (
            [
                self._on(block, level[:, k], None if slopes is None else slopes[:, k]) * scale
                for k in range(len(level))
            ]
            for block in self.blocks
        )
        if not others:
            return fine
        half, pairs = self._drifts()[0], list(zip(fine, others[0], strict=True))
        maps = [half * own + other for own, other in pairs] + [own * half + other for own, other in pairs]
        return maps if slopes is None else maps + [later * earlier for later in fine for earlier in fine]


def gaussian_moments(model: Model, drift: AffineDrift, average: Average, *, noisy: bool) -> tuple[arb, arb]:
    """The mean less f(centre), and the variance under constant noise if `noisy`."""
    if model.dimension > MAX_GAUSSIAN_DIMENSION:
        raise NoMethod(f"matrix powers stop at dimension {MAX_GAUSSIAN_DIMENSION}")
    layout, cells = _Layout(model, drift, average), average.window.cells()
    start, calm = layout.start(), arb_mat(layout.order, layout.order)
    columns = [shock * start for shock in layout.shocks()] if noisy else []
    cell = Transition(layout.mean_map(), start * 0, sum((each * each.transpose() for each in columns), calm))
    law = cell.repeated(cells.first).applied(Gaussian.at(start)).mapped(layout.adding(-cells.head))
    counted = Transition(layout.adding(arb(1)), start * 0, calm).then(cell)
    law = counted.repeated(cells.span).applied(law).mapped(layout.adding(cells.tail))
    last = layout.order - 1
    return law.mean[last, 0] / cells.length, law.covariance[last, last] / cells.length**2


def cell_maps(model: Model, drift: AffineDrift, average: Average) -> list[arb_mat]:
    """The L with which a cell turns E zzᵀ into Σ L (E zzᵀ) Lᵀ, for z without the running sum."""
    layout = _Layout(model, drift, average)
    return [from_entries(entries(linear)[:-1, :-1]) for linear in (layout.mean_map(), *layout.shocks())]


def joint_variance(model: Model, drift: AffineDrift, averages: Sequence[Average]) -> arb:
    """The variance of a sum of levels, as E 𝒴² − (E 𝒴)², for any affine noise.

    The levels run one after another, each on fresh noise, and share one running sum.
    """
    if model.dimension > MAX_MOMENT_DIMENSION:
        raise NoMethod(f"second moments under state-dependent noise stop at dimension {MAX_MOMENT_DIMENSION}")
    mean, square = arb(0), arb(0)
    for average in averages:
        mean, square = _continued(_Layout(model, drift, average), mean, square)
    return square - mean**2


def _continued(layout: _Layout, mean: arb, square: arb) -> tuple[arb, arb]:
    """The first two moments of the running sum, once this level has been added to it."""
    cells, start = layout.average.window.cells(), entries(layout.start())[:, 0]
    start[-1] = mean
    moments = np.outer(start, start)
    moments[-1, -1] = square
    state = arb_mat([[entry] for entry in moments[np.triu_indices(layout.order)]])
    cell = on_second_moments([layout.mean_map(), *layout.shocks()])
    head, whole, tail = (
        on_second_moments([layout.adding(weight / cells.length)]) for weight in (-cells.head, 1, cells.tail)
    )
    state = tail * _repeated(cell * whole, cells.span, head * _repeated(cell, cells.first, state))
    return state[layout.order - 1, 0], state[state.nrows() - 1, 0]


def on_second_moments(maps: Sequence[arb_mat]) -> arb_mat:
    """M ↦ Σ L M Lᵀ, on the upper triangle of a symmetric M."""
    order = maps[0].nrows()
    stacked = arb_mat([linear.entries() for linear in maps])
    products = entries(stacked.transpose() * stacked).reshape((order,) * 4)
    low, high = np.triu_indices(order)
    matrix = products[low[:, None], low, high[:, None], high]
    apart = low != high
    matrix[:, apart] += products[low[:, None], high[apart], high[:, None], low[apart]]
    return from_entries(matrix)


def _repeated(matrix: arb_mat, count: int, state: arb_mat) -> arb_mat:
    # flint's own power takes a machine word, and step counts pass 2⁶⁴.
    with ctx.extraprec(2 * count.bit_length()):
        while count:
            count, odd = divmod(count, 2)
            state = matrix * state if odd else state
            matrix = matrix * matrix if count else matrix
    return state
