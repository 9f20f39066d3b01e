"""The head of a Lean file: its imports, and whether it is a `module`, which can import only `module`s."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from lemmalab.lean_bridge.project.layouts import LAYOUTS, path_of

_IMPORT = re.compile(r"^[ \t]*(?:public +)?(?:meta +)?import +(?:all +)?([\w.'«»]+)", re.MULTILINE)
_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
_HEADER = re.compile(r"(?:(?:\s|--.*|(?s:/-(?![-!])(?:(?!-/).)*-/))*+import +\S+.*\n)*")


def imports_in(text: str) -> list[str]:
    return _IMPORT.findall(without_comments(text))


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def is_module(text: str) -> bool:
    return without_comments(text).split(maxsplit=1)[:1] == ["module"]


def as_module(text: str) -> str:
    """With everything public and every body exposed, as in a file that is no `module`."""
    if is_module(text):
        return text
    header = _HEADER.match(text)
    end = header.end() if header else 0
    imports = re.sub(r"(?m)^import ", "public import ", text[:end])
    parts = ["module", imports.strip(), "@[expose] public section", text[end:].lstrip("\n")]
    return "\n\n".join(filter(None, parts))


def needed_as_modules(folder: Path, ours: Collection[str], planned: Mapping[str, str]) -> set[str]:
    """Which of our files have to be `module`s. `planned` holds the texts that are about to be written.

    Those that a `module` imports do, and new ones if all the user's files are. The others stay as they
    are, because they could then import none of the user's files that are not.
    """
    texts = dict(_lean_files(folder))
    modules = [file for file, text in texts.items() if is_module(text)]
    theirs = [file for file in texts if file not in ours]
    if theirs and set(modules).issuperset(theirs):
        modules += [file for file in planned if file not in texts and file.endswith(".lean") and "/" in file]
    found = set(modules).intersection(ours)
    for file in modules:
        imported = {*imports_in(texts.get(file, "")), *imports_in(planned.get(file, ""))}
        modules += (new := set(map(path_of, imported)).intersection(ours) - found)
        found |= new
    return found


def _lean_files(folder: Path) -> Iterator[tuple[str, str]]:
    lakefiles = {layout.lakefile for layout in LAYOUTS.values()}
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "."]
        for path in (Path(place, name) for name in names if name.endswith(".lean") and name not in lakefiles):
            if path.is_file():
                yield path.relative_to(folder).as_posix(), path.read_text("utf-8", "replace")
