"""Lemma 5.2 and Propositions 5.1 and 5.2 at order 𝔞 = 1: how far the scheme is from the diffusion."""

from lemmalab import (
    And, Eq, LipschitzWith, Milestone, Some, Supremum, assume, clause, exists_least, inverse, norm, of_real,
    sqrt,
)
from lemmalab.statements.papers.convex_a1.constants import beta1
from lemmalab.statements.papers.convex_a1.stability import SETTING, lemma_5_1_i, lemma_5_1_ii
from lemmalab.statements.papers.langevin.assumptions import first_order
from lemmalab.statements.papers.langevin.hypotheses import (
    d_pos, f_integrable, f_integrable_for_scheme, gamma_pos, invariant_diffusion, invariant_scheme, solution,
    step_bound, step_range, strict_step_bound, top_step,
)
from lemmalab.statements.papers.langevin.inequalities import (
    bias, contracted_gap, one_step_error, strong_error,
)
from lemmalab.statements.papers.langevin.scaling import (
    in_faster_time, in_larger_space, with_larger_L, with_smaller_alpha,
)
from lemmalab.statements.papers.langevin.setting import IsInvChain
from lemmalab.statements.papers.langevin.symbols import (
    A1, PAPER, L, P, W, alpha, b, c2, cu, d, eta0, f, gamma, n, pi_gamma, sigma, x, x0, xstar, y,
)

lemma_5_2_i = Milestone(
    "convex_a1.lemma_5_2_i",
    given=[*SETTING, x, y, *solution, gamma, gamma_pos],
    conclusion=clause(
        "one_step",
        one_step_error
        <= of_real(contracted_gap + gamma**2 * L**2 / alpha * (gamma * norm(b(y)) ** 2 + sigma**2 * d)),
    ),
    title="Lemma 5.2 (i): the error of one step",
    summary="Over one step of any length, the mean square gap between the diffusion and the scheme "
    "contracts, up to a new error of order γ².",
    source=f"{PAPER}, Lemma 5.2 (i), p. 30",
    added=["The standing hypotheses of §5.1: the paper asks only for γ > 0."],
    lean_name=f"{A1}.lemma_5_2_i",
)

_beta = beta1(b, sigma, alpha, L, xstar, x)
prop_5_1_i = Milestone(
    "convex_a1.prop_5_1_i",
    given=[*SETTING, xstar, x, *solution, gamma, gamma_pos, strict_step_bound, n],
    conclusion=clause("strong_error", strong_error <= of_real(_beta * gamma)),
    title="Proposition 5.1 (i): the strong error",
    summary="The mean square gap between the diffusion and the scheme, on the same noise, is at most β₁(x)γ "
    "after any number of steps.",
    source=f"{PAPER}, Proposition 5.1 (i), pp. 32–33",
    lean_name=f"{A1}.proposition_5_1_i",
    depends_on=[lemma_5_1_i.id, lemma_5_2_i.id],
    properties=[
        clause("beta1_nonneg", 0 <= _beta),
        clause("beta1_increases_with_L", _beta <= with_larger_L(_beta)),
        clause("beta1_decreases_with_alpha", _beta <= with_smaller_alpha(_beta)),
        clause("beta1_is_a_squared_length", Eq(in_larger_space(_beta), 4 * _beta)),
        clause("beta1_is_a_rate", Eq(in_faster_time(_beta), 4 * _beta)),
    ],
)

prop_5_1_iii = Milestone(
    "convex_a1.prop_5_1_iii",
    given=[Some(cu), d, d_pos, *SETTING[1:], x0, *step_range],
    conclusion=exists_least(
        c2,
        And(
            clause("h2", first_order.H2(P, b, sigma, W, x0, eta0, 1, c2)),
            c2**2
            <= cu
            * (L**2 * inverse(alpha) ** 3 * norm(b(x0)) ** 2 + L**2 * sigma**2 * inverse(alpha) ** 2 * d),
        ),
    ),
    title="Proposition 5.1 (iii): the assumption (H₂) at order 1",
    summary="The schemes with steps γ and γ/2, on the same noise, stay within c₂√γ of each other in L², with "
    "c₂² at most a universal multiple of an explicit constant.",
    source=f"{PAPER}, Proposition 5.1 (iii), first line of (56), p. 33",
    added=["d ≥ 1.", "The range of η₀, which is that of Proposition 2.1."],
    lean_name=f"{A1}.proposition_5_1_iii_a1",
    depends_on=[prop_5_1_i.id],
)

_beta_at_centre = beta1(b, sigma, alpha, L, xstar, xstar)
prop_5_2 = Milestone(
    "convex_a1.prop_5_2",
    given=[
        *SETTING, *invariant_diffusion(W), gamma, gamma_pos, step_bound,
        *invariant_scheme(IsInvChain(P, b, sigma, gamma, W, pi_gamma)), xstar,
        f, assume("f_lipschitz", LipschitzWith(1, f), lean="hf"), f_integrable, f_integrable_for_scheme,
    ],
    conclusion=clause("bias", bias <= sqrt(_beta_at_centre * gamma)),
    suprema=[Supremum("w1", of="bias", over=f)],
    title="Proposition 5.2: the W₁ bias at order ½",
    summary="The invariant laws of the diffusion and of the scheme give every 1-Lipschitz function means "
    "that differ by at most √(β₁γ). Equivalently, that bounds their W₁ distance.",
    source=f"{PAPER}, Proposition 5.2 with 𝔞 = 1 and δ = ½, p. 35",
    added=["W₁ is stated through its dual form.", "The paper's closing value of c₃² is left out."],
    lean_name=f"{A1}.proposition_5_2_a1",
    depends_on=[lemma_5_1_ii.id, prop_5_1_i.id],
    properties=[
        clause("beta1_nonneg", 0 <= _beta_at_centre),
        clause("beta1_increases_with_L", _beta_at_centre <= with_larger_L(_beta_at_centre)),
    ],
)

MILESTONES = (
    lemma_5_2_i,
    prop_5_1_i,
    prop_5_1_i.variant(
        "without_step_bound",
        weakening={"step_bound": gamma < 1},
        expected=False,
        summary="Only γ < 1 is asked of the step, which does not keep the scheme stable.",
    ),
    prop_5_1_i.variant(
        "without_gamma_lt_one",
        weakening={"step_bound": gamma < top_step},
        summary="The step may exceed 1. A change of the unit of time shows that this costs nothing.",
    ),
    prop_5_1_iii,
    prop_5_1_iii.without(
        "d_pos", expected=False, summary="In dimension 0 the bound on c₂² is 0, while (H₂) needs c₂ > 0."
    ),
    prop_5_2,
    prop_5_2.without(
        "step_bound",
        expected=False,
        summary="The step may be of any size. Near the edge of stability the scheme's law spreads without "
        "bound.",
    ),
)
