"""Almost sure limits of averages, which no finite number of draws can show.

By Kolmogorov's law of large numbers and its converse, the averages of independent variables with one law
tend to c almost surely just when that law has the mean c. Finitely many other terms change nothing.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.rewriting import as_lambda, rewrite
from lemmalab.statements.core.sorts import NAT, PROP, REAL, A, Fn, Measure as MeasureSort
from lemmalab.statements.core.terms import App, Lambda, Notion, Term, Var, bare
from lemmalab.statements.mathlib import filters, limits, measures, sets
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.goals import RESTATEMENTS, Goal
from lemmalab.witnesses.grounding.meanings import form
from lemmalab.witnesses.grounding.propositions import Prop, both
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.atomic import agree
from lemmalab.witnesses.library.measures.draws import Draws
from lemmalab.witnesses.library.measures.independence import is_spread_over_draws, shown_by
from lemmalab.witnesses.library.measures.processes import Process
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

_AveragesTend = Notion(
    "averages_tend",
    [Var("terms", Fn(NAT, A, REAL)), Var("limit"), Var("mu", MeasureSort(A)), Var("as_written", PROP)],
    PROP,
)


def _by_the_mean(terms: Process, limit: Scalar, draws: Draws) -> Prop:
    step, start = current().fresh("nat"), current().horizon

    def late_term(outcome: Any) -> Scalar:
        value: Scalar = terms(scalars.add(step, start))(outcome)
        if isinstance(value, Node) and step.name in value.free:
            raise NoMethod("the terms of an average have different laws")
        return value

    if not is_spread_over_draws(lambda time: shown_by(terms(time), draws.points, REALS), start):
        raise NoMethod("the terms of an average are not known to be independent")
    mean = draws.mean(late_term)
    return both(mean.exists, agree(mean.value, limit))


@form(_AveragesTend)
def _averages_tend(term: App) -> Code:
    terms, limit, measure, as_written = map(compiled, term.arguments)

    def truth(bindings: Bindings) -> Any:
        if isinstance(draws := measure(bindings), Draws):
            with suppress(NoMethod, NeedsValue):
                return _by_the_mean(terms(bindings), limit(bindings), draws)
        return as_written(bindings)

    return truth


def _averaged(sequence: Lambda) -> Term | None:
    """The function whose first n values are added up, and divided by n."""
    n, body = sequence.variable, bare(sequence.body)
    parts, count = [bare(part) for part in body.children], ar.real(n)
    if body.is_a(ar.DIVIDE) and parts[1] == count:
        total = parts[0]
    elif body.is_a(ar.MULTIPLY, ar.SCALE) and parts[0] in (1 / count, ar.inverse(count)):
        total = parts[1]
    else:
        return None
    if not total.is_a(sets.SUM_OVER) or bare(total.children[0]) != sets.below(n):
        return None
    return None if n.name in total.children[1].free else total.children[1]


def _recognised(claim: Term) -> Term | None:
    if not (claim.is_a(filters.Eventually) and (almost := bare(claim.children[1])).is_a(measures.ae)):
        return None
    at_outcome = as_lambda(claim.children[0])
    if not (tends := bare(at_outcome.body)).is_a(limits.Tendsto):
        return None
    sequence, source, target = map(bare, tends.children)
    if sequence.sort != Fn(NAT, REAL) or not source.is_a(filters.atTop) or not target.is_a(filters.nhds):
        return None
    summand, outcome = _averaged(as_lambda(sequence)), at_outcome.variable
    if (
        summand is None
        or outcome.name in target.free
        or (term := as_lambda(summand)).variable.name == outcome.name
    ):
        return None
    terms = Lambda(term.variable, Lambda(outcome, term.body))
    return _AveragesTend(terms, target.children[0], almost.children[0], claim)


def _with_averages(goal: Goal) -> Goal:
    if not {limits.Tendsto, measures.ae} <= goal.notions:
        return goal
    return replace(goal, claim=rewrite(goal.claim, _recognised))


RESTATEMENTS.append(_with_averages)
