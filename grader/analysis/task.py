"""What an assignment asks for, as plain data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from grader.analysis.datasets.copies import as_in, loaded_copy
from grader.analysis.datasets.dataset import Dataset, words
from grader.evidence import Evidence, Fit, Method
from grader.text import Text

TREE = "DecisionTreeClassifier"
_USUAL_LOSS_WITHIN = 0.05


@dataclass(frozen=True)
class SplitRule:
    """How rows must be held out. None leaves a choice to the student."""

    held_out: bool | None = None
    rows: float | None = None
    """A count, or a share below 1."""
    shuffled: bool | None = None


@dataclass(frozen=True)
class Part:
    """One thing that a rubric asks for. `analysis/answers/` has a file for each kind, which finds and verifies it."""

    kind: Literal[
        "model", "plot", "results", "number", "score", "floor", "optimum", "method", "penalty", "boundary", "folds"
    ]  # fmt: skip
    """The results are all that the notebook reports. A number must be reported, and a score must reach a mark.

    A model below its floor has not learned.
    """
    metric: str = ""
    least: float = 0


@dataclass(frozen=True)
class Task:
    """What is asked of one model."""

    dataset: Dataset
    lecture: Dataset | None = None
    required_settings: Mapping[str, Any] = field(default_factory=dict)
    required_metrics: tuple[str, ...] = ()
    requires_computing: bool = False
    """A required metric that is only typed in is missing, even if it is right."""
    handout_cells: Mapping[str, str] = field(default_factory=dict)
    """What a handout calls a cell of the confusion matrix, and the standard name of the cell it means."""
    estimates_held_out_accuracy: bool = False
    split: SplitRule = SplitRule()
    min_rows: int | None = None
    title: str = ""
    """In all its languages. A label that borrows a word from it is about the assignment, not the lecture."""

    estimators: tuple[str, ...] = ()
    """Classes, functions or families. Empty for any that suits the problem."""
    family_kinds: frozenset[str] = frozenset()
    """The classes that those families are for."""
    near_kinds: frozenset[str] = frozenset()
    """Classes that are graded even for the wrong problem, and told so, as a regression tree is."""
    noun: str = "model"
    """What findings call the model when the notebook has none."""
    attributes: tuple[str, ...] = ()
    """The only ones to use. Empty for a free choice."""
    least_scores: Mapping[str, float] = field(default_factory=dict)
    floors: Mapping[str, float] = field(default_factory=dict)
    lecture_columns: tuple[tuple[float, float], ...] = ()
    """The mean and deviation of each, for a lecture's example whose table is random or not at hand."""
    has_lecture_gains: bool = False
    """The lecture's example works out an entropy and gains before its model."""
    methods: tuple[Method, ...] = ()
    """How the model may be computed. Empty for any way."""
    loss_within: float | None = None
    """The share by which its loss may exceed the least possible."""
    rate: float = 0
    steps: int = 0
    """What the assignment gives a descent. They only serve to name the cause when it fails."""
    penalty: str = ""
    boundary: str = ""
    folds: int = 0
    name: str = ""
    label: Text | None = None
    named_models: tuple["Task", ...] = ()
    taken: frozenset[int] = frozenset()
    """In one run, the fits that belong to another named model."""

    @property
    def models(self) -> tuple["Task", ...]:
        return self.named_models or (self,)

    @property
    def parts(self) -> list[Part]:
        """Everything that is asked about this model, each with the kind of its answer."""
        numbers = (Part("number", metric) for metric in self.required_metrics)
        scores = (Part("score", metric, least) for metric, least in self.least_scores.items())
        floors = (Part("floor", metric, least) for metric, least in self.floors.items())
        declared = {Part("method"): self.methods, Part("penalty"): self.penalty, Part("boundary"): self.boundary}
        properties = [
            Part("optimum"),
            *(part for part, value in (declared | {Part("folds"): self.folds}).items() if value),
        ]
        return [Part("model"), *properties, Part("plot"), Part("results"), *scores, *floors, *numbers]

    @property
    def expects_own_code(self) -> bool:
        """Whether most students will write the fit themselves, so that their values are recorded from the start."""
        return any((self.methods, self.steps, self.penalty, self.boundary, self.folds, self.dataset.noise))

    @property
    def loss_tolerance(self) -> float:
        return self.loss_within or _USUAL_LOSS_WITHIN

    def allows(self, method: Method) -> bool:
        return not self.methods or method in self.methods

    def asks_for(self, *estimators: str) -> bool:
        """Whether one of these families or classes would do."""
        return not self.estimators or not set(estimators).isdisjoint(self.estimators)

    def accepts(self, fit: Fit, family: str) -> bool:
        names = {family, fit.estimator, *fit.kinds, *fit.wraps}
        names |= {name.removesuffix("CV") for name in names}  # RidgeCV is Ridge with a search of its own.
        is_allowed = not self.estimators or not names.isdisjoint({*self.estimators, *self.family_kinds})
        is_right = fit.problem == self.dataset.problem and is_allowed and "StandInModel" not in names
        return fit.id not in self.taken and (is_right or not self.near_kinds.isdisjoint(fit.kinds))

    def with_the_loaded_copy(self, loaded: Sequence[bytes], evidence: Evidence) -> "Task":
        dataset, content = loaded_copy(self.dataset, loaded, evidence)
        if dataset is self.dataset:
            return self
        lecture = self.lecture and (as_in(self.lecture, content) or self.lecture)
        named = tuple(replace(one, dataset=dataset, lecture=lecture) for one in self.named_models)
        return replace(self, dataset=dataset, lecture=lecture, named_models=named)

    def without_its_name(self, text: str) -> str:
        """Without the words of its title, such as the data set's name."""
        for word in sorted((word for word in words(self.title).split() if len(word) > 2), key=len, reverse=True):
            text = text.replace(word, "")
        return text

    @property
    def least_rows(self) -> int:
        """A third of the rows, unless the rubric says otherwise or holds more than the rest out."""
        if self.min_rows is not None:
            return self.min_rows
        size, held_out = self.dataset.size, self.split.rows or 0
        return min(math.ceil(size / 3), size - math.ceil(held_out * size if held_out < 1 else held_out))
