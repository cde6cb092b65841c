"""What a page can ask of a job, and what the job answers. Both are kept on disk, so that a job outlasts its page."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from grader.gradebook.previews import Preview
from grader.text import Text

TASK, STATUS, PROCESS, UPLOADS, RESULT = "task.json", "status.json", "pid", "uploads", "result"
"""The names in a job's folder."""
SOLUTION_NOTES = "solution.json"


class _Task(BaseModel):
    by: str
    lang: str


class Create(_Task):
    """Make an assignment from a built-in rubric or from a solution."""

    kind: Literal["create"] = "create"
    built_in: str = ""
    solution: Path | None = None
    data: list[Path] = []
    free: list[str] = []
    truth: Path | None = None
    pass_score: str | None = None


class Edit(BaseModel):
    path: Path
    text: str
    replaces: str | None
    """The file's text when the edit was made, or None if there was no such file."""
    undoes: int | None = None


class Grade(_Task):
    """One run of `grade`."""

    kind: Literal["grade"] = "grade"
    sources: list[Path] = []
    sheet: Path | None = None
    course_roster: Path | None = None
    more_data: list[Path] = []
    assigned: dict[int, str] = {}
    edit: Edit | None = None
    feedback_lang: str | None = None
    same_assignment: bool = False
    agreed: list[str] = []
    """The warnings that the instructor has answered."""
    stamp: str | None = None
    """That of the preview which the instructor has agreed to."""


class TakeBack(_Task):
    kind: Literal["take-back"] = "take-back"
    run: int
    agreed: list[str] = []


class _WithARubric(_Task):
    rubric: Path
    data: list[Path] = []


class Validate(_WithARubric):
    """Write an edit of a rubric that has graded nobody yet, if its solution still passes."""

    kind: Literal["validate"] = "validate"
    edit: Edit


class Try(_WithARubric):
    kind: Literal["try"] = "try"
    notebook: Path


class Kit(_WithARubric):
    kind: Literal["kit"] = "kit"


Task = Create | Grade | TakeBack | Validate | Try | Kit
TASKS: TypeAdapter[Task] = TypeAdapter(Annotated[Task, Field(discriminator="kind")])


class Status(BaseModel):
    state: Literal["running", "stopped", "question", "preview", "failed", "done"] = "running"
    message: Text | None = None
    """The step that is running, the question, or why the job failed."""
    done: int = 0
    total: int = 0
    """The notebooks graded so far, and their number."""
    question: str = ""
    """The warning as the run gave it, to put among those that are agreed."""
    is_about_another_assignment: bool = False
    preview: Preview | None = None
    file_name: str = ""
    """What to call the result when it is downloaded."""


class SolutionNotes(BaseModel):
    """What running the solution showed, and the rubric's file does not say."""

    answers: dict[str, list[str]] = {}
    """By criterion, the solution's answer to each part."""
    always_the_same: list[str] = []
    """The criteria whose answers depend on nothing that a student could choose."""
    remarks: list[Text] = []
