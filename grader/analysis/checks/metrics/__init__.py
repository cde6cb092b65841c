"""Mistakes in reported values and their labels."""
