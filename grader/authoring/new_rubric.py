"""Writes a rubric from what a solution was seen to do."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from grader.analysis.data.dataset import Attribute
from grader.analysis.data.matching import Match
from grader.authoring.data_search import find_data
from grader.authoring.templating import render, require_empty
from grader.errors import UnreadableError, UsageError
from grader.execution.executors import Executor
from grader.execution.job import Limits
from grader.families.tree.candidates import by_prominence
from grader.families.tree.drawing_checks import drawings_of
from grader.families.tree.model import TreeModel
from grader.families.tree.run import Run
from grader.families.tree.saved_checks import check_outputs_saved
from grader.intake.notebook_file import read_notebook
from grader.intake.own_files import files_beside, files_named, offered_files, without_class_lists
from grader.intake.shared_files import find_shared_files, read_shared_files
from grader.pipeline.running import Runner
from grader.results import METRIC_NAMES
from grader.rubric.loading import FILE_NAME
from grader.storage import write_whole


def write_rubric(folder: Path, solution: Path, data: Sequence[Path], executor: Executor) -> Path:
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
    model, evidence = _answer(run, solution), run.evidence
    source, matched = find_data(model, evidence, files)
    dataset, drawings = matched.dataset, drawings_of(model, evidence)
    name, rows_fitted = folder.resolve().name, len(set(matched.rows.tolist()))
    rubric = render(
        "rubric.toml.j2",
        name=name,
        solution=solution.name,
        data_file=source.name,
        extra_files=[name for name in files if name != source.name],
        dataset=dataset,
        class_names=_class_names(source.class_names, [drawing.class_names for drawing in drawings], model, matched),
        positive=_positive(model, matched),
        roles={attribute.name: _role(attribute, matched) for attribute in dataset.attributes},
        settings=model.tree.settings.model_dump(exclude_defaults=True),
        metrics=[name for name in METRIC_NAMES if any(measurement.name == name for measurement in run.measurements)],
        is_drawn=bool(drawings),
        has_outputs=not any(check_outputs_saved(model, evidence, notebook)),
        holds_rows_out=rows_fitted < dataset.size,
        rows_fitted=rows_fitted,
        is_shuffled=bool((np.diff(matched.rows) < 0).any()),
    )
    for file_name, content in (files | {source.name: source.content}).items():
        write_whole(folder / file_name, content)
    (folder / "reference").mkdir()
    shutil.copyfile(solution, folder / "reference" / f"{solution.stem}.ipynb")
    write_whole(folder / FILE_NAME, rubric)
    return folder / FILE_NAME


def _answer(run: Run, solution: Path) -> TreeModel:
    trees = [model for model in run.trees if model.is_classifier]
    if not trees:
        raise UsageError(
            f"{solution} fits no DecisionTreeClassifier here. `grader inspect` shows what it does.\n"
            "If it needs a file, name that file by itself with --data."
        )
    return by_prominence(trees, run.evidence)[0]


def _class_names(
    from_data: list[str], from_drawings: list[list[str] | None], model: TreeModel, matched: Match
) -> dict[str, str]:
    """Words for the target's values, where the data set or the drawing has them."""
    levels, classes = matched.dataset.target.levels, matched.labelling.classes
    if from_data:
        return {
            level.name: from_data[int(level.name)]
            for level in levels
            if level.name.isdigit() and int(level.name) < len(from_data)
        }
    names, labels = next(filter(None, from_drawings), []), (model.tree.classes or [[]])[0]
    return {levels[classes[label]].name: name for label, name in zip(labels, names, strict=False) if label in classes}


def _positive(model: TreeModel, matched: Match) -> str | None:
    levels = matched.dataset.target.levels
    return levels[matched.labelling.classes[max(model.fit.labels)]].name if len(levels) == 2 else None


def _role(attribute: Attribute, matched: Match) -> str:
    if attribute in matched.attributes:
        return "expected"
    return "identifier" if not attribute.levels and (np.diff(attribute.values) == 1).all() else "optional"
