"""Terms as plain text, for terminals and messages."""

from decimal import Decimal

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Opaque, Projection
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import Pair
from lemmalab.statements.core.terms import (
    ATOM,
    App,
    Apply,
    Lambda,
    Let,
    Local,
    Notion,
    Num,
    Term,
    Transparent,
    Var,
)
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.statements.syntax.precedence import INFIX, Infix

_INFIX = INFIX | {
    Pair: Infix("×", 35, 36, 35),
    fn.member: Infix("∈", 50, 51, 51),
    ar.SCALE: INFIX[ar.MULTIPLY],
    ar.QUOTIENT: Infix("//", 70, 70, 71),
    ar.POWER: Infix("^", 75, 76, 75),
}
_UNSPACED = ("*", "/", "^")
_AROUND: dict[Notion, str] = {
    ar.ABS: "||",
    **dict.fromkeys([linear.norm, linear.enorm], "‖‖"),
    **dict.fromkeys([fn.floor, fn.nat_floor], "⌊⌋"),
    **dict.fromkeys([fn.ceiling, fn.nat_ceiling], "⌈⌉"),
}


def numeral(number: Num) -> str:
    """Its digits, in scientific form where a decimal would need many zeros."""
    if number.value.denominator == 1:
        return f"{Decimal(number.value.numerator):f}"
    places = next(
        n for n in range(number.value.denominator.bit_length()) if 10**n % number.value.denominator == 0
    )
    digits = Decimal(int(number.value * 10**places)).as_tuple().digits
    return str(Decimal((0, digits, -places))).lower()


def text(term: Term, precedence: int = 0) -> str:
    """The term, in brackets if it binds less tightly than `precedence`."""
    shown, strength = _shown(term)
    return shown if strength >= precedence else f"({shown})"


def _shown(term: Term) -> tuple[str, int]:
    if isinstance(term, Var):
        return term.name, ATOM
    if isinstance(term, Num):
        return numeral(term), ATOM
    if isinstance(term, Local):
        return term.variable.name, ATOM
    if isinstance(term, Let):
        return f"let {text(term.local)} := {text(term.local.body)}; {text(term.body)}", 0
    if isinstance(term, Transparent):
        return _shown(term.body)
    if isinstance(term, Lambda):
        return f"{term.variable.name} ↦ {text(term.body)}", 0
    if isinstance(term, Apply):
        return f"{text(term.children[0], ATOM)}({text(term.children[1])})", ATOM
    assert isinstance(term, App)
    return _call(term) if term.is_partial else _operation(term)


def _operation(term: App) -> tuple[str, int]:
    head, operands = term.head, term.arguments
    if head in _INFIX:
        sign, strength, left, right = _INFIX[head]
        between = sign if sign in _UNSPACED else f" {sign} "
        return text(operands[0], left) + between + text(operands[1], right), strength
    if head in _AROUND:
        return _AROUND[head][0] + text(operands[0]) + _AROUND[head][1], ATOM
    if head in logic.QUANTIFIERS:
        function = as_lambda(operands[0])
        return f"{logic.QUANTIFIERS[head]} {function.variable.name}, {text(function.body)}", 0
    if head == ar.CAST or _is_unwritten(head):
        return _shown(operands[0])
    if head == ar.NEGATE:
        return "-" + text(operands[0], 71), 70
    if head == logic.NOT:
        return "¬" + text(operands[0], 51), 40
    if head == ar.INVERSE:
        return text(operands[0], ATOM) + "⁻¹", 80
    if head in (fn.SUM, fn.PRODUCT):
        function = as_lambda(operands[0])
        limits = ", ".join(map(text, (function.variable, *operands[1:])))
        return f"{head.name}({text(function.body)}, ({limits}))", ATOM
    if head in (fn.SUM_ALL, fn.PRODUCT_ALL):
        function = as_lambda(operands[0])
        return f"{head.name.removesuffix('All')}({text(function.body)}, {function.variable})", ATOM
    return _call(term)


def _is_unwritten(notion: Notion) -> bool:
    """A change of type, which papers leave out and so does its LaTeX."""
    return notion.latex is not None and [notion.latex.template] == [f"#{p.name}" for p in notion.parameters]


def _call(term: App) -> tuple[str, int]:
    name = term.head.name.rpartition(".")[2]
    arguments = term.arguments
    if isinstance(term.head, Opaque):
        name, arguments = f"?{term.head.name}", arguments[: term.head.written]
    if isinstance(term.head, Projection) or not arguments:
        return name, ATOM
    return f"{name}({', '.join(map(text, arguments))})", ATOM
