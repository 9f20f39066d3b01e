"""The multilevel occupation measure: its mean and variance, and the assumptions (H₁)–(H₄)."""
