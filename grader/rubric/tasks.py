"""Turns a rubric's requirements into what analysis is asked to look for, and refuses those that nobody could meet."""

import dataclasses
import inspect
import math
from typing import Any

from grader.analysis.datasets.dataset import Dataset
from grader.analysis.task import TREE, SplitRule, Task
from grader.evidence import Settings
from grader.families.registry import FAMILIES
from grader.families.tree.model import comparable
from grader.rubric.schema import LectureSketch, Requires, RubricFile
from grader.toml_files import one_of

_OTHER_LIBRARIES = ("XGB", "LGBM")


def task_of(file: RubricFile, dataset: Dataset, lecture: Dataset | None) -> Task:
    """Raises ValueError, starting with the key at fault."""
    named = tuple(_task(file, name, dataset, lecture) for name in file.models)
    if not named:
        return _task(file, "", dataset, lecture)
    has_gains = any(task.has_lecture_gains for task in named)
    return dataclasses.replace(named[0], name="", label=None, named_models=named, has_lecture_gains=has_gains)


def _task(file: RubricFile, name: str, dataset: Dataset, lecture: Dataset | None) -> Task:
    requires, where = file.requirements_of(name), f"models.{name}" if name else "requires"
    sketch = file.lecture.looks_like if isinstance(file.lecture, LectureSketch) else ()
    usual = () if file.problem else (TREE,)
    estimators = usual if requires.estimators is None else requires.estimators
    is_for_a_tree = dataset.problem == "classification" and set(estimators) in ({TREE}, {"tree"})
    task = Task(
        dataset,
        lecture,
        required_settings=requires.settings,
        required_metrics=requires.metrics,
        requires_computing=requires.computed,
        handout_cells={str(cell): meant for cell, meant in file.feedback.handout_cells.items()},
        estimates_held_out_accuracy=file.feedback.held_out_accuracy,
        split=SplitRule(requires.holds_rows_out, requires.held_out_rows, requires.shuffled),
        min_rows=requires.min_rows,
        title=" ".join(file.title.values()),
        estimators=estimators,
        family_kinds=frozenset(kind for name in estimators if name in FAMILIES for kind in FAMILIES[name].kinds),
        near_kinds=frozenset(FAMILIES["tree"].kinds if is_for_a_tree else ()),
        noun="tree" if is_for_a_tree else "model",
        has_lecture_gains=is_for_a_tree and lecture is not None,
        attributes=requires.attributes,
        least_scores=requires.min_score,
        floors=requires.floor,
        lecture_columns=tuple((column.mean, column.deviation) for column in sketch),
        methods=requires.method,
        loss_within=requires.loss_within,
        rate=requires.rate or 0,
        steps=requires.steps or 0,
        penalty=requires.penalty or "",
        boundary=requires.boundary or "",
        folds=requires.folds or 0,
        name=name,
        label=file.models[name].title if name else None,
    )
    for key, check in (
        ("attributes", _check_attributes),
        ("estimators", _check_estimators),
        ("settings", _check_tree_settings if is_for_a_tree else _check_settings),
        ("penalty", _check_penalty),
        ("boundary", _check_boundary),
        ("min_rows" if requires.min_rows else "held_out_rows", lambda task: _check_rows(task, requires)),
    ):
        try:
            check(task)
        except ValueError as error:
            raise ValueError(f"{where}.{key}: {error}") from None
    return (
        dataclasses.replace(task, required_settings=_as_a_tree_has_them(requires.settings)) if is_for_a_tree else task
    )


def _as_a_tree_has_them(settings: dict[str, Any]) -> dict[str, Any]:
    """A rubric may write 2 as "2", and entropy as "log_loss"."""
    return {
        name: value if isinstance(value, list) else comparable(Settings.model_validate({name: value}))[name]
        for name, value in settings.items()
    }


def _check_rows(task: Task, requires: Requires) -> None:
    size, held_out = task.dataset.size, requires.held_out_rows or 0
    left = size - math.ceil(held_out * size if held_out < 1 else held_out)
    if left < (requires.min_rows or 1):
        raise ValueError(f"of the {size} rows, only {max(left, 0)} are left to fit on.")


def _check_penalty(task: Task) -> None:
    if task.penalty and task.dataset.problem != "regression":
        raise ValueError('only a rubric with problem = "regression" can ask for one')


def _check_boundary(task: Task) -> None:
    if task.boundary and (task.dataset.problem != "classification" or len(task.dataset.target.levels) != 2):
        raise ValueError("a boundary needs a target with two classes")


def _check_attributes(task: Task) -> None:
    for name in task.attributes:
        one_of(name, [attribute.name for attribute in task.dataset.attributes], "an attribute of the data")


def _usual_names() -> set[str]:
    return {name for kind in FAMILIES.values() for name in (kind.family, *kind.kinds, *kind.usual_names)}


def _library(problem: str) -> dict[str, Any]:
    from sklearn.utils import all_estimators  # It takes seconds, and most rubrics never get here.

    kind = {"classification": "classifier", "regression": "regressor", "clustering": "cluster"}[problem]
    mixtures = {name: found for name, found in all_estimators() if problem == "clustering" and "Mixture" in name}
    return dict(all_estimators(kind)) | mixtures


def _check_estimators(task: Task) -> None:
    for name in set(task.estimators) - _usual_names():
        if not name.startswith(_OTHER_LIBRARIES):
            problem = task.dataset.problem
            one_of(name, [*FAMILIES, *_library(problem)], f"a family, or scikit-learn's estimator for {problem}")


def _check_settings(task: Task) -> None:
    unusual = task.required_settings.keys() - _usual_names()
    if unusual and not any(name.startswith(_OTHER_LIBRARIES) for name in task.estimators):
        library = _library(task.dataset.problem)
        is_by_class = task.estimators and library.keys() >= set(task.estimators)
        classes = [library[name] for name in task.estimators] if is_by_class else library.values()
        known = {setting for kind in classes for setting in inspect.signature(kind).parameters}
        for name in unusual:
            one_of(name, known, "a setting that can be required")


def _check_tree_settings(task: Task) -> None:
    for name, wanted in task.required_settings.items():
        one_of(name, Settings.model_fields, "a setting that can be required")
        for value in wanted if isinstance(wanted, list) and name != "monotonic_cst" else [wanted]:
            try:
                checked = Settings.model_validate({name: value})
            except ValueError:
                raise ValueError(f"{value!r} is no value for {name}") from None
            one_of(checked.criterion, ("gini", "entropy", "log_loss"), "a criterion")
