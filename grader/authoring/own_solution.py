"""Finds the data and the task behind a solution that fits its model by hand, by trying each reader on each table."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from grader.analysis.answers.handwritten import own_algorithm
from grader.analysis.answers.plot import check_plot
from grader.analysis.datasets.dataset import Dataset
from grader.analysis.own_fits.located import FEWEST_ROWS, OwnData
from grader.analysis.own_fits.reading import read_own_work
from grader.analysis.own_fits.recorded import Held, Recorded, ShownNumbers
from grader.analysis.run import ModelAnswer, Run
from grader.analysis.task import Task
from grader.authoring.data_search import (
    Data,
    RawTable,
    as_csv,
    dataset_in,
    loaded_among,
    name_for_own_data,
    tables_by_origin,
)
from grader.authoring.data_tables import described
from grader.authoring.solution import SolutionModel
from grader.evidence import Evidence, ProblemType
from grader.families.linear import LinearModel
from grader.rubric.datasets import MOST_LEVELS

_MOST_TARGETS, _MOST_SIZES = 20, 3
_LOOSEST = 0.1
"""An instructor's descent may stop this far above the least loss, and still be read as one."""
_DISQUALIFYING = ("wrong-result", "wrong-method", "not-converged", "wrong-split", "test-rows-seen", "no-model")


def may_be_by_hand(evidence: Evidence) -> bool:
    return bool(own_algorithm(evidence) if any(fit.kinds for fit in evidence.all_fits) else evidence.calculations)


def find_own_fit(run: Run, evidence: Evidence, files: Mapping[str, bytes]) -> tuple[Data, SolutionModel] | None:
    """`run` has surveyed the data, and `evidence` is of a run that recorded the values."""
    recorded, found = Recorded(evidence), []
    loaded = loaded_among(tables_by_origin(run.evidence, files))
    sources = [*loaded, *_own_tables(recorded, name_for_own_data(files))]
    for source in (one for one in sources if one.columns):
        tables = ((described(source.columns, target), problem) for target, problem in _targets(source))
        datasets = [(table, one) for table, problem in tables if (one := dataset_in(source.columns, table, problem))]
        held = {dataset: OwnData(recorded, dataset) for _, dataset in datasets}
        tasks = [(table, task) for table, dataset in datasets for task in _tasks(dataset)]
        for table, task in sorted(tasks, key=lambda pair: _looseness(pair[1])):
            if answer := _answer(replace(run, evidence=evidence, task=task), held[task.dataset]):
                found.append((Data(source, table, answer.model.data), answer))
                break
        if found and source in loaded:  # The solution's own tables are then only made from this one.
            break
    return max(found, key=lambda pair: pair[1].model.fit.step, default=None)


def _looseness(task: Task) -> tuple[bool, bool, bool]:
    """A few numbers can pass for the weights of a line, and much for a model of any kind, so those are tried last."""
    return not task.estimators, task.dataset.problem == "regression", task.dataset.problem == "classification"


def _answer(run: Run, data: OwnData) -> SolutionModel | None:
    """The solution's own fit for this task, if it has one without a fault."""
    assert run.task
    own = read_own_work(data, run.task)
    if not any(fit.own for fit in own.evidence.all_fits):
        return None
    run = replace(run, evidence=own.evidence, own_findings=own.findings)
    assert run.task
    model = min((one for one in run.models.values() if one.fit.own), key=lambda one: one.fit.id)
    has_a_library_fit = any(not fit.own for fit in run.evidence.all_fits)
    is_an_aside = has_a_library_fit and model.fit.method in ("library", "formula") and not run.task.folds
    if not model.match or not model.is_valid_for_task or is_an_aside:
        return None
    if isinstance(model, LinearModel) and not model.is_classifier and not (run.task.folds or run.task.penalty):
        shown = ShownNumbers(run.evidence, model.fit.step)
        is_presented = math.prod(map(shown.chance_of, [*model.weights[0], *model.intercepts])) < 1e-4 or not check_plot(
            model, run.context(run.task)
        )
        # Among all pairs of columns, some line is near any few numbers. The real one is shown, or exactly the best.
        if not math.isclose(*model.losses, rel_tol=1e-3) and (model.fit.method == "formula" or not is_presented):
            return None
    found = run.observations([ModelAnswer(run.task, model)])
    return None if any(one.mistake in _DISQUALIFYING for one in found) else SolutionModel(model, run)


def _tasks(dataset: Dataset) -> Iterator[Task]:
    """The most particular first."""
    linear = Task(dataset, estimators=("linear",), loss_within=_LOOSEST)
    if dataset.problem == "clustering":
        yield Task(dataset, estimators=("k-means",))
        return
    if dataset.problem == "regression":
        yield from (replace(linear, folds=count) for count in (5, 10, 3, 4) if len(dataset.attributes) == 1)
        yield from (replace(linear, penalty="l1"), replace(linear, penalty="l2"), linear)
    else:
        yield from (Task(dataset, estimators=(family,)) for family in ("tree", "neighbours"))
        for boundary in ("logistic", "discriminant", "separates") if len(dataset.target.levels) == 2 else ():
            yield replace(linear, boundary=boundary)
    yield Task(dataset)


def _targets(source: RawTable) -> Iterator[tuple[str | None, ProblemType]]:
    for name, cells in list(source.columns.items())[::-1][:_MOST_TARGETS] if len(source.columns) > 1 else ():
        has_few_values = len(cells.counts) <= min(MOST_LEVELS, max(2, len(cells) // 5))
        yield name, "classification" if has_few_values else "regression"
    yield None, "clustering"


def _own_tables(recorded: Recorded, name: str) -> Iterator[RawTable]:
    """For each number of rows, the columns that were typed in, or else the first that the solution made."""
    tables = [
        one
        for one in recorded.tables
        if len(one.numbers) == one.size > FEWEST_ROWS + 1 and one.moment not in ("round", "call")
    ]
    for size in list(dict.fromkeys(one.size for one in tables))[:_MOST_SIZES]:
        own = [one for one in tables if one.size == size and np.isfinite(one.numbers).all()]
        typed = [one for one in own if one.origin.is_typed or any(one.words)]
        typed = [one for one in typed if len(one.names) > 1][:1] or list(
            {one.name: one for one in typed}.values()
        )  # A table with headings is complete.
        columns: dict[str, list[str]] = {}
        kept: list[Any] = []
        for held in (*typed, *own):
            for title, numbers, cells in _columns(held) if held in typed or len(columns) < 2 else ():
                if np.ptp(numbers) and all(abs(np.corrcoef(numbers, other)[0, 1]) < 1 - 1e-9 for other in kept):
                    columns[title if title not in columns else f"{title}{len(columns)}"] = cells
                    kept.append(numbers)
        if columns:
            yield RawTable(name, as_csv(list(columns), zip(*columns.values(), strict=True)))


def _columns(held: Held) -> Iterator[tuple[str, Any, list[str]]]:
    for at, numbers in enumerate(held.numbers.T):
        words = held.words[at] if held.words else []
        title = held.names[at] if held.names else held.name if held.numbers.shape[1] == 1 else f"{held.name}{at + 1}"
        yield title, numbers, [words[int(one)] if words else f"{one:.12g}" for one in numbers]


def properties_of(answer: SolutionModel, *, is_any_model: bool) -> dict[str, tuple[Any, str]]:
    """The keys of `[requires]` that verify such a fit, each with its value and what it means."""
    model, task, own = answer.model, answer.run.task, answer.model.fit.own
    assert task
    assert own
    keys: dict[str, tuple[Any, str]] = {}
    if is_any_model:
        return keys
    if task.folds:
        return {"folds": (task.folds, f"an error over {task.folds} folds is worked out and shown")}
    is_a_descent = isinstance(model, LinearModel) and own.method == "loop"
    if own.method != "library" and task.boundary != "separates":
        meaning = (
            "a loop of the student's own finds the weights" if is_a_descent else "no library's ready-made fit will do"
        )
        keys["method"] = "loop" if is_a_descent and not task.penalty else "own", meaning
    if task.penalty:
        keys["penalty"] = task.penalty, "the loss has this penalty, with any strength"
    if task.boundary:
        meanings = {
            "separates": "the weights separate the classes, and the scores are shown",
            "logistic": "the weights raise the likelihood",
            "discriminant": "the direction sets the classes furthest apart",
        }
        keys["boundary"] = task.boundary, meanings[task.boundary]
    if isinstance(model, LinearModel) and not task.penalty and task.boundary in ("", "logistic"):
        loss, least = model.losses
        excess = loss / least - 1 if least > 1e-3 or not model.is_classifier else 0
        keys["loss_within"] = f"{max(5, math.ceil(200 * excess))}%", "how far the loss may lie above the least possible"
    return keys
