"""CPU time of the Euler kernel per coordinate and step, beside its peers, in float64.

    taskset -c 0 python benchmarks/euler_kernel.py [--all]

On one core no peer is charged for threads that wait. Compilation is left out.
The JAX peers run if they are installed (`pip install ".[peers]"`).
Coupled rows count fine and coarse steps, and only the peers that can couple two chains take part.
"""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numba
import numpy as np
import sympy

from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.paths import coupled_end_states, end_states
from lemmalab.witnesses.symbolic.formula import coordinates

STEP, SIGMA, SECONDS = 0.01, math.sqrt(2), 0.1
DRIFTS: dict[str, Callable[[Any, Any], Any]] = {
    "sqrt": lambda x, library: -x - x / library.sqrt(1 + x * x),
    "tanh": lambda x, library: -x - library.tanh(x) / 2,
    "exp": lambda x, library: 1 - library.exp(x),
}
Run = Callable[[int], Any]


@dataclass(frozen=True)
class Case:
    drift: str
    dimension: int
    paths: int
    dense: bool = False
    """The drift is a dense matrix times the named one."""
    coupled: bool = False

    @property
    def matrix(self) -> Any:
        noise = np.random.default_rng(0).normal(size=(self.dimension, self.dimension))
        return np.eye(self.dimension) + noise / (4 * math.sqrt(self.dimension)) if self.dense else None

    def on_arrays(self, library: Any) -> Callable[[Any], Any]:
        drift = DRIFTS[self.drift]
        if not self.dense:
            return lambda x: drift(x, library)
        transposed = library.asarray(self.matrix.T.copy())
        return lambda x: drift(x, library) @ transposed


def with_lemmalab(case: Case) -> Run:
    formulas = [DRIFTS[case.drift](x, sympy) for x in coordinates(case.dimension)]
    model, rng = Diffusion(formulas, SIGMA, mobility=case.matrix), np.random.default_rng(0)
    simulate = coupled_end_states if case.coupled else end_states
    return lambda steps: simulate(model, np.zeros(case.dimension), STEP, steps, case.paths, rng)


def with_numpy(case: Case) -> Run:
    drift, rng = case.on_arrays(np), np.random.Generator(np.random.SFC64(0))
    shape, step = (case.paths, case.dimension), STEP / 2 if case.coupled else STEP

    def run(steps: int) -> Any:
        fine, coarse = np.zeros(shape), np.zeros(shape)
        for _ in range(steps):
            first = SIGMA * math.sqrt(step) * rng.standard_normal(shape)
            fine += step * drift(fine) + first
            if case.coupled:
                second = SIGMA * math.sqrt(step) * rng.standard_normal(shape)
                fine += step * drift(fine) + second
                coarse += STEP * drift(coarse) + first + second
        return fine, coarse

    return run


def with_numba(case: Case) -> Run:
    formula, coupled, dense = DRIFTS[case.drift], case.coupled, case.dense
    drift, rng = numba.njit(formula, inline="always"), np.random.Generator(np.random.SFC64(0))
    step = STEP / 2 if coupled else STEP
    spread, transposed = SIGMA * math.sqrt(step), case.matrix.T.copy() if dense else np.eye(1)

    @numba.njit(fastmath=True, error_model="numpy")
    def loop(fine: Any, coarse: Any, transposed: Any, steps: int, rng: Any) -> None:
        x, y, pulls, mixed = fine.ravel(), coarse.ravel(), np.empty_like(fine), np.empty_like(fine)
        flat_pulls, flat_mixed = pulls.ravel(), mixed.ravel()
        for _ in range(steps):
            if dense:
                for i in range(x.size):
                    flat_pulls[i] = drift(x[i], np)
                np.dot(pulls, transposed, mixed)
            for i in range(x.size):
                first = spread * rng.standard_normal()
                x[i] += step * (flat_mixed[i] if dense else drift(x[i], np)) + first
                if coupled:
                    second = spread * rng.standard_normal()
                    x[i] += step * drift(x[i], np) + second
                    y[i] += STEP * drift(y[i], np) + first + second

    return lambda steps: loop(*np.zeros((2, case.paths, case.dimension)), transposed, steps, rng)


def _repeated(case: Case, advance: Callable[[Any, Any, int], Any]) -> Run:
    """JAX compiles for a fixed length, so a run is so many calls of about a hundredth of a second."""
    import jax

    length = jax_call_length(case)
    compiled = jax.jit(lambda x, key: advance(x, key, length))

    def run(steps: int) -> Any:
        x = jax.numpy.zeros((case.paths, case.dimension))
        for call in range(steps // length):
            x = compiled(x, jax.random.key(call))
        return x.block_until_ready()

    return run


def jax_call_length(case: Case) -> int:
    return max(4, 2**17 // (case.paths * case.dimension))


def with_diffrax(case: Case) -> Run:
    import diffrax
    import jax
    import lineax

    drift = case.on_arrays(jax.numpy)

    def advance(x: Any, key: Any, steps: int) -> Any:
        noise = diffrax.ControlTerm(
            lambda t, y, _: lineax.DiagonalLinearOperator(jax.numpy.full(y.shape, SIGMA)),
            diffrax.UnsafeBrownianPath(x.shape, key),
        )
        terms = diffrax.MultiTerm(diffrax.ODETerm(lambda t, y, _: drift(y)), noise)
        options = {"adjoint": diffrax.ForwardMode(), "max_steps": steps + 1}
        return diffrax.diffeqsolve(terms, diffrax.Euler(), 0, steps * STEP, STEP, x, **options).ys[0]

    return _repeated(case, advance)


def with_blackjax(case: Case) -> Run:
    import blackjax
    import jax

    drift = case.on_arrays(jax.numpy)
    langevin = blackjax.sgld(lambda x, _: drift(x))

    def advance(x: Any, key: Any, steps: int) -> Any:
        keys = jax.random.split(key, steps)
        return jax.lax.scan(lambda x, key: (langevin.step(key, x, None, STEP), None), x, keys)[0]

    return _repeated(case, advance)


def nanoseconds(case: Case, run: Run) -> float:
    """The best of three runs that are long enough to time."""

    def seconds(steps: int) -> float:
        began = time.process_time()
        run(steps)
        return time.process_time() - began

    steps = jax_call_length(case)
    seconds(steps)
    while (first := seconds(steps)) < SECONDS:
        steps *= 4 if first < SECONDS / 4 else 2
    best = min(first, seconds(steps), seconds(steps)) if first < 3 * SECONDS else first
    return 1e9 * best / (steps * case.paths * case.dimension * (3 if case.coupled else 1))


def main() -> None:
    cases = [Case("sqrt", 8, paths) for paths in (1024, 1)]
    if "--all" in sys.argv:
        for paths in (1024, 1):
            cases += [Case("sqrt", dimension, paths) for dimension in (1, 100, 1000)]
            cases += [Case(drift, dimension, paths) for drift in ("tanh", "exp") for dimension in (1, 8)]
            cases += [Case("sqrt", dimension, paths, dense=True) for dimension in (8, 100, 1000)]
            cases += [Case("sqrt", 8, paths, coupled=True)]
    peers: dict[str, Callable[[Case], Run]] = {"numba": with_numba, "numpy": with_numpy}
    if all(map(find_spec, ("diffrax", "blackjax"))):
        import jax

        jax.config.update("jax_enable_x64", True)
        peers |= {"diffrax": with_diffrax, "blackjax": with_blackjax}
    print(f"{'drift':<13}{'d':>5}{'paths':>6}{'lemmalab':>9}", *(f"{name:>8}" for name in peers), "speed-up")
    for case in cases:
        ours = nanoseconds(case, with_lemmalab(case))
        able = list(peers.values())[:2] if case.coupled else peers.values()
        theirs = [nanoseconds(case, peer(case)) for peer in able]
        cells = [f"{value:8.1f}" for value in theirs] + [f"{'-':>8}"] * (len(peers) - len(theirs))
        name = case.drift + " dense" * case.dense + " coupled" * case.coupled
        print(
            f"{name:<13}{case.dimension:>5}{case.paths:>6}{ours:9.2f}",
            *cells,
            f"{min(theirs) / ours:7.1f}x",
            flush=True,
        )


if __name__ == "__main__":
    main()
