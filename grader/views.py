"""The pictures, tables and cells of a report, as plain data. They are stored with the record that they belong to."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from grader.results import Scope
from grader.text import Text

MetricValue = float | list[list[int]]
Measure = Literal["entropy", "gini", "variance"]
"""The kind of impurity that a tree lowers."""


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants", defer_build=True)


class Question(Stored):
    subject: Text
    threshold: str | None = None
    """The first branch is at or below it."""
    levels: tuple[list[Text], list[Text]] | None = None
    """The values on each branch. With neither this nor a threshold, the first branch is those that have a value."""


class Outline(Stored):
    rows: str
    """Equal for nodes that hold the same rows."""
    counts: list[int]
    prediction: int
    question: Question | None = None
    children: list["Outline"] = []
    continues: bool = False
    """The tree goes on below, too deep to show."""


class TreePicture(Stored):
    outline: Outline
    classes: list[Text]
    settings: dict[str, Any]
    """Those that differ from scikit-learn's defaults."""


class Difference(Stored):
    """A node at which a student's tree and the reference part ways."""

    kind: Literal["tie", "split", "stops", "goes-on"]
    rows: str
    yours: Question | None
    theirs: Question | None


class Gain(Stored):
    attribute: Text
    value: float
    is_chosen: bool
    is_used: bool


class Contrast(Stored):
    """How a model was set up otherwise than the closest reference."""

    settings: dict[str, tuple[Any, Any]] = {}
    """The student's value, and the reference's."""
    rows: tuple[int, int, int] | None = None
    """How many the student used, how many the reference did, and how many both. None if they are the same rows."""
    left_out: list[Text] = []
    added: list[Text] = []
    own_columns: str = ""
    """The names of columns that stand for no single attribute."""
    altered: list[Text] = []
    """Attributes with values that are not the assignment's."""
    scaled: Literal["yours", "theirs"] | None = None
    """Which of the two scales its columns, where the other does not."""
    predicts: tuple[Text, Text] | None = None
    """What each predicts, where that differs."""


class TreeView(Stored):
    yours: TreePicture | None
    theirs: TreePicture | None
    differences: list[Difference]
    contrast: Contrast | None = None
    measure: Measure | None = None
    """None in older records, whose gains are information gains on the data set's own values."""
    entropy: float
    """The impurity before any split, whichever the `measure`. The name is part of the stored format."""
    gains: list[Gain]
    is_weighted: bool = False
    takes_the_best_split: bool = True
    trees_fitted: int


class MetricRow(Stored):
    name: str
    expected: MetricValue | None
    reference: MetricValue | None = None
    reported: MetricValue | None = None
    part: Text | None = None
    """The component that it describes."""
    saved: str | None = None
    """What the student's own run showed in its place, if that differs. Empty where it could not be read."""
    detail: str = ""
    outcome: Literal["right", "wrong", "unsure", "faulted"] | None = None
    """A faulted value is worked out rightly, and costs points for another reason."""
    cell: int | None = None


class Misclassified(Stored):
    index: int
    values: list[Text]
    predicted: Text


class Performance(Stored):
    """A model's predictions for one kind of rows."""

    scope: Scope
    size: int
    """For a cross-validation, the number of folds."""
    metrics: list[MetricRow]
    classes: list[Text] = []
    """Empty for all but a classifier's predictions, as is the rest."""
    matrix: list[list[int]] = []
    error_count: int = 0
    error_columns: list[Text] = []
    errors: list[Misclassified] = []


class Marks(Stored):
    kind: Literal["dots", "rings", "crosses", "centres", "line", "dashes", "segments", "columns"]
    """Segments join the points two by two. Columns stand between successive values of `x`."""
    x: list[float]
    y: list[float]
    group: int | None = None
    """Its colour, and its place in the legend. None for the colour of ink."""


class Regions(Stored):
    """A grid of answers behind a plot."""

    x: tuple[float, float]
    y: tuple[float, float]
    """Where the middles of the first and the last cell lie."""
    groups: list[list[int]]


class Plot(Stored):
    x_title: Text
    y_title: Text | None
    """None where the height only keeps marks apart."""
    marks: list[Marks]
    regions: Regions | None = None
    legend: list[Text] = []
    about: Text


class Bars(Stored):
    title: Text
    labels: list[Text]
    values: list[float]


class Parameters(Stored):
    """What a model learned, as a table."""

    columns: list[Text]
    rows: list[tuple[Text, list[float]]]


class ModelPicture(Stored):
    """Any model in the data's own words. A family fills in the parts that suit it."""

    estimator: str
    settings: dict[str, Any]
    formula: Text | None = None
    plot: Plot | None = None
    bars: Bars | None = None
    parameters: Parameters | None = None
    tree: TreePicture | None = None
    losses: Plot | None = None
    """Step by step, where the notebook kept them."""


class ModelView(Stored):
    name: str
    title: Text | None
    """Both are given for one of several named models."""
    yours: ModelPicture
    theirs: ModelPicture | None
    contrast: Contrast | None
    models_fitted: int
    performances: list[Performance]


class LectureStep(Stored):
    part: str
    cell: int | None
    """Where the notebook shows it rightly, if anywhere."""


class ShownOutput(Stored):
    kind: str
    mime: str
    content: str


class ShownCell(Stored):
    """As the student wrote it and a run printed it: nothing here is safe to put into a page yet."""

    number: int
    kind: Literal["code", "markdown", "raw"]
    source: str
    id: str = ""
    """By which Colab finds the cell."""
    pictures: dict[str, str] = {}
    outputs: list[ShownOutput] = []
    saved: list[ShownOutput] = []
    """What the student's file holds, as far as it differs in substance from `outputs`."""
    saved_is_cut: bool = False


class Details(Stored):
    tree: TreeView | None = None
    performances: list[Performance] = []
    """The tree's."""
    models: list[ModelView] = []
    """All graded models but a lone tree."""
    lecture: list[LectureStep] = []
    cells: list[ShownCell] | None = None
    """None where no notebook ran."""
    criteria_by_code: dict[str, str] = {}
    """The criterion in which the rubric charges each mistake."""
    expected: dict[str, list[str]] = {}
    """By criterion, what the solution shows for the parts that were not right."""
    imported_html: str = ""
    """These sections as a release without a gradebook wrote them."""
