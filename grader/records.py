"""What is kept of a graded attempt. Results are decided from it, and reports drawn from it, without any analysis.

Records are stored for good, so a new field needs a default. Texts are kept in every language, as they were worded then.
"""

from typing import Literal

from grader.results import AnswerSummary, Metric, ModelSummary, Status, TreeSummary
from grader.text import Text
from grader.views import ModelPicture, Stored, TreePicture

Exhibit = Literal["text", "figures", "link", "answer"]
"""A part of a student's work that a person looks at to mark a criterion."""


Rate = str | float
"""The code whose deduction is charged in a criterion, or the share of the criterion's points that is."""


class Level(Stored):
    title: Text
    points: float


class CriterionTerms(Stored):
    id: str
    title: Text
    description: Text
    points: float
    is_manual: bool = False
    show: list[Exhibit] = []
    """Empty for the whole notebook."""
    levels: list[Level] = []

    @property
    def shows_online_text(self) -> bool:
        return "link" in self.show or "text" in self.show


class Terms(Stored):
    """What a rubric offered."""

    criteria: list[CriterionTerms]
    """Only those that have points."""
    max_score: float
    pass_mark: float

    @property
    def manual_criteria(self) -> dict[str, CriterionTerms]:
        return {criterion.id: criterion for criterion in self.criteria if criterion.is_manual}


Deductions = dict[str, dict[str, float]]
"""The points that a rubric deducts, by criterion and code."""


class Price(Stored):
    """What a finding would cost if it were the only one."""

    criterion: str | None = None
    """The one that it belongs to."""
    costs: dict[str, float] = {}
    rates: dict[str, Rate] = {}
    """Where each cost comes from, so that it can follow a change of the rubric's points."""
    cause: str = ""
    """Findings with the same cause are charged once."""
    doubt: Literal["unchecked", "suspected"] | None = None
    """With a doubt, the costs are pending. A review gives unchecked points, and confirms a suspected loss."""
    follows: int | None = None
    """The position of the failure that kept this from running."""


class ProvenMend(Stored):
    cell: int
    old: str
    new: str
    score: float
    """The automatic score of the notebook with it."""
    prices: list[Price] = []
    """Those of the findings that are left with it."""


class RecordedFinding(Stored):
    code: str
    subject: str = ""
    """The metric, attribute or criterion, for a code that a cell can have several of."""
    model: str = ""
    cell: int | None = None
    seen_in: int | None = None
    line: str = ""
    heading: str = ""
    mend: ProvenMend | None = None
    also_in: int | None = None
    """Where it stood before a likelier cause was found. A decision may name that cell too."""
    message: Text
    hint: Text
    needs_review: bool = False
    price: Price = Price()

    @property
    def id(self) -> str:
        subject = f":{self.subject}" if self.subject else ""
        return f"{self.code}{subject}@{self.cell}" if self.cell else f"{self.code}{subject}"


class Trace(Stored):
    """Something that a copy of the notebook would inherit."""

    kind: str
    value: str
    cell: int | None


class Answer(Stored):
    """The graded model, for the overview's gallery."""

    group: str
    """Equal for models that learned the same, and are both valid or both not."""
    picture: TreePicture | ModelPicture
    title: Text | None = None
    """That of a named model."""


class Record(Stored):
    """The bulky part of a report, `views.Details`, is stored beside this."""

    status: Status
    terms: Terms
    findings: list[RecordedFinding]
    tree: TreeSummary | None = None
    models: list[ModelSummary] = []
    metrics: list[Metric] = []
    answer: Answer | None = None
    more_answers: list[Answer] = []
    """Those of further named models."""
    shown: dict[str, list[AnswerSummary]] = {}
    """By criterion, what the student gave for its parts."""
    traces: list[Trace] = []
    share_links: list[str] = []
    """The Colab and Drive addresses in the notebook's cells."""
    lacking_files: list[str] = []
    files_to_supply: list[str] = []
    """Those of the lacking ones that points are pending for."""
    lacking_packages: list[str] = []
    error: str = ""
    """For the instructor: how the grader failed."""

    @property
    def graded_models(self) -> list[ModelSummary]:
        """An older record has only its tree."""
        return self.models or ([self.tree.as_model()] if self.tree else [])

    @property
    def answers(self) -> list[Answer]:
        return [self.answer, *self.more_answers] if self.answer else []

    @property
    def doubts(self) -> list[str]:
        return sorted({finding.code for finding in self.findings if finding.needs_review})
