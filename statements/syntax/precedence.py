"""Lean's infix operators, with how tightly each binds and what it asks of its two operands."""

from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.terms import ARROW, Notion


class Infix(NamedTuple):
    sign: str
    precedence: int
    left: int
    right: int


INFIX: dict[Notion, Infix] = {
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
