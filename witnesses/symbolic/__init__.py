"""The compiled scalar form, its arithmetics, z3 and subdivision."""

RECORD_MODULES: list[str] = []
"""The modules whose `RECORDS` give the scalar functions their meaning. `records` loads them on first use."""
