"""The Euler scheme, its multilevel occupation measure, and the estimator built on them."""
