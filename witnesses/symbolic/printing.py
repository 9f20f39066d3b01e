"""Nodes as the text of a formula."""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import count

from flint import fmpz

from lemmalab.statements.core.sorts import REAL
from lemmalab.witnesses.symbolic.nodes import LOOPS, Node, schedule
from lemmalab.witnesses.symbolic.plain_numbers import decimal_parts
from lemmalab.witnesses.symbolic.records import record_named

_INFIX = {"add": (" + ", 1), "sub": (" - ", 1), "mul": ("*", 2), "div": ("/", 2), "pow": ("**", 4)}
_READS_AS_WHOLE = re.compile(r"[0-9]+|[^\W\d]\w*")
_CALLS = {"abs": "Abs", **{op: op.capitalize() for op in ("min", "max", "le", "lt", "eq", "ne", "and", "or")}}


def _number_text(number: Fraction) -> tuple[str, int]:
    parts = decimal_parts(number)
    parts = parts if parts is not None and abs(parts[0]) < 10**100 else None
    if parts is not None and (parts[1] > 6 or abs(number) < 1e-6):
        digits, power = parts
        text = (
            f"{fmpz(digits)}e{power}"
            if abs(power) < 300
            else f"{fmpz(digits)}*10**{power}".removeprefix("1*")
        )
        return text, 1 if number < 0 else 2
    if parts is not None and number.denominator > 100:
        return f"{Decimal(f'{parts[0]}e{parts[1]}'):f}", 1 if number < 0 else 5
    if number.denominator == 1:
        return str(fmpz(number.numerator)), 1 if number < 0 else 5
    return f"{fmpz(number.numerator)}/{fmpz(number.denominator)}", 1 if number < 0 else 2


def written_size(root: Node) -> int:
    """Its operations as text, where a shared part is written anew each time."""
    sizes: dict[Node, int] = {}
    for node in schedule([root], into_loops=True):
        sizes[node] = 1 + sum(sizes[arg] for arg in node.args)
    return sizes[root]


def text_of(root: Node) -> str:
    """In the syntax of formulas. A variable's name may be any text that binds as a call does."""
    shown: dict[Node, tuple[str, int]] = {}
    nodes = schedule([root], into_loops=True)
    names = _index_names(nodes)

    def operand(node: Node, strength: int = 0) -> str:
        text, binds = shown[node]
        return text if binds >= strength else f"({text})"

    for node in nodes:
        if node.number is not None:
            shown[node] = _number_text(node.number)
        elif node.op in _INFIX:
            sign, strength = _INFIX[node.op]
            is_signed_factor = strength == 2 and node.args[0].number is not None
            left = operand(node.args[0], 0 if is_signed_factor else strength + (node.op == "pow"))
            shown[node] = left + sign + operand(node.args[1], strength + 1), strength
        elif node.op == "neg":
            shown[node] = "-" + operand(node.args[0], 2), 1
        else:
            shown[node] = (
                _call_text(node, names.get(node.name, node.name), [operand(arg) for arg in node.args]),
                5,
            )
    return operand(root)


def _index_names(nodes: list[Node]) -> dict[str, str]:
    """A name for each loop's index that a formula may use, and that no variable has."""
    taken = {node.name for node in nodes}
    indices = dict.fromkeys(node.name for node in nodes if node.op in LOOPS and not node.name.isidentifier())
    return dict(zip(indices, (name for n in count() if (name := f"k_{n}") not in taken), strict=False))


def _call_text(node: Node, name: str, operands: list[str]) -> str:
    if (record := record_named(node.op)) is not None:
        # The parser takes 2**k or 1e20 for a real number, though its node is known to be whole.
        wholes = (parameter.sort != REAL for parameter in record.notion.parameters)
        arguments = (
            f"floor({text})" if whole and not _READS_AS_WHOLE.fullmatch(text) else text
            for whole, text in zip(wholes, operands, strict=True)
        )
        return f"{record.spelling.names[0]}({', '.join(arguments)})"
    if node.op in LOOPS:
        return f"{node.op.capitalize()}({operands[0]}, ({name}, {operands[1]}, {operands[2]}))"
    if node.op == "if":
        return f"Piecewise(({operands[1]}, {operands[0]}), ({operands[2]}, True))"
    return f"{_CALLS.get(node.op, node.op)}({', '.join(operands)})" if operands else name or node.op
