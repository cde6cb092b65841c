"""Recognises the assignment's data, by its values, in what a model was given."""
