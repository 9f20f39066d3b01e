"""Each result joined to its statement and its neighbours, with what a formalizer should make of it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import get_args

from lemmalab.reports.numbers import log10, parsed
from lemmalab.reports.record import CollectionRecord, DefinitionRecord, Run, Statement
from lemmalab.witnesses.verdicts.results import Ablation, ClauseResult, GradeName, Result, Verdict

GRADES: tuple[GradeName, ...] = get_args(GradeName)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_TIGHT, _LOOSE = math.log10(0.9), -1
_LONGEST_SLUG = 80


@dataclass(eq=False)
class Entry:
    statement: Statement
    result: Result
    slug: str
    group: Group
    definitions: list[DefinitionRecord]
    parent: Entry | None = None
    variants: dict[str, Entry] = field(default_factory=dict)
    """By the last part of their ids."""
    uses: list[Entry] = field(default_factory=list)
    used_by: list[Entry] = field(default_factory=list)
    refuted_below: list[Entry] = field(default_factory=list)
    """The refuted lemmas that its proof route passes through."""

    @property
    def id(self) -> str:
        return self.result.id

    @property
    def title(self) -> str:
        return self.statement.title or self.id

    @property
    def short_id(self) -> str:
        return self.id.removeprefix(f"{self.group.record.name}.")

    @property
    def suffix(self) -> str:
        return self.id.removeprefix(f"{self.statement.parent}.") if self.statement.parent else ""

    @property
    def path(self) -> str:
        return f"milestones/{self.slug}.html"

    @property
    def looks_false(self) -> bool:
        return self.result.looks_false

    @property
    def needs_attention(self) -> bool:
        return not (self.result.verdict == "supported" if self.statement.expected else self.looks_false)

    @property
    def is_finding(self) -> bool:
        """It looks false and someone asserted it, unlike a variant made to be false."""
        return self.looks_false and self.suffix in ("", "published")

    @property
    def repair(self) -> Entry | None:
        candidates = [self.variants.get("corrected")]
        if self.parent and self.suffix in ("printed", "published"):
            candidates += [self.parent, self.parent.variants.get("corrected")]
        sound = (entry for entry in candidates if entry and entry.result.verdict == "supported")
        return next(sound, None) if self.looks_false else None

    @property
    def grade(self) -> GradeName:
        """That of its counterexample, or else the weakest among the witnessed clauses."""
        grades = [c.grade for c in self.result.clauses if c.grade != "none"]
        decisive = [c.grade for c in self.result.clauses if c.verdict == "refuted"]
        return decisive[0] if decisive else max(grades, key=GRADES.index, default="none")

    @cached_property
    def tightest(self) -> ClauseResult | None:
        """Under an open ∃ constant a ratio means nothing, so such clauses do not count."""
        rated = [c for c in self.result.clauses if c.constant is None and parsed(c.worst_ratio) >= 0]
        refuted = [clause for clause in rated if clause.verdict == "refuted"]
        return max(refuted or rated, key=lambda clause: parsed(clause.worst_ratio), default=None)

    @property
    def log_ratio(self) -> float | None:
        return (
            None if self.tightest is None else max(-1e9, min(1e9, log10(parsed(self.tightest.worst_ratio))))
        )

    @property
    def tightness(self) -> str:
        if self.result.verdict == "refuted":
            return "violated"
        if self.log_ratio is None:
            return "unrated"
        return "tight" if self.log_ratio >= _TIGHT else "moderate" if self.log_ratio >= _LOOSE else "loose"

    @property
    def is_ready(self) -> bool:
        """Worth proving now: it is supported, and Lean has proved all that it uses."""
        waiting = any(used.statement.lean_status != "proved" for used in self.uses)
        is_open = self.statement.lean_status in ("unchecked", "stated")
        return self.result.verdict == "supported" and is_open and not waiting

    @cached_property
    def ablations(self) -> list[tuple[Ablation, Entry | None]]:
        """What became of it without each hypothesis: by `--ablate`, or by a variant, which comes along."""
        found: dict[str, tuple[Ablation, Entry | None]] = {
            a.hypothesis: (a, None) for a in self.result.ablations
        }
        for suffix, variant in self.variants.items():
            if (name := suffix.removeprefix("without_")) != suffix:
                found[name] = variant.result.as_ablation(name), variant
        return list(found.values())

    def reachable(self, link: str) -> Iterator[Entry]:
        """The entries along `uses` or `used_by`, nearest first."""
        seen, queue = {self}, [self]
        for entry in queue:
            for neighbour in getattr(entry, link):
                if neighbour not in seen:
                    seen.add(neighbour)
                    queue.append(neighbour)
                    yield neighbour


@dataclass(eq=False)
class Group:
    """A collection, or the milestones of one file."""

    record: CollectionRecord
    slug: str
    entries: list[Entry] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.record.title or self.record.name

    @property
    def path(self) -> str:
        return f"collections/{self.slug}.html"

    @property
    def main(self) -> list[Entry]:
        """Its milestones without their variants, unless only a variant was checked."""
        return [entry for entry in self.entries if entry.parent is None]

    @property
    def goal(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == self.record.goal), None)


class _Slugs:
    """File names that are safe and distinct on any file system, whatever the ids."""

    def __init__(self) -> None:
        self._taken = {
            "con",
            "prn",
            "aux",
            "nul",
            *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
        }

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
    for index, result in enumerate(run.results):
        stored = [s for s in run.statements[index : index + 1] if s.id == result.id]
        statement = stored[0] if stored else Statement(id=result.id, target=result.id)
        name = (
            statement.collection or statement.target.removesuffix(result.id).removesuffix(":") or "Milestones"
        )
        if name not in groups:
            groups[name] = Group(records.get(name, CollectionRecord(name=name)), group_slugs.of(name))
        definitions = run.definitions_of(statement)
        groups[name].entries.append(Entry(statement, result, slugs.of(result.id), groups[name], definitions))
    _connect([entry for group in groups.values() for entry in group.entries])
    return list(groups.values())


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
        for lemma in entry.uses:
            lemma.used_by.append(entry)
    for entry in entries:
        for dependent in entry.reachable("used_by") if entry.result.verdict == "refuted" else ():
            dependent.refuted_below.append(entry)
