"""A formula of one variable just to one side of a point: its branch there, its sign and its limit."""

from __future__ import annotations

from dataclasses import dataclass

from lemmalab.witnesses.grounding.propositions import Prop, both, either
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    as_prop,
    at,
    branch,
    compared,
    linear_terms,
    out_of_reach,
    rebuilt,
    unknowns_in,
)
from lemmalab.witnesses.library.calculus.analysis.singular import Limit, limit_at_infinity
from lemmalab.witnesses.library.calculus.analysis.smoothness import (
    SWITCHES,
    Signs,
    gaps,
    is_never_zero,
    is_off_breaks,
    order_of,
    settled,
    slope,
)
from lemmalab.witnesses.symbolic.algebra import ratio_of
from lemmalab.witnesses.symbolic.nodes import LOOPS, ONE, QUANTIFIERS, ZERO, Node, apply

_TAYLOR_TERMS = 7


@dataclass(frozen=True)
class Side:
    """The values of x just above the point if `direction` is 1, and just below it if that is −1."""

    x: Node
    point: Node
    direction: int

    @property
    def _names(self) -> frozenset[str]:
        return frozenset([self.x.name])

    def _at(self, formula: Node) -> Node:
        return at(formula, {self.x: self.point})

    def _is_regular(self, germ: Node) -> bool:
        return is_off_breaks(germ, {self.x: self.point}, is_branch=True) is True

    def _out_of_reach(self, formula: Node) -> Exception:
        reason = "cannot tell how a function behaves beside a point"
        return out_of_reach(reason, [formula, self.point], self._names)

    def germ(self, root: Node) -> Node:
        """A formula that agrees with it here, and is smooth but perhaps at the point itself."""
        known: dict[Node, Node] = {}

        def visit(node: Node) -> Node:
            if self.x.name not in node.free or node is self.x:
                return node
            if node.op == "if" and isinstance(test := as_prop(visit(node.args[0])), bool):
                return visit(node.args[1 if test else 2])
            if node not in known:
                is_binder = node.op in (*LOOPS, *QUANTIFIERS)
                known[node] = self._settled(node if is_binder else rebuilt(node, map(visit, node.args)))
            return known[node]

        return visit(root)

    def holds(self, claim: Node) -> Prop:
        return as_prop(self.germ(claim))

    def _settled(self, node: Node) -> Node:
        if self.x.name not in node.free or not node.args:
            return node
        if node.op == "floor":
            limit = self.limit(node.args[0])
            if limit.is_finite is not True:
                raise self._out_of_reach(node)
            level = apply("floor", limit.value)
            return branch(self.signs(node.args[0] - level).negative, level - 1, level)
        found = gaps(node, self._names)
        if node.op in (*SWITCHES, "div", "pow", "log", "sqrt"):
            is_plain = not found or (node.op == "div" and is_never_zero(found[0]))
            return node if is_plain else settled(node, self._names, self.signs(found[0]))
        if any(self.signs(self.germ(gap)).zero is not False for gap in found):
            raise self._out_of_reach(node)
        return node

    def signs(self, germ: Node) -> Signs:
        """By the first term of its Taylor series that is not 0."""
        if not self._is_regular(germ):
            return self._singular_signs(germ)
        found, term = Signs(False, True, False), germ
        for degree in range(_TAYLOR_TERMS):
            own = Signs.of(self._at(term) * self.direction**degree)
            found = Signs(
                either(found.negative, both(found.zero, own.negative)),
                both(found.zero, own.zero),
                either(found.positive, both(found.zero, own.positive)),
            )
            term = slope(term, self.x)
            if found.zero is False or compared("eq", term, 0) is True:
                return found
        raise self._out_of_reach(germ)

    def _singular_signs(self, germ: Node) -> Signs:
        if germ.op in ("sqrt", "log", "exp"):
            # `germ` has seen to it that the argument of a root or a logarithm is positive.
            inner = self.signs(germ.args[0]) if germ.op != "exp" else Signs.of(1)
            if inner.positive is True:
                return self.signs(germ.args[0] - 1) if germ.op == "log" else inner
        ratio = ratio_of(germ) if unknowns_in([germ]) == self._names else None
        if ratio is not None and ratio.generators == (self.x,):
            return self.signs(ratio.node(ratio.numerator * ratio.denominator))
        limit = self.limit(germ)
        if limit.is_finite is True and compared("ne", limit.value, 0) is True:
            return Signs.of(limit.value)
        raise self._out_of_reach(germ)

    def limit(self, germ: Node) -> Limit:
        regular, factor, kernel = self._split(germ)
        return _combined(self._at(regular), factor, self._singular_limit(kernel))

    def derivative(self, germ: Node) -> Limit:
        """The limit of its difference quotients from its own limit, if it has that."""
        regular, factor, kernel = self._split(germ, order=1)
        own = self._singular_limit(kernel)
        if own.is_finite is not False and kernel is not ZERO:
            own = self._singular_limit((kernel - own.value) / (self.x - self.point))
        return _combined(self._at(slope(regular, self.x)), factor, own)

    def _split(self, germ: Node, order: int = 0) -> tuple[Node, Node, Node]:
        """As a regular part, and a factor times a singular one. Unknowns are welcome in the first two."""

        def is_regular(part: Node) -> bool:
            return order_of(part, self._names) >= order or self._is_regular(part)

        if is_regular(germ):
            return germ, ZERO, ZERO
        terms = linear_terms(germ, self._names)
        singular = [kernel for kernel in terms if not is_regular(kernel)]
        regular = sum((terms[kernel] * kernel for kernel in terms if kernel not in singular), ZERO)
        if len(singular) == 1:
            return regular, terms[singular[0]], singular[0]
        return regular, ONE, sum((terms[kernel] * kernel for kernel in singular), ZERO)

    def _singular_limit(self, kernel: Node) -> Limit:
        if self.x.name not in kernel.free:
            return Limit(True, kernel)
        return limit_at_infinity(at(kernel, {self.x: self.point + self.direction / self.x}), self.x)


def _combined(regular: Node, factor: Node, singular: Limit) -> Limit:
    is_finite = singular.is_finite is True or either(singular.is_finite, compared("eq", factor, 0))
    return Limit(is_finite, regular + factor * singular.value)
