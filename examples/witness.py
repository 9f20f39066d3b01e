"""A statement about a distance that the library cannot compute, with its own evaluator and instances."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from lemmalab import (
    LIST,
    REAL,
    And,
    Definition,
    Draw,
    Eq,
    Fn,
    Inadmissible,
    IsProbabilityMeasure,
    Measure,
    Milestone,
    Pair,
    Quantity,
    SetOf,
    Truth,
    Var,
    Witness,
    assume,
    clause,
    exists,
    first,
    instance,
    integral,
    mass,
    second,
    set_of,
)
from lemmalab.statements.mathlib.bounds import sInf
from lemmalab.statements.mathlib.measures import first_marginal, second_marginal

x, cost, low, high = Var("x"), Var("cost"), Var("low"), Var("high")
mu, nu = Var("mu", Measure(REAL), lean="μ"), Var("nu", Measure(REAL), lean="ν")
pair, plan = Var("p", Pair(REAL, REAL)), Var("rho", Measure(Pair(REAL, REAL)), lean="ρ")
g, event = Var("g", Fn(REAL, REAL)), Var("event", SetOf(REAL))

is_coupling = And(Eq(first_marginal(plan), mu), Eq(second_marginal(plan), nu))
has_cost = Eq(cost, integral(pair, abs(first(pair) - second(pair)), plan))
W1 = Definition(
    "W1",
    [mu, nu],
    sInf(set_of(cost, exists(plan, And(is_coupling, has_cost)))),
    summary="The Wasserstein distance: the least cost of moving one law onto the other.",
)

inside = set_of(x, And(low <= x, x <= high))
gap = abs(integral(x, x, mu) - integral(x, x, nu))
transport = Milestone(
    "transport",
    title="The Wasserstein distance on an interval",
    summary="Two laws on an interval are at least as far apart as their means, and at most its length.",
    given=[
        mu,
        nu,
        instance("mu_probability", IsProbabilityMeasure(mu)),
        instance("nu_probability", IsProbabilityMeasure(nu)),
        low,
        high,
        assume("supported", And(Eq(mass(mu, inside), 1), Eq(mass(nu, inside), 1))),
    ],
    conclusion=And(clause("means", gap <= W1(mu, nu)), clause("length", W1(mu, nu) <= high - low)),
)
too_sharp = transport.variant("too_sharp", replacing={high - low: (high - low) / 2}, expected=False)

Atoms = list[tuple[Quantity, Quantity]]
witness = Witness()
for key in ("mu_atoms", "mu_weights", "nu_atoms", "nu_weights"):
    witness.key(key, LIST)


def finite_law(atoms: Any, weights: Any) -> Atoms:
    """An instance gives a law as atoms with weights, which need not sum to 1."""
    if len(atoms) != len(weights) or any(weight.sign() != 1 for weight in weights):
        raise Inadmissible("each atom needs one positive weight")
    return list(zip(atoms, weights / sum(weights), strict=True))


witness.default(mu)(lambda mu_atoms, mu_weights: finite_law(mu_atoms, mu_weights))
witness.default(nu)(lambda nu_atoms, nu_weights: finite_law(nu_atoms, nu_weights))


@witness.value(W1(mu, nu))
def distance(mu: Atoms, nu: Atoms) -> Quantity:
    """On the line, it is the area between the two distribution functions."""
    steps = sorted([*mu, *((atom, -weight) for atom, weight in nu)], key=lambda step: step[0].fraction)
    area = height = Quantity.of(0)
    for (left, jump), (right, _) in pairwise(steps):
        height += jump
        area += abs(height) * (right - left)
    return area


@witness.value(IsProbabilityMeasure(mu))
def is_probability(mu: Atoms) -> bool:
    return sum((weight for _, weight in mu), Quantity.of(-1)).sign() == 0


@witness.value(mass(mu, event))
def mass_of(mu: Atoms, event: Callable[[Quantity], Truth]) -> Quantity | int:
    return sum(weight for atom, weight in mu if event(atom).holds)


@witness.value(integral(x, g(x), mu))
def expectation(mu: Atoms, g: Callable[[Quantity], Quantity]) -> Quantity | int:
    return sum(weight * g(atom) for atom, weight in mu)


@witness.family(transport, draws=100)
def few_atoms(draw: Draw) -> None:
    left = draw.uniform("left", -10, 10)
    right = left + draw.scale("length", 0.01, 100)
    draw.give(low=left, high=right)
    for law in ("mu", "nu"):
        indices = range(draw.count(f"atoms of {law}", 1, 4))
        atoms = [draw.uniform(f"atom {i} of {law}", left, right) for i in indices]
        weights = [draw.scale(f"weight {i} of {law}", 0.1, 10) for i in indices]
        draw.give(**{f"{law}_atoms": atoms, f"{law}_weights": weights})
