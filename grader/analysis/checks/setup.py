"""What is wrong with how a model is set up: its target, settings and data. One mistake never hides another."""

from collections.abc import Iterator, Mapping
from typing import Any

from grader.analysis.checks.data.columns import check_data, check_target
from grader.analysis.models import Model
from grader.analysis.task import Task
from grader.families.tree.model import TreeModel
from grader.observations import Observation, as_suspected


def check_setup(model: Model, task: Task) -> Iterator[Observation]:
    cell = model.fit.cell
    wrong_settings = _check_settings(task.required_settings, model.settings, cell)
    if mistake := check_target(model):
        yield mistake
    elif isinstance(model, TreeModel) and model.is_tampered:
        yield Observation("tree-invalid", cell, {"reason": model.fault or "malformed"})
    elif model.is_trivial and not wrong_settings:
        yield _trivial(model)
    if model.fit.problem != task.dataset.problem:
        yield Observation("regression-tree", cell)
    if wrong_settings and model.data.labelling.kind != "other":
        yield wrong_settings
    yield from check_data(model, task)


def flaws(model: Model, task: Task) -> tuple[bool, int]:
    """Lower for a model that is set up better."""
    return not model.is_valid_for_task, sum(not mistake.free for mistake in check_setup(model, task))


def _trivial(model: Model) -> Observation:
    if model.fit.own:
        return Observation("trivial-model", model.fit.cell, {"line": model.fit.site.line}, "own")
    if not isinstance(model, TreeModel):
        return Observation("trivial-model", model.fit.cell, {"estimator": model.fit.estimator}, "any")
    settings = model.tree.settings.model_dump(exclude_defaults=True)
    limits = [f"{name}={value}" for name, value in settings.items() if name not in ("criterion", "max_depth")]
    found = Observation("trivial-model", model.fit.cell, {"settings": limits or "none"})
    # Another random split may have given the student a tree that does split.
    return as_suspected(found) if model.fit.after_chance and model.table.size < model.data.dataset.size else found


def _check_settings(wanted: Mapping[str, Any], actual: Mapping[str, Any], cell: int) -> Observation | None:
    """A list of wanted values allows each of them."""
    allowed = {name: [value, *value] if isinstance(value, list) else [value] for name, value in wanted.items()}
    names = [name for name in wanted if actual.get(name) not in allowed[name]]
    details = {
        side: ", ".join(f"{name}={values.get(name)!r}" for name in names)
        for side, values in (("wanted", wanted), ("actual", actual))
    }
    variant = "any"
    if names == ["degree"] and actual.get("degree") is None:
        variant = "curve"
    elif names in (["degree"], ["fit_intercept"]):
        variant = names[0].replace("_", "-")
    return Observation("wrong-settings", cell, details, variant) if names else None
