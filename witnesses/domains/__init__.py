"""For each sort: how its values are read, written and shaped."""
