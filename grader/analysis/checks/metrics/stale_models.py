"""Remarks on a result or a plot that shows another model than the one that the student means."""

from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.budget import metered
from grader.analysis.checks.context import Context
from grader.analysis.checks.plots.clusters import shows_its_clusters
from grader.analysis.checks.plots.lines import shows_its_values
from grader.analysis.models import Model
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import is_one_of, models_named, normalised
from grader.evidence import Plot
from grader.observations import Observation

_MODELS_LOOKED_AT = 20
_SWEEP = 3


def check_titles(context: Context) -> Iterator[Observation]:
    for cell, title, models in metered(_titled(context)):
        named = models_named(normalised(title))
        if len(named) == 1 and models and not any(is_one_of(model.fit, named, loosely=True) for model in models):
            details = {"title": title[:80], "estimator": models[-1].fit.estimator, "fit": str(models[-1].fit.cell)}
            yield Observation("model-misnamed", cell, details, free=True)


def _titled(context: Context) -> Iterator[tuple[int, str, list[Model]]]:
    """The cell of each printed heading and plot title that names a model, with the models that are shown under it."""
    evidence, subjects = context.evidence, context.method.subjects
    under: dict[tuple[int, str], list[Model]] = defaultdict(list)
    for value in (one for one in subjects.values if one.label.names and not models_named(one.label.line)):
        under[value.cell, value.label.heading] += [one.model for one in subjects.of(value)]
    yield from ((cell, heading, models) for (cell, heading), models in under.items())
    for chart in evidence.charts:
        lengths = sorted(row[0] for row in chart.values)
        fits = (one.fit for one in evidence.importances if sorted(one.values) == lengths)
        yield chart.cell, chart.title, [context.models[fit] for fit in fits if fit in context.models]
    for plot in (plot for plot in evidence.plots if models_named(normalised(plot.title))):
        earlier = [one for one in context.models.values() if one.match and one.fit.step < plot.step]
        yield plot.cell, plot.title, [model for model in earlier[-_MODELS_LOOKED_AT:] if _is_in(plot, model, context)]


def _is_in(plot: Plot, model: Model, context: Context) -> bool:
    if model.fit.problem == "clustering":
        return shows_its_clusters(model, plot)
    return not model.is_classifier and any(shows_its_values(model, dots, context) for dots in plot.dots)


def check_left_over(context: Context) -> Iterator[Observation]:
    """After a loop over settings, its variables still hold the last one that was tried, and not the best."""
    sweeps: dict[object, list[Model]] = defaultdict(list)
    for model in (one for one in context.models.values() if one.could_be_the_answer and not one.fit.in_fold):
        sweeps[model.fit.cell, model.fit.site, model.fit.estimator].append(model)
    tried = (own for own in sweeps.values() if len({repr(one.chosen_settings) for one in own}) >= _SWEEP)
    last = {own[-1] for own in tried if not own[-1].fit.site.in_function}
    for one in (one for one in context.method.measurements if one.evaluation.model in last):
        if one.cell > (fit := one.evaluation.model.fit).cell:
            details = {"metric": one.name, "fit": str(fit.cell), "line": one.line}
            yield Observation("result-repeated", one.cell, details, "left-over", free=True)


def check_repeated(subjects: Subjects) -> Iterator[Observation]:
    """A result is shown a second time where a newer model's belongs, as after copying a cell."""
    evidence, values = subjects.evidence, subjects.values
    by_step = {one.step: one for one in subjects.called}
    calls = {number: by_step.get(call.step) for number, call in subjects.calls.items()}
    shown = [
        (output, results)
        for output in evidence.outputs
        if output.shown and (results := [one for call in output.shown.sources.metrics if (one := calls.get(call))])
    ]
    is_shown = {(one.name, one.evaluation.model) for _, results in shown for one in results}
    first_shown: dict[tuple[object, ...], int] = {}
    for output, results in shown:
        model = results[0].evaluation.model
        keys = ((one.name, one.evaluation.model, one.evaluation.scope) for one in results)
        first = min(first_shown.setdefault(key, output.step) for key in keys)
        newer = [subjects.models[fit.id] for fit in evidence.all_fits if first < fit.step < output.step][-1:]
        if not newer or not model.could_be_the_answer or any(one.evaluation.model is not model for one in results):
            continue
        [new] = newer
        words = " ".join(f"{one.label.heading} {one.label.line}" for one in values if one.step == output.step)
        is_a_rival = new.could_be_the_answer and new.table.size == model.table.size and not new.is_same_model_as(model)
        is_named = model.fit.estimator != new.fit.estimator and is_one_of(model.fit, models_named(words))
        lacking = [one.name for one in results if (one.name, new) not in is_shown]
        if is_a_rival and not is_named and not new.fit.stands_for_folds and lacking:
            assert output.shown
            details = {"metric": lacking[0], "fit": str(new.fit.cell), "line": output.shown.line}
            yield Observation("result-repeated", output.cell, details, free=True)
