"""What is wrong with a tree's data, target, settings or splits."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from grader.analysis.matching import Match
from grader.analysis.models import Model
from grader.analysis.observations import Observation, number_text, unchecked, unsure
from grader.analysis.task import Attribute, Task
from grader.evidence import Settings


def comparable(settings: Settings) -> dict[str, Any]:
    named = settings.model_dump()
    return named | {"criterion": "entropy"} if settings.criterion == "log_loss" else named


def check_tree(model: Model, task: Task) -> Iterator[Observation]:
    yield from check_setup(model, task)
    if model.is_valid_for_task and model.fault:
        yield unchecked("tree-unverified", "tree-invalid", model.fit.cell)


def check_setup(model: Model, task: Task) -> Iterator[Observation]:
    """All that needs no search for better splits. One mistake never hides another."""
    data, cell = model.data, model.fit.cell
    if data.labelling.kind == "other":
        predicted = data.labelling.attribute
        details = {"target": task.dataset.target.label} | ({"attribute": predicted.label} if predicted else {})
        yield Observation("wrong-target", cell, details, "" if predicted else "unknown")
    elif data.labelling.kind == "misaligned":
        yield Observation("labels-misaligned", cell)
    elif data.leaks:
        yield Observation("target-leak", cell, {"target": task.dataset.target.label})
    elif model.is_tampered:
        yield Observation("tree-invalid", cell, {"reason": model.fault or "malformed"})
    if model.tree.classes is None:
        yield Observation("regression-tree", cell)
    yield from _check_settings(model, task)
    yield from _check_values(data, cell)
    yield from _check_attributes(data, cell)


def _check_settings(model: Model, task: Task) -> Iterator[Observation]:
    wanted, actual = comparable(Settings(**task.required_settings)), comparable(model.tree.settings)
    if names := [name for name in task.required_settings if wanted[name] != actual[name]]:
        details = {
            side: ", ".join(f"{name}={values[name]!r}" for name in names)
            for side, values in (("wanted", wanted), ("actual", actual))
        }
        yield Observation("wrong-settings", model.fit.cell, details)


def _check_values(data: Match, cell: int) -> Iterator[Observation]:
    mistyped = [(encoding.attribute, encoding.mistyped.tolist()) for encoding in data.encodings if encoding]
    mistyped.append((data.dataset.target, list(data.labelling.mistyped)))
    doubtful = {position for _, positions in mistyped for position in positions}
    sound_rows = {row for position, row in enumerate(data.rows.tolist()) if position not in doubtful}
    have_their_originals = all(data.rows[position] in sound_rows for position in doubtful)
    if doubtful and (have_their_originals or _were_made_by_oversampling(data, mistyped)):
        yield unsure("rows-added", cell, count=str(len(doubtful)))
        return
    # In a part of the table that had to be searched for, a row may only have been taken for another.
    unproven = data.was_searched and len(data.rows) < data.dataset.size
    for attribute, positions in dict(pair for pair in mistyped if pair[1]).items():
        row = int(data.rows[positions[0]])
        value = attribute.values[row]
        right = attribute.levels[int(value)].name if attribute.levels else number_text(value)
        details = {"row": str(row), "value": right, "count": str(len(positions))}
        if unproven:
            yield unchecked("data-unclear", "data-altered", cell, attribute=attribute.label)
        else:
            yield Observation("data-altered", cell, {"attribute": attribute.label, **details})


def _were_made_by_oversampling(data: Match, mistyped: list[tuple[Attribute, list[int]]]) -> bool:
    """SMOTE appends rows that lie between real ones, so each is off in several columns. A slip is off in one."""
    columns_off = Counter(position for _, positions in mistyped for position in positions)
    are_the_last_rows = min(columns_off) == len(data.rows) - len(columns_off)
    return are_the_last_rows and max(columns_off.values()) > 1


def _check_attributes(data: Match, cell: int) -> Iterator[Observation]:
    for attribute in data.attributes:
        if attribute.role == "identifier" and any(
            it and it.attribute is attribute and it.keeps_every_value for it in data.encodings
        ):
            yield Observation("identifier-feature", cell, {"attribute": attribute.label})
    used = [*data.attributes, data.labelling.attribute]
    absent = [it for it in data.dataset.attributes if it not in used and not _is_constant(it, data)]
    for attribute in (it for it in absent if it.role == "required"):
        if data.derived:
            yield unchecked("feature-unclear", "missing-feature", cell, attribute=attribute.label)
        else:
            yield Observation("missing-feature", cell, {"attribute": attribute.label})
    if (
        (expected := [it.label for it in absent if it.role == "expected"])
        and not data.derived
        and data.labelling.kind != "other"
    ):
        yield Observation("missing-feature", cell, {"attribute": expected}, "optional", free=True)


def _is_constant(attribute: Attribute, data: Match) -> bool:
    """A split may leave an attribute with one value only, which no column can show."""
    values = attribute.values[data.rows]
    return bool((values == values[0]).all())
