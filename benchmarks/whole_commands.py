"""Wall time and peak memory of whole commands on the catalogue.

    python benchmarks/whole_commands.py [NAME…]

"Cold" starts from an empty cache, so it includes numba's compilation.
"""

import sys
import tempfile
from pathlib import Path

from processes import measure

FIRST = [
    "convex_a1.lemma_5_1_ii",
    "convex_a1.prop_5_2",
    "convex_a2.prop_5_2",
    "renyi.clipped_renyi_comparison",
]
FIRST += [f"{FIRST[0]}.corrected", f"{FIRST[3]}.sharper_constants"]
LANGEVIN = ["general", "convex_a1", "convex_a2"]
# name: (arguments, whether it starts cold)
COMMANDS = {
    "help": (["--help"], False),
    "list": (["list"], False),
    "try": (["try", "log(1 + x) <= x - x**2/2 + x**3/3", "--given", "x > -1"], False),
    "three-inequalities": (["run", *FIRST], True),
    "langevin": (["check", *LANGEVIN], True),
    "queue-renyi": (["check", "queue", "renyi"], True),
    "constants": (["check", "--constants"], True),
    "two-jobs": (["check", "convex_a2", "--jobs", "2"], True),
    "one-job": (["check", "convex_a2", "--jobs", "1"], True),
    "run-cold": (["run"], True),
    "run-unchanged": (["run"], False),
    "report": (["report", "lemmalab-out/results.json", "--out", "site"], False),
    "lean": (["lean", "--out", "lean"], False),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cache = folder / "cache"
        for name in sys.argv[1:] or COMMANDS:
            arguments, cold = COMMANDS[name]
            cache = folder / f"cache-{name}" if cold else cache
            seconds, megabytes, status = measure(arguments, folder, cache)
            print(f"{name:<20}{seconds:8.2f} s{megabytes:7.0f} MB   exit {status}", flush=True)


if __name__ == "__main__":
    main()
