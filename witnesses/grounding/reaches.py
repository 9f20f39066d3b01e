"""How large a whole number can be if a term in it is bounded, as a is in a² + b² ≤ n."""

import math
from collections.abc import Callable
from typing import TypeAlias

from sympy import integer_nthroot

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import NAT, PNAT
from lemmalab.statements.core.terms import Num, Term, Var, bare

Reach: TypeAlias = Callable[[int], int]
"""From a bound on a term, a bound on the size of the variable in it."""


def reach_of(term: Term, variable: Var, *, is_signed: bool = False) -> Reach | None:
    """With `is_signed`, the bound is one on the term's size."""
    term = bare(term)
    if variable.name not in term.free or not (is_signed or _is_nonnegative(term)):
        return None
    if term == variable or (term.is_a(ar.CAST) and bare(term.children[0]) == variable):
        return lambda bound: bound
    if term.is_a(ar.ABS) or _degree(term) > 1:
        inside, degree = reach_of(term.children[0], variable, is_signed=True), _degree(term)
        return _after(lambda bound: integer_nthroot(bound, degree)[0] + 1, inside)
    parts = sorted(map(bare, term.children), key=lambda part: not isinstance(part, Num))
    factor = parts[0].value if isinstance(parts[0], Num) else 0
    if term.is_a(ar.POWER) and bare(term.children[0]) is parts[0] and factor >= 2 and parts[1].sort == NAT:
        inside = reach_of(parts[1], variable)
        return _after(lambda bound: bound.bit_length(), inside)
    if term.is_a(ar.ADD, ar.SUBTRACT) and isinstance(parts[0], Num) and term.sort != NAT and is_signed:
        inside = reach_of(parts[1], variable, is_signed=True)
        return _after(lambda bound: bound + math.ceil(factor), inside)
    if (term.is_a(ar.ADD) and _is_nonnegative(term)) or (term.is_a(ar.MULTIPLY) and factor >= 1):
        return next(filter(None, (reach_of(part, variable) for part in parts)), None)
    return None


def _is_nonnegative(term: Term) -> bool:
    term = bare(term)
    if term.is_a(ar.ADD, ar.MULTIPLY) and term.sort != NAT and _degree(term) == 1:
        return all(map(_is_nonnegative, term.children))
    is_natural = term.sort in (NAT, PNAT) or (term.is_a(ar.CAST) and term.children[0].sort in (NAT, PNAT))
    return is_natural or isinstance(term, Num) or term.is_a(ar.ABS) or _degree(term) % 2 == 0


def _degree(term: Term) -> int:
    """The exponent, of a power by a positive numeral or of a product x·x, and else 1."""
    last = bare(term.children[-1]) if term.children else term
    if term.is_a(ar.POWER) and isinstance(last, Num) and last.sort == NAT and last.value:
        return int(last.value)
    return 2 if term.is_a(ar.MULTIPLY) and bare(term.children[0]) == last else 1


def _after(outer: Reach, inner: Reach | None) -> Reach | None:
    return None if inner is None else lambda bound: inner(outer(bound))
