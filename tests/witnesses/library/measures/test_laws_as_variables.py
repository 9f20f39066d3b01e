"""Statements about laws themselves: without atoms, signed, or in an infinite product. Model-labelled."""

import pytest
from grounded_values import verdict_of

from lemmalab import (
    NAT,
    NNREAL,
    REAL,
    Eq,
    Fin,
    Fn,
    Integrable,
    IsProbabilityMeasure,
    MeasurableSet,
    Measure,
    Pair,
    SetOf,
    Sum,
    Var,
    first,
    forall,
    integral,
    lam,
    mass,
    of_real,
    real,
    second,
    space,
    variables,
)
from lemmalab.statements.core.arithmetic import ADD, LE, MAX, MIN, SUBTRACT
from lemmalab.statements.core.terms import App, Num
from lemmalab.statements.mathlib import filters, limits, measures, probability, sets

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

Z, omega = Var("Z", Fn(NAT, Omega, REAL)), Var("omega", Omega)
same_law = forall(i, probability.IdentDistrib(Z(i), Z(0), mu, mu))
sample = [Omega, mu, IsProbabilityMeasure(mu), Z, probability.iIndepFun(Z, mu), same_law]
average, mean = lam(n, Sum(Z(i, omega), (i, sets.below(n))) / real(n)), integral(omega, Z(0, omega), mu)
settles = measures.almost_everywhere(
    omega, limits.Tendsto(average, filters.atTop(NAT), filters.nhds(mean)), mu
)

pair = Var("pair", Pair(NAT, NAT))
rate, other_rate = variables("rate other_rate", NNREAL)
two_counts = measures.product_measure(probability.poisson(rate), probability.poisson(other_rate))
law_of_total = measures.push_forward(two_counts, lam(pair, first(pair) + second(pair)))
reciprocal = integral(n, 1 / (real(n) + 1), probability.poisson(rate))

noisy = measures.bind(probability.gaussian(x, 1), lam(y, probability.gaussian(y, 1)))
square_of_noisy = measures.lower_integral(t, of_real(t**2), noisy)
vectors = Var("V", Fn(NAT, Omega, Fin(2), REAL))
same_vectors = forall(i, probability.IdentDistrib(vectors(i), vectors(0), mu, mu))
vector_sample = [Omega, mu, vectors, probability.iIndepFun(vectors, mu), same_vectors, n]
early, late = (integral(omega, vectors(time, omega, Num(0, Fin(2))), mu) for time in (0, n))

lives = Var("lives", Pair(REAL, REAL))
two_lives = measures.product_measure(probability.exponential(1), probability.exponential(2))
first_end, last_end = (
    integral(lives, App(side, first(lives), second(lives)), two_lives) for side in (MIN, MAX)
)

p, q, place = Var("p", Fn(Fin(3), REAL)), Var("q", Fn(Fin(3), REAL)), Var("place", Fin(3))
places = (place, sets.all_elements(Fin(3)))
tables = [
    p,
    q,
    *(part for w in (p, q) for part in (forall(place, 0 <= w(place)), Eq(Sum(w(place), places), 1))),
]
dominated = [*tables, forall(place, Eq(q(place), 0), Eq(p(place), 0))]
overlap = Sum(p(place) * q(place), places)

one, other, third = variables("one other third", SetOf(Omega))
each_apart = [Omega, mu, one, other, third, *(probability.IndepSet(A, third, mu) for A in (one, other))]

PAIRS = {
    "events that are independent of a third may depend on each other": (
        [
            *each_apart,
            sets.subset(one, sets.complement(other)),
            probability.IndepSet(sets.union(one, other), third, mu),
        ],
        [*each_apart, probability.IndepSet(one, other, mu)],
    ),
    "the first of two exponential lives ends at the sum of the rates": (
        [Eq(3 * first_end, 1)],
        [Eq(2 * last_end, 3)],
    ),
    "a condition on supports leaves the other entries free": (
        [*dominated, 0 < overlap],
        [*dominated, 1 <= 100 * overlap],
    ),
    "a Gaussian mixture of Gaussians adds the variances": (
        [x, Eq(square_of_noisy, of_real(x**2 + 2))],
        [x, Eq(square_of_noisy, of_real(x**2 + 1))],
    ),
    "vectors with one law have one mean": ([*vector_sample, early <= late], [*vector_sample, early < late]),
    "averages settle only where there is a mean": (
        [*sample, Integrable(Z(0), mu), settles],
        [*sample, settles],
    ),
    "the rates of Poisson counts add up": (
        [rate, other_rate, Eq(law_of_total, probability.poisson(rate + other_rate))],
        [rate, other_rate, 0 < rate * other_rate, Eq(law_of_total, probability.poisson(rate * other_rate))],
    ),
    "a mean under a law on ℕ may need a series": (
        [rate, 0 < rate, reciprocal <= 1 / real(rate)],
        [rate, 0 < rate, reciprocal <= 1 / (real(rate) + 1)],
    ),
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
