"""Saves the files that a form sent, under names that cannot lead out of their folder."""

import contextlib
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path

from flask import request
from werkzeug.datastructures import FileStorage

from grader.intake.scanner import LARGEST_ARCHIVE_MB
from grader.lms.names import MANABA_LISTS
from grader.sheets import LARGEST_MB
from grader.text import without_controls

LARGEST_UPLOAD = LARGEST_ARCHIVE_MB * 2**20
MOST_FILES = 5000
_LONGEST_NAME_IN_BYTES = 240


def uploaded(field: str) -> list[FileStorage]:
    """Call it before anything else reads the form: it lifts the usual limit on a request's size."""
    request.max_content_length = LARGEST_UPLOAD
    return [file for file in request.files.getlist(field) if file.filename]


def safe_name(sent: str) -> str:
    name = (
        without_controls(unicodedata.normalize("NFC", re.split(r"[/\\]", sent)[-1])).replace(":", "_").strip(". ")
        or "file"
    )
    return name.encode(errors="replace")[-_LONGEST_NAME_IN_BYTES:].decode(errors="ignore")


def saved(file: FileStorage, folder: Path) -> Path:
    """A second file of the same name is numbered, as a browser would number it."""
    path, number = folder / safe_name(file.filename or ""), 0
    first = path
    while path.exists():
        path = first.with_stem(f"{first.stem} ({(number := number + 1)})")
    folder.mkdir(parents=True, exist_ok=True)
    file.save(path)
    return path


def manabas_sheet_in(download: Path) -> tuple[str, bytes] | None:
    """Return the name and content of the grade sheet that manaba puts into its zip."""
    with contextlib.suppress(zipfile.BadZipFile, RuntimeError, zlib.error), zipfile.ZipFile(download) as archive:
        for member in archive.infolist():
            name = safe_name(member.filename)
            if name.casefold() in MANABA_LISTS and member.file_size <= LARGEST_MB * 2**20:
                return name, archive.read(member)
    return None
