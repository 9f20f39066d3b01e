/-! All of these are true, and their hypotheses can be met. A careless reading would deny one or the other. -/

def lower (e : Except Nat Nat) : Nat := match e with | .ok n => n | .error _ => 0
def upper (e : Except Nat Nat) : Nat := match e with | .ok n => n + 1 | .error _ => 1
def raised (e : Except Nat Nat) (k : Nat) : Nat := match e with | .ok n => n + k | .error _ => k
theorem two_matches (e) (h : lower e = 0) (k : upper e ≠ 0) : True := trivial
theorem one_match_twice (e) (h : raised e 0 = 0) (k : raised e 1 ≠ 0) : True := trivial

def first := "a"
def second := "bb"
theorem two_strings (h : first.length = 1) (k : second.length ≠ 1) : True := trivial

def Flat.{u} : Prop := ∀ (α : Sort u) (a b : α), a = b
theorem lowest_universe : Flat.{0} := fun _ _ _ => rfl
structure Pair.{u} where
  α : Sort u
  (a b : α)
theorem lowest_universe_field (p : Pair.{0}) : p.a = p.b := rfl
theorem proofs_are_equal (a b : 1 = 1) : a = b := rfl
theorem proposition_as_type (p : Prop) : Subsingleton p := ⟨fun _ _ => rfl⟩
theorem nonempty_proposition (p : Prop) (h : Nonempty p) : p := h.elim id

class Fintype (α : Type) where size : Nat
class Invertible (n : Nat) where k : Nat
def Nat.Prime (n : Nat) := n = 4
theorem own_fintype : ∃ _ : Fintype Nat, True := ⟨⟨0⟩, trivial⟩
theorem own_invertible : ∃ _ : Invertible 2, True := ⟨⟨0⟩, trivial⟩
theorem own_prime : Nat.Prime 4 := rfl

section
local instance (priority := high) : NatCast Int := ⟨Int.negSucc⟩
local instance (priority := high) : BEq Nat := ⟨fun a b => Nat.beq (a % 2) (b % 2)⟩
local instance : Inhabited Nat := ⟨7⟩
theorem own_cast (n : Nat) : (n : Int) < 0 := Int.negSucc_lt_zero n
theorem own_equality : [1, 3].count 5 = 2 := by decide
theorem own_default : ([] : List Nat).head! = 7 := by decide
end

def twice {α} [Add α] (a : α) := a + a
theorem passed_instance : @twice Nat ⟨Nat.mul⟩ 3 = 9 := by decide
theorem bound_instance : ∃ _ : Mul Int, (2 : Int) * 2 = 5 := ⟨⟨fun _ _ => 5⟩, rfl⟩

structure Decided where
  p : Prop
  [decides : Decidable p]
  n : Nat
theorem instance_field (d : Decided) : (match d with | @Decided.mk _ _ n => n) = d.n := rfl

theorem alike_names (α alpha x₁ x1 : Nat) (h : α < alpha) (k : x₁ < x1) : α + x₁ < alpha + x1 := by omega

coinductive Ever : Nat → Prop | step {n} : Ever n → Ever n
theorem greatest_fixpoint : Ever 0 := sorry
