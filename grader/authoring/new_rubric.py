"""Writes a rubric from what a solution was seen to do."""

import math
import tempfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from grader.analysis.checks.execution.saved_outputs import check_outputs_saved
from grader.analysis.checks.plots.trees import drawings_of
from grader.analysis.datasets.dataset import Attribute, words
from grader.analysis.datasets.matching import NAMES_A_NUMBERING
from grader.analysis.run import Run
from grader.analysis.task import TREE
from grader.authoring.data_search import Data, files_read, find_data
from grader.authoring.refusals import no_raw_table, require_a_model
from grader.authoring.solution import SolutionModel, account_of, answers_of, presented_models
from grader.authoring.templating import render, require_empty
from grader.authoring.validation import Validation, validate_rubric
from grader.codes import Trait, has_trait
from grader.errors import UnreadableError, UsageError
from grader.evidence import Evidence, Timing
from grader.execution.executors import CachingExecutor, Executor
from grader.execution.filenames import TABLES, closest_name
from grader.execution.job import CELL_SECONDS, LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS, NOTEBOOK_SECONDS
from grader.intake.notebook_file import read_notebook
from grader.intake.own_files import files_beside, files_named, named_without_class_lists, offered_files
from grader.intake.shared_files import find_shared_files, read_shared_files
from grader.intake.tables import require_within_limits
from grader.notebook import Notebook
from grader.observations import Observation
from grader.pipeline.notebook.running import Runner
from grader.pipeline.notebook.setup import with_overrides, with_solution_cache
from grader.pipeline.notebook.solutions import SOLUTION_LIMITS
from grader.rubric.loading import FILE_NAME
from grader.storage import write_whole
from grader.words import Words

_TIMES_THE_SOLUTION = 5
"""Students search more widely, and the grading machine may be slower."""
_MOST_DRAFTS = 3
_LOADS_WITHOUT_A_FILE_NAME = ("fetch_", "gdown")
# With one of these, the solution is no model for students to follow.
_GRAVE = ("wrong-target", "target-leak", "labels-misaligned", "tree-invalid", "trivial-model", "out-of-order")


def write_rubric(
    folder: Path,
    solution: Path,
    data: Sequence[Path],
    executor: Executor,
    *,
    free: Collection[str],
    limits: Mapping[str, float],
) -> tuple[Path, list[str]]:
    """The rubric's file, and an account of what was seen and what cannot be checked.

    Raises UsageError, and writes nothing, unless the solution gets full marks under that rubric.
    """
    require_empty(folder)
    runner = Runner(executor, with_overrides(SOLUTION_LIMITS, limits), None, surveys_data=True)
    run, files = _run_solution(solution, data, runner)
    require_a_model(run, solution)
    main = presented_models(run)[0]
    if (found := find_data(main, run.evidence, files)) is None:
        raise no_raw_table(main, files_read(run.evidence, files))
    answers = answers_of(run, main, found.matched.dataset, is_any_model="model" in free)
    if not answers:
        raise UsageError(f"In {solution}, the model of cell {main.fit.cell} has its target among its features.")
    contents = files | {
        found.source.name: found.source.content,
        f"reference/{solution.stem}.ipynb": solution.read_bytes(),
    }
    seconds = _seconds(run.evidence)
    values = _template_values(found, answers, free) | {
        "name": folder.resolve().name,
        "solution": solution.name,
        "extra_files": [name for name in files if name != found.source.name],
        "seconds": seconds,
        "limits": _time_limits(seconds) | dict(limits),
    }
    rubric, validation, waived = _draft_that_the_solution_passes(values, contents, executor)
    for file_name, content in contents.items():
        write_whole(folder / file_name, content)
    write_whole(folder / FILE_NAME, rubric)
    return folder / FILE_NAME, [
        *account_of(answers),
        *(["Not charged, since the solution itself would lose points for it:"] if waived else []),
        *(f"  - {one.mistake}, in cell {one.cell}: {Words('en').message_and_hint(one)[0]}" for one in waived),
        f"Data files, for every notebook and the kit: {', '.join([found.source.name, *values['extra_files']])}",
        *validation.lines,
    ]


def _run_solution(solution: Path, data: Sequence[Path], runner: Runner) -> tuple[Run, dict[str, bytes]]:
    """With the files to copy. Those end up in the students' kit, so a folder gives only what the solution reads."""
    try:
        notebook = read_notebook(solution)
    except UnreadableError as error:
        raise UsageError(f"{solution} is not a usable notebook ({error.reason}).") from None
    beside = named_without_class_lists(notebook, files_beside(solution.resolve(), solution.stem))
    given = [path for path in data if path.is_file()]
    in_folders = {
        name: path for name, path in find_shared_files(data).paths.items() if path.resolve() not in beside.values()
    }
    wanted = files_named(notebook, in_folders | beside)
    for path in wanted.values():
        if path.suffix.casefold() in TABLES:
            require_within_limits(path)  # The notebook's process is still warming up, so parsing now costs no time.
    files = offered_files(notebook, read_shared_files(given), wanted)
    offered = read_shared_files(list((in_folders | beside).values())) | files if _names_no_file(notebook) else files
    run = runner.top_to_bottom(notebook, offered)
    downloaded = (closest_name(note.subject, offered) for note in run.evidence.notes("downloaded"))
    return run, files | {name: offered[name] for name in downloaded if name}


def _names_no_file(notebook: Notebook) -> bool:
    return any(call in notebook.code for call in _LOADS_WITHOUT_A_FILE_NAME)


def _template_values(found: Data, answers: list[SolutionModel], free: Collection[str]) -> dict[str, Any]:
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
        "is_a_lone_tree": "model" not in free and [(one.name, one.estimators) for one in answers] == [("", [TREE])],
        "has_outputs": not any(check_outputs_saved(first.model.fit, first.run.evidence, first.run.notebook)),
    }


def _draft_that_the_solution_passes(
    values: dict[str, Any], contents: Mapping[str, bytes], executor: Executor
) -> tuple[str, Validation, list[Observation]]:
    """Students are not held to more than the solution does, so a lesser fault that it has is waived for all."""
    waived: dict[str, Observation] = {}
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        draft = Path(scratch, "rubric")
        # The first `check` then need not run the solution again.
        cached = CachingExecutor(with_solution_cache(executor), Path(scratch, "runs"))
        for file_name, content in contents.items():
            write_whole(draft / file_name, content)
        for _ in range(_MOST_DRAFTS):
            rubric = render("rubric.toml.j2", waived=waived, **values)
            write_whole(draft / FILE_NAME, rubric)
            validation = validate_rubric(draft, [], cached)
            if validation.is_valid:
                return rubric, validation, list(waived.values())
            if any(map(_is_grave, validation.shortfalls)):
                break
            waived |= {shortfall.mistake: shortfall for shortfall in validation.shortfalls}
    raise UsageError(
        "\n".join(["No rubric was written, since its own solution would fail it.", *validation.lines[1:-1]])
    )


def _is_grave(shortfall: Observation) -> bool:
    traits = (Trait.LEAVES_NO_MODEL, Trait.STOPS_A_CELL)
    return shortfall.mistake in _GRAVE or any(has_trait(shortfall.mistake, trait) for trait in traits)


def _seconds(evidence: Evidence) -> list[float]:
    return [event.seconds for event in evidence.events if isinstance(event, Timing)] or [0]


def _time_limits(seconds: list[float]) -> dict[str, float]:
    """None for a quick solution: a limit that is set would also hold for a slow cell that is known to finish."""
    cell, notebook = (_TIMES_THE_SOLUTION * used for used in (max(seconds), sum(seconds)))
    if cell <= CELL_SECONDS and notebook <= NOTEBOOK_SECONDS:
        return {}
    return {
        "cell_seconds": max(LONG_CELL_SECONDS, 60 * math.ceil(cell / 60)),
        "notebook_seconds": max(LONG_NOTEBOOK_SECONDS, 60 * math.ceil(notebook / 60)),
    }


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
