"""Each fitted model of a run, with the data it was fitted on recognised."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from grader.analysis import structure
from grader.analysis.budget import metered
from grader.analysis.matching import Match, match, numbers
from grader.analysis.task import Dataset, Floats, Task
from grader.analysis.verification import Fault, verify
from grader.evidence import Evidence, Fit, Table, Tree


@dataclass(frozen=True, eq=False)
class Model:
    fit: Fit
    table: Table
    match: Match | None
    """None unless the model was fitted on the assignment's data."""
    is_on_lecture_data: bool = False

    @property
    def tree(self) -> Tree:
        assert self.fit.tree, "only trees are asked for their nodes"
        return self.fit.tree

    @property
    def data(self) -> Match:
        assert self.match, "only models of the assignment's data are asked for it"
        return self.match

    @property
    def is_task_tree(self) -> bool:
        return self.fit.tree is not None and self.match is not None

    @cached_property
    def X(self) -> Floats:
        return numbers(self.table)

    @cached_property
    def visits(self) -> dict[int, structure.Visit]:
        """Empty for a malformed tree."""
        try:
            return structure.walk(self.tree, self.X)
        except structure.MalformedTreeError:
            return {}

    @cached_property
    def fault(self) -> Fault | None:
        return verify(self.tree, self.X, self.fit.labels)

    @cached_property
    def training_predictions(self) -> list[str]:
        return structure.predict(self.tree, self.visits) if self.visits else []

    @property
    def training_accuracy(self) -> float | None:
        if not self.visits or self.tree.classes is None:
            return None
        return float(np.mean(np.array(self.training_predictions) == np.array(self.fit.labels)))

    @property
    def depth(self) -> int:
        return max((visit.depth for visit in self.visits.values()), default=0)

    @property
    def leaf_count(self) -> int:
        return len(list(structure.leaves(self.visits)))

    @cached_property
    def partition(self) -> str:
        return structure.partition_digest(self.visits, self.match.rows if self.match else np.arange(len(self.X)))

    @property
    def is_valid_for_task(self) -> bool:
        return self.data.labelling.kind == "target" and not self.data.leaks and not self.is_tampered

    @property
    def is_tampered(self) -> bool:
        """A fault is the student's only in a tree that was seen to be edited. Any other leaves the tree unverified."""
        return not self.visits or (self.tree.edited and self.fault is not None)

    def is_same_tree_as(self, other: "Model") -> bool:
        return self is other or (other.is_task_tree and self.partition == other.partition)


def recognise(evidence: Evidence, task: Task | None) -> dict[int, Model]:
    """Every model by its id."""
    tables, models = evidence.tables, {}
    for fit in metered(evidence.fits):
        table = tables[fit.table]
        found = _match_either(_Input(table, fit), task.dataset, task.lecture) if task else (None, False)
        models[fit.id] = Model(fit, table, *found)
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
    return in_assignment, False
