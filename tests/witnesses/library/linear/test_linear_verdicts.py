"""Statements of linear algebra and geometry, with no witness. Model-labelled."""

import pytest
from grounded_values import verdict_of

from lemmalab import (
    NAT,
    PROP,
    REAL,
    Eq,
    Fin,
    Fn,
    Milestone,
    Ne,
    Or,
    Sum,
    Var,
    Vector,
    assume,
    check,
    dot,
    exists,
    forall,
    inverse,
    lam,
    pi,
    variables,
)
from lemmalab.statements.core.arithmetic import MAX, MIN
from lemmalab.statements.core.sorts import COMPLEX, ContinuousLinearMap, LinearMap, Matrix, Subtype
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import bases, geometry, linear_maps as maps, matrices as m
from lemmalab.statements.mathlib.filters import atTop, nhds
from lemmalab.statements.mathlib.limits import Tendsto
from lemmalab.statements.mathlib.linear import (
    determinant,
    entry,
    finrank,
    inner,
    norm,
    times_vector,
    transpose,
)
from lemmalab.statements.mathlib.matrices import IsHermitian, PosDef, PosSemidef, eigenvalues, rank, trace
from lemmalab.statements.mathlib.sets import belongs

d = Var("d", NAT)
i, j, k = variables("i j k", Fin(d))
A, B = variables("A B", Matrix(d))
H, x = Var("H", Matrix(d, d, COMPLEX)), Var("x", Fn(Fin(d), REAL))
u, v, w = variables("u v w", Vector(d))
f, g = variables("f g", ContinuousLinearMap(REAL, Vector(d), Vector(d)))
T, F = Var("T", LinearMap(REAL, Vector(d), Vector(d))), Var("F", Fn(Vector(d), REAL))
functional = Var("functional", ContinuousLinearMap(REAL, x.sort, REAL))
U, V, W = variables("U V W", maps.Submodule(REAL, Vector(d)))
basis, frame = (
    Var("basis", bases.Basis(Fin(d), REAL, u.sort)),
    Var("frame", bases.OrthonormalBasis(Fin(d), REAL, u.sort)),
)
n, (p, q) = Var("n", NAT), variables("p q", COMPLEX)
order = Var("order", Fn(COMPLEX, COMPLEX, PROP))
stochastic = m.row_stochastic(REAL, Fin(d))
angles = geometry.angle(u, v, w) + geometry.angle(v, w, u) + geometry.angle(w, u, v)


def dimension(subspace):
    return finrank(Subtype(lam(u, belongs(subspace, u))))


def join(first, second):
    return App(MAX, first, second)


def meet(first, second):
    return App(MIN, first, second)


FALSE = {
    "pythagoras": [d, u, v, norm(u + v) ** 2 <= norm(u) ** 2 + norm(v) ** 2],
    "any function": [d, F, u, F(u) <= F(2 * u)],
    "singular": [d, A, Ne(determinant(A), 0)],
    "empty determinant": [d, A, Eq(determinant(0 * A), 0)],
    "junk inverse": [d, A, Eq(A * inverse(A), 1)],
    "squares keep order": [d, A, B, PosSemidef(A), PosSemidef(B - A), PosSemidef(B * B - A * A)],
    "eigenvalues add": [
        d,
        A,
        B,
        i,
        IsHermitian(A),
        IsHermitian(B),
        eigenvalues(A + B, i) <= eigenvalues(A, i) + eigenvalues(B, i),
    ],
    "form without symmetry": [
        d,
        A,
        forall(x, 0 <= dot(x, times_vector(A, x))),
        trace(A) ** 2 <= rank(A) * trace(A**2),
    ],
    "ranks commute": [d, A, B, Eq(rank(A * B), rank(B * A))],
    "stochastic contraction": [d, A, belongs(stochastic, A), m.spectral_norm(A) <= 1],
    "complex symmetry": [d, H, m.IsSymm(H), IsHermitian(H)],
    "exponentials multiply": [d, A, B, Eq(m.algebra_exp(A + B), m.algebra_exp(A) * m.algebra_exp(B))],
    "norm of a square": [d, f, Eq(norm(f * f), norm(f) ** 2)],
    "dual of the supremum norm": [
        d,
        functional,
        x,
        forall(i, Eq(abs(x(i)), 1)),
        norm(functional) <= abs(functional(x)),
    ],
    "distributive subspaces": [d, U, V, W, Eq(meet(U, join(V, W)), join(meet(U, V), meet(U, W)))],
    "parseval in any basis": [d, basis, u, Eq(Sum(inner(basis(i), u) ** 2, i), norm(u) ** 2)],
    "powers of a chain converge": [
        d,
        A,
        belongs(stochastic, A),
        exists(B, Tendsto(lam(n, A**n), atTop(NAT), nhds(B))),
    ],
    "no total order on the plane": [
        n,
        order,
        forall(p, q, Or(order(p, q), order(q, p))),
        forall(p, q, order(p, q), order(q, p), Eq(p, q)),
        Eq(n, n + 1),
    ],
    "angles at one point": [d, u, v, w, Eq(angles, pi)],
}
TRUE = {
    "cauchy schwarz": [d, u, v, inner(u, v) <= norm(u) * norm(v)],
    "inverse reverses order": [d, A, B, PosDef(A), PosSemidef(B - A), PosSemidef(inverse(A) - inverse(B))],
    "weyl": [d, A, B, i, IsHermitian(A), PosSemidef(B), eigenvalues(A, i) <= eigenvalues(A + B, i)],
    "orthogonal trace": [d, A, Eq(transpose(A) * A, 1), abs(trace(A)) <= d],
    "operator norm": [d, f, g, norm(f * g) <= norm(f) * norm(g)],
    "adjoint": [d, f, u, v, Eq(inner(f(u), v), inner(u, maps.continuous_adjoint(f)(v)))],
    "rank and nullity": [d, T, Eq(dimension(maps.kernel(T)) + dimension(maps.range_of(T)), d)],
    "grassmann": [d, U, V, Eq(dimension(join(U, V)) + dimension(meet(U, V)), dimension(U) + dimension(V))],
    "parseval": [d, frame, u, Eq(Sum(inner(frame(i), u) ** 2, i), norm(u) ** 2)],
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_refuted_and_its_counterexample_replays(name):
    assert verdict_of(*FALSE[name], effort=1) == "refuted"


@pytest.mark.parametrize("name", TRUE)
def test_a_true_statement_is_supported(name):
    assert verdict_of(*TRUE[name], effort=0.4) == "supported"


@pytest.mark.parametrize(
    ("hypothesis", "family"),
    [
        (forall(i, j, Eq(entry(A, i, j), entry(A, j, i))), "Hermitian"),
        (PosDef(A), "semidefinite"),
        (Eq(inverse(A), transpose(A)), "orthogonal matrices"),
        (Eq(determinant(A), 0), "low rank"),
        (forall(i, Eq(Sum(abs(entry(A, i, j)), j), 1)), "stochastic"),
    ],
)
def test_a_family_is_chosen_by_what_a_hypothesis_means_however_it_is_spelled(hypothesis, family):
    milestone = Milestone("m", given=[d, A, assume("h", hypothesis)], conclusion=0 <= trace(transpose(A) * A))
    assert family in check(milestone, effort=0.3).searched
