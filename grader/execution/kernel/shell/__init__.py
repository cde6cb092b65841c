"""Runs cells in IPython, draws their figures, and explains their failures."""
