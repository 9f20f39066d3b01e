"""Ways to the mean and the variance of a level, from closed forms to simulation."""
