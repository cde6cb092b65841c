"""Kinds of model: what each learned, the checks of its own, and its picture as data. `registry.py` lists them."""
