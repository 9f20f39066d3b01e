"""Read Lean: have Lean export its theorems, and turn them into milestones."""
