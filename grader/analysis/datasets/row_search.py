"""Finds which rows of the data set a table holds when no index says so."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.analysis.datasets.dataset import Attribute, Bools, Dataset, Floats, Ints
from grader.analysis.datasets.encodings import explain

MOST_PAIRS = 25_000_000
_MOST_ANCHORS = 3
_ENDS_TRIED = 8
_SHARE_FOUND = 0.7
_MOST_GUESSES = 5000
_AS_GIVEN = 0.05
# A value that agrees outweighs a gap, and a label settles what the values leave open.
_AGREES, _GAP, _LABEL = 8, 6, 3


def search_rows(X: Floats, labels: Sequence[str], dataset: Dataset) -> Ints | None:
    if len(X) * dataset.size > MOST_PAIRS:
        return None
    if dataset.problem == "regression":
        dataset = dataset.without_a_target
    codes = np.unique(labels, return_inverse=True)[1]
    anchors = list(itertools.islice(_anchors(X, dataset), _MOST_ANCHORS))
    return _from_anchors(anchors, X, codes, dataset) if anchors else _from_counts(X, codes, dataset)


def _anchors(X: Floats, dataset: Dataset) -> Iterator[tuple[Attribute, Floats]]:
    """Columns with so many distinct values that they can be decoded alone, each with its decoded values."""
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
    is_as_given: bool


def best_reading(column: Floats, attributes: Sequence[Attribute]) -> Reading | None:
    """Measurements on one grid, such as millimetres, can pass for each other. Their counts tell them apart."""
    seen, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    found = [
        reading for attribute in attributes if len(seen) >= 3 for reading in _decode(column, seen, counts, attribute)
    ]
    return max(found, key=lambda reading: reading.share + _AS_GIVEN * reading.is_as_given, default=None)


def _decode(column: Floats, seen: Floats, counts: Ints, attribute: Attribute) -> Iterator[Reading]:
    available = np.unique(attribute.values[~np.isnan(attribute.values)], return_counts=True)[1]
    repeats = math.ceil(len(column) / len(attribute.values))
    for number, found in enumerate(_readings(seen, counts, attribute.distinct, available)):
        usable = np.minimum(counts, available[found] * repeats + 1)[found >= 0].sum()
        if usable >= _SHARE_FOUND * counts.sum() and np.mean(found >= 0) >= _SHARE_FOUND:
            values = np.append(np.where(found >= 0, attribute.distinct[found], np.nan), np.nan)
            decoded = values[np.where(np.isfinite(column), np.searchsorted(seen, column), -1)]
            share = np.minimum(counts, available[found] * repeats)[found >= 0].sum() / counts.sum()
            yield Reading(attribute, decoded, float(share), is_as_given=number == 0)


def _readings(seen: Floats, counts: Ints, distinct: Floats, available: Ints) -> Iterator[Ints]:
    """Ways to read the column's distinct values as the attribute's: as they are, by rank, or scaled."""
    yield _positions(seen, distinct)
    if len(seen) < 6:
        return
    if np.array_equal(counts, available) and counts.max() > 1:
        yield np.arange(len(seen))
    sample = ((seen - seen[0]) / (seen[-1] - seen[0]))[1:-1][:: max(1, len(seen) // 12)]
    for curve in (distinct, *((np.log1p(distinct), np.sqrt(distinct)) if distinct[0] >= 0 else ())):
        lows, highs = (ends.ravel() for ends in np.meshgrid(curve[:_ENDS_TRIED], curve[-_ENDS_TRIED:]))
        hits = (_positions(lows[:, None] + sample * (highs - lows)[:, None], curve) >= 0).mean(axis=1)
        hits = np.where(highs > lows, hits, 0)
        for best in np.flatnonzero(hits >= max(hits.max(), _SHARE_FOUND))[:_ENDS_TRIED]:
            yield _positions(np.interp(seen, seen[[0, -1]], [lows[best], highs[best]]), curve)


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


def _from_counts(X: Floats, codes: Ints, dataset: Dataset) -> Ints | None:
    """With only codes and bins, look for encodings under which the data set has every combination often enough."""
    if not dataset.size / 2 <= len(X) <= dataset.size or np.isnan(X).any():
        return None
    columns = [codes.astype(float), *(column for column in X.T if column.min() < column.max())]
    choices = [list(_guesses(columns[0], [dataset.target]))]
    choices += [list(_guesses(column, dataset.attributes)) for column in columns[1:]]
    needed = [Counter(zip(*columns[: count + 1], strict=True)) for count in range(len(columns))]
    pending: list[list[Floats]] = [[]]
    for _ in range(_MOST_GUESSES):
        if not pending:
            break
        chosen = pending.pop()
        if len(chosen) == len(columns):
            return assign((np.array(columns).T[:, None] == np.array(chosen).T).all(axis=2))
        for guess in choices[len(chosen)]:
            if needed[len(chosen)] <= Counter(zip(*chosen, guess, strict=True)):
                pending.append([*chosen, guess])
    return None


def _guesses(column: Floats, attributes: Sequence[Attribute]) -> Iterator[Floats]:
    """Every way that an attribute could have been encoded into the column's few values, for all rows."""
    seen = np.unique(column)
    for attribute in attributes:
        if np.isnan(attribute.values).any():
            continue
        if not attribute.is_discrete:
            if len(column) == len(attribute.values):
                ranks = np.searchsorted(np.sort(attribute.values), attribute.values)
                yield from (np.sort(column)[ranks], np.sort(column)[::-1][ranks])
        elif len(seen) <= len(attribute.distinct) <= 4:
            for mapping in itertools.product(seen[::-1], repeat=len(attribute.distinct)):
                if len(set(mapping)) == len(seen):
                    yield np.array(mapping)[np.searchsorted(attribute.distinct, attribute.values)]
