"""The part of a new rubric that asks for a model of the solution's data."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from grader.analysis.checks.execution.saved_outputs import check_outputs_saved
from grader.analysis.checks.plots.trees import drawings_of
from grader.analysis.datasets.dataset import Attribute, words
from grader.analysis.datasets.matching import NAMES_A_NUMBERING
from grader.analysis.task import TREE
from grader.authoring.criteria import whole_shares
from grader.authoring.data_search import Data
from grader.authoring.solution import SolutionModel

UNSOUND = ["wrong-target", "target-leak", "labels-misaligned", "tree-invalid", "trivial-model"]
"""The results of a model with one of these earn nothing."""
_LEAST_FOR_OTHER_STEPS, _MOST_FOR_OTHER_STEPS = 45, 65


def template_values(found: Data, answers: list[SolutionModel], free: Collection[str]) -> dict[str, Any]:
    dataset, first = found.matched.dataset, answers[0]
    used = [attribute for answer in answers for attribute in answer.model.data.attributes_behind]
    roles = {one.name: _role(one, used, answers, is_free="columns" in free) for one in dataset.attributes}
    columns = {name: column.model_dump(exclude_defaults=True) for name, column in found.table.columns.items()}
    for name, role in roles.items():
        columns[name] = {"role": role} | columns.pop(name, {})
    if class_names := _class_names(found.source.class_names, first):
        target = columns.setdefault(dataset.target.name, {}).setdefault("values", {})
        target |= {value: {"label": label} for value, label in class_names.items()}
    return {
        "data_file": found.source.name,
        "table": found.table,
        "dataset": dataset,
        "columns": columns,
        "answers": answers,
        "free": free,
        "properties": {},
        "floors": {answer.name: _floor(answer, free) for answer in answers},
        "is_a_lone_tree": "model" not in free and [(one.name, one.estimators) for one in answers] == [("", [TREE])],
        "has_outputs": not any(check_outputs_saved(first.model.fit, first.run.evidence, first.run.notebook)),
    }


def points_for_other_steps(count: int) -> int:
    """What sets an assignment apart from a plain fit is its point, so skipping it costs nearly half or more."""
    return count and min(_MOST_FOR_OTHER_STEPS, _LEAST_FOR_OTHER_STEPS + 10 * (count - 1))


def model_points(values: dict[str, Any], total: int) -> dict[str, int]:
    answers: Sequence[SolutionModel] = values["answers"]
    # Leaving out one of several models is leaving out the comparison, which is the point.
    weights = {f"model {answer.name}": 90 if answers[1:] else 35 for answer in answers} | {
        "split": 15 * any(answer.is_tested for answer in answers),
        "data": 5,
        "figure": 15 * values["is_drawn"],
        "metrics": 30 if answers[0].main_metric and not answers[1:] else 5,
        "runs": 10,
        "saved": 5 * values["has_outputs"],
    }
    return dict.fromkeys(weights, 0) | whole_shares({name: one for name, one in weights.items() if one}, total)


def _floor(answer: SolutionModel, free: Collection[str]) -> dict[str, float]:
    """Well below the solution's test score, by more than another split could explain."""
    problem, tests = answer.model.fit.problem, answer.run.evaluations_by_model.get(answer.model, [])
    metric = {"classification": "accuracy", "regression": "r2"}.get(problem, "")
    scores = [
        (test.value(metric), len(test.predicted))
        for test in tests
        if metric and test.scope == "held-out" and test.truth
    ]
    scores += [
        (one.mean, answer.rows_fitted)
        for one in answer.run.cross_validated
        if one.model is answer.model and one.name == metric
    ]
    if not scores or "columns" in free or not isinstance(scores[-1][0], float):
        return {}
    counts = np.unique(answer.model.fit.labels, return_counts=True)[1]
    guessing = counts.max() / counts.sum() if metric == "accuracy" else 0
    floor = floor_below(scores[-1][0], guessing, scores[-1][1], is_any_model="model" in free)
    return {} if floor is None else {metric: floor}


def floor_below(score: float, guessing: float, rows: int, *, is_any_model: bool) -> float | None:
    floor = guessing + (score - guessing) / (3 if is_any_model else 1.5) - (1 if guessing else 2.5) / math.sqrt(rows)
    floor = math.floor(20 * floor) / 20
    return floor if floor > guessing else None


def _class_names(from_data: list[str], answer: SolutionModel) -> dict[str, str]:
    """Words for the target's values, where the data set or the drawing has them."""
    model = answer.model
    levels, classes = model.data.dataset.target.levels, model.data.labelling.classes
    if from_data or not model.fit.tree:
        return {
            level.name: from_data[int(level.name)]
            for level in levels
            if level.name.isdigit() and int(level.name) < len(from_data)
        }
    drawn = (drawing.class_names for drawing in drawings_of(model, answer.run.evidence))
    names, labels = next(filter(None, drawn), []), (model.fit.tree.classes or [[]])[0]
    return {levels[classes[label]].name: name for label, name in zip(labels, names, strict=False) if label in classes}


def _role(attribute: Attribute, used: list[Attribute], answers: list[SolutionModel], *, is_free: bool) -> str:
    if used.count(attribute) == len(answers) and not is_free:
        return "expected"
    is_a_count = not attribute.levels and (np.diff(attribute.values) == 1).all()
    is_an_id = len(attribute.distinct) == len(attribute.values) and NAMES_A_NUMBERING.search(words(attribute.name))
    is_whole = not attribute.levels and not (attribute.values % 1).any()
    return "identifier" if (is_a_count or (is_an_id and is_whole)) and attribute not in used else "optional"
