/-- The square of a hinge is smooth enough, though the hinge is not. -/
private theorem Disproof.hinge {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] {f : E → ℝ}
    {g : E →L[ℝ] ℝ} {x : E} (h : HasFDerivAt f g x) :
    HasFDerivAt (fun y => max (f y) 0 ^ 2) ((2 * max (f x) 0) • g) x := by
  have outer (t : ℝ) : HasDerivAt (fun s : ℝ => max s 0 ^ 2) (2 * max t 0) t := by
    refine hasDerivAt_of_hasDerivAt_of_ne' (x := 0) (g := fun t : ℝ => 2 * max t 0) (fun t ht => ?_)
      (by fun_prop) (by fun_prop) t
    rcases ht.lt_or_gt with ht | ht
    · refine ((hasDerivAt_const t (0 : ℝ)).congr_deriv (by simp [ht.le])).congr_of_eventuallyEq ?_
      exact (gt_mem_nhds ht).mono fun s hs => by simp [hs.le]
    · refine ((hasDerivAt_pow 2 t).congr_deriv (by simp [ht.le])).congr_of_eventuallyEq ?_
      exact (lt_mem_nhds ht).mono fun s hs => by simp [hs.le]
  exact (outer (f x)).comp_hasFDerivAt x h

private theorem Disproof.hinge_flipped {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] {f : E → ℝ}
    {g : E →L[ℝ] ℝ} {x : E} (h : HasFDerivAt f g x) :
    HasFDerivAt (fun y => max 0 (f y) ^ 2) ((2 * max (f x) 0) • g) x := by
  simpa only [max_comm (0 : ℝ)] using Disproof.hinge h

private theorem Disproof.identity {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] (x : E) :
    HasFDerivAt (fun y => y) (ContinuousLinearMap.id ℝ E) x :=
  hasFDerivAt_id x

private theorem Disproof.inverse {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] {f : E → ℝ}
    {g : E →L[ℝ] ℝ} {x : E} (h : HasFDerivAt f g x) (ne : f x ≠ 0) :
    HasFDerivAt (fun y => (f y)⁻¹) (-(f x ^ 2)⁻¹ • g) x :=
  (hasDerivAt_inv ne).comp_hasFDerivAt x h

private theorem Disproof.quotient {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] {f d : E → ℝ}
    {g : E →L[ℝ] ℝ} {x : E} (h : HasFDerivAt (fun y => f y * (d y)⁻¹) g x) :
    HasFDerivAt (fun y => f y / d y) g x := h

/-- It finds the derivative in a goal `HasFDerivAt f ?g x`, and leaves the side conditions. -/
local macro "by_chain_rule" : tactic => `(tactic| repeat' with_reducible_and_instances first
  | exact hasFDerivAt_const _ _
  | exact Disproof.identity _
  | exact PiLp.hasFDerivAt_apply 2 _ _
  | exact hasFDerivAt_apply _ _
  | apply HasFDerivAt.fun_add | apply HasFDerivAt.fun_sub | apply HasFDerivAt.fun_neg
  | apply HasFDerivAt.fun_mul | apply Disproof.quotient | apply Disproof.inverse
  | apply Disproof.hinge | apply Disproof.hinge_flipped | apply HasFDerivAt.norm_sq
  | apply HasFDerivAt.pow | apply HasFDerivAt.exp | apply HasFDerivAt.sin | apply HasFDerivAt.cos
  | apply HasFDerivAt.arctan | apply HasFDerivAt.log | apply HasFDerivAt.sqrt
  | apply HasFDerivAt.rpow_const)

/-- It rewrites by a lemma whose one hypothesis gives the derivative everywhere. -/
local macro "by_derivative " rule:term : tactic => `(tactic|
  (rewrite [$rule ?slope]; case' slope => (intro x; by_chain_rule)))

private theorem Disproof.deriv_is {f : ℝ → ℝ} {g : ℝ → ℝ →L[ℝ] ℝ} (h : ∀ x, HasFDerivAt f (g x) x) :
    deriv f = fun x => g x 1 :=
  funext fun x => (h x).hasDerivAt.deriv

private theorem Disproof.fderiv_is {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] {f : E → ℝ}
    {g : E → E →L[ℝ] ℝ} (h : ∀ x, HasFDerivAt f (g x) x) : fderiv ℝ f = g :=
  funext fun x => (h x).fderiv

private theorem Disproof.gradient_on_line (f : ℝ → ℝ) : gradient f = deriv f :=
  funext fun _ => gradient_eq_deriv'

private theorem Disproof.gradient_is {n : ℕ} {f : EuclideanSpace ℝ (Fin n) → ℝ}
    {g : EuclideanSpace ℝ (Fin n) → EuclideanSpace ℝ (Fin n) →L[ℝ] ℝ} (h : ∀ x, HasFDerivAt f (g x) x) :
    gradient f = fun x => WithLp.toLp 2 fun i => g x (EuclideanSpace.single i 1) := by
  ext x i
  have inner := InnerProductSpace.toDual_symm_apply (𝕜 := ℝ) (x := EuclideanSpace.single i 1) (y := g x)
  rw [EuclideanSpace.inner_single_right] at inner
  simpa [gradient, (h x).fderiv] using inner

private theorem Disproof.hasDerivAt_of {f : ℝ → ℝ} {g : ℝ →L[ℝ] ℝ} {x d : ℝ} (h : HasFDerivAt f g x)
    (value : g 1 = d) : HasDerivAt f d x :=
  value ▸ h.hasDerivAt

private theorem Disproof.hasGradientAt_of {E : Type*} [NormedAddCommGroup E] [InnerProductSpace ℝ E]
    [CompleteSpace E] {f : E → ℝ} {g : E →L[ℝ] ℝ} {x d : E} (h : HasFDerivAt f g x)
    (value : ∀ v, g v = inner ℝ d v) : HasGradientAt f d x :=
  hasGradientAt_iff_hasFDerivAt.2 (h.congr_fderiv (ContinuousLinearMap.ext value))

private theorem Disproof.convex_of_slopes {E : Type*} [NormedAddCommGroup E] [NormedSpace ℝ E] {f : E → ℝ}
    {g : E → E →L[ℝ] ℝ} {s : Set E} (h : ∀ x, HasFDerivAt f (g x) x) (convex : Convex ℝ s)
    (rising : ∀ x ∈ s, ∀ y ∈ s, g y (x - y) ≤ g x (x - y)) : ConvexOn ℝ s f := by
  have tangent {x y : E} (hx : x ∈ s) (hy : y ∈ s) : g x (y - x) ≤ f y - f x := by
    obtain ⟨z, hz, mean⟩ := domain_mvt (fun x _ => (h x).hasFDerivWithinAt) convex hx hy
    have step := rising z (convex.segment_subset hx hy hz) x hx
    obtain ⟨t, ht, rfl⟩ := segment_eq_image' ℝ x y ▸ hz
    rw [add_sub_cancel_left, (g _).map_smul, (g _).map_smul] at step
    rcases ht.1.eq_or_lt with rfl | positive
    · simp [mean]
    · exact mean ▸ le_of_mul_le_mul_left step positive
  refine ⟨convex, fun x hx y hy a b ha hb sum => ?_⟩
  have hz := convex hx hy ha hb sum
  have both := add_le_add (mul_le_mul_of_nonneg_left (tangent hz hx) ha)
    (mul_le_mul_of_nonneg_left (tangent hz hy) hb)
  generalize g (a • x + b • y) = slope at both
  obtain rfl := eq_sub_of_add_eq sum
  simp only [slope.map_sub, slope.map_add, slope.map_smul, smul_eq_mul] at both ⊢
  linarith

private theorem Disproof.concave_of_convex {E : Type*} [AddCommGroup E] [Module ℝ E] {f : E → ℝ} {s : Set E}
    (h : ConvexOn ℝ s fun x => -f x) : ConcaveOn ℝ s f :=
  neg_convexOn_iff.1 h

private theorem Disproof.sqrt_le_mul {a b c : ℝ} (hc : 0 ≤ c) (h : a ≤ c ^ 2 * b) : √a ≤ c * √b := by
  simpa only [Real.sqrt_mul (sq_nonneg c), Real.sqrt_sq hc] using Real.sqrt_le_sqrt h

/-- On one piece, `f` is `g`, whose primitive is `G`. -/
private theorem Disproof.piece {f : ℝ → ℝ} (a b : ℝ) (g G : ℝ → ℝ) (order : a ≤ b)
    (primitive : ∀ x, a ≤ x → x ≤ b → HasDerivAt G (g x) x ∧ ContinuousAt g x)
    (same : ∀ x, a < x → x < b → f x = g x) :
    IntervalIntegrable f MeasureTheory.volume a b ∧ ∫ x in a..b, f x = G b - G a := by
  have inside (x) (hx : x ∈ Set.uIcc a b) := primitive x (Set.uIcc_of_le order ▸ hx).1 (Set.uIcc_of_le order ▸ hx).2
  have integrable : IntervalIntegrable g MeasureTheory.volume a b :=
    ContinuousOn.intervalIntegrable fun x hx => (inside x hx).2.continuousWithinAt
  have equal : Set.EqOn f g (Set.uIoo a b) := Set.uIoo_of_le order ▸ fun x hx => same x hx.1 hx.2
  refine ⟨integrable.congr_uIoo equal.symm, (intervalIntegral.integral_congr_uIoo equal).trans ?_⟩
  exact intervalIntegral.integral_eq_sub_of_hasDerivAt (fun x hx => (inside x hx).1) integrable

private theorem Disproof.joined {f : ℝ → ℝ} {a b c u v : ℝ}
    (left : IntervalIntegrable f MeasureTheory.volume a b ∧ ∫ x in a..b, f x = u)
    (right : IntervalIntegrable f MeasureTheory.volume b c ∧ ∫ x in b..c, f x = v) :
    IntervalIntegrable f MeasureTheory.volume a c ∧ ∫ x in a..c, f x = u + v :=
  ⟨left.1.trans right.1, by
    rw [← intervalIntegral.integral_add_adjacent_intervals left.1 right.1, left.2, right.2]⟩

/-- It finds the limit in a goal `Tendsto f l (𝓝 ?y)`, or shows that it is infinite. -/
local macro "by_limit_laws" : tactic => `(tactic| repeat' with_reducible_and_instances first
  | exact tendsto_const_nhds
  | exact tendsto_natCast_atTop_atTop
  | exact (Filter.tendsto_id : Filter.Tendsto (fun x => x) _ _)
  | apply tendsto_pow_atTop_nhds_zero_of_abs_lt_one | apply tendsto_pow_atTop_atTop_of_one_lt
  | apply Filter.Tendsto.div_const | apply Filter.Tendsto.const_div_atTop
  | apply Filter.Tendsto.add | apply Filter.Tendsto.sub
  | apply Filter.Tendsto.neg | apply Filter.Tendsto.mul | apply Filter.Tendsto.pow
  | apply Filter.Tendsto.abs | apply Disproof.inverse_vanishes
  | apply Filter.tendsto_atTop_add_const_right | apply Filter.tendsto_atTop_add_const_left
  | apply Filter.Tendsto.atTop_add_atTop | apply Filter.Tendsto.const_mul_atTop
  | apply Filter.Tendsto.atTop_mul_const | apply Filter.Tendsto.atTop_div_const
  | apply Disproof.power_grows | apply Disproof.root_grows | apply Disproof.log_grows)

private theorem Disproof.inverse_vanishes {α : Type*} {l : Filter α} {f : α → ℝ}
    (h : Filter.Tendsto f l Filter.atTop) : Filter.Tendsto (fun x => (f x)⁻¹) l (nhds 0) :=
  h.inv_tendsto_atTop

private theorem Disproof.power_grows {α : Type*} {l : Filter α} {f : α → ℝ} {n : ℕ}
    (h : Filter.Tendsto f l Filter.atTop) (positive : n ≠ 0) :
    Filter.Tendsto (fun x => f x ^ n) l Filter.atTop :=
  (Filter.tendsto_pow_atTop positive).comp h

private theorem Disproof.root_grows {α : Type*} {l : Filter α} {f : α → ℝ}
    (h : Filter.Tendsto f l Filter.atTop) : Filter.Tendsto (fun x => √(f x)) l Filter.atTop :=
  Real.tendsto_sqrt_atTop.comp h

private theorem Disproof.log_grows {α : Type*} {l : Filter α} {f : α → ℝ}
    (h : Filter.Tendsto f l Filter.atTop) : Filter.Tendsto (fun x => Real.log (f x)) l Filter.atTop :=
  Real.tendsto_log_atTop.comp h

private theorem Disproof.exceeds {f : ℕ → ℝ} {c : ℝ} (h : Filter.Tendsto f Filter.atTop Filter.atTop) :
    ∃ n, c < f n :=
  (h.eventually_gt_atTop c).exists

private theorem Disproof.limit_is {α : Type*} {l : Filter α} {f : α → ℝ} {y z : ℝ}
    (h : Filter.Tendsto f l (nhds y)) (same : y = z) : Filter.Tendsto f l (nhds z) :=
  same ▸ h

private theorem Disproof.limit_is_not {α : Type*} {l : Filter α} [l.NeBot] {f : α → ℝ} {y z : ℝ}
    (h : Filter.Tendsto f l (nhds y)) (other : y ≠ z) : ¬ Filter.Tendsto f l (nhds z) :=
  fun claim => other (tendsto_nhds_unique h claim)

/-- The even terms and the odd ones have different limits, or not the one that is claimed. -/
private theorem Disproof.oscillates {f : ℕ → ℝ} {x y z : ℝ} (k : ℕ)
    (even : Filter.Tendsto (fun n => f (2 * (n + k))) Filter.atTop (nhds x))
    (odd : Filter.Tendsto (fun n => f (2 * (n + k) + 1)) Filter.atTop (nhds y)) (other : x = z → y ≠ z) :
    ¬ Filter.Tendsto f Filter.atTop (nhds z) := fun claim =>
  other (tendsto_nhds_unique even (claim.comp (StrictMono.tendsto_atTop fun _ _ _ => by omega)))
    (tendsto_nhds_unique odd (claim.comp (StrictMono.tendsto_atTop fun _ _ _ => by omega)))

private theorem Disproof.summable_inverse_power (a : ℝ) (p : ℕ) :
    Summable (fun n : ℕ => (((n : ℝ) + a) ^ p)⁻¹) ↔ 1 < p := by
  rw [← summable_abs_iff]
  simpa using Real.summable_one_div_nat_add_rpow a p

private theorem Disproof.harmonic (a : ℝ) : ¬ Summable fun n : ℕ => ((n : ℝ) + a)⁻¹ := by
  simpa using (Disproof.summable_inverse_power a 1).not

private theorem Disproof.power_of_geometric (r : ℝ) (n k : ℕ) [k.AtLeastTwo] :
    (r ^ n) ^ (ofNat(k) : ℕ) = (r ^ k) ^ n :=
  pow_right_comm r n k

/-- A comparison of finite values in ℝ≥0∞ becomes one of real numbers. -/
local macro "by_real_values" : tactic => `(tactic|
  (first
    | rewrite [← ENNReal.toReal_le_toReal (by finiteness) (by finiteness)]
    | rewrite [← ENNReal.toReal_lt_toReal (by finiteness) (by finiteness)]
    | rewrite [← ENNReal.toReal_eq_toReal_iff' (by finiteness) (by finiteness)]
   simp (disch := finiteness) only [ENNReal.toReal_add, ENNReal.toReal_mul, ENNReal.toReal_div,
    ENNReal.toReal_inv, ENNReal.toReal_pow, ENNReal.toReal_ofReal', ENNReal.toReal_ofNat,
    ENNReal.toReal_one, ENNReal.coe_toReal, ← ENNReal.toReal_rpow]))

private theorem Disproof.rank_is {m n : ℕ} {K : Type*} [Field K] {A : Matrix (Fin m) (Fin n) K} (r : ℕ)
    (B : Matrix (Fin m) (Fin r) K) (D : Matrix (Fin r) (Fin n) K) (L : Matrix (Fin r) (Fin m) K)
    (R : Matrix (Fin n) (Fin r) K) (product : A = B * D) (left : L * B = 1) (right : D * R = 1) :
    A.rank = r := by
  have one : L * A * R = 1 := by rw [product, ← Matrix.mul_assoc, left, Matrix.one_mul, right]
  refine le_antisymm (product ▸ (B.rank_mul_le_left D).trans B.rank_le_width) ?_
  simpa [one] using ((L * A).rank_mul_le_left R).trans (L.rank_mul_le_right A)

/-- Mathlib does not say in which order the eigenvalues come, so a claim has to hold for each. -/
private theorem Disproof.each_order {n : ℕ} {A : Matrix (Fin n) (Fin n) ℝ} {hA : A.IsHermitian}
    {P : (Fin n → ℝ) → Prop} (values : List ℝ)
    (roots : ∀ t : ℝ, (t • 1 - A).det = (values.map (t - ·)).prod)
    (all : ∀ order ∈ values.permutations', P fun i => order.getD i 0) :
    ∀ e, hA.eigenvalues = e → P e := by
  rintro _ rfl
  have factors : A.charpoly = ((values : Multiset ℝ).map fun v => Polynomial.X - Polynomial.C v).prod :=
    Polynomial.funext fun t => by
      simpa [Matrix.eval_charpoly, Matrix.smul_one_eq_diagonal, Polynomial.eval_list_prod,
        Function.comp_def] using roots t
  have same := hA.roots_charpoly_eq_eigenvalues
  rw [factors, Polynomial.roots_multiset_prod_X_sub_C] at same
  have order : (List.ofFn hA.eigenvalues).Perm values := by simpa [Function.comp_def] using same.symm
  simpa using all _ (List.mem_permutations'.2 order)

/-- A statement may have a classical instance where one that computes exists. -/
private theorem Disproof.ite_decided {α : Type _} (p : Prop) {given : Decidable p} [found : Decidable p] (x y : α) :
    @ite α p given x y = bif @decide p found then x else y := by
  by_cases h : p <;> simp [h]

private theorem Disproof.prime_iff (z : ℤ) : Prime z ↔ z.natAbs.Prime :=
  (Int.associated_natAbs z).prime_iff.trans Nat.prime_iff_prime_int.symm

private theorem Disproof.same_index {n : ℕ} [NeZero n] (a b : ℕ) :
    (no_index (OfNat.ofNat a) : Fin n) = no_index (OfNat.ofNat b) ↔ a % n = b % n := Fin.ext_iff

private theorem Disproof.next_index {n : ℕ} (i : Fin n) (b : ℕ) :
    i.succ = no_index (OfNat.ofNat b) ↔ i.val + 1 = b % (n + 1) := Fin.ext_iff

private theorem Disproof.index_is_next {n : ℕ} (i : Fin n) (b : ℕ) :
    no_index (OfNat.ofNat b) = i.succ ↔ b % (n + 1) = i.val + 1 := Fin.ext_iff

private theorem Disproof.ncard_is {α : Type*} {s : Set α} (t : Finset α) (h : ∀ x, x ∈ s ↔ x ∈ t) :
    s.ncard = t.card :=
  (Set.ext h : s = ↑t) ▸ Set.ncard_coe_finset t

open Classical in
private theorem Disproof.ncard_counted {α : Type*} [Fintype α] (s : Set α) :
    s.ncard = ∑ x, if x ∈ s then 1 else 0 := by
  rw [← Finset.card_filter, ← Set.ncard_coe_finset]
  exact congrArg _ (by ext; simp)

open Classical in
private theorem Disproof.card_counted {α : Type*} [Fintype α] (p : α → Prop) :
    Nat.card (Subtype p) = ∑ x, if p x then 1 else 0 := by
  rw [← Finset.card_filter, Nat.card_eq_fintype_card, Fintype.card_subtype]

private theorem Disproof.infimum_is {ι α : Type*} [ConditionallyCompleteLattice α] {f : ι → α} (v : α)
    (attained : ∃ i, f i = v) (least : ∀ i, v ≤ f i) : iInf f = v :=
  IsLeast.csInf_eq ⟨attained, Set.forall_mem_range.2 least⟩

private theorem Disproof.supremum_is {ι α : Type*} [ConditionallyCompleteLattice α] {f : ι → α} (v : α)
    (attained : ∃ i, f i = v) (greatest : ∀ i, f i ≤ v) : iSup f = v :=
  IsGreatest.csSup_eq ⟨attained, Set.forall_mem_range.2 greatest⟩

private theorem Disproof.mem_powers {G : Type*} [Group G] [Fintype G] (x y : G) :
    y ∈ Subgroup.zpowers x ↔ ∃ n ∈ Finset.range (Fintype.card G), x ^ n = y := by
  classical
  refine ⟨fun h => ?_, fun ⟨n, _, h⟩ => h ▸ Subgroup.npow_mem_zpowers x n⟩
  obtain ⟨n, small, h⟩ := Finset.mem_image.1 (mem_zpowers_iff_mem_range_orderOf.1 h)
  exact ⟨n, Finset.range_mono orderOf_le_card_univ small, h⟩

private theorem Disproof.order_counted {G : Type*} [Group G] [Fintype G] [DecidableEq G] (x : G) :
    orderOf x = ((Finset.range (Fintype.card G)).image (x ^ ·)).card := by
  rw [← Nat.card_zpowers, ← Nat.card_eq_finsetCard]
  exact Nat.card_congr (Equiv.subtypeEquivRight fun y => by rw [Disproof.mem_powers, Finset.mem_image])

private theorem Disproof.normal_iff {G : Type*} [Group G] (H : Subgroup G) :
    H.Normal ↔ ∀ n ∈ H, ∀ g, g * n * g⁻¹ ∈ H :=
  ⟨fun h => h.conj_mem, fun h => ⟨h⟩⟩

private theorem Disproof.isPGroup_iff {G : Type*} [Group G] [Finite G] (p : ℕ) :
    IsPGroup p G ↔ ∀ g : G, orderOf g ∣ p ^ orderOf g := by
  refine forall_congr' fun g => ⟨fun ⟨k, h⟩ => ?_, fun h => ⟨_, orderOf_dvd_iff_pow_eq_one.1 h⟩⟩
  have divides := orderOf_dvd_of_pow_eq_one h
  rcases eq_or_ne p 0 with rfl | positive
  · simp [(orderOf_pos g).ne']
  · exact (Nat.dvd_pow_self_iff (orderOf_pos g).ne' positive).2
      ((Nat.exists_dvd_pow_iff (orderOf_pos g).ne' positive).1 ⟨k, divides⟩)

private theorem Disproof.index_counted {G : Type*} [Group G] [Finite G] (H : Subgroup G) :
    H.index = Nat.card G / Nat.card H := by
  rw [← H.card_mul_index, Nat.mul_div_cancel_left _ Nat.card_pos]

private theorem Disproof.colorable_iff {V : Type*} (G : SimpleGraph V) (n : ℕ) :
    G.Colorable n ↔ ∃ f : V → Fin n, ∀ v w, G.Adj v w → f v ≠ f w :=
  ⟨fun ⟨f⟩ => ⟨f, fun _ _ => f.valid⟩, fun ⟨f, h⟩ => ⟨.mk f (h _ _)⟩⟩

open Classical in
private theorem Disproof.mass {Ω : Type*} [Fintype Ω] [MeasurableSpace Ω] [MeasurableSingletonClass Ω]
    (P : MeasureTheory.Measure Ω) [MeasureTheory.IsFiniteMeasure P] (p : Ω → Prop) :
    P.real {ω | p ω} = ∑ ω, if p ω then P.real {ω} else 0 := by
  rw [← Finset.sum_filter, MeasureTheory.sum_measureReal_singleton]
  exact congrArg _ (by ext; simp)

/-- Each probability becomes a sum over the outcomes, whose masses `simp` then finds only once. -/
local macro "by_masses" : tactic => `(tactic| simp only [Disproof.mass, Fin.prod_univ_succ])

private theorem Disproof.same_law {Ω Ω' β : Type*} [Fintype Ω] [Fintype Ω'] [MeasurableSpace Ω]
    [MeasurableSpace Ω'] [MeasurableSingletonClass Ω] [MeasurableSingletonClass Ω'] [MeasurableSpace β]
    {P : MeasureTheory.Measure Ω} {Q : MeasureTheory.Measure Ω'} [MeasureTheory.IsFiniteMeasure P]
    [MeasureTheory.IsFiniteMeasure Q] {f : Ω → β} {g : Ω' → β}
    (h : ∀ b ∈ Set.range f ∪ Set.range g, P.real {ω | f ω = b} = Q.real {ω | g ω = b}) : P.map f = Q.map g := by
  classical
  ext s hs
  let t := (Finset.univ.image f ∪ Finset.univ.image g).filter (· ∈ s)
  rw [P.map_apply .of_discrete hs, Q.map_apply .of_discrete hs, show f ⁻¹' s = f ⁻¹' t by ext; simp [t],
    show g ⁻¹' s = g ⁻¹' t by ext; simp [t],
    ← MeasureTheory.sum_measure_preimage_singleton t fun _ _ => .of_discrete,
    ← MeasureTheory.sum_measure_preimage_singleton t fun _ _ => .of_discrete]
  refine Finset.sum_congr rfl fun b hb => (MeasureTheory.measureReal_eq_measureReal_iff).1 (h b ?_)
  simpa using (Finset.mem_filter.1 hb).1

private theorem Disproof.identDistrib_of {Ω β : Type*} [Fintype Ω] [MeasurableSpace Ω]
    [MeasurableSingletonClass Ω] [MeasurableSpace β] {P Q : MeasureTheory.Measure Ω}
    [MeasureTheory.IsFiniteMeasure P] [MeasureTheory.IsFiniteMeasure Q] {f g : Ω → β}
    (left : ∀ a, P.real {ω | f ω = f a} = Q.real {ω | g ω = f a})
    (right : ∀ a, P.real {ω | f ω = g a} = Q.real {ω | g ω = g a}) : ProbabilityTheory.IdentDistrib f g P Q :=
  ⟨.of_discrete, .of_discrete, Disproof.same_law <| by rintro _ (⟨a, rfl⟩ | ⟨a, rfl⟩); exacts [left a, right a]⟩

private theorem Disproof.indepFun_iff {Ω β γ : Type*} [Fintype Ω] [MeasurableSpace Ω]
    [MeasurableSingletonClass Ω] [MeasurableSpace β] [MeasurableSpace γ] [MeasurableSingletonClass β]
    [MeasurableSingletonClass γ] {P : MeasureTheory.Measure Ω} [MeasureTheory.IsFiniteMeasure P]
    {f : Ω → β} {g : Ω → γ} : ProbabilityTheory.IndepFun f g P ↔
    ∀ a b, P.real {ω | f ω = f a ∧ g ω = g b} = P.real {ω | f ω = f a} * P.real {ω | g ω = g b} := by
  refine ⟨fun h a b => ?_, fun h => ?_⟩
  · exact (congrArg _ (h.measure_inter_preimage_eq_mul {f a} {g b} (.singleton _) (.singleton _))).trans
      ENNReal.toReal_mul
  rw [ProbabilityTheory.indepFun_iff_map_prod_eq_prod_map_map .of_discrete .of_discrete,
    MeasureTheory.Measure.map_prod_map _ _ .of_discrete .of_discrete]
  have both (a b) : P.real {ω | (f ω, g ω) = (f a, g b)} = (P.prod P).real {ω | Prod.map f g ω = (f a, g b)} := by
    simp only [Prod.ext_iff]
    exact (h a b).trans (MeasureTheory.measureReal_prod_prod _ _).symm
  refine Disproof.same_law ?_
  rintro _ (⟨a, rfl⟩ | ⟨⟨a, b⟩, rfl⟩)
  exacts [both a a, both a b]

private theorem Disproof.iIndepFun_of {Ω β : Type*} {n : ℕ} [Fintype Ω] [MeasurableSpace Ω]
    [MeasurableSingletonClass Ω] [MeasurableSpace β] {P : MeasureTheory.Measure Ω} {f : Fin n → Ω → β}
    (total : MeasureTheory.IsProbabilityMeasure P)
    (h : ∀ v : Fin n → β, (∀ i, ∃ a, f i a = v i) →
      P.real {ω | ∀ i, f i ω = v i} = ∏ i, P.real {ω | f i ω = v i}) : ProbabilityTheory.iIndepFun f P := by
  rw [ProbabilityTheory.iIndepFun_iff_map_fun_eq_pi_map fun _ => .of_discrete,
    ← MeasureTheory.Measure.pi_map_pi fun _ => .of_discrete]
  refine Disproof.same_law fun v hv => ?_
  have box : {ω : Fin n → Ω | ∀ i, f i (ω i) = v i} = Set.univ.pi fun i => {ω | f i ω = v i} := by ext; simp
  simp only [funext_iff]
  rw [h v (by rcases hv with ⟨a, rfl⟩ | ⟨a, rfl⟩ <;> exact fun _ => ⟨_, rfl⟩), box]
  simp only [MeasureTheory.Measure.real, MeasureTheory.Measure.pi_pi, ENNReal.toReal_prod]

/-- It names the entries of a tuple one by one, so that each runs through its own values. -/
private theorem Disproof.each_tuple {Ω β : Type*} {n : ℕ} {f : Fin (n + 1) → Ω → β}
    {p : (Fin (n + 1) → β) → Prop} : (∀ v, (∀ i, ∃ a, f i a = v i) → p v) ↔
    ∀ a (v : Fin n → β), (∀ i, ∃ b, f i.succ b = v i) → p (Matrix.vecCons (f 0 a) v) := by
  refine ⟨fun h a v hv => h _ (Fin.cases ⟨a, rfl⟩ hv), fun h v hv => ?_⟩
  obtain ⟨a, first⟩ := hv 0
  have whole := h a (Matrix.vecTail v) fun i => hv i.succ
  rwa [first, show Matrix.vecCons (v 0) (Matrix.vecTail v) = v from Matrix.cons_head_tail v] at whole

/-- The σ-algebra that tells points apart only by their labels. -/
@[instance_reducible] private def Disproof.cells {Ω : Type*} (label : Ω → ℕ) : MeasurableSpace Ω :=
  .comap label ⊤

private theorem Disproof.measurableSet_cells {Ω : Type*} (label : Ω → ℕ) (s : Set Ω) :
    @MeasurableSet Ω (Disproof.cells label) s ↔ ∀ a b, label a = label b → a ∈ s → b ∈ s := by
  refine ⟨?_, fun h => ⟨label '' s, trivial, Set.ext fun b => ⟨fun ⟨a, ha, same⟩ => h a b same ha, ?_⟩⟩⟩
  · rintro ⟨t, -, rfl⟩ a b same
    exact fun h => Set.mem_preimage.2 (same ▸ h)
  · exact fun hb => ⟨b, hb, rfl⟩

private theorem Disproof.measurable_cells {Ω : Type*} (label : Ω → ℕ) (f : Ω → ℝ) :
    @Measurable Ω ℝ (Disproof.cells label) _ f ↔ ∀ a b, label a = label b → f a = f b := by
  simp only [Measurable, Disproof.measurableSet_cells]
  exact ⟨fun h a b same => (h (.singleton (f a)) a b same rfl).symm,
    fun h s _ a b same ha => Set.mem_preimage.2 (h a b same ▸ ha)⟩

private theorem Disproof.stronglyMeasurable_cells {Ω : Type*} (label : Ω → ℕ) (f : Ω → ℝ) :
    @MeasureTheory.StronglyMeasurable Ω ℝ _ (Disproof.cells label) f ↔ ∀ a b, label a = label b → f a = f b :=
  stronglyMeasurable_iff_measurable.trans (Disproof.measurable_cells label f)

private theorem Disproof.condExp_cells {n : ℕ} (label : Fin n → ℕ) (f : Fin n → ℝ)
    {P : MeasureTheory.Measure (Fin n)} [MeasureTheory.IsFiniteMeasure P] (charged : ∀ a, 0 < P.real {a}) :
    MeasureTheory.condExp (Disproof.cells label) P f = fun a =>
      (∑ b, if label b = label a then P.real {b} * f b else 0) /
        ∑ b, if label b = label a then P.real {b} else 0 := by
  funext a
  have level := (Disproof.stronglyMeasurable_cells label _).1
    (MeasureTheory.stronglyMeasurable_condExp (μ := P) (f := f))
  have means := MeasureTheory.setIntegral_condExp (m := Disproof.cells label) (μ := P) (f := f)
    (s := ↑(Finset.univ.filter (label · = label a))) (fun _ _ => .of_discrete) .of_finite
    ((Disproof.measurableSet_cells _ _).2 fun _ _ same => by simp [same])
  rw [MeasureTheory.setIntegral_finset _ .finset, MeasureTheory.setIntegral_finset _ .finset] at means
  rw [← Finset.sum_filter, ← Finset.sum_filter,
    eq_div_iff (Finset.sum_pos (fun b _ => charged b) ⟨a, by simp⟩).ne', mul_comm, Finset.sum_mul]
  exact (Finset.sum_congr rfl fun b hb => by rw [level b a (Finset.mem_filter.1 hb).2]; rfl).trans means

/-- At time `t` it has seen in which block of `size t` outcomes a point lies. -/
private def Disproof.blocks {n : ℕ} (size : ℕ → ℕ) (finer : ∀ t, size (t + 1) ∣ size t) :
    MeasureTheory.Filtration ℕ (inferInstance : MeasurableSpace (Fin n)) where
  seq t := Disproof.cells fun ω => ω.val / size t
  le' _ _ _ := .of_discrete
  mono' := monotone_nat_of_le_succ fun t s hs => (Disproof.measurableSet_cells _ _).2 fun a b same =>
    (Disproof.measurableSet_cells _ _).1 hs a b <| by
      obtain ⟨k, factor⟩ := finer t
      simp only [factor, ← Nat.div_div_eq_div_mul, same]

private theorem Disproof.blocks_at {n : ℕ} (size : ℕ → ℕ) (finer : ∀ t, size (t + 1) ∣ size t) (t : ℕ) :
    (Disproof.blocks (n := n) size finer).seq t = Disproof.cells fun ω => ω.val / size t := rfl

/-- The least function with curvatures from `μ` to `L` that has these values and gradients at these points. -/
private noncomputable def Disproof.least {d : ℕ} (μ L : ℝ) (samples : List ((Fin d → ℝ) × ℝ × (Fin d → ℝ)))
    (x : Fin d → ℝ) : ℝ :=
  μ / 2 * dotProduct x x + ⨅ y : Fin d → ℝ, (L - μ) / 2 * dotProduct (x - y) (x - y) + ⨆ i : Fin samples.length,
    let (point, value, gradient) := samples.get i
    let slope := gradient - μ • point
    value - μ / 2 * dotProduct point point + dotProduct slope (y - point) + dotProduct slope slope / (2 * (L - μ))

/-- Kirszbraun's extension of these values, with the Lipschitz constant `K`. -/
private noncomputable def Disproof.extension {d e : ℕ} (K : ℝ) (samples : List ((Fin d → ℝ) × (Fin e → ℝ)))
    (x : Fin d → ℝ) (j : Fin e) : ℝ :=
  let lifted := samples.map fun (point, value) => (Fin.append point (0 : Fin e → ℝ), (0 : ℝ), Fin.append 0 value)
  deriv (fun t : ℝ => Disproof.least (-K) K lifted (Fin.append x (Pi.single j t))) 0

/-- Each open set holds, with a point, all that lie in every basic set around that point. -/
@[instance_reducible] private def Disproof.topology {n : ℕ} (basis : List (List (Fin n))) :
    TopologicalSpace (Fin n) where
  IsOpen s := ∀ x y, (∀ b ∈ basis, x ∈ b → y ∈ b) → x ∈ s → y ∈ s
  isOpen_univ _ _ _ _ := trivial
  isOpen_inter _ _ hs ht x y near hx := ⟨hs x y near hx.1, ht x y near hx.2⟩
  isOpen_sUnion _ all x y near := fun ⟨s, hs, hx⟩ => ⟨s, hs, all s hs x y near hx⟩

private theorem Disproof.isOpen_iff {n : ℕ} (basis : List (List (Fin n))) (s : Set (Fin n)) :
    @IsOpen _ (Disproof.topology basis) s ↔ ∀ x y, (∀ b ∈ basis, x ∈ b → y ∈ b) → x ∈ s → y ∈ s := Iff.rfl

@[instance_reducible] private noncomputable def Disproof.spaced (n : ℕ) : MetricSpace (Fin n) :=
  .induced (fun i => (i.val : ℝ)) (fun _ _ same => Fin.ext (Nat.cast_injective same)) inferInstance

private theorem Disproof.dist_spaced {n : ℕ} (i j : Fin n) :
    (Disproof.spaced n).dist i j = |(i.val : ℝ) - j.val| := rfl

private theorem Disproof.isOpen_spaced {n : ℕ} (s : Set (Fin n)) :
    @IsOpen _ (Disproof.spaced n).toUniformSpace.toTopologicalSpace s ↔ True :=
  letI : TopologicalSpace (Fin n) := (Disproof.spaced n).toUniformSpace.toTopologicalSpace
  haveI : T0Space (Fin n) := @MetricSpace.instT0Space _ (Disproof.spaced n)
  letI := Disproof.spaced n
  iff_true_intro (isClosed_compl_iff.1 (Set.toFinite _).isClosed)

private theorem Disproof.forall_set {α : Type*} [Finite α] (p : Set α → Prop) :
    (∀ s, p s) ↔ ∀ s : Finset α, p s :=
  ⟨fun h _ => h _, fun h s => s.toFinite.coe_toFinset ▸ h _⟩

private theorem Disproof.exists_set {α : Type*} [Finite α] (p : Set α → Prop) :
    (∃ s, p s) ↔ ∃ s : Finset α, p s :=
  ⟨fun ⟨s, h⟩ => ⟨_, s.toFinite.coe_toFinset.symm ▸ h⟩, fun ⟨_, h⟩ => ⟨_, h⟩⟩

/-- Sets in a finite type, and its topology, become statements about members, which can be decided. -/
local macro "by_listing_sets" : tactic => `(tactic|
  (simp only [← isOpen_compl_iff, IsClopen, Dense, mem_closure_iff, mem_interior, frontier, mem_nhds_iff,
    continuous_def, IsOpenMap, IsClosedMap, IsConnected, IsPreconnected, preconnectedSpace_iff_univ,
    connectedSpace_iff_univ, t2Space_iff, t1Space_iff_exists_open, t0Space_iff_exists_isOpen_xor_mem,
    discreteTopology_iff_forall_isOpen, Disproof.isOpen_iff, Disproof.isOpen_spaced, Disproof.forall_set,
    Disproof.exists_set, Set.ext_iff, Set.subset_def, Set.ssubset_def, Set.disjoint_left, Set.Nonempty,
    Set.mem_image, Set.mem_range, Set.mem_preimage, Set.mem_union, Set.mem_inter_iff, Set.mem_compl_iff,
    Set.mem_sdiff, Set.mem_iUnion, Set.mem_iInter, Set.mem_sUnion, Set.mem_sInter, Set.mem_insert_iff,
    Set.mem_singleton_iff, Set.mem_empty_iff_false, Set.mem_univ, Set.mem_setOf_eq, Finset.mem_coe, ne_eq,
    Set.toFinite, Set.Finite.isCompact, Set.to_countable, Pairwise, Xor]
   decide +kernel))
