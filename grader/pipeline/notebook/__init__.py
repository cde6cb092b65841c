"""Runs, analyses and scores one notebook."""
