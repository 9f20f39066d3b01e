"""Proposition 2.2: a smooth contractive drift meets the assumptions of the multilevel theorem at order 2."""

from lemmalab import And, Eq, Integrable, Max, Milestone, Min, Some, Var, assume, clause, exists_least, forall
from lemmalab.statements.papers.convex_a2.constants import Upsilon2Sq, c2_bounded
from lemmalab.statements.papers.convex_a2.discretisation import prop_5_1_iii, prop_5_2
from lemmalab.statements.papers.convex_a2.stability import lemma_5_1_iii, standard_c1
from lemmalab.statements.papers.langevin.assumptions import second_order
from lemmalab.statements.papers.langevin.hypotheses import (
    HALF, alpha_le_L_and_one, contractive_drift, invariant_diffusion, level_motions, probability_space,
    sigma_pos, top_step,
)
from lemmalab.statements.papers.langevin.scaling import in_faster_time
from lemmalab.statements.papers.langevin.setting import has_lipschitz_constant
from lemmalab.statements.papers.langevin.symbols import (
    A2, PAPER, B, L, P, alpha, b, c2, c3, c4, cu, d, f, pi, sigma, x0,
)

# The paper calls the longest step γ. In an instance, `gamma` is the step that is tried.
_longest = Var("eta0", lean="γ")
_size = Upsilon2Sq(b, sigma, alpha, L, x0)
_each_f = (f, has_lipschitz_constant(f), Integrable(f, pi))

prop_2_2 = Milestone(
    "convex_a2.prop_2_2",
    given=[
        Some(cu), d, *probability_space, *level_motions,
        *contractive_drift, alpha_le_L_and_one, c2_bounded, sigma_pos,
        *invariant_diffusion(B(0), bracketed=False),
        x0, _longest, assume("eta0_pos", 0 < _longest), assume("step_bound", _longest <= Min(top_step, HALF)),
    ],
    conclusion=exists_least(
        c2,
        c3,
        c4,
        And(
            clause("h2", second_order.H2(P, b, sigma, B, x0, _longest, 2, c2)),
            clause("h3", forall(*_each_f, second_order.H3(b, sigma, f, pi, _longest, 1, c3))),
            clause("h4", second_order.H4(P, b, sigma, B, x0, _longest, standard_c1, c4)),
            Max(alpha**2 * c2**2 / L**4, alpha**2 * c3**2 / L**4, c4**2) <= cu * _size,
        ),
    ),
    title="Proposition 2.2: the assumptions at order 2",
    summary="A smooth contractive drift meets (H₂), (H₃) and (H₄) with 𝔞 = 2 and δ = 1, all three constants "
    "being controlled by the one size Υ₂.",
    source=f"{PAPER}, Proposition 2.2 and (19), p. 11",
    added=["α ≤ 1, the standing range of §2.4."],
    lean_name=f"{A2}.proposition_2_2",
    depends_on=[lemma_5_1_iii.id, prop_5_1_iii.id, prop_5_2.id],
    properties=[
        clause("upsilon_at_least_one", 1 <= _size),
        clause("upsilon_ignores_time_scale", Eq(in_faster_time(_size), _size)),
    ],
)

MILESTONES = (
    prop_2_2,
    prop_2_2.variant(
        "without_alpha_le_one",
        weakening={"alpha_le_L": alpha <= L},
        summary="α may exceed 1. A change of the unit of time brings this back to the published statement.",
    ),
)
