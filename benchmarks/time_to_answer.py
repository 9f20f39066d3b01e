"""CPU seconds to a root-mean-square error of 2e-4 on E|x1|, beside BlackJAX's samplers.

    taskset -c 0 python benchmarks/time_to_answer.py [DIMENSION ...]

lemmalab runs in full, pilots included. A sampler's time is extrapolated from a short run of many chains,
as its variance falls like 1/T; its warm-up is left out, and it gets the best of a few settings. Compilation
is reported apart. The samplers run if BlackJAX is installed (`pip install ".[peers]"`).
"""

import math
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
from known_targets import Target, correlated, hyperbolic

from lemmalab import estimate

EPS, CHAINS, SEEDS = 2e-4, 128, (0, 1, 2)


def time_lemmalab(target: Target) -> tuple[float, float, float]:
    """Seconds of a run, seconds of parsing and compiling, and the measured error."""

    def timed(seed: int) -> tuple[float, float]:
        began = time.process_time()
        value = estimate(target.model, eps=EPS, seed=seed, jobs=1).value
        return time.process_time() - began, value - target.answer

    cold = timed(SEEDS[0])[0]
    seconds, errors = np.transpose([timed(seed) for seed in SEEDS])
    return seconds.mean(), max(cold - seconds[0], 0), math.sqrt(np.mean(errors**2))


def samplers(target: Target) -> Iterator[tuple[str, Any, Any]]:
    """Each sampler at each setting, with a start in equilibrium. HMC and NUTS get adapted mass matrices."""
    import blackjax
    import jax

    def log_density(x: Any) -> Any:
        return -target.potential(x, jax.numpy)

    is_diagonal = target.name != "correlated"
    adaptation = blackjax.window_adaptation(blackjax.nuts, log_density, is_mass_matrix_diagonal=is_diagonal)
    warm_up = 1000 if is_diagonal else 1000 + 50 * target.dimension
    (state, tuned), _ = adaptation.run(jax.random.key(0), jax.numpy.zeros(target.dimension), warm_up)
    yield "NUTS", blackjax.nuts(log_density, **tuned), state.position
    for turn in (1.0, 1.6):
        leaps = max(1, round(turn / float(tuned["step_size"])))
        yield "HMC", blackjax.hmc(log_density, **tuned, num_integration_steps=leaps), state.position
    if is_diagonal:
        for scale in (0.5, 0.8):
            yield "MALA", blackjax.mala(log_density, scale / target.dimension ** (1 / 3)), state.position


def time_sampler(sampler: Any, start: Any, steps: int) -> tuple[float, float]:
    """Seconds to reach EPS, and seconds of compiling."""
    import jax

    def chain(key: Any, state: Any) -> tuple[Any, Any]:
        def move(state: Any, key: Any) -> tuple[Any, Any]:
            state = sampler.step(key, state)[0]
            return state, jax.numpy.abs(state.position[0])

        state, values = jax.lax.scan(move, state, jax.random.split(key, steps))
        return state, values.mean()

    states = jax.vmap(sampler.init)(jax.numpy.tile(start, (CHAINS, 1)))
    began = time.process_time()
    run = jax.jit(jax.vmap(chain)).lower(jax.random.split(jax.random.key(0), CHAINS), states).compile()
    compiling, seconds, means = time.process_time() - began, [], []
    for seed in range(4):
        keys, began = jax.random.split(jax.random.key(seed), CHAINS), time.process_time()
        states, mean = jax.block_until_ready(run(keys, states))
        seconds.append(time.process_time() - began)
        means.append(mean)
    return min(seconds) * float(np.var(means[1:], ddof=1)) / CHAINS / EPS**2, compiling


def main() -> None:
    dimensions = [int(argument) for argument in sys.argv[1:]] or [1, 10, 100]
    targets = [*map(hyperbolic, dimensions), *(correlated(size) for size in dimensions if size > 1)]
    if has_peers := find_spec("blackjax") is not None:
        import jax

        jax.config.update("jax_enable_x64", True)
    print("target        d  lemmalab  compile    error  best peer   seconds  compile  speed-up")
    for target in targets:
        seconds, compiling, error = time_lemmalab(target)
        line = f"{target.name:<11}{target.dimension:>4}{seconds:>10.2f}{compiling:>9.2f}{error:>9.1e}"
        if has_peers:
            steps = max(60, 1000 // target.dimension)
            timings = (
                (*time_sampler(sampler, start, steps), name) for name, sampler, start in samplers(target)
            )
            peer_seconds, peer_compiling, name = min(timings)
            line += f"{name:>11}{peer_seconds:>10.1f}{peer_compiling:>9.1f}{peer_seconds / seconds:>9.0f}x"
        print(line, flush=True)


if __name__ == "__main__":
    main()
