import Mathlib.Analysis.SpecialFunctions.Log.Base
import Mathlib.Probability.BrownianMotion.Basic

open MeasureTheory ProbabilityTheory
open scoped NNReal

namespace EthierKurtz

abbrev SDEState (n : ℕ) : Type := EuclideanSpace ℝ (Fin n)

def IsStandardBrownian {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω)
    (W : ℝ≥0 → Ω → SDEState d) : Prop :=
  (∀ t, Measurable (W t)) ∧ (∀ ω, Continuous fun t => W t ω) ∧
    (∀ i, IsBrownianReal (fun t ω => W t ω i) P) ∧ iIndepFun (fun i ω t => W t ω i) P

end EthierKurtz

open EthierKurtz

namespace MLLangevin.General

noncomputable def eulerChain {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (γ : ℝ) (x : SDEState d)
    (W : ℝ≥0 → Ω → SDEState d) : ℕ → Ω → SDEState d
  | 0 => fun _ => x
  | n + 1 => fun ω =>
    eulerChain b σ γ x W n ω + γ • b (eulerChain b σ γ x W n ω) +
      σ (eulerChain b σ γ x W n ω) (W (Real.toNNReal ((n + 1) * γ)) ω - W (Real.toNNReal (n * γ)) ω)

noncomputable def lipConst {d : ℕ} (f : SDEState d → ℝ) : ℝ :=
  sInf {K : ℝ | 0 ≤ K ∧ ∀ x y : SDEState d, |f x - f y| ≤ K * ‖x - y‖}

def H1 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (W : ℝ≥0 → Ω → SDEState d) (f : SDEState d → ℝ)
    (πγ : ℝ → Measure (SDEState d)) (α η₀ : ℝ) (c₁ : SDEState d → ℝ) : Prop :=
  ∀ (x : SDEState d) (γ : ℝ), 0 < γ ∧ γ ≤ η₀ → ∀ n : ℕ,
    |(∫ ω, f (eulerChain b σ γ x W n ω) ∂P) - ∫ y, f y ∂(πγ γ)| ≤
      c₁ x * lipConst f * Real.exp (-α * (n * γ))

theorem lemma_3_1 {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (hb : ∃ K : ℝ≥0, LipschitzWith K b)
    (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ) (hf : ∃ K : ℝ≥0, LipschitzWith K f)
    (πγ : ℝ → Measure (SDEState d)) (α η₀ : ℝ) (c₁ : SDEState d → ℝ) (hα : 0 < α)
    (hH1 : H1 P b σ W f πγ α η₀ c₁) (γ : ℝ) (hγ : 0 < γ ∧ γ ≤ η₀) (m : ℕ) (hm : m = 1 ∨ m = 2)
    (τ T : ℝ) (hτ : 0 < τ) (hT : 0 < T) (hτT : τ ≤ T / 2) (x : SDEState d) :
    |(T - τ)⁻¹ *
        ∫ s in τ..T, (∫ ω, f (eulerChain b σ γ x W (m * ⌊s / (m * γ)⌋₊) ω) ∂P) - ∫ y, f y ∂(πγ γ)| ≤
      2 * Real.exp (α * (m * γ)) * c₁ x * lipConst f * Real.exp (-α * τ) / (α * T) := by
  sorry

theorem lemma_3_1_printed {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d))
    (hb : ∃ K : ℝ≥0, LipschitzWith K b) (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (πγ : ℝ → Measure (SDEState d)) (α η₀ : ℝ)
    (c₁ : SDEState d → ℝ) (hα : 0 < α) (hH1 : H1 P b σ W f πγ α η₀ c₁) (γ : ℝ) (hγ : 0 < γ ∧ γ ≤ η₀)
    (m : ℕ) (hm : m = 1 ∨ m = 2) (τ T : ℝ) (hτ : 0 < τ) (hT : 0 < T) (hτT : τ ≤ T / 2)
    (x : SDEState d) :
    ∀ x₀ : SDEState d,
      |(T - τ)⁻¹ *
          ∫ s in τ..T,
            (∫ ω, f (eulerChain b σ γ x₀ W (m * ⌊s / (m * γ)⌋₊) ω) ∂P) - ∫ y, f y ∂(πγ γ)| ≤
        2 * Real.exp (α * (m * γ)) * c₁ x * lipConst f * Real.exp (-α * τ) / (α * T) := by
  sorry

theorem lemma_3_1_without_tau_le_half {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d))
    (hb : ∃ K : ℝ≥0, LipschitzWith K b) (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (πγ : ℝ → Measure (SDEState d)) (α η₀ : ℝ)
    (c₁ : SDEState d → ℝ) (hα : 0 < α) (hH1 : H1 P b σ W f πγ α η₀ c₁) (γ : ℝ) (hγ : 0 < γ ∧ γ ≤ η₀)
    (m : ℕ) (hm : m = 1 ∨ m = 2) (τ T : ℝ) (hτ : 0 < τ) (hT : 0 < T) (hτT : τ < T)
    (x : SDEState d) :
    |(T - τ)⁻¹ *
        ∫ s in τ..T, (∫ ω, f (eulerChain b σ γ x W (m * ⌊s / (m * γ)⌋₊) ω) ∂P) - ∫ y, f y ∂(πγ γ)| ≤
      2 * Real.exp (α * (m * γ)) * c₁ x * lipConst f * Real.exp (-α * τ) / (α * T) := by
  sorry

def DeltaRange (𝔞 δ : ℝ) : Prop := (𝔞 = 1 → 1 / 2 ≤ δ ∧ δ ≤ 1) ∧ (1 < 𝔞 → (1 + 𝔞) / 4 < δ ∧ δ ≤ 1)

def H3 {d : ℕ} (f : SDEState d → ℝ) (π : Measure (SDEState d)) (πγ : ℝ → Measure (SDEState d))
    (η₀ 𝔞 δ c₃ : ℝ) : Prop :=
  0 < c₃ ∧ DeltaRange 𝔞 δ ∧
  ∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → |(∫ y, f y ∂π) - ∫ y, f y ∂(πγ γ)| ≤ c₃ * lipConst f * γ ^ δ

def H4 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (W : ℝ≥0 → Ω → SDEState d) (x₀ : SDEState d)
    (η₀ : ℝ) (c₁ : SDEState d → ℝ) (c₄ : ℝ) : Prop :=
  0 ≤ c₄ ∧
  ∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → ∀ n : ℕ,
    eLpNorm (fun ω => eulerChain b σ γ x₀ W n ω - x₀) 2 P +
        eLpNorm (fun ω => c₁ (eulerChain b σ γ x₀ W n ω)) 2 P ≤
      ENNReal.ofReal c₄

noncomputable def geomHorizon (T₀ 𝔞 : ℝ) (r : ℕ) : ℝ := T₀ * 2 ^ (-((1 + 𝔞) / 2) * r)

noncomputable def Gproc {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (f : SDEState d → ℝ) (γ : ℝ) (x₀ : SDEState d)
    (W : ℝ≥0 → Ω → SDEState d) (s : ℝ) (ω : Ω) : ℝ :=
  f (eulerChain b σ (γ / 2) x₀ W (2 * ⌊s / γ⌋₊) ω) - f (eulerChain b σ γ x₀ W ⌊s / γ⌋₊ ω)

noncomputable def levelStep (γ₀ : ℝ) (r : ℕ) : ℝ := γ₀ / 2 ^ r

noncomputable def levelTerm {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (x₀ : SDEState d) (γ₀ τ : ℝ) (T : ℕ → ℝ)
    (B : ℕ → ℝ≥0 → Ω → SDEState d) (f : SDEState d → ℝ) : ℕ → Ω → ℝ
  | 0 => fun ω => (T 0 - τ)⁻¹ * ∫ s in τ..(T 0), f (eulerChain b σ γ₀ x₀ (B 0) ⌊s / γ₀⌋₊ ω)
  | r + 1 => fun ω =>
    (T (r + 1) - τ)⁻¹ * ∫ s in τ..(T (r + 1)), Gproc b σ f (levelStep γ₀ r) x₀ (B (r + 1)) s ω

noncomputable def estimator {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (x₀ : SDEState d) (γ₀ : ℝ) (R : ℕ) (τ : ℝ)
    (T : ℕ → ℝ) (B : ℕ → ℝ≥0 → Ω → SDEState d) (f : SDEState d → ℝ) (ω : Ω) : ℝ :=
  ∑ r ∈ Finset.range (R + 1), levelTerm b σ x₀ γ₀ τ T B f r ω

theorem proposition_3_2 {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (B : ℕ → ℝ≥0 → Ω → SDEState d)
    (hB : ∀ r : ℕ, IsStandardBrownian P (B r))
    (hind : iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (hb : ∃ K : ℝ≥0, LipschitzWith K b)
    (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ) (hf : ∃ K : ℝ≥0, LipschitzWith K f)
    (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
    (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₃ c₄ : ℝ)
    (hπγ : ∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) (hfπ : Integrable f π)
    (hfπγ : ∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) (hα : 0 < α) (h𝔞 : 1 ≤ 𝔞 ∧ 𝔞 ≤ 2)
    (hη₀ : 0 < η₀ ∧ η₀ ≤ 1) (hH1 : ∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) (hH3 : H3 f π πγ η₀ 𝔞 δ c₃)
    (hH4 : ∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) (γ₀ : ℝ) (hγ₀ : 0 < γ₀ ∧ γ₀ ≤ η₀) (R : ℕ)
    (hR : 1 ≤ R) (τ T₀ : ℝ) (hτ : 0 < τ) (hT₀ : 0 < T₀) (hτR : 2 * τ ≤ geomHorizon T₀ 𝔞 R) :
    Integrable (estimator b σ x₀ γ₀ R τ (geomHorizon T₀ 𝔞) B f) P ∧
    |(∫ ω, estimator b σ x₀ γ₀ R τ (geomHorizon T₀ 𝔞) B f ω ∂P) - ∫ y, f y ∂π| ≤
      c₃ * lipConst f * levelStep γ₀ R ^ δ +
        8 * Real.exp (2 * α * γ₀) * c₁ x₀ * lipConst f / (α * T₀) * Real.exp (-α * τ) *
          2 ^ ((1 + 𝔞) / 2 * R) := by
  sorry

theorem display_32 {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (B : ℕ → ℝ≥0 → Ω → SDEState d) (hB : ∀ r : ℕ, IsStandardBrownian P (B r))
    (hind : iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (hb : ∃ K : ℝ≥0, LipschitzWith K b)
    (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ) (hf : ∃ K : ℝ≥0, LipschitzWith K f)
    (x₀ : SDEState d) (γ₀ : ℝ) (hγ₀ : 0 < γ₀) (R : ℕ) (τ : ℝ) (T : ℕ → ℝ) :
    evariance (estimator b σ x₀ γ₀ R τ T B f) P =
      ∑ r ∈ Finset.range (R + 1), evariance (levelTerm b σ x₀ γ₀ τ T B f r) P := by
  sorry

def H2 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (W : ℝ≥0 → Ω → SDEState d) (x₀ : SDEState d)
    (η₀ 𝔞 c₂ : ℝ) : Prop :=
  0 < c₂ ∧
  ∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → ∀ n : ℕ,
    eLpNorm (fun ω => eulerChain b σ γ x₀ W n ω - eulerChain b σ (γ / 2) x₀ W (2 * n) ω) 2 P ≤
      ENNReal.ofReal (c₂ * γ ^ (𝔞 / 2))

theorem lemma_3_2 {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (hb : ∃ K : ℝ≥0, LipschitzWith K b)
    (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ) (hf : ∃ K : ℝ≥0, LipschitzWith K f)
    (πγ : ℝ → Measure (SDEState d)) (α 𝔞 η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₄ : ℝ)
    (hα : 0 < α) (hα1 : α ≤ 1) (h𝔞 : 1 ≤ 𝔞 ∧ 𝔞 ≤ 2) (hH1 : H1 P b σ W f πγ α η₀ c₁)
    (hH2 : H2 P b σ W x₀ η₀ 𝔞 c₂) (hH4 : H4 P b σ W x₀ η₀ c₁ c₄) (τ T : ℝ) (hτ : 0 ≤ τ)
    (hτT : τ < T) (γ₀ : ℝ) (hγ₀ : 0 ≤ γ₀ ∧ γ₀ ≤ η₀) (γ : ℝ) (hγ : 0 < γ ∧ γ ≤ γ₀) (hαγ : α * γ ≤ 1)
    (hγ2 : γ ≤ 1 / 2) :
    evariance (fun ω => (T - τ)⁻¹ * ∫ s in τ..T, Gproc b σ f γ x₀ W s ω) P ≤
      ENNReal.ofReal
        (16 * Real.exp 1 * α⁻¹ * max (c₂ ^ 2) (c₂ * c₄) * lipConst f ^ 2 / (T - τ) * γ ^ 𝔞 *
          Real.log (1 / γ)) := by
  sorry

theorem lemma_3_2_printed {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d))
    (hb : ∃ K : ℝ≥0, LipschitzWith K b) (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (πγ : ℝ → Measure (SDEState d)) (α 𝔞 η₀ : ℝ)
    (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₄ : ℝ) (hα : 0 < α) (h𝔞 : 1 ≤ 𝔞 ∧ 𝔞 ≤ 2)
    (hH1 : H1 P b σ W f πγ α η₀ c₁) (hH2 : H2 P b σ W x₀ η₀ 𝔞 c₂) (hH4 : H4 P b σ W x₀ η₀ c₁ c₄)
    (τ T : ℝ) (hτ : 0 ≤ τ) (hτT : τ < T) (γ₀ : ℝ) (hγ₀ : 0 ≤ γ₀ ∧ γ₀ ≤ η₀) (γ : ℝ)
    (hγ : 0 < γ ∧ γ ≤ γ₀) (hαγ : α * γ ≤ 1) :
    evariance (fun ω => (T - τ)⁻¹ * ∫ s in τ..T, Gproc b σ f γ x₀ W s ω) P ≤
      ENNReal.ofReal
        (16 * Real.exp 1 * α⁻¹ * max (c₂ ^ 2) (c₂ * c₄) * lipConst f ^ 2 / (T - τ) * γ ^ 𝔞 *
          Real.log (1 / γ)) := by
  sorry

theorem lemma_3_2_without_gamma_le_half {d : ℕ} {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d))
    (hb : ∃ K : ℝ≥0, LipschitzWith K b) (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (πγ : ℝ → Measure (SDEState d)) (α 𝔞 η₀ : ℝ)
    (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₄ : ℝ) (hα : 0 < α) (hα1 : α ≤ 1)
    (h𝔞 : 1 ≤ 𝔞 ∧ 𝔞 ≤ 2) (hH1 : H1 P b σ W f πγ α η₀ c₁) (hH2 : H2 P b σ W x₀ η₀ 𝔞 c₂)
    (hH4 : H4 P b σ W x₀ η₀ c₁ c₄) (τ T : ℝ) (hτ : 0 ≤ τ) (hτT : τ < T) (γ₀ : ℝ)
    (hγ₀ : 0 ≤ γ₀ ∧ γ₀ ≤ η₀) (γ : ℝ) (hγ : 0 < γ ∧ γ ≤ γ₀) (hαγ : α * γ ≤ 1) :
    evariance (fun ω => (T - τ)⁻¹ * ∫ s in τ..T, Gproc b σ f γ x₀ W s ω) P ≤
      ENNReal.ofReal
        (16 * Real.exp 1 * α⁻¹ * max (c₂ ^ 2) (c₂ * c₄) * lipConst f ^ 2 / (T - τ) * γ ^ 𝔞 *
          Real.log (1 / γ)) := by
  sorry

noncomputable def minTerm (𝔞 : ℝ) (R : ℕ) : ℝ :=
  if 𝔞 = 1 then R ^ 2 else min ((𝔞 - 1) ^ 2)⁻¹ (R ^ 2)

theorem proposition_3_3 :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (πγ : ℝ → Measure (SDEState d)) (α 𝔞 η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ)
        (c₂ c₄ : ℝ),
      0 < α → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ → η₀ ≤ 1 / 2 → α * η₀ ≤ 1 →
      (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ (γ₀ : ℝ) (R : ℕ) (τ T₀ : ℝ), 0 < γ₀ → γ₀ ≤ η₀ →
      1 ≤ R → 0 < T₀ → 0 < τ → τ ≤ geomHorizon T₀ 𝔞 R / 2 →
      evariance (estimator b σ x₀ γ₀ R τ (geomHorizon T₀ 𝔞) B f) P ≤
        ENNReal.ofReal
          (cu * lipConst f ^ 2 / (α * T₀) *
            (c₄ ^ 2 + max (c₂ ^ 2) (c₂ * c₄) * γ₀ ^ 𝔞 * Real.log γ₀⁻¹ * minTerm 𝔞 R)) := by
  sorry

theorem proposition_3_3_printed :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (πγ : ℝ → Measure (SDEState d)) (α 𝔞 η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ)
        (c₂ c₄ : ℝ),
      0 < α → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ → α * η₀ ≤ 1 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) →
      (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) →
      ∀ (γ₀ : ℝ) (R : ℕ) (τ T₀ : ℝ), 0 < γ₀ → γ₀ ≤ η₀ → 1 ≤ R → 0 < T₀ → 0 < τ →
      τ ≤ geomHorizon T₀ 𝔞 R / 2 →
      evariance (estimator b σ x₀ γ₀ R τ (geomHorizon T₀ 𝔞) B f) P ≤
        ENNReal.ofReal
          (cu * lipConst f ^ 2 / (α * T₀) *
            (c₄ ^ 2 + max (c₂ ^ 2) (c₂ * c₄) * γ₀ ^ 𝔞 * Real.log γ₀⁻¹ * minTerm 𝔞 R)) := by
  sorry

theorem proposition_3_3_without_eta0_le_half :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (πγ : ℝ → Measure (SDEState d)) (α 𝔞 η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ)
        (c₂ c₄ : ℝ),
      0 < α → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ → α * η₀ ≤ 1 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) →
      (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) →
      ∀ (γ₀ : ℝ) (R : ℕ) (τ T₀ : ℝ), 0 < γ₀ → γ₀ ≤ η₀ → 1 ≤ R → 0 < T₀ → 0 < τ →
      τ ≤ geomHorizon T₀ 𝔞 R / 2 →
      evariance (estimator b σ x₀ γ₀ R τ (geomHorizon T₀ 𝔞) B f) P ≤
        ENNReal.ofReal
          (cu * lipConst f ^ 2 / (α * T₀) *
            (c₄ ^ 2 + max (c₂ ^ 2) (c₂ * c₄) * γ₀ ^ 𝔞 * Real.log γ₀⁻¹ * minTerm 𝔞 R)) := by
  sorry

noncomputable def cost (R : ℕ) (γ₀ : ℝ) (T : ℕ → ℝ) : ℝ :=
  T 0 / γ₀ + ∑ r ∈ Finset.Icc 1 R, (T r / levelStep γ₀ r + T r / levelStep γ₀ (r - 1))

theorem display_28 (𝔞 γ₀ T₀ : ℝ) (R : ℕ) (h𝔞 : 1 ≤ 𝔞 ∧ 𝔞 ≤ 2) (hγ₀ : 0 < γ₀) (hT₀ : 0 < T₀) :
    cost R γ₀ (geomHorizon T₀ 𝔞) ≤
      (if 1 < 𝔞 then T₀ / γ₀ * (1 + 3 / 2 * (2 ^ ((𝔞 - 1) / 2) - 1 : ℝ)⁻¹)
        else T₀ * (1 + 3 / 2 * R) / γ₀) := by
  sorry

theorem proposition_3_1 :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
        (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ),
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → 0 < α → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ →
      η₀ ≤ 1 / 2 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 f π πγ η₀ 𝔞 δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ (γ₀ : ℝ) (R : ℕ) (τ T₀ : ℝ),
      0 < γ₀ → γ₀ ≤ η₀ → α * γ₀ ≤ 1 → 1 ≤ R → 0 < T₀ → 0 ≤ τ → τ ≤ geomHorizon T₀ 𝔞 R / 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ (geomHorizon T₀ 𝔞) B f ω - ∫ y, f y ∂π) 2 P ^ 2 ≤
        ENNReal.ofReal
          (lipConst f ^ 2 *
            (cu / (α * T₀) *
                (c₄ ^ 2 + max (c₂ ^ 2) (c₂ * c₄) * γ₀ ^ 𝔞 * Real.log γ₀⁻¹ * minTerm 𝔞 R) +
              (c₃ * levelStep γ₀ R ^ δ +
                cu * c₁ x₀ / (α * T₀) * Real.exp (-α * τ) * 2 ^ ((1 + 𝔞) / 2 * R)) ^ 2)) ∧
      cost R γ₀ (geomHorizon T₀ 𝔞) ≤
        (if 1 < 𝔞 then T₀ / γ₀ * (1 + 3 / 2 * (2 ^ ((𝔞 - 1) / 2) - 1 : ℝ)⁻¹)
          else T₀ * (1 + 3 / 2 * R) / γ₀) := by
  sorry

noncomputable def Tsched (𝔞 𝔱 ε : ℝ) (R r : ℕ) : ℝ :=
  if 1 < 𝔞 then 𝔱 * ε⁻¹ ^ 2 * 2 ^ (-((1 + 𝔞) / 2) * r) else 𝔱 * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))

noncomputable def Reps (r₀ δ ε : ℝ) : ℕ := ⌈Real.logb 2 (r₀ / ε) / δ⌉₊

noncomputable def ca (𝔞 : ℝ) : ℝ :=
  if 1 < 𝔞 then 1 + 3 / 2 * (2 ^ ((𝔞 - 1) / 2) - 1 : ℝ)⁻¹ else 5 / 2

theorem theorem_2_1_i {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (B : ℕ → ℝ≥0 → Ω → SDEState d)
    (hB : ∀ r : ℕ, IsStandardBrownian P (B r))
    (hind : iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P) (b : SDEState d → SDEState d)
    (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)) (hb : ∃ K : ℝ≥0, LipschitzWith K b)
    (hσ : ∃ K : ℝ≥0, LipschitzWith K σ) (π : Measure (SDEState d)) [IsProbabilityMeasure π]
    (πγ : ℝ → Measure (SDEState d)) (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ)
    (c₂ c₃ c₄ : ℝ) (hπγ : ∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) (hα : 0 < α)
    (hα1 : α ≤ 1) (h_a_ge_one : 1 ≤ 𝔞) (h_a_le_two : 𝔞 ≤ 2) (h_eta0_pos : 0 < η₀)
    (h_eta0_le_half : η₀ ≤ 1 / 2) (hH2 : ∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂)
    (hH4 : ∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) (γ₀ r₀ 𝔱 τ₁ : ℝ) (hγ₀ : 0 < γ₀)
    (h_gamma0_le_eta0 : γ₀ ≤ η₀) (h_r0_ge_one : 1 ≤ r₀) (h_t_pos : 0 < 𝔱)
    (h_tau1_bound : (1 + 𝔞 - 2 * δ) / (2 * α * δ) < τ₁) :
    ∃ C₁ : ℝ, ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) →
      H3 f π πγ η₀ 𝔞 δ c₃ → ∀ ε τ : ℝ, 0 < ε → ε < 1 →
      min (τ₁ * Real.log (1 / ε)) (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2) ≤ τ →
      τ ≤ Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (Reps r₀ δ ε) τ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) B f ω - ∫ y, f y ∂π) 2
          P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (Reps r₀ δ ε) γ₀ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * Reps r₀ δ ε ^ 3) := by
  sorry

noncomputable def da (𝔞 : ℝ) : ℝ := if 1 < 𝔞 then ((𝔞 - 1) ^ 2)⁻¹ else 1

noncomputable def t0 (𝔞 α c₂ c₄ γ₀ : ℝ) : ℝ :=
  da 𝔞 / α * max (c₂ ^ 2 * γ₀ ^ 𝔞 * Real.log γ₀⁻¹) (c₄ ^ 2)

noncomputable def tau1 (𝔞 α δ : ℝ) : ℝ := (1 + 𝔞 - 2 * δ) / (α * δ)

noncomputable def tau2 (𝔞 α δ r₀ c₄ : ℝ) : ℝ :=
  max 0 (α⁻¹ * Real.log (r₀ ^ ((1 + 𝔞) / (2 * δ)) * (da 𝔞 * c₄)⁻¹))

theorem theorem_2_1_ii :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
        (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ),
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → 0 < α → α ≤ 1 → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ →
      η₀ ≤ 1 / 2 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 f π πγ η₀ 𝔞 δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ γ₀ r₀ 𝔱 ε τ : ℝ, 0 < γ₀ →
      γ₀ ≤ η₀ → max 1 (c₃ * γ₀ ^ δ) ≤ r₀ → 0 < 𝔱 → t0 𝔞 α c₂ c₄ γ₀ ≤ 𝔱 → 0 < ε → ε < 1 →
      tau1 𝔞 α δ * |Real.log ε| + tau2 𝔞 α δ r₀ c₄ ≤ τ →
      τ ≤ Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (Reps r₀ δ ε) τ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) B f ω - ∫ y, f y ∂π) 2
          P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (Reps r₀ δ ε) γ₀ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * Reps r₀ δ ε ^ 3) := by
  sorry

theorem theorem_2_1_ii_without_t_ge_t0 :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
        (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ),
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → 0 < α → α ≤ 1 → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ →
      η₀ ≤ 1 / 2 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 f π πγ η₀ 𝔞 δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ γ₀ r₀ 𝔱 ε τ : ℝ, 0 < γ₀ →
      γ₀ ≤ η₀ → max 1 (c₃ * γ₀ ^ δ) ≤ r₀ → 0 < 𝔱 → 0 < ε → ε < 1 →
      tau1 𝔞 α δ * |Real.log ε| + tau2 𝔞 α δ r₀ c₄ ≤ τ →
      τ ≤ Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (Reps r₀ δ ε) τ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) B f ω - ∫ y, f y ∂π) 2
          P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (Reps r₀ δ ε) γ₀ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * Reps r₀ δ ε ^ 3) := by
  sorry

theorem theorem_2_1_ii_without_eps_lt_one :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
        (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ),
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → 0 < α → α ≤ 1 → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ →
      η₀ ≤ 1 / 2 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 f π πγ η₀ 𝔞 δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ γ₀ r₀ 𝔱 ε τ : ℝ, 0 < γ₀ →
      γ₀ ≤ η₀ → max 1 (c₃ * γ₀ ^ δ) ≤ r₀ → 0 < 𝔱 → t0 𝔞 α c₂ c₄ γ₀ ≤ 𝔱 → 0 < ε → ε ≤ 1 →
      tau1 𝔞 α δ * |Real.log ε| + tau2 𝔞 α δ r₀ c₄ ≤ τ →
      τ ≤ Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (Reps r₀ δ ε) τ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) B f ω - ∫ y, f y ∂π) 2
          P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (Reps r₀ δ ε) γ₀ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * Reps r₀ δ ε ^ 3) := by
  sorry

theorem theorem_2_1_ii_without_r0_ge_c3 :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
        (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ),
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → 0 < α → α ≤ 1 → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ →
      η₀ ≤ 1 / 2 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 f π πγ η₀ 𝔞 δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ γ₀ r₀ 𝔱 ε τ : ℝ, 0 < γ₀ →
      γ₀ ≤ η₀ → 1 ≤ r₀ → 0 < 𝔱 → t0 𝔞 α c₂ c₄ γ₀ ≤ 𝔱 → 0 < ε → ε < 1 →
      tau1 𝔞 α δ * |Real.log ε| + tau2 𝔞 α δ r₀ c₄ ≤ τ →
      τ ≤ Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (Reps r₀ δ ε) τ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) B f ω - ∫ y, f y ∂π) 2
          P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (Reps r₀ δ ε) γ₀ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * Reps r₀ δ ε ^ 3) := by
  sorry

theorem theorem_2_1_ii_without_warm_start :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : SDEState d → (SDEState d →L[ℝ] SDEState d)),
      (∃ K : ℝ≥0, LipschitzWith K b) → (∃ K : ℝ≥0, LipschitzWith K σ) → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π] (πγ : ℝ → Measure (SDEState d))
        (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ),
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → IsProbabilityMeasure (πγ γ)) → Integrable f π →
      (∀ γ : ℝ, 0 < γ ∧ γ ≤ η₀ → Integrable f (πγ γ)) → 0 < α → α ≤ 1 → 1 ≤ 𝔞 → 𝔞 ≤ 2 → 0 < η₀ →
      η₀ ≤ 1 / 2 → (∀ r : ℕ, H1 P b σ (B r) f πγ α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 f π πγ η₀ 𝔞 δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → ∀ γ₀ r₀ 𝔱 ε τ : ℝ, 0 < γ₀ →
      γ₀ ≤ η₀ → max 1 (c₃ * γ₀ ^ δ) ≤ r₀ → 0 < 𝔱 → t0 𝔞 α c₂ c₄ γ₀ ≤ 𝔱 → 0 < ε → ε < 1 → 0 ≤ τ →
      τ ≤ Tsched 𝔞 𝔱 ε (Reps r₀ δ ε) (Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (Reps r₀ δ ε) τ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) B f ω - ∫ y, f y ∂π) 2
          P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (Reps r₀ δ ε) γ₀ (Tsched 𝔞 𝔱 ε (Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * Reps r₀ δ ε ^ 3) := by
  sorry

end MLLangevin.General
