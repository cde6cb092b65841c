"""Each fitted model of a run, with the data it was fitted on recognised."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import ClassVar

from grader.analysis.budget import metered
from grader.analysis.data.dataset import Dataset, Floats
from grader.analysis.data.labels import Labelling, are_the_lectures
from grader.analysis.data.matching import FEWEST_TELLING_ROWS, Match, match, numbers
from grader.analysis.task import Task
from grader.evidence import Evidence, Fit, Table
from grader.text import Text, in_every_language


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model of no known family. A family's subclass says what the model learned."""

    fit: Fit
    table: Table
    match: Match | None
    """None unless the model was fitted on the assignment's data."""
    is_on_lecture_data: bool = False

    has_a_family: ClassVar[bool] = False
    """Only the metrics of such a model are judged."""

    @property
    def data(self) -> Match:
        assert self.match, "only models of the assignment's data are asked for it"
        return self.match

    @cached_property
    def X(self) -> Floats:
        return numbers(self.table)

    @property
    def could_be_the_answer(self) -> bool:
        return self.has_a_family and self.match is not None

    @property
    def is_valid_for_task(self) -> bool:
        return self.data.labelling.kind == "target" and not self.data.leaks and not self.is_trivial

    @property
    def has_one_class(self) -> bool:
        return len(set(self.fit.labels)) == 1

    @property
    def has_enough_rows_to_tell(self) -> bool:
        """In fewer, one attribute can pass for another."""
        return len(self.data.rows) >= FEWEST_TELLING_ROWS

    @property
    def is_trivial(self) -> bool:
        """Whether it gives one answer whatever the input."""
        return self.has_one_class

    def predict(self, X: Floats) -> list[str]:
        """Worked out from what the model learned. Empty where that cannot be done."""
        return []

    @property
    def is_classifier(self) -> bool:
        """False where that is not known."""
        return False

    @property
    def is_reproducible(self) -> bool:
        """Whether every run of the notebook fits the same model."""
        return False

    @cached_property
    def training_predictions(self) -> list[str]:
        return self.predict(self.X)

    @cached_property
    def signature(self) -> str:
        """Equal for two models that learned the same from the same rows."""
        return f"fit {self.fit.id}"

    @cached_property
    def class_labels(self) -> dict[str, Text]:
        """The student's labels, in the rubric's order and words where they are the target's."""
        classes, levels = self.data.labelling.classes, self.data.dataset.target.levels
        labels = sorted(set(self.fit.labels), key=lambda label: (classes.get(label, len(levels)), label))
        return {
            label: levels[classes[label]].label if label in classes else in_every_language(label) for label in labels
        }

    def is_same_model_as(self, other: "Model") -> bool:
        return self is other or (other.could_be_the_answer and self.signature == other.signature)


def recognise(evidence: Evidence, task: Task | None, class_of: Callable[[Fit], type[Model]]) -> dict[int, Model]:
    """Every fitted model by its id. `class_of` picks the family for each fit."""
    tables, models = evidence.tables, {}
    for fit in metered(evidence.fits):
        table = tables[fit.table]
        found = _match_either(_Input(table, fit), task.dataset, task.lecture) if task else (None, False)
        models[fit.id] = class_of(fit)(fit, table, *found)
    return models


class _Input:
    """What a model was fitted on, compared by content."""

    def __init__(self, table: Table, fit: Fit) -> None:
        self.table, self.labels, self.hints = table, fit.labels, fit.row_hints
        content = hashlib.sha256(numbers(table).tobytes() + ascii((table.names, self.labels, self.hints)).encode())
        self._digest = content.digest()

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Input) and self._digest == other._digest


@lru_cache(maxsize=32)
def _match_either(given: _Input, dataset: Dataset, lecture: Dataset | None) -> tuple[Match | None, bool]:
    """A sweep fits the same table many times, and so does much of a class."""
    in_lecture = lecture and match(given.table, given.labels, given.hints, lecture)
    in_assignment = match(given.table, given.labels, given.hints, dataset)
    if in_lecture and (not in_assignment or in_lecture.bits > in_assignment.bits):
        return None, True
    if lecture and in_assignment and not in_assignment.labelling.is_exact:
        is_left_over = are_the_lectures(given.labels, in_assignment.rows, lecture)
        return replace(in_assignment, labelling=Labelling("lecture", {})) if is_left_over else in_assignment, False
    return in_assignment, False
