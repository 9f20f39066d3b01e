"""Terms as plain text, for terminals and messages."""

from decimal import Decimal

from lemmalab.statements.rewriting import as_lambda
from lemmalab.statements.terms import ATOM, App, Apply, Lambda, Let, Local, Num, Term, Transparent, Var

# name: (sign, precedence, precedence of the left operand, of the right one)
_INFIX = {
    "iff": (" ↔ ", 20, 21, 21),
    "implies": (" → ", 25, 26, 25),
    "Arrow": (" → ", 25, 26, 25),
    "or": (" ∨ ", 30, 31, 30),
    "and": (" ∧ ", 35, 36, 35),
    "Prod": (" × ", 35, 36, 35),
    "add": (" + ", 65, 65, 66),
    "subtract": (" - ", 65, 65, 66),
    "multiply": ("*", 70, 70, 71),
    "scale": ("*", 70, 70, 71),
    "divide": ("/", 70, 70, 71),
    "quotient": (" // ", 70, 70, 71),
    "remainder": (" % ", 70, 70, 71),
    "power": ("^", 75, 76, 75),
} | {
    name: (f" {sign} ", 50, 51, 51)
    for name, sign in zip(("le", "lt", "ge", "gt", "eq", "ne", "member"), "≤<≥>=≠∈", strict=True)
}
_AROUND = {"abs": "||", "norm": "‖‖", "enorm": "‖‖", "floor": "⌊⌋", "nat_floor": "⌊⌋"}
_AROUND |= {"ceiling": "⌈⌉", "nat_ceiling": "⌈⌉"}
_QUANTIFIERS = {"forall": "∀", "exists": "∃", "exists_least": "∃", "exists_unique": "∃!"}
_UNWRITTEN = {
    "cast",
    "ENNReal.ofReal",
    "ENNReal.toReal",
    "Real.toNNReal",
    "WithLp.ofLp",
    "WithLp.toLp",
    "extended",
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
    name, operands = term.head.name, term.arguments
    if name in _INFIX and len(operands) == 2:
        sign, strength, left, right = _INFIX[name]
        return text(operands[0], left) + sign + text(operands[1], right), strength
    if name in _AROUND:
        return _AROUND[name][0] + text(operands[0]) + _AROUND[name][1], ATOM
    if name in _QUANTIFIERS:
        function = as_lambda(operands[0])
        return f"{_QUANTIFIERS[name]} {function.variable.name}, {text(function.body)}", 0
    if name in _UNWRITTEN:
        return _shown(operands[0])
    if name in ("negate", "not"):
        return ("-" + text(operands[0], 71), 70) if name == "negate" else ("¬" + text(operands[0], 51), 40)
    if name == "inverse":
        return text(operands[0], ATOM) + "⁻¹", 80
    if name in ("Sum", "Product"):
        function = as_lambda(operands[0])
        limits = ", ".join(map(text, (function.variable, *operands[1:])))
        return f"{name}({text(function.body)}, ({limits}))", ATOM
    return _call(term)


def _call(term: App) -> tuple[str, int]:
    name = term.head.name.rpartition(".")[2]
    if hasattr(term.head, "field"):
        return name, ATOM
    return (f"{name}({', '.join(map(text, term.arguments))})" if term.arguments else name), ATOM
