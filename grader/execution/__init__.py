"""Runs notebooks in confined processes and returns evidence. Knows nothing of points."""
