"""Finds submissions and reads the files people hand in. Never runs code."""
