"""What is wrong with a tree: its data, settings or splits."""

from collections.abc import Iterator
from typing import Any

from grader.analysis.data.checks import check_data, check_target
from grader.analysis.task import Task
from grader.evidence import Settings
from grader.families.tree.model import TreeModel
from grader.observations import Observation, as_suspected, unchecked


def comparable(settings: Settings) -> dict[str, Any]:
    """The settings by name, with "log_loss" as its synonym "entropy"."""
    named = settings.model_dump()
    return named | {"criterion": "entropy"} if settings.criterion == "log_loss" else named


def check_tree(model: TreeModel, task: Task) -> Iterator[Observation]:
    yield from check_setup(model, task)
    if model.is_valid_for_task and model.fault:
        yield unchecked("tree-unverified", "tree-invalid", model.fit.cell)


def check_setup(model: TreeModel, task: Task) -> Iterator[Observation]:
    """Every mistake that can be found without searching for better splits. One never hides another."""
    cell = model.fit.cell
    if mistake := check_target(model):
        yield mistake
    elif model.is_tampered:
        yield Observation("tree-invalid", cell, {"reason": model.fault or "malformed"})
    elif model.is_trivial:
        yield _trivial(model)
    if not model.is_classifier:
        yield Observation("regression-tree", cell)
    yield from _check_settings(model, task)
    yield from check_data(model, task)


def _trivial(model: TreeModel) -> Observation:
    settings = model.tree.settings.model_dump(exclude_defaults=True)
    limits = [f"{name}={value}" for name, value in settings.items() if name not in ("criterion", "max_depth")]
    found = Observation("trivial-model", model.fit.cell, {"settings": limits or "none"})
    # Another random split may have given the student a tree that does split.
    return as_suspected(found) if model.fit.after_chance and len(model.X) < model.data.dataset.size else found


def _check_settings(model: TreeModel, task: Task) -> Iterator[Observation]:
    wanted, actual = comparable(Settings(**task.required_settings)), comparable(model.tree.settings)
    if names := [name for name in task.required_settings if wanted[name] != actual[name]]:
        details = {
            side: ", ".join(f"{name}={values[name]!r}" for name in names)
            for side, values in (("wanted", wanted), ("actual", actual))
        }
        yield Observation("wrong-settings", model.fit.cell, details)
