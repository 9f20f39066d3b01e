"""From users' files and arguments to milestones and models."""
