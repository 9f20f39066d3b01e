"""Lean's verdicts as stored, less those that no longer describe the statement or the proof."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from lemmalab.lean_bridge.printing.names import fingerprint
from lemmalab.lean_bridge.project.manifest import Manifest, State, load_manifest, read_source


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


def edits_in(folder: Path, manifest: Manifest, files: Iterable[str]) -> dict[str, str]:
    """For each file a digest of its text, or nothing if that is as generated."""
    texts = {file: read_source(folder / file) for file in files}
    return {
        file: "" if text == manifest.generated.get(file) else fingerprint(_without_heading(text or ""))
        for file, text in texts.items()
    }


def _without_heading(text: str) -> str:
    """A later run may add a counterexample to the comment at the top, which changes no proof."""
    return re.sub(r"(?ms)^/-!?\n# (?:(?!/-).)*?-/", "", text, count=1)
