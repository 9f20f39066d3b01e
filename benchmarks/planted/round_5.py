"""Round 5 of the errors planted in the catalogue: 60 false variants, the first 20 in the goal theorems.

They were written without sight of the search. The labels are model-made: each rests on the argument in its
comment, and none is machine-checked. OU is the drift b = −αx, with L = α unless another L is named. A
rotation is the plane drift whose eigenvalues have real part −α and modulus L.
"""

from planting import Round

from lemmalab import (
    NAT,
    exists,
    exp,
    forall,
    gradient,
    integral,
    inverse,
    lam,
    log,
    norm,
    push_forward,
    real,
    sqrt,
    standard_gaussian,
    variables,
)
from lemmalab.statements.mathlib.probability import evariance
from lemmalab.statements.papers.convex_a1 import goals as contractive
from lemmalab.statements.papers.convex_a1.constants import Upsilon1Sq, beta1
from lemmalab.statements.papers.convex_a2 import constants
from lemmalab.statements.papers.general import bounds, setting as general
from lemmalab.statements.papers.langevin.hypotheses import top_step
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.statements.papers.langevin.multilevel import (
    C1,
    R,
    ca,
    da,
    eps,
    gamma0,
    half,
    kappa,
    level_decay,
    levelStep,
    r0,
    s,
    t_frak,
    two,
)
from lemmalab.statements.papers.langevin.setting import gridTime, lipConst
from lemmalab.statements.papers.langevin.symbols import (
    B,
    L,
    P,
    W,
    a,
    alpha,
    b,
    c1,
    c4,
    cu,
    d,
    delta,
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
from lemmalab.statements.papers.queue import chain, distances, lyapunov, model, processes
from lemmalab.statements.papers.renyi import setting as renyi, steps

ROUND = Round(5)
plant, plant_early_constant = ROUND.plant, ROUND.plant_early_constant

# The goals

# OU, f = x, 𝔞 = δ = r₀ = 1: level 0 has a variance of order ε/R², and R is of order log(1/ε). So error/ε is
# unbounded as ε → 0.
plant(
    "general.theorem_2_1_ii",
    "horizons_linear_in_accuracy",
    {t_frak * inverse(eps) ** 2: t_frak * inverse(eps)},
)

# b = −μx, α = σ = 1, x₀ = 0, f = x, c₁ = 0, 𝔞 = 2: (H₁) now holds for every μ, and 𝔱 may be of order 1/μ. For
# small ε, error²/ε² ≈ 1/(μ²𝔱), which is unbounded as μ → 0.
_mean = integral(omega, f(general.eulerChain(b, general.sigma, gamma, x0, B(level), n, omega)), P)
_settles = abs(_mean - general.scheme_mean) <= c1(x0) * general.lipConst(f) * exp(-alpha * (n * gamma))
plant(
    "general.theorem_2_1_ii",
    "mixing_from_the_start_only",
    weakening={"h1": forall(level, *general.each_step, n, _settles)},
)

# At 𝔞 = 1 the cost is (1 + 3R/2)·T₀/γ₀, and the bound 2R·T₀/γ₀. It fails at R = 1: r₀ = δ = 1, ε = 3/4.
plant("general.theorem_2_1_ii", "cost_of_two_per_level", {real(5) / 2: two})

# OU, f = |x|: no level compares the steps γ₀ and γ₀/2, so a bias of order γ₀ stays as ε → 0.
_correction, _too_fine = (
    general.Gproc(b, general.sigma, f, levelStep(gamma0, rank), x0, B(level + 1), s, omega)
    for rank in (level, level + 1)
)
plant("general.theorem_2_1_ii", "corrections_one_level_too_fine", {_correction: _too_fine})

# α = 1/100, L = 1/10, γ₀ = 1/2, and a rotation whose modulus is √L: a step multiplies squared lengths by
# 1.015. So the variance of level 0 grows exponentially with its horizon.
plant(
    "convex_a1.theorem_2_2",
    "lipschitz_in_squares",
    weakening={"lipschitz": forall(x, y, norm(b(x) - b(y)) ** 2 <= L * norm(x - y) ** 2)},
)

# OU, σ = d = 1, x₀ = 0, γ₀ = 1/2, ε = 1/10, f = x: Υ₁ = 1, and level 0 has a variance of order 1/α. Let
# α → 0.
plant("convex_a1.theorem_2_2", "spread_without_alpha", {inverse(alpha) * sigma**2 * d: sigma**2 * d})

# The cost is over 3/5 of the true bound, and this one is 1/Υ₁ of it. Any Υ₁ ≥ 5/3 fails.
_per_size, _size = 5 * log(inverse(gamma0)) / (2 * alpha * gamma0), contractive.TUNING.size
plant("convex_a1.theorem_2_2", "cost_linear_in_size", {_per_size * _size**2: _per_size * _size})

# OU, f = |x|: the scheme with step γ now has a variance of order γ. So the estimator's mean tends to 0 with
# ε, while π(f) > 0.
_increment = W(gridTime(n + 1, gamma), omega) - W(gridTime(n, gamma), omega)
plant(
    "convex_a1.theorem_2_2", "increment_scaled_twice", {sigma * _increment: sigma * sqrt(gamma) * _increment}
)

# OU, α = 1/2, σ = d = 1, x₀ = 0, f = x: for small ε, level 0 gives error²/ε² ≈ 1/(2·log(1/γ₀)). Let γ₀ → 1.
plant("convex_a2.theorem_2_3", "step_may_exceed_a_half", weakening={"step_bound": gamma0 <= top_step})

# A rotation in each plane, α = σ = 1, x₀ = 0, f = |x|, the largest step: Υ₂² = d/L² + √d, and the bias is of
# order √d·ε/Υ₂. With d = L⁴ that is Lε, and L is free.
plant("convex_a2.theorem_2_3", "spread_by_root_d", {sigma**2 * d / alpha: sigma**2 * sqrt(d) / alpha})

# As R → ∞ the cost tends to L/α times this bound. Any L > α fails.
plant("convex_a2.theorem_2_3", "cost_by_l", {gamma0 * alpha: gamma0 * L})

# OU, f = Kx: the schedule and the bound do not depend on K, and the error is proportional to K.
plant("convex_a2.theorem_2_3", "error_without_lipschitz_constant", {C1 * lipConst(f): C1})

# One phase, α = 1, β = 0: the chain's law has the variance σ²η/(2 − η), so d_W tends to σ/√π as η → 0.
plant("queue.theorem_1_2_i", "noise_linear_in_step", {sqrt(chain.eta): chain.eta})

# Two phases, p = (0, 1), P = 0, v = (3/η₀, 1): at η = η₀ a step multiplies x₁ by −2 and adds noise. So the
# chain has no invariant law.
plant_early_constant("queue.theorem_1_2_i", "threshold_before_the_model", chain.eta0, model.M)

# One phase, α = 1, β = 0: the laws are centred Gaussians of different variances. With h = K|x| and K → ∞,
# d_W is infinite.
_rise, _run = abs(processes.h(model.x) - processes.h(model.y)), norm(model.x - model.y)
plant(
    "queue.theorem_1_2_i",
    "test_functions_of_any_slope",
    {distances.IsLip1.body: exists(chain.K, forall(model.x, model.y, _rise <= chain.K * _run))},
)

# The semigroup that stands still keeps μ = δ₀. With one phase, α = 1 and β = 0, d_W tends to σ/√π.
plant("queue.theorem_1_2_i", "any_semigroup", dropping=["transition"])

# f = βη·cos(x/√η), x₀ = x₊ = 0, B = 1, ℓ = 2, βη → 0: m misses the log density by βη times a function of x/√η
# that is not constant. So the left side is of order (βη)², and the bound of order exp(−1/(8βη)).
_direction = renyi.estimator.body.children[0].children[1]
plant(
    "renyi.clipped_renyi_comparison",
    "cosine_derived_without_minus",
    {_direction: _direction.children[0] + _direction.children[1]},
)

# f = βx²/2, x₀ = x₊ = 0, B = 1, ℓ = 2, βη = 1/200, η → 0: W is almost always clipped to B, so q̂ tends to q.
# The left side tends to about 10⁻⁵, and the bound is 2·exp(−23).
_noise_law = push_forward(standard_gaussian(renyi.E), lam(renyi.z, sqrt(renyi.eta) * renyi.z))
plant("renyi.clipped_renyi_comparison", "auxiliary_noise_unscaled", {_noise_law: standard_gaussian(renyi.E)})

# f = −βx²/2, β = 1/η = 384, B = 1, ℓ = 2, x₀ = x₊ = 0 meet the step condition. Then exp(−f) is not integrable
# under the Gaussian, and π is no probability.
plant("renyi.clipped_renyi_comparison", "step_linear_in_beta", {64 * renyi.beta**2: 64 * renyi.beta})

# f = β|x|²/2, x₊ = 0, |x₀| = d√η, B = 1, ℓ = 2, βη = 1/(20√d): the means of π and q are about √d/20 standard
# deviations apart, and q̂ is within a factor e² of q. Let d → ∞, while the bound stays below 2e².
plant("renyi.clipped_renyi_comparison", "reach_linear_in_d", {renyi.reach: renyi.d * sqrt(renyi.eta)})

# General

# OU, f = x, c₁ = |x|, τ = T/2: as γ → 0 and T → ∞ the left side is 1/α times this bound. Any α < 1 fails.
plant("general.lemma_3_1", "without_mixing_time", {alpha * bounds.T: bounds.T})

# OU, f = |x|, 𝔞 = 2, δ = 1, T₀ → ∞: the bias is of order γ_R, and the bound tends to c₃γ_R². Let R → ∞.
plant(
    "general.proposition_3_2",
    "bias_at_the_strong_order",
    {levelStep(gamma0, R) ** delta: levelStep(gamma0, R) ** a},
)

# f = 1, R = 0, window [1, 2]: the estimator is 1, so its variance is 0, and the right side is 1.
plant(
    "general.display_32",
    "levels_not_centred",
    {evariance(general.level_term, P): l2(general.level_term(omega)) ** 2},
)

# b = −5x, f = x, α = σ = 1, η₀ = 1/10, γ = γ₀ = 1/2: a coarse step multiplies x by −3/2. So the variance is
# unbounded in T, while the bound falls.
plant("general.lemma_3_2", "step_beyond_the_assumptions", weakening={"gamma0_range": 0 <= gamma0})

# OU, f = x, 𝔞 = 2, long windows: level R has a variance of order γ_R²/T_R, that is 2^R/T₀. The bound does not
# depend on R.
plant("general.proposition_3_3", "horizons_shrink_twice_as_fast", {level_decay: two ** (-(1 + a) * level)})

# At 𝔞 = 1 the cost is (1 + 3R/2)·T₀/γ₀, which exceeds (1 + R)·T₀/γ₀ for every R ≥ 1.
plant("general.display_28", "coarse_schemes_for_free", {real(3) / 2 * R: real(R)})

# b = −x, σ = 2 + sin(x)/2, f = x, x₀ = 0, c₁ = |x|, 𝔞 = 1, c₃ → 0: for long windows each level has a variance
# of order γ₀/T₀. Their sum grows like R, and the bound does not.
plant("general.proposition_3_1", "variance_without_level_count", {general.minTerm(a, R): 1})

# OU, 𝔞 = δ = 1, r₀ = ε = 1/2: R = 0, so every horizon and τ are 0, and so is the estimator. For f = x + K the
# error is |K|, and the constant comes before f.
plant("general.theorem_2_1_i", "r0_may_be_below_one", weakening={"r0_ge_one": 0 < r0})

# Convex, order 1

# OU, α = σ = d = 1: the stationary moment about x⋆ exceeds |x⋆|², and the bound is 3|x⋆| + 2. Take x⋆ = 4.
plant("convex_a1.lemma_5_1_i", "drift_not_squared", {norm(b(xstar)) ** 2: norm(b(xstar))})

# A rotation with L = 5α and γ = α/L², from a far x: one step multiplies the distance by 0.980, and the bound
# on W₂ by exp(−0.03) = 0.970.
plant(
    "convex_a1.lemma_5_1_ii.corrected", "step_twice_as_long", weakening={"step_bound": gamma <= alpha / L**2}
)

# OU, α = d = 1, x₀ = 0: c₄ is at least c₁(0) = √2·σ, and the bound is of order σ². Let σ → 0.
plant("convex_a1.lemma_5_1_iii.corrected", "c4_not_squared", {c4**2: c4})

# OU, α = y = 1, x = 0, γ = 3, σ → 0: the left side tends to 4, and the right side to exp(−3).
plant("convex_a1.lemma_5_2_i", "drift_at_the_other_start", {norm(b(y)) ** 2: norm(b(x)) ** 2})

# A rotation, α = nγ = 1, x⋆ = 0, σ → 0, γ near 1/(2L²): as L → ∞ the error tends to 0.011·|x|². The bound is
# |x|²/(2L).
plant("convex_a1.prop_5_1_i", "start_without_conditioning", {L**2 / alpha: L})

# A rotation, α = σ = 1, x⋆ = 0, γ = 1/(2L²), f = |x|: the two laws have the variances 1/2 and 2/3 for every
# L. The bound is of order 1/L.
_beta1 = beta1(b, sigma, alpha, L, xstar, xstar)
plant("convex_a1.prop_5_2", "step_outside_the_root", {sqrt(_beta1 * gamma): sqrt(_beta1) * gamma})

# OU, α = d = 1, x₀ = 0: c₄² is at least 2σ², and the bound is of order σ. Let σ → ∞.
_squared_size = Upsilon1Sq(b, sigma, alpha, x0)
plant("convex_a1.prop_2_1.corrected", "size_not_squared", {cu * _squared_size: cu * sqrt(_squared_size)})

# OU, α = σ = d = 1, κ = x₀², f = x: the schedule does not depend on x₀. At a fixed ε the start leaves a bias
# proportional to x₀.
plant_early_constant("convex_a1.theorem_2_2_refined", "constant_before_kappa", C1, kappa)

# Convex, order 2

# OU with L = 10α, x⋆ = 0, σ → 0: |x|² decays at a rate near 2α, and the bound at the rate 5α.
plant("convex_a2.lemma_5_1_i", "rate_by_l", {exp(-(alpha / 2) * t): exp(-(L / 2) * t)})

# OU, d = 1, x = y = 0, γ → 0: the left side is α²σ²γ³/3, and the right side 2α³σ²γ³/3. Any α < 1/2 fails.
_frobenius = constants.jacFrob.body
plant("convex_a2.lemma_5_2_ii", "frobenius_norm_without_root", {_frobenius: _frobenius.children[0]})

# A rotation, L = σ = 1, x = x⋆ = 0, γ small, n → ∞: the error is about γ²/(8α³), and the bound about
# 8γ²/(3α²). Let α → 0.
_noise_weight = 2 * L**4 * sigma**2
plant(
    "convex_a2.prop_5_1_ii", "noise_short_of_one_alpha", {_noise_weight / alpha**3: _noise_weight / alpha**2}
)

# OU: the two schemes are of order γ apart in L², so no c₂ bounds that by c₂γ² as γ → 0.
plant("convex_a2.prop_5_1_iii", "confluence_order_not_halved", {gamma ** (a / 2): gamma**a})

# OU, α = σ = 1, x⋆ = 0, f = |x|: the bias is of order √d·γ, and the bound does not depend on d.
_weight = constants.A2(b, sigma, alpha, L)
plant("convex_a2.prop_5_2", "beta_without_d", {_weight * d: _weight})

# OU with L = 1, x₀ = 1/α, σ → 0: Υ₂ tends to 1. The scheme drifts from x₀ to 0, so c₄ ≥ 1/α, and α is free.
_start = norm(b(x0)) ** 2
plant("convex_a2.prop_2_2", "start_by_l", {inverse(alpha**2) * _start: inverse(L**2) * _start})

# At 𝔞 = 2 the bound is T₀/γ₀, the cost of level 0 alone, and R ≥ 1.
plant("convex_a2.remark_4_1", "cost_by_the_variance_factor", {ca(a): da(a)})

# The factor 2 of 1/γ₀ = 2L²/α is lost. As R → ∞ the cost tends to twice this bound.
plant("convex_a2.theorem_2_3_refined", "cost_constant_unchanged", {2 * sqrt(2) + 1: half + sqrt(2)})

# Queue

# V(0) = ĉ₂ is positive, and the upper bound is now 0 there.
_quadratic = lyapunov.C_upper * norm(model.x) ** 2
plant("queue.lyapunov_a4_a7", "upper_bound_without_offset", {_quadratic + lyapunov.C_offset: _quadratic})

# One phase, α = σ = 1, β = 0, V = x², c₁ = 2: at x = 1, 𝒜Vˡ + 2Vˡ = 2ℓ² − 3ℓ + 2, which is unbounded in ℓ.
plant_early_constant("queue.lemma_a_1_generator", "one_offset_for_all_powers", lyapunov.cl, lyapunov.ell)

# One phase, α = σ = ℓ = 1, β = 0, V = x², ν = δ₀, t = 0: the total variation is 2, and the weighted one is
# μ(V) = 1/2.
_weight_at = distances.weight(model.x)
plant("queue.lemma_a_1_ergodicity", "weight_without_one", {1 + _weight_at: _weight_at})

# Two phases, R = I, α = 1, η = 1/2, σ = diag(1, s), f = sign(x₂): the greatest slope is 1/(s√π). The bound
# does not depend on s ≤ 1.
plant(
    "queue.lemma_a_2",
    "inverse_of_the_norm",
    {model.op_norm(inverse(model.noise)): inverse(model.op_norm(model.noise))},
)

# One phase, α = 1, β = 0, x = 0, ℓ = 1: the increment has a mean square of about σ²t as t → 0, against t².
_time = real(chain.time)
plant("queue.lemma_a_3", "increment_of_order_one", {_time**lyapunov.ell: _time ** (2 * lyapunov.ell)})

# One phase, α = 1, β = 0, V = x², c₁ = 2, ℓ = 1, x → ∞: a step multiplies V by (1 − η)². The factor is now
# 1 − 4η + o(η).
_remainder = chain.Ct * chain.eta ** (real(3) / 2)
plant(
    "queue.lemma_a_4",
    "twice_the_rate",
    {exp(-lyapunov.c1 * chain.eta) + _remainder: exp(-2 * lyapunov.c1 * chain.eta) + _remainder},
)

# For ν = δ₀ and k = 0 the total variation is 2 at every step, and the bound tends to 0 with η.
plant("queue.proposition_2_1", "prefactor_not_inverted", {inverse(chain.eta): chain.eta})

# One phase, α = 1, β = 0, h = |x|: 𝒜f = h − μ(h), and μ(h) = σ/√π is not 0.
_test = processes.h(model.x)
plant(
    "queue.lemma_2_2",
    "equation_not_centred",
    {_test - integral(model.y, processes.h(model.y), processes.mu): _test},
)

# Rényi

# For an affine f the accepted attempt makes B queries on average, and they are no longer counted. So the
# cost is 2B·exp(B) − B, and the formula gives 2B·exp(B).
_attempt, _earlier = variables("n i", NAT)
plant(
    "renyi.clipped_gradient_program",
    "accepted_attempt_not_counted",
    {_earlier < _attempt: _earlier <= _attempt},
)

# f = βx²/2, x₀ = x₊ = 0, ℓ = 8, B = 16, βη = 1/65: V grows at least like βx²/2, and 2ℓ²βη > 1. So exp(2ℓ²V)
# is not integrable under q.
_excess = renyi.V(renyi.x)
plant(
    "renyi.clipped_mean_exponential", "order_squared", {2 * renyi.ell * _excess: 2 * renyi.ell**2 * _excess}
)

# For f = βx²/2 the tilted proposal is the ideal law tilted again by β(x₊ − x₀)·x. They differ if x₊ ≠ x₀.
plant(
    "renyi.ideal_rgo_identification",
    "proposal_by_the_gradient_at_the_start",
    {renyi.eta * gradient(renyi.f, renyi.xp): renyi.eta * gradient(renyi.f, renyi.x0)},
)

# At k = α = 0 the hypotheses hold for any probability. For a Cauchy law, D = x is not integrable.
plant("renyi.exponential_domination", "integrable_from_order_zero", {1 <= steps.k: 0 <= steps.k})

# μ exponential of mean 1, D = x, ℓ = 1: exp(D) is not integrable, so the tilt is the zero measure in Lean.
# The reverse integral is 0, and the right side is 0⁰ = 1.
plant("renyi.power_identities", "tilt_may_not_exist", dropping=["integrable"])

# D = 1 and ℓ = 3: `envelope` reads e⁴ ≤ e³.
plant(
    "renyi.jensen_reverse",
    "envelope_without_two",
    {steps.H: steps.moment(renyi.ell * abs(steps.D(steps.x)))},
)

# Two equal atoms, D = ±1, ℓ = 2: `exp_mean` reads 1 ≤ 1/cosh²1.
_inverse_power, _mean_decay = (
    steps.Z**-renyi.ell,
    exp(-renyi.ell * integral(steps.x, steps.D(steps.x), steps.mu)),
)
plant(
    "renyi.jensen_forward",
    "jensen_the_wrong_way",
    {_inverse_power <= _mean_decay: _mean_decay <= _inverse_power},
)

# μ₂ = δ₀, μ₁ = ∞·δ₀, ℓ = 1: the density is ∞, which is 0 as a real number. So the left side is 0, and the
# right side ∞.
plant("renyi.ennreal_transfer", "any_numerator", dropping=["sigma_finite"])

COLLECTION = ROUND.collection()
