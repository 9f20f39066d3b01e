"""Running Lean, and what it says of a statement or a proof."""
