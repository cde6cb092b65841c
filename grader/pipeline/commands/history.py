"""`history`: what a student's grade rests on, as text and as the files themselves."""

from pathlib import Path

from grader.errors import UsageError
from grader.gradebook.history import history_of
from grader.gradebook.store.contents import Student
from grader.gradebook.submissions.timeline import timed_attempts
from grader.output_names import HISTORY
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.submitted import files_of
from grader.reporting.history import history_text
from grader.storage import make_folder
from grader.words import Words


def student_history(folder: OutputFolder, student: Student, lang: str | None) -> str:
    assert student.result
    attempts = timed_attempts(student, folder.book.hand_ins_of(student))
    changes = dict(zip(student.history, history_of(student, folder.store), strict=True))
    return history_text(student.result, attempts, changes, Words(lang or folder.book.options.lang))


def write_files(folder: OutputFolder, student: Student, to: Path) -> int:
    """Writes the history, each attempt's files and each rubric that graded them. Returns the number of files."""
    if to.exists() and any(to.iterdir()):
        raise UsageError(f"{to} is not empty. Choose another folder, or remove it first.")
    make_folder(to, folder.mode)
    files: dict[str, str] = {}
    for timed in timed_attempts(student, folder.book.hand_ins_of(student)):
        files |= {f"attempt-{timed.number}/{name}": digest for name, digest in files_of(timed.attempt).items()}
    for version in {change.rubric_version for change in history_of(student, folder.store)}:
        files |= {f"rubric-{version}/{name}": digest for name, digest in folder.book.rubrics.get(version, {}).items()}
    for name, digest in files.items():
        # These names come from students, so none may lead out of the folder.
        parts = [part.replace("\\", "_").replace(":", "_") for part in name.split("/") if part not in ("", ".", "..")]
        folder.write(to.joinpath(*parts), folder.store.file(digest))
    folder.write(to / HISTORY, student_history(folder, student, None) + "\n")
    return len(files) + 1
