"""Turn Lean files, folders and modules into the theorems that they state."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lemmalab.inputs.counterparts import Catalogue, Counterpart, reference_text
from lemmalab.inputs.files import located, read_text
from lemmalab.inputs.sources import PythonSource, TheoremSource, notions_of
from lemmalab.lean_bridge.reading.exporting import FILE_TIMEOUT, Exporter, Rejection, Unit
from lemmalab.lean_bridge.reading.exports import Constants, Export, Theorem
from lemmalab.lean_bridge.reading.theorems import Reading, read_theorem
from lemmalab.lean_bridge.reading.workspace import lean_files, project_of, unquoted
from lemmalab.running.cache_root import cache_root
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.progress import Progress, unwatched

MODULE = "module:"
"""Before its name, a compiled module is a target."""


@dataclass(frozen=True)
class LeanOptions:
    all_theorems: bool = False
    """Whether to take proved theorems too."""
    witness: Path | str | None = None
    timeout: float = FILE_TIMEOUT
    use_cache: bool = True
    progress: Progress = unwatched


class Request(NamedTuple):
    """A file, a folder or `module:NAME`, and the one theorem in it that is wanted, if any."""

    place: str
    wanted: str = ""


@dataclass(frozen=True)
class LeanTheorem:
    """A theorem as it was read, with the place where it stands."""

    file: str
    """As the user named it, or `module:NAME`."""
    exported: Theorem
    constants: Constants
    """Those that reading it needs."""
    reading: Reading
    source: TheoremSource
    variant: str = ""
    """What follows its name in the target, as in `.without_h`."""

    @property
    def path(self) -> str:
        if not self.file.startswith(MODULE):
            return self.file
        return unquoted(self.file.removeprefix(MODULE)).replace(".", "/") + ".lean"


def read_lean(
    requests: Sequence[Request], options: LeanOptions
) -> tuple[dict[Request, list[LeanTheorem]], dict[str, list[str]]]:
    """The theorems for each request, and the messages for each file that gave none."""
    witness = None if options.witness is None else PythonSource.read(Path(options.witness))
    files = {request: _files_of(request.place) for request in requests}
    exports, rejected = _exports([file for group in files.values() for file in group], options)
    chosen: dict[tuple[str, str, str], tuple[Request, Theorem]] = {}
    for request, group in files.items():
        for file in filter(exports.__contains__, group):
            for theorem, variant in _chosen(file, exports[file], request.wanted, options):
                chosen.setdefault((file, theorem["name"], variant), (request, theorem))
    counts = Counter(name for _, name in {key[:2] for key in chosen})
    ids = {(file, name): name if counts[name] == 1 else f"{file}:{name}" for file, name, _ in chosen}
    citations = _Citations(exports, ids)
    found: dict[Request, list[LeanTheorem]] = {request: [] for request in requests}
    read = [
        _read(file, theorem, variant, exports[file], ids[file, name], witness)
        for (file, name, variant), (_, theorem) in chosen.items()
    ]
    if witness is None:
        read = _with_counterparts(read, options)
    for one, (request, _) in zip(read, chosen.values(), strict=True):
        if depends_on := citations.of(one.file, one.exported["name"]):
            milestone = replace(one.reading.milestone, depends_on=depends_on)
            one = replace(one, reading=replace(one.reading, milestone=milestone))
        found[request].append(one)
    return found, rejected


def _files_of(place: str) -> list[str]:
    if place.startswith(MODULE) or not Path(place).is_dir():
        return [place]
    if files := [str(file) for file in lean_files(Path(place))]:
        return files
    raise InputError(f"{place}: this folder holds no Lean file")


def _exports(files: Sequence[str], options: LeanOptions) -> tuple[dict[str, Export], dict[str, list[str]]]:
    units: dict[str, Unit] = {}
    rejected: dict[str, list[str]] = {}
    for file in dict.fromkeys(files):
        try:
            units[file] = _unit(file)
        except InputError as error:
            if not (file.startswith(MODULE) or Path(file).exists()):
                raise
            rejected[file] = [str(error)]
    exporter = Exporter(cache_root() / "lean", options.timeout, options.use_cache, options.progress)
    outcomes = exporter.export(list(units.values()))
    exports: dict[str, Export] = {}
    for file, unit in units.items():
        if isinstance(outcome := outcomes[unit], Rejection):
            rejected[file] = outcome.messages
        else:
            exports[file] = outcome
    return exports, rejected


def _collection_export(root: Path | None, options: LeanOptions, name: str, text: str) -> Export | None:
    """It is read as a file of the project would be, and never written there."""
    unit = Unit(str(Path(root or Path.cwd().anchor, f"LemmalabCatalogue_{name}.lean")), text)
    outcome = _patient_exporter(options).export([unit])[unit]
    return None if isinstance(outcome, Rejection) else outcome


def _patient_exporter(options: LeanOptions) -> Exporter:
    return Exporter(cache_root() / "lean", max(options.timeout, FILE_TIMEOUT), options.use_cache)


def _unit(file: str) -> Unit:
    if not file.startswith(MODULE):
        return Unit(file, read_text(Path(file)))
    name = file.removeprefix(MODULE)
    if "/" in name or name.endswith(".lean") or not all(name.split(".")):
        raise InputError(f"--module takes a name such as Mathlib.Data.Nat.Choose.Basic, not {name!r}")
    return Unit(name)


def _chosen(file: str, export: Export, wanted: str, options: LeanOptions) -> list[tuple[Theorem, str]]:
    """A name may leave its namespace out where that is unambiguous."""
    theorems = {theorem["name"]: theorem for theorem in export["theorems"]}
    if not wanted:
        return [
            (theorem, "") for theorem in theorems.values() if options.all_theorems or theorem["has_sorry"]
        ]
    for name in (wanted, wanted.partition(".without_")[0]):
        fitting = [name] if name in theorems else [full for full in theorems if full.endswith(f".{name}")]
        if len(fitting) > 1:
            raise InputError(f"{file}: {name} could be {' or '.join(fitting)}")
        if fitting:
            return [(theorems[fitting[0]], wanted.removeprefix(name))]
    with located(file):
        reject_unknown_keys([wanted], theorems, "theorem")
    return []


def _read(
    file: str, theorem: Theorem, variant: str, export: Export, id: str, witness: PythonSource | None
) -> LeanTheorem:
    """The source holds only what the reading rests on, so that other edits leave a cached result alone."""
    reading = read_theorem(theorem, export["constants"], id, notions_of(witness))
    statement = theorem | {"position": (0, 0), "start": (0, 0), "end": (0, 0), "uses": [], "has_sorry": True}
    constants = {name: export["constants"][name] for name in sorted(reading.consulted)}
    source = TheoremSource(id, json.dumps([statement, constants]), witness)
    return LeanTheorem(file, theorem, constants, reading, source, variant)


def _with_counterparts(theorems: Sequence[LeanTheorem], options: LeanOptions) -> list[LeanTheorem]:
    """Lean is asked once, about the files with definitions that are not the catalogue's term for term."""
    catalogue_in = cache(lambda root: Catalogue(partial(_collection_export, root, options)))
    catalogue_for = cache(lambda file: catalogue_in(project_of(Path(file))))
    matches = (catalogue_for(t.file).counterpart(t.reading, t.constants) for t in theorems)
    found = {place: counterpart for place, counterpart in enumerate(matches) if counterpart}
    questions = {
        place: replace(_unit(theorems[place].file), reference=reference_text(counterpart.home))
        for place, counterpart in found.items()
        if counterpart.unmatched(theorems[place].constants)
    }
    answers = _patient_exporter(options).export(list(questions.values()))
    for place, unit in questions.items():
        if not isinstance(answer := answers[unit], Rejection):
            one, by_lean = theorems[place], answer.get("equal", {})
            found[place] = catalogue_for(one.file).widened(found[place], one.exported, one.constants, by_lean)
    return [_attached(theorem, found.get(place)) for place, theorem in enumerate(theorems)]


def _attached(theorem: LeanTheorem, counterpart: Counterpart | None) -> LeanTheorem:
    if counterpart is None or not counterpart.equal:
        return theorem
    reading = counterpart.read(theorem.exported, theorem.constants, theorem.source.id)
    return replace(
        theorem, reading=reading, source=replace(theorem.source, counterpart=json.dumps(counterpart))
    )


class _Citations:
    """Which chosen theorems a proof rests on, directly or through theorems that were not chosen."""

    def __init__(self, exports: Mapping[str, Export], ids: Mapping[tuple[str, str], str]) -> None:
        self.ids = ids
        self.uses = {
            (file, t["name"]): t["uses"] for file, export in exports.items() for t in export["theorems"]
        }
        self.homes = {name: file for file, name in self.uses}

    def of(self, file: str, name: str) -> list[str]:
        reached, pending = {(file, name)}, [(file, name)]
        found: list[tuple[str, str]] = []
        while pending:
            for cited in self._cited(pending.pop()):
                if cited not in reached:
                    reached.add(cited)
                    (found if cited in self.ids else pending).append(cited)
        return [self.ids[cited] for cited in found]

    def _cited(self, theorem: tuple[str, str]) -> Iterator[tuple[str, str]]:
        for name in self.uses[theorem]:
            if name in self.homes:
                yield (theorem[0] if (theorem[0], name) in self.uses else self.homes[name]), name
