"""Means of any test function along an affine scheme with constant noise, whose laws are Gaussian."""

from flint import arb

from lemmalab.witnesses.effort import Effort, NoMethod
from lemmalab.witnesses.langevin.affine import Transition
from lemmalab.witnesses.langevin.gaussian import Gaussian, GaussianPair
from lemmalab.witnesses.langevin.gaussian_means import gaussian_mean, gaussian_mean_gap
from lemmalab.witnesses.langevin.matrices import column, identity, norm_bound
from lemmalab.witnesses.langevin.states import ZERO
from lemmalab.witnesses.multilevel.affine import AffineDrift, ball_matrix, noise_parts
from lemmalab.witnesses.multilevel.model import Average, Model
from lemmalab.witnesses.quantity import Quantity

CELLS = "Gaussian means, cell by cell"
_CELLS_IN_A_SEARCH = 100


def _step(model: Model, drift: AffineDrift, step: Quantity | None) -> Transition:
    """The Euler step. With no step, the implicit midpoint rule, which keeps the diffusion's invariant law."""
    matrix, one = ball_matrix(drift.matrix), identity(model.dimension)
    length = 1 / norm_bound(matrix) if step is None else step.ball
    gain = (one - matrix * length / 2).inv() if step is None else one
    linear, noise = (
        one + gain * matrix * length,
        gain * ball_matrix(noise_parts(model.noise, drift.centre)[0]),
    )
    return Transition(linear, (one - linear) * column(drift.centre), noise * noise.transpose() * length)


def equilibrium(model: Model, drift: AffineDrift, step: Quantity | None, effort: Effort) -> Quantity:
    return gaussian_mean(_step(model, drift, step).invariant_law(), model.test, effort)


def transient(model: Model, drift: AffineDrift, average: Average, effort: Effort) -> Quantity:
    """The mean of an uncorrected average, less π^γ(f). It stops once the start is forgotten."""
    cells, single = average.window.cells(), _step(model, drift, average.step)
    base, cell = single.invariant_law(), single.repeated(average.stride)
    start, reached = Gaussian.at(column(average.start)), cell.repeated(cells.first)
    negligible, total = norm_bound(reached.linear) * arb(10) ** -(6 + 3 * effort.level), ZERO
    for index in range(cells.span + 1):
        memory = reached.linear
        pair = GaussianPair(
            reached.applied(start), base, memory * (start.mean - base.mean), -base.mapped(memory).covariance
        )
        gap = gaussian_mean_gap(pair, model.test, effort)
        weight = (1 if index < cells.span else cells.tail) - (cells.head if index == 0 else 0)
        total += gap * Quantity.enclosed(weight / cells.length, CELLS)
        if norm_bound(memory) <= negligible and index > 0:
            # What is left decays as fast as what came before, so it is worth no more cells than that.
            return total + Quantity.estimated(
                0.0, gap.ball.abs_upper() * index / cells.length + 1e-300, CELLS
            )
        if index > _CELLS_IN_A_SEARCH * 4**effort.level:
            raise NoMethod("the scheme forgets its start too slowly to be followed cell by cell")
        reached = reached.then(cell)
    return total
