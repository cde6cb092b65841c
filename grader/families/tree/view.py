"""What a report shows of a tree: its picture beside the reference's, how their setups differ, and its root's gains."""

from collections import Counter
from typing import Any

from grader.evidence import Settings
from grader.families.tree.checks import comparable
from grader.families.tree.differences import differences
from grader.families.tree.gains import column_names, gains_as_the_tree_saw_them
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import outline
from grader.families.tree.references import Reference
from grader.families.tree.verification import objective_of, searches_exhaustively
from grader.views import Contrast, Difference, Measure, TreePicture, TreeView


def tree_view(model: TreeModel, reference: Reference | None, trees_fitted: int) -> TreeView:
    """Without a `reference`, nothing in the view tells of one."""
    dataset, settings = model.data.dataset, model.tree.settings
    yours = theirs = None
    if own := outline(model):
        classes = list(model.class_labels.values())
        yours = TreePicture(outline=own, classes=classes, settings=_not_default(settings.model_dump()))
    if reference and reference.outline:
        classes = [level.label for level in dataset.target.levels]
        theirs = TreePicture(outline=reference.outline, classes=classes, settings=_not_default(reference.settings))
    found: list[Difference] = []
    if yours and theirs and model.data.labelling.kind == "target":
        found += differences(yours.outline, theirs.outline, settings.criterion)
    impurity, gains = 0.0, []
    if model.visits and model.fault != "malformed":
        objective = objective_of(model.tree, model.fit.labels)
        total = objective.sums.sum(axis=0)
        impurity, gains = abs(float(objective.cost(total) / total[0])), gains_as_the_tree_saw_them(model, objective)
    return TreeView(
        yours=yours,
        theirs=theirs,
        differences=found,
        contrast=_contrast(model, reference) if reference and theirs else None,
        measure=_measure(model),
        entropy=impurity,
        gains=gains,
        is_weighted=_is_weighted(model),
        takes_the_best_split=searches_exhaustively(settings, model.X.shape[1]),
        trees_fitted=trees_fitted,
    )


def _not_default(settings: dict[str, Any]) -> dict[str, Any]:
    defaults = Settings().model_dump()
    return {name: value for name, value in settings.items() if value != defaults.get(name)}


def _measure(model: TreeModel) -> Measure:
    if not model.is_classifier:
        return "variance"
    return "gini" if model.tree.settings.criterion == "gini" else "entropy"


def _is_weighted(model: TreeModel) -> bool:
    return len(set(model.tree.weights or ())) > 1


def _contrast(model: TreeModel, reference: Reference) -> Contrast:
    data, settings = model.data, comparable(model.tree.settings)
    own_rows, their_rows = Counter(data.rows.tolist()), Counter(reference.rows)
    theirs = [attribute for attribute in data.dataset.attributes if attribute.name in reference.attributes]
    altered = {encoding.attribute for encoding in data.encodings if encoding and len(encoding.mistyped)}
    return Contrast(
        settings={
            name: (settings[name], value) for name, value in reference.settings.items() if settings[name] != value
        },
        rows=None if own_rows == their_rows else (len(data.rows), len(reference.rows), (own_rows & their_rows).total()),
        left_out=[attribute.label for attribute in theirs if attribute not in data.attributes],
        added=[attribute.label for attribute in data.attributes if attribute not in theirs],
        own_columns=column_names(model, data.derived),
        altered=[attribute.label for attribute in data.attributes if attribute in altered]
        + ([data.dataset.target.label] if data.labelling.mistyped else []),
    )
