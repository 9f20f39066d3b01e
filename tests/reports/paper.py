"""A small paper about the iteration x ↦ (1 − γα)x, as a user would write it. It has one false lemma."""

from fractions import Fraction

from lemmalab import (
    NAT,
    And,
    Collection,
    Definition,
    Measurable,
    Milestone,
    ProofStep,
    Some,
    Var,
    Witness,
    assume,
    clause,
    exp,
    lam,
    let,
    real,
    variables,
)

alpha, gamma, x, C = variables("alpha gamma x C")
n = Var("n", NAT)
iterate = Definition(
    "iterate", [alpha, gamma, x, n], (1 - gamma * alpha) ** n * x, latex="x_{#n}", summary="After n steps."
)
t = let("t", n * gamma)
position = iterate(alpha, gamma, x, n)
GIVEN = [
    *(alpha, gamma, x, n),
    assume("alpha_pos", 0 < alpha),
    assume("gamma_pos", 0 < gamma),
    assume("step_bound", gamma * alpha <= 1),
    t,
]

decay = Milestone(
    "descent.decay",
    given=GIVEN,
    conclusion=clause("rate", abs(position) <= 2 * abs(x) * exp(-2 * alpha * t)),
    title="Lemma 1: decay",
    summary="The iterates contract at twice the rate of the flow.",
    source="Notes on descent, Lemma 1",
    added=["The step is positive."],
    expected=False,
)
corrected = decay.variant("corrected", replacing={-2 * alpha: -alpha})
printed = decay.variant("printed", replacing={-2 * alpha: -3 * alpha}, expected=False)
bounded = Milestone(
    "descent.bounded",
    given=GIVEN,
    conclusion=And(clause("size", abs(position) <= abs(x)), clause("regular", Measurable(lam(x, position)))),
    title="Lemma 2: stability",
    summary="No iterate is larger than the start.",
)
unstable = bounded.without("step_bound", expected=False)
error = Milestone(
    "descent.error",
    given=[Some(C), *GIVEN],
    conclusion=clause("order", abs(position - x * exp(-alpha * t)) <= C * gamma * alpha * abs(x)),
    title="Theorem 3: first order",
    summary="The scheme follows the flow to first order, uniformly in time.",
    depends_on=[decay.id, bounded.id],
    proof=[ProofStep("Sum the local errors."), ProofStep("Damp each of them.", decay.id)],
)
empty = Milestone(
    "descent.empty",
    given=[x, assume("small", x < 0), assume("large", real(1) < x)],
    conclusion=x <= x**2,
    title="Remark 4",
)
PAPER = Collection(
    "descent",
    milestones=[decay, corrected, printed, bounded, unstable, error, empty],
    title="Notes on descent",
    summary="An explicit scheme against its flow.",
    goal=error.id,
)

witness = Witness()
witness.unwitnessed(Measurable(lam(x, position)), "measurability has no numerical meaning")


@witness.family(decay, bounded, error)
def steps(draw):
    draw.admissible(alpha, 0.1, 10)
    draw.admissible(gamma, 0.001, 10, towards=[1e-6])
    draw.give(x=draw.scale("x", 0.1, 10, towards=[1e4]), n=draw.count("n", 0, 30))


@witness.sweep(decay, clause="rate", key="n", title="Both sides against the number of steps", log_x=False)
def over_time(instance):
    return [
        {"alpha": 1, "gamma": Fraction(1, 10), "x": instance["x"], "n": count} for count in range(0, 21, 2)
    ]


@witness.sweep(error, clause="order", key="gamma", title="The error at time 1", fit=True)
def over_steps(instance):
    return [{"alpha": 1, "gamma": Fraction(1, 2**k), "x": instance["x"], "n": 2**k} for k in range(1, 8)]
