"""Writes that leave either the old file or the whole new one, and digests by which to tell what changed."""

import contextlib
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

PRIVATE, PUBLIC = 0o600, 0o666
"""A file's permissions, before the umask."""
_PARTIAL = ".grader-partial"


def write_whole(path: Path, content: bytes | str, mode: int = PUBLIC) -> None:
    with replacing(path, mode) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def replacing(path: Path, mode: int) -> Iterator[Path]:
    """Yields an empty file to fill, which then takes the path's place."""
    make_folder(path.parent, mode)
    partial = path.with_name(f".{uuid.uuid4().hex}{_PARTIAL}")
    try:
        partial.touch(mode)
        yield partial
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def make_folder(path: Path, mode: int) -> None:
    """Whoever may read a file of this mode may enter it."""
    path.mkdir(mode | (mode & 0o444) >> 2, parents=True, exist_ok=True)


def replace_for_good(path: Path, content: bytes) -> None:
    """For a file that cannot be made again. It outlasts a power cut, and keeps its permissions and any link to it."""
    path = path.resolve()
    with replacing(path, PRIVATE) as partial, partial.open("wb") as file:
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(path, partial)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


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
