/-! Each theorem's name ends in its truth. -/

structure Point where
  x : Int
  y : Int

def Point.mirror (p : Point) : Point := { x := p.y, y := p.x }

theorem literal_true (p : Point) : p.mirror.mirror = p := sorry
theorem literal_false (p : Point) : { p with x := 0 }.mirror.x = 0 := sorry
theorem inner_structure_true (p : Point) : ∃ q : Point, q.x + p.x = 0 ∧ q.y = p.y := sorry

structure Weighted extends Point where
  weight : Nat
  heavy : 2 < weight

theorem extended_true (w : Weighted) : w.x + 2 < w.x + w.weight := sorry
theorem extended_false (w : Weighted) : w.toPoint.mirror.y < w.weight := sorry

structure Table where
  size : Nat
  entry : Fin size → Int
  best : Fin size
  is_best : ∀ i, entry i ≤ entry best

theorem dependent_field_true (t : Table) : 0 < t.size := sorry
theorem dependent_field_false (t : Table) (i : Fin t.size) (h : t.entry i = t.entry t.best) : i = t.best := sorry

structure Machine where
  State : Type
  start : State
  step : State → State

theorem type_field_false (m : Machine) : m.step (m.step m.start) = m.step m.start := sorry

class Sized (α : Type) where
  size : α → Nat
  positive : ∀ a, 0 < size a

instance : Sized Bool := ⟨fun b => if b then 2 else 1, by decide⟩

def doubled {α : Type} [Sized α] (a : α) : Nat := 2 * Sized.size a

theorem class_true {α : Type} [Sized α] (a : α) : 2 ≤ doubled a := sorry
theorem class_false {α : Type} [Sized α] (a b : α) : doubled a = doubled b := sorry
theorem instance_false (b : Bool) : doubled b = 2 := sorry

inductive Tree (α : Type)
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

def Tree.size {α : Type} : Tree α → Nat
  | .leaf => 0
  | .node l _ r => l.size + r.size + 1

def Tree.depth {α : Type} : Tree α → Nat
  | .leaf => 0
  | .node l _ r => max l.depth r.depth + 1

def Tree.flip {α : Type} : Tree α → Tree α
  | .leaf => .leaf
  | .node l v r => .node r.flip v l.flip

theorem tree_true (t : Tree Int) : t.flip.flip = t ∧ t.depth ≤ t.size := sorry
theorem tree_false (t : Tree Int) : t.size ≤ t.depth := sorry

inductive Reaches {α : Type} (edge : α → α → Prop) : α → α → Prop
  | here (a) : Reaches edge a a
  | further {a b c} : Reaches edge a b → edge b c → Reaches edge a c

theorem reaches_true (e : Fin 3 → Fin 3 → Prop) (a b c) (h : e a b) (k : Reaches e b c) : Reaches e a c := sorry
theorem reaches_false (e : Fin 3 → Fin 3 → Prop) (a b) (h : Reaches e a b) : a = b ∨ e a b := sorry

inductive Payable : Nat → Prop
  | nothing : Payable 0
  | three {n} : Payable n → Payable (n + 3)
  | five {n} : Payable n → Payable (n + 5)

theorem payable_true (n : Nat) (h : 8 ≤ n) : Payable n := sorry
theorem payable_false (n : Nat) (h : 5 ≤ n) : Payable n := sorry

def entryOr {n : Nat} (v : Fin n → Int) (k : Nat) : Int := if h : k < n then v ⟨k, h⟩ else 0

theorem guarded_true (v : Fin 3 → Int) (k : Nat) (h : ∀ i, 0 ≤ v i) : 0 ≤ entryOr v k := sorry
theorem guarded_false (v : Fin 3 → Int) (k : Nat) (h : ∀ i, 0 < v i) : 0 < entryOr v k := sorry

theorem choice_false (n : Nat) (h : ∃ k, k * k = n) : Classical.choose h < 3 := sorry
theorem choice_unknown (h : ∃ k : Nat, k < 2) : Classical.choose h = 0 := sorry

theorem dependent_function_true (n : Nat) (f : (i : Fin n) → Fin (i.val + 1)) (i : Fin n) : (f i).val < n := sorry
theorem dependent_function_false (S : Fin 2 → Type) (s t : ∀ i, S i) (h : s 0 = t 0) : s = t := sorry

theorem library_recursion_false (l : List Nat) : (l.intersperse 0).length = 2 * l.length := sorry
