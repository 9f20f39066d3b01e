"""That a smooth formula, or a symmetric matrix, is never negative. Where it can, with no quantifier."""

from collections.abc import Sequence

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, any_of, both, deny, either, implies
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.library.calculus.analysis.cells import Stretch
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    Coefficients,
    at,
    coefficients,
    compared,
    polynomial_at,
)
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear.spectra import is_definite
from lemmalab.witnesses.symbolic.nodes import ZERO, Node

Rows = Sequence[Sequence[Node]]


def is_nonnegative_on(formula: Node, x: Node, stretch: Stretch) -> Prop:
    terms = coefficients(formula, x)
    if terms is None or len(terms) > 3:
        holds = for_all(REALS, lambda y: implies(stretch.has(y), compared("le", 0, at(formula, {x: y}))))
    else:
        holds = _quadratic_is_nonnegative((*terms, ZERO, ZERO)[:3], stretch)
    return implies(stretch.is_inhabited, holds)


def _quadratic_is_nonnegative(terms: Coefficients, stretch: Stretch) -> Prop:
    level, rate, bend = terms
    is_bowl, ends = compared("lt", 0, bend), ((-1, stretch.low), (1, stretch.high))
    claims = [compared("le", 0, level) if stretch.low is stretch.high is None else True]
    has_vertex = is_bowl
    for side, end in ends:
        if end is None:
            claims += [compared("le", 0, bend), either(is_bowl, compared("le", 0, side * rate))]
        else:
            claims.append(compared("le", 0, polynomial_at(terms, end)))
            has_vertex = both(has_vertex, compared("lt", 0, side * (2 * bend * end + rate)))
    return both(*claims, implies(has_vertex, compared("le", rate**2, 4 * bend * level)))


def is_not_flat_on(formula: Node, x: Node, stretch: Stretch) -> Prop:
    """An analytic formula is then 0 at isolated points only."""
    terms = coefficients(formula, x)
    if terms is None:
        holds = deny(
            for_all(REALS, lambda y: implies(stretch.has(y), compared("eq", at(formula, {x: y}), 0)))
        )
    else:
        holds = any_of(compared("ne", term, 0) for term in terms)
    return implies(stretch.is_inhabited, holds)


def is_semidefinite(rows: Rows, *, strictly: bool = False) -> Prop:
    """A row with nothing off the diagonal stands apart, which keeps the claim short."""
    places = range(len(rows))
    coupled = [i for i in places if any(rows[i][j] is not ZERO for j in places if j != i)]
    block = [[scalars.plain(rows[i][j]) for j in coupled] for i in coupled]
    alone = all_of(compared("lt" if strictly else "le", 0, rows[i][i]) for i in places if i not in coupled)
    return both(alone, not coupled or is_definite(block, REALS, is_strict=strictly))
