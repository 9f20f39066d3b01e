"""Verdicts and CPU time on statements whose truth is known, in one process and with no witness.

    python benchmarks/statements.py [TARGET…] [--seeds 3] [--repair]

A statement is false if it is declared so, or if its name or its file's ends in `false`.
"""

import argparse
import resource
import statistics
import time
from collections import Counter
from pathlib import Path

from lemmalab import check
from lemmalab.inputs.targets import Target, resolve

SAMPLE = Path(__file__).parents[1] / "tests" / "cases" / "structured.py"


def is_true(target: Target) -> bool:
    names = target.milestone.id, Path(target.file).stem
    return target.milestone.expected and not any(name.endswith("false") for name in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=[SAMPLE])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--repair", action="store_true", help="also look for repairs, and count them")
    options = parser.parse_args()
    targets = resolve(options.targets)
    for seed in range(options.seeds):
        verdicts, seconds, repaired = {True: Counter[str](), False: Counter[str]()}, [], 0
        for target in targets:
            started = time.process_time()
            result = check(target.milestone, seed=seed, repair=options.repair)
            seconds.append(time.process_time() - started)
            verdicts[is_true(target)][result.verdict] += 1
            repaired += bool(result.repairs)
            if not (result.verdict == "supported" if is_true(target) else result.looks_false):
                print(f"  {result.verdict:<13}{target.text}", flush=True)
        print(f"seed {seed}: false {dict(verdicts[False])}, true {dict(verdicts[True])}")
        print(
            f"  CPU seconds: median {statistics.median(seconds):.2f}, mean {statistics.mean(seconds):.2f},"
            f" most {max(seconds):.1f}" + f"; {repaired} repaired" * options.repair
        )
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
