"""Where the sampler should put its reference point, and how far clipping takes it from the ideal law."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import sympy
from scipy.optimize import minimize
from scipy.special import softmax

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.papers.renyi.potential import gradient_on_rows
from lemmalab.witnesses.papers.renyi.sampler import Sampler, arc_estimates
from lemmalab.witnesses.simulation.modes.convexity import is_convex
from lemmalab.witnesses.simulation.modes.landscape import bumps_of
from lemmalab.witnesses.simulation.modes.search import heights, survey
from lemmalab.witnesses.simulation.modes.wells import Terrain, slide
from lemmalab.witnesses.symbolic.formula import Formula

POINTS, QUERIES_PER_POINT, FIRST_QUERIES = 256, 128, 4
"""Of the estimate of the distance, which stops after the first queries if none of them is clipped."""
MATCHING_ROUNDS = 12
REACH = 3
"""In standard deviations beyond √d: the proposal's points go no farther."""
WORK_PER_COORDINATE = 100
"""Nanoseconds, for a gradient in numpy."""


class IdealLaw:
    """exp(−f(x) − ‖x − x₀‖²/(2η)). Raises InputError if f jumps or the law has no finite mass."""

    def __init__(self, potential: Formula, step: float, start: Floats) -> None:
        if potential.expression.has(sympy.floor, sympy.ceiling, sympy.Mod):
            raise InputError("it rounds, so it may jump, which its gradient cannot show; make it continuous")
        gradient = gradient_on_rows(potential)

        def height(points: Floats) -> Floats:
            return np.asarray(potential.floats(points) + ((points - start) ** 2).sum(axis=1) / (2 * step))

        self._terrain = Terrain(lambda points: (start - points) / step - gradient(points), height)
        self._height, self._start, self._deviation = height, start, step**0.5
        self._centres, self._masses = np.empty((0, len(start))), np.empty(0)
        if not is_convex(potential.expression):
            bumps, work = bumps_of([potential.expression], len(start)), WORK_PER_COORDINATE * len(start)
            if wells := survey(self._terrain, start, bumps, work, np.random.default_rng(0)).wells:
                log_masses = [well.log_volume for well in wells] - heights(self._terrain, wells)
                self._centres = np.array([well.centre for well in wells])
                self._masses = softmax(np.nan_to_num(log_masses, nan=-np.inf))

    def proximal_point(self) -> Floats:
        """The mode. As the reference point it is also the centre of the proposal."""
        first = self._centres[self._masses.argmax()] if len(self._masses) else self._start
        with np.errstate(all="ignore"):
            near = slide(self._terrain, first[None])[0]
            found = minimize(self._in_deviations(near), np.zeros_like(near), jac=True, method="L-BFGS-B")
        return np.asarray(near + self._deviation * found.x) if np.isfinite(found.fun) else near

    def _in_deviations(self, origin: Floats) -> Callable[[Floats], tuple[float, Floats]]:
        def height_and_gradient(scores: Floats) -> tuple[float, Floats]:
            point = (origin + self._deviation * scores)[None]
            return self._height(point)[0], -self._deviation * self._terrain.force(point)[0]

        return height_and_gradient

    def mass_out_of_reach(self, sampler: Sampler) -> float:
        """That of the modes which the proposal does not cover, by Laplace's approximation."""
        scores = np.linalg.norm(self._centres - sampler.centre, axis=1) / sampler.deviation
        return float(self._masses[scores > len(sampler.centre) ** 0.5 + REACH].sum())


def clipping_distance(sampler: Sampler) -> float:
    """An estimate of the total variation between q̂ and π, where the proposal goes.

    Their densities over the proposal are exp(E clip W) and exp(E W). Both means take the same queries, so the
    two differ only by what was clipped.
    """
    rng, shape = np.random.default_rng(0), (POINTS, len(sampler.centre))
    ends, estimates = sampler.deviation * rng.standard_normal(shape), []
    for query in range(QUERIES_PER_POINT):
        sines = np.sin(np.pi / 2 * (query % FIRST_QUERIES + rng.random((POINTS, 1))) / FIRST_QUERIES)
        noise = sampler.deviation * rng.standard_normal(shape)
        estimates.append(np.nan_to_num(arc_estimates(sampler.gradient_gap, ends, sines, noise)))
        if len(estimates) == FIRST_QUERIES and (np.abs(estimates) <= sampler.level).all():
            return 0.0
    whole = np.clip(estimates, -1e300, 1e300)
    ideal, clipped = (
        softmax(rows.mean(axis=0)) for rows in (whole, whole.clip(-sampler.level, sampler.level))
    )
    return float(np.abs(ideal - clipped).sum() / 2)


def matched(sampler: Sampler) -> Sampler:
    """A sampler of the same ideal law, whose proposal takes over the mean curvature κ of f.

    Moving κ‖x − h‖²/2 from f into the proposal changes its variance to 1/(1/η + κ), and leaves less to clip.
    """
    scores = np.random.default_rng(0).standard_normal((POINTS, len(sampler.centre)))
    given = precision = sampler.deviation**-2
    for _ in range(MATCHING_ROUNDS):
        ends = scores / precision**0.5
        with np.errstate(all="ignore"):
            wanted = given + np.nansum(ends * sampler.gradient_gap(ends)) / (ends**2).sum()
        precision *= np.clip(wanted / precision, 1 / 4, 100) ** 0.5  # half a step, which does not oscillate
    curvature = precision - given
    return replace(
        sampler,
        gradient_gap=lambda ends: sampler.gradient_gap(ends) - curvature * ends,
        deviation=precision**-0.5,
    )
