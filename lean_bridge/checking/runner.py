"""Run the real `lean --json` on a set of modules, each after those that it imports."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from lemmalab.lean_bridge.project.layouts import path_of
from lemmalab.lean_bridge.project.manifest import read_source
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import write_file
from lemmalab.statements.core.progress import Progress, unwatched

TIMEOUT = 600
_IMPORT = re.compile(r"^(?:public |meta )*import (?:all )?([\w.'«»]+)", re.MULTILINE)
_COMMENT = re.compile(r"/-.*?-/", re.DOTALL)


class Message(NamedTuple):
    severity: str
    text: str
    line: int = 1
    column: int = 0
    kind: str = ""


@dataclass(frozen=True)
class Source:
    """`label` is how messages name it. `preamble` and `appendix` hold our own lines, around the text."""

    label: str
    text: str
    appendix: str = ""
    preamble: str = ""

    @property
    def imports(self) -> list[str]:
        return _IMPORT.findall(_COMMENT.sub("", self.preamble + self.text))


@dataclass
class Compiled:
    problems: list[str] = field(default_factory=list)
    """Its errors, or else those of an import, each with its place."""
    is_judged: bool = True
    """False if the problems say nothing about the text: Lean lacked a module, or was stopped."""
    warnings: list[Message] = field(default_factory=list)
    answers: list[Message] = field(default_factory=list)
    """What Lean said to the appendix."""


@dataclass(frozen=True)
class Lean:
    """A Lean that was found, with the folders that it searches for modules."""

    program: str
    version: str
    search_path: tuple[str, ...]
    folder: Path | None = None
    """Where it has to run, for elan to choose the project's toolchain."""
    timeout: float = TIMEOUT
    jobs: int = 1

    def has(self, module: str) -> bool:
        return any(Path(root, path_of(module)).with_suffix(".olean").exists() for root in self.search_path)

    def require_mathlib(self, project: Path) -> None:
        if not any(Path(root, "Mathlib").is_dir() for root in self.search_path):
            raise InputError(
                f"Mathlib is missing, so nothing was checked: run `lake update` and `lake exe cache get` in "
                f"{project}, or set LEAN_PATH to the folders of a built Mathlib"
            )

    def compile(
        self, sources: Mapping[str, Source], scratch: Path, progress: Progress = unwatched
    ) -> dict[str, Compiled]:
        """`scratch` keeps the compiled modules, which a later call may import."""
        graph = {module: [m for m in source.imports if m in sources] for module, source in sources.items()}
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            raise InputError(f"these modules import each other: {', '.join(error.args[1][1:])}") from None
        futures: dict[str, Future[Compiled]] = {}

        def job(module: str) -> Compiled:
            # Jobs start in order, so each of these has started already.
            failed = next((r for m in graph[module] if (r := futures[m].result()).problems), None)
            if failed:
                return Compiled(failed.problems, failed.is_judged)
            return self._compile_one(module, sources[module], scratch)

        pool = ThreadPoolExecutor(self.jobs)
        try:
            for module in order:
                futures[module] = pool.submit(job, module)
            for done, module in enumerate(order, 1):
                futures[module].result()
                progress(done, len(order))
        finally:
            pool.shutdown(cancel_futures=True)
        return {module: future.result() for module, future in futures.items()}

    def _compile_one(self, module: str, source: Source, scratch: Path) -> Compiled:
        if absent := [m for m in source.imports if m.partition(".")[0] == "Mathlib" and not self.has(m)]:
            return Compiled([f"{source.label}: this Mathlib has no compiled {absent[0]}"], is_judged=False)
        file = scratch / path_of(module)
        write_file(file, f"{source.preamble}{source.text}\n{source.appendix}\n")
        command = [self.program, "--json", "-DautoImplicit=false", "-R", str(scratch)]
        command += ["-o", str(file.with_suffix(".olean")), str(file)]
        path = os.pathsep.join([str(scratch), *self.search_path])
        try:
            run = _run(command, self.folder, self.timeout, LEAN_PATH=path)
        except subprocess.TimeoutExpired:
            return Compiled([f"{source.label}: Lean was stopped after {self.timeout:g} s"], is_judged=False)
        compiled = _classified(messages_in(run.stdout), source)
        if run.returncode and not compiled.problems:
            cause = (run.stderr or run.stdout).strip()[-500:] or f"Lean ended with status {run.returncode}"
            return Compiled([f"{source.label}: {cause}"], is_judged=False)
        return compiled


def find_lean(project: Path, *, timeout: float = TIMEOUT, jobs: int = 1) -> Lean:
    """That of `lake env` if the project has been built, and else the one on PATH with LEAN_PATH."""
    program, folder, path = shutil.which("lean"), None, os.environ.get("LEAN_PATH", "")
    lake = shutil.which("lake")
    if lake and (project / "lake-manifest.json").exists() and (project / ".lake").is_dir():
        lines = _output([lake, "env"], project, timeout).splitlines()
        settings = {name: value for name, _, value in (line.partition("=") for line in lines)}
        program, folder, path = settings.get("LEAN") or program, project, settings.get("LEAN_PATH", "")
    if program is None:
        raise InputError(
            "Lean is missing, so nothing was checked: put `lean` on PATH, with elan "
            "(https://lean-lang.org/install) or with `micromamba install -c conda-forge lean4`"
        )
    roots = tuple(str((folder or Path()).joinpath(root).resolve()) for root in path.split(os.pathsep) if root)
    version = _output([program, "--short-version"], folder, timeout).strip()
    return Lean(program, version, roots, folder, timeout, jobs)


def gathered(sources: Mapping[str, Source], roots: Sequence[Path]) -> dict[str, Source]:
    """The sources, and every module under one of the `roots` that they import."""
    found, pending = dict(sources), list(sources.values())
    while pending:
        for module in pending.pop().imports:
            files = [root / path_of(module) for root in roots]
            file = next(filter(Path.is_file, files), None)
            if file and module not in found and not module.startswith("Mathlib."):
                found[module] = Source(str(file), read_source(file) or "")
                pending.append(found[module])
    return found


def messages_in(output: str) -> list[Message]:
    """Lines that are not Lean's JSON are passed over."""
    messages = []
    for line in output.split("\n"):
        with suppress(ValueError, KeyError, TypeError):
            fields = json.loads(line)
            place = fields["pos"]["line"], fields["pos"]["column"]
            messages.append(Message(fields["severity"], fields["data"], *place, fields.get("kind", "")))
    return messages


def _classified(messages: Sequence[Message], source: Source) -> Compiled:
    compiled, last_line = Compiled(), source.text.count("\n") + 1
    for placed in messages:
        message = placed._replace(line=max(1, placed.line - source.preamble.count("\n")))
        if message.severity == "error":
            place = f"{message.line}:{message.column}" if message.line <= last_line else "end"
            compiled.problems.append(f"{source.label}:{place}: {message.text}")
        elif message.line > last_line:
            compiled.answers.append(message)
        elif message.severity == "warning":
            compiled.warnings.append(message)
    return compiled


def _run(
    command: Sequence[str], folder: Path | None, timeout: float, **settings: str
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from None


def _output(command: Sequence[str], folder: Path | None, timeout: float) -> str:
    try:
        run = _run(command, folder, timeout)
    except subprocess.TimeoutExpired:
        raise InputError(f"`{' '.join(command)}` gave no answer in {timeout:g} s") from None
    if run.returncode:
        raise InputError(f"`{' '.join(command)}` failed, so nothing was checked: {run.stderr.strip()[-500:]}")
    return run.stdout
