"""Write targets as a Lean project or a blueprint, with what the search found, and have Lean judge them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from lemmalab.inputs.lean_targets import MODULE, LeanOptions
from lemmalab.inputs.targets import NO_THEOREM, Target, gather, resolve
from lemmalab.lean_bridge.checking import comparison, verification
from lemmalab.lean_bridge.checking.runner import TIMEOUT, find_lean
from lemmalab.lean_bridge.project.blueprint import Blueprint, write_blueprint
from lemmalab.lean_bridge.project.findings import Refutation
from lemmalab.lean_bridge.project.layouts import LAYOUTS
from lemmalab.lean_bridge.project.manifest import LayoutName, Manifest
from lemmalab.lean_bridge.project.writing import Project, write_project
from lemmalab.running.cores import available_cores
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.statements.syntax.parsing import Arithmetic

if TYPE_CHECKING:
    from lemmalab.disproofs import Disproof
    from lemmalab.witnesses.verdicts.results import Result


@dataclass(frozen=True)
class Skeletons:
    """A project and disproofs as written, with what Lean said of them if it was asked."""

    project: Project
    """It has no milestones, and is not on disk, if all the theorems have their own Lean files."""
    verified: Sequence[verification.Verified] = ()
    compared: Sequence[comparison.Comparison] = ()
    read: Sequence[Target] = ()
    """The theorems that were read from Lean, and so need no skeleton."""
    disproofs: "Sequence[Disproof]" = ()
    rejected: Mapping[str, list[str]] = field(default_factory=dict)
    """The messages for each Lean file that gave no theorem."""

    @property
    def exit_status(self) -> int:
        statuses = [status for found in self.verified for status in (found.status, found.disproof) if status]
        statuses += [found.status for found in self.disproofs if found.status]
        if self.rejected or any(found.is_withdrawn for found in self.disproofs):
            return 1
        outcomes = {*(status.state for status in statuses), *(found.outcome for found in self.compared)}
        return 1 if outcomes & {"rejected", "different"} else 3 if "unchecked" in outcomes else 0


def lean(
    *names: str | Path,
    out: Path | str,
    modules: Sequence[str] = (),
    all_theorems: bool = False,
    witness: Path | str | None = None,
    layout: LayoutName | None = None,
    verify: bool = False,
    against: Sequence[Path | str] = (),
    check: bool | None = None,
    toolchain: str | None = None,
    mathlib: str | None = None,
    timeout: float = TIMEOUT,
    arithmetic: Arithmetic = "real",
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Skeletons:
    """Write Lean skeletons, elaborate them or compare them with references, as the command `lean` does."""
    references = [Path(file) for file in ([against] if isinstance(against, str | Path) else against)]
    if absent := [file for file in references if not file.is_file()]:
        raise InputError(f"--against: there is no file {absent[0]}")
    names = (*names, *(MODULE + module for module in modules))
    targets, rejected = gather(names, arithmetic, LeanOptions(all_theorems, witness, timeout))
    if not (targets or rejected):
        raise InputError(NO_THEOREM)
    wanted = [t for t in targets if check or (check is None and _is_worth_a_search(t, names))]
    results = _searched(wanted, targets, seed, jobs, progress)
    jobs = jobs or available_cores()
    printed = [target for target in targets if target.lean is None or layout or references]
    read = [target for target in targets if target not in printed]
    project = write(printed, results, Path(out), layout=layout, toolchain=toolchain, mathlib=mathlib)
    written = Skeletons(project, read=read, rejected=rejected)
    if read:
        # Disproofs need the search, which takes longer to import than a project takes to write.
        from lemmalab.disproofs import disprove

        when: Literal["always", "never"] = "always" if verify else "never"
        found = disprove(read, results, Path(out), verify=when, timeout=timeout, jobs=jobs, progress=progress)
        project.notices += found.notices
        written = replace(written, disproofs=found.found)
    if not (printed and (verify or references)):
        return written
    try:
        program = find_lean(project.folder, timeout=timeout, jobs=jobs)
        if project.manifest.pin.mathlib is not None:
            program.require_mathlib(project.folder)
        verified = verification.verify(project, program, progress) if verify else []
        compared = [found for file in references for found in comparison.compare(project, file, program)]
    except InputError as error:
        # The project has been written, and no later run will repeat its notices.
        raise InputError("\n".join([str(error), *project.notices])) from None
    return replace(written, verified=verified, compared=compared)


def blueprint(*names: str | Path, out: Path | str, arithmetic: Arithmetic = "real") -> Blueprint:
    """Write leanblueprint sources, as the command `blueprint` does."""
    targets = resolve(names, arithmetic)
    collections = list(dict.fromkeys(target.collection for target in targets))
    return write_blueprint([target.milestone for target in targets], collections, Path(out))


def write(targets: Sequence[Target], results: Sequence["Result"], out: Path, **options: Any) -> Project:
    if not targets:
        return Project(out, [], Manifest(layout="lake", pin=LAYOUTS["lake"].pin))
    refutations = {result.id: _refutation(result) for result in results}
    relatives = [
        m for collection in dict.fromkeys(t.collection for t in targets) for m in collection.milestones
    ]
    milestones = [target.milestone for target in targets]
    return write_project(milestones, out, refutations=refutations, relatives=relatives, **options)


def _refutation(result: "Result") -> Refutation | None:
    found = result.counterexample
    if result.verdict != "refuted" or found is None:
        return None
    return Refutation(found.clause, found.instance, *(side.value for side in (found.lhs, found.rhs) if side))


def _is_worth_a_search(target: Target, names: Sequence[str | Path]) -> bool:
    return bool(target.file) or (not target.milestone.expected and target.text in names)


def _searched(
    wanted: Sequence[Target], targets: Sequence[Target], seed: int, jobs: int | None, progress: Progress
) -> list["Result"]:
    """The results that are wanted, and those in the cache for the other false statements."""
    searched = {target.milestone.id for target in wanted}
    others = [t for t in targets if not t.milestone.expected and t.milestone.id not in searched]
    if not (wanted or others):
        return []
    # The search takes longer to import than a project takes to write.
    from lemmalab.running.batches import Runner
    from lemmalab.witnesses.verdicts.settings import Settings

    runner = Runner(Settings(seed), jobs, progress=progress)
    return [*runner.check(wanted), *runner.remembered(others)]
