"""Terms from and to text: the formula parser, plain text, LaTeX and sympy."""
