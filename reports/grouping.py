"""A stored run as groups of entries that know their neighbours."""

import re
from collections.abc import Iterator
from itertools import count

from lemmalab.reports.entries import Entry, Group
from lemmalab.reports.record import CollectionRecord, Run, Statement
from lemmalab.witnesses.verdicts.results import Result

_LONGEST_SLUG = 80
_CONSTANTS = ".constants"


class _Slugs:
    """File names that are safe and distinct on any file system, whatever the ids."""

    def __init__(self) -> None:
        ports = (f"{port}{n}" for port in ("com", "lpt") for n in range(10))
        self._taken = {"con", "prn", "aux", "nul", *ports}

    def of(self, name: str) -> str:
        stem = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:_LONGEST_SLUG].strip("-") or "unnamed"
        numbered = (f"{stem}-{n}" for n in count(len(self._taken)))
        slug = next(s for s in numbered if s not in self._taken) if stem in self._taken else stem
        self._taken.add(slug)
        return slug


def groups_of(run: Run) -> list[Group]:
    records = {record.name: record for record in run.collections}
    groups: dict[str, Group] = {}
    group_slugs, slugs = _Slugs(), _Slugs()
    constants: list[Entry] = []
    for statement, result in _pairs(run):
        file = statement.target.removesuffix(result.id).removesuffix(":")
        name = result.lean.file if result.lean else statement.collection or file or "Milestones"
        if name not in groups:
            groups[name] = Group(records.get(name, CollectionRecord(name=name)), group_slugs.of(name))
        entry = Entry(statement, result, slugs.of(result.id), groups[name], run.definitions_of(statement))
        is_of_constants = result.id == f"{statement.parent}{_CONSTANTS}"
        (constants if is_of_constants else entry.group.entries).append(entry)
    for entry in constants:
        _attach(entry, run, slugs)
    _connect([entry for group in groups.values() for entry in group.entries])
    for group in groups.values():
        tops = [entry for entry in group.entries if entry.parent is None or entry.parent.group is not group]
        group.entries = list(dict.fromkeys([*(e for top in tops for e in _family(top)), *group.entries]))
    return list(groups.values())


def _pairs(run: Run) -> Iterator[tuple[Statement, Result]]:
    for index, result in enumerate(run.results):
        stored = [s for s in run.statements[index : index + 1] if s.id == result.id]
        yield stored[0] if stored else Statement(id=result.id, target=result.id), result


def _attach(constants: Entry, run: Run, slugs: _Slugs) -> None:
    """Checks of constants go on their milestone's page, which is made if the run did not check it."""
    id, group = constants.id.removesuffix(_CONSTANTS), constants.group
    owner = next((entry for entry in group.entries if entry.id == id), None)
    if owner is None:
        stored = next((s for s in run.statements[len(run.results) :] if s.id == id), Statement(id=id))
        statement = stored.model_copy(update={"target": constants.statement.target.removesuffix(_CONSTANTS)})
        result = _result_from(constants, statement)
        owner = Entry(statement, result, slugs.of(id), group, run.definitions_of(stored), result.looks_false)
        group.entries.append(owner)
    owner.constants = constants
    owner.definitions += [d for d in constants.definitions if d not in owner.definitions]


def _result_from(constants: Entry, statement: Statement) -> Result:
    """Among the checks are the statement's own arithmetic clauses. Only those can refute it."""
    own = {clause.label for clause in statement.clauses if clause in constants.statement.clauses}
    broken = [c for c in constants.result.clauses if c.label in own and c.verdict == "refuted"]
    if not broken:
        return Result(id=statement.id, verdict="inconclusive")
    return Result(id=statement.id, verdict="refuted", clauses=broken, counterexample=broken[0].counterexample)


def _family(entry: Entry) -> Iterator[Entry]:
    yield entry
    for variant in entry.variants.values():
        if variant.group is entry.group:
            yield from _family(variant)


def _connect(entries: list[Entry]) -> None:
    """An id means the milestone of the same group, if two files both have one."""
    anywhere = {entry.id: entry for entry in entries}
    at_home = {(entry.group, entry.id): entry for entry in entries}
    for entry in entries:
        names = (entry.statement.parent or "", *dict.fromkeys(entry.statement.depends_on))
        parent, *used = (at_home.get((entry.group, name), anywhere.get(name)) for name in names)
        if parent is not None and entry.id.startswith(f"{parent.id}."):
            entry.parent, parent.variants[entry.suffix] = parent, entry
        entry.uses = [lemma for lemma in used if lemma is not None and lemma is not entry]
        entry.unchecked_uses = [name for name in names[1:] if name not in anywhere]
        for lemma in entry.uses:
            lemma.used_by.append(entry)
    for entry in entries:
        for dependent in entry.reachable("used_by") if entry.verdict == "refuted" else ():
            dependent.refuted_below.append(entry)
