"""Joins of subspaces, the type of eigenvalues, and affine subspaces. Model-labelled."""

import pytest
from grounded_values import verdict_of

from lemmalab import REAL, Eq, Ne, Var, Vector, lam, variables
from lemmalab.statements.core.arithmetic import LE
from lemmalab.statements.core.sorts import LinearMap
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import bounds, geometry, linear_maps as maps, sets
from lemmalab.statements.mathlib.matrices import IsNilpotent

Plane, c = Vector(2), Var("c")
f = Var("f", LinearMap(REAL, Plane, Plane))
count = sets.type_card(maps.Eigenvalues(f))
is_diagonalisable = Eq(bounds.iSup(lam(c, maps.eigenspace(f, c))), sets.top(maps.Submodule(REAL, Plane)))
one, other = variables("one other", geometry.AffineSubspace(REAL, Plane))
x = Var("x", Plane)
parallel = [one, other, Eq(geometry.direction(one), geometry.direction(other)), x, sets.belongs(one, x)]

PAIRS = {
    "a real map of the plane may have no eigenvalue": ([f, count <= 2], [f, Ne(count, 0)]),
    "one eigenvalue does not make a map diagonalisable": (
        [f, Eq(count, 2), is_diagonalisable],
        [f, IsNilpotent(f), is_diagonalisable],
    ),
    "parallel flats are equal if they meet": (
        [*parallel, sets.belongs(other, x), Eq(one, other)],
        [*parallel, App(LE, other, one)],
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_statement_stands_and_its_slip_is_refuted(name):
    true, false = PAIRS[name]
    assert verdict_of(*true) == "supported"
    assert verdict_of(*false, effort=1) == "refuted"
