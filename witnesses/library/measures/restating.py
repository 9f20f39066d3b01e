"""Hypotheses about random variables, in the forms that the search can meet and decide."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import applied, as_lambda, fresh
from lemmalab.statements.core.sorts import NAT, NNREAL, REAL, Fn, Measure
from lemmalab.statements.core.terms import ARROW, App, Apply, Lambda, Num, Term, Var, bare, operands_of
from lemmalab.statements.mathlib import filters, measures, probability, processes
from lemmalab.statements.mathlib.functions import exp
from lemmalab.witnesses.grounding.goals import RESTATEMENTS, Goal


def sample_spaces(goal: Goal) -> list[Term]:
    """The type variables on which some variable is a measure."""
    sorts = (part for variable in goal.variables for part in variable.sort.subterms() if part.is_a(Measure))
    return list(dict.fromkeys(sort.children[0] for sort in sorts if isinstance(sort.children[0], Var)))


def is_about_each_step(hypothesis: Term) -> bool:
    """Whether it speaks of a random process, and quantifies over nothing but times and outcomes.

    Those are tried in order, up to later times than the search lets a conclusion speak of.
    """
    sorts = [variable.sort for variable in hypothesis.free.values()]
    steps = [sort.children[1] for sort in sorts if sort.is_a(ARROW) and sort.children[0] == NAT]
    spaces = {step.children[0] for step in steps if step.is_a(ARROW) and isinstance(step.children[0], Var)}
    quantified = (part.children[0] for part in hypothesis.subterms() if part.is_a(*logic.QUANTIFIERS))
    return any("MeasurableSpace" in space.classes for space in spaces if isinstance(space, Var)) and all(
        predicate.sort.children[0] in {NAT, *spaces} for predicate in quantified
    )


def reduced(function: Term) -> Term:
    """`fun x => f x` as f."""
    function = bare(function)
    if isinstance(function, Lambda) and isinstance(body := bare(function.body), Apply):
        inner, argument = body.children
        if argument == function.variable and function.variable.name not in inner.free:
            return reduced(inner)
    return function


def is_zero(term: Term) -> bool:
    term = bare(term)
    return is_zero(term.body) if isinstance(term, Lambda) else isinstance(term, Num) and term.value == 0


class Call(NamedTuple):
    """A variable at its arguments."""

    variable: Var
    arguments: tuple[Term, ...]

    @staticmethod
    def of(term: Term) -> Call | None:
        arguments: list[Term] = []
        while isinstance(term := reduced(term), Apply):
            term, argument = term.children
            arguments.insert(0, bare(argument))
        return Call(term, tuple(arguments)) if isinstance(term, Var) else None


def equated_functions(claim: Term) -> list[tuple[Term, Term]]:
    """The two sides, both ways round, of a claim that functions agree, if only almost everywhere."""
    sides: list[Term] = []
    if claim.is_a(filters.EventuallyEq) or (claim.is_a(ar.EQ) and claim.children[0].sort.is_a(ARROW)):
        sides = list(claim.children[-2:])
    elif claim.is_a(filters.Eventually, logic.FORALL):
        function = as_lambda(claim.children[0])
        if (body := bare(function.body)).is_a(ar.EQ):
            sides = [Lambda(function.variable, side) for side in body.children]
    return [(reduced(first), reduced(second)) for first, second in (sides, sides[::-1])] if sides else []


def _indices_first(claim: Term, spaces: list[Term]) -> Term:
    """`∀ᵐ ω, ∀ n, p` as `∀ n, ∀ᵐ ω, p`, in which only finitely many draws matter at a time."""
    claim = bare(claim)
    if not claim.is_a(logic.FORALL, filters.Eventually) or not isinstance(claim, App):
        return claim
    outer = as_lambda(claim.children[0])
    body = _indices_first(outer.body, spaces)
    is_outcome = outer.variable.sort in spaces and all(bare(f).is_a(measures.ae) for f in claim.children[1:])
    if is_outcome and body.is_a(logic.FORALL) and (inner := as_lambda(body.children[0])).variable.sort == NAT:
        index = fresh(inner.variable, {*claim.free, outer.variable.name})
        rest = App(claim.head, Lambda(outer.variable, applied(inner, index)), *claim.children[1:])
        return logic.forall(index, _indices_first(rest, spaces))
    is_same = body is bare(outer.body)
    return claim if is_same else App(claim.head, Lambda(outer.variable, body), *claim.children[1:])


def _mean_and_target(claim: Term) -> tuple[Term, Term, Term] | None:
    """Of `E[X | m] =ᵐ h` and of `∫ X = ∫ h`: the mean, X and h."""
    for mean, target in equated_functions(claim):
        if mean.is_a(processes.conditional_expectation):
            return mean, reduced(mean.children[2]), target
    if claim.is_a(ar.EQ) and all(bare(side).is_a(measures.INTEGRAL) for side in claim.children):
        mean, other = map(bare, claim.children)
        return mean, reduced(mean.children[0]), other.children[0]
    return None


def _by_noise(part: Term, goal: Goal) -> tuple[Var, list[Term]] | None:
    """A process whose mean is prescribed at each step is that mean plus a noise whose mean is 0."""
    step = as_lambda(part.children[0]) if part.is_a(logic.FORALL) else None
    if step is None or step.variable.sort != NAT:
        return None
    claim = bare(step.body)
    while claim.is_a(logic.IMPLIES):
        claim = bare(claim.children[1])
    if (found := _mean_and_target(claim)) is None:
        return None
    (mean, subject, target), call = found, Call.of(found[1])
    if call is None or len(call.arguments) != 1 or call.variable not in goal.variables or is_zero(target):
        return None
    known, other = goal.definers.get(call.variable.name), Call.of(target)
    is_defined = known is not None and any(e.index.variable or not e.patterns for e in known.equations)
    if is_defined or (other is not None and other.variable == call.variable):
        return None
    taken = {*part.free, step.variable.name, *(variable.name for variable in goal.variables)}
    noise = fresh(Var(f"{call.variable.name}_noise", Fn(NAT, subject.sort)), taken)
    outcome, now = fresh(Var("omega", subject.sort.children[0]), taken), Apply(noise, step.variable)
    total = App(ar.ADD, applied(target, outcome), Apply(now, outcome))
    centre = mean.rebuilt([now if reduced(child) == subject else child for child in mean.children])
    is_centred = (
        App(ar.EQ, centre, Num(0, centre.sort))
        if mean.is_a(measures.INTEGRAL)
        else measures.almost_equal(centre, Num(0, centre.sort), mean.children[1])
    )
    is_split = logic.forall(outcome, App(ar.EQ, Apply(subject, outcome), total))
    return noise, [*(logic.forall(step.variable, claim) for claim in (is_split, is_centred)), part]


def _tilted_variable(mean: Term, rate: Var) -> tuple[Term, Term] | None:
    """X and the measure, if the term is the mean of exp(rate·X)."""
    if mean.is_a(probability.mgf) and bare(mean.children[2]) == rate:
        return mean.children[0], mean.children[1]
    function = as_lambda(mean.children[0]) if mean.is_a(measures.INTEGRAL) else None
    if function is None or not (body := bare(function.body)).is_a(exp):
        return None
    factors = [bare(factor) for factor in operands_of(bare(body.children[0]), ar.MULTIPLY)]
    if len(factors) != 2 or rate not in factors:
        return None
    return reduced(Lambda(function.variable, factors[factors[0] == rate])), mean.children[1]


def _by_subgaussian_bound(part: Term, goal: Goal) -> tuple[Var, list[Term]] | None:
    """`∀ t, mgf X t ≤ exp (e t)` cannot be decided. It follows if X is c-sub-Gaussian and c t²/2 ≤ e t."""
    binders: list[Term] = []
    while (part := bare(part)).is_a(logic.FORALL, logic.IMPLIES):
        function = as_lambda(part.children[0]) if part.is_a(logic.FORALL) else None
        binders.append(part.children[0] if function is None else function.variable)
        part = part.children[1] if function is None else function.body
    quantified = [binder for binder in binders if isinstance(binder, Var)]
    if not quantified or not part.is_a(ar.LE) or not (limit := bare(part.children[1])).is_a(exp):
        return None
    *indices, rate = quantified
    found = _tilted_variable(bare(part.children[0]), rate) if rate.sort == REAL else None
    if found is None or any(rate.name in term.free for term in found):
        return None
    used = [index for index in indices if index.name in limit.free]
    taken = {*part.free, *(variable.name for variable in goal.variables)}
    proxy = fresh(Var("variance_proxy", Fn(*(index.sort for index in used), NNREAL)), taken)
    bound = proxy(*used) if used else proxy
    is_subgaussian = probability.HasSubgaussianMGF(found[0], bound, found[1])
    return proxy, [
        logic.forall(*binders[: binders.index(rate)], is_subgaussian),
        logic.forall(*binders, ar.real(bound) * rate**2 / 2 <= limit.children[0]),
    ]


def _restated(goal: Goal) -> Goal:
    if not (spaces := sample_spaces(goal)):
        return goal
    hypotheses = [(h, tuple(_indices_first(part, spaces) for part in parts)) for h, parts in goal.hypotheses]
    claim = _indices_first(goal.claim, spaces)
    goal = replace(
        goal, hypotheses=tuple(hypotheses), claim=goal.claim if claim is bare(goal.claim) else claim
    )
    for place, (hypothesis, parts) in enumerate(list(hypotheses)):
        for part in parts:
            if found := _by_noise(part, goal) or _by_subgaussian_bound(part, goal):
                new, added = found
                hypotheses[place] = hypothesis, (*(p for p in hypotheses[place][1] if p is not part), *added)
                variables, opened = (*goal.variables, new), goal.opened | {new.name}
                goal = replace(goal, variables=variables, hypotheses=tuple(hypotheses), opened=opened)
    return goal


RESTATEMENTS.append(_restated)
