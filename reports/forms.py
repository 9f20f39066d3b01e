"""The forms of one statement side by side: only the formulas that differ, with the difference marked."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markupsafe import Markup

from lemmalab.reports.entries import Entry
from lemmalab.reports.mathml import markup, tree, widest_piece
from lemmalab.reports.record import Run, Statement
from lemmalab.statements.syntax.latex_links import unlinked
from lemmalab.statements.syntax.typesetting import WORDS, Block

_FORMS = ("printed", "published", "corrected")


class Line(NamedTuple):
    place: str
    latex: str


class Spot(NamedTuple):
    """The line of the base at `line`, or, unless it `exists`, one of those inserted before it."""

    line: int
    exists: bool = True
    offset: int = 0


class Form(NamedTuple):
    """A column as shown. Its cells are None where it lacks a formula that another form has."""

    name: str
    entry: Entry | None
    cells: list[Markup | None]


class Comparison(NamedTuple):
    places: list[str]
    forms: list[Form]
    widest: int
    """The symbols in the longest piece that cannot break, which a column must have room for."""


class Column(NamedTuple):
    name: str
    statement: Statement
    entry: Entry | None = None


def forms_of(entry: Entry, run: Run) -> Comparison | None:
    """Printed, published and corrected; or any other variant beside the milestone that it alters."""
    base = entry.parent if entry.suffix else entry
    if base is None:
        unchecked = [s for s in run.statements[len(run.results) :] if s.id == entry.statement.parent]
        return _compared(Column("Original", unchecked[0]), [_column(entry)], run) if unchecked else None
    named = [base.variants[name] for name in _FORMS if name in base.variants]
    return _compared(_column(base), [*map(_column, named if entry in (base, *named) else [entry])], run)


def repair_of(entry: Entry, run: Run) -> Comparison | None:
    """Just the false statement and its repair."""
    if entry.repair is None:
        return None
    repaired = Column("Repaired", entry.repair.statement, entry.repair)
    return _compared(Column("As it stands", entry.statement, entry), [repaired], run)


def _column(entry: Entry) -> Column:
    own = "corrected" if "published" in entry.variants else "published" if entry.is_published else "as stated"
    return Column((entry.suffix or own).replace("_", " ").capitalize(), entry.statement, entry)


def _compared(base: Column, variants: Sequence[Column], run: Run) -> Comparison | None:
    """The base is marked against every variant, and each variant against the base."""
    lines = _lines([column.statement for column in (base, *variants)], run)
    rows = _differing_rows(lines[0], lines[1:])
    if not rows:
        return None
    forms = [Form(base.name, base.entry, [_marked(row[0], row[1:]) for row in rows])]
    for index, variant in enumerate(variants, 1):
        forms.append(Form(variant.name, variant.entry, [_marked(row[index], row[:1]) for row in rows]))
    forms.sort(key=lambda form: {"Printed": -1, "Corrected": 1}.get(form.name, 0))
    widest = max(widest_piece(line.latex) for row in rows for line in row if line)
    return Comparison([next(line.place for line in row if line) for row in rows], forms, widest)


def _differing_rows(base: list[Line], variants: Sequence[list[Line]]) -> list[list[Line | None]]:
    """Each row is a line of the base, followed by what each variant has in its place."""
    changes = [_changes(base, variant) for variant in variants]
    rows = []
    for spot in sorted({spot for changed in changes for spot in changed}):
        old = base[spot.line] if spot.exists else None
        rows.append([old, *(changed.get(spot, old) for changed in changes)])
    return rows


def _lines(statements: Sequence[Statement], run: Run) -> list[list[Line]]:
    """The formulas of each statement, then those of the definitions that all of them use."""
    meanings = [{d.alters or d.name: d.meaning for d in run.definitions_of(s)} for s in statements]
    shared = sorted(set.intersection(*map(set, meanings)))
    return [
        [*_block_lines(statement.published, "claim"), *_unfolded_lines(statement)]
        + [Line(f"definition {name}", line.latex) for name in shared for line in _block_lines(own[name], "")]
        for statement, own in zip(statements, meanings, strict=True)
    ]


def _unfolded_lines(statement: Statement) -> Iterator[Line]:
    """A changed argument of an assumption says little until the assumption is written out."""
    for clause in statement.clauses:
        if clause.parts and len(clause.steps) == 1 and clause.steps[0].startswith("unfold"):
            yield Line(f"clause {clause.label}, written out", unlinked(clause.parts[0].claim))


def _block_lines(block: Block, place: str) -> Iterator[Line]:
    place = f"clause {block.label}" if block.label else place
    for row in block.rows:
        for item in row.items:
            named = f"hypothesis {item.name}".strip() if row.kind == "assume" else WORDS[row.kind]
            yield Line(named, unlinked(item.latex))
    if block.claim:
        yield Line(place, unlinked(block.claim))
    for part in block.parts:
        yield from _block_lines(part, place)


def _changes(old: list[Line], new: list[Line]) -> dict[Spot, Line | None]:
    changes: dict[Spot, Line | None] = {}
    for action, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if action == "equal":
            continue
        unpaired = new[first:last]
        for index in range(start, stop):
            partner = next((line for line in unpaired if line.place == old[index].place), None)
            changes[Spot(index)] = unpaired.pop(unpaired.index(partner)) if partner else None
        changes |= {Spot(stop, False, offset): line for offset, line in enumerate(unpaired)}
    return changes


def _marked(line: Line | None, others: Sequence[Line | None]) -> Markup | None:
    if line is None:
        return None
    root = tree(line.latex)
    against = [tree(other.latex) for other in others if other is not None]
    if len(against) < len(others):
        return Markup('<span class="differs">{}</span>').format(markup(root, display=True))
    for element in [element for other in against for element in _differing(root, other)]:
        element.set("class", "differs")
    return markup(root, display=True)


def _differing(ours: Element, theirs: Element) -> Iterator[Element]:
    """The smallest parts of our formula that theirs does not have."""
    matcher = SequenceMatcher(None, [*map(_content, ours)], [*map(_content, theirs)], autojunk=False)
    for action, start, stop, first, last in matcher.get_opcodes():
        mine, others = ours[start:stop], theirs[first:last]
        for index, element in enumerate(mine if action != "equal" else []):
            twin = others[index] if len(mine) == len(others) else None
            if twin is not None and twin.tag == element.tag and len(element) > 0:
                yield from _differing(element, twin)
            elif element.tag != "mspace":
                yield element


def _content(element: Element) -> tuple[tuple[str, str | None, int], ...]:
    """What it says, without its spacing and the sizes of its brackets."""
    return tuple((part.tag, part.text, len(part)) for part in element.iter())
