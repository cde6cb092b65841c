"""The instructor's own decisions. Grading reads this file and never changes it."""

import contextlib
import hashlib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from grader.errors import UsageError
from grader.rubric.schema import Moment, RubricFile
from grader.text import plain
from grader.toml_files import TomlTable, one_of, read_toml, validated

DECISIONS = "decisions.toml"
_STARTER = """\
# Your decisions. Grading reads this file and never changes it. Edit it, then run `grader grade` again.
format = 1

# [students."A123"]
# points = {{ {criterion} = 0 }}    # replaces the automatic points of: {criteria}
# comment = "Shown to the student."
# reviewed = true    # settles pending points, as the "needs a look" list says, and takes the student off it
# excused = true
# extension = 2027-01-15T23:59:00    # this student's own deadline
"""

PointsByCriterion = dict[str, Annotated[float, Field(ge=0, strict=True)]]


class Decision(TomlTable):
    points: PointsByCriterion = {}
    comment: str = ""
    reviewed: bool = False
    excused: bool = False
    extension: Moment | None = None
    notebook: str = ""
    """The version of the notebook that the decision is about, as the overview shows it."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:12]

    @property
    def judges_the_notebook(self) -> bool:
        return bool(self.points or self.comment or self.reviewed)


class Everyone(TomlTable):
    points: PointsByCriterion = {}


class Decisions(TomlTable):
    format: Literal[1] = 1
    everyone: Everyone = Everyone()
    students: dict[str, Decision] = {}

    def about(self, student: str) -> Decision:
        return next((it for name, it in self.students.items() if same_student(name, student)), Decision())


def same_student(typed: str, student: str) -> bool:
    return plain(typed).casefold() == plain(student).casefold()


def decisions_in(folder: Path, rubric: RubricFile) -> Decisions:
    """The output folder's own file, which starts as a commented example."""
    with contextlib.suppress(FileExistsError), (folder / DECISIONS).open("x", encoding="utf-8") as file:
        file.write(_STARTER.format(criterion=next(iter(rubric.criteria)), criteria=", ".join(rubric.criteria)))
    return read_decisions(folder / DECISIONS, rubric)


def read_decisions(path: Path, rubric: RubricFile) -> Decisions:
    decisions = validated(Decisions, read_toml(path), path)
    given = {"everyone": decisions.everyone.points}
    given |= {f"students.{student}": decision.points for student, decision in decisions.students.items()}
    for table, points in given.items():
        for name, value in points.items():
            try:
                most = rubric.criteria[one_of(name, rubric.criteria, "a criterion")].points
                if value > most:
                    raise ValueError(f"the criterion has only {most:g} points")
            except ValueError as error:
                raise UsageError(f"{path}: {table}.points.{name}: {error}") from None
    for student, decision in decisions.students.items():
        if decisions.about(student) is not decision:
            raise UsageError(f"{path}: students.{student}: this student has two tables.")
    return decisions
