"""What the formula of a real function shows. Its coefficients may be unknowns."""
