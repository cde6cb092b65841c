"""The reference solutions, put through the same pipeline as students' work."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import TypeAdapter

from grader.analysis.questions.parts import AnswerKey
from grader.errors import Message, UsageError
from grader.execution.executors import Executor
from grader.families.comparison import summarise
from grader.families.reference import Reference
from grader.pipeline.notebook.answer_key import read_solution, runner_for, solution_limits, solution_paths
from grader.pipeline.notebook.assess import Assessment, assess
from grader.rubric.loading import Rubric

SUMMARIES = TypeAdapter(list[Reference])
"""A student's kit holds these as a JSON file instead of the notebooks."""


def assess_solutions(
    rubric: Rubric, key: AnswerKey | None, files: Mapping[str, bytes], executor: Executor
) -> dict[Path, Assessment]:
    runner, paths = runner_for(rubric, key, executor, solution_limits(rubric)), solution_paths(rubric)

    def assess_file(path: Path) -> Assessment:
        return assess(read_solution(path, rubric), files, rubric, runner)

    pool = ThreadPoolExecutor(executor.parallelism)
    try:
        return dict(zip(paths, pool.map(assess_file, paths), strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def load_references(
    rubric: Rubric, key: AnswerKey | None, files: Mapping[str, bytes], executor: Executor
) -> list[Reference]:
    location = rubric.file.references
    if location and location.suffix == ".json":
        return SUMMARIES.validate_json(location.read_bytes())
    references = []
    for path, solution in assess_solutions(rubric, key, files, executor).items() if rubric.task else ():
        for task, model in solution.choices:
            if model is None or not model.is_valid_for_task:
                lacking = task.name or task.noun
                raise UsageError(
                    Message(
                        f"{rubric.path}: references: {path.name} has no correct {lacking}. `grader validate` says why.",
                        "solution-no-model",
                        file=path,
                    )
                )
            if not any((found.code, found.model) == ("wrong-settings", task.name) for found in solution.observations):
                references.append(summarise(model, task.name, solution.run.evaluations))
    return references
