"""Mathlib as a conformance suite. Its theorems are true, so each refutation is a fault in a meaning.

    python benchmarks/mathlib_sweep.py [--every 40] [--effort 0.1] [--subject limits] [--out results.json]

It needs Mathlib on LEAN_PATH, or a Lake project with Mathlib as the working folder. Results are cached, so an
interrupted sweep resumes. The exit status is 1 if a theorem is refuted or suspect.
"""

import argparse
import json
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lemmalab.inputs.lean_targets import MODULE, LeanOptions
from lemmalab.inputs.targets import Target, gather
from lemmalab.running.batches import Runner
from lemmalab.witnesses.verdicts.results import Result
from lemmalab.witnesses.verdicts.settings import Settings

SUBJECTS = tomllib.loads(Path(__file__).with_name("mathlib_modules.toml").read_text())
HOMES = {f"{MODULE}Mathlib.{name}": subject for subject, names in SUBJECTS.items() for name in names.split()}


def row(label: str, results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    decided = (counts["supported"] + counts["refuted"]) / max(1, len(results))
    others = "".join(f"{counts[verdict]:>9}" for verdict in ("refuted", "suspect", "vacuous"))
    return f"{label:<13}{len(results):>9}{decided:>9.1%}{others}"


def report(targets: Sequence[Target], results: Sequence[Result]) -> None:
    print(f"{'':<13}{'theorems':>9}{'decided':>9}{'refuted':>9}{'suspect':>9}{'vacuous':>9}")
    for subject in dict.fromkeys(HOMES[target.file] for target in targets):
        print(row(subject, [r for t, r in zip(targets, results, strict=True) if HOMES[t.file] == subject]))
    print(row("all", results))
    for target, result in zip(targets, results, strict=True):
        if result.looks_false:
            instance = result.counterexample.instance if result.counterexample else ""
            print(f"{result.verdict}: {target.text} {instance}")
    blocked = (t.lean for t, r in zip(targets, results, strict=True) if r.verdict == "inconclusive")
    unknown = Counter(name for theorem in blocked if theorem for name in theorem.reading.unknown)
    print("unknown:", ", ".join(f"{name} ({count})" for name, count in unknown.most_common(30)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="check every N-th theorem only")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--subject", action="append", choices=SUBJECTS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--timeout", type=float, help="seconds for one theorem")
    parser.add_argument("--out", type=Path, help="write each theorem's result there, as JSON")
    options = parser.parse_args()
    modules = [module for module, subject in HOMES.items() if subject in (options.subject or SUBJECTS)]
    started = time.perf_counter()
    every, rejected = gather(modules, lean=LeanOptions(all_theorems=True, timeout=600))
    for messages in rejected.values():
        print(*messages, sep="\n")
    read = time.perf_counter()
    print(f"{len(every)} theorems of {len(modules)} modules were read in {read - started:.0f} s", flush=True)
    targets, settings = every[:: options.every], Settings(options.seed, options.effort)
    results = Runner(settings, options.jobs, timeout=options.timeout).check(targets)
    print(f"{len(targets)} were checked in {time.perf_counter() - read:.0f} s")
    report(targets, results)
    if options.out:
        options.out.write_text(json.dumps([result.model_dump(mode="json") for result in results]))
    return int(any(result.looks_false for result in results))


if __name__ == "__main__":
    sys.exit(main())
