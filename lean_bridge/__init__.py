"""The Lean printer, project layouts and running Lean."""
