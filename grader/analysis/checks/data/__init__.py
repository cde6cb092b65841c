"""Mistakes in the target, the features and their values."""
