"""Statements about laws themselves: without atoms, signed, or in an infinite product. Model-labelled."""

import pytest
from grounded_values import verdict_of

from lemmalab import (
    NAT,
    REAL,
    Eq,
    Fn,
    IsProbabilityMeasure,
    MeasurableSet,
    Measure,
    SetOf,
    Sum,
    Var,
    integral,
    lam,
    mass,
    space,
    variables,
)
from lemmalab.statements.core.arithmetic import ADD, LE, MIN, SUBTRACT
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import measures, probability, sets

law, (x, y, t), (n, i) = Var("law", Measure(REAL)), variables("x y t"), variables("n i", NAT)
atomless = [law, IsProbabilityMeasure(law), measures.NoAtoms(law)]
below_x, below_y = (measures.real_mass(law, sets.Iic(end)) for end in (x, y))
in_unit = Eq(mass(law, sets.Icc(x, x + 1)), 1)

Omega, path = space("Omega"), Var("path", Fn(NAT, REAL))
mu, nu = variables("mu nu", Measure(Omega))
event = Var("A", SetOf(Omega))
finite = [Omega, mu, nu, measures.IsFiniteMeasure(mu), measures.IsFiniteMeasure(nu)]
normal = [Omega, mu, nu, IsProbabilityMeasure(mu), IsProbabilityMeasure(nu)]
variation = measures.total_variation(App(SUBTRACT, measures.to_signed(mu), measures.to_signed(nu)))
gap = abs(measures.real_mass(mu, event) - measures.real_mass(nu, event))
gap_is_small = [event, MeasurableSet(event), 2 * gap <= measures.real_mass(variation, sets.everything(Omega))]

spread = probability.variance(lam(t, t), law)
of_sum = probability.variance(
    lam(path, Sum(path(i), (i, sets.below(n)))), measures.infinite_product(lam(i, law))
)

PAIRS = {
    "a median need not be unique, even with no atoms": (
        [*atomless, x, y, x <= y, Eq(2 * below_x, 1), 1 <= 2 * below_y],
        [*atomless, x, y, x < y, Eq(2 * below_x, 1), 1 < 2 * below_y],
    ),
    "a law with no atoms can have a given support": (
        [*atomless, x, in_unit, integral(t, t, law) < x + 1],
        [*atomless, x, in_unit, 4 * integral(t, t, law) < 4 * x + 3],
    ),
    "the total variation is twice the largest gap only for equal masses": (
        [*normal, *gap_is_small],
        [*finite, *gap_is_small],
    ),
    "the difference of measures is truncated": (
        [*finite, Eq(App(ADD, App(SUBTRACT, mu, nu), App(MIN, mu, nu)), mu)],
        [*finite, App(LE, App(ADD, App(SUBTRACT, mu, nu), nu), mu)],
    ),
    "variances add up along an infinite product": (
        [law, IsProbabilityMeasure(law), n, Eq(of_sum, n * spread)],
        [law, IsProbabilityMeasure(law), n, Eq(of_sum, n**2 * spread)],
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_statement_stands_and_its_slip_is_refuted(name):
    true, false = PAIRS[name]
    assert verdict_of(*true) == "supported"
    assert verdict_of(*false, effort=1) == "refuted"
