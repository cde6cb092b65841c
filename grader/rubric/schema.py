"""The keys of rubric.toml. docs/rubrics.md explains each."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictBool, model_validator

from grader.codes import ALSO_CALLED, DEDUCTIBLE
from grader.errors import Message
from grader.evidence import Method, ProblemType
from grader.execution.job import Limits
from grader.part_kinds import FILE_SCORES, SHOWN_KINDS, Freedom, Kind
from grader.records import Exhibit
from grader.resources import LANGUAGES
from grader.results import METRICS
from grader.text import Text
from grader.toml_files import TomlTable, one_of

_MOST_LEVELS = 9  # Each has a digit key in the review page.
_SCORES = ("accuracy", "precision", "recall", "f1", "r2", "silhouette")
_BROKEN_BY = {
    "settings": "wrong-settings",
    "metrics": "metric-missing",
    "attributes": "wrong-features",
    "min_score": "score-too-low",
    "floor": "trivial-model",
    "min_rows": "too-few-rows",
    "held_out": "wrong-split",
    "held_out_rows": "wrong-split",
    "shuffled": "wrong-split",
    "method": "wrong-method",
    "penalty": "wrong-method",
    "boundary": "wrong-result",
    "folds": "wrong-split",
}


@dataclass(frozen=True)
class Amount:
    number: float
    is_percent: bool = False

    def of(self, whole: float) -> float:
        return whole * self.number / 100 if self.is_percent else self.number


def _amount(value: object) -> Amount:
    if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0:
        return Amount(value)
    if percent := re.fullmatch(r"(\d+(?:\.\d+)?) ?%", "100%" if value == "all" else str(value)):
        return Amount(float(percent[1]), is_percent=True)
    raise ValueError('write points (5), a share ("50%") or "all"')


def as_text(value: object) -> Text:
    """A string, or a table by language. A language that is left out gets the first one's words."""
    if isinstance(value, str):
        return dict.fromkeys(LANGUAGES, value)
    if isinstance(value, dict) and value and all(isinstance(text, str) for text in value.values()):
        given = {one_of(language, LANGUAGES, "a language"): text for language, text in value.items()}
        return dict.fromkeys(LANGUAGES, next(iter(given.values()))) | given
    raise ValueError('write "text", or { ja = "…", en = "…" }')


def _setting_values(settings: dict[str, Any]) -> dict[str, Any]:
    """TOML has no None."""
    return {name: _none_for_its_name(value) for name, value in settings.items()}


def _none_for_its_name(value: object) -> object:
    if isinstance(value, list):
        return [_none_for_its_name(item) for item in value]
    return None if str(value).casefold() == "none" else value


def _estimators(value: object) -> object:
    if value == []:
        raise ValueError('name at least one, or write "any"')
    return [] if value in ("any", ["any"]) else _as_a_list(value)


def _count_or_share(value: object) -> float:
    if isinstance(value, int) and not isinstance(value, bool) and value > 0:
        return value
    if isinstance(value, float) and 0 < value < 1:
        return value
    if (percent := re.fullmatch(r"(\d{1,2}(?:\.\d+)?) ?%", str(value))) and float(percent[1]):
        return float(percent[1]) / 100
    raise ValueError('write a number of rows (6), or a share of them ("30%")')


def _share(value: object) -> float:
    if not (percent := re.fullmatch(r"(\d+(?:\.\d+)?) ?%", str(value))) or not float(percent[1]):
        raise ValueError('write a share above zero, such as "1%"')
    return float(percent[1]) / 100


def _methods(value: object) -> object:
    """ "own" is short for every way but a library's fit."""
    names = value if isinstance(value, list) else [value]
    if not names or any(name not in ("own", *get_args(Method)) for name in names):
        raise ValueError(f"choose from own, {', '.join(get_args(Method))}")
    return [one for name in names for one in (("loop", "formula", "solver") if name == "own" else (name,))]


def _with_time_of_day(value: object) -> object:
    if not isinstance(value, datetime):
        raise ValueError("write a date and a time without quotes, such as 2027-01-15T23:59:00")
    return value


def _as_a_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _one_or_several(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _as_a_cell(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


AmountValue = Annotated[Amount, PlainValidator(_amount)]
Wording = Annotated[Text, PlainValidator(as_text)]
Moment = Annotated[datetime, BeforeValidator(_with_time_of_day)]
Code = Annotated[str, AfterValidator(lambda code: one_of(code, DEDUCTIBLE, "a finding that can cost points"))]
_METRIC_NAMES = [name for names in METRICS.values() for name in names]
MetricName = Annotated[str, AfterValidator(lambda name: one_of(name, _METRIC_NAMES, "a metric"))]
ScoreName = Annotated[str, AfterValidator(lambda name: one_of(name, _SCORES, "a score, where more is better"))]
FileScore = Annotated[str, AfterValidator(lambda name: one_of(name, FILE_SCORES, "a score for a file"))]
ModelName = Annotated[str, Field(pattern=r"^[\w-]+$")]
Cells = Annotated[tuple[Annotated[str, BeforeValidator(_as_a_cell)], ...], BeforeValidator(_as_a_list)]
ConfusionCell = Literal["TN", "FP", "FN", "TP"]


class ValueTable(TomlTable):
    label: Wording | None = None
    aliases: tuple[str, ...] = ()


class ColumnTable(ValueTable):
    role: Literal["required", "expected", "optional", "identifier", "ignored"] = "expected"
    values: dict[str, ValueTable] = {}
    gaps: Cells = ()
    remove: Cells = ()


class _Table(TomlTable):
    target: str | None = None
    positive: str | int | None = None
    thresholds: tuple[float, ...] = ()
    classes: dict[str, Cells] = {}
    source: str = ""
    extra_files: tuple[Path, ...] = ()
    noise: tuple[float, float] | None = None
    columns: dict[str, ColumnTable] = {}


class DataTable(_Table):
    file: Path


class ColumnSketch(TomlTable):
    mean: float
    deviation: Annotated[float, Field(gt=0)]


class LectureSketch(_Table):
    """For an example whose table is random, or cannot be handed out."""

    file: None = None
    looks_like: Annotated[tuple[ColumnSketch, ...], Field(min_length=1)]


def _lecture(value: object) -> DataTable | LectureSketch:
    is_a_sketch = isinstance(value, dict) and "looks_like" in value
    return (LectureSketch if is_a_sketch else DataTable).model_validate(value)


class Requires(TomlTable):
    estimators: Annotated[tuple[str, ...], BeforeValidator(_estimators)] | None = None
    attributes: Annotated[tuple[str, ...], BeforeValidator(_as_a_list)] = ()
    settings: Annotated[dict[str, Any], AfterValidator(_setting_values)] = {}
    min_score: dict[ScoreName, Annotated[float, Field(ge=-1, le=1)]] = {}
    floor: dict[ScoreName, Annotated[float, Field(ge=-1, le=1)]] = {}
    metrics: tuple[MetricName, ...] = ()
    computed: StrictBool = False
    min_rows: Annotated[int, Field(ge=1, strict=True)] | None = None
    held_out: StrictBool | None = None
    held_out_rows: Annotated[float, PlainValidator(_count_or_share)] | None = None
    shuffled: StrictBool | None = None
    method: Annotated[tuple[Method, ...], BeforeValidator(_methods)] = ()
    loss_within: Annotated[float, PlainValidator(_share)] | None = None
    rate: Annotated[float, Field(gt=0)] | None = None
    steps: Annotated[int, Field(ge=1)] | None = None
    penalty: Literal["l1", "l2"] | None = None
    boundary: Literal["separates", "discriminant", "logistic"] | None = None
    folds: Annotated[int, Field(ge=2, strict=True)] | None = None

    @property
    def holds_rows_out(self) -> bool | None:
        """Saying how many rows, or in which order, requires some."""
        return True if self.held_out_rows is not None or self.shuffled is not None else self.held_out

    @model_validator(mode="after")
    def _is_one_split(self) -> Self:
        if self.held_out is False and self.holds_rows_out:
            raise ValueError("held_out = false cannot go with held_out_rows or shuffled")
        return self


class ModelTable(Requires):
    title: Wording


class LevelTable(TomlTable):
    title: Wording
    points: AmountValue


class SampleTable(TomlTable):
    rows: Annotated[float, Field(gt=0, lt=1)]
    seed: int = 0


class PartTable(TomlTable):
    """One answer of the solution. It is read off the solution's run each time, so that it follows the data."""

    kind: Kind
    cell: int = 0
    position: int = 0
    line: str = ""
    name: str = ""
    weight: Annotated[float, Field(gt=0)] = 1
    value: Annotated[tuple[float | str, ...], BeforeValidator(_one_or_several)] = ()
    tolerance: Annotated[float, Field(ge=0)] = 0
    picks: Literal["", "highest", "lowest", "p-value", "last"] = ""
    working: StrictBool = False
    either: StrictBool = False
    scored: StrictBool = True
    by_chance: StrictBool = False
    colours: StrictBool = False
    floor: float | None = None
    truth: Path | None = None
    pass_score: Annotated[dict[FileScore, float], Field(max_length=1)] = {}
    sample: SampleTable | None = None

    @model_validator(mode="after")
    def _has_keys_of_its_kind(self) -> Self:
        if bool(self.truth) != bool(self.pass_score) or (self.truth and self.kind != "file"):
            raise ValueError('truth and pass_score go together, and only with kind = "file"')
        if self.value and self.kind not in SHOWN_KINDS:
            raise ValueError(f"a {self.kind} has no value to set")
        return self


class Criterion(TomlTable):
    title: Wording
    description: Wording = as_text("")
    points: Annotated[float, Field(ge=0, strict=True)]
    deduct: dict[Code, AmountValue] = {}
    model: str = ""
    needs_model: bool = False
    lost_with: tuple[Code, ...] = ()
    parts: tuple[PartTable, ...] = ()
    free: Annotated[tuple[Freedom, ...], BeforeValidator(_as_a_list)] = ()
    practice: StrictBool = False
    """The kit holds the answers to its parts."""
    manual: bool = False
    check: Path | None = None
    check_in_kit: bool = False
    """Students can read a kit's checks, and any answers in them."""
    check_left_out: bool = False
    """`grader kit` writes this in place of a check that it does not pack."""
    show: Annotated[tuple[Exhibit, ...], BeforeValidator(_as_a_list)] = ()
    levels: Annotated[tuple[LevelTable, ...], Field(max_length=_MOST_LEVELS)] = ()

    @property
    def depends_on_a_model(self) -> bool:
        return bool(self.model or self.needs_model)

    def amount_for(self, code: str) -> Amount | None:
        return self.deduct.get(code) or self.deduct.get(ALSO_CALLED.get(code, ""))

    @model_validator(mode="after")
    def _has_one_scorer(self) -> Self:
        if self.manual and (
            self.deduct or self.check or self.depends_on_a_model or (self.lost_with and not self.parts)
        ):
            raise ValueError("a manual criterion cannot also have deduct, check, model, needs_model or lost_with")
        if not self.manual and (self.show or self.levels):
            raise ValueError("show and levels are for marking by hand, so they need manual = true")
        return self

    @model_validator(mode="after")
    def _has_usable_levels(self) -> Self:
        worth = [level.points.of(self.points) for level in self.levels] if self.points else []
        if max(worth, default=0) > self.points:
            level, most = f"{max(worth):g}", f"{self.points:g}"
            text = f"a level is worth {level} points, but the criterion has only {most}"
            raise ValueError(Message(text, "reason-level", level=level, most=most))
        if len(set(worth)) < len(worth):
            raise ValueError("two levels are worth the same points")
        return self


class DeadlineTable(TomlTable):
    at: Moment
    timezone: ZoneInfo
    penalty: AmountValue = Amount(0)
    per_day: bool = False
    max_penalty: AmountValue | None = None


class Attempts(TomlTable):
    counts: Literal["latest", "best"] = "latest"


class SubmissionFile(TomlTable):
    name: str
    columns: Annotated[tuple[str, ...], Field(min_length=1)]
    rows: int | None = None


class Feedback(TomlTable):
    submission_file: SubmissionFile | None = None
    show_reference_in_self_check: bool = False
    show_mends_in_self_check: bool = True
    held_out_accuracy: bool = False
    handout_cells: dict[ConfusionCell, ConfusionCell] = {}


class RubricFile(TomlTable):
    format: Literal[1]
    name: Annotated[str, Field(min_length=1)]
    title: Wording
    notebook: str
    pass_mark: AmountValue = Amount(80, is_percent=True)
    references: Path | None = None
    problem: ProblemType | None = None
    """Without it, the assignment is a classification tree unless it names other estimators."""
    data: DataTable | None = None
    """Without it, the rubric asks for no model but by its criteria's parts."""
    files: tuple[Path, ...] = ()
    lecture: Annotated[DataTable | LectureSketch, PlainValidator(_lecture)] | None = None
    requires: Requires = Requires()
    models: dict[ModelName, ModelTable] = {}
    criteria: Annotated[dict[str, Criterion], Field(min_length=1)]
    feedback: Feedback = Feedback()
    deadline: DeadlineTable | None = None
    attempts: Attempts = Attempts()
    limits: Limits = Limits()

    @property
    def max_score(self) -> float:
        return round(sum(criterion.points for criterion in self.criteria.values()), 6)

    def requirements_of(self, model: str) -> Requires:
        """A named model's own keys, over those of `[requires]`."""
        if not model:
            return self.requires
        own = self.models[model]
        return self.requires.model_copy(update={key: getattr(own, key) for key in own.model_fields_set - {"title"}})

    def criterion_for(self, code: str, model: str) -> str | None:
        """The named model's own criterion for the code, or else the one that is for any model."""
        charging = {table.model: name for name, table in self.criteria.items() if table.amount_for(code)}
        return charging.get(model) or charging.get("")

    @property
    def parts(self) -> list[tuple[str, PartTable]]:
        """Each with its criterion. A question that is marked by hand keeps its parts, and they are not checked."""
        checked = ((name, table) for name, table in self.criteria.items() if table.points and not table.manual)
        return [(name, part) for name, table in checked for part in table.parts]

    @model_validator(mode="after")
    def _has_something_to_compare_with(self) -> Self:
        if self.parts and not self.references:
            raise ValueError("references: parts are read off a solution, so name one")
        asks_for_a_model = self.models or self.requires != Requires() or self.lecture or self.problem
        for name, table in self.criteria.items() if self.data is None else ():
            if asks_for_a_model or table.depends_on_a_model or table.amount_for("no-model"):
                raise ValueError("data: a rubric that asks for a model must describe its table")
            if table.points and not (
                table.parts or table.manual or table.check or table.deduct or table.check_left_out
            ):
                raise ValueError(f"criteria.{name}: nothing is checked, so everyone would get its points; remove it")
        return self

    @model_validator(mode="after")
    def _charges_each_code_once(self) -> Self:
        charged: dict[tuple[str, str], str] = {}
        for name, criterion in self.criteria.items():
            if criterion.model and criterion.model not in self.models:
                raise ValueError(f"criteria.{name}.model: there is no [models.{criterion.model}]")
            for code in criterion.deduct:
                first = charged.setdefault((criterion.model, min(code, ALSO_CALLED.get(code, code))), name)
                if first != name:
                    raise ValueError(f"criteria.{name}.deduct.{code}: criteria.{first} charges it already")
        return self

    @model_validator(mode="after")
    def _prices_each_requirement(self) -> Self:
        for model in self.models or [""]:
            requires, where = self.requirements_of(model), f"models.{model}" if model else "requires"
            if model and not any(criterion.model == model for criterion in self.criteria.values()):
                raise ValueError(f'{where}: no criterion has model = "{model}", so leaving it out would cost nothing')
            for key, code in _BROKEN_BY.items():
                if getattr(requires, key) not in (None, (), {}) and not self.criterion_for(code, model):
                    raise ValueError(f"{where}.{key}: no criterion says what {code} costs")
            problem = self.problem or "classification"
            for name in (
                name
                for name in (*requires.metrics, *requires.min_score, *requires.floor)
                if name not in METRICS[problem]
            ):
                raise ValueError(
                    f"{where}: {name} is no metric for {problem}; choose from {', '.join(METRICS[problem])}"
                )
        return self

    @model_validator(mode="after")
    def _can_be_passed(self) -> Self:
        if self.max_score <= 0:
            raise ValueError(Message("criteria: the points add up to 0", "reason-no-points"))
        if self.pass_mark.of(self.max_score) > self.max_score:
            text = f'pass_mark: it is above the full score of {self.max_score:g}; set a lower one, or "80%"'
            raise ValueError(Message(text, "reason-pass-mark", most=f"{self.max_score:g}"))
        return self
