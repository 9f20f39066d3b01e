"""Join what the search found to the Lean project."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmalab.lean_bridge.findings import Refutation
from lemmalab.lean_bridge.project import Project, write_project
from lemmalab.progress import progress_bar
from lemmalab.running import Runner
from lemmalab.targets import Target
from lemmalab.witnesses.results import Measured, Result
from lemmalab.witnesses.settings import Settings

if TYPE_CHECKING:
    from lemmalab.lean_bridge.comparison import Comparison
    from lemmalab.lean_bridge.verification import Verified


def searched(
    targets: Sequence[Target], names: Sequence[str], *, check: bool | None, seed: int, jobs: int | None
) -> list[Result]:
    """The results worth waiting for, and those in the cache for the other false statements."""
    runner = Runner(Settings(seed), jobs)
    wanted = [t for t in targets if t.file or (not t.milestone.expected and t.text in names)]
    wanted = wanted if check is None else list(targets) * check
    others = [target for target in targets if not target.milestone.expected and target not in wanted]
    return [*runner.check(wanted), *runner.remembered(others)]


def write(targets: Sequence[Target], results: Sequence[Result], out: Path, **options: Any) -> Project:
    refutations = {
        result.id: Refutation(found.clause, found.instance, _value(found.lhs), _value(found.rhs))
        for result in results
        if result.verdict == "refuted" and (found := result.counterexample)
    }
    relatives = [m for collection in {t.collection: None for t in targets} for m in collection.milestones]
    milestones = [target.milestone for target in targets]
    return write_project(milestones, out, refutations=refutations, relatives=relatives, **options)


def _value(side: Measured | None) -> str | None:
    return None if side is None else side.value


def judged(
    project: Project, verifying: bool, references: Sequence[Path], *, timeout: float, jobs: int | None
) -> tuple[list["Verified"], list["Comparison"]]:
    if not (verifying or references):
        return [], []
    from lemmalab.lean_bridge.comparison import compare
    from lemmalab.lean_bridge.runner import find_lean
    from lemmalab.lean_bridge.verification import verify

    lean = find_lean(project.folder, timeout=timeout, jobs=jobs)
    if project.manifest.pin.mathlib is not None:
        lean.require_mathlib(project.folder)
    with progress_bar("Checking", "Checking") as progress:
        verified = verify(project, lean, progress or (lambda done, total: None)) if verifying else []
    return verified, [comparison for file in references for comparison in compare(project, file, lean)]
