"""Finds a text cell that names another first split than any of the notebook's trees has."""

import re
from collections.abc import Iterator, Sequence

from grader.analysis.checks.metrics.text_cells import statements
from grader.analysis.datasets.dataset import Attribute
from grader.families.tree.model import TreeModel
from grader.notebook import Notebook
from grader.observations import Observation

_FIRST_SPLIT = re.compile(
    r"最初[のに].{0,6}?(?:分岐|分割|分け|質問)|(?:根|ルート)ノード|first split|root (?:node|split)"
)
_ANOTHER_NODE = re.compile(r"[後次下]|以外|左|右|after|below|next|then|second")
_CLAUSE_END = re.compile(r"(?<![はもが])[、,]")


def check_first_split(graded: TreeModel, trees: Sequence[TreeModel], notebook: Notebook) -> Iterator[Observation]:
    """Only for a seeded tree: ties and random rows may have given the student another."""
    roots = {_root_attribute(tree) for tree in trees}
    if None in roots or graded.fit.after_chance or not graded.is_reproducible:
        return
    for cell, sentence in statements(notebook, min(tree.fit.cell for tree in trees)):
        for clause in _CLAUSE_END.split(sentence):
            if _FIRST_SPLIT.search(clause) and not _ANOTHER_NODE.search(clause):
                named = [attribute for attribute in graded.data.dataset.attributes if attribute.is_named_in(clause)]
                if len(named) == 1 and named[0] not in roots and (actual := _root_attribute(graded)):
                    details = {"name": named[0].name, "actual": actual.name, "line": sentence}
                    yield Observation("text-differs", cell, details, "first-split", free=True)
                    return


def _root_attribute(model: TreeModel) -> Attribute | None:
    root = model.visits.get(0)
    encoding = model.data.encodings[root.node.feature] if root and not root.is_leaf else None
    return encoding.attribute if encoding else None
