"""Egéa and Panloup, Theorem 2.2: a contractive drift, with confluence of order 𝔞 = 1."""
