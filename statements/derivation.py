"""Derive the pointwise clauses from the published form of a statement.

The rules: a ∀ becomes a variable of the instance, a premise a hypothesis, a conjunction splits,
a definition marked `unfold` opens, an ∃ becomes a constant or takes its least value, and a
`Supremum` adds a clause. Each rule keeps the meaning.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmalab.statements import arithmetic as ar, logic
from lemmalab.statements.clauses import EXTENDED, INFIMUM, SUPREMUM, Clause, Existential, Obligation
from lemmalab.statements.definitions import Definition, structure_of, unfolded
from lemmalab.statements.errors import StatementError
from lemmalab.statements.functions import of_real
from lemmalab.statements.rewriting import as_lambda, fresh, substitute
from lemmalab.statements.sorts import ENNREAL, REAL, is_number
from lemmalab.statements.terms import App, Hypothesis, Labelled, Lambda, Num, Term, Transparent, Var, bare

DEFAULT_LABEL = "conclusion"


@dataclass(frozen=True)
class Supremum:
    """A further clause `label`: the clause `of`, with the supremum of its left side `over` a variable."""

    label: str
    of: str
    over: Var


def derive(statement: Term, suprema: Sequence[Supremum] = ()) -> tuple[Clause, ...]:
    groups: dict[str, list[Obligation]] = {}
    for obligation in _obligations(statement, Obligation(statement)):
        groups.setdefault(obligation.label, []).append(obligation)
    if "" in groups and len(groups) > 1:
        raise StatementError(f"{groups[''][0].claim} needs a label, as the other clauses have one")
    clauses = {
        label: Clause(label or DEFAULT_LABEL, tuple(replace(o, label=label or DEFAULT_LABEL) for o in group))
        for label, group in groups.items()
    }
    for supremum in suprema:
        clauses[supremum.label] = Clause(supremum.label, (_supremum(clauses[supremum.of].main, supremum),))
    return tuple(clauses.values())


def _obligations(claim: Term, context: Obligation) -> Iterator[Obligation]:
    if isinstance(claim, Labelled):
        yield from _obligations(claim.body, replace(context, label=claim.label))
    elif isinstance(claim, Transparent):
        yield from _obligations(claim.body, context)
    elif claim.is_a(logic.AND):
        for part in claim.children:
            yield from _obligations(part, context)
    elif claim.is_a(logic.IMPLIES):
        yield from _obligations(claim.children[1], _assuming(context, claim.children[0]))
    elif claim.is_a(logic.FORALL):
        yield from _universal(_opened(claim, context), context)
    elif claim.is_a(logic.EXISTS_LEAST):
        yield from _least(_opened(claim, context), context)
    elif claim.is_a(logic.EXISTS) and _is_constant(as_lambda(claim.children[0])):
        yield from _existential(_opened(claim, context), context)
    elif isinstance(claim, App) and isinstance(claim.head, Definition) and claim.head.unfold:
        yield from _obligations(unfolded(claim), _noting(context, f"unfold {claim.head.name}"))
    else:
        yield replace(context, claim=claim)


def _opened(quantified: Term, context: Obligation) -> Lambda:
    """The quantifier's body, its variable renamed if an outer one has the name."""
    function = as_lambda(quantified.children[0])
    taken = {v.name for v in (*context.variables, *(e.variable for e in context.existentials))}
    variable = fresh(function.variable, taken) if function.variable.name in taken else function.variable
    return Lambda(variable, substitute(function.body, {function.variable.name: variable}))


def _noting(context: Obligation, step: str) -> Obligation:
    return replace(context, steps=(*context.steps, step))


def _assuming(context: Obligation, *premises: Term) -> Obligation:
    named = [
        hypothesis
        for premise in premises
        for hypothesis in (
            [premise]
            if isinstance(premise, Hypothesis)
            else [logic.assume("", p) for p in logic.conjuncts(premise)]
        )
    ]
    return replace(context, hypotheses=(*context.hypotheses, *named))


def _universal(function: Lambda, context: Obligation) -> Iterator[Obligation]:
    variable = function.variable
    context = replace(context, variables=(*context.variables, variable))
    if structure := structure_of(variable.sort):
        context = _assuming(context, *structure.conditions_on(variable))
    return _obligations(function.body, context)


def _is_constant(function: Lambda) -> bool:
    """An ∃ over a number, or one that clauses share. Any other is a claim for a witness to judge."""
    return is_number(function.variable.sort) or any(isinstance(t, Labelled) for t in function.body.subterms())


def _existential(function: Lambda, context: Obligation) -> Iterator[Obligation]:
    """Parts like 0 < C, which speak of existentials alone, become conditions on the constant."""
    name = function.variable.name
    constant = Existential(function.variable, context.variables)
    inner = list(
        _obligations(function.body, replace(context, existentials=(*context.existentials, constant)))
    )
    conditions = [
        o.claim
        for o in inner
        if name in o.claim.free
        and o.label == context.label
        and o.hypotheses == context.hypotheses
        and o.claim.free.keys() <= {e.variable.name for e in o.existentials}
    ]
    if len(conditions) == len(inner):
        conditions = []
    limited = replace(constant, conditions=tuple(conditions))
    for obligation in inner:
        if obligation.claim not in conditions:
            existentials = tuple(limited if e is constant else e for e in obligation.existentials)
            yield replace(obligation, existentials=existentials)


def _least(function: Lambda, context: Obligation) -> Iterator[Obligation]:
    """From lhs ≤ c·k and g(c) ≤ rhs, for an increasing g and k ≥ 0, derive g(lhs/k) ≤ rhs."""
    variable = function.variable
    if not is_number(variable.sort):
        yield _infimum(function, context)
        return
    inner = [part for o in _obligations(function.body, context) for part in _split_maximum(o)]
    about = [o for o in inner if variable.name in o.claim.free]
    signs = [
        o for o in about if o.is_comparison and bare(o.lhs) == Num(0, variable.sort) and o.rhs == variable
    ]
    bounds = [o for o in about if bare(o.claim).is_a(ar.LE) and variable.name not in o.rhs.free]
    needs = [o for o in about if o not in signs and o not in bounds]
    if len(bounds) != 1 or len(needs) != 1:
        raise StatementError(
            f"exists_least {variable} takes one part lhs ≤ {variable}·k and one g({variable}) ≤ rhs"
        )
    bound, need = bounds[0], _noting(needs[0], f"take the least {variable}")
    for obligation in inner:
        if obligation is needs[0]:
            if any(bare(sign.claim).is_a(ar.LT) for sign in signs):
                at_zero = substitute(bound.lhs, {variable.name: Num(0, variable.sort)})
                yield replace(
                    _noting(bound, f"leave room for 0 < {variable}"),
                    claim=at_zero < bound.rhs,
                    label=need.label,
                )
            yield replace(need, claim=substitute(bound.claim, {variable.name: _solved(need.claim, variable)}))
        elif obligation not in about:
            yield obligation


def _split_maximum(obligation: Obligation) -> list[Obligation]:
    if not (bare(obligation.claim).is_a(ar.LE) and bare(obligation.lhs).is_a(ar.MAX)):
        return [obligation]
    halves = (replace(obligation, claim=side <= obligation.rhs) for side in bare(obligation.lhs).children)
    return [part for half in halves for part in _split_maximum(half)]


def _solved(need: Term, variable: Var) -> Term:
    """The least c with lhs ≤ c·k₁·k₂…"""
    lhs, rhs = (bare(side) for side in bare(need).children)
    factors = _factors(rhs.children[0] if rhs.is_a(of_real) else rhs)
    others = [factor for factor in factors if factor != variable]
    if (
        not bare(need).is_a(ar.LE)
        or len(others) != len(factors) - 1
        or any(variable.name in t.free for t in (lhs, *others))
    ):
        raise StatementError(f"cannot solve {need} for {variable}")
    least = EXTENDED(lhs) if lhs.sort == ENNREAL else ar.coerce(lhs, REAL)
    if not others:
        return least
    divisor = others[0]
    for factor in others[1:]:
        divisor = divisor * factor
    return least / divisor


def _factors(term: Term) -> list[Term]:
    return [f for child in term.children for f in _factors(child)] if term.is_a(ar.MULTIPLY) else [term]


def _infimum(function: Lambda, context: Obligation) -> Obligation:
    """From "some ρ has these properties and cost(ρ) ≤ rhs", derive inf cost ≤ rhs."""
    *conditions, bound = logic.conjuncts(function.body)
    if not (conditions and bound.is_a(ar.LE)) or function.variable.name in bound.children[1].free:
        raise StatementError(f"exists_least {function.variable} takes conditions, then cost ≤ rhs")
    cost, rhs = bound.children
    least = infimum(function.variable, logic.And(*conditions), cost)
    return replace(_noting(context, f"take the best {function.variable}"), claim=least <= rhs)


def _supremum(obligation: Obligation, rule: Supremum) -> Obligation:
    name = rule.over.name
    conditions = [hypothesis.body for hypothesis in obligation.hypotheses if name in hypothesis.free]
    conditions = conditions or [ar.Eq(rule.over, rule.over)]
    if not bare(obligation.claim).is_a(ar.LE) or name in obligation.rhs.free:
        raise StatementError(f"{rule.of} has no supremum over {name}")
    return replace(
        _noting(obligation, f"take the supremum of {rule.of} over {name}"),
        label=rule.label,
        claim=supremum(rule.over, logic.And(*conditions), obligation.lhs) <= obligation.rhs,
        variables=tuple(variable for variable in obligation.variables if variable.name != name),
        hypotheses=tuple(hypothesis for hypothesis in obligation.hypotheses if name not in hypothesis.free),
    )


def supremum(variable: Var, condition: Term, value: Term) -> Term:
    return SUPREMUM(logic.lam(variable, condition), logic.lam(variable, value))


def infimum(variable: Var, condition: Term, value: Term) -> Term:
    return INFIMUM(logic.lam(variable, condition), logic.lam(variable, value))
