"""Ties each cross-validated score to the model that it describes."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from grader.analysis.models import Model
from grader.evidence import CrossValidation, Evidence


@dataclass(frozen=True)
class CrossValidated:
    event: CrossValidation
    model: Model
    """The notebook's own fit with these settings and columns. Where there is none, that of the last fold."""

    @property
    def name(self) -> str:
        return self.event.name

    @property
    def mean(self) -> float:
        return fmean(self.event.scores)


def cross_validated(evidence: Evidence, models: Mapping[int, Model]) -> list[CrossValidated]:
    fitted: dict[str, list[Model]] = {}
    for fit in evidence.fits if evidence.cross_validations else ():
        fitted.setdefault(_recipe(models[fit.id]), []).append(models[fit.id])
    found = []
    for event in (event for event in evidence.cross_validations if event.fit in models):
        model = models[event.fit]
        alike = fitted.get(_recipe(model), []) if model.fit.stands_for_folds else []
        if model.match or model.is_on_lecture_data:
            alike = [one for one in alike if _attributes(one) == _attributes(model)]
        found.append(CrossValidated(event, min(alike, key=lambda one: abs(one.fit.step - event.step), default=model)))
    return found


def _recipe(model: Model) -> str:
    return repr((model.fit.estimator, model.fit.settings, len(model.table.columns), model.table.names))


def _attributes(model: Model) -> list[str] | None:
    return [attribute.name for attribute in model.data.attributes] if model.match else None
