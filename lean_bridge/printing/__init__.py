"""Terms and declarations as Lean text."""
