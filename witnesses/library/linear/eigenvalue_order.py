"""`hA.eigenvalues`, whose order Mathlib takes from the axiom of choice.

All matrices on one index type share that order. A statement that may depend on it is searched under several
orders. If it fails under one, it cannot be proved, but it need not be false, so it is not refuted.
"""

from collections.abc import Iterator
from dataclasses import replace

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import declarations_in
from lemmalab.statements.core.logic import IMPLIES
from lemmalab.statements.core.sorts import PROP, REAL, Fin, Finset, SetOf
from lemmalab.statements.core.terms import Apply, Lambda, Notion, Term, Var, bare
from lemmalab.statements.mathlib import matrices as notions, sets
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.goals import RESTATEMENTS, Goal
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import likely
from lemmalab.witnesses.grounding.run import NoMeaning, current
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.linear.matrices import Matrices

_ORDER = Var("eigenvalue_order", Fin(4))
"""0 puts the largest first, and 1 the smallest. 2 and 3 are these, turned by one place."""
_IsMathlibs = Notion("is_the_order_of_eigenvalues", [_ORDER], PROP)
meaning(_IsMathlibs)(lambda _: likely("Mathlib does not fix the order of `eigenvalues`"))


@meaning(notions.eigenvalues)
def _eigenvalues(value: Function, *, sorts: list[Matrices], result: Functions) -> Function:
    try:
        turn, is_rising = divmod(scalars.whole(current().lookup(_ORDER.name)), 2)
    except (KeyError, NoMeaning):
        turn = is_rising = 0
    found = list(sorts[0].eigenvalues(value))[:: -1 if is_rising else 1]
    return result.tabulated(found[turn:] + found[:turn])


def _is_eigenvalue(term: Term) -> bool:
    return isinstance(term, Apply) and bare(term.children[0]).is_a(notions.eigenvalues)


def _uses(index: Term, scope: Term) -> Iterator[Term]:
    """The terms that have this variable as an argument."""
    if not (isinstance(scope, Lambda) and scope.variable == index):
        if not isinstance(scope, Lambda) and index in map(bare, scope.children):
            yield scope
        for part in scope.children:
            yield from _uses(index, bare(part))


def _is_tied(index: Term, scopes: list[Term]) -> bool:
    """Whether it picks an eigenvalue, and also something else."""
    uses = [use for scope in scopes for use in _uses(index, bare(scope))]
    return any(map(_is_eigenvalue, uses)) and not all(_is_eigenvalue(u) or u.is_a(ar.EQ, ar.NE) for u in uses)


def _tells_places_apart(term: Term) -> bool:
    parts = [bare(part) for part in term.children]
    if _is_eigenvalue(term):
        return not isinstance(parts[1], Var)
    if isinstance(term, Lambda) and _is_tied(term.variable, [term.body]):
        return True
    families = [part for part in parts if _is_family(part)]
    if not families:
        return False
    places = families[0].sort.children[0]
    others = [
        part
        for part in parts
        if part is not families[0] and not part.is_a(sets.all_elements, sets.everything)
    ]
    if isinstance(families[0], Lambda):
        return any(part.sort in (Finset(places), SetOf(places)) for part in others)
    return bool(others) or term.sort not in (REAL, SetOf(REAL), Finset(REAL))


def _is_family(term: Term) -> bool:
    """Whether it is the list of eigenvalues, or a function that picks one by its argument."""
    if isinstance(term, Lambda):
        return any(map(_is_eigenvalue, _uses(term.variable, bare(term.body))))
    return term.is_a(notions.eigenvalues)


def _in_any_order(goal: Goal) -> Goal:
    if notions.eigenvalues not in goal.notions:
        return goal
    terms = [goal.claim, *(part for _, part in goal.parts)]
    terms += [content for declared in declarations_in(*terms) for content in declared.contents]
    parts = (part for term in terms for part in term.subterms() if bare(part) is part)
    if not (any(map(_tells_places_apart, parts)) or any(_is_tied(v, terms) for v in goal.variables)):
        return goal
    condition = _IsMathlibs(_ORDER)
    goal = replace(goal, variables=(*goal.variables, _ORDER), opened=goal.opened | {_ORDER.name})
    if not goal.hypotheses:
        return replace(goal, claim=IMPLIES(condition, goal.claim))
    (first, its_parts), *others = goal.hypotheses
    return replace(goal, hypotheses=((first, (*its_parts, condition)), *others))


RESTATEMENTS.append(_in_any_order)
