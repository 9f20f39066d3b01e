"""The values that the hypotheses allow a set to hold, so that its shape meets them by construction."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import Lambda, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, sets
from lemmalab.statements.mathlib.discrete import finsets
from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import Numbers
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided

_T = TypeVar("_T")
_MAX_SIFTED, _MIN_GROWN, _MAX_GROWN = 300, 7, 70
_MAX_GIVEN_SIZE, _STEPS, _SHUFFLES = 2500, 3, 20
_ORDERS = 4
"""For each part. Some are rotations, which keep like parts together, and the others are shuffles."""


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


@lru_cache(maxsize=256)
def _description(goal: Goal, name: str) -> Term | None:
    """From ∀ x, x ∈ s ↔ p x."""
    for _, part in goal.parts:
        function = as_lambda(bare(part).children[0]) if bare(part).is_a(logic.FORALL) else None
        if function is not None and (body := bare(function.body)).is_a(logic.IFF):
            sides, condition = _membership(body.children[0]), body.children[1]
            if (
                sides
                and sides[0] == function.variable
                and _is_named(sides[1], name)
                and name not in condition.free
            ):
                return fn.set_of(function.variable, condition)
    return None


def described(choices: Choices, name: str) -> list[Any] | None:
    """The members, if a hypothesis says which they are and they can be listed."""
    description = _description(choices.goal, name) if choices.goal else None
    try:
        return None if description is None else list(evaluated(description).values())
    except (NoMethod, Undecided):
        return None


@lru_cache(maxsize=256)
def _limits(goal: Goal, name: str) -> list[Term]:
    """The hypotheses that may limit how the members of a set, or the edges of a graph, go together."""
    names = [variable.name for variable in goal.variables]
    barred = {*names[names.index(name) + 1 :], *goal.definers} if name in names else {name}
    parts = (part for _, part in goal.parts if name in part.free and barred.isdisjoint(part.free))
    return [part for part in parts if _superset(part, name) not in _supersets(goal, name)]


def grown(
    parts: Sequence[_T], made_of: Callable[[list[_T]], Any], choices: Choices, name: str
) -> list[_T] | None:
    """A maximal selection under the hypotheses that the empty one meets, or None to go another way.

    An antichain or a graph with no triangle is extreme only when nothing can be added, and such are rare.
    """
    limits = _limits(choices.goal, name) if choices.goal and _MIN_GROWN <= len(parts) <= _MAX_GROWN else []
    limits = [limit for limit in limits if evaluated(limit, {name: made_of([])}) is True]
    if not limits or not choices.option(f"{name} is grown", (False, True)):
        return None
    start = choices.option(f"order in which {name} grows", range(_ORDERS * len(parts)))
    order = [*parts[start // 2 :], *parts[: start // 2]]
    if start % 2 or start >= 2 * len(parts):
        random.Random(start).shuffle(order)
    kept: list[_T] = []
    for part in order:
        larger = made_of([*kept, part])
        kept += [part] * all(evaluated(limit, {name: larger}) is not False for limit in limits)
    return kept


@lru_cache(maxsize=256)
def _size(goal: Goal, name: str) -> int | None:
    """From s.card = 20 or 20 ≤ s.card."""
    for _, part in goal.parts:
        sides = [*map(bare, bare(part).children)] if bare(part).is_a(ar.EQ, ar.LE, ar.LT) else []
        for count, size in [sides[::-1], sides][: len(sides) - (not bare(part).is_a(ar.EQ))] if sides else ():
            is_count = count.is_a(sets.card, sets.ncard) and _is_named(count.children[0], name)
            if is_count and isinstance(size, Num):
                return int(size.value) + bare(part).is_a(ar.LT)
    return None


def of_given_size(
    points: Carrier, allowed: Sequence[Any] | None, choices: Choices, name: str
) -> list[Any] | None:
    """For a size that is too large for each member to be chosen: a run, a progression or a random part."""
    size = _size(choices.goal, name) if choices.goal else None
    if size is None or not MAX_SIZE < size <= _MAX_GIVEN_SIZE:
        return None
    if allowed is None and isinstance(points, Numbers):
        allowed = range(points.first_index or 0, _STEPS * size + 2)
    if allowed is None:
        return None
    choices.shapes.add("large sets that are runs, progressions or random")
    way = choices.option(f"way to fill {name}", range(2 * _STEPS + _SHUFFLES))
    if way >= 2 * _STEPS:
        return random.Random(way).sample(list(allowed), min(size, len(allowed)))
    ordered = allowed[:: -1 if way % 2 else 1]
    return list(ordered[choices.option(f"start of {name}", range(2)) :: way // 2 + 1][:size])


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
