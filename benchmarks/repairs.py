"""The repairs of false claims about numbers, with the CPU time to refute and repair each.

    python benchmarks/repairs.py [FILE.json…] [--seed 0]

Each repair is typed in again as it is printed, and searched on another seed. That time is left out.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from lemmalab import check
from lemmalab.inputs.claims import Claim
from lemmalab.running.repairing import with_repairs
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.verdicts.results import Repair
from lemmalab.witnesses.verdicts.settings import Settings

CASES = Path(__file__).parents[1] / "tests" / "cases"


def stands_again(claim: Claim, repair: Repair, seed: int) -> bool:
    conclusion, *given = repair.statement.splitlines()
    changes = {"conclusion": conclusion, "hypotheses": [line.removeprefix("given ") for line in given]}
    changes |= {"arithmetic": "real"} if repair.change.endswith("in real arithmetic") else {}
    return check(claim.model_copy(update=changes).milestone(), seed=seed).verdict == "supported"


def score(file: Path, seed: int) -> None:
    entries = [entry for entry in json.loads(file.read_text("utf-8")) if entry.get("truth") != "true"]
    seconds, repaired, fallen = [], 0, 0
    for entry in entries:
        claim = Claim(**{key: entry[key] for key in entry.keys() & Claim.model_fields})
        started, milestone = time.process_time(), claim.milestone()
        result = with_repairs(Subject(milestone), check(milestone, seed=seed), Settings(seed), "formula")
        seconds.append(time.process_time() - started)
        repaired += bool(result.repairs)
        print(f"{claim.name}: {result.verdict}, {seconds[-1]:.1f} s", flush=True)
        for repair in result.repairs:
            falls = not stands_again(claim, repair, seed + 100)
            fallen += falls
            print(f"    {repair.change}" + "  DOES NOT STAND" * falls)
    print(
        f"{file.name}: {repaired} of {len(entries)} repaired, {fallen} repairs do not stand;"
        f" CPU seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[CASES / "claims.json", CASES / "slips.json"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for file in options.files:
        score(file, options.seed)


if __name__ == "__main__":
    main()
