"""Lean proofs that a statement is false."""
