"""Try for a function the formula that the statement says it has, and that formula changed at one place.

Few other functions meet a functional equation. A statement of its solutions is often false only because
the equation leaves some argument out.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import declarations_in
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.core.terms import ARROW, Apply, Lambda, Term, Var, bare
from lemmalab.statements.mathlib import sets
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import CONSTRUCTIONS, shape
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.carriers.functions import Functions, Patched, Prefixed
from lemmalab.witnesses.library.carriers.numbers import Numbers

_MAX_ANSWERS = 6


def _formulas_in(term: Term, function: Var) -> Iterator[Term]:
    """From f = …, f x = … and {…}."""
    if term.is_a(sets.singleton, sets.insert):
        yield bare(term.children[0])
    for side, other in (term.children, term.children[::-1]) if term.is_a(ar.EQ) else ():
        head, argument = map(bare, bare(side).children) if isinstance(bare(side), Apply) else (side, side)
        if head == function and isinstance(argument, Var) and argument != function:
            yield Lambda(argument, other)
        else:
            yield bare(other)


@lru_cache(maxsize=256)
def _answers(goal: Goal, name: str) -> list[Term]:
    function = next((v for v in goal.variables if v.name == name and v.sort.is_a(ARROW)), None)
    if function is None or name in goal.definers:
        return []
    # In a case, what the claim says of the answers has become a hypothesis.
    terms = [goal.claim, *(part for _, part in goal.parts if not part.free.keys() - {name})]
    terms += [content for declared in declarations_in(goal.claim) for content in declared.contents]
    found = (f for term in terms for part in term.subterms() for f in _formulas_in(part, function))
    plain = (f for f in found if f.sort == function.sort and all(is_number(v.sort) for v in f.free.values()))
    return list(dict.fromkeys(plain))[:_MAX_ANSWERS]


def _from_answers(carrier: Carrier, choices: Choices, name: str) -> Any:
    if choices.goal is None or not (type(carrier) is Functions and isinstance(carrier.source, Numbers)):
        return None
    answers = _answers(choices.goal, name) if isinstance(carrier.target, Numbers) else []
    answer = choices.option(f"{name} is an answer", [None, *answers]) if answers else None
    if answer is None:
        return None
    choices.shapes.add("the statement's own formulas")
    choices.is_extra = True
    own = {variable.name for variable in choices.goal.variables} - choices.goal.opened
    parameters = {
        other: shape(evaluated(variable.sort), choices, f"{name} with {other}")
        for other, variable in answer.free.items()
        if other not in own
    }
    formula, places = evaluated(answer, parameters), range(choices.option(f"changes to {name}", (1, 0, 2)))
    values = [shape(carrier.target, choices, f"{name} changed to {i}") for i in places]
    if carrier.source.first_index is not None:
        return Prefixed(carrier, values, formula)
    points = [shape(carrier.source, choices, f"{name} changed at {i}") for i in places]
    return Patched(carrier, list(zip(points, values, strict=True)), formula)


CONSTRUCTIONS.append(_from_answers)
