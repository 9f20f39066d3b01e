"""One run of (7) on a given schedule, each level a single trajectory from x₀, with an error bar."""

import math
from functools import partial
from itertools import pairwise

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.estimator.bounds import within_range
from lemmalab.witnesses.simulation.estimator.pilot import Pilot
from lemmalab.witnesses.simulation.estimator.results import Estimate, LevelSummary
from lemmalab.witnesses.simulation.modes.landscape import Landscape
from lemmalab.witnesses.simulation.occupation import Level, Schedule, window_average
from lemmalab.witnesses.simulation.runner import Runner

FEWEST_BATCHES, MOST_BATCHES = 4, 64


def prescribed_estimate(
    model: Diffusion, start: Floats, landscape: Landscape, schedule: Schedule, runner: Runner
) -> Estimate:
    """The variance comes from batch means, and the last level stands for the bias of those left out."""
    pilot = Pilot(model, landscape, runner, precondition=False)
    equilibrium = pilot.explore()
    batch_length = equilibrium.window / 2
    runner.expect(model, schedule.cost, "ask for a larger eps, or use the tuned schedule")
    run_level = partial(_run_level, model, start, schedule.warm_start, batch_length, runner)
    terms = runner.run([partial(run_level, level, runner.new_seed()) for level in schedule.levels])
    means, variances = np.array(terms).transpose(1, 0, 2)
    levels = [
        LevelSummary(
            rank,
            level.fine_step,
            level.horizon,
            float(means[rank, 0]),
            float(variances[rank, 0]),
            cost=(level.substeps + 1) * math.ceil(max(level.horizon, schedule.warm_start) / level.cell),
        )
        for rank, level in enumerate(schedule.levels)
    ]
    bias = np.abs(means[-1])
    errors = np.sqrt(variances.sum(axis=0) + bias**2)
    result = Estimate(
        "theorem",
        means.sum(axis=0).tolist(),
        errors.tolist(),
        bias.tolist(),
        levels,
        pilot.steps,
        warm_start=schedule.warm_start,
    )
    return within_range(result, model, equilibrium.cloud)


def _run_level(
    model: Diffusion,
    start: Floats,
    warm_start: float,
    batch_length: float,
    runner: Runner,
    level: Level,
    seed: np.random.SeedSequence,
) -> tuple[Floats, Floats]:
    """The level's term and its variance."""
    paths = runner.paths(model, level.cell, seed, level.substeps, lanes=1)
    paths.restart(start)
    first, last = sorted((warm_start / level.cell, level.horizon / level.cell))
    batches = int(np.clip((last - first) * level.cell / batch_length, FEWEST_BATCHES, MOST_BATCHES))
    # Cuts fall between cells, so that the batches add up to exactly the average of (7).
    cuts = sorted(
        {cut for cut in np.ceil(np.linspace(first, last, batches + 1)[1:-1]).tolist() if cut < last}
    )
    averages = [window_average(paths, first, min([*cuts, last]))[0]]
    averages += [window_average(paths, 0, end - begin)[0] for begin, end in pairwise([*cuts, last])]
    if not cuts:
        return averages[0], averages[0] ** 2
    shares = np.diff([first, *cuts, last])[:, None] / (last - first)
    mean = (shares * averages).sum(axis=0)
    return mean, (shares * (averages - mean) ** 2).sum(axis=0) / len(cuts)
