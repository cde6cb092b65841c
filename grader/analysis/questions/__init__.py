"""Grades the parts of a rubric that were read off a solution: its questions, or its steps."""
