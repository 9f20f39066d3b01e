"""Section 3: the bias, the variance and the cost of the estimator, for given steps and horizons."""

from lemmalab import (
    NAT, And, Eq, If, Integrable, Max, Milestone, Or, Some, Var, assume, clause, exp, forall, integral,
    inverse, lam, log, nat_floor, of_real, real, substitute,
)
from lemmalab.statements.mathlib.probability import evariance
from lemmalab.statements.papers.general.hypotheses import (
    a_range, all_assumptions, diffusion, f_integrable, h1, h2, h3, h4, laws_are_probabilities, limit_laws,
    on_every_level, test_function,
)
from lemmalab.statements.papers.general.setting import (
    T0, Gproc, estimator, eulerChain, geomHorizon, laws, level_term, lipConst, minTerm, scheme_mean, sigma,
    sum_below,
)
from lemmalab.statements.papers.langevin.hypotheses import (
    alpha_le_one, alpha_pos, one_motion, probability_space,
)
from lemmalab.statements.papers.langevin.multilevel import (
    GENERAL, R, cost, cost_growth, cost_identity, estimation_error, eta0_range, gamma0, gamma0_pos,
    gamma0_range, geometric_cost, half, horizons, independent_levels, levelStep, order_range, s, tau, two,
    window_average,
)
from lemmalab.statements.papers.langevin.symbols import (
    PAPER, B, P, W, a, alpha, b, c1, c2, c3, c4, cu, d, delta, eta0, f, gamma, level, omega, pi, x, x0, y,
)

m, T = Var("m", NAT), Var("T")
_one_path = (d, *probability_space, *one_motion, *diffusion, *test_function, laws)
_levels = (*independent_levels, *diffusion, *test_function)
_R_ge_one, _T0_pos = assume("R_ge_one", 1 <= R, lean="hR"), assume("T0_pos", 0 < T0, lean="hT₀")
_tau_pos, _tau_nonneg = assume("tau_pos", 0 < tau, lean="hτ"), assume("tau_nonneg", 0 <= tau, lean="hτ")
_tau_le_half = assume("tau_le_half", tau <= geomHorizon(T0, a, R) / 2)
_estimate = estimator(b, sigma, x0, gamma0, R, tau, geomHorizon(T0, a), B, f)
_confluence = Max(c2**2, c2 * c4)
_variance_scale = c4**2 + _confluence * gamma0**a * log(inverse(gamma0)) * minTerm(a, R)
_last_level = two ** ((1 + a) / 2 * R)

_reading = integral(omega, f(eulerChain(b, sigma, gamma, x, W, m * nat_floor(s / (m * gamma)), omega)), P)
long_time_bias = window_average(_reading - scheme_mean, T)
_bias_bound = 2 * exp(alpha * (m * gamma)) * c1(x) * lipConst(f) * exp(-alpha * tau) / (alpha * T)
_bias = clause("bias", abs(long_time_bias) <= _bias_bound)
lemma_3_1 = Milestone(
    "general.lemma_3_1",
    given=[
        *_one_path, alpha, eta0, c1, alpha_pos, h1,
        gamma, assume("gamma_range", And(0 < gamma, gamma <= eta0), lean="hγ"),
        m, assume("m_range", Or(Eq(m, 1), Eq(m, 2)), lean="hm"),
        tau, T, _tau_pos, assume("T_pos", 0 < T, lean="hT"), assume("tau_le_half", tau <= T / 2, lean="hτT"),
        x,
    ],
    conclusion=_bias,
    title="Lemma 3.1: the bias that the start leaves in a time average",
    summary="Average f along one Euler scheme from time τ to T, reading it at every step or every other. The "
    "mean of that average is within order e^(−ατ)/T of the scheme's long-run mean.",
    source=f"{PAPER}, Lemma 3.1, p. 21",
    added=[
        "The scheme starts at the point x of the bound.",
        "The reading interval is written m·γ, m being 1 or 2.",
    ],
    lean_name=f"{GENERAL}.lemma_3_1",
    any_universe=True,
)
lemma_3_1_printed = lemma_3_1.variant(
    "printed",
    replacing={
        _bias: forall(x0, clause("bias", abs(substitute(long_time_bias, {x.name: x0})) <= _bias_bound))
    },
    expected=False,
    summary="Read to the letter, the scheme starts at x₀ while the bound is taken at any other point x.",
)
lemma_3_1_on_any_window = lemma_3_1.variant(
    "without_tau_le_half",
    weakening={"tau_le_half": tau < T},
    expected=False,
    summary="The window may be as short as it likes: only τ < T is kept.",
)

proposition_3_2 = Milestone(
    "general.proposition_3_2",
    given=[
        *_levels, *limit_laws, alpha, a, delta, eta0, x0, c1, c3, c4, laws_are_probabilities, *f_integrable,
        alpha_pos, a_range, assume("eta0_range", And(0 < eta0, eta0 <= 1), lean="hη₀"),
        on_every_level(h1), h3, on_every_level(h4),
        gamma0, assume("gamma0_range", And(0 < gamma0, gamma0 <= eta0), lean="hγ₀"), R, _R_ge_one,
        tau, T0, _tau_pos, _T0_pos, assume("tau_le_half", 2 * tau <= geomHorizon(T0, a, R), lean="hτR"),
    ],
    conclusion=And(
        clause("integrable", Integrable(_estimate, P)),
        clause(
            "bias",
            abs(integral(omega, _estimate(omega), P) - integral(y, f(y), pi))
            <= c3 * lipConst(f) * levelStep(gamma0, R) ** delta
            + 8 * exp(2 * alpha * gamma0) * c1(x0) * lipConst(f) / (alpha * T0) * exp(-alpha * tau)
            * _last_level,
        ),
    ),
    title="Proposition 3.2: the bias of the estimator",
    summary="The levels telescope, so the estimator's mean misses π(f) by the finest step's bias, plus what "
    "the start leaves in each level after the warm-up τ.",
    source=f"{PAPER}, Proposition 3.2 and (30), p. 22",
    added=["η₀ is positive.", "The estimator's integrability is part of the conclusion."],
    lean_name=f"{GENERAL}.proposition_3_2",
    depends_on=[lemma_3_1.id],
    any_universe=True,
)

display_32 = Milestone(
    "general.display_32",
    given=[*_levels, x0, gamma0, gamma0_pos, R, tau, horizons],
    conclusion=clause(
        "variance_split",
        Eq(
            evariance(estimator(b, sigma, x0, gamma0, R, tau, horizons, B, f), P),
            sum_below(lam(level, evariance(level_term, P)), R + 1),
        ),
    ),
    title="(32): the variance splits over the levels",
    summary="Each level has a Brownian motion of its own, so the estimator's variance is the sum of theirs.",
    source=f"{PAPER}, (32), p. 23",
    added=["It is stated for any horizons and any warm start, reversed and empty windows included."],
    lean_name=f"{GENERAL}.display_32",
    any_universe=True,
)

level_variance = evariance(lam(omega, window_average(Gproc(b, sigma, f, gamma, x0, W, s, omega), T)), P)
lemma_3_2 = Milestone(
    "general.lemma_3_2",
    given=[
        *_one_path, alpha, a, eta0, x0, c1, c2, c4, alpha_pos, alpha_le_one, a_range, h1, h2, h4,
        tau, T, _tau_nonneg, assume("tau_lt_T", tau < T, lean="hτT"),
        gamma0, assume("gamma0_range", And(0 <= gamma0, gamma0 <= eta0), lean="hγ₀"),
        gamma, assume("gamma_range", And(0 < gamma, gamma <= gamma0), lean="hγ"),
        assume("step_bound", alpha * gamma <= 1, lean="hαγ"),
        assume("gamma_le_half", gamma <= half, lean="hγ2"),
    ],
    conclusion=clause(
        "variance",
        level_variance
        <= of_real(
            16 * exp(1) * inverse(alpha) * _confluence * lipConst(f) ** 2 / (T - tau) * gamma**a
            * log(1 / gamma)
        ),
    ),
    title="Lemma 3.2: the variance of a correcting level",
    summary="The two schemes of a level stay close and forget their past, so the time average of their "
    "difference has a variance of order γ^𝔞·log(1/γ) over the length of the window.",
    source=f"{PAPER}, Lemma 3.2, p. 23",
    added=["γ ≤ 1/2: at γ ≥ 1 the right side is not positive.", "α ≤ 1."],
    lean_name=f"{GENERAL}.lemma_3_2",
    any_universe=True,
)
lemma_3_2_printed = lemma_3_2.variant(
    "printed",
    dropping=["gamma_le_half", "alpha_le_one"],
    expected=False,
    summary="In print, neither γ nor α has an upper bound of its own, so log(1/γ) may vanish.",
)

proposition_3_3 = Milestone(
    "general.proposition_3_3",
    given=[
        Some(cu), *_levels, laws, alpha, a, eta0, x0, c1, c2, c4, alpha_pos, *order_range, *eta0_range,
        assume("step_bound", alpha * eta0 <= 1), *map(on_every_level, (h1, h2, h4)),
        gamma0, R, tau, T0, *gamma0_range, _R_ge_one, _T0_pos, _tau_pos, _tau_le_half,
    ],
    conclusion=clause(
        "variance", evariance(_estimate, P) <= of_real(cu * lipConst(f) ** 2 / (alpha * T0) * _variance_scale)
    ),
    title="Proposition 3.3: the variance of the estimator",
    summary="With horizons that shrink geometrically, the whole estimator has a variance of order 1/(αT₀), "
    "up to a constant that is the same for every dimension, diffusion and test function.",
    source=f"{PAPER}, Proposition 3.3 and Remark 3.3, p. 25",
    added=["η₀ ≤ 1/2, so that log(1/γ₀) is positive.", "γ₀ > 0.", "R ≥ 1."],
    lean_name=f"{GENERAL}.proposition_3_3",
    depends_on=[display_32.id, lemma_3_2.id],
)
proposition_3_3_printed = proposition_3_3.variant(
    "printed",
    dropping=["eta0_le_half"],
    expected=False,
    summary="In print, only αη₀ ≤ 1 bounds the step. Past γ₀ = 1 the right side can be negative.",
)

_cost = clause(
    "cost",
    cost(R, gamma0, geomHorizon(T0, a))
    <= If(1 < a, T0 / gamma0 * geometric_cost, T0 * (1 + real(3) / 2 * R) / gamma0),
)
display_28 = Milestone(
    "general.display_28",
    given=[a, gamma0, T0, R, a_range, gamma0_pos, _T0_pos],
    conclusion=_cost,
    title="(28): the cost of the levels",
    summary="When 𝔞 > 1 all the levels together cost a fixed multiple of level 0. When 𝔞 = 1 each costs one "
    "and a half times as much as it.",
    source=f"{PAPER}, (28), p. 21",
    added=["The cost is a real number, for horizons that need not be multiples of the steps."],
    lean_name=f"{GENERAL}.display_28",
    properties=[
        cost_identity(R, gamma0, geomHorizon(T0, a), cost_growth),
        clause("horizons_shrink", geomHorizon(T0, a, R + 1) <= geomHorizon(T0, a, R) / 2),
    ],
)

_start_bias = cu * c1(x0) / (alpha * T0) * exp(-alpha * tau) * _last_level
proposition_3_1 = Milestone(
    "general.proposition_3_1",
    given=[
        Some(cu), *_levels, *limit_laws, alpha, a, delta, eta0, x0, c1, c2, c3, c4,
        laws_are_probabilities, *f_integrable, alpha_pos, *order_range, *eta0_range, *all_assumptions,
        gamma0, R, tau, T0, *gamma0_range, assume("step_bound", alpha * gamma0 <= 1),
        _R_ge_one, _T0_pos, _tau_nonneg, _tau_le_half,
    ],
    conclusion=And(
        clause(
            "mse",
            estimation_error(_estimate(omega)) ** 2
            <= of_real(
                lipConst(f) ** 2
                * (
                    cu / (alpha * T0) * _variance_scale
                    + (c3 * levelStep(gamma0, R) ** delta + _start_bias) ** 2
                )
            ),
        ),
        _cost,
    ),
    title="Proposition 3.1: the mean-square error for given steps and horizons",
    summary="The estimator's mean-square error is at most the variance bound plus the square of the bias "
    "bound, with one universal constant in both, and its cost is that of (28).",
    source=f"{PAPER}, Proposition 3.1, pp. 20–21",
    added=["Both sides are multiplied by [f]₁², which covers a constant f.", "η₀ > 0.", "R ≥ 1."],
    lean_name=f"{GENERAL}.proposition_3_1",
    depends_on=[proposition_3_2.id, proposition_3_3.id, display_28.id],
)
