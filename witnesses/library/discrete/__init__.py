"""What the notions of `statements/mathlib/discrete` mean."""
