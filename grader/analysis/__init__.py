"""Turns evidence into findings. Does no I/O."""
