"""A tree retold in the data's own words, whatever its encoding."""

from typing import TYPE_CHECKING

import numpy as np

from grader.analysis.datasets.encodings import Encoding
from grader.families.tree.nodes import Visit, in_single_precision, predicted_label, rows_digest
from grader.text import in_every_language, number_text
from grader.views import Outline, Question, TreePicture

if TYPE_CHECKING:
    from grader.families.tree.model import TreeModel

_DEEPEST = 5
_MOST_NODES = 23


def tree_picture(model: "TreeModel") -> TreePicture | None:
    if (own := outline(model)) is None:
        return None
    settings = model.tree.settings.model_dump(exclude_defaults=True)
    return TreePicture(outline=own, classes=list(model.class_labels.values()), settings=settings)


def outline(model: "TreeModel") -> Outline | None:
    """The top of the tree, as much as a picture can hold. None for a malformed tree."""
    if not model.visits:
        return None
    depths = [visit.depth for visit in model.visits.values()]
    deepest = max(limit for limit in range(_DEEPEST + 1) if sum(depth <= limit for depth in depths) <= _MOST_NODES)
    order, labels = list(model.class_labels), np.array(model.fit.labels)

    def retell(visit: Visit) -> Outline:
        counts = [int((labels[visit.rows] == label).sum()) for label in order]
        predicted = predicted_label(model.tree, visit.node)
        prediction = order.index(predicted) if predicted in order else int(np.argmax(counts))
        node = Outline(rows=rows_digest(model.data.rows[visit.rows]), counts=counts, prediction=prediction)
        if visit.is_leaf or visit.depth == deepest:
            return node.model_copy(update={"continues": not visit.is_leaf})
        question, flipped = _question(model, visit)
        children = [retell(model.visits[index]) for index in (visit.node.left, visit.node.right)]
        return node.model_copy(update={"question": question, "children": children[:: -1 if flipped else 1]})

    return retell(model.visits[0])


def _question(model: "TreeModel", visit: Visit) -> tuple[Question, bool]:
    """The question, and whether its branches come in the opposite order to the tree's."""
    column, threshold = visit.node.feature, visit.node.threshold
    encoding = model.data.encodings[column]
    if encoding and not np.isfinite(threshold):
        return Question(subject=encoding.attribute.label), False
    if encoding and (worded := _in_own_words(encoding, threshold, model)):
        return worded
    name = model.data.name_of(column)
    subject = model.data.dataset.target.label if column in model.data.leaks else in_every_language(name)
    return Question(subject=subject, threshold=number_text(threshold)), False


def _in_own_words(encoding: Encoding, threshold: float, model: "TreeModel") -> tuple[Question, bool] | None:
    attribute, goes_left = encoding.attribute, in_single_precision(encoding.encoded) <= threshold
    if encoding.line:
        slope, intercept = encoding.line
        cut = number_text(round((threshold - intercept) / slope, 3))
        return Question(subject=attribute.label, threshold=cut), slope < 0
    changes = np.flatnonzero(goes_left[1:] != goes_left[:-1])
    if len(changes) == 1 and not attribute.is_discrete:
        cut = number_text(round(encoding.source[changes[0] : changes[0] + 2].mean(), 3))
        return Question(subject=attribute.label, threshold=cut), not goes_left[0]
    if not len(changes) or not attribute.is_discrete:
        return None
    first, second = (
        [
            attribute.levels[int(value)].label if attribute.levels else in_every_language(number_text(value))
            for value in values
        ]
        for values in (encoding.source[goes_left == goes_left[0]], encoding.source[goes_left != goes_left[0]])
    )
    return Question(subject=attribute.label, levels=(first, second)), not goes_left[0]
