"""Find the milestone of the catalogue whose definitions a Lean theorem shares, so that its witness serves."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.project.skeleton import lean_file, mathlib_imports
from lemmalab.lean_bridge.reading.aligning import aligned, resemblance
from lemmalab.lean_bridge.reading.exports import Constants, Export, Theorem
from lemmalab.lean_bridge.reading.outlines import outline_of_notion
from lemmalab.lean_bridge.reading.theorems import Reading, read_theorem
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import Declaration, LibraryDefinition
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.witnesses.domains.instances import readers
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.catalogue import witness_of

_TELLING = 3
"""So many definitions with the names of a collection's are worth having Lean read that collection."""


class Counterpart(NamedTuple):
    """A milestone with its export. It is plain data, so that a worker needs no Lean."""

    id: str
    theorem: Theorem
    constants: Constants
    equal: Mapping[str, str]
    """For each of the user's definitions that is one of the catalogue's, that one's Lean name."""

    @property
    def home(self) -> str:
        return self.id.partition(".")[0]

    @property
    def milestone(self) -> Milestone:
        return next(milestone for milestone in collection(self.home).milestones if milestone.id == self.id)

    def read(self, theorem: Theorem, constants: Constants, id: str) -> Reading:
        sources = _printed(self.home).library.sources
        reading = read_theorem(theorem, constants, id, equal={k: sources[v] for k, v in self.equal.items()})
        read_back = read_theorem(
            self.theorem, self.constants, id, equal={v: sources[v] for v in self.equal.values()}
        )
        with suppress(StatementError):
            return aligned(reading, read_back.milestone, self.milestone)
        return reading

    def witness(self, id: str) -> Witness:
        """The collection's, with the milestone's families for the theorem of this id."""
        original, model = witness_of(self.home), self.milestone
        witness = Witness(original)
        witness.families = [replace(f, milestones=frozenset([id])) for f in original.families_of(model)]
        witness.readers = readers(model, original, collection(self.home).milestones)
        return witness


class _Printed(NamedTuple):
    library: Library
    text: str


@cache
def _printed(name: str) -> _Printed:
    library = Library()
    units = list(
        {unit: None for milestone in collection(name).milestones for unit in library.units(milestone)}
    )
    proofs = {unit.full_name: SORRY for unit in units if unit.full_name not in library.definitions}
    return _Printed(
        library, lean_file(units, imports=mathlib_imports(units), proofs=proofs, documented=False)
    )


@cache
def _definition_names(name: str) -> frozenset[str]:
    milestones = collection(name).milestones
    return frozenset(_full_name(d) for milestone in milestones for d in milestone.declarations)


def _likely_home(own: Set[str]) -> str | None:
    """The collection that has most of these definitions' names. Their namespaces settle a tie."""

    def shared(name: str) -> tuple[int, int]:
        known = _definition_names(name)
        short, known_short = ({full.rpartition(".")[2] for full in names} for names in (own, known))
        return len(short & known_short), len(own & known)

    if len(own) < _TELLING:
        return None
    home = max(COLLECTION_NAMES, key=shared)
    return home if shared(home)[0] >= _TELLING else None


def _definitions(reading: Reading, constants: Constants) -> Iterator[tuple[str, Hashable]]:
    """The key of each of the user's, with an outline that an equal one shares."""
    keys = {constants[key]["name"]: key for key in reading.consulted if constants[key]["is_own"]}
    for declaration in reading.milestone.declarations:
        if not isinstance(declaration, LibraryDefinition) and (key := keys.get(_full_name(declaration))):
            explicit = sum(is_explicit for _, is_explicit in constants[key]["binders"])
            yield key, (explicit, outline_of_notion(declaration))


def _full_name(declaration: Declaration) -> str:
    return ".".join(filter(None, [declaration.namespace, declaration.name]))


@dataclass
class Catalogue:
    """The catalogue as the Lean of one project reads it."""

    export: Callable[[str, str], Export | None]
    """Of a collection's name and its Lean text. None if Lean rejects it, as it does without Mathlib."""
    _read: dict[str, list[tuple[Counterpart, Reading]]] = field(default_factory=dict)

    def counterpart(self, reading: Reading, constants: Constants) -> Counterpart | None:
        home = _likely_home({constants[key]["name"] for key in reading.consulted if constants[key]["is_own"]})
        candidates = self._milestones(home) if home else []
        if not candidates:
            return None
        statement = reading.milestone.statement
        nearest, _ = max(candidates, key=lambda pair: resemblance(statement, pair[1].milestone.statement))
        known = {
            shape: key
            for other, read_back in sorted(candidates, key=lambda p: p[0] is nearest)
            for key, shape in _definitions(read_back, other.constants)
        }
        equal = {key: known[shape] for key, shape in _definitions(reading, constants) if shape in known}
        return nearest._replace(equal=equal) if equal else None

    def _milestones(self, name: str) -> list[tuple[Counterpart, Reading]]:
        if name not in self._read:
            library, text = _printed(name)
            self._read[name] = []
            export = self.export(name, text) or Export(theorems=[], constants={})
            ids = {library.theorem(m).full_name: m.id for m in collection(name).milestones}
            for theorem in export["theorems"]:
                reading = read_theorem(theorem, export["constants"], theorem["name"])
                constants = {key: export["constants"][key] for key in sorted(reading.consulted)}
                self._read[name].append((Counterpart(ids[theorem["name"]], theorem, constants, {}), reading))
        return self._read[name]
