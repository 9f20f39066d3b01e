"""The wells that matter to an estimate, and whether importance sampling can weigh them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import sympy

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import CompiledField, Diffusion, constant_noise
from lemmalab.witnesses.simulation.gibbs import force_of
from lemmalab.witnesses.simulation.modes.convexity import degree, has_one_mode
from lemmalab.witnesses.simulation.modes.landmarks import bump_potentials
from lemmalab.witnesses.simulation.modes.mixture import LEAST_EFFICIENCY, Mixture, effective_size
from lemmalab.witnesses.simulation.modes.search import climb, heights, survey
from lemmalab.witnesses.simulation.modes.wells import Terrain, Well
from lemmalab.witnesses.simulation.paths import LANES, evaluator
from lemmalab.witnesses.symbolic.formula import coordinates

MOST_BUMPS = 512
LAPLACE_MARGIN = 25.0
"""A well is ignored if Laplace's approximation puts its effect this many powers of e below ε."""
NEGLIGIBLE = 0.01
"""Of ε: the measured effect of all the wells that are ignored."""
WEIGHING_BATCHES = 4


@dataclass(frozen=True)
class Landscape:
    start: Floats
    is_simple: bool = True
    """Whether the target is shown to have one mode."""
    wells: tuple[Well, ...] = ()
    """Those that matter, heaviest first, if there are several."""
    strays: tuple[Floats, ...] = ()
    """Further points that chains must come back from."""
    is_complete: bool = True
    mixture: Mixture | None = None
    """Given if it covers all the wells, with even weights."""


def landscape_of(
    model: Diffusion, potential: sympy.Expr | None, start: Floats, eps: float, seed: int
) -> Landscape:
    if _is_shown_simple(model, potential):
        return Landscape(start)
    rng, terrain = np.random.default_rng(seed), _terrain(model, potential)
    drift = [] if isinstance(model.drift, CompiledField) else model.drift
    formulas = drift if potential is None else [potential]
    try:
        found = survey(terrain, start, bumps_of(formulas, len(start)), model.plan(LANES).work, rng)
    except InputError as error:
        raise InputError(f"U: {error}") from None
    wells, mixture = found.wells, None
    if len(wells) > 1:
        observe, is_all = evaluator(model.observables, len(start)), found.is_complete and not found.strays
        with np.errstate(all="ignore"):
            wells = _by_laplace(terrain, wells, observe, eps) if _is_reversible(model) else wells
            if terrain.potential is not None and is_all and 1 < len(wells) <= LANES:
                wells, mixture = _by_sampling(Mixture(terrain.potential, wells, rng), wells, observe, eps)
    # The user's start is kept if it is usable and lies over the heaviest well.
    force = terrain.force(start[None])
    if np.isinf(force).any():
        raise InputError("x0: the drift is infinite there; start somewhere else")
    if wells and (wells[0] is not found.wells[0] or np.isnan(force).any()):
        start = wells[0].centre
    several = tuple(wells) if len(wells) > 1 else ()
    return Landscape(start, False, several, tuple(found.strays), found.is_complete, mixture)


def bumps_of(formulas: Sequence[sympy.Basic], dimension: int) -> list[Terrain]:
    bumps = bump_potentials(formulas)
    # In a likelihood of many terms no one term makes a mode, and an even selection marks out the data.
    chosen = bumps[:: 1 + len(bumps) // MOST_BUMPS]
    terrains = []
    for bump in chosen:
        try:
            terrains.append(_gibbs_terrain(force_of(bump, coordinates(dimension)), bump, dimension))
        except InputError:  # it has no gradient that the kernel can compute
            continue
    return terrains


def _is_shown_simple(model: Diffusion, potential: sympy.Expr | None) -> bool:
    if potential is not None:
        return has_one_mode(potential)
    is_affine = not isinstance(model.drift, CompiledField) and all(degree(b) <= 1 for b in model.drift)
    return is_affine and constant_noise(model.sigma) is not None


def _is_reversible(model: Diffusion) -> bool:
    """Whether the law is exp(−U) wherever the force is −∇U."""
    sigma = constant_noise(model.sigma)
    return model.mobility is not None or (sigma is not None and sigma.ndim == 0)


def _gibbs_terrain(force: Sequence[sympy.Basic], potential: sympy.Expr, dimension: int) -> Terrain:
    values = evaluator([potential], dimension)
    return Terrain(evaluator(force, dimension), lambda points: values(points)[:, 0])


def _terrain(model: Diffusion, potential: sympy.Expr | None) -> Terrain:
    if potential is not None and not isinstance(model.drift, CompiledField):
        return _gibbs_terrain(model.drift, potential, model.dimension)
    drift, sigma = evaluator(model.drift, model.dimension), constant_noise(model.sigma)
    diffusivity = 1.0 if model.mobility is not None or sigma is None else np.abs(sigma).max() ** 2 / 2
    return Terrain(lambda points: drift(points) / diffusivity)


def _by_laplace(
    terrain: Terrain, wells: list[Well], observe: Callable[[Floats], Floats], eps: float
) -> list[Well]:
    levels, doubts = heights(terrain, wells), np.zeros(len(wells))
    if terrain.potential is None:
        levels, doubts = np.array([climb(terrain, wells[0], well) for well in wells]).T
    log_masses = np.array([well.log_volume for well in wells]) - levels
    order = np.argsort(-log_masses, kind="stable")
    values = observe(np.array([well.centre for well in wells]))
    gaps = np.nan_to_num(np.abs(values - values[order[0]])).max(axis=1)
    is_light = (
        log_masses + doubts - np.fmax.reduce(log_masses - doubts) + np.log1p(gaps / eps) < -LAPLACE_MARGIN
    )
    return [wells[rank] for rank in order if not is_light[rank]]


def _by_sampling(
    mixture: Mixture, wells: list[Well], observe: Callable[[Floats], Floats], eps: float
) -> tuple[list[Well], Mixture | None]:
    draws = mixture.draw(WEIGHING_BATCHES)
    shares = draws.memberships * (draws.weights / draws.weights.sum())[:, None]
    values = np.nan_to_num(observe(draws.points), posinf=0.0, neginf=0.0)
    effects = (shares.T @ np.abs(values - shares.sum(axis=1) @ values)).max(axis=1)
    # A well counts by its mass too, since f may be flat at the points drawn.
    weight = np.maximum(effects / eps, draws.masses) * len(wells) / NEGLIGIBLE
    is_even = effective_size(shares) >= LEAST_EFFICIENCY * WEIGHING_BATCHES * mixture.counts
    if not (is_even | (weight < NEGLIGIBLE)).all():
        return wells, None
    return [wells[rank] for rank in np.argsort(-draws.masses) if weight[rank] > 1], mixture
