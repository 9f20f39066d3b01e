"""The diffusion dX = b(X) dt + σ dW and its Euler schemes: laws, distances, hypotheses, families."""
