"""Finds the rows of a small table that entered in another order than the data set's, by their measurements."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.analysis.datasets.dataset import MOST, Attribute, Bools, Dataset, Floats, Ints
from grader.analysis.datasets.encodings import explain

MOST_PAIRS = 25_000_000
_MOST_ANCHORS = 3
# A value that agrees outweighs a gap, and a label settles what the values leave open.
_AGREES, _GAP, _LABEL = 8, 6, 3


def search_rows(X: Floats, labels: Sequence[str], dataset: Dataset) -> Ints | None:
    if len(X) * dataset.size > MOST_PAIRS:
        return None
    if dataset.problem == "regression":
        dataset = dataset.without_a_target
    codes = np.unique(labels, return_inverse=True)[1]
    anchors = list(itertools.islice(_anchors(X, dataset), _MOST_ANCHORS))
    return _from_anchors(anchors, X, codes, dataset) if anchors else None


def _anchors(X: Floats, dataset: Dataset) -> Iterator[tuple[Attribute, Floats]]:
    """Columns that hold a measurement as the data set does, each with its exact values."""
    unclaimed = [
        attribute for attribute in dataset.attributes if not attribute.is_discrete and attribute.role != "identifier"
    ]
    for column in X.T:
        if best := best_reading(column, unclaimed):
            unclaimed.remove(best.attribute)
            yield best.attribute, best.decoded


@dataclass(frozen=True, eq=False)
class Reading:
    """A column's values as those of an attribute."""

    attribute: Attribute
    decoded: Floats
    share: float
    """Of its values, how many the attribute has that often."""


def best_reading(column: Floats, attributes: Sequence[Attribute]) -> Reading | None:
    """Measurements on one grid, such as millimetres, can pass for each other. Their counts tell them apart."""
    seen, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    found = (_as_values_of(attribute, column, seen, counts) for attribute in attributes if len(seen) >= 3)
    return max(filter(None, found), key=lambda reading: reading.share, default=None)


def _as_values_of(attribute: Attribute, column: Floats, seen: Floats, counts: Ints) -> Reading | None:
    available = np.unique(attribute.values[~np.isnan(attribute.values)], return_counts=True)[1]
    repeats, found = math.ceil(len(column) / len(attribute.values)), _positions(seen, attribute.distinct)
    usable = np.minimum(counts, available[found] * repeats + 1)[found >= 0].sum()
    if usable < MOST * counts.sum() or np.mean(found >= 0) < MOST:
        return None
    values = np.append(np.where(found >= 0, attribute.distinct[found], np.nan), np.nan)
    decoded = values[np.where(np.isfinite(column), np.searchsorted(seen, column), -1)]
    share = np.minimum(counts, available[found] * repeats)[found >= 0].sum() / counts.sum()
    return Reading(attribute, decoded, float(share))


def _positions(values: Floats, ascending: Floats) -> Ints:
    """Where each value stands in `ascending`, or -1."""
    slack = 4e-6 * np.abs(ascending).max()
    nearest = np.searchsorted(ascending, values - slack).clip(max=len(ascending) - 1)
    return np.where(np.abs(ascending[nearest] - values) <= slack, nearest, -1)


def _from_anchors(anchors: list[tuple[Attribute, Floats]], X: Floats, codes: Ints, dataset: Dataset) -> Ints:
    agreement = np.zeros((len(X), dataset.size), np.int16)
    for attribute, decoded in anchors:
        agreement += (decoded[:, None] == attribute.values) * np.int16(_AGREES)
        agreement += np.isnan(attribute.values) * np.int16(_GAP)
    # The rows that the anchors settle show how the other columns and the labels are encoded.
    best = agreement.max(axis=1, keepdims=True)
    settled = np.flatnonzero(((agreement == best).sum(axis=1) == 1) & (best[:, 0] == _AGREES * len(anchors)))
    if len(settled):
        rows = agreement[settled].argmax(axis=1)
        for column in X.T:
            if encoding := explain(column[settled], dataset, rows):
                agreement += encoding.allows(column) * np.int16(_AGREES)
        votes = np.zeros((codes.max() + 1, len(dataset.target.levels)))
        np.add.at(votes, (codes[settled], dataset.classes[rows]), 1)
        agreement += (votes.argmax(axis=1)[codes][:, None] == dataset.classes) * np.int16(_LABEL)
    return assign(agreement)


def assign(agreement: NDArray[np.int16] | Bools) -> Ints:
    """Give each row its best match, taking one that is still free where there is a choice."""
    rows, free = np.zeros(len(agreement), np.intp), np.ones(agreement.shape[1], np.int16)
    for position, scores in enumerate(agreement):
        rows[position] = (scores * np.int16(2) + free * np.int16(5 if agreement.dtype != bool else 1)).argmax()
        free[rows[position]] = 0
    return rows
