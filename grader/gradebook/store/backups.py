"""The last few gradebooks and decisions files, as numbered copies in the output folder."""

import re
from datetime import datetime
from pathlib import Path

from grader.output_names import BACKUPS, DECISIONS, GRADEBOOK

_KEPT = {GRADEBOOK: 3, DECISIONS: 30}


def backups_of(folder: Path, name: str) -> list[Path]:
    """Return the backups of the file `name`, the oldest first."""
    stem, suffix = name.split(".")
    pattern = re.compile(rf"{stem}-\d+\.{suffix}")
    return sorted((path for path in (folder / BACKUPS).glob("*") if pattern.fullmatch(path.name)), key=_number_of)


def newest_backup(folder: Path, name: str) -> Path | None:
    return next(reversed(backups_of(folder, name)), None)


def next_backup(folder: Path, name: str) -> Path:
    newest, (stem, suffix) = newest_backup(folder, name), name.split(".")
    return folder / BACKUPS / f"{stem}-{_number_of(newest) + 1 if newest else 1:04}.{suffix}"


def remove_old_backups(folder: Path) -> None:
    for name, kept in _KEPT.items():
        for path in backups_of(folder, name)[:-kept]:
            path.unlink()


def remove_all_backups(folder: Path) -> None:
    for name in _KEPT:
        for path in backups_of(folder, name):
            path.unlink()


def described(backup: Path) -> str:
    return f"{backup} (of {made_at(backup)})"


def made_at(backup: Path) -> str:
    return f"{datetime.fromtimestamp(backup.stat().st_mtime):%Y-%m-%d %H:%M}"


def _number_of(backup: Path) -> int:
    return int(backup.stem.rpartition("-")[2])
