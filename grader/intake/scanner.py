"""Folders and zip archives as one tree of names. No name from an archive is ever used as a path on disk."""

import itertools
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.errors import UnreadableError
from grader.intake.items import Item
from grader.intake.notebook_file import LARGEST_MB
from grader.text import decoded

LARGEST_ARCHIVE_MB = 4096
LARGEST_INNER_ARCHIVE_MB = 512
MOST_ARCHIVE_FILES = 50_000
DEEPEST_ARCHIVE = 3
_DEEPEST_FOLDER = 32
_UTF8_NAMES = 0x800
_NOISE = re.compile(r"\..*|~\$.*|__MACOSX|__pycache__|node_modules|venv|Thumbs\.db|desktop\.ini|.*-checkpoint\.ipynb")
_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Scanner:
    def __init__(self, workspace: Path, skipped: Sequence[Path] = ()) -> None:
        """Archives are unpacked into `workspace`, under numbers."""
        self._workspace, self._skipped = workspace, {path.resolve() for path in skipped}
        self._numbers = itertools.count()
        self._room = 0

    def scan(self, path: Path) -> Item:
        name = _name(os.fsencode(os.path.basename(os.path.abspath(path))))
        self._room = LARGEST_ARCHIVE_MB * 2**20
        return self._fill(Item(name, name), path.resolve(), 0)

    def _fill(self, item: Item, path: Path, depth: int) -> Item:
        if path.is_symlink():
            # Only a link to a file below its own folder is followed: anything else could be a classmate's.
            target = Path(os.path.realpath(path))
            if not (target.is_file() and path.parent in target.parents and depth > 1):
                item.refusal = UnreadableError("link")
                return item
        if path.is_file():
            item.path = path
            self._open_if_archive(item, 0 if depth == 0 else 1)
        elif path.is_dir() and depth < _DEEPEST_FOLDER:
            try:
                paths = sorted(path.iterdir())
            except OSError as error:
                item.refusal = UnreadableError("no-access", error.strerror or "")
                return item
            item.children, item.is_repository = [], os.path.lexists(path / ".git")
            for child in paths:
                if not _NOISE.fullmatch(child.name) and child not in self._skipped:
                    self._fill(item.add(_name(os.fsencode(child.name))), child, depth + 1)
        return item

    def _open_if_archive(self, item: Item, depth: int) -> None:
        if item.suffix != ".zip" or item.path is None:
            return
        try:
            if depth >= DEEPEST_ARCHIVE:
                raise UnreadableError("archive-depth", str(DEEPEST_ARCHIVE))
            with zipfile.ZipFile(item.path) as archive:
                self._unpack(archive, item, depth)
        except UnreadableError as refusal:
            item.children, item.refusal = None, refusal
        except (*_BROKEN_ARCHIVE, PermissionError):
            item.children, item.refusal = None, UnreadableError("archive-broken")

    def _unpack(self, archive: zipfile.ZipFile, root: Item, depth: int) -> None:
        members = archive.infolist()
        size, largest = (
            sum(member.file_size for member in members),
            LARGEST_INNER_ARCHIVE_MB if depth else LARGEST_ARCHIVE_MB,
        )
        if len(members) > MOST_ARCHIVE_FILES or size > min(self._room, largest * 2**20):
            raise UnreadableError("archive-size", str(largest))
        self._room -= size
        root.children = []
        for member, name in zip(members, _member_names(members), strict=True):
            parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
            if ".." in parts or re.match(r"[/\\]+\w|[A-Za-z]:", name) or len(parts) > _DEEPEST_FOLDER:
                root.add(parts[-1]).refusal = UnreadableError("archive-path", name)
            elif item := _place(root, parts, is_folder=name.endswith(("/", "\\"))):
                self._extract(archive, member, item)
                self._open_if_archive(item, depth + 1)

    def _extract(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, item: Item) -> None:
        if stat.S_ISLNK(member.external_attr >> 16):
            item.refusal = UnreadableError("link")
        elif member.file_size > LARGEST_MB * 2**20 and item.suffix != ".zip":
            item.refusal = UnreadableError("too-large", str(LARGEST_MB))
        else:
            path = self._workspace / str(next(self._numbers))
            try:
                with archive.open(member) as source, path.open("wb") as target:
                    target.writelines(iter(lambda: source.read(2**20), b""))
                item.path = path
            except _BROKEN_ARCHIVE:
                item.refusal = UnreadableError("archive-broken")


def _place(folder: Item, parts: list[str], *, is_folder: bool) -> Item | None:
    """The new file at this path, or None for a folder or for something that is ignored."""
    for position, part in enumerate(parts, 1):
        if _NOISE.fullmatch(part):
            folder.is_repository |= part == ".git"
            break
        if position == len(parts) and not is_folder:
            return folder.add(part)
        folder = folder.folder(part)
    return None


def _name(raw: bytes) -> str:
    return unicodedata.normalize("NFC", raw.decode() if raw.isascii() else decoded(raw)[0])


def _member_names(members: list[zipfile.ZipInfo]) -> Iterator[str]:
    """Names are decoded before they are split: in CP932, the second byte of 能 is a backslash."""
    for member in members:
        yield _name(member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_NAMES else "cp437"))
