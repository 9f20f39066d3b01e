"""How tightly Lean's notation binds, which decides where brackets go."""

from typing import NamedTuple

from lemmalab.lean_bridge.layout import Doc, bracketed
from lemmalab.statements import arithmetic as ar, logic
from lemmalab.statements.terms import ARROW, App, Notion, Term

END = -1
"""What follows a term that nothing follows."""
COMPARISON = 50
BIG_BODY = 60
"""The lowest level at which ∑, ∫ or ⨆ reads its body."""
NEGATION = 75
APPLICATION = 1022


class Infix(NamedTuple):
    sign: str
    precedence: int
    left: int
    right: int


_INFIX: dict[Notion, Infix] = {
    logic.IFF: Infix("↔", 20, 21, 21),
    logic.IMPLIES: Infix("→", 25, 26, 25),
    ARROW: Infix("→", 25, 26, 25),
    logic.OR: Infix("∨", 30, 31, 30),
    logic.AND: Infix("∧", 35, 36, 35),
    **{notion: Infix(sign, 50, 51, 51) for notion, sign in zip(ar.COMPARISONS, "≤<≥>=≠", strict=True)},
    ar.ADD: Infix("+", 65, 65, 66),
    ar.SUBTRACT: Infix("-", 65, 65, 66),
    ar.MULTIPLY: Infix("*", 70, 70, 71),
    ar.DIVIDE: Infix("/", 70, 70, 71),
    ar.QUOTIENT: Infix("/", 70, 70, 71),
    ar.REMAINDER: Infix("%", 70, 70, 71),
    ar.SCALE: Infix("•", 73, 74, 73),
    # Lean would take `x ^ -n` and `x ^ m ^ n` as they stand, but a reader should not have to.
    ar.POWER: Infix("^", 75, 76, 76),
}


def infix_of(term: Term) -> Infix | None:
    return _INFIX.get(term.head) if isinstance(term, App) else None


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
