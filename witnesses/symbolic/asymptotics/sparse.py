"""Formulas that take another branch where a whole number is a square, as a sequence of sparse spikes does."""

import math
from collections.abc import Iterator, Mapping, Sequence

from lemmalab.witnesses.symbolic.algebra import linear_parts, whole_exponent
from lemmalab.witnesses.symbolic.asymptotics.differences import at
from lemmalab.witnesses.symbolic.nodes import (
    FALSE,
    TRUE,
    ZERO,
    Node,
    apply,
    constant,
    index_of,
    loop,
    schedule,
)


def is_square(number: Node) -> Node:
    return apply("eq", apply("floor", apply("sqrt", number)) ** 2, number)


def _tests(nodes: Sequence[Node], index: Node) -> dict[Node, int]:
    """Those that ask whether the index plus a whole number is a square, each with that number."""
    found = {}
    for node in schedule(nodes, lambda part: index.name not in part.free, into_loops=True):
        is_test = node.op == "eq" and whole_exponent(node.args[0]) == 2 and node is is_square(node.args[1])
        parts = linear_parts(node.args[1], index) if is_test and node.free == {index.name} else None
        if parts is not None and parts[0].number == 1 and parts[1].number is not None and parts[1].whole:
            found[node] = int(parts[1].number)
    return found


def _replaced(root: Node, changes: Mapping[Node, Node]) -> Node:
    changed = dict(changes)
    for node in schedule([root], lambda part: part in changes or not part.free, into_loops=True):
        if node not in changed:
            parts = tuple(changed.get(part, part) for part in node.args)
            changed[node] = node if parts == node.args else _rebuilt(node, parts)
    return changed[root]


def _rebuilt(node: Node, parts: Sequence[Node]) -> Node:
    if node.op == "if" and parts[0] in (TRUE, FALSE):
        return parts[1 if parts[0] is TRUE else 2]
    return ZERO if node.op == "div" and parts[0] is ZERO else node.rebuilt(parts)


def _where(node: Node, tests: Mapping[Node, int], shift: int | None) -> Node:
    """Where the index plus this shift is a square. Far out, it then is with no other shift."""
    return _replaced(node, {test: TRUE if own == shift else FALSE for test, own in tests.items()})


def branches(nodes: Sequence[Node], index: Node) -> Iterator[list[Node]]:
    """The formulas off the squares, and then along them. Nothing if they do not speak of squares."""
    tests = _tests(nodes, index) if index.whole else {}
    if tests:
        yield [_where(node, tests, None) for node in nodes]
    for shift in sorted(set(tests.values())):
        yield [at(_where(node, tests, shift), index, index**2 - shift) for node in nodes]


def _apart(body: Node, index: Node) -> tuple[Node, Node, int] | None:
    """For an index from 0: the terms off the squares, what the squares add in turn, and their shift."""
    tests = _tests([body], index)
    if len(shifts := set(tests.values())) != 1 or (shift := shifts.pop()) < 0:
        return None
    usual = _where(body, tests, None)
    return (
        usual,
        at(_where(body, tests, shift) - usual, index, (index + _first_root(shift)) ** 2 - shift),
        shift,
    )


def _first_root(shift: int) -> int:
    return math.isqrt(shift - 1) + 1 if shift else 0


def spikes_of(term: Node, index: Node) -> Node | None:
    """The terms of a series with the same sum, if all but those at the squares are 0."""
    found = _apart(term, index)
    return found[1] if found is not None and found[0] is ZERO else None


def with_spikes_summed_apart(root: Node) -> Node:
    """Equal to it wherever its sums are not empty."""
    changes = {}
    for node in schedule([root], into_loops=True):
        if node.op == "sum" and node.args[1] is ZERO and (found := _apart(node.args[0], index_of(node))):
            (usual, extra, shift), index, high = found, index_of(node), node.args[2]
            last = apply("floor", apply("sqrt", high + shift)) - constant(_first_root(shift))
            rest = ZERO if usual is ZERO else loop("sum", index, usual, ZERO, high)
            changes[node] = rest + loop("sum", index, extra, ZERO, last)
    return _replaced(root, changes) if changes else root
