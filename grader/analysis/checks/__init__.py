"""Mistakes that any model can have, by subject."""
