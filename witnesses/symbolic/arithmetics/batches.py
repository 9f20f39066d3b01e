"""Run nodes on a batch of points in bare floats: ten times as fast as `Floats`, with no estimate of error."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import count
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from lemmalab.witnesses.symbolic.arithmetics.floats import Floats, Value, closed_float, float_steps
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import LOOPS, PROPOSITIONS, Node, variable, variables_in


def _divide(dividend: Array, divisor: Array, out: Array) -> None:
    divisor[divisor == 0] = np.inf
    np.divide(dividend, divisor, out=out)


def _choose(condition: Array, then: Array, otherwise: Array, out: Array) -> None:
    out[...] = np.where(condition, then, otherwise)


_DIRECT: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "div": _divide,
    "le": np.less_equal,
    "lt": np.less,
    "eq": np.equal,
    "ne": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "if": _choose,
}
_COST_OF_OTHERS = 12
"""What `Floats` takes for one operation, in direct ones."""
_NO_ERROR = np.float64(0)
_Operation: TypeAlias = Callable[..., Any]
"""It writes into `out`, and may spoil its operands, which are copies."""


class Batch:
    """Call it with numpy's warnings off.

    Each node has a row in one table. The nodes at one depth that share an operation take one call of numpy.
    """

    def __init__(self, unknowns: Sequence[Node], roots: Sequence[Node]) -> None:
        nodes = [node for node in float_steps(*roots) if node.op != "var"]
        numbers = [node for node in nodes if not _varies(node)]
        self._numbers = np.array([closed_float(node).value for node in numbers])[:, None]
        self.cost = sum(map(_cost, filter(_varies, nodes)))
        """Roughly the microseconds that a small batch takes, node by node."""
        slots = {node: slot for slot, node in enumerate([*unknowns, *numbers])}
        self._steps: list[tuple[slice, _Operation, Array]] = []
        for operation, group in _groups(filter(_varies, nodes)):
            inputs = np.array([[slots[x] for x in column] for column in zip(*group.values(), strict=True)])
            self._steps.append((slice(len(slots), len(slots) + len(group)), operation, inputs))
            slots.update(zip(group, count(len(slots))))
        self._size, self._roots = len(slots), np.array([slots[root] for root in roots])

    def __call__(self, rows: Array) -> Array:
        """A column for each root."""
        table, width = np.empty((self._size, len(rows))), rows.shape[1]
        table[:width], table[width : width + len(self._numbers)] = rows.T, self._numbers
        take = table.take
        for outputs, operation, inputs in self._steps:
            # To unpack an array would take as long as the operation does.
            operands = take(inputs, 0)
            if len(operands) == 2:
                operation(operands[0], operands[1], out=table[outputs])
            else:
                operation(*map(operands.__getitem__, range(len(operands))), out=table[outputs])
        return take(self._roots, 0).T


def _varies(node: Node) -> bool:
    return bool(node.free) or node.op in PROPOSITIONS


def _groups(nodes: Iterable[Node]) -> list[tuple[_Operation, dict[Node, Sequence[Node]]]]:
    """The shallowest first. Each gives its nodes with their inputs."""
    depths: dict[Node, int] = {}
    groups: defaultdict[tuple[int, _Operation], dict[Node, Sequence[Node]]] = defaultdict(dict)
    for node in nodes:
        operation, inputs = _direct(node) or _by_floats(node)
        depths[node] = 1 + max([depths.get(part, 0) for part in inputs])
        groups[depths[node], operation][node] = inputs
    return [(key[1], groups[key]) for key in sorted(groups, key=itemgetter(0))]


def _cost(node: Node) -> int:
    return 1 if _direct(node) else _COST_OF_OTHERS * (1 + 20 * (node.op in LOOPS))


def _direct(node: Node) -> tuple[_Operation, Sequence[Node]] | None:
    last = node.args[-1].number
    if node.op == "pow" and last is not None and last.denominator == 1 and last > 0:
        return (np.square, node.args[:1]) if last == 2 else (np.power, node.args)
    if node.op == "div" and last:
        return np.divide, node.args
    return (_DIRECT[node.op], node.args) if node.op in _DIRECT else None


def _by_floats(node: Node) -> tuple[_Operation, Sequence[Node]]:
    """With the nodes whose values it takes. A loop takes those of its variables."""
    if node.op in LOOPS:
        return _in_floats(node, *variables_in(node)), variables_in(node)
    inputs = list(dict.fromkeys(x for x in node.args if x.free))
    stand_ins = {x: variable(f"~{place}", x.kind) for place, x in enumerate(inputs)}
    return _in_floats(node.rebuilt(stand_ins.get(x, x) for x in node.args), *stand_ins.values()), inputs


@lru_cache(maxsize=1024)
def _in_floats(node: Node, *unknowns: Node) -> _Operation:
    """Nodes of one form get the same operation, and so join one group."""

    def operation(*operands: Array, out: Array) -> None:
        known = {x: Value(given.ravel(), _NO_ERROR) for x, given in zip(unknowns, operands, strict=True)}
        out.reshape(-1)[:] = Floats(known, out.size).value(node).value

    return operation
