"""The search for every statement that is not scalar: choose shapes, ground, solve, confirm."""
