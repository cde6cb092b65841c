"""Rubrics, points and the instructor's decisions. Knows nothing of HTML."""
