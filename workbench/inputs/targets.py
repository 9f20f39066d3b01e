"""Turn the targets of a command into milestones."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lemmalab.inputs.claims import claims_in
from lemmalab.inputs.dependencies import check_citations
from lemmalab.inputs.files import located, read_file
from lemmalab.inputs.lean_targets import MODULE, LeanOptions, LeanTheorem, Request, read_lean
from lemmalab.inputs.sources import CatalogueSource, ClaimSource, PythonSource, Source
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.errors import InputError, StatementError, reject_unknown_keys
from lemmalab.statements.core.files import digest
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.statements.syntax.parsing import Arithmetic

_FILE_SUFFIXES = (".py", ".json", ".toml", ".lean")
NO_THEOREM = (
    "no theorem that was read rests on a `sorry` of its own: --all takes the proved ones too, "
    "and an `example` needs a name"
)


class Edit(NamedTuple):
    """The target `ID with OLD => NEW; OLD => NEW`."""

    id: str
    changes: str

    def __str__(self) -> str:
        return f"{self.id} with {self.changes}"

    def variant(self, milestones: Iterable[Milestone]) -> Milestone:
        pairs = [[side.strip() for side in change.split("=>")] for change in self.changes.split(";")]
        if any(len(pair) != 2 for pair in pairs):
            raise InputError(f"{self}: write each change as OLD => NEW, with ; between changes")
        try:
            return find(milestones, self.id).variant(
                f"edited_{digest(self.changes)[:6]}",
                replacing={pair[0]: pair[1] for pair in pairs},
                summary=f"The same statement with {self.changes}.",
            )
        except StatementError as error:
            raise InputError(f"{self.id}: {error}") from None


@dataclass(frozen=True)
class Target:
    """A milestone, with the collection and the file (if any) that it came from."""

    milestone: Milestone
    collection: Collection
    source: Source
    file: str = ""
    arithmetic: Arithmetic = "real"
    """What a claims file was read with, where it does not say itself."""
    lean: LeanTheorem | None = None
    edit: Edit | None = None

    @property
    def text(self) -> str:
        """What names it on the command line."""
        name = str(self.edit or self.milestone.id)
        is_whole = not self.file or (self.lean and name.startswith(f"{self.file}:"))
        return name if is_whole else f"{self.file}:{name}"

    @property
    def is_named(self) -> bool:
        """False for the claim of `try`, which no other command can refer to."""
        return bool(self.file) or isinstance(self.source, CatalogueSource)

    def derived(self, milestone: Milestone) -> "Target":
        return replace(self, milestone=milestone)


class Gathered(NamedTuple):
    targets: list[Target]
    rejected: Mapping[str, list[str]]
    """The messages for each Lean file that gave no theorem."""


def resolve(
    names: Sequence[str | Path] = (), arithmetic: Arithmetic = "real", lean: LeanOptions | None = None
) -> list[Target]:
    """At least one target. A Lean file that is rejected is logged, and costs the others nothing."""
    targets, rejected = gather(names, arithmetic, lean)
    for messages in rejected.values():
        logging.getLogger("lemmalab").warning("\n".join(messages))
    if not targets:
        raise InputError(NO_THEOREM)
    return targets


def gather(
    names: Sequence[str | Path] = (), arithmetic: Arithmetic = "real", lean: LeanOptions | None = None
) -> Gathered:
    """Ids, collections, files, folders and FILE:ID. None at all means the catalogue."""
    edited = [_with_changes(str(name)) for name in names or COLLECTION_NAMES]
    requests = {name: request for name, _ in edited if (request := _lean_request(name))}
    theorems, rejected = read_lean(list(requests.values()), lean or LeanOptions())
    if (
        rejected
        and len(names) == 1
        and len(rejected) == 1
        and not Path(requests[edited[0][0]].place).is_dir()
    ):
        raise InputError("\n".join(*rejected.values()))
    targets: dict[str, Target] = {}
    for name, changes in edited:
        named = [*_of_lean(theorems[requests[name]])] if name in requests else _targets_of(name, arithmetic)
        for target in [_edited(_only(name, named), changes)] if changes and named else named:
            earlier = targets.setdefault(target.milestone.id, target)
            if earlier.source != target.source:
                raise InputError(f"{earlier.text} and {target.text} have the same id: check them separately")
    own = [t for t in targets.values() if isinstance(t.source, PythonSource | ClaimSource)]
    check_citations(list(dict.fromkeys((target.file, target.collection) for target in own)))
    return Gathered(list(targets.values()), rejected)


def resolve_one(name: str, arithmetic: Arithmetic = "real", lean: LeanOptions | None = None) -> Target:
    return _only(name, resolve([name], arithmetic, lean))


def _only(name: str, targets: Sequence[Target]) -> Target:
    if len(targets) > 1:
        raise InputError(f"{name} holds {len(targets)} milestones: name one, such as {targets[0].text}")
    return targets[0]


def _with_changes(name: str) -> tuple[str, str]:
    base = name.partition("=>")[0].rpartition(" with ")[0]
    return (base, name.removeprefix(f"{base} with ")) if base and "=>" in name else (name, "")


def _edited(target: Target, changes: str) -> Target:
    edit = Edit(target.milestone.id, changes)
    return replace(target, milestone=edit.variant([target.milestone]), edit=edit)


def find(milestones: Iterable[Milestone], wanted: str) -> Milestone:
    """By id, deriving ID.without_NAME and ID.constants where they are not declared."""
    known = {milestone.id: milestone for milestone in milestones}
    base, _, suffix = wanted.rpartition(".")
    if wanted not in known and any(f"{base}.".startswith(f"{name}.") for name in known):
        parent = find(known.values(), base)
        if suffix.startswith("without_"):
            with located(wanted):
                reject_unknown_keys([suffix.removeprefix("without_")], parent.hypotheses, "hypothesis")
            return parent.without(suffix.removeprefix("without_"))
        if suffix == "constants" and (constants := parent.of_constants()):
            return constants
    reject_unknown_keys([wanted], known, "milestone")
    return known[wanted]


def _lean_request(name: str) -> Request | None:
    """The catalogue's own names win over folders that happen to share them."""
    if name.startswith(MODULE):
        module, _, wanted = name.removeprefix(MODULE).partition(":")
        return Request(MODULE + module, wanted)
    if name and name not in COLLECTION_NAMES and os.path.isdir(name):
        return Request(name)
    file, wanted = _split(name)
    return Request(file, wanted) if file.lower().endswith(".lean") else None


def _of_lean(theorems: Sequence[LeanTheorem]) -> Iterator[Target]:
    for file, group in groupby(theorems, lambda theorem: theorem.file):
        own = list(group)
        whole = Collection(file.removeprefix(MODULE), milestones=[t.reading.milestone for t in own])
        for theorem in own:
            milestone = find([theorem.reading.milestone], theorem.reading.milestone.id + theorem.variant)
            yield Target(milestone, whole, theorem.source, file, lean=theorem)


def _targets_of(name: str, arithmetic: Arithmetic) -> list[Target]:
    file, wanted = _split(name)
    if file:
        targets = _in_file(file, arithmetic)
    elif (prefix := name.partition(".")[0]) in COLLECTION_NAMES:
        whole, wanted = collection(prefix), "" if name == prefix else name
        targets = [Target(milestone, whole, CatalogueSource(prefix)) for milestone in whole.milestones]
    else:
        ids = [milestone.id for known in COLLECTION_NAMES for milestone in collection(known).milestones]
        reject_unknown_keys([name], [*COLLECTION_NAMES, *ids], "target")
        return []
    if not wanted:
        return targets
    milestone = find((target.milestone for target in targets), wanted)
    return [
        next(t for ancestor in milestone.lineage for t in targets if t.milestone is ancestor).derived(
            milestone
        )
    ]


def _split(name: str) -> tuple[str, str]:
    """The file and the id in FILE or FILE:ID. Both may hold colons."""
    for end in [*(place for place, character in enumerate(name) if character == ":"), len(name)]:
        if name[:end].lower().endswith(_FILE_SUFFIXES):
            return name[:end], name[end + 1 :]
    if name.partition(".")[0] not in COLLECTION_NAMES and ("/" in name or Path(name[:200]).is_file()):
        raise InputError(
            f"{name}: it is no folder, and a file of milestones must end in .py, "
            "a claims file in .json or .toml, and a Lean file in .lean"
        )
    return "", name


def _in_file(file: str, arithmetic: Arithmetic) -> list[Target]:
    if file.lower().endswith(".py"):
        source = PythonSource.read(Path(file))
        return [
            Target(milestone, source.collection(), source, file)
            for milestone in source.collection().milestones
        ]
    contents, milestones = read_file(file), []
    with located(file):
        claims = claims_in(contents, arithmetic)
        for claim in claims:
            with located(f"claim {claim.name!r}"):
                milestones.append(claim.milestone())
    whole = Collection(Path(file).stem, milestones=milestones)
    return [
        Target(m, whole, ClaimSource(c.model_dump_json()), file, arithmetic)
        for m, c in zip(milestones, claims, strict=True)
    ]
