"""Wall time and peak memory of whole commands, as a user runs them.

    python benchmarks/whole_commands.py [NAME…]

"Cold" starts from an empty cache, so it includes numba's compilation.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

CLAIMS = Path(__file__).parents[1] / "tests/cases/claims.json"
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
    "claims": (["check", "claims.json"], True),
    "claims-tenfold": (["check", "tenfold.json"], True),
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


def measure(arguments: list[str], folder: Path, cache: Path) -> tuple[float, float, int]:
    """Seconds, the peak in MB summed over all its processes, and the exit status."""
    environment = {**os.environ, "LEMMALAB_CACHE": str(cache), "NUMBA_CACHE_DIR": str(cache / "numba")}
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "lemmalab", *arguments]
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while True:
        try:
            peak = max(
                peak, sum(part.memory_info().rss for part in (process, *process.children(recursive=True)))
            )
            status = process.wait(0.25)
        except (psutil.TimeoutExpired, psutil.NoSuchProcess):
            continue
        return time.perf_counter() - started, peak / 1e6, status


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, keys = Path(scratch), ("name", "variables", "hypotheses", "conclusion")
        claims = [{key: claim[key] for key in keys} for claim in json.loads(CLAIMS.read_text())]
        tenfold = [{**claim, "name": f"{claim['name']}_{copy}"} for copy in range(10) for claim in claims]
        (folder / "claims.json").write_text(json.dumps(claims))
        (folder / "tenfold.json").write_text(json.dumps(tenfold))
        cache = folder / "cache"
        for name in sys.argv[1:] or COMMANDS:
            arguments, cold = COMMANDS[name]
            cache = folder / f"cache-{name}" if cold else cache
            seconds, megabytes, status = measure(arguments, folder, cache)
            print(f"{name:<20}{seconds:8.2f} s{megabytes:7.0f} MB   exit {status}", flush=True)


if __name__ == "__main__":
    main()
