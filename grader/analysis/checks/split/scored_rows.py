"""What is known of the rows behind a prediction: their name in the notebook, and whether they were fitted on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.analysis.checks.data.lineage import ancestry
from grader.analysis.datasets.dataset import Bools, Floats
from grader.analysis.datasets.encodings import MOST_SLIPS
from grader.analysis.datasets.matching import numbers
from grader.analysis.notebook.calls import Call, names_test_rows, names_training_rows, second_part_of_the_split
from grader.analysis.notebook.code import code_of
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Evidence, Prediction, Stage
from grader.notebook import Notebook

_MOST = 0.5


@dataclass(frozen=True)
class ScoredRows:
    evaluation: Evaluation
    evidence: Evidence
    notebook: Notebook

    @property
    def prediction(self) -> Prediction:
        return self.evidence.predictions_by_id[self.evaluation.prediction or 0]

    @property
    def size(self) -> int:
        return len(self.evaluation.predicted)

    @property
    def is_the_whole_table(self) -> bool:
        return self.size >= self.evaluation.model.data.dataset.size

    @cached_property
    def code(self) -> str:
        """The notebook's name for them. Inside a function, that of the variable which was passed to it."""
        if not self.prediction.site.in_function:
            return Call.at(self.prediction.site).argument(0)
        stages = self.evidence.stages
        return next((stages[stage].variable for stage in self.prediction.table_from if stage in stages), "")

    @cached_property
    def are_meant_for_testing(self) -> bool:
        """By a name such as `X_test`, or as the second part of a split."""
        if names_test_rows(self.code):
            variables = (name for cell in self.notebook.code_cells for name in code_of(cell.source).variables)
            return any(map(names_training_rows, variables))
        second_part = second_part_of_the_split(self.evidence, self.prediction.step)
        is_second_part = self.code == second_part and "train" not in self.code.casefold()
        return is_second_part and self.size < self.evaluation.model.table.size

    @cached_property
    def own_stages(self) -> list[Stage]:
        """Those that the training rows did not go through."""
        return [stage for stage in self._stages if stage.id not in self._training_stage_ids]

    @cached_property
    def copied_in(self) -> Stage | None:
        """Where rows were copied before the table was divided, so that copies can land on both sides."""
        shared = [stage for stage in self._stages if stage.id in self._training_stage_ids]
        size = self.evaluation.model.data.dataset.size
        grown = [stage for stage in shared if stage.size > size and stage.sources]
        if not grown or grown[-1] is not shared[-1] or self.size >= grown[-1].size:
            return None
        # A table also grows by joining another one, such as Kaggle's test.csv.
        tables = [stage for stage in shared if not stage.sources and len(stage.columns) > 1]
        different_rows = len(np.unique(np.nan_to_num(grown[0].columns), axis=1).T)
        return grown[0] if len(tables) == 1 and different_rows <= size and "read_" not in grown[0].line else None

    @cached_property
    def seen_count(self) -> int:
        """How many were surely fitted on. A row that a held-out one looks just like is not counted."""
        model = self.evaluation.model
        if not model.match or not model.is_valid_for_task:
            return 0
        # Rows that were added from another table may look just like some of these.
        has_other_rows = len(model.data.doubtful_positions) > MOST_SLIPS
        if (rows := model.rows_by_id(self.prediction)) is not None and not self.copied_in and not has_other_rows:
            return int(np.isin(rows, model.data.rows).sum())
        if self.copied_in:
            return int(self._is_among_the_training_rows.sum())
        if self.evaluation.scope not in ("training", "mixed"):
            return 0
        data, is_the_same = model.data, np.array_equal(self._X, model.X, equal_nan=True)
        if is_the_same or not data.can_search(self._X):
            return self.size if is_the_same else 0
        is_held_out = ~np.isin(np.arange(data.dataset.size), data.rows)
        has_a_double = (data.possible_rows(self._X) & is_held_out).any(axis=1)
        count = int((self._is_among_the_training_rows & ~has_a_double).sum())
        return 0 if has_other_rows and count < _MOST * self.size else count

    @property
    def _is_among_the_training_rows(self) -> Bools:
        fitted_on = {row.tobytes() for row in self.evaluation.model.X}
        return np.array([row.tobytes() in fitted_on for row in self._X])

    @cached_property
    def _X(self) -> Floats:
        return numbers(self.evidence.tables[self.prediction.table])

    @cached_property
    def _stages(self) -> list[Stage]:
        return ancestry(self.prediction.table_from, self.evidence.stages)

    @cached_property
    def _training_stage_ids(self) -> set[int]:
        return {stage.id for stage in ancestry(self.evaluation.model.fit.table_from, self.evidence.stages)}
