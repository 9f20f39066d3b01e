"""Numbers and truths that carry their error and their grade."""
