"""What the slopes of the drift over a cloud of points say about the step and the geometry to use."""

import math
from collections.abc import Callable

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.gibbs import langevin
from lemmalab.witnesses.simulation.kernel.operators import rows_of, times
from lemmalab.witnesses.simulation.kernel.program import PRODUCTS_PER_NANOSECOND
from lemmalab.witnesses.simulation.modes.wells import lengths
from lemmalab.witnesses.simulation.paths import LANES, evaluator

POWER_ITERATIONS = 8
LARGEST_CORRECTION = 1e6
"""One estimate of the Hessian is trusted up to this condition number. The next one takes it from there."""
LEAST_GAIN = 2.0


class Slopes:
    """Secants of a drift. They span about one step's move, so that a kink counts as much as it is felt."""

    def __init__(self, model: Diffusion, rng: np.random.Generator) -> None:
        self._field: Callable[[Floats], Floats] = evaluator(model.drift, model.dimension)
        self._rng = rng

    def drift(self, model: Diffusion, points: Floats) -> Floats:
        values = self._field(points)
        return values if model.mobility is None else times(values, model.mobility)

    def stiffness(self, model: Diffusion, cloud: Floats, moves: Floats) -> float:
        """The root mean square of `rates` over the cloud."""
        rates = self.rates(model, cloud, moves)
        return float(lengths(rates[None]).item()) / math.sqrt(rates.size)

    def rates(self, model: Diffusion, cloud: Floats, moves: Floats) -> Floats:
        """The spectral radius of the drift's Jacobian at each point, by power iteration."""
        centre, reach = self.drift(model, cloud), lengths(moves)
        shift, rates = moves, []
        for _ in range(POWER_ITERATIONS):
            change = np.nan_to_num(self.drift(model, cloud + shift) - centre, posinf=0.0, neginf=0.0)
            rate = np.nan_to_num(lengths(change) / reach, posinf=0.0)
            shift = np.where(rate > 0, -change / rate, moves * self._rng.choice([-1, 1], moves.shape))
            rates.append(rate)
        # Rates go in pairs, because an oscillator stretches position and velocity in turn.
        paired = np.sqrt(rates[-4::2]) * np.sqrt(rates[-3::2])
        return np.asarray(lengths(np.hstack(list(paired)))[:, 0] / math.sqrt(len(paired)))

    def cautious_step(self, model: Diffusion, cloud: Floats, step: float) -> float:
        """A step no larger, over which the drift changes by at most half at every point of the cloud."""
        drift = self.drift(model, cloud)
        # At a jump of the drift no step would do, so a negligible move passes too.
        moving = np.abs(drift).max(axis=1, keepdims=True) / (1e-12 * (1 + lengths(cloud)))
        while True:
            change = self.drift(model, cloud + step * drift) - drift
            if ((lengths(change) <= lengths(drift) / 2) | ~(step * moving > 1)).all():
                return step
            step /= 4

    def overshoot(self, model: Diffusion, cloud: Floats) -> float:
        """|λ|²/|Re λ| for the modes that fill the cloud. A step of twice its inverse is unstable."""
        offsets, drift = cloud - cloud.mean(axis=0), self.drift(model, cloud)
        pull = -float(np.sum(offsets * drift))
        return LANES * float(drift.var(axis=0).sum()) / pull if pull > 0 else 0.0

    def preconditioned(self, model: Diffusion, cloud: Floats, step: float) -> Diffusion:
        """The Langevin diffusion of the same target that mixes fastest for its cost, going by the Hessian."""
        sigma, size = np.asarray(model.sigma), model.dimension
        factor = rows_of(sigma, range(size), size)
        shifts = factor.T * math.sqrt(step)
        secants = [(self._field(cloud - shift) - self._field(cloud + shift)).mean(axis=0) for shift in shifts]
        hessian = times(np.array(secants), sigma) / (2 * math.sqrt(step))  # in the coordinates of the noise
        if not (np.isfinite(hessian).all() and hessian.diagonal().all()):
            return model
        scales = np.abs(hessian.diagonal()) ** -0.5
        hessian = (hessian + hessian.T) / 2
        rescaled_rates, axes = np.linalg.eigh(hessian * np.outer(scales, scales))
        rescaled_rates = _trusted(rescaled_rates)
        dense_work = size**2 / PRODUCTS_PER_NANOSECOND if sigma.ndim < 2 else 0.0
        present_cost = _spread(np.abs(np.linalg.eigvalsh(hessian)))
        rescaled_cost = _spread(rescaled_rates)
        dense_cost = LEAST_GAIN * (1 + dense_work / model.plan(LANES).work)
        if present_cost < LEAST_GAIN * min(rescaled_cost, dense_cost):
            return model
        factor = factor * scales
        if dense_cost < rescaled_cost:
            # A triangular factor takes half the work.
            factor = np.linalg.qr((factor @ axes / np.sqrt(rescaled_rates)).T).R.T
        return langevin(model.drift, factor * math.sqrt(2), model.observables)


def _trusted(eigenvalues: Floats) -> Floats:
    sizes = np.abs(eigenvalues)
    return np.asarray(np.maximum(sizes, sizes.max() / LARGEST_CORRECTION))


def _spread(rates: Floats) -> float:
    """Steps for the slowest mode to relax, when the fastest one sets the step."""
    return float(rates.max() / rates.min())
