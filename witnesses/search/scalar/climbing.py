"""Minimise the claim's margin from many starts at once.

Each climber keeps a step size and its last move. Climbers measure the margin in three ways, as each
way has traps of its own: the ratio of the sides is flat where their signs differ, and their
difference vanishes wherever both are small.
"""

from collections.abc import Iterator

import numpy as np

from lemmalab.witnesses.search.scalar.chart import WARM_STEPS, Screening
from lemmalab.witnesses.search.scalar.sampling import Sampler
from lemmalab.witnesses.symbolic.formula import Array

_MUTANTS = 16
_GAUGES = 3
_RETIRED = 1e-13


def _ranks(screening: Screening) -> Array:
    """One number that orders rows: any admissible one beats any other."""
    merit = np.arcsinh(np.clip(screening.merit, -1e300, 1e300))
    return np.array(np.where(screening.admissible, merit, np.minimum(merit, 0) * 1e4 - 1e4))


def best_starts(sampler: Sampler, pool: Screening, count: int) -> Array:
    """The best of small random groups, so that the starts are good and yet apart."""
    ranks = _ranks(pool)
    sizes = np.resize([2, 8, 32, 128], count)
    groups = sampler.generator.integers(len(ranks), size=(count, sizes.max()))
    scores = np.where(np.arange(sizes.max()) < sizes[:, None], ranks[groups], -np.inf)
    chosen = groups[np.arange(count), scores.argmax(axis=1)]
    chosen[0] = ranks.argmax()
    return np.array(pool.rows[chosen])


def climb(sampler: Sampler, pool: Screening, climbers: int, rounds: int, limit: float) -> Iterator[Screening]:
    """Yields every batch of mutants, and last the climbers themselves."""
    chart, everyone = sampler.chart, np.arange(climbers)
    rows, gauges = best_starts(sampler, pool, climbers), everyone % _GAUGES
    ranks = _ranks(chart.screen(rows, gauges, WARM_STEPS))
    sizes, moves = np.full(climbers, 0.3), np.zeros_like(rows)
    for _ in range(rounds):
        mutants, tried_sizes = _mutants(sampler, rows, sizes, moves)
        screening = chart.screen(sampler.clipped(mutants), np.repeat(gauges, _MUTANTS), WARM_STEPS)
        yield screening
        scores = _ranks(screening)
        best = everyone * _MUTANTS + scores.reshape(climbers, _MUTANTS).argmax(axis=1)
        better = scores[best] > ranks
        moves = np.where(better[:, None], 0.6 * moves + screening.rows[best] - rows, 0.6 * moves)
        rows = np.where(better[:, None], screening.rows[best], rows)
        ranks = np.maximum(ranks, scores[best])
        sizes = np.where(better, np.minimum(np.sqrt(sizes * tried_sizes[best]), 3), sizes / 3)
        if sizes.max() < _RETIRED or chart.work.spent > limit:
            break
    yield chart.screen(rows, 0, WARM_STEPS)


def _mutants(sampler: Sampler, rows: Array, sizes: Array, moves: Array) -> tuple[Array, Array]:
    random = sampler.generator
    parents = np.repeat(rows, _MUTANTS, axis=0)
    count, width = parents.shape
    kinds = np.resize(np.arange(_MUTANTS), count)[:, None]
    sizes = np.repeat(sizes, _MUTANTS) * 10 ** random.uniform(-1.2, 1.2, count)
    sizes = np.minimum(np.where(kinds[:, 0] == 0, 10 ** random.uniform(-2, 0.5, count), sizes), 30)
    noise = random.normal(size=parents.shape)
    noise *= (kinds % 2 == 1) | (np.arange(width) == random.integers(width, size=(count, 1)))
    noise = np.where(kinds == 1, noise[:, :1], noise) * sizes[:, None]
    reach = abs(parents).max(axis=1, keepdims=True)
    shifted = parents + noise * np.where(reach > 0, reach, 1)
    mutants = np.where((kinds % 4 < 2) & (parents != 0), parents * np.exp(noise), shifted)
    carried = np.repeat(moves, _MUTANTS, axis=0) * 2 ** random.uniform(-1.5, 2.5, (count, 1))
    mutants = np.where(kinds >= 14, parents, mutants) + (kinds >= 11) * carried
    # A whole coordinate that rounding would leave in place sometimes takes a step of one.
    stuck = sampler.whole & (abs(mutants - parents) < 0.5) & (kinds % 4 == 2)
    sampler.chart.work.spent += 25 * parents.size + 60_000
    return np.where(stuck, parents + np.sign(noise), mutants), sizes
