"""The models of type variables: finite types, the number systems and Euclidean spaces."""

from lemmalab.witnesses.domains.models import MODELS, Model, classes
from lemmalab.witnesses.library.carriers.extended import EXTENDED_NONNEGATIVE
from lemmalab.witnesses.library.carriers.functions import euclidean
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, NATURALS, RATIONALS, REALS, indices

ANY_TYPE = classes(
    "DecidableEq BEq LawfulBEq MeasurableSpace MeasurableSingletonClass MeasurableEq"
    " MeasurableSpace.CountablyGenerated"
)
POINTED = classes("Inhabited Nonempty")
COUNTABLE = classes("Countable Encodable DiscreteMeasurableSpace StandardBorelSpace")
FINITE = COUNTABLE | classes("Fintype Finite")
LINEAR_ORDER = classes(
    "LE LT Preorder PartialOrder LinearOrder Min Max SemilatticeSup SemilatticeInf Lattice DistribLattice"
    " DecidableLE DecidableLT IsDirectedOrder IsCodirectedOrder"
)
ADDITIVE_MONOID = POINTED | classes(
    "Add Zero AddZero AddZeroClass AddSemigroup AddCommMagma AddCommSemigroup AddMonoid AddCommMonoid"
    " AddCancelMonoid AddLeftCancelMonoid AddRightCancelMonoid AddCancelCommMonoid IsCancelAdd"
    " IsLeftCancelAdd"
    " IsRightCancelAdd"
)
ADDITIVE_GROUP = ADDITIVE_MONOID | classes(
    "Neg Sub InvolutiveNeg SubNegMonoid SubtractionMonoid SubtractionCommMonoid AddGroup AddCommGroup"
)
MONOID = POINTED | classes("Mul One MulOne MulOneClass Semigroup Monoid")
SEMIRING = (
    ADDITIVE_MONOID
    | MONOID
    | classes(
        "Distrib MulZeroClass MulZeroOneClass SemigroupWithZero MonoidWithZero NatCast AddMonoidWithOne"
        " AddCommMonoidWithOne NonUnitalNonAssocSemiring NonUnitalSemiring NonAssocSemiring Semiring"
    )
)
COMMUTATIVE = classes("CommMagma CommSemigroup CommMonoid CommMonoidWithZero CommSemiring")
RING = (
    SEMIRING
    | ADDITIVE_GROUP
    | classes(
        "HasDistribNeg AddCommGroupWithOne IntCast AddGroupWithOne NonUnitalNonAssocRing"
        " NonUnitalRing NonAssocRing Ring"
    )
)
DOMAIN = COMMUTATIVE | classes("Nontrivial NoZeroDivisors IsDomain IsCancelMulZero")
FIELD = (
    RING
    | DOMAIN
    | classes(
        "CommRing Inv Div DivInvMonoid GroupWithZero CommGroupWithZero DivisionSemiring Semifield"
        " DivisionRing Field InvolutiveInv DivisionMonoid DivisionCommMonoid"
    )
)
_ORDERED = LINEAR_ORDER | classes(
    "IsOrderedAddMonoid IsOrderedCancelAddMonoid IsOrderedRing IsStrictOrderedRing ZeroLEOneClass Archimedean"
    " ExistsAddOfLE PosMulMono MulPosMono PosMulStrictMono MulPosStrictMono PosMulReflectLT MulPosReflectLT"
    " AddLeftMono AddRightMono AddLeftStrictMono AddRightStrictMono AddLeftReflectLE AddLeftReflectLT"
    " AddRightReflectLE AddRightReflectLT PosMulReflectLE MulPosReflectLE IsAddTorsionFree"
    " NoMaxOrder CharZero Infinite FloorSemiring"
)
_UNBOUNDED = classes("NoMinOrder FloorRing")
_METRIZABLE = classes(
    "TopologicalSpace T0Space T1Space T2Space T3Space T4Space RegularSpace CompletelyRegularSpace NormalSpace"
    " TopologicalSpace.MetrizableSpace SecondCountableTopology FirstCountableTopology"
    " TopologicalSpace.SeparableSpace LindelofSpace"
)
METRIC = _METRIZABLE | classes(
    "UniformSpace Dist PseudoEMetricSpace EMetricSpace PseudoMetricSpace MetricSpace BorelSpace"
    " OpensMeasurableSpace"
)
_ISOLATED = _METRIZABLE | classes("DiscreteTopology LocallyCompactSpace LocallyConnectedSpace")
COMPLETE = classes("CompleteSpace ProperSpace LocallyCompactSpace PolishSpace StandardBorelSpace")
REAL_SPACE = (
    ANY_TYPE
    | ADDITIVE_GROUP
    | METRIC
    | COMPLETE
    | classes(
        "Norm SeminormedAddGroup SeminormedAddCommGroup NormedAddGroup NormedAddCommGroup ContinuousAdd"
        " MeasurableAdd MeasurableAdd₂ MeasurableNeg MeasurableSub MeasurableSub₂"
        " IsTopologicalAddGroup SMul:ℝ Module:ℝ NormedSpace:ℝ InnerProductSpace:ℝ FiniteDimensional:ℝ"
        " ENorm ContinuousENorm ESeminormedAddMonoid ENormedAddMonoid ENormedAddCommMonoid IsScalarTower:ℝ:ℝ"
        " TopologicalSpace.PseudoMetrizableSpace PreconnectedSpace ConnectedSpace"
        " PathConnectedSpace LocallyConnectedSpace LocallyPathConnectedSpace"
        " Module.Finite:ℝ ContinuousSMul:ℝ"
    )
)
_REAL_LINE = classes(
    "NormedRing NormedCommRing NormedDivisionRing NormedField NontriviallyNormedField RCLike OrderTopology"
    " MeasurableMul MeasurableMul₂ MeasurableInv MeasurableDiv MeasurableDiv₂"
    " OrderClosedTopology DenselyOrdered ConditionallyCompleteLattice"
    " ConditionallyCompleteLinearOrder Algebra:ℝ"
    " AddTorsor:ℝ NormedAddTorsor:ℝ"
    " NormedAlgebra:ℝ IsOrderedModule:ℝ PosSMulMono:ℝ PosSMulStrictMono:ℝ IsStrictOrderedModule:ℝ"
)
CONDITIONALLY_COMPLETE = classes(
    "SupSet InfSet ConditionallyCompleteLattice ConditionallyCompleteLinearOrder"
    " ConditionallyCompletePartialOrder"
    " ConditionallyCompletePartialOrderSup ConditionallyCompletePartialOrderInf"
)
COMPLETE_LATTICE = CONDITIONALLY_COMPLETE - classes("ConditionallyCompleteLinearOrder") | classes(
    "CompleteLattice CompleteSemilatticeSup CompleteSemilatticeInf Order.Frame Order.Coframe"
    " CompleteDistribLattice"
    " CompletelyDistribLattice Bot Top OrderBot OrderTop BoundedOrder"
)
_COMPLETE_CHAIN = COMPLETE_LATTICE | classes(
    "CompleteLinearOrder ConditionallyCompleteLinearOrder ConditionallyCompleteLinearOrderBot"
)
_ORDER_TOPOLOGY = classes(
    "TopologicalSpace OrderTopology OrderClosedTopology ClosedIicTopology ClosedIciTopology CompactIccSpace"
    " SupConvergenceClass InfConvergenceClass ContinuousSup ContinuousInf TopologicalLattice"
    " T0Space T1Space T2Space"
    " T3Space RegularSpace FirstCountableTopology SecondCountableTopology ContinuousAdd"
)
_CONTINUOUS_FIELD = classes(
    "ContinuousMul ContinuousSub ContinuousNeg ContinuousInv₀ IsTopologicalSemiring IsTopologicalRing"
    " IsTopologicalDivisionRing IsUniformAddGroup SeminormedRing SeminormedCommRing NormOneClass NormMulClass"
    " NoTopOrder NoBotOrder IsBoundedSMul:ℝ NormSMulClass:ℝ"
)
_DISCRETE = classes("LocallyFiniteOrder SuccOrder PredOrder IsSuccArchimedean IsPredArchimedean")
_FROM_BELOW = classes("LocallyFiniteOrderBot WellFoundedLT")
_WHOLE = (
    ANY_TYPE
    | COUNTABLE
    | DOMAIN
    | _ORDERED
    | _DISCRETE
    | classes("SuccAddOrder PredSubOrder GCDMonoid NormalizedGCDMonoid UniqueFactorizationMonoid Dvd")
)
STAR_FIELD = classes("Star InvolutiveStar StarMul StarAddMonoid StarRing StarOrderedRing")


def by_size(size: int) -> frozenset[str]:
    """What a finite type has by the number of its elements alone."""
    few = classes("IsEmpty") if size == 0 else classes("Unique") if size == 1 else classes("Nontrivial")
    return ANY_TYPE | FINITE | few | (POINTED if size else frozenset()) | classes("Subsingleton" * (size < 2))


def finite_and_discrete(size: int) -> frozenset[str]:
    return _ISOLATED | classes(
        "CompactSpace" + " PreconnectedSpace" * (size < 2) + " ConnectedSpace" * (size == 1)
    )


def _of_indices(size: int) -> frozenset[str]:
    ends = _COMPLETE_CHAIN if size else frozenset()
    return (
        by_size(size)
        | finite_and_discrete(size)
        | LINEAR_ORDER
        | _DISCRETE
        | _FROM_BELOW
        | ends
        | classes("LocallyFiniteOrderTop WellFoundedGT")
    )


def by_dimension(dimension: int) -> frozenset[str]:
    """Over an infinite field."""
    return classes("Nontrivial Infinite" if dimension else "Subsingleton")


def module_over(field: str) -> frozenset[str]:
    """What a space of finite dimension has."""
    names = "SMul MulAction DistribMulAction Module Module.Free Module.Finite FiniteDimensional"
    return frozenset(
        f"{name} {field}" for name in [*names.split(), "NoZeroSMulDivisors", "Module.IsTorsionFree"]
    )


def _of_euclidean(dimension: int) -> frozenset[str]:
    """It is its own space of points."""
    points = (f"{name} EuclideanSpace ℝ (Fin {dimension})" for name in ("AddTorsor", "NormedAddTorsor"))
    return REAL_SPACE.union(module_over("ℝ"), by_dimension(dimension), points)


_NATURAL = _WHOLE | SEMIRING | _FROM_BELOW | classes("Sub OrderedSub Bot OrderBot CanonicallyOrderedAdd")
_INTEGRAL = _WHOLE | RING | _UNBOUNDED | classes("CommRing EuclideanDomain IsPrincipalIdealRing")
_RATIONAL = (
    ANY_TYPE
    | COUNTABLE
    | FIELD
    | _ORDERED
    | _UNBOUNDED
    | classes("DenselyOrdered Module:ℚ FiniteDimensional:ℚ")
)
_REAL = REAL_SPACE | FIELD | STAR_FIELD | _ORDERED | _UNBOUNDED | _REAL_LINE
_REAL |= CONDITIONALLY_COMPLETE | _ORDER_TOPOLOGY | _CONTINUOUS_FIELD
_NATURAL |= (
    METRIC
    | COMPLETE
    | _ISOLATED
    | CONDITIONALLY_COMPLETE
    | classes("ConditionallyCompleteLinearOrderBot NoTopOrder")
)
_INTEGRAL |= CONDITIONALLY_COMPLETE | classes("NoTopOrder NoBotOrder")
_EXTENDED = (
    ANY_TYPE
    | POINTED
    | LINEAR_ORDER
    | _COMPLETE_CHAIN
    | _ORDER_TOPOLOGY
    | classes("DenselyOrdered Nontrivial")
)

MODELS += [
    Model("Fin {}", indices, _of_indices, range(13), rank=0),
    Model(
        "EuclideanSpace ℝ (Fin {})",
        lambda d: euclidean(indices(d), REALS),
        _of_euclidean,
        (1, 2, 0, 3, 4),
        rank=2,
    ),
    Model("ℝ", lambda _: REALS, lambda _: _REAL, rank=3),
    Model(
        "ℝ≥0∞",
        lambda _: EXTENDED_NONNEGATIVE,
        lambda _: _EXTENDED,
        rank=4,
        only_for=_COMPLETE_CHAIN - CONDITIONALLY_COMPLETE,
    ),
    Model("ℕ", lambda _: NATURALS, lambda _: _NATURAL, rank=4),
    Model("ℤ", lambda _: INTEGERS, lambda _: _INTEGRAL, rank=5),
    Model("ℚ", lambda _: RATIONALS, lambda _: _RATIONAL, rank=6),
]
