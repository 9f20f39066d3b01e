"""Means of any test function along an affine scheme with constant noise, whose laws are Gaussian."""

from flint import arb

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import allowance
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import ball_matrix, column, norm_bound
from lemmalab.witnesses.papers.langevin.methods.affine import AffineSystem
from lemmalab.witnesses.papers.langevin.states import Equilibrium
from lemmalab.witnesses.papers.multilevel.averages import Average, Model
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift, noise_parts
from lemmalab.witnesses.symbolic.analysis.gaussian_means import gaussian_mean, gaussian_mean_gap

CELLS = "Gaussian means, cell by cell"
_CELLS_IN_A_SEARCH = 100


def _system(model: Model, drift: AffineDrift) -> AffineSystem:
    matrix, noise = ball_matrix(drift.matrix), ball_matrix(noise_parts(model.noise, drift.centre)[0])
    return AffineSystem(matrix, -matrix * column(drift.centre), noise * noise.transpose())


def equilibrium(model: Model, drift: AffineDrift, step: Quantity | None, effort: Effort) -> Quantity:
    return gaussian_mean(_system(model, drift).law(Equilibrium(step)), model.test, effort)


def transient(model: Model, drift: AffineDrift, average: Average, effort: Effort) -> Quantity:
    """The mean of an uncorrected average, less π^γ(f). It stops once the start is forgotten."""
    cells, single = average.window.cells(), _system(model, drift).euler(average.step.ball)
    base, cell = single.invariant_law(), single.repeated(average.stride)
    start, reached = column(average.start), cell.repeated(cells.first)
    negligible, total = norm_bound(reached.linear) * arb(10) ** -(6 + 3 * effort.level), ZERO
    for index in range(cells.span + 1):
        gap = gaussian_mean_gap(reached.approaching(base, start), model.test, effort)
        total += gap * Quantity.enclosed(cells.weight(index), CELLS)
        if norm_bound(reached.linear) <= negligible and index > 0:
            # What is left decays as fast as what came before, so it is worth no more cells than that.
            return total + allowance(gap.ball.abs_upper() * index / cells.length, CELLS)
        if index > _CELLS_IN_A_SEARCH * 4**effort.level:
            raise NoMethod("the scheme forgets its start too slowly to be followed cell by cell")
        reached = reached.then(cell)
    return total
