"""Laws under an affine drift, in ball arithmetic and in time logarithmic in the number of steps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat, ctx

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Inadmissible, NoMethod
from lemmalab.witnesses.numerics.gaussians import Gaussian, GaussianPair
from lemmalab.witnesses.numerics.matrices import (
    column,
    entries,
    from_entries,
    identity,
    joined,
    norm_bound,
    square_norm,
    to_floats,
    widened,
)
from lemmalab.witnesses.papers.langevin.states import Equilibrium, Scheme, Solution, State, substeps

_MAX_DOUBLINGS = 400


@dataclass(frozen=True)
class Transition:
    """The random map x ↦ linear·x + shift + N(0, noise)."""

    linear: arb_mat
    shift: arb_mat
    noise: arb_mat

    def applied(self, law: Gaussian) -> Gaussian:
        spread = self.linear * law.covariance * self.linear.transpose()
        return Gaussian(self.linear * law.mean + self.shift, spread + self.noise)

    def then(self, later: Transition) -> Transition:
        moved = later.applied(Gaussian(self.shift, self.noise))
        return Transition(later.linear * self.linear, moved.mean, moved.covariance)

    def repeated(self, count: int) -> Transition:
        size = self.linear.nrows()
        if count == 0:
            return Transition(identity(size), arb_mat(size, 1), arb_mat(size, size))
        # A squaring costs the balls up to a factor 2√size in relative accuracy.
        with ctx.extraprec(count.bit_length() * (2 + size.bit_length() // 2)):
            total = self
            for bit in bin(count)[3:]:
                total = total.then(total)
                if bit == "1":
                    total = total.then(self)
        return total

    def invariant_law(self) -> Gaussian:
        """Square until the start is forgotten, then add what the missing steps could contribute."""
        size, negligible = self.linear.nrows(), arb(2) ** -ctx.prec
        total = self
        with ctx.extraprec(64):
            for _ in range(_MAX_DOUBLINGS):
                memory = norm_bound(total.linear)
                if memory < negligible:
                    return Gaussian(
                        widened(total.shift, 2 * memory * norm_bound(total.shift)),
                        widened(total.noise, 2 * memory**2 * norm_bound(total.noise)),
                    )
                if abs(total.linear.trace()) > size and square_norm(self.noise) > 0:
                    raise Inadmissible("the drift pushes the state away, so no law is invariant")
                total = total.then(total)
        raise NoMethod("the drift neither attracts nor repels: no invariant law was found")

    def approaching(self, invariant: Gaussian, start: arb_mat) -> GaussianPair:
        """The law from a point beside the invariant one. Their difference keeps its digits as it decays."""
        shift, spread = self.linear * (start - invariant.mean), -invariant.mapped(self.linear).covariance
        return GaussianPair(Gaussian(self.linear * start + self.shift, self.noise), invariant, shift, spread)

    def beside(self, other: Transition, shared_noise: arb_mat) -> Transition:
        """The two maps on a pair of points, their noises having this cross-covariance."""
        zero = arb_mat(self.linear.nrows(), self.linear.nrows())
        return Transition(
            joined([[self.linear, zero], [zero, other.linear]]),
            joined([[self.shift], [other.shift]]),
            joined([[self.noise, shared_noise], [shared_noise.transpose(), other.noise]]),
        )


@dataclass(frozen=True)
class AffineSystem:
    """dX = (matrix·X + offset) dt + σ dW, with diffusivity = σσᵀ."""

    matrix: arb_mat
    offset: arb_mat
    diffusivity: arb_mat

    @property
    def _identity(self) -> arb_mat:
        return identity(self.matrix.nrows())

    def euler(self, step: arb) -> Transition:
        linear = self._identity + self.matrix * step
        return Transition(linear, self.offset * step, self.diffusivity * step)

    def flow(self, time: arb) -> tuple[Transition, arb_mat]:
        """The diffusion over `time`, and ∫ exp(u·matrix) du over the same span.

        Van Loan's block exponential holds exp(−time·matrix), so it is taken over a short span only.
        """
        size, one = self.matrix.nrows(), self._identity
        halvings = int((norm_bound(self.matrix) * time).upper().floor().unique_fmpz()).bit_length()
        span = time / 2**halvings
        zero = arb_mat(size, size)
        generator = joined([[-self.matrix, self.diffusivity], [zero, self.matrix.transpose()]])
        blocks = entries((generator * span).exp())
        linear = from_entries(blocks[size:, size:].T)
        noise = linear * from_entries(blocks[:size, size:])
        area = from_entries(entries((joined([[self.matrix, one], [zero, zero]]) * span).exp())[:size, size:])
        total = Transition(linear, area * self.offset, noise)
        for _ in range(halvings):
            area, total = area + total.linear * area, total.then(total)
        return total, area

    def transition(self, state: Scheme | Solution) -> Transition:
        if isinstance(state, Solution):
            return self.flow(state.time.ball)[0]
        whole = self.euler(state.step.ball).repeated(state.steps)
        return whole if state.on_grid else whole.then(self.euler(state.remainder.ball))

    def law(self, state: State) -> Gaussian:
        if not isinstance(state, Equilibrium):
            return self.transition(state).applied(Gaussian.at(column(state.start)))
        if state.step is not None:
            return self.euler(state.step.ball).invariant_law()
        return self._cayley().invariant_law()

    def _cayley(self) -> Transition:
        """The implicit midpoint rule, whose invariant law is the diffusion's at any step."""
        half_step = 1 / (2 * norm_bound(self.matrix)) if norm_bound(self.matrix) > 0 else arb(1)
        implicit = (self._identity - self.matrix * half_step).inv()
        return Transition(
            implicit * (self._identity + self.matrix * half_step),
            implicit * self.offset * (2 * half_step),
            implicit * self.diffusivity * implicit.transpose() * (2 * half_step),
        )

    def beside(self, first: State, second: Equilibrium, base: Gaussian) -> GaussianPair:
        """A law beside the invariant one `base`."""
        if isinstance(first, Scheme) and first.on_grid and second == Equilibrium(first.step):
            return self.transition(first).approaching(base, column(first.start))
        law = self.law(first)
        # Every invariant law is centred at the zero of the drift.
        shift = law.mean * 0 if isinstance(first, Equilibrium) else law.mean - base.mean
        return GaussianPair(law, base, shift, law.covariance - base.covariance)

    def square_drifts(self, start: arb_mat, time: arb, cells: int) -> Floats:
        """E|b(X_u)|² at the ends of so many cells up to the time."""
        cell = self.flow(time / cells)[0]
        linear, matrix = to_floats(cell.linear), to_floats(self.matrix)
        mean, noise = to_floats(self.matrix * start + self.offset), matrix @ to_floats(cell.noise) @ matrix.T
        spread, values = 0.0, []
        for _ in range(cells + 1):
            values.append(np.square(mean).sum() + spread)
            mean, spread, noise = linear @ mean, spread + np.trace(noise), linear @ noise @ linear.T
        return np.array(values)

    def mean_square_gap(self, fine: Scheme | Solution, coarse: Scheme) -> arb:
        """E|fine − coarse|² on one Brownian path."""
        step = coarse.step.ball
        if isinstance(fine, Solution):
            cell, area = self.flow(step)
        else:
            count = substeps(fine, coarse)
            if count == 1:
                return square_norm(self.transition(fine).linear * (column(fine.start) - column(coarse.start)))
            cell, area = self._substeps(fine.step.ball, count)
        pair = cell.beside(self.euler(step), area * self.diffusivity).repeated(coarse.steps)
        law = pair.applied(Gaussian.at(column(fine.start + coarse.start)))
        one = np.eye(self.matrix.nrows(), dtype=int).astype(object)
        return law.mapped(from_entries(np.hstack([one, -one]))).second_moment()

    def _substeps(self, step: arb, count: int) -> tuple[Transition, arb_mat]:
        """`count` Euler steps, and the sum of step × the matrices that carry each increment."""
        single = self.euler(step)
        total, area = single, self._identity * step
        for _ in range(count - 1):
            area, total = area + total.linear * step, total.then(single)
        return total, area
