"""How a student's model compares with the reference solutions."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeGuard

from grader.analysis.reported.evaluations import Evaluation, scores_of
from grader.families.general import GeneralModel
from grader.families.reference import Reference
from grader.families.tree.model import TreeModel, comparable
from grader.families.tree.outline import outline
from grader.families.tree.ties import differs_only_through_ties
from grader.results import Verdict
from grader.text import in_every_language, listing
from grader.views import Contrast

_NEARLY_ALL_ROWS = 0.95
"""A model that drops an outlier or adds a row has held nothing out."""
_MOST_NAMES = 3


def is_shown_as_a_tree(model: GeneralModel | None) -> TypeGuard[TreeModel]:
    return isinstance(model, TreeModel) and model.data.dataset.problem == "classification"


def _settings(model: GeneralModel) -> dict[str, Any]:
    if is_shown_as_a_tree(model):
        return comparable(model.tree.settings)
    return {name: value for name, value in model.settings.items() if name not in ("random_state", "n_jobs")}


def _is_scaled(model: GeneralModel) -> bool | None:
    """None for a model that scaling does not change."""
    if model.fit.tree or model.family == "ensemble" or model.curve is not None:
        return None
    lines = (one.line for one in model.data.encodings if one and one.line and not one.attribute.is_discrete)
    return any(not math.isclose(abs(slope), 1) for slope, _ in lines)


def summarise(model: GeneralModel, name: str, evaluations: Sequence[Evaluation]) -> Reference:
    return Reference(
        name=name,
        estimator=model.fit.estimator,
        partition=model.signature,
        settings=_settings(model),
        attributes=[attribute.name for attribute in model.data.attributes],
        rows=model.data.rows.tolist(),
        X=model.X.tolist() if is_shown_as_a_tree(model) else [],
        metrics=scores_of(model, evaluations),
        outline=outline(model) if is_shown_as_a_tree(model) else None,
        picture=model.picture(evaluations),
        is_scaled=_is_scaled(model),
    )


def compare(model: GeneralModel, references: Sequence[Reference]) -> tuple[Verdict, Reference | None]:
    """The verdict, and the closest reference."""
    if is_shown_as_a_tree(model):
        references = [reference for reference in references if reference.X]
    closest = max(references, key=lambda reference: _likeness(model, reference), default=None)
    if not model.is_valid_for_task:
        return "invalid", closest
    if not model.is_confirmed:
        return "unverified", closest
    if closest and closest.partition == model.signature:
        return "identical", closest
    for reference in references:
        if is_shown_as_a_tree(model) and differs_only_through_ties(model, reference):
            return "equivalent", reference
    return "valid", closest


def _likeness(model: GeneralModel, reference: Reference) -> tuple[bool, bool, bool, int]:
    settings, nearly_all = _settings(model), _NEARLY_ALL_ROWS * model.data.dataset.size
    return (
        reference.partition == model.signature,
        reference.estimator == model.fit.estimator,
        (len(reference.rows) >= nearly_all) == (model.table.size >= nearly_all),
        sum(settings.get(name) == value for name, value in reference.settings.items()),
    )


def contrast(model: GeneralModel, reference: Reference) -> Contrast:
    data, settings = model.data, _settings(model)
    is_comparable = is_shown_as_a_tree(model) or reference.estimator == model.fit.estimator
    differing = {name: (settings.get(name), value) for name, value in reference.settings.items() if is_comparable}
    own_rows, their_rows = Counter(data.rows.tolist()), Counter(reference.rows)
    theirs = [attribute for attribute in data.dataset.attributes if attribute.name in reference.attributes]
    altered = {encoding.attribute for encoding in data.encodings if encoding and len(encoding.mistyped)}
    is_scaled, predicted = _is_scaled(model), data.labelling.attribute if data.labelling.kind == "other" else None
    leaking = [
        in_every_language(data.names[at]) if data.names[at] else data.dataset.target.label
        for at in data.leaks[:1]
        if at in data.derived
    ]
    own_columns = [] if predicted else [column for column in data.derived if column not in data.leaks]
    return Contrast(
        scaled=None if {is_scaled, reference.is_scaled} != {True, False} else "yours" if is_scaled else "theirs",
        predicts=(predicted.label, data.dataset.target.label) if predicted else None,
        settings={name: pair for name, pair in differing.items() if pair[0] != pair[1]},
        rows=None if own_rows == their_rows else (len(data.rows), len(reference.rows), (own_rows & their_rows).total()),
        left_out=[attribute.label for attribute in theirs if attribute not in (*data.attributes, predicted)],
        added=[attribute.label for attribute in data.attributes if attribute not in theirs] + leaking,
        own_columns=listing([data.name_of(column) for column in own_columns], _MOST_NAMES),
        altered=[attribute.label for attribute in data.attributes if attribute in altered]
        + ([data.dataset.target.label] if data.labelling.mistyped else []),
    )
