"""Round 6 of the errors planted in the catalogue: 60 false variants, the first 20 in the goal theorems.

They were written without sight of the search. The labels are model-made: each rests on the argument in its
comment, and none is machine-checked. OU is the drift b = −αx, with L = α unless another L is named. A
rotation is the plane drift whose eigenvalues have real part −α and modulus L.
"""

from planting import Round

from lemmalab import (
    Eq,
    IsProbabilityMeasure,
    Min,
    Var,
    diagonal,
    entry,
    exists,
    exp,
    forall,
    gradient,
    infinity,
    inner,
    inverse,
    lam,
    log,
    lower_integral,
    mass,
    norm,
    of_real,
    real,
    sqrt,
)
from lemmalab.statements.mathlib.measures import tilted
from lemmalab.statements.mathlib.probability import evariance
from lemmalab.statements.papers.convex_a1 import goals as contractive
from lemmalab.statements.papers.convex_a2 import constants
from lemmalab.statements.papers.general import bounds, setting as general
from lemmalab.statements.papers.langevin.hypotheses import HALF, top_step
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.statements.papers.langevin.multilevel import (
    R,
    c4_tilde,
    gamma0,
    half,
    horizons,
    kappa,
    scheduled_horizons,
    scheduled_levels,
    tau,
)
from lemmalab.statements.papers.langevin.setting import (
    CondC,
    drift_moment,
    has_lipschitz_constant,
    noise_moment,
)
from lemmalab.statements.papers.langevin.symbols import (
    B,
    L,
    P,
    W,
    a,
    alpha,
    b,
    c1,
    c3,
    c4,
    d,
    f,
    gamma,
    level,
    n,
    omega,
    sigma,
    t,
    x,
    x0,
    xstar,
    y,
)
from lemmalab.statements.papers.queue import chain, lyapunov, model, processes, stein
from lemmalab.statements.papers.queue.mathlib import everything
from lemmalab.statements.papers.renyi import program, setting as renyi, steps

ROUND = Round(6)
plant, plant_early_constant = ROUND.plant, ROUND.plant_early_constant

# The goals

# OU, α = σ = 1, x₀ = 0, f = x, c₁ = |x|, 𝔞 = 2: n = 0 meets (H₄) with a tiny c₄, so 𝔱 may be of order
# γ₀²·log(1/γ₀). For small ε, error²/ε² ≈ 1/𝔱, which is unbounded as γ₀ → 0.
_state = general.eulerChain(b, general.sigma, gamma, x0, W, n, omega)
_stays_near = l2(_state - x0) + l2(c1(_state)) <= of_real(c4)
plant("general.theorem_2_1_ii", "moments_at_some_time", {forall(n, _stays_near): exists(n, _stays_near)})

# OU, α = σ = δ = 1, f = x: 𝔱 may be of order (𝔞 − 1)², and for small ε level 0 gives error²/ε² ≈ 1/𝔱. Let 𝔞
# fall to 1.
plant("general.theorem_2_1_ii", "variance_factor_not_inverted", {inverse((a - 1) ** 2): (a - 1) ** 2})

# OU, α = δ = r₀ = 1, 𝔞 = 2, f = x, c₃ → 0, τ → T_R: the last level is a single difference of two schemes. Its
# standard deviation is of order σγ₀ε, and σ is free.
plant(
    "general.theorem_2_1_ii",
    "warm_start_up_to_the_last_horizon",
    weakening={"tau_le_half": tau < scheduled_horizons(scheduled_levels)},
)

# OU, α = δ = 1, 𝔞 = 2, f = K|x|: a small K allows a tiny c₃, and so r₀ = 1. The bias is of order Kσγ₀ε, and σ
# is free.
plant("general.theorem_2_1_ii", "weak_error_without_lipschitz_constant", {c3 * general.lipConst(f): c3})

# b = 0 on [−m, m] with the slope −1 outside, α = 1/2, L = σ = 1, x₀ = 0, f = |x|, ε fixed: as m → ∞ the
# estimator's mean stays bounded, and π(f) is about m/2.
_slack = Var("K")
_dissipative = exists(_slack, forall(x, y, inner(b(y) - b(x), y - x) <= _slack - alpha * norm(x - y) ** 2))
plant("convex_a1.theorem_2_2", "contraction_at_long_range_only", weakening={"contraction": _dissipative})

# OU, f = |x|: level r now supplies about 2^(−r) of its correction, and all corrections have one sign. So a
# bias of order γ₀ stays as ε → 0.
plant(
    "convex_a1.theorem_2_2",
    "corrections_over_the_first_window",
    {inverse(horizons(level) - tau): inverse(horizons(0) - tau)},
)

# The cost is over 3/5 of the true bound, and this one is 2L²γ₀/α of it. Any γ₀ ≤ 3α/(10L²) fails.
plant("convex_a1.theorem_2_2", "cost_of_the_largest_step", {2 * alpha * gamma0: 2 * alpha * top_step})

# OU, α = σ = d = 1, x₀ = 0, f = x, γ₀ = ε → 0: level 0 has a variance of about 1/T₀, that is of order
# ε/log³(1/ε).
_scale = contractive.TUNING.size**2 * log(inverse(gamma0))
plant("convex_a1.theorem_2_2", "horizons_by_confluence_only", {_scale: _scale * gamma0})

# OU, f = |x|: π now has the variance σ²/α, and the schemes' variances tend to σ²/(2α). So the error does not
# tend to 0 with ε.
plant(
    "convex_a2.theorem_2_3", "diffusion_with_root_two", {sigma * W(t, omega): sqrt(2) * sigma * W(t, omega)}
)

# A plane drift with the eigenvalues −1 ± 2i now allows α = L = 1 and γ₀ = 1/2. A step multiplies squared
# lengths by 5/4, so the variance of level 0 grows exponentially with its horizon.
plant(
    "convex_a2.theorem_2_3",
    "lipschitz_along_the_gap_only",
    weakening={"lipschitz": forall(x, y, -L * norm(x - y) ** 2 <= inner(b(y) - b(x), y - x))},
)

# The cost is (4.621 − 3.621·2^(−R/2))·T₀/γ₀, which exceeds 4.5·T₀/γ₀ from R = 10 on.
plant("convex_a2.theorem_2_3", "cost_constant_rounded_down", {(half + sqrt(2)) / (sqrt(2) - 1): real(9) / 2})

# OU, α = σ = d = 1, x₀ = 0, f = x, with a large L declared and the largest step: Υ₂ is about 1. For small ε,
# level 0 gives error²/ε² ≈ L/log(2L²).
_smooth_scale = constants.Upsilon2Sq(b, sigma, alpha, L, x0) * log(inverse(gamma0))
plant("convex_a2.theorem_2_3", "horizons_by_l", {_smooth_scale / alpha: _smooth_scale / L})

# One phase, α = 1, β = 0: a step multiplies x by 1 + η and adds noise. So the chain has no invariant law.
_push = chain.eta * processes.b(model.x)
plant("queue.theorem_1_2_i", "step_against_the_drift", {model.x + _push: model.x - _push})

# The diffusion keeps the zero measure. Constant test functions then make d_W infinite at every step.
_invariant_law = processes.IsInvariant.body
plant("queue.theorem_1_2_i", "diffusion_law_of_any_mass", {_invariant_law: _invariant_law.children[1]})

# Two phases, R = I, α = 1, σ a shear with a unit diagonal: μ has the covariance σσ′/2, and the chain's
# covariance tends to I/2 as η → 0.
_diagonal_noise = diagonal(lam(model.i, entry(model.sigma, model.i, model.i)))
plant(
    "queue.theorem_1_2_i",
    "noise_of_the_diagonal_only",
    {model.mv(model.sigma, model.z): model.mv(_diagonal_noise, model.z)},
)

# Two phases, p = (0, 1), P = 0, v = (400, 1), α = 1, σ = I: x₁ is an OU process of rate 400. As η → 0, h =
# |x₁| gives a gap of 5η/√π = 2.82η, against √2·η.
_claimed = stein.C_varsigma * chain.eta ** ((1 - stein.varsigma) / 2)
plant(
    "queue.theorem_1_2_i",
    "constant_free_of_the_rates",
    {_claimed: sqrt(model.d) * model.op_norm(model.noise) * chain.eta},
)

# f = β|x|²/2, x₀ = x₊ = 0, B = 1, ℓ = 2, η = d, βη = 1/(16√d), d → ∞: the law of W has an unbounded limit, so
# the left side has a positive one. Meanwhile K = 2√d.
_spread = 40 * renyi.beta**2 * renyi.d
plant(
    "renyi.clipped_renyi_comparison",
    "gaussian_rate_linear_in_step",
    {_spread * renyi.eta**2: _spread * renyi.eta},
)

# f = β|x|²/2, x₀ = x₊ = 0, ℓ = d, B = 1/d, βη = 1/(12d): q̂ is within a factor exp(2/d) of q, so the forward
# integral grows like exp(0.0016d). The bound stays below 2e².
plant(
    "renyi.clipped_renyi_comparison",
    "step_without_level",
    {renyi.ell * renyi.d / renyi.B: renyi.ell * renyi.d},
)

# The concave f = −x²/η now qualifies for every β, with x₀ = x₊ = 0. Then exp(−f) is not integrable under the
# Gaussian, and π is no probability.
_gap = renyi.x - renyi.y
_curvature = inner(gradient(renyi.f, renyi.x) - gradient(renyi.f, renyi.y), _gap)
plant(
    "renyi.clipped_renyi_comparison",
    "curvature_bounded_above_only",
    weakening={"lipschitz": forall(renyi.x, renyi.y, _curvature <= renyi.beta * norm(_gap) ** 2)},
)

# f = x, η = B = 1, ℓ = 2, x₊ at the centre: π = q, while m_B is strictly decreasing, so q̂ ≠ q. The left side
# is positive and free of β, and the bound tends to 0 with β.
_change = renyi.estimator.body.children[1]
plant("renyi.clipped_renyi_comparison", "estimator_without_reference", {_change: -_change.children[1]})

# General

# OU, f = x, c₁ = |x|, α = x = 1, m = 2, τ = γ = η₀ = 5/4, T = 5/2: (H₁) holds, as 1/4 < exp(−5/4). The window
# reads only the start, and the claim is 1 ≤ 4/5.
plant("general.lemma_3_1", "delay_of_one_step", {exp(alpha * (bounds.m * gamma)): exp(alpha * gamma)})

# OU, f = x, α = x₀ = R = 1, γ₀ = 1/10, T₁ = 2τ, c₃ → 0: the start leaves a bias of order at least
# exp(−1.06τ)/T₀. Let τ → ∞.
plant("general.proposition_3_2", "start_at_twice_the_rate", {exp(-alpha * tau): exp(-2 * alpha * tau)})

# b = −x, f = x, σ = γ₀ = R = 1, x₀ = 0, windows [1, 2]: the levels have the variances 1 and 1/8, and √(9/8)
# is not 1 + √(1/8).
_whole = evariance(general.estimator(b, general.sigma, x0, gamma0, R, tau, horizons, B, f), P)
_part = evariance(general.level_term, P)
plant(
    "general.display_32",
    "standard_deviations_add",
    {
        Eq(_whole, general.sum_below(lam(level, _part), R + 1)): Eq(
            _whole**HALF, general.sum_below(lam(level, _part**HALF), R + 1)
        )
    },
)

# b = −αx, σ = √α·(2 + sin(x)/2), f = x, x₀ = 0, 𝔞 = 1, γ = 1/2, long windows: the variance is of order 1/T
# as α → 0. The bound is of order √α/T, since c₂ is of order √α and c₄ of order 1.
plant("general.lemma_3_2", "without_mixing_time", {16 * exp(1) * inverse(alpha): 16 * exp(1)})

# OU, α = σ = 1, f = x, x₀ = 0, 𝔞 = 2: level 0 has the variance 1/T₀ for long windows, and the bound is of
# order γ₀/T₀. Let γ₀ → 0.
plant(
    "general.proposition_3_3", "horizon_counted_in_steps", {alpha * general.T0: alpha * general.T0 / gamma0}
)

# At 𝔞 = 2, γ₀ = 1, R = 0 and T₀ = −1 the claim is −1 ≤ −4.62.
plant("general.display_28", "horizon_of_any_sign", dropping=["T0_pos"])

# OU, f = x: nothing ties π to the schemes now. For the point mass at K the error is unbounded in K, and the
# bound does not depend on K.
plant("general.proposition_3_1", "without_weak_error", dropping=["h3"])

# OU, f = x, x₀ = 1: at negative times every scheme reads x₀. As τ → −∞ the error tends to 1, whatever ε is.
plant("general.theorem_2_1_i", "warm_start_may_be_negative", dropping=["warm_start"])

# Convex, order 1

# OU, α = x = 1, x⋆ = 0, t = γ = 1/10, σ → 0: the claim is 0.81 ≤ exp(−1/2) = 0.61.
plant(
    "convex_a1.lemma_5_1_i", "rate_per_step", {exp(-(alpha / 2) * t): exp(-(alpha / 2) * (real(t) / gamma))}
)

# b = −x/2, α = L = 1, γ = 1/2, from a far x: one step multiplies the distance by 3/4, and the bound on W₂ by
# exp(−3/8) = 0.69.
plant(
    "convex_a1.lemma_5_1_ii.corrected",
    "contraction_by_half_alpha",
    weakening={"contraction": CondC(b, alpha / 2)},
)

# OU, α = σ = 1, x₀ = 0: c₄² is at least d/2, and the bound does not depend on d.
_variance = sigma**2 * inverse(alpha)
plant("convex_a1.lemma_5_1_iii.corrected", "spread_without_d", {_variance * d: _variance})

# OU, α = y = 1, γ = 1/10, x = 1.05, σ → 0: the left side exceeds the contracted gap by 2.46·10⁻⁴. The bound
# allows 10⁻⁴.
_drift = norm(b(y)) ** 2
plant("convex_a1.lemma_5_2_i", "drift_error_of_order_four", {gamma * _drift: gamma**2 * _drift})

# A rotation, L = σ = 1, x = x⋆ = 0, γ near α/2, n → ∞: the second moments are 4/(3α) and 1/α, so the error is
# over 0.02/α. The bound is at most 3, and α is free.
_noise = 3 * L**2 * sigma**2 * d
plant("convex_a1.prop_5_1_i", "noise_short_of_one_alpha", {_noise / alpha**2: _noise / alpha})

# OU, f = K|x|: the bias is proportional to K, and the bound does not depend on K.
plant(
    "convex_a1.prop_5_2", "test_function_of_any_slope", weakening={"f_lipschitz": has_lipschitz_constant(f)}
)

# OU, α = κ = δ = 1, 𝔞 = 2, x₀ = 0, f = x, γ₀ = σ → 0: c₄ is of order σ, so 𝔱 may be of order σ⁴·log(1/σ). For
# small ε, error²/ε² ≈ σ²/𝔱.
plant(
    "convex_a1.remark_4_1", "surrogate_of_the_square", weakening={"c4_surrogate": c4**2 <= kappa * c4_tilde}
)

# A rotation with α = σ = 1, L = 5 and x₀ = 0: γ₀ = 1/10, and a step multiplies squared lengths by 1.05. So
# the variance of level 0 grows exponentially with its horizon.
plant("convex_a1.theorem_2_2_refined", "step_without_square", {top_step: alpha / (2 * L)})

# Convex, order 2

# OU, α = d = 1, x = x⋆ = 0, t → ∞: the moment exceeds σ²/2, and the bound is 2σ. Any σ ≥ 4 fails.
plant("convex_a2.lemma_5_1_i", "noise_moment_linear_in_sigma", {noise_moment: 2 * sigma * d / alpha})

# OU, x = x₀ = 0, n = 0, f = |x|: the left side of (H₁) is π^γ(f) > 0, and c₁(0) = 0.
plant("convex_a2.lemma_5_1_iii", "c1_without_noise", {drift_moment + noise_moment: drift_moment})

# b = α·(−2x + (1 − cos 10x)/10), α = 1/100, L = 3α, σ = 1, y = 0, x = 5γ/6, γ → 0: the left side exceeds the
# contracted gap by over 0.02γ³. The bound allows 0.0073γ³.
plant("convex_a2.lemma_5_2_ii", "laplacian_without_alpha", {sigma**4 / alpha: sigma**4})

# A rotation with α = 1, L = 5 and γ = 9/100: a step multiplies squared lengths by 1.0225, so the error is
# unbounded in n.
plant(
    "convex_a2.prop_5_1_ii",
    "step_of_a_gradient_drift",
    weakening={"step_bound": gamma < Min(1 / (2 * L), 1)},
)

# A rotation, L = 1, x₀ = 0, σ = α⁻², α → 0: the stationary moments make c₂² at least of order σ²/α³ = α⁻⁷.
# The bound is of order α⁻⁵.
plant("convex_a2.prop_5_1_iii", "noise_weight_linear_in_sigma", {2 * L**4 * sigma**2: 2 * L**4 * sigma})

# OU, α = σ = d = 1, x⋆ = 0, f = |x|: the bias is about γ/(4√π) as γ → 0, which beats any multiple of γ^(3/2).
_root = sqrt(constants.beta2(b, sigma, alpha, L, xstar, xstar))
plant("convex_a2.prop_5_2", "order_of_one_step", {_root * gamma: _root * gamma ** (real(3) / 2)})

# OU, α = σ = 1, x₀ = 0, with L = d declared: Υ₂² = 1 + 1/d², while c₄² is at least d/2. Let d → ∞.
plant("convex_a2.prop_2_2", "spread_without_d", {sigma**2 * d / alpha: sigma**2 / alpha})

# OU, α = σ = d = κ = 1, f = x, ε = 1/2, with a large L declared and x₀ = √L: T₀ is of order log L, and τ is
# fixed. So the start leaves a bias of order √L/log L.
plant(
    "convex_a2.theorem_2_3_refined",
    "start_bound_by_l",
    weakening={"start_bound": norm(b(x0)) ** 2 <= kappa * (sigma**2 * L * d)},
)

# Queue

# With one phase Q = 1 and V = y² + κ(y − φ(y))² + ĉ₂, which now jumps by κ/4 at y = −1.
plant("queue.lyapunov_a4_a7", "cutoff_ends_at_minus_one", {real(-1) / 2: real(-1)})

# One phase, α = σ = ℓ = 1, β = 0, V = x², t → ∞: the mean of V tends to 1/2, and the bound to 0.
_decay = exp(-lyapunov.c1 * processes.t)
plant("queue.lemma_a_1_moments", "offset_decays_too", {1 - _decay: _decay})

# One phase, α = 1, β = 0, V = x², ℓ = 2, t = 0: take a ν with a second moment and no fourth. The weighted
# distance is infinite, and the bound is finite.
_V = lyapunov.V(model.y)
_high, _low = (lower_integral(model.y, of_real(power), processes.nu) for power in (_V**lyapunov.ell, _V))
plant("queue.lemma_a_1_ergodicity", "start_with_first_moment_only", {_high < infinity: _low < infinity})

# One phase, α = σ = 1, β = 0, V = x², x = 0, t → 0: the increment's moment over tˡ tends to (2ℓ − 1)!!, which
# is unbounded in ℓ.
plant_early_constant("queue.lemma_a_3", "one_constant_for_all_powers", chain.Ct, lyapunov.ell)

# Two phases, p = (0, 1), v = (3, 1), P₁₂ = 1, α = ℓ = 1, β = 0, V = |x|², c₁ = 4 − √13: g = −Rx. Far out in
# the slowest direction a step multiplies V by 1 − c₁η + 2.29η², which exceeds exp(−c₁η).
_contraction = exp(-lyapunov.c1 * chain.eta)
plant(
    "queue.lemma_a_4",
    "factor_without_remainder",
    {_contraction + chain.Ct * chain.eta ** (real(3) / 2): _contraction},
)

# From ν = 2δ₀ the chain keeps the mass 2. So the total variation is at least 1 for every k, and the bound
# tends to 0.
plant(
    "queue.proposition_2_1",
    "start_of_any_mass",
    {IsProbabilityMeasure(processes.nu): mass(processes.nu, everything(model.State)) < infinity},
)

# One phase, α = 1, β = 0, h = |x|: from 0 the mean of h stays below μ(h). So f(0) > 0, and the bound is 0
# there.
plant(
    "queue.lemma_2_2",
    "value_without_one",
    {lyapunov.C * (1 + norm(model.x)): lyapunov.C * norm(model.x)},
)

# One phase, α = σ = 1, β = 0, h = |x|: δ tends to a standard Gaussian as η → 0, and f is not quadratic. So
# the mean of |J| has a positive limit.
_shock = model.mv(model.noise, model.z)
plant("queue.claims_2_7_2_8", "jump_without_root_step", {sqrt(chain.eta) * _shock: _shock})

# Rényi

# For an affine f every factor is now 1, so every attempt is accepted. The formula gives the chance exp(−B).
_factor = program.accepted.body.children[-1].children[-1].children[1].children[-1].children[-1]
plant("renyi.clipped_gradient_program", "factor_without_two", {_factor: _factor.children[0] / renyi.B})

# f = βx²/2, x₀ = x₊ = 0, B = 1, ℓ = 2, βη = 1/100, x → ∞: W is nearly always below −2B. So |m − m_B| exceeds
# V by about B.
plant(
    "renyi.clipped_mean_exponential",
    "excess_over_the_width",
    {abs(renyi.W) - renyi.B: abs(renyi.W) - 2 * renyi.B},
)

# For f = 0 the tilted proposal is centred at x₀, and the Gibbs law at x₊. They differ if x₊ ≠ x₀.
plant(
    "renyi.ideal_rgo_identification",
    "penalty_about_the_reference",
    {norm(renyi.x - renyi.x0): norm(renyi.x - renyi.xp)},
)

# ℓ = 2, B = d = 1600 and βη = 1/20 meet the step condition, and βη√d = 2.
_step = renyi.beta * renyi.eta
plant("renyi.step_implies_ideal", "small_against_the_dimension", {_step < 1: _step * sqrt(steps.d) < 1})

# The left side is now q tilted by m − m_B, and π is q tilted by m. For f = βx²/2, m_B is not constant.
plant(
    "renyi.tilt_identity",
    "tilt_of_the_proposal",
    {tilted(renyi.qhat, steps.bias): tilted(renyi.q, steps.bias)},
)

# μ exponential of mean 1, D = −x, k = 1, α = −1: exp(kD) is integrable, and exp(αD) is not.
plant(
    "renyi.exponential_domination",
    "moment_on_one_side",
    weakening={"integrable": steps.has_moment(steps.k * steps.D(steps.x))},
)

# For D = 1 the tilt changes nothing, so the reverse integral is 1, and the right side is 1/e.
plant(
    "renyi.power_identities",
    "reverse_moment_of_order_ell",
    {-(renyi.ell - 1) * steps.D(steps.x): -renyi.ell * steps.D(steps.x)},
)

# Two equal atoms, D = ±1, ℓ = −1: `exp_mean` reads cosh 1 ≤ 1.
plant("renyi.jensen_forward", "order_of_any_sign", dropping=["ell"])

COLLECTION = ROUND.collection()
