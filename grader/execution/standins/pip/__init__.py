"""Stands in for pip, so that `python -m pip install` and `pip.main` succeed and install nothing."""


def main(arguments: object = None) -> int:
    return 0
