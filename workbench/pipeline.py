"""The main job: check targets, then write their results, Lean skeletons and report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lemmalab.inputs.claims import Claim
from lemmalab.inputs.lean_targets import MODULE, LeanOptions
from lemmalab.inputs.sources import ClaimSource, TheoremSource
from lemmalab.inputs.targets import NO_THEOREM, Target, gather
from lemmalab.lean_bridge.reading.exporting import FILE_TIMEOUT
from lemmalab.reports.replay import shell_command
from lemmalab.running.batches import Runner
from lemmalab.running.withdrawals import unless_withdrawn
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import locked
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.statements.syntax.parsing import Arithmetic
from lemmalab.witnesses.verdicts.results import LeanSource, RejectedFile, Result
from lemmalab.witnesses.verdicts.settings import Settings

if TYPE_CHECKING:
    from lemmalab.reports.record import LeanStatus, Run
    from lemmalab.running.out_folder import Basis


@dataclass
class Checked:
    """One result for each target, in order."""

    targets: Sequence[Target]
    results: Sequence[Result]
    settings: Settings
    command: str
    lean_statuses: "Mapping[str, LeanStatus]" = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)
    """What was written, and what became of proofs in the skeletons."""
    rejected: Sequence[RejectedFile] = ()

    @cached_property
    def record(self) -> "Run":
        """Its part of results.json."""
        from lemmalab.reports.recording import record_run

        run = record_run(
            [target.milestone for target in self.targets],
            self.results,
            collections=list({target.collection: None for target in self.targets}),
            targets={target.milestone.id: target.text for target in self.targets},
            lean_statuses=self.lean_statuses,
            seed=self.settings.seed,
            effort=self.settings.effort,
            budget=self.settings.budget,
            command=self.command,
            arithmetic="lean" if any(target.arithmetic == "lean" for target in self.targets) else "real",
        )
        for target, statement in zip(self.targets, run.statements, strict=False):
            if target.lean and (witness := target.lean.source.witness_file):
                statement.witness = witness.path
        run.rejected = list(self.rejected)
        return run

    @property
    def exit_status(self) -> int:
        if self.rejected or any(map(is_surprise, self.targets, self.results)):
            return 1
        return 3 if any(result.is_open for result in self.results) else 0


def is_surprise(target: Target, result: Result) -> bool:
    return result.looks_false if target.milestone.expected else result.verdict == "supported"


def run(
    *names: str | Path,
    out: Path | str | None = None,
    seed: int = 0,
    effort: float = 1.0,
    budget: float | None = None,
    timeout: float | None = None,
    cache: bool = True,
    constants: bool = False,
    ablate: bool = False,
    repair: bool | None = None,
    arithmetic: Arithmetic = "real",
    jobs: int | None = None,
    scheduler: str | None = None,
    modules: Sequence[str] = (),
    all_theorems: bool = False,
    witness: Path | str | None = None,
    lean_timeout: float = FILE_TIMEOUT,
    progress: Progress = unwatched,
) -> Checked:
    """Check targets in parallel, as the command `check` does, and with `out` go on as `run` does.

    Repairs are looked for if `repair` says so, and by default if there is an `out`.
    """
    names = (*names, *(MODULE + module for module in modules))
    targets, rejected = gather(
        names, arithmetic, LeanOptions(all_theorems, witness, lean_timeout, cache, progress)
    )
    if constants:
        targets = [t.derived(facts) for t in targets if (facts := t.milestone.of_constants())]
        if not targets:
            raise InputError("--constants: these milestones have no properties and no arithmetic clause")
    bases = [] if out is None else _prepare(Path(out), targets)
    settings = Settings(seed, effort, budget)
    runner = Runner(settings, jobs, scheduler, cache, timeout, progress)
    results = runner.check(targets, by_hypothesis=constants)
    if (out is not None if repair is None else repair) and not constants:
        results = runner.repaired(targets, results, skips_known=repair is None)
    results = list(map(_placed, targets, results))
    flags = {"--constants": constants, "--ablate": ablate, "--arithmetic=lean": arithmetic == "lean"}
    flags |= {"--repair": repair is True, "--no-repair": repair is False and out is not None}
    flags |= {"--all": all_theorems, f"--witness={witness}": witness is not None}
    words = ["check" if out is None else "run", *map(str, names), *(flag for flag in flags if flags[flag])]
    checked = Checked(
        targets, runner.ablated(targets, results) if ablate else results, settings, _command(words, settings)
    )
    checked.rejected = [RejectedFile(file=file, messages=messages) for file, messages in rejected.items()]
    if out is not None and not constants and any(target.lean for target in targets):
        _disprove(checked, runner, Path(out))
    if cache:
        checked.results = list(map(unless_withdrawn, targets, checked.results))
    if not targets:
        checked.messages.append(f"Nothing was checked: {NO_THEOREM}.")
    elif out is not None:
        for target, basis in zip(targets, bases, strict=True):
            basis.reads = runner.reads[target.milestone.id]
        _write(checked, bases, Path(out))
    return checked


def _placed(target: Target, result: Result) -> Result:
    """A theorem's place is no part of its cached result, which outlives edits above it."""
    if (theorem := target.lean) is None:
        return result
    (line, column), name = theorem.exported["position"], theorem.exported["name"]
    place = LeanSource(
        file=theorem.path, line=line, column=column, name=name, unknown=theorem.reading.unknown
    )
    return result.model_copy(update={"lean": place})


def try_one(
    claim: Claim, settings: Settings, *, ablate: bool = False, repair: bool = False, reals: Sequence[str] = ()
) -> Checked:
    """In this process and with no cache, as starting a worker would take longer than the search."""
    source = ClaimSource(claim.model_dump_json())
    targets = [Target(source.collection().milestones[0], source.collection(), source)]
    runner = Runner(settings, use_cache=False, isolated=False)
    results = runner.check(targets)
    results = runner.repaired(targets, results) if repair else results
    words = ["try", claim.conclusion, *(f"--given={text}" for text in claim.hypotheses)]
    words += [f"--{kind}={name}" for name, kind in (claim.variables or {}).items() if kind != "real"]
    words += [f"--real={name}" for name in reals]
    words += (
        ["--arithmetic=lean"] * (claim.arithmetic == "lean") + ["--ablate"] * ablate + ["--repair"] * repair
    )
    return Checked(
        targets, runner.ablated(targets, results) if ablate else results, settings, _command(words, settings)
    )


def check_goal(export: str, budget: float) -> Checked:
    """What the `lemmalab` tactic asks. It is cached, as an editor asks again after each edit above it.

    It runs in this process, which the tactic stops if it hangs.
    """
    source = TheoremSource("goal", export)
    try:
        whole = source.collection()
    except (ValueError, LookupError, TypeError):
        raise InputError("this is no goal that it can read: run `lemmalab tactic` again") from None
    targets, settings = [Target(whole.milestones[0], whole, source)], Settings(budget=budget)
    runner = Runner(settings, isolated=False)
    return Checked(targets, runner.repaired(targets, runner.check(targets)), settings, "")


def _command(words: Sequence[str], settings: Settings) -> str:
    """It leaves out the options that cannot change a result."""
    effort = [] if settings.effort == 1 else ["--effort", f"{settings.effort:g}"]
    budget = [] if settings.budget is None else ["--budget", f"{settings.budget:g}"]
    return shell_command(["lemmalab", *words, "--seed", str(settings.seed), *effort, *budget])


def _prepare(out: Path, targets: Sequence[Target]) -> "list[Basis]":
    """Find out before the search, not after it, that the results cannot be written."""
    from lemmalab.running import out_folder

    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"--out: cannot make the folder {out}: {error.strerror}") from None
    with locked(out):
        out_folder.earlier_run(out)
    return out_folder.bases_of(targets)


def _disprove(checked: Checked, runner: Runner, out: Path) -> None:
    from lemmalab.disproofs import disprove

    found = disprove(checked.targets, checked.results, out / "lean", progress=runner.progress)
    checked.results = found.applied_to(checked.results)
    checked.messages += found.notices
    if written := [disproof for disproof in found.found if disproof.file]:
        count = sum(disproof.went_through for disproof in written)
        checked.messages.append(f"Lean has checked {count} of {len(written)} disproof(s).")


def _write(checked: Checked, bases: "Sequence[Basis]", out: Path) -> None:
    from lemmalab import skeletons
    from lemmalab.reports.recording import record_project
    from lemmalab.reports.site import build_site
    from lemmalab.running import out_folder

    with locked(out):
        printed = [target for target in checked.targets if target.lean is None]
        project = skeletons.write(printed, checked.results, out / "lean")
        checked.lean_statuses = project.states
        record_project(checked.record, project)
        whole = out_folder.store(out, checked.record, checked.targets, bases)
        front_page = build_site(whole, out / "site")
    if kept := len(whole.results) - len(checked.results):
        stale = sum(bool(statement.out_of_date) for statement in whole.statements[: len(whole.results)])
        checked.messages.append(f"Kept from earlier runs: {kept} result(s), of which {stale} out of date.")
    lean = [f"Lean: {project.folder}"] if project.folder.exists() else []
    checked.messages += [*project.notices, *lean, f"Report: {front_page}"]
