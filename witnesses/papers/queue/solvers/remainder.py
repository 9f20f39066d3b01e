"""E[|J|; |δ| < 1] and E[|J|; |δ| ≥ 1], for the Taylor remainder J of one stationary Euler step δ.

Along each direction of the noise, |δ| < 1 is one interval of its length, so the integral splits
there exactly. The weights are kept as logarithms: large jumps have probability about exp(−1/η).
"""

import math

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.estimates import Convergence, resolution_error, sample_mean
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.quadrature import panel_rule
from lemmalab.witnesses.papers.queue.solvers import simulation, stein
from lemmalab.witnesses.papers.queue.solvers.density import at_resolutions
from lemmalab.witnesses.papers.queue.solvers.laws import Law, density
from lemmalab.witnesses.symbolic.formula import Formula

_LONGEST_NOISE = 9.0
_NEGLIGIBLE_MASS = 1e-11


def remainder_mean(law: Law, h: Formula, radius: float, effort: Effort, *, small: bool) -> Quantity:
    """Over the jumps shorter than `radius`, or over the others. `law` is the chain's invariant law."""
    model, step = law.model, float(law.step or 0)
    # Every weight is divided by about the chance of the event, and the result multiplied back.
    log_unit = 0.0 if small else -(radius**2) / (2 * step * float(np.linalg.eigvalsh(model.noise)[-1]))
    jumps = _Jumps(law, h, radius, log_unit, small=small)
    if model.dimension <= 2:
        scaled = at_resolutions(
            jumps.by_quadrature,
            effort.level,
            "quadrature over the chain's invariant law",
            size=jumps.floor,
            runs=3,
        )
    else:
        scaled = jumps.sampled(effort)
    return scaled * Quantity.enclosed(arb(log_unit).exp(), "quadrature of the noise", scaled.grade)


class _Jumps:
    def __init__(self, law: Law, h: Formula, radius: float, log_unit: float, *, small: bool) -> None:
        self.law, self.h, self.radius, self.log_unit, self.small = law, h, radius, log_unit, small
        self.step = float(law.step or 0)
        self.floor = 1.0 if small else math.sqrt(self.step)
        """The size of the terms that cancel in J, times the scaled chance of the event."""

    def by_quadrature(self, resolution: int) -> float:
        """|J| has kinks, so the invariant law's nodes are made denser than it needs for itself."""
        law, size = density(self.law, resolution), self.law.model.dimension
        cuts = np.linspace(law.edges[0][0], law.edges[0][-1], 16 << resolution if size == 1 else 0)
        states, weights = law.quadrature(cuts)
        heavy = np.abs(weights) > _NEGLIGIBLE_MASS
        states, weights = states[heavy], weights[heavy]
        count = 2 if size == 1 else 3 + 3 * resolution
        # Each state turns its directions by the golden angle, so that their errors cancel.
        turns = np.arange(len(states)) * (1 + math.sqrt(5)) / 2 * (size - 1)
        total = 0.0
        for index in range(count):
            angles = math.tau * (turns + index) / count
            directions, shares = self._tilted(np.column_stack([np.cos(angles), np.sin(angles)])[:, :size])
            total += float(weights * shares @ self._along(states, directions, resolution))
        return total / count

    def sampled(self, effort: Effort) -> Quantity:
        model = self.law.model
        states = simulation.samples(self.law, 256 * 4 ** min(effort.level, 4), effort)
        directions, weights = self._tilted(effort.generator().standard_normal(states.shape))
        level = min(effort.level, 3)
        fine = weights * self._along(states, directions, level + 1)
        # The Stein solution's error is measured on a part of the same draw.
        part = slice(256 * 2**level)
        coarse = weights[part] * self._along(states[part], directions[part], level)
        bias = resolution_error([coarse.mean(), fine[part].mean()], Convergence.FAST)
        return sample_mean(fine, effort, f"simulation over a {stein.method(model)}", bias)

    def _tilted(self, even: Floats) -> tuple[Floats, Floats]:
        """Evenly spread directions, moved towards σ's long axis where rare jumps come from, and weights."""
        model = self.law.model
        _, lengths, axes = np.linalg.svd(model.sigma)
        narrowing = np.sqrt(1 - self.log_unit * ((lengths[0] / lengths) ** 2 - 1).clip(max=1))
        draws = even / narrowing
        draws /= np.linalg.norm(draws, axis=1, keepdims=True)
        return draws @ axes, np.linalg.norm(draws * narrowing, axis=1) ** model.dimension / narrowing.prod()

    def _along(self, states: Floats, directions: Floats, resolution: int) -> Floats:
        """The mean of |J| on the event, given each state and direction of the noise."""
        model, size = self.law.model, self.law.model.dimension
        shift, noise = self.step * model.drift(states), math.sqrt(self.step) * directions @ model.sigma.T
        lengths, weights = self._lengths(shift, noise, resolution)
        log_chi = (
            (size - 1) * np.log(lengths.clip(min=1e-300))
            - lengths**2 / 2
            - (size / 2 - 1) * math.log(2)
            - math.lgamma(size / 2)
        )
        jumps = shift[:, None] + lengths[..., None] * noise[:, None]
        solution = stein.solution(model, self.h, states, resolution)
        remainders = np.abs(solution.taylor_remainder(states[:, None], jumps))
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            means: Floats = (remainders * np.exp(np.log(weights) + log_chi - self.log_unit)).sum(axis=1)
        return means

    def _lengths(self, shift: Floats, noise: Floats, resolution: int) -> tuple[Floats, Floats]:
        """Nodes and weights on the lengths r ≥ 0 for which shift + r·noise is in the event."""
        square, cross = (noise * noise).sum(axis=1), (shift * noise).sum(axis=1)
        root = np.sqrt((cross**2 + square * (self.radius**2 - (shift * shift).sum(axis=1))).clip(min=0))
        enters, leaves = (((sign * root - cross) / square).clip(min=0)[:, None] for sign in (-1, 1))
        intervals = [(enters, leaves)] if self.small else [(0 * enters, enters), (leaves, np.inf)]
        panels = 2 + 2 * resolution if shift.shape[1] == 1 else 2
        nodes, weights = panel_rule(np.linspace(0, 1, panels + 1) ** 2, 8)
        spans = [(low, np.minimum(high, np.hypot(low, _LONGEST_NOISE)) - low) for low, high in intervals]
        lengths = np.hstack([low + span * nodes for low, span in spans])
        return lengths, np.hstack([span * weights for _, span in spans])
