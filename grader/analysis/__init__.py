"""Checks that hold for any model. Turns evidence into observations, and does no I/O."""
