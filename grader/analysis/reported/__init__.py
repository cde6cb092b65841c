"""Reads the values that a notebook shows, and judges each against the model that it came from."""
