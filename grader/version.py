"""Which grader this is, exactly."""

import hashlib
import importlib.metadata
from functools import cache

from grader.resources import PACKAGE


def release() -> str:
    """Without the part that tells one kit from another."""
    return importlib.metadata.version("grader").partition("+")[0]


@cache
def exact_version() -> str:
    """The release's number, and a digest of the code and wording, which also differs between two checkouts."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.suffix in (".py", ".ftl", ".j2", ".css", ".js"):
            digest.update(path.read_bytes())
    return f"{release()}+{digest.hexdigest()[:8]}"
