"""Look at statements without checking them."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from lemmalab.inputs.lean_targets import MODULE, LeanOptions
from lemmalab.inputs.targets import resolve, resolve_one
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import reject_unknown_keys
from lemmalab.statements.mathlib.index import known_constants, python_name, readings_of, subjects
from lemmalab.statements.syntax.parsing import Arithmetic

Form = Literal["text", "latex", "lean"]
_NOTIONS_INTRODUCTION = """\
`lemmalab notions` prints this page from the index. Each heading but the first is a module of
`lemmalab.statements.mathlib`. After a notion's name in Python come the Lean constants that are read as it.
Operators, logic, and definitions that unfold to these need no entry."""


def milestone(name: str, *, arithmetic: Arithmetic = "real") -> Milestone:
    """By its id in the catalogue, or by FILE:ID."""
    return resolve_one(name, arithmetic).milestone


def milestones(
    *targets: str | Path,
    arithmetic: Arithmetic = "real",
    modules: Sequence[str] = (),
    all_theorems: bool = False,
) -> list[Milestone]:
    """Those of some targets, or with none the whole catalogue."""
    names = [*targets, *(MODULE + module for module in modules)]
    return [target.milestone for target in resolve(names, arithmetic, LeanOptions(all_theorems))]


def show(target: Milestone | str, form: Form = "text") -> str:
    """One statement as plain text, as LaTeX or as a Lean file."""
    reject_unknown_keys([form], ["text", "latex", "lean"], "form")
    shown = milestone(target) if isinstance(target, str) else target
    if form == "lean":
        from lemmalab.lean_bridge.project.skeleton import skeleton_text

        return skeleton_text(shown)
    if form == "latex":
        from lemmalab.statements.syntax.typesetting import milestone_latex

        return milestone_latex(shown)
    from lemmalab.statements.syntax.synopsis import synopsis

    return synopsis(shown)


def notions() -> str:
    """The library by subject, as Markdown: each notion's Lean constants, and its name in Python."""
    from lemmalab.witnesses.grounding.compiler import has_meaning

    constants = defaultdict(list)
    for constant in sorted(known_constants()):
        for notion in dict.fromkeys(reading.notion for reading in readings_of(constant)):
            constants[notion].append(constant)
    sections = ["# Notions", _NOTIONS_INTRODUCTION]
    for subject, declared in subjects().items():
        entries = [
            f"`{python_name(notion)}`"
            + (
                f" ({', '.join(constants[notion])})"
                if constants[notion] not in ([], [python_name(notion)])
                else ""
            )
            for notion in declared
            if has_meaning(notion)
        ]
        if entries:
            sections += [f"## {subject}", textwrap.fill(", ".join(entries), 150, break_long_words=False)]
    return "\n\n".join(sections)
