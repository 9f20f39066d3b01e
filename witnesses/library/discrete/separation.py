"""The properties of a space as a whole: worked out on a finite one, and known of the metrizable ones."""

from collections.abc import Callable, Hashable, Mapping
from itertools import product
from typing import TypeAlias

from lemmalab.statements.core.terms import Notion
from lemmalab.statements.mathlib.discrete import spaces as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, either, unknown
from lemmalab.witnesses.library.calculus.convexity import is_convex_set
from lemmalab.witnesses.library.calculus.maps import is_real_space
from lemmalab.witnesses.library.calculus.topology import is_preconnected
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.discrete.carriers.spaces import (
    around,
    is_alexandrov,
    is_separable_and_metrizable,
)
from lemmalab.witnesses.numbers.effort import NoMethod

Basis: TypeAlias = Mapping[Hashable, frozenset[Hashable]]
"""The smallest open set around each point of a finite space."""


def _is_discrete(basis: Basis) -> bool:
    return all(len(part) == 1 for part in basis.values())


def _is_t0(basis: Basis) -> bool:
    return len(set(basis.values())) == len(basis)


def _is_partition(basis: Basis) -> bool:
    return all(basis[x] == part for part in basis.values() for x in part)


def _is_normal(basis: Basis) -> bool:
    """Points whose closures are apart must have open sets that are."""
    return all(
        basis[x].isdisjoint(basis[y]) or any({x, y} <= part for part in basis.values())
        for x, y in product(basis, repeat=2)
    )


COUNTABILITY = notions.SeparableSpace, notions.FirstCountable, notions.SecondCountable, notions.LindelofSpace
_LOCAL = notions.LocallyCompactSpace, notions.LocallyConnectedSpace

ON_FINITE_SPACES: dict[Notion, Callable[[Basis], bool]] = {
    notions.T0Space: _is_t0,
    notions.NormalSpace: _is_normal,
    **dict.fromkeys([notions.T1Space, notions.T2Space, notions.T3Space, notions.T4Space], _is_discrete),
    **dict.fromkeys([notions.MetrizableSpace, notions.DiscreteTopology], _is_discrete),
    **dict.fromkeys([notions.RegularSpace, notions.CompletelyRegularSpace], _is_partition),
    **dict.fromkeys([*COUNTABILITY, *_LOCAL], lambda _: True),
}


def _has(quality: Notion, space: Carrier) -> bool:
    if is_alexandrov(space) and is_separable_and_metrizable(space):
        return True
    if is_alexandrov(space):
        basis = {space.key(x): frozenset(map(space.key, around(space, x))) for x in space.listed()}
        return ON_FINITE_SPACES[quality](basis)
    if is_real_space(space):
        return quality is not notions.DiscreteTopology or not space.kinds()
    if is_separable_and_metrizable(space) and quality not in (notions.DiscreteTopology, *_LOCAL):
        return True
    raise NoMethod(f"cannot tell whether {space.name} has {quality.name}")


for _quality in ON_FINITE_SPACES:
    meaning(_quality)(lambda space, quality=_quality: _has(quality, space))


@meaning(notions.IsPathConnected)
def _is_path_connected(members: Members) -> Prop:
    is_connected = both(members.some(lambda _: True), is_preconnected(members))
    if is_connected is False or is_alexandrov(members.carrier):
        return is_connected
    is_convex = is_real_space(members.carrier) and is_convex_set(REALS, members)
    return both(is_connected, either(is_convex, unknown("cannot tell whether paths join a set's points")))
