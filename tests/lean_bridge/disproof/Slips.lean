namespace Slips
def double (n : Nat) : Nat := n + n
def total : Nat → Nat
  | 0 => 0
  | n + 1 => total n + n

@[simp] theorem double_eq (n : Nat) : double n = n * n := sorry
theorem sub_add (a b : Nat) (hb : 0 < b) : a - b + b = a := sorry
private theorem gauss (n : Nat) : 2 * total n = n * (n + 1) := sorry
theorem closed : total 10 = 55 := sorry
theorem closed_false : total 10 = 45 := sorry
theorem empty (a b : Int) (h : a < b) (k : b < a + 1) : a * b = 7 := sorry

section Inner
variable {α : Type u} [DecidableEq α]
theorem same (x y : α) : x = y := sorry
theorem tuple (v : Fin 2 → Int) (h : ∀ i, 0 < v i) : v 0 ≤ v 1 := sorry
theorem sequence (u : Nat → Nat) (h : ∀ n, u n ≤ 5) : u 0 ≤ u 1 := sorry
theorem defined (f : Nat → Nat) (hf : ∀ n, f n = n * n) (n : Nat) : f n ≤ 3 * n := sorry
theorem recurrence (F : Nat → Nat) (h0 : F 0 = 0) (h1 : F 1 = 1) (h : ∀ n, F (n + 2) = F (n + 1) + F n)
    (n : Nat) : F n ≤ n := sorry
theorem under_iff (n : Nat) : (∃ k, n = k * k + 7) ↔ n < 7 := sorry
theorem no_root : ¬ ∃ n : Nat, n * n = 49 := sorry

-- The test gives these two a wrong counterexample.
theorem holds (n : Nat) : n ≤ double n := sorry
theorem guarded (n : Nat) (h : 5 < n) : 3 < n := sorry
