"""Theorem 2.1: the schedule (8) reaches the accuracy ε at a cost of order ε⁻²."""

from lemmalab import Milestone, Min, Some, Var, assume, clause, log
from lemmalab.statements.papers.general.bounds import proposition_3_1
from lemmalab.statements.papers.general.hypotheses import (
    all_assumptions, diffusion, f_integrable, h1, h2, h3, h4, laws_are_probabilities, limit_laws,
    on_every_level, test_function,
)
from lemmalab.statements.papers.general.setting import estimator, lipConst, t0, tau1, tau2
from lemmalab.statements.papers.langevin.hypotheses import alpha_le_one, alpha_pos
from lemmalab.statements.papers.langevin.multilevel import (
    C1, GENERAL, SCHEDULE_FACTS, enough_levels, eps, eps_range, eta0_range, gamma0, gamma0_range,
    independent_levels, levelStep, order_range, r0, scheduled_conclusion, scheduled_levels, t_frak, tau,
    tau_le_half,
)
from lemmalab.statements.papers.langevin.symbols import PAPER, a, alpha, c1, c2, c3, c4, delta, eta0, x0

warm_rate = Var("tau1", lean="τ₁", latex=r"\tau_1")
_constants = (*limit_laws, alpha, a, delta, eta0, x0, c1, c2, c3, c4, laws_are_probabilities)
_ranges = (alpha_pos, alpha_le_one, *order_range, *eta0_range)
_t_pos = assume("t_pos", 0 < t_frak)
_conclusion = scheduled_conclusion(estimator, lipConst)
_half_horizon = tau_le_half.body.children[1]

theorem_2_1_i = Milestone(
    "general.theorem_2_1_i",
    given=[
        *independent_levels, *diffusion, *_constants, *_ranges, on_every_level(h2), on_every_level(h4),
        gamma0, r0, t_frak, warm_rate, *gamma0_range, assume("r0_ge_one", 1 <= r0), _t_pos,
        assume("tau1_bound", (1 + a - 2 * delta) / (2 * alpha * delta) < warm_rate),
        Some(C1), *test_function, *f_integrable, on_every_level(h1), h3, eps, tau, *eps_range,
        assume("warm_start", Min(warm_rate * log(1 / eps), _half_horizon) <= tau), tau_le_half,
    ],
    conclusion=_conclusion,
    title="Theorem 2.1 (i): accuracy ε at a cost of order ε⁻², for any tuning",
    summary="Whatever r₀ and 𝔱 are, the schedule gives an error of order ε. The constant may depend on the "
    "diffusion and the tuning, but not on f, ε or the warm start.",
    source=f"{PAPER}, Theorem 2.1 (i), pp. 7–8",
    added=[
        "No Lean statement is published. The standing hypotheses and their encoding are those of part (ii)."
    ],
    lean_name=f"{GENERAL}.theorem_2_1_i",
    depends_on=[proposition_3_1.id],
    reconstructed=True,
    properties=SCHEDULE_FACTS,
)

theorem_2_1_ii = Milestone(
    "general.theorem_2_1_ii",
    given=[
        Some(C1), *independent_levels, *diffusion, *test_function, *_constants, *f_integrable,
        *_ranges, *all_assumptions, gamma0, r0, t_frak, eps, tau, *gamma0_range, enough_levels(c3),
        _t_pos, assume("t_ge_t0", t0(a, alpha, c2, c4, gamma0) <= t_frak), *eps_range,
        assume("warm_start", tau1(a, alpha, delta) * abs(log(eps)) + tau2(a, alpha, delta, r0, c4) <= tau),
        tau_le_half,
    ],
    conclusion=_conclusion,
    title="Theorem 2.1 (ii): accuracy ε at a cost of order ε⁻², with a universal constant",
    summary="Tuned by the constants of (H₁)–(H₄), the estimator is within a universal multiple of [f]₁·ε of "
    "π(f) in L². It costs of order ε⁻² Euler steps if 𝔞 > 1, and a factor log³(1/ε) more if 𝔞 = 1.",
    source=f"{PAPER}, Theorem 2.1 (ii), pp. 7–8, with (39) and (40), p. 26",
    added=[
        "In place of ε < ε₀, the interval for τ must not be empty.",
        "π and π^γ are any probabilities that meet (H₁) and (H₃): invariance is not assumed.",
        "(H₄) is asked at the grid times only.",
    ],
    lean_name=f"{GENERAL}.theorem_2_1_ii",
    depends_on=[proposition_3_1.id],
    properties=[
        *SCHEDULE_FACTS,
        clause("finest_bias", c3 * levelStep(gamma0, scheduled_levels) ** delta <= eps),
    ],
)
VARIANTS = (
    theorem_2_1_ii.without(
        "t_ge_t0", expected=False, summary="The horizons may be as short as one likes against 𝔱₀."
    ),
    theorem_2_1_ii.variant(
        "without_eps_lt_one",
        weakening={"eps_lt_one": eps <= 1},
        expected=False,
        summary="The accuracy ε = 1 is allowed too, at which the schedule may have no level and no horizon.",
    ),
    theorem_2_1_ii.variant(
        "without_r0_ge_c3",
        weakening={"r0_ge_c3": 1 <= r0},
        expected=False,
        summary="The number of levels takes no account of the bias constant c₃: only r₀ ≥ 1 is kept.",
    ),
    theorem_2_1_ii.variant(
        "without_warm_start",
        weakening={"warm_start": 0 <= tau},
        summary="The averages may begin at any time from 0 on.",
    ),
)
