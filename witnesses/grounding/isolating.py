"""Solve an equation of real numbers, such as x = π/4 + kπ, for a whole variable that stands in it once."""

from fractions import Fraction

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import INT, NAT, RAT, REAL
from lemmalab.statements.core.terms import App, Term, Var, bare
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod


def whole_root(variable: Var, side: Term, other: Term) -> Code | None:
    """The only value that can make the two sides equal. The other side is free of the variable."""
    if variable.sort not in (NAT, INT) or side.sort not in (RAT, REAL):
        return None
    factors: list[Term] = []
    while not (side := bare(side)).is_a(ar.CAST):
        moving = [part for part in side.children if variable.name in part.free]
        if not side.is_a(ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE) or len(moving) != 1:
            return None
        is_first = moving[0] is side.children[0]
        fixed = side.children[is_first]
        if side.is_a(ar.DIVIDE) and not is_first:
            return None
        factors += [fixed] * side.is_a(ar.MULTIPLY, ar.DIVIDE)
        side, other = moving[0], _undone(side, other, fixed, is_first=is_first)
    if bare(side.children[0]) != variable:
        return None
    root, divisors = compiled(other), list(map(compiled, factors))

    def nearest(bindings: Bindings) -> Scalar:
        if any(scalars.equal(divisor(bindings), 0) is not False for divisor in divisors):
            raise NoMethod("an equation may hold whatever its variable is")
        found = scalars.operation("floor", scalars.add(root(bindings), Fraction(1, 2)))
        return scalars.maximum(found, 0) if variable.sort == NAT else found

    return nearest


def _undone(operation: Term, result: Term, fixed: Term, *, is_first: bool) -> Term:
    """The operand that gives this result together with the fixed one."""
    if operation.is_a(ar.SUBTRACT):
        return App(ar.ADD, result, fixed) if is_first else App(ar.SUBTRACT, fixed, result)
    inverse = (
        ar.SUBTRACT if operation.is_a(ar.ADD) else ar.DIVIDE if operation.is_a(ar.MULTIPLY) else ar.MULTIPLY
    )
    return App(inverse, result, fixed)
