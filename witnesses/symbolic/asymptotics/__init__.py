"""How a scalar formula behaves as one variable tends to ∞. `limits.py` has the questions that can be asked.

sympy's `limit` knows no junk values, cannot follow (−1)ⁿ, floors or most partial sums, and takes too long to
be asked of every instance. So formulas are expanded here, and sympy gives the closed forms of series.
"""
