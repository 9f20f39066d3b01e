"""Bijections, embeddings and permutations. `at` applies one."""

from lemmalab.statements.core.arithmetic import CALL, Eq, Ne, coerce
from lemmalab.statements.core.logic import And, Or, exists, forall, lam
from lemmalab.statements.core.sorts import NAT, PROP, TYPE, A, B, C, Fin, Finset, Fn
from lemmalab.statements.core.terms import ATOM, App, Notation, Operand, Term, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.discrete import multisets
from lemmalab.statements.mathlib.discrete.finsets import BY_HYPOTHESIS

_basic, _cycles = From("Logic.Equiv.Basic"), From("GroupTheory.Perm.Cycle.Type")


def arrow(sign: str) -> Notation:
    return Notation(f"#{{A:26}} {sign} #{{B:26}}", 25)


def at(function: Term, argument: Operand) -> Term:
    """A bundled function, whose sort ends in that of its source and that of its target."""
    source, target = function.sort.children[-2:]
    return App(CALL, function, coerce(argument, source), target)


Equiv = _basic("Equiv", [A, B], TYPE, arrow(r"\simeq"), lean=arrow("≃"))
Embedding = From("Logic.Embedding.Basic")(
    "Function.Embedding", [A, B], TYPE, arrow(r"\hookrightarrow"), lean=arrow("↪")
)


def Perm(points: Term) -> Term:
    return Equiv(points, points)


_e, _f, _sigma, _tau = (
    Var("e", Equiv(A, B)),
    Var("f", Equiv(B, C)),
    Var("sigma", Perm(A)),
    Var("tau", Perm(A)),
)
_x, _y, _n, _into = Var("x", A), Var("y", A), Var("n", NAT), Var("f", Embedding(A, B))

identity = _basic("Equiv.refl", [A], Perm(A), Notation(r"\mathrm{id}", ATOM))
symm = _basic("Equiv.symm", [_e], Equiv(B, A), Notation("#{e:1024}^{-1}", 75))
trans = _basic("Equiv.trans", [_e, _f], Equiv(A, C), Notation(r"#{f:71} \circ #{e:71}", 70))
swap = _basic("Equiv.swap", [_x, _y], Perm(A), Notation(r"\left(#x\ #y\right)", ATOM))
_forward, _backward = Var("f", Fn(A, B)), Var("g", Fn(B, A))
bijection = _basic(
    "Equiv.mk", [_forward, _backward], Equiv(A, B), lean=f"Equiv.mk #f #g {BY_HYPOTHESIS} {BY_HYPOTHESIS}"
)
forward = _basic.defined("Equiv.toFun", [_e, _x], at(_e, _x))
backward = _basic.defined("Equiv.invFun", [_e, Var("y", B)], at(symm(_e), Var("y", B)))
embedding = _basic(
    "Function.Embedding.mk",
    [_forward],
    Embedding(A, B),
    "#f",
    lean=f"Function.Embedding.mk #f {BY_HYPOTHESIS}",
)
to_embedding = _basic.defined("Equiv.toEmbedding", [_e], embedding(lam(_x, at(_e, _x))), "#e")
_s = Var("s", Finset(A))
embedded = From("Data.Finset.Image").defined(
    "Finset.map", [_into, _s], sets.finite_image(lam(_x, at(_into, _x)), _s), r"#{f:1024}\left(#s\right)"
)
rotation = From("Logic.Equiv.Fin.Rotate")("finRotate", [_n], Perm(Fin(_n)))
reversal = From("Data.Fin.Rev")(
    "Fin.revPerm",
    [_n],
    Perm(Fin(_n)),
    lean="(Fin.revPerm : Equiv.Perm (Fin #n))",
    reads=["Fin.revPerm n:=#n"],
)

_moves = Ne(at(_sigma, _x), _x)
support = _cycles.defined(
    "Equiv.Perm.support", [_sigma], sets.filtered(lam(_x, _moves), sets.all_elements(A))
)
cycle_type = _cycles("Equiv.Perm.cycleType", [_sigma], multisets.Multiset(NAT))
SameCycle = _cycles("Equiv.Perm.SameCycle", [_sigma, _x, _y], PROP)
IsCycle = _cycles("Equiv.Perm.IsCycle", [_sigma], PROP)
IsSwap = _cycles.defined(
    "Equiv.Perm.IsSwap", [_sigma], exists(_x, _y, And(Ne(_x, _y), Eq(_sigma, swap(_x, _y))))
)
Disjoint = _cycles.defined(
    "Equiv.Perm.Disjoint", [_sigma, _tau], forall(_x, Or(Eq(at(_sigma, _x), _x), Eq(at(_tau, _x), _x)))
)
