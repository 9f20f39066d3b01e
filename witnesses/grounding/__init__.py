"""Evaluate any term down to scalars, which may hold unknowns.

With unknowns in its variables, a statement comes out as a scalar claim for the search to solve. With
none, it comes out true or false. One meaning for each notion serves both, so what is searched and
what is confirmed cannot drift apart.

A sort evaluates to a `Carrier`, which holds its arithmetic. Values are plain Python:

    ℕ ℤ ℚ ℝ ℝ≥0   a `Scalar`: an int, a Fraction, or a Node if it is irrational or holds an unknown
    Fin n          an int
    Prop, Bool     a `Prop`: a bool, or a Node if it holds an unknown or could not be decided
    A × B          a tuple
    A → B          a callable of one argument. So are vectors and matrices
    Set, Finset    `Members`
"""
