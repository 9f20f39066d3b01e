"""How tightly Lean's notation binds, which decides where brackets go."""

from typing import NamedTuple

from lemmalab.lean_bridge.printing.line_breaks import Doc, bracketed
from lemmalab.statements.core.terms import App, Term
from lemmalab.statements.syntax.precedence import INFIX, Infix

END = -1
"""What follows a term that nothing follows."""
COMPARISON = 50
BIG_BODY = 60
"""The lowest level at which ∑, ∫ or ⨆ reads its body."""
NEGATION = 75
APPLICATION = 1022


def infix_of(term: Term) -> Infix | None:
    return INFIX.get(term.head) if isinstance(term, App) else None


class Shown(NamedTuple):
    doc: Doc
    precedence: int
    is_open: bool = False
    """It starts with a keyword and runs on to the right, as ∀ and ∫ do."""

    def at(self, level: int, follows: int = END) -> Doc:
        """In a place that asks for `level`, before an operator of precedence `follows`."""
        if self.is_open:
            highest = APPLICATION if self.precedence else COMPARISON
            stands = follows < min(self.precedence, BIG_BODY) and level < highest
        else:
            stands = self.precedence >= level
        return self.doc if stands else bracketed(self.doc)
