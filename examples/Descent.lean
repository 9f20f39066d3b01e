import Mathlib

/-- The n-th iterate of gradient descent on a·x²/2. -/
noncomputable def descent (a γ x₀ : ℝ) : ℕ → ℝ
  | 0 => x₀
  | n + 1 => descent a γ x₀ n - γ * a * descent a γ x₀ n

theorem one_step (t : ℝ) : 1 - t ≤ Real.exp (-t) := by
  sorry

theorem rate (μ a L γ x₀ : ℝ) (n : ℕ) (hμ : 0 < μ) (ha : μ ≤ a) (hL : a ≤ L)
    (hγ : 0 < γ) (hstep : γ ≤ 2 / L) :
    |descent a γ x₀ n| ≤ Real.exp (-μ * γ * n) * |x₀| := by
  sorry
