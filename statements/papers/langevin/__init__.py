"""What the Langevin collections share: the diffusion, its Euler schemes and their assumptions."""
