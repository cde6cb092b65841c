"""What the solution gave for one part of a rubric, and the verdict on a student's answer to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import JsonValue

from grader.evidence import FunctionCall, Inputs, Series
from grader.execution.job import Sample
from grader.part_kinds import Freedom, Kind
from grader.views import Stored

Scope = Literal["training", "held-out", "cross-validated"]


class Setup(Stored):
    """How a model was made."""

    estimator: str
    settings: dict[str, JsonValue] = {}
    """Those that differ from the defaults, or that a sweep tried."""
    defaults: dict[str, JsonValue] = {}
    """The other settings."""
    rows: int = 0
    width: int = 0
    folds: int = 0
    is_scaled: bool = False
    reduction: str = ""
    """The step, such as PCA, that made its few columns from many."""
    is_prepared_on_test_rows: bool = False
    is_tested_otherwise: bool = False
    """Its test rows were prepared differently from its training rows."""
    has_a_leak: bool = False
    digest: tuple[float, ...] = ()
    """One number for each column, in rising order. They tell whether two models had the same data."""

    def setting(self, name: str) -> JsonValue:
        return self.width if name == "width" else self.settings.get(name, self.defaults.get(name))


class Claim(Stored):
    """What a value of the solution is, so that it can be worked out for another model."""

    name: str
    scope: Scope
    setup: Setup
    tried: dict[str, list[JsonValue]] = {}
    """For the results of a sweep, the values of each setting that it varied."""
    count: int = 1
    picks: Literal["", "highest", "lowest"] = ""
    """For a choice: it shows the settings that did best."""
    threshold: float | None = None
    """Where the solution turns probabilities into classes at one of its own."""
    swept: list[str] = []
    """Settings whose values the solution found by a sweep of its own."""


class Expected(Stored):
    """One answer of the solution."""

    kind: Kind
    cell: int
    position: int = 0
    line: str = ""
    inputs: Inputs = Inputs()
    form: str = ""
    """That of a `Display`, or the kind of a plot or a preparation."""
    text: str = ""
    """As a person would be told it."""
    values: list[float] = []
    decimals: int | None = None
    """Where the solution rounded them."""
    alternatives: list[tuple[float, float]] = []
    """Some of them, each with another value that is as right."""
    p_values: list[float] = []
    words: list[str] = []
    shape: list[int] = []
    leading: list[str] = []
    first_column: list[str] = []
    labelled: dict[str, float] = {}
    """For a single column or a dictionary, the value of each label."""
    among: list[float] = []
    """The numbers by which the solution made a choice or a count."""
    series: list[Series] = []
    claims: list[Claim] = []
    name: str = ""
    """Of a function, a file or a variable."""
    calls: list[FunctionCall] = []
    table: list[list[str]] = []
    """A written file, with its header."""
    columns: list[tuple[int, float, float]] = []
    is_hidden: bool = False
    """A kit knows only its kind."""

    @property
    def may_vary(self) -> bool:
        """With another seed or model."""
        return self.inputs.uses_a_model or self.inputs.uses_chance or bool(self.claims)

    def without_code(self) -> "Expected":
        series = [one.model_copy(update={"line": "", "function": ""}) for one in self.series]
        return self.model_copy(update={"line": "", "series": series})

    def hidden(self) -> "Expected":
        """The names of a function and of a file's columns are part of the question."""
        header = [*self.table[:1], *([] for _ in self.table[1:])]
        name = self.name if self.kind in ("function", "file") else ""
        return Expected(kind=self.kind, cell=0, name=name, table=header, is_hidden=True)


@dataclass(frozen=True)
class Truth:
    """The hidden labels for a file of predictions."""

    labels: Mapping[str, str]
    metric: str
    pass_score: float


@dataclass(frozen=True, eq=False)
class AskedPart:
    criterion: str
    share: float
    """Of the criterion's points."""
    expected: Expected
    free: frozenset[Freedom] = frozenset()
    tolerance: float = 0
    needs_colours: bool = False
    least: float | None = None
    """For a model's score, the lowest that shows that it learned."""
    truth: Truth | None = None
    sample: Sample | None = None
    resampled: Expected | None = None
    """The solution's answer on that sample of the rows."""
    picks: str = ""
    """What alone is asked for: a table's "highest" or "lowest", a test's "p-value", or a plot's "last" line."""
    needs_scores: bool = True
    is_by_chance: bool = False
    """The solution draws unseeded random numbers for it, so nobody could repeat its value."""
    is_working: bool = False
    """The question's last value is computed from it, or its choice is made by it."""
    is_an_alternative: bool = False
    """Of a question's alternatives, one is enough."""

    @property
    def is_free(self) -> bool:
        is_a_learning_curve = any("rows" in claim.tried for claim in self.expected.claims)
        return self.is_by_chance or is_a_learning_curve or (bool(self.free) and self.expected.may_vary)


@dataclass(frozen=True)
class AnswerKey:
    parts: list[AskedPart]
    counts_own_tables: bool
    """The assignment's data is typed in or generated."""


Slip = tuple[str, str]
"""One way in which a student's model differs from the solution's, with the setting's name if it is a setting."""


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["right", "wrong", "typed", "missing", "unchecked"]
    cell: int | None = None
    line: str = ""
    shown: str = ""
    """The student's answer."""
    variant: str = ""
    details: Mapping[str, str] = field(default_factory=dict)
    used: tuple[object, ...] = ()
    """The outputs and series that hold the answer."""
    fits: frozenset[int] = frozenset()
    """Those whose results it shows."""
    slips: frozenset[Slip] = frozenset()
    score: float | None = None
    """That of a file, on the hidden labels."""
    wants_the_sample: bool = False
    """A run on the part's sample of rows would settle it."""
