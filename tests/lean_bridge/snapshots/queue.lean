import Mathlib.Analysis.Calculus.Gradient.Basic
import Mathlib.Probability.BrownianMotion.Basic

open scoped Matrix

namespace GPhNGIDiffusion.EMError

structure Model (d : ℕ) where
  α : ℝ
  β : ℝ
  p : Fin d → ℝ
  v : Fin d → ℝ
  P : Matrix (Fin d) (Fin d) ℝ
  σ : Matrix (Fin d) (Fin d) ℝ
  hα : 0 < α
  hp_nonneg : ∀ i : Fin d, 0 ≤ p i
  hp_sum : ∑ i, p i = 1
  hv : ∀ i : Fin d, 0 < v i
  hP_nonneg : ∀ i j : Fin d, 0 ≤ P i j
  hP_rowsum : ∀ i : Fin d, ∑ j, P i j ≤ 1
  hP_diag : ∀ i : Fin d, P i i = 0
  hP_inv : IsUnit (1 - P).det
  hζ : ∑ i, (((1 - Pᵀ) * Matrix.diagonal v)⁻¹ *ᵥ p) i = 1
  hell : ∃ c : ℝ, 0 < c ∧ ∀ ξ : Fin d → ℝ, c * (ξ ⬝ᵥ ξ) ≤ ξ ⬝ᵥ ((σ * σᵀ) *ᵥ ξ)

noncomputable def Model.R {d : ℕ} (M : Model d) : Matrix (Fin d) (Fin d) ℝ :=
  (1 - M.Pᵀ) * Matrix.diagonal M.v

end GPhNGIDiffusion.EMError

namespace EthierKurtz

abbrev SDEState (n : ℕ) : Type := EuclideanSpace ℝ (Fin n)

end EthierKurtz

open EthierKurtz

namespace GPhNGIDiffusion.EMError

noncomputable def partial2 {d : ℕ} (f : SDEState d → ℝ) (i j : Fin d) (y : SDEState d) : ℝ :=
  iteratedFDeriv ℝ 2 f y ![EuclideanSpace.single i 1, EuclideanSpace.single j 1]

noncomputable def generator {d : ℕ} (b : SDEState d → SDEState d) (σ : Matrix (Fin d) (Fin d) ℝ)
    (f : SDEState d → ℝ) (y : SDEState d) : ℝ :=
  inner ℝ (gradient f y) (b y) + 1 / 2 * ∑ i, ∑ j, (σ * σᵀ) i j * partial2 f i j y

noncomputable def Model.drift {d : ℕ} (M : Model d) (x : SDEState d) : SDEState d :=
  WithLp.toLp 2
    (-(M.β • M.p) - M.R *ᵥ WithLp.ofLp x +
      max 0 (∑ i, x i) • ((M.R - M.α • (1 : Matrix (Fin d) (Fin d) ℝ)) *ᵥ M.p))

def IsLyapunovFn {d : ℕ} (M : Model d) (V : SDEState d → ℝ) (c₁ c₁' : ℝ) : Prop :=
  ContDiff ℝ 2 V ∧ (∀ x : SDEState d, 0 ≤ V x) ∧
  (∃ a A B : ℝ, 0 < a ∧ 0 < A ∧ 0 < B ∧
    ∀ x : SDEState d, a * ‖x‖ ^ 2 ≤ V x ∧ V x ≤ A * ‖x‖ ^ 2 + B) ∧
  (∃ C : ℝ, 0 < C ∧ ∀ x : SDEState d, ‖gradient V x‖ ≤ C * (1 + ‖x‖)) ∧ 0 < c₁ ∧ 0 < c₁' ∧
  ∀ x : SDEState d, generator M.drift M.σ V x ≤ -c₁ * V x + c₁'

noncomputable def cutoff (z : ℝ) : ℝ :=
  if 0 ≤ z then z else if z ≤ -1 then -1 / 2 else -(1 / 2) * z ^ 4 - z ^ 3 + z

noncomputable def lyapunovA4 {d : ℕ} (M : Model d) (Q : Matrix (Fin d) (Fin d) ℝ) (κ c2 : ℝ)
    (y : SDEState d) : ℝ :=
  (∑ i, y i) ^ 2 +
    κ * ((WithLp.ofLp y - cutoff (∑ i, y i) • M.p) ⬝ᵥ
        (Q *ᵥ (WithLp.ofLp y - cutoff (∑ i, y i) • M.p))) + c2

theorem lyapunov_A4_A7 {d : ℕ} (M : Model d) :
    ∃ (Q : Matrix (Fin d) (Fin d) ℝ) (κ c2 c₁ c₁' : ℝ), Q.PosDef ∧ ∑ i, ∑ j, |Q i j| = 1 ∧
      (Q * M.R + M.Rᵀ * Q).PosDef ∧
      (Q * ((1 - Matrix.of (fun i (_ : Fin d) => M.p i)) * M.R) +
          M.Rᵀ * (1 - Matrix.of (fun (_ : Fin d) j => M.p j)) * Q).PosSemidef ∧
      0 < κ ∧ 0 < c2 ∧ IsLyapunovFn M (lyapunovA4 M Q κ c2) c₁ c₁' := by
  sorry

theorem lyapunov_A4_A7_published {d : ℕ} (M : Model d) :
    ∃ (Q : Matrix (Fin d) (Fin d) ℝ) (κ c2 c₁ c₁' : ℝ), Q.PosDef ∧ ∑ i, ∑ j, |Q i j| = 1 ∧
      (-(Q * M.R + M.Rᵀ * Q)).PosDef ∧
      (Q * ((1 - Matrix.of (fun i (_ : Fin d) => M.p i)) * M.R) +
          M.Rᵀ * (1 - Matrix.of (fun (_ : Fin d) j => M.p j)) * Q).PosSemidef ∧
      0 < κ ∧ 0 < c2 ∧ IsLyapunovFn M (lyapunovA4 M Q κ c2) c₁ c₁' := by
  sorry

theorem lyapunov_A4_A7_without_large_kappa {d : ℕ} (M : Model d) :
    ∃ Q : Matrix (Fin d) (Fin d) ℝ, Q.PosDef ∧ ∑ i, ∑ j, |Q i j| = 1 ∧ (Q * M.R + M.Rᵀ * Q).PosDef ∧
      (Q * ((1 - Matrix.of (fun i (_ : Fin d) => M.p i)) * M.R) +
          M.Rᵀ * (1 - Matrix.of (fun (_ : Fin d) j => M.p j)) * Q).PosSemidef ∧
      ∀ κ : ℝ, 0 < κ → ∃ c2 c₁ c₁' : ℝ, 0 < c2 ∧
        IsLyapunovFn M (lyapunovA4 M Q κ c2) c₁ c₁' := by
  sorry

theorem lyapunov_A4_A7_without_cqlf_weak {d : ℕ} (M : Model d) :
    ∀ Q : Matrix (Fin d) (Fin d) ℝ, Q.PosDef → (Q * M.R + M.Rᵀ * Q).PosDef →
      (Q * ((1 - Matrix.of (fun i (_ : Fin d) => M.p i)) * M.R) +
          M.Rᵀ * (1 - Matrix.of (fun (_ : Fin d) j => M.p j)) * Q).PosSemidef := by
  sorry

theorem lemma_A_1_generator {d : ℕ} (M : Model d) (V : SDEState d → ℝ) (c₁ c₁' : ℝ)
    (hV : IsLyapunovFn M V c₁ c₁') (ℓ : ℕ) (hℓ : 1 ≤ ℓ) :
    ∃ cℓ : ℝ, 0 < cℓ ∧
      ∀ x : SDEState d, generator M.drift M.σ (fun y => V y ^ ℓ) x ≤ -c₁ * V x ^ ℓ + cℓ := by
  sorry

end GPhNGIDiffusion.EMError

open MeasureTheory ProbabilityTheory
open scoped NNReal

namespace EthierKurtz

def IsStandardBrownian {Ω : Type*} [MeasurableSpace Ω] {d : ℕ} (P : Measure Ω)
    (W : ℝ≥0 → Ω → SDEState d) : Prop :=
  (∀ t, Measurable (W t)) ∧ (∀ ω, Continuous fun t => W t ω) ∧
    (∀ i, IsBrownianReal (fun t ω => W t ω i) P) ∧ iIndepFun (fun i ω t => W t ω i) P

end EthierKurtz

open scoped ENNReal

namespace GPhNGIDiffusion.EMError

noncomputable def mv {d : ℕ} (A : Matrix (Fin d) (Fin d) ℝ) (x : SDEState d) : SDEState d :=
  WithLp.toLp 2 (A *ᵥ WithLp.ofLp x)

def SolvesAdditiveSDE {d : ℕ} {Ω : Type*} (b : SDEState d → SDEState d)
    (σ : Matrix (Fin d) (Fin d) ℝ) (B X : ℝ≥0 → Ω → SDEState d) (x : SDEState d) : Prop :=
  (∀ ω : Ω, Continuous (fun t : ℝ≥0 => X t ω)) ∧
  ∀ (ω : Ω) (t : ℝ≥0), X t ω = x + (∫ s in 0..(t : ℝ), b (X (Real.toNNReal s) ω)) + mv σ (B t ω)

def IsTransitionFunction {d : ℕ} (b : SDEState d → SDEState d) (σ : Matrix (Fin d) (Fin d) ℝ)
    (P : ℝ≥0 → SDEState d → Measure (SDEState d)) : Prop :=
  ∀ {Ω : Type} [MeasurableSpace Ω] (Pr : Measure Ω) [IsProbabilityMeasure Pr]
      (B X : ℝ≥0 → Ω → SDEState d) (x : SDEState d),
    IsStandardBrownian Pr B → SolvesAdditiveSDE b σ B X x → ∀ t : ℝ≥0, Pr.map (X t) = P t x

noncomputable def dualAction {d : ℕ} (P : ℝ≥0 → SDEState d → Measure (SDEState d)) (t : ℝ≥0)
    (ν : Measure (SDEState d)) : Measure (SDEState d) :=
  ν.bind (P t)

def IsInvariantMeasure {d : ℕ} (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (μ : Measure (SDEState d)) : Prop :=
  IsProbabilityMeasure μ ∧ ∀ t : ℝ≥0, dualAction P t μ = μ

theorem lemma_A_1_moments {d : ℕ} (M : Model d) (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (hP : IsTransitionFunction M.drift M.σ P) (μ : Measure (SDEState d))
    (hμ : IsInvariantMeasure P μ) (V : SDEState d → ℝ) (c₁ c₁' : ℝ) (hV : IsLyapunovFn M V c₁ c₁')
    (ℓ : ℕ) (hℓ : 1 ≤ ℓ) :
    ∃ cℓ : ℝ, 0 < cℓ ∧
      (∀ x : SDEState d, generator M.drift M.σ (fun y => V y ^ ℓ) x ≤ -c₁ * V x ^ ℓ + cℓ) ∧
      (∀ (x : SDEState d) (t : ℝ≥0),
        ∫⁻ y, ENNReal.ofReal (V y ^ ℓ) ∂(P t x) ≤
          ENNReal.ofReal
            (Real.exp (-c₁ * (t : ℝ)) * V x ^ ℓ + cℓ * (1 - Real.exp (-c₁ * (t : ℝ))) / c₁)) ∧
      ∫⁻ y, ENNReal.ofReal (V y ^ ℓ) ∂μ ≤ ENNReal.ofReal (cℓ / c₁) ∧
      ∃ C : ℝ, ∫⁻ y, ‖y‖ₑ ^ (2 * ℓ) ∂μ ≤ ENNReal.ofReal C := by
  sorry

def IsLip1 {d : ℕ} (h : SDEState d → ℝ) : Prop := ∀ x y : SDEState d, |h x - h y| ≤ ‖x - y‖

noncomputable def dW {d : ℕ} (μ₁ μ₂ : Measure (SDEState d)) : ℝ≥0∞ :=
  if μ₁ Set.univ < ∞ ∧ μ₂ Set.univ < ∞ ∧ ∫⁻ x, ‖x‖ₑ ∂μ₁ < ∞ ∧ ∫⁻ x, ‖x‖ₑ ∂μ₂ < ∞ then
    ⨆ (h : SDEState d → ℝ) (_ : IsLip1 h), ENNReal.ofReal |(∫ x, h x ∂μ₁) - ∫ x, h x ∂μ₂| else ∞

noncomputable def tvNorm {d : ℕ} (μ₁ μ₂ : Measure (SDEState d)) : ℝ≥0∞ :=
  if μ₁ Set.univ < ∞ ∧ μ₂ Set.univ < ∞ then
    ⨆ (h : SDEState d → ℝ) (_ : Measurable h ∧ ∀ x : SDEState d, |h x| ≤ 1),
      ENNReal.ofReal |(∫ x, h x ∂μ₁) - ∫ x, h x ∂μ₂| else ∞

noncomputable def tvNormWeighted {d : ℕ} (V : SDEState d → ℝ) (μ₁ μ₂ : Measure (SDEState d)) :
    ℝ≥0∞ :=
  if ∫⁻ x, ENNReal.ofReal (1 + V x) ∂μ₁ < ∞ ∧ ∫⁻ x, ENNReal.ofReal (1 + V x) ∂μ₂ < ∞ then
    ⨆ (h : SDEState d → ℝ) (_ : Measurable h ∧ ∀ x : SDEState d, |h x| ≤ 1 + V x),
      ENNReal.ofReal |(∫ x, h x ∂μ₁) - ∫ x, h x ∂μ₂| else ∞

theorem lemma_A_1_ergodicity {d : ℕ} (M : Model d) (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (hP : IsTransitionFunction M.drift M.σ P) (μ : Measure (SDEState d))
    (hμ : IsInvariantMeasure P μ) (V : SDEState d → ℝ) (c₁ c₁' : ℝ) (hV : IsLyapunovFn M V c₁ c₁')
    (ℓ : ℕ) (hℓ : 1 ≤ ℓ) :
    ∃ C c : ℝ, 0 < C ∧ 0 < c ∧
      ∀ ν : Measure (SDEState d), IsProbabilityMeasure ν → ∫⁻ y, ENNReal.ofReal (V y ^ ℓ) ∂ν < ∞ →
        ∀ t : ℝ≥0,
        dW (dualAction P t ν) μ ≤ ENNReal.ofReal (C * (1 + ∫ y, V y ∂ν) * Real.exp (-c * (t : ℝ))) ∧
        tvNorm (dualAction P t ν) μ ≤ tvNormWeighted (fun y => V y ^ ℓ) (dualAction P t ν) μ ∧
        tvNormWeighted (fun y => V y ^ ℓ) (dualAction P t ν) μ ≤
          ENNReal.ofReal (C * (1 + ∫ y, V y ^ ℓ ∂ν) * Real.exp (-c * (t : ℝ))) := by
  sorry

noncomputable def emStep {d : ℕ} (b : SDEState d → SDEState d) (σ : Matrix (Fin d) (Fin d) ℝ)
    (η : ℝ) (x : SDEState d) : Measure (SDEState d) :=
  (stdGaussian (SDEState d)).map (fun z => x + η • b x + Real.sqrt η • mv σ z)

noncomputable def emOp {d : ℕ} (b : SDEState d → SDEState d) (σ : Matrix (Fin d) (Fin d) ℝ) (η : ℝ)
    (f : SDEState d → ℝ) (x : SDEState d) : ℝ :=
  ∫ y, f y ∂(emStep b σ η x)

noncomputable def opNorm {d : ℕ} (A : Matrix (Fin d) (Fin d) ℝ) : ℝ :=
  sSup {r : ℝ | ∃ u : SDEState d, ‖u‖ = 1 ∧ r = ‖mv A u‖}

noncomputable def Model.Cop {d : ℕ} (M : Model d) : ℝ :=
  opNorm M.R +
    opNorm ((M.R - M.α • (1 : Matrix (Fin d) (Fin d) ℝ)) * Matrix.of (fun i (_ : Fin d) => M.p i))

noncomputable def emLaw {d : ℕ} (b : SDEState d → SDEState d) (σ : Matrix (Fin d) (Fin d) ℝ) (η : ℝ)
    (ν : Measure (SDEState d)) : ℕ → Measure (SDEState d)
  | 0 => ν
  | k + 1 => (emLaw b σ η ν k).bind (emStep b σ η)

theorem lemma_A_2 {d : ℕ} (M : Model d) (η : ℝ) (hη : 0 < η) :
    (∀ (f : SDEState d → ℝ) (K : ℝ), Measurable f → (∃ K' : ℝ, ∀ x : SDEState d, |f x| ≤ K') →
      (∀ᵐ x ∂volume, |f x| ≤ K) → ∀ x y : SDEState d,
      |emOp M.drift M.σ η f x - emOp M.drift M.σ η f y| ≤
        K * (1 + M.Cop * η) * opNorm M.σ⁻¹ ^ 2 * opNorm M.σ * η ^ (-(1 / 2) : ℝ) * Real.sqrt d *
          ‖x - y‖) ∧
    (∀ f : SDEState d → ℝ, Measurable f → (∃ K' : ℝ, ∀ x : SDEState d, |f x| ≤ K') →
      Continuous (emOp M.drift M.σ η f)) ∧
    ∀ k : ℕ, 1 ≤ k → ∀ (x y : SDEState d) (r : ℝ), 0 < r →
      0 < (emLaw M.drift M.σ η (Measure.dirac x) k) (Metric.closedBall y r) := by
  sorry

theorem lemma_A_3 {d : ℕ} (M : Model d) (V : SDEState d → ℝ) (c₁ c₁' : ℝ)
    (hV : IsLyapunovFn M V c₁ c₁') (ℓ : ℕ) (hℓ : 1 ≤ ℓ) :
    ∃ Ct : ℝ, 0 < Ct ∧
      ∀ {Ω : Type} [MeasurableSpace Ω] (Pr : Measure Ω) [IsProbabilityMeasure Pr]
          (B X : ℝ≥0 → Ω → SDEState d) (x : SDEState d),
        IsStandardBrownian Pr B → SolvesAdditiveSDE M.drift M.σ B X x →
        (∀ s : ℝ≥0, s < 1 →
          ∫⁻ ω, ‖X s ω - x‖ₑ ^ (2 * ℓ) ∂Pr ≤ ENNReal.ofReal (Ct * (1 + V x ^ ℓ) * (s : ℝ) ^ ℓ)) ∧
        ∀ η : ℝ≥0, η < 1 →
          ∫⁻ ω, ‖X η ω - (x + (η : ℝ) • M.drift x + mv M.σ (B η ω - B 0 ω))‖ₑ ^ (2 * ℓ) ∂Pr ≤
            ENNReal.ofReal (Ct * (1 + V x ^ ℓ) * (η : ℝ) ^ (3 * ℓ)) := by
  sorry

theorem lemma_A_4 {d : ℕ} (M : Model d) (V : SDEState d → ℝ) (c₁ c₁' : ℝ)
    (hV : IsLyapunovFn M V c₁ c₁') (ℓ : ℕ) (hℓ : 1 ≤ ℓ) (cℓ : ℝ) (hcℓ : 0 < cℓ)
    (hgen : ∀ x : SDEState d, generator M.drift M.σ (fun y => V y ^ ℓ) x ≤ -c₁ * V x ^ ℓ + cℓ) :
    ∃ Ct : ℝ, 0 < Ct ∧
      ∃ ηℓ : ℝ, 0 < ηℓ ∧ ηℓ < Real.exp (-1) ∧
        ∀ η : ℝ, 0 < η → η ≤ ηℓ → Real.exp (-c₁ * η) + Ct * η ^ (3 / 2 : ℝ) < 1 ∧
          ∀ x : SDEState d,
            ∫⁻ y, ENNReal.ofReal (V y ^ ℓ) ∂(emStep M.drift M.σ η x) ≤
              ENNReal.ofReal
                ((Real.exp (-c₁ * η) + Ct * η ^ (3 / 2 : ℝ)) * V x ^ ℓ +
                  (cℓ / c₁ * (1 - Real.exp (-c₁ * η)) + Ct * η ^ (3 / 2 : ℝ))) := by
  sorry

theorem lemma_A_4_without_remainder {d : ℕ} (M : Model d) (V : SDEState d → ℝ) (c₁ c₁' : ℝ)
    (hV : IsLyapunovFn M V c₁ c₁') (ℓ : ℕ) (hℓ : 1 ≤ ℓ) (cℓ : ℝ) (hcℓ : 0 < cℓ)
    (hgen : ∀ x : SDEState d, generator M.drift M.σ (fun y => V y ^ ℓ) x ≤ -c₁ * V x ^ ℓ + cℓ) :
    ∃ Ct : ℝ, 0 < Ct ∧
      ∃ ηℓ : ℝ, 0 < ηℓ ∧ ηℓ < Real.exp (-1) ∧
        ∀ η : ℝ, 0 < η → η ≤ ηℓ → Real.exp (-c₁ * η) + Ct * η ^ (3 / 2 : ℝ) < 1 ∧
          ∀ x : SDEState d,
            ∫⁻ y, ENNReal.ofReal (V y ^ ℓ) ∂(emStep M.drift M.σ η x) ≤
              ENNReal.ofReal
                ((Real.exp (-c₁ * η) + Ct * η ^ (3 / 2 : ℝ)) * V x ^ ℓ +
                  cℓ / c₁ * (1 - Real.exp (-c₁ * η))) := by
  sorry

theorem lemma_A_4_without_small_step {d : ℕ} (M : Model d) (V : SDEState d → ℝ) (c₁ c₁' : ℝ)
    (hV : IsLyapunovFn M V c₁ c₁') (ℓ : ℕ) (hℓ : 1 ≤ ℓ) (cℓ : ℝ) (hcℓ : 0 < cℓ)
    (hgen : ∀ x : SDEState d, generator M.drift M.σ (fun y => V y ^ ℓ) x ≤ -c₁ * V x ^ ℓ + cℓ) :
    ∀ η : ℝ, 0 < η → η < Real.exp (-1) → ∃ γ : ℝ, γ < 1 ∧ ∃ K : ℝ, ∀ x : SDEState d,
      ∫⁻ y, ENNReal.ofReal (V y ^ ℓ) ∂(emStep M.drift M.σ η x) ≤
        ENNReal.ofReal (γ * V x ^ ℓ + K) := by
  sorry

def IsEMInvariant {d : ℕ} (b : SDEState d → SDEState d) (σ : Matrix (Fin d) (Fin d) ℝ) (η : ℝ)
    (μ : Measure (SDEState d)) : Prop :=
  IsProbabilityMeasure μ ∧ μ.bind (emStep b σ η) = μ

theorem proposition_2_1 {d : ℕ} (M : Model d) :
    ∃ η₀ : ℝ, 0 < η₀ ∧
      (∀ η : ℝ, 0 < η → η ≤ η₀ → ∃! μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt) ∧
      (∀ ν : Measure (SDEState d), IsProbabilityMeasure ν → ∫⁻ x, ‖x‖ₑ ^ 2 ∂ν < ∞ → ∃ C c : ℝ,
        0 < C ∧ 0 < c ∧ ∀ η : ℝ, 0 < η → η ≤ η₀ → ∀ μt : Measure (SDEState d),
        IsEMInvariant M.drift M.σ η μt → ∀ k : ℕ,
        dW (emLaw M.drift M.σ η ν k) μt ≤ ENNReal.ofReal (C * η⁻¹ * Real.exp (-c * k * η)) ∧
        tvNorm (emLaw M.drift M.σ η ν k) μt ≤ ENNReal.ofReal (C * η⁻¹ * Real.exp (-c * k * η))) ∧
      ∀ ℓ : ℕ, 2 ≤ ℓ → ∃ C : ℝ, ∀ η : ℝ, 0 < η → η ≤ η₀ → ∀ μt : Measure (SDEState d),
        IsEMInvariant M.drift M.σ η μt → ∫⁻ x, ‖x‖ₑ ^ ℓ ∂μt ≤ ENNReal.ofReal C := by
  sorry

theorem proposition_2_1_without_small_step {d : ℕ} (M : Model d) :
    ∃ η₀ : ℝ, 0 < η₀ ∧
      (∀ η : ℝ, 0 < η → η < Real.exp (-1) → ∃! μt : Measure (SDEState d),
        IsEMInvariant M.drift M.σ η μt) ∧
      (∀ ν : Measure (SDEState d), IsProbabilityMeasure ν → ∫⁻ x, ‖x‖ₑ ^ 2 ∂ν < ∞ → ∃ C c : ℝ,
        0 < C ∧ 0 < c ∧ ∀ η : ℝ, 0 < η → η < Real.exp (-1) → ∀ μt : Measure (SDEState d),
        IsEMInvariant M.drift M.σ η μt → ∀ k : ℕ,
        dW (emLaw M.drift M.σ η ν k) μt ≤ ENNReal.ofReal (C * η⁻¹ * Real.exp (-c * k * η)) ∧
        tvNorm (emLaw M.drift M.σ η ν k) μt ≤ ENNReal.ofReal (C * η⁻¹ * Real.exp (-c * k * η))) ∧
      ∀ ℓ : ℕ, 2 ≤ ℓ → ∃ C : ℝ, ∀ η : ℝ, 0 < η → η < Real.exp (-1) → ∀ μt : Measure (SDEState d),
        IsEMInvariant M.drift M.σ η μt → ∫⁻ x, ‖x‖ₑ ^ ℓ ∂μt ≤ ENNReal.ofReal C := by
  sorry

theorem proposition_2_1_without_constant_after_nu {d : ℕ} (M : Model d) :
    ∃ η₀ : ℝ, 0 < η₀ ∧
      (∀ η : ℝ, 0 < η → η ≤ η₀ → ∃! μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt) ∧
      (∃ C c : ℝ, 0 < C ∧ 0 < c ∧
        ∀ ν : Measure (SDEState d), IsProbabilityMeasure ν → ∫⁻ x, ‖x‖ₑ ^ 2 ∂ν < ∞ → ∀ η : ℝ,
          0 < η → η ≤ η₀ → ∀ μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt → ∀ k : ℕ,
          dW (emLaw M.drift M.σ η ν k) μt ≤ ENNReal.ofReal (C * η⁻¹ * Real.exp (-c * k * η)) ∧
          tvNorm (emLaw M.drift M.σ η ν k) μt ≤ ENNReal.ofReal (C * η⁻¹ * Real.exp (-c * k * η))) ∧
      ∀ ℓ : ℕ, 2 ≤ ℓ → ∃ C : ℝ, ∀ η : ℝ, 0 < η → η ≤ η₀ → ∀ μt : Measure (SDEState d),
        IsEMInvariant M.drift M.σ η μt → ∫⁻ x, ‖x‖ₑ ^ ℓ ∂μt ≤ ENNReal.ofReal C := by
  sorry

def IsLip1Zero {d : ℕ} (h : SDEState d → ℝ) : Prop := IsLip1 h ∧ h 0 = 0

noncomputable def steinSolution {d : ℕ} (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (μ : Measure (SDEState d)) (h : SDEState d → ℝ) (x : SDEState d) : ℝ :=
  -(∫ t in Set.Ioi (0 : ℝ), (∫ y, h y ∂(P (Real.toNNReal t) x)) - ∫ y, h y ∂μ)

noncomputable def partial1 {d : ℕ} (f : SDEState d → ℝ) (i : Fin d) (y : SDEState d) : ℝ :=
  fderiv ℝ f y (EuclideanSpace.single i 1)

theorem lemma_2_2 {d : ℕ} (M : Model d) (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (hP : IsTransitionFunction M.drift M.σ P) (μ : Measure (SDEState d))
    (hμ : IsInvariantMeasure P μ) :
    (∃ C : ℝ, 0 < C ∧
      ∀ h : SDEState d → ℝ, IsLip1Zero h → ContDiff ℝ 2 (steinSolution P μ h) ∧
        (∀ x : SDEState d, generator M.drift M.σ (steinSolution P μ h) x = h x - ∫ y, h y ∂μ) ∧
        ∀ (x : SDEState d) (i j : Fin d), |steinSolution P μ h x| ≤ C * (1 + ‖x‖) ∧
          |partial1 (steinSolution P μ h) i x| ≤ C * (1 + ‖x‖ ^ 2) ∧
          |partial2 (steinSolution P μ h) i j x| ≤ C * (1 + ‖x‖ ^ 3)) ∧
    ∀ ς : ℝ, 0 < ς → ς < 1 → ∃ Cς : ℝ, 0 < Cς ∧ ∀ h : SDEState d → ℝ, IsLip1Zero h →
      ∀ x y : SDEState d, ‖y - x‖ < 1 → ∀ i j : Fin d,
      |partial2 (steinSolution P μ h) i j y - partial2 (steinSolution P μ h) i j x| ≤
        Cς * (1 + ‖x‖ ^ 4) * ‖y - x‖ ^ (1 - ς) := by
  sorry

theorem lemma_2_2_without_varsigma_pos {d : ℕ} (M : Model d)
    (P : ℝ≥0 → SDEState d → Measure (SDEState d)) (hP : IsTransitionFunction M.drift M.σ P)
    (μ : Measure (SDEState d)) (hμ : IsInvariantMeasure P μ) :
    (∃ C : ℝ, 0 < C ∧
      ∀ h : SDEState d → ℝ, IsLip1Zero h → ContDiff ℝ 2 (steinSolution P μ h) ∧
        (∀ x : SDEState d, generator M.drift M.σ (steinSolution P μ h) x = h x - ∫ y, h y ∂μ) ∧
        ∀ (x : SDEState d) (i j : Fin d), |steinSolution P μ h x| ≤ C * (1 + ‖x‖) ∧
          |partial1 (steinSolution P μ h) i x| ≤ C * (1 + ‖x‖ ^ 2) ∧
          |partial2 (steinSolution P μ h) i j x| ≤ C * (1 + ‖x‖ ^ 3)) ∧
    ∀ ς : ℝ, ς < 1 → ∃ Cς : ℝ, 0 < Cς ∧ ∀ h : SDEState d → ℝ, IsLip1Zero h → ∀ x y : SDEState d,
      ‖y - x‖ < 1 → ∀ i j : Fin d,
      |partial2 (steinSolution P μ h) i j y - partial2 (steinSolution P μ h) i j x| ≤
        Cς * (1 + ‖x‖ ^ 4) * ‖y - x‖ ^ (1 - ς) := by
  sorry

theorem claims_2_7_2_8 {d : ℕ} (M : Model d) (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (hP : IsTransitionFunction M.drift M.σ P) (μ : Measure (SDEState d))
    (hμ : IsInvariantMeasure P μ) :
    let δ := fun (η : ℝ) w z => η • M.drift w + Real.sqrt η • mv M.σ z
    let J := fun h w (u : SDEState d) => ∫ r in (0 : ℝ)..1, ∫ r' in (0 : ℝ)..1,
      r * ∑ i, ∑ j,
          u i * u j *
            (partial2 (steinSolution P μ h) i j (w + (r' * r) • u) -
              partial2 (steinSolution P μ h) i j w)
    ∃ η₀ : ℝ, 0 < η₀ ∧ η₀ < 1 ∧
      (∀ ς : ℝ, 0 < ς → ς < 1 → ∃ Cς : ℝ, 0 < Cς ∧ ∀ η : ℝ, 0 < η → η ≤ η₀ →
        ∀ μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt → ∀ h : SDEState d → ℝ,
        IsLip1Zero h →
        ∫⁻ w, ∫⁻ z, (if ‖δ η w z‖ < 1 then ENNReal.ofReal |J h w (δ η w z)| else 0)
              ∂(stdGaussian (SDEState d)) ∂μt ≤
          ENNReal.ofReal (Cς * η ^ ((3 - ς) / 2))) ∧
      ∃ C : ℝ, 0 < C ∧
        ∀ η : ℝ, 0 < η → η ≤ η₀ → ∀ μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt →
          ∀ h : SDEState d → ℝ, IsLip1Zero h →
          ∫⁻ w, ∫⁻ z, (if 1 ≤ ‖δ η w z‖ then ENNReal.ofReal |J h w (δ η w z)| else 0)
                ∂(stdGaussian (SDEState d)) ∂μt ≤
            ENNReal.ofReal (C * η ^ (3 / 2 : ℝ)) := by
  sorry

theorem theorem_1_2_i {d : ℕ} (M : Model d) (P : ℝ≥0 → SDEState d → Measure (SDEState d))
    (hP : IsTransitionFunction M.drift M.σ P) (μ : Measure (SDEState d))
    (hμ : IsInvariantMeasure P μ) :
    ∃ η₀ : ℝ, 0 < η₀ ∧
      ∀ ς : ℝ, 0 < ς → ς < 1 → ∃ Cς : ℝ, 0 < Cς ∧ ∀ η : ℝ, 0 < η → η ≤ η₀ →
        (∃! μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt) ∧
        ∀ μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt →
        dW μ μt ≤ ENNReal.ofReal (Cς * η ^ ((1 - ς) / 2)) := by
  sorry

theorem theorem_1_2_i_without_small_step {d : ℕ} (M : Model d)
    (P : ℝ≥0 → SDEState d → Measure (SDEState d)) (hP : IsTransitionFunction M.drift M.σ P)
    (μ : Measure (SDEState d)) (hμ : IsInvariantMeasure P μ) :
    ∃ η₀ : ℝ, 0 < η₀ ∧
      ∀ ς : ℝ, 0 < ς → ς < 1 → ∃ Cς : ℝ, 0 < Cς ∧ ∀ η : ℝ, 0 < η → η < Real.exp (-1) →
        (∃! μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt) ∧
        ∀ μt : Measure (SDEState d), IsEMInvariant M.drift M.σ η μt →
        dW μ μt ≤ ENNReal.ofReal (Cς * η ^ ((1 - ς) / 2)) := by
  sorry

end GPhNGIDiffusion.EMError
