"""Ties each cross-validated score to the model that it describes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.notebook.excerpts import line_matching
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.model_names import is_one_of, models_named, without_model_names
from grader.analysis.reported.printed_quantities import amounts_in, as_scores, where_shown
from grader.analysis.reported.printed_text import is_bare, printed_texts
from grader.analysis.reported.typed_figures import CROSS_VALIDATION
from grader.evidence import CrossValidation, Evidence
from grader.notebook import Notebook
from grader.observations import Observation
from grader.results import METRICS
from grader.text import value_text

_MOST_SEARCHED = 100
_OTHER_FOLDS = 0.03
"""How far the mean of other random folds may be from this run's."""
_RESTATES = re.compile(rf"{CROSS_VALIDATION.pattern}|平均|検証|(?<![a-z])(?:mean|average|best|valid\w*)(?![a-z])")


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


def cross_validated(
    evidence: Evidence, models: Mapping[int, Model], evaluations: Sequence[Evaluation]
) -> list[CrossValidated]:
    """Those that the library returned, and those that the notebook works out from folds and shows."""
    events = [event for event in evidence.cross_validations if not event.is_pooled]
    for event in metered(list(_worked_out(evidence, evaluations))[-_MOST_SEARCHED:]):
        if shown := where_shown(fmean(event.scores), evidence, event.step):
            events.append(event.model_copy(update={"cell": shown[0]}))
    fitted: dict[str, list[Model]] = defaultdict(list)
    for fit in (fit for fit in evidence.fits if events and not fit.in_fold):
        fitted[_recipe(models[fit.id])].append(models[fit.id])
    found = []
    for event in (event for event in events if event.fit in models):
        model = models[event.fit]
        alike = fitted[_recipe(model)] if model.fit.in_fold else []
        if model.match or model.is_on_lecture_data:
            alike = [one for one in alike if _attributes(one) == _attributes(model)]
        found.append(CrossValidated(event, min(alike, key=lambda one: abs(one.fit.step - event.step), default=model)))
    return found


def _worked_out(evidence: Evidence, evaluations: Sequence[Evaluation]) -> Iterator[CrossValidation]:
    for event in evidence.cross_validations:
        if event.is_pooled:
            yield event
        if event.name == "mse" and min(event.scores) >= 0:
            for scores in (list(map(math.sqrt, event.scores)), [math.sqrt(fmean(event.scores))]):
                yield event.model_copy(update={"name": "rmse", "scores": scores})
    loops: dict[object, list[Evaluation]] = defaultdict(list)
    for evaluation in evaluations:
        fit = evaluation.model.fit
        is_a_test = evaluation.truth and evaluation.scope in ("held-out", "unknown") and evaluation.may_be_shown
        if is_a_test and (fit.in_fold or (evaluation.prediction and not fit.tree)):  # Or one of many random splits.
            loops[fit.cell, fit.site, _recipe(evaluation.model)].append(evaluation)
    settings_tried = Counter(folds[0].model.fit.site for folds in loops.values())
    for folds in (folds for folds in loops.values() if folds[0].model is not folds[-1].model):
        last = folds[-1].model.fit
        if not last.in_fold and settings_tried[last.site] > 1:
            continue  # Of a sweep's many means, some would be found in the output by chance.
        for name in METRICS["regression"] if last.problem == "regression" else ("accuracy",):
            scores = [value for fold in folds if isinstance(value := fold.value(name), float) and math.isfinite(value)]
            if scores:
                yield CrossValidation(cell=last.cell, step=folds[-1].step, fit=last.id, name=name, scores=scores)


def _recipe(model: Model) -> str:
    return repr((model.fit.estimator, model.fit.settings, len(model.table.columns), model.table.names))


def _attributes(model: Model) -> list[str] | None:
    return [attribute.name for attribute in model.data.attributes] if model.match else None


def check_typed_results(
    found: Sequence[CrossValidated], evidence: Evidence, notebook: Notebook
) -> Iterator[Observation]:
    """A number that is typed in as the result of a cross-validation, which gave another."""
    known = [value for one in found for value in (one.mean, pstdev(one.event.scores), *one.event.scores)]
    known += [abs(value) for scores in evidence.other_scores for value in scores.values]
    for cell, step, text in printed_texts(evidence) if found else ():
        for line in (line for line in text.splitlines()[:_MOST_SEARCHED] if CROSS_VALIDATION.search(line)):
            figures, named = [one for one in amounts_in(line) if one.unit < 1], models_named(line)
            own = [one for one in found if one.event.step < step and (not named or is_one_of(one.model.fit, named))]
            if len(figures) != 1 or not own or not is_bare(_RESTATES.sub("", as_scores(without_model_names(line)))):
                continue
            figure, meant = figures[0], own[-1]
            typed_in = line_matching(notebook.cell(cell).source, within=rf"print.*(?<![\d.]){re.escape(figure.text)}")
            may_be_other_folds = not meant.model.is_reproducible and abs(figure.value - meant.mean) <= _OTHER_FOLDS
            if typed_in and not may_be_other_folds and not any(map(figure.could_be, known)):
                name = meant.name if meant.name in METRICS[meant.model.fit.problem] else "score"
                details = {
                    "metric": name,
                    "reported": figure.text,
                    "expected": value_text(meant.mean),
                    "line": typed_in,
                }
                yield Observation("metric-wrong", cell, details, "typed")
                return
