"""Recognises the assignment's rows and columns in what a model was given."""
