"""Writes a rubric from what a solution was seen to do."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from grader.analysis.data.dataset import Attribute
from grader.analysis.notebook.saved_outputs import check_outputs_saved
from grader.analysis.task import TREE
from grader.authoring.data_search import find_data
from grader.authoring.solution import Answer, account_of, answers_of, presented_models
from grader.authoring.templating import render, require_empty
from grader.errors import UnreadableError, UsageError
from grader.execution.executors import Executor
from grader.execution.job import Limits
from grader.families.general import GeneralModel
from grader.families.run import Run
from grader.families.tree.drawing_checks import drawings_of
from grader.intake.notebook_file import read_notebook
from grader.intake.own_files import files_beside, files_named, offered_files, without_class_lists
from grader.intake.shared_files import find_shared_files, read_shared_files
from grader.pipeline.running import Runner
from grader.rubric.loading import FILE_NAME
from grader.storage import write_whole


def write_rubric(folder: Path, solution: Path, data: Sequence[Path], executor: Executor) -> tuple[Path, list[str]]:
    """The rubric's file, and an account of what was seen and what cannot be checked."""
    require_empty(folder)
    try:
        notebook = read_notebook(solution)
    except UnreadableError as error:
        raise UsageError(f"{solution} is not a usable notebook ({error.reason}).") from None
    # What is copied here ends up in the students' kit, so a folder gives only the files that the solution reads.
    beside = without_class_lists(notebook, files_beside(solution.resolve(), solution.stem))
    named = read_shared_files([path for path in data if path.is_file()])
    in_folders = {
        name: path for name, path in find_shared_files(data).paths.items() if path.resolve() not in beside.values()
    }
    files = offered_files(notebook, named, files_named(notebook, in_folders | beside))
    run = Runner(executor, Limits(), None, surveys_data=True).top_to_bottom(notebook, files)
    main = _main_model(run, solution)
    source, matched = find_data(main, run.evidence, files)
    answers, dataset = answers_of(run, main, matched.dataset), matched.dataset
    if not answers:
        raise UsageError(f"In {solution}, the model of cell {main.fit.cell} has its target among its features.")
    used = [attribute for answer in answers for attribute in answer.model.data.attributes_behind]
    rubric = render(
        "rubric.toml.j2",
        name=folder.resolve().name,
        solution=solution.name,
        data_file=source.name,
        extra_files=[name for name in files if name != source.name],
        dataset=dataset,
        class_names=_class_names(source.class_names, answers[0]),
        positive=_positive(answers[0].model),
        roles={attribute.name: _role(attribute, used, answers) for attribute in dataset.attributes},
        answers=answers,
        is_a_lone_tree=[answer.estimators for answer in answers] == [[TREE]],
        has_outputs=not any(check_outputs_saved(answers[0].model.fit, run.evidence, notebook)),
    )
    for file_name, content in (files | {source.name: source.content}).items():
        write_whole(folder / file_name, content)
    (folder / "reference").mkdir()
    shutil.copyfile(solution, folder / "reference" / f"{solution.stem}.ipynb")
    write_whole(folder / FILE_NAME, rubric)
    return folder / FILE_NAME, list(account_of(answers))


def _main_model(run: Run, solution: Path) -> GeneralModel:
    if not (models := presented_models(run)):
        raise UsageError(
            f"{solution} fits no model here, with scikit-learn, polyfit, lstsq or linregress. "
            "`grader inspect` shows what it does.\nIf it needs a file, name that file by itself with --data."
        )
    return models[0]


def _class_names(from_data: list[str], answer: Answer) -> dict[str, str]:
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


def _positive(model: GeneralModel) -> str | None:
    levels = model.data.dataset.target.levels
    return levels[model.data.labelling.classes[max(model.fit.labels)]].name if len(levels) == 2 else None


def _role(attribute: Attribute, used: list[Attribute], answers: list[Answer]) -> str:
    if used.count(attribute) == len(answers):
        return "expected"
    is_a_count = not attribute.levels and (np.diff(attribute.values) == 1).all()
    return "identifier" if is_a_count and attribute not in used else "optional"
