"""Shapes, written forms and models for linear algebra, complex numbers and polynomials."""
