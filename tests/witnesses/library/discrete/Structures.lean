import Mathlib

/-! Algebra and topology as a formalizer writes them. Each name ends in its truth. -/

open Topology Filter TopologicalSpace Pointwise

section Spaces

variable {X Y : Type*} [TopologicalSpace X] [TopologicalSpace Y]

theorem compact_closed_false (s : Set X) (h : IsCompact s) : IsClosed s := sorry
theorem compact_closed_true [T2Space X] (s : Set X) (h : IsCompact s) : IsClosed s := sorry
theorem closure_inter_false (s t : Set X) : closure (s ∩ t) = closure s ∩ closure t := sorry
theorem connected_union_false (s t : Set X) (hs : IsConnected s) (ht : IsConnected t) : IsConnected (s ∪ t) := sorry
theorem connected_closure_true (s : Set X) (hs : IsConnected s) : IsConnected (closure s) := sorry
theorem one_limit_false (u : ℕ → X) (a b : X) (ha : Tendsto u atTop (𝓝 a)) (hb : Tendsto u atTop (𝓝 b)) : a = b := sorry
theorem regular_separated_false [RegularSpace X] : T2Space X := sorry
theorem compact_normal_false [CompactSpace X] : NormalSpace X := sorry
theorem product_separated_false (h : T2Space (X × Y)) : T2Space X := sorry
theorem bijection_open_false (f : X → Y) (hf : Continuous f) (h : f.Bijective) : IsOpenMap f := sorry
theorem section_quotient_true (f : X → Y) (g : Y → X) (hf : Continuous f) (hg : Continuous g)
    (h : ∀ y, f (g y) = y) : IsQuotientMap f := sorry
theorem subspace_open_false (s : Set X) (t : Set s) (h : IsOpen t) : IsOpen (Subtype.val '' t) := sorry
theorem open_cover_basis_false (S : Set (Set X)) (h : ∀ s ∈ S, IsOpen s) (hS : ⋃₀ S = Set.univ) :
    IsTopologicalBasis S := sorry
theorem accumulation_false (s : Set X) (x : X) (h : x ∈ closure s) : AccPt x (𝓟 s) := sorry
theorem homeomorphic_false (e : X ≃ Y) : Nonempty (X ≃ₜ Y) := sorry

end Spaces

theorem dense_point_false {M : Type*} [MetricSpace M] [CompleteSpace M] (s : Set M) (h : Dense s) : ∃ x, x ∈ s := sorry
theorem closed_ball_false {M : Type*} [MetricSpace M] (x : M) (r : ℝ) (h : 0 < r) :
    closure (Metric.ball x r) = Metric.closedBall x r := sorry
theorem connected_uncountable_false {M : Type*} [MetricSpace M] [ConnectedSpace M] : ¬ Countable M := sorry
theorem closed_countable_false (s : Set ℝ) (h : IsClosed s) : Countable s := sorry

section Groups

variable {G : Type*} [Group G]

theorem normal_characteristic_false (H : Subgroup G) [H.Normal] : H.Characteristic := sorry
theorem centre_characteristic_true : (Subgroup.center G).Characteristic := sorry
theorem index_positive_false (H : Subgroup G) : 0 < H.index := sorry
theorem relative_index_true (H K : Subgroup G) (h : H ≤ K) : H.relIndex K * K.index = H.index := sorry
theorem union_of_subgroups_false (H K : Subgroup G) : ∃ L : Subgroup G, L.carrier = H.carrier ∪ K.carrier := sorry
theorem cosets_agree_false (H : Subgroup G) (g : G) : (fun x => g * x) '' H = (fun x => x * g) '' H := sorry
theorem core_false (H : Subgroup G) : H.normalCore = H := sorry
theorem lagrange_converse_false [Fintype G] (d : ℕ) (h : d ∣ Fintype.card G) :
    ∃ H : Subgroup G, Nat.card H = d := sorry
theorem order_22_false [Fintype G] (h : Fintype.card G = 22) : IsCyclic G := sorry
theorem order_15_true [Fintype G] (h : Fintype.card G = 15) : IsCyclic G := sorry
theorem sylow_normal_false [Finite G] (p : ℕ) [Fact p.Prime] (P : Sylow p G) : (P : Subgroup G).Normal := sorry
theorem sylow_count_true [Finite G] (p : ℕ) [Fact p.Prime] : Nat.card (Sylow p G) ≡ 1 [MOD p] := sorry
theorem quotient_cyclic_false (H : Subgroup G) [H.Normal] (h : IsCyclic (G ⧸ H)) (hH : IsCyclic H) : IsCyclic G := sorry
theorem inner_trivial_false (g : G) (H : Subgroup G) : H.map (MulAut.conj g).toMonoidHom = H := sorry
theorem automorphism_false (e : G ≃* G) (H : Subgroup G) [H.Normal] : H.map (e : G →* G) = H := sorry
theorem derived_false (H : Subgroup G) : ⁅H, ⊤⁆ ≤ H := sorry

end Groups

theorem idempotent_magma_false {S : Type*} [Semigroup S] (h : ∀ a : S, a * a = a) (a b : S) : a * b = b * a := sorry
theorem absorbing_magma_true {S : Type*} [Mul S] (h : ∀ a b : S, a * b * a = b) (a b : S) : a * (b * a) = b := sorry

section Rings

variable {R : Type*} [CommRing R]

theorem ideal_product_false (I J : Ideal R) : I * J = I ⊓ J := sorry
theorem prime_maximal_true [Finite R] (I : Ideal R) (h : I.IsPrime) : I.IsMaximal := sorry
theorem radical_false (I : Ideal R) : I.radical = I := sorry
theorem quotient_field_false (I : Ideal R) (h : I ≠ ⊤) : IsField (R ⧸ I) := sorry
theorem boolean_domain_false [Nontrivial R] (h : ∀ x : R, x * x = x) : IsDomain R := sorry
theorem kernel_false (f : R →+* R) : RingHom.ker f = ⊥ := sorry
theorem subring_false (S : Subring R) : S = ⊤ := sorry

end Rings

theorem whole_ideals_false (a b : ℤ) : Ideal.span {a} ⊓ Ideal.span {b} = Ideal.span {a * b} := sorry

open MvPolynomial in
theorem total_degree_false (p q : MvPolynomial (Fin 2) ℝ) :
    (p + q).totalDegree = max p.totalDegree q.totalDegree := sorry
open MvPolynomial in
theorem cubes_true : (X 0 - X 1 : MvPolynomial (Fin 2) ℤ) ∣ X 0 ^ 3 - C 1 * X 1 ^ 3 := sorry
open MvPolynomial in
theorem diagonal_false (p : MvPolynomial (Fin 2) ℝ) (h : ∀ x, eval ![x, x] p = 0) : p = 0 := sorry

theorem odd_primes_false (p : Nat.Primes) : Odd (p : ℕ) := sorry
theorem order_embedding_true (f : Fin 2 ↪o Fin 4) : f 0 < f 1 := sorry
theorem irrational_sum_false (x y : ℝ) (hx : Irrational x) (hy : Irrational y) : Irrational (x + y) := sorry
theorem irrational_roots_true : Irrational (√2 + √3) := sorry
theorem girth_false {V : Type*} [Fintype V] (G : SimpleGraph V) (h : G.Connected) : 3 ≤ G.girth := sorry
theorem girth_true : (SimpleGraph.cycleGraph 5).girth = 5 := sorry

open EuclideanGeometry Real in
theorem angle_sum_false (a b c : EuclideanSpace ℝ (Fin 2)) : ∠ a b c + ∠ b c a + ∠ c a b = π := sorry
open EuclideanGeometry Real in
theorem right_angle_true (a b c : EuclideanSpace ℝ (Fin 2)) (h : ∠ a b c = π / 2) :
    dist a c ^ 2 = dist a b ^ 2 + dist b c ^ 2 := sorry
