"""What grading returns. `results.json` is `ClassResults`, written out."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PrivateAttr, computed_field

from grader.codes import Trait, has_trait
from grader.errors import UsageError
from grader.output_names import RESULTS
from grader.results_formats import upgraded

if TYPE_CHECKING:
    import pandas

METRICS = {
    "classification": ("confusion_matrix", "accuracy", "precision", "recall", "f1"),
    "regression": ("r2", "mse", "rmse", "mae", "sse"),
    "clustering": ("inertia", "silhouette"),
}
LESS_IS_BETTER = ("rmse", "mse", "mae", "mape", "rmsle", "log_loss", "inertia")

Status = Literal["graded", "unreadable", "missing", "error"]
Verdict = Literal["invalid", "unverified", "identical", "equivalent", "valid"]
Scope = Literal["training", "held-out", "mixed", "unknown", "cross-validated"]
"""Which rows a figure describes."""
WhyItCounts = Literal["only", "picked", "latest", "best", "unordered"]
Points = Annotated[float, PlainSerializer(lambda points: int(points) if points == int(points) else points)]


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Mend(_Model):
    """An edit that was tried: the finding went, and no new one came. It replaces the first `old` in the cell."""

    cell: int
    old: str
    new: str

    @property
    def old_lines(self) -> list[str]:
        return _lines(self.old)

    @property
    def new_lines(self) -> list[str]:
        return _lines(self.new)


def _lines(code: str) -> list[str]:
    return code.replace("\r\n", "\n").strip("\n").split("\n")


class Finding(_Model):
    code: str
    id: str = ""
    """How a decision names it: `code:subject@cell`, without the parts that it lacks."""
    cell: int | None = None
    """The cell to change. Counted from 1, text cells included."""
    seen_in: int | None = None
    """The cell where the mistake showed, if that is another."""
    message: str
    hint: str = ""
    line: str = ""
    heading: str = ""
    """A line of the cell, and the nearest heading above it. Colab shows no cell numbers to find a cell by."""
    mend: Mend | None = None
    mended_score: Points | None = None
    """The automatic score of the notebook with that mend."""
    points: Points = 0
    """What it cost."""
    pending: Points = 0
    """What waits for the instructor because of it."""
    model: str = ""
    """Which of the rubric's named models it is about."""
    criterion: str | None = None
    by_criterion: dict[str, Points] = {}
    """Where it cost its `points`."""
    needs_review: bool = False
    ruling: Literal["overruled", "checked"] | None = None
    """The instructor set this mistake aside, or checked what the grader could not."""


class ModelSummary(_Model):
    name: str = ""
    """In a rubric with several named models."""
    verdict: Verdict | None = None
    """None without a rubric."""
    estimator: str
    problem: str
    cell: int
    rows: int
    settings: dict[str, Any]
    """Those that differ from the library's defaults."""
    attributes: list[str]
    scores: dict[Scope, dict[str, float]] = {}
    """As the grader works them out. Cross-validated ones are the means of the notebook's own folds."""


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

    def as_model(self) -> ModelSummary:
        return ModelSummary(problem="classification", **self.model_dump(include=set(ModelSummary.model_fields)))


class Metric(_Model):
    name: str
    reported: float | list[list[int]]
    expected: float | list[list[int]] | None
    correct: bool | None
    """None when the grader is unsure."""
    cell: int
    tree_cell: int
    """Where its model, of whichever kind, was fitted."""
    estimator: str = ""
    rows: Scope
    detail: str = ""
    """The class or the kind of average, where it is not the usual one."""


class AnswerSummary(_Model):
    """What a student gave for one part of a criterion."""

    cell: int
    value: str
    """Empty for a plot."""
    metric: str = ""
    score: float | None = None
    """For a file of predictions, on the hidden labels."""


class CriterionScore(_Model):
    id: str
    title: str
    description: str
    max_points: Points
    automatic: Points | None
    """None for a criterion that only a person scores."""
    manual: Points | None = None
    pending: Points = 0
    level: str = ""
    """The title of the rubric's level that is worth the `manual` points."""
    comment: str = ""
    answers: list[AnswerSummary] = []

    @property
    def points(self) -> float:
        """Those earned so far."""
        return (self.automatic or 0) if self.manual is None else self.manual

    @property
    def is_pending(self) -> bool:
        return self.pending > 0

    @property
    def has_lost_points(self) -> bool:
        return round(self.points + self.pending, 2) < self.max_points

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
    summary: str = Field(default="", exclude=True)
    """The message without its advice on decisions.toml. It is not stored."""


class SubmissionSummary(_Model):
    """What a student handed in."""

    file: str | None = None
    other_notebooks: list[str] = []
    version: str | None = None
    ids: dict[str, str] = {}
    moodle_folder: str = ""
    submitted_at: str | None = None
    days_late: int | None = None


class AttemptSummary(_Model):
    number: int
    file: str
    version: str | None = None
    status: Status
    score: Points | None = None
    """What the student would have, if it counted."""
    pending: Points = 0
    submitted_at: str | None = None
    days_late: int | None = None
    counts: bool


class Lateness(_Model):
    """Why an attempt was late. Times are in the rubric's time zone."""

    days: int
    deadline: str
    handed_in: str | None
    """None where the LMS gave only a late marker."""
    is_waived: bool = False
    is_capped: bool = False


class DecisionSummary(_Model):
    """Which decision was applied, and the version of the notebook that it was made about."""

    digest: str
    version: str | None
    doubts: list[str] = []
    """The codes of the findings that needed a look at the time."""


class CheckSummary(_Model):
    """What a single notebook was checked against."""

    rubric: str
    title: str
    remarks: list[str] = []
    """About the check itself, such as libraries that differ from the instructor's."""


class Grade(_Model):
    status: Status
    score: Points | None
    pending: Points
    max_score: Points
    excused: bool


class GradeChange(_Model):
    before: Grade
    after: Grade
    differences: dict[str, tuple[Points, Points]] = {}
    """Where it comes from: the old and new `attempt`, `late_penalty`, `kept_points`, `adjustment` or `points.ID`."""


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
    mark_to_reach: Points | None = None
    """The pass mark, less its share in the criteria that a person has yet to mark."""
    automatic_score: Points | None = None
    late_penalty: Points = 0
    lateness: Lateness | None = None
    adjustment: Points = 0
    adjustment_reason: str = ""
    kept_points: Points = 0
    """Added so that an earlier grade stands."""
    was_kept_in_range: bool = False
    """In full, the penalty or the adjustment would have taken the score below 0 or above the maximum."""
    excused: bool = False
    needs_review: bool = False
    unaccepted: GradeChange | None = None
    """A change to a decided or exported grade. Until the instructor accepts it, the points between are pending."""
    report: str | None = None
    findings: list[Finding] = []
    """The costliest first."""
    tree: TreeSummary | None = None
    model: ModelSummary | None = None
    """The first of `models`."""
    models: list[ModelSummary] = []
    """The graded one, or each named model that was found."""
    metrics: list[Metric] = []
    criteria: list[CriterionScore] = []
    comment: str = ""
    note: str = ""
    """The instructor's own. No student sees it."""
    notices: list[Notice] = []
    submission: SubmissionSummary = SubmissionSummary()
    attempts: list[AttemptSummary] = []
    counts_because: WhyItCounts | None = None
    decision: DecisionSummary | None = None
    check: CheckSummary | None = None
    """None in a class, whose results name the rubric once."""

    _render: Callable[[], str] | None = PrivateAttr(None)

    @property
    def passed(self) -> bool:
        mark = self.pass_mark if self.mark_to_reach is None else self.mark_to_reach
        return self.score is not None and self.score >= mark

    @property
    def grade(self) -> Grade:
        return Grade(**{name: getattr(self, name) for name in Grade.model_fields})

    @property
    def parts(self) -> dict[str, float]:
        """What the score is made of, apart from what is pending."""
        parts = {"attempt": float(self.counted_attempt.number)} if self.counted_attempt else {}
        parts |= {f"points.{one.id}": one.points for one in self.criteria if not one.is_pending}
        return parts | {name: getattr(self, name) for name in ("late_penalty", "kept_points", "adjustment")}

    @property
    def is_settled(self) -> bool:
        """Nothing about this student waits for the instructor."""
        return not self.is_in_the_queue and (self.excused or not self.pending)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_final(self) -> bool:
        """The score can be used as a grade."""
        return self.score is not None and not self.pending and self.is_settled

    @property
    def is_held_back(self) -> bool:
        """It has a score, which cannot be used as a grade yet."""
        return self.score is not None and not self.is_settled

    @property
    def has_doubts(self) -> bool:
        return any(criterion.is_in_doubt for criterion in self.criteria)

    @property
    def findings_to_look_at(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.needs_review]

    @property
    def notices_to_look_at(self) -> list[Notice]:
        """Without routine marking, and without the reminder of pending points where something else explains them."""
        notices = [notice for notice in self.notices if notice.needs_review and notice.code != "awaits-points"]
        others = [notice for notice in notices if notice.code != "pending"]
        return others if others or self.findings_to_look_at else notices

    @property
    def doubt_codes(self) -> list[str]:
        """The code of each finding and notice that keeps the student in the queue, once."""
        codes = [finding.code for finding in self.findings_to_look_at]
        codes += [f"notice-{notice.code}" for notice in self.notices_to_look_at]
        return list(dict.fromkeys(codes))

    @property
    def is_in_the_queue(self) -> bool:
        """Unlike `needs_review`, this is not true of a student who only awaits routine marking."""
        return bool(self.findings_to_look_at or self.notices_to_look_at)

    @property
    def awaits_marking(self) -> bool:
        return not self.excused and any(criterion.awaits_marking for criterion in self.criteria)

    @property
    def comments(self) -> list[str]:
        """All that the instructor wrote to the student."""
        on_criteria = [f"{criterion.title}: {criterion.comment}" for criterion in self.criteria if criterion.comment]
        return [self.comment, *on_criteria] if self.comment else on_criteria

    @property
    def counted_attempt(self) -> AttemptSummary | None:
        return next((attempt for attempt in self.attempts if attempt.counts), None)

    def causes_of(self, finding: Finding) -> list[Finding]:
        """What stopped the finding's cell. That is the thing to mend."""
        if not finding.cell or not has_trait(finding.code, Trait.HAS_A_CAUSE):
            return []
        return [
            one
            for one in self.findings
            if (has_trait(one.code, Trait.STOPS_A_CELL) and finding.cell in (one.cell, one.seen_in))
            or (one is not finding and one.cell == finding.cell and not (one.points or one.pending))
        ]

    def is_a_cause(self, finding: Finding) -> bool:
        """Whether it is the failure that another finding's points were lost for."""
        costly = (other for other in self.findings if other.points)
        return has_trait(finding.code, Trait.STOPS_A_CELL) and any(finding in self.causes_of(other) for other in costly)

    @property
    def pending_findings(self) -> list[Finding]:
        """Those that points wait for, after the ones that say why the grader is in doubt."""
        pending = [finding for finding in self.findings if finding.pending]
        reasons = [finding for finding in self.findings if pending and finding.code == "saved-tree"]
        return self.with_causes([*reasons, *pending])

    def question_titles(self, finding: Finding) -> list[str]:
        """The title of the question that a finding about an answer belongs to. Its message does not name that."""
        return [
            one.title for one in self.criteria if one.id == finding.criterion and finding.code.startswith("answer-")
        ]

    def with_causes(self, findings: list[Finding]) -> list[Finding]:
        """Each after what caused it."""
        each_once = {id(shown): shown for finding in findings for shown in (*self.causes_of(finding), finding)}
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
    title: str = ""
    lang: str = "ja"
    students: list[Result]
    copy_hints: list[CopyHint] = []
    notes: list[str] = []
    """About the run as a whole, such as files that belong to no student."""
    data_files: list[str] = []
    """What every notebook could read."""
    withheld_files: int = 0
    """How many other files in the data folders they could not."""
    news: list[str] = Field(default=[], exclude=True)
    """What the command that returned this did, such as which grades it changed. It is not stored."""
    outdated_files: list[str] = Field(default=[], exclude=True)
    """Those that it could not replace, because another program has them open."""

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Read what `grade` wrote to a folder."""
        path = Path(folder, RESULTS)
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
        return [result for result in self.students if result.is_held_back]

    def __getitem__(self, student: str) -> Result:
        return {result.student: result for result in self.students}[student]

    def to_dataframe(self) -> "pandas.DataFrame":
        """One row per student, with a column per criterion."""
        import pandas

        columns = {"student", "name", "status", "score", "pending", "max_score", "automatic_score", "needs_review"}
        rows = [
            result.model_dump(include=columns)
            | {
                "verdict": (graded := result.model or result.tree) and graded.verdict,
                "findings": [finding.code for finding in result.findings],
                "is_final": result.is_final,
            }
            | {f"points.{criterion.id}": criterion.points for criterion in result.criteria}
            for result in self.students
        ]
        return pandas.DataFrame(rows).set_index("student")

    def _repr_html_(self) -> str:
        return str(self.to_dataframe().to_html())


def _reader(path: Path) -> Callable[[], str]:
    return lambda: path.read_text("utf-8")


class OtherFigure(_Model):
    """What a library's function returned. It is not recomputed."""

    function: str
    value: float
    cell: int


class Inspection(_Model):
    """What a notebook does, without a rubric."""

    models: list[ModelSummary]
    trees: list[TreeSummary]
    metrics: list[Metric]
    other_figures: list[OtherFigure] = []
    findings: list[Finding]
