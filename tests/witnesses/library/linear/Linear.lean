import Mathlib

/-! Statements of linear algebra. Each name ends in its truth, which is model-labelled. -/

open Matrix
variable {m n : Type*} [Fintype m] [Fintype n] [DecidableEq m] [DecidableEq n]
theorem literal_true : (!![1, 2; 3, 4] : Matrix (Fin 2) (Fin 2) ℝ).det = -2 := sorry
theorem literal_false (a b c d : ℝ) : !![a, b; c, d] * !![d, b; c, a] = (a*d - b*c) • (1 : Matrix
    (Fin 2) (Fin 2) ℝ) := sorry
theorem trace_cyc_true (A : Matrix m n ℝ) (B : Matrix n m ℝ) : (A * B).trace = (B * A).trace :=
    sorry
theorem invertible_true (A B : Matrix n n ℝ) [Invertible A] : (A * B * ⅟A).trace = B.trace := sorry
theorem invertible_false (A B : Matrix n n ℝ) [Invertible A] : A * B * A⁻¹ = B := sorry
theorem kronecker_true (A : Matrix m m ℝ) (B : Matrix n n ℝ) : (kroneckerMap (· * ·) A B).trace =
    A.trace * B.trace := sorry
theorem blocks_false (A B C D : Matrix n n ℝ) : (fromBlocks A B C D).det = (A * D - B * C).det :=
    sorry
theorem rank_field_false {K : Type*} [Field K] (A : Matrix m n K) : (Aᵀ * A).rank = A.rank := sorry
theorem ring_false {R : Type*} [CommRing R] (A : Matrix n n R) (h : A.det ≠ 0) : IsUnit A := sorry
theorem stochastic_false (P : Matrix n n ℝ) (hP : P ∈ rowStochastic ℝ n) : Pᵀ ∈ rowStochastic ℝ n :=
    sorry
theorem supremum_norm_false (Q : Matrix n n ℝ) (hQ : Q ∈ orthogonalGroup n ℝ) (x : n → ℝ) : ‖Q *ᵥ x‖
    = ‖x‖ := sorry
section
variable {K V W : Type*} [Field K] [AddCommGroup V] [Module K V] [AddCommGroup W] [Module K W]
    [FiniteDimensional K V]
open Module
theorem kernel_and_range_false (f : V →ₗ[K] V) : IsCompl (LinearMap.ker f) (LinearMap.range f) :=
    sorry
theorem independent_sums_false (u v w : V) (h : LinearIndependent K ![u, v, w]) : LinearIndependent
    K ![u + v, v + w, w + u] := sorry
theorem basis_true (b : Basis n K V) (x : V) : ∑ i, b.repr x i • b i = x := sorry
end
section
open Polynomial
theorem degree_of_product_false {R : Type*} [CommRing R] (p q : R[X]) : (p * q).degree = p.degree +
    q.degree := sorry
theorem vieta_false (p : ℂ[X]) (h : p.Monic) : p.roots.prod = p.coeff 0 := sorry
theorem polynomial_map_true (p : ℤ[X]) (x : ℝ) : (p.map (Int.castRingHom ℝ)).eval x = aeval x p :=
    sorry
end
