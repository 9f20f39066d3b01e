"""Remark 4.1 and Theorem 2.3: the estimator's error and cost for a contractive 𝒞² drift."""

from lemmalab import (
    Eq, Implies, IsProbabilityMeasure, Milestone, Some, Term, assume, inverse, lam, let, log, logb,
    nat_ceiling, real, sqrt,
)
from lemmalab.statements.papers.convex_a2.constants import Upsilon2Sq, c2_bounded, lapNormSq
from lemmalab.statements.papers.langevin.assumptions import second_order
from lemmalab.statements.papers.langevin.hypotheses import (
    alpha_le_L_and_one, alpha_le_one, alpha_pos, contractive_drift, f_integrable, f_lipschitz,
    invariant_diffusion, sigma_pos,
)
from lemmalab.statements.papers.langevin.multilevel import (
    C1, SCHEDULE_FACTS, b_lipschitz, c2_tilde, c3_tilde, c4_tilde, eps, eps_range, eta0_range, gamma0, half,
    independent_levels, kappa, order_range, r0, scheduled_conclusion, second_order_estimator, t_frak, tau,
    two,
)
from lemmalab.statements.papers.langevin.setting import lipConst
from lemmalab.statements.papers.langevin.symbols import (
    A2, PAPER, B, L, P, a, alpha, b, c1, c2, c3, c4, d, delta, eta0, f, level, pi, sigma, x0,
)
from lemmalab.statements.papers.langevin.tuning import (
    REMARK_SUMMARY, REMARK_TITLE, Tuning, c4_tilde_pos, first_step_range, largest_first_step, noise_bound,
    noise_size, start_near_equilibrium, step_le_half, surrogate_tuning, surrogates_dominate, within_a_factor,
)

_delta_range = (Implies(Eq(a, 1), half <= delta), Implies(1 < a, (1 + a) / 4 < delta), delta <= 1)

remark_4_1 = Milestone(
    "convex_a2.remark_4_1",
    given=[
        *within_a_factor, *independent_levels, b, sigma, b_lipschitz, f, f_lipschitz,
        pi, IsProbabilityMeasure(pi), f_integrable, alpha, a, delta, eta0, x0, c1, c2, c3, c4,
        alpha_pos, alpha_le_one, *order_range, *(assume("delta_range", part) for part in _delta_range),
        *eta0_range, assume("h1", second_order.H1(P, b, sigma, B, f, alpha, eta0, c1)),
        assume("h2", second_order.H2(P, b, sigma, B, x0, eta0, a, c2)),
        assume("h3", second_order.H3(b, sigma, f, pi, eta0, delta, c3)),
        assume("h4", second_order.H4(P, b, sigma, B, x0, eta0, c1, c4)),
        c2_tilde, c3_tilde, c4_tilde, gamma0, r0, t_frak, eps, tau,
        assume("c2_tilde_pos", 0 < c2_tilde), assume("c3_tilde_pos", 0 < c3_tilde), c4_tilde_pos,
        *surrogates_dominate, *surrogate_tuning,
    ],
    conclusion=scheduled_conclusion(second_order_estimator, lipConst),
    title=REMARK_TITLE,
    summary=REMARK_SUMMARY,
    source=f"{PAPER}, Remark 4.1, pp. 27–28",
    added=[
        "The surrogates are positive, and bound the constants from one side only.",
        "In place of ε < ε₀, the interval for τ must not be empty.",
    ],
    lean_name=f"{A2}.remark_4_1",
    properties=SCHEDULE_FACTS,
)


def _tuning(step: Term, squared_size: Term) -> Tuning:
    size = sqrt(squared_size)
    horizon = squared_size * log(inverse(step)) / alpha * inverse(eps) ** 2 * two ** (-(real(3) / 2) * level)
    condition = sqrt(2) * log(size * inverse(eps) ** 2) <= log(inverse(step)) * sqrt(size * inverse(eps))
    return Tuning(
        step,
        size,
        let("R", nat_ceiling(logb(2, size / eps))),
        let("T", lam(level, horizon)),
        let("tau", inverse(alpha) * abs(log(eps)) + inverse(2 * alpha) * log(size), lean="τ"),
        assume("eps_condition", condition),
    )


def _binders(tuning: Tuning) -> tuple[Term, ...]:
    return (*eps_range, tuning.condition, tuning.levels, tuning.horizons, tuning.warm_start)


_model = (
    *independent_levels, *contractive_drift, alpha_le_L_and_one, c2_bounded, sigma_pos,
    *invariant_diffusion(B(0), bracketed=False), f, f_lipschitz, f_integrable, x0,
)
_squared_size = Upsilon2Sq(b, sigma, alpha, L, x0)
TUNING = _tuning(gamma0, _squared_size)
theorem_2_3 = Milestone(
    "convex_a2.theorem_2_3",
    given=[Some(C1), *_model, gamma0, eps, *first_step_range, *_binders(TUNING)],
    conclusion=TUNING.conclusion(
        second_order_estimator,
        (half + sqrt(2)) / (sqrt(2) - 1) * (_squared_size * log(inverse(gamma0)) / (gamma0 * alpha))
        * inverse(eps) ** 2,
    ),
    title="Theorem 2.3: accuracy ε at a cost of order ε⁻²",
    summary="If the contractive drift is also 𝒞² with bounded derivatives, an explicit schedule brings the "
    "estimator within a universal multiple of [f]₁·ε of π(f), at the cost of an unbiased Monte Carlo method.",
    source=f"{PAPER}, Theorem 2.3, (9) and (21), p. 12",
    added=[
        "The inequality that defines ε₀ is asked of ε itself: the ε that meet it need not form an interval."
    ],
    lean_name=f"{A2}.theorem_2_3",
    depends_on=["convex_a2.lemma_5_1_iii", "convex_a2.prop_2_2", remark_4_1.id],
    properties=TUNING.facts(1, inverse(sqrt(2))),
)

_refined = _tuning(largest_first_step, noise_size)
theorem_2_3_refined = Milestone(
    "convex_a2.theorem_2_3_refined",
    given=[
        kappa, assume("kappa_nonneg", 0 <= kappa), Some(C1), *_model, eps, step_le_half, noise_bound,
        start_near_equilibrium("start_bound"),
        assume("laplacian_bound", sigma**2 * lapNormSq(b) <= kappa * (L**4 * d / alpha)),
        largest_first_step, *_binders(_refined),
    ],
    conclusion=_refined.conclusion(
        second_order_estimator,
        (2 * sqrt(2) + 1) / (sqrt(2) - 1) * (sigma**2 * L**2 / alpha**3) * log(2 * L**2 / alpha) * d
        * inverse(eps) ** 2,
    ),
    title="Theorem 2.3, (22): a cost of order d·ε⁻²",
    summary="If the start and the drift's curvature are small against the noise, the largest step and Υ₂² = "
    "σ²d/α will do, and the cost is linear in the dimension.",
    source=f"{PAPER}, Theorem 2.3, (22), p. 12",
    added=[
        "No Lean statement is published. The two bounds with κ are modelled on those of Theorem 2.2, (15).",
    ],
    lean_name=f"{A2}.theorem_2_3_refined",
    depends_on=[theorem_2_3.id],
    reconstructed=True,
    properties=_refined.facts(1, inverse(sqrt(2))),
)

MILESTONES = (
    remark_4_1,
    theorem_2_3,
    theorem_2_3.variant(
        "printed",
        dropping=["eps_condition"],
        summary="In print, every ε below the largest one that meets the condition is allowed, and that may "
        "be 1. The last level can then end before its warm start, yet the two bounds stand.",
    ),
    theorem_2_3_refined,
    theorem_2_3_refined.without(
        "start_bound", expected=False, summary="The start may be far out, though the schedule ignores it."
    ),
)
