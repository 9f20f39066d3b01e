"""Derivatives, continuity, convexity, topology and integrals on real spaces."""
