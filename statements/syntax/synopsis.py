"""A milestone as plain text: what it says, then the clauses as they are evaluated."""

import textwrap

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.logic import Binder, Some
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.core.terms import Hypothesis, Local, Term, Var

_WIDTH = 100


def synopsis(milestone: Milestone) -> str:
    lines = [": ".join(dict.fromkeys(filter(None, (milestone.id, milestone.title))))]
    marks = ["Declared false."] * (not milestone.expected) + ["Reconstructed."] * milestone.reconstructed
    lines += [textwrap.fill(text, _WIDTH) for text in (milestone.source, milestone.summary, *marks) if text]
    lines += ["", "Given", *(f"  {_binder(binder)}" for binder in milestone.given), "", "Clauses"]
    stated = {binder.variable if isinstance(binder, Some) else binder for binder in milestone.given}
    lines += [
        f"  {obligation.label}: {_pointwise(obligation, stated)}" for obligation in milestone.obligations
    ]
    constants = [d for d in milestone.declarations if isinstance(d, Definition) and is_number(d.result)]
    if constants:
        lines += [
            "",
            "Where",
            *(f"  {constant(*constant.parameters)} = {constant.body}" for constant in constants),
        ]
    return "\n".join(lines)


def _binder(binder: Binder) -> str:
    if isinstance(binder, Some):
        return f"∃ {binder.variable} : {binder.variable.sort}"
    if isinstance(binder, Var):
        return f"{binder} : {binder.sort}"
    if isinstance(binder, Local):
        return f"let {binder} = {binder.body}"
    return f"[{binder.name}] {binder}" if isinstance(binder, Hypothesis) and binder.name else str(binder)


def _pointwise(obligation: Obligation, stated: set[Term]) -> str:
    existential = [str(e.variable) for e in obligation.existentials if e.variable not in stated]
    universal = [str(variable) for variable in obligation.variables if variable not in stated]
    premises = [str(h) for h in obligation.hypotheses if h not in stated and h.body not in stated]
    parts = (("with some", existential), ("for all", universal), ("if", premises))
    return "".join(f"{word} {', '.join(items)}; " for word, items in parts if items) + str(obligation.claim)
