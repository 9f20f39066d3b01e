"""A statement about a probability law, with its own evaluator and its own family of instances."""

from collections.abc import Callable
from typing import Any

from lemmalab import (
    LIST,
    REAL,
    And,
    Draw,
    Eq,
    Fn,
    Inadmissible,
    IsProbabilityMeasure,
    Measure,
    Milestone,
    Quantity,
    SetOf,
    Truth,
    Var,
    Witness,
    assume,
    clause,
    instance,
    integral,
    mass,
    real,
    set_of,
)

x, y, low, high = Var("x"), Var("y"), Var("low"), Var("high")
law, g = Var("mu", Measure(REAL), lean="μ"), Var("g", Fn(REAL, REAL))
event = Var("event", SetOf(REAL))
mean = integral(x, x, law)

popoviciu = Milestone(
    "popoviciu",
    title="Popoviciu's inequality",
    summary="A law on an interval has variance at most a quarter of the interval's squared length.",
    given=[
        law,
        instance("probability", IsProbabilityMeasure(law)),
        low,
        high,
        assume("supported", Eq(mass(law, set_of(x, And(low <= x, x <= high))), 1)),
    ],
    conclusion=clause("variance", integral(y, (y - mean) ** 2, law) <= (high - low) ** 2 / 4),
)
too_sharp = popoviciu.variant("too_sharp", replacing={real(4): 5}, expected=False)

Atoms = list[tuple[Quantity, Quantity]]
witness = Witness()
witness.key("atoms", LIST)
witness.key("weights", LIST)


@witness.default(law)
def finite_law(atoms: Any, weights: Any) -> Atoms:
    """An instance gives the law as atoms with weights, which need not sum to 1."""
    if len(atoms) != len(weights) or any(weight.sign() != 1 for weight in weights):
        raise Inadmissible("each atom needs one positive weight")
    return list(zip(atoms, weights / sum(weights), strict=True))


@witness.value(IsProbabilityMeasure(law))
def is_probability(mu: Atoms) -> bool:
    return sum((weight for _, weight in mu), Quantity.of(-1)).sign() == 0


@witness.value(mass(law, event))
def mass_of(mu: Atoms, event: Callable[[Quantity], Truth]) -> Quantity | int:
    return sum(weight for atom, weight in mu if event(atom).holds)


@witness.value(integral(x, g(x), law))
def expectation(mu: Atoms, g: Callable[[Quantity], Quantity]) -> Quantity | int:
    return sum(weight * g(atom) for atom, weight in mu)


@witness.family(popoviciu, draws=100)
def few_atoms(draw: Draw) -> None:
    left = draw.uniform("left", -10, 10)
    right = left + draw.scale("length", 0.01, 100)
    indices = range(draw.count("atoms", 1, 5))
    draw.give(low=left, high=right, atoms=[draw.uniform(f"atom {i}", left, right) for i in indices])
    draw.give(weights=[draw.scale(f"weight {i}", 0.1, 10) for i in indices])
