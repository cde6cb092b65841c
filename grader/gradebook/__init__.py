"""Stored attempts, records, decisions and history. Never runs or analyses a notebook."""
