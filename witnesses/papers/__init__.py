"""Each paper's own rules, families and special solvers."""
