"""Find the milestone of the catalogue whose definitions a Lean theorem shares, so that its witness serves."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.project.skeleton import lean_file, mathlib_imports
from lemmalab.lean_bridge.reading.aligning import aligned, resemblance
from lemmalab.lean_bridge.reading.exports import Constant, Constants, Export, Theorem
from lemmalab.lean_bridge.reading.outlines import outline_of_notion
from lemmalab.lean_bridge.reading.theorems import Reading, read_theorem
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import Declaration, LibraryDefinition, notions_in
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.witnesses.domains.instances import readers
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.catalogue import witness_of

_TELLING = 3
"""So many definitions that look like a collection's are worth having Lean read that collection."""
_DISTINCTIVE = 6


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

    def unmatched(self, constants: Constants) -> list[str]:
        """A name for a type needs no match, as it is written out."""
        keys = (key for key in _declared(constants) if key not in self.equal)
        return [key for key in keys if not _names_a_type(constants[key])]

    def as_written(self, theorem: Theorem, constants: Constants, id: str) -> Reading:
        """The user's theorem, with the catalogue's definitions in place of their equals."""
        sources = _printed(self.home).library.sources
        return read_theorem(theorem, constants, id, equal={k: sources[v] for k, v in self.equal.items()})

    def read_back(self) -> Milestone:
        itself = self._replace(equal={name: name for name in self.equal.values()})
        return itself.as_written(self.theorem, self.constants, self.id).milestone

    def read(self, theorem: Theorem, constants: Constants, id: str) -> Reading:
        reading = self.as_written(theorem, constants, id)
        with suppress(StatementError):
            return aligned(reading, self.read_back(), self.milestone)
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
def reference_text(name: str) -> str:
    """The definitions of a collection."""
    units = list(_printed(name).library.definitions.values())
    return lean_file(units, imports=mathlib_imports(units), documented=False)


def _ingredients(declaration: Declaration) -> Hashable:
    """The library's notions in it, if it has enough of them to be known by."""
    notions = (notion for term in declaration.contents for notion in notions_in(term))
    names = frozenset(notion.name for notion in notions if not isinstance(notion, Declaration))
    return names if len(names) >= _DISTINCTIVE else None


@cache
def _hallmarks(name: str) -> frozenset[Hashable]:
    declarations = {d for milestone in collection(name).milestones for d in milestone.declarations}
    return frozenset(mark for d in declarations for mark in (d.name, _full_name(d), _ingredients(d)) if mark)


def _likely_home(reading: Reading, constants: Constants) -> str | None:
    """The collection that has most of its definitions, by name or by ingredients. Namespaces settle a tie."""
    own = [constants[key]["name"] for key in _declared(constants)]
    if len(own) < _TELLING:
        return None
    ingredients = {_full_name(d): _ingredients(d) for d in reading.milestone.declarations}

    def shared(name: str) -> tuple[int, int]:
        known = _hallmarks(name)
        alike = [full for full in own if full.rpartition(".")[2] in known or ingredients.get(full) in known]
        return len(alike), len(known.intersection(own))

    home = max(COLLECTION_NAMES, key=shared)
    return home if shared(home)[0] >= _TELLING else None


def _declared(constants: Constants) -> list[str]:
    """The keys of the user's definitions and types, without their fields and constructors."""
    return [key for key, constant in constants.items() if constant["is_own"] and not constant["owner"]]


def _names_a_type(constant: Constant) -> bool:
    return "result" in constant and constant["nodes"][constant["result"]] == ["sort", False]


def _explicit(constant: Constant) -> list[bool]:
    return [is_explicit for _, is_explicit in constant["binders"]]


def _definitions(reading: Reading, constants: Constants) -> Iterator[tuple[str, Hashable]]:
    """The key of each of the user's, with an outline that an equal one shares."""
    keys = {constants[key]["name"]: key for key in reading.consulted if constants[key]["is_own"]}
    for declaration in reading.milestone.declarations:
        if not isinstance(declaration, LibraryDefinition) and (key := keys.get(_full_name(declaration))):
            yield key, (sum(_explicit(constants[key])), outline_of_notion(declaration))


def _full_name(declaration: Declaration) -> str:
    return ".".join(filter(None, [declaration.namespace, declaration.name]))


@dataclass
class Catalogue:
    """The catalogue as the Lean of one project reads it."""

    export: Callable[[str, str], Export | None]
    """Of a collection's name and its Lean text. None if Lean rejects it, as it does without Mathlib."""
    _read: dict[str, list[tuple[Counterpart, Reading]]] = field(default_factory=dict)

    def counterpart(self, reading: Reading, constants: Constants) -> Counterpart | None:
        """With the definitions that elaborate to the same terms as the catalogue's, if any do."""
        home = _likely_home(reading, constants)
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
        return nearest._replace(equal=equal)

    def widened(
        self, found: Counterpart, theorem: Theorem, constants: Constants, by_lean: Mapping[str, list[str]]
    ) -> Counterpart:
        """With those that Lean finds equal too. The nearest milestone may then be another."""
        candidates = [candidate for candidate, _ in self._milestones(found.home)]
        known = {key: constant for other in candidates for key, constant in other.constants.items()}
        equal = dict(found.equal)
        for key in found.unmatched(constants):
            explicit, ending = _explicit(constants[key]), "." + key.rpartition(".")[2]
            names = [n for n in by_lean.get(key, ()) if n in known and _explicit(known[n]) == explicit]
            if names:
                equal[key] = max(sorted(names), key=lambda n: (n.endswith(ending), n in found.constants))
        if equal == found.equal:
            return found
        statement = found._replace(equal=equal).as_written(theorem, constants, "any").milestone.statement
        others = (candidate._replace(equal=equal) for candidate in candidates)
        return max(others, key=lambda other: resemblance(statement, other.read_back().statement))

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
