"""(H₂) and (H₄) on an affine model, close to their least constants, by subdividing the steps.

The second moments obey s ← (I + γG(γ))s with a cubic G. For γ ≤ γ₂ that step is a convex combination
of I and I + γ₂G(γ), so every iterate lies in the convex hull of the iterates of the latter. One orbit
at the middle of an interval of steps therefore bounds all of it, down to γ = 0, but for the
variation of G. That is bounded by summing the orbit's responses to it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from flint import arb_mat
from numpy.polynomial import polynomial

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point, as_floats, from_entries, identity, to_floats
from lemmalab.witnesses.papers.langevin.states import require_doubles
from lemmalab.witnesses.papers.multilevel.averages import Average, Model, Window
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift, affine_drift
from lemmalab.witnesses.papers.multilevel.methods.powers import cell_maps, on_second_moments
from lemmalab.witnesses.papers.multilevel.stability import Cone

MAX_DIMENSION = 4
_MAX_INTERVALS = 400
_MAX_ENTRIES = 4e6
_MAX_WORK = 3e7
_FORGOTTEN = 1e-12
_MARGIN = 1e-7
"""Far above both what the orbit has left to do once it is forgotten and the rounding of doubles."""
_SHARES = np.linspace(0.01, 0.99, 99)[:, None]


class _System(NamedTuple):
    """G in powers of γ/η₀, and the first moments, for z = (1, y) or (1, y, e): scheme and fine − coarse."""

    series: Floats
    start: Floats
    top: float

    def powers(self, low: float, high: float) -> Floats:
        """Of the longest step of the interval, with G taken at its middle."""
        generator = polynomial.polyval((low + high) / 2, self.series)
        return _powers(np.eye(len(self.start)) + high * self.top * generator)

    def ceilings(self, readings: Floats, powers: Floats, low: float, high: float) -> tuple[float, float]:
        """The least of the readings at its highest: on the middle orbit, and on any in the interval."""
        middle, radius = (low + high) / 2, (high - low) / 2
        taylor = [polynomial.polyval(middle, polynomial.polyder(self.series, k)) for k in (1, 2, 3)]
        sway = np.tensordot([radius, radius**2 / 2, radius**3 / 6], np.abs(taylor), 1)
        orbit, push = powers @ self.start, high * self.top * sway[1:]
        feedback, values = np.abs(powers[:, :, 1:]).sum(axis=0) @ push, orbit @ readings.T
        typical = float(values.min(axis=1).max())
        if np.abs(np.linalg.eigvals(feedback)).max() > 0.9:
            return typical, np.inf
        sizes = np.linalg.solve(np.eye(len(feedback)) - feedback, np.abs(orbit).max(axis=0))
        gains = np.abs(readings @ powers[:, :, 1:]).sum(axis=0)
        values = values + gains @ push @ sizes + _MARGIN * np.abs(readings) @ sizes
        # A shorter step also follows the broken line through the orbit, but for cutting its corners.
        corners = np.abs(np.diff(orbit, 2, axis=0, append=orbit[-1:])).max(axis=0, initial=0)[1:]
        segments = (
            np.maximum(values, np.vstack([values[1:], values[-1]])) + (1 - low / high) * gains @ corners
        )
        return typical, float(min(values.max(axis=0).min(), segments.min(axis=1).max()))


def _powers(step: Floats) -> Floats:
    """From the power 0 to the first that remembers only the constant coordinate."""
    powers = np.eye(len(step))[None]
    while not np.abs(step[1:, 1:]).max() < _FORGOTTEN:
        if powers.size > _MAX_ENTRIES or not np.abs(step).max() < 1e100:
            raise NoMethod("the second moments settle too slowly to be followed")
        powers, step = np.concatenate([powers, np.tensordot(powers, step, 1)]), step @ step
    return np.concatenate([powers, step[None]])


def _system(model: Model, start: Point, top: Quantity, scaling: int) -> tuple[_System, AffineDrift]:
    """With a scaling k > 0 the pair is followed: E e² is divided by γᵏ, and e's other moments by γ."""
    drift, size = affine_drift(model.drift), model.dimension
    if drift is None or not (drift.is_centred and model.noise.is_affine and 0 < size <= MAX_DIMENSION):
        raise NoMethod("subdivision takes a small affine model")
    require_doubles(top, *start)
    order = 1 + size * (2 if scaling else 1)
    basis = np.eye(order)
    if scaling:
        basis[1:, 1:] = np.kron([[0, 1], [1, -1]], np.eye(size))
    rows, columns = np.triu_indices(order)
    degrees = np.where(rows > size, scaling, columns > size).tolist()
    change, back = from_entries(basis), from_entries(basis).inv()
    shares, values = np.arange(1, 5) / 4, []
    for quarters in range(1, 5):
        step = top * quarters / 4
        cell = Average(start, Window(step, ZERO, step), 2 if scaling else 1, scaling > 0)
        maps = [change * linear * back for linear in cell_maps(model, drift, cell)]
        scale = arb_mat(np.diag([step.ball**degree for degree in degrees]).tolist())
        values.append(
            to_floats(scale.solve((on_second_moments(maps) - identity(len(rows))) * scale) / step.ball)
        )
    series = np.tensordot(np.linalg.inv(polynomial.polyvander(shares, 3)), values, 1)
    point = np.concatenate([[1], as_floats(tuple(drift.centred(start))), np.zeros(order - 1 - size)])
    return _System(series, point[rows] * point[columns], float(top)), drift


def _mean_square(linear: Floats) -> Floats:
    """The reading E|linear·z|²."""
    form = linear.T @ linear
    reading: Floats = (2 * form - np.diag(form.diagonal()))[np.triu_indices(len(form))]
    return reading


def _stays_under(system: _System, readings: Floats, limit: Callable[[float], float]) -> bool:
    """Whether, at each step, some reading stays under the limit. That may fall as the step grows."""
    pending, work = [(0.0, 1.0)], 0
    for _ in range(_MAX_INTERVALS):
        low, high = pending.pop()
        try:
            powers = system.powers(low, high)
            typical, certain = system.ceilings(readings, powers, low, high)
            work += powers.size + len(powers) * readings.size
        except NoMethod:
            if high < 1 or high - low < 0.1:
                raise
            typical, certain, work = 0, np.inf, work + int(_MAX_ENTRIES)
        if not certain < limit(high * system.top):
            if typical > limit(high * system.top) and high - low < high / 100:
                return False
            pending += [(low, (low + high) / 2), ((low + high) / 2, high)]
        if not pending or work > _MAX_WORK:
            return not pending
    return False


def is_confluent(model: Model, start: Point, top: Quantity, order: Quantity, c2: Quantity) -> bool:
    scaling, size = 2 if model.noise.is_constant else 1, model.dimension
    if (order - scaling).sign() not in (-1, 0):
        return False
    reading = _mean_square(np.eye(2 * size + 1)[size + 1 :])
    system, excess = _system(model, start, top, scaling)[0], float(order) - scaling
    return _stays_under(system, reading[None], lambda step: float(c2) ** 2 * step**excess)


def has_bounded_moments(model: Model, start: Point, top: Quantity, cone: Cone, c4: Quantity) -> bool:
    """(√A + √B)² is the least over w of A/w + B/(1 − w), each of which is linear in the moments."""
    system, drift = _system(model, start, top, 0)
    from_start, from_apex = (
        _mean_square(np.column_stack([-as_floats(tuple(drift.centred(point))), np.eye(model.dimension)]))
        for point in (start, cone.apex)
    )
    room = float(c4 - abs(cone.height))
    readings = from_start / _SHARES + float(cone.slope) ** 2 * from_apex / (1 - _SHARES)
    return room > 0 and _stays_under(system, readings, lambda _: room**2)
