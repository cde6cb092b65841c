"""The tasks that make, check or use a rubric, without a class."""

import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.api import grade_notebook, local_executor
from grader.authoring.kit import build_kit
from grader.authoring.new_rubric import Choices, write_rubric
from grader.authoring.validation import validate_rubric
from grader.errors import Message, UsageError
from grader.intake.shared_files import read_shared_files
from grader.pipeline.notebook.answer_key import load_key
from grader.pipeline.notebook.setup import with_solution_cache
from grader.review.course.tasks import SOLUTION_NOTES, Create, Kit, SolutionNotes, Status, Try, Validate
from grader.review.course.work import Work, require_unchanged
from grader.review.problems import in_every_language
from grader.rubric.editing import extending, with_settings
from grader.rubric.loading import FILE_NAME, OWN_FOLDER, RubricEdit, load_rubric
from grader.storage import PRIVATE, make_folder, replace_for_good, write_whole
from grader.text import one_line


def create(task: Create, work: Work) -> Status:
    """The rubric is made elsewhere and then moved, so that a job which fails leaves no half of an assignment."""
    assignment = work.assignment
    with tempfile.TemporaryDirectory(dir=work.folder) as scratch:
        draft = Path(scratch, assignment.name, OWN_FOLDER)
        notes = _from_a_solution(task, task.solution, draft, work) if task.solution else _from_a_built_in(task, draft)
        write_whole(assignment.work / SOLUTION_NOTES, notes.model_dump_json(), PRIVATE)
        make_folder(assignment.path, PRIVATE)
        draft.rename(assignment.path / OWN_FOLDER)
    return Status(state="done")


def validate(task: Validate, work: Work) -> Status:
    edit = RubricEdit(task.edit.path, task.edit.text)
    work.step(Message("Grading the solution by its rubric…", "step-grading"))
    with local_executor(sandbox=True) as executor:
        rubric = load_rubric(None, task.data, edit=edit)
        validation = validate_rubric(rubric, with_solution_cache(executor), tries_omissions=False)
    if not validation.is_valid:
        raise UsageError(Message("\n".join(validation.lines), "solution-fails-the-edit"))
    require_unchanged(task.edit)
    replace_for_good(edit.path, edit.text.encode())
    return Status(state="done")


def try_a_notebook(task: Try, work: Work) -> Status:
    work.step(Message("Grading the notebook…", "step-trying"))
    result = grade_notebook(task.notebook, rubric=task.rubric, data=task.data, lang=task.lang, sandbox=True)
    write_whole(work.result, result.to_html(), PRIVATE)
    return Status(state="done", file_name=task.notebook.name)


def build(task: Kit, work: Work) -> Status:
    work.step(Message("Building the kit…", "step-kit"))
    with local_executor(sandbox=True) as executor, tempfile.TemporaryDirectory(dir=work.folder) as scratch:
        build_kit(load_rubric(task.rubric, task.data), executor, Path(scratch), None, task.lang)
        with zipfile.ZipFile(work.result, "w") as archive:
            for path in sorted(Path(scratch).rglob("*")):
                archive.write(path, path.relative_to(scratch))
    return Status(state="done", file_name=f"{work.assignment.name}-kit.zip")


def _from_a_built_in(task: Create, draft: Path) -> SolutionNotes:
    path, files = draft / FILE_NAME, _copied(task.data, draft)
    text = extending(task.built_in, draft.parent.name)
    write_whole(path, with_settings(path, text, {("files",): files} if files else {}))
    load_rubric(path)  # That finds a table which is missing, or is not the assignment's.
    return SolutionNotes()


def _copied(data: Sequence[Path], draft: Path) -> list[str]:
    for file in data:
        (draft / "data").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, draft / "data" / file.name)
    return [f"data/{file.name}" for file in data]


def _from_a_solution(task: Create, solution: Path, draft: Path, work: Work) -> SolutionNotes:
    with local_executor(sandbox=True) as executor:
        choices = Choices(task.data, task.free, {}, task.truth, task.pass_score)
        path, account = write_rubric(draft, solution, choices, executor, work.step)
        rubric = load_rubric(path)
        key = load_key(rubric, read_shared_files(rubric.data_files), with_solution_cache(executor))
    notes = SolutionNotes(remarks=[in_every_language(line) for line in account if isinstance(line, Message)])
    for part in key.parts if key else ():
        notes.answers.setdefault(part.criterion, []).append(one_line(part.expected.text))
    varying = {part.criterion for part in key.parts if part.expected.may_vary} if key else set()
    notes.always_the_same = [name for name in notes.answers if name not in varying]
    return notes
