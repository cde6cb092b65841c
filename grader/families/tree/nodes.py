"""Walks a recorded tree with the rows that reach each node."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grader.analysis.datasets.dataset import Floats, Ints
from grader.evidence import LEAF, Node, Tree


class MalformedTreeError(ValueError):
    """The nodes do not form a tree over these columns."""


@dataclass(frozen=True, eq=False)
class Visit:
    index: int
    node: Node
    depth: int
    rows: Ints

    @property
    def is_leaf(self) -> bool:
        return self.node.left == LEAF


def in_single_precision(values: Floats) -> Floats:
    """A tree compares its thresholds with values that it has rounded so."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32).astype(float)


def walk(tree: Tree, X: Floats, rows: Ints | None = None) -> dict[int, Visit]:
    """Every reachable node by its index, parents before children."""
    X = in_single_precision(X)
    visits: dict[int, Visit] = {}
    pending = [(0, 0, np.arange(len(X)) if rows is None else rows)]
    widths = [1] * len(tree.nodes[0].value) if tree.classes is None else [len(labels) for labels in tree.classes]
    while pending:
        index, depth, here = pending.pop()
        if index in visits or not 0 <= index < len(tree.nodes):
            raise MalformedTreeError(index)
        node = tree.nodes[index]
        if not all(widths) or [len(output) for output in node.value] != [max(widths, default=0)] * (len(widths) or 1):
            raise MalformedTreeError(index)
        visits[index] = Visit(index, node, depth, here)
        if node.left != LEAF:
            if not 0 <= node.feature < X.shape[1]:
                raise MalformedTreeError(index)
            values = X[here, node.feature]
            goes_left = np.where(np.isnan(values), node.missing_go_left, values <= node.threshold)
            pending += [(node.right, depth + 1, here[~goes_left]), (node.left, depth + 1, here[goes_left])]
    return visits


def leaves(visits: dict[int, Visit]) -> Iterator[Visit]:
    return (visit for visit in visits.values() if visit.is_leaf)


def predicted_label(tree: Tree, node: Node) -> str:
    if tree.classes is None:
        return "|".join(repr(output[0]).removesuffix(".0") for output in node.value)
    outputs = zip(tree.classes, node.value, strict=True)
    return "|".join(labels[int(np.argmax(shares[: len(labels)]))] for labels, shares in outputs)


def predict(tree: Tree, visits: dict[int, Visit]) -> list[str]:
    labels = np.empty(len(visits[0].rows), object)
    for leaf in leaves(visits):
        labels[leaf.rows] = predicted_label(tree, leaf.node)
    return list(labels)


def rows_digest(rows: Ints) -> str:
    return hashlib.sha256(np.sort(rows).astype("<i8").tobytes()).hexdigest()[:12]


def partition_digest(visits: dict[int, Visit], identities: Ints) -> str:
    """Equal for two trees that divide the same rows alike at every node, whichever side each part is on."""
    groups = sorted(rows_digest(identities[visit.rows]) for visit in visits.values())
    return hashlib.sha256("".join(groups).encode()).hexdigest()[:12]
