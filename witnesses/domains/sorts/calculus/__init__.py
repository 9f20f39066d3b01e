"""The shapes of functions and sets on real spaces."""
