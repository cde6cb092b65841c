"""Each fitted model of a run, with the data it was fitted on recognised."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.polynomial import Polynomial

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Dataset, Floats, Ints
from grader.analysis.datasets.labels import Labelling, are_the_lectures, read_labels
from grader.analysis.datasets.matching import FEWEST_TELLING_ROWS, Match, match, numbers
from grader.analysis.datasets.row_search import search_rows
from grader.analysis.datasets.units import in_own_units
from grader.analysis.task import Task
from grader.evidence import Evidence, Fit, ModelResponse, RowSet, Table
from grader.text import Text, in_every_language

_LIKE_THE_LECTURES = 0.15
"""In deviations."""
_TABLES_SEARCHED = 3


@dataclass(frozen=True, eq=False)
class Model:
    """What is known of any fitted model. A family's subclass says more about what it learned."""

    fit: Fit
    table: Table
    match: Match | None
    """None unless the model was fitted on the assignment's data."""
    is_on_lecture_data: bool = False
    in_lecture: Match | None = None
    """Its match with the lecture's table, where the rubric has that."""
    is_asked_for: bool = True
    """It is of a kind that the assignment accepts. Only the metrics of such a model are judged."""
    response: ModelResponse | None = None
    required: tuple[str, ...] = ()
    """The attributes that the assignment names. A picture shows those where it can, as the reference's does."""

    family: ClassVar[str] = ""
    works_on_a_sample: ClassVar[bool] = True
    """False for a family that needs every training row."""

    @property
    def data(self) -> Match:
        assert self.match, "only models of the assignment's data are asked for it"
        return self.match

    @cached_property
    def X(self) -> Floats:
        """The rows that were recorded. Of a large table, that is a sample."""
        return self.match.X if self.match and self.match.compared is None else numbers(self.table)

    @cached_property
    def labels(self) -> list[str]:
        """Those of the rows in `X`."""
        return [self.fit.labels[at] for at in self.table.sample] if self.table.sample else self.fit.labels

    def rows_by_id(self, other: RowSet) -> Ints | None:
        """The data set's rows behind a prediction or a step, if their ids count in the same table as this model's."""
        if other.entered_with is None or other.entered_with != self.fit.entered_with or not self._follows_its_ids:
            return None
        rows = np.array(other.row_hints[0], np.intp)
        rows -= np.searchsorted(self.data.dataset.left_out, rows)
        return rows if rows.min() >= 0 and rows.max() < self.data.dataset.size else None

    @cached_property
    def _follows_its_ids(self) -> bool:
        if not self.match or not self.fit.row_hints:
            return False
        ids = np.array(self.fit.row_hints[0])
        return bool(((ids < 0) | (ids - np.searchsorted(self.data.dataset.left_out, ids) == self.data.rows)).all())

    @cached_property
    def X_in_own_units(self) -> Floats:
        """As it is, where the data was not recognised."""
        return in_own_units(self.match, self.X) if self.match else self.X

    @cached_property
    def clusters(self) -> Ints:
        """For a clusterer: each row's cluster, numbered from 0 without a gap."""
        numbered: Ints = np.unique(self.labels, return_inverse=True)[1]
        return numbered

    @property
    def could_be_the_answer(self) -> bool:
        return self.is_asked_for and self.match is not None

    def is_accepted_by(self, task: Task) -> bool:
        return task.accepts(self.fit, self.family)

    def concerns(self, task: Task) -> bool:
        """False for a model that another of the rubric's named models asks for."""
        return self.is_accepted_by(task) or not self.is_asked_for

    @property
    def is_valid_for_task(self) -> bool:
        return self.data.labelling.kind == "target" and not self.data.leaks and not self.is_trivial

    @cached_property
    def has_one_class(self) -> bool:
        return len(set(self.fit.labels)) == 1

    @property
    def has_enough_rows_to_tell(self) -> bool:
        """In fewer, one attribute can pass for another."""
        return len(self.data.rows) >= FEWEST_TELLING_ROWS

    @property
    def is_trivial(self) -> bool:
        """Whether it gives one answer whatever the input."""
        return self.has_one_class or not {"DummyClassifier", "DummyRegressor"}.isdisjoint(self.fit.kinds)

    def predict(self, X: Floats) -> list[str]:
        """Worked out from what the model learned. Empty where that cannot be done."""
        return []

    def predict_rows(self, rows: Ints) -> list[str]:
        """The same, for rows of the assignment's data."""
        return []

    @property
    def curve(self) -> Polynomial | None:
        """For a polynomial regression on one attribute: from that attribute's own unit to the model's answer."""
        return None

    @property
    def is_classifier(self) -> bool:
        return self.fit.problem == "classification"

    @property
    def is_reproducible(self) -> bool:
        """Whether every run of the notebook fits the same model."""
        # A support vector machine draws a seed, and uses it only for probabilities.
        ignores_its_seed = "BaseLibSVM" in self.fit.kinds and not self.fit.settings.get("probability")
        return not (self.fit.after_chance if ignores_its_seed else self.fit.by_chance)

    @property
    def is_the_same_in_every_version(self) -> bool:
        """Iterative solvers and ensembles change between a library's releases, even with a fixed seed."""
        is_iterative = any(name in self.fit.settings for name in ("max_iter", "n_estimators"))
        return not is_iterative or "Ridge" in self.fit.kinds

    @cached_property
    def training_predictions(self) -> list[str]:
        if self.fit.problem == "clustering":
            return self.fit.labels
        return self.response.predicted if self.response else self.predict(self.X) if self.table.is_whole else []

    @property
    def settings(self) -> Mapping[str, Any]:
        """All that a rubric can require."""
        is_a_regression = self.match is not None and self.fit.problem == "regression"
        return ({"degree": self.data.degree} if is_a_regression else {}) | self.fit.settings

    @property
    def chosen_settings(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        chosen = {name: self.fit.settings.get(name) for name in self.fit.changed}
        has_powers = "degree" not in self.fit.settings or not self.fit.kinds  # A kernel has a degree of its own.
        degree = self.settings.get("degree") if has_powers else None
        is_chosen = degree not in (None, 1) or (degree == 1 and "degree" in self.fit.settings)
        return chosen | ({"degree": degree} if is_chosen else {})

    @cached_property
    def parameters(self) -> Mapping[str, list[float]]:
        """What it learned that a notebook may print, by name, with every value that is right for it."""
        return {}

    @cached_property
    def signature(self) -> str:
        """Equal for two models that learned the same from the same rows."""
        if not self.match or not self.training_predictions:
            return f"fit {self.fit.id}"
        answers = sorted(zip(self.data.rows.tolist(), self.training_predictions, strict=True))
        attributes = [attribute.name for attribute in self.data.attributes]
        return digest((self.fit.estimator, self.chosen_settings, attributes, answers))

    @cached_property
    def class_labels(self) -> dict[str, Text]:
        """The student's labels, in the rubric's order and words where they are the target's."""
        classes, levels = self.data.labelling.classes, self.data.dataset.target.levels
        labels = sorted(set(self.fit.labels), key=lambda label: (classes.get(label, len(levels)), label))
        return {
            label: levels[classes[label]].label if label in classes else in_every_language(label) for label in labels
        }

    def part_with(self, name: str, value: float) -> Text | None:
        """What its picture calls the one component that has this parameter's value."""
        return None

    def is_same_model_as(self, other: "Model") -> bool:
        return self is other or (other.could_be_the_answer and self.signature == other.signature)


def digest(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:12]


def recognise(evidence: Evidence, task: Task | None, class_of: Callable[[Fit, Table], type[Model]]) -> dict[int, Model]:
    """Every fitted model by its id. `class_of` picks the family for each fit."""
    models, required = {}, tuple(task.attributes or ()) if task else ()
    for fit in metered(evidence.all_fits):
        table = evidence.tables[fit.table]
        kind = class_of(fit, table)
        is_asked_for = not task or any(wanted.accepts(fit, kind.family) for wanted in task.models)
        found = _data_behind(fit, evidence, task, is_asked_for=is_asked_for) if task else (None, False, None)
        models[fit.id] = kind(fit, table, *found, is_asked_for, evidence.responses.get(fit.id), required)
    return models


def _data_behind(
    fit: Fit, evidence: Evidence, task: Task, *, is_asked_for: bool
) -> tuple[Match | None, bool, Match | None]:
    """Its match with the assignment's data, whether it is the lecture's instead, and its match with that."""
    # These are hardly an attempt at the answer: a trend line in a chart, clusters as a feature, a fold.
    is_an_aid = not fit.kinds or fit.problem == "clustering" or fit.stands_for_folds
    if is_an_aid and not is_asked_for and fit.problem != task.dataset.problem:
        return None, False, None
    table = evidence.tables[fit.table]
    found, in_lecture = _match_either(_Input(table, fit, fit.row_hints), task.dataset, task.lecture)
    if not in_lecture and not (found and found.attributes) and (hints := list(_by_earlier_tables(fit, evidence, task))):
        found = _match_either(_Input(table, fit, [*fit.row_hints, *hints]), task.dataset, None)[0] or found
        found = found or _clustered_mixture(fit, table, np.array(hints[0]), task)
    found = found and by_its_sources(found, fit)
    return found, bool(in_lecture) or (found is None and _is_like(table, task.lecture_columns)), in_lecture


def _by_earlier_tables(fit: Fit, evidence: Evidence, task: Task) -> Iterator[list[int]]:
    """Scaled or binned rows in another order are found in a table that still had the data's own values."""
    ids = np.array(fit.row_hints[0] if fit.row_hints else range(len(fit.labels)))
    whole = [one for one in evidence.stages.values() if one.step < fit.step and one.size == task.dataset.size]
    for stage in metered([one for one in whole if one.columns[1:] and ids.max() < one.size][:_TABLES_SEARCHED]):
        labels = np.full(stage.size, "", object)
        labels[ids] = fit.labels if fit.problem == "classification" else ""
        if (rows := search_rows(np.array(stage.columns).T, labels.tolist(), task.dataset)) is not None:
            yield rows[ids].tolist()


def _clustered_mixture(fit: Fit, table: Table, rows: Ints, task: Task) -> Match | None:
    """Capped and then mixed, no value is the data's, and a clustering has no labels. Only the sources are left."""
    if task.dataset.problem != "clustering" or any(one.attributes for one in task.models) or not table.is_whole:
        return None
    names = {name for number, name in fit.feature_columns or () if number == fit.entered_with}
    mixing = [attribute for attribute in task.dataset.attributes if any(map(attribute.mention_in, names))]
    unnamed, labelling = [""] * table.width, read_labels([""] * table.size, task.dataset, rows, [])
    found = Match(task.dataset, numbers(table), unnamed, rows, [None] * table.width, labelling, [], 0, mixing=mixing)
    return found if mixing else None


def by_its_sources(found: Match, fit: Fit) -> Match | None:
    """Where only the labels were recognised, as for texts, the features must stem from the same rows."""
    if found.is_recognised_by_values:
        return found
    of_labels = {table for table, _ in fit.label_columns or ()}
    if not any(table > 0 or table in of_labels for table, _ in fit.feature_columns or ()):
        return None
    ids, *of_the_labels = (np.array(hint) for hint in fit.row_hints or [[]])
    are_other_rows = fit.entered_with in of_labels and any(np.array_equal(found.rows, own) for own in of_the_labels[:1])
    if are_other_rows and len(found.dataset.target.distinct) > 1 and ids.min() >= 0 and ids.max() < found.dataset.size:
        is_misaligned = (found.dataset.classes[ids] != found.dataset.classes[found.rows]).any()
        return replace(found, labelling=replace(found.labelling, kind="misaligned")) if is_misaligned else found
    return found


def _is_like(table: Table, described: tuple[tuple[float, float], ...]) -> bool:
    def fits(column: list[float], mean: float, deviation: float) -> bool:
        return bool(max(abs(np.mean(column) - mean), abs(np.std(column) - deviation)) < _LIKE_THE_LECTURES * deviation)

    has_each = all(any(fits(column, *pair) for column in table.columns) for pair in described)
    return len(table.columns) == len(described) and has_each


class _Input:
    """What a model was fitted on, compared by content."""

    def __init__(self, table: Table, fit: Fit, hints: list[list[int]]) -> None:
        self.table, self.hints = table, hints
        self.labels = [""] * table.size if fit.problem == "clustering" else fit.labels
        content = hashlib.sha256(
            numbers(table).tobytes() + "\n".join([*self.labels, str(table.names)]).encode(errors="replace")
        )
        content.update(np.array(self.hints).tobytes())
        self._digest = content.digest()

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Input) and self._digest == other._digest


@lru_cache(maxsize=64)
def _match(given: _Input, dataset: Dataset) -> Match | None:
    """A sweep fits the same table many times, and so does much of a class."""
    return match(given.table, given.labels, given.hints, dataset)


def _match_either(given: _Input, dataset: Dataset, lecture: Dataset | None) -> tuple[Match | None, Match | None]:
    in_lecture, in_assignment = lecture and _match(given, lecture), _match(given, dataset)
    if in_lecture and (not in_assignment or _is_rather_the_lectures(in_lecture, in_assignment)):
        return None, in_lecture
    if lecture and in_assignment and not in_assignment.labelling.is_exact:
        is_left_over = are_the_lectures(given.labels, in_assignment.rows, lecture)
        return replace(in_assignment, labelling=Labelling("lecture", {})) if is_left_over else in_assignment, None
    return in_assignment, None


def _is_rather_the_lectures(in_lecture: Match, in_assignment: Match) -> bool:
    """The lecture may use other columns of the assignment's own table."""
    theirs, ours = in_lecture.attributes, in_assignment.attributes
    if in_lecture.dataset.size == in_assignment.dataset.size and theirs and ours:
        shared = [one for one in ours if any(np.array_equal(one.values, other.values) for other in theirs)]
        if shared and in_lecture.labelling.is_exact == in_assignment.labelling.is_exact:
            return len(shared) == len(ours) and not in_lecture.derived
        if shared:
            return in_lecture.labelling.is_exact
    has_only_its_labels = in_assignment.labelling.is_exact and not in_lecture.labelling.is_exact
    return in_lecture.bits > in_assignment.bits and not (has_only_its_labels and not theirs)
