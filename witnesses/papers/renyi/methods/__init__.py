"""Ways to compute what clipping removes, one for each kind of potential."""
