"""Which grader this is, exactly."""

import hashlib
import importlib.metadata
from functools import cache

from grader.resources import PACKAGE


@cache
def exact_version() -> str:
    """The release's number, and a digest of the code and wording, which also differs between two checkouts."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.suffix in (".py", ".ftl", ".j2", ".css", ".js"):
            digest.update(path.read_bytes())
    return f"{importlib.metadata.version('grader')}+{digest.hexdigest()[:8]}"
