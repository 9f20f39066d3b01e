"""Talk to `static/Prover.lean`, which runs tactics on goals in the environment of a user's file."""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from lemmalab.lean_bridge.checking.runner import Lean, Source
from lemmalab.lean_bridge.disproof.helpers import helpers_for, is_helper
from lemmalab.lean_bridge.project.headers import is_module
from lemmalab.lean_bridge.reading.session import exporter, exporter_digest
from lemmalab.lean_bridge.reading.theorems import Reading, read_theorem
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file

_MARK = "lemmalab: "
_MODULE = "LemmalabProver"
_STEP_TIMEOUT = 90.0
"""Seconds for any request, after which Lean is ended. Arithmetic on huge numbers heeds no other limit."""
_HEARTBEATS_A_SECOND = 1500
"""A busy machine's pace. A tactic that is slower still is interrupted, after some seconds of grace."""
_GRACE = 5


class Refused(Exception):
    """Lean could not do what was asked, and is ready for the next request."""


class Stopped(Exception):
    """Lean crashed or took too long, and its goals are lost."""


class StoppedByTactic(Stopped):
    """That tactic now fails at once on that goal, so another attempt may get past it."""


class Goal(NamedTuple):
    number: int
    text: str
    context: str
    """A digest of it as a term, with its local variables and hypotheses."""
    tag: str
    is_negated: bool
    head: str
    """Under the negation: a constant's name, or `∀`, `→` or `let`."""
    subject: str
    """The head of the type that it quantifies over or compares. That of functions is `∀`."""
    is_closed: bool
    """Whether it has no local variables or hypotheses."""
    has_hypotheses: bool
    variables: Sequence[tuple[str, str]]
    """The local ones that a tactic can name, each with the head of its type."""
    rules: Sequence[tuple[str, str]]
    """The hypotheses that start with ∀, each with the head of the type that it ranges over."""
    fields: Sequence[str]
    """Under the negation, if it is a structure."""
    is_large: bool
    """Whether it has a `Fin n` that is too long to write out."""
    is_class: bool
    constants: Sequence[str]
    """Those of its hypotheses and of the user's definitions included."""
    definitions: Sequence[str]
    """The user's, as a tactic would name them."""

    @property
    def has_quantifier(self) -> bool:
        return "∀" in self.text or "∃" in self.text


class Outcome(NamedTuple):
    goals: list[Goal] | None
    """None if the tactic failed."""
    heartbeats: int
    error: str = ""


class Prover:
    """One process serves all the files that share their imports. `started` makes one."""

    def __init__(self, lean: Lean, program: Path) -> None:
        self.lean, self.program = lean, program
        self._process: subprocess.Popen[str] | None = None
        self._replies: queue.Queue[str | None] = queue.Queue()
        self._source: Source | None = None
        self._names: dict[str, str | None] = {}
        self._helpers: dict[str, bool] = {}
        """The declarations that were put to the open file, and whether it took them."""
        self._failures: dict[Source, Exception] = {}
        self._fatal: set[tuple[str, str]] = set()
        self.closing = ""
        """The commands that have to follow the open file, before a disproof."""

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def open(self, source: Source) -> None:
        """A file that could not be opened is not tried again for each of its theorems."""
        if source in self._failures:
            raise self._failures[source]
        if source == self._source:
            return
        if self._source is None or header_of(self._source) != header_of(source):
            self._restart()
        self._source, self._names, self._helpers = None, {}, {}
        try:
            answer = self._ask("open", self.lean.timeout, text=source.text, options=source.options)
        except (Refused, Stopped) as error:
            self._failures[source] = error
            raise
        self._source, self.closing = source, answer["closing"]

    def start(self, name: str, *, is_vacuous: bool) -> tuple[str, Goal]:
        """The signature of the theorem that opposes the named one, and its goal."""
        answer = self._ask("start", name=name, is_vacuous=is_vacuous)
        return answer["signature"], Goal(**answer["goals"][0])

    def declare(self, commands: str) -> None:
        """Goals that start afterwards see what they add."""
        self._provide(commands)
        self._ask("declare", text=commands)

    def run(self, goal: Goal, tactic: str, heartbeats: int) -> Outcome:
        seconds = _GRACE + min(heartbeats // _HEARTBEATS_A_SECOND, int(_STEP_TIMEOUT) // 2)
        if (goal.text, tactic) in self._fatal:
            return Outcome(None, 0, "it stops Lean")
        if not self._provide(tactic):
            return Outcome(None, 0, "the file does not import what a lemma of lemmalab's needs")
        request = {"goal": goal.number, "text": tactic, "heartbeats": heartbeats, "seconds": seconds}
        try:
            answer = self._exchange("tactic", min(2 * seconds + _GRACE, self.lean.timeout), **request)
        except Stopped as error:
            self._fatal.add((goal.text, tactic))
            raise StoppedByTactic(*error.args) from None
        goals = [Goal(**fields) for fields in answer["goals"]] if "goals" in answer else None
        return Outcome(goals, answer.get("heartbeats", heartbeats), answer.get("error", ""))

    def opposite(self, goal: Goal) -> Goal:
        return Goal(**self._ask("opposite", goal=goal.number)["goals"][0])

    def read(self, goal: Goal, *, is_opposed: bool = False) -> Reading:
        """A goal with its context, or its opposite, as a statement. That of `∃ x, p x` is `∀ x, ¬ p x`."""
        answer = self._ask("export", goal=goal.number, is_opposed=is_opposed)
        return read_theorem(answer["theorem"], answer["constants"], "goal")

    def known(self, lemmas: Iterable[str]) -> list[str]:
        """Those that the file has, each spelled so that nothing that it opens is in the way.

        A name may start with one of `simp`'s arrows, ← or ↓.
        """
        names = {lemma: lemma.lstrip("←↓") for lemma in lemmas}
        helpers = filter(is_helper, names.values())
        self._names |= {name: name if self._provide(name) else None for name in helpers}
        if new := [name for name in names.values() if name not in self._names]:
            self._names |= zip(new, self._ask("names", names=new)["names"], strict=True)
        found = ((lemma.removesuffix(name), self._names[name]) for lemma, name in names.items())
        return [f"{arrow} {shown}".lstrip() for arrow, shown in found if shown]

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            with suppress(OSError):
                self._process.__exit__(None, None, None)
        self._process = self._source = None

    def _provide(self, text: str) -> bool:
        """Declare the helpers that it cites. False if the file cannot have one of them."""
        for declaration in helpers_for(text):
            if declaration not in self._helpers:
                self._helpers[declaration] = "error" not in self._exchange("declare", text=declaration)
            if not self._helpers[declaration]:
                return False
        return True

    def _restart(self) -> None:
        self.close()
        path = os.pathsep.join([str(self.program.parent), *self.lean.search_path])
        self._process = subprocess.Popen(
            [self.lean.program, "--run", str(self.program)],
            cwd=self.lean.folder,
            env=os.environ | {"LEAN_PATH": path, "LEMMALAB_READING": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._replies = queue.Queue()
        threading.Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()

    def _ask(self, ask: str, timeout: float | None = None, **fields: Any) -> dict[str, Any]:
        answer = self._exchange(ask, timeout, **fields)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer

    def _exchange(self, ask: str, timeout: float | None = None, **fields: Any) -> dict[str, Any]:
        assert self._process is not None and self._process.stdin is not None
        timeout = timeout or min(_STEP_TIMEOUT, self.lean.timeout)
        try:
            print(
                json.dumps({"ask": ask, **fields}, ensure_ascii=False), file=self._process.stdin, flush=True
            )
            reply, cause = self._replies.get(timeout=timeout), "Lean ended early"
        except OSError:
            reply, cause = None, "Lean ended early"
        except queue.Empty:
            reply, cause = None, f"Lean was stopped after {timeout:g} s"
        if reply is None:
            self.close()
            raise Stopped(cause)
        answer: dict[str, Any] = json.loads(reply)
        return answer


@contextmanager
def started(lean: Lean, cache: Path) -> Iterator[Prover]:
    """Its program is compiled once for each Lean, and kept in the cache."""
    text = static_text("Prover.lean")
    kept = cache / f"prover-{digest(text, exporter_digest(), lean.version, lean.program)[:16]}.olean"
    with exporter(lean, cache) as reader, TemporaryDirectory() as name:
        lean, scratch = replace(lean, search_path=(str(reader), *lean.search_path)), Path(name)
        compiled = scratch / f"{_MODULE}.olean"
        if kept.exists():
            write_file(compiled, kept.read_bytes())
        elif problems := lean.compile({_MODULE: Source("Prover.lean", text)}, scratch)[_MODULE].problems:
            raise InputError(f"Lean {lean.version} cannot run the search for disproofs: {problems[0]}")
        else:
            # A cache that cannot be written costs only time.
            with suppress(InputError):
                write_file(kept, compiled.read_bytes())
        write_file(scratch / "Main.lean", f"import {_MODULE}\nunsafe def main := Lemmalab.serve\n")
        with closing(Prover(lean, scratch / "Main.lean")) as prover:
            yield prover


def header_of(source: Source) -> tuple[bool, list[str]]:
    return is_module(source.text), source.imports


def _listen(output: IO[str], replies: "queue.Queue[str | None]") -> None:
    """Lines without the mark are the user's own output. None says that Lean has ended."""
    with suppress(ValueError, OSError):
        for line in output:
            if line.startswith(_MARK + "{"):
                replies.put(line.removeprefix(_MARK))
    replies.put(None)
