"""Mistakes in keeping test rows apart from training rows."""
