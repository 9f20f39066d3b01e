"""Bring a generated file up to date without losing anything that the user wrote in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lemmalab.lean_bridge.project.headers import as_module, is_module
from lemmalab.lean_bridge.project.manifest import read_source
from lemmalab.statements.core.files import write_file


class Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]


@dataclass
class Revisions:
    """`generated` holds each file as it was last generated, and is kept up to date."""

    folder: Path
    generated: dict[str, str]
    notices: list[str] = field(default_factory=list)

    def update(self, file: str, new: str, essentials: Sequence[str] = (), news: str = "") -> None:
        """A file that has all the `essentials` already says the right thing. `news` starts its notice."""
        path, old = self.folder / file, self.generated.get(file)
        current, notice = read_source(path), ""
        if current is None or current in (old, new):
            result: str | None = new
        elif old == new:
            result, notice = current, f"Your edits in {path} are kept: check them against it." * bool(news)
        elif old is not None and (result := merged(old, new, current)) is not None:
            if not _has_all(current, essentials):
                backup = _beside(path, "old", current)
                notice = (
                    f"{path} has the new text with your edits kept, and {backup} is your previous version."
                )
        elif _has_all(current, essentials):
            result = current
        else:
            fresh = _beside(path, "new", new)
            result, notice = None, f"{path} is kept as you left it, and differs from the new text in {fresh}."
        if result is not None:
            self.generated[file] = new
            if result != current:
                write_file(path, result)
        if news or notice:
            self.notices.append(f"{news} {notice}".strip())

    def remove(self, file: str) -> None:
        """Unless the user has written in it."""
        if file in self.generated and read_source(self.folder / file) == self.generated.pop(file):
            (self.folder / file).unlink()

    def move(self, file: str, place: str) -> None:
        """With the user's edits, and over nothing."""
        text = read_source(self.folder / file)
        if text is not None and not (self.folder / place).exists():
            write_file(self.folder / place, text)
            (self.folder / file).unlink()
            self.generated[place] = self.generated.pop(file)
            self.notices.append(f"{self.folder / file} is now {self.folder / place}.")

    def make_module(self, file: str) -> None:
        """The user's text and ours change alike, so that later changes still merge."""
        path = self.folder / file
        current = read_source(path)
        if current is not None and not is_module(current):
            write_file(path, as_module(current))
            self.notices.append(f"{path} is now a `module`, so that yours can import it.")
            if file in self.generated:
                self.generated[file] = as_module(self.generated[file])


def merged(old: str, new: str, edited: str) -> str | None:
    """The changes from `old` to `new`, made in `edited`. None if both changed the same line."""
    base = old.splitlines(keepends=True)
    ours = _edits(base, new)
    lines: list[str] = []
    place = 0
    for edit in sorted([*ours, *(edit for edit in _edits(base, edited) if edit not in ours)]):
        if edit.start < place:
            return None
        lines += [*base[place : edit.start], *edit.lines]
        place = edit.end
    return "".join([*lines, *base[place:]])


def _edits(base: list[str], text: str) -> list[Edit]:
    lines = text.splitlines(keepends=True)
    changes = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
    return [Edit(start, end, lines[low:high]) for kind, start, end, low, high in changes if kind != "equal"]


def _beside(path: Path, kind: str, text: str) -> Path:
    """Under a name that Lake ignores, and over nothing: the user may have been working in an earlier one."""
    for number in count(1):
        other = path.with_name(f"{path.name}.{kind}{number if number > 1 else ''}")
        if read_source(other) in (None, text):
            break
    write_file(other, text)
    return other


def _has_all(text: str, essentials: Sequence[str]) -> bool:
    """However the lines are broken. With no essentials, nothing shows that the text is right."""
    words, *parts = (f" {' '.join(part.split())} " for part in (text, *essentials))
    return bool(parts) and all(part in words for part in parts)
