"""What a topological space may be as a whole, its bases, and the maps between spaces."""

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import And, Iff, exists, forall, lam
from lemmalab.statements.core.sorts import PROP, A, B, Fn, SetOf, Subtype
from lemmalab.statements.core.terms import Notation, Notion, Term, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.calculus.topology import IsClosed, IsCompact, IsOpen, IsPreconnected
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete import families, maps
from lemmalab.statements.mathlib.discrete.permutations import Equiv, at, symm
from lemmalab.statements.mathlib.functions import member
from lemmalab.statements.mathlib.linear import Continuous

_x, _y, _f = Var("x", A), Var("y", B), Var("f", Fn(A, B))
_s, _u, _t, _family = Var("s", SetOf(A)), Var("u", SetOf(A)), Var("t", SetOf(B)), Var("S", SetOf(SetOf(A)))
_metrizable, _paths = From("Topology.Metrizable.Urysohn"), From("Topology.Connected.LocallyPathConnected")
_basic = From("Topology.Bases")


def _is(name: str, words: str) -> Notation:
    return relation(rf"#{{{name}:51}} \text{{ is {words}}}")


def _property(constant: str, words: str, declare: From = _metrizable) -> Notion:
    return declare(constant, [A], PROP, _is("A", words))


T0Space, T1Space, T2Space, T3Space, T4Space = (_property(f"T{n}Space", f"T{n}") for n in range(5))
RegularSpace, NormalSpace = _property("RegularSpace", "regular"), _property("NormalSpace", "normal")
CompletelyRegularSpace = _property(
    "CompletelyRegularSpace", "completely regular", From("Topology.Separation.CompletelyRegular")
)
MetrizableSpace = _property("TopologicalSpace.MetrizableSpace", "metrizable")
DiscreteTopology = _property("DiscreteTopology", "discrete")
SeparableSpace = _property("TopologicalSpace.SeparableSpace", "separable")
FirstCountable = _property("FirstCountableTopology", "first countable")
SecondCountable = _property("SecondCountableTopology", "second countable")
LindelofSpace = _property("LindelofSpace", "Lindelöf")
LocallyCompactSpace = _property("LocallyCompactSpace", "locally compact")
LocallyConnectedSpace = _property("LocallyConnectedSpace", "locally connected", _paths)

IsConnected = _paths.defined(
    "IsConnected", [_s], And(sets.Nonempty(_s), IsPreconnected(_s)), _is("s", "connected")
)
IsPathConnected = _paths("IsPathConnected", [_s], PROP, _is("s", "path connected"))
CompactSpace, ConnectedSpace, PathConnectedSpace = (
    _paths.defined(constant, [A], of_set(sets.everything(A)), _is("A", words))
    for constant, of_set, words in (
        ("CompactSpace", IsCompact, "compact"),
        ("ConnectedSpace", IsConnected, "connected"),
        ("PathConnectedSpace", IsPathConnected, "path connected"),
    )
)


def _is_refined(inside: Term) -> Term:
    return exists(_s, And(member(_s, _family), member(_x, _s), sets.subset(_s, inside)))


# That they cover the space follows from the last part, but is far easier to decide.
IsBasis = _basic.defined(
    "TopologicalSpace.IsTopologicalBasis",
    [_family],
    And(
        forall(_x, member(_x, families.union_of(_family))),
        forall(_s, member(_s, _family), IsOpen(_s)),
        forall(_u, IsOpen(_u), _x, member(_x, _u), _is_refined(_u)),
    ),
    _is("S", "a basis of the topology"),
)

IsOpenMap, IsClosedMap = (
    _basic.defined(
        f"Is{word}Map", [_f], forall(_s, kind(_s), kind(sets.image(_f, _s))), _is("f", word.lower())
    )
    for word, kind in (("Open", IsOpen), ("Closed", IsClosed))
)
_preimage = sets.preimage(_f, _t)
IsQuotientMap = _basic.defined(
    "Topology.IsQuotientMap",
    [_f],
    And(maps.Surjective(_f), forall(_t, Iff(IsOpen(_preimage), IsOpen(_t)))),
    _is("f", "a quotient map"),
)
IsInducing = _basic.defined(
    "Topology.IsInducing", [_f], forall(_s, Iff(IsOpen(_s), exists(_t, And(IsOpen(_t), Eq(_preimage, _s)))))
)
IsEmbedding = _basic.defined(
    "Topology.IsEmbedding", [_f], And(maps.Injective(_f), IsInducing(_f)), _is("f", "an embedding")
)
_e = Var("e", Equiv(A, B))
Homeomorph = _basic.defined(
    "Homeomorph",
    [A, B],
    Subtype(lam(_e, And(Continuous(lam(_x, at(_e, _x))), Continuous(lam(_y, at(symm(_e), _y)))))),
)
ContinuousMap = From("Topology.ContinuousMap.Defs").defined(
    "ContinuousMap", [A, B], Subtype(lam(_f, Continuous(_f)))
)
