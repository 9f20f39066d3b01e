"""Measures and integrals, and probability on top of them."""
