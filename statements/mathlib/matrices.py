"""Matrices over any finite types of indices: their products, invariants, kinds, spectra and norms."""

from collections.abc import Sequence

from lemmalab.statements.core.arithmetic import AS, apply_notion, coerce, term_of
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import (
    ENNREAL,
    NAT,
    PROP,
    REAL,
    TYPE,
    A,
    B,
    C,
    Fin,
    Fn,
    MatrixOf,
    Pair,
    PolynomialOf,
    SetOf,
)
from lemmalab.statements.core.terms import ATOM, App, Notation, Notion, Operand, Term, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.options import Either
from lemmalab.statements.mathlib.linear import matrix_of
from lemmalab.statements.mathlib.sets import type_card

_D, _E, _F, _K = (Var(name, TYPE) for name in "DEFK")
_n, _x = Var("n", NAT), Var("x", A)
_M, _square = Var("M", MatrixOf(A, B, C)), Var("M", MatrixOf(A, A, C))
_u, _v, _i, _j = Var("u", Fn(A, C)), Var("v", Fn(B, C)), Var("i", A), Var("j", B)
_products, _literals = From("Data.Matrix.Mul"), From("LinearAlgebra.Matrix.Notation")
_inverses, _spectra = From("LinearAlgebra.Matrix.NonsingularInverse"), From("Analysis.Matrix.Spectrum")
_hermitian, _definite = From("LinearAlgebra.Matrix.Hermitian"), From("LinearAlgebra.Matrix.PosDef")


def _operator(word: str) -> str:
    return rf"\operatorname{{{word}}}\left(#M\right)"


def _is(words: str) -> Notation:
    return relation(rf"#{{M:51}} \text{{ is {words}}}")


no_entries = _literals(
    "Matrix.vecEmpty",
    [A],
    Fn(Fin(0), A),
    Notation("()", ATOM),
    lean=Notation("(![] : Fin 0 → #A)", ATOM),
    reads=["Matrix.vecEmpty"],
)
prepended = _literals(
    "Matrix.vecCons",
    [_x, Var("rest", Fn(Fin(_n), A))],
    Fn(Fin(_n + 1), A),
    Notation(r"#{x:68} \mathbin{::} #{rest:67}", 67),
)


def tuple_of(entries: Sequence[Operand], sort: Term = REAL) -> Term:
    """Lean's `![a, b, c]`."""
    found = no_entries(sort)
    for size, value in enumerate(reversed(entries), 1):
        found = App(AS, App(prepended, coerce(term_of(value), sort), found), Fn(Fin(size), sort))
    return found


def matrix_with(rows: Sequence[Sequence[Operand]], sort: Term = REAL) -> Term:
    """Lean's `!![a, b; c, d]`."""
    if len({len(row) for row in rows}) != 1:
        raise StatementError("a matrix needs at least one row, and rows of one length")
    tuples = [tuple_of(row, sort) for row in rows]
    return apply_notion(matrix_of, [tuple_of(tuples, tuples[0].sort)])


_PRODUCT = Notation("#{M:70} #{N:71}", 70)
matrix_product = _products(
    "HMul.hMul",
    [_M, Var("N", MatrixOf(B, _D, C))],
    MatrixOf(A, _D, C),
    _PRODUCT,
    lean=Notation("#{M:70} * #{N:71}", 69),
)
"""Of rectangular matrices. Square ones of one size are multiplied by `*`."""
vector_times = _products(
    "Matrix.vecMul",
    [_u, _M],
    _v.sort,
    Notation(r"#{u:80}^{\top} #{M:71}", 70),
    lean=Notation("#{u:73} ᵥ* #{M:74}", 69),
)
outer = _products("Matrix.vecMulVec", [_u, _v], _M.sort, Notation(r"#{u:70} #{v:80}^{\top}", 70))
hadamard = From("LinearAlgebra.Matrix.Hadamard")(
    "Matrix.hadamard", [_M, Var("N", _M.sort)], _M.sort, Notation(r"#{M:70} \circ #{N:71}", 70)
)
kronecker_map = From("LinearAlgebra.Matrix.Kronecker")(
    "Matrix.kroneckerMap",
    [Var("f", Fn(C, _F, _K)), _M, Var("N", MatrixOf(_D, _E, _F))],
    MatrixOf(Pair(A, _D), Pair(B, _E), _K),
    Notation(r"#{M:70} \otimes_{#f} #{N:71}", 70),
)
kronecker = From("LinearAlgebra.Matrix.Kronecker")(
    "Matrix.kronecker",
    [_M, Var("N", MatrixOf(_D, _E, C))],
    MatrixOf(Pair(A, _D), Pair(B, _E), C),
    Notation(r"#{M:70} \otimes #{N:71}", 70),
)
conjugate_transpose = _hermitian(
    "Matrix.conjTranspose",
    [_M],
    MatrixOf(B, A, C),
    Notation(r"#{M:80}^{\mathsf{H}}", 75),
    lean=Notation("#Mᴴ", ATOM),
)
submatrix = _products(
    "Matrix.submatrix",
    [_M, Var("rows", Fn(_D, A)), Var("columns", Fn(_E, B))],
    MatrixOf(_D, _E, C),
    Notation(r"#{M:1024}\left[#rows, #columns\right]", ATOM),
)
entrywise = _products(
    "Matrix.map", [_M, Var("f", Fn(C, _D))], MatrixOf(A, B, _D), r"#{f:1024}\left[#M\right]"
)
diagonal_of = _products("Matrix.diag", [_square], _u.sort, _operator("diag"))
scalar_matrix = From("Data.Matrix.Basic")(
    "Matrix.scalar", [A, Var("c", C)], _square.sort, Notation("#{c:70} I", 70)
)

_blocks, _sides = From("Data.Matrix.Block"), From("Data.Matrix.ColumnRowPartitioned")
_beside, _under = Var("N", MatrixOf(A, _E, C)), Var("P", MatrixOf(_D, B, C))
from_blocks = _blocks(
    "Matrix.fromBlocks",
    [_M, _beside, _under, Var("Q", MatrixOf(_D, _E, C))],
    MatrixOf(Either(A, _D), Either(B, _E), C),
    Notation(r"\begin{pmatrix} #M & #N \\ #P & #Q \end{pmatrix}", ATOM),
)
from_rows = _sides(
    "Matrix.fromRows",
    [_M, _under],
    MatrixOf(Either(A, _D), B, C),
    Notation(r"\begin{pmatrix} #M \\ #P \end{pmatrix}", ATOM),
)
from_columns = _sides(
    "Matrix.fromCols",
    [_M, _beside],
    MatrixOf(A, Either(B, _E), C),
    Notation(r"\begin{pmatrix} #M & #N \end{pmatrix}", ATOM),
)
permutation_matrix = From("LinearAlgebra.Matrix.Permutation")(
    "Equiv.Perm.permMatrix",
    [C, Var("s", Var("S", TYPE)), A],
    _square.sort,
    Notation("P_{#s}", ATOM),
    lean="Equiv.Perm.permMatrix #C #s",
)
cross = From("LinearAlgebra.CrossProduct")(
    "crossProduct",
    [Var("u", Fn(Fin(3), C)), Var("v", Fn(Fin(3), C))],
    Fn(Fin(3), C),
    Notation(r"#{u:71} \times #{v:71}", 70),
)

trace = From("LinearAlgebra.Matrix.Trace")("Matrix.trace", [_square], C, _operator("tr"))
adjugate = _inverses("Matrix.adjugate", [_square], _square.sort, _operator("adj"))
rank = From("LinearAlgebra.Matrix.Rank")("Matrix.rank", [_M], NAT, _operator("rank"))
charpoly = From("LinearAlgebra.Matrix.Charpoly.Basic")(
    "Matrix.charpoly", [_square], PolynomialOf(C), Notation(r"\chi_{#M}", ATOM)
)

IsNilpotent = _inverses("IsNilpotent", [_x], PROP, relation(r"#{x:51} \text{ is nilpotent}"))
ring_inverse = _inverses(
    "Ring.inverse", [_x], A, Notation("#{x:80}^{-1}", 75), reads=["Ring.inverse #x", "Invertible.invOf #x"]
)
"""It is 0 where there is no inverse."""
IsSymm = _hermitian("Matrix.IsSymm", [_square], PROP, _is("symmetric"))
IsHermitian = _hermitian("Matrix.IsHermitian", [_square], PROP, _is("Hermitian"))
IsDiag = From("LinearAlgebra.Matrix.IsDiag")("Matrix.IsDiag", [_square], PROP, _is("diagonal"))
PosDef, PosSemidef = (
    _definite(
        f"Matrix.{name}", [_square], PROP, relation(f"#{{M:51}} {sign} 0"), lean=Notation(f"#M.{name}", ATOM)
    )
    for name, sign in (("PosDef", r"\succ"), ("PosSemidef", r"\succeq"))
)
IsIrreducible, IsPrimitive = (
    From("LinearAlgebra.Matrix.Irreducible.Defs")(f"Matrix.Is{word.title()}", [_square], PROP, _is(word))
    for word in ("irreducible", "primitive")
)
Submonoid = _products("Submonoid", [A], TYPE, r"\operatorname{Sub}\left(#A\right)")
row_stochastic, column_stochastic, doubly_stochastic = (
    From(module)(
        constant, [C, A], Submonoid(_square.sort), Notation(rf"\{{\text{{{words} matrices}}\}}", ATOM)
    )
    for module, constant, words in (
        ("LinearAlgebra.Matrix.Stochastic", "Matrix.rowStochastic", "row-stochastic"),
        ("LinearAlgebra.Matrix.Stochastic", "Matrix.colStochastic", "column-stochastic"),
        ("Analysis.Convex.DoublyStochasticMatrix", "doublyStochastic", "doubly stochastic"),
    )
)
_groups = From("LinearAlgebra.UnitaryGroup")
unitary = _groups("unitary", [A], Submonoid(A), r"\operatorname{U}\left(#A\right)")
unitary_group, special_unitary_group = (
    _groups(
        f"Matrix.{names[0]}Group",
        [A, C],
        Submonoid(_square.sort),
        rf"\operatorname{{{letters}}}_{{#A}}\left(#C\right)",
        reads=[f"Matrix.{name}Group #A #C" for name in names],
    )
    for letters, *names in (("U", "unitary", "orthogonal"), ("SU", "specialUnitary", "specialOrthogonal"))
)
"""Over ℝ these are the orthogonal groups."""
_ORDERS = ("Matrix.instPreOrder", "Matrix.instPartialOrder")
loewner_at_most, loewner_below = (
    From("Analysis.Matrix.Order")(
        f"Matrix.{name}",
        [_square, Var("N", _square.sort)],
        PROP,
        relation(f"#{{M:51}} {latex} #{{N:51}}"),
        lean=Notation(f"(open scoped MatrixOrder in #{{M:51}} {sign} #{{N:51}})", ATOM),
        reads=[
            f"{constant} {operands} [{name.upper()}]:={order}"
            for constant, operands in ((f"{name.upper()}.{name}", "#M #N"), (flipped, "#N #M"))
            for order in _ORDERS
        ],
    )
    for name, flipped, sign, latex in (("le", "GE.ge", "≤", r"\preceq"), ("lt", "GT.gt", "<", r"\precneqq"))
)
"""The order of `open scoped MatrixOrder`, in which M ≤ N says that N − M is positive semidefinite."""

eigenvalues, sorted_eigenvalues = (
    _spectra(
        f"Matrix.IsHermitian.{name}",
        [_square],
        Fn(indices, REAL),
        Notation(r"\lambda\left(#M\right)", ATOM),
        lean=Notation(
            f"(open Classical in dite #M.IsHermitian Matrix.IsHermitian.{name} fun _ _ => 0)", ATOM
        ),
        reads=[f"Matrix.IsHermitian.{name} A:=#M"],
    )
    for name, indices in (("eigenvalues", A), ("eigenvalues₀", Fin(type_card(A))))
)
"""Of a Hermitian matrix. The second has the largest first, and Mathlib leaves the other order open."""
spectrum = From("Algebra.Algebra.Spectrum.Basic")(
    "spectrum", [_K, _x], SetOf(_K), r"\sigma_{#K}\left(#x\right)"
)
spectral_radius = From("Analysis.Normed.Algebra.Spectrum")(
    "spectralRadius", [_K, _x], ENNREAL, r"\rho_{#K}\left(#x\right)"
)
algebra_exp = From("Analysis.Normed.Algebra.MatrixExponential")(
    "NormedSpace.exp", [_x], A, r"\exp\left(#x\right)"
)
matrix_root = From("Analysis.Matrix.Order")(
    "CFC.sqrt",
    [_square],
    _square.sort,
    Notation("#{M:80}^{1/2}", 75),
    lean=Notation("(open scoped MatrixOrder in CFC.sqrt #M)", ATOM),
    reads=["CFC.sqrt #M [PartialOrder]:=Matrix.instPartialOrder"],
)
"""It is 0 unless the matrix is positive semidefinite."""
matrix_function = From("Analysis.Matrix.HermitianFunctionalCalculus")(
    "cfc", [Var("f", Fn(REAL, REAL)), _square], _square.sort, r"#{f:1024}\left(#M\right)"
)
"""It applies the function to the eigenvalues, and is 0 unless the matrix is Hermitian."""


def _scoped_norm(scope: str, subscript: str, module: str, instances: str) -> Notion:
    """A matrix has a norm only where one of these scopes is open."""
    return From(module)(
        f"Matrix.Norms.{scope}",
        [_M],
        REAL,
        Notation(rf"\left\|#M\right\|_{{{subscript}}}", ATOM),
        lean=Notation(f"(open scoped Matrix.Norms.{scope} in ‖#{{M:0}}‖)", ATOM),
        reads=[f"Norm.norm #M [Norm]:=Matrix.{name}" for name in instances.split()],
    )


def _structures(prefix: str) -> str:
    names = "SeminormedAddCommGroup NormedAddCommGroup NonUnitalSemiNormedRing SemiNormedRing NormedRing"
    return " ".join(prefix + name for name in [*names.split(), "NonUnitalNormedRing"])


_NORMED = "Analysis.Matrix.Normed"
entry_norm = _scoped_norm("Elementwise", r"\max", _NORMED, "seminormedAddCommGroup normedAddCommGroup")
row_sum_norm = _scoped_norm("Operator", r"\infty", _NORMED, _structures("linftyOp"))
frobenius_norm = _scoped_norm("Frobenius", "F", _NORMED, _structures("frobenius"))
spectral_norm = _scoped_norm(
    "L2Operator", "2", "Analysis.CStarAlgebra.Matrix", _structures("instL2Op") + " instCStarAlgebra"
)
