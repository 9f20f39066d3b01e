"""What each sort means: its values, and the standard instances on it."""
