"""What is kept of each reference solution, and how a student's tree compares with them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from grader.analysis.confusion import NAMES, Value
from grader.analysis.evaluations import Evaluation, Scope, by_scope
from grader.analysis.models import Model
from grader.analysis.outline import Outline, outline
from grader.analysis.splits import best_gain
from grader.analysis.structure import rows_digest
from grader.analysis.tree_checks import comparable
from grader.analysis.verification import leaf_constraints, objective_of, searches_exhaustively
from grader.results import Verdict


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


def summarise(model: Model, evaluations: Sequence[Evaluation]) -> Reference:
    own = by_scope(model, evaluations)
    return Reference(
        partition=model.partition,
        settings=comparable(model.tree.settings),
        attributes=[attribute.name for attribute in model.data.attributes],
        rows=model.data.rows.tolist(),
        X=model.X.tolist(),
        metrics={scope: {name: evaluation.value(name) for name in NAMES} for scope, evaluation in own.items()},
        outline=outline(model),
    )


def compare(model: Model, references: Sequence[Reference]) -> tuple[Verdict, Reference | None]:
    """The verdict, and the closest reference."""
    closest = max(references, key=lambda reference: _likeness(model, reference), default=None)
    if not model.is_valid_for_task:
        return "invalid", closest
    if model.fault:
        return "unverified", closest
    if closest and closest.partition == model.partition:
        return "identical", closest
    tied = next((reference for reference in references if _differs_only_through_ties(model, reference)), None)
    return ("equivalent", tied) if tied else ("valid", closest)


def _likeness(model: Model, reference: Reference) -> tuple[bool, bool, int]:
    settings = comparable(model.tree.settings)
    return (
        reference.partition == model.partition,
        (len(reference.rows) == model.data.dataset.size) == (len(model.X) == model.data.dataset.size),
        sum(settings[name] == value for name, value in reference.settings.items()),
    )


def _differs_only_through_ties(model: Model, reference: Reference) -> bool:
    """Each split is as good as the best that the reference's own columns offer for the same rows."""
    data, settings = model.data, model.tree.settings
    same_setup = (
        comparable(settings) == reference.settings
        and [attribute.name for attribute in data.attributes] == reference.attributes
        and rows_digest(data.rows) == rows_digest(np.array(reference.rows))
    )
    altered = data.labelling.mistyped or any(len(it.mistyped) for it in data.encodings if it)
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
