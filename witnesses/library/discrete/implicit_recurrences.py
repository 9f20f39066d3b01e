"""Solve a recurrence such as u (n + 1) + 1 = 3 * u n for its latest term, so that it defines the sequence."""

from dataclasses import replace

from lemmalab.statements.claims.definers import affine
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import COMPLEX, INT, NAT, RAT, REAL
from lemmalab.statements.core.terms import App, Apply, Num, Term, Var, bare
from lemmalab.witnesses.grounding.goals import RESTATEMENTS, Goal

_FIELDS = (RAT, REAL, COMPLEX)


def _latest(equation: Term, index: Var, names: set[str]) -> Term | None:
    """The term of a sequence with the highest index, if it stands there once and beside an earlier one."""
    calls = [part for part in equation.subterms() if isinstance(part, Apply)]
    calls = [call for call in calls if isinstance(call.children[0], Var) and call.children[0].name in names]
    places = [affine(call.children[1]) for call in calls]
    ranks = [(place.stride, place.shift) for place in places if place and place.variable == index]
    if len(calls) < 2 or len(ranks) < len(calls) or ranks.count(max(ranks)) > 1:
        return None
    return calls[ranks.index(max(ranks))]


def _count(term: Term, wanted: Term) -> int:
    return 1 if term == wanted else sum(_count(child, wanted) for child in term.children)


def _solved(side: Term, value: Term, latest: Term) -> list[Term] | None:
    """Claims that together say just what side = value does. One of them gives the latest term."""
    side = bare(side)
    if side == latest:
        return [App(ar.EQ, side, value)]
    if not side.is_a(ar.ADD, ar.SUBTRACT, ar.MULTIPLY) or side.sort not in (NAT, INT, *_FIELDS):
        return None
    is_first = _count(side.children[0], latest) > 0
    moving, fixed = side.children if is_first else side.children[::-1]
    if side.is_a(ar.ADD):
        rest = _solved(moving, App(ar.SUBTRACT, value, fixed), latest)
        return None if rest is None else rest + [App(ar.LE, fixed, value)] * (side.sort == NAT)
    if side.is_a(ar.SUBTRACT):
        whole = App(ar.ADD, value, fixed) if is_first else App(ar.SUBTRACT, fixed, value)
        return None if side.sort == NAT else _solved(moving, whole, latest)
    rest = _solved(moving, App(ar.DIVIDE, value, fixed), latest) if side.sort in _FIELDS else None
    zero = Num(0, side.sort)
    is_zero = App(ar.EQ, fixed, zero)
    if rest is None:
        return None
    return [
        *(logic.IMPLIES(logic.NOT(is_zero), claim) for claim in rest),
        logic.IMPLIES(is_zero, App(ar.EQ, value, zero)),
    ]


def _merged(claim: Term) -> Term:
    """From if p then u = a else u = b."""
    if not claim.is_a(logic.IF):
        return claim
    one, other = (_merged(bare(branch)) for branch in claim.children[1:])
    if not (one.is_a(ar.EQ) and other.is_a(ar.EQ) and one.children[0] == other.children[0]):
        return claim
    return App(ar.EQ, one.children[0], App(logic.IF, claim.children[0], one.children[1], other.children[1]))


def _explicit(part: Term, names: set[str]) -> list[Term]:
    equation, binders = bare(part), list[Term]()
    while equation.is_a(logic.FORALL, logic.IMPLIES):
        binder, rest = (
            as_lambda(equation.children[0]).children if equation.is_a(logic.FORALL) else equation.children
        )
        if equation.is_a(logic.IMPLIES) and isinstance(binder, Var):
            return [part]
        binders.append(binder)
        equation = bare(rest)
    if (merged := _merged(equation)) is not equation:
        return [logic.forall(*binders, merged)]
    index = binders[0] if binders else part
    is_recurrence = equation.is_a(ar.EQ) and index.sort == NAT
    latest = _latest(equation, index, names) if is_recurrence and isinstance(index, Var) else None
    if latest is None or _count(equation, latest) != 1 or latest in map(bare, equation.children):
        return [part]
    side, value = sorted(equation.children, key=lambda side: -_count(side, latest))
    claims = _solved(side, value, latest)
    return [part] if claims is None else [logic.forall(*binders, claim) for claim in claims]


def _with_explicit_recurrences(goal: Goal) -> Goal:
    recursive = {name for name, definer in goal.definers.items() if definer.is_recursive}
    names = {variable.name for variable in goal.variables} - recursive
    hypotheses = tuple(
        (hypothesis, tuple(new for part in parts for new in _explicit(part, names)))
        for hypothesis, parts in goal.hypotheses
    )
    restated = replace(goal, hypotheses=hypotheses)
    is_better = any(d.is_recursive and name not in recursive for name, d in restated.definers.items())
    return restated if is_better else goal


RESTATEMENTS.append(_with_explicit_recurrences)
