"""Run nodes on one point in quantities: exactly where that can be done, and with junk values recorded.

`quantity_of(node, values)` gives a number and `truth_of(node, values)` a proposition's truth. `values`
holds the variables by name. `exact_operation(notion)` is a recorded function's meaning on quantities.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Generator, Mapping
from functools import cache
from typing import Any, TypeAlias

from flint import fmpq

from lemmalab.statements.core.sorts import REAL, TYPE
from lemmalab.statements.core.terms import App, Notion, Var
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity, derived, monotone
from lemmalab.witnesses.numbers.truth import Truth, all_of, any_of, compare
from lemmalab.witnesses.symbolic.nodes import COMPARISONS, LOOPS, Node, variable
from lemmalab.witnesses.symbolic.records import ScalarFunction, record_of, required_record
from lemmalab.witnesses.symbolic.translation import KINDS, is_built_in, node_at, node_of

MAX_TERMS = 200_000
"""The terms of all the loops that one evaluation may run."""
_OPERATIONS: dict[str, Callable[..., Quantity]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    "div": operator.truediv,
    "pow": elementary.rpow,
    "min": elementary.minimum,
    "max": elementary.maximum,
    "floor": elementary.floor,
    "sign": elementary.sign,
    "pi": elementary.pi,
}


_Charge: TypeAlias = Callable[[int], None]


def _free_of_charge(_: int) -> None:
    pass


def quantity_of(node: Node, values: Mapping[str, Quantity], charge: _Charge = _free_of_charge) -> Quantity:
    """Raises `Undecided` where the error hides which branch holds, and `NoMethod` past `MAX_TERMS`.

    `charge` is told the number of terms of each sum or product, before they are worked out.
    """
    quantity: Quantity = _Run(values, charge).value(node)
    return quantity


def truth_of(node: Node, values: Mapping[str, Quantity], charge: _Charge = _free_of_charge) -> Truth:
    """As `quantity_of`. The second operand of `and` or `or` is left alone if the first settles it."""
    truth: Truth = _Run(values, charge).value(node)
    return truth


def exact_operation(notion: Notion) -> Callable[..., Quantity] | None:
    record = record_of(notion)
    return None if record is None else exact_form(record)


def language_operation(term: App) -> Callable[..., Quantity] | None:
    """What the operator at the head of a scalar term does to quantities, by the node that it becomes."""
    if not is_built_in(term.head):
        return None
    names = [f"x{place}" for place, argument in enumerate(term.arguments) if argument.sort != TYPE]
    operands = [Var(name, argument.sort) for name, argument in zip(names, term.arguments, strict=False)]
    node = node_of(term.rebuilt([*operands, *term.arguments[len(operands) :]]))
    if node.op == "var":
        return lambda value: value
    if node.op in _OPERATIONS and [operand.name for operand in node.args] == names:
        return _OPERATIONS[node.op]
    return lambda *values: quantity_of(node, dict(zip(names, values, strict=True)))


@cache
def exact_form(record: ScalarFunction) -> Callable[..., Quantity]:
    if record.exact is not None:
        return record.exact
    if record.formula is None:
        return from_ball(record)
    parameters = [variable(parameter.name, KINDS[parameter.sort]) for parameter in record.notion.parameters]
    body, names = node_at(record, "formula", *parameters), [parameter.name for parameter in parameters]
    return lambda *operands: elementary.depending(
        quantity_of(body, dict(zip(names, operands, strict=True))), *operands
    )


def from_ball(record: ScalarFunction) -> Callable[..., Quantity]:
    """The meaning on quantities that a record's `rational` and `ball` give."""
    on_balls, is_monotone = record.required("ball"), True in (record.increasing, record.decreasing)

    def function(*operands: Quantity) -> Quantity:
        is_rational = all(operand.is_exact for operand in operands)
        known = record.rational(*(operand.fraction for operand in operands)) if is_rational else None
        if known is not None:
            return elementary.depending(Quantity.of(known), *operands)
        balls = [operand.ball for operand in operands]
        ball = monotone(on_balls, *balls) if is_monotone else on_balls(*balls)
        whole = ball.unique_fmpz() if record.notion.result != REAL or ball.is_integer() else None
        if whole is not None:
            return elementary.depending(Quantity.of(whole), *operands)
        return derived(
            fmpq(0), ball, function, record.spelling.in_sympy or record.required("in_sympy"), *operands
        )

    return function


class _Frame:
    """The values of the nodes that depend on one value of a loop's index, or at the root, on none."""

    def __init__(self, values: Mapping[str, Quantity], parent: _Frame | None = None) -> None:
        self.values, self.parent = values, parent
        self.known: dict[Node, Any] = {}

    def holding(self, node: Node) -> _Frame:
        frame = self
        while frame.parent is not None and node.free.isdisjoint(frame.values):
            frame = frame.parent
        return frame


_Steps: TypeAlias = Generator[tuple[Node, _Frame], Any, Any]
"""The computation of one node. It yields each operand that it needs, and is sent its value."""


class _Run:
    """It keeps a stack of its own, as graphs are deeper than Python's."""

    def __init__(self, values: Mapping[str, Quantity], charge: _Charge) -> None:
        self.root, self.terms_left, self.charge = _Frame(values), MAX_TERMS, charge

    def value(self, root: Node) -> Any:
        pending, value = [(root, self.root, self._steps(root, self.root))], None
        while pending:
            node, frame, steps = pending[-1]
            try:
                operand, inner = steps.send(value)
            except StopIteration as finished:
                value = frame.known[node] = finished.value
                pending.pop()
                continue
            inner = inner.holding(operand)
            value = inner.known.get(operand)
            if value is None:
                pending.append((operand, inner, self._steps(operand, inner)))
        return value

    def _steps(self, node: Node, frame: _Frame) -> _Steps:
        if node.number is not None:
            return Quantity.of(node.number)
        if node.op == "var":
            return frame.values[node.name]
        if node.op == "undecided":
            return Truth(None)
        if node.op in LOOPS:
            return (yield from self._loop(node, frame))
        if node.op == "if":
            return (yield from _branch(node, frame))
        if node.op in ("and", "or"):
            first = yield node.args[0], frame
            if first.holds is (node.op == "or"):
                return first
            return (any_of if node.op == "or" else all_of)([first, (yield node.args[1], frame)])
        is_function = node.op not in _OPERATIONS and node.op not in COMPARISONS
        operation = exact_form(required_record(node.op)) if is_function else _OPERATIONS.get(node.op)
        operands = []
        for operand in node.args:
            operands.append((yield operand, frame))
        return compare(node.op, *operands) if operation is None else operation(*operands)

    def _loop(self, node: Node, frame: _Frame) -> _Steps:
        low, high = (yield node.args[1], frame), (yield node.args[2], frame)
        is_sum, indices = node.op == "sum", range(int(low), int(high) + 1)
        self.terms_left -= max(0, indices.stop - indices.start)
        if self.terms_left < 0:
            raise NoMethod(f"sums and products may have at most {MAX_TERMS} terms in all")
        self.charge(len(indices))
        total = elementary.depending(Quantity.of(0 if is_sum else 1), low, high)
        for index in indices:
            term = yield node.args[0], _Frame({node.name: Quantity.of(index)}, frame)
            total = total + term if is_sum else total * term
        return total if indices else total.as_junk("an empty sum is 0" if is_sum else "an empty product is 1")


def _branch(node: Node, frame: _Frame) -> _Steps:
    condition = yield node.args[0], frame
    if condition.holds is None:
        raise Undecided("cannot tell whether the condition of an `if` holds")
    value = yield node.args[1 if condition.holds else 2], frame
    if isinstance(value, Truth):
        return value._replace(origin=value.origin.merged(condition.origin))
    return value.using(condition.origin)
