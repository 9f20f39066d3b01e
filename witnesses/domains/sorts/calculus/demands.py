"""What the hypotheses ask of a function, so that its shapes can meet that by construction.

The hypotheses are checked all the same. So one that is not recognised here only makes the search slower.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import PROP
from lemmalab.statements.core.terms import Term, bare
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.calculus.classes.reading import trait_of
from lemmalab.witnesses.library.calculus.classes.traits import FLAT, Trait

_CONNECTIVES = logic.AND, logic.OR, logic.NOT, logic.IMPLIES, logic.IFF


class Demands(NamedTuple):
    """The traits of one function, taken together."""

    order: int = -1
    bend: int = 0
    """1 if it is convex, and −1 if it is concave."""
    floor: Term | None = None
    ceiling: Term | None = None
    steepness: Term | None = None
    trend: int = 0
    centre: Term | None = None
    bounds: Sequence[Trait] = ()
    """Those that bound its values, any with the `centre` first."""


@lru_cache(maxsize=256)
def demands_on(name: str, goal: Goal | None, *, is_strict: bool = False) -> Demands:
    """If it `is_strict`, each hypothesis asks for all of its trait, also where less would do."""
    if goal is None:
        return Demands()
    found = (trait_of(part) for _, part in goal.parts if name in part.free)
    traits = [
        trait
        for trait in found
        if trait is not None and trait.function.name == name and (is_strict or not trait.is_local)
        if _is_ready(trait, goal)
    ]
    # Convexity gives a tighter floor than a Lipschitz gradient does, and strong convexity a tighter one yet.
    traits.sort(key=lambda trait: (not trait.is_bent, FLAT in (trait.floor, trait.ceiling)))
    floor, ceiling = _first(t.floor for t in traits), _first(t.ceiling for t in traits)
    bend = next((1 if trait.floor is not None else -1 for trait in traits if trait.is_bent), 0)
    least = -1 if not bend else 0 if floor is None or ceiling is None else 1
    return Demands(
        max([least, *(trait.order for trait in traits if is_strict or not trait.may_hold_by_junk)]),
        bend,
        floor,
        ceiling,
        _first(trait.steepness for trait in traits),
        next((trait.trend for trait in traits if trait.trend), 0),
        _first(trait.centre for trait in traits),
        sorted((trait for trait in traits if trait.side), key=lambda trait: trait.centre is None),
    )


@lru_cache(maxsize=256)
def is_claimed_of_all(name: str, goal: Goal | None) -> bool:
    """Whether the claim looks at the function everywhere at once, as a bound or a limit does.

    Such a claim turns on the kind of function more than on its numbers, and is hard to solve for them.
    """
    claims = [t for t in goal.claim.subterms() if t.sort == PROP and name in t.free] if goal else []
    return any(
        as_lambda(claim.children[0]).variable.sort in claim.free[name].sort.children[:1]
        if claim.is_a(logic.FORALL, logic.EXISTS)
        else claim is bare(claim) and not claim.is_a(*ar.COMPARISONS, *_CONNECTIVES)
        for claim in claims
    )


def _first(terms: Iterable[Term | None]) -> Term | None:
    return next((term for term in terms if term is not None), None)


def _is_ready(trait: Trait, goal: Goal) -> bool:
    """What rests on the function itself has no value yet when its shape is chosen."""
    seen, pending = set[str](), [name for term in trait.terms for name in term.free]
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            equations = goal.definers[name].equations if name in goal.definers else ()
            pending += [other for equation in equations for other in equation.part.free]
    return trait.function.name not in seen and seen <= {variable.name for variable in goal.variables}
