"""What is kept of each reference solution, and how a student's tree compares with them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from grader.analysis.metrics.confusion import Value
from grader.analysis.metrics.evaluations import Evaluation, by_scope
from grader.families.tree.checks import comparable
from grader.families.tree.impurity import best_gain
from grader.families.tree.model import TreeModel
from grader.families.tree.nodes import rows_digest
from grader.families.tree.outline import outline
from grader.families.tree.verification import leaf_constraints, objective_of, searches_exhaustively
from grader.results import METRIC_NAMES, Scope, Verdict
from grader.views import Outline

_NEARLY_ALL_ROWS = 0.95
"""A tree that drops an outlier or adds a row has held nothing out."""


class Reference(BaseModel):
    """Holds no code, so it can be handed to students."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    partition: str
    settings: dict[str, Any]
    attributes: list[str]
    rows: list[int]
    X: list[list[float]]
    metrics: dict[Scope, dict[str, Value]]
    outline: Outline | None


def summarise(model: TreeModel, evaluations: Sequence[Evaluation]) -> Reference:
    own = by_scope(model, evaluations)
    return Reference(
        partition=model.signature,
        settings=comparable(model.tree.settings),
        attributes=[attribute.name for attribute in model.data.attributes],
        rows=model.data.rows.tolist(),
        X=model.X.tolist(),
        metrics={scope: {name: evaluation.value(name) for name in METRIC_NAMES} for scope, evaluation in own.items()},
        outline=outline(model),
    )


def compare(model: TreeModel, references: Sequence[Reference]) -> tuple[Verdict, Reference | None]:
    """The verdict, and the closest reference."""
    closest = max(references, key=lambda reference: _likeness(model, reference), default=None)
    if not model.is_valid_for_task:
        return "invalid", closest
    if model.fault:
        return "unverified", closest
    if closest and closest.partition == model.signature:
        return "identical", closest
    tied = next((reference for reference in references if _differs_only_through_ties(model, reference)), None)
    return ("equivalent", tied) if tied else ("valid", closest)


def _likeness(model: TreeModel, reference: Reference) -> tuple[bool, bool, int]:
    settings, nearly_all = comparable(model.tree.settings), _NEARLY_ALL_ROWS * model.data.dataset.size
    return (
        reference.partition == model.signature,
        (len(reference.rows) >= nearly_all) == (len(model.X) >= nearly_all),
        sum(settings[name] == value for name, value in reference.settings.items()),
    )


def _differs_only_through_ties(model: TreeModel, reference: Reference) -> bool:
    """Each split is as good as the best that the reference's own columns offer for the same rows."""
    data, settings = model.data, model.tree.settings
    same_setup = (
        comparable(settings) == reference.settings
        and [attribute.name for attribute in data.attributes] == reference.attributes
        and rows_digest(data.rows) == rows_digest(np.array(reference.rows))
    )
    altered = data.labelling.mistyped or any(len(encoding.mistyped) for encoding in data.encodings if encoding)
    if not same_setup or altered or not searches_exhaustively(settings, model.X.shape[1]):
        return False
    their_row = {row: position for position, row in enumerate(reference.rows)}
    theirs = np.array(reference.X)[[their_row[row] for row in data.rows.tolist()]]
    objective = objective_of(model.tree, model.fit.labels)
    constraints = leaf_constraints(settings.model_copy(update={"monotonic_cst": None}), objective)
    for visit in (visit for visit in model.visits.values() if not visit.is_leaf):
        gain = objective.gain(model.visits[visit.node.left].rows, model.visits[visit.node.right].rows)
        best = best_gain(theirs, visit.rows, objective, constraints)
        if best is None or abs(gain - best) > 1e-7:
            return False
    return True
