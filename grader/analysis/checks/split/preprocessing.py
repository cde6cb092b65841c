"""Remarks on the steps before a model: fitted on its test rows, or never reaching it."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Measurement
from grader.evidence import Evidence, Preparation
from grader.notebook import Notebook
from grader.observations import Observation

_DRAWS = re.compile(r"\b(?:plt|sns|ax\w*|px)\b|\.(?:plot|hist|boxplot)\b")
_OTHER_USES = re.compile(r"PCA|KMeans|TSNE|cross_val|KNeighbors|SVC|LogisticRegression|make_pipeline|Pipeline")


def check_preprocessing(
    graded: Model,
    models: Mapping[int, Model],
    measurements: Sequence[Measurement],
    evidence: Evidence,
    notebook: Notebook,
) -> Iterator[Observation]:
    tested = [measurement.evaluation for measurement in measurements if measurement.evaluation.scope == "held-out"]
    for step in evidence.preparations:
        later = [one.model for one in tested if one.model.fit.step > step.step and _reaches(step, one.model, notebook)]
        is_on_test_rows = any(len(one.predicted) == step.size != len(one.model.X) for one in tested)
        if later and (is_on_test_rows or all(_saw_more_than(step, model) for model in later)):
            variant = "search" if step.kind == "search" else ""
            yield _remark("prepared-on-test-rows", step, variant)
            break
    scalers = [step for step in evidence.preparations if step.kind == "scaler" and step.step < graded.fit.step]
    is_used = any(_is_scaled(model) for model in models.values()) or _OTHER_USES.search(notebook.code)
    if scalers and not is_used and scalers[-1].size >= len(graded.X) and not _is_for_a_chart(scalers[-1], notebook):
        yield _remark("scaler-unused", scalers[-1])


def _remark(code: str, step: Preparation, variant: str = "") -> Observation:
    return Observation(code, step.cell, {"estimator": step.estimator, "line": step.site.line}, variant, free=True)


def _is_for_a_chart(scaler: Preparation, notebook: Notebook) -> bool:
    variable = re.match(r"(\w+) *=", scaler.site.line)
    drawing = (line for line in notebook.code.splitlines() if _DRAWS.search(line))
    return any(re.search(rf"\b{variable[1]}\b", line) for line in drawing) if variable else False


def _is_scaled(model: Model) -> bool:
    if not model.match:
        return not model.is_on_lecture_data
    continuous = (encoding for encoding in model.data.encodings if encoding and not encoding.attribute.is_discrete)
    return bool(model.data.derived) or any(encoding.line != (1, 0) for encoding in continuous)


def _reaches(step: Preparation, model: Model, notebook: Notebook) -> bool:
    if step.kind == "search":
        return not model.fit.in_fold
    if step.kind == "scaler" or step.estimator == "PCA":
        return _is_scaled(model)
    return "transform" in step.site.call or ".transform(" in notebook.code  # Otherwise it was fitted only to look at.


def _saw_more_than(step: Preparation, model: Model) -> bool:
    """Whether the step was fitted on all the rows, of which the model got only a part."""
    return len(np.unique(model.data.rows)) < step.size == model.data.dataset.size
