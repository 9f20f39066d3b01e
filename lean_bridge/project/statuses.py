"""Lean's verdicts as stored, less those that no longer describe the statement or the proof."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lemmalab.lean_bridge.printing.names import fingerprint
from lemmalab.lean_bridge.project.manifest import Manifest, State, Status, load_manifest, read_source
from lemmalab.statements.core.files import locked


def stored_states(folder: Path, digests: Mapping[str, str]) -> dict[str, State]:
    """`digests` are those of `Library.digest`, by id. A milestone with no fresh status is left out."""
    manifest = load_manifest(folder)
    if manifest is None:
        return {}
    return {
        id: entry.status.state
        for id, entry in manifest.theorems.items()
        if entry.status
        and entry.digest == digests.get(id)
        and entry.status.edits == edits_in(folder, manifest, entry.status.edits)
    }


def store_statuses(folder: Path, verified: Manifest, statuses: Mapping[str, Status]) -> None:
    """Into the manifest as it is now, for another run may have written while Lean worked on `verified`."""
    with locked(folder):
        manifest = load_manifest(folder) or verified
        for id, status in statuses.items():
            entry = manifest.theorems.get(id)
            if entry and entry.digest == verified.theorems[id].digest and status.state != "unchecked":
                entry.status = verified.theorems[id].status = status
        manifest.save(folder)


@contextmanager
def keeping_statuses(folder: Path, manifest: Manifest, reworded: Collection[str]) -> Iterator[None]:
    """Statuses outlive the block's changes to the `reworded` files, which touch only our comments."""
    before = edits_in(folder, manifest, reworded)
    yield
    after = edits_in(folder, manifest, reworded)
    for status in filter(None, (entry.status for entry in manifest.theorems.values())):
        status.edits |= {file: after[file] for file in reworded if status.edits.get(file) == before[file]}


def edits_in(folder: Path, manifest: Manifest, files: Iterable[str]) -> dict[str, str]:
    return edits_among(manifest, {file: read_source(folder / file) or "" for file in files})


def edits_among(manifest: Manifest, texts: Mapping[str, str]) -> dict[str, str]:
    """For each file a digest of its text, or nothing if that is as generated."""
    return {
        file: "" if text == manifest.generated.get(file) else fingerprint(_without_heading(text))
        for file, text in texts.items()
    }


def _without_heading(text: str) -> str:
    """A later run may add a counterexample to the comment at the top, which changes no proof."""
    return re.sub(r"(?ms)^/-!?\n# (?:(?!/-).)*?-/", "", text, count=1)
