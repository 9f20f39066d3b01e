"""Lake projects, Prove2Me workspaces and blueprints on disk."""
