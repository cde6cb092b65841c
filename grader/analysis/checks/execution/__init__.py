"""Cells that failed, and outputs that were not saved."""
