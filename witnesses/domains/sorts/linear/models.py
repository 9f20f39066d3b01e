"""Further models of type variables: ℂ, the spaces over ℂ, ℚ and `ZMod 2`, and ℝⁿ with the supremum norm."""

from lemmalab.witnesses.domains.models import MODELS, Model, classes
from lemmalab.witnesses.domains.sorts.types import (
    ADDITIVE_GROUP,
    ANY_TYPE,
    FIELD,
    REAL_SPACE,
    RING,
    STAR_FIELD,
    by_dimension,
    module_over,
)
from lemmalab.witnesses.library.carriers.functions import euclidean, functions
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, indices
from lemmalab.witnesses.library.discrete.carriers.residues import residues
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.matrices import matrices

_DIMENSIONS = (1, 2, 0, 3)
_OVER_COMPLEXES = module_over("ℂ") | classes("NormedSpace:ℂ InnerProductSpace:ℂ ContinuousSMul:ℂ")
_ONLY_COMPLEX = classes("IsAlgClosed Algebra:ℂ NormedAlgebra:ℂ")
_OF_SCALARS = classes("Field NormedField NontriviallyNormedField RCLike StarRing")
_COMPLEX = (
    REAL_SPACE
    | FIELD
    | STAR_FIELD
    | _OF_SCALARS
    | _OVER_COMPLEXES
    | _ONLY_COMPLEX
    | classes("CharZero Infinite NormedRing NormedCommRing NormedDivisionRing Algebra:ℝ NormedAlgebra:ℝ")
)
_NORMED_ONLY = frozenset(name for name in REAL_SPACE if not name.startswith("InnerProductSpace"))
_MATRIX_RING = (
    ANY_TYPE | RING | module_over("ℝ") | classes("Nontrivial Infinite Star StarMul StarRing Algebra:ℝ")
)

MODELS += [
    Model("ℂ", lambda _: COMPLEXES, lambda _: _COMPLEX, rank=4, only_for=_OF_SCALARS | _ONLY_COMPLEX),
    Model(
        "EuclideanSpace ℂ (Fin {})",
        lambda d: euclidean(indices(d), COMPLEXES),
        lambda d: _NORMED_ONLY | _OVER_COMPLEXES | by_dimension(d),
        _DIMENSIONS,
        rank=2,
        only_for=_OVER_COMPLEXES,
    ),
    Model(
        "Fin {} → ℝ",
        lambda d: functions(indices(d), REALS),
        lambda d: _NORMED_ONLY | by_dimension(d),
        (2, 3),
        rank=4,
        only_for=classes("NormedSpace:ℝ NormedAddCommGroup SeminormedAddCommGroup"),
    ),
    Model(
        "Fin {} → ℚ",
        lambda d: functions(indices(d), RATIONALS),
        lambda d: ANY_TYPE | ADDITIVE_GROUP | module_over("ℚ") | by_dimension(d),
        _DIMENSIONS,
        rank=5,
        only_for=module_over("ℚ"),
    ),
    Model(
        "Fin {} → ZMod 2",
        lambda d: functions(indices(d), residues(2)),
        lambda _: ANY_TYPE | ADDITIVE_GROUP | module_over("ZMod 2") | classes("Nontrivial Finite Fintype"),
        (1, 2, 3),
        rank=5,
        only_for=module_over("ZMod 2"),
    ),
    Model(
        "Matrix (Fin 2) (Fin 2) ℝ",
        lambda _: matrices(indices(2), indices(2), REALS),
        lambda _: _MATRIX_RING,
        rank=7,
        only_for=classes("StarRing Algebra:ℝ"),
    ),
]
