"""Expansions of formulas that hold sums and products whose ends move with the variable."""

from __future__ import annotations

from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.asymptotics.differences import antidifference, at, block_sum, in_blocks
from lemmalab.witnesses.symbolic.asymptotics.expansions import Expansion, Imprecise, level
from lemmalab.witnesses.symbolic.asymptotics.germs import Germs, Periodic
from lemmalab.witnesses.symbolic.asymptotics.series import first_index_of, first_terms, sum_constant
from lemmalab.witnesses.symbolic.nodes import (
    LOOPS,
    ONE,
    ZERO,
    Node,
    apply,
    combined,
    constant,
    index_of,
    loop,
    schedule,
    variable,
)
from lemmalab.witnesses.symbolic.subdivision import is_identity

_MAX_WRITTEN_OUT = 32
_MAX_PERIOD = 12


class LoopGerms(Germs):
    def _expanded(self, node: Node) -> Expansion:
        if node.op not in LOOPS:
            return super()._expanded(node)
        (body, low, high), index = node.args, index_of(node)
        length = self.of(high - low + 1)
        if self.direction(length) <= 0:
            return self._written_out(node, length)
        if self.index.name in body.free:
            return self.of(self._separated(node))
        # One name for each depth, so that equal sums have equal constants.
        depth = sum(part.op in LOOPS for part in schedule([body], into_loops=True))
        own = variable(f"#depth{depth}", "int")
        if self.index.name not in low.free:
            body, low, high = at(body, index, own + low), ZERO, high - low
        elif node.op == "sum" and self.direction(self.of(low)) > 0:
            body = at(body, index, own)
            return self.subtract(self._sum(body, own, high + 1), self._sum(body, own, low))
        else:
            raise NoMethod("a sum whose start moves cannot be followed to ∞")
        return (self._sum if node.op == "sum" else self._product)(body, own, high + 1)

    def _written_out(self, node: Node, length: Expansion) -> Expansion:
        op, empty = ("add", ZERO) if node.op == "sum" else ("mul", ONE)
        count = 0 if self.direction(length) else self.split(length)[1].number
        if count is None or count > _MAX_WRITTEN_OUT:
            raise NoMethod("a sum of unknown length cannot be followed to ∞")
        terms = (at(node.args[0], index_of(node), node.args[1] + k) for k in range(int(count)))
        return self.of(combined(op, terms, empty))

    def _separated(self, node: Node) -> Node:
        """With the variable taken out of the terms, or moved into the ends."""
        (body, low, high), index, name = node.args, index_of(node), self.index.name

        def over(term: Node) -> Node:
            return loop("sum", index, term, low, high) if index.name in term.free else term * (high - low + 1)

        def apart(term: Node) -> list[tuple[Node, Node]]:
            """Products of a factor without the index and one without the variable."""
            if index.name not in term.free or name not in term.free:
                return [(ONE, term) if index.name in term.free else (term, ONE)]
            first, last = term.args[0], term.args[-1]
            if term.op in ("add", "sub", "neg"):
                others = [(c if term.op == "add" else -c, t) for c, t in apart(last)]
                return others if term.op == "neg" else [*apart(first), *others]
            if term.op == "mul":
                return [(c * d, s * t) for c, s in apart(first) for d, t in apart(last)]
            if term.op == "div" and len(divisor := apart(last)) == 1:
                return [(c / divisor[0][0], s / divisor[0][1]) for c, s in apart(first)]
            if 1 < (power := whole_exponent(term) or 0) <= self.depth:
                return apart(first ** (power - 1) * first)
            raise NoMethod("a sum whose terms move with its end cannot be followed to ∞")

        if node.op == "sum":
            try:
                return combined("add", (factor * over(term) for factor, term in apart(body)), ZERO)
            except NoMethod:
                shifted = _without(at(body, index, index - self.index), name)
                if shifted is not None:
                    return loop("sum", index, shifted, low + self.index, high + self.index)
        raise NoMethod("a sum whose terms move with its end cannot be followed to ∞")

    def _sum(self, body: Node, index: Node, stop: Node) -> Expansion:
        inner = self.in_terms_of(index)
        try:
            total = antidifference(inner, inner.of(body))
        except Periodic as found:
            if found.index is not index or found.period > _MAX_PERIOD:
                raise
            return self._in_blocks(body, index, stop, found.period)
        error = None if total.error is None else self.of(inner.monomial_at(total.error, stop)).order
        offset = self.signs.constant(body, lambda: sum_constant(inner, body))
        return self.add(self.of(inner.at(total.terms, stop)), level(offset), Expansion((), error))

    def _in_blocks(self, body: Node, index: Node, stop: Node, period: int) -> Expansion:
        blocks = apply("floor", stop / period)
        leftovers = (
            apply("if", apply("lt", period * blocks + residue, stop), at(term, index, blocks), 0)
            for residue, term in enumerate(in_blocks(body, index, period))
        )
        rest = self.of(combined("add", leftovers, ZERO))
        return self.add(self._sum(block_sum(body, index, period), index, blocks), rest)

    def _product(self, body: Node, index: Node, stop: Node) -> Expansion:
        try:
            sign = self.in_terms_of(index).sign_of(body)
        except Periodic:
            raise NoMethod("a product of periodic factors cannot be followed to ∞") from None
        if not sign:
            return Expansion()
        start = first_index_of(apply("lt", 0, sign * body), index)
        logs = self._sum(apply("log", at(sign * body, index, index + start)), index, stop - start)
        if logs.error is not None and self.compare(logs.error) >= 0:
            raise Imprecise("a product cannot be followed to ∞")
        first = first_terms(body, index, start, "mul") * constant(sign) ** (stop - start if sign < 0 else 0)
        return self.multiply(self.of(first), self.exp(logs))


def _without(node: Node, name: str) -> Node | None:
    """The same, if the variable cancels in each sum that holds it."""
    if name not in node.free:
        return node
    if node.op in ("add", "sub") and is_identity(apply("eq", node, plain := at(node, variable(name), ZERO))):
        return plain
    parts = [part for part in (_without(arg, name) for arg in node.args) if part is not None]
    return node.rebuilt(parts) if node.args and len(parts) == len(node.args) else None
