"""Decides what the student's labels are: the target, another column, or the target in the wrong order."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from grader.analysis.datasets.dataset import NEARLY_ALL, Attribute, Dataset, Floats, Ints
from grader.analysis.datasets.encodings import Encoding, encoding_of

_MISTYPED_SHARE = 0.1
_FEWEST_TO_RECOGNISE = 10


@dataclass(frozen=True)
class Labelling:
    kind: Literal["target", "misaligned", "lecture", "other"]
    classes: dict[str, int]
    """The class that each of the student's labels stands for."""
    mistyped: tuple[int, ...] = ()
    attribute: Attribute | None = None
    """The column that was predicted instead, where it is known."""
    encoding: Encoding | None = None
    """How the labels follow from a numeric target."""

    @property
    def is_exact(self) -> bool:
        return self.kind == "target" and not self.mistyped


def read_labels(labels: Sequence[str], dataset: Dataset, rows: Ints, other_orders: Sequence[Ints]) -> Labelling:
    if dataset.problem == "clustering":
        return Labelling("target", {})
    if dataset.problem == "regression":
        return _read_values(labels, dataset, rows, other_orders)
    truth = dataset.classes[rows]
    classes, wrong = _pair_up(labels, truth)
    if not wrong:
        return Labelling("target", classes)
    if dataset.ungrouped and is_decided_by(dataset.ungrouped.values[rows], labels):
        return Labelling("other", {}, attribute=dataset.ungrouped)
    for order in other_orders:
        classes_in_order, wrong_in_order = _pair_up(labels, dataset.classes[order])
        if not wrong_in_order:
            return Labelling("misaligned", classes_in_order)
    if attribute := _attribute_behind(labels, dataset, rows):
        return Labelling("other", {}, attribute=attribute)
    same_counts = sorted(Counter(labels).values()) == sorted(Counter(truth.tolist()).values())
    # Reordering keeps the class counts; slips of the finger seldom do.
    if len(wrong) <= max(1, len(labels) * _MISTYPED_SHARE * (1 if same_counts else 2)) and len(classes) > 1:
        return Labelling("target", classes, wrong)
    if same_counts or (len(rows) < dataset.size and len(set(labels)) == len(dataset.target.levels)):
        return Labelling("misaligned", classes)
    return Labelling("other", {})


def is_decided_by(values: Floats, labels: Sequence[object]) -> bool:
    """Whether equal values have equal labels. Values that never repeat must do more, and order the labels."""
    pairs = sorted(set(zip(np.nan_to_num(values).tolist(), labels, strict=True)), key=lambda pair: pair[0])
    runs = len(list(itertools.groupby(label for _, label in pairs)))
    is_one_each = len(pairs) == len({value for value, _ in pairs})
    return is_one_each and (3 * len(pairs) <= len(labels) or runs == len(set(labels)))


def has_the_same_groups(one: Sequence[object], other: Sequence[object]) -> bool:
    """Whether they divide the rows alike, under whatever names."""
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


def as_values(labels: Sequence[str]) -> Floats | None:
    """None for words, and for a target of several columns."""
    try:
        return np.array(labels, float)
    except ValueError:
        return None


def _read_values(labels: Sequence[str], dataset: Dataset, rows: Ints, other_orders: Sequence[Ints]) -> Labelling:
    values, target = as_values(labels), dataset.target
    own = None if values is None else encoding_of(values, target, rows)
    if own and (own.line or not len(own.mistyped)):
        return Labelling("target", {}, tuple(own.mistyped.tolist()), encoding=own)
    if values is not None:
        in_other_orders = (encoding_of(values, target, order) for order in other_orders)
        has_its_values = np.isin(values.round(6), target.distinct.round(6)).mean() >= NEARLY_ALL
        is_another_column = any(np.allclose(values, known.values[rows]) for known in dataset.attributes)
        if not is_another_column and (has_its_values or any(found and found.line for found in in_other_orders)):
            return Labelling("misaligned", {})
    return Labelling("other", {}, attribute=_attribute_behind(labels, dataset, rows))


def are_the_lectures(labels: Sequence[str], rows: Ints, lecture: Dataset) -> bool:
    """Whether they are the lecture's labels, left in their variable and perhaps cut or padded to fit."""
    inside = np.flatnonzero(rows < lecture.size)
    own = [labels[position] for position in inside]
    if lecture.problem == "regression":
        values = as_values(own)
        return len(own) > 2 and values is not None and np.allclose(values, lecture.target.values[rows[inside]])
    classes, wrong = _pair_up(own, lecture.classes[rows[inside]])
    return len(inside) >= _FEWEST_TO_RECOGNISE and len(classes) > 1 and not wrong


def _pair_up(labels: Sequence[str], truth: Ints) -> tuple[dict[str, int], tuple[int, ...]]:
    """Pair labels with classes one to one, commonest first, and list the rows that disagree."""
    pairs = list(zip(labels, truth.tolist(), strict=True))
    classes: dict[str, int] = {}
    for (label, true_class), _ in Counter(pairs).most_common():
        if label not in classes and true_class not in classes.values():
            classes[label] = true_class
    return classes, tuple(row for row, (label, true_class) in enumerate(pairs) if classes.get(label) != true_class)


def _attribute_behind(labels: Sequence[str], dataset: Dataset, rows: Ints) -> Attribute | None:
    if (column := as_values(labels)) is None:
        column = np.unique(labels, return_inverse=True)[1].astype(float)
    found = [
        encoding for encoding in (encoding_of(column, attribute, rows) for attribute in dataset.attributes) if encoding
    ]
    exact = [encoding for encoding in found if not len(encoding.mistyped)]
    return max(exact, key=lambda encoding: (encoding.is_certain, encoding.bits)).attribute if exact else None
