"""Which of a notebook's models could be its answer."""

from collections import Counter
from collections.abc import Iterable

from grader.analysis.budget import metered
from grader.analysis.checks.context import Context
from grader.analysis.checks.plots.clusters import shows_its_clusters
from grader.analysis.checks.setup import flaws
from grader.analysis.checks.split.held_out import check_split
from grader.analysis.notebook.announcements import section_of
from grader.analysis.task import SplitRule
from grader.evidence import Evidence
from grader.families.general import GeneralModel

_MOST_KINDS, _MOST_DRAWN, _SWEEP = 10, 30, 3


def candidates(accepted: list[GeneralModel], context: Context) -> list[GeneralModel]:
    """The drawn models, and of those that are set up best, the most prominent of each estimator.

    An experiment must cost nothing, so the pipeline grades each of them and keeps the best result.
    """
    meant = meant_as_answers(accepted, context)
    flaws_of = {model: flaws(model, context.task) for model in metered(meant)}
    drawn = sorted((model for model in meant if model.fit.id in context.evidence.drawn_fits), key=flaws_of.__getitem__)
    # An edited tree has no rival in the unedited one, which is only its own past.
    edited_in = {model.fit.cell for model in drawn if model.fit.tree and model.fit.tree.edited}
    meant = [model for model in meant if model in drawn or model.fit.cell not in edited_in]
    fewest = min((flaws_of[model] for model in meant), default=None)
    best = [model for model in meant if flaws_of[model] == fewest]
    with_the_right_rows = next((model for model in metered(best) if _has_the_right_rows(model, context)), None)
    by_estimator: dict[str, GeneralModel] = {}
    for model in best:
        by_estimator.setdefault(model.fit.estimator, model)
    others = [*filter(None, [with_the_right_rows]), *by_estimator.values()][:_MOST_KINDS]
    return list(dict.fromkeys([*by_prominence(drawn[:_MOST_DRAWN], context.evidence), *others]))


def _has_the_right_rows(model: GeneralModel, context: Context) -> bool:
    """Unlike an experiment that leaves out an outlier, or that shows why rows must be shuffled."""
    if context.task.split != SplitRule():
        return not any(check_split(model, [], context.evidence, context.task.split))
    return bool(model.fit.kinds and model.fit.problem != "clustering") or model.table.size >= model.data.dataset.size


def meant_as_answers(accepted: list[GeneralModel], context: Context) -> list[GeneralModel]:
    """Without the lecture's example and the steps of a search, unless there is nothing else. The likeliest first."""
    sections = {cell: section_of(context.notebook, cell) for cell in {model.fit.cell for model in accepted}}
    if "assignment" in sections.values():
        accepted = [model for model in accepted if sections[model.fit.cell] != "lecture"]
    if alone := set(standing_alone(accepted)):
        accepted = [model for model in accepted if model in alone or _is_shown(model, context)]
    elif accepted and _is_drawn_as_it_was_left(accepted, context):
        accepted = accepted[-1:]
    return by_prominence(accepted, context.evidence)


def _is_drawn_as_it_was_left(sweep: list[GeneralModel], context: Context) -> bool:
    """A later cell draws the clusters of the last step, which the loop's variable still holds, and no others."""
    last, plots = sweep[-1], context.evidence.plots
    if last.fit.problem != "clustering" or last.is_trivial or last.X.shape[1] == 1:
        return False
    is_drawn = any(plot.cell > last.fit.cell and shows_its_clusters(last, plot) for plot in plots)
    return is_drawn and not any(_is_shown(model, context) for model in sweep[:-1] if not model.is_trivial)


def _is_shown(model: GeneralModel, context: Context) -> bool:
    if model.fit.problem == "clustering":
        return any(plot.step > model.fit.step and shows_its_clusters(model, plot) for plot in context.evidence.plots)
    if model.fit.id in context.evidence.drawn_fits:
        return True
    return (model.fit.id in context.evidence.asked_fits or not model.fit.kinds) and not model.fit.in_fold


def by_prominence(models: Iterable[GeneralModel], evidence: Evidence) -> list[GeneralModel]:
    """Drawn, then used to predict, then unused, then folds. Within each kind, the latest comes first."""

    def rank(model: GeneralModel) -> tuple[bool, bool, bool, int]:
        fit = model.fit
        is_drawn = fit.id in evidence.drawn_fits
        needs_no_predict = fit.problem == "clustering" or not fit.kinds
        is_used = is_drawn or needs_no_predict or fit.id in evidence.asked_fits
        return is_drawn, is_drawn or not fit.in_fold, is_used, fit.step

    return sorted(models, key=rank, reverse=True)


def standing_alone(models: list[GeneralModel]) -> list[GeneralModel]:
    """Those that are neither a fold nor one of a sweep over settings."""
    places = {model: (model.fit.cell, model.fit.site, model.fit.estimator) for model in models}
    counts = Counter(places.values())
    return [model for model in models if counts[places[model]] < _SWEEP and not model.fit.in_fold]
