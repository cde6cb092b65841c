"""Collects every metric that was reported for a model, and says which ones are mistakes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.notebook.announcements import announces_another_source, names_another_source
from grader.analysis.reported import metric_calls as called
from grader.analysis.reported.by_hand import PrintedMetrics
from grader.analysis.reported.call_subjects import CallSubjects
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.printed_quantities import amounts_in, where_shown
from grader.analysis.reported.quantities import PrintedQuantities
from grader.analysis.reported.score_calls import measure_score_calls
from grader.analysis.reported.stale_figures import misnamed_figures, stale_figures
from grader.analysis.reported.typed_figures import TypedFigures
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Cell, Notebook
from grader.observations import Observation, unsure
from grader.results import METRICS
from grader.text import value_text

_CAUSES = (
    "typed", "exchanged", "other-labels", "other-metric", "stale", "broadcast", "errors", "formula",
    "unsupported", "other-model", "other-clusters",
)  # fmt: skip
_MOST_SEARCHED = 50
_A_SUBMISSION = 50
_LUCK = 0.02
_ITS_OWN_ROWS = re.compile(r"検証|学習|訓練|valid|train", re.I)
_PREDICTIONS_AS_ROWS = re.compile(r"""(?:index\s*=\s*\[|ylabel\s*[(=])\s*['"]\W*(?:予測|pred)""", re.I)


def measurements(
    evidence: Evidence, notebook: Notebook, cells_as_run: list[Cell], evaluations: list[Evaluation], task: Task | None
) -> list[Measurement]:
    """The figures that the notebook reported for its models. With a task, only for those that could be the answer."""
    problem, found = task and task.dataset.problem, []
    if problem in (None, "classification"):
        of_classes = [one for one in evaluations if one.model.is_classifier or (task and one.model.fit.kinds)]
        of_classes = [one for one in of_classes if one.model.fit.problem != "clustering"]
        measured = _of_classifiers(evidence, notebook, cells_as_run, of_classes, task)
        found += [one for one in measured if one.evaluation.model.is_classifier]
    if problem != "classification":
        by_calls = list(measure_score_calls(evidence, evaluations))
        vouched_for = [one.evaluation for one in by_calls if one.evaluation.scope == "unknown"]
        everything = sorted([*evaluations, *dict.fromkeys(vouched_for)], key=lambda evaluation: evaluation.step)
        found += [*by_calls, *PrintedQuantities(evidence, notebook, cells_as_run, everything).measure(by_calls)]
    if task and not task.is_only_a_tree:
        found = [_by_what_was_tested(one, evaluations) if one.is_typed else one for one in found]
        found = [one for one in found if one.diagnosis != "unsure" or not _is_quoted(one, notebook)]
    quoted = (
        one
        for one in found
        if one.diagnosis in ("typed", "unsupported") and announces_another_source(notebook, one.cell)
    )
    found = _with_better_accounts(found, [replace(one, diagnosis="unsure") for one in quoted])
    unique = {
        (one.cell, one.name, one.detail, repr(one.reported), one.evaluation.model, one.evaluation.scope): one
        for one in sorted(found, key=lambda measurement: measurement.step)
        if not task or one.evaluation.model.could_be_the_answer
    }
    return list(unique.values())


def _of_classifiers(
    evidence: Evidence, notebook: Notebook, cells_as_run: list[Cell], evaluations: list[Evaluation], task: Task | None
) -> list[Measurement]:
    found: list[Measurement] = []
    vouched_for, subjects = [], CallSubjects(evidence, evaluations)
    with_predictions_as_rows = {cell.number for cell in cells_as_run if _PREDICTIONS_AS_ROWS.search(cell.source)}
    shown_right = set()
    for call in metered(evidence.metric_calls):
        subject = subjects.of(call)
        if subject and not subject.evaluation.truth:
            vouched_for.append(subject.evaluation.with_truth(subject.claimed_truth))
        if subject is None or not subject.evaluation.model.is_asked_for:
            continue
        if subject.swapped and call.name == "confusion_matrix" and call.cell in with_predictions_as_rows:
            call = call.model_copy(update={"name": "crosstab"})  # Its axes carry their names too.
        for measurement in called.measure(call, subject):
            is_a_repeat = measurement.diagnosis == "swapped" and _correction_key(measurement) in shown_right
            if is_a_repeat and len(call.values) == 1 and not subjects.is_presented(call, even_bare=True):
                continue  # A demonstration of what swapping does.
            shown_right |= {_correction_key(measurement)} if measurement.diagnosis == "right" else set()
            found.append(measurement)
    everything = sorted([*evaluations, *vouched_for], key=lambda evaluation: evaluation.step)
    found += PrintedMetrics(evidence, cells_as_run, everything, task).measure(list(found))
    found = _with_better_accounts(found, TypedFigures(evidence, cells_as_run, everything).measure())
    if task and not task.is_only_a_tree:
        found = _with_better_accounts(found, misnamed_figures(evidence, everything))
    if not task:
        found += _under_other_words(evidence, evaluations, found)
    return _with_better_accounts(found, stale_figures(evidence, notebook, everything, task) if task else [])


def _under_other_words(
    evidence: Evidence, evaluations: list[Evaluation], measured: list[Measurement]
) -> Iterator[Measurement]:
    """An accuracy by hand that is shown bare, or as a "score"."""
    known = {one.evaluation.prediction for one in measured if one.name == "accuracy"}
    unmeasured = [one for one in evaluations if one.prediction and one.prediction not in known and one.truth]
    for evaluation in metered(unmeasured[-_MOST_SEARCHED:]):
        accuracy = evaluation.confusion.accuracy
        if shown := where_shown(accuracy, evidence, evaluation.step):
            yield Measurement("accuracy", accuracy, accuracy, "right", *shown, evaluation)


def _is_quoted(figure: Measurement, notebook: Notebook) -> bool:
    """It is typed on a line that says where it comes from."""
    lines = filter(names_another_source, notebook.cell(figure.cell).source.splitlines())
    typed = (amount for line in lines for amount in amounts_in(line))
    return isinstance(figure.reported, float) and any(amount.could_be(figure.reported) for amount in typed)


def _by_what_was_tested(typed: Measurement, evaluations: list[Evaluation]) -> Measurement:
    """A typed figure may be a leaderboard's. One for a test that the notebook never makes rests on nothing."""
    model = typed.evaluation.model
    others = [one for one in evaluations if one.model is model and one.scope != "training"]
    if model.is_classifier and any(not one.truth and len(one.predicted) >= _A_SUBMISSION for one in others):
        best = max((one.confusion.accuracy for one in evaluations if one.model is model and one.truth), default=1)
        is_believable = isinstance(typed.reported, float) and typed.reported <= best + _LUCK
        if is_believable and not _ITS_OWN_ROWS.search(typed.line):
            return replace(typed, diagnosis="unsure")
    keeps_rows_back = model.match is not None and len(set(model.data.rows.tolist())) < model.data.dataset.size
    is_untested = keeps_rows_back and not any(one.truth for one in others) and typed.name in METRICS[model.fit.problem]
    return replace(typed, diagnosis="unsupported", expected=None) if is_untested else typed


def _with_better_accounts(found: list[Measurement], better: Iterable[Measurement]) -> list[Measurement]:
    """A figure that was read twice keeps its second reading."""
    by_figure = {(one.cell, one.name, repr(one.reported)): one for one in better}
    return [*(one for one in found if (one.cell, one.name, repr(one.reported)) not in by_figure), *by_figure.values()]


def check_metrics(measured: list[Measurement], answers: Sequence[Model] = ()) -> Iterator[Observation]:
    """One observation for each kind of mistake in each cell. Models other than any `answers` are experiments."""
    # One doubt is no news in a cell whose figures are known to be typed in.
    seen: set[tuple[str, int | None]] = {("metric-unclear", one.cell) for one in measured if one.diagnosis == "typed"}
    last_right = {
        _correction_key(measurement): measurement
        for measurement in sorted(measured, key=lambda measurement: measurement.step)
        if measurement.diagnosis == "right"
    }
    for measurement in metered(measured):
        model = measurement.evaluation.model
        if measurement.diagnosis in ("right", "misprepared") or (answers and not model.is_valid_for_task):
            continue
        observation = _observe(measurement)
        later = last_right.get(_correction_key(measurement), measurement)
        if not observation.free and later.step > measurement.step and later.cell != measurement.cell:
            observation = replace(observation, code="metric-corrected", variant="", free=True).with_details(mend="")
        elif not observation.free and answers and not any(one.is_same_model_as(model) for one in answers):
            observation = replace(observation, code="experiment-metric", variant="", free=True, review=True)
        if (key := (observation.code, observation.cell)) not in seen:
            seen.add(key)
            yield observation


def _observe(measurement: Measurement) -> Observation:
    details = {
        "metric": measurement.name,
        "reported": measurement.as_shown or value_text(measurement.reported),
        "expected": value_text(measurement.expected),
        "line": measurement.line,
        "mend": measurement.mend,
    } | ({"other_metric": measurement.other_metric} if measurement.other_metric else {})
    cell = measurement.cell
    if measurement.diagnosis in _CAUSES:
        return Observation("metric-wrong", cell, details, measurement.diagnosis)
    return {
        "swapped": Observation("metric-arguments-swapped", cell, details),
        "wrong": Observation("metric-wrong", cell, details),
        "handout": Observation("handout-labels", cell, details, free=True),
        "mislabelled": unsure("metric-mislabelled", cell, "", **details),
        "unfounded": unsure("metric-unclear", cell, "unfounded", **details),
        "unsure": unsure("metric-unclear", cell, "", **details),
    }[measurement.diagnosis]


def _correction_key(measurement: Measurement) -> tuple[str, str, str]:
    return measurement.name, repr(measurement.expected), measurement.evaluation.model.signature
