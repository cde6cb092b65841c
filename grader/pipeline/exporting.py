"""`export`: writes grades or reports out, and remembers which grades have left."""

from collections.abc import Callable, Iterable
from pathlib import Path

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook.history import note_export
from grader.lms.export import Export
from grader.pipeline.output_folder import OutputFolder, claim_graded
from grader.pipeline.publishing import refresh
from grader.results import ClassResults, Result


def export(
    path: Path, make: Callable[[ClassResults], Export], name: str, to: Path | None, by: str
) -> tuple[list[str], Export, Path]:
    """Without `to`, the file gets `name` in the folder. Returns the news, what was written, and where."""
    with claim_graded(path, may_be_read_only=True) as folder:
        if folder.is_read_only and to is None:
            raise UsageError(f"{path} is read-only. Name the file to write with --to.")
        results = refresh(folder, by)
        made, to = make(results), to or path / names.EXPORTS / name
        protect(folder, made.done)
        folder.write(to, made.content)
        return results.news, made, to


def protect(folder: OutputFolder, exported: Iterable[Result]) -> None:
    """Comes before the file is written, so that no grade leaves unnoted."""
    folder.store.save_part(folder.book, note_export(folder.book, exported))
