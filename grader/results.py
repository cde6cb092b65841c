"""What grading returns. `results.json` is `ClassResults`, written out."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer, PrivateAttr

from grader.errors import UsageError
from grader.results_formats import upgraded

if TYPE_CHECKING:
    import pandas

FILE_NAME = "results.json"
METRIC_NAMES = ("confusion_matrix", "accuracy", "precision", "recall", "f1")

Status = Literal["graded", "unreadable", "missing", "error"]
Verdict = Literal["invalid", "unverified", "identical", "equivalent", "valid"]
Points = Annotated[float, PlainSerializer(lambda points: int(points) if points == int(points) else points)]


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Finding(_Model):
    code: str
    cell: int | None = None
    """Counted from 1, text cells included."""
    message: str
    hint: str = ""
    line: str = ""
    """A line of the cell, by which to find it: Colab shows no cell numbers."""
    points: Points = 0
    """What it cost."""
    pending: Points = 0
    """What waits for the instructor because of it."""
    criterion: str | None = None
    needs_review: bool = False


class TreeSummary(_Model):
    verdict: Verdict | None = None
    """None without a rubric."""
    cell: int
    rows: int
    depth: int
    leaves: int
    estimator: str
    settings: dict[str, Any]
    """Those that differ from scikit-learn's defaults."""
    attributes: list[str]
    drawn: bool
    training_accuracy: float | None
    held_out_accuracy: float | None = None
    cross_validated_accuracy: float | None = None


class Metric(_Model):
    name: str
    reported: float | list[list[int]]
    expected: float | list[list[int]] | None
    correct: bool | None
    """None when the grader is unsure."""
    cell: int
    tree_cell: int
    rows: Literal["training", "held-out", "mixed", "unknown"]
    detail: str = ""
    """The class or the kind of average, where it is not the usual one."""


class CriterionScore(_Model):
    id: str
    title: str
    description: str
    max_points: Points
    automatic: Points | None
    """None for a criterion that only a person scores."""
    manual: Points | None = None
    pending: Points = 0

    @property
    def points(self) -> float:
        """Those earned so far."""
        return (self.automatic or 0) if self.manual is None else self.manual

    @property
    def is_pending(self) -> bool:
        return self.pending > 0

    @property
    def awaits_marking(self) -> bool:
        """Only a person scores it, and has not yet."""
        return self.manual is None and self.automatic is None

    @property
    def is_in_doubt(self) -> bool:
        """The grader could not settle all of it."""
        return self.is_pending and not self.awaits_marking


class Notice(_Model):
    """For the instructor only."""

    code: str
    message: str
    needs_review: bool


class Handed(_Model):
    """What a student handed in."""

    file: str | None = None
    other_notebooks: list[str] = []
    version: str | None = None
    ids: dict[str, str] = {}
    moodle_folder: str = ""
    submitted_at: str | None = None
    days_late: int | None = None


class Decided(_Model):
    """Which decision was applied, and the version of the notebook that it was made about."""

    digest: str
    version: str | None
    doubts: list[str] = []
    """The codes of the findings that needed a look at the time."""


class Result(_Model):
    student: str
    name: str = ""
    status: Status
    score: Points | None = None
    """Earned points only."""
    pending: Points = 0
    """Neither earned nor lost: these wait for the instructor."""
    max_score: Points
    pass_mark: Points
    automatic_score: Points | None = None
    late_penalty: Points = 0
    excused: bool = False
    needs_review: bool = False
    report: str | None = None
    findings: list[Finding] = []
    """The costliest first."""
    tree: TreeSummary | None = None
    metrics: list[Metric] = []
    criteria: list[CriterionScore] = []
    comment: str = ""
    notices: list[Notice] = []
    submission: Handed = Handed()
    decision: Decided | None = None

    _render: Callable[[], str] | None = PrivateAttr(None)

    @property
    def mark_to_reach(self) -> float:
        """The pass mark, less its share in the criteria that a person has yet to mark."""
        unmarked = sum(criterion.max_points for criterion in self.criteria if criterion.awaits_marking)
        return round(self.pass_mark * (1 - unmarked / self.max_score), 2)

    @property
    def passed(self) -> bool:
        return self.score is not None and self.score >= self.mark_to_reach

    @property
    def is_final(self) -> bool:
        return self.score is not None and not self.pending

    @property
    def has_doubts(self) -> bool:
        return any(criterion.is_in_doubt for criterion in self.criteria)

    def add_up(self) -> None:
        """Set `score` and `pending` from the criteria. A late penalty takes earned points first."""
        after_penalty = sum(criterion.points for criterion in self.criteria) - self.late_penalty
        self.score = round(max(0, after_penalty), 2)
        self.pending = round(sum(criterion.pending for criterion in self.criteria) + min(0, after_penalty), 2)

    def causes_of(self, finding: Finding) -> list[Finding]:
        """A missing tree is mended by mending what stopped its cell, which is not charged a second time."""
        same_cell = [it for it in self.findings if it is not finding and it.cell and it.cell == finding.cell]
        has_a_cause = finding.code in ("no-tree", "tree-unchecked", "figure-unchecked", "metric-unchecked")
        return [it for it in same_cell if has_a_cause and not it.points and not it.pending]

    def with_causes(self, findings: list[Finding]) -> list[Finding]:
        each_once = {id(it): it for finding in findings for it in (finding, *self.causes_of(finding))}
        return list(each_once.values())

    def to_html(self) -> str:
        """The student's report: one self-contained page."""
        if self._render is None:
            raise UsageError(f"{self.student} has no report.")
        return self._render()

    def with_report(self, render: Callable[[], str]) -> Self:
        self._render = render
        return self

    def _repr_html_(self) -> str | None:
        if self._render is None:
            return None
        # Without a base of its own, a link to a cell would load the surrounding page into the frame.
        page = escape(self.to_html().replace("<head>", '<head><base href="about:srcdoc">', 1))
        style = "width:100%;height:720px;border:1px solid #ccc;border-radius:8px;background:#fff"
        return (
            f'<div><iframe title="grader" sandbox="allow-same-origin" style="{style}" srcdoc="{page}"></iframe></div>'
        )

    def __repr__(self) -> str:
        outcome = self.status if self.score is None else f"{self.score:g}/{self.max_score:g}"
        pending = f", {self.pending:g} pending" if self.pending else ""
        return f"<Result {self.student}: {outcome}{pending}>"


class CopyHint(_Model):
    students: list[str]
    evidence: list[str]


class ClassResults(_Model):
    format: Literal[2] = 2
    rubric: str
    students: list[Result]
    copy_hints: list[CopyHint] = []
    notes: list[str] = []
    """About the run as a whole, such as files that belong to no student."""
    data_files: list[str] = []
    """What every notebook could read."""
    withheld_files: int = 0
    """How many other files in the data folders they could not."""

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Read what `grade` wrote to a folder."""
        path = Path(folder, FILE_NAME)
        try:
            results = cls.model_validate(upgraded(json.loads(path.read_bytes())))
        except OSError as error:
            raise UsageError(f"{path} cannot be read: {error.strerror}. Run `grader grade` first.") from error
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise UsageError(f"{path} was not written by this version of the grader, or is damaged.") from error
        return results.with_reports_in(Path(folder))

    def with_reports_in(self, folder: Path) -> Self:
        for result in self.students:
            if result.report:
                result.with_report(_reader(folder.resolve() / result.report))
        return self

    @property
    def final_scores(self) -> list[float]:
        """What the class's mean and distribution are made of."""
        return [result.score or 0 for result in self.students if result.is_final and not result.excused]

    @property
    def held_back(self) -> list[Result]:
        """The students whose grade waits for pending points."""
        return [result for result in self.students if result.pending and not result.excused]

    def __getitem__(self, student: str) -> Result:
        return {result.student: result for result in self.students}[student]

    def to_dataframe(self) -> "pandas.DataFrame":
        """One row per student, with a column per criterion."""
        import pandas

        columns = {"student", "name", "status", "score", "pending", "max_score", "automatic_score", "needs_review"}
        rows = [
            result.model_dump(include=columns)
            | {"verdict": result.tree and result.tree.verdict, "findings": [it.code for it in result.findings]}
            | {f"points.{criterion.id}": criterion.points for criterion in result.criteria}
            for result in self.students
        ]
        return pandas.DataFrame(rows).set_index("student")

    def _repr_html_(self) -> str:
        return str(self.to_dataframe().to_html())


def _reader(path: Path) -> Callable[[], str]:
    return lambda: path.read_text("utf-8")


class Inspection(_Model):
    """What a notebook does, without a rubric."""

    trees: list[TreeSummary]
    metrics: list[Metric]
    findings: list[Finding]
