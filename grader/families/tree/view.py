"""What a report shows of a tree: its picture beside the reference's, and the gains at its root."""

from typing import Any

import numpy as np

from grader.analysis.data.encodings import entropy
from grader.evidence import Settings
from grader.families.tree.differences import differences
from grader.families.tree.gains import root_gains
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import outline
from grader.families.tree.references import Reference
from grader.views import Difference, Gain, TreePicture, TreeView

_MOST_GAINS = 10


def tree_view(model: TreeModel, reference: Reference | None, trees_fitted: int) -> TreeView:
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
    return TreeView(
        yours=yours,
        theirs=theirs,
        differences=found,
        entropy=entropy(np.bincount(dataset.classes[model.data.rows])),
        gains=_gains(model),
        trees_fitted=trees_fitted,
    )


def _not_default(settings: dict[str, Any]) -> dict[str, Any]:
    defaults = Settings().model_dump()
    return {name: value for name, value in settings.items() if value != defaults.get(name)}


def _gains(model: TreeModel) -> list[Gain]:
    data, root = model.data, model.visits.get(0)
    encoding = data.encodings[root.node.feature] if root and not root.is_leaf else None
    chosen = encoding.attribute if encoding else None
    gains = [
        Gain(attribute=attribute.label, value=gain, is_chosen=attribute is chosen, is_used=attribute in data.attributes)
        for attribute, gain in root_gains(data.dataset, data.rows).items()
    ]
    return sorted(gains, key=lambda gain: (-round(gain.value, 9), not gain.is_chosen))[:_MOST_GAINS]
