"""Each result joined to its statement and its neighbours, with what a formalizer should make of it."""

from __future__ import annotations

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import get_args

from lemmalab.reports.numbers import log10, parsed
from lemmalab.reports.record import CollectionRecord, DefinitionRecord, Statement
from lemmalab.witnesses.verdicts.results import Ablation, ClauseResult, Result, Verdict, shown_grade

VERDICTS: tuple[str, ...] = (*get_args(Verdict), "unchecked")
GRADES = ("symbolic", "certified", "tested", "numerical", "statistical", "none")
_TIGHT, _LOOSE = math.log10(0.9), -1


@dataclass(eq=False)
class Entry:
    statement: Statement
    result: Result
    slug: str
    group: Group
    definitions: list[DefinitionRecord]
    is_checked: bool = True
    """False if only its constants were, so that `result` is empty."""
    constants: Entry | None = None
    """What `--constants` found. It has no page of its own."""
    parent: Entry | None = None
    variants: dict[str, Entry] = field(default_factory=dict)
    """By the last part of their ids."""
    uses: list[Entry] = field(default_factory=list)
    unchecked_uses: list[str] = field(default_factory=list)
    """The ids that it depends on and that have no entry."""
    used_by: list[Entry] = field(default_factory=list)
    refuted_below: list[Entry] = field(default_factory=list)
    """The refuted lemmas that its proof passes through, as it is written."""

    @property
    def id(self) -> str:
        return self.result.id

    @property
    def title(self) -> str:
        return self.statement.title or (self.result.lean.name if self.result.lean else self.id)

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
    def place(self) -> str:
        """The file and line of a theorem that was read from Lean."""
        return f"{self.result.lean.file}:{self.result.lean.line}" if self.result.lean else ""

    @property
    def verdict(self) -> str:
        return self.result.verdict if self.is_checked else "unchecked"

    @property
    def instances(self) -> int:
        """Stored results may have left out of the total some that a clause counts."""
        return max([self.result.instances, *(clause.instances for clause in self.result.clauses)])

    @property
    def looks_false(self) -> bool:
        return self.result.looks_false

    @property
    def is_proved(self) -> bool:
        return self.statement.lean_status == "proved"

    @property
    def needs_attention(self) -> bool:
        is_as_declared = self.verdict == "supported" if self.statement.expected else self.looks_false
        return self.is_checked and not is_as_declared

    @property
    def is_finding(self) -> bool:
        """It looks false and someone asserted it, unlike a variant made to be false."""
        return self.looks_false and self.suffix in ("", "published")

    @property
    def is_published(self) -> bool:
        return bool(self.statement.source) and not self.statement.reconstructed and not self.result.lean

    @property
    def repair(self) -> Entry | None:
        """The milestone that is declared as its repair. Those that the search suggests are in its result."""
        candidates = [self.variants.get("corrected")]
        if self.parent and self.suffix in ("printed", "published"):
            candidates += [self.parent, self.parent.variants.get("corrected")]
        sound = (entry for entry in candidates if entry and entry.verdict == "supported")
        return next(sound, None) if self.looks_false else None

    @property
    def explanation(self) -> str:
        """What its author says of the fault: a variant's summary tells how it differs."""
        variant = self if self.suffix else self.repair
        is_own = variant and variant.parent and variant.statement.summary != variant.parent.statement.summary
        return variant.statement.summary if variant and is_own else ""

    @property
    def obstacle(self) -> str:
        """Why it has a verdict that decides nothing."""
        notes = [clause.note for clause in self.result.clauses if clause.verdict == self.verdict]
        return next(filter(None, (*notes, *self.result.notes)), "")

    @property
    def grade(self) -> str:
        """That of its counterexample, or else the weakest among the witnessed clauses."""
        grades = [c.grade for c in self.result.clauses if c.grade != "none"]
        decisive = [c.grade for c in self.result.clauses if c.verdict == "refuted"]
        weakest = max(grades, key=GRADES.index) if grades else "none"
        return shown_grade(self.verdict, decisive[0] if decisive else weakest)

    @cached_property
    def tightest(self) -> ClauseResult | None:
        """The clause whose ratio stands for the whole: one that has the whole's verdict."""
        if self.verdict not in ("supported", "refuted"):
            return None
        rated = [c for c in self.result.clauses if c.verdict == self.verdict and c.telling_ratio]
        rated = [c for c in rated if self.verdict == "supported" or parsed(c.telling_ratio) >= 1]
        return max(rated, key=lambda clause: parsed(clause.telling_ratio), default=None)

    @property
    def log_ratio(self) -> float | None:
        if self.tightest is None:
            return None
        return max(-1e9, min(1e9, log10(parsed(self.tightest.telling_ratio))))

    @property
    def tightness(self) -> str:
        if self.verdict == "refuted":
            return "violated"
        if self.log_ratio is None:
            return "unrated"
        return "tight" if self.log_ratio >= _TIGHT else "moderate" if self.log_ratio >= _LOOSE else "loose"

    @cached_property
    def route(self) -> list[Entry]:
        """The lemmas that a sound proof uses: each false one gives way to its repair."""
        sound = (lemma if lemma.is_proved else lemma.repair or lemma for lemma in self.uses)
        return [lemma for lemma in dict.fromkeys(sound) if lemma is not self]

    @property
    def waiting(self) -> list[Entry]:
        return [lemma for lemma in self.route if not lemma.is_proved]

    @property
    def repairs_below(self) -> list[Entry]:
        """The repairs on its sound route, each after those that it uses."""
        repairs = {lemma.repair for lemma in self.refuted_below}
        found = [lemma for lemma in self.reachable("route") if lemma in repairs] if repairs else []
        return sorted(found, key=lambda lemma: sum(1 for _ in lemma.reachable("route")))

    @property
    def unrepaired_below(self) -> list[Entry]:
        return [lemma for lemma in self.refuted_below if not (lemma.repair or lemma.is_proved)]

    @property
    def is_ready(self) -> bool:
        """Worth proving now: it is supported, and Lean has proved all that it uses."""
        is_open = self.statement.lean_status in ("unchecked", "stated")
        is_sound = self.verdict == "supported" and self.statement.expected and not self.statement.out_of_date
        return is_sound and is_open and not (self.waiting or self.unchecked_uses)

    @cached_property
    def ablations(self) -> list[tuple[Ablation, Entry | None]]:
        """What became of it without each hypothesis: by `--ablate`, or by a variant, which comes along."""
        found: dict[str, tuple[Ablation, Entry | None]] = {
            a.hypothesis: (a, None) for a in self.result.ablations
        }
        for suffix, variant in self.variants.items():
            if variant.is_checked and (name := suffix.removeprefix("without_")) != suffix:
                found[name] = variant.result.as_ablation(name), variant
        return list(found.values())

    @property
    def search_words(self) -> str:
        """What the table's search reads beside the row, with the names of its Greek letters."""
        statement, lean = self.statement, self.result.lean
        texts = [statement.title, statement.summary, statement.source, *statement.added, self.group.title]
        texts += [statement.lean_name, *statement.hypotheses, *([self.id, *lean.unknown] if lean else [])]
        text = " ".join(filter(None, texts))
        greek = sorted({unicodedata.name(letter).split()[-1] for letter in text if "α" <= letter <= "ω"})
        return " ".join([text, *greek]).replace("LAMDA", "lambda")

    def reachable(self, link: str) -> Iterator[Entry]:
        """The entries along `uses`, `route` or `used_by`, nearest first."""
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
    """Each variant follows its milestone."""

    @property
    def title(self) -> str:
        return self.record.title or self.record.name

    @property
    def path(self) -> str:
        return f"collections/{self.slug}.html"

    @property
    def is_lean_file(self) -> bool:
        return all(entry.result.lean for entry in self.entries)

    @cached_property
    def main(self) -> list[Entry]:
        """Its milestones without their variants, unless only a variant was checked."""
        return [entry for entry in self.entries if entry.parent is None]

    @cached_property
    def goal(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == self.record.goal), None)

    @property
    def ready(self) -> list[Entry]:
        """The repairs come first, as they are the news."""
        repairs = [entry.repair for entry in self.main if entry.repair]
        return [entry for entry in (*repairs, *self.main) if entry.is_ready]

    @property
    def later_repairs(self) -> list[Entry]:
        repairs = [entry.repair for entry in self.main if entry.repair]
        return [repair for repair in repairs if not (repair.is_ready or repair.is_proved)]

    @property
    def paper(self) -> str:
        """The longest opening, up to a comma, that most of its milestones' sources share."""
        sources = [entry.statement.source for entry in self.main if entry.statement.source]
        openings = Counter(
            opening for source in sources for opening in accumulate(source.split(", "), "{}, {}".format)
        )
        return max((text for text in openings if 2 * openings[text] > len(sources)), key=len, default="")
