"""Scopes, the dispatch of rules, and trials of one instance."""
