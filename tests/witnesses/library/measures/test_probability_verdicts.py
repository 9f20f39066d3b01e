"""Textbook statements about random variables, and each with one slip."""

import pytest
from grounded_values import verdict_of

from lemmalab import (
    NAT,
    NNREAL,
    REAL,
    And,
    Eq,
    Fn,
    Integrable,
    IsProbabilityMeasure,
    MeasurableSet,
    Measure,
    Ne,
    SetOf,
    Sum,
    Var,
    exp,
    forall,
    integral,
    mass,
    real,
    set_of,
    space,
    variables,
)
from lemmalab.statements.core.arithmetic import LE
from lemmalab.statements.core.sorts import SigmaAlgebra
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import filters, limits, measures, probability, processes, sets
from lemmalab.statements.mathlib.discrete import orders

Omega = space("Omega")
P, omega, other = Var("P", Measure(Omega)), Var("omega", Omega), Var("other", Omega)
X, Y = variables("X Y", Fn(Omega, REAL))
Z, state = variables("Z state", Fn(NAT, Omega, REAL))
t, c, rate = variables("t c rate")
n, i, j = variables("n i j", NAT)
F, event, v = Var("F", processes.Filtration(NAT, Omega)), Var("A", SetOf(Omega)), Var("v", NNREAL)
m1, m2 = variables("m1 m2", SigmaAlgebra(Omega))
kappa = Var("kappa", processes.Kernel(Omega, Omega))


def mean(body):
    return integral(omega, body, P)


def chance(condition):
    return measures.real_mass(P, set_of(omega, condition))


def given_that(algebra, variable):
    return processes.conditional_expectation(algebra, P, variable)


variance, total = probability.variance(X, P), Sum(Z(i, omega), (i, sets.below(n)))
deviates = chance(t <= abs(X(omega) - integral(other, X(other), P))) <= variance / t**2
centred = forall(i, Eq(mean(Z(i, omega)), 0))
bounded_steps = [
    Z,
    probability.iIndepFun(Z, P),
    centred,
    forall(omega, i, abs(Z(i, omega)) <= 1),
    n,
    t,
    0 <= t,
]
pairwise = forall(i, j, Ne(i, j), probability.IndepFun(Z(i), Z(j), P))
third_moments = Eq(mean(total**3), Sum(mean(Z(i, omega) ** 3), (i, sets.below(n))))
martingale = [F, Z, processes.Martingale(Z, F, P), n]
normal = [X, v, probability.HasLaw(X, probability.gaussian(0, v), P), t, 0 <= t]
light_tails = [X, c, forall(rate, mean(exp(rate * X(omega))) <= exp(c * rate**2 / 2))]
halves = Eq(measures.real_mass(P, event) + measures.real_mass(P, sets.complement(event)), 1)
events = Var("events", Fn(NAT, SetOf(Omega)))
often_likely = forall(i, And(MeasurableSet(events(i)), real(1) / 2 <= measures.real_mass(P, events(i))))
infinitely_often = limits.limsup(events, filters.atTop(NAT))
tau = Var("tau", Fn(Omega, orders.WithTop(NAT)))
is_bounded = forall(omega, App(LE, tau(omega), orders.below_top(n)))
keeps_its_mean = Eq(mean(processes.stopped_value(Z, tau)(omega)), mean(Z(0, omega)))
twice = [given_that(m1, given_that(m2, X)), given_that(m2, given_that(m1, X))]
commute = measures.almost_equal(*twice, P)
chain = [kappa, processes.IsMarkovKernel(kappa)]

PAIRS = {
    "a variance that is infinite counts as 0": (
        [X, measures.MemLp(X, 2, P), t, 0 < t, deviates],
        [X, Integrable(X, P), t, 0 < t, deviates],
    ),
    "a set need not be measurable": ([event, MeasurableSet(event), halves], [event, halves]),
    "events that keep their chance need not happen again almost surely": (
        [events, often_likely, Ne(mass(P, infinitely_often), 0)],
        [events, often_likely, Eq(mass(P, infinitely_often), 1)],
    ),
    "Hoeffding's constant": (
        [*bounded_steps, chance(t <= total) <= exp(-(t**2) / (2 * n))],
        [*bounded_steps, chance(t <= total) <= exp(-(t**2) / n)],
    ),
    "pairwise independence is weaker": (
        [Z, probability.iIndepFun(Z, P), centred, forall(i, measures.MemLp(Z(i), 3, P)), n, third_moments],
        [Z, pairwise, centred, forall(i, measures.MemLp(Z(i), 3, P)), n, third_moments],
    ),
    "equal laws are not equal variables": (
        [X, Y, probability.IdentDistrib(X, Y, P, P), Eq(mean(X(omega) ** 2), mean(Y(omega) ** 2))],
        [X, Y, probability.IdentDistrib(X, Y, P, P), Eq(mean(X(omega) ** 2), mean(X(omega) * Y(omega)))],
    ),
    "a Gaussian tail": (
        [*normal, chance(t <= X(omega)) <= exp(-(t**2) / (2 * real(v)))],
        [*normal, chance(t <= X(omega)) <= exp(-(t**2) / real(v))],
    ),
    "a bound on every exponential moment": ([*light_tails, variance <= c], [*light_tails, variance <= c / 2]),
    "only a convex function of a martingale rises": (
        [*martingale, mean(Z(n, omega) ** 2) <= mean(Z(n + 1, omega) ** 2)],
        [*martingale, mean(Z(n, omega) ** 3) <= mean(Z(n + 1, omega) ** 3)],
    ),
    "a martingale keeps its mean only at a time that does not look ahead": (
        [*martingale, tau, is_bounded, processes.IsStoppingTime(F, tau), keeps_its_mean],
        [*martingale, tau, is_bounded, keeps_its_mean],
    ),
    "conditional expectations commute when they are nested": (
        [m1, m2, X, App(LE, m1, m2), commute],
        [m1, m2, X, commute],
    ),
    "an invariant law need not be reversible": (
        [*chain, processes.IsReversible(kappa, P), processes.Invariant(kappa, P)],
        [*chain, processes.Invariant(kappa, P), processes.IsReversible(kappa, P)],
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_statement_stands_and_its_slip_is_refuted(name):
    true, false = ((Omega, P, IsProbabilityMeasure(P), *parts) for parts in PAIRS[name])
    assert verdict_of(*true) == "supported"
    assert verdict_of(*false, effort=1) == "refuted"


def test_a_gradient_that_is_unbiased_only_on_average_is_caught():
    steps = forall(i, omega, Eq(state(i + 1, omega), state(i, omega) - Z(i, omega) / 2))
    hypotheses = [
        forall(omega, Eq(state(0, omega), 0)),
        steps,
        forall(i, Eq(mean(Z(i, omega)), mean(state(i, omega)))),
        forall(i, mean(Z(i, omega) ** 2) <= 1),
    ]
    claim = mean(state(n, omega) ** 2) <= real(1) / 4
    verdict = verdict_of(Omega, P, IsProbabilityMeasure(P), F, state, Z, n, *hypotheses, claim, effort=0.5)
    assert verdict == "refuted"
