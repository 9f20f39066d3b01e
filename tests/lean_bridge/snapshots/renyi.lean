import Mathlib.Analysis.Calculus.Gradient.Basic
import Mathlib.MeasureTheory.Measure.Tilted
import Mathlib.Probability.Distributions.Gaussian.Multivariate
import Mathlib.Probability.Distributions.Poisson.Basic
import Mathlib.Probability.ProductMeasure

open MeasureTheory ProbabilityTheory
open scoped ENNReal NNReal

namespace AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedGradientProgram

noncomputable def estimator {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] (f : E → ℝ) (h xp : E) (p : E × ℝ × E) : ℝ :=
  inner ℝ ((Real.pi / 2) •
      (Real.cos (Real.pi / 2 * p.2.1) • (p.1 - h) - Real.sin (Real.pi / 2 * p.2.1) • p.2.2))
    (gradient f xp -
      gradient f
        (h + Real.sin (Real.pi / 2 * p.2.1) • (p.1 - h) + Real.cos (Real.pi / 2 * p.2.1) • p.2.2))

noncomputable def clip (B t : ℝ) : ℝ := min B (max (-B) t)

noncomputable def attempts {X A : Type*} [MeasurableSpace X] [MeasurableSpace A] (q : Measure X)
    (ν : Measure A) (rate : ℝ≥0) : Measure (X × ℕ × (ℕ → A) × ℝ) :=
  q.prod ((poissonMeasure rate).prod
      ((Measure.infinitePi (fun _ : ℕ => ν)).prod (volume.restrict (Set.Icc (0 : ℝ) 1))))

noncomputable def firstHit {X : Type*} (hit : ℕ → Prop) (value : ℕ → X) (fallback : X) : X :=
  open scoped Classical in if h : ∃ n, hit n then value (Nat.find h) else fallback

noncomputable def accepted {X A : Type*} (W : X × A → ℝ) (B : ℝ) : Set (X × ℕ × (ℕ → A) × ℝ) :=
  {p : X × ℕ × (ℕ → A) × ℝ | p.2.2.2 ≤ ∏ i : Fin p.2.1, (B + W (p.1, p.2.2.1 i.val)) / (2 * B)}

noncomputable def output {X A : Type*} (W : X × A → ℝ) (B : ℝ) (x0 : X)
    (ω : ℕ → X × ℕ × (ℕ → A) × ℝ) : X :=
  firstHit (fun n => ω n ∈ accepted W B) (fun n => (ω n).1) x0

open Classical in
noncomputable def queryCount {X A : Type*} (W : X × A → ℝ) (B : ℝ) (ω : ℕ → X × ℕ × (ℕ → A) × ℝ) :
    ℝ≥0∞ :=
  ∑' n : ℕ, (if ∀ i : ℕ, i < n → ¬(ω i ∈ accepted W B) then (((ω n).2.1 : ℕ) : ℝ≥0∞) else 0)

theorem clipped_gradient_program {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] [SecondCountableTopology E]
    (f : E → ℝ) (hf : Differentiable ℝ f) (eta beta B : ℝ) (heta : 0 < eta) (hbeta : 0 ≤ beta)
    (hB : 0 < B) (hlip : LipschitzWith ⟨beta, hbeta⟩ (gradient f)) (x0 xp : E) :
    let h := x0 - eta • gradient f xp
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let U := volume.restrict (Set.Ioc (0 : ℝ) 1)
    let ν := U.prod P
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let C := (∫ z, f (h + z) ∂P) - inner ℝ (gradient f xp) h
    let W := estimator f h xp
    let Wc := fun p : E × ℝ × E => clip B (W p)
    let m := fun x : E => ∫ z, Wc (x, z) ∂ν
    let Z := ∫ x, Real.exp (m x) ∂q
    let Λ := attempts q ν ⟨2 * B, by positivity⟩
    let ρ := Measure.infinitePi (fun _ : ℕ => Λ)
    IsProbabilityMeasure ν ∧ IsProbabilityMeasure q ∧ Measurable W ∧ Measurable Wc ∧ Measurable m ∧
    (∀ x : E, Integrable (fun z => W (x, z)) ν ∧ Integrable (fun z => Wc (x, z)) ν ∧
      Integrable (fun z => max (|W (x, z)| - B) 0) ν ∧ |m x| ≤ B ∧
      |m x - (inner ℝ (gradient f xp) x - f x + C)| ≤ ∫ z, max (|W (x, z)| - B) 0 ∂ν) ∧
    Integrable (fun x => Real.exp (m x)) q ∧ Real.exp (-B) ≤ Z ∧ Z ≤ Real.exp B ∧
    Measurable (output Wc B x0) ∧ ρ.map (output Wc B x0) = q.tilted m ∧
    ρ {ω : ℕ → E × ℕ × (ℕ → ℝ × E) × ℝ | ∀ n : ℕ, ¬(ω n ∈ accepted Wc B)} = 0 ∧
    Λ (accepted Wc B) = ENNReal.ofReal (Real.exp (-B) * Z) ∧
    ENNReal.ofReal (Real.exp (-2 * B)) ≤ Λ (accepted Wc B) ∧
    ∫⁻ ω, queryCount Wc B ω ∂ρ = (ENNReal.ofReal (Real.exp (-B) * Z))⁻¹ * ENNReal.ofReal (2 * B) ∧
    ∫⁻ ω, queryCount Wc B ω ∂ρ ≤ ENNReal.ofReal (2 * B * Real.exp (2 * B)) := by
  sorry

end AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedGradientProgram

namespace AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedMeanExponential

noncomputable def estimator {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] (f : E → ℝ) (h xp : E) (p : E × ℝ × E) : ℝ :=
  inner ℝ ((Real.pi / 2) •
      (Real.cos (Real.pi / 2 * p.2.1) • (p.1 - h) - Real.sin (Real.pi / 2 * p.2.1) • p.2.2))
    (gradient f xp -
      gradient f
        (h + Real.sin (Real.pi / 2 * p.2.1) • (p.1 - h) + Real.cos (Real.pi / 2 * p.2.1) • p.2.2))

theorem clipped_mean_exponential {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ) (hf : Differentiable ℝ f)
    (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B) (hell : 2 ≤ ell)
    (hd : 0 < (Module.finrank ℝ E : ℝ)) (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f))
    (x0 xp : E) (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta))
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let m := fun x : E => ∫ a, estimator f h xp (x, a) ∂nu
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let V := fun x : E => ∫ a, max (|estimator f h xp (x, a)| - B) 0 ∂nu
    let qhat := q.tilted mB
    let K := min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    Measurable m ∧ Measurable mB ∧ Measurable V ∧ (∀ x : E, 0 ≤ V x ∧ |m x - mB x| ≤ V x) ∧
    Integrable (fun x => Real.exp (2 * ell * V x) - 1) q ∧
    ∫ x, Real.exp (2 * ell * V x) - 1 ∂q ≤ 2 * Real.exp (-K) ∧
    Integrable (fun x => Real.exp (2 * ell * V x) - 1) qhat ∧
    ∫ x, Real.exp (2 * ell * V x) - 1 ∂qhat ≤ 2 * Real.exp (2 * B - K) ∧
    Integrable (fun x => Real.exp (2 * ell * |m x - mB x|) - 1) qhat ∧
    ∫ x, Real.exp (2 * ell * |m x - mB x|) - 1 ∂qhat ≤ 2 * Real.exp (2 * B - K) := by
  sorry

end AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedMeanExponential

namespace AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.IdealRGOIdentification

noncomputable def estimator {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] (f : E → ℝ) (h xp x : E) (s : ℝ × E) : ℝ :=
  inner ℝ
    ((Real.pi / 2) • (Real.cos (Real.pi / 2 * s.1) • (x - h) - Real.sin (Real.pi / 2 * s.1) • s.2))
    (gradient f xp -
      gradient f (h + Real.sin (Real.pi / 2 * s.1) • (x - h) + Real.cos (Real.pi / 2 * s.1) • s.2))

theorem ideal_rgo_identification {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ) (hf : Differentiable ℝ f)
    (beta : ℝ≥0) (hlip : LipschitzWith beta (gradient f)) (eta : ℝ) (heta : 0 < eta)
    (hstep : (beta : ℝ) * eta < 1) (x0 xp : E) :
    let h := x0 - eta • gradient f xp
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let G := (stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let m := fun x : E => ∫ s, estimator f h xp x s ∂nu
    let V := fun x => f x + ‖x - x0‖ ^ 2 / (2 * eta)
    Integrable (fun x => Real.exp (-f x)) G ∧ 0 < ∫ x, Real.exp (-f x) ∂G ∧
    Integrable (fun x => Real.exp (m x)) q ∧ 0 < ∫ x, Real.exp (m x) ∂q ∧
    Integrable (fun x => Real.exp (-V x)) (volume : Measure E) ∧
    0 < ∫ x, Real.exp (-V x) ∂(volume : Measure E) ∧ q.tilted m = G.tilted (fun x => -f x) ∧
    q.tilted m =
      (volume : Measure E).withDensity
        (fun x =>
          ENNReal.ofReal (Real.exp (-V x) / ∫ y, Real.exp (-V y) ∂(volume : Measure E))) := by
  sorry

end AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.IdealRGOIdentification

namespace AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedRenyiComparison

theorem step_implies_ideal (eta beta B ell d : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B)
    (hell : 2 ≤ ell) (hd : 0 < d) (hstep : 64 * beta ^ 2 * (ell * d / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    beta * eta < 1 := by
  sorry

noncomputable def estimator {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] (f : E → ℝ) (h xp : E) (p : E × ℝ × E) : ℝ :=
  inner ℝ ((Real.pi / 2) •
      (Real.cos (Real.pi / 2 * p.2.1) • (p.1 - h) - Real.sin (Real.pi / 2 * p.2.1) • p.2.2))
    (gradient f xp -
      gradient f
        (h + Real.sin (Real.pi / 2 * p.2.1) • (p.1 - h) + Real.cos (Real.pi / 2 * p.2.1) • p.2.2))

theorem tilt_identity {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ) (hf : Differentiable ℝ f)
    (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B) (hell : 2 ≤ ell)
    (hd : 0 < (Module.finrank ℝ E : ℝ)) (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f))
    (x0 xp : E) (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta))
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let m := fun x : E => ∫ a, estimator f h xp (x, a) ∂nu
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let D := fun x => m x - mB x
    qhat.tilted D = pi := by
  sorry

theorem exponential_domination {X : Type*} [MeasurableSpace X] (mu : Measure X) (D : X → ℝ)
    (hD : Measurable D) (k : ℝ) (hI : Integrable (fun x => Real.exp (k * |D x|)) mu) (alpha : ℝ)
    (ha : |alpha| ≤ k) :
    Integrable (fun x => Real.exp (alpha * D x)) mu ∧
    ∫ x, Real.exp (alpha * D x) ∂mu ≤ ∫ x, Real.exp (k * |D x|) ∂mu ∧
    (1 ≤ k → Integrable D mu) := by
  sorry

theorem tilt_density_pair {X : Type*} [MeasurableSpace X] (mu : Measure X) [IsProbabilityMeasure mu]
    (D : X → ℝ) (hD : Measurable D) (hI : Integrable (fun x => Real.exp (D x)) mu) :
    (fun x => ((mu.tilted D).rnDeriv mu x).toReal) =ᵐ[mu]
      (fun x => Real.exp (D x) / ∫ y, Real.exp (D y) ∂mu) ∧
    (fun x => (mu.rnDeriv (mu.tilted D) x).toReal) =ᵐ[mu.tilted D]
      (fun x => Real.exp (-D x) * ∫ y, Real.exp (D y) ∂mu) := by
  sorry

theorem power_identities {X : Type*} [MeasurableSpace X] (mu : Measure X) [IsProbabilityMeasure mu]
    (D : X → ℝ) (hD : Measurable D) (hI : Integrable (fun x => Real.exp (D x)) mu) (ell : ℝ) :
    (Integrable (fun x => Real.exp (ell * D x)) mu →
      Integrable (fun x => ((mu.tilted D).rnDeriv mu x).toReal ^ ell) mu ∧
      ∫ x, ((mu.tilted D).rnDeriv mu x).toReal ^ ell ∂mu =
        (∫ y, Real.exp (D y) ∂mu) ^ (-ell) * ∫ x, Real.exp (ell * D x) ∂mu) ∧
    (Integrable (fun x => Real.exp (-(ell - 1) * D x)) mu →
      Integrable (fun x => (mu.rnDeriv (mu.tilted D) x).toReal ^ ell) (mu.tilted D) ∧
      ∫ x, (mu.rnDeriv (mu.tilted D) x).toReal ^ ell ∂(mu.tilted D) =
        (∫ y, Real.exp (D y) ∂mu) ^ (ell - 1) * ∫ x, Real.exp (-(ell - 1) * D x) ∂mu) := by
  sorry

theorem jensen_reverse {X : Type*} [MeasurableSpace X] (mu : Measure X) [IsProbabilityMeasure mu]
    (D : X → ℝ) (hD : Measurable D) (ell : ℝ) (hell : 2 ≤ ell)
    (hI : Integrable (fun x => Real.exp (2 * ell * |D x|)) mu) :
    let a := ell - 1
    (∫ y, Real.exp (D y) ∂mu) ^ a ≤ ∫ x, Real.exp (a * D x) ∂mu ∧
    (∫ y, Real.exp (D y) ∂mu) ^ a * ∫ x, Real.exp (-a * D x) ∂mu ≤
      (∫ x, Real.exp (a * |D x|) ∂mu) ^ 2 ∧
    (∫ x, Real.exp (a * |D x|) ∂mu) ^ 2 ≤ ∫ x, Real.exp (2 * a * |D x|) ∂mu ∧
    ∫ x, Real.exp (2 * a * |D x|) ∂mu ≤ ∫ x, Real.exp (2 * ell * |D x|) ∂mu := by
  sorry

theorem jensen_forward {X : Type*} [MeasurableSpace X] (mu : Measure X) [IsProbabilityMeasure mu]
    (D : X → ℝ) (hD : Measurable D) (ell : ℝ) (hell : 2 ≤ ell)
    (hI : Integrable (fun x => Real.exp (2 * ell * |D x|)) mu) :
    (∫ y, Real.exp (D y) ∂mu) ^ (-ell) ≤ Real.exp (-ell * ∫ x, D x ∂mu) ∧
    Real.exp (-ell * ∫ x, D x ∂mu) ≤ ∫ x, Real.exp (-ell * D x) ∂mu ∧
    (∫ y, Real.exp (D y) ∂mu) ^ (-ell) * ∫ x, Real.exp (ell * D x) ∂mu ≤
      (∫ x, Real.exp (ell * |D x|) ∂mu) ^ 2 ∧
    (∫ x, Real.exp (ell * |D x|) ∂mu) ^ 2 ≤ ∫ x, Real.exp (2 * ell * |D x|) ∂mu := by
  sorry

theorem rn_power_lintegral {X : Type*} [MeasurableSpace X] (mu nu : Measure X) [SigmaFinite mu]
    (ell : ℝ) (hs : 0 ≤ ell) (hI : Integrable (fun x => (mu.rnDeriv nu x).toReal ^ ell) nu) :
    ENNReal.ofReal (∫ x, (mu.rnDeriv nu x).toReal ^ ell ∂nu) =
      ∫⁻ x, mu.rnDeriv nu x ^ ell ∂nu := by
  sorry

theorem clipped_renyi_comparison {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ) (hf : Differentiable ℝ f)
    (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B) (hell : 2 ≤ ell)
    (hd : 0 < (Module.finrank ℝ E : ℝ)) (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f))
    (x0 xp : E) (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta))
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let K := min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    IsProbabilityMeasure pi ∧ IsProbabilityMeasure qhat ∧ pi ≪ qhat ∧ qhat ≪ pi ∧
    Integrable (fun x => (pi.rnDeriv qhat x).toReal ^ ell) qhat ∧
    Integrable (fun x => (qhat.rnDeriv pi x).toReal ^ ell) pi ∧
    (∫ x, (pi.rnDeriv qhat x).toReal ^ ell ∂qhat) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    (∫ x, (qhat.rnDeriv pi x).toReal ^ ell ∂pi) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    ∫⁻ x, pi.rnDeriv qhat x ^ ell ∂qhat ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) ∧
    ∫⁻ x, qhat.rnDeriv pi x ^ ell ∂pi ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) := by
  sorry

theorem clipped_renyi_comparison_small_ell {E : Type*} [NormedAddCommGroup E]
    [InnerProductSpace ℝ E] [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ)
    (hf : Differentiable ℝ f) (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B)
    (hell : 1 < ell) (hd : 0 < (Module.finrank ℝ E : ℝ))
    (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f)) (x0 xp : E)
    (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta))
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let K := min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    IsProbabilityMeasure pi ∧ IsProbabilityMeasure qhat ∧ pi ≪ qhat ∧ qhat ≪ pi ∧
    Integrable (fun x => (pi.rnDeriv qhat x).toReal ^ ell) qhat ∧
    Integrable (fun x => (qhat.rnDeriv pi x).toReal ^ ell) pi ∧
    (∫ x, (pi.rnDeriv qhat x).toReal ^ ell ∂qhat) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    (∫ x, (qhat.rnDeriv pi x).toReal ^ ell ∂pi) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    ∫⁻ x, pi.rnDeriv qhat x ^ ell ∂qhat ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) ∧
    ∫⁻ x, qhat.rnDeriv pi x ^ ell ∂pi ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) := by
  sorry

theorem clipped_renyi_comparison_without_ell {E : Type*} [NormedAddCommGroup E]
    [InnerProductSpace ℝ E] [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ)
    (hf : Differentiable ℝ f) (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B)
    (hell : 1 < ell) (hd : 0 < (Module.finrank ℝ E : ℝ))
    (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f)) (x0 xp : E)
    (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta))
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let K := min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    IsProbabilityMeasure pi ∧ IsProbabilityMeasure qhat ∧ pi ≪ qhat ∧ qhat ≪ pi ∧
    Integrable (fun x => (pi.rnDeriv qhat x).toReal ^ ell) qhat ∧
    Integrable (fun x => (qhat.rnDeriv pi x).toReal ^ ell) pi ∧
    (∫ x, (pi.rnDeriv qhat x).toReal ^ ell ∂qhat) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    (∫ x, (qhat.rnDeriv pi x).toReal ^ ell ∂pi) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    ∫⁻ x, pi.rnDeriv qhat x ^ ell ∂qhat ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) ∧
    ∫⁻ x, qhat.rnDeriv pi x ^ ell ∂pi ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) := by
  sorry

theorem clipped_renyi_comparison_sharper_constants {E : Type*} [NormedAddCommGroup E]
    [InnerProductSpace ℝ E] [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ)
    (hf : Differentiable ℝ f) (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B)
    (hell : 2 ≤ ell) (hd : 0 < (Module.finrank ℝ E : ℝ))
    (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f)) (x0 xp : E)
    (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta))
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let K := 4 * min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    IsProbabilityMeasure pi ∧ IsProbabilityMeasure qhat ∧ pi ≪ qhat ∧ qhat ≪ pi ∧
    Integrable (fun x => (pi.rnDeriv qhat x).toReal ^ ell) qhat ∧
    Integrable (fun x => (qhat.rnDeriv pi x).toReal ^ ell) pi ∧
    (∫ x, (pi.rnDeriv qhat x).toReal ^ ell ∂qhat) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    (∫ x, (qhat.rnDeriv pi x).toReal ^ ell ∂pi) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    ∫⁻ x, pi.rnDeriv qhat x ^ ell ∂qhat ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) ∧
    ∫⁻ x, qhat.rnDeriv pi x ^ ell ∂pi ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) := by
  sorry

theorem clipped_renyi_comparison_without_step {E : Type*} [NormedAddCommGroup E]
    [InnerProductSpace ℝ E] [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ)
    (hf : Differentiable ℝ f) (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B)
    (hell : 2 ≤ ell) (hd : 0 < (Module.finrank ℝ E : ℝ))
    (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f)) (x0 xp : E)
    (hcenter : ‖x0 - eta • gradient f xp - xp‖ ≤ Real.sqrt (Module.finrank ℝ E * eta)) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let K := min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    IsProbabilityMeasure pi ∧ IsProbabilityMeasure qhat ∧ pi ≪ qhat ∧ qhat ≪ pi ∧
    Integrable (fun x => (pi.rnDeriv qhat x).toReal ^ ell) qhat ∧
    Integrable (fun x => (qhat.rnDeriv pi x).toReal ^ ell) pi ∧
    (∫ x, (pi.rnDeriv qhat x).toReal ^ ell ∂qhat) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    (∫ x, (qhat.rnDeriv pi x).toReal ^ ell ∂pi) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    ∫⁻ x, pi.rnDeriv qhat x ^ ell ∂qhat ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) ∧
    ∫⁻ x, qhat.rnDeriv pi x ^ ell ∂pi ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) := by
  sorry

theorem clipped_renyi_comparison_without_center {E : Type*} [NormedAddCommGroup E]
    [InnerProductSpace ℝ E] [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ)
    (hf : Differentiable ℝ f) (eta beta B ell : ℝ) (heta : 0 < eta) (hbeta : 0 < beta) (hB : 0 < B)
    (hell : 2 ≤ ell) (hd : 0 < (Module.finrank ℝ E : ℝ))
    (hlip : LipschitzWith ⟨beta, hbeta.le⟩ (gradient f)) (x0 xp : E)
    (hstep : 64 * beta ^ 2 * (ell * Module.finrank ℝ E / B + ell ^ 2) ≤ 1 / eta ^ 2) :
    let h := x0 - eta • gradient f xp
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let mB := fun x : E => ∫ a, min B (max (-B) (estimator f h xp (x, a))) ∂nu
    let qhat := q.tilted mB
    let pi := ((stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)).tilted (fun x => -f x)
    let K := min (B ^ 2 / (40 * beta ^ 2 * Module.finrank ℝ E * eta ^ 2)) (B / (8 * beta * eta))
    IsProbabilityMeasure pi ∧ IsProbabilityMeasure qhat ∧ pi ≪ qhat ∧ qhat ≪ pi ∧
    Integrable (fun x => (pi.rnDeriv qhat x).toReal ^ ell) qhat ∧
    Integrable (fun x => (qhat.rnDeriv pi x).toReal ^ ell) pi ∧
    (∫ x, (pi.rnDeriv qhat x).toReal ^ ell ∂qhat) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    (∫ x, (qhat.rnDeriv pi x).toReal ^ ell ∂pi) - 1 ≤ 2 * Real.exp (2 * B - K) ∧
    ∫⁻ x, pi.rnDeriv qhat x ^ ell ∂qhat ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) ∧
    ∫⁻ x, qhat.rnDeriv pi x ^ ell ∂pi ≤ ENNReal.ofReal (1 + 2 * Real.exp (2 * B - K)) := by
  sorry

end AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedRenyiComparison

namespace AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.IdealRGOIdentification

theorem ideal_rgo_identification_without_step {E : Type*} [NormedAddCommGroup E]
    [InnerProductSpace ℝ E] [FiniteDimensional ℝ E] [MeasurableSpace E] [BorelSpace E] (f : E → ℝ)
    (hf : Differentiable ℝ f) (beta : ℝ≥0) (hlip : LipschitzWith beta (gradient f)) (eta : ℝ)
    (heta : 0 < eta) (x0 xp : E) :
    let h := x0 - eta • gradient f xp
    let P := (stdGaussian E).map (fun z => Real.sqrt eta • z)
    let nu := (volume.restrict (Set.Ioc (0 : ℝ) 1)).prod P
    let G := (stdGaussian E).map (fun z => x0 + Real.sqrt eta • z)
    let q := (stdGaussian E).map (fun z => h + Real.sqrt eta • z)
    let m := fun x : E => ∫ s, estimator f h xp x s ∂nu
    let V := fun x => f x + ‖x - x0‖ ^ 2 / (2 * eta)
    Integrable (fun x => Real.exp (-f x)) G ∧ 0 < ∫ x, Real.exp (-f x) ∂G ∧
    Integrable (fun x => Real.exp (m x)) q ∧ 0 < ∫ x, Real.exp (m x) ∂q ∧
    Integrable (fun x => Real.exp (-V x)) (volume : Measure E) ∧
    0 < ∫ x, Real.exp (-V x) ∂(volume : Measure E) ∧ q.tilted m = G.tilted (fun x => -f x) ∧
    q.tilted m =
      (volume : Measure E).withDensity
        (fun x =>
          ENNReal.ofReal (Real.exp (-V x) / ∫ y, Real.exp (-V y) ∂(volume : Measure E))) := by
  sorry

end AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.IdealRGOIdentification

namespace AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedRenyiComparison

theorem jensen_reverse_without_ell {X : Type*} [MeasurableSpace X] (mu : Measure X)
    [IsProbabilityMeasure mu] (D : X → ℝ) (hD : Measurable D) (ell : ℝ) (hell : 1 < ell)
    (hI : Integrable (fun x => Real.exp (2 * ell * |D x|)) mu) :
    let a := ell - 1
    (∫ y, Real.exp (D y) ∂mu) ^ a ≤ ∫ x, Real.exp (a * D x) ∂mu ∧
    (∫ y, Real.exp (D y) ∂mu) ^ a * ∫ x, Real.exp (-a * D x) ∂mu ≤
      (∫ x, Real.exp (a * |D x|) ∂mu) ^ 2 ∧
    (∫ x, Real.exp (a * |D x|) ∂mu) ^ 2 ≤ ∫ x, Real.exp (2 * a * |D x|) ∂mu ∧
    ∫ x, Real.exp (2 * a * |D x|) ∂mu ≤ ∫ x, Real.exp (2 * ell * |D x|) ∂mu := by
  sorry

theorem rn_power_lintegral_without_integrable {X : Type*} [MeasurableSpace X] (mu nu : Measure X)
    [SigmaFinite mu] (ell : ℝ) (hs : 0 ≤ ell) :
    ENNReal.ofReal (∫ x, (mu.rnDeriv nu x).toReal ^ ell ∂nu) =
      ∫⁻ x, mu.rnDeriv nu x ^ ell ∂nu := by
  sorry

end AutoSamplingTheory.ExampleCases.SmoothedPicardHMC.ClippedRenyiComparison
