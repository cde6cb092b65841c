"""Finds figures that are presented as test results although the model was fitted on those rows, and the reverse."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.data.lineage import ancestry
from grader.analysis.data.matching import numbers
from grader.analysis.metrics.evaluations import Evaluation, Measurement
from grader.analysis.metrics.printed_text import normalised, printed_texts, rounds_coarsely
from grader.analysis.metrics.provenance import Provenance
from grader.analysis.metrics.returned_figures import UNNAMED, ReturnedFigures
from grader.analysis.metrics.row_claims import RowClaim, is_hedged, row_claims
from grader.analysis.models import Model
from grader.analysis.notebook.calls import Call, comparable_code, fit_on_training_rows, names_test_rows, split_names
from grader.analysis.notebook.excerpts import line_matching
from grader.evidence import Evidence, Prediction
from grader.notebook import Cell, Notebook
from grader.observations import Observation, moved

_A_TRAINING_NAME = re.compile(r"train(?!_test_split\b(?!\())|_tr\b|(?:学習|訓練)\w* *[=,]")
_ANNOUNCES_A_LEAK = re.compile(
    r"リーク(?!を[防避])|悪い例|わざと|あえて|誤った|間違った|[よ良]くない|やってはいけ|ng例|参考|leak|on purpose|bad "
)
_A_QUOTED_SIDE = re.compile(r"""['"][^'"{}]*(?:テスト|検証|訓練|学習|test|valid|train)""")
_MOST_EVALUATIONS = 400


class SeenRows:
    def __init__(
        self,
        evidence: Evidence,
        notebook: Notebook,
        cells_as_run: list[Cell],
        evaluations: Sequence[Evaluation],
        measurements: Sequence[Measurement],
    ) -> None:
        self._evidence, self._notebook, self._cells = evidence, notebook, cells_as_run
        self._evaluations, self._measurements = evaluations, measurements
        self._claims = row_claims(evidence, is_coarse=rounds_coarsely(cells_as_run))
        self._seen_counts: dict[Evaluation, int] = {}
        self._asked_for = [evaluation for evaluation in evaluations if evaluation.prediction and evaluation.truth]

    def check(self, graded: Model) -> Iterator[Observation]:
        """The first figure of each kind that does not describe the rows it claims."""
        for evaluation, cell in (*self._labelled_as_test(), *self._named_as_test()):
            if not self._is_only_an_aside(evaluation, cell, graded):
                yield self._finding(evaluation, cell)
                return
        for claim in (claim for claim in metered(self._claims) if claim.side == "training"):
            behind = self._behind(claim)
            if behind and all(self._passes_for_training(evaluation, claim) for evaluation in behind):
                details = {"metric": claim.names[0], "reported": claim.number.text, "line": self._label_in(claim.cell)}
                yield Observation(
                    "metric-wrong", claim.cell, details, "held-out", free=not behind[-1].model.has_a_family
                )
                return

    def _labelled_as_test(self) -> Iterator[tuple[Evaluation, int]]:
        for claim in (claim for claim in metered(self._claims) if claim.side == "test"):
            behind = self._behind(claim)
            if behind and all(map(self._seen_count, behind)):
                yield behind[-1], claim.cell

    def _passes_for_training(self, evaluation: Evaluation, claim: RowClaim) -> bool:
        """The same figure may hold for the training rows, though the notebook never worked it out."""
        own = (other for other in self._evaluations if other.model is evaluation.model and other.scope == "training")
        return (
            evaluation.scope == "held-out" and _gives(evaluation, claim) and not any(_gives(one, claim) for one in own)
        )

    def _named_as_test(self) -> Iterator[tuple[Evaluation, int]]:
        """A figure for `X_test` is a test result, unless its label says otherwise."""
        if not _A_TRAINING_NAME.search(self._notebook.code.casefold()):
            return
        for measurement in metered(self._measurements):
            evaluation = measurement.evaluation
            if not evaluation.prediction or not self._has_a_test_name(evaluation) or not self._seen_count(evaluation):
                continue
            is_everything = len(evaluation.predicted) >= evaluation.model.data.dataset.size
            labels = (claim for claim in self._claims if claim.cell == measurement.cell and _gives(evaluation, claim))
            says_otherwise = any(claim.side != "test" for claim in labels) or is_hedged(self._printed[measurement.cell])
            if not is_everything and not says_otherwise:
                yield evaluation, measurement.cell

    def _behind(self, claim: RowClaim) -> list[Evaluation]:
        """The predictions that the figure can have come from. Empty if it can also be something else."""
        earlier = [evaluation for evaluation in self._asked_for if evaluation.step < claim.step][-_MOST_EVALUATIONS:]
        giving = [evaluation for evaluation in earlier if _gives(evaluation, claim)]
        if not giving or all(evaluation.scope == "held-out" for evaluation in giving) == (claim.side == "test"):
            return []
        tables = self._provenance.tables_behind(claim.cell, claim.line) if claim.line else set()
        if tables and tables <= {code for evaluation in earlier for code in self._table_codes(evaluation)}:
            return [evaluation for evaluation in giving if tables & self._table_codes(evaluation)]
        if not claim.is_plain or any(map(names_test_rows, tables)):
            return []
        others = list(self._returned.near(UNNAMED, claim.number, claim.step))
        others += [
            measurement.reported
            for measurement in self._measurements
            if measurement.evaluation.scope == "unknown" and isinstance(measurement.reported, float)
        ]
        return [] if any(map(claim.is_for, others)) else giving

    def _seen_count(self, evaluation: Evaluation) -> int:
        """How many of its rows were surely fitted on. A row that a held-out one looks just like is not counted."""
        model = evaluation.model
        if evaluation.scope not in ("training", "mixed") or not model.match or not model.is_valid_for_task:
            return 0
        if evaluation not in self._seen_counts:
            X, data = numbers(self._evidence.tables[self._prediction(evaluation).table]), model.data
            is_seen = np.ones(len(X), bool)
            if not np.array_equal(X, model.X, equal_nan=True):
                fitted_on = {row.tobytes() for row in model.X}
                is_held_out = ~np.isin(np.arange(data.dataset.size), data.rows)
                is_seen = np.array([row.tobytes() in fitted_on for row in X])
                is_seen &= ~(data.possible_rows(X) & is_held_out).any(axis=1)
            self._seen_counts[evaluation] = int(is_seen.sum())
        return self._seen_counts[evaluation]

    def _is_only_an_aside(self, evaluation: Evaluation, cell: int, graded: Model) -> bool:
        """A sound test stands beside it, and it was either corrected afterwards or announced as a bad example."""
        sound = [
            measurement
            for measurement in self._measurements
            if measurement.evaluation.scope == "held-out" and measurement.evaluation.model is not evaluation.model
        ]
        if graded.is_same_model_as(evaluation.model):
            sound = [measurement for measurement in sound if measurement.evaluation.model.has_a_family]
        elif any(measurement.step > evaluation.step and measurement.cell != cell for measurement in sound):
            return True
        around = [self._notebook.cell(number) for number in {cell, evaluation.model.fit.cell}]
        around += [
            above for one in around for above in self._notebook.cells[: one.number - 1][-1:] if above.kind != "code"
        ]
        return bool(sound) and any(_ANNOUNCES_A_LEAK.search(normalised(one.source)) for one in around)

    def _finding(self, evaluation: Evaluation, cell: int) -> Observation:
        model, prediction = evaluation.model, self._prediction(evaluation)
        size, count = len(evaluation.predicted), self._seen_count(evaluation)
        details = {"count": str(count), "size": str(size), "fitted": str(len(model.X)), "line": self._label_in(cell)}
        names, call = split_names(self._notebook, prediction.cell), Call.at(prediction.site)
        is_training_table = count == size == len(model.X) and not self._has_a_test_name(evaluation)
        is_everything = size >= model.data.dataset.size
        tested = [other for other in self._asked_for if other.model is model and other.scope == "held-out"]
        as_training = [claim for claim in self._claims if claim.cell == cell and claim.side == "training"]

        def found(variant: str) -> Observation:
            return Observation("test-rows-seen", cell, details, variant, free=not model.has_a_family)

        if any(self._passes_for_training(other, claim) for other in tested for claim in as_training):
            return found("exchanged")
        if is_everything and len(model.X) >= size:
            return found("no-split")
        if (is_training_table or is_everything) and tested:  # The right figure is there, but another is printed.
            return found("other-rows")
        if is_training_table or is_everything:
            is_plain_score = names and call.function.endswith(".score") and not prediction.site.in_function
            mend = call.with_arguments(names.test_table, names.test_labels) if names and is_plain_score else ""
            return moved(found("other-rows").with_details(mend=mend), prediction.cell, prediction.site.line)
        is_fitted_on_a_part = len(np.unique(model.data.rows)) < model.data.dataset.size
        if count < size or (is_fitted_on_a_part and size != len(model.X)):
            shared = {stage.id for stage in ancestry(model.fit.table_from, self._evidence.stages)}
            own = [stage for stage in ancestry(prediction.table_from, self._evidence.stages) if stage.id not in shared]
            picked = next((stage for stage in own if stage.size == size), None)
            return moved(found("overlap"), picked.cell, picked.line) if picked else found("overlap")
        return moved(found("").with_details(mend=self._refit(model, call)), model.fit.cell, model.fit.site.line)

    def _refit(self, model: Model, predicting: Call) -> str:
        names = split_names(self._notebook, model.fit.cell)
        is_of_that_split = names and predicting.argument(0) == names.test_table
        return fit_on_training_rows(model.fit, self._notebook) if is_of_that_split else ""

    def _prediction(self, evaluation: Evaluation) -> Prediction:
        return self._evidence.predictions_by_id[evaluation.prediction or 0]

    def _table_code(self, evaluation: Evaluation) -> str:
        """The notebook's name for the rows. Inside a function, that of the variable which was passed to it."""
        prediction = self._prediction(evaluation)
        if not prediction.site.in_function:
            return Call.at(prediction.site).argument(0)
        stages = self._evidence.stages
        return next((stages[stage].variable for stage in prediction.table_from if stage in stages), "")

    def _table_codes(self, evaluation: Evaluation) -> set[str]:
        """As `Provenance` may write it."""
        codes = (self._table_code(evaluation), Call.at(self._prediction(evaluation).site).argument(0))
        return {comparable_code(code) for code in codes if code}

    def _has_a_test_name(self, evaluation: Evaluation) -> bool:
        return names_test_rows(self._table_code(evaluation))

    def _label_in(self, cell: int) -> str:
        return line_matching(self._notebook.cell(cell).source, _A_QUOTED_SIDE)

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._cells)

    @cached_property
    def _returned(self) -> ReturnedFigures:
        return ReturnedFigures(self._evidence, [one for one in self._evaluations if one.scope == "held-out"])

    @cached_property
    def _printed(self) -> dict[int, str]:
        by_cell: dict[int, str] = defaultdict(str)
        for cell, _, text in printed_texts(self._evidence):
            by_cell[cell] += text
        return by_cell


def _gives(evaluation: Evaluation, claim: RowClaim) -> bool:
    values = (evaluation.value(name) for name in claim.names)
    return any(isinstance(value, float) and claim.is_for(value) for value in values)
