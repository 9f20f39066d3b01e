"""Jin, Pang, Xu and Xu: the Euler–Maruyama error for the diffusion limit of the G/Ph/n+GI queue."""
