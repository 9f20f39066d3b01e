"""Lean files, from printed declarations."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lemmalab.lean_bridge.printing import mathlib
from lemmalab.lean_bridge.printing.library import SORRY, Library, Unit
from lemmalab.lean_bridge.printing.names import qualified
from lemmalab.lean_bridge.templating import filled
from lemmalab.statements.claims.milestone import Milestone


class Section(NamedTuple):
    namespace: str
    opens: list[str]
    scopes: list[str]
    declarations: list[str]


def lean_file(
    units: Sequence[Unit],
    *,
    imports: Sequence[str],
    proofs: Mapping[str, str] | None = None,
    comment: Sequence[str] = (),
    documented: bool = True,
    without_mathlib: bool = False,
) -> str:
    """`proofs` are by full name. `comment` holds paragraphs that are already safe in a comment."""
    sections = []
    opened: set[str] = set()
    scoped: set[str] = set()
    for namespace, group in groupby(units, lambda unit: unit.namespace):
        run = list(group)
        opens = sorted({name for unit in run for name in unit.opens} - opened)
        opened.update(opens)
        scopes = sorted({name for unit in run for name in unit.scopes} - opened - scoped)
        scoped.update(scopes)
        texts = [unit.text((proofs or {}).get(unit.full_name, ""), documented=documented) for unit in run]
        sections.append(Section(qualified(namespace), opens, scopes, texts))
    return filled(
        "file.lean",
        imports=imports,
        sections=sections,
        comment=comment,
        documented=documented,
        without_mathlib=without_mathlib,
    )


def mathlib_imports(units: Iterable[Unit], inherited: Sequence[Unit] = ()) -> list[str]:
    """The modules that the units need, less those that come with another or with `inherited` definitions."""
    needed, present = ({module for unit in group for module in unit.imports} for group in (units, inherited))
    if mathlib.WHOLE in needed | present:
        return [] if mathlib.WHOLE in present else [mathlib.WHOLE]
    (present if inherited else needed).add(mathlib.BASE)
    return sorted(needed.difference(present, *map(mathlib.brought_by, needed | present)))


def skeleton_text(milestone: Milestone, library: Library | None = None) -> str:
    """One file that needs nothing but Mathlib. A shared `library` prints each definition only once."""
    units = (library or Library()).units(milestone)
    return lean_file(units, imports=mathlib_imports(units), proofs={units[-1].full_name: SORRY})
