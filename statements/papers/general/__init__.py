"""Egéa and Panloup, Theorem 2.1: multilevel pathwise averages under the assumptions (H₁)–(H₄)."""
