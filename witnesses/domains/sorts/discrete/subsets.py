"""The values that the hypotheses allow a set to hold, so that its shape meets them by construction."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import Lambda, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, sets
from lemmalab.statements.mathlib.discrete import finsets
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided

_MAX_SIFTED = 300


def _is_named(term: Term, name: str) -> bool:
    term = bare(term)
    term = bare(term.children[0]) if term.is_a(ar.CAST) else term
    return isinstance(term, Var) and term.name == name


def _membership(claim: Term) -> Sequence[Term]:
    """The member and the set, or nothing."""
    claim = bare(claim)
    return (
        claim.children if claim.is_a(fn.member) else claim.children[::-1] if claim.is_a(sets.belongs) else ()
    )


def _superset(part: Term, name: str) -> Term | None:
    """From s ⊆ t, s ∈ t.powerset or ∀ x ∈ s, p x."""
    part = bare(part)
    if part.is_a(sets.subset, sets.proper_subset, ar.LE, ar.LT) and _is_named(part.children[0], name):
        return part.children[1]
    if (sides := _membership(part)) and _is_named(sides[0], name):
        return (
            bare(sides[1]).children[-1]
            if bare(sides[1]).is_a(sets.subsets, finsets.subsets_of_size)
            else None
        )
    if not part.is_a(logic.FORALL):
        return None
    function = as_lambda(part.children[0])
    body = bare(function.body)
    sides = _membership(body.children[0]) if body.is_a(logic.IMPLIES) else ()
    if sides and bare(sides[0]) == function.variable and _is_named(sides[1], name):
        return fn.SET(Lambda(function.variable, body.children[1]))
    return None


@lru_cache(maxsize=256)
def _supersets(goal: Goal, name: str) -> list[Term]:
    """None of them rests on this set, or on one that comes later and may be held inside it."""
    names = [variable.name for variable in goal.variables]
    later = goal.variables[names.index(name) :] if name in names else ()
    barred = {v.name for v in later if v.sort == later[0].sort} | goal.definers.keys()
    found = (_superset(part, name) for _, part in goal.parts if later)
    return [term for term in found if term is not None and barred.isdisjoint(term.free)]


def allowed_members(points: Carrier, choices: Choices, name: str) -> Sequence[Any] | None:
    """None if they cannot be listed."""
    allowed = points.elements()
    try:
        supersets: list[Members] = list(
            map(evaluated, _supersets(choices.goal, name) if choices.goal else ())
        )
        for superset in supersets:
            if allowed is None and superset.entries is not None:
                allowed = [value for value, _ in superset.entries]
        if supersets and allowed is not None and len(allowed) <= _MAX_SIFTED:
            choices.shapes.add("sets within what the hypotheses allow")
            return [value for value in allowed if all(superset(value) is not False for superset in supersets)]
    except (NoMethod, Undecided):
        return points.elements()
    return allowed
