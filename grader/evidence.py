"""What was observed while a notebook ran.

Evidence comes from a process that ran student code, so every record is validated here before anything reads it.
Labels are text ("1" for 1, 1.0 and True alike); the outputs of a multi-output target are joined with "|".
"""

import math
from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

LEAF = -1
OWN_CODE = "hand-written"
"""The estimator of a fit that the notebook's own loop or formula made."""
ProblemType = Literal["classification", "regression", "clustering"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants", defer_build=True)


class Event(Frozen):
    cell: int
    """Position in the notebook, from 1, counting text cells too."""
    step: int = 0
    """Position among all events of the run."""


class Table(Event):
    """The numbers that a model was given, stored once however often they are used. A large table keeps a sample."""

    event: Literal["table"] = "table"
    id: int
    columns: list[list[float]] = Field(min_length=1)
    names: list[str] | None = None
    shape: tuple[int, int] | None = None
    sample: list[int] | None = None
    """For a large table, its full shape and the positions of the rows in `columns`. A wide one also loses columns."""

    @property
    def size(self) -> int:
        return self.shape[0] if self.shape else len(self.columns[0])

    @property
    def width(self) -> int:
        return self.shape[1] if self.shape else len(self.columns)

    @property
    def is_whole(self) -> bool:
        return self.sample is None

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        kept = range(self.size) if self.sample is None else self.sample
        if {len(column) for column in self.columns} != {len(kept)} or not kept:
            raise ValueError("columns differ in length")
        if self.sample and not 0 <= min(self.sample) <= max(self.sample) < self.size:
            raise ValueError("the sample lies outside the table")
        if self.names is not None and len(self.names) != len(self.columns):
            raise ValueError("names do not match the columns")
        return self


class Site(Frozen):
    """The notebook's own code for a recorded call. Parts that could not be found are empty."""

    line: str = ""
    """The line of the cell that was running."""
    call: str = ""
    """The call itself, such as `model.fit(X, y)`."""
    in_function: bool = False
    """The call stands in a function, so its names need not be the notebook's variables."""


class Stage(Event):
    """A table as one statement left it in a variable. `cell` is that statement's."""

    event: Literal["stage"] = "stage"
    id: int
    variable: str
    statement: int
    """Counts the top-level statements that have run."""
    line: str
    sources: list[int]
    """The stages that the statement read."""
    names: list[str]
    columns: list[list[float]] = Field(min_length=1)
    """Words are numbered in their alphabetical order."""
    vocabularies: list[list[str]]
    """For each column, its words in that order. Empty for numbers, and for very many words."""
    index: list[int] | None

    @property
    def size(self) -> int:
        return len(self.columns[0])

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        lengths = {*map(len, self.columns), self.size if self.index is None else len(self.index)}
        if len(lengths) > 1 or not self.size or {len(self.names), len(self.vocabularies)} != {len(self.columns)}:
            raise ValueError("the columns, names and index do not fit together")
        for words, column in zip(self.vocabularies, self.columns, strict=True):
            if words and not all(math.isnan(number) or 0 <= number < len(words) for number in column):
                raise ValueError("a number stands for no word")
        if any(source >= self.id for source in self.sources):
            raise ValueError("a stage is made from earlier ones")
        return self


class Node(Frozen):
    left: int
    right: int
    feature: int
    threshold: float
    missing_go_left: bool
    samples: int
    value: list[list[float]]
    """For each output, the share of each class. A regression tree has the mean instead."""


class Settings(Frozen):
    """A tree's constructor arguments, with scikit-learn's defaults."""

    criterion: str = "gini"
    splitter: str = "best"
    max_depth: int | None = None
    min_samples_split: int | float = 2
    min_samples_leaf: int | float = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: int | float | str | None = None
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    class_weight: str | None = None
    ccp_alpha: float = 0.0
    monotonic_cst: list[int] | None = None


class Tree(Frozen):
    nodes: list[Node] = Field(min_length=1)
    classes: list[list[str]] | None
    """For each output, its labels in the order of `Node.value`. None for a regression tree."""
    settings: Settings
    seeded: bool
    weights: list[float] | None = None
    """Each row's weight, with `sample_weight` and `class_weight` multiplied."""
    splitter_seed: int | None = None
    """The one random number that scikit-learn drew for it, with which the same tree can be grown again."""
    edited: bool = False
    """The notebook changed the nodes after scikit-learn had grown them."""


class Array(Frozen):
    shape: list[int]
    values: list[float]
    """Row by row."""

    @model_validator(mode="after")
    def _has_its_shape(self) -> Self:
        if math.prod(self.shape) != len(self.values) or min(self.shape, default=1) < 1:
            raise ValueError("the values do not have that shape")
        return self


ColumnId = tuple[int, str]
"""The number of the table that a column entered with, and its name. Loaded tables have positive numbers."""


class RowSet(Event):
    """An event about some rows of a table."""

    row_hints: list[list[int]] = []
    """Where the rows may have come from, by their ids first and then by a pandas index. -1 marks a made-up row."""
    entered_with: int | None = None
    """The table in which the first hint counts them, if their ids were followed all the way."""
    steps: list[int] = []
    """The preparation steps that the values went through."""


Method = Literal["library", "solver", "loop", "formula"]


class OwnFit(Frozen):
    """How a fit came about that no library's estimator made. Analysis reads it from the recorded values."""

    method: Method
    rounds: int = 0
    """Of its loop, where that is known."""
    has_moved: bool = True
    """False for a solver that returned its start."""
    losses: list[tuple[float, float]] = []
    """Each is a step and the loss there."""
    is_shown: bool = True
    """For a tree, that it is printed or drawn."""


class Fit(RowSet):
    """A fitted model. A tree that is edited afterwards is recorded again, as it then stands."""

    event: Literal["fit"] = "fit"
    id: int
    estimator: str
    """The class, or a function such as `polyfit`."""
    table: int
    labels: list[str]
    """The target. For a clusterer, the cluster that it gave each row."""
    problem: ProblemType = "classification"
    kinds: list[str] = []
    """The library's classes that the estimator derives from, its own first. Empty for a function."""
    module: str = ""
    """The module of the first of those classes."""
    wraps: list[str] = []
    """Those of the model inside a wrapper such as `OneVsRestClassifier`. `settings` holds that model's too."""
    settings: dict[str, JsonValue] = {}
    changed: list[str] = []
    """The settings that differ from their defaults."""
    learned: dict[str, Array] = {}
    """Small fitted attributes, such as `coef_`. A tree has `tree` instead."""
    is_weighted: bool = False
    is_oversampled: bool = False
    """imbalanced-learn made up some of its rows, as SMOTE does."""
    is_undersampled: bool = False
    feature_columns: list[ColumnId] | None = None
    label_columns: list[ColumnId] | None = None
    """The columns that each argument was made from. None where the tracer lost sight of them."""
    has_own_code: bool = False
    """The estimator, or one of its settings, is defined in the notebook."""
    after_chance: bool = False
    """Unseeded random numbers were drawn before this fit."""
    by_chance: bool = False
    """Unseeded random numbers were drawn before this fit ended."""
    in_fold: bool = False
    stands_for_folds: bool = False
    """The library fitted it for the last fold of a cross-validation."""
    tree: Tree | None = None
    site: Site = Site()
    table_from: list[int] = []
    labels_from: list[int] = []
    """The stages that each argument was made from."""
    own: OwnFit | None = None

    @property
    def method(self) -> Method:
        return self.own.method if self.own else "library"

    @property
    def library_estimator(self) -> str:
        return self.kinds[0] if self.kinds else self.estimator


class ModelResponse(Event):
    """What a cell's last models answer when the grader asks them. The notebook saw none of this."""

    event: Literal["response"] = "response"
    fit: int
    predicted: list[str]
    """For its training rows."""
    regions: list[str] = []
    """With two columns, the classes of a square grid over their range, from the lowest row up."""
    importances: list[float] = []


class CrossValidation(Event):
    event: Literal["cross-validation"] = "cross-validation"
    fit: int
    """The last fold's model, or the best one of a search."""
    name: str
    """The metric. Errors are positive."""
    scores: list[float] = Field(min_length=1)
    """One for each fold."""
    is_pooled: bool = False
    """The notebook asked only for each row's prediction. The one score is the grader's, over all of them."""


class Split(Event):
    """The labels as `train_test_split` divided them."""

    event: Literal["split"] = "split"
    training: list[str]
    held_out: list[str]
    variables: list[str] = Field([], max_length=4)
    """The four variables that its result was unpacked into, if it was."""


class Prediction(RowSet):
    event: Literal["prediction"] = "prediction"
    id: int
    fit: int
    table: int
    labels: list[str]
    feature_columns: list[ColumnId] | None = None
    is_from_probabilities: bool = False
    """The notebook asked for probabilities, and `labels` are the likeliest classes."""
    site: Site = Site()
    table_from: list[int] = []


class Preparation(RowSet):
    """A step that learned from some rows before a model did."""

    event: Literal["preparation"] = "preparation"
    id: int
    kind: Literal["scaler", "search", "statistic", "other"]
    estimator: str
    size: int
    site: Site = Site()
    given: list[list[float]] = []
    """For a PCA, some values of its first columns. The model behind it no longer shows whether they were scaled."""


class Selection(Event):
    """The notebook picked the best of several results, or made a model's setting from them."""

    event: Literal["selection"] = "selection"
    predictions: list[int]
    site: Site = Site()


class Importances(Event):
    """The notebook read a model's `feature_importances_`."""

    event: Literal["importances"] = "importances"
    fit: int
    values: list[float]
    site: Site = Site()


class Chart(Event):
    """A matrix or a bar chart, with the labels that it was drawn under. Bars are rows of one value."""

    event: Literal["chart"] = "chart"
    kind: Literal["matrix", "bars"]
    title: str = ""
    row_title: str = ""
    column_title: str = ""
    rows: list[str]
    columns: list[str]
    values: list[list[float]]

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if [len(row) for row in self.values] != [len(self.columns)] * len(self.rows):
            raise ValueError("the labels do not match the values")
        return self


class Points(Frozen):
    x: list[float] = Field(min_length=1)
    y: list[float]
    group_sizes: list[int] = []
    """How many have each colour."""

    @model_validator(mode="after")
    def _are_pairs(self) -> Self:
        if len(self.x) != len(self.y):
            raise ValueError("x and y differ in length")
        return self


class Plot(Event):
    """The lines and dots of one pair of axes. Long ones are thinned out."""

    event: Literal["plot"] = "plot"
    title: str = ""
    """With its legend and other words."""
    lines: list[Points]
    dots: list[Points]


class Drawing(Event):
    event: Literal["drawing"] = "drawing"
    fit: int | None
    """None for a tree that the notebook did not fit itself, such as one of a forest's."""
    function: str
    feature_names: list[str] | None = None
    class_names: list[str] | None = None
    site: Site = Site()


class MetricCall(Event):
    event: Literal["metric"] = "metric"
    id: int = 0
    name: Literal["accuracy", "precision", "recall", "f1", "confusion_matrix", "crosstab"]
    first: list[str]
    second: list[str]
    first_from: int | None = None
    second_from: int | None = None
    """The prediction that this very array came from, where that is known."""
    first_name: str = ""
    second_name: str = ""
    """The name of the column, for a side that was one."""
    first_is_target: bool = False
    second_is_target: bool = False
    """This very object was given to a `fit` as its labels."""
    labels: list[str] = []
    """What each entry of `values` describes; for a matrix, its rows and columns. Empty for a single number."""
    average: Literal["micro", "macro", "weighted"] | None = None
    values: list[float]
    """The result, flattened."""
    class_names: list[str] = []
    """What a report calls each of `labels`."""
    site: Site = Site()


class ScoreCall(Event):
    """A call of a metric for regression or clustering."""

    event: Literal["score"] = "score"
    id: int = 0
    name: Literal["r2", "mse", "rmse", "mae", "silhouette"]
    first: list[float]
    """Empty for a silhouette."""
    second: list[float] = Field(min_length=1)
    """For a silhouette, the clusters."""
    first_from: int | None = None
    second_from: int | None = None
    value: float
    second_made_from: int | None = None
    """The one prediction that `second` was made from without any other data, as by rounding it."""
    site: Site = Site()


class Calculation(Event):
    """A statement that works on tables with the notebook's own arithmetic, as an algorithm written by hand does."""

    event: Literal["calculation"] = "calculation"
    line: str
    operations: int
    """Counted in its code, and in that of the notebook's functions which it uses."""
    repeats: bool
    is_recursive: bool
    """Or it uses a class of the notebook's own."""
    uses_a_solver: bool
    sorts: bool = False
    uses_a_fit: bool
    """It reads something that a library's model gave."""
    columns: list[list[float]]
    """The start of each column of numbers that it read."""


class OtherScores(Event):
    """Scores that a library returned and that are not recomputed, such as an AUC."""

    event: Literal["other-scores"] = "other-scores"
    id: int = 0
    name: Literal["r2", "auc", ""] = ""
    """Given for the metrics that are often mistaken for accuracy."""
    function: str = ""
    """Given for one that returned a single number, which nothing else records."""
    values: list[float]


class Sources(Frozen):
    """What a shown value was made from. A prediction stands for itself, and not for the rows that it was given."""

    predictions: list[int] = []
    metrics: list[int] = []
    """The ids of calls of a library's metrics."""
    fits: list[int] = []
    """The fits whose learned attributes it read."""
    typed: list[float] = []
    loop_lengths: list[int] = []
    """The length of each typed `range` whose counter took part."""
    variables: dict[str, int] = {}
    """The variables that took part and held a count of a model's results, such as `tp`."""
    uses_labels: bool = False
    """It reads the columns that its predictions' model was fitted to predict."""
    uses_other_data: bool = False
    uses_a_size: bool = False
    is_partial: bool = False
    """Predictions were cut short, as by a slice."""
    is_rounded: bool = False
    rounded_shares: list[float] = []
    """The results of rounding that lie between 0 and 1. Times 100, they claim no more precision than they had."""
    is_incomplete: bool = False
    """Some of it was made where the tracer does not look."""


class ShownNumber(Frozen):
    value: float
    sources: Sources


class ShownTable(Frozen):
    """A small pandas table or a square array of counts, with each cell as text."""

    rows: list[str]
    columns: list[str]
    cells: list[list[str]]
    row_title: str = ""
    column_title: str = ""

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if [len(row) for row in self.cells] != [len(self.columns)] * len(self.rows):
            raise ValueError("the labels do not match the cells")
        return self


class Shown(Frozen):
    """The values behind one `print`, one `display` or a cell's last expression."""

    line: str
    sources: Sources
    numbers: list[ShownNumber] = []
    """The single numbers that went into it, before they were formatted."""
    tables: list[ShownTable] = []
    caption: str | None = None
    """If it shows a pandas table, the words that are printed beside that."""


class Output(Event):
    event: Literal["output"] = "output"
    kind: Literal["stdout", "stderr", "result", "display", "error", "clear"]
    data: dict[str, str]
    """Content by MIME type, with images in base64."""
    shown: Shown | None = None


FailureKind = Literal[
    "error", "input", "self-check", "package", "network", "file", "denied", "library", "unlike-colab", "machine",
    "timeout", "notebook-timeout", "memory", "crash", "processes", "disk",
]  # fmt: skip


class Failure(Event):
    event: Literal["failure"] = "failure"
    kind: FailureKind
    name: str = ""
    message: str = ""
    line: str = ""
    subject: str = ""
    """The missing package, file or variable."""
    cause: int | None = None
    """The cell of an earlier failure that this one follows from."""
    blocked_calls: list[str] = []
    """Functions that would have been called had the cell gone on."""
    after_chance: bool = False
    call: str = ""
    """The notebook's call, such as `df.corr()`, if a library raised the error."""
    unknown: str = ""
    alternatives: list[str] = []
    """A name that was not found, and the closest ones that exist."""
    columns: list[str] = []
    """Those with gaps or words, where a model refused its table for that."""


class Note(Event):
    event: Literal["note"] = "note"
    kind: Literal[
        "installed", "missing-program", "stood-in", "asked-input", "replayed-input",
        "output-capped", "evidence-capped", "plots-capped", "unrecorded", "stale-data", "stale-value",
        "busy-machine", "read", "downloaded", "older-library", "table-too-large", "step-drawn", "plotted",
        "ranked-classes", "values-capped",
    ]  # fmt: skip
    subject: str = ""
    replacement: str = ""
    line: str = ""
    """For a call that only an older library accepted: today's way to write it, and where it stands."""


class Frame(Event):
    """A whole table. Those of a library's loader are always recorded, and others only for writing a rubric."""

    event: Literal["frame"] = "frame"
    csv: str
    class_names: list[str] = []
    origin: Literal["loader", "file", "joined", "own"] = "own"
    """The notebook's own tables are those that it typed in or generated."""


class Timing(Event):
    """The processor time that a cell took."""

    event: Literal["timing"] = "timing"
    seconds: float


class Progress(Event):
    event: Literal["ready", "cell", "done"]


class Inputs(Frozen):
    """What a possible answer was computed from. The events from here on are recorded only for a rubric with parts."""

    columns: list[str] = []
    """The names of loaded columns, as far as they are few."""
    uses_loaded_data: bool = False
    uses_own_table: bool = False
    """One that the notebook typed in or generated."""
    uses_a_size: bool = False
    uses_chance: bool = False
    """Its rows were split or drawn at random."""
    predictions: list[int] = []
    fits: list[int] = []
    uses_a_metric: bool = False
    uses_a_step: bool = False
    rankings: list[int] = []
    is_incomplete: bool = False

    @property
    def uses_a_model(self) -> bool:
        return bool(self.predictions or self.fits or self.uses_a_metric)

    @property
    def is_known_to_be_computed(self) -> bool:
        return self.uses_loaded_data or self.uses_a_model or self.uses_a_step or self.uses_a_size or bool(self.rankings)


class Statement(Event):
    """An event with the notebook's code that made it."""

    line: str = ""
    position: int = 0
    """The number of the cell's line at which the running top-level statement starts."""
    inputs: Inputs = Inputs()


class Item(Frozen):
    """Something that is shown, taken apart. One `print` may show several."""

    inputs: Inputs = Inputs()
    values: list[float] = []
    """Its computed numbers as they are shown, or before an f-string rounded them."""
    words: list[str] = []
    """Its computed texts."""
    labels: list[str] = []
    """Its index, columns or keys."""
    leading: list[str] = []
    """The label and cells of a table's first row."""
    first_column: list[str] = []
    """Of a short table. It often names the rows."""
    shape: list[int] = []


class Display(Statement, Item):
    """One `print`, one `display` or a cell's last value, taken apart."""

    event: Literal["display"] = "display"
    text: str = ""
    """What it shows as text. That of a table or a list is in the other fields."""
    unrounded: list[tuple[float, float]] = []
    """The results of `round` among its values, each with the number that was rounded."""
    alternatives: list[tuple[float, float]] = []
    """The standard deviations and variances among them, each with its value for the other `ddof`."""
    p_values: list[float] = []
    """Those of them that a statistical test gave as such."""
    typed: list[float] = []
    form: Literal["value", "summary", "overview", "rows", "preview"] = "value"
    """An overview is a library's ready-made one, such as `describe`. A preview shows rows as they were loaded."""
    is_rounded: bool = False
    items: list[Item] = []
    """If it shows a few things, each of them."""


class Ranking(Event):
    """A few numbers that the notebook picked the best of, sorted, or compared with a limit."""

    event: Literal["ranking"] = "ranking"
    id: int
    values: list[float]


class Series(Frozen):
    """One line, one set of dots or bars, or one matrix of a plot."""

    kind: Literal["line", "dots", "bars", "histogram", "matrix", "other"]
    x: list[float] = []
    """For a histogram, the edges of its bins. For very many dots, quantiles, as `y` then is."""
    y: list[float] = []
    size: int = 0
    correlation: float = 0
    colours: int = 1
    function: str = ""
    """The one that the notebook called to draw it."""
    line: str = ""
    position: int = 0
    inputs: Inputs = Inputs()


class Panel(Event):
    """All that one pair of axes shows."""

    event: Literal["panel"] = "panel"
    series: list[Series] = Field(min_length=1)
    title: str = ""
    """For Plotly, with the legend. A `Plot` has that of Matplotlib's axes."""


class Comparison(Event):
    """The notebook held a model's predictions against true values."""

    event: Literal["comparison"] = "comparison"
    prediction: int
    truth: list[str] = Field(min_length=1)
    predicted: list[str] = []
    """What it compared, if that was made from the predictions, as by a threshold."""
    probabilities: list[list[float]] = []
    """For each of `classes`. A decision function gives one list of scores."""
    classes: list[str] = []

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if {len(self.predicted), *map(len, self.probabilities)} - {0, len(self.truth)}:
            raise ValueError("the sides differ in length")
        return self


class Trial(Frozen):
    settings: dict[str, JsonValue]
    scores: list[float] = Field(min_length=1)
    """One for each fold."""
    training_scores: list[float] = []


class Sweep(Event):
    """Settings that a library tried in turn: a search, a validation curve or a learning curve."""

    event: Literal["sweep"] = "sweep"
    fit: int
    """One of the models that it fitted."""
    name: str
    trials: list[Trial] = Field(min_length=1)


class Division(Statement):
    """A call of `train_test_split`."""

    event: Literal["division"] = "division"
    sizes: tuple[int, int]
    digest: int
    """Of the positions of the test rows."""


class Contents(Statement):
    """Columns that a statement left in its variables, and that none had held before."""

    event: Literal["contents"] = "contents"
    variable: str
    columns: list[tuple[int, float, float]]
    """Each one's number of values, mean and deviation. Texts count by their hashes."""


class FunctionCall(Event):
    """A function of the notebook, called by the grader after the last cell."""

    event: Literal["function-call"] = "function-call"
    name: str
    arguments: str
    """Both are JSON, as `kernel/answers/functions.py` writes it."""
    result: str = ""
    error: str = ""
    was_stopped: bool = False


class WrittenFile(Event):
    event: Literal["written-file"] = "written-file"
    name: str
    text: str
    is_cut: bool = False


class Value(Frozen):
    """A number or a small table that a variable held. The events from here on are recorded for fits by hand."""

    name: str
    size: int = Field(ge=0)
    """Its rows, and 0 for a single number. A long history keeps fewer in `columns`, and a large table none."""
    columns: list[list[float]] = []
    names: list[str] = []
    words: list[list[str]] = []
    """For each column of words, what its numbers stand for."""
    rows: list[int] = []
    """Their ids, where the tracer has followed them."""
    is_from_a_library: bool = False
    """It was made from a library's fit."""

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        lengths = set(map(len, self.columns))
        if len(lengths) > 1 or 0 in lengths or len(self.rows) not in (0, self.size) or not (self.size or lengths):
            raise ValueError("the columns and rows do not fit together")
        if {len(self.names), len(self.words)} - {0, len(self.columns)}:
            raise ValueError("names do not match the columns")
        return self


class Snapshot(Event):
    """The values that are new at one moment: around a loop, in a round, at a function's end, or after a statement.

    A "call" is that of a recursive function, and has all its arguments.
    """

    event: Literal["snapshot"] = "snapshot"
    moment: Literal["statement", "before", "round", "loop", "return", "call"]
    line: str
    values: list[Value]
    place: int = -1
    """Equal for the snapshots of one checkpoint in the code."""
    depth: int = 0
    """Of the recursion. It is -1 for any but the first item that a loop takes from a stack or a queue."""
    rounds: int = 0
    """For a loop over a range, its length."""
    sizes: list[int] = []
    """Of all the tables that the loop or the function names, new or not."""


class Literals(Event):
    """The numbers that are typed in a statement which is about to run, without their signs."""

    event: Literal["literals"] = "literals"
    line: str
    values: list[float]


class SolverRun(Event):
    event: Literal["solver"] = "solver"
    function: str
    line: str
    start: list[float]
    result: list[float] = Field(min_length=1)
    succeeded: bool
    points: list[list[float]]
    losses: list[float]
    """The objective's value at some of the points that the solver tried."""

    @model_validator(mode="after")
    def _has_a_loss_for_each_point(self) -> Self:
        if list(map(len, self.points)) != [len(self.result)] * len(self.losses):
            raise ValueError("the points do not match the losses")
        return self


class Agreement(Event):
    """Two rows of classes that the notebook compared, as arrays or pair by pair. Words are numbered."""

    event: Literal["agreement"] = "agreement"
    first: list[float] = Field(min_length=1)
    second: list[float]

    @model_validator(mode="after")
    def _are_pairs(self) -> Self:
        if len(self.first) != len(self.second):
            raise ValueError("the sides differ in length")
        return self


AnyEvent = Annotated[
    Table | Stage | Preparation | Selection | Fit | Prediction | Importances | Drawing | Chart | MetricCall
    | OtherScores | ModelResponse | CrossValidation | Split | Plot | ScoreCall | Calculation | Output | Failure | Note
    | Frame | Timing | Progress
    | Display | Ranking | Panel | Comparison | Sweep | Division | Contents | FunctionCall | WrittenFile
    | Snapshot | Literals | SolverRun | Agreement,
    Field(discriminator="event"),
]  # fmt: skip


Kind = TypeVar("Kind", bound=Event)


class Evidence(Frozen):
    """Everything recorded in one run of one notebook, in the order it happened."""

    events: list[AnyEvent]

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    def with_only_fits(self, kept: Collection[int]) -> "Evidence":
        """Without the other fits and what refers to them, and without the calls of metrics."""
        return Evidence(
            events=[
                event
                for event in self.events
                if (event.id if isinstance(event, Fit) else getattr(event, "fit", None)) in (None, *kept)
                and not isinstance(event, MetricCall | ScoreCall | Selection)
            ]
        )

    @cached_property
    def tables(self) -> dict[int, Table]:
        return {event.id: event for event in self.events if isinstance(event, Table)}

    @cached_property
    def stages(self) -> dict[int, Stage]:
        return {event.id: event for event in self.events if isinstance(event, Stage)}

    @cached_property
    def preparations(self) -> list[Preparation]:
        return [event for event in self.events if isinstance(event, Preparation)]

    @cached_property
    def selections(self) -> list[Selection]:
        return [event for event in self.events if isinstance(event, Selection)]

    @cached_property
    def importances(self) -> list[Importances]:
        return [event for event in self.events if isinstance(event, Importances)]

    @cached_property
    def charts(self) -> list[Chart]:
        return [event for event in self.events if isinstance(event, Chart)]

    @cached_property
    def fits(self) -> list[Fit]:
        """The notebook's own, without those that a cross-validation made for it."""
        return [fit for fit in self.all_fits if not fit.stands_for_folds]

    @cached_property
    def all_fits(self) -> list[Fit]:
        return [event for event in self.events if isinstance(event, Fit)]

    @cached_property
    def asked_fits(self) -> set[int]:
        """Those that the notebook asked for predictions."""
        return {prediction.fit for prediction in self.predictions}

    @cached_property
    def responses(self) -> dict[int, ModelResponse]:
        return {event.fit: event for event in self.events if isinstance(event, ModelResponse)}

    @cached_property
    def cross_validations(self) -> list[CrossValidation]:
        return [event for event in self.events if isinstance(event, CrossValidation)]

    @cached_property
    def splits(self) -> list[Split]:
        return [event for event in self.events if isinstance(event, Split)]

    @cached_property
    def plots(self) -> list[Plot]:
        return [event for event in self.events if isinstance(event, Plot)]

    @cached_property
    def score_calls(self) -> list[ScoreCall]:
        return [event for event in self.events if isinstance(event, ScoreCall)]

    @cached_property
    def calculations(self) -> list[Calculation]:
        return [event for event in self.events if isinstance(event, Calculation)]

    @cached_property
    def predictions(self) -> list[Prediction]:
        return [event for event in self.events if isinstance(event, Prediction)]

    @cached_property
    def predictions_by_id(self) -> dict[int, Prediction]:
        return {prediction.id: prediction for prediction in self.predictions}

    @cached_property
    def drawings(self) -> list[Drawing]:
        return [event for event in self.events if isinstance(event, Drawing)]

    @cached_property
    def drawn_fits(self) -> set[int | None]:
        return {drawing.fit for drawing in self.drawings}

    @cached_property
    def metric_calls(self) -> list[MetricCall]:
        return [event for event in self.events if isinstance(event, MetricCall)]

    @cached_property
    def other_scores(self) -> list[OtherScores]:
        return [event for event in self.events if isinstance(event, OtherScores)]

    @cached_property
    def outputs(self) -> list[Output]:
        return [event for event in self.events if isinstance(event, Output)]

    @cached_property
    def failures(self) -> list[Failure]:
        return [event for event in self.events if isinstance(event, Failure)]

    @cached_property
    def frames(self) -> list[Frame]:
        return [event for event in self.events if isinstance(event, Frame)]

    @property
    def seconds(self) -> float:
        """The cells' processor time. It is endless where one had to be stopped."""
        was_stopped = any(failure.kind in ("timeout", "notebook-timeout") for failure in self.failures)
        return math.inf if was_stopped else sum(timing.seconds for timing in self.all(Timing))

    @property
    def reads(self) -> list[Note]:
        """Each names a file that was asked for and given. Downloads come first, since those are opened as files too."""
        return [*self.notes("downloaded"), *self.notes("read")]

    def notes(self, kind: str) -> list[Note]:
        return [note for note in self._notes if note.kind == kind]

    @cached_property
    def _notes(self) -> list[Note]:
        return [event for event in self.events if isinstance(event, Note)]


class ConsistencyCheck:
    """Rejects an event that refers to something never recorded, or whose sizes do not agree."""

    def __init__(self) -> None:
        self._tables: dict[int, Table] = {}
        self._fitted_on: dict[int, Table] = {}

    def accepts(self, event: Event) -> bool:
        match event:
            case Table():
                return self._tables.setdefault(event.id, event) is event
            case Fit() | Prediction():
                return self._accepts_rows(event)
            case Drawing() | CrossValidation() | Sweep():
                return event.fit is None or event.fit in self._fitted_on
            case Importances():
                return self._width(event.fit) == len(event.values)
            case ModelResponse():
                table = self._fitted_on.get(event.fit)
                is_whole = table is not None and table.size == len(event.predicted)
                return is_whole and len(event.importances) in (0, self._width(event.fit))
            case Preparation():
                return all(len(hint) == event.size for hint in event.row_hints)
            case ScoreCall():
                return len(event.first) == (0 if event.name == "silhouette" else len(event.second))
            case MetricCall():
                count = len(event.labels) ** 2 if event.name == "confusion_matrix" else len(event.labels) or 1
                return len(event.first) == len(event.second) > 0 and len(event.values) == count
        return True

    def _width(self, fit: int) -> int | None:
        return self._fitted_on[fit].width if fit in self._fitted_on else None

    def _accepts_rows(self, event: Fit | Prediction) -> bool:
        table = self._tables.get(event.table)
        if table is None or {len(event.labels), *map(len, event.row_hints)} != {table.size}:
            return False
        if isinstance(event, Prediction):
            return self._width(event.fit) == table.width
        self._fitted_on[event.id] = table
        return event.tree is None or event.tree.weights is None or len(event.tree.weights) == table.size
