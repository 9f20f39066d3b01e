"""Propositions that may hold unknowns, or be beyond deciding."""

from collections.abc import Iterable
from typing import TypeAlias

from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.symbolic.nodes import (
    FALSE,
    TRUE,
    Node,
    apply,
    combined,
    negation,
    schedule,
    undecided,
    variable,
)

Prop: TypeAlias = bool | Node
_UNTRIED = variable("!untried")


def all_of(claims: Iterable[Prop]) -> Prop:
    """It stops at the first that is false."""
    return _joined("and", claims, False)


def any_of(claims: Iterable[Prop]) -> Prop:
    return _joined("or", claims, True)


def _joined(op: str, claims: Iterable[Prop], decisive: bool) -> Prop:
    open_ones: dict[Node, None] = {}
    for claim in claims:
        if claim is decisive:
            return decisive
        if isinstance(claim, Node):
            open_ones[claim] = None
    return combined(op, open_ones, TRUE) if open_ones else not decisive


def both(*claims: Prop) -> Prop:
    return all_of(claims)


def either(*claims: Prop) -> Prop:
    return any_of(claims)


def deny(claim: Prop) -> Prop:
    return negation(claim) if isinstance(claim, Node) else not claim


def implies(premise: Prop, conclusion: Prop) -> Prop:
    return either(deny(premise), conclusion)


def iff(first: Prop, second: Prop) -> Prop:
    # One node stands for all the propositions that are undecided for one reason, and for their denials.
    if first is second and not reasons(first):
        return True
    return both(implies(first, second), implies(second, first))


def unknown(reason: str) -> Prop:
    """No evidence either way."""
    return undecided(reason)


def likely(evidence: str) -> Prop:
    """It holds wherever it was tried. That counts as support, and never towards a refutation."""
    return apply("forall", _UNTRIED, undecided(evidence))


def is_leaning(node: Node) -> bool:
    """Whether it is `likely`, or the denial of that."""
    return node.op in ("forall", "exists") and node.args[0] is _UNTRIED


def leaning(claim: Prop) -> bool | None:
    """Of a proposition with no unknowns: its truth if all that is likely is true."""
    if not isinstance(claim, Node):
        return claim
    values: dict[Node, bool | None] = {}
    for node in schedule([claim], lambda part: part.op not in ("and", "or")):
        if node.op in ("and", "or"):
            parts, decisive = [values[part] for part in node.args], node.op == "or"
            values[node] = decisive if decisive in parts else None if None in parts else not decisive
        else:
            values[node] = node.op == "forall" if is_leaning(node) else None
    return values[claim]


def reasons(claim: Prop) -> list[str]:
    """Why it is not decided."""
    if not isinstance(claim, Node) or claim.is_plain:
        return []
    nodes = schedule([claim], lambda node: node.is_plain, into_loops=True)
    return [node.name for node in nodes if node.op == "undecided"]


def node_of_prop(claim: Prop) -> Node:
    return claim if isinstance(claim, Node) else TRUE if claim else FALSE


def certain(claim: Prop) -> bool:
    """For a meaning that must know which way to go."""
    if not isinstance(claim, Node):
        return claim
    if current().is_closed(claim):
        raise Undecided(next(iter(reasons(claim)), "a condition could not be decided"))
    raise NeedsValue(claim.free)
