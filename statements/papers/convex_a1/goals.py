"""Remark 4.1 and Theorem 2.2: the estimator's error and cost for a contractive drift."""

from lemmalab import (
    And, IsProbabilityMeasure, Milestone, Some, Term, assume, exists, forall, instance, inverse, lam, let,
    log, logb, nat_ceiling, real, sqrt,
)
from lemmalab.statements.papers.convex_a1.constants import Upsilon1Sq
from lemmalab.statements.papers.langevin.assumptions import first_order
from lemmalab.statements.papers.langevin.hypotheses import (
    alpha_le_L, alpha_le_one, alpha_pos, contractive_drift, f_integrable, f_lipschitz, invariant_diffusion,
    sigma_pos,
)
from lemmalab.statements.papers.langevin.multilevel import (
    C1, SCHEDULE_FACTS, Reps, b_lipschitz, c2_tilde, c3_tilde, c4_tilde, delta_range, eps, eps_range,
    eta0_range, first_order_estimator, gamma0, half, independent_levels, kappa, order_range, r0,
    scheduled_conclusion, t_frak, tau, two,
)
from lemmalab.statements.papers.langevin.setting import IsInvChain, lipConst
from lemmalab.statements.papers.langevin.symbols import (
    A1, PAPER, B, L, P, a, alpha, b, c1, c2, c3, c4, d, delta, eta0, f, gamma, level, pi, pi_gamma, sigma, x0,
)
from lemmalab.statements.papers.langevin.tuning import (
    REMARK_SUMMARY, REMARK_TITLE, Tuning, c4_tilde_pos, first_step_range, largest_first_step, noise_bound,
    noise_size, start_near_equilibrium, step_le_half, surrogate_tuning, surrogates_dominate, within_a_factor,
)

_invariant = And(IsProbabilityMeasure(pi_gamma), IsInvChain(P, b, sigma, gamma, B(0), pi_gamma))
invariant_laws_exist = forall(gamma, 0 < gamma, gamma <= eta0, exists(pi_gamma, _invariant))

remark_4_1 = Milestone(
    "convex_a1.remark_4_1",
    given=[
        *within_a_factor, *independent_levels, b, b_lipschitz, sigma, sigma_pos, f, f_lipschitz,
        pi, instance("", IsProbabilityMeasure(pi)), f_integrable, alpha, a, delta, eta0, x0, c1, c2, c3, c4,
        c2_tilde, c3_tilde, c4_tilde, gamma0, r0, t_frak, eps, tau, alpha_pos, alpha_le_one, *order_range,
        *(assume("delta_range", part) for part in delta_range),
        *eta0_range, assume("scheme_invariant", invariant_laws_exist),
        assume("h1", forall(level, first_order.H1(P, b, sigma, B(level), f, alpha, eta0, c1))),
        assume("h2", forall(level, first_order.H2(P, b, sigma, B(level), x0, eta0, a, c2))),
        assume("h3", first_order.H3(P, b, sigma, B(0), f, pi, eta0, delta, c3)),
        assume("h4", forall(level, first_order.H4(P, b, sigma, B(level), x0, eta0, c1, c4))),
        *surrogates_dominate, c4_tilde_pos, *surrogate_tuning,
    ],
    conclusion=scheduled_conclusion(first_order_estimator, lipConst),
    title=REMARK_TITLE,
    summary=REMARK_SUMMARY,
    source=f"{PAPER}, Remark 4.1, pp. 27–28",
    added=[
        "The surrogates bound the constants from one side only.",
        "f is integrable for π, each scheme has an invariant law, and the surrogate of c₄ is positive.",
    ],
    lean_name=f"{A1}.remark_4_1",
    properties=SCHEDULE_FACTS,
)


def _tuning(step: Term, squared_size: Term) -> Tuning:
    size = let("Upsilon1", sqrt(squared_size), lean="Υ₁")
    levels = let("R", Reps(size, half, eps))
    horizon = size**2 * log(inverse(step)) / alpha * inverse(eps) ** 2 * levels**2 * two ** -real(level)
    return Tuning(
        step,
        size,
        levels,
        let("T", lam(level, horizon)),
        let("tau", 2 * inverse(alpha) * abs(log(eps)) + inverse(alpha) * log(size), lean="τ"),
        assume("condition_13", 2 * log(size * inverse(eps) ** 2) <= log(inverse(step)) * levels**2),
    )


_model = (
    *independent_levels, *contractive_drift, alpha_le_L, alpha_le_one, sigma_pos,
    *invariant_diffusion(B(0)), f, f_lipschitz, f_integrable, x0,
)
TUNING = _tuning(gamma0, Upsilon1Sq(b, sigma, alpha, x0))
_levels_cubed = real(TUNING.levels) ** 3
theorem_2_2 = Milestone(
    "convex_a1.theorem_2_2",
    given=[Some(C1), *_model, gamma0, eps, *first_step_range, *eps_range, *TUNING[1:]],
    conclusion=TUNING.conclusion(
        first_order_estimator,
        5 * log(inverse(gamma0)) / (2 * alpha * gamma0) * TUNING.size**2 * inverse(eps) ** 2 * _levels_cubed,
    ),
    title="Theorem 2.2: accuracy ε at a cost of order ε⁻²·log³(1/ε)",
    summary="For a Lipschitz, contractive drift and additive noise, an explicit schedule brings the "
    "estimator within a universal multiple of [f]₁·ε of π(f) in L². All that depends on the problem is in "
    "the cost.",
    source=f"{PAPER}, Theorem 2.2, (13) and (14), p. 10",
    added=[
        "Condition (13) is asked of ε itself, in place of ε < ε₀.",
        "The cost has ⌈ℓ⌉³ where the print has ⌈ℓ³⌉.",
    ],
    lean_name=f"{A1}.theorem_2_2",
    depends_on=["convex_a1.prop_2_1", remark_4_1.id],
    properties=TUNING.facts(half, real(1)),
)

_refined = _tuning(largest_first_step, noise_size)
_conditioning = L**2 / alpha**3
theorem_2_2_refined = Milestone(
    "convex_a1.theorem_2_2_refined",
    given=[
        kappa, Some(C1), *_model, eps, step_le_half, noise_bound, start_near_equilibrium("drift_bound"),
        *eps_range, *_refined,
    ],
    conclusion=_refined.conclusion(
        first_order_estimator,
        5 * log(2 * L**2 / alpha) * _conditioning * sigma**2 * d * inverse(eps) ** 2 * _refined.levels**3,
    ),
    title="Theorem 2.2, (15): a cost that is linear in the dimension",
    summary="If the start is no farther from equilibrium than the noise carries the scheme, the largest step "
    "and Υ₁² = σ²d/α will do, and the cost is of order d·ε⁻²·log³(d/ε²).",
    source=f"{PAPER}, Theorem 2.2, (15), p. 10",
    added=["“|b(x₀)|² ≲ σ²αd” has an explicit factor κ.", "The cost has L²/α³ where the print has L²/(2α³)."],
    lean_name=f"{A1}.theorem_2_2_furthermore",
    depends_on=[theorem_2_2.id],
    properties=_refined.facts(half, real(1)),
)

MILESTONES = (
    remark_4_1,
    theorem_2_2,
    theorem_2_2.variant(
        "printed",
        replacing={_levels_cubed: nat_ceiling(logb(2, TUNING.size**2 * inverse(eps) ** 2) ** 3)},
        expected=False,
        summary="In print, the cost rounds up the cube of the logarithm, where it needs the cube of its "
        "ceiling.",
    ),
    theorem_2_2_refined,
    theorem_2_2_refined.variant(
        "printed",
        replacing={_conditioning: L**2 / (2 * alpha**3)},
        expected=False,
        summary="In print, the bound on the cost is half as large.",
    ),
    theorem_2_2_refined.without(
        "drift_bound", expected=False, summary="The start may be far out, though the schedule ignores it."
    ),
    theorem_2_2_refined.without(
        "noise_bound",
        expected=False,
        summary="The noise may be so weak that the schedule has no horizon left.",
    ),
)
