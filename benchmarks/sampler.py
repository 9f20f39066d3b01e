"""Points a second from the clipped rejection sampler: python benchmarks/sampler.py

The time is that of the whole call, parsing and bounds included, after one call that pays for the imports.
"""

import time

import lemmalab
from lemmalab.running.cores import available_cores


def summed(term: str, dimension: int) -> str:
    return " + ".join(term.format(f"x{index + 1}") for index in range(dimension))


CASES = [
    ("quadratic", "x1**2/2", 1, 4_000_000),
    ("double well", "x1**2/2 - 2*log(cosh(x1))", 1, 4_000_000),
    ("log-sum-exp", f"log({summed('exp({})', 10)})", 10, 400_000),
    ("sum of cosines", summed("cos({})", 100), 100, 40_000),
    ("quadratic", summed("{}**2/2", 1000), 1000, 4_000),
]


def main() -> None:
    print(
        f"{'potential':<16}{'d':>5}{'1 thread':>12}{'per CPU second':>16}{f'{available_cores()} threads':>12}"
    )
    for name, formula, dimension, count in CASES:
        model = {"f": formula, "eta": f"1/{20 * dimension}", "B": "1/2", "x0": [0] * dimension}
        lemmalab.sample(model, 1)
        rates = []
        for jobs in (1, None):
            wall, processor = time.perf_counter(), time.process_time()
            lemmalab.sample(model, count, jobs=jobs)
            rates += [count / (time.perf_counter() - wall), count / (time.process_time() - processor)]
        print(f"{name:<16}{dimension:>5}{rates[0]:>12.3g}{rates[1]:>16.3g}{rates[2]:>12.3g}")


if __name__ == "__main__":
    main()
