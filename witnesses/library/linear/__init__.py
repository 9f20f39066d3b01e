"""Linear algebra, complex numbers and polynomials."""
