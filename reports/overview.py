"""What the front page leads with: what is false, and what could not be decided."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lemmalab.reports.entries import Entry


class UnknownConstant(NamedTuple):
    """A Lean constant that has no meaning here, with the undecided theorems that use it."""

    name: str
    entries: list[Entry]
    alone: int
    """How many of them have no other unknown constant."""


class Overview:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.refuted = [e for e in entries if e.is_finding and e.verdict == "refuted"]
        self.suspect = [e for e in entries if e.is_finding and e.verdict == "suspect"]
        self.published = [entry for entry in self.refuted if entry.is_published]
        self.misprints = [e for e in entries if e.looks_false and e.suffix == "printed"]
        self.failed_constants = [e for e in entries if e.constants and e.constants.verdict != "supported"]
        self.out_of_date = [entry for entry in entries if entry.statement.out_of_date]
        self.rejected = [entry for entry in entries if entry.statement.lean_status == "rejected"]
        self.surprises = [e for e in entries if e.needs_attention and not (e.is_finding or e.result.lean)]
        self.from_lean = [entry for entry in entries if entry.result.lean]
        self.vacuous = [entry for entry in self.from_lean if entry.verdict == "vacuous"]
        self.undecided = [entry for entry in self.from_lean if entry.verdict == "inconclusive"]
        self.unknown = _ranked(self.undecided)
        self.otherwise_undecided = [entry for entry in self.undecided if not _unknown_in(entry)]


def _unknown_in(entry: Entry) -> set[str]:
    return set(entry.result.lean.unknown if entry.result.lean else ())


def _ranked(undecided: Sequence[Entry]) -> list[UnknownConstant]:
    users = defaultdict(list)
    for entry in undecided:
        for name in _unknown_in(entry):
            users[name].append(entry)
    constants = [
        UnknownConstant(name, entries, sum(len(_unknown_in(entry)) == 1 for entry in entries))
        for name, entries in users.items()
    ]
    return sorted(constants, key=lambda constant: (-len(constant.entries), -constant.alone, constant.name))
