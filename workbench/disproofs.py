"""Disprove theorems that were read from Lean: the search guides Lean, and Lean checks the search."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from lemmalab.inputs.lean_targets import MODULE, LeanTheorem
from lemmalab.inputs.targets import Target
from lemmalab.lean_bridge.checking.disproofs import Opposition, judge_disproofs
from lemmalab.lean_bridge.checking.runner import TIMEOUT
from lemmalab.lean_bridge.disproof.attempts import Claim
from lemmalab.lean_bridge.disproof.folder import Entry, Folder, Origin, Request
from lemmalab.lean_bridge.disproof.oracle import Oracle
from lemmalab.lean_bridge.project.headers import is_module
from lemmalab.lean_bridge.project.manifest import Status, read_source
from lemmalab.lean_bridge.reading.workspace import Workspace, project_of
from lemmalab.running.cache import code_digest
from lemmalab.running.cache_root import cache_root
from lemmalab.running.withdrawals import remember, withdrawn
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.files import digest, locked
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.statements.core.terms import PROP, Term
from lemmalab.witnesses.domains.domain import Raw, write
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.propositions import certain
from lemmalab.witnesses.grounding.run import NeedsValue, OutOfWork, Run
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.results import Result
from lemmalab.witnesses.verdicts.settings import Settings

_INNER = Settings(seed=1, effort=0.2, budget=10)
"""For the parts of a statement whose variables have their values, which are far easier than the whole.

Its seed is not the usual one, so that a second search of the whole may find another counterexample.
"""
_WORK = 100_000
"""For the value of one closed term."""


@dataclass(frozen=True)
class Disproof:
    """What became of one refuted or vacuous theorem."""

    id: str
    theorem: LeanTheorem
    file: Path | None
    """None if nothing was written."""
    entry: Entry

    @property
    def status(self) -> Status | None:
        return self.entry.status

    @property
    def is_withdrawn(self) -> bool:
        """Lean showed that the counterexample is none."""
        return self.entry.attempt.outcome == "wrong"

    @property
    def went_through(self) -> bool:
        status = self.status
        return bool(status and status.state in ("stated", "proved") and not status.has_own_sorry)

    @property
    def messages(self) -> list[str]:
        return [] if self.went_through else [*self.entry.attempt.messages, *(self.status or _SILENT).messages]

    @property
    def in_words(self) -> str:
        """What follows the theorem's name."""
        claim, proof = ("is vacuous", "the proof") if self.entry.is_vacuous else ("is false", "the disproof")
        if self.is_withdrawn:
            return "is NOT refuted after all: the verdict is withdrawn"
        if self.file is None:
            return f"{claim}; nothing was written"
        if self.status is None:
            return f"{claim}; {proof} is {self.entry.attempt.outcome}, and --verify has Lean check it"
        if self.went_through:
            return f"{claim}; {proof} went through" + ", given its imports" * (self.status.state != "proved")
        endings = {"unchecked": "was not checked", "rejected": "is rejected"}
        return f"{claim}; {proof} {endings.get(self.status.state, 'fell short')}"

    @property
    def retraction(self) -> str:
        return (
            f"LEMMALAB WAS WRONG about {self.id}: Lean shows that its counterexample is none, so the verdict "
            f"is withdrawn. This is a fault in lemmalab: please report it. {' '.join(self.messages)}"
        )


_SILENT = Status(state="unchecked")


@dataclass(frozen=True)
class Disproofs:
    found: Sequence[Disproof] = ()
    notices: Sequence[str] = field(default_factory=list)

    def applied_to(self, results: Sequence[Result]) -> list[Result]:
        by_id = {disproof.id: disproof for disproof in self.found}
        return [_with(result, by_id[result.id]) if result.id in by_id else result for result in results]


def disprove(
    targets: Sequence[Target],
    results: Sequence[Result],
    out: Path,
    *,
    verify: Literal["never", "if new", "always"] = "if new",
    timeout: float = TIMEOUT,
    jobs: int = 1,
    progress: Progress = unwatched,
) -> Disproofs:
    """Write the disproofs under `out`. Other targets, and variants, are passed over."""
    by_id = {result.id: result for result in results}
    theorems = {
        id: t.lean for t in targets if t.lean and not t.lean.variant and (id := t.milestone.id) in by_id
    }
    if not theorems:
        return Disproofs()
    origins = _origins(list(theorems.values()))
    requests = {id: _request(theorem, origins[theorem.file], by_id[id]) for id, theorem in theorems.items()}
    with locked(out):
        folder = Folder(out, timeout)
        folder.update(list(requests.values()), ORACLE, cache_root() / "lean", progress)
        attempted = {id: request for id, request in requests.items() if request.claim}
        _judge(folder, list(attempted.values()), verify, jobs, progress)
    found = []
    for id, request in attempted.items():
        page = folder.page(request.origin)
        entry = page.entries[request.name]
        found.append(
            Disproof(id, theorems[id], folder.path / page.file if entry.attempt.text else None, entry)
        )
    retractions = {disproof.id: disproof.retraction for disproof in found if disproof.is_withdrawn}
    for target in targets:
        if (id := target.milestone.id) in retractions:
            remember(target, by_id[id], retractions[id])
    return Disproofs(found, [*folder.notices, *retractions.values()])


def _counterexample(milestone: Milestone) -> Mapping[str, Any] | None:
    try:
        result = check(Subject(milestone), _INNER)
    except (InputError, StatementError):
        return None
    return result.counterexample.instance if result.verdict == "refuted" and result.counterexample else None


def _elements(sort: Term) -> list[Raw] | None:
    if sort.free:
        return None
    with suppress(NeedsValue, NoMethod, OutOfWork), Run().active():
        carrier = evaluated(sort, {})
        if (elements := carrier.elements()) is not None:
            return [write(carrier, element) for element in elements]
    return None


def _value(term: Term) -> Raw | None:
    with suppress(NeedsValue, NoMethod, OutOfWork, Undecided), Run(_WORK).active():
        value = evaluated(term)
        return certain(value) if term.sort == PROP else write(evaluated(term.sort), value)
    return None


ORACLE = Oracle(_counterexample, _elements, _value)


def _origins(theorems: Sequence[LeanTheorem]) -> dict[str, Origin]:
    workspaces: dict[Path | None, Workspace] = {}
    origins: dict[str, Origin] = {}
    for theorem in theorems:
        file = None if theorem.file.startswith(MODULE) else Path(theorem.file)
        root = project_of(file or Path())
        workspace = workspaces.setdefault(root, Workspace(root))
        origin = origins.setdefault(theorem.file, Origin(theorem.file.removeprefix(MODULE), workspace, file))
        if _is_private(theorem, origin.text):
            origins[theorem.file] = replace(origin, has_private=True)
    return origins


def _is_private(theorem: LeanTheorem, text: str) -> bool:
    """In a `module`, whatever is not said to be public."""
    (first, _), (last, _) = theorem.exported["start"], theorem.exported["position"]
    lines = text.split("\n")
    words = set(re.findall(r"\w+", "\n".join(lines[first - 1 : last])))
    is_public = "public" in words or re.search(r"\bpublic (\w+ )?section\b", "\n".join(lines[:first]))
    return "private" in words or (is_module(text) and not is_public)


def _request(theorem: LeanTheorem, origin: Origin, result: Result) -> Request:
    name, claim = theorem.exported["name"], None
    if result.verdict == "refuted" and result.counterexample:
        claim = Claim(name, theorem.reading, result.counterexample.instance)
    elif result.verdict == "vacuous":
        claim = Claim(name, theorem.reading, None)
    return Request(origin, name, claim, digest(theorem.source.export, code_digest()))


def _judge(folder: Folder, requests: Sequence[Request], verify: str, jobs: int, progress: Progress) -> None:
    """A status is kept for as long as its file stays the same."""
    pending = list(_unjudged(folder, requests, is_afresh=verify == "always"))
    pending.sort(key=lambda item: str(item[0].workspace.root))
    for workspace, group in groupby(pending if verify != "never" else [], lambda item: item[0].workspace):
        items = [(entry, text, origin, name) for origin, name, entry, text in group]
        oppositions = [
            Opposition(
                replace(origin.source, label=str(folder.path / folder.page(origin).file), text=text),
                folder.page(origin).opening,
                entry.attempt.name,
                name,
                entry.is_vacuous,
            )
            for entry, text, origin, name in items
        ]
        statuses = judge_disproofs(
            oppositions, replace(workspace.lean, jobs=jobs, timeout=folder.timeout), progress
        )
        for (entry, text, _, _), status in zip(items, statuses, strict=True):
            entry.status, entry.judged = status, "" if status.state == "unchecked" else digest(text)
    folder.save()


def _unjudged(
    folder: Folder, requests: Sequence[Request], *, is_afresh: bool
) -> Iterator[tuple[Origin, str, Entry, str]]:
    for request in requests:
        page = folder.page(request.origin)
        entry, text = page.entries[request.name], read_source(folder.path / page.file) or ""
        if entry.attempt.text and (is_afresh or entry.judged != digest(text)):
            entry.status, entry.judged = None, ""
            yield request.origin, request.name, entry, text


def _with(result: Result, disproof: Disproof) -> Result:
    state = disproof.status and disproof.status.state
    word = {"rejected": "rejected", "stated": "incomplete"}.get(state or "", "")
    word = "checked" if disproof.went_through else "rejected" if disproof.is_withdrawn else word
    result = result.model_copy(
        update={"lean": result.lean and result.lean.model_copy(update={"disproof": word})}
    )
    return withdrawn(result, disproof.retraction) if disproof.is_withdrawn else result
