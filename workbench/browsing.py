"""Look at statements without checking them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from lemmalab.inputs.lean_targets import MODULE, LeanOptions
from lemmalab.inputs.targets import resolve, resolve_one
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import reject_unknown_keys
from lemmalab.statements.syntax.parsing import Arithmetic

Form = Literal["text", "latex", "lean"]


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
