"""Complex numbers and polynomials, against cmath and sympy."""

import cmath

import pytest
import sympy
from grounded_values import value_of, verdict_of
from hypothesis import given, settings, strategies as st

from lemmalab import INT, REAL, Eq, Max, Ne, Var, coerce, norm, real, variables
from lemmalab.statements.core.arithmetic import DIVIDE, REMAINDER
from lemmalab.statements.core.sorts import COMPLEX, RAT, PolynomialOf, ZMod
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import complex_numbers as c, polynomials as poly
from lemmalab.statements.mathlib.complex_numbers import I, complex_of
from lemmalab.statements.mathlib.discrete import multisets
from lemmalab.statements.mathlib.discrete.divisibility import Irreducible, IsCoprime, Squarefree, divides
from lemmalab.statements.mathlib.polynomials import X, constant
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run

seeded = settings(max_examples=25, derandomize=True, deadline=None)
parts = st.tuples(st.integers(-3, 3), st.integers(-3, 3)).filter(any)
coefficients = st.lists(st.integers(-3, 3), min_size=2, max_size=6).filter(lambda entries: entries[-1])


def as_python(term):
    with Run().active():
        return complex(*(float(scalars.quantity(part)) for part in evaluated(term)))


def polynomial(entries, ring):
    return sum((coerce(a, PolynomialOf(ring)) * X(ring) ** n for n, a in enumerate(entries)), 0)


@seeded
@given(parts, parts)
def test_complex_functions_take_their_principal_values(first, second):
    z, w = complex_of(*first), complex_of(*second)
    for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh"):
        wanted = getattr(cmath, name)(complex(*first))
        assert as_python(getattr(c, f"complex_{name}")(z)) == pytest.approx(wanted)
    assert as_python(z**w) == pytest.approx(complex(*first) ** complex(*second))
    assert as_python(z / w) == pytest.approx(complex(*first) / complex(*second))


@seeded
@given(coefficients, coefficients)
def test_roots_factors_and_division_agree_with_sympy(first, second):
    p, q = (sympy.Poly(entries[::-1], sympy.Symbol("t"), domain="QQ") for entries in (first, second))
    mine, other = polynomial(first, RAT), polynomial(second, RAT)
    assert value_of(multisets.card(poly.roots(polynomial(first, REAL)))) == len(p.real_roots())
    assert value_of(Irreducible(mine)) == p.is_irreducible
    assert value_of(Squarefree(mine)) == p.is_sqf
    assert value_of(IsCoprime(mine, other)) == (p.gcd(q).degree() == 0)
    for operator, wanted in zip((DIVIDE, REMAINDER), p.div(q), strict=True):
        found = value_of(App(operator, mine, other))["coefficients"]
        assert list(map(sympy.Rational, found[::-1])) == (wanted.all_coeffs() if wanted else [])


zero, t = coerce(0, COMPLEX), X(INT)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (zero**zero, 1),
        (zero**I, 0),
        (I / zero, 0),
        (Eq(c.complex_log(zero), 0), True),
        (c.arg(zero), 0),
        (c.arg(coerce(-1, COMPLEX)), "pi"),
        (norm(3 + 4 * I), 5),
        (poly.nat_degree(t - t), 0),
        (multisets.card(poly.roots(t - t)), 0),
        (multisets.card(poly.roots(2 * t - 1)), 0),
        (
            multisets.card(poly.roots((X(COMPLEX) - constant(I)) ** 2 * (X(COMPLEX) ** 3 - constant(I + 2)))),
            5,
        ),
        (poly.root_multiplicity(1, (t - 1) ** 3 * t), 3),
        (Irreducible(2 * t + 2), False),
        (Irreducible(coerce(3, t.sort)), True),
        (Irreducible(X(REAL) ** 4 + 1), False),
        (Irreducible(X(ZMod(2)) ** 2 + X(ZMod(2)) + 1), True),
        (IsCoprime(t, t + 2), False),
        (IsCoprime(2 * t + 1, coerce(2, t.sort)), True),
        (divides(2 * t, t**2), False),
        (divides(t - 1, t**5 - 1), True),
        (poly.remainder_by_monic(t**2, 2 * t), {"coefficients": [0, 0, 1]}),
        (poly.derivative(X(ZMod(3)) ** 3), {"coefficients": []}),
        (poly.chebyshev_first(INT, -3), {"coefficients": [0, -3, 0, 4]}),
        (poly.chebyshev_second(INT, 2), {"coefficients": [-1, 0, 4]}),
        (poly.chebyshev_second(INT, -2), {"coefficients": [-1]}),
        (poly.cyclotomic(6, INT), {"coefficients": [1, -1, 1]}),
        (poly.cyclotomic(0, INT), {"coefficients": [1]}),
        (poly.algebra_value_at(I, t**2 + t), {"re": -1, "im": 1}),
    ],
    ids=str,
)
def test_values_are_mathlibs(term, value):
    assert value_of(term) == value


z, w = variables("z w", COMPLEX)
(p, q), a = variables("p q", PolynomialOf(REAL)), Var("a")
log, degree = c.complex_log, poly.nat_degree


@pytest.mark.parametrize(
    ("verdict", "statement"),
    [
        ("refuted", [z, w, Ne(z, 0), Ne(w, 0), Eq(log(z * w), log(z) + log(w))]),
        ("refuted", [z, Eq(z**3, 1), Eq(z, 1)]),
        ("refuted", [z, Eq((z**2) ** (real(1) / 2), z)]),
        ("supported", [z, w, norm(z + w) <= norm(z) + norm(w)]),
        ("refuted", [p, q, Eq(degree(p * q), degree(p) + degree(q))]),
        ("supported", [p, q, Eq(poly.degree(p * q), poly.degree(p) + poly.degree(q))]),
        ("refuted", [p, q, Eq(degree(p + q), Max(degree(p), degree(q)))]),
        ("refuted", [p, Eq(multisets.card(poly.roots(p)), degree(p))]),
        ("supported", [p, a, poly.IsRoot(p, a), divides(X(REAL) - constant(a), p)]),
    ],
    ids=lambda part: part if isinstance(part, str) else str(part[-1]),
)
def test_verdicts(verdict, statement):
    assert verdict_of(*statement) == verdict
