"""Finite structures, whole numbers and small algebraic structures."""
