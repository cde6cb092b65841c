"""Names the predictions whose rows were prepared otherwise than the training rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from grader.analysis.budget import metered
from grader.analysis.data.descriptions import contradicted_column
from grader.analysis.data.lineage import ancestry, only_takes_rows
from grader.analysis.data.matching import numbers
from grader.analysis.data.preparation import Mismatch, as_in_training, mismatch
from grader.analysis.metrics.evaluations import Evaluation, Measurement
from grader.analysis.metrics.printed_text import is_bare, normalised, printed_texts
from grader.analysis.models import Model
from grader.analysis.notebook.calls import Call
from grader.evidence import Evidence, Prediction
from grader.notebook import Notebook
from grader.observations import Observation, moved

_AN_EXPERIMENT = re.compile(
    r"もし|たら|仮に|反転|逆に[しす]|入れ替え|わざと|あえて|悪い例|ノイズ|倍に|感度|しないと|忘れると|間違えると|どうなる"
    r"|what.?if|counterfactual|flip|swap|on purpose|noise|sensitivity|perturb"
)
_MOST_TABLES = 100


class Predictions:
    def __init__(
        self,
        evidence: Evidence,
        notebook: Notebook,
        models: Mapping[int, Model],
        evaluations: Sequence[Evaluation],
        measurements: Sequence[Measurement],
    ) -> None:
        self._evidence, self._notebook, self._models = evidence, notebook, models
        self._evaluations, self._measurements = evaluations, measurements

    @cached_property
    def spoiled(self) -> dict[int, Observation]:
        """By the prediction's id, those that a reported figure rests on. Such a figure has no mistake of its own."""
        return {prediction.id: found for prediction, found in self._findings if not found.free}

    def check(self) -> Iterator[Observation]:
        found = [*self.spoiled.values(), *(found for _, found in self._findings)]
        yield from found[:1] or self._misdescribed()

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
        known: dict[tuple[int, int], Mismatch | None] = {}
        findings = []
        for prediction in metered(self._suspects):
            model = self._models[prediction.fit]
            key = model.table.id, prediction.table
            if key not in known and len(known) < _MOST_TABLES:
                known[key] = mismatch(
                    model.data, numbers(self._evidence.tables[prediction.table]), prediction.row_hints
                )
            if (found := known.get(key)) and not self._is_meant_or_mended(prediction, model, found):
                findings.append((prediction, self._finding(prediction, model, found)))
        return findings

    def _is_meant_or_mended(self, prediction: Prediction, model: Model, found: Mismatch) -> bool:
        """A what-if changes the rows on purpose, and a later cell may do it again rightly."""
        around = self._notebook.cells[max(0, prediction.cell - 2) : prediction.cell]
        texts = (cell.source for cell in around if cell.number == prediction.cell or cell.kind != "code")
        is_announced = any(_AN_EXPERIMENT.search(normalised(text)) for text in texts)
        if found.rows is None:
            return is_announced and found.kind == "coding"
        rows = sorted(found.rows.tolist())
        sound = [
            self._evidence.predictions_by_id[evaluation.prediction]
            for evaluation in self._evaluations
            if evaluation.prediction and evaluation.rows is not None and sorted(evaluation.rows.tolist()) == rows
        ]
        if not self._is_reported(prediction):
            changes_values = found.kind == "coding" or (found.kind == "scale" and self._was_raw(model, found))
            return bool(sound) or found.is_constant or (is_announced and changes_values)
        later = (other for other in sound if other.fit == prediction.fit and other.step > prediction.step)
        printed = (text for cell, _, text in printed_texts(self._evidence) if cell == prediction.cell)
        is_a_comparison = bool(sound) and (is_announced or not all(map(is_bare, printed)))
        return is_a_comparison or any(other.cell != prediction.cell for other in later)

    @staticmethod
    def _was_raw(model: Model, found: Mismatch) -> bool:
        encoding = model.data.encodings[found.column]
        return encoding is not None and encoding.line == (1, 0)

    def _is_reported(self, prediction: Prediction) -> bool:
        return prediction.id in self._reported

    @cached_property
    def _reported(self) -> set[int | None]:
        called = {side for call in self._evidence.metric_calls for side in (call.first_from, call.second_from)}
        return called | {measurement.evaluation.prediction for measurement in self._measurements}

    def _finding(self, prediction: Prediction, model: Model, found: Mismatch) -> Observation:
        X = numbers(self._evidence.tables[prediction.table])
        costs = model.has_a_family and self._is_reported(prediction)
        code, variant = "prepared-differently", str(found.kind)
        if found.is_rescaled and found.rows is not None:
            variant = "rescaled"
            if model.predict(as_in_training(model.data, X, found.rows)) in ([], prediction.labels):
                code, costs = "prepared-on-test-rows", False
        names = _column_names(model)
        observation = Observation(code, prediction.cell, variant=variant, free=not costs).with_details(
            column=names[found.column], columns=names, line=prediction.site.line, mend=self._mend(prediction, found)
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

    def _mend(self, prediction: Prediction, found: Mismatch) -> str:
        """For a scaler that was fitted on the training rows and either skipped or fitted again."""
        scalers = [
            step for step in self._evidence.preparations if step.kind == "scaler" and step.step < prediction.step
        ]
        names = {Call.at(step.site).receiver for step in scalers if not step.site.in_function}
        if found.kind != "scale" or len(names) != 1 or not (scaler := names.pop()).isidentifier():
            return ""
        given = Call.at(scalers[-1].site if found.is_rescaled else prediction.site).argument(0)
        is_certain = len(scalers) == 1 + found.is_rescaled and not self._was_raw(self._models[prediction.fit], found)
        return f"{scaler}.transform({given})" if given and is_certain and not prediction.site.in_function else ""

    def _misdescribed(self) -> Iterator[Observation]:
        for prediction in metered(self._suspects[-_MOST_TABLES:]):
            model = self._models[prediction.fit]
            beside = (other for other in self._suspects if (other.cell, other.fit) == (prediction.cell, prediction.fit))
            tables = [numbers(self._evidence.tables[other.table]) for other in beside][:_MOST_TABLES]
            if found := contradicted_column(model.data, tables, self._notebook.cell(prediction.cell).source):
                column, line, level = found
                yield Observation("prepared-differently", prediction.cell, variant="described", free=True).with_details(
                    column=_column_names(model)[column], level=level.label, line=line
                )
                return


def _column_names(model: Model) -> list[str]:
    pairs = enumerate(zip(model.data.names, model.data.encodings, strict=True))
    return [name or (encoding.attribute.name if encoding else f"x[{at}]") for at, (name, encoding) in pairs]
