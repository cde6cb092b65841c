"""Reads the notebook's file: its code, its words and its saved outputs."""
