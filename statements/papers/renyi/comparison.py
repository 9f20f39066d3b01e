"""The Rényi comparison between the clipped law and the ideal one, and its variants."""

from lemmalab import (
    And, Integrable, IsProbabilityMeasure, Milestone, ProofStep, clause, integral, lam, lower_integral,
    of_real,
)
from lemmalab.statements.mathlib.measures import AbsolutelyContinuous, density
from lemmalab.statements.papers.renyi.setting import (
    FORS, NAMESPACE, SPHMC, STANDING, B, K, P, beta, density_power, ell, epsilon, eta, h, mB, nu, pi, q, qhat,
    rate, x,
)

forward, reverse = density_power(pi, qhat, x), density_power(qhat, pi, x)

_PROOF = (
    ProofStep(
        "The step condition makes βη less than 1, so the ideal law exists.", "renyi.step_implies_ideal"
    ),
    ProofStep("Tilting the clipped law by the bias D = m − m_B gives the ideal law.", "renyi.tilt_identity"),
    ProofStep(
        "The moment H of exp(2ℓ|D|) exceeds 1 by at most ε, and dominates every other exponential used.",
        "renyi.exponential_domination",
    ),
    ProofStep("Each law has an explicit density against the other.", "renyi.density_formulas"),
    ProofStep("So both integrals are products of exponential moments of D.", "renyi.power_identities"),
    ProofStep("For ℓ ≥ 2, Jensen's inequality bounds the reverse product by H.", "renyi.jensen_reverse"),
    ProofStep("Convexity of the exponential does the same for the forward one.", "renyi.jensen_forward"),
    ProofStep("Both integrals are finite, so the bounds also hold in [0, ∞].", "renyi.ennreal_transfer"),
)
_PARENTS = (
    "renyi.clipped_mean_exponential",
    "renyi.clipped_gradient_program",
    "renyi.ideal_rgo_identification",
)

comparison = Milestone(
    "renyi.clipped_renyi_comparison",
    given=[*STANDING, h, q, P, nu, mB, qhat, pi, K],
    conclusion=And(
        clause("pi_probability", IsProbabilityMeasure(pi)),
        clause("qhat_probability", IsProbabilityMeasure(qhat)),
        clause("pi_ac", AbsolutelyContinuous(pi, qhat)),
        clause("qhat_ac", AbsolutelyContinuous(qhat, pi)),
        clause("forward_integrable", Integrable(lam(x, forward), qhat)),
        clause("reverse_integrable", Integrable(lam(x, reverse), pi)),
        clause("forward", integral(x, forward, qhat) - 1 <= epsilon),
        clause("reverse", integral(x, reverse, pi) - 1 <= epsilon),
        clause(
            "forward_ennreal", lower_integral(x, density(pi, qhat, x) ** ell, qhat) <= of_real(1 + epsilon)
        ),
        clause("reverse_ennreal", lower_integral(x, density(qhat, pi, x) ** ell, pi) <= of_real(1 + epsilon)),
    ),
    title="Rényi comparison of the clipped and ideal oracles",
    summary="With a small enough step and a reference point near the centre of the proposal, the law that "
    "the clipped sampler returns is exponentially close to the ideal oracle's, in Rényi divergence of order "
    "ℓ and in both directions. The potential needs a Lipschitz gradient, and need not be convex.",
    source=f"{FORS}, Appendix D.1 (18) and Lemma B.12 (17); used in {SPHMC}, Appendix A.4(2)",
    added=(
        "The order is at least 2, where the paper allows any order above 1.",
        "Only a Lipschitz gradient is treated, not a Hölder one.",
        "Each power of a density is integrated against its denominator, as in Lemma B.12.",
    ),
    lean_name=f"{NAMESPACE}.ClippedRenyiComparison.clipped_renyi_comparison",
    depends_on=(*_PARENTS, *(step.milestone for step in _PROOF if step.milestone)),
    properties=(
        clause("rate_exceeds_level", ell * B < K),
        clause("bound_below_two", epsilon < 2),
        clause("step_below_order", 8 * ell * beta * eta < 1),
    ),
    proof=_PROOF,
)

_ANY_ORDER = "The same ten conclusions for every order ℓ above 1, which is the paper's range."

VARIANTS = (
    comparison.variant("small_ell", weakening={"ell": 1 < ell}, summary=_ANY_ORDER),
    comparison.variant("without_ell", weakening={"ell": 1 < ell}, summary=_ANY_ORDER),
    comparison.variant(
        "sharper_constants",
        replacing={rate: 4 * rate},
        expected=False,
        summary="The exponent K multiplied by 4. The bound is loose in a few dimensions, but not by so much "
        "in many.",
    ),
    comparison.without("step", expected=False, summary="Any step is allowed."),
    comparison.without("center", expected=False, summary="The reference point may be anywhere."),
)
