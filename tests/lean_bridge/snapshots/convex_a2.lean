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

namespace MLLangevin.ConvexA1

def CondC {d : ℕ} (b : SDEState d → SDEState d) (α : ℝ) : Prop :=
  ∀ x y : SDEState d, inner ℝ (b y - b x) (y - x) ≤ -α * ‖x - y‖ ^ 2

noncomputable def gridTime (n : ℕ) (γ : ℝ) : ℝ≥0 := Real.toNNReal (n * γ)

end MLLangevin.ConvexA1

namespace MLLangevin.ConvexA2

noncomputable def eulerChain {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ γ : ℝ)
    (x : SDEState d) (W : ℝ≥0 → Ω → SDEState d) : ℕ → Ω → SDEState d
  | 0 => fun _ => x
  | n + 1 => fun ω =>
    eulerChain b σ γ x W n ω + γ • b (eulerChain b σ γ x W n ω) +
      σ • (W (ConvexA1.gridTime (n + 1) γ) ω - W (ConvexA1.gridTime n γ) ω)

noncomputable def eulerCont {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ γ : ℝ)
    (x : SDEState d) (W : ℝ≥0 → Ω → SDEState d) (t : ℝ≥0) (ω : Ω) : SDEState d :=
  eulerChain b σ γ x W ⌊(t : ℝ) / γ⌋₊ ω +
    ((t : ℝ) - ⌊(t : ℝ) / γ⌋₊ * γ) • b (eulerChain b σ γ x W ⌊(t : ℝ) / γ⌋₊ ω) +
    σ • (W t ω - W (ConvexA1.gridTime ⌊(t : ℝ) / γ⌋₊ γ) ω)

def IsInvChain {d : ℕ} (b : SDEState d → SDEState d) (σ γ : ℝ) (πγ : Measure (SDEState d)) : Prop :=
  ∀ A : Set (SDEState d), MeasurableSet A →
    ∫⁻ x, (stdGaussian (SDEState d)) {z : SDEState d | x + γ • b x + (σ * Real.sqrt γ) • z ∈ A}
        ∂πγ = πγ A

theorem lemma_5_1_i {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : ConvexA1.CondC b α)
    (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) :
    (∀ γ : ℝ, 0 < γ → γ ≤ α / (2 * L ^ 2) → ∀ (t : ℝ≥0) (x : SDEState d),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - xs) 2 P ^ 2 ≤
        ENNReal.ofReal
          (‖x - xs‖ ^ 2 * Real.exp (-(α / 2) * (t : ℝ)) + ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) +
            2 * σ ^ 2 * d / α)) ∧
    ∀ γ : ℝ, 0 < γ → γ ≤ α / (2 * L ^ 2) → ∃! πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧
      IsInvChain b σ γ πγ := by
  sorry

theorem lemma_5_1_i_printed {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) :
    (∀ γ : ℝ, 0 < γ → γ ≤ α / (2 * L ^ 2) → ∀ (t : ℝ≥0) (x : SDEState d),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - xs) 2 P ^ 2 ≤
        ENNReal.ofReal
          (‖x - xs‖ ^ 2 * Real.exp (-(α / 2) * (t : ℝ)) + ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) +
            2 * σ ^ 2 * d / α)) ∧
    (∀ γ : ℝ, 0 < γ → γ ≤ α / (2 * L ^ 2) → ∃! πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧
      IsInvChain b σ γ πγ) ∧
    ∀ γ : ℝ, 0 < γ → γ ≤ α / (2 * L ^ 2) → ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ →
      IsInvChain b σ γ πγ →
      ∫⁻ y, ENNReal.ofReal (‖y - xs‖ ^ 2) ∂πγ ≤
        ENNReal.ofReal (2 * ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + σ ^ 2 * d / α) := by
  sorry

end MLLangevin.ConvexA2

namespace MLLangevin.ConvexA1

noncomputable def lipConst {d : ℕ} (f : SDEState d → ℝ) : ℝ :=
  sInf {K : ℝ | 0 ≤ K ∧ ∀ x y : SDEState d, |f x - f y| ≤ K * ‖x - y‖}

end MLLangevin.ConvexA1

namespace MLLangevin.ConvexA2

def H1 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (B : ℕ → ℝ≥0 → Ω → SDEState d) (f : SDEState d → ℝ) (α η₀ : ℝ) (c₁ : SDEState d → ℝ) : Prop :=
  ∀ (r : ℕ) (x : SDEState d) (γ : ℝ), 0 < γ → γ ≤ η₀ → ∀ πγ : Measure (SDEState d),
    IsProbabilityMeasure πγ → IsInvChain b σ γ πγ → Integrable f πγ → ∀ n : ℕ,
    |(∫ ω, f (eulerChain b σ γ x (B r) n ω) ∂P) - ∫ y, f y ∂πγ| ≤
      c₁ x * ConvexA1.lipConst f * Real.exp (-α * (n * γ))

end MLLangevin.ConvexA2

namespace MLLangevin.ConvexA1

noncomputable def c1fun {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) (xs x : SDEState d) : ℝ :=
  ‖x - xs‖ + Real.sqrt (‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + 2 * σ ^ 2 * d / α)

end MLLangevin.ConvexA1

open scoped ENNReal

namespace MLLangevin.ConvexA2

def H4 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (B : ℕ → ℝ≥0 → Ω → SDEState d) (x₀ : SDEState d) (η₀ : ℝ) (c₁ : SDEState d → ℝ) (c₄ : ℝ) :
    Prop :=
  0 ≤ c₄ ∧
  ∀ (r : ℕ) (γ : ℝ), 0 < γ → γ ≤ η₀ → ∀ t : ℝ≥0,
    eLpNorm (fun ω => eulerCont b σ γ x₀ (B r) t ω - x₀) 2 P +
        eLpNorm (fun ω => c₁ (eulerCont b σ γ x₀ (B r) t ω)) 2 P ≤
      ENNReal.ofReal c₄

theorem lemma_5_1_iii :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → ConvexA1.CondC b α → 0 < α → α ≤ L → 0 < σ →
      ∀ x₀ : SDEState d,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ B f (α / 2) (α / (2 * L ^ 2)) (ConvexA1.c1fun b σ α L x₀)) ∧
      ∃ c₄ : ℝ, H4 P b σ B x₀ (α / (2 * L ^ 2)) (ConvexA1.c1fun b σ α L x₀) c₄ ∧
      c₄ ^ 2 ≤ cu * ((α ^ 2)⁻¹ * ‖b x₀‖ ^ 2 + σ ^ 2 * α⁻¹ * d) := by
  sorry

theorem lemma_5_1_iii_printed :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → ConvexA1.CondC b α → 0 < α → α ≤ L → 0 < σ →
      ∀ x₀ : SDEState d,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ B f α (α / (2 * L ^ 2)) (ConvexA1.c1fun b σ α L x₀)) ∧
      ∃ c₄ : ℝ, H4 P b σ B x₀ (α / (2 * L ^ 2)) (ConvexA1.c1fun b σ α L x₀) c₄ ∧
      c₄ ^ 2 ≤ cu * ((α ^ 2)⁻¹ * ‖b x₀‖ ^ 2 + σ ^ 2 * α⁻¹ * d) := by
  sorry

def C2Bounded {d : ℕ} (b : SDEState d → SDEState d) : Prop :=
  ContDiff ℝ 2 b ∧ ∃ M : ℝ, ∀ x : SDEState d, ‖fderiv ℝ b x‖ ≤ M ∧ ‖iteratedFDeriv ℝ 2 b x‖ ≤ M

def IsAddSolution {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ : ℝ)
    (W : ℝ≥0 → Ω → SDEState d) (x : SDEState d) (X : ℝ≥0 → Ω → SDEState d) : Prop :=
  (∀ ω : Ω, Continuous (fun t : ℝ≥0 => X t ω)) ∧
  ∀ (ω : Ω) (t : ℝ≥0), X t ω = x + (∫ s in 0..(t : ℝ), b (X (Real.toNNReal s) ω)) + σ • W t ω

noncomputable def lapVec {d : ℕ} (b : SDEState d → SDEState d) (x : SDEState d) : SDEState d :=
  ∑ j, iteratedFDeriv ℝ 2 b x ![EuclideanSpace.single j 1, EuclideanSpace.single j 1]

noncomputable def lapNormSq {d : ℕ} (b : SDEState d → SDEState d) : ℝ := ⨆ x, ‖lapVec b x‖ ^ 2

noncomputable def jacFrob {d : ℕ} (b : SDEState d → SDEState d) (x : SDEState d) : ℝ :=
  Real.sqrt (∑ j, ‖fderiv ℝ b x (EuclideanSpace.single j 1)‖ ^ 2)

noncomputable def gradNorm {d : ℕ} (b : SDEState d → SDEState d) : ℝ := ⨆ x, jacFrob b x

noncomputable def Sfun {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω)
    (b : SDEState d → SDEState d) (X : ℝ≥0 → Ω → SDEState d) (γ : ℝ) : ℝ≥0∞ :=
  ⨆ (u : ℝ≥0) (_ : (u : ℝ) ≤ γ), eLpNorm (fun ω => b (X u ω)) 2 P

theorem lemma_5_2_ii {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : ConvexA1.CondC b α)
    (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ) (x y : SDEState d)
    (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) (γ : ℝ) (hγ : 0 < γ) :
    eLpNorm (fun ω => X (Real.toNNReal γ) ω - (y + γ • b y + σ • W (Real.toNNReal γ) ω)) 2 P ^ 2 ≤
      ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * γ)) +
        ENNReal.ofReal (2 / 3 * γ ^ 3) *
          (ENNReal.ofReal (L ^ 2 / α * ‖b y‖ ^ 2 + σ ^ 4 / α * lapNormSq b) +
            ENNReal.ofReal (σ * L * gradNorm b) *
              (ENNReal.ofReal (Real.sqrt γ) * Sfun P b X γ +
                ENNReal.ofReal (σ * Real.sqrt d))) := by
  sorry

theorem lemma_5_2_ii_printed {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (x y : SDEState d) (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) (γ : ℝ)
    (hγ : 0 < γ) :
    eLpNorm (fun ω => X (Real.toNNReal γ) ω - (y + γ • b y + σ • W (Real.toNNReal γ) ω)) 2 P ^ 2 ≤
      ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * γ)) +
        ENNReal.ofReal (2 / 3 * γ ^ 3) *
          (ENNReal.ofReal (L ^ 2 / α * ‖b y‖ ^ 2 + σ ^ 4 / α * lapNormSq b ^ 2) +
            ENNReal.ofReal (σ * L * Real.sqrt (gradNorm b)) *
              (ENNReal.ofReal (Real.sqrt γ) * Sfun P b X γ +
                ENNReal.ofReal (σ * Real.sqrt d))) := by
  sorry

theorem lemma_5_2_ii_without_laplacian {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (x y : SDEState d) (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) (γ : ℝ)
    (hγ : 0 < γ) :
    eLpNorm (fun ω => X (Real.toNNReal γ) ω - (y + γ • b y + σ • W (Real.toNNReal γ) ω)) 2 P ^ 2 ≤
      ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * γ)) +
        ENNReal.ofReal (2 / 3 * γ ^ 3) *
          (ENNReal.ofReal (L ^ 2 / α * ‖b y‖ ^ 2 + σ ^ 4 / α * 0) +
            ENNReal.ofReal (σ * L * gradNorm b) *
              (ENNReal.ofReal (Real.sqrt γ) * Sfun P b X γ +
                ENNReal.ofReal (σ * Real.sqrt d))) := by
  sorry

theorem lemma_5_2_ii_without_sigma_pos {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (x y : SDEState d)
    (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) (γ : ℝ) (hγ : 0 < γ) :
    eLpNorm (fun ω => X (Real.toNNReal γ) ω - (y + γ • b y + σ • W (Real.toNNReal γ) ω)) 2 P ^ 2 ≤
      ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * γ)) +
        ENNReal.ofReal (2 / 3 * γ ^ 3) *
          (ENNReal.ofReal (L ^ 2 / α * ‖b y‖ ^ 2 + σ ^ 4 / α * lapNormSq b) +
            ENNReal.ofReal (σ * L * gradNorm b) *
              (ENNReal.ofReal (Real.sqrt γ) * Sfun P b X γ +
                ENNReal.ofReal (σ * Real.sqrt d))) := by
  sorry

noncomputable def A0 (α L : ℝ) : ℝ := 4 * (L ^ 2 / α ^ 2 + L ^ 4 / α ^ 4)

noncomputable def A1 {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) : ℝ :=
  σ * (α ^ (-(1 / 2) : ℝ) + α ^ (-(3 / 2) : ℝ) * L) * gradNorm b

noncomputable def A2 {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) : ℝ :=
  σ ^ 4 / α ^ 2 * lapNormSq b * (d : ℝ)⁻¹ +
    L * gradNorm b * σ ^ 2 * (Real.sqrt d)⁻¹ * (α ^ (-(1 / 2) : ℝ) + α⁻¹) +
    2 * L ^ 4 * σ ^ 2 / α ^ 3

noncomputable def beta2 {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) (xs x : SDEState d) : ℝ :=
  2 / 3 * (2 * L ^ 4 / α ^ 2 * ‖x - xs‖ ^ 2 + A0 α L * ‖b xs‖ ^ 2 +
      σ * (L / Real.sqrt α) * gradNorm b * ‖x - xs‖ + A1 b σ α L * ‖b xs‖ + A2 b σ α L * d)

theorem proposition_5_1_ii {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ) (hγL : γ < min (α / (2 * L ^ 2)) 1) (n : ℕ)
    (x : SDEState d) (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) :
    eLpNorm (fun ω => X (ConvexA1.gridTime n γ) ω - eulerChain b σ γ x W n ω) 2 P ^ 2 ≤
      ENNReal.ofReal (beta2 b σ α L xs x * γ ^ 2) := by
  sorry

noncomputable def A1_printed {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) : ℝ :=
  σ * (α ^ (-(1 / 2) : ℝ) + α ^ (-(3 / 2) : ℝ) * L) * Real.sqrt (gradNorm b)

noncomputable def A2_printed {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) : ℝ :=
  σ ^ 4 / α ^ 2 * lapNormSq b ^ 2 * (d : ℝ)⁻¹ +
    L * Real.sqrt (gradNorm b) * σ ^ 2 * (Real.sqrt d)⁻¹ * (α ^ (-(1 / 2) : ℝ) + α⁻¹) +
    2 * L ^ 4 * σ ^ 2 / α ^ 3

noncomputable def beta2_printed {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ)
    (xs x : SDEState d) : ℝ :=
  2 / 3 * (2 * L ^ 4 / α ^ 2 * ‖x - xs‖ ^ 2 + A0 α L * ‖b xs‖ ^ 2 +
      σ * (L / Real.sqrt α) * Real.sqrt (gradNorm b) * ‖x - xs‖ + A1_printed b σ α L * ‖b xs‖ +
      A2_printed b σ α L * d)

theorem proposition_5_1_ii_printed {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ) (hγL : γ < min (α / (2 * L ^ 2)) 1) (n : ℕ)
    (x : SDEState d) (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) :
    eLpNorm (fun ω => X (ConvexA1.gridTime n γ) ω - eulerChain b σ γ x W n ω) 2 P ^ 2 ≤
      ENNReal.ofReal (beta2_printed b σ α L xs x * γ ^ 2) := by
  sorry

theorem proposition_5_1_ii_without_gamma_lt_one {d : ℕ} {Ω : Type} [MeasurableSpace Ω]
    (P : Measure Ω) [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d)
    (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d) (L α σ : ℝ)
    (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : ConvexA1.CondC b α) (hα : 0 < α)
    (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ < α / (2 * L ^ 2)) (n : ℕ) (x : SDEState d) (X : ℝ≥0 → Ω → SDEState d)
    (hX : IsAddSolution b σ W x X) :
    eLpNorm (fun ω => X (ConvexA1.gridTime n γ) ω - eulerChain b σ γ x W n ω) 2 P ^ 2 ≤
      ENNReal.ofReal (beta2 b σ α L xs x * γ ^ 2) := by
  sorry

def H2 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (B : ℕ → ℝ≥0 → Ω → SDEState d) (x₀ : SDEState d) (η₀ 𝔞 c₂ : ℝ) : Prop :=
  0 < c₂ ∧
  ∀ (r : ℕ) (γ : ℝ), 0 < γ → γ ≤ η₀ → ∀ n : ℕ,
    eLpNorm (fun ω => eulerChain b σ γ x₀ (B r) n ω - eulerChain b σ (γ / 2) x₀ (B r) (2 * n) ω) 2
        P ≤
      ENNReal.ofReal (c₂ * γ ^ (𝔞 / 2))

theorem proposition_5_1_iii_a2 :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → ConvexA1.CondC b α → 0 < α → α ≤ L →
      C2Bounded b → 0 < σ → 0 < d → ∀ x₀ : SDEState d, ∃ c₂ : ℝ,
      (∀ η₀ : ℝ, η₀ < min (α / (2 * L ^ 2)) 1 → H2 P b σ B x₀ η₀ 2 c₂) ∧
      c₂ ^ 2 ≤ cu * ((L / α) ^ 4 * ‖b x₀‖ ^ 2 + A1 b σ α L * ‖b x₀‖ + A2 b σ α L * d) := by
  sorry

theorem proposition_5_1_iii_a2_without_d_pos :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → ConvexA1.CondC b α → 0 < α → α ≤ L →
      C2Bounded b → 0 < σ → ∀ x₀ : SDEState d, ∃ c₂ : ℝ,
      (∀ η₀ : ℝ, η₀ < min (α / (2 * L ^ 2)) 1 → H2 P b σ B x₀ η₀ 2 c₂) ∧
      c₂ ^ 2 ≤ cu * ((L / α) ^ 4 * ‖b x₀‖ ^ 2 + A1 b σ α L * ‖b x₀‖ + A2 b σ α L * d) := by
  sorry

def IsInvDiffusion {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d) (π : Measure (SDEState d)) : Prop :=
  ∀ (t : ℝ≥0) (A : Set (SDEState d)), MeasurableSet A → ∫⁻ x, P {ω | Xsol x t ω ∈ A} ∂π = π A

theorem proposition_5_2_a2 {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d)
    (hX : ∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) (π : Measure (SDEState d))
    [IsProbabilityMeasure π] (hπ : IsInvDiffusion P Xsol π) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ ≤ α / (2 * L ^ 2)) (hγ1 : γ < 1) (πγ : Measure (SDEState d)) [IsProbabilityMeasure πγ]
    (hπγ : IsInvChain b σ γ πγ) (xs : SDEState d) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (hf1 : ConvexA1.lipConst f ≤ 1) (hfπ : Integrable f π)
    (hfπγ : Integrable f πγ) :
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ Real.sqrt (beta2 b σ α L xs xs) * γ := by
  sorry

theorem proposition_5_2_a2_printed {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d)
    (hX : ∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) (π : Measure (SDEState d))
    [IsProbabilityMeasure π] (hπ : IsInvDiffusion P Xsol π) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ ≤ α / (2 * L ^ 2)) (hγ1 : γ < 1) (πγ : Measure (SDEState d)) [IsProbabilityMeasure πγ]
    (hπγ : IsInvChain b σ γ πγ) (xs : SDEState d) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (hf1 : ConvexA1.lipConst f ≤ 1) (hfπ : Integrable f π)
    (hfπγ : Integrable f πγ) :
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ Real.sqrt (beta2_printed b σ α L xs xs) * γ := by
  sorry

theorem proposition_5_2_a2_without_step_bound {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : ConvexA1.CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d)
    (hX : ∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) (π : Measure (SDEState d))
    [IsProbabilityMeasure π] (hπ : IsInvDiffusion P Xsol π) (γ : ℝ) (hγ : 0 < γ) (hγ1 : γ < 1)
    (πγ : Measure (SDEState d)) [IsProbabilityMeasure πγ] (hπγ : IsInvChain b σ γ πγ)
    (xs : SDEState d) (f : SDEState d → ℝ) (hf : ∃ K : ℝ≥0, LipschitzWith K f)
    (hf1 : ConvexA1.lipConst f ≤ 1) (hfπ : Integrable f π) (hfπγ : Integrable f πγ) :
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ Real.sqrt (beta2 b σ α L xs xs) * γ := by
  sorry

theorem proposition_5_2_a2_without_gamma_lt_one {d : ℕ} {Ω : Type} [MeasurableSpace Ω]
    (P : Measure Ω) [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d)
    (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d) (L α σ : ℝ)
    (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : ConvexA1.CondC b α) (hα : 0 < α)
    (hαL : α ≤ L) (hb2 : C2Bounded b) (hσ : 0 < σ) (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d)
    (hX : ∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) (π : Measure (SDEState d))
    [IsProbabilityMeasure π] (hπ : IsInvDiffusion P Xsol π) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ ≤ α / (2 * L ^ 2)) (πγ : Measure (SDEState d)) [IsProbabilityMeasure πγ]
    (hπγ : IsInvChain b σ γ πγ) (xs : SDEState d) (f : SDEState d → ℝ)
    (hf : ∃ K : ℝ≥0, LipschitzWith K f) (hf1 : ConvexA1.lipConst f ≤ 1) (hfπ : Integrable f π)
    (hfπγ : Integrable f πγ) :
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ Real.sqrt (beta2 b σ α L xs xs) * γ := by
  sorry

def H3 {d : ℕ} (b : SDEState d → SDEState d) (σ : ℝ) (f : SDEState d → ℝ) (π : Measure (SDEState d))
    (η₀ δ c₃ : ℝ) : Prop :=
  0 < c₃ ∧
  ∀ γ : ℝ, 0 < γ → γ ≤ η₀ → ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ →
    IsInvChain b σ γ πγ → Integrable f πγ →
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ c₃ * ConvexA1.lipConst f * γ ^ δ

noncomputable def Upsilon2Sq {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) (x₀ : SDEState d) :
    ℝ :=
  max 1 ((α ^ 2)⁻¹ * ‖b x₀‖ ^ 2 + σ * Real.sqrt α / L ^ 3 * gradNorm b * ‖b x₀‖ +
      σ ^ 4 / L ^ 4 * lapNormSq b + σ ^ 2 * α * Real.sqrt d / L ^ 3 * gradNorm b + σ ^ 2 * d / α)

theorem proposition_2_2 :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → ConvexA1.CondC b α → 0 < α → α ≤ min L 1 →
      C2Bounded b → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → IsInvDiffusion P Xsol π → ∀ (x₀ : SDEState d) (γ : ℝ), 0 < γ →
      γ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ c₃ c₄ : ℝ, H2 P b σ B x₀ γ 2 c₂ ∧
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π → H3 b σ f π γ 1 c₃) ∧
      H4 P b σ B x₀ γ (ConvexA1.c1fun b σ α L x₀) c₄ ∧
      max (α ^ 2 * c₂ ^ 2 / L ^ 4) (max (α ^ 2 * c₃ ^ 2 / L ^ 4) (c₄ ^ 2)) ≤
        cu * Upsilon2Sq b σ α L x₀ := by
  sorry

theorem proposition_2_2_without_alpha_le_one :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → ConvexA1.CondC b α → 0 < α → α ≤ L →
      C2Bounded b → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → IsInvDiffusion P Xsol π → ∀ (x₀ : SDEState d) (γ : ℝ), 0 < γ →
      γ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ c₃ c₄ : ℝ, H2 P b σ B x₀ γ 2 c₂ ∧
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π → H3 b σ f π γ 1 c₃) ∧
      H4 P b σ B x₀ γ (ConvexA1.c1fun b σ α L x₀) c₄ ∧
      max (α ^ 2 * c₂ ^ 2 / L ^ 4) (max (α ^ 2 * c₃ ^ 2 / L ^ 4) (c₄ ^ 2)) ≤
        cu * Upsilon2Sq b σ α L x₀ := by
  sorry

end MLLangevin.ConvexA2

namespace MLLangevin.General

noncomputable def da (𝔞 : ℝ) : ℝ := if 1 < 𝔞 then ((𝔞 - 1) ^ 2)⁻¹ else 1

end MLLangevin.General

namespace MLLangevin.ConvexA2

noncomputable def tau1 (𝔞 δ α : ℝ) : ℝ := (1 + 𝔞 - 2 * δ) / (α * δ)

end MLLangevin.ConvexA2

namespace MLLangevin.ConvexA1

noncomputable def tau2 (𝔞 δ α r₀ c₄ : ℝ) : ℝ :=
  max 0 (α⁻¹ * Real.log (r₀ ^ ((1 + 𝔞) / (2 * δ)) * (General.da 𝔞 * c₄)⁻¹))

end MLLangevin.ConvexA1

namespace MLLangevin.General

noncomputable def Tsched (𝔞 𝔱 ε : ℝ) (R r : ℕ) : ℝ :=
  if 1 < 𝔞 then 𝔱 * ε⁻¹ ^ 2 * 2 ^ (-((1 + 𝔞) / 2) * r) else 𝔱 * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))

noncomputable def Reps (r₀ δ ε : ℝ) : ℕ := ⌈Real.logb 2 (r₀ / ε) / δ⌉₊

end MLLangevin.General

namespace MLLangevin.ConvexA2

noncomputable def estimator {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ : ℝ)
    (x₀ : SDEState d) (γ₀ : ℝ) (R : ℕ) (τ : ℝ) (T : ℕ → ℝ) (B : ℕ → ℝ≥0 → Ω → SDEState d)
    (f : SDEState d → ℝ) (ω : Ω) : ℝ :=
  (T 0 - τ)⁻¹ *
    ∫ s in τ..(T 0),
      f (eulerChain b σ γ₀ x₀ (B 0) ⌊s / γ₀⌋₊ ω) +
        ∑ r ∈ Finset.Icc 1 R,
          (T r - τ)⁻¹ *
            ∫ s in τ..(T r),
              f (eulerChain b σ (γ₀ / 2 ^ r) x₀ (B r) (2 * ⌊s / (γ₀ / 2 ^ (r - 1))⌋₊) ω) -
                f (eulerChain b σ (γ₀ / 2 ^ (r - 1)) x₀ (B r) ⌊s / (γ₀ / 2 ^ (r - 1))⌋₊ ω)

end MLLangevin.ConvexA2

namespace MLLangevin.General

noncomputable def levelStep (γ₀ : ℝ) (r : ℕ) : ℝ := γ₀ / 2 ^ r

end MLLangevin.General

namespace MLLangevin.ConvexA2

noncomputable def cost (R : ℕ) (γ₀ : ℝ) (T : ℕ → ℝ) : ℝ :=
  T 0 / γ₀ +
    ∑ r ∈ Finset.Icc 1 R, (T r / General.levelStep γ₀ r + T r / General.levelStep γ₀ (r - 1))

noncomputable def ca (𝔞 : ℝ) : ℝ :=
  if 1 < 𝔞 then 1 + 3 / 2 * (2 ^ ((𝔞 - 1) / 2) - 1 : ℝ)⁻¹ else 5 / 2

theorem remark_4_1 (κ : ℝ) (h_kappa_ge_one : 1 ≤ κ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (σ : ℝ), (∃ K : ℝ≥0, LipschitzWith K b) →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → Integrable f π →
      ∀ (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ) (c₂ c₃ c₄ : ℝ), 0 < α → α ≤ 1 →
      1 ≤ 𝔞 → 𝔞 ≤ 2 → (𝔞 = 1 → 1 / 2 ≤ δ) → (1 < 𝔞 → (1 + 𝔞) / 4 < δ) → δ ≤ 1 → 0 < η₀ →
      η₀ ≤ 1 / 2 → H1 P b σ B f α η₀ c₁ → H2 P b σ B x₀ η₀ 𝔞 c₂ → H3 b σ f π η₀ δ c₃ →
      H4 P b σ B x₀ η₀ c₁ c₄ → ∀ c₂' c₃' c₄' γ₀ r₀ 𝔱 ε τ : ℝ, 0 < c₂' → 0 < c₃' → 0 < c₄' →
      c₂ ≤ κ * c₂' → c₃ ≤ κ * c₃' → c₄ ≤ κ * c₄' → 0 < γ₀ → γ₀ ≤ η₀ → max 1 (c₃' * γ₀ ^ δ) ≤ r₀ →
      General.da 𝔞 / α * max (c₂' ^ 2 * γ₀ ^ 𝔞 * Real.log γ₀⁻¹) (c₄' ^ 2) ≤ 𝔱 → 0 < ε → ε < 1 →
      tau1 𝔞 δ α * |Real.log ε| + ConvexA1.tau2 𝔞 δ α r₀ c₄' ≤ τ →
      τ ≤ General.Tsched 𝔞 𝔱 ε (General.Reps r₀ δ ε) (General.Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (General.Reps r₀ δ ε) τ (General.Tsched 𝔞 𝔱 ε (General.Reps r₀ δ ε))
                B f ω -
              ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * ConvexA1.lipConst f * ε) ∧
      cost (General.Reps r₀ δ ε) γ₀ (General.Tsched 𝔞 𝔱 ε (General.Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * General.Reps r₀ δ ε ^ 3) := by
  sorry

theorem theorem_2_3 :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      ConvexA1.CondC b α → 0 < α → α ≤ min L 1 → C2Bounded b → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → IsInvDiffusion P Xsol π → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π → ∀ (x₀ : SDEState d) (γ₀ ε : ℝ), 0 < γ₀ →
      γ₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → 0 < ε → ε < 1 →
      Real.sqrt 2 * Real.log (Real.sqrt (Upsilon2Sq b σ α L x₀) * ε⁻¹ ^ 2) ≤
        Real.log γ₀⁻¹ * Real.sqrt (Real.sqrt (Upsilon2Sq b σ α L x₀) * ε⁻¹) →
      let R := ⌈Real.logb 2 (Real.sqrt (Upsilon2Sq b σ α L x₀) / ε)⌉₊
      let T := fun r : ℕ =>
        Upsilon2Sq b σ α L x₀ * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * 2 ^ (-(3 / 2) * (r : ℝ))
      let τ := α⁻¹ * |Real.log ε| + (2 * α)⁻¹ * Real.log (Real.sqrt (Upsilon2Sq b σ α L x₀))
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * ConvexA1.lipConst f * ε) ∧
      cost R γ₀ T ≤
        (1 / 2 + Real.sqrt 2) / (Real.sqrt 2 - 1) *
          (Upsilon2Sq b σ α L x₀ * Real.log γ₀⁻¹ / (γ₀ * α)) * ε⁻¹ ^ 2 := by
  sorry

theorem theorem_2_3_printed :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      ConvexA1.CondC b α → 0 < α → α ≤ min L 1 → C2Bounded b → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → IsInvDiffusion P Xsol π → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π → ∀ (x₀ : SDEState d) (γ₀ ε : ℝ), 0 < γ₀ →
      γ₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → 0 < ε → ε < 1 →
      let R := ⌈Real.logb 2 (Real.sqrt (Upsilon2Sq b σ α L x₀) / ε)⌉₊
      let T := fun r : ℕ =>
        Upsilon2Sq b σ α L x₀ * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * 2 ^ (-(3 / 2) * (r : ℝ))
      let τ := α⁻¹ * |Real.log ε| + (2 * α)⁻¹ * Real.log (Real.sqrt (Upsilon2Sq b σ α L x₀))
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * ConvexA1.lipConst f * ε) ∧
      cost R γ₀ T ≤
        (1 / 2 + Real.sqrt 2) / (Real.sqrt 2 - 1) *
          (Upsilon2Sq b σ α L x₀ * Real.log γ₀⁻¹ / (γ₀ * α)) * ε⁻¹ ^ 2 := by
  sorry

theorem theorem_2_3_refined (κ : ℝ) (h_kappa_nonneg : 0 ≤ κ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      ConvexA1.CondC b α → 0 < α → α ≤ min L 1 → C2Bounded b → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → IsInvDiffusion P Xsol π → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π → ∀ (x₀ : SDEState d) (ε : ℝ), α / L ^ 2 ≤ 1 →
      1 ≤ σ ^ 2 * α⁻¹ * d → ‖b x₀‖ ^ 2 ≤ κ * (σ ^ 2 * α * d) →
      σ ^ 2 * lapNormSq b ≤ κ * (L ^ 4 * d / α) →
      let γ₀ := α / (2 * L ^ 2)
      0 < ε → ε < 1 →
      Real.sqrt 2 * Real.log (Real.sqrt (σ ^ 2 * α⁻¹ * d) * ε⁻¹ ^ 2) ≤
        Real.log γ₀⁻¹ * Real.sqrt (Real.sqrt (σ ^ 2 * α⁻¹ * d) * ε⁻¹) →
      let R := ⌈Real.logb 2 (Real.sqrt (σ ^ 2 * α⁻¹ * d) / ε)⌉₊
      let T := fun r : ℕ => σ ^ 2 * α⁻¹ * d * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * 2 ^ (-(3 / 2) * (r : ℝ))
      let τ := α⁻¹ * |Real.log ε| + (2 * α)⁻¹ * Real.log (Real.sqrt (σ ^ 2 * α⁻¹ * d))
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * ConvexA1.lipConst f * ε) ∧
      cost R γ₀ T ≤
        (2 * Real.sqrt 2 + 1) / (Real.sqrt 2 - 1) * (σ ^ 2 * L ^ 2 / α ^ 3) *
          Real.log (2 * L ^ 2 / α) * d * ε⁻¹ ^ 2 := by
  sorry

theorem theorem_2_3_refined_without_start_bound (κ : ℝ) (h_kappa_nonneg : 0 ≤ κ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      ConvexA1.CondC b α → 0 < α → α ≤ min L 1 → C2Bounded b → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) → ∀ π : Measure (SDEState d),
      IsProbabilityMeasure π → IsInvDiffusion P Xsol π → ∀ f : SDEState d → ℝ,
      (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π → ∀ (x₀ : SDEState d) (ε : ℝ), α / L ^ 2 ≤ 1 →
      1 ≤ σ ^ 2 * α⁻¹ * d → σ ^ 2 * lapNormSq b ≤ κ * (L ^ 4 * d / α) →
      let γ₀ := α / (2 * L ^ 2)
      0 < ε → ε < 1 →
      Real.sqrt 2 * Real.log (Real.sqrt (σ ^ 2 * α⁻¹ * d) * ε⁻¹ ^ 2) ≤
        Real.log γ₀⁻¹ * Real.sqrt (Real.sqrt (σ ^ 2 * α⁻¹ * d) * ε⁻¹) →
      let R := ⌈Real.logb 2 (Real.sqrt (σ ^ 2 * α⁻¹ * d) / ε)⌉₊
      let T := fun r : ℕ => σ ^ 2 * α⁻¹ * d * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * 2 ^ (-(3 / 2) * (r : ℝ))
      let τ := α⁻¹ * |Real.log ε| + (2 * α)⁻¹ * Real.log (Real.sqrt (σ ^ 2 * α⁻¹ * d))
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * ConvexA1.lipConst f * ε) ∧
      cost R γ₀ T ≤
        (2 * Real.sqrt 2 + 1) / (Real.sqrt 2 - 1) * (σ ^ 2 * L ^ 2 / α ^ 3) *
          Real.log (2 * L ^ 2 / α) * d * ε⁻¹ ^ 2 := by
  sorry

end MLLangevin.ConvexA2
