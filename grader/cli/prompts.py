"""Questions that a command asks before it goes on."""

import sys

import click


def confirm(question: str) -> bool:
    """With nobody at the terminal, the answer is no."""
    return sys.stdin.isatty() and click.confirm(question, err=True)
