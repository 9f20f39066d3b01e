"""Derivatives, convexity, topology and integrals on the line. K is the field of scalars, as in Lean."""
