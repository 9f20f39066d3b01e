"""The forms of one statement side by side: only the formulas that differ, with the difference marked."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from lemmalab.reports.entries import Entry
from lemmalab.reports.mathml import markup, tree
from lemmalab.reports.record import Run, Statement
from lemmalab.statements.latex_links import unlinked
from lemmalab.statements.typesetting import WORDS, Block

_FORMS = ("printed", "published", "corrected")


class Line(NamedTuple):
    place: str
    latex: str


class Form(NamedTuple):
    """A column. Its cells are None where it lacks a formula that another form has."""

    name: str
    entry: Entry | None
    cells: list[Markup | None]


class Comparison(NamedTuple):
    places: list[str]
    forms: list[Form]


def forms_of(entry: Entry, run: Run) -> Comparison | None:
    """Printed, published and corrected; or any other variant beside the milestone that it alters."""
    is_form = entry.suffix in ("", *_FORMS)
    base = entry.parent if entry.suffix else entry
    if base is None:
        parents = (s for s in run.statements[len(run.results) :] if s.id == entry.statement.parent)
        parent = next(parents, None)
        return _compared(parent, None, [entry], run) if parent else None
    variants = [base.variants[name] for name in _FORMS if name in base.variants] if is_form else [entry]
    return _compared(base.statement, base, variants, run) if entry.suffix != "constants" else None


def repair_of(entry: Entry, run: Run) -> Comparison | None:
    """Just the false statement and its repair."""
    if entry.repair is None:
        return None
    return _compared(entry.statement, entry, [entry.repair], run, "As it stands", "Repaired")


def _compared(
    base: Statement, base_entry: Entry | None, variants: Sequence[Entry], run: Run, *names: str
) -> Comparison | None:
    lines = _lines(base, run)
    changes = [_changes(lines, _lines(variant.statement, run)) for variant in variants]
    rows = sorted({row for changed in changes for row in changed})
    if not rows:
        return None
    originals = [lines[row[0]] if row[1] else None for row in rows]
    columns = [
        [changed.get(row, old) for row, old in zip(rows, originals, strict=True)] for changed in changes
    ]
    by_row = list(zip(*columns, strict=True))
    marked = [_marked(old, others) for old, others in zip(originals, by_row, strict=True)]
    has_published = any(variant.suffix == "published" for variant in variants)
    base_name = "Corrected" if has_published else "Published" if base.source else "As stated"
    titles = names or (base_name, *(variant.suffix.replace("_", " ").capitalize() for variant in variants))
    forms = [Form(titles[0], base_entry, marked)]
    for title, variant, column in zip(titles[1:], variants, columns, strict=True):
        forms.append(
            Form(title, variant, [_marked(new, [old]) for new, old in zip(column, originals, strict=True)])
        )
    forms.sort(key=lambda form: _FORMS.index(form.name.lower()) if form.name.lower() in _FORMS else 1)
    places = [
        next(line.place for line in (old, *new) if line) for old, new in zip(originals, by_row, strict=True)
    ]
    return Comparison(places, forms)


def _lines(statement: Statement, run: Run) -> list[Line]:
    lines = list(_block_lines(statement.published, "claim"))
    definitions = [run.definitions[key] for key in statement.definitions if key in run.definitions]
    for name, index in sorted((d.alters or d.name, index) for index, d in enumerate(definitions)):
        lines += [
            Line(f"definition {name}", line.latex) for line in _block_lines(definitions[index].meaning, "")
        ]
    return lines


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


def _changes(old: list[Line], new: list[Line]) -> dict[tuple[int, bool, int], Line | None]:
    """By the old line that is changed, or, with False, before which one is inserted."""
    changes: dict[tuple[int, bool, int], Line | None] = {}
    for action, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if action == "equal":
            continue
        unpaired = new[first:last]
        for index in range(start, stop):
            partner = next((line for line in unpaired if line.place == old[index].place), None)
            changes[index, True, 0] = partner and unpaired.pop(unpaired.index(partner))
        changes |= {(stop, False, offset): line for offset, line in enumerate(unpaired)}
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
    matcher = SequenceMatcher(None, [*map(tostring, ours)], [*map(tostring, theirs)], autojunk=False)
    for action, start, stop, first, last in matcher.get_opcodes():
        mine, others = ours[start:stop], theirs[first:last]
        for index, element in enumerate(mine if action != "equal" else []):
            twin = others[index] if len(mine) == len(others) else None
            if twin is not None and twin.tag == element.tag and len(element) > 0:
                yield from _differing(element, twin)
            else:
                yield element
