"""Lemma 5.2 and Propositions 5.1 and 5.2 at order 𝔞 = 2: a smooth drift gains a power of the step."""

from fractions import Fraction

from lemmalab import (
    And, Eq, Milestone, Min, Some, Supremum, assume, clause, exists_least, forall, norm, of_real, sqrt,
)
from lemmalab.statements.papers.convex_a2 import constants
from lemmalab.statements.papers.convex_a2.constants import D, G, Sfun, beta2, c2_bounded, jacFrob
from lemmalab.statements.papers.convex_a2.stability import lemma_5_1_i
from lemmalab.statements.papers.langevin.assumptions import second_order
from lemmalab.statements.papers.langevin.hypotheses import (
    alpha_le_L, contractive_drift, d_pos, f_integrable, f_integrable_for_scheme, f_lipschitz, gamma_pos,
    invariant_diffusion, invariant_scheme, level_motions, one_motion, probability_space, sigma_pos, solution,
    step_bound, strict_step_bound, top_step,
)
from lemmalab.statements.papers.langevin.inequalities import (
    bias, contracted_gap, one_step_error, strong_error,
)
from lemmalab.statements.papers.langevin.scaling import in_larger_space, with_larger_L, with_smaller_alpha
from lemmalab.statements.papers.langevin.setting import IsInvGaussianChain, lipConst
from lemmalab.statements.papers.langevin.symbols import (
    A2, PAPER, B, L, P, W, X, alpha, b, c2, cu, d, eta0, f, gamma, n, pi_gamma, sigma, x, x0, xstar, y,
)

_SMOOTH_DRIFT = (*contractive_drift, alpha_le_L, c2_bounded, sigma_pos)
_SETTING = (d, *probability_space, *one_motion, *_SMOOTH_DRIFT)
_ADDED = "The drift is 𝒞² with bounded derivatives, and σ > 0."

_new_error = of_real(Fraction(2, 3) * gamma**3) * (
    of_real(L**2 / alpha * norm(b(y)) ** 2 + sigma**4 / alpha * D)
    + of_real(sigma * L * G) * (of_real(sqrt(gamma)) * Sfun(P, b, X, gamma) + of_real(sigma * sqrt(d)))
)
lemma_5_2_ii = Milestone(
    "convex_a2.lemma_5_2_ii",
    given=[*_SETTING, x, y, *solution, gamma, gamma_pos],
    conclusion=clause("one_step", one_step_error <= of_real(contracted_gap) + _new_error),
    title="Lemma 5.2 (ii): the error of one step for a smooth drift",
    summary="Over one step of any length, the mean square gap between the diffusion and the scheme "
    "contracts, up to a new error of order γ³.",
    source=f"{PAPER}, Lemma 5.2 (ii), p. 30",
    added=[_ADDED, "The norms of ∇b and Δb are those of the proofs, not those of display (18)."],
    lean_name=f"{A2}.lemma_5_2_ii",
    properties=[
        clause("gradient_norm_bounds_jacobian", jacFrob(b, x) <= G),
        clause("gradient_norm_at_least", alpha * sqrt(d) <= G),
        clause("gradient_norm_at_most", G <= L * sqrt(d)),
    ],
)

_beta = beta2(b, sigma, alpha, L, xstar, x)
prop_5_1_ii = Milestone(
    "convex_a2.prop_5_1_ii",
    given=[*_SETTING, xstar, gamma, gamma_pos, strict_step_bound, n, x, *solution],
    conclusion=clause("strong_error", strong_error <= of_real(_beta * gamma**2)),
    title="Proposition 5.1 (ii): the strong error for a smooth drift",
    summary="The mean square gap between the diffusion and the scheme, on the same noise, is at most β₂(x)γ² "
    "after any number of steps.",
    source=f"{PAPER}, Proposition 5.1 (ii), p. 33",
    added=[_ADDED],
    lean_name=f"{A2}.proposition_5_1_ii",
    depends_on=[lemma_5_2_ii.id, lemma_5_1_i.id],
    properties=[
        clause("beta2_nonneg", 0 <= _beta),
        clause("beta2_increases_with_L", _beta <= with_larger_L(_beta)),
        clause("beta2_decreases_with_alpha", _beta <= with_smaller_alpha(_beta)),
        clause("beta2_is_a_squared_length", Eq(in_larger_space(_beta), 4 * _beta)),
    ],
)

_weights = (constants.A1(b, sigma, alpha, L), constants.A2(b, sigma, alpha, L))
_each_range = (eta0, assume("step_bound", eta0 < Min(top_step, 1)))
prop_5_1_iii = Milestone(
    "convex_a2.prop_5_1_iii",
    given=[Some(cu), d, *probability_space, *level_motions, *_SMOOTH_DRIFT, d_pos, x0],
    conclusion=exists_least(
        c2,
        And(
            clause("h2", forall(*_each_range, second_order.H2(P, b, sigma, B, x0, eta0, 2, c2))),
            c2**2 <= cu * ((L / alpha) ** 4 * norm(b(x0)) ** 2 + _weights[0] * norm(b(x0)) + _weights[1] * d),
        ),
    ),
    title="Proposition 5.1 (iii): the assumption (H₂) at order 2",
    summary="The schemes with steps γ and γ/2, on the same noise, stay within c₂γ of each other in L², with "
    "c₂² at most a universal multiple of an explicit constant.",
    source=f"{PAPER}, Proposition 5.1 (iii), second line of (56), p. 33",
    added=[_ADDED, "d ≥ 1."],
    lean_name=f"{A2}.proposition_5_1_iii_a2",
    depends_on=[prop_5_1_ii.id],
)

_beta_at_centre = beta2(b, sigma, alpha, L, xstar, xstar)
prop_5_2 = Milestone(
    "convex_a2.prop_5_2",
    given=[
        *_SETTING, *invariant_diffusion(W),
        gamma, gamma_pos, step_bound, assume("gamma_lt_one", gamma < 1, lean="hγ1"),
        *invariant_scheme(IsInvGaussianChain(b, sigma, gamma, pi_gamma)), xstar,
        f, f_lipschitz, assume("lip_f_le_one", lipConst(f) <= 1, lean="hf1"),
        f_integrable, f_integrable_for_scheme,
    ],
    conclusion=clause("bias", bias <= sqrt(_beta_at_centre) * gamma),
    suprema=[Supremum("w1", of="bias", over=f)],
    title="Proposition 5.2: the W₁ bias at order 1",
    summary="The invariant laws of the diffusion and of the scheme give every 1-Lipschitz function means "
    "that differ by at most γ√β₂. Equivalently, that bounds their W₁ distance.",
    source=f"{PAPER}, Proposition 5.2 with 𝔞 = 2 and δ = 1, p. 35",
    added=[_ADDED, "γ < 1, which Proposition 5.1 needs.", "W₁ is stated through its dual form."],
    lean_name=f"{A2}.proposition_5_2_a2",
    depends_on=[prop_5_1_ii.id, lemma_5_1_i.id],
    properties=[
        clause("beta2_nonneg", 0 <= _beta_at_centre),
        clause("beta2_increases_with_L", _beta_at_centre <= with_larger_L(_beta_at_centre)),
    ],
)


def _as_printed(milestone: Milestone, *, expected: bool) -> Milestone:
    return milestone.variant(
        "printed",
        replacing={G: sqrt(G), D: D**2},
        expected=expected,
        summary="Display (18) read to the letter: its squares are misplaced, so the norm of ∇b is replaced "
        "by its root and the squared norm of Δb by its square.",
        added=[],
    )


MILESTONES = (
    lemma_5_2_ii,
    _as_printed(lemma_5_2_ii, expected=False),
    lemma_5_2_ii.variant(
        "without_laplacian",
        replacing={D: 0},
        expected=False,
        summary="The term in Δb is left out. The noise feels the drift's curvature, so the term is needed.",
    ),
    lemma_5_2_ii.without(
        "sigma_pos", expected=False, summary="A negative σ turns the last term of the bound negative."
    ),
    prop_5_1_ii,
    _as_printed(prop_5_1_ii, expected=True),
    prop_5_1_ii.variant(
        "without_gamma_lt_one",
        weakening={"step_bound": gamma < top_step},
        summary="The step may exceed 1. No counterexample is known.",
    ),
    prop_5_1_iii,
    prop_5_1_iii.without(
        "d_pos", expected=False, summary="In dimension 0 the bound on c₂² is 0, while (H₂) needs c₂ > 0."
    ),
    prop_5_2,
    _as_printed(prop_5_2, expected=True),
    prop_5_2.without(
        "step_bound",
        expected=False,
        summary="Only γ < 1 is asked of the step. Near the edge of stability the scheme's law spreads "
        "without bound.",
    ),
    prop_5_2.without("gamma_lt_one", summary="The step may exceed 1."),
)
