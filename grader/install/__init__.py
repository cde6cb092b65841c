"""Lets a kit install itself."""
