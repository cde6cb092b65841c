"""Loads and validates an assignment."""
