"""The clipped rejection sampler against the ideal restricted Gaussian oracle."""
