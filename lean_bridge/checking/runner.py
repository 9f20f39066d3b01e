"""Find Lean, and run it on a set of modules, each after those that it imports."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lemmalab.lean_bridge.project.headers import imports_in, is_module
from lemmalab.lean_bridge.project.layouts import path_of
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import write_file
from lemmalab.statements.core.progress import Progress, unwatched

TIMEOUT = 600
STRICT = (("autoImplicit", "false"),)
"""The options of a file that no lakefile speaks for."""
_SMALLEST_SHARE = 8
"""Files with the same imports go to a second process only if each gets this many: it loads them again."""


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
    options: tuple[tuple[str, str], ...] = STRICT

    @property
    def imports(self) -> list[str]:
        return imports_in(self.preamble + self.text)


@dataclass
class Compiled:
    problems: list[str] = field(default_factory=list)
    """Its errors, or else those of an import, each with its place."""
    is_judged: bool = True
    """False if the problems say nothing about the text: Lean lacked a module, or was stopped."""
    warnings: list[Message] = field(default_factory=list)
    answers: list[Message] = field(default_factory=list)
    """What Lean said to the appendix."""


class Unanswered(NamedTuple):
    cause: str
    is_late: bool = False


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
        for module, source in sources.items():
            write_file(scratch / path_of(module), f"{source.preamble}{source.text}\n{source.appendix}\n")
        futures: dict[str, Future[dict[str, Compiled]]] = {}

        def job(batch: list[str]) -> dict[str, Compiled]:
            # Jobs start in order, so each of these has started already.
            failed = next((r for m in graph[batch[0]] if (r := futures[m].result()[m]).problems), None)
            if failed:
                return {module: Compiled(failed.problems, failed.is_judged) for module in batch}
            return self._compile_batch({module: sources[module] for module in batch}, scratch)

        pool = ThreadPoolExecutor(self.jobs)
        try:
            for batch in self._batches(order, sources):
                futures |= dict.fromkeys(batch, pool.submit(job, batch))
            for done, future in enumerate(futures.values(), 1):
                future.result()
                progress(done, len(order))
        finally:
            pool.shutdown(cancel_futures=True)
        return {module: future.result()[module] for module, future in futures.items()}

    def ask_each(
        self, program: str, items: Sequence[Any], lean_path: Sequence[str] = (), **shared: Any
    ) -> list[Any]:
        """Run one of our Lean programs, for an answer or an `Unanswered` to each item.

        Its arguments are a file with the request, `{"items": […], **shared}`, and a file for lines of
        JSON: "ready", then each answer in turn. After an item that ends it, it starts again on the rest.
        """
        answers: list[Any] = []
        with TemporaryDirectory() as scratch:
            files = source, request, replies = [Path(scratch, name) for name in (program, "in", "out")]
            write_file(source, static_text(program))
            while rest := items[len(answers) :]:
                write_file(request, json.dumps({"items": rest, **shared}, ensure_ascii=False, default=str))
                write_file(replies, "")
                _, ending = self._run(["--run", *map(str, files)], lean_path)
                # The last line is empty, or was cut short.
                lines = replies.read_bytes().split(b"\n")[:-1]
                answers += map(json.loads, lines[1:])
                ending = ending or Unanswered("Lean ended early")
                if not lines:
                    answers += [ending] * len(rest)
                elif len(answers) < len(items) and not (ending.is_late and lines[1:]):
                    # Only an item that had all the time to itself is blamed for being late.
                    answers.append(ending)
        return answers

    def _batches(self, order: Sequence[str], sources: Mapping[str, Source]) -> list[list[str]]:
        """Files that can share a process, as they have the same imports and options."""
        groups: dict[object, list[str]] = {}
        for module in order:
            source = sources[module]
            groups.setdefault((*source.imports, is_module(source.text), source.options), []).append(module)
        shares = [(g, max(1, min(self.jobs, len(g) // _SMALLEST_SHARE))) for g in groups.values()]
        return [group[start::count] for group, count in shares for start in range(count)]

    def _compile_batch(self, sources: Mapping[str, Source], scratch: Path) -> dict[str, Compiled]:
        first = next(iter(sources.values()))
        if absent := [m for m in first.imports if m.partition(".")[0] == "Mathlib" and not self.has(m)]:
            return {
                module: Compiled([f"{source.label}: this Mathlib has no compiled {absent[0]}"], False)
                for module, source in sources.items()
            }
        files = {module: scratch / path_of(module) for module in sources}
        if len(sources) == 1:
            return {module: self._compile_one(file, first, scratch) for module, file in files.items()}
        items = [{"module": m, "source": f, "output": f.with_suffix(".olean")} for m, f in files.items()]
        answers = self.ask_each("Batch.lean", items, [str(scratch), *self.search_path], options=first.options)
        compiled = {}
        for (module, source), answer in zip(sources.items(), answers, strict=True):
            if not isinstance(answer, Unanswered):
                compiled[module] = _classified(messages_in("\n".join(map(json.dumps, answer))), source)
            elif answer.is_late:
                compiled[module] = Compiled([f"{source.label}: {answer.cause}"], is_judged=False)
            else:
                # A neighbour may be at fault, and `lean` itself explains a failure best.
                compiled[module] = self._compile_one(files[module], source, scratch)
        return compiled

    def _compile_one(self, file: Path, source: Source, scratch: Path) -> Compiled:
        arguments = ["--json", *(f"-D{name}={value}" for name, value in source.options), "-R", str(scratch)]
        arguments += ["-o", str(file.with_suffix(".olean")), str(file)]
        output, failure = self._run(arguments, [str(scratch), *self.search_path])
        compiled = _classified(messages_in(output), source)
        if failure and not compiled.problems:
            return Compiled([f"{source.label}: {failure.cause}"], is_judged=False)
        if not compiled.problems and not file.with_suffix(".olean").exists():
            return Compiled([f"{source.label}: Lean did not reach the end of the file"])
        return compiled

    def _run(self, arguments: Sequence[str], lean_path: Sequence[str]) -> tuple[str, Unanswered | None]:
        """What Lean printed, and why it failed if it did."""
        try:
            run = _run(
                [self.program, *arguments], self.folder, self.timeout, LEAN_PATH=os.pathsep.join(lean_path)
            )
        except subprocess.TimeoutExpired:
            return "", Unanswered(f"Lean was stopped after {self.timeout:g} s", is_late=True)
        cause = (run.stderr or run.stdout).strip()[-500:] or f"Lean ended with status {run.returncode}"
        return run.stdout, Unanswered(cause) if run.returncode else None


def find_lean(project: Path, *, timeout: float = TIMEOUT, jobs: int = 1) -> Lean:
    """That of `lake env` if the project has been built, and else the one on PATH with LEAN_PATH."""
    program, folder, path = shutil.which("lean"), None, os.environ.get("LEAN_PATH", "")
    lake = shutil.which("lake")
    if lake and (project / "lake-manifest.json").exists() and (project / ".lake").is_dir():
        lines = output_of([lake, "env"], project, timeout).splitlines()
        settings = {name: value for name, _, value in (line.partition("=") for line in lines)}
        program, folder, path = settings.get("LEAN") or program, project, settings.get("LEAN_PATH", "")
    if program is None:
        raise InputError(
            "Lean is missing, so nothing was checked: put `lean` on PATH, with elan "
            "(https://lean-lang.org/install) or with `micromamba install -c conda-forge lean4`"
        )
    roots = tuple(str((folder or Path()).joinpath(root).resolve()) for root in path.split(os.pathsep) if root)
    version = output_of([program, "--short-version"], folder, timeout).strip()
    return Lean(program, version, roots, folder, timeout, jobs)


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


def output_of(command: Sequence[str], folder: Path | None, timeout: float) -> str:
    try:
        run = _run(command, folder, timeout)
    except subprocess.TimeoutExpired:
        raise InputError(f"`{' '.join(command)}` gave no answer in {timeout:g} s") from None
    if run.returncode:
        raise InputError(f"`{' '.join(command)}` failed, so nothing was checked: {run.stderr.strip()[-500:]}")
    return run.stdout
