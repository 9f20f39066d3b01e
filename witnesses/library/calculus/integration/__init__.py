"""Integrals on the line: in closed form, in Arb, or for the search as a sketch."""
