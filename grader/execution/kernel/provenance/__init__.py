"""Records where each value, row and column came from while the notebook runs."""
