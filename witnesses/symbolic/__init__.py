"""The compiled scalar form, its arithmetics, z3 and subdivision."""
