"""Names the predictions whose rows were prepared otherwise than the training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.checks.data.descriptions import contradicted_column, recoded_column
from grader.analysis.checks.data.lineage import ancestry, only_takes_rows
from grader.analysis.checks.data.made_up_rows import mismatch_in_made_up_rows
from grader.analysis.datasets.matching import numbers
from grader.analysis.datasets.preparation import Mismatch, as_in_training, mismatch_in_rows
from grader.analysis.models import Model
from grader.analysis.notebook.announcements import announces, announces_a_bad_example
from grader.analysis.reported.evaluations import Measurement, step_fitted_again
from grader.analysis.reported.subjects import Subjects
from grader.analysis.task import Task
from grader.evidence import Prediction
from grader.observations import Observation, moved

_MOST_TABLES = 100


class Predictions:
    def __init__(self, subjects: Subjects, measurements: Sequence[Measurement]) -> None:
        self._evidence, self._notebook, self._models = subjects.evidence, subjects.notebook, subjects.models
        self._evaluations, self._values, self._measurements = subjects.evaluations, subjects.values, measurements

    @cached_property
    def spoiled(self) -> dict[int, Observation]:
        """By the prediction's id, those that a reported value rests on. Such a value has no mistake of its own."""
        return {prediction.id: found for prediction, found in self._findings if not found.free}

    def check(self, task: Task) -> Iterator[Observation]:
        own = [found for prediction, found in self._findings if self._models[prediction.fit].concerns(task)]
        yield from sorted(own, key=lambda found: found.free)[:1] or self._misdescribed()

    @cached_property
    def _suspects(self) -> list[Prediction]:
        """The predictions for rows that could not be located, by models that are sound themselves."""
        return [
            self._evidence.predictions_by_id[evaluation.prediction]
            for evaluation in self._evaluations
            if evaluation.prediction
            and evaluation.scope == "unknown"
            and evaluation.model.match
            and evaluation.model.is_valid_for_task
            and evaluation.model.has_enough_rows_to_tell
        ]

    @cached_property
    def _findings(self) -> list[tuple[Prediction, Observation]]:
        return [
            (prediction, self._finding(prediction, self._models[prediction.fit], found))
            for prediction, found in metered(self._mismatches)
            if not self._is_meant(prediction, found) and not self._is_mended(prediction, found)
        ]

    @cached_property
    def _mismatches(self) -> list[tuple[Prediction, Mismatch]]:
        known: dict[tuple[int, int], Mismatch | None] = {}
        findings = []
        for prediction in metered(self._suspects):
            model = self._models[prediction.fit]
            key = model.table.id, prediction.table
            if key not in known and len(known) < _MOST_TABLES:
                known[key] = self._mismatch(prediction, model)
            if found := known.get(key):
                findings.append((prediction, found))
        return findings

    def _mismatch(self, prediction: Prediction, model: Model) -> Mismatch | None:
        data, table = model.data, self._evidence.tables[prediction.table]
        X, rows = numbers(table), model.rows_by_id(prediction)
        labels = set(model.fit.label_columns or ())
        is_of_labels = labels and set(prediction.feature_columns or ()) == labels
        if is_of_labels and labels.isdisjoint(model.fit.feature_columns or labels):
            return Mismatch("labels", 0, rows)
        if rows is not None and (found := mismatch_in_rows(data, X, rows[table.sample or slice(None)])):
            return replace(found, rows=rows)
        if rows is not None and data.mixing and not data.holds(X, rows[table.sample or slice(None)]):
            return Mismatch("steps", 0, rows)
        if step_fitted_again(prediction, model.fit, self._evidence):
            return Mismatch("scale", 0, rows, is_rescaled=True)
        if not table.is_whole or not data.can_search(X) or data.possible_rows(X).any(axis=1).all():
            return None
        return mismatch_in_made_up_rows(data, X)

    def _is_meant(self, prediction: Prediction, found: Mismatch) -> bool:
        """A what-if, or a demonstration beside the sound way, changes the rows on purpose."""
        sound = self._sound_predictions(found)
        has_a_scaler = found.kind == "scale" and any(one.kind == "scaler" for one in self._evidence.preparations)
        # Nobody asks "what if" with the very table that another model was fitted on.
        is_anothers = any(fit.table == prediction.table for fit in self._evidence.all_fits)
        if found.could_be_a_what_if and not has_a_scaler and not is_anothers:
            return found.is_constant or bool(sound) or announces(self._notebook, prediction.cell, "what_if")
        is_beside_its_own = any(one.fit == prediction.fit for one in sound)
        is_announced = bool(sound) and announces_a_bad_example(self._notebook, prediction.cell)
        return is_announced or (is_beside_its_own and not is_anothers and self._is_set_apart(prediction, found))

    def _is_set_apart(self, prediction: Prediction, found: Mismatch) -> bool:
        """The same rows are also predicted soundly, and words of its own may say that this is a comparison."""
        labels = (value.label for value in self._values if value.cell == prediction.cell)
        has_own_words = not self._is_reported(prediction) or any(label.other_words or label.heading for label in labels)
        return has_own_words and bool(self._sound_predictions(found))

    def _is_mended(self, prediction: Prediction, found: Mismatch) -> bool:
        sound = (other for other in self._sound_predictions(found) if other.fit == prediction.fit)
        return any(other.step > prediction.step and other.cell != prediction.cell for other in sound)

    def _sound_predictions(self, found: Mismatch) -> list[Prediction]:
        """For the same rows of the data set, prepared as in training."""
        rows = None if found.rows is None else sorted(found.rows.tolist())
        return [
            self._evidence.predictions_by_id[evaluation.prediction]
            for evaluation in self._evaluations
            if evaluation.prediction and evaluation.rows is not None and sorted(evaluation.rows.tolist()) == rows
        ]

    def _is_reported(self, prediction: Prediction) -> bool:
        return prediction.id in self._reported

    @cached_property
    def _reported(self) -> set[int | None]:
        called = {side for call in self._evidence.metric_calls for side in (call.first_from, call.second_from)}
        called |= {side for call in self._evidence.score_calls for side in (call.first_from, call.second_from)}
        return called | {measurement.evaluation.prediction for measurement in self._measurements}

    def _finding(self, prediction: Prediction, model: Model, found: Mismatch) -> Observation:
        X = numbers(self._evidence.tables[prediction.table])
        costs = model.is_asked_for and self._is_reported(prediction) and not self._is_set_apart(prediction, found)
        code, variant = "prepared-differently", str(found.kind)
        if found.is_rescaled and (found.rows is None or not any(model.data.encodings)):  # The harm cannot be shown.
            variant, costs = "new-rows", False
        elif found.is_rescaled and found.rows is not None:
            variant = "rescaled"
            is_whole = len(X) == len(found.rows)
            if not is_whole or model.predict(as_in_training(model.data, X, found.rows)) in ([], prediction.labels):
                code, costs = "prepared-on-test-rows", False
        names = model.data.plain_names
        observation = Observation(code, prediction.cell, variant=variant, free=not costs).with_details(
            column=names[found.column],
            columns=names,
            line=prediction.site.line,
        )
        stages = self._evidence.stages
        shared = {stage.id for stage in ancestry(model.fit.table_from, stages)}
        # Taking the rows from the whole table is no part of preparing them.
        own = [
            stage
            for stage in ancestry(prediction.table_from, stages)
            if stage.id not in shared and len(stage.columns) > 1 and not only_takes_rows(stage, stages)
        ]
        return (
            moved(observation, own[-1].cell, own[-1].line) if len({stage.cell for stage in own}) == 1 else observation
        )

    def _misdescribed(self) -> Iterator[Observation]:
        """Rows that are not the data set's, whose codes contradict the words that they were made from."""
        judged = {prediction.id for prediction, _ in self._mismatches}
        for prediction in metered([one for one in self._suspects if one.id not in judged][-_MOST_TABLES:]):
            data, tables = self._models[prediction.fit].data, self._evidence.tables
            remark = Observation("prepared-differently", prediction.cell, variant="coding", free=True)
            stages = ancestry(prediction.table_from, self._evidence.stages)
            recoded = recoded_column(data, numbers(tables[prediction.table]), stages)
            if recoded and not announces(self._notebook, prediction.cell, "what_if"):
                yield moved(remark.with_details(column=data.plain_names[recoded[0]]), recoded[1].cell, recoded[1].line)
                return
            beside = [one for one in self._suspects if (one.cell, one.fit) == (prediction.cell, prediction.fit)]
            X = np.concatenate([numbers(tables[one.table]) for one in beside[:_MOST_TABLES]])
            if found := contradicted_column(data, X, self._notebook.cell(prediction.cell).source):
                remark = replace(remark, variant="described")
                yield remark.with_details(column=data.plain_names[found[0]], line=found[1], level=found[2].label)
                return
