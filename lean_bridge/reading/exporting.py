"""Get the exports of files and modules: from the cache where nothing has changed, and else from Lean."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from lemmalab.lean_bridge.checking.runner import Lean
from lemmalab.lean_bridge.project.headers import is_module
from lemmalab.lean_bridge.reading.exports import Export
from lemmalab.lean_bridge.reading.session import (
    Answer,
    Job,
    answers,
    compiled_reference,
    exporter,
    exporter_digest,
)
from lemmalab.lean_bridge.reading.workspace import Workspace, project_of, stamp, unquoted
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file
from lemmalab.statements.core.progress import Progress, unwatched

FILE_TIMEOUT = 120.0
"""Seconds for one file, imports apart. Lean gives a single declaration up well before that."""
_MOST_MESSAGES = 20
_MOST_CLASHES = 6
"""Each costs another start of Lean. After so many, the files are elaborated from their text."""


@dataclass(frozen=True)
class Unit:
    """A source file with its text, or the compiled module `name`."""

    name: str
    text: str | None = None
    reference: str = ""
    """Lean text with definitions, which Lean compares with those under the unit's theorems."""


class Rejection(NamedTuple):
    messages: list[str]


@dataclass(frozen=True)
class Exporter:
    cache_folder: Path
    timeout: float = FILE_TIMEOUT
    use_cache: bool = True
    progress: Progress = unwatched

    def export(self, units: Sequence[Unit]) -> dict[Unit, Export | Rejection]:
        groups: dict[Path | None, list[Unit]] = defaultdict(list)
        for unit in dict.fromkeys(units):
            groups[project_of(Path() if unit.text is None else Path(unit.name))].append(unit)
        found: dict[Unit, Answer] = {}
        failures: list[InputError] = []
        for root, group in groups.items():
            workspace = Workspace(root)
            entries = {unit: self._entry(workspace, unit) for unit in group}
            found |= {u: a for u, entry in entries.items() if self.use_cache and (a := _loaded(entry))}
            try:
                for unit, answer in self._asked(workspace, [unit for unit in group if unit not in found]):
                    found[unit] = _unless_outdated(answer, workspace)
                    if self.use_cache and "imports" in found[unit]:
                        _store(entries[unit], answer, _files_under(unit, answer, workspace))
                    self.progress(len(found), len(units))
            except InputError as error:
                # This project has no Lean that works, which need not stop another's files.
                failures.append(error)
                found |= {unit: {"stopped": str(error)} for unit in group if unit not in found}
        if failures and all("stopped" in answer for answer in found.values()):
            raise failures[0]
        return {unit: _outcome(unit, found[unit]) for unit in units}

    def _entry(self, workspace: Workspace, unit: Unit) -> Path:
        identity = [*_module_of(unit, workspace), json.dumps([unit.text, unit.reference])]
        return self.cache_folder / f"{digest(exporter_digest(), workspace.fingerprint, *identity)}.json"

    def _asked(self, workspace: Workspace, units: Sequence[Unit]) -> Iterator[tuple[Unit, Answer]]:
        if not units:
            return
        lean = workspace.lean
        compiled = [unit for unit in units if unit.text is None or workspace.is_current(Path(unit.name))]
        with exporter(lean, self.cache_folder) as program:
            jobs = {unit: self._job(workspace, unit) for unit in units}
            left = dict.fromkeys(units)
            for unit, answer in self._imported(lean, program, {unit: jobs[unit] for unit in compiled}):
                del left[unit]
                yield unit, answer
            libraries: dict[str, list[Unit]] = defaultdict(list)
            for unit in left:
                if unit.text is None:
                    yield unit, dict(answers(lean, program, [jobs[unit]], {}, self.timeout))[0]
                else:
                    libraries[jobs[unit].module[0] if workspace.root else ""].append(unit)
            for group in libraries.values():
                options = workspace.options_for([Path(unit.name) for unit in group])
                for place, answer in answers(lean, program, [jobs[u] for u in group], options, self.timeout):
                    yield group[place], answer

    def _imported(self, lean: Lean, program: Path, jobs: dict[Unit, Job]) -> Iterator[tuple[Unit, Answer]]:
        """Compiled modules, in one process. Two that declare the same name cannot both be among them."""
        for _ in range(_MOST_CLASHES):
            units, errors = list(jobs), ""
            modules = [job._replace(text=None) for job in jobs.values()]
            for place, answer in answers(lean, program, modules, {}, self.timeout):
                if "import_errors" in answer and len(units) > 1:
                    errors = unquoted(" ".join(text for _, (_, text) in answer["import_errors"]))
                else:
                    del jobs[units[place]]
                    yield units[place], answer
            clash = re.search(r"import (.+) failed, environment already contains '.+' from (.+)", errors)
            names = clash.groups() if clash else ()
            clashing = [unit for name in names for unit, job in jobs.items() if ".".join(job.module) == name]
            if not clashing:
                return
            del jobs[clashing[0]]

    def _job(self, workspace: Workspace, unit: Unit) -> Job:
        reference = unit.reference and compiled_reference(workspace.lean, unit.reference, self.cache_folder)
        return Job(_module_of(unit, workspace), unit.text, reference or None)


def _module_of(unit: Unit, workspace: Workspace) -> tuple[str, ...]:
    return (
        tuple(unquoted(unit.name).split(".")) if unit.text is None else workspace.module_of(Path(unit.name))
    )


def _unless_outdated(answer: Answer, workspace: Workspace) -> Answer:
    """An old build of an import would have us test definitions that the user has since changed."""
    changed = [name for name, _ in answer.get("imports", ()) if name in workspace.build.outdated]
    if not changed:
        return answer
    return {"stopped": f"{changed[0]} has changed since it was built: run `lake build` in {workspace.root}"}


def _loaded(entry: Path) -> Answer | None:
    """None if the entry is absent or damaged, or if a file that it rests on has changed."""
    try:
        checksum, _, body = entry.read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != digest(body).encode():
        return None
    answer: Answer = json.loads(body)
    return answer if all(stamp(file) == then for file, then in answer["stamps"].items()) else None


def _files_under(unit: Unit, answer: Answer, workspace: Workspace) -> list[str]:
    """A `module` keeps the bodies that it does not expose in a second file."""
    files = [file + part for _, file in answer["imports"] for part in ("", ".private")]
    files += [str(workspace.built[name]) for name, _ in answer["imports"] if name in workspace.built]
    if workspace.root and unit.text and is_module(unit.text):
        # Those bodies can be read once this module is built.
        files.append(str(workspace.compiled_file(_module_of(unit, workspace))))
    return files


def _store(entry: Path, answer: Answer, files: Sequence[str]) -> None:
    body = json.dumps(answer | {"stamps": {file: stamp(file) for file in files}}, separators=(",", ":"))
    with suppress(InputError):
        write_file(entry, f"{digest(body)}\n{body}")


def _outcome(unit: Unit, answer: Answer) -> Export | Rejection:
    if "stopped" in answer:
        return Rejection([f"{unit.name}: {answer['stopped']}"])
    if "import_errors" in answer:
        return Rejection([f"{unit.name}: {_import_advice(text)}" for _, (_, text) in answer["import_errors"]])
    if "errors" in answer:
        errors = answer["errors"][:_MOST_MESSAGES]
        return Rejection([f"{unit.name}:{line}:{column}: {text}" for line, (column, text) in errors])
    answer["theorems"].sort(key=lambda theorem: (theorem["position"], theorem["name"]))
    return cast(Export, answer)


def _import_advice(message: str) -> str:
    missing = re.search(r"unknown module prefix '(.+?)'|of module (\S+) does not exist", message)
    if missing is None:
        return message
    module = missing[1] or missing[2]
    if module == "Mathlib":
        return (
            "Mathlib is missing: run `lake exe cache get` in a Lake project that requires it, "
            "or set LEAN_PATH to the folders of a built Mathlib"
        )
    return (
        f"the import {module} is not built: run `lake build` in its project, or add its folder to LEAN_PATH"
    )
