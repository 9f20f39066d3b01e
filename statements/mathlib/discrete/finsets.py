"""More on finite sets: ways to build them, and their largest and least members."""

from lemmalab.statements.core.arithmetic import Ne
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import NAT, A, B, C, Fin, Finset, Fn, Pair
from lemmalab.statements.core.terms import Notation, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.linear import first, pair, second

_x, _s, _t, _n = Var("x", A), Var("s", Finset(A)), Var("t", Finset(A)), Var("n", NAT)
_f, _y, _couple = Var("f", Fn(A, B)), Var("y", A), Var("p", Pair(A, A))
_basic, _extremes = From("Data.Finset.Powerset"), From("Data.Finset.Max")
BY_HYPOTHESIS = "(by first | assumption | simp_all | omega)"
"""Where Lean asks for a proof, such as that a set is not empty, the hypotheses have to give it."""

erase = _basic.defined(
    "Finset.erase",
    [_s, _x],
    sets.filtered(lam(_y, Ne(_y, _x)), _s),
    Notation(r"#{s:71} \setminus \{#x\}", 70),
)
cons = _basic.defined(
    "Finset.cons", [_x, _s], sets.insert(_x, _s), sets.insert.latex, lean=f"Finset.cons #x #s {BY_HYPOTHESIS}"
)
disjoint_union = _basic.defined(
    "Finset.disjUnion",
    [_s, _t],
    sets.union(_s, _t),
    sets.union.latex,
    lean=f"Finset.disjUnion #s #t {BY_HYPOTHESIS}",
)
union_over = _basic(
    "Finset.biUnion",
    [_s, Var("f", Fn(A, Finset(B)))],
    Finset(B),
    Notation(r"\bigcup_{#{f.var} \in #s} #{f.body:67}", 60),
    reads=["Finset.biUnion #s #f", "Finset.disjiUnion #s #f"],
)
subsets_of_size = _basic("Finset.powersetCard", [_n, _s], Finset(Finset(A)), r"\binom{#s}{#n}")
attach = _basic("Finset.attach", [_s, B], B, "#s", lean="Finset.attach #s")
"""The same members, in the subtype of those that are in it."""
_products, _other = From("Data.Finset.Prod"), Var("t", Finset(B))
product = _products.defined(
    "Finset.product", [_s, _other], sets.finite_product(_s, _other), sets.finite_product.latex
)
diagonal_pairs = _products.defined("Finset.diag", [_s], sets.finite_image(lam(_x, pair(_x, _x)), _s))
off_diagonal = _products.defined(
    "Finset.offDiag",
    [_s],
    sets.filtered(lam(_couple, Ne(first(_couple), second(_couple))), sets.finite_product(_s, _s)),
)
image2 = From("Data.Finset.NAry")("Finset.image₂", [Var("f", Fn(A, B, C)), _s, _other], Finset(C))
preimage = From("Data.Finset.Preimage")(
    "Finset.preimage",
    [_other, _f],
    Finset(A),
    r"#{f:1024}^{-1}\left(#t\right)",
    lean=f"Finset.preimage #t #f {BY_HYPOTHESIS}",
)
tuples_in = From("Data.Fintype.Pi")("Fintype.piFinset", [Var("t", Fn(A, Finset(B)))], Finset(Fn(A, B)))
_k = Var("k", NAT)
antidiagonal = From("Data.Finset.NatAntidiagonal").defined(
    "Finset.antidiagonal",
    [_n],
    sets.finite_image(lam(_k, pair(_k, _n - _k)), sets.below(_n + 1)),
    reads=["Finset.HasAntidiagonal.antidiagonal #n", "Finset.antidiagonal #n"],
)
antidiagonal_tuples = From("Data.Fin.Tuple.NatAntidiagonal")(
    "Finset.Nat.antidiagonalTuple", [_k, _n], Finset(Fn(Fin(_k), NAT))
)

sup, inf, nonempty_sup, nonempty_inf = (
    _extremes(
        f"Finset.{name}{prime}",
        [_s, _f],
        B,
        Notation(command + r"_{#{f.var} \in #s} #{f.body:67}", 66),
        lean=f"Finset.{name}' #s {BY_HYPOTHESIS} #f" if prime else None,
    )
    for prime in ("", "'")
    for name, command in (("sup", r"\max"), ("inf", r"\min"))
)
largest, least = (
    _extremes.defined(
        f"Finset.{name}'",
        [_s],
        extreme(_s, lam(_x, _x)),
        rf"\{name} #{{s:1024}}",
        lean=f"Finset.{name}' #s {BY_HYPOTHESIS}",
    )
    for name, extreme in (("max", nonempty_sup), ("min", nonempty_inf))
)
fold = From("Data.Finset.Fold")("Finset.fold", [Var("op", Fn(B, B, B)), Var("b", B), _f, _s], B)
mean = From("Algebra.BigOperators.Expect")(
    "Finset.expect", [_s, _f], B, Notation(r"\mathbb{E}_{#{f.var} \in #s} #{f.body:67}", 66)
)
finsum, finprod = (
    From("Algebra.BigOperators.Finprod")(name, [_f], B, Notation(command + "_{#{f.var}} #{f.body:67}", 66))
    for name, command in (("finsum", r"\sum"), ("finprod", r"\prod"))
)
