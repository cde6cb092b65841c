"""The folder that `grade` writes to, held by one run at a time."""

import contextlib
import logging
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from grader import results
from grader.errors import UsageError
from grader.results import ClassResults
from grader.storage import remove_partial_files

OVERVIEW, GRADES, REPORTS = "index.html", "grades.csv", "reports"
CACHE = ".grader-cache"


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    earlier: ClassResults | None
    evidence: Path
    workspace: Path

    def remove_stale_reports(self, current: ClassResults) -> None:
        """A report whose student is gone could be handed out by mistake."""
        kept = {result.report.casefold() for result in current.students if result.report}
        for result in self.earlier.students if self.earlier else ():
            if result.report and result.report.casefold() not in kept:
                (self.path / REPORTS / Path(result.report).name).unlink(missing_ok=True)


@contextlib.contextmanager
def claim(path: Path) -> Iterator[OutputFolder]:
    cache = path / CACHE
    if not cache.is_dir() and _earlier_results(path) is None:
        for name in (OVERVIEW, GRADES, REPORTS, results.FILE_NAME):
            if (path / name).exists():
                raise UsageError(f"{path / name} was not written by the grader. Choose another folder with --out.")
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise UsageError(f"{path} cannot be used as the output folder: {error.strerror}.") from error
    lock = FileLock(cache / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logging.getLogger("grader").warning("Waiting for another run that is writing to %s.", path)
        lock.acquire()
    folder = OutputFolder(path, _earlier_results(path), cache / "evidence", cache / "unpacked")
    try:
        remove_partial_files(path, path / REPORTS, folder.evidence)
        shutil.rmtree(folder.workspace, ignore_errors=True)
        folder.workspace.mkdir()
        yield folder
    finally:
        shutil.rmtree(folder.workspace, ignore_errors=True)
        lock.release()


def _earlier_results(path: Path) -> ClassResults | None:
    with contextlib.suppress(UsageError):
        return ClassResults.load(path)
    return None
