"""The estimator's measured error beside its stated one, and how its cost grows as ε falls.

    python benchmarks/estimator_accuracy.py

Errors are root-mean-square over seeded runs, in units of ε. Exponents are fitted to the Euler steps against
1/ε, without control variates. One Euler average gets a step that keeps its bias at about ε/2.
"""

import numpy as np
from known_targets import Target, gaussian, hyperbolic
from scipy.stats import linregress

from lemmalab import estimate

ACCURACIES = (0.016, 0.008, 0.004, 0.002)
RUNS = {1: 40, 10: 20, 100: 8}
BIAS_PER_STEP = 0.25


def exponent(accuracies: list[float], steps: list[int]) -> str:
    fit = linregress(-np.log(accuracies), np.log(steps))
    return f"{fit.slope:.2f} ± {fit.stderr:.2f}"


def measure(target: Target) -> str:
    accuracies = [eps for eps in ACCURACIES for _ in range(RUNS[target.dimension])]
    runs = [estimate(target.model, eps=eps, seed=seed, plain=True) for seed, eps in enumerate(accuracies)]
    measured = np.sqrt(np.mean((np.array([run.value - target.answer for run in runs]) / accuracies) ** 2))
    stated = np.sqrt(np.mean((np.array([run.error for run in runs]) / accuracies) ** 2))
    repeated = [*ACCURACIES] * (1 if target.dimension > 10 else 3)
    singles = [
        estimate(target.model, eps=eps, step=eps / 2 / BIAS_PER_STEP, seed=seed)
        for seed, eps in enumerate(repeated)
    ]
    multilevel, single = (
        exponent(accuracies, [run.steps for run in runs]),
        exponent(repeated, [run.steps for run in singles]),
    )
    row = f"{target.name:<11}{target.dimension:>4}{len(runs):>6}"
    return f"{row}{measured:>10.2f}{stated:>8.2f}{multilevel:>14}{single:>14}"


def main() -> None:
    print("target        d  runs  measured  stated    multilevel   one average")
    for dimension in RUNS:
        for family in (gaussian, hyperbolic):
            print(measure(family(dimension)), flush=True)


if __name__ == "__main__":
    main()
