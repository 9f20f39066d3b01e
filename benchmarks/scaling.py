"""Every command and its Python function on a small input, a usual one, and one ten times that.

    python benchmarks/scaling.py [--seed N] [NAME…]

Each run has an empty cache. A function is timed in a new process, after one call on another small input has
loaded its modules.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

from processes import cache_variables, measure
from workloads import WORKLOADS, Job


def job_in(scratch: Path, name: str, size: int, seed: int) -> Job:
    return WORKLOADS[name][2](size, Random(f"{seed} {size}"), Path(tempfile.mkdtemp(dir=scratch)))


def time_function(scratch: Path, name: str, size: int, seed: int) -> float:
    os.environ |= cache_variables(Path(tempfile.mkdtemp(dir=scratch)))
    job_in(scratch, name, WORKLOADS[name][1][0], seed + 1).call()
    job = job_in(scratch, name, size, seed)
    started = time.perf_counter()
    job.call()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"{'':<16}{'size':>9} {'':<15}{'command':>9}{'function':>9}{'MB':>6}  exit")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        scratch = Path(folder)
        os.environ |= cache_variables(scratch)
        for name in options.names:
            unit, (small, usual), _ = WORKLOADS[name]
            for size in (small, usual, 10 * usual):
                job, cache = job_in(scratch, name, size, options.seed), Path(tempfile.mkdtemp(dir=scratch))
                seconds, megabytes, status = measure(job.words, scratch, cache)
                called = fresh.submit(time_function, scratch, name, size, options.seed).result()
                row = (
                    f"{name:<16}{size:>9} {unit:<15}{seconds:>9.2f}{called:>9.2f}{megabytes:>6.0f}{status:>6}"
                )
                print(row, flush=True)


if __name__ == "__main__":
    main()
