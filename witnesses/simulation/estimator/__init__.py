"""The estimator of π(f): pilot runs, levels, and their horizons."""
