"""Round 2 of the errors planted in the catalogue: 32 false variants, the first 11 in the goal theorems.

They were written without sight of the search. The labels are model-made: each rests on the argument in its
comment, and none is machine-checked. OU is the drift b = −αx, with L = α unless another L is named. A
rotation is the plane drift whose eigenvalues have real part −α and modulus L.
"""

from planting import Round

from lemmalab import (
    And,
    LipschitzWith,
    Min,
    exp,
    gradient,
    inverse,
    log,
    norm,
    real,
    sqrt,
)
from lemmalab.statements.papers.convex_a1 import goals as first_order
from lemmalab.statements.papers.convex_a1.constants import beta1
from lemmalab.statements.papers.langevin.multilevel import (
    C1,
    R,
    Reps,
    da,
    eps,
    gamma0,
    half,
    levelStep,
    t_frak,
    tau,
    two,
)
from lemmalab.statements.papers.langevin.setting import lipConst
from lemmalab.statements.papers.langevin.symbols import (
    L,
    a,
    alpha,
    b,
    c2,
    c3,
    d,
    delta,
    f,
    gamma,
    level,
    sigma,
    t,
    x,
    x0,
    xstar,
)
from lemmalab.statements.papers.queue import chain, lyapunov, model, processes, stein
from lemmalab.statements.papers.renyi import program, setting as renyi

ROUND = Round(2)
plant = ROUND.plant

# The goals

# OU, f = x, x₀ = 0, 𝔞 = 2: error²/ε² ≈ σ²/(α²𝔱), and the least 𝔱 is now of order σ²/α. Let α → 0.
plant("general.theorem_2_1_ii", "horizon_without_mixing_time", {da(a) / alpha: da(a)})

# OU, f = |x|, δ = 1, the least c₃, and σ so large that r₀ = c₃γ₀² ≥ 1: the bias c₃γ_R is of order ε/γ₀.
plant("general.theorem_2_1_ii", "r0_with_twice_the_order", {c3 * gamma0**delta: c3 * gamma0 ** (2 * delta)})

# OU, x₀ = α^(−1/2), σ → 0, γ₀ = 1/2, f = x: Υ₁ = 1, and at a fixed ε the start leaves a bias of order x₀,
# which is unbounded as α → 0.
plant(
    "convex_a1.theorem_2_2",
    "start_weighted_by_one_alpha",
    {inverse(alpha) ** 2 * norm(b(x0)) ** 2: inverse(alpha) * norm(b(x0)) ** 2},
)

# R multiplies by δ = 1/2 where it should divide. OU, f = |x|: the bias is of order 2^(−R), that is √ε.
_size = first_order.TUNING.size
plant("convex_a1.theorem_2_2", "levels_times_delta", {Reps(_size, half, eps): Reps(_size, two, eps)})

# A rotation with α = 1, L = 5 and γ₀ = 1/10: a step multiplies squared lengths by 1.05, so the variance of
# level 0 grows exponentially with its horizon.
plant(
    "convex_a1.theorem_2_2",
    "step_of_a_gradient_drift",
    weakening={"step_bound": gamma0 <= Min(1 / (2 * L), half)},
)

# The cost tends to (1 + 1.5/(2^0.45 − 1))·T₀/γ₀ = 5.10·T₀/γ₀ as R → ∞, and the bound is 4.62·T₀/γ₀.
plant(
    "convex_a2.theorem_2_3",
    "horizons_shrink_too_slowly",
    {two ** (-(real(3) / 2) * level): two ** (-(real(29) / 20) * level)},
)

# OU, α = σ = 1, x₀ = 0, f = |x|: the bias is of order √d·γ_R, and γ_R of order ε/√d. So the error stays of
# order ε as d → ∞.
_error = C1 * lipConst(f) * eps
plant("convex_a2.theorem_2_3", "error_falls_with_d", {_error: _error / sqrt(d)})

# With one phase and α = 1 both laws are Gaussian, and d_W/η → σ/(4√π), which is not 0.
plant(
    "queue.theorem_1_2_i",
    "order_one_over_a_logarithm",
    {chain.eta ** ((1 - stein.varsigma) / 2): chain.eta / (1 + abs(log(chain.eta)))},
)

# With one phase and α = 1, C_op = 1. At η = 2 the step is x ↦ −x + noise, which has no invariant law.
plant(
    "queue.theorem_1_2_i",
    "step_up_to_stability",
    weakening={"small_step": chain.eta <= 2 / model.C_op},
)

# For f = −βx²/2 and t = B/(βη) → ∞ the left side is exp(−(2/π + o(1))t), while K is now Bt/8. So B ≥ 6 fails.
_tail = 8 * renyi.beta * renyi.eta
plant("renyi.clipped_renyi_comparison", "level_squared_in_both", {renyi.B / _tail: renyi.B**2 / _tail})

# For f = −3βx² and t = B/(βη) → ∞ the left side is exp(−(1/(3π) + o(1))t), while K = t/8 and 3π > 8.
plant(
    "renyi.clipped_renyi_comparison",
    "six_times_as_steep",
    weakening={"lipschitz": LipschitzWith(6 * renyi.from_positive(renyi.beta), gradient(renyi.f))},
)

# General

# OU, f = x, c₁ = |x|, T = 2τ, γ → 0: the left side is of order exp(−ατ)/T. Let τ → ∞.
plant("general.lemma_3_1", "rate_1_05", {exp(-alpha * tau): exp(-(21 * alpha / 20) * tau)})

# For 𝔞 < 1 level r costs (3/2)·2^((1 − 𝔞)r/2) times level 0, more than the 3/2 of the bound.
plant("general.display_28", "order_below_one", weakening={"a_range": And(half <= a, a <= 2)})

# OU, f = |x|, δ = 1, the least c₃, αγ₀ = 1/100: as T₀ → ∞ the error tends to 0.998·c₃γ_R, whatever 𝔠_u is.
_bias = c3 * levelStep(gamma0, R) ** delta
plant("general.proposition_3_1", "nine_tenths_of_the_bias", {_bias: real(9) / 10 * _bias})

# At 𝔱 = 0 every horizon and τ are 0, so the estimator is 0 in Lean. For f = 1 the error is 1 and [f]₁ = 0.
plant("general.theorem_2_1_i", "horizons_may_vanish", weakening={"t_pos": 0 <= t_frak})

# Convex, order 1

# A rotation with L = 5α, at the largest step, x⋆ = 0 and σ → 0: |x|² decays at the rate 1.523α only.
plant("convex_a1.lemma_5_1_i", "rate_eight_fifths", {exp(-(alpha / 2) * t): exp(-(8 * alpha / 5) * t)})

# OU, x⋆ = 0, σ → 0, n = 1: the error is (exp(−αγ) − 1 + αγ)²|x|², and the bound is linear in |x|.
plant("convex_a1.prop_5_1_i", "distance_not_squared", {norm(x - xstar) ** 2: norm(x - xstar)})

# OU, x⋆ = 0, at the largest step, f = |x|: the bias is 0.0893·E|N(0, I_d)|/√d of the true bound, which is
# over 1/12 from d = 4 on.
_root = sqrt(beta1(b, sigma, alpha, L, xstar, xstar) * gamma)
plant("convex_a1.prop_5_2", "a_twelfth", {_root: _root / 12})

# OU, x₀ = 0: c₄² is at least the stationary moment, which is over σ²d/(2α). Let α → 0.
plant(
    "convex_a1.lemma_5_1_iii.corrected",
    "spread_without_alpha",
    {sigma**2 * inverse(alpha) * d: sigma**2 * d},
)

# Convex, order 2

# OU, α = σ = 1, x = y = 0, γ → 0: the left side is dγ³/3 and the right side 2√d·γ³/3. It fails from d = 5 on.
plant("convex_a2.lemma_5_2_ii", "noise_without_root_d", {sigma * sqrt(d): sigma})

# A rotation, x⋆ = 0: W₁/γ is of order σL²/α^(3/2), and √β₂ now of order L. Let L → ∞.
plant(
    "convex_a2.prop_5_2",
    "weight_without_conditioning",
    {2 * L**4 * sigma**2 / alpha**3: 2 * L**2 * sigma**2 / alpha},
)

# OU, x₀ = 0, σ = 1: c₂² is of order α, so the left side is of order α⁻², and Υ₂² of order 1/α. Let α → 0.
plant("convex_a2.prop_2_2", "c2_weighted_by_one_alpha", {alpha**2 * c2**2: alpha * c2**2})

# The cost is at least 0.44 of the true bound, and this one is α/L of it. Any L ≥ 3α fails.
plant(
    "convex_a2.theorem_2_3_refined",
    "cost_linear_in_conditioning",
    {sigma**2 * L**2 / alpha**3: sigma**2 * L / alpha**2},
)

# Queue

# One phase, α = 5, σ = η = 1, x and y close and positive: a step multiplies their gap by 4, so a shifted sign
# function gets the slope 4√(2/π), against 1.
plant("queue.lemma_a_2", "without_drift_factor", {1 + model.C_op * chain.eta: 1})

# One phase, α = 1, β = 0, V = x², c₁ = 2, ν = δ₁: the means are exp(−t) apart, which beats C·exp(−2t).
plant(
    "queue.lemma_a_1_ergodicity",
    "rate_of_the_lyapunov_function",
    {exp(-model.c * processes.t): exp(-lyapunov.c1 * processes.t)},
)

# One phase, α = 1, β = 0, V = x², c₁ = 2, ℓ = 1, c̆ = σ² = 1, x = 0: a step gains η² + O(η³) more than the
# diffusion does.
plant(
    "queue.lemma_a_4",
    "remainder_of_order_nine_quarters",
    {chain.eta ** (real(3) / 2): chain.eta ** (real(9) / 4)},
)

# One phase, α = 1, β = 0, h = x: the Stein solution is −x.
plant(
    "queue.lemma_2_2",
    "sublinear_value",
    {lyapunov.C * (1 + norm(model.x)): lyapunov.C * (1 + norm(model.x) ** (real(3) / 4))},
)

# With one phase E|J|/η^(3/2) tends to a multiple of μ(|f‴|), which is positive for h = |x|. So ς < 1/2 fails.
plant(
    "queue.claims_2_7_2_8",
    "a_quarter_of_an_order_more",
    {chain.eta ** ((3 - stein.varsigma) / 2): chain.eta ** ((7 - 2 * stein.varsigma) / 4)},
)

# Rényi

# The arc's velocity is symmetric and independent of its position, so m_B has mean 0 under q. For f = x²/2 it
# is not constant, and Jensen's inequality gives Z > 1.
plant("renyi.clipped_gradient_program", "normalizer_at_most_one", {program.Z <= exp(renyi.B): program.Z <= 1})

# For f = βx²/2 centred at x₊, W is πβη/2 times a product of two standard Gaussians. With t = B/(βη) → ∞ the
# mean excess is exp(−(2/π + o(1))t), while 6K = 3t/4.
plant("renyi.clipped_mean_exponential", "six_times_the_rate", {exp(-renyi.K): exp(-6 * renyi.K)})

# One atom of mass 2 and D = 0: `square` reads 4 ≤ 2.
plant("renyi.jensen_forward", "any_measure", dropping=["probability"])

# μ₁ = δ₀, μ₂ = δ₀ + δ₁, ℓ = −1: at the point 1 the real power 0⁻¹ is 0, and the one in [0, ∞] is ∞.
plant("renyi.ennreal_transfer", "negative_order", dropping=["ell_nonneg"])

COLLECTION = ROUND.collection()
