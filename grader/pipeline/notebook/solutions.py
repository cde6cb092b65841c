"""The reference solutions, put through the same pipeline as students' work."""

import dataclasses
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.errors import UnreadableError, UsageError
from grader.execution.executors import Executor
from grader.execution.job import LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS, Limits
from grader.families.comparison import summarise
from grader.families.reference import Reference
from grader.intake.notebook_file import read_notebook
from grader.pipeline.notebook.assess import Assessment, assess
from grader.pipeline.notebook.running import Runner
from grader.rubric.loading import Rubric

SOLUTION_LIMITS = Limits(LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS)
"""A solution is trusted to finish, with or without saved outputs."""
SUMMARIES = TypeAdapter(list[Reference])
"""A student's kit holds these as a JSON file instead of the notebooks."""


def assess_solutions(rubric: Rubric, files: Mapping[str, bytes], executor: Executor) -> dict[Path, Assessment]:
    location = rubric.file.references
    if location is None or location.suffix == ".json":
        return {}
    paths = sorted(location.glob("*.ipynb")) if location.is_dir() else [location]
    runner = Runner(executor, _at_least_the_usual(rubric.file.limits), rubric.task)

    def assess_file(path: Path) -> Assessment:
        try:
            return assess(read_notebook(path), files, rubric, runner)
        except UnreadableError as error:
            raise UsageError(f"{rubric.path}: references: {path} is not a usable notebook ({error.reason}).") from None

    pool = ThreadPoolExecutor(executor.parallelism)
    try:
        return dict(zip(paths, pool.map(assess_file, paths), strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _at_least_the_usual(limits: Limits) -> Limits:
    """Limits that are tightened for students must not break the solutions."""
    wider: dict[str, Any] = {
        name: max(usual, getattr(limits, name) or 0) for name, usual in dataclasses.asdict(SOLUTION_LIMITS).items()
    }
    return Limits(**wider)


def load_references(rubric: Rubric, files: Mapping[str, bytes], executor: Executor) -> list[Reference]:
    location = rubric.file.references
    if location and location.suffix == ".json":
        return SUMMARIES.validate_json(location.read_bytes())
    references = []
    for path, solution in assess_solutions(rubric, files, executor).items():
        for task, model in solution.choices:
            if model is None or not model.is_valid_for_task:
                lacking = task.name or task.noun
                raise UsageError(
                    f"{rubric.path}: references: {path.name} has no correct {lacking}. `grader validate` says why."
                )
            if not any((found.code, found.model) == ("wrong-settings", task.name) for found in solution.observations):
                references.append(summarise(model, task.name, solution.run.evaluations))
    return references
