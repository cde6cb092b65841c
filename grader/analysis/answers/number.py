"""The answer is a number: a metric that the rubric requires. `reported/` judges its value, and this its absence."""

from collections.abc import Iterator

from grader.analysis.answers.results import counts, is_sound
from grader.analysis.checks.context import Context
from grader.analysis.datasets.matching import FEWEST_TELLING_ROWS, numbers
from grader.analysis.own_fits.recorded import ShownNumbers
from grader.analysis.reported.evaluations import DOUBTFUL
from grader.analysis.reported.reader import values_in_text
from grader.analysis.reported.readings import readings
from grader.analysis.reported.vocabulary import COUNTS
from grader.analysis.task import Part
from grader.evidence import Agreement, MetricCall, Prediction, ScoreCall
from grader.families.general import GeneralModel
from grader.observations import Observation, unchecked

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
_MOST_SEARCHED = 200


def verify(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    name, details = part.metric, {"metric": part.metric}
    if context.is_abridged:
        yield unchecked("metric-unchecked", "metric-missing", metric=name)
        return
    measured = [one for one in context.method.measurements if one.name == name and one.diagnosis not in DOUBTFUL]
    measured = [one for one in measured if counts(one.evaluation.model, graded, context)]
    if (
        context.task.requires_computing
        and measured
        and all(one.is_typed and one.diagnosis == "right" for one in measured)
    ):
        yield Observation("metric-missing", measured[-1].cell, details | {"line": measured[-1].line}, "typed")
    elif measured and all(one.is_unlabelled for one in measured):
        yield Observation("metric-unlabelled", measured[0].cell, details, free=True)
    if measured or any(one.name == name and counts(one.model, graded, context) for one in context.cross_validated):
        return
    if graded.fit.own and (own := _about_own_predictions(name, graded, context)) is not None:
        yield from own
        return
    # Metrics by hand need predictions, or the counts of a matrix.
    blockage = context.incidents.blocking(_CALLS[name] | {"predict", "confusion_matrix"}, graded.fit.step)
    if stale := _lectures_model_in_its_place(graded, context):
        details |= {"fit": str(graded.fit.cell), "line": stale.site.line}
        yield Observation("metric-missing", stale.cell, details, "lecture-model")
    elif _is_in_a_plot(name, graded, context):
        return
    elif cell := _cell_that_works_towards(name, graded, context):
        # The values of an unsound model cannot be recomputed. That model is the cause, and is charged itself.
        if is_sound(graded, context):
            yield unchecked("metric-unchecked", "metric-missing", cell, metric=name)
    elif blockage and blockage.is_excused:
        yield unchecked("metric-unchecked", "metric-missing", blockage.cause.cell, metric=name)
    elif blockage:
        yield Observation("metric-missing", blockage.cause.cell, details, "blocked", caused_by=blockage.cause)
    else:
        yield Observation("metric-missing", graded.fit.cell, details)


def _about_own_predictions(name: str, graded: GeneralModel, context: Context) -> list[Observation] | None:
    """No source ties a value to a fit by hand, so it is known by its digits. None where none is shown."""
    evidence, own = context.evidence, context.evaluations_of(graded)
    tests = [one for one in own if one.scope == "held-out"] or [one for one in own if one.prediction] or own
    shown, is_a_share = ShownNumbers(evidence, graded.fit.step), graded.is_classifier
    typed = {value.number for value in context.method.subjects.values if value.is_typed and value.label.names}
    if any(one.prediction and one.scope == "training" for one in tests) and graded.is_classifier:
        return []  # That the training rows are scored is named itself.
    for expected in (value for one in tests if one.can_be_scored for _, value in readings(name, one)[:1]):
        seen = shown.of(expected)
        is_typed = seen is not None and seen.number in typed and context.task.requires_computing
        if not is_typed and (shown.has(expected) or (is_a_share and shown.of(100 * expected))):
            return []
    values = [one for one in context.method.subjects.values if one.step > graded.fit.step]
    named = [one for one in values if name in one.label.names and not one.follows]
    if name == "accuracy" and len(named) == 1 and tests and tests[-1].truth:
        [value], size, expected = named, len(tests[-1].predicted), tests[-1].confusion.accuracy
        hits, sizes = round(expected * size), (graded.table.size, graded.data.dataset.size)
        if any(map(value.number.could_be, [1 - expected, *(hits / other for other in sizes)])):
            details = {
                "reported": value.number.text,
                "expected": f"{expected:.3g}",
                "hits": str(hits),
                "size": str(size),
            }
            return [Observation("metric-wrong", value.cell, details | {"metric": name, "line": value.code}, "count")]
    is_compared = any(one.step > graded.fit.step for one in evidence.all(Agreement))
    cell = next((one.cell for one in named or (shown.all[-1:] if is_compared or not is_a_share else [])), None)
    return [unchecked("metric-unchecked", "metric-missing", cell, metric=name)] if cell else None


def _lectures_model_in_its_place(graded: GeneralModel, context: Context) -> Prediction | None:
    """The assignment's model is never asked, and the lecture's is given rows that only the assignment has."""
    asked = {one.prediction: one for one in context.evaluations if one.prediction}
    if any(one.model.match for one in asked.values()) or not graded.is_valid_for_task:
        return None
    for number, evaluation in reversed(asked.items()):
        prediction = context.evidence.predictions_by_id[number]
        X = numbers(context.evidence.tables[prediction.table])
        is_astray = evaluation.model.is_on_lecture_data and not evaluation.truth and evaluation.step > graded.fit.step
        if is_astray and len(X) >= FEWEST_TELLING_ROWS and graded.data.locate(X, []) is not None:
            return prediction
    return None


def _is_in_a_plot(name: str, graded: GeneralModel, context: Context) -> bool:
    """As a number in its title, as the cells of a drawn matrix, or as a point of a curve such as the elbow's."""
    own = [one for one in context.evaluations if counts(one.model, graded, context) and one.can_be_scored]
    own = [one for one in own if one.may_be_shown or one.model.fit.problem == "clustering"]
    evidence = context.evidence
    if name == "confusion_matrix":
        drawn = [sorted(count for row in chart.values for count in row) for chart in evidence.charts]
        return any(sorted(count for row in one.confusion.matrix(one.order) for count in row) in drawn for one in own)
    right = [value for one in own[-_MOST_SEARCHED:] for _, value in readings(name, one)[:1]]
    titled = (value.number for plot in evidence.plots for value in values_in_text(plot.cell, plot.title))
    curves = (points.y for plot in evidence.plots for points in (*plot.lines, *plot.dots) if len(points.y) > 2)
    is_a_curve = any(
        all(any(abs(y - value) <= 1e-6 * abs(value) for value in right) for y in curve) for curve in curves
    )
    return is_a_curve or any(number.could_be(value) for number in titled if number.is_precise for value in right)


def _cell_that_works_towards(name: str, graded: GeneralModel, context: Context) -> int | None:
    """Where a value of this name was computed, though it could not be tied to the model."""
    evidence, fitted = context.evidence, graded.fit.step
    names = {name, *COUNTS} if name == "confusion_matrix" else {name}
    made_from = (name, "mse") if name in ("rmse", "sse") else (name,)
    subjects, own_fits = context.method.subjects, {model.fit.id for model in context.accepted}
    shown = [value for value in subjects.values if value.step > fitted and names & {*value.label.names[:1]}]
    cells = [value.cell for value in shown if value.sources and own_fits.intersection(value.sources.fits)]
    # Without any predictions of its own, the model has no metric, whatever else the notebook works out.
    if any(
        one.may_be_shown or not one.model.is_classifier for one in context.evaluations if one.model.fit.id in own_fits
    ):
        cells += [value.cell for value in shown if all(one.model.fit.id in own_fits for one in subjects.of(value))]
        calls: list[MetricCall | ScoreCall] = [*evidence.metric_calls, *evidence.score_calls]
        cells += [call.cell for call in calls if call.name in made_from and call.step > fitted]
    cells += [scores.cell for scores in evidence.other_scores if scores.name == name]
    cells += [note.cell for note in evidence.notes("unrecorded") if note.subject in ("", *_CALLS[name])]
    return next(iter(cells + [note.cell for note in evidence.notes("evidence-capped")]), None)
