"""More models of type variables: small groups, rings and lattices, and ordered groups written as products.

A test has Lean find an instance of every class that a model claims.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from sympy import isprime

from lemmalab.statements.core.arithmetic import EQ
from lemmalab.statements.core.terms import Num, Var, bare
from lemmalab.statements.mathlib.discrete import families, groups
from lemmalab.statements.mathlib.discrete.permutations import Equiv
from lemmalab.statements.mathlib.sets import type_card
from lemmalab.witnesses.domains.choices import MAX_SIZE
from lemmalab.witnesses.domains.models import CHECKED_CLASSES, MODELS, SELECTIONS, Model, classes
from lemmalab.witnesses.domains.sorts import types
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.carriers.members import sets
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, NATURALS, indices
from lemmalab.witnesses.library.carriers.products import Subtype, pairs
from lemmalab.witnesses.library.discrete.carriers.bundles import bundles
from lemmalab.witnesses.library.discrete.carriers.groups import (
    Law,
    Magma,
    dihedral,
    multiplicative,
    quaternions,
)
from lemmalab.witnesses.library.discrete.carriers.quotients import subgroups
from lemmalab.witnesses.library.discrete.carriers.residues import residues
from lemmalab.witnesses.library.discrete.groups import sign
from lemmalab.witnesses.library.linear.matrices import matrices

_PLAIN = classes("DecidableEq Inhabited Nonempty Countable")
_CANCELLING = types.MONOID | classes(
    "LeftCancelSemigroup RightCancelSemigroup LeftCancelMonoid RightCancelMonoid CancelMonoid IsCancelMul"
    " IsLeftCancelMul IsRightCancelMul"
)
_GROUP = _CANCELLING | classes("Inv Div InvolutiveInv InvOneClass DivInvMonoid DivisionMonoid Group")
_COMMUTING = classes("CommMagma CommSemigroup CommMonoid CancelCommMonoid IsMulCommutative")
_ABELIAN = _GROUP | _COMMUTING | classes("DivisionCommMonoid CommGroup")
_COMMUTATIVE_RING = (
    types.RING | types.COMMUTATIVE | classes("NonUnitalCommSemiring NonUnitalCommRing CommRing")
)
_ORDERED = (
    _PLAIN - classes("Countable")
    | _CANCELLING
    | _COMMUTING
    | types.LINEAR_ORDER
    | classes(
        "Nontrivial IsOrderedMonoid IsOrderedCancelMonoid ExistsMulOfLE MulLeftMono"
        " MulRightMono MulLeftStrictMono MulRightStrictMono MulLeftReflectLE MulRightReflectLE"
        " MulLeftReflectLT MulRightReflectLT IsMulTorsionFree"
    )
)
_LATTICE = classes(
    "LE LT Preorder PartialOrder Min Max SemilatticeSup SemilatticeInf Lattice Bot Top OrderBot OrderTop"
    " BoundedOrder Inhabited Nonempty Finite"
)
_BOOLEAN_ALGEBRA = _LATTICE | classes(
    "DistribLattice SDiff Compl GeneralizedBooleanAlgebra BooleanAlgebra"
    " GeneralizedCoheytingAlgebra CoheytingAlgebra GeneralizedHeytingAlgebra HeytingAlgebra"
    " BiheytingAlgebra IsModularLattice"
    " WellFoundedLT WellFoundedGT"
)
_FINITE_RING = _COMMUTATIVE_RING | classes("IsNoetherianRing")
_TABLES = ("00 11", "01 01", "00 00", "11 10", "11 01", "10 11", "10 10", "11 00")
"""The products on two points that have no 1, by their rows."""

_LARGEST_SELECTED = 400
_SIZE_FACTORS = {
    "DihedralGroup {}": 2,
    "Multiplicative (ZMod {})": 1,
    "QuaternionGroup {}": 4,
    "Multiplicative (ZMod 2 × ZMod {})": 2,
    "Multiplicative (ZMod 3 × ZMod {})": 3,
    "ZMod {}": 1,
    "ZMod 2 × ZMod {}": 2,
}
"""The model for n has n times so many values."""

_SPORADIC = {
    16: {"Matrix (Fin 2) (Fin 2) (ZMod {})": 2},
    24: {"Equiv.Perm (Fin {})": 4},
    60: {"alternatingGroup (Fin {})": 5},
}


def _finite(size: int) -> frozenset[str]:
    return _PLAIN | classes(f"Fintype Finite {'Nontrivial' if size > 1 else 'Subsingleton'}")


def _of_residues(modulus: int) -> frozenset[str]:
    found = _finite(modulus) | _FINITE_RING | classes("IsAddCyclic")
    return found | types.FIELD if isprime(modulus) else found


def _two_cycles(modulus: int) -> Carrier:
    return multiplicative(pairs(residues(2), residues(modulus)))


@cache
def _alternating(count: int) -> Carrier:
    points = indices(count)
    return Subtype(bundles(Equiv, points, points), lambda p: sign(p, A=points) == 1, lambda: None)


def _square_matrices(modulus: int) -> Carrier:
    return matrices(indices(2), indices(2), residues(modulus))


SMALL_MODELS = [
    Model("ZMod {}", residues, _of_residues, (2, 3, 4, 1, 6, 5, 8, 7, 9, 12), rank=7),
    Model(
        "Multiplicative (ZMod {})",
        lambda n: multiplicative(residues(n)),
        lambda n: _finite(n) | _ABELIAN | classes("IsCyclic"),
        (2, 3, 4, 1, 6, 5, 8, 9, 12),
        rank=8,
    ),
    Model("DihedralGroup {}", dihedral, lambda _: _finite(2) | _GROUP, (3, 4, 2, 6, 5), rank=8),
    Model("QuaternionGroup {}", quaternions, lambda _: _finite(2) | _GROUP, (2, 3), rank=9),
    Model(
        "Equiv.Perm (Fin {})",
        lambda n: bundles(Equiv, indices(n), indices(n)),
        lambda _: _finite(2) | _GROUP,
        (4,),
        rank=9,
    ),
    Model(
        "Multiplicative (ZMod 2 × ZMod {})", _two_cycles, lambda _: _finite(2) | _ABELIAN, (2, 4, 6), rank=9
    ),
    Model(
        "alternatingGroup (Fin {})",
        _alternating,
        lambda _: (_finite(2) | _GROUP) - {"Inhabited"},
        (4,),
        rank=9,
    ),
    Model(
        "Multiplicative (ZMod 3 × ZMod {})",
        lambda n: multiplicative(pairs(residues(3), residues(n))),
        lambda _: _finite(2) | _ABELIAN,
        (3,),
        rank=9,
    ),
    Model(
        "ZMod 2 × ZMod {}",
        lambda n: pairs(residues(2), residues(n)),
        lambda _: _finite(2) | _FINITE_RING,
        (2, 4),
        rank=8,
    ),
    Model(
        "Matrix (Fin 2) (Fin 2) (ZMod {})",
        _square_matrices,
        lambda _: _finite(2) | types.RING,
        (2, 3),
        rank=8,
    ),
    Model(
        "Multiplicative ℤ",
        lambda _: multiplicative(INTEGERS),
        lambda _: _ORDERED | _ABELIAN | classes("MulArchimedean NoMinOrder NoMaxOrder"),
        rank=10,
    ),
    Model(
        "Multiplicative ℕ",
        lambda _: multiplicative(NATURALS),
        lambda _: _ORDERED | classes("OrderBot CanonicallyOrderedMul"),
        rank=10,
    ),
    Model(
        "Finset (Fin {})",
        lambda n: sets(indices(n), is_finite=True),
        lambda _: _finite(2) | _BOOLEAN_ALGEBRA | classes("DecidableLE DecidableLT"),
        (2, 3),
        rank=1,
    ),
    Model(
        "Subgroup (DihedralGroup {})",
        lambda n: subgroups(Law(dihedral(n), is_additive=False)),
        lambda _: _LATTICE,
        (2, 4),
        rank=9,
    ),
    Model(
        "Set (Fin {})",
        lambda n: sets(indices(n), is_finite=False),
        lambda _: _finite(2) | _BOOLEAN_ALGEBRA | types.COMPLETE_LATTICE | classes("CompleteBooleanAlgebra"),
        (2,),
        rank=1,
    ),
]
_STRUCTURE = (_ABELIAN | _ORDERED | _BOOLEAN_ALGEBRA | _of_residues(2)) - _finite(2) - _finite(1)
"""A type that has no operation and no order is served as well by `Fin n`."""
MODELS += [
    replace(model, only_for=_STRUCTURE | types.COMPLETE_LATTICE | {"IsCyclic"}) for model in SMALL_MODELS
]


def _magma_model(rows: str) -> Model:
    magma = Magma(tuple(tuple(map(int, row)) for row in rows.split()))
    times, triples = magma.multiply, list(product(magma.elements(), repeat=3))
    associates = all(times(times(a, b), c) == times(a, times(b, c)) for a, b, c in triples)
    commutes = all(times(a, b) == times(b, a) for a, b, _ in triples)
    laws = {"Semigroup": associates, "CommMagma": commutes, "CommSemigroup": associates and commutes}
    own = frozenset({"Mul", *(name for name, holds in laws.items() if holds)})
    return Model(
        magma.name, lambda _: magma, lambda _: own | _finite(2) - {"Inhabited"}, rank=7, only_for=own
    )


MODELS += map(_magma_model, _TABLES)


def _of_given_size(variable: Var, goal: Goal) -> Mapping[str, Sequence[int]]:
    """Where a hypothesis says how many values a group or a ring has."""
    equations = (bare(part).children for _, part in goal.parts if bare(part).is_a(EQ))
    sizes = (bare(right) for left, right in equations if bare(left) == type_card(variable))
    size = next((int(size.value) for size in sizes if isinstance(size, Num)), 0)
    if not MAX_SIZE < size <= _LARGEST_SELECTED or _STRUCTURE.isdisjoint(variable.classes):
        return {}
    return {pattern: [size // factor] for pattern, factor in _SIZE_FACTORS.items() if size % factor == 0} | {
        pattern: [n] for pattern, n in _SPORADIC.get(size, {}).items()
    }


SELECTIONS.append(_of_given_size)
CHECKED_CLASSES.update(
    {kind.name: kind for kind in (groups.IsSimple, groups.IsSolvable, groups.IsNilpotentGroup)}
)
CHECKED_CLASSES.update(IsSolvable=groups.IsSolvable, Uncountable=families.IsUncountable)
