"""Tasks, their cache, and the processes that run them."""
