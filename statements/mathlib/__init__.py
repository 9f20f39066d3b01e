"""The notions that Mathlib has, one module to a subject."""
