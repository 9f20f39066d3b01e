"""Take a formula apart in some of its variables, in ways that hold for Lean's total functions too."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import zip_longest
from typing import TypeAlias

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, both, deny, either, node_of_prop
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    FALSE,
    LOOPS,
    ONE,
    QUANTIFIERS,
    TRUE,
    ZERO,
    Node,
    apply,
    constant,
    steps,
    substituted,
)
from lemmalab.witnesses.symbolic.subdivision import is_identity

Names: TypeAlias = frozenset[str]
Coefficients: TypeAlias = tuple[Node, ...]
"""Of a polynomial, the constant one first."""

_MAX_DEGREE = 40


def out_of_reach(reason: str, nodes: Iterable[Scalar | None], own: Collection[str]) -> Exception:
    """Values for the unknowns may help, if there are any beside the function's `own` variables."""
    names = unknowns_in(nodes) - set(own)
    return NeedsValue(names) if names else NoMethod(reason)


def unknowns_in(nodes: Iterable[Scalar | None]) -> Names:
    names = (name for node in nodes if isinstance(node, Node) for name in node.free)
    return frozenset(names).difference(current().enclosures)


def as_prop(claim: Node) -> Prop:
    return True if claim is TRUE else False if claim is FALSE else claim


def compared(relation: str, first: Scalar, second: Scalar) -> Prop:
    """As `scalars` compares, and with two spellings of one polynomial known to be equal."""
    first, second = scalars.plain(first), scalars.plain(second)
    if relation == "ne":
        return deny(compared("eq", first, second))
    if relation == "eq" and unknowns_in([first, second]) and is_identity(apply("eq", first, second)):
        return True
    return {"le": scalars.at_most, "lt": scalars.below, "eq": scalars.equal}[relation](first, second)


def branch(condition: Prop, then: Node, otherwise: Node) -> Node:
    if isinstance(condition, Node):
        return then if then is otherwise else apply("if", condition, then, otherwise)
    return then if condition else otherwise


def rebuilt(node: Node, operands: Iterable[Node]) -> Node:
    """With the conditions that have become plain decided."""
    parts = list(operands)
    if node.op in COMPARISONS:
        return node_of_prop(compared(node.op, *parts))
    if node.op == "sign" and parts[0].number is not None:
        return constant(scalars.sign(parts[0].number))
    if node.op == "div" and parts[1] is ZERO:
        return constant(scalars.divide(parts[0], 0))
    if node.op in ("and", "or"):
        return node_of_prop((both if node.op == "and" else either)(*map(as_prop, parts)))
    return branch(as_prop(parts[0]), *parts[1:]) if node.op == "if" else node.rebuilt(parts)


def replaced(root: Node, changes: Mapping[Node, Node], names: Names) -> Node:
    """Each node to be changed holds one of the `names`. A branch that is not taken is left alone."""
    known = dict(changes)

    def visit(node: Node) -> Node:
        if node not in known:
            if node.free.isdisjoint(names) or not node.args:
                return node
            if node.op in (*LOOPS, *QUANTIFIERS):
                return substituted([node], {x.name: y for x, y in changes.items() if x.op == "var"})[0]
            if node.op == "if" and isinstance(test := as_prop(visit(node.args[0])), bool):
                return visit(node.args[1 if test else 2])
            parts = tuple(map(visit, node.args))
            known[node] = node if parts == node.args else rebuilt(node, parts)
        return known[node]

    found = visit(root)
    current().spend(len(known) // 2)
    return found


def at(root: Node, point: Mapping[Node, Scalar]) -> Node:
    return replaced(root, {x: constant(y) for x, y in point.items()}, frozenset(x.name for x in point))


def holds_at(claim: Node, point: Mapping[Node, Scalar]) -> Prop:
    return as_prop(at(claim, point))


@lru_cache(maxsize=2048)
def linear_terms(node: Node, names: Names) -> Mapping[Node, Node]:
    """As a sum of kernels, each with a factor that is free of these names. A constant's kernel is 1."""
    if node.free.isdisjoint(names):
        return {} if node is ZERO else {ONE: node}
    is_fixed = [part.free.isdisjoint(names) for part in node.args]
    if node.op in ("add", "sub") or (node.op == "if" and is_fixed[0]):
        first, second = (linear_terms(part, names) for part in node.args[-2:])
        return {
            kernel: node.rebuilt([*node.args[:-2], first.get(kernel, ZERO), second.get(kernel, ZERO)])
            for kernel in {**first, **second}
        }
    if node.op == "neg" or (node.op in ("mul", "div") and is_fixed[1]):
        terms = linear_terms(node.args[0], names)
        return {kernel: node.rebuilt([factor, *node.args[1:]]) for kernel, factor in terms.items()}
    if node.op == "mul" and is_fixed[0]:
        return {kernel: node.args[0] * factor for kernel, factor in linear_terms(node.args[1], names).items()}
    if node.op == "div" and is_fixed[0]:
        return {ONE / node.args[1]: node.args[0]}
    return {node: ONE}


@lru_cache(maxsize=4096)
def coefficients(node: Node, x: Node) -> Coefficients | None:
    """None unless it is written as a polynomial in x. The last one may be an unknown that is 0."""
    if x.name not in node.free or node is x:
        return (ZERO, ONE) if node is x else (node,)
    is_divided = node.op == "div" and x.name not in node.args[1].free
    is_chosen = node.op == "if" and x.name not in node.args[0].free
    times = whole_exponent(node) or 0
    if not (node.op in ("add", "sub", "neg", "mul") or is_divided or is_chosen or 0 < times <= _MAX_DEGREE):
        return None
    first, last = coefficients(node.args[is_chosen], x), coefficients(node.args[-1], x)
    if first is None or last is None:
        return None
    if node.op == "mul":
        found = _product(first, last)
    elif node.op == "pow":
        found = first
        for _ in range(times - 1 if len(first) * times <= 2 * _MAX_DEGREE else 0):
            found = _product(found, first)
        return found if len(first) * times <= 2 * _MAX_DEGREE else None
    elif node.op in ("neg", "div"):
        found = tuple(ZERO if part is ZERO else node.rebuilt([part, *node.args[1:]]) for part in first)
    else:
        pairs = zip_longest(first, last, fillvalue=ZERO)
        found = tuple(branch(node.args[0], *p) if is_chosen else node.rebuilt(p) for p in pairs)
    while len(found) > 1 and found[-1] is ZERO:
        found = found[:-1]
    return found


def _product(first: Coefficients, second: Coefficients) -> Coefficients:
    found = [ZERO] * (len(first) + len(second) - 1)
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            found[i + j] += a * b
    return tuple(found)


def polynomial_at(terms: Coefficients, point: Scalar) -> Node:
    value = ZERO
    for term in reversed(terms):
        value = value * point + term
    return value


def by_variable(root: Node, variables: Iterable[Node]) -> dict[Node, Node] | None:
    """If it is a sum of functions of one variable each: those, up to constants."""
    named = {x.name: x for x in variables}
    parts = dict.fromkeys(named.values(), ZERO)
    if len(named) == 1:
        return dict.fromkeys(parts, root)
    for kernel, factor in linear_terms(root, frozenset(named)).items():
        own = kernel.free & named.keys()
        if len(own) > 1:
            return None
        for name in own:
            parts[named[name]] += factor * kernel
    return parts


def moving_parts(root: Node, names: Names) -> list[Node]:
    """The operations that hold one of these variables, the innermost first."""
    return [node for node in steps(root) if node.args and not node.free.isdisjoint(names)]
