"""Laws with a formula, and the means of functions under them."""
