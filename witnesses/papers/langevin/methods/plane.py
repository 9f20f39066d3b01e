"""Densities under any contractive drift in the plane, on a uniform grid.

The kernel of an Euler step is a product over the two axes, so on n × n points a step is one matrix
product of n⁴ multiplications. The diffusion's invariant density solves Fokker–Planck by sinc collocation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import Convergence, from_resolutions
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import as_floats
from lemmalab.witnesses.numerics.quadrature import tensor
from lemmalab.witnesses.numerics.transfer import fixed_masses, plane_step
from lemmalab.witnesses.numerics.transport import w1_of_masses
from lemmalab.witnesses.papers.langevin.states import Equilibrium, Scheme, Solution, State
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.analysis.structure import approximate_zero
from lemmalab.witnesses.symbolic.formula import Formula

PLANE = "densities on two grids of the plane"
TRANSPORT = "optimal transport on two grids of the plane"
_REACH = 7.0
"""In deviations of the law along its widest direction."""
_MOST_POINTS = 170
_FEWEST_COLLOCATED, _MOST_COLLOCATED = 36, 64
_MAX_WORK = 3e11
_FORGOTTEN = 32
"""Relaxation times after which doubles no longer see the start."""
_READ_POINTS, _TRANSPORTED_POINTS = 400, 64
_NEGLIGIBLE_MASS = 1e-6
_ROUNDING = 1e-10

_Axes = tuple[Floats, Floats]
_Density = Callable[[_Axes], Floats]
"""Its values on the product of two axes."""


class _Box(NamedTuple):
    low: Floats
    high: Floats

    def axes(self, spacing: float, most: int) -> _Axes:
        counts = np.ceil((self.high - self.low) / spacing) + 1
        if not counts.prod() <= most**2:
            raise NoMethod("a grid of the plane would need too many points")
        first, second = map(np.linspace, self.low, self.high, counts.astype(int))
        return first, second


@dataclass(frozen=True)
class Plane:
    drift: Formula
    sigma: float

    def box(self, state: State) -> _Box:
        """It holds the law at every time up to the state's."""
        rate, path = self.rate(state), [approximate_zero(self.drift)]
        if np.linalg.norm(self.drift.floats(path[0])) > 0.1 * self.sigma * np.sqrt(rate):
            raise NoMethod("the zero of the drift was not found")
        if isinstance(state, Scheme):
            path.append(as_floats(state.start))
            for _ in range(self.followed_steps(state) + 1):
                path.append(path[-1] + float(state.step) * self.drift.floats(path[-1]))
        reach = _REACH * self.sigma / np.sqrt(2 * rate)
        return _Box(np.min(path, axis=0) - reach, np.max(path, axis=0) + reach)

    def rate(self, state: State) -> float:
        """The α for which σ²/(2α) bounds the variance in every direction."""
        rate = float(regularity.contraction_rate(self.drift))
        if isinstance(state, Scheme | Equilibrium) and state.step is not None:
            rate = float((1 - regularity.step_factor(self.drift, state.step) ** 2) / state.step) / 2
        if not rate > 0:
            raise NoMethod("a grid of the plane needs a drift and a step that are shown to contract")
        return rate

    def followed_steps(self, scheme: Scheme) -> int:
        memory = 1 / (self.rate(scheme) * float(scheme.step))
        if memory > _MOST_POINTS:
            raise NoMethod("a grid of the plane would need too many points")
        return min(scheme.steps, int(_FORGOTTEN * memory) + 1)

    def bump(self, nodes: Floats) -> Floats:
        """Masses that are roughly those of the invariant law."""
        squares = np.square(nodes - approximate_zero(self.drift)).sum(axis=1)
        return _normalised(np.exp(-squares * self.rate(Equilibrium()) / self.sigma**2))

    def step(self, sources: Floats, span: float, axes: _Axes) -> Callable[[Floats], Floats]:
        """From masses at the sources to the density one step later."""
        images, deviation = sources + span * self.drift.floats(sources), self.sigma * np.sqrt(span)
        return plane_step(axes, images, (deviation, deviation))


def _normalised(density: Floats) -> Floats:
    masses: Floats = density.ravel() / density.sum()
    return masses


@lru_cache(maxsize=16)
def _density(plane: Plane, state: State, fineness: float) -> _Density:
    """`fineness` is the number of nodes to a deviation of one step's noise."""
    if isinstance(state, Solution):
        raise NoMethod("a grid of the plane does not follow the diffusion in time")
    if isinstance(state, Equilibrium):
        if state.step is None:
            return _diffusion_density(plane, fineness)
        return _invariant_density(plane, state, float(state.step), fineness)
    if not state.on_grid:
        return _after_partial_step(plane, state, fineness)
    if state.steps > plane.followed_steps(state):
        return _density(plane, Equilibrium(state.step), fineness)
    return _scheme_density(plane, state, fineness)


def _invariant_density(plane: Plane, state: Equilibrium, span: float, fineness: float) -> _Density:
    axes = plane.box(state).axes(plane.sigma * np.sqrt(span) / fineness, _MOST_POINTS)
    nodes, cell = tensor(axes), np.prod([axis[1] - axis[0] for axis in axes])
    advance = plane.step(nodes, span, axes)
    masses = fixed_masses(lambda masses: cell * advance(masses).ravel(), plane.bump(nodes), 1e-12)
    return lambda targets: plane.step(nodes, span, targets)(masses)


def _scheme_density(plane: Plane, scheme: Scheme, fineness: float) -> _Density:
    """The last step is taken straight to the reader's grid."""
    span, nodes, masses = float(scheme.step), as_floats(scheme.start)[None], np.ones(1)
    if scheme.steps > 1:
        axes = plane.box(scheme).axes(plane.sigma * np.sqrt(span) / fineness, _MOST_POINTS)
        masses, nodes = _normalised(plane.step(nodes, span, axes)(masses)), tensor(axes)
        if scheme.steps * len(nodes) ** 2 > _MAX_WORK:
            raise NoMethod("a grid of the plane would need too many steps")
        advance = plane.step(nodes, span, axes)
        for _ in range(scheme.steps - 2):
            masses = _normalised(advance(masses))
    return lambda targets: plane.step(nodes, span, targets)(masses)


def _after_partial_step(plane: Plane, scheme: Scheme, fineness: float) -> _Density:
    """A short step smooths little, so it starts from a finer grid."""
    nodes, masses = as_floats(scheme.start)[None], np.ones(1)
    if scheme.steps:
        nodes, masses = _masses(plane, [replace(scheme, remainder=ZERO)], fineness, int(110 * fineness))
    return lambda targets: plane.step(nodes, float(scheme.remainder), targets)(masses)


def _sinc_derivatives(axis: Floats) -> tuple[Floats, Floats]:
    """The first and second derivatives at the nodes, of the band-limited function through them."""
    spacing, gaps = axis[1] - axis[0], np.subtract.outer(*[np.arange(len(axis))] * 2)
    first = (-1.0) ** gaps / np.where(gaps, gaps, np.inf)
    second = np.where(gaps, -2 * first / np.where(gaps, gaps, 1), -(np.pi**2) / 3)
    return first / spacing, second / spacing**2


def _diffusion_density(plane: Plane, fineness: float) -> _Density:
    narrowest = plane.sigma / np.sqrt(2 * float(regularity.lipschitz_bound(plane.drift)))
    box = plane.box(Equilibrium())
    spacing = min(0.7 * narrowest, float((box.high - box.low).max()) / _FEWEST_COLLOCATED)
    axes = box.axes(spacing / fineness, _MOST_COLLOCATED)
    shape = len(axes[0]), len(axes[1])
    velocities = plane.drift.floats(tensor(axes)).reshape(*shape, 2)
    source = plane.bump(tensor(axes))
    system = np.outer(source, np.full(len(source), plane.rate(Equilibrium())))
    by_axes = system.reshape(shape * 2)
    for index, view in enumerate((by_axes, by_axes.transpose(1, 0, 3, 2))):
        first, second = _sinc_derivatives(axes[index])
        # div(b·p) − σ²Δp/2, along each line of the grid.
        for line, speeds in enumerate(np.moveaxis(velocities[..., index], index, -1)):
            view[:, line, :, line] += first * speeds - plane.sigma**2 / 2 * second
    values = np.linalg.solve(system, source).reshape(shape)

    def density(targets: _Axes) -> Floats:
        first, second = (
            np.sinc((target[:, None] - axis) / (axis[1] - axis[0]))
            for target, axis in zip(targets, axes, strict=True)
        )
        return np.asarray(first @ values @ second.T)

    return density


def _masses(plane: Plane, states: Sequence[State], fineness: float, points: int) -> tuple[Floats, Floats]:
    """Points, with the masses of the first state there less those of the second, if there is one."""
    boxes = [plane.box(state) for state in states]
    box = _Box(np.min([low for low, _ in boxes], axis=0), np.max([high for _, high in boxes], axis=0))
    axes = box.axes(float((box.high - box.low).max()) / (points - 1), points + 1)
    first, *second = (_normalised(_density(plane, state, fineness)(axes)) for state in states)
    return tensor(axes), first - sum(second)


def _finenesses(effort: Effort) -> tuple[float, float]:
    coarse = 1.25 ** min(max(effort.level - REFINE, 0), 3)
    return 1.05 * coarse, 1.3 * coarse


def mean(
    plane: Plane, states: Sequence[State], function: Callable[[Floats], Floats], effort: Effort
) -> Quantity:
    """The mean at the first state, less that at the second if there is one."""
    coarse, fine = _finenesses(effort)
    estimates, size = [], 0.0
    # A kink lies differently on each of the grids that the function is read on.
    for fineness, points in ((coarse, _READ_POINTS - 123), (fine, _READ_POINTS - 61), (fine, _READ_POINTS)):
        nodes, masses = _masses(plane, states, fineness, points)
        values = function(nodes)
        estimates.append(float(values @ masses))
        size = float(np.abs(values).mean())
    if not np.isfinite([*estimates, size]).all():
        raise NoMethod("the function is not finite, in doubles, where the law lives")
    return from_resolutions(estimates, PLANE, _ROUNDING * size)


def w1(plane: Plane, first: State, second: State, effort: Effort) -> Quantity:
    estimates = []
    for fineness in _finenesses(effort):
        nodes, masses = _masses(plane, (first, second), fineness, int(_TRANSPORTED_POINTS * fineness))
        moved, floor = np.abs(masses).sum() / 2, _NEGLIGIBLE_MASS * np.abs(masses).max()
        gains, losses = masses > floor, masses < -floor
        if not moved > 1e4 * _ROUNDING:
            raise NoMethod("the two laws are too close for a grid of the plane")
        estimates.append(w1_of_masses(nodes[gains], masses[gains], nodes[losses], -masses[losses]))
    return from_resolutions(estimates, TRANSPORT, 2e-3 * estimates[1], Convergence.FAST)
