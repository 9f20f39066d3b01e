"""The domain of each sort. It mirrors library/carriers."""
