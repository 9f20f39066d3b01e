"""Filters, limits, series and suprema."""
