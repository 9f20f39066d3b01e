import Statements.Paper.Defs
local notation "ℕ" => Nat
local notation "ℤ" => Int

namespace Paper

/-- `square` is false. -/
theorem square_false : ¬(∀ n : ℕ, n * n ≤ scaled n) := by
  intro claim
  have counterexample := @claim 41
  revert counterexample
  decide

end Paper
