"""Lemma 5.1: the scheme has bounded moments and forgets its start."""

from lemmalab import (
    And, Eq, Measure, Milestone, Pair, Some, Term, Var, clause, exists_least, exists_unique, exp, first,
    forall, inverse, lower_integral, norm, of_real, push_forward, second,
)
from lemmalab.statements.papers.langevin.assumptions import each_invariant_law, first_order, is_invariant_law
from lemmalab.statements.papers.langevin.hypotheses import (
    HALF, alpha_le_L, contractive_drift, gamma_pos, one_motion, probability_space, sigma_pos, step_bound,
    top_step,
)
from lemmalab.statements.papers.langevin.inequalities import (
    decay, l2, moment_bound, printed_stationary_bound, scheme_at, stationary_moment,
)
from lemmalab.statements.papers.langevin.scaling import in_faster_time, in_larger_space, with_smaller_alpha
from lemmalab.statements.papers.langevin.setting import (
    c1fun, drift_moment, eulerChain, first_marginal, has_lipschitz_constant, noise_moment, second_marginal,
)
from lemmalab.statements.papers.langevin.symbols import (
    A1, PAPER, L, P, State, W, alpha, b, c4, cu, d, f, gamma, n, pi_gamma, sigma, t, x, x0, xstar, y,
)

SETTING = (d, *probability_space, *one_motion, *contractive_drift, alpha_le_L, sigma_pos)
TRUE_RATE = 3 * alpha / 4
WHY_THE_RATE = (
    "One step multiplies squared distances by at most 1 − 3αγ/2, so distances decay at rate 3α/4. "
    "No larger multiple of α serves every drift."
)

lemma_5_1_i = Milestone(
    "convex_a1.lemma_5_1_i",
    given=[*SETTING, xstar, gamma, gamma_pos, step_bound],
    conclusion=And(
        clause("moment", forall(x, t, moment_bound)),
        clause("unique_invariant", exists_unique(pi_gamma, is_invariant_law)),
        clause(
            "stationary_moment",
            forall(*each_invariant_law, stationary_moment <= of_real(drift_moment + noise_moment)),
        ),
    ),
    title="Lemma 5.1 (i): moments of the Euler scheme",
    summary="For a contractive drift and a small step, the scheme's mean square distance to any point stays "
    "bounded for all time. The scheme has exactly one invariant law, which obeys the same bound.",
    source=f"{PAPER}, Lemma 5.1 (i), (47), p. 28",
    added=[
        "σ > 0, a standing assumption of §2.4.",
        "The stationary bound is the limit of (47), not the printed one.",
    ],
    lean_name=f"{A1}.lemma_5_1_i",
    properties=[clause("bound_nonneg", 0 <= drift_moment + noise_moment)],
)

rho, _pair = Var("rho", Measure(Pair(State, State)), lean="ρ"), Var("p", Pair(State, State))
quadratic_cost = lower_integral(_pair, of_real(norm(first(_pair) - second(_pair)) ** 2), rho) ** HALF
_couples = (
    Eq(first_marginal(rho), push_forward(P, eulerChain(b, sigma, gamma, x, W, n))),
    Eq(second_marginal(rho), pi_gamma),
)
_from_point = lower_integral(y, of_real(norm(x - y) ** 2), pi_gamma) ** HALF
_c1 = c1fun(b, sigma, alpha, L, xstar, x)

lemma_5_1_ii = Milestone(
    "convex_a1.lemma_5_1_ii",
    given=lemma_5_1_i.given,
    conclusion=And(
        clause(
            "l2_contraction",
            forall(
                x, y, t, l2(scheme_at(x) - scheme_at(y)) ** 2 <= of_real(norm(x - y) ** 2 * exp(-alpha * t))
            ),
        ),
        forall(
            *each_invariant_law,
            x,
            And(
                clause(
                    "w2_contraction",
                    forall(
                        n, exists_least(rho, And(*_couples, quadratic_cost <= _from_point * of_real(decay)))
                    ),
                ),
                clause("w2_dirac", _from_point <= of_real(_c1)),
            ),
        ),
    ),
    title="Lemma 5.1 (ii): contraction of the Euler scheme",
    summary="Two schemes on the same noise come together exponentially fast. The law of the scheme is "
    "claimed to approach its invariant law at rate α in W₂, from a distance of at most c₁(x).",
    source=f"{PAPER}, Lemma 5.1 (ii), pp. 28–29",
    added=["W₂ is stated through a coupling, since Mathlib has no Wasserstein distance."],
    lean_name=f"{A1}.lemma_5_1_ii",
    depends_on=[lemma_5_1_i.id],
    expected=False,
    properties=[
        clause("c1_exceeds_distance", forall(x, norm(x - xstar) <= _c1)),
        clause("c1_decreases_with_alpha", forall(x, _c1 <= with_smaller_alpha(_c1))),
        clause("c1_is_a_length", forall(x, Eq(in_larger_space(_c1), 2 * _c1))),
        clause("c1_ignores_time_scale", forall(x, Eq(in_faster_time(_c1), _c1))),
    ],
)

standard_c1 = c1fun(b, sigma, alpha, L, x0)


def mixing(rate: Term, longest_step: Term, c1: Term = standard_c1) -> Term:
    return first_order.H1(P, b, sigma, W, f, rate, longest_step, c1)


lemma_5_1_iii = Milestone(
    "convex_a1.lemma_5_1_iii",
    given=[Some(cu), *SETTING, x0],
    conclusion=And(
        clause("h1", forall(f, has_lipschitz_constant(f), mixing(alpha, top_step))),
        exists_least(
            c4,
            And(
                clause("h4", first_order.H4(P, b, sigma, W, x0, top_step, standard_c1, c4)),
                c4**2 <= cu * (inverse(alpha) ** 2 * norm(b(x0)) ** 2 + sigma**2 * inverse(alpha) * d),
            ),
        ),
    ),
    title="Lemma 5.1 (iii): the assumptions (H₁) and (H₄)",
    summary="For steps up to α/(2L²), means of Lipschitz functions along the scheme are claimed to settle at "
    "rate α, and the scheme stays within a universal multiple of its natural scale.",
    source=f"{PAPER}, Lemma 5.1 (iii), p. 29",
    added=["The universal constant is an ∃ before all the data."],
    lean_name=f"{A1}.lemma_5_1_iii",
    depends_on=[lemma_5_1_i.id, lemma_5_1_ii.id],
    expected=False,
)

_ANY_STEP = "The step may be of any size. A large one makes the scheme overshoot."

MILESTONES = (
    lemma_5_1_i,
    lemma_5_1_i.variant(
        "printed",
        replacing={of_real(drift_moment + noise_moment): of_real(printed_stationary_bound)},
        summary="The stationary bound with the paper's own constants, which do not follow from (47) yet "
        "hold.",
        added=[],
    ),
    lemma_5_1_i.without("step_bound", expected=False, summary=_ANY_STEP),
    lemma_5_1_ii,
    lemma_5_1_ii.variant(
        "corrected",
        replacing={decay: exp(-TRUE_RATE * (n * gamma))},
        summary=f"The W₂ contraction at rate 3α/4 in place of α. {WHY_THE_RATE}",
    ),
    lemma_5_1_ii.without("step_bound", expected=False, summary=_ANY_STEP),
    lemma_5_1_iii,
    lemma_5_1_iii.variant(
        "corrected",
        replacing={mixing(alpha, top_step): mixing(TRUE_RATE, top_step)},
        depends_on=[lemma_5_1_i.id, f"{lemma_5_1_ii.id}.corrected"],
        summary=f"(H₁) at rate 3α/4 in place of α. {WHY_THE_RATE}",
    ),
)
