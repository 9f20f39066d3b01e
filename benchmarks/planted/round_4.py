"""Round 4 of the errors planted in the catalogue: 60 false variants, the first 20 in the goal theorems.

They were written without sight of the search. The labels are model-made: each rests on the argument in its
comment, and none is machine-checked. OU is the drift b = −αx, with L = α unless another L is named. A
rotation is the plane drift whose eigenvalues have real part −α and modulus L.
"""

from planting import Round

from lemmalab import (
    Eq,
    Max,
    Min,
    Sum,
    Var,
    as_tuple,
    as_vector,
    enorm,
    exists,
    exp,
    forall,
    infinity,
    integral,
    inverse,
    lam,
    log,
    logb,
    lower_integral,
    nat_floor,
    norm,
    sqrt,
    times_vector,
    transpose,
)
from lemmalab.statements.mathlib.probability import evariance
from lemmalab.statements.papers.convex_a1 import goals as contractive
from lemmalab.statements.papers.convex_a1.constants import Upsilon1Sq, beta1
from lemmalab.statements.papers.convex_a2 import constants, goals as smooth
from lemmalab.statements.papers.general import bounds, setting as general
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.statements.papers.langevin.multilevel import (
    C1,
    R,
    eps,
    gamma0,
    geometric_cost,
    half,
    horizons,
    kappa,
    levelStep,
    s,
    t_frak,
    tau,
)
from lemmalab.statements.papers.langevin.setting import eulerChain, noise_moment
from lemmalab.statements.papers.langevin.symbols import (
    B,
    L,
    P,
    W,
    a,
    alpha,
    b,
    c2,
    c3,
    c4,
    d,
    delta,
    f,
    gamma,
    level,
    n,
    omega,
    pi,
    sigma,
    t,
    x,
    x0,
    xstar,
    y,
)
from lemmalab.statements.papers.langevin.tuning import largest_first_step, noise_size
from lemmalab.statements.papers.queue import chain, lyapunov, model, processes, stein
from lemmalab.statements.papers.renyi import setting as renyi, steps

ROUND = Round(4)
plant, plant_early_constant = ROUND.plant, ROUND.plant_early_constant

# The goals

# b = −x, σ = 2 + sin(x)/2, f = x, δ = 1: (H₂) now holds at 𝔞 = 2. Level R has a variance of order γ_R/T_R,
# that is ε^(3/2).
_gap = l2(
    general.eulerChain(b, general.sigma, gamma, x0, W, n, omega)
    - general.eulerChain(b, general.sigma, gamma / 2, x0, W, 2 * n, omega)
)
plant("general.theorem_2_1_ii", "confluence_in_mean_square", {_gap: _gap**2})

# OU, f = x + K, τ > 0: level 0 returns only the share 1 − τ/T₀ of the constant. Let K → ∞.
plant(
    "general.theorem_2_1_ii",
    "averages_over_the_horizon",
    {inverse(end - tau): inverse(end) for end in (horizons(0), horizons(level + 1))},
)

# OU, f = |x|, 𝔞 = 2, δ = 1: the scheme's mean exceeds π(f), so c₃ may be tiny and r₀ = 1. The bias is of
# order σγ₀ε, and σ is free.
_miss = integral(y, f(y), pi) - general.scheme_mean
plant("general.theorem_2_1_ii", "bias_bounded_on_one_side", {abs(_miss): _miss})

# At 𝔞 = 2 the cost is (4.62 − 3.62·2^(−R/2))·T₀/γ₀, and the bound 3.62·T₀/γ₀. It fails from R = 4 on.
plant("general.theorem_2_1_ii", "cost_without_level_zero", {geometric_cost: geometric_cost.children[1]})

# OU, α = d = 1, x₀ = 0, σ = 1/4, ε = 1/2: Υ₁ = ε² meets (13), and R, τ and every horizon are 0. So is the
# estimator, and for f = x + K the error is |K|.
plant("convex_a1.theorem_2_2", "size_may_be_below_one", {Upsilon1Sq.body: Upsilon1Sq.body.children[1]})

# OU, d = 1, σ² = ε = α, γ₀ = 1/2, x₀ = 0, f = x: level 0 gives error²/ε² of order 1/(α·log²α). Let α → 0.
_scale = contractive.TUNING.size**2 * log(inverse(gamma0))
plant("convex_a1.theorem_2_2", "horizons_without_alpha", {_scale / alpha: _scale})

# OU, f = x: the finest scheme is now alone on its motion. Its average has a variance of order 1/T_R, that is
# 1/log²ε.
_coarse_step = gamma0 / 2 ** (level - 1)
_own, _previous = (
    eulerChain(b, sigma, _coarse_step, x0, motion, nat_floor(s / _coarse_step), omega)
    for motion in (B(level), B(level - 1))
)
plant("convex_a1.theorem_2_2", "coarse_scheme_on_the_previous_motion", {_own: _previous})

# b = K − x, α = L = σ = d = 1, x₀ = 0, f = x: Υ₁ = 1, and at a fixed ε the start leaves a bias proportional
# to K.
_start = inverse(alpha) ** 2 * norm(b(x0)) ** 2
plant("convex_a1.theorem_2_2", "start_measured_from_the_origin", {_start: norm(x0) ** 2})

# OU, α = d = 1, x₀ = 0, f = |x|: R no longer depends on σ, and the bias is of order σγ₀ε. Let σ → ∞.
plant("convex_a2.theorem_2_3", "levels_without_size", {logb(2, smooth.TUNING.size / eps): logb(2, 1 / eps)})

# A rotation with α = 1, L = 2 and γ₀ = 1/2: a step keeps lengths, so the coarsest scheme is a random walk.
# For f = |x| the variance of level 0 grows like T₀.
plant(
    "convex_a2.theorem_2_3",
    "step_up_to_stability",
    weakening={"step_bound": gamma0 <= Min(2 * alpha / L**2, half)},
)

# OU, α = d = 1, σ = 1/x₀, f = x: Υ₂ → 1 as x₀ → ∞. At a fixed ε the start leaves a bias of order x₀.
_smooth_start = inverse(alpha**2) * norm(b(x0)) ** 2
plant("convex_a2.theorem_2_3", "size_without_start", {_smooth_start: 0})

# As R → ∞ the cost tends to log(1/γ₀) times this bound. Any γ₀ < 1/e fails.
_size = constants.Upsilon2Sq(b, sigma, alpha, L, x0)
plant(
    "convex_a2.theorem_2_3",
    "cost_without_logarithm",
    {_size * log(inverse(gamma0)) / (gamma0 * alpha): _size / (gamma0 * alpha)},
)

# One phase, α = 1, σ = 2: the chain's law tends to a Gaussian of variance 8, and μ has the variance 2.
plant(
    "queue.theorem_1_2_i",
    "covariance_for_its_root",
    {model.mv(model.sigma, model.z): model.mv(model.sigma * transpose(model.sigma), model.z)},
)

# At t = 0 every probability is kept. With one phase, α = 1, β = 0 and μ = δ₀, d_W tends to σ/√π.
_kept = Eq(processes.dual_action(processes.semigroup, processes.t, processes.mu), processes.mu)
plant(
    "queue.theorem_1_2_i", "invariant_at_some_time", {forall(processes.t, _kept): exists(processes.t, _kept)}
)

# With one phase and α = 1, d_W/η → σ/(4√π). At ς = −2 the claimed order is 3/2.
plant("queue.theorem_1_2_i", "exponent_of_any_sign", dropping=["varsigma_pos"])

# One phase, α = 2, β = 0: the chain's law is a centred Gaussian at every step, and μ has a negative mean.
_idle_drift = lam(
    model.x, as_vector(-(model.slack * model.first_phase) - times_vector(model.R, as_tuple(model.x)))
)
_true_law, _idle_law = (
    processes.IsEMInvariant(drift, model.noise, chain.eta, processes.mu_eta)
    for drift in (model.g, _idle_drift)
)
plant("queue.theorem_1_2_i", "chain_without_the_queue", {_true_law: _idle_law})

# f = βx²/2, x₀ = x₊ = 0, B = 1, βη → 0: m is 2/π of the log density, so the left side is of order (βη)². The
# bound is of order exp(−1/(8βη)).
_velocity = renyi.estimator.body.children[0]
plant("renyi.clipped_renyi_comparison", "velocity_without_chain_rule", {_velocity: _velocity.children[1]})

# f = β|x|²/2, x₀ = x₊ = 0, B = 1, ℓ = 2, βη = 1/16: q̂ is within a factor e² of q, so the forward integral
# grows exponentially in d. The bound stays below 2e².
plant(
    "renyi.clipped_renyi_comparison",
    "step_without_dimension",
    weakening={"step": 64 * renyi.beta**2 * renyi.ell**2 <= 1 / renyi.eta**2},
)

# For f = −βx²/2 and t = B/(βη) → ∞ the left side is exp(−(2/π + o(1))t), while K is now βt/8. So β ≥ 6 fails.
plant("renyi.clipped_renyi_comparison", "tail_rate_without_beta", {8 * renyi.beta * renyi.eta: 8 * renyi.eta})

# f = βx²/2 + gx, x₀ = x₊ = 0: the means of π and q are βη²g/(1 + βη) apart, and q̂ is within a factor exp(2B)
# of q. Let g → ∞.
plant(
    "renyi.clipped_renyi_comparison",
    "reference_near_the_start",
    weakening={"center": norm(renyi.x0 - renyi.xp) <= renyi.reach},
)

# General

# At m = 0 only the start is read. OU, f = x, c₁ = |x|, α = τ = x = 1, T = 2: the claim is 1 ≤ 1/e.
plant("general.lemma_3_1", "reading_interval_may_vanish", weakening={"m_range": bounds.m <= 2})

# OU, f = K|x|, δ = 1, T₀ → ∞: the bias is proportional to K, and the bound tends to c₃γ_R whatever K is.
_finest = levelStep(gamma0, R) ** delta
plant(
    "general.proposition_3_2",
    "bias_without_lipschitz_constant",
    {c3 * general.lipConst(f) * _finest: c3 * _finest},
)

# OU, f = x, R = 0, γ₀ = 1, window [1, 2]: the variance is σ², and the sum on the right is empty.
_variances = lam(level, evariance(general.level_term, P))
plant(
    "general.display_32",
    "sum_without_the_last_level",
    {general.sum_below(_variances, R + 1): general.sum_below(_variances, R)},
)

# OU, f = Kx: the hypotheses do not depend on K. The variance grows like K², and the bound like K.
plant("general.lemma_3_2", "lipschitz_constant_not_squared", {general.lipConst(f) ** 2: general.lipConst(f)})

# OU, f = x, R = 1, τ = T₁ − γ₀ on the grid, T₀ → ∞: the variance of level 1 has a positive limit, and the
# bound tends to 0.
plant(
    "general.proposition_3_3",
    "any_window",
    weakening={"tau_le_half": tau < general.geomHorizon(general.T0, a, R)},
)

# At 𝔞 = 1 the geometric constant is 1, as 0⁻¹ = 0. With R = 1 the cost is 5/2 times the bound.
plant("general.display_28", "geometric_case_from_one", {1 < a: 1 <= a})

# OU, f = x, x₀ = 0, c₁ = |x|, 𝔞 = 2, c₃ → 0: level 0 has the variance σ²/(α²T₀) for long windows. The bound
# is of order γ₀²·log(1/γ₀)/T₀, and γ₀ is free.
plant("general.proposition_3_1", "variance_of_the_corrections_only", {c4**2: 0})

# OU, f = x, 𝔞 = 2, δ = 1: as ε → 0, level 0 gives error²/ε² → σ²/(α²𝔱). Let 𝔱 → 0.
plant_early_constant("general.theorem_2_1_i", "constant_before_the_horizon_scale", C1, t_frak)

# Convex, order 1

# OU, x⋆ = 0: the stationary moment is over σ²d/(2α), and the bound is 2σ²/α. It fails from d = 4 on.
plant("convex_a1.lemma_5_1_i", "noise_moment_without_d", {noise_moment: 2 * sigma**2 / alpha})

# A rotation with L = 5α, at the largest step: one step multiplies squared distances by 0.97, and the bound
# by exp(−0.04) = 0.961.
plant(
    "convex_a1.lemma_5_1_ii.corrected", "coupling_at_the_flows_rate", {exp(-alpha * t): exp(-2 * alpha * t)}
)

# A rotation, σ → 0, γ small: at the worst x the left side exceeds the contracted gap by γ³L²|b(y)|²/(4α). The
# bound allows γ³L|b(y)|², so L > 4α fails.
plant("convex_a1.lemma_5_2_i", "new_error_without_conditioning", {gamma**2 * L**2 / alpha: gamma**2 * L})

# A rotation, α = σ = 1, x₀ = 0, γ = 1/(2L²): the two schemes have the stationary moments 4/3 and 8/7. So c₂²
# is at least of order L², while the bound is 2𝔠_u.
plant(
    "convex_a1.prop_5_1_iii", "noise_without_conditioning", {L**2 * sigma**2 * inverse(alpha) ** 2: sigma**2}
)

# OU, x⋆ = 0, f = |x|: the bias is proportional to σ, and the bound to σ². Let σ → 0.
_squared_bias = beta1(b, sigma, alpha, L, xstar, xstar) * gamma
plant("convex_a1.prop_5_2", "bound_without_root", {sqrt(_squared_bias): _squared_bias})

# A rotation, L = σ = 1, x₀ = 0, η₀ = α/2: the least c₂² is of order α⁻², and Υ₁² = 2/α. Let α → 0.
plant("convex_a1.prop_2_1.corrected", "c2_without_its_weight", {alpha * c2**2: c2**2})

# OU, f = |x|, 𝔞 = 2, δ = 1: a large κ allows a tiny surrogate of c₃, and so r₀ = 1. The bias is of order
# σγ₀ε, and σ is free.
plant_early_constant("convex_a1.remark_4_1", "constant_before_kappa", C1, kappa)

# OU, L = σ = √α, κ = d = 1, x₀ = 1/√α, f = x: Υ₁ = 1, and at a fixed ε the start leaves a bias of order x₀.
# Let α → 0.
plant(
    "convex_a1.theorem_2_2_refined",
    "start_bound_without_alpha",
    weakening={"drift_bound": norm(b(x0)) ** 2 <= kappa * (sigma**2 * d)},
)

# Convex, order 2

# OU with L = 4α, x = x⋆ = 0, t → ∞: the moment tends to σ²d/(α(2 − αγ)), and the bound is σ²d/(2α).
plant("convex_a2.lemma_5_1_i", "noise_moment_by_l", {noise_moment: 2 * sigma**2 * d / L})

# OU, α = σ = d = 1: the scheme drifts from x₀ to 0, so c₄ ≥ |x₀|, and the bound on c₄² is 𝔠_u. Let x₀ → ∞.
plant("convex_a2.lemma_5_1_iii", "spread_without_start", {_smooth_start: 0})

# b = −2x + (1 − cos 10x)/10, α = 1, L = 3, σ = 10, y = 0, x = 250γ/3, γ → 0: the left side exceeds the
# contracted gap by over 20,000γ³. The bound allows 7,267γ³.
plant("convex_a2.lemma_5_2_ii", "laplacian_by_sigma_squared", {sigma**4: sigma**2})

# OU, α = σ = 1, x = x⋆ = 0, nγ = 1: the error is of order γ² as γ → 0.
_beta2 = constants.beta2(b, sigma, alpha, L, xstar, x)
plant("convex_a2.prop_5_1_ii", "order_of_one_step", {_beta2 * gamma**2: _beta2 * gamma**3})

# A rotation, α = 1, σ → 0, γ → 0: at time 1 the two schemes are γL|b(x₀)|/(4e) apart. So c₂²/|b(x₀)|² is
# unbounded in L.
plant("convex_a2.prop_5_1_iii", "start_without_conditioning", {(L / alpha) ** 4: 1})

# A rotation, α = σ = 1, x₀ = 0, f = |x|: the least c₃ is of order L², and Υ₂ stays bounded. Let L → ∞.
plant("convex_a2.prop_2_2", "c3_over_l_squared", {alpha**2 * c3**2 / L**4: alpha**2 * c3**2 / L**2})

# For a small ε, τ = T₀ is allowed, and then the estimator is 0. OU, f = x + K: the error is |K|.
plant("convex_a2.remark_4_1", "warm_start_of_any_length", dropping=["tau_le_half"])

# OU, α = d = 1, x₀ = 0, f = x: level 0 gives error²/ε² of order σ. Let σ → ∞.
_logarithm = log(inverse(largest_first_step))
plant(
    "convex_a2.theorem_2_3_refined",
    "horizons_linear_in_size",
    {noise_size * _logarithm: sqrt(noise_size) * _logarithm},
)

# Queue

# With one phase Q = 1 and V = y² + κ·min(y, 0)² + ĉ₂, whose second derivative jumps by 2κ at 0.
_total = Sum(model.y(model.i), model.i)
plant("queue.lyapunov_a4_a7", "cutoff_with_a_kink", {lyapunov.cutoff(_total): Max(0, _total)})

# One phase, α = 1, β = 0, V = x², c₁ = ℓ = 2, t = 1: the fourth moment exceeds x⁴·exp(−4) by a multiple of
# x², and the bound by a constant.
_power = lyapunov.V(model.x) ** lyapunov.ell
plant(
    "queue.lemma_a_1_moments",
    "start_forgotten_at_rate_ell",
    {exp(-lyapunov.c1 * processes.t) * _power: exp(-(lyapunov.ell * lyapunov.c1) * processes.t) * _power},
)

# One phase, α = 1, β = 0, V = x², ℓ = 2, t = 0, ν = δₓ: the weighted distance exceeds x⁴, and the bound is
# C(1 + x²).
_V = lyapunov.V(model.y)
plant(
    "queue.lemma_a_1_ergodicity",
    "weighted_distance_by_first_moment",
    {integral(model.y, _V**lyapunov.ell, processes.nu): integral(model.y, _V, processes.nu)},
)

# After k = 0 steps the chain is still at x, so a ball that misses x has the chance 0.
plant("queue.lemma_a_2", "reaches_in_no_steps", dropping=["k_pos"])

# One phase, α = σ = 1, β = 0, V = x², c₁ = 1/2, ℓ = c̆ = 1, x = 0: a step gains η, and the bound is
# η/2 + o(η).
plant("queue.lemma_a_4", "offset_not_divided_by_rate", {lyapunov.cl / lyapunov.c1: lyapunov.cl})

# Every probability ν is now allowed. For a Cauchy law and k = 0, d_W is infinite.
_second_moment = lower_integral(model.x, enorm(model.x) ** 2, processes.nu)
plant(
    "queue.proposition_2_1", "moment_may_be_infinite", {_second_moment < infinity: _second_moment <= infinity}
)

# One phase, α = 1, β = 0, h = |x|: the two sides of the Stein equation differ by σ²f″/2. That is not 0
# everywhere, since an affine f has an affine 𝒜f.
_second_order = processes.generator.body.children[1]
plant("queue.lemma_2_2", "generator_without_half", {_second_order: _second_order.children[1]})

# One phase, α = 1, β = 0, h = |x|: E|J|/η tends to σ²μ(|f″|)/2 > 0, and the claimed order exceeds 1.
_hessian = processes.partial2(stein.solution, model.i, model.j, Var("w", model.State))
plant("queue.claims_2_7_2_8", "remainder_of_first_order", {_hessian: 0})

# Rényi

# For f = βx²/2 the constant is now βη/2 too small. At a fixed x and B → ∞ the shift tends to βη/2, and the
# excess to 0.
plant(
    "renyi.clipped_gradient_program",
    "constant_without_smoothing",
    {integral(renyi.z, renyi.f(renyi.h + renyi.z), renyi.P): renyi.f(renyi.h)},
)

# f = βx²/2, β = 1/2000, η = 10⁴, B = 1, ℓ = 2, x₀ = x₊ = 0: V grows at least like βx²/2 and βη = 5. So
# exp(2ℓV) is not integrable under q.
plant("renyi.clipped_mean_exponential", "step_not_squared", {1 / renyi.eta**2: 1 / renyi.eta})

# For f = 0 the tilted proposal has the variance η, and the Gibbs law η/2.
plant("renyi.ideal_rgo_identification", "penalty_without_two", {2 * renyi.eta: renyi.eta})

# ℓ = d = 1/100, B = 1: the left side of the step condition is 0.0128β², so β = η = 1 meets it.
plant("renyi.step_implies_ideal", "any_positive_order", weakening={"ell": 0 < renyi.ell})

# For f = gx the estimator vanishes and the left side is q. The right side is q moved by −ηg.
plant("renyi.tilt_identity", "ideal_law_about_the_proposal", {renyi.gaussian_at(renyi.x0): renyi.q})

# For D = 1 the tilt changes nothing, so the reverse density is 1, and the formula gives exp(−2).
_reciprocal = exp(-steps.D(steps.x))
plant(
    "renyi.density_formulas", "reverse_divided_by_normalizer", {_reciprocal * steps.Z: _reciprocal / steps.Z}
)

# Two equal atoms, D = ±2, ℓ = 2: `product` reads cosh²2 ≤ e², that is 14.2 ≤ 7.4.
_envelope = steps.moment(steps.jensen_reverse.given[-1] * abs(steps.D(steps.x)))
plant("renyi.jensen_reverse", "product_by_one_factor", {_envelope**2: _envelope})

# μ exponential of mean 1, D = x/3, ℓ = 2: exp(2ℓ|D|) is not integrable, so its integral is 0 in Lean, and
# `square` reads 9 ≤ 0.
plant(
    "renyi.jensen_forward",
    "half_the_moment",
    weakening={"integrable": steps.has_moment(renyi.ell * abs(steps.D(steps.x)))},
)

COLLECTION = ROUND.collection()
