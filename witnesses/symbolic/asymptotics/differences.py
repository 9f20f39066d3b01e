"""Partial sums far out, by undoing the difference one leading term after another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.truth import ALLOWED_SIGNS
from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.arithmetics.balls import CONNECTIVES
from lemmalab.witnesses.symbolic.asymptotics.expansions import MINUS, Expansion, Monomial, Term, X, single
from lemmalab.witnesses.symbolic.asymptotics.germs import Germs
from lemmalab.witnesses.symbolic.nodes import COMPARISONS, ONE, ZERO, Node, combined, schedule


def at(node: Node, index: Node, point: Node) -> Node:
    """Branches whose conditions become comparisons of rationals are taken."""
    changed: dict[Node, Node] = {}
    for part in schedule([node], lambda part: index.name not in part.free, into_loops=True):
        if index.name not in part.free or part.op == "var":
            changed[part] = point if index.name in part.free else part
        elif part.op == "if" and (truth := _plain_truth(changed[part.args[0]])) is not None:
            changed[part] = changed[part.args[1 if truth else 2]]
        else:
            changed[part] = part.rebuilt(changed[arg] for arg in part.args)
    return changed[node]


def _plain_truth(claim: Node) -> bool | None:
    if claim.op in ("and", "or"):
        truth: bool | None = CONNECTIVES[claim.op](*map(_plain_truth, claim.args))
        return truth
    gap = claim.gap.number if claim.op in COMPARISONS and not claim.free else None
    return None if gap is None else (gap < 0) - (gap > 0) in ALLOWED_SIGNS[claim.op]


def in_blocks(body: Node, index: Node, period: int) -> Iterator[Node]:
    """The terms of the block that has the number `index`."""
    return (at(body, index, period * index + residue) for residue in range(period))


def block_sum(body: Node, index: Node, period: int) -> Node:
    return combined("add", in_blocks(body, index, period), ZERO)


def leading_antidifference(germs: Germs, monomial: Monomial) -> Term:
    """A term F with F(k + 1) − F(k) ~ m(k). It tends to 0 exactly if m is summable."""
    index, signs = germs.index, germs.signs
    while monomial and not signs.of(monomial[0][1]):
        monomial = monomial[1:]
    scale, rate = monomial[0] if monomial else (1, ZERO)
    if germs.compare_scales(scale, 1) <= 0:
        for depth in count(1):
            monomial = germs.product(monomial, ((depth, ONE),))
            if monomial and monomial[0][0] == depth and signs.of(monomial[0][1]):
                return monomial, 1 / monomial[0][1]
            monomial = monomial[1:] if monomial and monomial[0][0] == depth else monomial
    assert not isinstance(scale, int)
    speed = germs.compare(scale, X)
    if speed == 0:
        return monomial, 1 / (signs.exp(rate) - 1)
    if speed > 0 and signs.of(rate) < 0:
        return monomial, MINUS
    if speed > 0:
        return germs.trimmed(germs.of(germs.monomial_at(monomial, index - 1))).terms[0]
    slope = germs.of(rate * derivative(germs.monomial_at(scale, index), index.name))
    return germs.trimmed(germs.multiply(single(monomial), germs.power(slope, MINUS))).terms[0]


def is_summable(germs: Germs, monomial: Monomial) -> bool:
    return germs.compare(leading_antidifference(germs, monomial)[0]) < 0


def antidifference(germs: Germs, rest: Expansion) -> Expansion:
    """The sum of all terms before the index, up to a constant."""
    found = list[Term]()
    while rest.terms and len(found) < germs.depth and germs.signs.is_steady(rest.terms[0][1]):
        monomial, coefficient = rest.terms[0]
        order, factor = leading_antidifference(germs, monomial)
        found.append((order, coefficient * factor))
        step = germs.subtract(germs.of(germs.monomial_at(order, germs.index + 1)), single(order))
        rest = germs.subtract(rest, germs.scaled(step, coefficient * factor))
        # The leading terms cancel by construction, though their coefficients may not show it.
        rest = rest._replace(terms=tuple(term for term in rest.terms if germs.compare(term[0], monomial)))
        if rest.order is not None and germs.compare(rest.order, monomial) > 0:
            raise NoMethod("a sum cannot be followed to ∞")
    error = None if rest.order is None else leading_antidifference(germs, rest.order)[0]
    return germs.collected(found, [error])
