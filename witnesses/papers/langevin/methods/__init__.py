"""Ways to the laws of a diffusion and of its scheme, one for each kind of drift."""
