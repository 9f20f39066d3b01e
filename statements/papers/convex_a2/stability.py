"""Lemma 5.1, as the second-order analysis uses it."""

from lemmalab import (
    And, Milestone, Some, Term, clause, exists_least, exists_unique, forall, inverse, norm, of_real,
)
from lemmalab.statements.papers.langevin.assumptions import (
    each_gaussian_invariant_law, is_gaussian_invariant_law, second_order,
)
from lemmalab.statements.papers.langevin.hypotheses import (
    alpha_le_L, contractive_drift, gamma_pos, level_motions, one_motion, probability_space, sigma_pos,
    step_bound, top_step,
)
from lemmalab.statements.papers.langevin.inequalities import (
    moment_bound, printed_stationary_bound, stationary_moment,
)
from lemmalab.statements.papers.langevin.setting import c1fun, has_lipschitz_constant
from lemmalab.statements.papers.langevin.symbols import (
    A2, PAPER, B, L, P, alpha, b, c4, cu, d, f, gamma, pi_gamma, sigma, t, x, x0, xstar,
)

_each_step = (gamma, gamma_pos, step_bound)
_unique = clause("unique_invariant", forall(*_each_step, exists_unique(pi_gamma, is_gaussian_invariant_law)))

lemma_5_1_i = Milestone(
    "convex_a2.lemma_5_1_i",
    given=[d, *probability_space, *one_motion, *contractive_drift, alpha_le_L, sigma_pos, xstar],
    conclusion=And(clause("moment", forall(*_each_step, t, x, moment_bound)), _unique),
    title="Lemma 5.1 (i): moments of the Euler scheme",
    summary="For a contractive drift and a small step, the scheme's mean square distance to any point stays "
    "bounded for all time, and the scheme has exactly one invariant law.",
    source=f"{PAPER}, Lemma 5.1 (i), (47), p. 28",
    added=["σ > 0, a standing assumption of §2.4.", "The bound on the invariant law's moment is left out."],
    lean_name=f"{A2}.lemma_5_1_i",
)

standard_c1 = c1fun(b, sigma, alpha, L, x0)


def _mixing(rate: Term) -> Term:
    return second_order.H1(P, b, sigma, B, f, rate, top_step, standard_c1)


lemma_5_1_iii = Milestone(
    "convex_a2.lemma_5_1_iii",
    given=[Some(cu), d, *probability_space, *level_motions, *contractive_drift, alpha_le_L, sigma_pos, x0],
    conclusion=And(
        clause("h1", forall(f, has_lipschitz_constant(f), _mixing(alpha / 2))),
        exists_least(
            c4,
            And(
                clause("h4", second_order.H4(P, b, sigma, B, x0, top_step, standard_c1, c4)),
                c4**2 <= cu * (inverse(alpha**2) * norm(b(x0)) ** 2 + sigma**2 * inverse(alpha) * d),
            ),
        ),
    ),
    title="Lemma 5.1 (iii): the assumptions (H₁) and (H₄)",
    summary="For steps up to α/(2L²), means of Lipschitz functions along the scheme settle at rate α/2, and "
    "the scheme stays within a universal multiple of its natural scale.",
    source=f"{PAPER}, Lemma 5.1 (ii) and (iii), pp. 28–29",
    added=["The rate of (H₁) is α/2, which is what the proof gives. The paper has α."],
    lean_name=f"{A2}.lemma_5_1_iii",
    depends_on=[lemma_5_1_i.id],
)

_printed_moment = forall(
    *_each_step, *each_gaussian_invariant_law, stationary_moment <= of_real(printed_stationary_bound)
)

MILESTONES = (
    lemma_5_1_i,
    lemma_5_1_i.variant(
        "printed",
        replacing={_unique: And(_unique, clause("stationary_moment", _printed_moment))},
        summary="With the paper's bound on the invariant law's moment, which does not follow from (47) yet "
        "holds.",
        added=[],
    ),
    lemma_5_1_iii,
    lemma_5_1_iii.variant(
        "printed",
        replacing={_mixing(alpha / 2): _mixing(alpha)},
        expected=False,
        summary="(H₁) at the paper's rate α. That is the rate of the squared distance, not of the distance.",
        added=[],
    ),
)
