"""Shapes that several variables take together, since each alone would show nothing."""

from functools import lru_cache
from typing import Any

from lemmalab.statements.core.terms import Var, bare
from lemmalab.statements.mathlib.calculus.topology import IsOpen
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import CONSTRUCTIONS, shape
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import deny
from lemmalab.witnesses.library.calculus.maps import is_real_space
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.discrete.carriers.residues import Residues

_SMALL, _LARGE = 4, 60
"""The moduli between which sets of residues are also tried as progressions."""


@lru_cache(maxsize=256)
def _open_sets(goal: Goal | None) -> frozenset[str]:
    parts = (bare(part) for _, part in (goal.parts if goal else ()))
    sets = (bare(part.children[0]) for part in parts if part.is_a(IsOpen))
    return frozenset(variable.name for variable in sets if isinstance(variable, Var))


def _in_two_pieces(carrier: Carrier, choices: Choices, name: str) -> Any:
    """An open set that is not connected, and functions that are constant on each of its halves."""
    is_set = isinstance(carrier, Sets) and name in _open_sets(choices.goal)
    is_function = type(carrier) is Functions and bool(_open_sets(choices.goal))
    if not (isinstance(carrier, Sets | Functions) and (is_set or is_function)):
        return None
    space = carrier.points if isinstance(carrier, Sets) else carrier.source
    if not (is_real_space(space) and space.kinds() and choices.option("in two pieces", (False, True))):
        return None
    choices.shapes.add("open sets in two pieces")
    choices.is_extra = True
    if isinstance(carrier, Sets):
        return Members(space, lambda x: deny(scalars.equal(space.coordinates(x)[0], 0)))
    target = carrier.target
    left, right = (shape(target, choices, f"{name} on the {side}") for side in ("left", "right"))
    return remembering(lambda x: target.choose(scalars.below(space.coordinates(x)[0], 0), left, right))


def _progression(carrier: Carrier, choices: Choices, name: str) -> Any:
    """Sums of sets of residues are smallest where all have one step, and most of all on subgroups."""
    ring = carrier.points if isinstance(carrier, Sets) else None
    if not (isinstance(ring, Residues) and _SMALL <= ring.size <= _LARGE and choices.goal):
        return None
    if not choices.option("sets of residues are progressions", (False, True)):
        return None
    steps = sorted(range(1, ring.size // 2 + 1), key=lambda step: step == 1 or ring.size % step != 0)
    step = choices.option("step of the progressions", steps)
    length = choices.option(f"length of {name}", range(ring.size, 0, -1))
    return Members.of(ring, [place * step % ring.size for place in range(length)])


CONSTRUCTIONS += [_in_two_pieces, _progression]
