"""Turn the targets of a command into milestones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lemmalab.inputs.claims import claims_in
from lemmalab.inputs.dependencies import check_citations
from lemmalab.inputs.files import located, read_file
from lemmalab.inputs.sources import CatalogueSource, ClaimSource, PythonSource, Source
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.statements.syntax.parsing import Arithmetic

_FILE_SUFFIXES = (".py", ".json", ".toml")


@dataclass(frozen=True)
class Target:
    """A milestone, with the collection and the file (if any) that it came from."""

    milestone: Milestone
    collection: Collection
    source: Source
    file: str = ""
    arithmetic: Arithmetic = "real"
    """What a claims file was read with, where it does not say itself."""

    @property
    def text(self) -> str:
        """What names it on the command line."""
        return f"{self.file}:{self.milestone.id}" if self.file else self.milestone.id

    @property
    def is_named(self) -> bool:
        """False for the claim of `try`, which no other command can refer to."""
        return bool(self.file) or isinstance(self.source, CatalogueSource)

    def derived(self, milestone: Milestone) -> "Target":
        return replace(self, milestone=milestone)


def resolve(names: Sequence[str | Path] = (), arithmetic: Arithmetic = "real") -> list[Target]:
    """Ids, collections, Python files, claims files and FILE:ID. None at all means the catalogue."""
    targets: dict[str, Target] = {}
    for name in names or COLLECTION_NAMES:
        for target in _targets_of(str(name), arithmetic):
            earlier = targets.setdefault(target.milestone.id, target)
            if earlier.source != target.source:
                raise InputError(f"{earlier.text} and {target.text} have the same id: check them separately")
    own = [t for t in targets.values() if isinstance(t.source, PythonSource | ClaimSource)]
    check_citations(list(dict.fromkeys((target.file, target.collection) for target in own)))
    return list(targets.values())


def resolve_one(name: str, arithmetic: Arithmetic = "real") -> Target:
    first, *others = resolve([name], arithmetic)
    if others:
        raise InputError(f"{name} holds {len(others) + 1} milestones: name one, such as {first.text}")
    return first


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
        raise InputError(f"{name}: a file of milestones must end in .py, and a claims file in .json or .toml")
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
