"""The searches that propose instances."""
