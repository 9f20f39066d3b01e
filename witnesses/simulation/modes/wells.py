"""From a point down to the bottom of its well, and the shape of that well.

scipy's optimisers take one point at a time and need a potential. Here a drift may have none, and the kernel
evaluates 32 points for the price of one, so every step works on rows of points.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.kernel.operators import times

MOST_SLIDES = 100
"""Each halves the distance to the bottom of a parabola, so these come in from 10¹² widths and more."""
MOST_NEWTON_STEPS, MOST_WIDTH_STEPS = 40, 30
MOST_DENSE = 64
"""Above this dimension a well's shape is taken to be diagonal."""
WIDEST = 1e15
CLOSE = 0.02
"""In widths: a Newton step this short ends the descent."""
_STEP_LENGTHS = 2.0 ** (np.arange(-27, 5) / 2)
_FLATTEST = 1e-10
"""A curvature, in units of the widths, below which rounding decides."""


@dataclass(frozen=True)
class Terrain:
    """Functions of rows of points, which give NaN where they are undefined."""

    force: Callable[[Floats], Floats]
    """−∇U, or a drift divided by σ²/2."""
    potential: Callable[[Floats], Floats] | None = None


@dataclass(frozen=True, eq=False)
class Well:
    centre: Floats
    widths: Floats
    """Along each axis, the others held still. For a Gaussian these are conditional standard deviations."""
    curvature: Floats
    """Minus the force's Jacobian, in secants and units of the widths: a matrix or a diagonal."""
    is_settled: bool
    """Whether the force vanishes here and pulls back from all sides."""

    @property
    def is_bounded(self) -> bool:
        return bool((self.widths < WIDEST).all())

    @property
    def is_gradient(self) -> bool:
        return bool(np.allclose(self.curvature, self.curvature.T, atol=CLOSE))

    @property
    def factor(self) -> Floats:
        """Rows of standard normals times this have the law of Laplace's approximation."""
        rates, axes = _spectrum(self.curvature)
        return self.widths / np.sqrt(rates) if axes is None else (axes / np.sqrt(rates)).T * self.widths

    @property
    def log_volume(self) -> float:
        return float(np.log(self.widths).sum() - np.log(_spectrum(self.curvature)[0]).sum() / 2)

    def distance(self, points: Floats) -> Floats:
        """From the centre, in widths."""
        return np.asarray(np.linalg.norm((points - self.centre) / self.widths, axis=-1))

    def is_like(self, other: "Well") -> bool:
        """A spike on top of a broad well is a well of its own, so the widths must agree too."""
        return bool(
            self.distance(other.centre) < 1.5 and np.abs(np.log2(self.widths / other.widths)).max() < 1
        )


def lengths(vectors: Floats) -> Floats:
    """Of rows, as a column. They are scaled first: far from equilibrium the squares overflow."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), np.finfo(float).tiny)
    return np.asarray(largest * np.linalg.norm(vectors / largest, axis=1, keepdims=True))


def slide(terrain: Terrain, points: Floats) -> Floats:
    """Follow the force, by steps over which it changes by about half, so that none leaps over a barrier."""
    force = terrain.force(points)
    steps = 1e-7 * (1 + lengths(points)) / lengths(force)
    for _ in range(MOST_SLIDES):
        moved = points + steps * force
        if not (np.abs(moved - points) > 1e-12 * np.abs(points)).any():
            break
        later = terrain.force(moved)
        change = np.nan_to_num(lengths(later - force) / lengths(force), nan=np.inf)
        points, force = np.where(change < 0.9, moved, points), np.where(change < 0.9, later, force)
        steps *= np.clip(0.5 / change, 1 / 8, 8)
    return points


def well_near(terrain: Terrain, point: Floats) -> Well | None:
    """By Newton's method, with a search along each step. None if the force is undefined on the way."""
    widths = 1e-10 * (1 + np.abs(point))
    for _ in range(MOST_NEWTON_STEPS):
        widths, curvature = _shape(terrain, point, widths)
        force = terrain.force(point[None])
        if not (np.isfinite(curvature).all() and np.isfinite(force * widths).all()):
            return None
        inverse = _inverse(curvature, downhill=terrain.potential is not None)
        step = times(force * widths, inverse)
        if np.abs(step).max() < CLOSE:
            break
        trials = point + np.append(0, _STEP_LENGTHS[1:])[:, None] * step * widths
        if terrain.potential is None:
            merits = lengths(times(terrain.force(trials) * widths, inverse))[:, 0]
        else:
            merits = terrain.potential(trials)
        best = int(np.where(np.isfinite(merits), merits, np.inf).argmin())
        point = trials[best]
        if not best:
            break
    # At a kink the force does not vanish, and Newton's step stays about one width long.
    is_balanced = max(np.abs(step).max(), np.abs(force * widths).max()) < 2
    if terrain.potential is None and curvature.ndim == 2:
        # Far out on a stiff drift's slow curve, rounding hides how long the step should be.
        is_balanced = is_balanced and np.linalg.cond(curvature) < 1 / _FLATTEST
    return Well(point, widths, curvature, bool(is_balanced and _is_stable(curvature, widths)))


def _is_stable(curvature: Floats, widths: Floats) -> bool:
    """Whether no direction repels, but for a tenth of the fastest rate, which secants may be off by."""
    if curvature.ndim == 1:
        return bool(curvature.min() > -0.1)
    is_symmetric = np.allclose(curvature, curvature.T, atol=CLOSE)
    rates = np.linalg.eigvals(curvature if is_symmetric else curvature / widths**2)
    return bool(rates.real.min() > -0.1 * np.abs(rates).max())


def _shape(terrain: Terrain, point: Floats, widths: Floats) -> tuple[Floats, Floats]:
    """The widths over which the force does about one unit of work, sought from below, and its secants."""
    for _ in range(MOST_WIDTH_STEPS):
        shifts = np.diag(widths)
        behind, ahead = np.split(terrain.force(np.concatenate([point - shifts, point + shifts])), 2)
        secants = (behind - ahead) / 2 * widths
        work = np.abs(secants.diagonal())
        if terrain.potential is None:  # a position may act on its velocity alone
            work = widths * np.abs(behind - ahead).max(axis=1) / 2
        work = np.nan_to_num(work, nan=64.0)  # an undefined force divides the width by 4
        # The cube root is cautious enough for a quartic, whose work grows as the fourth power.
        wanted = np.minimum(widths * np.clip(work ** (-1 / 3), 1 / 16, 16), WIDEST)
        if np.abs(np.log(wanted / widths)).max() < 0.1:
            break
        widths = wanted
    return widths, secants if len(point) <= MOST_DENSE else secants.diagonal().copy()


def _spectrum(curvature: Floats) -> tuple[Floats, Floats | None]:
    """The sizes of the symmetric part's eigenvalues, and its axes unless it is a diagonal."""
    rates, axes = (curvature, None) if curvature.ndim == 1 else np.linalg.eigh((curvature + curvature.T) / 2)
    return np.maximum(np.abs(rates), _FLATTEST), axes


def _inverse(curvature: Floats, downhill: bool) -> Floats:
    if curvature.ndim == 2 and not downhill:
        return np.asarray(np.linalg.pinv(curvature, _FLATTEST), dtype=float)
    rates, axes = _spectrum(curvature)
    return 1 / rates if axes is None else axes / rates @ axes.T
