have number {x : ℝ} (q : ℝ) (h : x = q := by COMPUTE) : q ≤ x ∧ x ≤ q := ⟨h.ge, h.le⟩

have below {x y a b c d : ℝ} (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d) (h : b < c := by CHECK) :
    x < y := (hx.2.trans_lt h).trans_le hy.1

have at_most {x y a b c d : ℝ} (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d)
    (h : b ≤ c := by CHECK) : x ≤ y := (hx.2.trans h).trans hy.1

have of_add {x y a b c d : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d)
    (h : l ≤ a + c ∧ b + d ≤ u := by CHECK) : l ≤ x + y ∧ x + y ≤ u :=
  ⟨h.1.trans (add_le_add hx.1 hy.1), (add_le_add hx.2 hy.2).trans h.2⟩

have of_sub {x y a b c d : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d)
    (h : l ≤ a - d ∧ b - c ≤ u := by CHECK) : l ≤ x - y ∧ x - y ≤ u :=
  ⟨h.1.trans (sub_le_sub hx.1 hy.2), (sub_le_sub hx.2 hy.1).trans h.2⟩

have of_neg {x a b : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (h : l ≤ -b ∧ -a ≤ u := by CHECK) :
    l ≤ -x ∧ -x ≤ u :=
  ⟨h.1.trans (neg_le_neg hx.2), (neg_le_neg hx.1).trans h.2⟩

have of_mul {x y a b c d : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d)
    (h : ∀ s ∈ [a, b], ∀ t ∈ [c, d], l ≤ s * t ∧ s * t ≤ u := by CHECK) :
    l ≤ x * y ∧ x * y ≤ u := by
  have between {z p q : ℝ} (s : ℝ) (hz : p ≤ z ∧ z ≤ q) (hp : l ≤ s * p ∧ s * p ≤ u)
      (hq : l ≤ s * q ∧ s * q ≤ u) : l ≤ z * s ∧ z * s ≤ u := by
    rw [mul_comm z]
    rcases le_total 0 s with hs | hs
    · exact ⟨hp.1.trans (mul_le_mul_of_nonneg_left hz.1 hs), (mul_le_mul_of_nonneg_left hz.2 hs).trans hq.2⟩
    · exact ⟨hq.1.trans (mul_le_mul_of_nonpos_left hz.2 hs), (mul_le_mul_of_nonpos_left hz.1 hs).trans hp.2⟩
  exact between y hx (between a hy (h a (by simp) c (by simp)) (h a (by simp) d (by simp)))
    (between b hy (h b (by simp) c (by simp)) (h b (by simp) d (by simp)))

have of_inv {x a b : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b)
    (h : (0 < a ∨ b < 0 ∨ a = b) ∧ l ≤ b⁻¹ ∧ a⁻¹ ≤ u := by CHECK) : l ≤ x⁻¹ ∧ x⁻¹ ≤ u := by
  suffices b⁻¹ ≤ x⁻¹ ∧ x⁻¹ ≤ a⁻¹ from ⟨h.2.1.trans this.1, this.2.trans h.2.2⟩
  rcases h.1 with ha | hb | rfl
  · exact ⟨inv_anti₀ (ha.trans_le hx.1) hx.2, inv_anti₀ ha hx.1⟩
  · have hn := hx.2.trans_lt hb
    exact ⟨(inv_le_inv_of_neg hb hn).2 hx.2, (inv_le_inv_of_neg hn (hx.1.trans_lt hn)).2 hx.1⟩
  · simp [hx.1.antisymm hx.2]

have of_div {x y l u : ℝ} (h : l ≤ x * y⁻¹ ∧ x * y⁻¹ ≤ u) : l ≤ x / y ∧ x / y ≤ u := h

have of_abs {x a b : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b)
    (h : (l ≤ 0 ∨ l ≤ a ∨ l ≤ -b) ∧ -u ≤ a ∧ b ≤ u := by CHECK) : l ≤ |x| ∧ |x| ≤ u := by
  refine ⟨?_, abs_le.2 ⟨h.2.1.trans hx.1, hx.2.trans h.2.2⟩⟩
  rcases h.1 with hl | hl | hl <;> linarith [abs_nonneg x, le_abs_self x, neg_le_abs x, hx.1, hx.2]

have of_min {x y a b c d : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d)
    (h : l ≤ min a c ∧ min b d ≤ u := by CHECK) : l ≤ min x y ∧ min x y ≤ u :=
  ⟨h.1.trans (min_le_min hx.1 hy.1), (min_le_min hx.2 hy.2).trans h.2⟩

have of_max {x y a b c d : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (hy : c ≤ y ∧ y ≤ d)
    (h : l ≤ max a c ∧ max b d ≤ u := by CHECK) : l ≤ max x y ∧ max x y ≤ u :=
  ⟨h.1.trans (max_le_max hx.1 hy.1), (max_le_max hx.2 hy.2).trans h.2⟩

have of_pow {x a b : ℝ} {n : ℕ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b)
    (h : 0 ≤ a ∧ l ≤ a ^ n ∧ b ^ n ≤ u := by COMPUTE) : l ≤ x ^ n ∧ x ^ n ≤ u :=
  ⟨h.2.1.trans (pow_le_pow_left₀ h.1 hx.1 n),
    (pow_le_pow_left₀ (h.1.trans hx.1) hx.2 n).trans h.2.2⟩

have of_even_pow {x l u : ℝ} {n : ℕ} (h : l ≤ |x| ^ n ∧ |x| ^ n ≤ u) (hn : n % 2 = 0 := by COMPUTE) :
    l ≤ x ^ n ∧ x ^ n ≤ u := by
  rwa [(Nat.even_iff.2 hn).pow_abs] at h

have of_sqrt {x a b : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b)
    (h : (l ≤ 0 ∨ l ^ 2 ≤ a) ∧ 0 ≤ u ∧ b ≤ u ^ 2 := by CHECK) : l ≤ √x ∧ √x ≤ u :=
  ⟨h.1.elim (·.trans x.sqrt_nonneg) fun hl => Real.le_sqrt_of_sq_le (hl.trans hx.1),
    Real.sqrt_le_iff.2 ⟨h.2.1, hx.2.trans h.2.2⟩⟩

have taylor {q l u : ℝ} (m n : ℕ)
    (h : 0 < m ∧ 0 < n ∧ |q / m| ≤ 1 ∧
      let sum := ∑ i ∈ Finset.range n, (q / m) ^ i / i.factorial
      let rest := |q / m| ^ n * (n.succ / (n.factorial * n))
      0 ≤ sum - rest ∧ l ≤ (sum - rest) ^ m ∧ (sum + rest) ^ m ≤ u := by
        EXPAND) :
    l ≤ Real.exp q ∧ Real.exp q ≤ u := by
  obtain ⟨hm, hn, hq, h0, hl, hu⟩ := h
  have near := abs_le.1 (Real.exp_bound hq hn)
  rw [← mul_div_cancel₀ q (Nat.cast_ne_zero.2 hm.ne'), Real.exp_nat_mul]
  exact ⟨hl.trans (pow_le_pow_left₀ h0 (by linarith [near.1]) m),
    (pow_le_pow_left₀ (Real.exp_pos _).le (by linarith [near.2]) m).trans hu⟩

have of_exp {x a b : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (ha : l ≤ Real.exp a ∧ Real.exp a ≤ u)
    (hb : l ≤ Real.exp b ∧ Real.exp b ≤ u) : l ≤ Real.exp x ∧ Real.exp x ≤ u :=
  ⟨ha.1.trans (Real.exp_le_exp.2 hx.1), (Real.exp_le_exp.2 hx.2).trans hb.2⟩

have of_log {x a b : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (hl : 0 ≤ Real.exp l ∧ Real.exp l ≤ a)
    (hu : b ≤ Real.exp u ∧ Real.exp u ≤ 2 * b) : l ≤ Real.log x ∧ Real.log x ≤ u :=
  have positive := (Real.exp_pos l).trans_le (hl.2.trans hx.1)
  ⟨(Real.le_log_iff_exp_le positive).2 (hl.2.trans hx.1),
    (Real.log_le_iff_le_exp positive).2 (hx.2.trans hu.1)⟩

have of_rpow {x y l u : ℝ} (hx : 0 < x)
    (h : l ≤ Real.exp (Real.log x * y) ∧ Real.exp (Real.log x * y) ≤ u) :
    l ≤ x ^ y ∧ x ^ y ≤ u := by
  rwa [Real.rpow_def_of_pos hx]

have cos_small {q : ℝ} (l u : ℝ)
    (h : -1 ≤ q ∧ q ≤ 1 ∧ l ≤ 1 - q ^ 2 / 2 - q ^ 4 / 19 ∧ 1 - q ^ 2 / 2 + q ^ 4 / 19 ≤ u := by CHECK) :
    l ≤ Real.cos q ∧ Real.cos q ≤ u := by
  have near := abs_le.1 (Real.cos_bound (abs_le.2 ⟨h.1, h.2.1⟩))
  rw [(by decide : Even 4).pow_abs] at near
  constructor <;> linarith [near.1, near.2, h.2.2.1, h.2.2.2, sq_nonneg (q ^ 2)]

have cos_doubled {q a b : ℝ} (l u : ℝ) (hq : a ≤ Real.cos (q / 2) ∧ Real.cos (q / 2) ≤ b)
    (h : (l ≤ -1 ∨ 0 ≤ a ∧ l ≤ 2 * a ^ 2 - 1 ∨ b ≤ 0 ∧ l ≤ 2 * b ^ 2 - 1) ∧ 2 * a ^ 2 - 1 ≤ u ∧
      2 * b ^ 2 - 1 ≤ u := by CHECK) : l ≤ Real.cos q ∧ Real.cos q ≤ u := by
  rw [← mul_div_cancel₀ q two_ne_zero, Real.cos_two_mul]
  obtain ⟨⟨above, below⟩, low, ha, hb⟩ := And.intro hq h
  constructor
  · rcases low with hl | ⟨sign, hl⟩ | ⟨sign, hl⟩ <;> nlinarith
  · rcases le_total 0 (Real.cos (q / 2)) with sign | sign <;> nlinarith

have of_cos {x a b c d : ℝ} (l u : ℝ) (hx : a ≤ x ∧ x ≤ b) (ha : c ≤ Real.cos a ∧ Real.cos a ≤ d)
    (h : l ≤ c - (b - a) ∧ d + (b - a) ≤ u := by CHECK) : l ≤ Real.cos x ∧ Real.cos x ≤ u := by
  have near := abs_le.1 ((Real.abs_cos_sub_cos_le x a).trans_eq (abs_of_nonneg (sub_nonneg.2 hx.1)))
  constructor <;> linarith [near.1, near.2, hx.2, ha.1, ha.2, h.1, h.2]

have of_sin {x l u : ℝ} (h : l ≤ Real.cos (Real.pi / 2 - x) ∧ Real.cos (Real.pi / 2 - x) ≤ u) :
    l ≤ Real.sin x ∧ Real.sin x ≤ u := by
  rwa [Real.cos_pi_div_two_sub] at h

have of_tan {x l u : ℝ} (h : l ≤ Real.sin x / Real.cos x ∧ Real.sin x / Real.cos x ≤ u) :
    l ≤ Real.tan x ∧ Real.tan x ≤ u := by
  rwa [Real.tan_eq_sin_div_cos]

have of_pi {a b c d : ℝ} (l u : ℝ) (hl : a ≤ Real.cos (l / 2) ∧ Real.cos (l / 2) ≤ b)
    (hu : c ≤ Real.cos (u / 2) ∧ Real.cos (u / 2) ≤ d) (h : 0 ≤ a ∧ l ≤ 4 ∧ d ≤ 0 ∧ 0 ≤ u := by CHECK) :
    l ≤ Real.pi ∧ Real.pi ≤ u := by
  obtain ⟨ha, small, hd, positive⟩ := h
  constructor <;> refine le_of_not_gt fun beyond => ?_
  · have sign := Real.cos_neg_of_pi_div_two_lt_of_lt (x := l / 2) (by linarith) (by linarith [Real.two_le_pi])
    linarith [hl.1]
  · have sign := Real.cos_pos_of_mem_Ioo (x := u / 2) ⟨by linarith, by linarith⟩
    linarith [hu.2]
