import Mathlib

/-! All of these are true. Each would be false under the usual meaning of its symbols. -/

theorem dual_order (n : ℕᵒᵈ) : n ≤ OrderDual.toDual 0 := sorry
theorem lexicographic : toLex ((0, 5) : ℕ × ℕ) ≤ toLex (1, 0) := sorry
theorem written_as_product (a : Multiplicative ℤ) : a * a⁻¹ = 1 := sorry
theorem taxicab (x : PiLp 1 fun _ : Fin 2 => ℝ) : ‖x‖ = |x 0| + |x 1| := sorry
theorem largest_entry : ‖((3, 4) : ℝ × ℝ)‖ = 4 := sorry
theorem opposite (a b : (Matrix (Fin 2) (Fin 2) ℤ)ᵐᵒᵖ) : (a * b).unop = b.unop * a.unop := sorry
theorem matrix_product : (!![0, 1; 0, 0] : Matrix (Fin 2) (Fin 2) ℤ) ^ 2 = 0 := sorry
theorem entrywise : (![![0, 1], ![0, 0]] : Fin 2 → Fin 2 → ℤ) ^ 2 ≠ 0 := sorry
theorem composition (f : Function.End ℕ) (n : ℕ) : (f * f) n = f (f n) := sorry
theorem inline_instance : letI : Add ℕ := ⟨(· * ·)⟩; ∀ n : ℕ, n + 1 = n := sorry
theorem any_order : ∃ _ : LE ℕ, (1 : ℕ) ≤ 0 := sorry
theorem stops_at_zero (x : {x : ℝ // 0 ≤ x}) : (0 - x).val = 0 := sorry
theorem bytes : (255 : UInt8) + 1 = 0 := sorry

def Reversed := ℕ
instance : LE Reversed := ⟨fun a b => Nat.le b a⟩
theorem own_order (a : Reversed) : a ≤ (Nat.zero : Reversed) := sorry

def Backwards := ℕᵒᵈ
instance : LinearOrder Backwards := inferInstanceAs (LinearOrder ℕᵒᵈ)
theorem inherited_order (a : Backwards) : a ≤ (Nat.zero : Backwards) := sorry

section
noncomputable local instance (priority := high) : Norm (ℝ × ℝ) := ⟨fun p => |p.1| + |p.2|⟩
theorem own_norm : ‖((3, 4) : ℝ × ℝ)‖ = 7 := sorry
end

section
open scoped Matrix.Norms.Frobenius
theorem scoped_norm : ‖(!![3, 0; 0, 4] : Matrix (Fin 2) (Fin 2) ℝ)‖ = 5 := sorry
end

namespace Own
def Real.sqrt (x : ℝ) : ℝ := x
theorem namesake : Real.sqrt 4 = 4 := sorry
end Own

structure Both (α : Type) where
  [finite : Fintype α]
  weight : α → ℕ
theorem instance_field (b : Both ℕ) : b.weight 0 < 0 := sorry

structure Hidden where
  V : Type
  [order : LE V]
  v : V
theorem order_field : ∃ h : Hidden, ¬ h.order.le h.v h.v := sorry

theorem family_of_types (S : Fin 2 → Type) [∀ i, Fintype (S i)] [∀ i, Nonempty (S i)] [∀ i, DecidableEq (S i)]
    (s : ∀ i, S i) (x : S 0) : Function.update s 0 x 1 = s 1 ∧ 0 < Fintype.card (S 1) := sorry
theorem chained (r : Fin 3 → Fin 3 → Prop) (a b) (h : Relation.TransGen r a b) : ∃ c, r a c := sorry
