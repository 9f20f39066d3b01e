"""Derive the pointwise clauses from the published form of a statement.

The rules: a ∀ becomes a variable of the instance, a premise a hypothesis, a conjunction splits,
a definition marked `unfold` opens, an ∃ becomes a constant or takes its least value, and a
`Supremum` adds a clause. Each rule keeps the meaning.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lemmalab.statements.claims.clauses import INFIMUM, SUPREMUM, Clause, Existential, Obligation
from lemmalab.statements.claims.least_values import at_least_value
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, structure_of, unfolded
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import as_lambda, fresh, substitute
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.core.terms import App, Hypothesis, Labelled, Lambda, Term, Transparent, Var, bare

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
    for rule in suprema:
        if rule.of not in clauses:
            raise StatementError(f"the supremum {rule.label} is of {rule.of}, but no clause has that label")
        clauses[rule.label] = Clause(rule.label, (_supremum(clauses[rule.of].main, rule),))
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
        yield from _obligations(unfolded(claim), context.noting(f"unfold {claim.head.name}"))
    else:
        yield replace(context, claim=claim)


def _opened(quantified: Term, context: Obligation) -> Lambda:
    """The quantifier's body, its variable renamed if an outer one has the name."""
    function = as_lambda(quantified.children[0])
    taken = {v.name for v in (*context.variables, *(e.variable for e in context.existentials))}
    variable = fresh(function.variable, taken) if function.variable.name in taken else function.variable
    return Lambda(variable, substitute(function.body, {function.variable.name: variable}))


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
    whole = replace(context, claim=logic.EXISTS(function))
    constant = Existential(function.variable, context.variables, whole=whole)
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


def _least(function: Lambda, context: Obligation) -> Iterable[Obligation]:
    if not is_number(function.variable.sort):
        return [_infimum(function, context)]
    parts = list(_obligations(function.body, context))
    if eliminated := at_least_value(function.variable, parts, context):
        return eliminated
    # The bound on the constant needs no label of its own, as it is usually merged into another part.
    label = next((part.label for part in parts if part.label), "")
    return _existential(function, replace(context, label=context.label or label))


def _infimum(function: Lambda, context: Obligation) -> Obligation:
    """From "some ρ has these properties and cost(ρ) ≤ rhs", derive inf cost ≤ rhs."""
    *conditions, bound = logic.conjuncts(function.body)
    if not (conditions and bound.is_a(ar.LE)) or function.variable.name in bound.children[1].free:
        raise StatementError(f"exists_least {function.variable} takes conditions, then cost ≤ rhs")
    cost, rhs = bound.children
    least = infimum(function.variable, logic.And(*conditions), cost)
    return replace(context.noting(f"take the best {function.variable}"), claim=least <= rhs)


def _supremum(obligation: Obligation, rule: Supremum) -> Obligation:
    name = rule.over.name
    conditions = [hypothesis.body for hypothesis in obligation.hypotheses if name in hypothesis.free]
    conditions = conditions or [ar.Eq(rule.over, rule.over)]
    if not bare(obligation.claim).is_a(ar.LE) or name in obligation.rhs.free:
        raise StatementError(f"{rule.of} has no supremum over {name}")
    return replace(
        obligation.noting(f"take the supremum of {rule.of} over {name}"),
        label=rule.label,
        claim=supremum(rule.over, logic.And(*conditions), obligation.lhs) <= obligation.rhs,
        variables=tuple(variable for variable in obligation.variables if variable.name != name),
        hypotheses=tuple(hypothesis for hypothesis in obligation.hypotheses if name not in hypothesis.free),
    )


def supremum(variable: Var, condition: Term, value: Term) -> Term:
    return SUPREMUM(logic.lam(variable, condition), logic.lam(variable, value))


def infimum(variable: Var, condition: Term, value: Term) -> Term:
    return INFIMUM(logic.lam(variable, condition), logic.lam(variable, value))
