"""Whether the metrics that a rubric requires were reported, for the right rows, and are good enough."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from grader.analysis.checks.execution.incidents import Incidents
from grader.analysis.datasets.matching import FEWEST_TELLING_ROWS, numbers
from grader.analysis.models import Model
from grader.analysis.reported.confusion import Value
from grader.analysis.reported.cross_validated import CrossValidated
from grader.analysis.reported.evaluations import DOUBTFUL, Evaluation, Measurement, by_scope
from grader.analysis.reported.printed_quantities import find_quantities
from grader.analysis.reported.printed_text import (
    find_matrices,
    find_rates,
    is_bare,
    normalised,
    numbers_in,
    printed_texts,
)
from grader.analysis.task import Task
from grader.evidence import Evidence, Prediction
from grader.observations import Observation, as_suspected, unchecked
from grader.results import METRICS
from grader.text import value_text

_CALLS = {
    "accuracy": {"accuracy_score", "score", "classification_report"},
    "precision": {"precision_score", "precision_recall_fscore_support", "classification_report"},
    "recall": {"recall_score", "precision_recall_fscore_support", "classification_report"},
    "f1": {"f1_score", "precision_recall_fscore_support", "classification_report"},
    "confusion_matrix": {"confusion_matrix", "crosstab", "from_predictions", "from_estimator"},
    "r2": {"r2_score", "score"},
    "mse": {"mean_squared_error"},
    "rmse": {"mean_squared_error", "root_mean_squared_error"},
    "mae": {"mean_absolute_error"},
    "sse": {"sum"},
    "inertia": {"score", "print"},
    "silhouette": {"silhouette_score"},
}
_SHORT_OUTPUT = 3
"""So few numbers in an output are its point, and no table that one of them is in by chance."""


@dataclass(frozen=True)
class Required:
    """Its lists hold only what concerns the kinds of model that the task accepts."""

    task: Task
    graded: Model
    measurements: list[Measurement]
    evaluations: list[Evaluation]
    cross_validated: list[CrossValidated]
    evidence: Evidence
    incidents: Incidents

    def _counts(self, model: Model) -> bool:
        return model is self.graded or (model.match is not None and model.is_valid_for_task)

    def check_metrics(self) -> Iterator[Observation]:
        evidence, graded = self.evidence, self.graded
        counting = [one for one in self.measurements if self._counts(one.evaluation.model)]
        reported = {measurement.name for measurement in counting if measurement.diagnosis not in DOUBTFUL}
        reported |= {one.name for one in self.cross_validated if self._counts(one.model)}
        is_evaluated = bool(evidence.other_scores or evidence.notes("unrecorded") or evidence.notes("evidence-capped"))
        # Only a tree's every use is seen. Other models may be asked for neighbours or distances instead.
        is_evaluated |= not graded.fit.tree and not self.task.name
        is_evaluated |= bool(counting) or not graded.fit.kinds or graded.fit.problem == "clustering"
        is_evaluated |= any(one.prediction and one.model.could_be_the_answer for one in self.evaluations)
        for name in (name for name in self.task.required_metrics if name not in reported):
            # Metrics by hand need predictions, or the counts of a matrix.
            blockage = self.incidents.blocking(_CALLS[name] | {"predict", "confusion_matrix"}, graded.fit.step)
            if stale := self._lectures_model_in_its_place:
                details = {"metric": name, "fit": str(graded.fit.cell), "line": stale.site.line}
                yield Observation("metric-missing", stale.cell, details, "lecture-model")
            elif is_evaluated and (cell := self._cell_that_names(name)):
                # The figures of an unsound model cannot be recomputed. That model is the cause, and is charged itself.
                if graded.fit.problem == self.task.dataset.problem and graded.is_valid_for_task:
                    yield unchecked("metric-unchecked", "metric-missing", cell, metric=name)
            elif shown := self._output_that_shows(name, [one for one in self.evaluations if one.model is graded]):
                cell, text = shown
                if not self.task.wants_a_tree and len(numbers_in(text)) <= _SHORT_OUTPUT:
                    if is_bare(text) and not _names_of_figures(text):
                        yield Observation("metric-unlabelled", cell, {"metric": name}, free=True)
                else:
                    yield unchecked("metric-unlabelled", "metric-missing", cell, metric=name)
            elif blockage and blockage.is_excused:
                yield unchecked("metric-unchecked", "metric-missing", blockage.cause.cell, metric=name)
            elif blockage:
                cause = blockage.cause
                yield Observation("metric-missing", cause.cell, {"metric": name}, "blocked", caused_by=cause)
            else:
                yield Observation("metric-missing", graded.fit.cell, {"metric": name})

    @cached_property
    def _lectures_model_in_its_place(self) -> Prediction | None:
        """The assignment's model is never asked, and the lecture's is given rows that only the assignment has."""
        asked = {one.prediction: one for one in self.evaluations if one.prediction}
        if any(one.model.match for one in asked.values()) or not self.graded.is_valid_for_task:
            return None
        for number, evaluation in reversed(asked.items()):
            prediction = self.evidence.predictions_by_id[number]
            X = numbers(self.evidence.tables[prediction.table])
            is_astray = evaluation.model.is_on_lecture_data and not evaluation.truth
            fits = evaluation.step > self.graded.fit.step and X.shape[1] == self.graded.X.shape[1]
            if is_astray and fits and len(X) >= FEWEST_TELLING_ROWS and self.graded.data.locate(X, []) is not None:
                return prediction
        return None

    def check_test(self) -> Iterator[Observation]:
        """Rows are kept back as required, but every figure describes the others."""
        names, data = METRICS[self.task.dataset.problem], self.graded.data
        scored = [one for one in self.measurements if one.name in names and self._counts(one.evaluation.model)]
        is_only_training = scored and all(
            (one.evaluation.scope, one.diagnosis) == ("training", "right") for one in scored
        )
        if not self.task.split.held_out or not is_only_training or len(set(data.rows.tolist())) == data.dataset.size:
            return
        evidence = self.evidence
        curves = [scores for scores in evidence.other_scores if scores.name == "auc"]
        others = (self.cross_validated, curves, evidence.failures, evidence.notes("evidence-capped"))
        tests = [one for one in self.evaluations if one.scope != "training" and self._counts(one.model)]
        may_be_tested = any(others) or any(not one.truth and len(one.predicted) > 1 for one in tests)
        if not may_be_tested and not any(self._output_that_shows(name, tests) for name in names):
            yield Observation("test-rows-seen", scored[-1].cell, {"line": scored[-1].line}, "untested")

    def check_least_scores(self) -> Iterator[Observation]:
        for name, least in self.task.least_scores.items():
            scores = [score for score in self._scores(name) if math.isfinite(score)]
            if not scores:
                yield unchecked("metric-unchecked", "score-too-low", self.graded.fit.cell, metric=name)
            elif max(scores) < least - 1e-9:
                details = {"metric": name, "reported": value_text(max(scores)), "expected": value_text(least)}
                found = Observation("score-too-low", self.graded.fit.cell, details)
                yield found if self.graded.is_reproducible else as_suspected(replace(found, variant="chance"))

    def _scores(self, name: str) -> list[float]:
        """On rows that were kept back. Those of the training rows count only where nothing was tested."""
        own = [one for one in self.evaluations if self._counts(one.model) and not one.model.fit.in_fold]
        tested = [by_scope(model, own).get("held-out") for model in {one.model for one in own}]
        values = [one.value(name) for one in tested if one]
        values += [one.mean for one in self.cross_validated if one.name == name and self._counts(one.model)]
        if not values and not self.task.split.held_out:
            values = [one.value(name) for one in own if one.model is self.graded and one.scope == "training"]
        return [value for value in values if isinstance(value, float)]

    def _cell_that_names(self, name: str) -> int | None:
        """Where a figure of this name was printed or worked out, though it could not be tied to the model."""
        evidence, fitted = self.evidence, self.graded.fit.step
        for cell, step, text in printed_texts(evidence):
            if step > fitted and name in _names_of_figures(text):
                return cell
        calls = [call.cell for call in evidence.metric_calls if call.name == name and call.step > fitted]
        made_from = (name, "mse") if name in ("rmse", "sse") else (name,)
        calls += [call.cell for call in evidence.score_calls if call.name in made_from and call.step > fitted]
        unrecorded = [note.cell for note in evidence.notes("unrecorded") if note.subject in ("", *_CALLS[name])]
        return next(iter(calls + unrecorded + [note.cell for note in evidence.notes("evidence-capped")]), None)

    def _output_that_shows(self, name: str, own: list[Evaluation]) -> tuple[int, str] | None:
        asked = (one for one in reversed(own) if one.truth and one.may_be_shown)
        first_known = {repr(evaluation.value(name)): evaluation for evaluation in asked}.values()
        in_plots = [(plot.cell, plot.step, normalised(plot.title)) for plot in self.evidence.plots]
        for cell, step, text in (*printed_texts(self.evidence), *in_plots):
            if any(step > evaluation.step and _appears(evaluation.value(name), text) for evaluation in first_known):
                return cell, text
        return None


def _names_of_figures(text: str) -> set[str]:
    of_classes = {printed.names[0] for printed in (*find_rates(text), *find_matrices(text))}
    return of_classes | {quantity.names[0] for quantity in find_quantities(text)}


def _appears(value: Value, text: str) -> bool:
    if "samples =" in text:  # The boxes of a drawn tree.
        return False
    numbers = numbers_in(text)
    if isinstance(value, list):
        return Counter(count for row in value for count in row) <= Counter(number.value for number in numbers)
    figures = (number for number in numbers if number.digits or number.is_percent)
    return any(number.could_be(abs(value), rounds_coarsely=False) for number in figures)
