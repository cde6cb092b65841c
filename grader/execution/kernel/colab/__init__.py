"""Offline stand-ins for what Colab gives a notebook: files, commands, packages and older library calls."""
