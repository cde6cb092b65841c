"""Keeps a class's output folder: its lock, its records and the files that are published from them."""
