"""The folder of disproofs: one file for each of the user's files or modules, and a record of them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from lemmalab.lean_bridge.checking.runner import Source
from lemmalab.lean_bridge.disproof.attempts import Attempt, Claim, attempt
from lemmalab.lean_bridge.disproof.helpers import helpers_for
from lemmalab.lean_bridge.disproof.oracle import Oracle
from lemmalab.lean_bridge.disproof.prover import Refused, Stopped, StoppedByTactic, header_of, started
from lemmalab.lean_bridge.disproof.searching import Search
from lemmalab.lean_bridge.printing.names import file_stem, prose, qualified
from lemmalab.lean_bridge.project.layouts import portable
from lemmalab.lean_bridge.project.manifest import FILE_NAME, Status, load_model, read_source
from lemmalab.lean_bridge.project.merging import Revisions
from lemmalab.lean_bridge.reading.workspace import Workspace
from lemmalab.statements.core.files import digest, write_file
from lemmalab.statements.core.progress import Progress

FOLDER = "Disproofs"
_TACTICS = "Mathlib.Tactic"
_RESTARTS = 2


@dataclass(frozen=True)
class Origin:
    """The file that states some theorems, or with no file the compiled module `name`."""

    name: str
    workspace: Workspace
    file: Path | None = None
    has_private: bool = False
    """Whether one of the theorems cannot be reached by an import."""

    @cached_property
    def text(self) -> str:
        text = (self.file and read_source(self.file)) or ""
        return re.split(r"(?m)^#exit\b", text.removeprefix("\N{BYTE ORDER MARK}"))[0]

    @cached_property
    def source(self) -> Source:
        """What the disproofs follow: an import if the theorems are compiled, and else a copy of the file.

        A copy gets no further import, since that could change what its statements mean.
        """
        workspace, file = self.workspace, self.file
        if file and (self.has_private or not workspace.is_current(file)):
            options = workspace.options_for([file]).items()
            return Source(self.name, self.text, options=tuple((k, _setting(v)) for k, v in options))
        module = ".".join(workspace.module_of(file)) if file else self.name
        modules = [*([_TACTICS] if workspace.lean.has(_TACTICS) else []), qualified(module)]
        return Source(self.name, "".join(f"import {name}\n" for name in modules), options=())


class Request(NamedTuple):
    origin: Origin
    name: str
    claim: Claim | None
    """None withdraws an earlier disproof of the theorem."""
    statement: str
    """It changes when the statement or a definition under it does."""


class Entry(BaseModel):
    key: str
    """A digest of all that the attempt rests on."""
    is_vacuous: bool
    attempt: Attempt
    status: Status | None = None
    """What Lean made of the file whose digest is `judged`."""
    judged: str = ""


class Page(BaseModel):
    """One file of disproofs."""

    file: str
    basis: str = ""
    """A digest of the user's source."""
    opening: str = ""
    closing: str = ""
    entries: dict[str, Entry] = {}


class Record(BaseModel):
    format: Literal[1] = 1
    pages: dict[str, Page] = {}
    generated: dict[str, str] = {}
    """Each file as lemmalab last wrote it, which is how the user's edits are told apart."""


class Folder:
    def __init__(self, out: Path, timeout: float) -> None:
        self.path, self.timeout = out / FOLDER, timeout
        self.record = load_model(self.path / FILE_NAME, Record) or Record()
        self.notices: list[str] = []
        self._claims = Counter[Origin]()

    def page(self, origin: Origin) -> Page:
        key = os.path.relpath(origin.file.resolve(), self.path.resolve()) if origin.file else origin.name
        if key not in self.record.pages:
            stem = portable(file_stem(origin.file.stem if origin.file else origin.name.replace(".", "_")))
            taken = {page.file.lower() for page in self.record.pages.values()}
            files = (f"{stem}{f'_{number}' * (number > 1)}.lean" for number in count(1))
            self.record.pages[key] = Page(file=next(file for file in files if file.lower() not in taken))
        return self.record.pages[key]

    def update(self, requests: Sequence[Request], oracle: Oracle, cache: Path, progress: Progress) -> None:
        """Lean is started only for the theorems whose statement, source or counterexample is new."""
        pending: dict[Workspace, list[Request]] = defaultdict(list)
        self._claims = Counter(request.origin for request in requests if request.claim)
        for request in requests:
            page = self.page(request.origin)
            if page.basis != (basis := digest(request.origin.text)):
                page.basis, page.entries = basis, {}
            earlier = page.entries.pop(request.name, None)
            if request.claim and earlier and earlier.key == _key(request):
                page.entries[request.name] = earlier
            elif request.claim:
                pending[request.origin.workspace].append(request)
        attempted = (done for group in pending.values() for done in self._attempt_all(group, oracle, cache))
        for done, _ in enumerate(attempted, 1):
            progress(done, sum(map(len, pending.values())))
        revisions = Revisions(self.path, self.record.generated, self.notices)
        for origin in dict.fromkeys(request.origin for request in requests):
            _write(self.page(origin), origin, revisions)
        self.save()

    def save(self) -> None:
        pages = {key: page for key, page in self.record.pages.items() if page.entries}
        if pages or self.path.exists():
            text = self.record.model_copy(update={"pages": pages}).model_dump_json(indent=1)
            write_file(self.path / FILE_NAME, text + "\n")

    def _attempt_all(self, requests: Sequence[Request], oracle: Oracle, cache: Path) -> Iterator[Request]:
        lean = replace(requests[0].origin.workspace.lean, timeout=self.timeout)
        with started(lean, cache) as prover:
            for request in sorted(requests, key=lambda request: header_of(request.origin.source)):
                self._attempt(request, Search(prover, oracle))
                yield request

    def _attempt(self, request: Request, search: Search, restarts: int = _RESTARTS) -> None:
        assert request.claim is not None
        page, source, key = self.page(request.origin), request.origin.source, _key(request)
        try:
            search.prover.open(source)
            page.opening, page.closing = source.text, search.prover.closing
            found = attempt(request.claim, search, has_neighbours=self._claims[request.origin] > 1)
        except (Refused, Stopped) as error:
            if restarts and isinstance(error, StoppedByTactic):
                self._attempt(request, Search(search.prover, search.oracle), restarts - 1)
                return
            # With no key it is tried again next time, when the machine may be less busy.
            found, key = Attempt("none", messages=[str(error)]), ""
        page.entries[request.name] = Entry(key=key, is_vacuous=request.claim.instance is None, attempt=found)


def _key(request: Request) -> str:
    instance = request.claim and request.claim.instance
    return digest(request.statement, repr(instance), request.origin.workspace.fingerprint)


def _setting(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _write(page: Page, origin: Origin, revisions: Revisions) -> None:
    declarations = [entry.attempt.text for entry in page.entries.values() if entry.attempt.text]
    if not declarations:
        revisions.remove(page.file)
        return
    about = prose(f"Written by lemmalab, about {origin.file.name if origin.file else origin.name}.")
    heading, helpers = f"/-! # Disproofs\n\n{about} -/", helpers_for("\n".join(declarations))
    parts = [page.opening.rstrip("\n"), page.closing, heading, *helpers, *declarations]
    revisions.update(page.file, "\n\n".join(filter(None, parts)) + "\n")
