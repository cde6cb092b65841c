"""What is wrong with a tree: its data, settings or splits."""

from collections.abc import Iterator
from typing import Any

from grader.analysis.checks.data.columns import check_data, check_target
from grader.analysis.task import Task
from grader.evidence import Settings
from grader.families.general import check_settings
from grader.families.tree.model import TreeModel
from grader.observations import Observation, as_suspected


def comparable(settings: Settings) -> dict[str, Any]:
    """The settings by name, with "log_loss" as its synonym "entropy"."""
    named = settings.model_dump()
    return named | {"criterion": "entropy"} if settings.criterion == "log_loss" else named


def check_setup(model: TreeModel, task: Task) -> Iterator[Observation]:
    """Every mistake that can be found without searching for better splits. One never hides another."""
    cell = model.fit.cell
    if mistake := check_target(model):
        yield mistake
    elif model.is_tampered:
        yield Observation("tree-invalid", cell, {"reason": model.fault or "malformed"})
    elif model.is_trivial:
        yield _trivial(model)
    if model.fit.problem != task.dataset.problem:
        yield Observation("regression-tree", cell)
    yield from filter(None, [_check_settings(model, task)])
    yield from check_data(model, task)


def _trivial(model: TreeModel) -> Observation:
    settings = model.tree.settings.model_dump(exclude_defaults=True)
    limits = [f"{name}={value}" for name, value in settings.items() if name not in ("criterion", "max_depth")]
    found = Observation("trivial-model", model.fit.cell, {"settings": limits or "none"})
    # Another random split may have given the student a tree that does split.
    return as_suspected(found) if model.fit.after_chance and len(model.X) < model.data.dataset.size else found


def _check_settings(model: TreeModel, task: Task) -> Observation | None:
    wanted, actual = dict(task.required_settings), {**model.settings, **comparable(model.tree.settings)}
    for name, value in wanted.items() if task.wants_a_tree else ():
        if not isinstance(value, list):  # A rubric may write 2 as "2", and entropy as "log_loss".
            wanted[name] = comparable(Settings.model_validate({name: value}))[name]
    return check_settings(wanted, actual, model.fit.cell, "" if task.wants_a_tree else "any")
