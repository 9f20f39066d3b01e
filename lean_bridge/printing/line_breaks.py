"""Line breaking in Mathlib's style: fill each line, end it on the operator, indent what continues."""

from collections.abc import Iterator
from math import inf
from typing import TypeAlias

WIDTH = 100
_DEEPEST = 48
_SHORT = 8

Doc: TypeAlias = "str | Row | Fill | Lines"


class Row:
    """Parts with nothing between them. Lines that break inside it are indented further by `indent`."""

    def __init__(self, *parts: Doc, indent: int = 0) -> None:
        self.parts, self.indent = parts, indent
        self.width: float = sum(map(width, parts))


class Fill:
    """Parts between spaces, any of which may become a line break."""

    def __init__(self, *parts: Doc, indent: int = 2, kind: str = "") -> None:
        self.parts, self.indent, self.kind = parts, indent, kind
        self.width: float = sum(map(width, parts)) + len(parts) - 1


class Lines:
    """Parts that start in one column, as Lean's `let` and match arms must."""

    width = inf

    def __init__(self, *parts: Doc) -> None:
        self.parts = parts


def width(doc: Doc) -> float:
    return len(doc) if isinstance(doc, str) else doc.width


def run_on(doc: Doc, kind: str) -> list[Doc]:
    """Its parts if it is a `Fill` of this kind, so that they share lines with what comes before."""
    parts = [doc]
    while isinstance(last := parts[-1], Fill) and last.kind == kind:
        parts[-1:] = last.parts
    return parts


def bracketed(doc: Doc, opening: str = "(", closing: str = ")") -> Doc:
    continues_flush = isinstance(doc, Fill) and not doc.indent
    return Row(opening, doc, closing, indent=2 if continues_flush else 0)


def edge(doc: Doc, side: int) -> str:
    """The first character (`side` 0) or the last (-1)."""
    while not isinstance(doc, str):
        doc = [part for part in doc.parts if part != ""][side]
    return doc[side]


def render(doc: Doc, indent: int = 0) -> str:
    page = _Page(indent)
    page.write(doc, indent, 0)
    return "".join(page.pieces)


class _Page:
    def __init__(self, indent: int) -> None:
        self.pieces, self.column, self.line = [" " * indent], indent, 0

    def write(self, doc: Doc, indent: int, after: float) -> None:
        """`after` is the width of the text that must follow on the same line."""
        if isinstance(doc, str) or self.column + doc.width + after <= WIDTH:
            self.pieces.extend(_flat(doc))
            self.column += int(width(doc))
        elif isinstance(doc, Row):
            for place, part in enumerate(doc.parts):
                self.write(part, indent + doc.indent, _unbroken(doc.parts[place + 1 :], after))
        elif isinstance(doc, Fill):
            self._fill(doc, indent + doc.indent * (indent < _DEEPEST), after)
        else:
            column = self.column
            for place, part in enumerate(doc.parts):
                if place:
                    self._break(column)
                self.write(part, column, after * (place == len(doc.parts) - 1))

    def _fill(self, doc: Fill, indent: int, after: float) -> None:
        started = self.line
        for place, part in enumerate(doc.parts):
            rest = doc.parts[place + 1 :]
            following = 0 if rest else after
            size = width(part) + following
            if self.line > started:
                # A part that took several lines is set off from the others, unless they are very short.
                left = sum(width(other) + 1 for other in doc.parts[place : place + 9])
                stays = left <= _SHORT and self.column + left + after <= WIDTH
            else:
                # A line with next to nothing on it is not worth ending for a part that will break anyway.
                hugs = self.column - indent < _SHORT and indent + size > WIDTH and width(part) != inf
                stays = self.column + 1 + size <= WIDTH or (
                    hugs and self.column + _unbroken((part,), 0) < WIDTH
                )
            if place and stays:
                self.write(" ", indent, 0)
            elif place:
                self._break(indent)
            started = self.line
            self.write(part, indent, following)

    def _break(self, indent: int) -> None:
        self.pieces.append("\n" + " " * indent)
        self.column, self.line = indent, self.line + 1


def _unbroken(parts: tuple[Doc, ...], after: float) -> float:
    """The width up to the first place where a line can break."""
    if not parts:
        return after
    first, rest = parts[0], parts[1:]
    if isinstance(first, str):
        return len(first) + _unbroken(rest, after)
    if isinstance(first, Row) or len(first.parts) == 1:
        return _unbroken((*first.parts, *rest), after)
    return _unbroken(first.parts[:1], 0)


def _flat(doc: Doc) -> Iterator[str]:
    pending = [doc]
    while pending:
        doc = pending.pop()
        if isinstance(doc, str):
            yield doc
        else:
            between = " " if isinstance(doc, Fill) else ""
            pending += [piece for part in reversed(doc.parts) for piece in (between, part)][1:]
