"""Round 3 of the errors planted in the catalogue: 60 false variants, the first 20 in the goal theorems.

They were written without sight of the search. The labels are model-made: each rests on the argument in its
comment, and none is machine-checked. OU is the drift b = −αx, with L = α unless another L is named. A
rotation is the plane drift whose eigenvalues have real part −α and modulus L.
"""

from fractions import Fraction

from planting import Round

from lemmalab import (
    NNREAL,
    LipschitzWith,
    Max,
    Min,
    Var,
    assume,
    clause,
    enorm,
    exists,
    exp,
    forall,
    gradient,
    integral,
    inverse,
    log,
    logb,
    lower_integral,
    nat_ceiling,
    nat_floor,
    norm,
    of_real,
    real,
    sqrt,
    transpose,
)
from lemmalab.statements.mathlib.matrices import PosDef, PosSemidef
from lemmalab.statements.papers.convex_a2 import constants, goals as smooth
from lemmalab.statements.papers.general import bounds, setting as general
from lemmalab.statements.papers.langevin.assumptions import first_order, second_order
from lemmalab.statements.papers.langevin.hypotheses import HALF
from lemmalab.statements.papers.langevin.multilevel import (
    R,
    ca,
    eps,
    gamma0,
    half,
    levelStep,
    r0,
    s,
    scheduled_horizons,
    t_frak,
    tau,
    two,
)
from lemmalab.statements.papers.langevin.setting import CondC, drift_moment, eulerChain, noise_moment
from lemmalab.statements.papers.langevin.symbols import (
    B,
    L,
    P,
    W,
    a,
    alpha,
    b,
    c1,
    c2,
    c3,
    c4,
    cu,
    d,
    delta,
    eta0,
    f,
    gamma,
    level,
    omega,
    pi,
    sigma,
    x,
    x0,
    xstar,
)
from lemmalab.statements.papers.queue import chain, lyapunov, model, processes
from lemmalab.statements.papers.renyi import setting as renyi, steps
from lemmalab.statements.papers.renyi.vocabulary import nonnegative_by

ROUND = Round(3)
plant = ROUND.plant

# The goals

# OU, 𝔞 = δ = r₀ = 1, c₄ ≥ 1, ε = 0.9: R = 0, so every horizon and τ are 0, and so is the estimator. For
# f = x + K the error is |K|.
_levels = logb(2, r0 / eps) / delta
plant("general.theorem_2_1_ii", "levels_rounded_down", {nat_ceiling(_levels): nat_floor(_levels)})

# OU, f = x, 𝔞 = 2, ε small: error²/ε² ≈ σ²/(α²𝔱), and 𝔱 may now be of order γ₀²·log(1/γ₀). Let γ₀ → 0.
_scales = c2**2 * gamma0**a * log(inverse(gamma0)), c4**2
plant("general.theorem_2_1_ii", "horizon_by_the_smaller_scale", {Max(*_scales): Min(*_scales)})

# OU, f = |x|, 𝔞 = 2: τ = T₁ is allowed. Level 1 then vanishes, and a bias of order γ₀ stays as ε → 0.
plant(
    "general.theorem_2_1_ii",
    "warm_start_against_level_zero",
    weakening={"tau_le_half": tau <= scheduled_horizons(0) / 2},
)

# b = −x, σ = 2 + sin(x)/2, f = x, 𝔞 = δ = 1: each level has a variance of order γ_r/T_r, that is γ₀ε²/𝔱.
# So error²/ε² grows like R as ε → 0.
_scale = t_frak * inverse(eps) ** 2
plant("general.theorem_2_1_ii", "horizons_without_levels", {_scale * R**2: _scale})

# b = −μx, α = L = σ = 1, x₀ = 0, f = |x|, ε fixed: as μ → 0 the estimator stays bounded and π(f) → ∞.
plant("convex_a1.theorem_2_2", "drift_only_monotone", weakening={"contraction": CondC(b, 0)})

# The cost is over 3/5 of the true bound, and this one is α times it. Any α ≤ 3/5 fails.
plant("convex_a1.theorem_2_2", "cost_without_alpha", {2 * alpha * gamma0: 2 * gamma0})

# OU, α = d = 1, x₀ = 0, f = x: level 0 gives error²/ε² of order σ/R², and R is of order log σ. Let σ → ∞.
plant("convex_a1.theorem_2_2", "size_linear_in_sigma", {inverse(alpha) * sigma**2: inverse(alpha) * sigma})

# OU, f = |x|: the corrections add the bias of level 0 once more, so the error does not tend to 0 with ε.
_cell = nat_floor(s / (gamma0 / 2 ** (level - 1)))
_fine = f(eulerChain(b, sigma, gamma0 / 2**level, x0, B(level), 2 * _cell, omega))
_coarse = f(eulerChain(b, sigma, gamma0 / 2 ** (level - 1), x0, B(level), _cell, omega))
plant("convex_a1.theorem_2_2", "coarse_minus_fine", {_fine - _coarse: _coarse - _fine})

# OU, f = |x|: the bias is of order 2^(−R), which is now ε^0.693.
_ratio = smooth.TUNING.size / eps
plant("convex_a2.theorem_2_3", "levels_by_natural_logarithm", {logb(2, _ratio): log(_ratio)})

# OU, f = x: every level with T_r ≥ 2τ has a variance of order γ_r²/T_r, the same multiple of ε². Their
# number grows like log(1/ε).
plant(
    "convex_a2.theorem_2_3",
    "horizons_quartered",
    {two ** (-(real(3) / 2) * level): two ** (-two * level)},
)

# The cost tends to 4.62·T₀/γ₀ as R → ∞, and the bound is 3.41·T₀/γ₀.
plant("convex_a2.theorem_2_3", "cost_of_fine_schemes_only", {half + sqrt(2): sqrt(2)})

# The fine scheme is read at half the time. OU, f = x: level R has a variance of order 1/T_R, that is √ε.
plant("convex_a2.theorem_2_3", "fine_scheme_at_coarse_index", {2 * _cell: _cell})

# With one phase and α = 1 the chain's law tends to a Gaussian of variance σ², and μ has the variance σ²/2.
plant("queue.theorem_1_2_i", "noise_of_langevin", {sqrt(chain.eta): sqrt(2 * chain.eta)})

# Two phases, R = I, α = 1: the covariances are σσ′/2 and, as η → 0, σ′σ/2. They differ for a shear σ.
plant(
    "queue.theorem_1_2_i",
    "noise_transposed",
    {model.mv(model.sigma, model.z): model.mv(transpose(model.sigma), model.z)},
)

# At η = 0 the chain stands still, so every law is invariant.
plant("queue.theorem_1_2_i", "step_may_vanish", weakening={"step_pos": 0 <= chain.eta})

# The zero measure and every multiple of the invariant law are kept by a step, so uniqueness fails.
_invariant_law = processes.IsEMInvariant.body
plant("queue.theorem_1_2_i", "invariant_measure_of_any_mass", {_invariant_law: _invariant_law.children[1]})

# f = β|x|²/2, B = 1, ℓ = 2, βη = 1/(16√d), d → ∞: the law of W has an unbounded limit, so the left side has
# a positive one, while K = 2√d.
_spread = 40 * renyi.beta**2
plant("renyi.clipped_renyi_comparison", "rate_without_d", {_spread * renyi.d: _spread})

# f = −x²/2, β = 1, ℓ = 100, η = 1/90, B = 100: q̂ has the tails of q and ℓβη > 1, so the forward integral is
# infinite.
plant("renyi.clipped_renyi_comparison", "step_linear_in_order", {renyi.ell**2: renyi.ell})

# For f = gx the estimator vanishes, and q̂ and π are Gaussians 2ηg apart. Let g → ∞, with x₊ at the centre.
_move = renyi.eta * gradient(renyi.f, renyi.xp)
plant("renyi.clipped_renyi_comparison", "proposal_uphill", {renyi.x0 - _move: renyi.x0 + _move})

# f = β√(η² + x²), β = 1/(32η), B = 1, ℓ = 2, x₀ = x₊ = 0, η → 0: π is far narrower than q, and q̂ is within
# a factor e² of q. So the forward integral is unbounded.
plant(
    "renyi.clipped_renyi_comparison",
    "potential_lipschitz",
    weakening={"lipschitz": LipschitzWith(renyi.from_positive(renyi.beta), renyi.f)},
)

# General

# OU, f = x, c₁ = |x|, α = γ = τ = x = 1, m = T = 2: the window reads only the start, and 1 > 1/e.
plant("general.lemma_3_1", "without_reading_delay", {exp(alpha * (bounds.m * gamma)): 1})

# OU, f = x, x₀ = 1, 𝔞 = 2, c₃ → 0, T_R and τ fixed: the start leaves a bias of order 2^(−R) in level R, and
# the bound is of order 1/T₀, that is 2^(−3R/2).
_last_level = two ** ((1 + a) / 2 * R)
plant("general.proposition_3_2", "start_of_level_zero_only", {_last_level: 1})

# b = −x, f = x, σ = γ₀ = R = 1, x₀ = 0, windows [1, 2], one motion W: the levels are W(1) and −W(1/2)/2,
# with the covariance −1/4.
plant("general.display_32", "levels_may_share_noise", dropping=["independent"])

# OU, f = x, T = τ + γ → ∞: the variance has a positive limit, and the bound tends to 0.
_factor = 16 * exp(1) * inverse(alpha) * Max(c2**2, c2 * c4) * general.lipConst(f) ** 2
plant("general.lemma_3_2", "horizon_for_window", {_factor / (bounds.T - tau): _factor / bounds.T})

# b = −μx, α = σ = 1, f = x, x₀ = 0, c₁ = 0: level 0 has the variance 1/(μ²T₀), and the bound is of order
# 1/(μT₀). Let μ → 0.
plant("general.proposition_3_3", "without_mixing", dropping=["h1"])

# At 𝔞 = 2 the cost tends to 4.62·T₀/γ₀ as R → ∞, and the bound is 2.5·T₀/γ₀.
plant("general.display_28", "ratio_squared", {two ** ((a - 1) / 2): two ** (a - 1)})

# OU, f = |x|, δ = 1, the least c₃, T₀ → ∞: the left side is of order σ² and the right of order σ. Let σ → ∞.
_bias = (
    c3 * levelStep(gamma0, R) ** delta + cu * c1(x0) / (alpha * general.T0) * exp(-alpha * tau) * _last_level
)
plant("general.proposition_3_1", "bias_not_squared", {_bias**2: _bias})

# At 𝔞 = 2 level 0 alone costs 𝔱ε⁻²/γ₀, and the bound is 4.62·𝔱ε⁻². Any γ₀ ≤ 1/5 fails.
plant("general.theorem_2_1_i", "cost_in_time", {ca(a) * inverse(gamma0): ca(a)})

# Convex, order 1

# OU with L = 2α, σ → 0: the stationary moment about x⋆ is |x⋆|², and the bound 3|x⋆|²/4.
plant("convex_a1.lemma_5_1_i", "drift_moment_by_l", {2 / alpha**2: 2 / L**2})

# OU, x⋆ = 0, |x|² = 2σ²d/α: c₁(x) = |x|, while the mean square distance from x exceeds |x|².
_distances = norm(x - xstar), sqrt(drift_moment + noise_moment)
plant("convex_a1.lemma_5_1_ii.corrected", "c1_by_maximum", {_distances[0] + _distances[1]: Max(*_distances)})

# OU, α = γ = y = 1: the mean gap is ((x − y) + 1)/e, whose square beats (x − y)²/e² by a term linear in x.
plant("convex_a1.lemma_5_2_i", "contraction_of_the_flow", {exp(-alpha * gamma): exp(-2 * alpha * gamma)})

# OU, x = x⋆ = 0, n = 1: the error is proportional to d, and the bound does not depend on d.
_noise = 3 * L**2 * sigma**2
plant("convex_a1.prop_5_1_i", "beta_without_d", {_noise * d: _noise})

# OU, x₀ = 0: at order 2 the least c₂² is of order ασ²d, and the bound of order σ²d. Let α → ∞.
plant(
    "convex_a1.prop_5_1_iii",
    "order_two_with_the_same_constant",
    {first_order.H2(P, b, sigma, W, x0, eta0, 1, c2): first_order.H2(P, b, sigma, W, x0, eta0, 2, c2)},
)

# With π^γ any probability, take the point mass at K and f = x. The bias is unbounded in K.
plant("convex_a1.prop_5_2", "any_law_for_the_scheme", dropping=["scheme_invariant"])

# A rotation, α = σ = 1, x₀ = 0, f = |x|: at δ = 1 the least c₃ is of order L², and Υ₁² = 2. Let L → ∞.
plant(
    "convex_a1.prop_2_1.corrected",
    "weak_order_one",
    {
        first_order.H3(P, b, sigma, W, f, pi, eta0, HALF, c3): first_order.H3(
            P, b, sigma, W, f, pi, eta0, 1, c3
        )
    },
)

# The cost is over 3/5 of the true bound, and this one is 1/√d of it. Any d ≥ 3 fails.
_cost = 5 * log(2 * L**2 / alpha) * (L**2 / alpha**3) * sigma**2
plant("convex_a1.theorem_2_2_refined", "cost_by_root_d", {_cost * d: _cost * sqrt(d)})

# Convex, order 2

# OU, α = 5, γ = 1/2: a step multiplies x by −3/2, so the moments are unbounded.
plant("convex_a2.lemma_5_1_i", "step_without_square", weakening={"step_bound": gamma <= alpha / (2 * L)})

# OU, x = y = 0, γ → 0: the left side is α²σ²dγ³/3, and the right side α²σ²dγ³/4.
plant("convex_a2.lemma_5_2_ii", "a_quarter", {Fraction(2, 3) * gamma**3: Fraction(1, 4) * gamma**3})

# OU, x = x⋆ = 1, n = 1, σ → 0: the error tends to (exp(−αγ) − 1 + αγ)², and the bound to 0.
plant("convex_a2.prop_5_1_ii", "as_if_at_equilibrium", {constants.A0(alpha, L) * norm(b(xstar)) ** 2: 0})

# OU, α = σ = 1, x₀ = 0: the least c₂² is proportional to d, and 𝔞₂ = 4. Let d → ∞.
_weight = constants.A2(b, sigma, alpha, L)
plant("convex_a2.prop_5_1_iii", "root_of_the_dimension", {_weight * d: _weight * sqrt(d)})

# OU, f = Kx²: f has no Lipschitz constant, so [f]₁ = 0, and the bias is proportional to K.
plant("convex_a2.prop_5_2", "any_test_function", dropping=["f_lipschitz"])

# OU, f = |x|: the bias is of order γ, so no c₃ bounds it by c₃γ² as γ → 0.
_longest = Var("eta0", lean="γ")
plant(
    "convex_a2.prop_2_2",
    "weak_order_two",
    {second_order.H3(b, sigma, f, pi, _longest, 1, c3): second_order.H3(b, sigma, f, pi, _longest, 2, c3)},
)

# OU, f = |x|, 𝔞 = 2, δ = 1: a tiny surrogate allows r₀ = 1, and the bias is of order σγ₀ε. Let σ → ∞.
plant("convex_a2.remark_4_1", "any_c3_surrogate", dropping=["c3_surrogate"])

# At α = L = 1 the bound on the cost is 0.
plant("convex_a2.theorem_2_3_refined", "logarithm_without_two", {log(2 * L**2 / alpha): log(L**2 / alpha)})

# Queue

# With one phase I − pe′ = 0, so the form is 0 and not positive definite.
_busy = (
    lyapunov.Q * ((model.unit - model.columns_of_p) * model.R)
    + (transpose(model.R) * (model.unit - model.rows_of_p)) * lyapunov.Q
)
plant("queue.lyapunov_a4_a7", "strict_with_a_queue", {PosSemidef(_busy): PosDef(_busy)})

# One phase, α = σ = 1, β = 0, V = x², c₁ = 2, c̆₁ = 1, ℓ = 2: 𝒜V² + 2V² = 6x² − 2x⁴ reaches 9/2 > 2.
_fall = -lyapunov.c1 * lyapunov.V(model.x) ** lyapunov.ell
plant(
    "queue.lemma_a_1_generator",
    "offset_linear_in_ell",
    {_fall + lyapunov.cl: _fall + lyapunov.ell * lyapunov.c1_breve},
)

# One phase, α = 1, β = 0, V = x², ν = δ₀, t = 0: the bound is 0, and δ₀ is not μ.
_mean = integral(model.y, lyapunov.V(model.y), processes.nu)
plant("queue.lemma_a_1_ergodicity", "moment_without_one", {1 + _mean: _mean})

# One phase, α = 1, η = 1/2, f = sign: the slope at 0 is 1/(σ√π), and the bound does not depend on σ.
_inverse_noise = model.op_norm(inverse(model.noise))
plant("queue.lemma_a_2", "condition_number_of_the_noise", {_inverse_noise**2: _inverse_noise})

# One phase, α = 1, β = 0, x = 0, ℓ = 1: the mean square of the local error is about σ²η³/3 as η → 0.
plant("queue.lemma_a_3", "local_order_two", {3 * lyapunov.ell: 4 * lyapunov.ell})

# One phase, α = σ = 1, β = 0, V = x², ℓ = 1, c̆ = 1/2, x = 0: a step gains η, and the bound is η/2 + o(η).
plant("queue.lemma_a_4", "any_offset", dropping=["generator"])

# With one phase and α = 1 the chain's law is Gaussian, and its moments are unbounded in ℓ.
_each_order = lyapunov.ell, assume("ell_ge_two", 2 <= lyapunov.ell)
_moment = lower_integral(model.x, enorm(model.x) ** lyapunov.ell, processes.mu_eta)
_bounded = forall(*chain.SMALL_STEP, *chain.CHAIN_LAW, clause("moments", _moment <= of_real(lyapunov.C)))
plant(
    "queue.proposition_2_1",
    "one_constant_for_all_moments",
    {forall(*_each_order, exists(lyapunov.C, _bounded)): exists(lyapunov.C, forall(*_each_order, _bounded))},
)

# One phase, α = 1, β = 0, h = x: the solution is now x, and 𝒜x = −x.
_solution = processes.stein_solution.body
plant("queue.lemma_2_2", "solution_without_minus", {_solution: _solution.children[0]})

# Rényi

# For an affine f every factor is 1/2 and Z = 1, so an attempt is accepted with the chance exp(−B/2).
_rate = nonnegative_by("by positivity")
plant("renyi.clipped_gradient_program", "half_the_poisson_rate", {_rate(2 * renyi.B): _rate(renyi.B)})

# For f = βx²/2 centred at x₊ and t = B/(βη) → ∞ the mean excess is exp(−(2/π + o(1))t), while K = t²/40.
plant("renyi.clipped_mean_exponential", "larger_of_the_rates", {renyi.rate: Max(*renyi.rate.children)})

# For f = βx²/2 centred at x₊ and x → ∞, |m − m_B| grows like x², and the excess above B at most like x.
plant("renyi.clipped_mean_exponential", "excess_on_one_side", {abs(renyi.W): renyi.W})

# f = −x²/2, β = η = 1, x₀ = 0: U = 0, and exp(−U) is not integrable.
plant(
    "renyi.ideal_rgo_identification",
    "step_up_to_one",
    weakening={"step": Var("beta", NNREAL) * renyi.eta <= 1},
)

# B = −1, ℓ = d = 2: the left side of the step condition is 0, so β = η = 1 meets it.
plant("renyi.step_implies_ideal", "level_of_any_sign", dropping=["B_pos"])

# The tilt is now by 2m_B − m in all. For f = βx²/2, m is unbounded and m_B is not, so that is not π.
_means = renyi.m(renyi.x), renyi.mB(renyi.x)
plant("renyi.tilt_identity", "bias_reversed", {_means[0] - _means[1]: _means[1] - _means[0]})

# One atom, D = −1, k = 1, α = −2: `moment` reads e² ≤ e.
plant("renyi.exponential_domination", "dominated_from_above", weakening={"dominated": steps.alpha <= steps.k})

# For D = 1 the tilt changes nothing, so the reverse integral is 1, and the right side is e.
plant("renyi.power_identities", "normalizer_to_the_order", {steps.Z ** (renyi.ell - 1): steps.Z**renyi.ell})

COLLECTION = ROUND.collection()
