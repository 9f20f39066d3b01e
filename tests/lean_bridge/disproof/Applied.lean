import Mathlib

open Filter Topology MeasureTheory ProbabilityTheory Matrix

theorem product_convex (f g : ℝ → ℝ) (hf : ConvexOn ℝ Set.univ f) (hg : ConvexOn ℝ Set.univ g) :
    ConvexOn ℝ Set.univ fun x => f x * g x := sorry
theorem descent (f : EuclideanSpace ℝ (Fin 2) → ℝ) (L : NNReal) (hf : Differentiable ℝ f)
    (hL : LipschitzWith L (gradient f)) (x y : EuclideanSpace ℝ (Fin 2)) :
    f y ≤ f x + inner ℝ (gradient f x) (y - x) + L / 3 * ‖y - x‖ ^ 2 := sorry
theorem midpoint_rule (f : ℝ → ℝ) (hf : Monotone f) : ∫ x in (0 : ℝ)..1, |f x| ≤ |f 0| + |f 1| / 2 := sorry
theorem sine_bound (x : ℝ) (h0 : 0 < x) (h1 : x ≤ Real.pi / 2) : 2 / 3 * x ≤ Real.sin x := sorry

theorem strict_limit (u : ℕ → ℝ) (l : ℝ) (hu : ∀ n, 0 < u n) (h : Tendsto u atTop (𝓝 l)) : 0 < l := sorry
theorem null_sums (u : ℕ → ℝ) (h : Tendsto u atTop (𝓝 0)) : Summable u := sorry
theorem bounded_converges (u : ℕ → ℝ) (h : ∀ n, |u n| ≤ 1) : ∃ l, Tendsto u atTop (𝓝 l) := sorry
theorem sum_of_squares (u : ℕ → ℝ) (h : Summable u) (h0 : ∀ n, 0 ≤ u n) : (∑' n, u n) ^ 2 ≤ ∑' n, u n ^ 2 := sorry
theorem supremum_member (s : Set ℝ) (hs : s.Nonempty) (hb : BddAbove s) : sSup s ∈ s := sorry

theorem rank_product (A B : Matrix (Fin 2) (Fin 2) ℝ) : (A * B).rank = min A.rank B.rank := sorry
theorem largest_diagonal (A : Matrix (Fin 2) (Fin 2) ℝ) (hA : A.IsHermitian) (i : Fin 2) :
    hA.eigenvalues i ≤ max (A 0 0) (A 1 1) := sorry
theorem degree_sum (p q : Polynomial ℝ) : (p + q).natDegree = max p.natDegree q.natDegree := sorry

theorem variance_product {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P] (X Y : Ω → ℝ)
    (hX : MemLp X 2 P) (hY : MemLp Y 2 P) (h : IndepFun X Y P) :
    variance (fun ω => X ω * Y ω) P = variance X P * variance Y P := sorry
theorem maximum_mean {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P] (X : Fin 2 → Ω → ℝ)
    (hX : ∀ i, Integrable (X i) P) (h : iIndepFun X P) :
    ∫ ω, max (X 0 ω) (X 1 ω) ∂P ≤ max (∫ ω, X 0 ω ∂P) (∫ ω, X 1 ω ∂P) := sorry
theorem union_bound {Ω : Type*} [MeasurableSpace Ω] (P : Measure Ω) [IsProbabilityMeasure P] (A B : Set Ω)
    (hA : MeasurableSet A) (hB : MeasurableSet B) : P A * P B ≤ P (A ∩ B) := sorry
theorem square_martingale {Ω : Type*} {m : MeasurableSpace Ω} (P : Measure Ω) [IsProbabilityMeasure P]
    (F : Filtration ℕ m) (M : ℕ → Ω → ℝ) (h : Martingale M F P) : ∫ ω, M 1 ω ^ 2 ∂P ≤ ∫ ω, M 0 ω ^ 2 ∂P := sorry

theorem order_product {G : Type*} [Group G] [Finite G] (a b : G) : orderOf (a * b) ∣ orderOf a * orderOf b := sorry
theorem small_normal {G : Type*} [Group G] [Finite G] (H : Subgroup G) (h : H.index = 3) : H.Normal := sorry
theorem degree_colours {V : Type*} [Fintype V] (G : SimpleGraph V) [DecidableRel G.Adj] (hG : G.Connected) :
    G.Colorable G.maxDegree := sorry
