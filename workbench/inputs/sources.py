"""Where milestones come from. A source is plain data, so that another process or machine can load it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from lemmalab.inputs.claims import Claim
from lemmalab.inputs.dependencies import milestones_in
from lemmalab.inputs.files import located
from lemmalab.inputs.user_files import names_defined, texts_of
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest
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


Source = CatalogueSource | ClaimSource | PythonSource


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
