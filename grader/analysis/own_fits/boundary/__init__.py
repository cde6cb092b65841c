"""Reads a straight boundary between two classes: one that is chosen, a discriminant, or a logistic regression."""
