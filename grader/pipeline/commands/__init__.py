"""Each command that works on a class, from start to end."""
