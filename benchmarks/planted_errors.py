"""How many errors that were planted in the catalogue's statements are caught.

    python benchmarks/planted_errors.py [ROUND.py…] [--seed 0] [--only TEXT]

Each round in `planted/` was written without sight of the families, and argues why each variant is false.
Each was then used to improve the search, so only its first score was blind.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from lemmalab.inputs.targets import resolve
from lemmalab.statements.papers.catalogue import collection
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.papers.catalogue import witness_of
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.settings import Settings

ROUNDS = sorted((Path(__file__).parent / "planted").glob("round_*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="*", type=Path, default=ROUNDS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", action="append", help="just the variants whose id has this text")
    options = parser.parse_args()
    for file in options.rounds:
        verdicts = Counter[str]()
        for milestone in (target.milestone for target in resolve([file])):
            if milestone.parent is None or not any(text in milestone.id for text in options.only or [""]):
                continue
            paper, started = milestone.lineage[-1].id.partition(".")[0], time.process_time()
            subject = Subject(milestone, witness_of(paper), collection(paper).milestones)
            verdict = check(subject, Settings(options.seed)).verdict
            verdicts[verdict] += 1
            print(f"  {verdict:<13}{time.process_time() - started:5.1f} s  {milestone.id}", flush=True)
        caught = verdicts["refuted"] + verdicts["suspect"]
        print(f"{file.name}: {caught} of {verdicts.total()} caught, {dict(verdicts)}")


if __name__ == "__main__":
    main()
