/-- Subtraction stops at zero. -/
theorem truncated (n : Nat) : n - 1 + 1 = n := by sorry

theorem halves (a b : Int) (hb : b > 0) : a / b * b + a % b = a := sorry

theorem proved (n : Nat) : n ≤ n + 1 := Nat.le_succ n

theorem cited (n : Nat) : n - 1 + 1 ≥ n := Nat.le_of_eq (truncated n).symm

theorem cast_late (m n : Nat) : ((m - n : Nat) : Int) = m - n := sorry

namespace Series

def total (step : Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => total step n + step * (n + 1)

def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => fib n + fib (n + 1)

def halvings (n : Nat) : Nat := if h : n ≤ 1 then 0 else halvings (n / 2) + 1
decreasing_by omega

theorem total_eq (step n : Nat) : 2 * total step n = step * n * (n + 1) := sorry

theorem fib_le (n : Nat) : fib n ≤ n := sorry

private theorem halvings_le (n : Nat) (h : 0 < n) : 2 ^ halvings n ≤ n := sorry

end Series

section
variable (k : Nat) (hk : 2 ≤ k)
include hk

def scaled (x : Nat) (factor : Nat := 3) : Nat := factor * x

theorem with_section : let m := scaled k; ∀ j < m, j + 1 < k * k + 3 := sorry
end

section
local instance swapped : Add Nat := ⟨Nat.mul⟩
theorem local_plus (n : Nat) : n + 1 = n := sorry
end

section
local infixl:65 (priority := high) " + " => Nat.gcd
theorem local_notation (n : Nat) : n + n = n := sorry
end

opaque mystery : Nat → Nat
def unfinished (n : Nat) : Nat := sorry

theorem partly_unknown (n : Nat) : mystery n ≤ unfinished n ∧ n < 7 := sorry

theorem witnessed (n : Nat) : mystery n ≤ 2 * n := sorry

structure Window where
  low : Nat
  high : Nat
  ordered : low ≤ high

structure IsSmall (n : Nat) : Prop where
  positive : 0 < n
  below : n < 5

theorem width (w : Window) (h : IsSmall w.high) : w.high - w.low < 4 := sorry

inductive Colour | red | green | blue

def weight : Colour → Nat
  | .red => 1
  | _ => 2

theorem weight_le (c : Colour) : weight c ≤ 2 := sorry

def pick : Fin 3 → Int
  | 0 => 5
  | 1 => -1
  | 2 => 7

theorem pick_pos (i : Fin 3) : 0 < pick i := sorry

def swap : Nat × Int → Int × Nat
  | (a, b) => (b, a)

theorem swap_fst (p : Nat × Int) : (swap p).1 = p.2 := sorry

def count {α : Type} : List α → Nat
  | [] => 0
  | _ :: rest => count rest + 1

theorem count_pos (l : List Nat) : 0 < count l := sorry

theorem in_subtype (x : {n : Nat // 3 < n}) : 4 < x.val := sorry

theorem composed {α : Type} [Inhabited α] (f : α → α) (h : Function.Injective f) (x : α) : (f ∘ f) x = x := sorry

theorem with_proof (n : Nat) : ∃ h : 0 < n + 1, (⟨0, h⟩ : Fin (n + 1)).val = 0 := sorry

def Money := Nat
instance : Add Money := ⟨fun a b => Nat.add a (Nat.add b 1)⟩
theorem own_plus (a b : Money) : a + b = b + a := sorry

theorem shadowed (n : Nat) : 0 < n → ∀ n : Int, n ≠ 0 → 0 < n * n := sorry
