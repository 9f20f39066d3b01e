"""Round 1 of the errors planted in the catalogue: 32 false variants, the first 11 in the goal theorems.

They were written without sight of the search. The labels are model-made: each rests on the argument in its
comment, and none is machine-checked. OU is the drift b = −αx, with L = α unless another L is named. A
rotation is the plane drift whose eigenvalues have real part −α and modulus L.
"""

from fractions import Fraction

from planting import Round

from lemmalab import NNREAL, Var, exp, inverse, log, of_real, real, sqrt
from lemmalab.statements.papers.convex_a1.constants import beta1
from lemmalab.statements.papers.convex_a1.stability import TRUE_RATE
from lemmalab.statements.papers.convex_a2.constants import Upsilon2Sq, beta2
from lemmalab.statements.papers.general import bounds, setting as general
from lemmalab.statements.papers.langevin.multilevel import C1, R, eps, gamma0, levelStep, scheduled_levels
from lemmalab.statements.papers.langevin.setting import drift_moment, noise_moment
from lemmalab.statements.papers.langevin.symbols import L, alpha, b, c4, d, f, gamma, n, sigma, x, x0, xstar
from lemmalab.statements.papers.queue import chain, lyapunov, model, stein
from lemmalab.statements.papers.renyi import setting as renyi, steps

ROUND = Round(1)
plant = ROUND.plant

# The goals

# OU, f = x, 𝔞 = 2: error²/ε² ≈ σ²/(α²𝔱), and the least 𝔱 is now of order max(σ, σ²γ₀²·log(1/γ₀)).
# So the ratio is unbounded as σ → ∞ with γ₀ → 0.
plant("general.theorem_2_1_ii", "horizon_linear_in_c4", {c4**2: c4})

# At 𝔞 = 1 the cost is 𝔱ε⁻²R²(1 + 3R/2)/γ₀, above (5/2)𝔱ε⁻²R²/γ₀ once R ≥ 2.
plant(
    "general.theorem_2_1_ii",
    "cost_with_levels_squared",
    {inverse(eps) ** 2 * scheduled_levels**3: inverse(eps) ** 2 * scheduled_levels**2},
)

# The hypotheses do not change when f becomes sf. The error is of order s and the bound of order s² → 0.
plant(
    "general.theorem_2_1_ii",
    "lipschitz_constant_squared",
    {C1 * general.lipConst(f): C1 * general.lipConst(f) ** 2},
)

# OU, α = σ = 1, x₀ = 0, f = |x|: the schedule no longer depends on d, while the bias is of order √d·γ_R.
plant("convex_a1.theorem_2_2", "size_without_d", {inverse(alpha) * sigma**2 * d: inverse(alpha) * sigma**2})

# The cost is (2 + 3R)/(5R) of the true bound, so all of it at R = 1: Υ₁ = 1, γ₀ = 1/2, ε = 0.9.
plant(
    "convex_a1.theorem_2_2",
    "cost_constant_nine_halves",
    {5 * log(inverse(gamma0)): real(9) / 2 * log(inverse(gamma0))},
)

# b = −x, α = d = 1, x₀ = 0, f = x, with a large L declared and σ² = L³: Υ₂ = 1, and at the largest step
# error²/ε² is of order L³/log L.
plant("convex_a2.theorem_2_3", "size_without_spread", {sigma**2 * d / alpha: 0})

# OU, f = x: level 0 alone has a variance of order 1/T₀ = ε²(1 + |log ε|), so error/ε grows like √|log ε|.
_size = Upsilon2Sq(b, sigma, alpha, L, x0)
plant(
    "convex_a2.theorem_2_3",
    "horizons_short_by_a_logarithm",
    {_size * log(inverse(gamma0)) / alpha: _size * log(inverse(gamma0)) / (alpha * (1 + abs(log(eps))))},
)

# The remainder is not divided by η. With one phase and α = 1 the laws are Gaussian and d_W ~ ση/(4√π),
# while the claimed order exceeds 1 for every ς < 1.
plant(
    "queue.theorem_1_2_i",
    "order_of_the_remainder",
    {chain.eta ** ((1 - stein.varsigma) / 2): chain.eta ** ((3 - stein.varsigma) / 2)},
)

# With R = σ = I and α = 1, d_W/η → E|N(0, I_d)|/(4√2) as η → 0, which exceeds 1 from d = 33 on.
plant(
    "queue.theorem_1_2_i",
    "constant_free_of_d",
    {stein.C_varsigma * chain.eta ** ((1 - stein.varsigma) / 2): model.op_norm(model.noise) * chain.eta},
)

# f = 72x², β = 144, η = 1/5184, B = 1/2, ℓ = 2, x₊ = 0, x₀ = 1. The centre is 72√η from x₊, and the
# Gaussian sandwich puts `forward` above 13, against 0.573.
plant("renyi.clipped_renyi_comparison", "centre_without_step", {renyi.reach: sqrt(renyi.d)})

# For f = −βx²/2 and t = B/(βη) → ∞ the left side is exp(−(2/π + o(1))t), while ℓK = ℓt/8. So ℓ ≥ 6 fails.
plant("renyi.clipped_renyi_comparison", "rate_times_order", {renyi.rate: renyi.ell * renyi.rate})

# General

# OU, f = x, c₁ = |x|, τ = T/2: as γ → 0 and T → ∞ the true bound is attained.
_start = exp(alpha * (bounds.m * gamma))
plant("general.lemma_3_1", "constant_1_9", {2 * _start: real(19) / 10 * _start})

# OU, f = |x|, δ = 1, the least c₃, T₀ → ∞: the bias is over 0.89·c₃γ_R, and the bound tends to c₃γ_R/2.
plant("general.proposition_3_2", "bias_of_the_next_level", {levelStep(gamma0, R): levelStep(gamma0, R + 1)})

# OU, f = x, 𝔞 = 2: the variance is about σ²γ²/(16T) for long windows, which beats γ^(5/2)·log(1/γ) as γ → 0.
plant("general.lemma_3_2", "half_an_order_more", {log(1 / gamma): sqrt(gamma) * log(1 / gamma)})

# OU, f = x, x₀ = 0: level 0 has the variance σ²/(α²T₀), and c₄² is of order σ²/α. The ratio grows like 1/α.
plant("general.proposition_3_3", "without_mixing_time", {alpha * general.T0: general.T0})

# Convex, order 1

# OU, α = 1, γ = 1/2, x⋆ = 0: the invariant law has the second moment 2σ²d/3.
plant("convex_a1.lemma_5_1_i", "noise_moment_three_fifths", {noise_moment: 3 * sigma**2 * d / (5 * alpha)})

# A rotation with L = 5α, at the largest step, brings the means together at the rate 0.762α only.
plant(
    "convex_a1.lemma_5_1_ii.corrected",
    "rate_four_fifths",
    {exp(-TRUE_RATE * (n * gamma)): exp(-(4 * alpha / 5) * (n * gamma))},
)

# OU, α = σ = 1, x = y = 0, γ = 2: the left side is 0.761·d, and the right side 4.
plant("convex_a1.lemma_5_2_i", "noise_without_d", {sigma**2 * d: sigma**2})

# OU, x = x⋆ = 0, αγ near 1/2, n → ∞: the error is 0.025·β₁γ, so any γ < 1/50 fails, with α > 25.
_beta1 = beta1(b, sigma, alpha, L, xstar, x)
plant("convex_a1.prop_5_1_i", "second_order", {_beta1 * gamma: _beta1 * gamma**2})

# OU, f = x, 𝔞 = 2: with a tiny surrogate of c₄, 𝔱 may be of order γ₀²·log(1/γ₀). For small ε the warm start
# fits, and error²/ε² ≈ σ²/(α²𝔱) is unbounded as γ₀ → 0.
plant("convex_a1.remark_4_1", "any_c4_surrogate", dropping=["c4_surrogate"])

# Convex, order 2

# OU, x = y = 0: the left side is about σ²α²dγ³/3 as γ → 0.
plant("convex_a2.lemma_5_2_ii", "order_seven_halves", {gamma**3: gamma ** (real(7) / 2)})

# A rotation, σ → 0, x⋆ = 0, nγ = 1/α, γ small: the error is about L⁴γ²|x|²/(4e²α²), and the bound
# 4L²γ²|x|²/3. It fails from L = 7α on.
plant("convex_a2.prop_5_1_ii", "start_without_conditioning", {2 * L**4 / alpha**2: 2 * L**2})

# A rotation in each of five planes, L = 5α, at the largest step: W₁ is about 0.18·γ√β₂, by f = |x|.
_beta2 = beta2(b, sigma, alpha, L, xstar, xstar)
plant("convex_a2.prop_5_2", "a_sixth", {sqrt(_beta2) * gamma: sqrt(_beta2) * gamma / 6})

# OU, α = 1, x = x₀ = 0, n = 0, f = |x|: the left side of (H₁) is of order σ, and c₁(0) = 2σ²d.
plant(
    "convex_a2.lemma_5_1_iii",
    "c1_without_root",
    {sqrt(drift_moment + noise_moment): drift_moment + noise_moment},
)

# Queue

# One phase, f = sign: near 0 the smoothed function has a slope of about √(2/(πη))/σ as η → 0.
plant("queue.lemma_a_2", "cube_root", {chain.eta ** -(real(1) / 2): chain.eta ** -(real(1) / 3)})

# At a fixed time the increment's moment grows like |x|^(2ℓ), and V like |x|². Any ℓ ≥ 2 fails.
_V = lyapunov.V(model.x)
plant("queue.lemma_a_3", "first_power_of_v", {1 + _V**lyapunov.ell: 1 + _V})

# One phase, α = 1, β = 0, V = x², c₁ = 2: 𝒜Vˡ + 2ℓVˡ = σ²ℓ(2ℓ − 1)x^(2ℓ − 2), unbounded if ℓ ≥ 2.
plant(
    "queue.lemma_a_1_generator",
    "rate_times_ell",
    {-lyapunov.c1 * _V**lyapunov.ell: -(lyapunov.ell * lyapunov.c1) * _V**lyapunov.ell},
)

# One phase, α = 1, β = 0, ν = δ₁: the means are (1 − η)ᵏ apart, which beats exp(−ck) once η is small.
plant(
    "queue.proposition_2_1",
    "rate_per_step",
    {exp(-model.c * chain.k * chain.eta): exp(-model.c * chain.k)},
)

# Rényi

# For an affine f the estimator vanishes, Z = 1, and the cost is 2B·exp(B) > 2B(1 + B).
plant(
    "renyi.clipped_gradient_program",
    "quadratic_cost",
    {of_real(2 * renyi.B * exp(2 * renyi.B)): of_real(2 * renyi.B * (1 + renyi.B))},
)

# f = −x²/4, β = 1/2, η = 3: β²η < 1, yet U = −x²/12 at x₀ = 0, and exp(−U) is not integrable.
_small_step = Var("beta", NNREAL) ** 2 * renyi.eta < 1
plant("renyi.ideal_rgo_identification", "step_by_beta_squared", weakening={"step": _small_step})

# With ℓ = 2 and d/B → 0 the step condition lets βη approach 1/16.
plant(
    "renyi.step_implies_ideal",
    "a_seventeenth",
    {renyi.beta * renyi.eta < 1: renyi.beta * renyi.eta < Fraction(1, 17)},
)

# D = 1 and ℓ = 2: `square` reads e² ≤ e^1.9.
_a = steps.jensen_reverse.given[-1]  # a = ℓ − 1
plant("renyi.jensen_reverse", "square_by_1_9", {2 * _a: real(19) / 10 * _a})

COLLECTION = ROUND.collection()
