"""Replace the quantifiers of a scalar formula by new unknowns and by finitely many instances."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice, pairwise, product

from lemmalab.witnesses.grounding.propositions import is_leaning
from lemmalab.witnesses.symbolic.algebra import linear_parts, ratio_of
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    FALSE,
    QUANTIFIERS,
    TRUE,
    Node,
    apply,
    conjunction,
    constant,
    schedule,
    substituted,
    variable,
)

_INSTANCES = (20, 6, 2)
"""Of one run of ∀, by how many others lie around it."""
_PLAIN_REALS: Sequence[int | Fraction] = (
    0,
    1,
    -1,
    Fraction(1, 2),
    3,
    -3,
    100,
    -100,
    Fraction(1, 100),
    Fraction(-1, 2),
)
_PLAIN_WHOLES = (0, 1, 2, 3, 10, 100)
_LANDMARKS = 6


class Relaxation:
    """`formula` has no quantifier, and can be met wherever the original can.

    If `is_hopeful`, a search that found nothing counts as if there were nothing. That suits a search
    for candidates, and no proof.
    """

    def __init__(self, original: Node, *, is_hopeful: bool = False) -> None:
        self.is_hopeful, self.is_exact = is_hopeful, True
        self.has_instances = False
        """Whether some ∀ was cut down to a few points, so that meeting the formula shows little."""
        self.outermost: list[Node] = []
        """The variables of the ∃ that no ∀ comes before."""
        self._random, self._names = random.Random(0), count()
        self._known: dict[tuple[Node, int], Node] = {}
        self.formula = self._relaxed(original, 0)

    def _relaxed(self, claim: Node, depth: int) -> Node:
        if (claim, depth) not in self._known:
            self._known[claim, depth] = self._rewritten(claim, depth)
        return self._known[claim, depth]

    def _rewritten(self, claim: Node, depth: int) -> Node:
        if claim.op in ("and", "or"):
            return _joined(claim.op, *(self._relaxed(part, depth) for part in claim.args))
        if claim.op == "exists" and not is_leaning(claim):
            bound, body = claim.args
            if not depth:
                self.outermost.append(bound)
            else:
                new = variable(f"{bound.name}.{next(self._names)}", bound.kind)
                bound, body = new, substituted([body], {bound.name: new})[0]
            return _joined("and", _in_range(bound), self._relaxed(body, depth))
        if claim.op in COMPARISONS and claim.is_plain:
            return claim
        self.is_exact = False
        if claim.op == "forall" and not is_leaning(claim):
            self.has_instances = True
            return conjunction(self._relaxed(case, depth + 1) for case in self._instances(claim, depth))
        return FALSE if self.is_hopeful and claim.op == "exists" else TRUE

    def _instances(self, claim: Node, depth: int) -> Iterator[Node]:
        variables = []
        while claim.op == "forall" and not is_leaning(claim):
            variables.append(claim.args[0])
            claim = claim.args[1]
        wanted = _INSTANCES[min(depth, len(_INSTANCES) - 1)]
        points = [_points(bound, claim, variables) for bound in variables]
        rows = list(islice(product(*points), wanted + 1))
        if len(rows) > wanted and len(variables) > 1:
            rows = [tuple(map(self._random.choice, points)) for _ in range(wanted)]
        for row in dict.fromkeys(rows[:wanted]):
            yield substituted([claim], {v.name: point for v, point in zip(variables, row, strict=True)})[0]


def _joined(op: str, first: Node, second: Node) -> Node:
    decisive, neutral = (FALSE, TRUE) if op == "and" else (TRUE, FALSE)
    if decisive in (first, second):
        return decisive
    return second if first is neutral else first if second is neutral else apply(op, first, second)


def _in_range(bound: Node) -> Node:
    return apply("le", 0, bound) if bound.kind == "nat" else TRUE


def _points(bound: Node, body: Node, run: list[Node]) -> list[Node]:
    """Where the body changes its formula or its truth, beside and between those places, and plain numbers."""
    nodes = schedule([body], lambda node: bound.name not in node.free)
    inner = {node.args[0].name for node in nodes if node.op in QUANTIFIERS} | {other.name for other in run}
    landmarks: list[Node] = []
    vertices: list[Node] = []
    for node in nodes:
        if (
            bound.name in node.free
            and node.op in (*COMPARISONS, "min", "max", "abs")
            and len(landmarks) < _LANDMARKS
        ):
            gap = node.args[0] if node.op == "abs" else node.gap
            parts = linear_parts(gap, bound) if gap.free & inner == {bound.name} else None
            if parts is not None and parts[0].number and (place := -parts[1] / parts[0]) not in landmarks:
                landmarks.append(place)
            elif parts is None and node.op in ("le", "lt") and gap.free & inner == {bound.name}:
                vertices += _vertex(gap, bound)
    if bound.whole:
        near = [apply("floor", place) + shift for shift in (0, 1, -1) for place in landmarks]
        plain = [*_PLAIN_WHOLES, *(-n for n in _PLAIN_WHOLES[1:] if bound.kind == "int")]
        near = [apply("max", point, 0) for point in near] if bound.kind == "nat" else near
        return list(dict.fromkeys([*map(constant, plain[:2]), *near, *map(constant, plain[2:])]))
    between = [(a + b) / 2 for a, b in pairwise(landmarks)]
    beside = [place + shift for shift in (1, -1) for place in landmarks]
    return list(dict.fromkeys([*vertices[:2], *between, *landmarks, *beside, *map(constant, _PLAIN_REALS)]))


def _vertex(gap: Node, bound: Node) -> list[Node]:
    """Where a quadratic is least or greatest, which is where an inequality for all values is tight."""
    ratio = None if bound.whole else ratio_of(gap)
    if ratio is None or [g for g in ratio.generators if bound.name in g.free] != [bound]:
        return []
    position = ratio.generators.index(bound)
    if ratio.numerator.degrees()[position] != 2 or ratio.denominator.degrees()[position]:
        return []
    terms = ratio.coefficients(ratio.numerator, position)
    return [-terms[1] / (2 * terms[2])] if 1 in terms else []
