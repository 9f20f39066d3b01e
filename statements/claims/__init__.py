"""Milestones, their variants, and the clauses that are derived from them."""
