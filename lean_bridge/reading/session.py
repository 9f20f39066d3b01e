"""Run the exporter. One process serves all the files that share their imports."""

import json
import os
import queue
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from lemmalab.lean_bridge.checking.runner import TIMEOUT, Lean, Source
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file

OLDEST_LEAN = (4, 29)
_FINISHED = "lemmalab: finished"
_PROGRAMS = {f"Lemmalab{name}": f"{name}.lean" for name in ("Export", "Equal", "Read")}
_REFERENCE = "LemmalabReference"
_MAIN = "import LemmalabRead\nunsafe def main := Lemmalab.main\n"

Answer = dict[str, Any]
"""An export, or `errors`, `import_errors` or `stopped`."""


class Job(NamedTuple):
    module: tuple[str, ...]
    text: str | None = None
    """None for a module that is compiled already."""
    reference: str | None = None
    """The file of a compiled module, with whose definitions the job's are compared."""


@cache
def exporter_digest() -> str:
    return digest(*map(static_text, _PROGRAMS.values()))


@contextmanager
def exporter(lean: Lean, cache_folder: Path) -> Iterator[Path]:
    """The folder of the compiled exporter, which is kept for each Lean."""
    if tuple(map(int, re.findall(r"\d+", lean.version)[:2])) < OLDEST_LEAN:
        oldest = ".".join(map(str, OLDEST_LEAN))
        raise InputError(f"Lean {lean.version} is not supported: reading Lean needs {oldest} or later")
    kept = cache_folder / f"exporter-{digest(exporter_digest(), lean.version, lean.program)[:16]}"
    if (kept / "Main.lean").exists():
        yield kept
        return
    with TemporaryDirectory() as name:
        scratch = Path(name)
        sources = {module: Source(file, static_text(file)) for module, file in _PROGRAMS.items()}
        if problems := lean.compile(sources, scratch)["LemmalabRead"].problems:
            raise InputError(f"Lean {lean.version} is not supported: it rejects the exporter, {problems[0]}")
        write_file(scratch / "Main.lean", _MAIN)
        # Main.lean goes last, as it marks the copy complete. A cache that cannot be written costs only time.
        with suppress(InputError):
            for file in (*scratch.glob("Lemmalab*"), scratch / "Main.lean"):
                write_file(kept / file.name, file.read_bytes())
        yield scratch


def compiled_reference(lean: Lean, text: str, cache_folder: Path) -> str | None:
    """The file of a compiled module with this text. None if Lean rejects it, or if it cannot be kept."""
    kept = cache_folder / f"reference-{digest(text, lean.version, lean.program, *lean.search_path)}.olean"
    if not kept.exists():
        with TemporaryDirectory() as scratch, suppress(InputError):
            sources = {_REFERENCE: Source(_REFERENCE, text)}
            if not lean.compile(sources, Path(scratch))[_REFERENCE].problems:
                write_file(kept, Path(scratch, f"{_REFERENCE}.olean").read_bytes())
    return str(kept) if kept.exists() else None


def answers(
    lean: Lean, program: Path, jobs: Sequence[Job], options: Mapping[str, object], timeout: float
) -> Iterator[tuple[int, Answer]]:
    """Each job's place in the list, with its answer. The jobs are all texts, or all compiled modules."""
    pending = dict(enumerate(jobs))
    while pending:
        with TemporaryDirectory() as scratch:
            for place, answer in _one_process(lean, program, dict(pending), options, timeout, Path(scratch)):
                del pending[place]
                yield place, answer


def _one_process(
    lean: Lean,
    program: Path,
    jobs: Mapping[int, Job],
    options: Mapping[str, object],
    timeout: float,
    scratch: Path,
) -> Iterator[tuple[int, Answer]]:
    """It ends at the first job that stops Lean, and answers at least one."""
    request = {
        "jobs": [{**job._asdict(), "out": str(scratch / f"{place}.json")} for place, job in jobs.items()],
        "options": [(k, v if isinstance(v, str) else json.dumps(v)) for k, v in options.items()],
    }
    write_file(scratch / "request.json", json.dumps(request, ensure_ascii=False))
    with subprocess.Popen(
        [lean.program, "--run", str(program / "Main.lean"), str(scratch / "request.json")],
        cwd=lean.folder,
        env=os.environ
        | {"LEAN_PATH": os.pathsep.join([str(program), *lean.search_path]), "LEMMALAB_READING": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        events: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=_watch, args=(process.stdout, events), daemon=True).start()
        try:
            # Importing Mathlib from a cold disk can take longer than any one file should.
            cause = _waited(events, max(timeout, TIMEOUT))
            for place in jobs:
                if cause := cause or _waited(events, timeout):
                    yield place, {"stopped": cause}
                    return
                if (out := scratch / f"{place}.json").exists():
                    yield place, json.loads(out.read_bytes())
        finally:
            process.kill()


def _watch(output: IO[str], events: "queue.Queue[str | None]") -> None:
    """None for each step that is finished, and at the end Lean's last words."""
    said = ""
    with suppress(ValueError, OSError):
        for line in output:
            said = "" if line.strip() == _FINISHED else (said + line)[-500:]
            if line.strip() == _FINISHED:
                events.put(None)
    events.put(f"Lean ended early: {said.strip() or 'it gave no reason'}")


def _waited(events: "queue.Queue[str | None]", timeout: float) -> str | None:
    """Why the next step was not finished, if it was not."""
    try:
        return events.get(timeout=timeout)
    except queue.Empty:
        return f"Lean was stopped after {timeout:g} s (see --lean-timeout)"
