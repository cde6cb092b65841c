"""What a report shows of a tree: its picture beside the reference's, how their setups differ, and its root's gains."""

from typing import Any

from grader.evidence import Settings
from grader.families.comparison import contrast
from grader.families.reference import Reference
from grader.families.tree.differences import differences
from grader.families.tree.gains import gains_as_the_tree_saw_them
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import tree_picture
from grader.families.tree.verification import objective_of, searches_exhaustively
from grader.views import Difference, Measure, TreePicture, TreeView


def tree_view(model: TreeModel, reference: Reference | None, trees_fitted: int) -> TreeView:
    """Without a `reference`, nothing in the view tells of one."""
    dataset, settings = model.data.dataset, model.tree.settings
    yours, theirs = tree_picture(model), None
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
        contrast=contrast(model, reference) if reference and theirs else None,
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
