"""Look for the small edits that make a false statement stand."""
