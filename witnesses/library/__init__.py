"""What each notion means. It mirrors statements/mathlib."""
