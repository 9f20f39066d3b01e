"""Run nodes on a batch of points in bare floats: ten times as fast as `Floats`, with no estimate of error."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from lemmalab.witnesses.symbolic.arithmetics.floats import Floats, Value, closed_float, float_steps
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import LOOPS, PROPOSITIONS, Node, variable, variables_in

_DIRECT: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "div": lambda a, b: a / np.where(b == 0, np.inf, b),
    "le": np.less_equal,
    "lt": np.less,
    "eq": np.equal,
    "ne": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "if": np.where,
}
_COST_OF_OTHERS = 12
"""What `Floats` takes for one operation, in direct ones."""


class Batch:
    """Call it with numpy's warnings off."""

    def __init__(self, unknowns: Sequence[Node], roots: Sequence[Node]) -> None:
        self.width, nodes = len(unknowns), list(dict.fromkeys([*unknowns, *float_steps(*roots)]))
        slots = {node: slot for slot, node in enumerate(nodes)}
        self._roots = [slots[root] for root in roots]
        self._constants = [None if _varies(node) else closed_float(node).value for node in nodes]
        self._steps: list[tuple[int, Callable[..., Any], Callable[[list[Any]], Any]]] = []
        self.cost = 0
        """Roughly the microseconds that a small batch takes."""
        for node in filter(_varies, nodes[self.width :]):
            function = _operation(node)
            self.cost += 1 if function is not None else _COST_OF_OTHERS * (1 + 20 * bool(node.name))
            function, inputs = _by_floats(node) if function is None else (function, node.args)
            self._steps.append((slots[node], function, _fetching([slots[x] for x in inputs])))

    def __call__(self, rows: Array) -> Array:
        """A column for each root."""
        values = self._constants.copy()
        values[: self.width] = np.ascontiguousarray(rows.T)
        for slot, function, operands in self._steps:
            values[slot] = function(*operands(values))
        found = np.empty((len(self._roots), len(rows)))
        for place, slot in enumerate(self._roots):
            found[place] = values[slot]
        return found.T


def _fetching(slots: Sequence[int]) -> Callable[[list[Any]], Any]:
    """For a single slot, `itemgetter` would give the bare value."""
    return itemgetter(*slots) if len(slots) > 1 else lambda values: [values[slot] for slot in slots]


def _varies(node: Node) -> bool:
    return bool(node.free) or node.op in PROPOSITIONS


def _operation(node: Node) -> Callable[..., Any] | None:
    if node.op == "div" and node.args[1].number:
        return np.divide
    exponent = node.args[1].number if node.op == "pow" else None
    if exponent is not None and exponent.denominator == 1 and exponent > 0:
        return (lambda base, _: base * base) if exponent == 2 else np.power
    return _DIRECT.get(node.op)


def _by_floats(node: Node) -> tuple[Callable[..., Any], Sequence[Node]]:
    """With the nodes whose values it takes. A loop takes those of its variables."""
    inputs = variables_in(node) if node.op in LOOPS else [x for x in node.args if x.free]
    stand_ins = {x: x if node.op in LOOPS else variable(f"~{i}", x.kind) for i, x in enumerate(inputs)}
    alone = node if node.op in LOOPS else node.rebuilt(stand_ins.get(x, x) for x in node.args)

    def operation(*operands: Any) -> Any:
        known = {stand_ins[x]: Value(given, np.float64(0)) for x, given in zip(inputs, operands, strict=True)}
        return Floats(known, max(map(np.size, operands))).column(alone)

    return operation, inputs
