"""Checks that a rubric's own solutions get full marks."""

from typing import NamedTuple

from grader.authoring.omissions import omissions
from grader.execution.executors import Executor
from grader.families.comparison import is_shown_as_a_tree
from grader.families.general import GeneralModel
from grader.intake.shared_files import read_shared_files
from grader.observations import Observation
from grader.pipeline.notebook.answer_key import load_key, runner_for, solution_limits
from grader.pipeline.notebook.places import placed
from grader.pipeline.notebook.solutions import assess_solutions
from grader.reporting.terminal import finding_lines
from grader.rubric.loading import Rubric
from grader.scoring.settling import as_finding
from grader.words import Words


class Validation(NamedTuple):
    lines: list[str]
    is_valid: bool
    shortfalls: list[Observation]
    """What costs a solution points, or leaves them pending."""


def validate_rubric(rubric: Rubric, executor: Executor, *, tries_omissions: bool = True) -> Validation:
    words = Words("en")
    most = sum(criterion.points for criterion in rubric.file.criteria.values() if not criterion.manual)
    lines = [f"{rubric.file.name}: {rubric.file.max_score:g} points; {_what_it_asks(rubric)}"]
    is_valid, shortfalls, files = True, [], read_shared_files(rubric.data_files)
    key = load_key(rubric, files, executor)
    solutions = assess_solutions(rubric, key, files, executor)
    for path, solution in solutions.items():
        models = [choice.model for choice in solution.choices]
        described = "".join(f", {_described(model, is_alone=len(models) == 1)}" for model in models if model)
        lines.append(f"{path.name}: {solution.tally.earned:g} / {most:g}{described}")
        for position, charge in solution.tally.charges.items():
            observation = solution.priced[position][0]
            if charge.lost or observation.review:
                finding = as_finding(placed(observation, solution.run.notebook), words.lang)
                finding.points, finding.pending = charge.lost, charge.pending
                lines += [f"    {line}" for line in finding_lines(finding, words)]
            shortfalls += [observation] if charge.lost or charge.pending else []
        is_valid &= all(model and model.is_valid_for_task for model in models) and not shortfalls
    if solutions and is_valid and tries_omissions:
        runner = runner_for(rubric, key, executor, solution_limits(rubric))
        lines += omissions(next(iter(solutions.values())), files, rubric, runner)
    if not solutions:
        lines.append("It has no reference notebooks to run.")
    lines.append("The rubric is valid." if is_valid else "A reference solution does not get full marks.")
    return Validation(lines, is_valid, shortfalls)


def _what_it_asks(rubric: Rubric) -> str:
    if rubric.task is None:
        return f"{len(rubric.file.criteria)} criteria, {len(rubric.file.parts)} parts"
    dataset = rubric.task.dataset
    aim = "no target" if dataset.problem == "clustering" else f"target {dataset.target.name}"
    return f"{dataset.size} rows, {len(dataset.attributes)} attributes, {aim}"


def _described(model: GeneralModel, *, is_alone: bool) -> str:
    if is_alone and is_shown_as_a_tree(model):
        return f"training accuracy {model.training_accuracy}"
    return f"{model.fit.estimator} in cell {model.fit.cell}"
