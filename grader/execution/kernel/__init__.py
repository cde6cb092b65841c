"""The code that runs inside a notebook's own process."""
