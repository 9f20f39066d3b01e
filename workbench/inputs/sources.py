"""Where milestones come from. A source is plain data, so that another process or machine can load it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from lemmalab.inputs.claims import Claim
from lemmalab.inputs.counterparts import Counterpart
from lemmalab.inputs.dependencies import milestones_in
from lemmalab.inputs.files import located
from lemmalab.inputs.user_files import names_defined, texts_of
from lemmalab.lean_bridge.reading.theorems import read_theorem
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.definitions import notions_in
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest
from lemmalab.statements.core.terms import Notion
from lemmalab.statements.mathlib.index import is_core, subjects
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.catalogue import witness_of


@dataclass(frozen=True)
class CatalogueSource:
    name: str

    def collection(self) -> Collection:
        return collection(self.name)

    def witness(self) -> Witness:
        return witness_of(self.name)


@dataclass(frozen=True)
class ClaimSource:
    """One claim as JSON, so that editing a file's other claims leaves its cached result alone."""

    text: str

    def collection(self) -> Collection:
        return _of_claim(self.text)

    def witness(self) -> Witness:
        return Witness()


@dataclass(frozen=True)
class PythonSource:
    """A user's file, with the text of it and of the modules beside it that it imports."""

    path: str
    version: str
    """A digest, which stands for the texts in comparisons and in the cache's keys."""
    files: tuple[tuple[str, str], ...] = field(repr=False, compare=False)

    @staticmethod
    def read(path: Path) -> "PythonSource":
        files = tuple(sorted(texts_of(path.resolve()).items()))
        return PythonSource(str(path.resolve()), digest(*chain(*files)), files)

    def collection(self) -> Collection:
        return _loaded(self)[0]

    def witness(self) -> Witness:
        """Its own witnesses, then the catalogue's for the variants that it makes of catalogue milestones."""
        own, witnesses = _loaded(self)
        borrowed = {catalogue_name(milestone.lineage[-1]) for milestone in own.milestones}
        return Witness(*witnesses, *(witness_of(name) for name in COLLECTION_NAMES if name in borrowed))


@dataclass(frozen=True)
class TheoremSource:
    """A theorem as Lean exported it, so that the process that checks it needs no Lean."""

    id: str
    export: str
    """JSON: the theorem, and the constants under it."""
    witness_file: PythonSource | None = None
    counterpart: str = ""
    """JSON: the milestone of the catalogue whose witness serves it, if there is one."""

    def collection(self) -> Collection:
        return _of_theorem(self)

    def witness(self) -> Witness:
        if self.counterpart:
            return Counterpart(*json.loads(self.counterpart)).witness(self.id)
        return Witness(*_witnesses_in(self.witness_file)) if self.witness_file else Witness()


Source = CatalogueSource | ClaimSource | PythonSource | TheoremSource


@lru_cache(maxsize=1)
def _of_theorem(source: TheoremSource) -> Collection:
    theorem, constants = json.loads(source.export)
    if source.counterpart:
        reading = Counterpart(*json.loads(source.counterpart)).read(theorem, constants, source.id)
    else:
        reading = read_theorem(theorem, constants, source.id, notions_of(source.witness_file))
    return Collection("theorems", milestones=[reading.milestone])


@cache
def _witnesses_in(file: PythonSource) -> list[Witness]:
    names = names_defined(Path(file.path), dict(file.files))
    if found := [value for value in names.values() if isinstance(value, Witness)]:
        return found
    raise InputError(f"--witness: {file.path} defines no Witness")


@cache
def notions_of(file: PythonSource | None) -> Mapping[str, Notion]:
    """Those that a witness file has rules for, by the Lean names that they stand for."""
    tables = Witness(*_witnesses_in(file) if file else ()).tables
    patterns = [rule.pattern for rules in tables.values.values() for rule in rules]
    patterns += [rule.pattern for choices in tables.choices.values() for _, rule in choices]
    library = {notion for notions in subjects().values() for notion in notions}
    used = (notion for pattern in patterns if pattern is not None for notion in notions_in(pattern))
    return {
        ".".join(filter(None, [getattr(notion, "namespace", ""), notion.name])): notion
        for notion in used
        if notion not in library and not is_core(notion)
    }


@lru_cache(maxsize=1)
def _of_claim(text: str) -> Collection:
    return Collection("claims", milestones=[Claim.model_validate_json(text).milestone()])


def catalogue_name(milestone: Milestone) -> str | None:
    """The collection of the catalogue that holds this very milestone, if one does."""
    name = milestone.id.partition(".")[0]
    return name if name in COLLECTION_NAMES and milestone in collection(name).milestones else None


@cache
def _loaded(source: PythonSource) -> tuple[Collection, list[Witness]]:
    path = Path(source.path)
    names = names_defined(path, dict(source.files))
    with located(path):
        return _collected(path.stem, names), [value for value in names.values() if isinstance(value, Witness)]


def _collected(name: str, namespace: Mapping[str, Any]) -> Collection:
    """Every milestone of its own that the file names, also inside a list, a dict or a collection."""
    found: dict[str, Milestone] = {}
    for milestone in (member for value in namespace.values() for member in milestones_in(value)):
        if catalogue_name(milestone) is None and found.setdefault(milestone.id, milestone) is not milestone:
            raise InputError(f"two milestones have the id {milestone.id!r}")
    if not found:
        raise InputError("it defines no Milestone")
    own = [v for v in namespace.values() if isinstance(v, Collection) and v.name not in COLLECTION_NAMES]
    return replace(
        own[0] if len(own) == 1 else Collection(name, milestones=()), milestones=list(found.values())
    )
