"""Scalar formulas as a graph of a few operations, which every arithmetic of the search runs.

A statement's terms carry sorts, casts, definitions and names. Nodes keep only the meaning, on the
reals and with Lean's total functions. Equal nodes are one object, so they compare by identity.
An operation is one of the few that are named here, or a function with a record (`records.py`).
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, TypeAlias
from weakref import ref

from flint import fmpz

from lemmalab.statements.core.sorts import INT, NAT
from lemmalab.witnesses.symbolic.records import record_named

Kind: TypeAlias = Literal["real", "int", "nat"]
Operand: TypeAlias = "Node | int | Fraction"

COMPARISONS = ("le", "lt", "eq", "ne")
QUANTIFIERS = ("forall", "exists")
"""Their operands are a variable and a body. No arithmetic runs them, nor an undecided proposition."""
PROPOSITIONS = (*COMPARISONS, *QUANTIFIERS, "and", "or", "undecided")
_DUALS = {"and": "or", "or": "and", "forall": "exists", "exists": "forall"}
LOOPS = ("sum", "product")
_RING_OPERATIONS = ("add", "sub", "mul", "neg")
_BINDERS, _BEYOND_ARITHMETIC = frozenset([*LOOPS, *QUANTIFIERS]), frozenset([*QUANTIFIERS, "undecided"])
_NO_NAMES = frozenset[str]()
_MAX_FOLDED_BITS = 20_000
_FOLDS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    "min": min,
    "max": max,
    "floor": lambda value: value // 1,
    "div": lambda dividend, divisor: dividend / divisor if divisor else None,
    "pow": lambda base, exponent: rational_power(base, exponent),
}
_interned: dict[object, ref[Node]] = {}
"""A `WeakValueDictionary` would take as long as all else that making a node does."""


def _operator(op: str, *, reflected: bool = False) -> Callable[[Node, Operand], Node]:
    return lambda self, other: apply(op, other, self) if reflected else apply(op, self, other)


class Node:
    """`name` is that of a variable or of a loop's index. A loop's operands are its body and its two ends."""

    def __init__(
        self, op: str, args: tuple[Node, ...], name: str, number: Fraction | None, kind: Kind
    ) -> None:
        self.op, self.args, self.name, self.number, self.kind = op, args, name, number, kind
        free, is_plain = frozenset([name]) if op == "var" else _NO_NAMES, op not in _BEYOND_ARITHMETIC
        for arg in args:
            # Most nodes can share the set of one operand.
            free = arg.free if free <= arg.free else free | arg.free
            is_plain = is_plain and arg.is_plain
        if op in _BINDERS:
            free -= {name if op in LOOPS else args[0].name}
        self.free: frozenset[str] = free
        self.is_plain: bool = is_plain
        """Whether it holds no quantifier and no undecided proposition, so that the arithmetics can run it."""

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", reflected=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", reflected=True)
    __pow__ = _operator("pow")

    def __neg__(self) -> Node:
        return apply("neg", self)

    @property
    def whole(self) -> bool:
        return self.kind != "real"

    @property
    def gap(self) -> Node:
        """Of a comparison: its right side minus its left."""
        return self.args[1] - self.args[0]

    @cached_property
    def inputs(self) -> tuple[Node, ...]:
        """What must have a value first. For a loop, that is its ends and all that its index leaves alone."""
        if self.op not in LOOPS:
            return self.args
        inner = schedule(self.args[:1], lambda node: self.name not in node.free)
        return (*self.args[1:], *(node for node in inner if self.name not in node.free))

    @cached_property
    def loop_steps(self) -> tuple[Node, ...]:
        """What a loop computes anew for each value of its index."""
        return tuple(node for node in steps(self.args[0]) if self.name in node.free and node.op != "var")

    def rebuilt(self, args: Iterable[Node]) -> Node:
        return _intern(self.op, tuple(args), self.name) if self.op in LOOPS else apply(self.op, *args)


def _intern(op: str, args: tuple[Node, ...] = (), name: str = "", kind: Kind | None = None) -> Node:
    key = op, args, name, kind
    known = _interned.get(key)
    return (known and known()) or _kept(key, Node(op, args, name, None, kind or _kind_of(op, args)))


def _kept(key: object, node: Node) -> Node:
    """Until nothing else holds it."""
    _interned[key] = ref(node, partial(_interned.pop, key))
    return node


def _kind_of(op: str, args: tuple[Node, ...]) -> Kind:
    if op in PROPOSITIONS or (op in _RING_OPERATIONS and args[0].kind == "real"):
        return "real"
    if (record := record_named(op)) is not None:
        return "nat" if record.notion.result == NAT else "int" if record.notion.result == INT else "real"
    if op in ("floor", "sign"):
        return "int"
    kinds = [arg.kind for arg in (args[:1] if op in LOOPS else args[1:] if op == "if" else args)]
    if op == "pow":
        return kinds[0] if kinds[1] == "nat" else "real"
    if "real" in kinds or op not in (*_RING_OPERATIONS, "abs", "min", "max", "if", *LOOPS):
        return "real"
    if op == "abs" or (op == "max" and "nat" in kinds):
        return "nat"
    return "int" if op in ("sub", "neg") or "int" in kinds else "nat"


def constant(value: Operand) -> Node:
    return value if isinstance(value, Node) else _number(value)


def _number(value: int | Fraction) -> Node:
    return _ratio(value.numerator, value.denominator)


@lru_cache(maxsize=1024)
def _ratio(numerator: int, denominator: int) -> Node:
    """Two whole numbers are hashed far sooner than their fraction."""
    key = numerator, denominator
    known = _interned.get(key)
    kind: Kind = "real" if denominator != 1 else "int" if numerator < 0 else "nat"
    return (known and known()) or _kept(key, Node("const", (), "", Fraction(*key), kind))


def variable(name: str, kind: Kind = "real") -> Node:
    return _intern("var", name=name, kind=kind)


def loop(op: str, index: Node, body: Node, low: Node, high: Node) -> Node:
    """The index is bound in the body. Its name must not occur in the ends."""
    return _intern(op, (body, low, high), index.name)


def undecided(reason: str) -> Node:
    """A proposition of unknown truth."""
    return _intern("undecided", name=reason)


def index_of(node: Node) -> Node:
    return variable(node.name, "int")


ZERO, ONE, PI = constant(0), constant(1), _intern("pi")
TRUE, FALSE = _intern("le", (ZERO, ZERO)), _intern("lt", (ZERO, ZERO))


def apply(op: str, *operands: Operand) -> Node:
    """One operation, simplified only in ways that hold for Lean's total functions too."""
    args = tuple([operand if isinstance(operand, Node) else _number(operand) for operand in operands])
    first, last, record = args[0], args[-1], record_named(op)
    if first.number is not None and last.number is not None and (folded := _folded(op, args)) is not None:
        return folded
    if record is not None and (inner := record_named(first.op)) and inner.notion is record.undoes:
        return first.args[0]
    return _simplified(op, first, last) or _intern(op, args)


def _folded(op: str, args: tuple[Node, ...]) -> Node | None:
    record, numbers = record_named(op), [arg.number for arg in args if arg.number is not None]
    fold = _FOLDS.get(op) if record is None else record.rational
    value = fold(*numbers) if fold is not None and len(numbers) == len(args) else None
    return None if value is None or _bits(value) > _MAX_FOLDED_BITS else _number(value)


def _simplified(op: str, first: Node, last: Node) -> Node | None:
    match op:
        case "add":
            return first if last is ZERO else last if first is ZERO else None
        case "sub":
            return first if last is ZERO else ZERO if first is last else -last if first is ZERO else None
        case "mul" if first is ZERO or last is ZERO:
            return ZERO
        case "mul" if first is ONE:
            return last
        case "mul" | "div" | "pow" if last is ONE:
            return first
        case "neg" if first.op == "sub":
            return first.args[1] - first.args[0]
        case "neg" if first.op == "neg":
            return first.args[0]
        case "floor" if first.whole:
            return first
    return None


def _bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def rational_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    """None unless it is rational, of modest size, and defined on paper."""
    degree = exponent.denominator
    if _bits(base) * abs(exponent) > _MAX_FOLDED_BITS or degree > 64:
        return None
    if (base == 0 and exponent <= 0) or (base < 0 and degree > 1):
        return None
    root = base if degree == 1 else Fraction(*(int(fmpz(n).root(degree)) for n in base.as_integer_ratio()))
    return root**exponent.numerator if root**degree == base else None


def combined(op: str, parts: Iterable[Node], empty: Node) -> Node:
    """Many operands under one associative operation, as a shallow tree."""
    level = list(parts) or [empty]
    while len(level) > 1:
        odd_one = level[-1:] if len(level) % 2 else []
        level = [apply(op, *pair) for pair in zip(level[::2], level[1::2], strict=False)] + odd_one
    return level[0]


def conjunction(claims: Iterable[Node]) -> Node:
    return combined("and", claims, TRUE)


def conjuncts(claim: Node) -> list[Node]:
    return [part for part in schedule([claim], lambda node: node.op != "and") if part.op != "and"]


def negation(claim: Node) -> Node:
    """There is no node for ¬: it goes down to the comparisons."""
    negated: dict[Node, Node] = {}
    for node in schedule([claim], lambda node: node.op in COMPARISONS):
        if node.op in COMPARISONS:
            opposite = {"le": "lt", "lt": "le", "eq": "ne", "ne": "eq"}[node.op]
            negated[node] = apply(opposite, *reversed(node.args))
        elif node.op in _DUALS:
            negated[node] = apply(_DUALS[node.op], *(negated[arg] for arg in node.args))
        else:
            negated[node] = node
    return negated[claim]


def schedule(
    roots: Iterable[Node], is_leaf: Callable[[Node], bool] | None = None, *, into_loops: bool = False
) -> list[Node]:
    """Each node once, after those that it needs."""
    done: dict[Node, None] = {}
    path: list[Node] = []
    pending = [iter(roots)]
    while pending:
        for node in pending[-1]:
            if node in done:
                continue
            if not node.args or (is_leaf is not None and is_leaf(node)):
                done[node] = None
            else:
                path.append(node)
                pending.append(iter(node.inputs if node.op in LOOPS and not into_loops else node.args))
                break
        else:
            pending.pop()
            if path:
                done[path.pop()] = None
    return list(done)


@lru_cache(maxsize=1024)
def steps(*roots: Node) -> tuple[Node, ...]:
    return tuple(schedule(roots))


def substituted(roots: Iterable[Node], values: Mapping[str, Node]) -> list[Node]:
    roots, names = list(roots), frozenset(values)
    changed: dict[Node, Node] = {}
    for node in schedule(roots, lambda node: names.isdisjoint(node.free), into_loops=True):
        if names.isdisjoint(node.free):
            changed[node] = node
        elif node.op == "var":
            changed[node] = values[node.name]
        else:
            changed[node] = node.rebuilt([changed[arg] for arg in node.args])
    return [changed[root] for root in roots]


def variables_in(*roots: Node) -> list[Node]:
    return [node for node in steps(*roots) if node.op == "var"]
