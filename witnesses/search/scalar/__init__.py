"""Search and proof for claims about numbers, from the statement alone."""
