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

noncomputable def eulerChain {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ γ : ℝ)
    (x : SDEState d) (W : ℝ≥0 → Ω → SDEState d) : ℕ → Ω → SDEState d
  | 0 => fun _ => x
  | n + 1 => fun ω =>
    eulerChain b σ γ x W n ω + γ • b (eulerChain b σ γ x W n ω) +
      σ • (W (gridTime (n + 1) γ) ω - W (gridTime n γ) ω)

noncomputable def eulerCont {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ γ : ℝ)
    (x : SDEState d) (W : ℝ≥0 → Ω → SDEState d) (t : ℝ≥0) (ω : Ω) : SDEState d :=
  eulerChain b σ γ x W ⌊(t : ℝ) / γ⌋₊ ω +
    ((t : ℝ) - ⌊(t : ℝ) / γ⌋₊ * γ) • b (eulerChain b σ γ x W ⌊(t : ℝ) / γ⌋₊ ω) +
    σ • (W t ω - W (gridTime ⌊(t : ℝ) / γ⌋₊ γ) ω)

def IsInvChain {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d)
    (σ γ : ℝ) (W : ℝ≥0 → Ω → SDEState d) (πγ : Measure (SDEState d)) : Prop :=
  ∀ A : Set (SDEState d), MeasurableSet A → ∫⁻ x, P {ω | eulerChain b σ γ x W 1 ω ∈ A} ∂πγ = πγ A

theorem lemma_5_1_i {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : CondC b α) (hα : 0 < α)
    (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ) (hγL : γ ≤ α / (2 * L ^ 2)) :
    (∀ (x : SDEState d) (t : ℝ≥0),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - xs) 2 P ^ 2 ≤
        ENNReal.ofReal
          (‖x - xs‖ ^ 2 * Real.exp (-(α / 2) * (t : ℝ)) + ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) +
            2 * σ ^ 2 * d / α)) ∧
    (∃! πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧ IsInvChain P b σ γ W πγ) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∫⁻ y, ENNReal.ofReal (‖y - xs‖ ^ 2) ∂πγ ≤
        ENNReal.ofReal (‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + 2 * σ ^ 2 * d / α) := by
  sorry

theorem lemma_5_1_i_printed {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ ≤ α / (2 * L ^ 2)) :
    (∀ (x : SDEState d) (t : ℝ≥0),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - xs) 2 P ^ 2 ≤
        ENNReal.ofReal
          (‖x - xs‖ ^ 2 * Real.exp (-(α / 2) * (t : ℝ)) + ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) +
            2 * σ ^ 2 * d / α)) ∧
    (∃! πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧ IsInvChain P b σ γ W πγ) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∫⁻ y, ENNReal.ofReal (‖y - xs‖ ^ 2) ∂πγ ≤
        ENNReal.ofReal (2 * ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + σ ^ 2 * d / α) := by
  sorry

theorem lemma_5_1_i_without_step_bound {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ)
    (hγ : 0 < γ) :
    (∀ (x : SDEState d) (t : ℝ≥0),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - xs) 2 P ^ 2 ≤
        ENNReal.ofReal
          (‖x - xs‖ ^ 2 * Real.exp (-(α / 2) * (t : ℝ)) + ‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) +
            2 * σ ^ 2 * d / α)) ∧
    (∃! πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧ IsInvChain P b σ γ W πγ) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∫⁻ y, ENNReal.ofReal (‖y - xs‖ ^ 2) ∂πγ ≤
        ENNReal.ofReal (‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + 2 * σ ^ 2 * d / α) := by
  sorry

noncomputable def c1fun {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) (xs x : SDEState d) : ℝ :=
  ‖x - xs‖ + Real.sqrt (‖b xs‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + 2 * σ ^ 2 * d / α)

theorem lemma_5_1_ii {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : CondC b α) (hα : 0 < α)
    (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ) (hγL : γ ≤ α / (2 * L ^ 2)) :
    (∀ (x y : SDEState d) (t : ℝ≥0),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - eulerCont b σ γ y W t ω) 2 P ^ 2 ≤
        ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * (t : ℝ)))) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∀ x : SDEState d,
      (∀ n : ℕ, ∃ ρ : Measure (SDEState d × SDEState d),
        ρ.map Prod.fst = P.map (eulerChain b σ γ x W n) ∧ ρ.map Prod.snd = πγ ∧
        (∫⁻ p, ENNReal.ofReal (‖p.1 - p.2‖ ^ 2) ∂ρ) ^ (1 / 2 : ℝ) ≤
          (∫⁻ y, ENNReal.ofReal (‖x - y‖ ^ 2) ∂πγ) ^ (1 / 2 : ℝ) *
            ENNReal.ofReal (Real.exp (-α * (n * γ)))) ∧
      (∫⁻ y, ENNReal.ofReal (‖x - y‖ ^ 2) ∂πγ) ^ (1 / 2 : ℝ) ≤
        ENNReal.ofReal (c1fun b σ α L xs x) := by
  sorry

theorem lemma_5_1_ii_corrected {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ ≤ α / (2 * L ^ 2)) :
    (∀ (x y : SDEState d) (t : ℝ≥0),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - eulerCont b σ γ y W t ω) 2 P ^ 2 ≤
        ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * (t : ℝ)))) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∀ x : SDEState d,
      (∀ n : ℕ, ∃ ρ : Measure (SDEState d × SDEState d),
        ρ.map Prod.fst = P.map (eulerChain b σ γ x W n) ∧ ρ.map Prod.snd = πγ ∧
        (∫⁻ p, ENNReal.ofReal (‖p.1 - p.2‖ ^ 2) ∂ρ) ^ (1 / 2 : ℝ) ≤
          (∫⁻ y, ENNReal.ofReal (‖x - y‖ ^ 2) ∂πγ) ^ (1 / 2 : ℝ) *
            ENNReal.ofReal (Real.exp (-(3 * α / 4) * (n * γ)))) ∧
      (∫⁻ y, ENNReal.ofReal (‖x - y‖ ^ 2) ∂πγ) ^ (1 / 2 : ℝ) ≤
        ENNReal.ofReal (c1fun b σ α L xs x) := by
  sorry

theorem lemma_5_1_ii_without_step_bound {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs : SDEState d) (γ : ℝ)
    (hγ : 0 < γ) :
    (∀ (x y : SDEState d) (t : ℝ≥0),
      eLpNorm (fun ω => eulerCont b σ γ x W t ω - eulerCont b σ γ y W t ω) 2 P ^ 2 ≤
        ENNReal.ofReal (‖x - y‖ ^ 2 * Real.exp (-α * (t : ℝ)))) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∀ x : SDEState d,
      (∀ n : ℕ, ∃ ρ : Measure (SDEState d × SDEState d),
        ρ.map Prod.fst = P.map (eulerChain b σ γ x W n) ∧ ρ.map Prod.snd = πγ ∧
        (∫⁻ p, ENNReal.ofReal (‖p.1 - p.2‖ ^ 2) ∂ρ) ^ (1 / 2 : ℝ) ≤
          (∫⁻ y, ENNReal.ofReal (‖x - y‖ ^ 2) ∂πγ) ^ (1 / 2 : ℝ) *
            ENNReal.ofReal (Real.exp (-α * (n * γ)))) ∧
      (∫⁻ y, ENNReal.ofReal (‖x - y‖ ^ 2) ∂πγ) ^ (1 / 2 : ℝ) ≤
        ENNReal.ofReal (c1fun b σ α L xs x) := by
  sorry

noncomputable def lipConst {d : ℕ} (f : SDEState d → ℝ) : ℝ :=
  sInf {K : ℝ | 0 ≤ K ∧ ∀ x y : SDEState d, |f x - f y| ≤ K * ‖x - y‖}

def H1 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (W : ℝ≥0 → Ω → SDEState d) (f : SDEState d → ℝ) (α η₀ : ℝ) (c₁ : SDEState d → ℝ) : Prop :=
  ∀ γ : ℝ, 0 < γ → γ ≤ η₀ →
    (∃ πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧ IsInvChain P b σ γ W πγ) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      ∀ (x : SDEState d) (n : ℕ),
      |(∫ ω, f (eulerChain b σ γ x W n ω) ∂P) - ∫ y, f y ∂πγ| ≤
        c₁ x * lipConst f * Real.exp (-α * (n * γ))

def H4 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (W : ℝ≥0 → Ω → SDEState d) (x₀ : SDEState d) (η₀ : ℝ) (c₁ : SDEState d → ℝ) (c₄ : ℝ) : Prop :=
  0 ≤ c₄ ∧
  ∀ γ : ℝ, 0 < γ → γ ≤ η₀ → ∀ t : ℝ≥0,
    eLpNorm (fun ω => eulerCont b σ γ x₀ W t ω - x₀) 2 P +
        eLpNorm (fun ω => c₁ (eulerCont b σ γ x₀ W t ω)) 2 P ≤
      ENNReal.ofReal c₄

theorem lemma_5_1_iii :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → 0 < σ →
      ∀ x₀ : SDEState d,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ W f α (α / (2 * L ^ 2)) (c1fun b σ α L x₀)) ∧
      ∃ c₄ : ℝ, H4 P b σ W x₀ (α / (2 * L ^ 2)) (c1fun b σ α L x₀) c₄ ∧
      c₄ ^ 2 ≤ cu * (α⁻¹ ^ 2 * ‖b x₀‖ ^ 2 + σ ^ 2 * α⁻¹ * d) := by
  sorry

theorem lemma_5_1_iii_corrected :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → 0 < σ →
      ∀ x₀ : SDEState d,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ W f (3 * α / 4) (α / (2 * L ^ 2)) (c1fun b σ α L x₀)) ∧
      ∃ c₄ : ℝ, H4 P b σ W x₀ (α / (2 * L ^ 2)) (c1fun b σ α L x₀) c₄ ∧
      c₄ ^ 2 ≤ cu * (α⁻¹ ^ 2 * ‖b x₀‖ ^ 2 + σ ^ 2 * α⁻¹ * d) := by
  sorry

def IsAddSolution {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ : ℝ)
    (W : ℝ≥0 → Ω → SDEState d) (x : SDEState d) (X : ℝ≥0 → Ω → SDEState d) : Prop :=
  (∀ ω : Ω, Continuous (fun t : ℝ≥0 => X t ω)) ∧
  ∀ (ω : Ω) (t : ℝ≥0), X t ω = x + (∫ s in 0..(t : ℝ), b (X (Real.toNNReal s) ω)) + σ • W t ω

theorem lemma_5_2_i {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
    (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d)
    (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : CondC b α) (hα : 0 < α)
    (hαL : α ≤ L) (hσ : 0 < σ) (x y : SDEState d) (X : ℝ≥0 → Ω → SDEState d)
    (hX : IsAddSolution b σ W x X) (γ : ℝ) (hγ : 0 < γ) :
    eLpNorm (fun ω => X (Real.toNNReal γ) ω - (y + γ • b y + σ • W (Real.toNNReal γ) ω)) 2 P ^ 2 ≤
      ENNReal.ofReal
        (‖x - y‖ ^ 2 * Real.exp (-α * γ) +
          γ ^ 2 * L ^ 2 / α * (γ * ‖b y‖ ^ 2 + σ ^ 2 * d)) := by
  sorry

noncomputable def beta1 {d : ℕ} (b : SDEState d → SDEState d) (σ α L : ℝ) (xs x : SDEState d) : ℝ :=
  L ^ 2 / α * ‖x - xs‖ ^ 2 + 2 * ‖b xs‖ ^ 2 * (1 / α + L ^ 2 / α ^ 3) +
    3 * L ^ 2 * σ ^ 2 * d / α ^ 2

theorem proposition_5_1_i {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs x : SDEState d)
    (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ < min (α / (2 * L ^ 2)) 1) (n : ℕ) :
    eLpNorm (fun ω => X (gridTime n γ) ω - eulerChain b σ γ x W n ω) 2 P ^ 2 ≤
      ENNReal.ofReal (beta1 b σ α L xs x * γ) := by
  sorry

theorem proposition_5_1_i_without_step_bound {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ) (xs x : SDEState d)
    (X : ℝ≥0 → Ω → SDEState d) (hX : IsAddSolution b σ W x X) (γ : ℝ) (hγ : 0 < γ) (hγL : γ < 1)
    (n : ℕ) :
    eLpNorm (fun ω => X (gridTime n γ) ω - eulerChain b σ γ x W n ω) 2 P ^ 2 ≤
      ENNReal.ofReal (beta1 b σ α L xs x * γ) := by
  sorry

theorem proposition_5_1_i_without_gamma_lt_one {d : ℕ} {Ω : Type} [MeasurableSpace Ω]
    (P : Measure Ω) [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d)
    (hW : IsStandardBrownian P W) (b : SDEState d → SDEState d) (L α σ : ℝ)
    (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) (hC : CondC b α) (hα : 0 < α)
    (hαL : α ≤ L) (hσ : 0 < σ) (xs x : SDEState d) (X : ℝ≥0 → Ω → SDEState d)
    (hX : IsAddSolution b σ W x X) (γ : ℝ) (hγ : 0 < γ) (hγL : γ < α / (2 * L ^ 2)) (n : ℕ) :
    eLpNorm (fun ω => X (gridTime n γ) ω - eulerChain b σ γ x W n ω) 2 P ^ 2 ≤
      ENNReal.ofReal (beta1 b σ α L xs x * γ) := by
  sorry

def H2 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (W : ℝ≥0 → Ω → SDEState d) (x₀ : SDEState d) (η₀ 𝔞 c₂ : ℝ) : Prop :=
  0 < c₂ ∧
  ∀ γ : ℝ, 0 < γ → γ ≤ η₀ → ∀ n : ℕ,
    eLpNorm (fun ω => eulerChain b σ γ x₀ W n ω - eulerChain b σ (γ / 2) x₀ W (2 * n) ω) 2 P ≤
      ENNReal.ofReal (c₂ * γ ^ (𝔞 / 2))

theorem proposition_5_1_iii_a1 :
    ∃ cu : ℝ, ∀ {d : ℕ}, 0 < d →
      ∀ {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → 0 < σ →
      ∀ (x₀ : SDEState d) (η₀ : ℝ), 0 < η₀ → η₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ : ℝ,
      H2 P b σ W x₀ η₀ 1 c₂ ∧
      c₂ ^ 2 ≤ cu * (L ^ 2 * α⁻¹ ^ 3 * ‖b x₀‖ ^ 2 + L ^ 2 * σ ^ 2 * α⁻¹ ^ 2 * d) := by
  sorry

theorem proposition_5_1_iii_a1_without_d_pos :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → 0 < σ →
      ∀ (x₀ : SDEState d) (η₀ : ℝ), 0 < η₀ → η₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ : ℝ,
      H2 P b σ W x₀ η₀ 1 c₂ ∧
      c₂ ^ 2 ≤ cu * (L ^ 2 * α⁻¹ ^ 3 * ‖b x₀‖ ^ 2 + L ^ 2 * σ ^ 2 * α⁻¹ ^ 2 * d) := by
  sorry

def IsInvDiffusion {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d) (π : Measure (SDEState d)) : Prop :=
  ∀ (t : ℝ≥0) (A : Set (SDEState d)), MeasurableSet A → ∫⁻ x, P {ω | Xsol x t ω ∈ A} ∂π = π A

theorem proposition_5_2_a1 {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d)
    (hX : ∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) (π : Measure (SDEState d))
    [IsProbabilityMeasure π] (hπ : IsInvDiffusion P Xsol π) (γ : ℝ) (hγ : 0 < γ)
    (hγL : γ ≤ α / (2 * L ^ 2)) (πγ : Measure (SDEState d)) [IsProbabilityMeasure πγ]
    (hπγ : IsInvChain P b σ γ W πγ) (xs : SDEState d) (f : SDEState d → ℝ) (hf : LipschitzWith 1 f)
    (hfπ : Integrable f π) (hfπγ : Integrable f πγ) :
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ Real.sqrt (beta1 b σ α L xs xs * γ) := by
  sorry

theorem proposition_5_2_a1_without_step_bound {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω)
    [IsProbabilityMeasure P] (W : ℝ≥0 → Ω → SDEState d) (hW : IsStandardBrownian P W)
    (b : SDEState d → SDEState d) (L α σ : ℝ) (hLip : ∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖)
    (hC : CondC b α) (hα : 0 < α) (hαL : α ≤ L) (hσ : 0 < σ)
    (Xsol : SDEState d → ℝ≥0 → Ω → SDEState d)
    (hX : ∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) (π : Measure (SDEState d))
    [IsProbabilityMeasure π] (hπ : IsInvDiffusion P Xsol π) (γ : ℝ) (hγ : 0 < γ)
    (πγ : Measure (SDEState d)) [IsProbabilityMeasure πγ] (hπγ : IsInvChain P b σ γ W πγ)
    (xs : SDEState d) (f : SDEState d → ℝ) (hf : LipschitzWith 1 f) (hfπ : Integrable f π)
    (hfπγ : Integrable f πγ) :
    |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ Real.sqrt (beta1 b σ α L xs xs * γ) := by
  sorry

def H3 {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω) (b : SDEState d → SDEState d) (σ : ℝ)
    (W : ℝ≥0 → Ω → SDEState d) (f : SDEState d → ℝ) (π : Measure (SDEState d)) (η₀ δ c₃ : ℝ) :
    Prop :=
  0 < c₃ ∧
  ∀ γ : ℝ, 0 < γ → γ ≤ η₀ →
    (∃ πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧ IsInvChain P b σ γ W πγ) ∧
    ∀ πγ : Measure (SDEState d), IsProbabilityMeasure πγ → IsInvChain P b σ γ W πγ →
      |(∫ y, f y ∂π) - ∫ y, f y ∂πγ| ≤ c₃ * lipConst f * γ ^ δ

noncomputable def Upsilon1Sq {d : ℕ} (b : SDEState d → SDEState d) (σ α : ℝ) (x₀ : SDEState d) :
    ℝ :=
  max 1 (α⁻¹ ^ 2 * ‖b x₀‖ ^ 2 + α⁻¹ * σ ^ 2 * d)

theorem proposition_2_1 :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ (x₀ : SDEState d) (η₀ : ℝ), 0 < η₀ → η₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ c₃ c₄ : ℝ,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ W f α η₀ (c1fun b σ α L x₀)) ∧
      H2 P b σ W x₀ η₀ 1 c₂ ∧
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
        H3 P b σ W f π η₀ (1 / 2) c₃) ∧
      H4 P b σ W x₀ η₀ (c1fun b σ α L x₀) c₄ ∧
      max (α * c₂ ^ 2 / L ^ 2) (max (α * c₃ ^ 2 / L ^ 2) (c₄ ^ 2)) ≤
        cu * Upsilon1Sq b σ α x₀ := by
  sorry

theorem proposition_2_1_corrected :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ (x₀ : SDEState d) (η₀ : ℝ), 0 < η₀ → η₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ c₃ c₄ : ℝ,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ W f (3 * α / 4) η₀ (c1fun b σ α L x₀)) ∧
      H2 P b σ W x₀ η₀ 1 c₂ ∧
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
        H3 P b σ W f π η₀ (1 / 2) c₃) ∧
      H4 P b σ W x₀ η₀ (c1fun b σ α L x₀) c₄ ∧
      max (α * c₂ ^ 2 / L ^ 2) (max (α * c₃ ^ 2 / L ^ 2) (c₄ ^ 2)) ≤
        cu * Upsilon1Sq b σ α x₀ := by
  sorry

theorem proposition_2_1_printed :
    ∃ cu : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (W : ℝ≥0 → Ω → SDEState d),
      IsStandardBrownian P W → ∀ (b : SDEState d → SDEState d) (L α σ : ℝ),
      (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) → CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ →
      ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ W x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ (x₀ : SDEState d) (η₀ : ℝ), 0 < η₀ → η₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → ∃ c₂ c₃ c₄ : ℝ,
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
        H1 P b σ W f α η₀
          (fun x =>
            ‖x - x₀‖ ^ 2 + Real.sqrt (2 * ‖b x₀‖ ^ 2 * (1 / L ^ 2 + 2 / α ^ 2) + σ ^ 2 * d / α))) ∧
      H2 P b σ W x₀ η₀ 1 c₂ ∧
      (∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
        H3 P b σ W f π η₀ (1 / 2) c₃) ∧
      H4 P b σ W x₀ η₀ (c1fun b σ α L x₀) c₄ ∧
      max (α * c₂ ^ 2 / L ^ 2) (max (α * c₃ ^ 2 / L ^ 2) (c₄ ^ 2)) ≤
        cu * Upsilon1Sq b σ α x₀ := by
  sorry

end MLLangevin.ConvexA1

namespace MLLangevin.General

noncomputable def da (𝔞 : ℝ) : ℝ := if 1 < 𝔞 then ((𝔞 - 1) ^ 2)⁻¹ else 1

end MLLangevin.General

namespace MLLangevin.ConvexA1

noncomputable def tau1 (𝔞 δ α : ℝ) : ℝ := (1 + 𝔞 - 2 * δ) / (α * δ)

noncomputable def tau2 (𝔞 δ α r₀ c₄ : ℝ) : ℝ :=
  max 0 (α⁻¹ * Real.log (r₀ ^ ((1 + 𝔞) / (2 * δ)) * (General.da 𝔞 * c₄)⁻¹))

end MLLangevin.ConvexA1

namespace MLLangevin.General

noncomputable def Tsched (𝔞 𝔱 ε : ℝ) (R r : ℕ) : ℝ :=
  if 1 < 𝔞 then 𝔱 * ε⁻¹ ^ 2 * 2 ^ (-((1 + 𝔞) / 2) * r) else 𝔱 * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))

noncomputable def Reps (r₀ δ ε : ℝ) : ℕ := ⌈Real.logb 2 (r₀ / ε) / δ⌉₊

end MLLangevin.General

namespace MLLangevin.ConvexA1

noncomputable def estimator {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d) (σ : ℝ)
    (x₀ : SDEState d) (γ₀ : ℝ) (R : ℕ) (τ : ℝ) (T : ℕ → ℝ) (B : ℕ → ℝ≥0 → Ω → SDEState d)
    (f : SDEState d → ℝ) (ω : Ω) : ℝ :=
  (T 0 - τ)⁻¹ * (∫ s in τ..(T 0), f (eulerChain b σ γ₀ x₀ (B 0) ⌊s / γ₀⌋₊ ω)) +
    ∑ r ∈ Finset.Icc 1 R,
      (T r - τ)⁻¹ *
        ∫ s in τ..(T r),
          f (eulerChain b σ (γ₀ / 2 ^ r) x₀ (B r) (2 * ⌊s / (γ₀ / 2 ^ (r - 1))⌋₊) ω) -
            f (eulerChain b σ (γ₀ / 2 ^ (r - 1)) x₀ (B r) ⌊s / (γ₀ / 2 ^ (r - 1))⌋₊ ω)

end MLLangevin.ConvexA1

namespace MLLangevin.General

noncomputable def levelStep (γ₀ : ℝ) (r : ℕ) : ℝ := γ₀ / 2 ^ r

end MLLangevin.General

namespace MLLangevin.ConvexA1

noncomputable def cost (R : ℕ) (γ₀ : ℝ) (T : ℕ → ℝ) : ℝ :=
  T 0 / γ₀ +
    ∑ r ∈ Finset.Icc 1 R, (T r / General.levelStep γ₀ r + T r / General.levelStep γ₀ (r - 1))

noncomputable def ca (𝔞 : ℝ) : ℝ :=
  if 1 < 𝔞 then 1 + 3 / 2 * (2 ^ ((𝔞 - 1) / 2) - 1 : ℝ)⁻¹ else 5 / 2

theorem remark_4_1 (κ : ℝ) (h_kappa_ge_one : 1 ≤ κ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ b : SDEState d → SDEState d, (∃ K : ℝ≥0, LipschitzWith K b) → ∀ σ : ℝ, 0 < σ →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], Integrable f π →
      ∀ (α 𝔞 δ η₀ : ℝ) (x₀ : SDEState d) (c₁ : SDEState d → ℝ)
        (c₂ c₃ c₄ c₂' c₃' c₄' γ₀ r₀ 𝔱 ε τ : ℝ),
      0 < α → α ≤ 1 → 1 ≤ 𝔞 → 𝔞 ≤ 2 → (𝔞 = 1 → 1 / 2 ≤ δ ∧ δ ≤ 1) →
      (1 < 𝔞 → (1 + 𝔞) / 4 < δ ∧ δ ≤ 1) → 0 < η₀ → η₀ ≤ 1 / 2 →
      (∀ γ : ℝ, 0 < γ → γ ≤ η₀ → ∃ πγ : Measure (SDEState d), IsProbabilityMeasure πγ ∧
        IsInvChain P b σ γ (B 0) πγ) →
      (∀ r : ℕ, H1 P b σ (B r) f α η₀ c₁) → (∀ r : ℕ, H2 P b σ (B r) x₀ η₀ 𝔞 c₂) →
      H3 P b σ (B 0) f π η₀ δ c₃ → (∀ r : ℕ, H4 P b σ (B r) x₀ η₀ c₁ c₄) → c₂ ≤ κ * c₂' →
      c₃ ≤ κ * c₃' → c₄ ≤ κ * c₄' → 0 < c₄' → 0 < γ₀ → γ₀ ≤ η₀ → max 1 (c₃' * γ₀ ^ δ) ≤ r₀ →
      General.da 𝔞 / α * max (c₂' ^ 2 * γ₀ ^ 𝔞 * Real.log γ₀⁻¹) (c₄' ^ 2) ≤ 𝔱 → 0 < ε → ε < 1 →
      tau1 𝔞 δ α * |Real.log ε| + tau2 𝔞 δ α r₀ c₄' ≤ τ →
      τ ≤ General.Tsched 𝔞 𝔱 ε (General.Reps r₀ δ ε) (General.Reps r₀ δ ε) / 2 →
      eLpNorm (fun ω =>
            estimator b σ x₀ γ₀ (General.Reps r₀ δ ε) τ (General.Tsched 𝔞 𝔱 ε (General.Reps r₀ δ ε))
                B f ω -
              ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost (General.Reps r₀ δ ε) γ₀ (General.Tsched 𝔞 𝔱 ε (General.Reps r₀ δ ε)) ≤
        ca 𝔞 * γ₀⁻¹ * 𝔱 * (if 1 < 𝔞 then ε⁻¹ ^ 2 else ε⁻¹ ^ 2 * General.Reps r₀ δ ε ^ 3) := by
  sorry

theorem theorem_2_2 :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      ∀ (x₀ : SDEState d) (γ₀ ε : ℝ), 0 < γ₀ → γ₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → 0 < ε → ε < 1 →
      let Υ₁ := Real.sqrt (Upsilon1Sq b σ α x₀)
      let R := General.Reps Υ₁ (1 / 2) ε
      let T := fun r : ℕ => Υ₁ ^ 2 * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))
      let τ := 2 * α⁻¹ * |Real.log ε| + α⁻¹ * Real.log Υ₁
      2 * Real.log (Υ₁ * ε⁻¹ ^ 2) ≤ Real.log γ₀⁻¹ * R ^ 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost R γ₀ T ≤ 5 * Real.log γ₀⁻¹ / (2 * α * γ₀) * Υ₁ ^ 2 * ε⁻¹ ^ 2 * R ^ 3 := by
  sorry

theorem theorem_2_2_printed :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      ∀ (x₀ : SDEState d) (γ₀ ε : ℝ), 0 < γ₀ → γ₀ ≤ min (α / (2 * L ^ 2)) (1 / 2) → 0 < ε → ε < 1 →
      let Υ₁ := Real.sqrt (Upsilon1Sq b σ α x₀)
      let R := General.Reps Υ₁ (1 / 2) ε
      let T := fun r : ℕ => Υ₁ ^ 2 * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))
      let τ := 2 * α⁻¹ * |Real.log ε| + α⁻¹ * Real.log Υ₁
      2 * Real.log (Υ₁ * ε⁻¹ ^ 2) ≤ Real.log γ₀⁻¹ * R ^ 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost R γ₀ T ≤
        5 * Real.log γ₀⁻¹ / (2 * α * γ₀) * Υ₁ ^ 2 * ε⁻¹ ^ 2 *
          ⌈Real.logb 2 (Υ₁ ^ 2 * ε⁻¹ ^ 2) ^ 3⌉₊ := by
  sorry

theorem theorem_2_2_furthermore (κ : ℝ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      ∀ (x₀ : SDEState d) (ε : ℝ), α / L ^ 2 ≤ 1 → 1 ≤ σ ^ 2 * α⁻¹ * d →
      ‖b x₀‖ ^ 2 ≤ κ * (σ ^ 2 * α * d) → 0 < ε → ε < 1 →
      let γ₀ := α / (2 * L ^ 2)
      let Υ₁ := Real.sqrt (σ ^ 2 * α⁻¹ * d)
      let R := General.Reps Υ₁ (1 / 2) ε
      let T := fun r : ℕ => Υ₁ ^ 2 * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))
      let τ := 2 * α⁻¹ * |Real.log ε| + α⁻¹ * Real.log Υ₁
      2 * Real.log (Υ₁ * ε⁻¹ ^ 2) ≤ Real.log γ₀⁻¹ * R ^ 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost R γ₀ T ≤
        5 * Real.log (2 * L ^ 2 / α) * (L ^ 2 / α ^ 3) * σ ^ 2 * d * ε⁻¹ ^ 2 * R ^ 3 := by
  sorry

theorem theorem_2_2_furthermore_printed (κ : ℝ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      ∀ (x₀ : SDEState d) (ε : ℝ), α / L ^ 2 ≤ 1 → 1 ≤ σ ^ 2 * α⁻¹ * d →
      ‖b x₀‖ ^ 2 ≤ κ * (σ ^ 2 * α * d) → 0 < ε → ε < 1 →
      let γ₀ := α / (2 * L ^ 2)
      let Υ₁ := Real.sqrt (σ ^ 2 * α⁻¹ * d)
      let R := General.Reps Υ₁ (1 / 2) ε
      let T := fun r : ℕ => Υ₁ ^ 2 * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))
      let τ := 2 * α⁻¹ * |Real.log ε| + α⁻¹ * Real.log Υ₁
      2 * Real.log (Υ₁ * ε⁻¹ ^ 2) ≤ Real.log γ₀⁻¹ * R ^ 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost R γ₀ T ≤
        5 * Real.log (2 * L ^ 2 / α) * (L ^ 2 / (2 * α ^ 3)) * σ ^ 2 * d * ε⁻¹ ^ 2 *
          R ^ 3 := by
  sorry

theorem theorem_2_2_furthermore_without_drift_bound (κ : ℝ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      ∀ (x₀ : SDEState d) (ε : ℝ), α / L ^ 2 ≤ 1 → 1 ≤ σ ^ 2 * α⁻¹ * d → 0 < ε → ε < 1 →
      let γ₀ := α / (2 * L ^ 2)
      let Υ₁ := Real.sqrt (σ ^ 2 * α⁻¹ * d)
      let R := General.Reps Υ₁ (1 / 2) ε
      let T := fun r : ℕ => Υ₁ ^ 2 * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))
      let τ := 2 * α⁻¹ * |Real.log ε| + α⁻¹ * Real.log Υ₁
      2 * Real.log (Υ₁ * ε⁻¹ ^ 2) ≤ Real.log γ₀⁻¹ * R ^ 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost R γ₀ T ≤
        5 * Real.log (2 * L ^ 2 / α) * (L ^ 2 / α ^ 3) * σ ^ 2 * d * ε⁻¹ ^ 2 * R ^ 3 := by
  sorry

theorem theorem_2_2_furthermore_without_noise_bound (κ : ℝ) :
    ∃ C₁ : ℝ, ∀ {d : ℕ} {Ω : Type} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P]
        (B : ℕ → ℝ≥0 → Ω → SDEState d),
      (∀ r : ℕ, IsStandardBrownian P (B r)) → iIndepFun (fun (r : ℕ) ω (t : ℝ≥0) => B r t ω) P →
      ∀ (b : SDEState d → SDEState d) (L α σ : ℝ), (∀ x y : SDEState d, ‖b x - b y‖ ≤ L * ‖x - y‖) →
      CondC b α → 0 < α → α ≤ L → α ≤ 1 → 0 < σ → ∀ Xsol : SDEState d → ℝ≥0 → Ω → SDEState d,
      (∀ x : SDEState d, IsAddSolution b σ (B 0) x (Xsol x)) →
      ∀ (π : Measure (SDEState d)) [IsProbabilityMeasure π], IsInvDiffusion P Xsol π →
      ∀ f : SDEState d → ℝ, (∃ K : ℝ≥0, LipschitzWith K f) → Integrable f π →
      ∀ (x₀ : SDEState d) (ε : ℝ), α / L ^ 2 ≤ 1 → ‖b x₀‖ ^ 2 ≤ κ * (σ ^ 2 * α * d) → 0 < ε →
      ε < 1 →
      let γ₀ := α / (2 * L ^ 2)
      let Υ₁ := Real.sqrt (σ ^ 2 * α⁻¹ * d)
      let R := General.Reps Υ₁ (1 / 2) ε
      let T := fun r : ℕ => Υ₁ ^ 2 * Real.log γ₀⁻¹ / α * ε⁻¹ ^ 2 * R ^ 2 * 2 ^ (-(r : ℝ))
      let τ := 2 * α⁻¹ * |Real.log ε| + α⁻¹ * Real.log Υ₁
      2 * Real.log (Υ₁ * ε⁻¹ ^ 2) ≤ Real.log γ₀⁻¹ * R ^ 2 →
      eLpNorm (fun ω => estimator b σ x₀ γ₀ R τ T B f ω - ∫ y, f y ∂π) 2 P ≤
        ENNReal.ofReal (C₁ * lipConst f * ε) ∧
      cost R γ₀ T ≤
        5 * Real.log (2 * L ^ 2 / α) * (L ^ 2 / α ^ 3) * σ ^ 2 * d * ε⁻¹ ^ 2 * R ^ 3 := by
  sorry

end MLLangevin.ConvexA1
