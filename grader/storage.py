"""Writes that leave either the old file or the whole new one, and digests by which to tell what changed."""

import hashlib
import json
import os
import uuid
from pathlib import Path

_PARTIAL = ".grader-partial"


def write_whole(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}{_PARTIAL}")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(*folders: Path) -> None:
    """Clear what a killed run left behind. Call it only while holding the folder's lock."""
    for folder in folders:
        for partial in folder.glob(f".*{_PARTIAL}"):
            partial.unlink()


def digest_of(content: object) -> str:
    """Of bytes, or of anything that JSON can hold."""
    encoded = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(encoded).hexdigest()
