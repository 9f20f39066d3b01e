"""A verification workbench for the milestones of a paper."""
