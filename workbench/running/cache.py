"""Results kept on disk, by statement, code, seed and effort, and valid while what they read is unchanged."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from lemmalab import inputs, lean_bridge, running, statements, witnesses
from lemmalab.running.cache_root import cache_root
from lemmalab.running.reads import LIBRARIES
from lemmalab.running.tasks import Answer, Task
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file


@cache
def code_digest() -> str:
    """Of all the code that a verdict can depend on, apart from the user's."""
    folders = [Path(package.__path__[0]) for package in (statements, witnesses, lean_bridge, inputs, running)]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    return digest(
        *(file.read_bytes() for file in files), *map(version, LIBRARIES.values()), str(sys.version_info[:2])
    )


def cache_folder() -> Path:
    return cache_root() / "results"


def statement_digest(milestone: Milestone) -> str:
    terms = (milestone.statement, *(term for d in milestone.declarations for term in d.contents))
    return digest(*map(str, terms), *(str(variable.sort) for variable in milestone.variables.values()))


def entry_for(task: Task, milestone: Milestone) -> Path:
    """The statement is part of the key too, as a file may build it from data that it reads."""
    key = digest(code_digest(), ascii(replace(task, timeout=None)), statement_digest(milestone))
    return cache_folder() / f"{key}.json"


def load(entry: Path) -> Answer | None:
    """None for an entry that is absent, does not match its checksum, or read what has since changed."""
    try:
        checksum, _, body = entry.read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != digest(entry.name, body).encode():
        return None
    answer = Answer.model_validate(json.loads(body))
    return answer if answer.reads.are_current else None


def store(entry: Path, answer: Answer) -> None:
    """A cache that cannot be written costs time, not the run."""
    if answer.result.complete and answer.reads.are_current:
        # pydantic cannot write the name of a file that is not UTF-8.
        body = json.dumps(answer.model_dump())
        with suppress(InputError):
            write_file(entry, f"{digest(entry.name, body)}\n{body}")
