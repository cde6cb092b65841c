"""Writes that leave either the old file or the whole new one, and digests by which to tell what changed."""

import hashlib
import json
import os
import shutil
import uuid
from pathlib import Path

_PARTIAL = ".grader-partial"


def write_whole(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _partial_beside(path)
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def replace_for_good(path: Path, content: bytes) -> None:
    """For a file that cannot be made again. It outlasts a power cut, and keeps its permissions and any link to it."""
    path = path.resolve()
    partial = _partial_beside(path)
    try:
        with partial.open("wb") as file:
            shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _partial_beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}{_PARTIAL}")


def remove_partial_files(*folders: Path) -> None:
    """Clear what a killed run left behind. Call it only while holding the folder's lock."""
    for folder in folders:
        for partial in folder.glob(f".*{_PARTIAL}"):
            partial.unlink()


def digest_of(content: object) -> str:
    """Of bytes, or of anything that JSON can hold."""
    encoded = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(encoded).hexdigest()


def fingerprint(content: object) -> str:
    """A digest that is short enough to keep many of."""
    return digest_of(content)[:12]
