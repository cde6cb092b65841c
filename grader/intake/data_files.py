"""The files that a notebook is offered: the instructor's, and the student's own."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader import results
from grader.errors import UsageError
from grader.execution.filenames import name_key
from grader.intake.identity import is_named_like
from grader.notebook import Notebook

LARGEST_MB = 200
_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
_OWN_FOLDER_DEPTH = 2


def read_shared_files(paths: Sequence[Path]) -> dict[str, bytes]:
    """Notebooks, and folders that hold notebooks or results, are left out of a data folder."""
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"The data file or folder {path} does not exist.")
        files |= {path.name: path} if path.is_file() else _by_name(_files_below(path, depth=8))
    if sum(path.stat().st_size for path in files.values()) > LARGEST_MB * 2**20:
        raise UsageError(f"The data files come to more than {LARGEST_MB} MB. Name only those that notebooks need.")
    return {name: path.read_bytes() for name, path in files.items()}


def files_in(folder: Path) -> dict[str, Path]:
    return _by_name(_files_below(folder, _OWN_FOLDER_DEPTH))


def files_beside(notebook: Path, assignment: str = "") -> dict[str, Path]:
    """The folder is the student's own if this is its one notebook with the assignment's name.

    Beside any other lone notebook, only tables are taken. Among several, the files may be classmates'.
    """
    others = [it for it in notebook.parent.iterdir() if it.suffix.casefold() == ".ipynb" and it != notebook]
    if is_named_like(notebook.stem, assignment) and not any(is_named_like(it.stem, assignment) for it in others):
        return files_in(notebook.parent)
    beside = {} if others else files_in(notebook.parent)
    return {name: path for name, path in beside.items() if path.suffix.casefold() in _TABLES}


def offered_files(notebook: Notebook, shared: Mapping[str, bytes], own: Mapping[str, Path]) -> dict[str, bytes]:
    """All of the instructor's files, and those of the student's own that the notebook may mean, which come first."""
    code = name_key(notebook.code.replace("/", " ").replace("\\", " "))
    uploaded = {name_key(name) for names in notebook.uploads.values() for name in names}
    asks_for_any = any(word in code for word in ("upload(", "glob(", "listdir(", "walk("))
    files, room = {name_key(name): (name, content) for name, content in shared.items()}, LARGEST_MB * 2**20
    for name, path in own.items():
        key = name_key(name)
        stem, suffix = os.path.splitext(key)
        by_stem = stem in code and (suffix in _TABLES or (suffix == ".py" and f" {stem}" in code))
        wanted = (suffix and key in code) or key in uploaded or by_stem or (asks_for_any and suffix in _TABLES)
        if wanted and os.access(path, os.R_OK) and (size := path.stat().st_size) <= room:
            files[key], room = (name[-80:], path.read_bytes()), room - size
    return dict(files.values())


def _files_below(folder: Path, depth: int) -> Iterator[Path]:
    for path in sorted(folder.iterdir()) if os.access(folder, os.R_OK | os.X_OK) else []:
        if path.name.startswith(".") or path.is_symlink():
            continue
        if path.is_file() and path.suffix.casefold() != ".ipynb":
            yield path
        elif path.is_dir() and depth > 1 and not _holds_somebodys_work(path):
            yield from _files_below(path, depth - 1)


def _holds_somebodys_work(folder: Path) -> bool:
    return any(folder.glob("*.[iI][pP][yY][nN][bB]")) or os.path.exists(folder / results.FILE_NAME)


def _by_name(paths: Iterator[Path]) -> dict[str, Path]:
    return {path.name: path for path in sorted(paths, key=lambda path: -len(path.parts))}
