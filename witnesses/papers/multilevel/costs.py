"""Show a bound on the cost for all admissible values, by summing the geometric series of the levels.

The algebra is sympy's. It agrees with Lean's because every divisor is first shown not to be 0.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import sympy

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import Definition, unfolded
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import IF, conjuncts
from lemmalab.statements.core.rewriting import applied, rewrite
from lemmalab.statements.core.sorts import NAT, is_number
from lemmalab.statements.core.terms import App, Apply, Num, Term, Transparent, Var, bare
from lemmalab.statements.mathlib.functions import nat_ceiling
from lemmalab.statements.papers.langevin.multilevel import cost
from lemmalab.statements.papers.langevin.symbols import a
from lemmalab.statements.syntax.lowering import lower, symbol
from lemmalab.witnesses.evaluation.witness import Witness

witness = Witness()

_RANK = Var("rank of a level", NAT)
_WHOLE = sympy.Dummy("k", integer=True, nonnegative=True)
_EXCESS = sympy.Dummy("u", positive=True)
"""𝔞 − 1, when that is not 0."""
_GROWTH = sympy.Dummy("w", positive=True)
"""2^(u/2) − 1."""


class _Case:
    """Terms in sympy for one case of 𝔞 and R, in symbols that carry the signs that the hypotheses give."""

    def __init__(self, facts: list[Term], levels: Term, count: Any, order: Any) -> None:
        self._levels = bare(levels)
        self._ceilings: list[tuple[Any, Any]] = []
        self.values: dict[str, Any] = {"level count": count, a.name: order}
        for fact in facts:
            self._learn(fact)

    def _opened(self, term: Term) -> Term | None:
        """The term without definitions, conditions, or anything that is not a number."""
        if isinstance(term, Transparent):
            return rewrite(term.body, self._opened)
        if term == self._levels:
            return Var("level count", NAT)
        if isinstance(term, Apply):
            return rewrite(applied(bare(term.children[0]), term.children[1]), self._opened)
        if term.is_a(IF):
            holds = bool(lower(term.children[0], self.values))
            return rewrite(term.children[1 if holds else 2], self._opened)
        if not (isinstance(term, App) and isinstance(term.head, Definition)):
            return None
        body = unfolded(term)
        if all(is_number(argument.sort) for argument in term.arguments):
            return rewrite(body, self._opened)
        at_least_one = body.is_a(ar.MAX) and body.children[0] == Num(1, body.sort)
        self.values.setdefault(str(term), sympy.Dummy(real=True, positive=at_least_one or None))
        return Var(str(term))

    def lowered(self, term: Term, **bound: Any) -> Any:
        opened, values = rewrite(term, self._opened), self.values | bound
        for node in opened.subterms():
            if (
                node.is_a(ar.DIVIDE, ar.INVERSE)
                and not _algebraic(lower(node.children[-1], values)).is_nonzero
            ):
                raise StatementError(f"{node} may divide by 0")
        return _algebraic(lower(opened, values))

    def _learn(self, fact: Term) -> None:
        """A variable above something positive is positive. Bounds by a number serve `signed` later."""
        small, large = fact.children
        if large.is_a(ar.MIN):
            for part in large.children:
                self._learn(fact.rebuilt([small, part]))
            return
        if any(node.is_a(nat_ceiling, ar.ABS) for node in fact.subterms()):
            return
        try:
            if isinstance(large, Var) and large.name not in self.values:
                floor = self.lowered(small)
                if floor.is_positive or (fact.is_a(ar.LT) and floor.is_nonnegative):
                    self.values[large.name] = sympy.Dummy(symbol(large).name, positive=True)
            elif not large.free:
                self._ceilings.append((self.lowered(small), self.lowered(large)))
        except (StatementError, TypeError):
            return

    def signed(self, expression: Any) -> Any:
        """With a symbol that is not negative for each logarithm of something shown to be at least 1."""

        def is_at_least_one(argument: Any) -> bool:
            products = ((argument * small, large) for small, large in self._ceilings if small.is_positive)
            return any(both.is_number and both >= large for both, large in products)

        logarithms = [each for each in expression.atoms(sympy.log) if is_at_least_one(each.args[0])]
        return expression.xreplace({each: sympy.Dummy(nonnegative=True) for each in logarithms})


def _algebraic(expression: Any) -> Any:
    """Powers of two whose exponent is linear in u, as powers of 1 + w."""

    def rewritten(power: Any) -> Any:
        rest = power.exp.subs(_EXCESS, 0)
        return 2**rest * (1 + _GROWTH) ** sympy.expand(2 * (power.exp - rest) / _EXCESS)

    return expression.replace(
        lambda node: node.is_Pow and node.base == 2 and node.exp.has(_EXCESS), rewritten
    )


def _comparisons(obligation: Obligation) -> Iterator[Term]:
    for hypothesis in obligation.hypotheses:
        yield from (part for part in conjuncts(bare(hypothesis)) if part.is_a(ar.LE, ar.LT))


def _holds_in(case: _Case, total: App, bound: Term, count: Any) -> bool:
    first, series = unfolded(total).children
    summand = applied(series.children[0], _RANK)
    second, this, following = (
        case.lowered(summand, **{_RANK.name: rank}) for rank in (sympy.S.One, _WHOLE + 1, _WHOLE + 2)
    )
    slack = case.lowered(bound) - case.lowered(first)
    if count != 0:
        ratio = sympy.simplify(sympy.powsimp(sympy.expand_power_exp(following / this)))
        if ratio.has(_WHOLE) or not (
            ratio == 1 or (ratio.is_positive and sympy.factor(1 - ratio).is_positive)
        ):
            return False
        if not sympy.factor(case.signed(second)).is_nonnegative:
            return False
        slack -= second * count if ratio == 1 else second / (1 - ratio)
    return bool(sympy.factor(sympy.radsimp(case.signed(slack))).is_nonnegative)


@witness.prover
def geometric_series(obligation: Obligation) -> str | None:
    if not (
        bare(obligation.claim).is_a(ar.LE)
        and isinstance(total := bare(obligation.lhs), App)
        and total.is_a(cost)
    ):
        return None
    facts = list(_comparisons(obligation))
    has_order = a.name in obligation.claim.free
    if has_order and (1 <= a) not in facts:
        return None
    orders = (sympy.S.One, 1 + _EXCESS) if has_order else (symbol(a),)
    try:
        shown = all(
            _holds_in(_Case(facts, total.arguments[0], count, order), total, obligation.rhs, count)
            for order, count in product(orders, (sympy.S.Zero, _WHOLE + 1))
        )
    except (StatementError, TypeError):
        return None
    return (
        "the levels' costs are a geometric series, and what is left is a product of known signs"
        if shown
        else None
    )
