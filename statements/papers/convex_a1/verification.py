"""Proposition 2.1: a contractive drift meets every assumption of the multilevel theorem."""

from lemmalab import (
    And, Eq, Integrable, Max, Milestone, Some, clause, exists_least, forall, lam, norm, sqrt, substitute,
)
from lemmalab.statements.papers.convex_a1.constants import Upsilon1Sq
from lemmalab.statements.papers.convex_a1.discretisation import prop_5_1_iii, prop_5_2
from lemmalab.statements.papers.convex_a1.stability import (
    TRUE_RATE, WHY_THE_RATE, lemma_5_1_iii, mixing, standard_c1,
)
from lemmalab.statements.papers.langevin.assumptions import first_order
from lemmalab.statements.papers.langevin.hypotheses import (
    HALF, alpha_le_L, alpha_le_one, contractive_drift, invariant_diffusion, one_motion, probability_space,
    sigma_pos, step_range,
)
from lemmalab.statements.papers.langevin.inequalities import printed_stationary_bound
from lemmalab.statements.papers.langevin.scaling import in_faster_time, with_smaller_alpha
from lemmalab.statements.papers.langevin.setting import has_lipschitz_constant
from lemmalab.statements.papers.langevin.symbols import (
    A1, PAPER, L, P, W, alpha, b, c2, c3, c4, cu, d, eta0, f, pi, sigma, x, x0,
)

_size = Upsilon1Sq(b, sigma, alpha, x0)
_each_f = (f, has_lipschitz_constant(f))

prop_2_1 = Milestone(
    "convex_a1.prop_2_1",
    given=[
        Some(cu), d, *probability_space, *one_motion, *contractive_drift, alpha_le_L, alpha_le_one, sigma_pos,
        *invariant_diffusion(W), x0, *step_range,
    ],
    conclusion=exists_least(
        c2,
        c3,
        c4,
        And(
            clause("h1", forall(*_each_f, mixing(alpha, eta0))),
            clause("h2", first_order.H2(P, b, sigma, W, x0, eta0, 1, c2)),
            clause(
                "h3",
                forall(*_each_f, Integrable(f, pi), first_order.H3(P, b, sigma, W, f, pi, eta0, HALF, c3)),
            ),
            clause("h4", first_order.H4(P, b, sigma, W, x0, eta0, standard_c1, c4)),
            Max(alpha * c2**2 / L**2, alpha * c3**2 / L**2, c4**2) <= cu * _size,
        ),
    ),
    title="Proposition 2.1: the assumptions at order 1",
    summary="A contractive drift is claimed to meet (H₁) to (H₄) with 𝔞 = 1 and δ = ½, all three constants "
    "being controlled by the one size Υ₁.",
    source=f"{PAPER}, Proposition 2.1 and (12), p. 9",
    added=["c₁ is that of Lemma 5.1 (ii), which the proof uses, not the printed one."],
    lean_name=f"{A1}.proposition_2_1",
    depends_on=[lemma_5_1_iii.id, prop_5_1_iii.id, prop_5_2.id],
    expected=False,
    properties=[
        clause("upsilon_at_least_one", 1 <= _size),
        clause("upsilon_decreases_with_alpha", _size <= with_smaller_alpha(_size)),
        clause("upsilon_ignores_time_scale", Eq(in_faster_time(_size), _size)),
    ],
)

_printed_c1 = lam(x, norm(x - x0) ** 2 + sqrt(substitute(printed_stationary_bound, {"xstar": x0})))

MILESTONES = (
    prop_2_1,
    prop_2_1.variant(
        "corrected",
        replacing={mixing(alpha, eta0): mixing(TRUE_RATE, eta0)},
        depends_on=[f"{lemma_5_1_iii.id}.corrected", prop_5_1_iii.id, prop_5_2.id],
        summary=f"(H₁) at rate 3α/4 in place of α. {WHY_THE_RATE}",
    ),
    prop_2_1.variant(
        "printed",
        replacing={mixing(alpha, eta0): mixing(alpha, eta0, _printed_c1)},
        expected=False,
        summary="(H₁) with the c₁ of display (12), which squares |x − x₀|. Near x₀ that is too small even at "
        "time 0.",
        added=[],
    ),
)
