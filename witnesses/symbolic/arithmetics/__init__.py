"""The ways to run nodes: in floats, balls, intervals and quantities."""
