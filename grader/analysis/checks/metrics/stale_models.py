"""Remarks on a result or a plot that shows another model than the one that the student means."""

from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.budget import metered
from grader.analysis.checks.context import Context
from grader.analysis.checks.plots.clusters import shows_its_clusters
from grader.analysis.checks.plots.lines import shows_its_values
from grader.analysis.models import Model
from grader.analysis.reported.vocabulary import is_one_of, models_named, normalised
from grader.observations import Observation

_MODELS_LOOKED_AT = 20
_SWEEP = 3


def check_titles(context: Context) -> Iterator[Observation]:
    for cell, title, models in metered(_titled(context)):
        named = models_named(normalised(title))
        if len(named) == 1 and models and not any(is_one_of(model.fit, named, loosely=True) for model in models):
            details = {"title": title[:80], "estimator": models[-1].fit.estimator, "fit": str(models[-1].fit.cell)}
            yield Observation("model-misnamed", cell, details, free=True)
            return


def _titled(context: Context) -> Iterator[tuple[int, str, list[Model]]]:
    """The cell of each printed heading and plot title that names a model, with the models that are shown under it."""
    evidence = context.evidence
    under: dict[tuple[int, str], list[Model]] = defaultdict(list)
    for value in (one for one in context.method.values if one.label.names and not models_named(one.label.line)):
        under[value.cell, value.label.heading] += [one.model for one in context.method.subjects.of(value)]
    yield from ((cell, heading, models) for (cell, heading), models in under.items())
    for chart in evidence.charts:
        lengths = sorted(row[0] for row in chart.values)
        fits = (one.fit for one in evidence.importances if sorted(one.values) == lengths)
        yield chart.cell, chart.title, [context.models[fit] for fit in fits if fit in context.models]
    for plot in (plot for plot in evidence.plots if models_named(normalised(plot.title))):
        earlier = [one for one in context.models.values() if one.match and one.fit.step < plot.step]
        yield plot.cell, plot.title, [
            model
            for model in earlier[-_MODELS_LOOKED_AT:]
            if (model.fit.problem == "clustering" and shows_its_clusters(model, plot))
            or (model.fit.problem == "regression" and any(shows_its_values(model, one, context) for one in plot.dots))
        ]  # fmt: skip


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
            return
