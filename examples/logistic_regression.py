"""Posterior means in a Bayesian logistic regression, from a numba gradient with data.

Run it with `python examples/logistic_regression.py`. The data are simulated, with covariates that are
correlated and on unlike scales; the estimator finds the geometry of the posterior by itself.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from lemmalab import estimate

Floats = NDArray[np.float64]

TRUE_COEFFICIENTS = {"intercept": -4.0, "age": 0.06, "dose": 0.8, "smoker": 0.7}
PRIOR_VARIANCE = 25.0


def simulate(patients: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    age = rng.normal(50, 12, patients)
    dose = age / 50 + rng.normal(0, 0.5, patients)
    design = np.column_stack([np.ones(patients), age, dose, rng.random(patients) < 0.3])
    chance = 1 / (1 + np.exp(-design @ list(TRUE_COEFFICIENTS.values())))
    return design, (rng.random(patients) < chance).astype(float)


@numba.njit
def gradient(coefficients: Floats, design: Floats, outcomes: Floats) -> Floats:
    """∇U, where U is minus the logarithm of the posterior density."""
    total = coefficients / PRIOR_VARIANCE
    for patient in range(len(outcomes)):
        score = 0.0
        for column in range(len(coefficients)):
            score += design[patient, column] * coefficients[column]
        residual = 1 / (1 + np.exp(-score)) - outcomes[patient]
        for column in range(len(coefficients)):
            total[column] += residual * design[patient, column]
    return total


def main() -> None:
    data = simulate(300, np.random.default_rng(1))
    model = {"grad_U": gradient, "data": data, "x0": [0, 0, 0, 0], "f": ["x1", "x2", "x3", "x4"]}
    result = estimate(model, eps=0.003)
    for (name, truth), mean, error in zip(
        TRUE_COEFFICIENTS.items(), result.values, result.errors, strict=True
    ):
        print(f"{name:>9}: posterior mean {mean:8.4f} ± {error:.5f}   (simulated with {truth})")
    print(f"{result.steps + result.pilot_steps:,} gradients")


if __name__ == "__main__":
    main()
