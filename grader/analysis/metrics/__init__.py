"""Ties each reported figure to a model and its rows, and recomputes it."""
