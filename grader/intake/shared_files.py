"""The instructor's files that every notebook may read, and so may print into its report."""

import os
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import Message, UsageError
from grader.intake.data_formats import is_data, lists_students
from grader.intake.tables import LARGEST_TABLE_MB, read_data
from grader.lms.names import is_named_by_an_lms
from grader.output_names import GRADEBOOK, RESULTS, TERM_CSV

LARGEST_MB = 2 * LARGEST_TABLE_MB
"""For all of a notebook's files."""
_DEEPEST_FOLDER = 8
_SOFTWARE_FOLDERS = ("__pycache__", "node_modules", "site-packages", "venv")


@dataclass(frozen=True)
class Private:
    """What a run must keep from its notebooks."""

    paths: Collection[Path] = ()
    students: Collection[Collection[str]] = ()
    """Each student's ids and name."""
    uploads: Collection[str] = ()
    """The names of the files and folders that students have handed in, wherever those lie by now."""


NOTHING_PRIVATE = Private()


@dataclass(frozen=True)
class SharedFiles:
    paths: dict[str, Path]
    """By the name that notebooks see."""
    withheld: list[str]
    """The names of the other files in the folders."""
    on_request: frozenset[str]
    """Those of `paths` that merely lie in a data folder. A notebook gets one only by naming it."""

    def read(self) -> dict[str, bytes]:
        sizes = {name: path.stat().st_size for name, path in self.paths.items()}
        if sum(sizes.values()) > LARGEST_MB * 2**20:
            largest = max(sizes, key=sizes.__getitem__)
            raise UsageError(
                Message(
                    f"The data files come to more than {LARGEST_MB:,} MB, and {largest} is the "
                    "largest. Name only those that notebooks need.",
                    "data-too-large",
                    most=f"{LARGEST_MB:,}",
                    file=largest,
                )
            )
        return {name: read_data(path) for name, path in self.paths.items()}


def find_shared_files(
    paths: Sequence[Path], private: Private = NOTHING_PRIVATE, the_rubrics: Collection[Path] = ()
) -> SharedFiles:
    """A file that is named by itself is offered whatever it holds. A folder offers only its data files."""
    closed = {path.resolve() for path in private.paths}
    named: dict[str, Path] = {}
    found: dict[str, Path] = {}
    withheld = set()
    for path in paths:
        if not path.exists():
            raise UsageError(Message(f"The data file or folder {path} does not exist.", "file-missing", file=path))
        if path.is_dir():
            for file in reversed(files_below(path, _DEEPEST_FOLDER, closed)):
                parts = (unicodedata.normalize("NFC", part) for part in file.relative_to(path).parts)
                is_a_students = any(part in private.uploads for part in parts)
                if not is_a_students and is_data(file) and not lists_students(file, private.students):
                    found[file.name] = file
                else:
                    withheld.add(file.resolve())
        elif path.resolve() in closed:
            raise UsageError(
                Message(
                    f"{path} is private to this run, so notebooks may not read it. Leave it out of --data.",
                    "data-private",
                    file=path,
                )
            )
        else:
            named[path.name] = path
    withheld -= {path.resolve() for path in named.values()}
    on_request = {name for name, file in found.items() if not any(map(file.is_relative_to, the_rubrics))} - named.keys()
    offered = dict(sorted((found | named).items()))
    return SharedFiles(offered, sorted(path.name for path in withheld), frozenset(on_request))


def read_shared_files(paths: Sequence[Path]) -> dict[str, bytes]:
    return find_shared_files(paths).read()


def data_files_below(folder: Path, private: Private) -> list[Path]:
    return files_below(folder, _DEEPEST_FOLDER, {path.resolve() for path in private.paths})


def files_below(folder: Path, depth: int, closed: Collection[Path] = ()) -> list[Path]:
    """The shallowest first. Hidden files, links, and folders that hold somebody's work are left out."""
    return sorted(_walk(folder, depth, closed), key=lambda path: len(path.parts))


def _walk(folder: Path, depth: int, closed: Collection[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()) if os.access(folder, os.R_OK | os.X_OK) else []:
        if path.name.startswith(".") or path.is_symlink() or path.resolve() in closed or is_named_by_an_lms(path.name):
            continue
        if path.is_file() and os.access(path, os.R_OK):
            yield path
        elif path.is_dir() and depth > 1 and path.name not in _SOFTWARE_FOLDERS and not _holds_somebodys_work(path):
            yield from _walk(path, depth - 1, closed)


def _holds_somebodys_work(folder: Path) -> bool:
    holds_results = any(os.path.exists(folder / name) for name in (GRADEBOOK, RESULTS, TERM_CSV))
    return any(folder.glob("*.[iI][pP][yY][nN][bB]")) or holds_results
