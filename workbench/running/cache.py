"""Results kept on disk, by statement, code, seed and effort."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

from lemmalab import statements, witnesses
from lemmalab.running.tasks import Task
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file
from lemmalab.witnesses.verdicts.results import Result

_LIBRARIES = ("numpy", "scipy", "sympy", "mpmath", "python-flint", "numba", "hypothesis")


@cache
def code_digest() -> str:
    """Of all the code that a verdict can depend on, apart from the user's."""
    folders = [Path(package.__path__[0]) for package in (statements, witnesses)]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    return digest(
        *(file.read_bytes() for file in files), *map(version, _LIBRARIES), str(sys.version_info[:2])
    )


def cache_folder() -> Path:
    return Path(os.environ.get("LEMMALAB_CACHE") or platformdirs.user_cache_dir("lemmalab")) / "results"


def entry_for(task: Task, milestone: Milestone) -> Path:
    """The statement is part of the key too, as a file may build it from data that it reads."""
    statement = [
        str(term) for term in (milestone.statement, *(t for d in milestone.declarations for t in d.contents))
    ]
    return cache_folder() / f"{digest(code_digest(), repr(replace(task, timeout=None)), *statement)}.json"


def load(entry: Path) -> Result | None:
    """None for an entry that is absent or does not match its checksum."""
    try:
        checksum, _, body = entry.read_bytes().partition(b"\n")
    except OSError:
        return None
    return Result.model_validate_json(body) if checksum == digest(entry.name, body).encode() else None


def store(entry: Path, result: Result) -> None:
    """A cache that cannot be written costs time, not the run."""
    body = result.model_dump_json()
    with suppress(InputError):
        write_file(entry, f"{digest(entry.name, body)}\n{body}")
