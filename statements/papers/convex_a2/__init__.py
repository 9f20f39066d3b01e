"""Egéa and Panloup, Theorem 2.3: a contractive 𝒞² drift, with confluence of order 𝔞 = 2."""
