"""Where a formula may fail to be smooth, how smooth its form shows it to be, and its derivative."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from lemmalab.witnesses.grounding.propositions import Prop, all_of, either, node_of_prop
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    Names,
    at,
    branch,
    compared,
    moving_parts,
    out_of_reach,
)
from lemmalab.witnesses.symbolic.algebra import chain_rule
from lemmalab.witnesses.symbolic.arithmetics.intervals import Intervals
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    LOOPS,
    ONE,
    PI,
    QUANTIFIERS,
    ZERO,
    Node,
    apply,
    constant,
    schedule,
)
from lemmalab.witnesses.symbolic.records import record_named
from lemmalab.witnesses.symbolic.translation import nodes_at

ANALYTIC, BROKEN = math.inf, -1
"""Orders of smoothness, beside the k of 𝒞ᵏ."""
SWITCHES = ("abs", "sign", "min", "max", *COMPARISONS)
"""Each is one smooth formula for each sign of its gap."""


class Signs(NamedTuple):
    """Exactly one holds."""

    negative: Prop
    zero: Prop
    positive: Prop

    @staticmethod
    def of(value: Scalar) -> "Signs":
        return Signs(compared("lt", value, 0), compared("eq", value, 0), compared("lt", 0, value))


def gaps(node: Node, names: Names) -> Sequence[Node]:
    """This one operation is smooth in its operands wherever none of these is 0."""
    first, last = node.args[0], node.args[-1]
    if node.op in SWITCHES:
        return [node.gap if len(node.args) == 2 else first]
    if node.op == "floor":
        return [first - node]
    if node.op in ("div", "pow"):
        is_plain = last.free.isdisjoint(names) and (node.op == "div" or last.kind == "nat")
        return [] if is_plain else [last if node.op == "div" else first]
    if node.op in (*LOOPS, *QUANTIFIERS):
        if order_of(node, names) < ANALYTIC:
            raise out_of_reach("a function holds a quantifier, or a long sum with kinks", [node], names)
        return []
    record = record_named(node.op)
    if record is None:
        return []
    record.required("derivative")
    return [] if record.breaks is None else nodes_at(record, "breaks", *node.args)


def is_off_breaks(root: Node, point: Mapping[Node, Scalar], *, is_branch: bool = False) -> Prop:
    """If so, the formula is smooth around the point. In a `branch`, every switch is settled already."""
    names = frozenset(x.name for x in point)
    parts = (part for part in moving_parts(root, names) if not (is_branch and part.op in SWITCHES))
    found = (gap for part in parts for gap in gaps(part, names))
    return all_of(is_never_zero(gap) or compared("ne", at(gap, point), 0) for gap in found)


def settled(node: Node, names: Names, signs: Signs) -> Node:
    """The operation on a stretch where its one gap has these signs. Junk values are written out."""
    first, last = node.args[0], node.args[-1]
    if node.op in COMPARISONS:
        allowed = {"le": signs[1:], "lt": signs[2:], "eq": signs[1:2], "ne": signs[::2]}
        return node_of_prop(either(*allowed[node.op]))
    if node.op in ("abs", "sign"):
        size = first if node.op == "abs" else branch(signs.zero, ZERO, ONE)
        return branch(signs.negative, -size, size)
    if node.op in ("min", "max"):
        return branch(signs.negative, *((last, first) if node.op == "min" else (first, last)))
    if node.op in ("div", "log", "sqrt") and signs.zero is True:
        return ZERO
    if node.op in ("log", "sqrt") and signs.negative is True:
        return apply("log", -first) if node.op == "log" else ZERO
    if node.op == "pow" and signs.zero is True:
        if not last.free.isdisjoint(names):
            raise out_of_reach("0 is raised to a varying power", [node], names)
        return ZERO**last
    if node.op == "pow" and signs.negative is True and not last.whole:
        return (-first) ** last * apply("cos", PI * last)
    return node


@lru_cache(maxsize=4096)
def is_never_zero(node: Node) -> bool:
    if node.op in ("mul", "div", "neg"):
        return all(map(is_never_zero, node.args))
    return is_positive(node) or not Intervals({}).value(node).holds_zero


def is_positive(node: Node) -> bool:
    if node.op in ("sqrt", "pow") and is_positive(node.args[0]):
        return True
    return node.op == "exp" or bool(Intervals({}).value(node).low > 0)


@lru_cache(maxsize=4096)
def order_of(root: Node, names: Names) -> float:
    """A k for which its form shows it to be 𝒞ᵏ everywhere. It may be smoother."""
    orders: dict[Node, float] = {}
    for node in schedule([root], lambda node: node.free.isdisjoint(names), into_loops=True):
        is_plain = node.free.isdisjoint(names) or not node.args
        orders[node] = ANALYTIC if is_plain else _order(node, names, orders)
    return orders[root]


def _order(node: Node, names: Names, orders: Mapping[Node, float]) -> float:
    first, last, inner = node.args[0], node.args[-1], min(orders[part] for part in node.args)
    if node.op == "pow" and last.number is not None and last.number > 1 and _is_hinge(first):
        return min(math.ceil(last.number) - 1, *(orders[part] for part in first.args))
    if node.op in ("abs", "min", "max"):
        return min(0, inner)
    if node.op in ("add", "sub", "mul", "neg", "if", "sum"):
        return inner
    record = record_named(node.op)
    is_smooth_inside = node.op in ("div", "pow") or (record is not None and record.derivative is not None)
    if is_smooth_inside and all(map(is_never_zero, gaps(node, names))):
        return inner
    is_root = node.op == "sqrt" or (node.op == "pow" and (last.number or 0) > 0)
    return min(0, inner) if is_root else BROKEN


def _is_hinge(node: Node) -> bool:
    return node.op == "abs" or (node.op == "max" and ZERO in node.args)


@lru_cache(maxsize=4096)
def slope(root: Node, x: Node) -> Node:
    """Right off the breaks, and everywhere if `order_of` is at least 1."""
    slopes: dict[Node, Node] = {}
    for node in schedule([root], lambda node: x.name not in node.free, into_loops=True):
        if x.name not in node.free or node is x:
            slopes[node] = ONE if node is x else ZERO
        elif node.op == "pow":
            slopes[node] = _power_rule(node, slopes)
        elif node.op == "if":
            slopes[node] = branch(node.args[0], slopes[node.args[1]], slopes[node.args[2]])
        elif node.op == "div" and slopes[node.args[0]] is slopes[node.args[1]] is ZERO:
            slopes[node] = ZERO
        else:
            slopes[node] = chain_rule(node, [slopes[part] for part in node.args])
    return slopes[root]


def _power_rule(node: Node, slopes: Mapping[Node, Node]) -> Node:
    base, exponent = node.args
    if slopes[exponent] is ZERO:
        inner = slopes[base]
        if base.op == "max" and _is_hinge(base) and (exponent.number or 0) > 1:
            # Where the hinge is flat the power is 0, and without a jump in it the form stays continuous.
            inner = slopes[base.args[base.args[0] is ZERO]]
        return exponent * base ** (exponent - 1) * inner
    usual = chain_rule(node, [slopes[base], slopes[exponent]])
    # Of a negative base, the power has the factor cos(π·exponent).
    turning = PI * slopes[exponent] * (-base) ** exponent * apply("sin", PI * exponent)
    return usual if is_positive(base) else branch(compared("lt", base, 0), usual - turning, usual)


def repeated_slope(root: Node, x: Node, times: int) -> Node:
    for _ in range(times):
        root = slope(root, x)
    return constant(root)
