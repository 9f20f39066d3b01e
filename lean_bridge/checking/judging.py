"""Put questions about compiled modules to `static/Judge.lean`, which runs none of their code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lemmalab.lean_bridge.checking.runner import Lean, Unanswered
from lemmalab.lean_bridge.printing.library import SORRY, Library, Unit
from lemmalab.lean_bridge.printing.names import qualified
from lemmalab.lean_bridge.project.manifest import Pin
from lemmalab.lean_bridge.project.pins import imports_under
from lemmalab.lean_bridge.project.skeleton import lean_file
from lemmalab.statements.claims.milestone import Milestone

_ROOT = "Lemmalab"
"""The namespace of our own text of the statements, which keeps it clear of Mathlib's names."""


@dataclass(frozen=True)
class Difference:
    """Two subterms in the same place, alone and within what surrounds them."""

    ours: str
    theirs: str
    ours_around: str
    theirs_around: str
    inside: list[str]
    """The definitions of the other file that hold the place, outermost first."""

    def __str__(self) -> str:
        place = f" in {' > '.join(self.inside)}" if self.inside else ""
        lines = [f"first difference{place}:", f"  lemmalab: {self.ours}", f"  the file: {self.theirs}"]
        if self.ours_around != self.ours:
            lines += ["within:", f"  lemmalab: {self.ours_around}", f"  the file: {self.theirs_around}"]
        return "\n".join(lines)


class Question(NamedTuple):
    """Does the compiled `module` state `milestone`, under the full name `name`?"""

    milestone: Milestone | None
    """None asks only what the theorem rests on."""
    module: str
    name: str
    or_namesakes: bool = False
    """Theorems with that name in another namespace are compared too."""
    or_any: bool = False
    """If there is no namesake, all the theorems of the module are compared."""
    opposes: str | None = None
    """The user's theorem that it should negate. Both names are then as Lean prints them."""
    is_vacuous: bool = False
    """It should derive `False` from that theorem's hypotheses instead."""


class Candidate(NamedTuple):
    """One declaration. Its type and its axioms are both those of the copy that the kernel checked."""

    name: str
    refusal: str
    difference: Difference | None
    more_general: bool
    """Ours is the same but for holding in every universe."""
    axioms: list[str]
    has_own_sorry: bool
    is_circular: bool
    """It rests on the theorem that it opposes."""


def judge(
    questions: Sequence[Question], pin: Pin | None, lean: Lean, scratch: Path
) -> list[list[Candidate] | Unanswered]:
    """The candidates for each question. The modules in question were compiled in `scratch`.

    Only questions with a milestone need the `pin`.
    """
    library = Library(_ROOT)
    items = [_item(question, library, pin) for question in questions]
    # One missing import would leave every question unanswered.
    absent = [next((module for module in item["imports"] if not lean.has(module)), None) for item in items]
    # What the project has built is the user's work, whatever its modules are called.
    built = lean.folder and lean.folder.resolve() / ".lake" / "build"
    answers = lean.ask_each(
        "Judge.lean",
        [item for item, module in zip(items, absent, strict=True) if module is None],
        libraryPath=[root for root in lean.search_path if not (built and Path(root).is_relative_to(built))],
        modulePath=[scratch, *lean.search_path],
    )
    found = map(_candidates, answers)
    return [
        Unanswered(f"this Mathlib has no compiled {module}") if module else next(found) for module in absent
    ]


def _item(question: Question, library: Library, pin: Pin | None) -> dict[str, Any]:
    texts, imports = [], []
    if question.milestone and pin:
        units = library.units(question.milestone)
        texts = [(qualified(unit.full_name), _text(unit, unit is units[-1], pin)) for unit in units]
        imports = imports_under(pin, units)
    return {
        "module": question.module,
        "name": question.name if question.opposes else qualified(question.name),
        "opposes": question.opposes,
        "isVacuous": question.is_vacuous,
        "orNamesakes": question.or_namesakes,
        "orAny": question.or_any,
        "units": texts,
        "imports": imports,
    }


def _text(unit: Unit, is_theorem: bool, pin: Pin) -> str:
    """In a section, so that what it opens does not reach the next one."""
    proofs = {unit.full_name: SORRY * is_theorem}
    text = lean_file([unit], imports=(), proofs=proofs, documented=False, without_mathlib=pin.mathlib is None)
    return f"section\n{text}end\n"


def _candidates(answer: list[Mapping[str, Any]] | str | Unanswered) -> list[Candidate] | Unanswered:
    if isinstance(answer, str):
        return Unanswered(answer)
    return answer if isinstance(answer, Unanswered) else [*map(_candidate, answer)]


def _candidate(fields: Mapping[str, Any]) -> Candidate:
    name, refusal, found = fields["name"], fields["refusal"], fields["difference"]
    keys = ("ours", "theirs", "oursAround", "theirsAround", "inside")
    return Candidate(
        name,
        f"Lean's kernel rejects {name} when it is checked again: {refusal}" if refusal else "",
        Difference(*(found[key] for key in keys)) if found else None,
        fields["moreGeneral"],
        sorted(set(fields["axioms"])),
        fields["hasOwnSorry"],
        fields["isCircular"],
    )
