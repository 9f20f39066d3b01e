"""Control variates from the generator.

The generator 𝒜g = b·∇g + tr(σσᵀ∇²g)/2 has mean 0 under the invariant law, so f − 𝒜g has the mean of f.
With g the quadratic that fits best, it has far less variance, and less bias too. The fit uses runs of its
own, so a poor one costs time and never accuracy.
"""

import math
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import sympy

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import CompiledField, constant_noise, drift_symbol
from lemmalab.witnesses.simulation.estimator.pilot import Equilibrium
from lemmalab.witnesses.simulation.kernel.operators import rows_of
from lemmalab.witnesses.simulation.paths import LANES
from lemmalab.witnesses.simulation.runner import Runner
from lemmalab.witnesses.symbolic.formula import coordinates

FEW_COORDINATES, MOST_CROSSED, MOST_COORDINATES = 4, 10, 128
BATCHES = 128
"""For each chain. A batch lasts a quarter of the pilot's window."""
LEAST_GAIN = 2.0
SHRINKAGE = 0.9
"""A perfect fit would end the run before it met the rare events that spoil the fit. This keeps 1% of it."""
WORK_WORTH_FITTING = 6e7
"""Nearly a tenth of a second. A shorter run would not repay two more kernels."""


def worth_fitting(equilibrium: Equilibrium, remaining_steps: float) -> bool:
    fit_steps = LANES * BATCHES * equilibrium.cells / 2
    return remaining_steps > max(2 * fit_steps, WORK_WORTH_FITTING / equilibrium.model.plan(LANES).work)


def with_controls(equilibrium: Equilibrium, step: float, runner: Runner) -> tuple[Equilibrium, int]:
    """The same chain with steadier test functions where the fit finds some, and the steps that it took."""
    model, sigma = equilibrium.model, constant_noise(equilibrium.model.sigma)
    # Under multiplicative noise the law may lack the moments that a quadratic g needs.
    if sigma is None or isinstance(model.observables, CompiledField):
        return equilibrium, 0
    functions = list(model.observables)
    controls = _generator_terms(functions, sigma, equilibrium.cloud.mean(axis=0))
    if not controls:
        return equilibrium, 0
    paths = runner.paths(replace(model, observables=functions + controls), step, runner.new_seed())
    paths.restart(equilibrium.cloud)
    cells = math.ceil(equilibrium.window / 4 / step)
    batches = np.concatenate([paths.observe(cells) for _ in range(BATCHES)])
    weights = _fit(*np.hsplit(batches - batches.mean(axis=0), [len(functions)]))
    steadier = [
        function
        - sympy.Add(*(weight * control for weight, control in zip(row, controls, strict=True) if weight))
        for function, row in zip(functions, weights.T.tolist(), strict=True)
    ]
    if weights.any():
        equilibrium = replace(equilibrium, model=replace(model, observables=steadier))
    return equilibrium, LANES * BATCHES * cells


def _generator_terms(functions: list[sympy.Basic], sigma: Floats, centre: Floats) -> list[sympy.Basic]:
    """𝒜g for the monomials g of degree 1 and 2 in the coordinates that matter."""
    state, names = coordinates(len(centre)), {x.name for f in functions for x in f.free_symbols}
    used = [i for i, x in enumerate(state) if x.name in names or len(state) <= FEW_COORDINATES]
    if len(used) > MOST_COORDINATES:
        return []
    pairs = (
        combinations_with_replacement(used, 2) if len(used) <= MOST_CROSSED else zip(used, used, strict=True)
    )
    noise = dict(zip(used, rows_of(sigma, used, len(state)), strict=True))
    offset, drift = {i: state[i] - centre[i] for i in used}, {i: drift_symbol(i) for i in used}
    quadratic = [offset[i] * drift[j] + offset[j] * drift[i] + noise[i] @ noise[j] for i, j in pairs]
    return [*drift.values(), *quadratic]


def _fit(functions: Floats, controls: Floats) -> Floats:
    """Least squares on batch means, which is what a long average adds up. A column for each function."""
    scales = np.maximum(controls.std(axis=0), np.finfo(float).tiny)
    weights = np.linalg.lstsq(controls / scales, functions, rcond=1e-8)[0] / scales[:, None]
    helps = LEAST_GAIN * (functions - controls @ weights).var(axis=0) < functions.var(axis=0)
    return np.asarray(SHRINKAGE * weights * helps)
