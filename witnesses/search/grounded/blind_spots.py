"""Kinds of statement whose counterexamples are known to lie outside every shape. They earn no support."""

from collections.abc import Iterator

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import notions_in
from lemmalab.statements.core.rewriting import as_lambda, match
from lemmalab.statements.core.sorts import REAL, TYPE, Fn, LinearMap
from lemmalab.statements.core.terms import Apply, Lambda, Term, Var, bare
from lemmalab.statements.mathlib import filters, limits, linear, measures
from lemmalab.statements.mathlib.calculus import convexity, topology
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.calculus.classes.reading import trait_of

_f, _x, _y = Var("f", Fn(REAL, REAL)), Var("x"), Var("y")
_ADDITIVE = logic.forall(_x, _y, ar.Eq(_f(_x + _y), _f(_x) + _f(_y)))
_INTEGRABLE = measures.Integrable, measures.IntegrableOn
_METRIC = ("NormedAddCommGroup", "SeminormedAddCommGroup", "MetricSpace", "PseudoMetricSpace")
_PROPER = ("FiniteDimensional", "Module.Finite", "ProperSpace", "CompactSpace", "Fintype", "Finite", "RCLike")


def blind_spot(goal: Goal) -> str:
    """Why no shape could have refuted it, if that is known."""
    for variable in goal.variables:
        about = [part for _, part in goal.parts if variable.name in part.free]
        if variable.sort == TYPE and (reason := _of_a_space(variable, goal)):
            return reason
        if variable.sort == _f.sort and _may_have_spikes(variable, about, goal.claim):
            return f"an integrable {variable.name} may have ever narrower spikes far out, which no shape has"
        if variable.sort == _f.sort and _may_be_wild(variable, about, goal.claim):
            return f"an additive {variable.name} need not be linear, and no such function can be written down"
    return ""


def _may_have_spikes(function: Var, about: list[Term], claim: Term) -> bool:
    """It is claimed to have a limit at infinity, and the hypotheses allow it any slope."""
    traits = [trait_of(part) for part in about if not bare(part).is_a(*_INTEGRABLE)]
    is_free = all(
        t is not None and not (t.trend or t.steepness or t.floor or t.ceiling) and t.proviso == logic.TRUE
        for t in traits
    )
    is_about_its_tail = any(
        term.is_a(limits.Tendsto)
        and bare(term.children[1]).is_a(filters.atTop, filters.atBot, filters.cocompact)
        and any(call.children[0] == function for call in _calls(as_lambda(bare(term.children[0])).body))
        for term in claim.subterms()
    )
    return len(traits) < len(about) and is_free and is_about_its_tail


def _calls(term: Term) -> Iterator[Term]:
    """Outside any integral or other binder."""
    if isinstance(term, Apply):
        yield term
    for child in () if isinstance(term, Lambda) else term.children:
        yield from _calls(child)


def _may_be_wild(function: Var, about: list[Term], claim: Term) -> bool:
    """Additivity is all that is asked of it everywhere, and the claim needs more than sums and fractions."""
    everywhere = [part for part in about if not bare(part).is_a(ar.EQ, ar.NE, ar.LE, ar.LT)]
    if len(everywhere) != 1 or match(_ADDITIVE, everywhere[0]) is None:
        return False
    points = {v for t in claim.subterms() if isinstance(t, Apply) for v in t.children[1].free.values()}
    outside = set(_variables_outside(claim, function))
    return function in outside or any(point.sort == REAL for point in points & outside)


def _variables_outside(term: Term, function: Var) -> Iterator[Var]:
    if isinstance(term, Var):
        yield term
    elif not (isinstance(term, Apply) and term.children[0] == function):
        for child in term.children[isinstance(term, Lambda) :]:
            yield from _variables_outside(child, function)


def _of_a_space(space: Var, goal: Goal) -> str:
    """Every model of a metric or normed space is complete and has finite dimension."""
    classes = {name.split()[0] for name in space.classes}
    given = {notion for _, part in goal.parts for notion in notions_in(part)}
    if classes.isdisjoint(_METRIC) or not classes.isdisjoint(_PROPER) or topology.IsCompact in given:
        return ""
    claimed = [term for term in goal.claim.subterms() if space.name in term.free]
    has_point = any(_is_found_in_a_limit(term, space) for term in claimed)
    is_compactness = goal.claim.is_a(topology.IsCompact) or (
        has_point and convexity.StrictMono in goal.notions
    )
    is_continuity = goal.claim.is_a(linear.Continuous) and any(t.sort.is_a(LinearMap) for t in claimed)
    if (is_compactness and claimed) or is_continuity:
        return f"{space.name} may have infinite dimension, and only finite ones were searched"
    if has_point and "CompleteSpace" not in classes and given.isdisjoint((limits.Tendsto, convexity.IsMinOn)):
        return f"{space.name} need not be complete, and only complete spaces were searched"
    return ""


def _is_found_in_a_limit(claim: Term, space: Var) -> bool:
    """Whether it says that the space has a limit, a minimiser or a fixed point."""
    if not claim.is_a(logic.EXISTS, logic.EXISTS_UNIQUE):
        return False
    function = as_lambda(claim.children[0])
    point = function.variable
    return point.sort == space and any(
        term.is_a(limits.Tendsto, limits.HasSum, convexity.IsMinOn)
        or (term.is_a(ar.EQ) and term.children[1] == point and point.name in term.children[0].free)
        for term in function.body.subterms()
    )
