"""How likely each of a notebook's models is its answer, going by what the notebook does with it."""

from collections import Counter
from collections.abc import Iterable

from grader.evidence import Evidence
from grader.families.general import GeneralModel

_SWEEP = 3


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
