"""`export`: writes grades or reports out, and remembers which grades were exported."""

from collections.abc import Callable
from pathlib import Path

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook.history import note_export
from grader.lms.export import Export
from grader.pipeline.classroom.locking import claim_graded
from grader.pipeline.classroom.publishing import refresh
from grader.results import ClassResults


def export(
    path: Path, make: Callable[[ClassResults], Export], name: str, to: Path | None, by: str
) -> tuple[ClassResults, Export, Path]:
    """Write an export, and return the class's results, the export and its path.

    Without `to`, the file is called `name` and goes into the folder of exports.
    """
    with claim_graded(path, may_be_read_only=True) as folder:
        if folder.is_read_only and to is None:
            raise UsageError(f"{path} is read-only. Name the file to write with --to.")
        results = refresh(folder, by)
        made, to = make(results), to or path / names.EXPORTS / name
        note_export(folder.book, made.done, folder.store, is_a_sheet=bool(made.column))
        folder.write(to, made.content)
        return results, made, to
